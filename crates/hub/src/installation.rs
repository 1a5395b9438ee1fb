//! `install.json`: what `setup` has done.

use std::collections::BTreeSet;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::{Home, HomeError};

const FILE: &str = "install.json";

/// What `setup` has put on the computer, for upgrades, `doctor` and `uninstall` to find.
#[derive(Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Installation {
    /// The folders that hold the paired extension.
    pub extension_dirs: BTreeSet<PathBuf>,
    /// The MCP clients that were given an entry.
    pub clients: BTreeSet<String>,
    /// The folders that hold the agent skill.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub skill_dirs: BTreeSet<PathBuf>,
    /// The browser starts the HTTP server.
    pub native_host: bool,
    /// Whether the browser starts the hub, once the person has said.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub autostart: Option<bool>,
}

impl Installation {
    /// That of `home`, which is empty until something is saved.
    pub fn of(home: &Home) -> Result<Self, HomeError> {
        Ok(home.read_json(FILE)?.unwrap_or_default())
    }

    /// Whether the browser starts the hub.
    pub fn autostarts(&self) -> bool {
        self.autostart == Some(true)
    }

    /// Whether the browser starts anything of ours.
    pub fn uses_native_host(&self) -> bool {
        self.native_host || self.autostarts()
    }

    /// Replaces the file.
    pub fn save(&self, home: &Home) -> Result<(), HomeError> {
        home.write_json(FILE, self)
    }
}
