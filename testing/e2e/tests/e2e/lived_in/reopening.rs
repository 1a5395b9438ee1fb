//! Reopened tabs load nothing until they are shown, and keep their own address.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use agentic_tabs_e2e::{Chromium, Screen, World, urls};
use anyhow::Result;
use axum::Router;
use axum::extract::Path;
use axum::http::header;
use axum::response::{Html, IntoResponse, Redirect};
use axum::routing::get;
use serde_json::json;

use super::{after_home, column, layout, sleepers, start, start_with, verified};

#[tokio::test]
async fn a_page_that_now_redirects_or_downloads_keeps_its_url_or_is_named() -> Result<()> {
    let expired = Arc::new(AtomicBool::new(false));
    let has_expired = Arc::clone(&expired);
    let page =
        async move |Path((kind, _)): Path<(String, u32)>| match has_expired.load(Ordering::Relaxed)
        {
            false => ([(header::CACHE_CONTROL, "no-store")], Html("<title>Private</title>"))
                .into_response(),
            true if kind == "page" => Redirect::to("/login").into_response(),
            true => ([(header::CONTENT_DISPOSITION, "attachment")], "a file").into_response(),
        };
    let many = [sleepers("many.test/once/page", 10), sleepers("many.test/once/file", 10)];
    let few = [sleepers("few.test/once/page", 1), sleepers("few.test/once/file", 1)];
    let routes = Router::new().route("/once/{kind}/{n}", get(page));
    let world =
        start_with(Screen::Headless, routes, &after_home([many, few].concat().concat())).await?;
    let first = layout(&world).await?;
    expired.store(true, Ordering::Relaxed);

    verified(&world, "close_tabs", json!({"domain": "many.test"})).await?;
    verified(&world, "undo", json!({})).await?;
    assert_eq!(
        (
            layout(&world).await?,
            world.agent.call("list_tabs", json!({"view": "summary"})).await?.data["duplicates"]
                .take()
        ),
        (first, json!(0))
    );

    verified(&world, "close_tabs", json!({"domain": "few.test"})).await?;
    let undone = world.agent.call("undo", json!({})).await?;
    assert_eq!(undone.data["verified"], false);
    assert_eq!(
        column(&undone.data["missing"], "url"),
        ["http://few.test/once/page/0", "http://few.test/once/file/0"],
        "{}",
        undone.text
    );
    let again = json!({"operationId": undone.data["undoneOperationId"]});
    let again = world.agent.call("undo", again).await?;
    assert_eq!(again.data["missingCount"], 2, "{}\n{}", undone.text, again.text);
    Ok(())
}

async fn a_placeholder_stands_for_its_page(screen: Screen) -> Result<()> {
    const TITLE: &str = "</title><img src=//evil.test/x onerror=alert(1)> & \"Café\" #1";
    const PAGE: &str = "http://a.test/odd?q=%3C%25#part";
    let mut world = start_with(screen, Router::new(), &after_home(sleepers("a.test", 12))).await?;
    let World { agent, chromium, fixtures, .. } = &world;
    fixtures.page(
        "/odd",
        &format!("<title>{}</title>Odd text", TITLE.replace('&', "&amp;").replace('<', "&lt;")),
    );
    chromium.open_beside("http://home.test/", PAGE).await?;
    let first = layout(&world).await?;
    verified(&world, "close_tabs", json!({"domain": "a.test"})).await?;
    fixtures.take_visits();
    verified(&world, "undo", json!({})).await?;

    let listing = agent.call("list_tabs", json!({"query": "odd"})).await?.data;
    let listed = &listing["windows"][0]["tabs"][0];
    assert_eq!(
        (&listed["title"], &listed["url"], &listed["discarded"]),
        (&json!(TITLE), &json!(PAGE), &json!(true))
    );
    verified(&world, "stash_save", json!({"name": "A", "domain": "a.test"})).await?;
    assert!(
        agent
            .call("stash_export", json!({"name": "A"}))
            .await?
            .text
            .contains("http://a.test/odd?q=")
    );
    verified(&world, "undo", json!({})).await?;
    assert_eq!((layout(&world).await?, fixtures.take_visits()), (first, vec![]));

    let read = json!({"tabId": agent.tab_id(PAGE).await?, "wake": true});
    assert!(agent.call("get_tab_content", read).await?.text.contains("Odd text"));
    let second = json!({"tabId": agent.tab_id("http://a.test/2").await?});
    agent.fails("read", second.clone(), "TAB_ASLEEP").await?;
    agent.call("reload", second.clone()).await?;
    let text = agent.call("read", second).await?.text;
    assert!(text.contains("A page of a.test"), "{text}");
    let show = |n: u32| {
        format!(
        "await activate('http://a.test/{n}');
         await until(async () => (await chrome.tabs.query({{url: 'http://a.test/{n}', status: 'complete'}})).length)"
    )
    };
    chromium.probe(&show(3)).await?;
    assert_eq!(
        fixtures.take_visits(),
        ["http://a.test/odd?q=%3C%25", "http://a.test/2", "http://a.test/3"]
    );

    world.chromium.quit().await?;
    let mut launch = world.chromium.launch.clone();
    launch.extension = world.product.path("no-extension");
    std::fs::create_dir(&launch.extension)?;
    std::fs::write(
        launch.extension.join("manifest.json"),
        r#"{"manifest_version": 3, "name": "None", "version": "1"}"#,
    )?;
    launch.flags.push("--restore-last-session".into());
    world.chromium = Chromium::start(launch).await?;
    world.chromium.probe(&show(7)).await.map(drop)
}

#[tokio::test]
async fn a_placeholder_headless() -> Result<()> {
    a_placeholder_stands_for_its_page(Screen::Headless).await
}

#[tokio::test]
async fn a_placeholder_headed() -> Result<()> {
    a_placeholder_stands_for_its_page(Screen::Headed).await
}

#[tokio::test]
async fn eighteen_urls_of_two_megabytes_are_listed_closed_and_reopened() -> Result<()> {
    let world = start(&after_home(vec![])).await?;
    let World { agent, chromium, .. } = &world;
    let open = "for (let n = 0; n < 18; n++) {
        const url = `http://long.test/page#${'x'.repeat(1_990_000)}${n}`;
        await loaded((await chrome.tabs.create({url, active: false})).id);
    }";
    chromium.probe(open).await?;
    let ends = "return (await chrome.tabs.query({})).map(({url}) => pageOf(url)).map((url) => [url.length, url.slice(-3)])";
    let first = chromium.probe(ends).await?;
    let listing = agent.call("list_tabs", json!({"fullUrls": true})).await?;
    assert!(listing.data["total"] == 19 && listing.text.len() < 40_000);
    assert_eq!(
        verified(&world, "close_tabs", json!({"domain": "long.test"})).await?.data["closedCount"],
        18
    );
    assert_eq!(urls(&chromium.strip().await?), ["http://home.test/"]);
    assert!(verified(&world, "undo", json!({})).await?.text.len() < 40_000);
    assert_eq!(chromium.probe(ends).await?, first);
    Ok(())
}
