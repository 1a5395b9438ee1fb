//! Runs the built product against real Chromium, on a disposable profile, home and ports.
//!
//! A [`World`] holds it all. What the browser really did is read through a second extension, the
//! probe, and never from the product's own report.

mod agent;
mod alone;
mod chromium;
mod crowd;
mod devtools;
mod everyday;
mod fixtures;
mod https;
mod memory;
mod packages;
mod pages;
mod person;
mod product;
mod strip;
mod ui;
mod world;

use std::time::{Duration, Instant};

pub use agent::{Agent, Reply};
pub use alone::Alone;
pub use chromium::{Chromium, Launch, Screen, browser_program};
pub use crowd::Crowd;
pub use devtools::Page;
pub use everyday::{Everyday, EverydayTab};
pub use fixtures::Fixtures;
pub use https::Https;
pub use memory::resident_mib;
pub use packages::{npm_folder, python_sdk};
pub use pages::{Records, folder_route, page_routes, rust_docs};
pub use person::lived_in_routes;
pub use product::{Output, Product, await_port, binary, free_port, kill};
pub use strip::{Group, Tab, Window, shape, urls, windows};
pub use world::World;

/// No step of a test takes this long, even on a loaded machine.
pub const PATIENCE: Duration = Duration::from_secs(120);

/// Polls until `check` yields a value.
pub async fn eventually<T>(
    what: &str,
    mut check: impl AsyncFnMut() -> anyhow::Result<Option<T>>,
) -> anyhow::Result<T> {
    let start = Instant::now();
    loop {
        match check().await {
            Ok(Some(value)) => return Ok(value),
            last if start.elapsed() > PATIENCE => {
                anyhow::bail!("gave up waiting for {what}: {:?}", last.err())
            }
            _ => tokio::time::sleep(Duration::from_millis(25)).await,
        }
    }
}
