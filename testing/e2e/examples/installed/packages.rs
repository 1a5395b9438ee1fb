//! The bundle, the store's zip, and an upgrade.

use std::fs;
use std::path::Path;
use std::process::Command;

use agentic_tabs_e2e::{Agent, Product, Screen, World, eventually, shape, windows};
use agentic_tabs_protocol::VERSION;
use anyhow::{Context, Result, ensure};
use axum::Router;
use serde_json::{Value, json};

/// Starts the server as its manifest says, and does what its first reply says.
pub(crate) async fn bundle(folder: &Path) -> Result<()> {
    let manifest: Value = serde_json::from_slice(&fs::read(folder.join("manifest.json"))?)?;
    let config = &manifest["server"]["mcp_config"];
    let program = config["command"].as_str().context("no command")?;
    let mut product = Product::new()?;
    product.program = program.replace("${__dirname}", &folder.to_string_lossy()).into();
    let mut server = product.command(&product.program);
    server.args(serde_json::from_value::<Vec<String>>(config["args"].clone())?);
    let agent = Agent::start(server, "claude-ai").await?;
    let reply = agent.fails("list_tabs", json!({}), "NOT_CONNECTED").await?;
    let extension = reply.split_once(" and pick ").with_context(|| reply.clone())?.1.trim();
    let world = World::around(product, agent, extension.into()).await?;
    world.product.await_browsers(1).await?;
    organize(&world).await
}

pub(crate) async fn store(folder: &Path) -> Result<()> {
    let (world, _) = World::from_store(Product::new()?, folder.to_owned()).await?;
    organize(&world).await
}

/// Runs `installer` under a running hub and a loaded extension, and then only restarts the agent.
pub(crate) async fn upgrade(program: &Path, installer: &str, arguments: &[&str]) -> Result<()> {
    let mut product = Product::new()?;
    product.program = program.to_owned();
    let world = World::start_with(product, Screen::Headless, Router::new(), &[]).await?;
    let World { agent, chromium, product, .. } = &world;
    product.cli(&["setup", "--client", "cursor", "--wait", "0"]).await?;
    agent.call("stash_import", json!({"name": "Kept", "text": "https://a.test/"})).await?;
    organize(&world).await?;
    let (old, tokens) = (agent.call("ping", json!({})).await?.data, product.cli(&["token"]).await?);
    ensure!(old["version"] != VERSION, "the old hub is of this version");

    ensure!(Command::new(installer).args(arguments).status()?.success(), "the install failed");
    let entries: Value = serde_json::from_slice(&fs::read(product.path("user/.cursor/mcp.json"))?)?;
    let entry = entries["mcpServers"]["agentic-tabs"]["command"].as_str().context("no entry")?;
    let mut server = product.command(Path::new(entry));
    server.arg("mcp").env("AGENTIC_TABS_TOOL_PROFILE", "all");
    let restarted = Agent::start(server, "cursor").await?;
    eventually("the hub and the extension to be new", async || {
        let status = restarted.call("bridge_status", json!({})).await?.data;
        Ok((status["version"] == VERSION && status["browsers"][0]["version"] == VERSION)
            .then_some(()))
    })
    .await?;

    ensure!(product.cli(&["token"]).await? == tokens, "the pairing changed");
    ensure!(restarted.call("stash_list", json!({})).await?.text.contains("Kept"));
    ensure!(
        agent.call("ping", json!({})).await?.data["version"] == VERSION,
        "the old agent is cut off"
    );
    restarted.call("undo", json!({})).await?;
    let strip = chromium.strip().await?;
    ensure!(strip.len() == 2, "the old release's apply was not undone: {:?}", shape(&strip));
    Ok(())
}

pub(crate) async fn organize(world: &World) -> Result<()> {
    let mess = windows(&[&["a.test/1", "b.test/1"], &["a.test/2", "b.test/2", "a.test/1"]]);
    world.chromium.build(&mess).await?;
    world.organize(json!({})).await?;
    let strip = shape(&world.chromium.strip().await?);
    let tidy = "(a.test/blue: a.test/1 a.test/2) (b.test/red: b.test/1 b.test/2)";
    ensure!(strip == [tidy], "not organized: {strip:?}");
    Ok(())
}
