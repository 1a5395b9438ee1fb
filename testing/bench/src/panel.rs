//! What a person with no agent waits for: the popup after a start, and the side panel.

use std::time::Duration;

use agentic_tabs_e2e::{Alone, Chromium, Crowd, Page, Screen, World};
use anyhow::{Context, Result};
use serde_json::{Value, json};

use crate::table::{Row, Target, Unit, thousands};

const WINDOWS: usize = 10;
const STASHED_PER_OPEN: usize = 5;
/// Longer than any of the panel's timers.
const WATCHED: Duration = Duration::from_secs(5);
/// Each key of it is measured. Its first matches every tab.
const QUERY: &str = "ews2 release";

/// Resolves with the times from the next key press to the frames that show its two results.
const TIME_NEXT_KEY: &str = "
    const painted = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
    const isSearching = () => document.querySelector('main > [role=status]').textContent.endsWith('…');
    globalThis.times = new Promise((done) => addEventListener('keydown', done, {once: true})).then(async ({timeStamp}) => {
        await new Promise((done) => addEventListener('input', done, {once: true}));
        await painted();
        const open = performance.now() - timeStamp;
        while (isSearching()) await painted();
        return [open, performance.now() - timeStamp];
    })";

pub(crate) async fn measure(tabs: usize, rounds: usize) -> Result<Vec<Row>> {
    let autostart = autostart(rounds).await?;
    eprintln!("Opening {} tabs for the side panel", thousands(tabs));
    let World { agent, chromium, .. } = &Crowd::new(tabs, WINDOWS, 1).open(Screen::Headed).await?;
    let link = |n| format!("http://news2.test/{n} | Release notes {n}\n");
    let links: String = (0..tabs * STASHED_PER_OPEN).map(link).collect();
    agent.call("stash_import", json!({"name": "Later", "text": links})).await?;

    let opener = chromium.open_ui("manifest.json").await?;
    let (mut opening, mut keys) = (Vec::new(), vec![[Vec::new(), Vec::new()]; QUERY.len()]);
    for _ in 0..rounds {
        let (panel, ms) = open(chromium, &opener).await?;
        opening.push(ms);
        for (key, samples) in QUERY.chars().zip(&mut keys) {
            panel.eval(TIME_NEXT_KEY).await?;
            panel.type_text(&key.to_string()).await?;
            let [open, all]: [f64; 2] = serde_json::from_value(panel.eval("return times").await?)?;
            samples[0].push(open);
            samples[1].push(all);
        }
        panel.eval("setTimeout(close)").await?;
        opener
            .until(
                "(await chrome.runtime.getContexts({contextTypes: ['SIDE_PANEL']})).length === 0",
            )
            .await?;
    }
    let slowest = |part: usize| {
        let median = |samples: &&Vec<f64>| {
            let mut sorted = samples.to_vec();
            sorted.sort_by(f64::total_cmp);
            sorted[rounds / 2].to_bits()
        };
        keys.iter().map(|key| &key[part]).max_by_key(median).cloned().unwrap_or_default()
    };

    opener
        .eval("globalThis.heard = 0; chrome.runtime.onMessage.addListener(() => void heard++)")
        .await?;
    chromium.probe("await chrome.tabs.create({url: 'http://home.test/new'})").await?;
    tokio::time::sleep(WATCHED).await;
    let heard = number(&opener.eval("return heard").await?)?;

    open(chromium, &opener).await?.0.save_picture("crowded-panel").await?;
    agent.call("plan_organization", json!({"categories": Crowd::categories()})).await?;
    for (name, words) in [("popup", "copies"), ("dashboard", "After")] {
        let page = chromium.open_ui(&format!("{name}.html")).await?;
        page.present(1280, 800).await?;
        page.shows(words).await?;
        page.save_picture(&format!("crowded-{name}")).await?;
    }

    let tabs = thousands(tabs);
    let time = |name: &str, most: f64, ms: &[f64]| {
        Row::new(name, Unit::Ms, Target::AtMost(most)).with(ms, &[])
    };
    Ok(vec![
        time("Browser start to a working popup, with `--autostart`", 3000.0, &autostart),
        time(&format!("Side panel usable, with {tabs} tabs"), 300.0, &opening),
        time("Slowest key in its search, to the open tabs", 50.0, &slowest(0)),
        time("Slowest key in its search, to the rest", 300.0, &slowest(1)),
        Row::new("Messages of a closed panel", Unit::Count, Target::AtMost(0.0))
            .with(&[heard], &[]),
    ])
}

async fn autostart(rounds: usize) -> Result<Vec<f64>> {
    let mut ms = Vec::new();
    for _ in 0..rounds {
        let alone = Alone::start(Screen::Headed).await?;
        let popup = alone.chromium.open_ui("popup.html").await?;
        popup.until("!document.getElementById('tidy').disabled").await?;
        ms.push(alone.started.elapsed().as_secs_f64() * 1000.0);
    }
    Ok(ms)
}

/// The panel paints nothing until it has the tabs and its search box, so its first paint counts.
async fn open(chromium: &Chromium, opener: &Page) -> Result<(Page, f64)> {
    let ask = "const {id} = await chrome.windows.getLastFocused({windowTypes: ['normal']});
        const asked = Date.now();
        await chrome.sidePanel.open({windowId: id});
        return asked";
    let asked = number(&opener.eval(ask).await?)?;
    let panel = chromium.attach("/panel.html").await?;
    let paint = "performance.getEntriesByName('first-contentful-paint')[0]";
    panel.until(paint).await?;
    let painted = panel.eval(&format!("return performance.timeOrigin + {paint}.startTime")).await?;
    panel.send("Emulation.setFocusEmulationEnabled", json!({"enabled": true})).await?;
    Ok((panel, number(&painted)? - asked))
}

fn number(value: &Value) -> Result<f64> {
    value.as_f64().with_context(|| format!("{value} is no number"))
}
