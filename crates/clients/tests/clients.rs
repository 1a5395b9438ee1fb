//! Each client's name, file and entry.

use std::fs;
use std::path::Path;

use agentic_tabs_clients::Platform::{Linux, MacOs, Windows};
use agentic_tabs_clients::{Client, Error, Folders, Server};
use serde_json::{Value, json};

const URL: &str = "http://127.0.0.1:32145/mcp";

fn stdio(command: &str) -> Server {
    let env = vec![("PORT".into(), "1".into())];
    Server::Stdio { command: command.into(), args: vec!["mcp".into()], env }
}

fn http(key: Option<&str>) -> Server {
    Server::Http { url: URL.into(), key: key.map(str::to_owned) }
}

#[test]
fn names_are_forgiven_but_never_guessed_between() {
    for (typed, id) in [
        ("Claude Code", "claude-code"),
        ("VS_Code", "vscode"),
        ("copilot", "copilot-cli"),
        ("windsruf", "windsurf"),
        ("prime-agent", "agent-prime"),
        ("zcode", "zcode"),
        ("other", "generic"),
    ] {
        assert_eq!(Client::find(typed).unwrap().id(), id);
    }
    for typed in ["", "claude", "xcode"] {
        let message = Client::find(typed).unwrap_err().to_string();
        assert!(Client::all().iter().all(|client| message.contains(client.id())), "{message}");
    }
}

#[test]
fn files_are_where_each_platform_keeps_them() {
    let linux = Folders::new(Linux, "/h");
    let (mac, windows) = (Folders::new(MacOs, "/h"), Folders::new(Windows, "/h"));
    let with = |folders: &Folders, name, value| folders.clone().with_variable(name, value);
    for (id, folders, expected) in [
        ("claude-code", linux.clone(), "/h/.claude.json"),
        ("claude-code", with(&linux, "CLAUDE_CONFIG_DIR", "/c"), "/c/.claude.json"),
        ("codex", with(&linux, "CODEX_HOME", ""), "/h/.codex/config.toml"),
        ("pi", with(&linux, "PI_CODING_AGENT_DIR", "~/p"), "/h/p/mcp.json"),
        ("cline", with(&linux, "CLINE_MCP_SETTINGS_PATH", "/c.json"), "/c.json"),
        ("vscode", with(&linux, "XDG_CONFIG_HOME", "relative"), "/h/.config/Code/User/mcp.json"),
        ("vscode", mac.clone(), "/h/Library/Application Support/Code/User/mcp.json"),
        ("vscode", with(&windows, "APPDATA", "/a"), "/a/Code/User/mcp.json"),
        ("zed", mac, "/h/.config/zed/settings.json"),
        ("zed", windows.clone(), "/h/AppData/Roaming/Zed/settings.json"),
        ("opencode", windows.clone(), "/h/.config/opencode/opencode.json"),
        ("hermes", windows, "/h/AppData/Local/hermes/config.yaml"),
        ("hermes", with(&linux, "LOCALAPPDATA", "/l"), "/h/.hermes/config.yaml"),
    ] {
        let snippet = Client::find(id).unwrap().snippet(&stdio("x"), &folders).unwrap();
        assert_eq!(snippet.path.as_deref(), Some(Path::new(expected)), "{id}");
    }
}

#[test]
fn a_packaged_or_renamed_client_gets_the_file_that_it_reads() {
    let packaged = "AppData/Local/Packages/Claude_pzs8sxrjxfjjc";
    let (usual, own) = (
        "AppData/Roaming/Claude/claude_desktop_config.json",
        &*format!("{packaged}/LocalCache/Roaming/Claude/claude_desktop_config.json"),
    );
    let (old, new) = (".codeium/windsurf/mcp_config.json", ".config/devin/mcp_config.json");
    for (id, platform, present, expected) in [
        ("claude-desktop", Windows, &[][..], usual),
        ("claude-desktop", Windows, &[packaged], own),
        ("claude-desktop", Windows, &[packaged, usual], usual),
        ("claude-desktop", Windows, &[own, usual], own),
        ("windsurf", Linux, &[".codeium/windsurf"], old),
        ("windsurf", MacOs, &[".codeium/windsurf", ".config/devin"], new),
        ("devin", Windows, &[], "AppData/Roaming/devin/mcp_config.json"),
    ] {
        let home = tempfile::tempdir().unwrap();
        present.iter().for_each(|path| fs::create_dir_all(home.path().join(path)).unwrap());
        let folders = Folders::new(platform, home.path());
        let snippet = Client::find(id).unwrap().snippet(&stdio("x"), &folders).unwrap();
        assert_eq!(snippet.path, Some(home.path().join(expected)), "{id} with {present:?}");
    }
}

#[test]
fn only_clients_that_have_run_are_present() {
    for platform in [Linux, MacOs, Windows] {
        let home = tempfile::tempdir().unwrap();
        let folders = Folders::new(platform, home.path());
        let present = || {
            let present = Client::all().iter().filter(|client| client.is_present(&folders));
            present.map(Client::id).collect::<Vec<_>>()
        };
        assert_eq!(present(), [""; 0]);
        fs::write(home.path().join(".claude.json"), "{}").unwrap();
        fs::create_dir(home.path().join(".cursor")).unwrap();
        assert_eq!(present(), ["claude-code", "cursor"]);
    }
}

#[test]
fn opencode_keeps_to_the_file_that_exists() {
    let home = tempfile::tempdir().unwrap();
    let folders = Folders::new(Linux, "/h").with_variable("XDG_CONFIG_HOME", home.path());
    let jsonc = home.path().join("opencode/opencode.jsonc");
    fs::create_dir(home.path().join("opencode")).unwrap();
    fs::write(&jsonc, "{}").unwrap();
    let snippet = Client::find("opencode").unwrap().snippet(&stdio("x"), &folders).unwrap();
    assert_eq!(snippet.path, Some(jsonc));
}

#[test]
fn entries_are_in_each_clients_dialect() {
    let headers = json!({"Authorization": "Bearer k"});
    let (local, remote) = (stdio("x"), http(Some("k")));
    let plain = json!({"command": "x", "args": ["mcp"], "env": {"PORT": "1"}});
    let typed = json!({"type": "http", "url": URL, "headers": headers});
    #[rustfmt::skip]
    let cases = [
        ("claude-desktop", &local, "/mcpServers", plain.clone()),
        ("zed", &local, "/context_servers", plain),
        ("opencode", &local, "/mcp",
            json!({"type": "local", "command": ["x", "mcp"], "environment": {"PORT": "1"}})),
        ("agent-prime", &local, "/mcpServers",
            json!({"type": "stdio", "command": "x", "args": ["mcp"], "env": {"PORT": {"env": "PORT"}}})),
        ("claude-code", &remote, "/mcpServers", typed.clone()),
        ("vscode", &remote, "/servers", typed.clone()),
        ("zcode", &remote, "/mcp/servers", typed),
        ("cursor", &remote, "/mcpServers", json!({"url": URL, "headers": headers})),
        ("gemini", &remote, "/mcpServers", json!({"httpUrl": URL, "headers": headers})),
        ("windsurf", &remote, "/mcpServers", json!({"url": URL, "headers": headers})),
        ("cline", &http(None), "/mcpServers", json!({"type": "streamableHttp", "url": URL})),
        ("copilot", &http(None), "/mcpServers", json!({"type": "http", "url": URL, "tools": ["*"]})),
    ];
    for (id, server, section, expected) in cases {
        let snippet =
            Client::find(id).unwrap().snippet(server, &Folders::new(Linux, "/h")).unwrap();
        let file: Value = serde_json::from_str(&snippet.text).unwrap();
        assert_eq!(file.pointer(&format!("{section}/agentic-tabs")), Some(&expected), "{id}");
    }
}

#[test]
fn every_client_installs_updates_and_uninstalls() {
    let command = "C:\\Program Files\\\"é\" #1: '日本'\\tabs.exe";
    for platform in [Linux, MacOs, Windows] {
        let home = tempfile::tempdir().unwrap();
        let folders = Folders::new(platform, home.path());
        for client in Client::all() {
            let absent = client.uninstall(&folders).unwrap();
            assert!(!absent.changed && !absent.path.exists());

            let first = client.install(&stdio(command), &folders).unwrap();
            let snippet = client.snippet(&stdio(command), &folders).unwrap();
            assert!(first.changed && first.backup.is_none());
            assert_eq!(fs::read_to_string(first.path).unwrap(), snippet.text);
            assert_eq!(client.installed_command(&folders).unwrap(), Some(command.into()));
            assert!(!client.install(&stdio(command), &folders).unwrap().changed);

            for server in [http(Some("k")), http(None)] {
                match client.install(&server, &folders) {
                    Err(Error::StdioOnly(name)) => assert_eq!(name, "Claude Desktop"),
                    outcome => {
                        assert!(outcome.unwrap().changed);
                        assert_eq!(client.installed(&folders).unwrap(), Some(server));
                    }
                }
            }
            client.install(&stdio("moved"), &folders).unwrap();
            assert_eq!(client.installed_command(&folders).unwrap(), Some("moved".into()));
            assert!(client.uninstall(&folders).unwrap().changed);
            assert_eq!(client.installed(&folders).unwrap(), None);
        }
    }
}

#[test]
fn the_generic_entry_says_what_it_is_and_has_no_file() {
    let (generic, folders) = (Client::find("generic").unwrap(), Folders::new(Linux, "/h"));
    let snippet = generic.snippet(&stdio("x"), &folders).unwrap();
    assert!(snippet.path.is_none() && snippet.note.unwrap().contains("generic"));
    assert!(matches!(generic.install(&stdio("x"), &folders), Err(Error::NoFile)));
}
