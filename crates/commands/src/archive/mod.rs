//! What is kept of the past: the journal and its undo, stashes, search and the audit log.

mod audit;
mod find;
mod history;
mod stash;
mod undo;

pub(crate) use audit::AuditLog;
pub(crate) use find::FindTabs;
pub(crate) use history::History;
pub(crate) use stash::{StashDelete, StashExport, StashImport, StashList, StashRestore, StashSave};
pub(crate) use undo::Undo;
