//! Product, browser, sites and agent, paired and ready.

use std::path::PathBuf;

use agentic_tabs_protocol::EXTENSION_ORIGIN;
use anyhow::{Context, Result, ensure};
use axum::Router;
use serde_json::{Value, json};

use crate::{Agent, Chromium, Fixtures, Launch, Product, Records, Reply, Screen, page_routes};

/// Everything that a browser test needs. Fields drop in order, so the files go last.
pub struct World {
    /// A client called `tester`, with the `all` tool profile.
    pub agent: Agent,
    /// The browser.
    pub chromium: Chromium,
    /// The sites.
    pub fixtures: Fixtures,
    /// The installation.
    pub product: Product,
}

impl World {
    /// Runs `setup`, starts the browser, and waits until they have found each other.
    pub async fn start(screen: Screen) -> Result<Self> {
        Self::start_with(Product::new()?, screen, Router::new(), &[]).await
    }

    /// Like [`start`](Self::start), but the tabs of a site share a process, so hundreds open fast.
    pub async fn crowded(screen: Screen) -> Result<Self> {
        Self::start_with(Product::new()?, screen, Router::new(), &["--process-per-site"]).await
    }

    /// Like [`start`](Self::start), with the fixture pages, which report to `records`.
    pub async fn with_pages(screen: Screen, records: &Records) -> Result<Self> {
        Self::start_with(Product::new()?, screen, page_routes(records)?, &[]).await
    }

    /// Like [`start`](Self::start), with more fixture routes and browser flags.
    pub async fn start_with(
        product: Product,
        screen: Screen,
        routes: Router,
        flags: &[&str],
    ) -> Result<Self> {
        product.cli(&["setup", "--wait", "0"]).await?;
        let fixtures = Fixtures::start(routes).await?;
        let agent = product.agent("tester", "all").await?;
        let launch = Launch {
            screen,
            // Where a real Chromium keeps it, so that `setup --native-host` finds it.
            profile: product.path("user/.config/chromium"),
            extension: product.path("home/extension"),
            fixtures_port: fixtures.port,
            flags: flags.iter().map(|&flag| flag.to_owned()).collect(),
        };
        let chromium = Chromium::start(launch).await?;
        product.await_browsers(1).await?;
        Ok(Self { agent, chromium, fixtures, product })
    }

    /// Starts a browser with the extension in `extension`, for an agent that has been started.
    pub async fn around(product: Product, agent: Agent, extension: PathBuf) -> Result<Self> {
        let fixtures = Fixtures::start(Router::new()).await?;
        let (profile, fixtures_port) = (product.path("user/.config/chromium"), fixtures.port);
        let launch =
            Launch { screen: Screen::Headless, profile, extension, fixtures_port, flags: vec![] };
        Ok(Self { chromium: Chromium::start(launch).await?, agent, fixtures, product })
    }

    /// Pairs an extension whose manifest has no key through its popup, and gives its origin too.
    pub async fn from_store(product: Product, extension: PathBuf) -> Result<(Self, String)> {
        // It is told only the port, to stay off the person's own.
        let pairing = json!({"version": 1, "port": product.bridge_port});
        std::fs::write(extension.join("pairing.json"), pairing.to_string())?;
        let agent = product.agent("tester", "all").await?;
        let world = Self::around(product, agent, extension).await?;
        let origin = world.chromium.attach("/background.js").await?.eval("return origin").await?;
        let origin = origin.as_str().context("no origin")?.to_owned();
        ensure!(origin != EXTENSION_ORIGIN, "the extension has its usual id");

        let popup = world.chromium.open_popup_window(&format!("{origin}/popup.html")).await?;
        popup.shows("Not paired").await?;
        let code = popup.eval("return document.getElementById('token').value").await?;
        world.product.cli(&["pair", code.as_str().context("no token")?]).await?;
        popup.until("document.body.dataset.state === 'connected'").await?;
        popup.close().await?;
        Ok((world, origin))
    }

    /// Quits the browser and starts it again on the same profile, with its last session.
    pub async fn restart_browser(&mut self) -> Result<()> {
        self.chromium.quit().await?;
        let mut launch = self.chromium.launch.clone();
        launch.flags.push("--restore-last-session".into());
        self.chromium = Chromium::start(launch).await?;
        Ok(())
    }

    /// Starts a browser on another profile, with the extension in `extension`.
    pub async fn second_browser(&self, extension: PathBuf) -> Result<Chromium> {
        let profile = self.product.path("second-profile");
        Chromium::start(Launch { profile, extension, ..self.chromium.launch.clone() }).await
    }

    /// Plans with `args` and applies the plan.
    pub async fn organize(&self, args: Value) -> Result<Reply> {
        let plan = self.agent.call("plan_organization", args).await?.data;
        self.agent.call("apply_organization", json!({"planId": plan["planId"]})).await
    }
}
