//! agent-browser: a native program whose MCP server talks to a daemon of its own.

use std::env::consts::{ARCH, OS};
use std::fs;
use std::os::unix::fs::PermissionsExt;

use agentic_tabs_e2e::Product;
use anyhow::{Context, Result};
use serde_json::{Value, json};
use tokio::process::Command;

use crate::client::Client;

/// Its quickest way to do several things is not among its default tools.
pub(super) const WITH_BATCH: [&str; 2] = ["--tools", "core,debug"];
/// Longer than the daemon is left without a call. It then exits by itself.
const IDLE_MS: &str = "180000";
const DAEMON_FOLDER: &str = "user/daemon";

/// The program itself, without the Node launcher in front of it.
pub(super) fn command(sandbox: &Product, endpoint: &str) -> Result<Command> {
    let system = OS.replace("macos", "darwin");
    let cpu = ARCH.replace("x86_64", "x64").replace("aarch64", "arm64");
    let program =
        crate::root().join(format!("node_modules/agent-browser/bin/agent-browser-{system}-{cpu}"));
    fs::set_permissions(&program, fs::Permissions::from_mode(0o755))?;
    let mut command = sandbox.command(&program);
    command.arg("mcp").current_dir(sandbox.path("user")).envs([
        ("AGENT_BROWSER_CDP", endpoint),
        ("AGENT_BROWSER_NO_VERSION_CHECK", "1"),
        ("AGENT_BROWSER_IDLE_TIMEOUT_MS", IDLE_MS),
    ]);
    command.env("AGENT_BROWSER_SOCKET_DIR", sandbox.path(DAEMON_FOLDER));
    Ok(command)
}

/// Returns the daemon's process id.
pub(crate) async fn start_daemon(sandbox: &Product, endpoint: &str) -> Result<u64> {
    let mut client = Client::start(command(sandbox, endpoint)?).await?;
    client.call("agent_browser_get_url", json!({})).await?;
    Ok(fs::read_to_string(sandbox.path(DAEMON_FOLDER).join("default.pid"))?.trim().parse()?)
}

/// Runs the commands and takes a snapshot, in one call. Returns the snapshot.
pub(super) async fn batch(client: &mut Client, mut commands: Vec<Value>) -> Result<String> {
    commands.push(json!(["snapshot", "--compact"]));
    let args = json!({"commands": commands, "bail": true, "omitCommand": true});
    let reply = client.call("agent_browser_batch", args).await?;
    let snapshot = reply.data["response"][commands.len() - 1]["result"]["snapshot"].as_str();
    Ok(snapshot.with_context(|| format!("no snapshot in {:.2000}", reply.text))?.to_owned())
}
