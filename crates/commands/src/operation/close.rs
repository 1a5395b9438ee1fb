//! Closes tabs, journal first, and says which were spared.

use std::collections::HashSet;
use std::fmt;

use agentic_tabs_planner::{Snapshot, Tab, TabId, successors};
use agentic_tabs_protocol::calls::tabs::{CloseTabs, Closing, Edits, OpenReason, TabAt, TabState};
use agentic_tabs_protocol::{ErrorCode, Fault};
use schemars::JsonSchema;
use serde::Serialize;

use super::Operation;
use crate::approval::Act;
use crate::paging::{self, is_default};
use crate::text;

/// Between batches, progress is reported and a cancellation takes effect.
const BATCH: usize = 100;

/// A tab to close, provided that it, and its keeper if it is a duplicate, still show these URLs.
pub(crate) struct Doomed<'a> {
    pub(crate) tab: &'a Tab,
    pub(crate) keeper: Option<&'a Tab>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) enum SkipReason {
    Pinned,
    Unsaved,
    Unresponsive,
    Audible,
    Loading,
    UrlChanged,
    LeaveSitePrompt,
    Denied,
    Claimed,
}

#[derive(Clone, Copy, Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Skipped {
    pub(crate) tab_id: TabId,
    pub(crate) reason: SkipReason,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct ClosedTab {
    tab_id: TabId,
    url: String,
}

// The part of a result that says what closed. Long lists are cut; `history` has them whole.
#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Closed {
    pub(crate) closed_count: usize,
    closed_tabs: Vec<ClosedTab>,
    #[serde(skip_serializing_if = "is_default")]
    skipped_count: usize,
    skipped_tabs: Vec<Skipped>,
}

impl Closed {
    pub(crate) fn is_empty(&self) -> bool {
        self.closed_count + self.skipped_count == 0
    }

    /// The report for `chosen`, of which all but `skipped` closed.
    pub(crate) fn new<'a>(chosen: impl IntoIterator<Item = &'a Tab>, skipped: &[Skipped]) -> Self {
        let open: HashSet<TabId> = skipped.iter().map(|skip| skip.tab_id).collect();
        let closed: Vec<&Tab> = chosen.into_iter().filter(|tab| !open.contains(&tab.id)).collect();
        let describe = |tab: &&Tab| ClosedTab { tab_id: tab.id, url: text::shorten(&tab.url, 80) };
        Self {
            closed_count: closed.len(),
            closed_tabs: paging::sample(closed.iter().map(describe)),
            skipped_count: skipped.len(),
            skipped_tabs: paging::take(skipped.iter().copied(), None, 2000),
        }
    }
}

impl Skipped {
    pub(crate) fn for_edits(tab_id: TabId, edits: Edits) -> Self {
        let reason =
            if edits == Edits::Unsaved { SkipReason::Unsaved } else { SkipReason::Unresponsive };
        Self { tab_id, reason }
    }
}

impl Operation<'_> {
    /// Closes what it can of `doomed`, and returns the rest. If `all_or_nothing`, one changed URL
    /// fails the call before any tab closes.
    pub(crate) async fn close(
        &mut self,
        now: &Snapshot,
        mut doomed: Vec<Doomed<'_>>,
        all_or_nothing: bool,
    ) -> Result<Vec<Skipped>, Fault> {
        self.cx.clear(self.browser, Act::Close, doomed.iter().map(|doomed| doomed.tab))?;
        let closing: HashSet<TabId> = doomed.iter().map(|doomed| doomed.tab.id).collect();
        // An active tab closes last, or the browser would wake a neighbour to replace it.
        let active: HashSet<TabId> =
            now.tabs().filter(|tab| tab.active).map(|tab| tab.id).collect();
        doomed.sort_by_key(|doomed| active.contains(&doomed.tab.id));
        self.set(&successors(now, &closing), TabState::Active).await?;

        self.expect(doomed.len(), "Closing tabs");
        let mut skipped = Vec::new();
        for batch in doomed.chunks(if all_or_nothing { usize::MAX } else { BATCH }) {
            skipped.extend(self.close_batch(batch, all_or_nothing).await?);
            self.advance(batch.len());
        }
        Ok(skipped)
    }

    async fn close_batch(
        &mut self,
        batch: &[Doomed<'_>],
        all_or_nothing: bool,
    ) -> Result<Vec<Skipped>, Fault> {
        let browser = self.browser;
        let at =
            |tab: &Tab| Ok::<_, Fault>(TabAt { tab: browser.key(tab.id)?, url: tab.url.clone() });
        let closing = |doomed: &Doomed| {
            Ok(Closing { target: at(doomed.tab)?, keeper: doomed.keeper.map(at).transpose()? })
        };
        let tabs = batch.iter().map(closing).collect::<Result<_, Fault>>()?;

        self.cx.stop_if_cancelled()?;
        self.record.closed.extend(batch.iter().map(|doomed| doomed.tab.id));
        self.save()?;
        let deadline = std::time::Duration::from_secs(30 + batch.len() as u64 / 5);
        let left = browser.change_within(CloseTabs { tabs, all_or_nothing }, deadline).await;
        self.has_acted |= !left.as_ref().is_err_and(|fault| fault.code == ErrorCode::TabChanged);

        let mut skipped = Vec::new();
        for open in left? {
            for tab_id in browser.ids_of(&[open.tab])? {
                let reason = match open.reason {
                    // The person may yet agree to leave, so that tab stays in the journal.
                    OpenReason::Prompting => SkipReason::LeaveSitePrompt,
                    OpenReason::Changed => {
                        self.record.closed.remove(&tab_id);
                        SkipReason::UrlChanged
                    }
                };
                skipped.push(Skipped { tab_id, reason });
            }
        }
        if !skipped.is_empty() {
            self.save()?;
        }
        Ok(skipped)
    }
}

impl fmt::Display for Closed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for Skipped { tab_id, reason } in &self.skipped_tabs {
            writeln!(f, "Left open: {tab_id}, {reason}")?;
        }
        if self.skipped_count > self.skipped_tabs.len() {
            writeln!(f, "Left open: {} more", self.skipped_count - self.skipped_tabs.len())?;
        }
        for ClosedTab { tab_id, url } in &self.closed_tabs {
            writeln!(f, "Closed {tab_id} {url}")?;
        }
        match self.closed_count - self.closed_tabs.len() {
            0 => Ok(()),
            more => writeln!(f, "and {more} more; history lists all that an operation closed"),
        }
    }
}

impl fmt::Display for SkipReason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Pinned => "pinned (allowPinned closes it)",
            Self::Unsaved => "has unsaved work (close it with allowUnsaved)",
            Self::Unresponsive => "does not answer, so it may have unsaved work (close it by id)",
            Self::Audible => "playing sound",
            Self::Loading => "loading",
            Self::UrlChanged => "it or its keeper went to another URL",
            Self::LeaveSitePrompt => "asks \"Leave site?\", which only the person may answer",
            Self::Denied => "on a denied site",
            Self::Claimed => {
                "another agent is working in it, until it exits or idles for ten minutes"
            }
        })
    }
}
