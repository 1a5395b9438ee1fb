//! Internal to Agentic Tabs: its items may change in any release.
//!
//! Puts the features together: the [`CATALOG`] of their commands, those about Agentic Tabs itself,
//! the dashboard's calls, and the [`Services`] through which the hub reaches them all.

mod audit;
mod catalog;
mod dashboard;
mod health;
mod help;
mod run;
mod services;

pub use catalog::CATALOG;
pub use services::Services;
