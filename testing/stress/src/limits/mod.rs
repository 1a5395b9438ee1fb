//! Each documented limit, just under and just over, with the frontend and the hub short of memory.

mod stand_in;

use std::process::Stdio;
use std::time::Duration;

use agentic_tabs_e2e::{Agent, PATIENCE, Product, Records, Screen, World, binary};
use agentic_tabs_protocol::MAX_MESSAGE_BYTES;
use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use stand_in::StandIn;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::process::Command;
use tokio::time::{sleep, timeout};

const CAP_MIB: usize = 384;
const OVER: &str = "LIMIT_EXCEEDED";
const MIB: usize = 1 << 20;

pub(crate) async fn run(short: bool) -> Result<()> {
    let product = Product::new()?;
    product.cli(&["setup", "--wait", "0"]).await?;
    let agent = capped_hub(&product).await?;
    let hub = product.hub_pid().await?;
    let browser = StandIn::connect(&product).await?;
    steps_and_categories(&agent).await.context("steps and categories")?;
    request(&product).await.context("an MCP request")?;
    tabs_and_replies(&agent, &browser).await.context("tabs and replies")?;
    ensure!(product.hub_pid().await? == hub, "the hub died");

    let records = Records::default();
    let world = World::with_pages(Screen::Headless, &records).await?;
    let agent = capped_hub(&world.product).await?;
    let hub = world.product.hub_pid().await?;
    upload(&world, &agent, &records).await.context("an upload")?;
    bridge_message(&world, &agent).await.context("a bridge message")?;
    if !short {
        long_urls(&world, &agent).await.context("long URLs")?;
    }
    ensure!(world.product.hub_pid().await? == hub, "the hub died");
    println!("The limits hold with {CAP_MIB} MiB for each process");
    Ok(())
}

/// A plan lasts ten minutes of real time, so the short run leaves this out.
pub(crate) async fn expiry() -> Result<()> {
    let world = World::start(Screen::Headless).await?;
    let agent = capped_hub(&world.product).await?;
    let plan = async || {
        let plan = agent.call("plan_organization", json!({"createGroups": false})).await?;
        anyhow::Ok(json!({"planId": plan.data["planId"]}))
    };
    let older = plan().await?;
    sleep(Duration::from_secs(20)).await;
    let newer = plan().await?;
    sleep(Duration::from_secs(590)).await;
    agent.fails("apply_organization", older, "PLAN_EXPIRED").await?;
    agent.call("apply_organization", newer).await.map(drop)
}

/// The stdio server with a cap on its heap, which a hub that it starts inherits.
fn capped(product: &Product) -> Result<Command> {
    let mut command = product.command("sh".as_ref());
    command.arg("-c").arg(format!("ulimit -d {} && exec \"$0\"", CAP_MIB * 1024));
    command.arg(binary("agentic-tabs-stdio")?).env("AGENTIC_TABS_TOOL_PROFILE", "all");
    Ok(command)
}

async fn capped_hub(product: &Product) -> Result<Agent> {
    product.cli(&["stop"]).await?;
    let agent = Agent::start(capped(product)?, "tester").await?;
    let hub = agent.call("ping", json!({})).await?.data["pid"].take();
    if let Ok(limits) = std::fs::read_to_string(format!("/proc/{hub}/limits")) {
        ensure!(limits.contains(&(CAP_MIB * MIB).to_string()), "the hub has no cap");
    }
    Ok(agent)
}

async fn steps_and_categories(agent: &Agent) -> Result<()> {
    let steps = |count| json!({"steps": vec![json!({"do": "ping"}); count]});
    agent.call("do", steps(100)).await?;
    agent.fails("do", steps(101), OVER).await?;
    agent.call("plan_organization", categories(200)).await?;
    agent.fails("plan_organization", categories(201), OVER).await.map(drop)
}

fn categories(count: usize) -> Value {
    let category = |n| json!({"name": format!("Topic {n}"), "domains": [format!("site{n}.test")]});
    json!({"categories": (0..count).map(category).collect::<Vec<_>>()})
}

async fn tabs_and_replies(agent: &Agent, browser: &StandIn) -> Result<()> {
    browser.show(20_000);
    for (command, args) in [
        ("list_tabs", json!({})),
        ("list_tabs", json!({"view": "summary"})),
        ("plan_organization", categories(200)),
    ] {
        let reply = agent.call(command, args).await?;
        ensure!(
            reply.data["total"] == 20_000 || reply.data["tabCount"] == 20_000,
            "{}",
            reply.text
        );
        for form in [reply.data.to_string(), reply.text] {
            let tokens = tiktoken_rs::o200k_base_singleton().encode_ordinary(&form).len();
            ensure!(tokens < 8000, "{command} gave {tokens} tokens");
        }
    }
    let all = agent.call("list_tabs", json!({"limit": 20_000})).await?.text;
    ensure!(all.lines().count() > 20_000, "a caller that asked for every tab got fewer");
    browser.show(20_001);
    agent.fails("list_tabs", json!({}), OVER).await.map(drop)
}

/// Spaces pad a request, with its newline, to the byte. The connection must outlive a refusal.
async fn request(product: &Product) -> Result<()> {
    let mut server = capped(product)?.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
    let (mut input, output) = server.stdin.take().zip(server.stdout.take()).context("no pipes")?;
    let mut replies = BufReader::new(output).lines();
    let mut ask = async |id: u32, method: &str, params: Value, bytes: usize| {
        let line =
            json!({"jsonrpc": "2.0", "id": id, "method": method, "params": params}).to_string();
        let padding = " ".repeat(bytes.saturating_sub(line.len() + 1));
        input.write_all(format!("{line}{padding}\n").as_bytes()).await?;
        let reply = timeout(PATIENCE, replies.next_line()).await.context("no reply")??;
        let reply = reply.context("the server exited")?;
        ensure!(serde_json::from_str::<Value>(&reply)?["id"] == id, "not a reply to {id}: {reply}");
        Ok(reply)
    };
    let client = json!({"name": "tester", "version": "1"});
    let hello = json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client});
    ask(1, "initialize", hello, 0).await?;
    for (id, bytes, expected) in [(2, 4 * MIB, "pid"), (3, 4 * MIB + 1, OVER), (4, 0, "pid")] {
        let reply = ask(id, "tools/call", json!({"name": "browser_ping"}), bytes).await?;
        ensure!(reply.contains(expected), "{bytes} bytes should give {expected}, not {reply}");
    }
    Ok(())
}

async fn upload(world: &World, agent: &Agent, records: &Records) -> Result<()> {
    let folder = world.product.path("user");
    world.product.configure(&format!("[pages]\nupload_folders = [{}]", json!(folder)))?;
    let open = json!({"url": "http://shop.test/pages/files.html", "timeoutMs": 100_000});
    agent.call("open_tab", open).await?;
    let upload = |bytes: usize| {
        std::fs::File::create(folder.join("big.bin"))?.set_len(bytes as u64)?;
        let step = json!({"do": "upload_files", "target": "Documents", "value": folder.join("big.bin"), "timeoutMs": 100_000});
        anyhow::Ok(json!({"steps": [step]}))
    };
    agent.call("do", upload(25 * MIB)?).await?;
    let arrived = format!("input big.bin application/octet-stream {} \0\0\0\0\0", 25 * MIB);
    records.expect(&[&arrived]).await?;
    agent.fails("do", upload(25 * MIB + 1)?, OVER).await.map(drop)
}

/// It takes thousands of tabs to fill a message, so the browser is made to report a huge group title.
async fn bridge_message(world: &World, agent: &Agent) -> Result<()> {
    let worker = world.chromium.attach("/background.js").await?;
    worker
        .eval(
            "const query = chrome.tabGroups.query;
             chrome.tabGroups.query = async (filter) =>
               (await query(filter)).map((group) => ({...group, title: 'a'.repeat(titleBytes)}))",
        )
        .await?;
    let set_title = async |bytes| worker.eval(&format!("globalThis.titleBytes = {bytes}")).await;
    set_title(MAX_MESSAGE_BYTES - 20_000).await?;
    expect_tabs(agent, 2).await?;
    set_title(MAX_MESSAGE_BYTES).await?;
    agent.fails("list_tabs", json!({"view": "summary"}), OVER).await?;
    set_title(1).await?;
    expect_tabs(agent, 2).await?;
    worker.detach().await
}

/// Seventeen of the longest URLs that Chromium allows are more than one message holds.
async fn long_urls(world: &World, agent: &Agent) -> Result<()> {
    let bytes = (MAX_MESSAGE_BYTES - 20_000) / 16;
    let tab = format!("{{url: 'http://shop.test/long#' + 'a'.repeat({bytes}), asleep: true}}");
    let open = format!("for (let n = 0; n < 17; n++) await fill(undefined, [{tab}])");
    world.chromium.probe(&open).await?;
    expect_tabs(agent, 19).await
}

async fn expect_tabs(agent: &Agent, count: usize) -> Result<()> {
    let total = agent.call("list_tabs", json!({"view": "summary"})).await?.data["total"].take();
    ensure!(total == count, "{total} tabs are listed, of {count}");
    Ok(())
}
