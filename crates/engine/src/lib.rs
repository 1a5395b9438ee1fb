//! Internal to Agentic Tabs: its items may change in any release.
//!
//! What every command stands on. A feature implements [`Command`] and is handed a [`Context`], which
//! is its only way to a browser and applies the policy to each call. No command lives here.

#![expect(missing_docs, reason = "items are described where their name does not say it all")]

mod activity;
mod address;
mod browsers;
mod claims;
mod clients;
pub mod clock;
mod database;
mod gate;
pub mod input;
pub mod matching;
pub mod operation;
pub mod paging;
pub mod settings;
mod slots;
pub mod text;

pub use activity::Activity;
pub use address::{Address, Origin};
pub use agentic_tabs_protocol::calls::Capability;
pub use browsers::{Browser, BrowserState, Browsers, Rejection, Which, WorkCheck};
pub use clients::{Client, ClientKind, PERSON};
pub use gate::{
    Advice, ApprovalRequest, Arguments, Catalog, Command, Context, Effect, Engine, Entry,
    JournaledCall, Purpose, Role, Schema, StepTrait, outcome, reconcile_scripts,
};
pub use input::{invalid, no_such_tabs};
pub use settings::Preset;
