//! A person with no agent, who ran `setup --autostart` and then no other command.

use std::time::Instant;

use anyhow::Result;
use axum::Router;

use crate::{Chromium, Fixtures, Launch, Product, Screen};

/// Like a [`World`](crate::World), but nothing except the browser starts a hub.
pub struct Alone {
    /// The browser.
    pub chromium: Chromium,
    /// The sites.
    pub fixtures: Fixtures,
    /// The installation.
    pub product: Product,
    /// When the browser was started.
    pub started: Instant,
}

impl Alone {
    /// Runs `setup --autostart`, and starts the browser while no hub runs.
    pub async fn start(screen: Screen) -> Result<Self> {
        let product = Product::new()?;
        let profile = product.path("user/.config/chromium");
        std::fs::create_dir_all(&profile)?;
        product.cli(&["setup", "--autostart", "--wait", "0"]).await?;
        product.cli(&["stop"]).await?;
        let fixtures = Fixtures::start(Router::new()).await?;
        let launch = Launch {
            screen,
            profile,
            extension: product.path("home/extension"),
            fixtures_port: fixtures.port,
            flags: vec!["--process-per-site".into()],
        };
        let started = Instant::now();
        Ok(Self { chromium: Chromium::start(launch).await?, fixtures, product, started })
    }
}
