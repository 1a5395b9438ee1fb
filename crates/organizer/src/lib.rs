//! Internal to Agentic Tabs: its items may change in any release.
//!
//! The main job: listing, organizing, closing and stashing tabs, and undoing any of that.

mod auto_file;
mod find;
mod history;
mod notices;
mod organize;
mod parking;
mod project;
mod session;
mod stash;
mod tabs;
mod undo;

use agentic_tabs_engine::Entry;
pub use notices::handle_notice;
pub use organize::{Pending, Plans, advise};
pub use project::{announce_projects, follow_projects};
pub use session::{Session, erase_sessions, follow_sessions, prune_sessions};

/// For the dashboard, where the person applies a plan.
pub const APPLY: &Entry = Entry::of::<organize::ApplyOrganization>();
/// For `health`, which shows tabs only to a client that may list them.
pub const LIST_TABS: &Entry = Entry::of::<tabs::ListTabs>();

/// The commands for open tabs.
pub const TAB_COMMANDS: &[&Entry] = &[
    LIST_TABS,
    Entry::of::<tabs::GetTabContent>(),
    Entry::of::<tabs::CloseTabs>(),
    Entry::of::<organize::PlanOrganization>(),
    APPLY,
    Entry::of::<undo::Undo>(),
    Entry::of::<tabs::UpdateTabs>(),
    Entry::of::<tabs::UpdateGroup>(),
];

/// The commands for what is kept of the past.
pub const ARCHIVE_COMMANDS: &[&Entry] = &[
    Entry::of::<find::FindTabs>(),
    Entry::of::<history::History>(),
    Entry::of::<stash::StashSave>(),
    Entry::of::<stash::StashList>(),
    Entry::of::<stash::StashRestore>(),
    Entry::of::<stash::StashUpdate>(),
    Entry::of::<stash::StashDelete>(),
    Entry::of::<stash::StashExport>(),
    Entry::of::<stash::StashImport>(),
    Entry::of::<session::SessionList>(),
    Entry::of::<session::SessionRestore>(),
    Entry::of::<project::ProjectList>(),
    Entry::of::<project::ProjectSave>(),
    Entry::of::<parking::ProjectPark>(),
    Entry::of::<parking::ProjectResume>(),
    Entry::of::<project::ProjectDelete>(),
];
