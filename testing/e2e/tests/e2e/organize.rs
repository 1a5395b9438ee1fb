//! The main job, and what stops it.

use std::collections::BTreeSet;

use agentic_tabs_e2e::{Screen, Tab, Window, World, shape, urls};
use anyhow::Result;
use serde_json::{Value, json};

const SITES: [&str; 6] =
    ["git.test", "ci.git.test", "news.test", "blog.test", "shop.test", "maps.test"];

/// Windows of `size` tabs each. Every tab whose number is in `copies` repeats an earlier page.
pub(crate) fn mess(windows: usize, size: usize, copies: impl Fn(usize) -> bool) -> Vec<Vec<Tab>> {
    let mut pages: Vec<String> = Vec::new();
    let mut tab = |window: usize, index: usize| {
        let n = window * size + index;
        let page = match index {
            0 => return Tab::at(&format!("mail.test/pin-{window}")).pinned(),
            1 if window < 2 => return Tab::at(["chrome://version/", "chrome://credits/"][window]),
            _ if copies(n) => pages[n * 7 % pages.len()].clone(),
            8..=10 if window == 1 => format!("gov.test/tax-{n}"),
            _ => format!("{}/page-{n}", SITES[n * n / 3 % SITES.len()]),
        };
        if !copies(n) {
            pages.push(page.clone());
        }
        // The last window has one tab awake, so any careless move wakes another.
        let awake = n.is_multiple_of(5) && window + 1 < windows;
        let tab = Tab { asleep: !awake, ..Tab::at(&page) };
        match (window, index) {
            (_, 14) => tab.active(),
            (1, 8..=10) => tab.grouped("Taxes", "red", true),
            (2, 4..=7) => tab.grouped("Old", "cyan", false),
            _ => tab,
        }
    };
    (0..windows).map(|window| (0..size).map(|index| tab(window, index)).collect()).collect()
}

pub(crate) fn categories() -> Value {
    json!([
        {"name": "Work", "color": "blue", "domains": ["git.test"]},
        {"name": "Reading", "color": "green", "domains": ["news.test"], "keywords": ["BLOG"]},
    ])
}

fn category_of(url: &str) -> usize {
    [url.contains("git.test"), url.contains("news.test") || url.contains("blog.test")]
        .iter()
        .position(|&is| is)
        .unwrap_or(2)
}

async fn many_windows_become_one(screen: Screen, grouped: bool) -> Result<()> {
    let world = World::crowded(screen).await?;
    let chromium = &world.chromium;
    chromium.build(&mess(4, 30, |n| n > 12 && n % 6 == 5)).await?;
    let popup = "const w = await chrome.windows.create({type: 'popup', url: 'http://git.test/page-2', focused: false}); await loaded(w.tabs[0].id); return w.id";
    let popup = chromium.probe(popup).await?;
    let before = chromium.strip().await?;
    assert_eq!((before.len(), urls(&before).len()), (4, 120));
    world.fixtures.take_visits();

    let request = json!({"categories": categories(), "createGroups": grouped, "destination": if grouped { "auto" } else { "new" }});
    let plan = world.agent.call("plan_organization", request).await?.data;
    assert_eq!(chromium.strip().await?, before, "planning changed something");
    let progress = world.agent.watch_progress();
    let report = world.agent.call("apply_organization", json!({"planId": plan["planId"]})).await?;

    let after = chromium.strip().await?;
    let distinct: BTreeSet<&str> = urls(&before).into_iter().collect();
    assert_eq!(after.len(), 1, "{}", report.text);
    assert_eq!(
        (&report.data["verified"], &report.data["windowId"]),
        (&json!(true), &json!(after[0].id))
    );
    assert_eq!(urls(&after).into_iter().collect::<BTreeSet<_>>(), distinct);
    assert_eq!((urls(&after).len(), &report.data["closedCount"]), (102, &json!(18)));
    assert_eq!(report.data["closedTabs"].as_array().unwrap().len(), 18);
    assert_layout(&before, &after[0], grouped);

    let was_asleep =
        |tab: &Tab| before.iter().flat_map(|w| &w.tabs).any(|old| old.id == tab.id && old.asleep);
    assert!(after[0].tabs.iter().all(|tab| tab.asleep == was_asleep(tab)));
    assert!(after[0].tabs.iter().filter(|tab| tab.asleep).count() > 60);
    assert_eq!(world.fixtures.take_visits(), [""; 0], "a tab was loaded");
    assert_eq!(
        chromium
            .probe(&format!("return (await chrome.tabs.query({{windowId: {popup}}})).length"))
            .await?,
        1
    );
    let reports = progress.borrow().clone();
    assert!(reports.len() > 1 && reports.is_sorted_by(|a, b| a.0 < b.0), "{reports:?}");

    let again = world.agent.call("apply_organization", json!({"planId": plan["planId"]})).await?;
    assert_eq!(again.data, report.data);
    let idle = world.organize(json!({"categories": categories(), "createGroups": grouped})).await?;
    assert_eq!((&idle.data["movedCount"], &idle.data["closedCount"]), (&json!(0), &json!(0)));
    assert_eq!(chromium.strip().await?, after);
    Ok(())
}

/// Pins first, then each category in its old order; hand-made groups come before the rest.
fn assert_layout(before: &[Window], after: &Window, grouped: bool) {
    let old: Vec<&Tab> = before.iter().flat_map(|window| &window.tabs).collect();
    let section = |tab: &Tab| match (category_of(&tab.url), tab.group.as_ref().filter(|_| grouped))
    {
        _ if tab.pinned => (0, None),
        (0, _) => (1, Some(("Work", "blue", false))),
        (1, _) => (2, Some(("Reading", "green", false))),
        (_, Some(group)) if group.title == "Taxes" => (3, Some(("Taxes", "red", true))),
        (_, Some(_)) => (4, Some(("Old", "cyan", false))),
        (_, None) => (5, Some(("Other", "grey", false))),
    };
    let mut expected: Vec<&Tab> =
        old.into_iter().filter(|tab| after.tabs.iter().any(|kept| kept.id == tab.id)).collect();
    expected.sort_by_key(|tab| section(tab).0);
    let expected: Vec<_> = expected
        .iter()
        .map(|tab| (&tab.url, tab.pinned, section(tab).1.filter(|_| grouped)))
        .collect();
    let actual = after.tabs.iter().map(|tab| {
        (&tab.url, tab.pinned, tab.group.as_ref().map(|g| (&*g.title, &*g.color, g.collapsed)))
    });
    assert_eq!(actual.collect::<Vec<_>>(), expected);
}

#[tokio::test]
async fn grouped_headless() -> Result<()> {
    many_windows_become_one(Screen::Headless, true).await
}

#[tokio::test]
async fn grouped_headed() -> Result<()> {
    many_windows_become_one(Screen::Headed, true).await
}

#[tokio::test]
async fn flat_headless() -> Result<()> {
    many_windows_become_one(Screen::Headless, false).await
}

#[tokio::test]
async fn flat_headed() -> Result<()> {
    many_windows_become_one(Screen::Headed, false).await
}

fn small() -> Vec<Vec<Tab>> {
    let window =
        |names: &[&str]| names.iter().map(|name| Tab::at(&format!("a.test/{name}"))).collect();
    vec![window(&["1", "2", "3", "4", "5"]), window(&["6", "1", "7"])]
}

#[tokio::test]
async fn six_kinds_of_change_abort_the_plan_and_carry_a_fresh_one() -> Result<()> {
    let world = World::crowded(Screen::Headless).await?;
    let (agent, chromium) = (&world.agent, &world.chromium);
    chromium.build(&small()).await?;
    let changes = [
        (
            "was opened",
            "await loaded((await chrome.tabs.create({url: 'http://a.test/8', active: false})).id)",
        ),
        ("was closed", "await chrome.tabs.remove(await id(8))"),
        (
            "went to another URL",
            "const t = await id(5); await chrome.tabs.update(t, {url: 'http://a.test/9'}); await loaded(t)",
        ),
        (
            "changed window",
            "await chrome.tabs.move(await id(7), {windowId: (await tab('http://a.test/2')).windowId, index: -1})",
        ),
        ("was pinned", "await chrome.tabs.update(await id(6), {pinned: true})"),
        ("was reordered", "await chrome.tabs.move(await id(4), {index: 1})"),
        (
            "has a different group",
            "const {id: t, windowId} = await tab('http://a.test/3'); await chrome.tabs.group({tabIds: t, createProperties: {windowId}})",
        ),
        (
            "has a different group",
            "await chrome.tabGroups.update((await tab('http://a.test/3')).groupId, {title: 'Mine'})",
        ),
    ];
    let mut plan = agent
        .call("plan_organization", json!({"categories": [{"name": "A", "keywords": ["/2"]}]}))
        .await?
        .data["planId"]
        .take();
    for (said, change) in changes {
        chromium
            .probe(&format!(
                "const id = async (n) => (await tab('http://a.test/' + n)).id; {change}"
            ))
            .await?;
        let changed = chromium.strip().await?;
        let error =
            agent.fails("apply_organization", json!({"planId": plan}), "PLAN_STALE").await?;
        assert!(error.contains(said), "{error}");
        assert_eq!(chromium.strip().await?, changed);
        plan = error.split("\nPlan ").nth(1).unwrap().split(',').next().unwrap().into();
    }

    // A new title, another active tab and a discard are not changes, and the tab keeps its id.
    let id = agent.tab_id("http://a.test/4").await?;
    chromium.attach("a.test/9").await?.eval("document.title = 'New'").await?;
    chromium.probe("await activate('http://a.test/2')").await?;
    chromium.probe("await chrome.tabs.discard((await tab('http://a.test/4')).id)").await?;
    assert_eq!(agent.tab_id("http://a.test/4").await?, id);
    agent.call("apply_organization", json!({"planId": plan})).await?;
    let expected = "*a.test/6 (A/blue: a.test/2) (Mine/grey: a.test/3) (Other/blue: a.test/1 a.test/4 a.test/9 a.test/7)";
    assert_eq!(shape(&chromium.strip().await?), [expected]);
    agent.fails("apply_organization", json!({"planId": "p00000000"}), "PLAN_EXPIRED").await?;
    Ok(())
}

#[tokio::test]
async fn pins_groups_and_loading_tabs_are_respected() -> Result<()> {
    let world = World::crowded(Screen::Headless).await?;
    let pinned = |address| Tab::at(address).pinned();
    let taxes = |address| Tab::at(address).grouped("Taxes", "red", true);
    let first = vec![
        pinned("mail.test/"),
        pinned("git.test/pin"),
        pinned("c.test/"),
        Tab::at("git.test/a").active(),
        Tab::at("git.test/b"),
    ];
    let second = vec![
        pinned("mail.test/"),
        Tab::at("mail.test/").active(),
        taxes("gov.test/1"),
        taxes("gov.test/2").asleep(),
    ];
    world.chromium.build(&[first, second]).await?;
    let group = "return (await tab('http://gov.test/1')).groupId";
    let taxes = world.chromium.probe(group).await?;
    world.chromium.probe("for (const _ of [1, 2]) await chrome.tabs.create({url: 'http://slow.test/never', active: false})").await?;

    let report = world
        .organize(json!({"categories": [{"name": "Work", "color": "blue", "domains": "git.test"}]}))
        .await?;
    let expected = "*mail.test/ *git.test/pin *c.test/ *mail.test/ (Work/blue: git.test/a git.test/b) \
                    (Taxes/red-: gov.test/1 gov.test/2) (Other/grey: slow.test/never slow.test/never)";
    assert_eq!(shape(&world.chromium.strip().await?), [expected], "{}", report.text);
    assert_eq!(world.chromium.probe(group).await?, taxes, "the group was rebuilt and not moved");
    Ok(())
}

#[tokio::test]
async fn edits_are_retried_while_the_person_drags_a_tab() -> Result<()> {
    let world = World::crowded(Screen::Headless).await?;
    world.chromium.build(&small()).await?;
    // No API starts a drag, so the worker is given Chromium's answer to the first three moves.
    let worker = world.chromium.attach("/background.js").await?;
    let refuse = "globalThis.refusals = 3; const move = chrome.tabs.move;
        chrome.tabs.move = (...args) => refusals-- > 0
          ? Promise.reject(new Error('Tabs cannot be edited right now (user may be dragging a tab).'))
          : move(...args)";
    worker.eval(refuse).await?;
    assert_eq!(world.organize(json!({})).await?.data["verified"], true);
    assert_eq!(world.chromium.strip().await?.len(), 1);
    assert_eq!(worker.eval("return refusals < 0").await?, true);

    worker.eval("refusals = Infinity").await?;
    let last = world.agent.tab_id("http://a.test/7").await?;
    world
        .agent
        .fails("update_tabs", json!({"tabId": last, "index": 0, "ungroup": true}), "BUSY")
        .await?;
    Ok(())
}

#[tokio::test]
async fn tidy_previews_then_applies_and_undo_reverses_it() -> Result<()> {
    let world = World::crowded(Screen::Headless).await?;
    let (product, chromium) = (&world.product, &world.chromium);
    chromium.build(&small()).await?;
    let before = shape(&chromium.strip().await?);

    assert!(product.cli(&["tabs"]).await?.starts_with("8 tabs."));
    let preview = product.cli(&["tidy"]).await?;
    assert!(
        preview.contains("8 tabs in 2 windows become 7") && preview.contains("Pass --yes"),
        "{preview}"
    );
    assert_eq!(shape(&chromium.strip().await?), before);

    let report: Value =
        serde_json::from_str(&product.cli(&["tidy", "--yes", "--flat", "--json"]).await?)?;
    assert_eq!(
        shape(&chromium.strip().await?),
        ["a.test/1 a.test/2 a.test/3 a.test/4 a.test/5 a.test/6 a.test/7"]
    );
    assert!(product.cli(&["history"]).await?.contains(&format!("\n{} ", report["operationId"])));
    product.cli(&["undo"]).await?;
    assert_eq!(shape(&chromium.strip().await?), before);

    let tabs = ["a.test/porto-tram", "chrome://newtab/", "b.test/memo", "c.test/porto-tram-fares"];
    let mut windows = agentic_tabs_e2e::windows(&[&tabs, &["d.test/", "b.test/memo?utm_source=x"]]);
    windows[0][2].active = true;
    chromium.build(&windows).await?;
    product.cli(&["tidy", "--yes", "--duplicates-only", "--close-blank"]).await?;
    let left = "a.test/porto-tram b.test/memo c.test/porto-tram-fares";
    assert_eq!(shape(&chromium.strip().await?), [left, "d.test/"]);
    product.cli(&["tidy", "--yes", "--in-place", "--by", "topic"]).await?;
    let now = shape(&chromium.strip().await?);
    let grouped = ": a.test/porto-tram c.test/porto-tram-fares) b.test/memo";
    assert!(now[0].ends_with(grouped) && now[1] == "d.test/", "{now:?}");

    let failed = product.try_cli(&["relay", "close_tabs", "{}"]).await?;
    assert!(!failed.success && failed.stderr.starts_with("INVALID_ARGUMENT"), "{failed:?}");
    assert_eq!(serde_json::from_str::<Value>(&failed.stdout)?["error"]["code"], "INVALID_ARGUMENT");
    Ok(())
}
