//! Internal to Agentic Tabs: its items may change in any release.
//!
//! Reading and driving pages, one command at a time or as steps, and searching the web.

#![expect(missing_docs, reason = "items are described where their name does not say it all")]

mod batch_state;
mod hint;
mod page;
mod search;
mod secrets;
mod steps;

use agentic_tabs_engine::Entry;
pub use batch_state::{ResolvedTarget, StepMode, is_in_flow};
pub use hint::{Hint, on_arrival};
use page::Acting;
pub use page::{TargetArg, budget, recall_ref, url_of};
pub use secrets::{names_a_secret, names_a_secret_parameter};
pub use steps::{
    Batch, Draft, RawStep, RecordedStep, Secret, StepEnvironment, StepLog, TARGET_KEYS, Transcript,
    perform, target_of,
};

/// The commands for one page.
pub const COMMANDS: &[&Entry] = &[
    Entry::of::<page::GetActiveTab>(),
    Entry::of::<page::OpenTab>(),
    Entry::of::<page::CloseTab>(),
    Entry::of::<page::ActivateTab>(),
    Entry::of::<page::ClaimTab>(),
    Entry::of::<page::ReleaseTab>(),
    Entry::of::<page::CleanupTabs>(),
    Entry::of::<Acting<page::Navigate>>(),
    Entry::of::<Acting<page::Back>>(),
    Entry::of::<Acting<page::Forward>>(),
    Entry::of::<Acting<page::Reload>>(),
    Entry::of::<Acting<page::WaitFor>>(),
    Entry::of::<page::Read>(),
    Entry::of::<page::GetState>(),
    Entry::of::<page::Snapshot>(),
    Entry::of::<page::Find>(),
    Entry::of::<page::ExtractText>(),
    Entry::of::<page::Collect>(),
    Entry::of::<page::Screenshot>(),
    Entry::of::<page::Console>(),
    Entry::of::<page::Network>(),
    Entry::of::<search::Search>(),
    Entry::of::<Acting<page::Click>>(),
    Entry::of::<Acting<page::Hover>>(),
    Entry::of::<Acting<page::Type>>(),
    Entry::of::<Acting<page::SelectText>>(),
    Entry::of::<Acting<page::ReplaceText>>(),
    Entry::of::<Acting<page::Select>>(),
    Entry::of::<Acting<page::Check>>(),
    Entry::of::<Acting<page::Press>>(),
    Entry::of::<Acting<page::Scroll>>(),
    Entry::of::<Acting<page::Drag>>(),
    Entry::of::<Acting<page::UploadFiles>>(),
    Entry::of::<Acting<page::Download>>(),
    Entry::of::<Acting<page::Dialog>>(),
    Entry::of::<Acting<page::Viewport>>(),
    Entry::of::<Acting<page::AskPerson>>(),
    Entry::of::<page::PageTools>(),
    Entry::of::<Acting<page::PageTool>>(),
    Entry::of::<page::Eval>(),
];

pub const DO: &Entry = Entry::of::<steps::Do>();
pub const REPEAT: &Entry = Entry::of::<steps::Repeat>();
