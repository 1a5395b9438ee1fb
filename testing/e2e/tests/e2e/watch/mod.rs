//! Monitors, scripts and adapters, and the ways to their events.

mod adapters;
mod monitors;
mod noise;
mod readers;
mod scripts;

use agentic_tabs_e2e::{Product, World, eventually};
use anyhow::Result;
use serde_json::{Value, json};

/// Every stored event that passes `filter`.
async fn events(product: &Product, mut filter: Value) -> Result<Vec<Value>> {
    filter["limit"] = 1000.into();
    filter["after"] = "0".into();
    Ok(serde_json::from_value(product.relay("monitor_results", filter).await?["events"].take())?)
}

/// Those events, once there are at least `count`.
async fn await_events(product: &Product, filter: Value, count: usize) -> Result<Vec<Value>> {
    eventually(&format!("{count} events of {filter}"), async || {
        let found = events(product, filter.clone()).await?;
        if found.len() < count {
            let after = found.last().map_or("0".to_owned(), |last| last["id"].to_string());
            let mut wait = filter.clone();
            (wait["after"], wait["waitSeconds"]) = (after.into(), 5.into());
            product.relay("monitor_results", wait).await?;
            anyhow::bail!("there are only {}", json!(found));
        }
        Ok(Some(found))
    })
    .await
}

/// Calls `function`, given as text, in the first tab at `url`, as the page itself might.
async fn in_page(world: &World, url: &str, function: &str) -> Result<Value> {
    let body = format!(
        "const {{ id }} = await until(() => tab('{url}')); await loaded(id);
         const injection = {{ target: {{ tabId: id }}, world: 'MAIN', func: {function} }};
         return (await chrome.scripting.executeScript(injection))[0].result"
    );
    world.chromium.probe(&body).await
}

/// Flips the pause switch in the popup, and waits until the hub knows.
async fn set_paused(world: &World, paused: bool) -> Result<()> {
    let popup = world.chromium.open_ui("popup.html").await?;
    let ask = json!({"type": "change", "change": {"paused": paused}});
    popup.eval(&format!("await chrome.runtime.sendMessage({ask})")).await?;
    popup.close().await
}
