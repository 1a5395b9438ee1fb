//! `cargo xtask bench`: measures the product beside its peers and beside the bare browser.

mod chart;
mod client;
mod everyday;
mod keeping;
mod machine;
mod organizer;
mod pages;
mod panel;
mod planner;
mod servers;
mod sessions;
mod site;
mod startup;
mod stash_listing;
mod table;
mod topics;

use std::path::Path;

use anyhow::{Context, Result, ensure};
use clap::{Parser, ValueEnum};

use crate::servers::Kind;
use crate::table::{Row, Table};

const START: &str = "<!-- results -->\n";
const END: &str = "<!-- /results -->";

/// Measures Agentic Tabs, and prints the tables as Markdown.
#[derive(Parser)]
#[command(bin_name = "cargo xtask bench")]
struct Arguments {
    /// The parts to run; all by default
    parts: Vec<Part>,
    /// Few rounds and 100 tabs, to try the benchmark out
    #[arg(long)]
    small: bool,
    /// Measure the debug build, which is quicker to make
    #[arg(long)]
    debug: bool,
    /// Put the results of a full run in docs/performance.md
    #[arg(long, conflicts_with_all = ["parts", "small", "debug"])]
    write: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Part {
    Startup,
    Actions,
    HugePages,
    Organizer,
    Everyday,
    Topics,
    Keeping,
    Panel,
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<()> {
    let Arguments { parts, small, debug, write } = Arguments::parse();
    ensure!(debug == cfg!(debug_assertions), "run this through `cargo xtask bench`");
    let runs = |part| parts.is_empty() || parts.contains(&part);
    let size = |full: usize, least: usize| if small { least } else { full };
    let machine = machine::describe()?;

    let mut rows: Vec<Row> = Vec::new();
    if runs(Part::Startup) {
        rows.extend(startup::measure(size(10, 2)).await?);
    }
    if runs(Part::Actions) {
        rows.extend(pages::actions(size(30, 5)).await?);
    }
    let mut own_rows = Vec::new();
    if runs(Part::HugePages) {
        let (beside_peers, own) = pages::huge(size(5, 1)).await?;
        rows.extend(beside_peers);
        own_rows.push(own);
    }
    let peers = Table { columns: Kind::ALL.map(Kind::name).to_vec(), rows };
    let mut rows = own_rows;
    if runs(Part::Organizer) {
        rows.extend(organizer::measure(size(1000, 100), size(3, 1)).await?);
        rows.push(organizer::select_during_apply(size(2000, 200)).await?);
    }
    if runs(Part::Everyday) {
        rows.extend(everyday::measure().await?);
    }
    if runs(Part::Topics) {
        rows.extend(topics::measure(size(2000, 1000))?);
    }
    if runs(Part::Keeping) {
        rows.extend(keeping::measure(size(100_000, 2000), size(20, 2)).await?);
        rows.push(sessions::measure(size(30, 2))?);
        rows.push(stash_listing::measure(size(20_000, 2000), size(5, 1)).await?);
    }
    if runs(Part::Panel) {
        rows.extend(panel::measure(size(2000, 100), size(5, 1)).await?);
    }
    let browser = Table { columns: vec![Kind::Ours.name(), "Baseline"], rows };

    let results = format!("{machine}\n\n{peers}{browser}");
    print!("{results}");
    if write {
        publish(&results, &chart::draw(peers.rows.iter().chain(&browser.rows)))?;
    }
    Ok(())
}

fn publish(results: &str, chart: &str) -> Result<()> {
    let page = root().join("../../docs/performance.md");
    let old = std::fs::read_to_string(&page)?;
    let (before, rest) = old.split_once(START).context("the page has no place for results")?;
    let (_, after) = rest.split_once(END).context("the page's results have no end")?;
    std::fs::write(&page, [before, START, results, END, after].concat())?;
    Ok(std::fs::write(page.with_extension("svg"), chart)?)
}

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}
