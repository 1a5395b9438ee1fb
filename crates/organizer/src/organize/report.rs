//! What an apply did.

use std::fmt;

use agentic_tabs_engine::operation::{Closed, Verdict};
use agentic_tabs_engine::paging::{self, is_default};
use agentic_tabs_engine::text::{self, count};
use agentic_tabs_planner::{Change, TabId, WindowId};
use schemars::JsonSchema;
use serde::Serialize;

use super::difference::write_edits;

#[derive(Clone, Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Report {
    pub(super) operation_id: u32,
    #[serde(flatten)]
    pub(super) verdict: Verdict,
    /// The tabs were in order already, so there is nothing to undo.
    #[serde(skip_serializing_if = "is_default")]
    pub(super) unchanged: bool,
    pub(super) window_id: WindowId,
    /// All the windows that hold the tabs, unless the plan merged them into one.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) window_ids: Vec<WindowId>,
    pub(super) tab_count: usize,
    pub(super) moved_count: usize,
    #[serde(flatten)]
    pub(super) closed: Closed,
    #[serde(skip_serializing_if = "is_default")]
    pub(super) changed_count: usize,
    /// What the plan left out, or did not close, because it changed after the preview.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) changed_tabs: Vec<ChangedTab>,
    /// With `remember`, how many categories are projects now.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) project_count: Option<usize>,
    /// What the person changed in the plan before it was applied.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) person_edits: Vec<String>,
    #[serde(skip)]
    pub(super) closes_only_copies: bool,
}

#[derive(Clone, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct ChangedTab {
    tab_id: TabId,
    url: String,
    change: String,
}

impl Report {
    /// A report of `changes` alone, but for the tabs that have no URL to show.
    pub(super) fn of_changes<'a>(
        changes: &[Change],
        url_of: impl Fn(TabId) -> Option<&'a str>,
    ) -> Self {
        let describe = |change: &Change| {
            let url = text::shorten(url_of(change.tab())?, 200);
            Some(ChangedTab { tab_id: change.tab(), url, change: change.to_string() })
        };
        let changed: Vec<ChangedTab> = changes.iter().filter_map(describe).collect();
        Self {
            changed_count: changed.len(),
            changed_tabs: paging::take(changed, None, 1000),
            ..Self::default()
        }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (id, windows) = (self.window_id, self.window_ids.len());
        if self.unchanged && self.verdict.verified {
            match windows {
                0 => writeln!(f, "Nothing changed: window {id} is in order already.")?,
                _ => writeln!(f, "No tab changed: they are as planned already.")?,
            }
        } else {
            let tabs = count(self.tab_count, "tab");
            let closed = if self.closes_only_copies { "duplicate" } else { "tab" };
            writeln!(
                f,
                "Applied (operation {}), {}. {}: {} moved, {} closed.",
                self.operation_id,
                self.verdict.word(),
                match windows {
                    0 => format!("Window {id} has {tabs} in order"),
                    _ => format!("{tabs} in {}", count(windows, "window")),
                },
                self.moved_count,
                count(self.closed.closed_count, closed),
            )?;
        }
        write_edits(f, &self.person_edits)?;
        let projects = self.project_count.map(|n| count(n, "project"));
        projects.iter().try_for_each(|projects| writeln!(f, "Remembered {projects}."))?;
        self.verdict.fmt(f)?;
        for ChangedTab { url, change, .. } in &self.changed_tabs {
            writeln!(f, "Since the preview, {change}: {url}")?;
        }
        if self.changed_count > self.changed_tabs.len() {
            writeln!(
                f,
                "Since the preview, {} more changed",
                self.changed_count - self.changed_tabs.len()
            )?;
        }
        self.closed.fmt(f)
    }
}
