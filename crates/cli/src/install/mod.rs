//! What `setup` puts on the computer, and `uninstall` takes away.

mod clients;
mod extension;
mod native_host;
mod setup;
mod token;
mod uninstall;

use std::collections::BTreeSet;
use std::path::PathBuf;

use agentic_tabs_hub::{Home, HomeError, platform};
use anyhow::Result;
pub(crate) use clients::{install_client, print_config};
pub(crate) use extension::{Export, refresh_extension};
pub(crate) use native_host::{be_native_host, native_host_problems, register_native_host};
use serde::{Deserialize, Serialize};
pub(crate) use setup::Setup;
pub(crate) use token::Token;
pub(crate) use uninstall::uninstall;

const FILE: &str = "install.json";

/// `install.json`: what `setup` has done.
#[derive(Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Installation {
    pub(crate) extension_dirs: BTreeSet<PathBuf>,
    pub(crate) clients: BTreeSet<String>,
    /// The browser starts the HTTP server.
    pub(crate) native_host: bool,
    /// Whether the browser starts the hub, once the person has said.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) autostart: Option<bool>,
}

impl Installation {
    pub(crate) fn of(home: &Home) -> Result<Self, HomeError> {
        Ok(home.read_json(FILE)?.unwrap_or_default())
    }

    pub(crate) fn autostarts(&self) -> bool {
        self.autostart == Some(true)
    }

    /// Whether the browser starts anything of ours.
    pub(crate) fn uses_native_host(&self) -> bool {
        self.native_host || self.autostarts()
    }

    fn save(&self, home: &Home) -> Result<(), HomeError> {
        home.write_json(FILE, self)
    }
}

/// A lasting path to this program. npx runs it from a cache that npm clears, so that gets a copy.
fn lasting_program(home: &Home) -> Result<PathBuf> {
    let own = platform::own_path()?;
    if !own.components().any(|part| part.as_os_str() == "_npx") {
        return Ok(own);
    }
    let copy = home.folder().join("bin").join(own.file_name().unwrap_or_default());
    Home::write_file(&copy, &std::fs::read(&own)?)?;
    platform::make_private(&copy)?;
    Ok(copy)
}
