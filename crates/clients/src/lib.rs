//! Internal to Agentic Tabs: its items may change in any release.
//!
//! Registers Agentic Tabs with the programs around it: MCP clients and browsers.
//!
//! A [`Client`] prints or installs its entry for a [`Server`], a [`NativeHost`] lets a [`Browser`]
//! start the product, and [`Sandbox`] names what may keep them apart. Every location comes from a
//! [`Folders`], so nothing but [`Folders::of_user`] leads to the real home folder.
//!
//! ```
//! use agentic_tabs_clients::{Client, Folders, Platform, Server};
//!
//! let home = tempfile::tempdir()?;
//! let folders = Folders::new(Platform::Linux, home.path());
//! let server = Server::Http { url: "http://127.0.0.1:32145/mcp".into(), key: None };
//!
//! let codex = Client::find("Codex")?;
//! assert!(codex.install(&server, &folders)?.changed);
//! assert_eq!(codex.installed(&folders)?, Some(server));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod client;
mod edit;
mod entry;
mod error;
mod file;
mod folders;
mod hazard;
mod native_host;
mod sandbox;

pub use client::{Client, Snippet};
pub use entry::Server;
pub use error::Error;
pub use file::Installed;
pub use folders::{Folders, Platform};
pub use native_host::{Browser, NativeHost, Registration};
pub use sandbox::Sandbox;

/// The name of the entry in every client's list of servers.
pub const SERVER_NAME: &str = "agentic-tabs";
