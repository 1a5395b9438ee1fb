//! Reading and driving pages.

mod acting;
mod asking;
mod catalog;
mod collecting;
mod differential;
mod documents;
mod editing;
mod fidelity;
mod files;
mod foreground;
mod guards;
mod inspecting;
mod kits;
mod landing;
mod large;
mod long;
mod lost_hub;
mod reading;
mod seeing;
pub(crate) mod shared;
mod sharing;
mod typing;
mod unblocking;
mod watching;
mod workbench;

use std::ops::Deref;

use agentic_tabs_e2e::{Records, Screen, World};
use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use self::shared::{SharedBrowsers, checks};

static SHARED: SharedBrowsers = SharedBrowsers::new("pages::");

pub(crate) struct Site {
    pub(crate) world: World,
    pub(crate) records: Records,
}

impl Deref for Site {
    type Target = World;

    fn deref(&self) -> &World {
        &self.world
    }
}

impl Site {
    pub(crate) async fn start(screen: Screen) -> Result<Self> {
        let records = Records::default();
        let world = World::with_pages(screen, &records).await?;
        Ok(Self { world, records })
    }

    pub(crate) async fn reset(&self) -> Result<()> {
        self.product.configure("")?;
        self.agent.call("cleanup_tabs", json!({"allowUnsaved": true})).await?;
        self.records.take();
        Ok(())
    }

    /// What the open fixture pages have received. Records arrive late, so to show that something
    /// did not happen, this sends one more and waits for it.
    async fn all_records(&self) -> Result<String> {
        let send =
            "for (const {id} of await chrome.tabs.query({url: 'http://shop.test/pages/*'})) {
            const func = () => void record('end');
            await chrome.scripting.executeScript({target: {tabId: id}, world: 'MAIN', func});
        }";
        self.chromium.probe(send).await?;
        self.records.expect(&["end"]).await?;
        Ok(self.records.take().join("\n"))
    }

    /// Opens a fixture page, and returns the tab's id.
    async fn open(&self, page: &str) -> Result<u64> {
        self.open_url(&url(page)).await
    }

    async fn open_url(&self, url: &str) -> Result<u64> {
        let opened = self.agent.call("open_tab", json!({"url": url, "timeoutMs": 100_000})).await?;
        opened.data["tabId"].as_u64().context("no tabId")
    }

    /// Runs steps, or one step, through `browser_do`.
    pub(crate) async fn run(&self, steps: Value) -> Result<String> {
        Ok(self.agent.call("do", json!({"steps": steps})).await?.text)
    }

    async fn fails(&self, steps: Value, code: &str) -> Result<String> {
        self.agent.fails("do", json!({"steps": steps}), code).await
    }

    async fn read(&self, args: Value) -> Result<String> {
        Ok(self.agent.call("read", args).await?.text)
    }
}

fn url(page: &str) -> String {
    format!("http://shop.test/pages/{page}.html")
}

pub(crate) fn click(target: &str) -> Value {
    json!({"do": "click", "target": target})
}

pub(crate) fn type_in(target: &str, text: &str) -> Value {
    json!({"do": "type", "target": target, "value": text})
}

pub(crate) fn step(command: &str, value: &str) -> Value {
    json!({"do": command, "value": value})
}

/// A step that is expected to run out of time.
fn briefly(mut step: Value) -> Value {
    step["timeoutMs"] = 300.into();
    step
}

/// A step in a heavy page, which a busy machine may be slow to draw.
fn patiently(mut step: Value) -> Value {
    step["timeoutMs"] = 60_000.into();
    step
}

/// Checks that `text` has these pieces, in this order.
pub(crate) fn has(text: &str, pieces: &[&str]) -> Result<()> {
    let mut rest = text;
    for piece in pieces {
        rest =
            rest.split_once(piece).with_context(|| format!("{piece:?} should be in:\n{text}"))?.1;
    }
    Ok(())
}

pub(crate) fn lacks(text: &str, pieces: &[&str]) -> Result<()> {
    pieces.iter().try_for_each(|piece| {
        ensure!(!text.contains(piece), "{piece:?} should not be in:\n{text}");
        Ok(())
    })
}

/// The first ref after `label`.
pub(crate) fn ref_after(text: &str, label: &str) -> Result<String> {
    let number =
        text.split_once(label).and_then(|(_, rest)| rest.split_once("[e")?.1.split_once(']'));
    Ok(format!("e{}", number.with_context(|| format!("no ref follows {label:?} in:\n{text}"))?.0))
}

pub(crate) fn tokens(text: &str) -> usize {
    tiktoken_rs::o200k_base_singleton().encode_ordinary(text).len()
}
