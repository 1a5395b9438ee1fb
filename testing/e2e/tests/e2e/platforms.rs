//! Other stores, browsers and systems, as far as Chromium on Linux can stand in for them.

use std::fs;

use agentic_tabs_e2e::{Product, Screen, World, windows};
use anyhow::{Result, ensure};
use axum::Router;
use serde_json::{Map, Value, json};

#[tokio::test]
async fn a_copy_from_a_store_pairs_starts_the_hub_and_is_closed_to_agents() -> Result<()> {
    let (donor, product) = (Product::new()?, Product::new()?);
    let extension = product.path("from-store");
    donor.cli(&["setup", "--wait", "0", "--extension-dir", &extension.to_string_lossy()]).await?;
    let path = extension.join("manifest.json");
    let mut manifest: Map<String, Value> = serde_json::from_slice(&fs::read(&path)?)?;
    manifest.remove("key");
    fs::write(path, json!(manifest).to_string())?;
    fs::create_dir_all(product.path("user/.config/chromium"))?;
    product.cli(&["setup", "--autostart", "--wait", "0"]).await?;
    let (World { agent, chromium, product, .. }, origin) =
        &World::from_store(product, extension).await?;

    let url = format!("{origin}/dashboard.html");
    let opened = agent.call("open_tab", json!({"url": "http://own.test/page"})).await?.data;
    let page = chromium.attach("own.test/page").await?;
    page.send("Page.navigate", json!({"url": url})).await?;
    page.shows("Audit log").await?;
    for command in ["read", "screenshot", "reload"] {
        agent.fails(command, json!({"tabId": opened["tabId"]}), "PAGE_PROTECTED").await?;
    }
    ensure!(!agent.call("list_tabs", json!({"fullUrls": true})).await?.text.contains("dashboard"));
    agent.call("stash_import", json!({"name": "Links", "text": url})).await?;
    agent.fails("stash_restore", json!({"name": "Links"}), "NOT_FOUND").await?;

    product.cli(&["stop"]).await?;
    agentic_tabs_e2e::await_port(product.bridge_port).await
}

#[tokio::test]
async fn a_mac_gets_its_editing_keys_and_edge_its_warnings() -> Result<()> {
    let flag = "--user-agent=Mozilla/5.0 (Macintosh) Chrome/145.0.0.0 Edg/145.0.0.0";
    let world =
        World::start_with(Product::new()?, Screen::Headless, Router::new(), &[flag]).await?;
    let World { agent, chromium, fixtures, .. } = &world;
    chromium.build(&windows(&[&["a.test/1"], &["a.test/2"]])).await?;
    let merging = agent.call("plan_organization", json!({})).await?.text;
    ensure!(merging.contains("workspace") && merging.contains("once you click it"), "{merging}");
    let in_place = agent.call("plan_organization", json!({"destination": "in-place"})).await?.text;
    ensure!(!in_place.contains("workspace"), "{in_place}");

    // Linux binds nothing to Meta, so these work only by the commands that go with them.
    fixtures.page("/note", "<textarea aria-label=Note></textarea>");
    agent.call("open_tab", json!({"url": "http://a.test/note"})).await?;
    agent.call("type", json!({"target": "Note", "text": "one\ntwo"})).await?;
    let page = chromium.attach("/note").await?;
    for (keys, expected) in [
        ("Meta+ArrowLeft x", "one\nxtwo"),
        ("Meta+ArrowUp Meta+Shift+ArrowRight y", "y\nxtwo"),
        ("Meta+ArrowDown Meta+Backspace", "y\n"),
        ("Meta+z", "y\nxtwo"),
        ("Meta+Shift+z", "y\n"),
        ("Meta+a z", "z"),
    ] {
        for key in keys.split(' ') {
            agent.call("press", json!({"key": key})).await?;
        }
        assert_eq!(
            page.eval("return document.querySelector('textarea').value").await?,
            expected,
            "{keys}"
        );
    }

    let worker = chromium.attach("/background.js").await?;
    let steal = "const [{id: tabId}] = await chrome.tabs.query({url: '*://a.test/note'});
        const func = async () => { try { return await chrome.storage.local.get() } catch { return 'refused' } };
        return (await chrome.scripting.executeScript({target: {tabId}, func}))[0].result";
    assert_eq!(worker.eval(steal).await?, "refused");
    Ok(())
}
