//! What it costs to keep years of tabs.

use std::path::Path;

use agentic_tabs_e2e::{Everyday, Product, Screen, World};
use agentic_tabs_planner::{GroupStyle, Record, RecordDetails, Snapshot, Tab, TabId, Window};
use agentic_tabs_store::{NewEntry, StashedTab, State, Store};
use anyhow::{Result, ensure};
use axum::Router;
use serde_json::json;

use crate::client::Client;
use crate::servers::Kind;
use crate::table::{Row, Target, Unit, thousands};

const DAY: i64 = 24 * 3600;
/// The tabs were kept within so many days, which retention leaves alone.
const KEPT_DAYS: i64 = 25;
const TABS_PER_STASH: usize = 1000;
const TABS_PER_OPERATION: usize = 20;
/// One title has this word.
const RARE: &str = "axolotl";

pub(crate) async fn measure(tabs: usize, rounds: usize) -> Result<Vec<Row>> {
    search(tabs, rounds).await
}

/// The slowest of several kinds of search, and the start of the hub that they wait for once.
async fn search(tabs: usize, rounds: usize) -> Result<Vec<Row>> {
    eprintln!("Keeping {} tabs", thousands(tabs));
    let product = Product::new()?;
    std::fs::create_dir(product.path("home"))?;
    keep(&product.path("home/agentic-tabs.db"), &pages(tabs)?)?;
    let mut server = Kind::Ours.command(&product, "")?;
    server.args(["--tool-profile", "all"]);
    let mut client = Client::start(server).await?;
    client.call("browser_history", json!({"limit": 1})).await?;
    let start = client.take_bill().ms();
    // Without a browser, each search would first wait for one.
    let _world = World::start_with(product, Screen::Headless, Router::new(), &[]).await?;

    let mut times = Vec::new();
    for (args, total, partial) in [
        (json!({"query": RARE}), 1, 0),
        (json!({"query": "https"}), tabs, 0),
        (json!({"query": "e"}), tabs, 0),
        (json!({"query": "the https article about porto xylophones"}), 0, 5),
        (json!({"since": "2020-01-01"}), tabs, 0),
    ] {
        let mut ms = Vec::new();
        for _ in 0..rounds {
            let found = client.call("browser_find_tabs", args.clone()).await?.data;
            ms.push(client.take_bill().ms());
            let given = found["partial"].as_array().map_or(0, Vec::len);
            ensure!(found["total"] == total && given == partial, "{args} found {found}");
        }
        ms.sort_by(f64::total_cmp);
        eprintln!("{args}: {:.1} ms", ms[rounds / 2]);
        times.push(ms);
    }
    times.sort_by(|a, b| b[rounds / 2].total_cmp(&a[rounds / 2]));
    let tabs = thousands(tabs);
    Ok(vec![
        Row::new(&format!("Slowest search of {tabs} kept tabs"), Unit::Ms, Target::AtMost(100.0))
            .with(&times[0], &[]),
        Row::new(&format!("First call, starting a hub that keeps {tabs}"), Unit::Ms, Target::None)
            .with(&[start], &[]),
    ])
}

/// Distinct pages, each an everyday one with three words of other titles added.
fn pages(count: usize) -> Result<Vec<StashedTab>> {
    let mut everyday = Everyday::first_tabs()?;
    everyday.retain(|tab| tab.url.starts_with("https:"));
    let words: Vec<&str> = everyday.iter().flat_map(|tab| tab.title.split(' ')).collect();
    let mut random = fastrand::Rng::with_seed(1);
    let page = |number: usize| {
        let tab = everyday[random.usize(..everyday.len())];
        let mut added = [(); 3].map(|()| words[random.usize(..words.len())]);
        if number == count / 2 {
            added[0] = RARE;
        }
        let group = GroupStyle { title: tab.topic.into(), ..GroupStyle::default() };
        StashedTab {
            url: format!("{}#page-{number}", tab.url),
            title: format!("{} {}", added.join(" "), tab.title),
            group: random.bool().then_some(group),
            ..StashedTab::default()
        }
    };
    Ok((0..count).map(page).collect())
}

/// Stashes half of `pages`, has operations close a tenth, and has the person close the rest.
fn keep(database: &Path, pages: &[StashedTab]) -> Result<()> {
    let now = i64::try_from(std::time::UNIX_EPOCH.elapsed()?.as_secs())?;
    let mut random = fastrand::Rng::with_seed(2);
    let mut time = || now - random.i64(0..KEPT_DAYS * DAY);
    let (stashed, rest) = pages.split_at(pages.len() / 2);
    let (closed, by_hand) = rest.split_at(pages.len() / 10);

    let store = Store::at(database);
    for (number, tabs) in stashed.chunks(TABS_PER_STASH).enumerate() {
        store.stash(&format!("Reading {number}"), tabs, time())?;
    }
    for tabs in closed.chunks(TABS_PER_OPERATION) {
        let entry = NewEntry {
            browser: "b",
            session: "s",
            client: "bench",
            command: "close_tabs",
            started_at: time(),
            undo_of: None,
            first_of_call: None,
        };
        let id = store.begin(&entry, &closing(tabs), &RecordDetails::default())?;
        store.end(id, State::Done, None)?;
    }
    store.close();

    let mut db = rusqlite::Connection::open(database)?;
    let rows = db.transaction()?;
    let sql = "INSERT INTO recordings (id, name, browser, began_ms, active_ms) \
        VALUES (1, 'r', 'b', ?1, ?1)";
    rows.execute(sql, [now * 1000])?;
    for (key, page) in (1..).zip(by_hand) {
        let sql = "INSERT INTO saved_tabs (recording, key, window, position, url, title, pinned, \
            closed_at) VALUES (1, ?1, 1, ?1, ?2, ?3, 0, ?4)";
        rows.prepare_cached(sql)?.execute((key, &page.url, &page.title, time()))?;
    }
    rows.commit()?;
    // Opening folds the new rows' text, which is not to count as part of the hub's start.
    Ok(store.check()?)
}

fn closing(pages: &[StashedTab]) -> Record {
    let tab = |(id, page): (u32, &StashedTab)| Tab {
        id: TabId(id),
        url: page.url.clone(),
        title: page.title.clone(),
        ..Tab::default()
    };
    let window = Window { tabs: (1..).zip(pages).map(tab).collect(), ..Window::default() };
    let closed = window.tabs.iter().map(|tab| tab.id).collect();
    Record { before: Snapshot { windows: vec![window] }, closed, ..Record::default() }
}
