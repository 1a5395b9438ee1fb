//! What happens to a file that the person already has.
#![cfg(test)]

use std::fs;
use std::path::PathBuf;

use agentic_tabs_clients::{Client, Error, Folders, Installed, Platform, Server};
use tempfile::TempDir;

/// A client with a file in a home folder of its own.
struct Setup {
    client: &'static Client,
    folders: Folders,
    path: PathBuf,
    home: TempDir,
}

impl Setup {
    fn new(client: &str, content: impl AsRef<[u8]>) -> Self {
        let home = tempfile::tempdir().unwrap();
        let folders = Folders::new(Platform::Linux, home.path());
        let client = Client::find(client).unwrap();
        let path = client.snippet(&server(), &folders).unwrap().path.unwrap();
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, content).unwrap();
        Self { client, folders, path, home }
    }

    fn install(&self) -> Result<Installed, Error> {
        self.client.install(&server(), &self.folders)
    }

    fn installed_text(&self) -> String {
        self.install().unwrap();
        assert_eq!(self.client.installed_command(&self.folders).unwrap(), Some("tabs".into()));
        self.text()
    }

    fn uninstalled_text(&self) -> String {
        self.client.uninstall(&self.folders).unwrap();
        self.text()
    }

    fn text(&self) -> String {
        fs::read_to_string(&self.path).unwrap()
    }

    /// The message of a refusal that left the folder exactly as it was.
    fn refusal(&self) -> String {
        let before = fs::read(&self.path).unwrap();
        let message = self.install().unwrap_err().to_string();
        assert_eq!(fs::read(&self.path).unwrap(), before);
        assert_eq!(fs::read_dir(self.path.parent().unwrap()).unwrap().count(), 1);
        message
    }
}

fn server() -> Server {
    Server::Stdio { command: "tabs".into(), args: vec!["mcp".into()], env: Vec::new() }
}

/// Lines that start with `+` are those that installing adds and uninstalling takes away.
fn assert_adds(client: &str, diff: &str) {
    let lines = || diff.split_inclusive('\n');
    let before: String = lines().filter(|line| !line.starts_with('+')).collect();
    let after: String = lines().map(|line| line.strip_prefix('+').unwrap_or(line)).collect();
    let as_saved: [fn(&str) -> String; 2] =
        [str::to_owned, |text| format!("\u{feff}{}", text.replace('\n', "\r\n"))];
    for save in as_saved {
        let setup = Setup::new(client, save(&before));
        assert_eq!(setup.installed_text(), save(&after));
        assert_eq!(setup.uninstalled_text(), save(&before));
    }
}

#[test]
fn json_keeps_comments_indentation_and_commas() {
    assert_adds(
        "zed",
        r#"// Zed settings
{
    "font_size": 1.50, /* big */
    "context_servers": {
        // mine
        "notes": { "command": "notes" }, // keep
+        "agentic-tabs": {
+            "command": "tabs",
+            "args": ["mcp"],
+        },
    },
}
"#,
    );
}

#[test]
fn toml_keeps_comments_and_order() {
    assert_adds(
        "codex",
        r#"model   = 'big'  # chosen

[mcp_servers.notes]
command = "notes"

[[profiles]]
since = 2024-01-01
# effort = "high"
+
+[mcp_servers.agentic-tabs]
+command = "tabs"
+args = ["mcp"]
"#,
    );
}

#[test]
fn yaml_keeps_comments_and_indentation() {
    assert_adds(
        "hermes",
        r#"---
prompt: |
    mcp_servers:
      not: this one
"mcp_servers":  # tools
    notes:
        args:
        - one

        # about two
        - two
+    agentic-tabs:
+      command: "tabs"
+      args: ["mcp"]

# Display
display: {compact: yes}
"#,
    );
}

#[test]
fn empty_and_unusual_files_take_the_entry() {
    for (client, content) in [
        ("cursor", ""),
        ("cursor", "// keep"),
        ("cursor", r#"{"keep":1,"mcpServers":null}"#),
        ("zcode", r#"{"mcp": {"keep": true}}"#),
        ("codex", "# keep"),
        ("codex", "mcp_servers = { keep = { command = 'x' } }"),
        ("codex", "mcp_servers.keep.command = 'x'"),
        ("codex", "[mcp_servers] # keep\nagentic-tabs = { command = 'old' }"),
        ("hermes", "{}\n"),
        ("hermes", "keep: 1"),
        ("hermes", "keep: 1\n...\n"),
        ("hermes", "  keep: 1\n  mcp_servers:\n  other: 2\n"),
        ("hermes", "mcp_servers: {} # keep\n"),
        ("hermes", "mcp_servers: null\n#  keep:\n#    command: x\n"),
        ("hermes", "mcp_servers:\n  agentic-tabs: {command: old, keep: 1.5}\n# keep\n"),
    ] {
        let setup = Setup::new(client, content);
        for text in [setup.installed_text(), setup.uninstalled_text()] {
            let may_go = !content.contains("keep");
            assert!(may_go || text.contains("keep"), "{content} became {text}");
        }
    }
}

#[test]
fn yaml_is_left_with_an_empty_mapping_rather_than_null() {
    let setup = Setup::new("hermes", "mcp_servers: {} # none\nmodel: big\n");
    setup.install().unwrap();
    assert_eq!(setup.uninstalled_text(), "mcp_servers: {} # none\nmodel: big\n");
}

#[test]
fn an_update_keeps_what_the_person_put_in_the_entry() {
    for (client, content) in [
        (
            "copilot",
            r#"{"mcpServers": {"agentic-tabs": {"type": "local", "command": "old", // mine
                "args": ["mcp"], "env": {"A": "1"}, "tools": ["browser_read"]}}}"#,
        ),
        (
            "codex",
            "[mcp_servers.agentic-tabs]\n# mine\ncommand = \"old\" # too\nargs = ['mcp']\n\
             enabled = false\n[mcp_servers.agentic-tabs.env]\nA = '1'\n",
        ),
        (
            "hermes",
            "mcp_servers:\n  agentic-tabs:\n    # mine\n    command: \"old\"  # it's mine\n    \
             args:\n    - mcp\n    timeout: 5\n",
        ),
    ] {
        assert_eq!(Setup::new(client, content).installed_text(), content.replace("old", "tabs"));
    }
}

#[test]
fn changing_transport_drops_only_the_other_transports_keys() {
    let old =
        "[mcp_servers.agentic-tabs]\nurl = 'u'\nbearer_token_env_var = 'K'\nenabled = false\n";
    let new = "[mcp_servers.agentic-tabs]\nenabled = false\ncommand = \"tabs\"\nargs = [\"mcp\"]\n";
    assert_eq!(Setup::new("codex", old).installed_text(), new);
}

#[test]
fn an_entry_that_cline_nested_is_read_and_replaced() {
    let nested = r#"{"mcpServers": {"agentic-tabs": {"transport": {"command": "old"}}}}"#;
    let setup = Setup::new("cline", nested);
    assert_eq!(setup.client.installed_command(&setup.folders).unwrap(), Some("old".into()));
    assert!(!setup.installed_text().contains("transport"));
}

#[test]
fn a_file_that_does_not_parse_is_refused_by_line() {
    for (client, content, line) in [
        ("cursor", &b"{\n\"a\": 1,\n\"b\": 2 \"c\": 3\n}"[..], 3),
        ("cursor", b"{\n'a': 1}", 2),
        ("cursor", b"{\n\"a\": \"caf\xe9\"}", 2),
        ("cursor", b"{\0}\0", 1),
        ("codex", b"a = 1\r\na = 2\r\n", 2),
        ("hermes", b"a: 1\nb: c: d\n", 2),
        ("hermes", b"a: 1\rb: 2\r", 1),
        ("hermes", "- ".repeat(100_000).as_bytes(), 1),
    ] {
        let message = Setup::new(client, content).refusal();
        assert!(message.contains(&format!(", line {line}: ")), "{message}");
    }
}

#[test]
fn an_edit_that_could_lose_data_is_refused() {
    for (client, content, cause) in [
        ("cursor", "[1]", "its top level"),
        ("cursor", r#"{"mcpServers": [{"name": "x"}]}"#, "`mcpServers`"),
        ("cursor", r#"{"mcpServers": {}, "mcpServers": {"x": {}}}"#, "repeated"),
        ("codex", "[[mcp_servers]]\nname = 'x'", "`mcp_servers`"),
        ("hermes", "a: 1\n---\nb: 2\n", "its top level"),
        ("hermes", "mcp_servers: &all\n  x: {}\ncopy: *all\n", "shared"),
        ("hermes", "mcp_servers: {x: {command: y}}\n", "one line"),
    ] {
        let message = Setup::new(client, content).refusal();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn a_read_only_file_is_refused() {
    let setup = Setup::new("cursor", "{}");
    let mut permissions = fs::metadata(&setup.path).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&setup.path, permissions).unwrap();
    assert!(setup.refusal().contains("read-only"));
}

#[test]
fn each_change_has_its_own_backup() {
    let setup = Setup::new("cursor", "{} // original");
    let first = setup.install().unwrap().backup.unwrap();
    let installed = setup.text();
    assert_eq!(setup.install().unwrap().backup, None);
    let second = setup.client.uninstall(&setup.folders).unwrap().backup.unwrap();
    assert_eq!(first, setup.home.path().join(".cursor/mcp.json.agentic-tabs-1.bak"));
    assert_eq!(fs::read_to_string(first).unwrap(), "{} // original");
    assert_eq!(fs::read_to_string(second).unwrap(), installed);
}

#[cfg(unix)]
#[test]
fn links_and_permissions_stay_and_new_files_are_private() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let mode = |path: &PathBuf| fs::metadata(path).unwrap().permissions().mode() & 0o777;
    let setup = Setup::new("cursor", "");
    let real = setup.home.path().join("dotfiles/cursor.json");
    fs::remove_file(&setup.path).unwrap();
    symlink("../dotfiles/cursor.json", &setup.path).unwrap();
    setup.install().unwrap();
    assert_eq!(mode(&real), 0o600);

    fs::set_permissions(&real, fs::Permissions::from_mode(0o664)).unwrap();
    let backup = setup.client.uninstall(&setup.folders).unwrap().backup.unwrap();
    assert!(setup.path.is_symlink());
    assert!(!fs::read_to_string(&real).unwrap().contains("agentic-tabs"));
    assert_eq!((mode(&real), mode(&backup)), (0o664, 0o600));
}
