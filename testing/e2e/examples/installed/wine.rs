//! The Windows program under Wine, with the browser on Linux.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Stdio;

use agentic_tabs_e2e::{PATIENCE, Product, World, await_port, eventually};
use agentic_tabs_protocol::VERSION;
use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use tokio::io::AsyncWriteExt;
use tokio::process::Command;

const KEY: &str = r"HKCU\Software\Google\Chrome\NativeMessagingHosts\agentic_tabs.host";
const PROGRAM: &str = r"C:\tabs\agentic-tabs.exe";

/// A Windows with one user, who has the default home and ports of their own.
struct Windows {
    /// A script that runs its arguments under Wine.
    wine: PathBuf,
    drive: PathBuf,
    user: PathBuf,
    product: Product,
    /// Outside the checkout, since it links to the root of the file system.
    _folder: tempfile::TempDir,
}

pub(crate) async fn try_program(built: &Path) -> Result<()> {
    let mut windows = Windows::boot(built).await?;
    let program = fs::read(built.join("agentic-tabs.exe"))?;
    windows.install(&as_older_release(&program))?;
    windows.setup_writes_files_and_keys().await.context("setup")?;
    windows.a_piped_command_ends_and_its_hub_stays().await.context("a piped command")?;
    windows.an_upgrade_replaces_a_running_program(&program).await.context("the upgrade")?;
    windows.the_native_host_starts_a_hub().await.context("the native host")?;
    windows.a_hub_leaves_a_job_if_it_may().await.context("a client's job")?;

    let agent = windows.product.agent("tester", "all").await?;
    let product = std::mem::replace(&mut windows.product, Product::new()?);
    let world = World::around(product, agent, windows.user.join("agentic-tabs-extension")).await?;
    world.product.await_browsers(1).await?;
    super::packages::organize(&world).await.context("the main job")?;
    world.agent.call("undo", json!({})).await?;
    ensure!(world.chromium.strip().await?.len() == 2, "the apply was not undone");
    let doctor = world.product.try_cli(&["doctor"]).await?;
    ensure!(doctor.success, "{doctor:?}");

    let World { agent, product, .. } = world;
    agent.quit().await?;
    product.cli(&["uninstall", "--purge"]).await?;
    windows.nothing_is_left().await.context("uninstall")
}

/// The same program, but for its version, whose digits are all zero.
fn as_older_release(program: &[u8]) -> Vec<u8> {
    let (mut older, zeros) = (program.to_vec(), VERSION.replace(|c: char| c.is_ascii_digit(), "0"));
    for (at, _) in
        program.windows(VERSION.len()).enumerate().filter(|(_, it)| *it == VERSION.as_bytes())
    {
        older[at..at + zeros.len()].copy_from_slice(zeros.as_bytes());
    }
    older
}

fn write_script(path: &Path, lines: &str) -> Result<()> {
    fs::write(path, format!("#!/bin/sh\n{lines}\n"))?;
    Ok(fs::set_permissions(path, fs::Permissions::from_mode(0o700))?)
}

impl Windows {
    async fn boot(built: &Path) -> Result<Self> {
        let mut product = Product::new()?;
        let folder = tempfile::tempdir()?;
        let (prefix, wine) = (folder.path().join("wine"), folder.path().join("wine.sh"));
        fs::create_dir(&prefix)?;
        let settings =
            "LANG=C.UTF-8 WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml=;winemenubuilder.exe=d'";
        let start =
            format!("unset AGENTIC_TABS_HOME\nexport {settings} WINEPREFIX='{}'", prefix.display());
        // Under Wine every process inherits this stream, whatever Windows would pass on.
        let run = r#"errors=$(mktemp -p "$WINEPREFIX")
            wine "$@" 2>"$errors"; status=$?
            cat "$errors" >&2; exit $status"#;
        write_script(&wine, &format!("{start}\n{run}"))?;
        product.program = folder.path().join("agentic-tabs.sh");
        write_script(&product.program, &format!("exec '{}' '{PROGRAM}' \"$@\"", wine.display()))?;

        // Wine's own processes must start now, or they would hold the first command's pipes.
        let mut server = Command::new("wineserver");
        server.arg("--persistent").env("WINEPREFIX", &prefix).env("LANG", "C.UTF-8");
        let mut boot = product.command(&wine);
        for command in [&mut server, boot.args(["cmd", "/c", "exit"])] {
            let status = command.stdout(Stdio::null()).stderr(Stdio::null()).status().await?;
            ensure!(status.success(), "Wine did not start");
        }
        let drive = prefix.join("drive_c");
        let mut users = drive.join("users").read_dir()?.flatten().map(|user| user.path());
        let user = users.find(|user| !user.ends_with("Public")).context("Wine has no user")?;
        fs::create_dir(drive.join("tabs"))?;
        for tool in ["job.exe", "pipe.exe"] {
            fs::copy(built.join(tool), drive.join("tabs").join(tool))?;
        }
        let library = "bcryptprimitives.dll";
        fs::copy(built.join(library), drive.join("windows/system32").join(library))?;
        Ok(Self { wine, drive, user, product, _folder: folder })
    }

    fn install(&self, program: &[u8]) -> Result<()> {
        Ok(fs::write(self.drive.join("tabs/new.exe"), program)?)
    }

    /// What a Windows command prints, once all who hold its pipes have closed them.
    async fn run(&self, arguments: &[&str]) -> Result<String> {
        let output = self.product.command(&self.wine).args(arguments).output();
        let output =
            tokio::time::timeout(PATIENCE, output).await.context("its pipes stay open")??;
        let text = String::from_utf8_lossy(&output.stdout).replace('\0', "");
        ensure!(
            output.status.success(),
            "{arguments:?}: {text}{}",
            String::from_utf8_lossy(&output.stderr)
        );
        Ok(text)
    }

    /// Through a file, since `wmic` starts Wine's desktop, which would hold a pipe open.
    async fn processes(&self) -> Result<String> {
        let path = self.drive.join("tabs/processes.txt");
        let mut wmic = self.product.command(&self.wine);
        wmic.args(["wmic", "process", "get", "ParentProcessId,ProcessId"]);
        wmic.stdout(fs::File::create(&path)?).stderr(Stdio::null());
        tokio::time::timeout(PATIENCE, wmic.status()).await??;
        Ok(String::from_utf8_lossy(&fs::read(path)?).replace('\0', ""))
    }

    /// As an installer does, which fails if the program is running.
    async fn copy_into_place(&self) -> Result<()> {
        self.run(&["cmd", "/c", "copy", "/y", "/b", r"C:\tabs\new.exe", PROGRAM]).await.map(drop)
    }

    fn claude_file(&self) -> PathBuf {
        self.user.join(
            "AppData/Local/Packages/Claude_x/LocalCache/Roaming/Claude/claude_desktop_config.json",
        )
    }

    async fn setup_writes_files_and_keys(&self) -> Result<()> {
        for folder in ["Google/Chrome/User Data", "Packages/Claude_x"] {
            fs::create_dir_all(self.user.join("AppData/Local").join(folder))?;
        }
        self.copy_into_place().await?;
        let setup = "setup --autostart --client claude-desktop --client codex --skill --wait 0";
        self.product.cli(&setup.split(' ').collect::<Vec<_>>()).await?;
        let entry: Value = serde_json::from_slice(&fs::read(self.claude_file())?)?;
        let command = entry["mcpServers"]["agentic-tabs"]["command"].as_str().unwrap_or_default();
        ensure!(command.ends_with(r"\.agentic-tabs\bin\agentic-tabs.exe"), "{entry}");
        self.run(&[command, "--version"]).await?;
        for file in [".codex/config.toml", ".agents/skills/agentic-tabs/SKILL.md"] {
            ensure!(self.user.join(file).exists(), "{file} is missing");
        }
        self.native_host().await.map(drop)
    }

    /// The program that Chrome would start, by way of its registry key and the manifest.
    async fn native_host(&self) -> Result<String> {
        let listing = self.run(&["reg", "query", KEY, "/ve"]).await?;
        let path = listing.split_once(r"C:\").with_context(|| listing.clone())?.1.trim();
        let manifest: Value =
            serde_json::from_slice(&fs::read(self.drive.join(path.replace('\\', "/")))?)?;
        Ok(manifest["path"].as_str().context("the manifest names no program")?.to_owned())
    }

    async fn a_piped_command_ends_and_its_hub_stays(&self) -> Result<()> {
        let agent = self.product.agent("first", "all").await?;
        let hub = agent.call("ping", json!({})).await?.data["pid"].to_string();
        // `taskkill /T` follows these links.
        let links = self.processes().await?;
        let links: Vec<Vec<&str>> =
            links.lines().map(|line| line.split_whitespace().collect()).collect();
        let parent_of =
            |pid: &str| links.iter().find(|link| link.get(1) == Some(&pid)).map(|link| link[0]);
        let parent = parent_of(&hub).with_context(|| format!("{hub} is not in {links:?}"))?;
        ensure!(parent_of(parent).is_none(), "the hub's parent still runs");
        agent.quit().await?;

        self.product.cli(&["stop"]).await?;
        let piped = self.run(&[r"C:\tabs\pipe.exe", &format!("{PROGRAM} relay ping")]).await?;
        let hub =
            serde_json::from_str::<Value>(&piped).with_context(|| piped.clone())?["pid"].clone();
        ensure!(hub == self.product.hub_pid().await?, "the hub went with the command");
        Ok(())
    }

    async fn an_upgrade_replaces_a_running_program(&self, program: &[u8]) -> Result<()> {
        let mut entry = self.product.command(&self.wine);
        entry.arg(self.user.join(".agentic-tabs/bin/agentic-tabs.exe")).arg("mcp");
        entry.env("AGENTIC_TABS_TOOL_PROFILE", "all");
        let running = agentic_tabs_e2e::Agent::start(entry, "old").await?;
        running.call("stash_import", json!({"name": "Kept", "text": "https://a.test/"})).await?;
        ensure!(running.call("ping", json!({})).await?.data["version"] != VERSION);

        // A real older release has another stamp, which is what makes the hub rewrite the folder.
        fs::write(self.user.join("agentic-tabs-extension/build.txt"), "older")?;
        self.install(program)?;
        self.copy_into_place().await?;
        ensure!(self.product.cli(&["stash", "list"]).await?.contains("Kept"));
        ensure!(running.call("ping", json!({})).await?.data["version"] == VERSION, "no hand-over");
        ensure!(fs::read(self.user.join(".agentic-tabs/bin/agentic-tabs.exe"))? == program);
        running.quit().await
    }

    async fn the_native_host_starts_a_hub(&self) -> Result<()> {
        self.stop_hub().await?;
        let mut host = self.product.command(&self.wine);
        host.args([
            "cmd",
            "/c",
            &self.native_host().await?,
            "chrome-extension://x/",
            "--parent-window=0",
        ]);
        let mut host = host.stdin(Stdio::piped()).spawn()?;
        let mut input = host.stdin.take().context("no pipe")?;
        input.write_all(b"\x05\0\0\0\"hub\"").await?;
        await_port(self.product.bridge_port).await?;
        drop(input);
        tokio::time::timeout(PATIENCE, host.wait()).await??;
        // A hub of another home would refuse this.
        self.product.hub_pid().await.map(drop)
    }

    /// Where it may not, the client is served all the same, and the next one starts another hub.
    async fn a_hub_leaves_a_job_if_it_may(&self) -> Result<()> {
        for (job, stays) in [("open", true), ("closed", false)] {
            self.stop_hub().await?;
            let pong =
                self.run(&[r"C:\tabs\job.exe", job, &format!("{PROGRAM} relay ping")]).await?;
            let hub = serde_json::from_str::<Value>(&pong)?["pid"].clone();
            let is_same = hub == self.product.hub_pid().await?;
            ensure!(is_same || !stays, "the hub died with an open job");
        }
        Ok(())
    }

    async fn stop_hub(&self) -> Result<()> {
        self.product.cli(&["stop"]).await?;
        let address = ("127.0.0.1", self.product.bridge_port);
        eventually("the port to close", async || {
            Ok(std::net::TcpStream::connect(address).err().map(drop))
        })
        .await
    }

    async fn nothing_is_left(&self) -> Result<()> {
        ensure!(self.run(&["reg", "query", KEY]).await.is_err(), "the key is left");
        ensure!(!fs::read_to_string(self.claude_file())?.contains("agentic-tabs"));
        for path in [".agentic-tabs", "agentic-tabs-extension", ".agents/skills/agentic-tabs"] {
            let left = self.user.join(path).read_dir().map(Iterator::collect::<Vec<_>>);
            ensure!(left.is_err(), "{path} is left, with {left:?}");
        }
        Ok(())
    }
}

impl Drop for Windows {
    fn drop(&mut self) {
        let mut server = std::process::Command::new("wineserver");
        drop(server.arg("--kill").env("WINEPREFIX", self.drive.join("..")).status());
    }
}
