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

    eprintln!("Opening {few} tabs");
    let world = Crowd::new(tabs, 10, 1).open(Screen::Headless).await?;
    world.chromium.probe(include_str!("bare.js")).await?;
    let client = Client::start(Kind::Ours.command(&world.product, "")).await?;
    let mut bench = Bench { start: world.chromium.strip().await?, world, client, tabs };

    let (lists, queries) = bench.list().await?;
    let (scripts, messages) = bench.idle().await?;
    let (mut applies, mut bare) = (Vec::new(), Vec::new());
    for round in 1..=rounds {
        eprintln!("Applying, round {round}");
        let (ms, result) = bench.apply().await?;
        applies.push(ms);
        bare.push(bench.gather(&result).await?);
    }
    let tokens = bench.whole_job().await?;

    let row = |name: String, unit, target| Row::new(&name, unit, target);
    Ok(vec![
        row(format!("List {few} tabs; `chrome.tabs.query`"), Unit::Ms, Target::Times(2.0))
            .with(&lists, &queries),
        row(format!("Apply to {few} tabs; bare batched calls"), Unit::Ms, Target::Times(1.25))
            .with(&applies, &bare),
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

struct Bench {
    client: Client,
    world: World,
    start: Vec<Window>,
    tabs: usize,
}

impl Bench {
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
        self.scatter().await?;
        Ok((self.client.take_bill().ms(), result))
    }

    async fn gather(&self, target: &[Window]) -> Result<f64> {
        let ms = self.bare(&format!("gather({})", json!(target[0].tabs))).await?;
        ensure!(shape(&self.world.chromium.strip().await?) == shape(target), "the layouts differ");
        self.scatter().await?;
        Ok(ms)
    }

    async fn scatter(&self) -> Result<()> {
        let windows: Vec<_> = self.start.iter().map(|window| &window.tabs).collect();
        self.world.chromium.probe(&format!("await bare.scatter({})", json!(windows))).await?;
        ensure!(shape(&self.world.chromium.strip().await?) == shape(&self.start), "not as it was");
        let woken = self.world.fixtures.take_visits();
        ensure!(woken.is_empty(), "these tabs woke: {woken:?}");
        tokio::time::sleep(REST).await;
        Ok(())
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
