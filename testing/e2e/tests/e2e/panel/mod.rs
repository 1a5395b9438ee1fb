//! The side panel, opened as the browser opens it.

mod agents;
mod alone;
mod looks;
mod projects;

use agentic_tabs_e2e::{Alone, Chromium, Page, Screen, Tab, World, eventually, shape, windows};
use anyhow::{Result, ensure};
use serde_json::json;

const SEARCH: &str = "Search open, stashed and closed tabs";

/// Waits until the strips, as the second extension sees them, are `wanted`.
async fn expect_shape(chromium: &Chromium, wanted: &[impl AsRef<str>]) -> Result<()> {
    let wanted: Vec<&str> = wanted.iter().map(AsRef::as_ref).collect();
    eventually("the strips", async || {
        let now = shape(&chromium.strip().await?);
        ensure!(now == wanted, "they are {now:?}, not {wanted:?}");
        Ok(Some(()))
    })
    .await
}

/// Waits until what was started has ended, and is drawn.
async fn settle(panel: &Page) -> Result<()> {
    panel.until("!document.querySelector('[aria-busy=true], .notice.work')").await
}
