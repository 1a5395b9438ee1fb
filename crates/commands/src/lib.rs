//! Everything that an agent or a person can ask for.
//!
//! A command is declared in one place: its arguments, result, effect, handler and text. The
//! [`catalog`] lists them, and [`Services::run`] is the one gate through which each is run.

mod approval;
mod archive;
mod browsers;
pub mod catalog;
mod clients;
mod clock;
mod context;
mod dashboard;
mod health;
mod help;
mod matching;
mod memory;
mod operation;
mod organize;
mod page;
mod paging;
mod search;
mod services;
pub mod settings;
mod steps;
mod tabs;
mod text;
mod watch;

pub use browsers::Refusal;
pub use clients::{Client, ClientKind};
pub use services::Services;
pub use text::plain;
pub use watch::adapters;
