//! The agent skill's examples, run as they are written.

use agentic_tabs_e2e::{Screen, World, shape, windows};
use anyhow::{Context, Result, ensure};
use serde_json::Value;

const SKILL: &str = include_str!("../../../../crates/cli/skill/agentic-tabs/SKILL.md");
const SIGNUP: &str =
    r#"<form action="/Welcome"><label>Email <input></label><button>Create account</button></form>"#;
const OPEN_TWO_MORE: &str = "for (const n of [1, 2])
    await chrome.tabs.create({url: `http://docs.test/${n}`, active: false})";

#[tokio::test]
async fn every_example_of_the_skill_runs() -> Result<()> {
    let World { chromium, fixtures, product, .. } = &World::start(Screen::Headless).await?;
    fixtures.page("/signup", SIGNUP);
    let tabs = ["git.test/review", "maps.test/lisbon", "git.test/issue", "news.test/lisbon"];
    chromium.build(&windows(&[&tabs])).await?;
    let agent = product.agent("reader", "standard").await?;
    let blocks = SKILL.split("```").skip(1).step_by(2);
    let mut plan = String::new();
    for line in blocks.flat_map(|block| block.lines().skip(1)) {
        if let Some(call) = line.strip_prefix("browser_") {
            let (tool, args) = call.split_once(' ').context("no arguments")?;
            let args: Value = serde_json::from_str(&args.replace("PLAN_ID", &plan))?;
            let reply = agent.call(tool, args).await.context(line)?;
            reply.data["planId"].as_str().into_iter().for_each(|id| id.clone_into(&mut plan));
        } else {
            if line.starts_with("agentic-tabs tidy") {
                chromium.probe(OPEN_TWO_MORE).await?;
            }
            let (words, json) = line.split_once(" '").unwrap_or((line, ""));
            let words = words.split(' ').skip(1).chain(json.strip_suffix('\''));
            product.cli(&words.collect::<Vec<_>>()).await?;
        }
    }
    let strip = shape(&chromium.strip().await?).concat();
    ensure!(strip.contains("Work") && strip.contains("Lisbon"), "{strip}");
    ensure!(strip.contains("docs.test/1") && strip.matches('(').count() == 3, "{strip}");
    ensure!(strip.matches("shop.test").count() == 1, "{strip}");
    Ok(())
}
