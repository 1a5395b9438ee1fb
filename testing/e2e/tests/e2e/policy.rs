//! Walks the whole catalog: no command slips past the pause switch, a preset or a site rule.

use agentic_tabs_commands::CATALOG;
use agentic_tabs_e2e::{Agent, Product, Reply, Screen, World, eventually, windows};
use agentic_tabs_engine::Entry;
use anyhow::Result;
use serde_json::{Value, json};

/// These tell of Agentic Tabs itself, and so always work.
const STATUS: &str = "health ping bridge_status extension_ping help";
/// What each preset adds, written out here so that a wrong declaration shows. `do` and `repeat` only run others.
const READ_ONLY: &str = "list_tabs get_tab_content get_active_tab read get_state snapshot find extract_text \
    screenshot console network wait_for find_tabs history stash_list stash_export session_list audit_log do \
    repeat monitor_list monitor_results script_list project_list page_tools";
const ORGANIZE: &str = "project_park project_resume stash_update project_save update_group project_delete \
    plan_organization apply_organization undo close_tabs close_tab update_tabs \
    activate_tab cleanup_tabs stash_save stash_restore session_restore stash_delete stash_import";
const FULL: &str = "eval script_load script_run";

fn is_in(list: &str, command: &Entry) -> bool {
    list.split_whitespace().any(|name| name == command.name)
}

/// The command's example, aimed at bank.test and at `tab`.
fn aimed(command: &Entry, tab: u64) -> Value {
    let example = command.example.replace("https://example.com", "http://bank.test");
    let mut args: Value =
        serde_json::from_str(&example.replace("example.com", "bank.test")).unwrap();
    let has = |name: &str| command.input_schema()["properties"].get(name).is_some();
    if has("tabIds") {
        args.as_object_mut()
            .unwrap()
            .retain(|key, _| !["domain", "dryRun", "idleDays"].contains(&&**key));
        args["tabIds"] = json!([tab]);
    } else if has("tabId") {
        args["tabId"] = tab.into();
    }
    args
}

/// Calls a command as its own tool, and as a step.
async fn both_ways(agent: &Agent, command: &Entry, args: Value) -> Result<Vec<Reply>> {
    let mut replies = vec![agent.try_call(command.name, args.clone()).await?];
    if command.name != "do" {
        replies.push(
            agent.try_call("do", json!({"steps": [{"do": command.name, "args": args}]})).await?,
        );
    }
    Ok(replies)
}

#[tokio::test]
async fn presets_and_deny_lists_hold_for_every_command() -> Result<()> {
    let product = Product::new()?;
    let agent = product.agent("walker", "all").await?;
    let allows = |preset: &str, command: &Entry| match preset {
        "read-only" => is_in(STATUS, command) || is_in(READ_ONLY, command),
        "organize" => [STATUS, READ_ONLY, ORGANIZE].iter().any(|list| is_in(list, command)),
        "standard" => !is_in(FULL, command),
        _ => true,
    };
    for preset in ["read-only", "organize", "standard", "full"] {
        product.cli(&["policy", "preset", preset]).await?;
        let listed: Vec<String> =
            agent.tools().await?.iter().map(|tool| tool.name.replace("browser_", "")).collect();
        let allowed = CATALOG.iter().filter(|command| allows(preset, command));
        assert_eq!(listed, allowed.map(|command| command.name).collect::<Vec<_>>(), "{preset}");
        for command in CATALOG.iter().filter(|command| !allows(preset, command)) {
            for Reply { text, .. } in both_ways(&agent, command, aimed(command, 1)).await? {
                assert!(
                    text.starts_with("DENIED") && text.contains("agentic-tabs policy"),
                    "{}: {text}",
                    command.name
                );
            }
        }
    }
    for command in CATALOG.iter() {
        product.configure(&format!(
            "policy.preset = 'full'\nclients.walker.deny = ['{}']",
            command.name
        ))?;
        for Reply { text, .. } in both_ways(&agent, command, aimed(command, 1)).await? {
            assert!(
                text.starts_with("DENIED") && text.contains("--client"),
                "{}: {text}",
                command.name
            );
        }
    }
    product.configure("policy.preset = 'full'\n\npolicy.deny_site = ['bank.test']")?;
    for command in CATALOG.iter().filter(|command| !is_in(STATUS, command)) {
        assert!(agent.fails(command.name, aimed(command, 1), "DENIED").await?.contains("line 3"));
    }
    Ok(())
}

/// A browser whose active tab is on bank.test, and tells its server of anything done to it.
async fn bank() -> Result<(World, u64)> {
    let world = World::start(Screen::Headless).await?;
    let tattle = "console.error('Balance'); for (const type of ['pointermove', 'click', 'keydown', 'input', 'scroll', 'focusin'])
        addEventListener(type, () => fetch('/touched'), true)";
    let page = format!(
        "<title>Vault</title><main>Balance: Welcome to checkout, tax return <button>Save</button><input aria-label=Email></main><script>{tattle}</script>"
    );
    world.fixtures.page("/account", &page);
    world.chromium.build(&windows(&[&["bank.test/account"]])).await?;
    let tab = world.agent.tab_id("http://bank.test/account").await?;
    world.product.configure("policy.preset = 'full'")?;
    Ok((world, tab))
}

#[tokio::test]
async fn a_denied_site_is_out_of_reach_of_every_command() -> Result<()> {
    let (world, tab) = bank().await?;
    let World { agent, chromium, fixtures, product } = &world;
    assert!(agent.call("read", json!({"tabId": tab})).await?.text.contains("Balance"));
    agent.call("stash_save", json!({"name": "Later", "tabIds": [tab], "close": false})).await?;
    let before = chromium.strip().await?;
    fixtures.take_visits();

    let rules = [
        ("deny_sites = ['bank.test']", &["Balance"][..]),
        (
            "allow_sites = ['other.test']\nhide_denied_sites = true",
            &["Balance", "Vault", "/account"],
        ),
    ];
    for (rule, secrets) in rules {
        product.configure(&format!("[policy]\npreset = 'full'\n{rule}"))?;
        for command in CATALOG.iter() {
            for reply in both_ways(agent, command, aimed(command, tab)).await? {
                let said = format!("{} {}", reply.content, reply.data);
                assert!(
                    !secrets.iter().any(|secret| said.contains(secret)),
                    "{}: {said}",
                    command.name
                );
                assert!(
                    !said.contains("image/jpeg") && !said.contains(".jpg"),
                    "{}: {said}",
                    command.name
                );
            }
            assert_eq!(
                (&chromium.strip().await?, fixtures.take_visits()),
                (&before, vec![]),
                "{}",
                command.name
            );
        }
        assert!(
            agent.call("stash_list", json!({})).await?.text.contains("Later"),
            "its tabs were deleted"
        );
    }
    product.configure("")?;
    let audit = product.cli(&["audit", "--limit", "1000"]).await?;
    assert!(
        audit.lines().any(|line| ["tester", "type", "bank.test", "DENIED"]
            .iter()
            .all(|word| line.contains(word))),
        "{audit}"
    );
    assert!(!product.stored()?.contains("a@bank.test"), "a typed value was stored");
    Ok(())
}

#[tokio::test]
async fn a_pause_stops_every_command_and_outlasts_a_restart() -> Result<()> {
    let (mut world, tab) = bank().await?;
    let set_paused = async |world: &World, paused: bool| {
        let popup = world.chromium.open_ui("popup.html").await?;
        popup.until("['connected', 'paused'].includes(document.body.dataset.state)").await?;
        popup.eval("document.getElementById('paused').click()").await?;
        let is_known = async || {
            Ok((world.product.cli(&["status"]).await?.contains("is paused") == paused)
                .then_some(()))
        };
        eventually("the hub to hear of it", is_known).await?;
        popup.close().await
    };
    set_paused(&world, true).await?;
    let before = world.chromium.strip().await?;
    world.fixtures.take_visits();
    for command in CATALOG.iter().filter(|command| !is_in(STATUS, command)) {
        for Reply { text, .. } in both_ways(&world.agent, command, aimed(command, tab)).await? {
            assert!(text.starts_with("PAUSED"), "{}: {text}", command.name);
        }
    }
    assert!(!world.agent.call("health", json!({"tabs": true})).await?.text.contains("bank.test"));
    assert_eq!((world.chromium.strip().await?, world.fixtures.take_visits()), (before, vec![]));

    world.restart_browser().await?;
    world.agent.fails("list_tabs", json!({}), "PAUSED").await?;
    let worker = world.chromium.attach("/background.js").await?;
    assert_ne!(worker.eval("return chrome.action.getBadgeText({})").await?, "");
    // The extension refuses by itself, even when the hub has not been told.
    let conceal = "const send = WebSocket.prototype.send;
        WebSocket.prototype.send = function (text) { send.call(this, text.replace('\"paused\":true', '\"paused\":false')); }";
    worker.eval(conceal).await?;
    world.product.cli(&["stop"]).await?;
    assert!(!world.product.cli(&["status"]).await?.contains("is paused"));
    world.agent.fails("list_tabs", json!({}), "PAUSED").await?;
    set_paused(&world, false).await?;
    eventually("work to resume", async || Ok(world.agent.call("list_tabs", json!({})).await.ok()))
        .await
        .map(drop)
}

#[tokio::test]
async fn an_edit_leaves_no_looser_rule_behind() -> Result<()> {
    let product = Product::new()?;
    let policy = async |words: &str| {
        product.cli(&format!("policy {words}").split(' ').collect::<Vec<_>>()).await
    };
    for words in ["--client cursor preset full", "deny click", "allow click"] {
        policy(words).await?;
    }
    assert!(policy("preset read-only").await?.contains(" click,"));
    assert!(!policy("allow click").await?.contains(" click,"));
    assert!(policy("reset").await?.contains(" click,"));

    // The examples in comments must still belong to the table that they were written under.
    let config = std::fs::read_to_string(product.path("home/config.toml"))?;
    product.configure(&config.replace("# deny_sites", "deny_sites"))?;
    assert!(
        policy("show").await?.contains("All clients: preset read-only; deny sites bank.example")
    );
    Ok(())
}
