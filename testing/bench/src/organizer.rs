//! Listing and organizing, beside the same work done by bare browser calls.

use std::time::Duration;

use agentic_tabs_e2e::{Crowd, Screen, Window, World, shape};
use agentic_tabs_protocol::EXTENSION_ORIGIN;
use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use crate::client::Client;
use crate::planner;
use crate::servers::Kind;
use crate::table::{Row, Target, Unit, thousands};

const LIST_ROUNDS: usize = 30;
/// Long enough for two heartbeats.
const IDLE_SECONDS: u32 = 22;
/// The strip goes on animating after a change.
const REST: Duration = Duration::from_secs(1);

pub(crate) async fn measure(tabs: usize, rounds: usize) -> Result<Vec<Row>> {
    let (few, many) = (thousands(tabs), thousands(tabs * 10));
    let (small, large) = (planner::measure(tabs)?, planner::measure(tabs * 10)?);

    let fewer = tabs * 3 / 10;
    let undo_of_fewer = Bench::open(fewer).await?.undo_row(rounds).await?;
    let mut bench = Bench::open(tabs).await?;
    let (lists, queries) = bench.list().await?;
    let (scripts, messages) = bench.idle().await?;
    let [mut applies, mut undos, mut gathers, mut scatters] = [const { Vec::new() }; 4];
    for round in 1..=rounds {
        eprintln!("Applying, round {round}");
        let (ms, result) = bench.apply().await?;
        applies.push(ms);
        undos.push(bench.undo().await?);
        gathers.push(bench.gather(&result).await?);
        scatters.push(bench.scatter().await?);
    }
    let undo = bench.undo_row(rounds).await?;
    let reopened = (tabs / 10).max(10);
    let requests = bench.reopen(reopened).await?;
    let tokens = bench.whole_job().await?;

    let row = |name: String, unit, target| Row::new(&name, unit, target);
    Ok(vec![
        row(format!("List {few} tabs; `chrome.tabs.query`"), Unit::Ms, Target::Times(2.0))
            .with(&lists, &queries),
        row(format!("Apply to {few} tabs; bare batched calls"), Unit::Ms, Target::Times(1.1))
            .with(&applies, &gathers),
        row("Undo it; bare batched calls".into(), Unit::Ms, Target::Times(1.25))
            .with(&undos, &scatters),
        undo_of_fewer,
        undo,
        row(
            format!("Reopen {reopened} tabs: requests to their sites"),
            Unit::Count,
            Target::AtMost(0.0),
        )
        .with(&[requests], &[]),
        row(format!("Plan {many} tabs; `chrome.tabs.query` of {few}"), Unit::Ms, Target::Faster)
            .with(&large.ms, &queries),
        row(format!("Plan {many} tabs; plan {few}"), Unit::Ms, Target::Times(13.0))
            .with(&large.ms, &small.ms),
        row(format!("Plan {many} tabs; plan {few}"), Unit::Mib, Target::Times(13.0))
            .with(&[large.peak_mib], &[small.peak_mib]),
        row(
            format!("Summary, plan and apply for {few} tabs"),
            Unit::Tokens,
            Target::AtMost(4000.0),
        )
        .with(&[tokens], &[]),
        row("Idle: scripts in pages".into(), Unit::Count, Target::AtMost(0.0))
            .with(&[scripts], &[]),
        row("Idle: messages other than the heartbeat".into(), Unit::Count, Target::AtMost(0.0))
            .with(&[messages], &[]),
    ])
}

/// The longest that the person waits for a tab to be selected while an apply runs.
pub(crate) async fn select_during_apply(tabs: usize) -> Result<Row> {
    let mut bench = Bench::open(tabs).await?;
    let apply = bench.plan("keep").await?;
    bench.world.chromium.probe("bare.startSelecting()").await?;
    let report = bench.client.call("browser_apply_organization", apply).await?.data;
    let slowest = bench.bare("stopSelecting()").await?;
    ensure!(report["verified"] == true, "the apply went wrong: {report}");
    let name = format!("Slowest selection of a tab during an apply to {}", thousands(tabs));
    Ok(Row::new(&name, Unit::Ms, Target::AtMost(1000.0)).with(&[slowest], &[]))
}

struct Bench {
    client: Client,
    world: World,
    start: Vec<Window>,
    tabs: usize,
}

impl Bench {
    async fn open(tabs: usize) -> Result<Self> {
        eprintln!("Opening {} tabs", thousands(tabs));
        let world = Crowd::new(tabs, 10, 1).open(Screen::Headless).await?;
        world.chromium.probe(include_str!("bare.js")).await?;
        let client = Client::start(Kind::Ours.command(&world.product, "")?).await?;
        Ok(Self { start: world.chromium.strip().await?, world, client, tabs })
    }

    /// The time of a call that must end verified.
    async fn timed(&mut self, tool: &'static str, args: Value) -> Result<f64> {
        tokio::time::sleep(REST).await;
        self.client.take_bill();
        let report = self.client.call(tool, args).await?.data;
        ensure!(report["verified"] == true, "{tool} went wrong: {report}");
        Ok(self.client.take_bill().ms())
    }

    async fn undo(&mut self) -> Result<f64> {
        let ms = self.timed("browser_undo", json!({})).await?;
        ensure!(shape(&self.world.chromium.strip().await?) == shape(&self.start), "not as it was");
        Ok(ms)
    }

    /// Each undo reopens the duplicates that its apply closed.
    async fn undo_row(&mut self, rounds: usize) -> Result<Row> {
        let (mut applies, mut undos) = (Vec::new(), Vec::new());
        for round in 1..=rounds {
            eprintln!("Undoing, round {round}");
            let apply = self.plan("exact").await?;
            applies.push(self.timed("browser_apply_organization", apply).await?);
            undos.push(self.undo().await?);
        }
        let name = format!("Undo for {} tabs; its apply", thousands(self.tabs));
        Ok(Row::new(&name, Unit::Ms, Target::Times(1.5)).with(&undos, &applies))
    }

    /// How many requests the sites get while `count` closed tabs are reopened.
    async fn reopen(&mut self, count: usize) -> Result<f64> {
        let listing =
            self.client.call("browser_list_tabs", json!({"limit": self.tabs})).await?.data;
        let windows = listing["windows"].as_array().into_iter().flatten();
        let tabs = windows.filter_map(|window| window["tabs"].as_array()).flatten();
        let hidden = tabs.filter(|tab| tab["active"] != true).map(|tab| &tab["tabId"]);
        let ids: Vec<&Value> = hidden.step_by(3).take(count).collect();
        ensure!(ids.len() == count, "too few tabs");
        self.timed("browser_close_tabs", json!({"tabIds": ids})).await?;
        self.world.fixtures.take_visits();
        self.undo().await?;
        tokio::time::sleep(REST * 3).await;
        Ok(self.world.fixtures.take_visits().len() as f64)
    }

    async fn bare(&self, call: &str) -> Result<f64> {
        self.world.chromium.probe(&format!("return bare.{call}")).await?.as_f64().context("no time")
    }

    /// Our times for the whole list, and the browser's.
    async fn list(&mut self) -> Result<(Vec<f64>, Vec<f64>)> {
        let (mut ours, mut bare) = (Vec::new(), Vec::new());
        for _ in 0..LIST_ROUNDS {
            let reply = self.client.call("browser_list_tabs", json!({"limit": self.tabs})).await?;
            let windows = reply.data["windows"].as_array().into_iter().flatten();
            let listed: usize = windows.filter_map(|w| Some(w["tabs"].as_array()?.len())).sum();
            ensure!(listed == self.tabs, "{listed} tabs were listed");
            ours.push(self.client.take_bill().ms());
            bare.push(self.bare("query()").await?);
        }
        Ok((ours, bare))
    }

    async fn idle(&self) -> Result<(f64, f64)> {
        let worker =
            self.world.chromium.attach(&format!("{EXTENSION_ORIGIN}/background.js")).await?;
        let watch = format!("{}; return watchIdle({IDLE_SECONDS})", include_str!("idle.js"));
        let seen = worker.eval(&watch).await?;
        worker.detach().await?;
        ensure!(seen["heartbeats"] != 0, "the watch saw no heartbeat, so it would miss the rest");
        seen["scripts"].as_f64().zip(seen["others"].as_f64()).context("no counts")
    }

    /// Duplicates are kept, so that the tabs can be dealt out again for the next round.
    async fn apply(&mut self) -> Result<(f64, Vec<Window>)> {
        let apply = self.plan("keep").await?;
        self.client.take_bill();
        let report = self.client.call("browser_apply_organization", apply).await?.data;
        let result = self.world.chromium.strip().await?;
        let is_whole = matches!(&result[..], [only] if only.tabs.len() == self.tabs);
        ensure!(report["verified"] == true && is_whole, "the apply went wrong: {report}");
        Ok((self.client.take_bill().ms(), result))
    }

    async fn gather(&self, target: &[Window]) -> Result<f64> {
        tokio::time::sleep(REST).await;
        let ms = self.bare(&format!("gather({})", json!(target[0].tabs))).await?;
        ensure!(shape(&self.world.chromium.strip().await?) == shape(target), "the layouts differ");
        Ok(ms)
    }

    async fn scatter(&self) -> Result<f64> {
        tokio::time::sleep(REST).await;
        let windows: Vec<_> = self.start.iter().map(|window| &window.tabs).collect();
        let ms = self.bare(&format!("scatter({})", json!(windows))).await?;
        ensure!(shape(&self.world.chromium.strip().await?) == shape(&self.start), "not as it was");
        let woken = self.world.fixtures.take_visits();
        ensure!(woken.is_empty(), "these tabs woke: {woken:?}");
        tokio::time::sleep(REST).await;
        Ok(ms)
    }

    async fn plan(&mut self, duplicates: &str) -> Result<Value> {
        let args = json!({"categories": Crowd::categories(), "duplicates": duplicates});
        let plan = self.client.call("browser_plan_organization", args).await?.data;
        Ok(json!({"planId": plan["planId"]}))
    }

    async fn whole_job(&mut self) -> Result<f64> {
        self.client.take_bill();
        self.client.call("browser_list_tabs", json!({"view": "summary"})).await?;
        let apply = self.plan("exact").await?;
        let report = self.client.call("browser_apply_organization", apply).await?.data;
        let strip = self.world.chromium.strip().await?;
        let is_tidy = matches!(&strip[..], [only] if only.tabs.len() < self.tabs);
        ensure!(report["verified"] == true && is_tidy, "the apply went wrong: {report}");
        Ok(self.client.take_bill().tokens())
    }
}
