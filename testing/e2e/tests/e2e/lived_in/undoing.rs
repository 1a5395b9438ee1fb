//! Undo holds, whatever has happened since.

use agentic_tabs_e2e::{Tab, World, urls, windows};
use anyhow::{Result, ensure};
use serde_json::json;

use super::{after_home, column, layout, start, verified};

fn grouped(title: &str, color: &str, addresses: &[&str]) -> Vec<Tab> {
    addresses.iter().map(|address| Tab::at(address).grouped(title, color, false)).collect()
}

#[tokio::test]
async fn later_operations_in_the_way_are_offered_and_undone_too() -> Result<()> {
    let tabs = windows(&[
        &["a.test/1", "b.test/2", "c.test/3", "a.test/4"],
        &["c.test/5", "b.test/6", "a.test/1"],
    ]);
    let world = start(&tabs).await?;
    let (agent, first) = (&world.agent, layout(&world).await?);
    for earlier in ["apply", "close"] {
        let earlier = match earlier {
            "apply" => world.organize(json!({})).await?,
            _ => verified(&world, "close_tabs", json!({"domain": "c.test"})).await?,
        };
        verified(&world, "close_tabs", json!({"domain": "b.test"})).await?;
        let (id, now) = (&earlier.data["operationId"], layout(&world).await?);
        let refusal = agent.fails("undo", json!({"operationId": id}), "TAB_CHANGED").await?;
        assert!(refusal.contains("withLater") && layout(&world).await? == now, "{refusal}");
        verified(&world, "undo", json!({"operationId": id, "withLater": true})).await?;
        assert_eq!(layout(&world).await?, first);
    }
    Ok(())
}

#[tokio::test]
async fn groups_keep_their_tabs_and_get_their_colour_back() -> Result<()> {
    let tabs = [
        grouped("Shop", "yellow", &["s.test/1", "s.test/2"]),
        grouped("Tax", "red", &["t.test/1", "t.test/2", "t.test/3"]),
    ];
    let world = start(&after_home(tabs.concat())).await?;
    let first = layout(&world).await?;
    let id = async |page: &str| world.agent.tab_id(&format!("http://{page}")).await;
    let all = [
        id("s.test/1").await?,
        id("s.test/2").await?,
        id("t.test/1").await?,
        id("t.test/2").await?,
        id("t.test/3").await?,
    ];
    let tax = "(Tax/red: t.test/1 t.test/2 t.test/3)";
    let cases = [
        (
            json!({"tabId": id("home.test/").await?, "group": "Shop", "color": "purple"}),
            vec![format!("(Shop/purple: s.test/1 s.test/2 home.test/) {tax}")],
        ),
        (
            json!({"tabIds": all, "newWindow": true}),
            vec![format!("(Shop/yellow: s.test/1 s.test/2) {tax}"), "home.test/".into()],
        ),
        (
            json!({"tabId": all[4], "index": 3}),
            vec![
                "home.test/ (Shop/yellow: s.test/1 s.test/2) (Tax/red: t.test/3 t.test/1 t.test/2)"
                    .into(),
            ],
        ),
    ];
    for (update, expected) in cases {
        verified(&world, "update_tabs", update).await?;
        assert_eq!(layout(&world).await?, expected);
        verified(&world, "undo", json!({})).await?;
        assert_eq!(layout(&world).await?, first);
    }
    Ok(())
}

#[tokio::test]
async fn folding_navigated_tabs_and_whole_windows_come_back() -> Result<()> {
    let folded = |address| Tab::at(address).grouped("Old", "cyan", true);
    let mut tabs = windows(&[
        &["a.test/1", "b.test/2"],
        &["w.test/1", "w.test/2", "w.test/3", "w.test/4", "w.test/5"],
    ]);
    tabs.push(vec![folded("a.test/3"), folded("c.test/4"), Tab::at("b.test/5").active()]);
    let world = start(&tabs).await?;
    let first = layout(&world).await?;

    verified(&world, "close_tabs", json!({"domain": "w.test"})).await?;
    verified(&world, "undo", json!({})).await?;
    assert_eq!(layout(&world).await?, first);
    verified(
        &world,
        "close_tabs",
        json!({"tabIds": [world.agent.tab_id("http://b.test/5").await?]}),
    )
    .await?;
    verified(&world, "undo", json!({})).await?;
    assert_eq!(layout(&world).await?, first);

    world.organize(json!({"keepGroups": false})).await?;
    let merged = world.chromium.strip().await?;
    let groups: Vec<_> = merged[0].tabs.iter().filter_map(|tab| tab.group.as_ref()).collect();
    assert!(
        groups.windows(2).all(|two| two[0].title == two[1].title || two[0].color != two[1].color)
    );
    let browse = "await loaded((await chrome.tabs.update((await tab('http://w.test/2')).id, {url: 'http://later.test/'})).id)";
    world.chromium.probe(browse).await?;
    assert_eq!(verified(&world, "undo", json!({})).await?.data["navigatedCount"], 1);
    let expected: Vec<String> =
        first.iter().map(|w| w.replace("w.test/2", "later.test/")).collect();
    assert_eq!(layout(&world).await?, expected);
    Ok(())
}

#[tokio::test]
async fn a_site_denied_since_holds_back_only_its_own_tab() -> Result<()> {
    let world = start(&windows(&[&["home.test/", "a.test/1", "bank.test/", "a.test/2"]])).await?;
    let World { agent, product, .. } = &world;
    let first = layout(&world).await?;
    let mut ids = Vec::new();
    for page in ["a.test/1", "bank.test/", "a.test/2"] {
        ids.push(agent.tab_id(&format!("http://{page}")).await?);
    }
    product.agent("colleague", "all").await?.call("close_tabs", json!({"tabIds": ids})).await?;
    product.configure("[policy]\ndeny_sites = ['bank.test']")?;
    let partly = agent.call("undo", json!({})).await?;
    assert!(partly.text.contains("close_tabs by colleague"), "{}", partly.text);
    assert_eq!(
        (&partly.data["verified"], column(&partly.data["missing"], "url")),
        (&json!(false), vec!["http://bank.test/"])
    );
    assert_eq!(layout(&world).await?, ["home.test/ a.test/1 a.test/2"]);
    product.configure("")?;
    verified(&world, "undo", json!({"operationId": 1})).await?;
    assert_eq!(layout(&world).await?, first);
    Ok(())
}

#[tokio::test]
async fn after_a_restart_no_tab_closes_that_may_be_the_persons_own() -> Result<()> {
    let mut world = start(&[vec![Tab::at("mail.test/").pinned(), Tab::at("home.test/")]]).await?;
    // The pinned tab accounts for one of the two, so the restore opens the other.
    let twice = "http://mail.test/\nhttp://mail.test/";
    world.agent.call("stash_import", json!({"name": "Mail", "text": twice})).await?;
    verified(&world, "stash_restore", json!({"name": "Mail"})).await?;
    world.restart_browser().await?;
    world.chromium.probe("await until(async () => (await chrome.tabs.query({url: 'http://mail.test/'})).length === 2)").await?;
    let undone = world.agent.call("undo", json!({})).await?;
    assert!(
        undone.data["verified"] == false && undone.text.contains("no telling"),
        "{}",
        undone.text
    );
    let strip = world.chromium.strip().await?;
    assert!(
        strip
            .iter()
            .any(|window| window.to_string().starts_with("*mail.test/ home.test/ mail.test/"))
    );
    Ok(())
}

/// Runs SQL on the stopped hub's database.
async fn rewrite(world: &World, sql: &str) -> Result<()> {
    let script = "import sqlite3, sys; sqlite3.connect(sys.argv[1]).executescript(sys.argv[2])";
    let mut python = tokio::process::Command::new("python3");
    let status = python
        .args(["-c", script])
        .arg(world.product.path("home/agentic-tabs.db"))
        .arg(sql)
        .status()
        .await?;
    ensure!(status.success(), "{sql} failed");
    Ok(())
}

#[tokio::test]
async fn an_operation_outlasts_a_jump_of_the_clock_and_the_first_format() -> Result<()> {
    let world = start(&windows(&[&["a.test/1", "b.test/2"], &["a.test/1", "c.test/3"]])).await?;
    let first = layout(&world).await?;
    let to_format_1 = "DROP TRIGGER search_stashed_insert; DROP TRIGGER search_stashed_update;
        DROP TRIGGER search_stashed_delete; DROP TABLE stashed_times; DROP TABLE operation_summaries;
        DROP TABLE closed_tabs; DROP TABLE saved_tabs; DROP TABLE search_blocks;
        DROP TABLE saved_windows; DROP TABLE saved_sessions; DROP TABLE recordings;
        DROP TABLE sessions_erased;
        DROP TABLE inverse_edits; DROP TABLE project_pages; DROP TABLE projects;
        ALTER TABLE operations DROP details; ALTER TABLE operations DROP cause;
        ALTER TABLE operations DROP first_of_call;
        ALTER TABLE successors DROP guessed; ALTER TABLE stashed_tabs DROP supplied;
        DROP TABLE stash_changes; ALTER TABLE stashes DROP note; ALTER TABLE stashed_tabs DROP note;
        ALTER TABLE stashed_tabs DROP place; ALTER TABLE stashed_tabs DROP filed_by;
        ALTER TABLE scripts DROP stopped_by_person; PRAGMA user_version = 1";
    for sql in ["UPDATE operations SET started_at = started_at - 400 * 86400", to_format_1] {
        world.organize(json!({})).await?;
        assert_eq!(urls(&world.chromium.strip().await?).len(), 3);
        world.product.cli(&["stop"]).await?;
        rewrite(&world, sql).await?;
        verified(&world, "undo", json!({})).await?;
        assert_eq!(layout(&world).await?, first);
    }
    Ok(())
}
