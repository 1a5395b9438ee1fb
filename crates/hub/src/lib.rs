//! Internal to Agentic Tabs: its items may change in any release.
//!
//! The one process per user that owns the browsers, the database and the policy; and the
//! [`Link`] through which frontends find it or start it.

mod config;
mod connection;
mod environment;
mod follow;
mod home;
mod installation;
mod link;
pub mod platform;
mod program;
mod server;
mod spawn;
mod state;
mod tokens;

pub use config::{NEW_CONFIG, set_value};
pub use environment::{Environment, EnvironmentError};
pub use follow::Follower;
pub use home::{Home, HomeError};
pub use installation::Installation;
pub use link::Link;
pub use server::run_hub;
pub use spawn::HUB_ARGUMENT;
pub use state::{COMMAND_LINE, FIRST_AGENT_FILE};
pub use tokens::Tokens;
