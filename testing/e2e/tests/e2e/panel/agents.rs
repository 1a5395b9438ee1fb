//! The person beside an agent.

use agentic_tabs_protocol::EXTENSION_ORIGIN;

use super::*;

#[tokio::test]
async fn an_apply_that_was_cut_short_is_not_called_done() -> Result<()> {
    let world = &World::start(Screen::Headed).await?;
    let World { chromium, product, .. } = world;
    chromium.build(&windows(&[&["a.test/1", "b.test/1"], &["a.test/2", "b.test/2"]])).await?;
    let panel = chromium.open_panel("Open side panel").await?;
    let worker = chromium.attach("/background.js").await?;
    worker.eval("chrome.tabs.group = async () => { globalThis.isGrouping = true; await new Promise(go => globalThis.go = go) }").await?;
    let crash = async {
        worker.until("globalThis.isGrouping").await?;
        agentic_tabs_e2e::kill(product.hub_pid().await?, "KILL")?;
        worker.eval("go()").await
    };
    let categories = json!({"categories": [{"name": "A", "domains": ["a.test"]}]});
    let (applied, crashed) = tokio::join!(world.organize(categories), crash);
    ensure!(applied.is_err(), "the apply outlived its hub");
    crashed?;
    product.await_browsers(1).await?;
    panel.shows("Stopped part-way: Organized").await
}

#[tokio::test]
async fn an_agent_that_waits_gets_the_edited_plan_and_is_told() -> Result<()> {
    let World { agent, chromium, product, .. } = &World::start(Screen::Headed).await?;
    chromium
        .build(&windows(&[&["a.test/1", "b.test/1", "a.test/2", "b.test/2", "a.test/2"]]))
        .await?;
    chromium.look_at("http://a.test/2").await?;
    product.configure("policy.require_approval = true")?;
    let panel = chromium.open_panel("Open side panel").await?;
    let categories = json!([
        {"name": "A", "color": "red", "domains": ["a.test"]},
        {"name": "B", "color": "blue", "domains": ["b.test"]},
    ]);
    let plan = agent.call("plan_organization", json!({"categories": categories})).await?.data;
    let apply = async {
        loop {
            // An agent that has waited long enough asks again.
            let reply =
                agent.try_call("apply_organization", json!({"planId": plan["planId"]})).await?;
            if !reply.text.contains("stillWaiting") {
                return anyhow::Ok(reply);
            }
        }
    };
    let person = async {
        panel.shows("Waiting for you").await?;
        for name in ["2 - b.test", "Move to A", "Keep this one instead", "Apply"] {
            settle(&panel).await?;
            panel.point_at(name).await?;
        }
        Ok(())
    };
    let (reply, ()) = tokio::try_join!(apply, person)?;
    ensure!(reply.text.contains("The person edited the plan: To A from B: tab"), "{}", reply.text);
    ensure!(reply.text.contains("Closing instead"), "{}", reply.text);
    expect_shape(chromium, &["(A/red: a.test/1 b.test/2 a.test/2) (B/blue: b.test/1)"]).await
}

#[tokio::test]
async fn an_agent_is_seen_at_work_and_stopped() -> Result<()> {
    let World { agent, chromium, product, .. } = &World::start(Screen::Headed).await?;
    let panel = chromium.open_panel("Open side panel").await?;
    agent.call("open_tab", json!({"url": "http://shop.test/cart"})).await?;
    let wait = json!({"text": "Nothing says this", "timeoutMs": 100_000});
    let person = async {
        panel.shows("Now: wait for in cart - shop.test").await?;
        panel.expect_accessible("panel-agent").await?;
        panel.point_at("Stop tester").await
    };
    let (ended, _) = tokio::try_join!(agent.try_call("wait_for", wait), person)?;
    ensure!(ended.text.to_lowercase().contains("cancel"), "{}", ended.text);
    ensure!(agent.fails("list_tabs", json!({}), "PAUSED").await?.contains("stopped you"));
    product.agent("other", "all").await?.call("list_tabs", json!({})).await?;
    panel.point_at("Allow tester").await?;
    panel.reach("Stop tester").await?;

    let listing = agent.call("list_tabs", json!({"fullUrls": true})).await?.text;
    ensure!(!listing.contains("panel.html"), "{listing}");
    let url = json!({"url": format!("{EXTENSION_ORIGIN}/panel.html")});
    for command in ["open_tab", "navigate"] {
        agent.fails(command, url.clone(), "INVALID_ARGUMENT").await?;
    }
    Ok(())
}
