//! Site memory and flows.

mod flows;
mod map;
mod mending;
mod outcomes;
mod redesigns;
mod repeating;
mod saving;
mod sharing;

use agentic_tabs_e2e::{Agent, Product, Screen};
use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use crate::pages::shared::{SharedBrowsers, checks};
use crate::pages::{Site, click, has, lacks, ref_after, step, tokens, type_in};

const TEAM: &str = include_str!("../../../fixtures/memory/team.html");
const WITNESS: &str = include_str!("../../../fixtures/memory/witness.js");

static SHARED: SharedBrowsers = SharedBrowsers::new("memory::");

impl Site {
    /// Serves a page whose title lists what was used on it.
    fn serve(&self, path: &str, html: &str) {
        self.fixtures.page(path, &format!("{html}<script>{WITNESS}</script>"));
    }

    async fn call(&self, command: &str, args: Value) -> Result<String> {
        Ok(self.agent.call(command, args).await?.text)
    }

    async fn export(&self, origin: &str) -> Result<String> {
        self.product.cli(&["map", "export", origin]).await
    }

    /// What was used on the page in the agent's tab, which must be the one at `url`.
    async fn used(&self, url: &str) -> Result<String> {
        let state = self.run(json!({"do": "get_state"})).await?;
        let (title, rest) = state.split_once(" | http").context("get_state gave no URL")?;
        let address = rest.split(['?', '#', ' ', '\n']).next().unwrap_or_default();
        ensure!(format!("http{address}") == url, "the tab should be at {url}:\n{state}");
        if let Some((_, used)) = title.split_once("Used: ") {
            return Ok(used.to_owned());
        }
        // "Nothing" counts only from a page that would have told.
        let is_witnessed = format!(
            "const target = {{tabId: (await chrome.tabs.query({{url: '{url}'}})).at(-1).id}};
             const func = () => typeof note === 'function';
             return (await chrome.scripting.executeScript({{target, world: 'MAIN', func}}))[0].result"
        );
        ensure!(self.chromium.probe(&is_witnessed).await? == true, "{url} has no witness script");
        Ok(String::new())
    }
}
