//! The main job and its undo, in a large browser with every kind of tab that a day leaves.

use std::collections::BTreeSet;

use agentic_tabs_e2e::{Screen, Tab, Window, World, eventually, shape, urls};
use anyhow::{Context, Result, ensure};
use axum::Router;
use serde_json::json;

use super::{Hold, plan, start_with, verified};
use crate::organize::{categories, mess};

const DRAFTS: [(&str, &str); 3] = [
    ("http://mail.test/lived-in/draft.html?reply", "Dear landlord"),
    ("http://git.test/lived-in/draft.html?review", "One nit"),
    ("http://blog.test/lived-in/draft.html?post", "It began"),
];

/// For the probe: the drafts and tickets whose pages cannot be read just now.
const UNREAD: &str = "
    return (await chrome.tabs.query({url: ['http://*/lived-in/*', 'http://*/ticket']}))
      .filter((tab) => tab.frozen || tab.discarded).map(({url, frozen}) => ({url, frozen}))";

fn tabs() -> Vec<Vec<Tab>> {
    let mut tabs = mess(4, 36, |n| n > 40 && n % 7 == 3);
    let cold = |address: &str| Tab::at(address).grouped("Trip", "orange", true);
    let booking = |city| Tab::at(&format!("rail.test/lived-in/booking.html?{city}"));
    let split = |address| Tab { split: true, ..Tab::at(address) };
    tabs[0].extend([Tab::at(DRAFTS[0].0), split("git.test/diff"), Tab::at("news.test/beside")]);
    tabs[1].extend([
        cold("inn.test/1/cold"),
        cold("inn.test/1/cold"),
        cold("inn.test/2/cold"),
        cold(DRAFTS[1].0),
    ]);
    tabs[2].extend([booking("Porto"), booking("Faro"), Tab::at(DRAFTS[2].0)]);
    tabs[3].extend([
        Tab::at("tube.test/lived-in/video.html"),
        split("shop.test/a"),
        Tab::at("shop.test/b").asleep(),
    ]);
    tabs
}

/// The windows, whatever second the video has reached.
async fn strip(world: &World) -> Result<Vec<Window>> {
    let mut windows = world.chromium.strip().await?;
    for tab in windows.iter_mut().flat_map(|window| &mut window.tabs) {
        tab.url.truncate(tab.url.find("?v=talk").unwrap_or(tab.url.len()));
    }
    Ok(windows)
}

async fn expect_every_draft_and_ticket(world: &World) -> Result<()> {
    eventually("the drafts and tickets", async || {
        // On every try: the browser may freeze a tab in a collapsed group again at any moment.
        for (url, _) in DRAFTS {
            for page in world.chromium.attach_all(url).await? {
                page.send("Page.setWebLifecycleState", json!({"state": "active"})).await?;
                page.detach().await?;
            }
        }
        let pages = world.chromium.pages().await?.to_string();
        for text in DRAFTS.iter().map(|(_, text)| *text).chain(["Ticket Porto", "Ticket Faro"]) {
            ensure!(
                pages.contains(text),
                "{text:?} is not in {pages}; not read: {}",
                world.chromium.probe(UNREAD).await?
            );
        }
        Ok(Some(()))
    })
    .await
}

async fn a_lived_in_browser_is_organized_and_undone(screen: Screen) -> Result<()> {
    let world = start_with(screen, Router::new(), &tabs()).await?;
    let World { agent, chromium, fixtures, .. } = &world;
    for (url, text) in DRAFTS {
        chromium.type_in(url, "textarea", text).await?;
        chromium.open_beside("http://mail.test/pin-0", url).await?;
    }
    expect_every_draft_and_ticket(&world).await.context("before the plan")?;
    chromium.freeze("/cold").await?;
    chromium.freeze(DRAFTS[1].0).await?;
    let first = strip(&world).await?;
    let distinct: BTreeSet<&str> = urls(&first).into_iter().collect();
    assert_eq!(urls(&first).len(), 160);
    fixtures.take_visits();

    let apply = plan(&world, json!({"categories": categories(), "onChange": "adapt"})).await?;
    let clicks = async || chromium.open_beside("http://news.test/beside", "http://new.test/").await;
    let hold = Hold::at(chromium, "tabs.move", 3).await?;
    let report = hold.during(agent.call("apply_organization", apply), clicks).await?;
    assert_eq!(report.data["verified"], true, "{}", report.text);
    chromium.probe("await chrome.tabs.remove((await tab('http://new.test/')).id)").await?;
    let tidy = strip(&world).await?;
    assert_eq!(
        (tidy.len(), urls(&tidy).into_iter().collect::<BTreeSet<_>>()),
        (1, distinct.clone())
    );
    // The two tickets share a URL.
    assert_eq!(urls(&tidy).len(), distinct.len() + 1, "{}", report.text);
    assert_eq!(tidy[0].tabs.iter().filter(|tab| tab.split).count(), 2);
    expect_every_draft_and_ticket(&world).await.context(report.text)?;

    verified(&world, "undo", json!({})).await?;
    assert_eq!(shape(&strip(&world).await?), shape(&first));
    expect_every_draft_and_ticket(&world).await.context("after the undo")?;
    assert_eq!(fixtures.take_visits(), ["http://new.test/"]);
    Ok(())
}

#[tokio::test]
async fn headless() -> Result<()> {
    a_lived_in_browser_is_organized_and_undone(Screen::Headless).await
}

#[tokio::test]
async fn headed() -> Result<()> {
    a_lived_in_browser_is_organized_and_undone(Screen::Headed).await
}
