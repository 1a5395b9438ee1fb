//! The part of a reply that says which tabs closed, and which were spared.

use std::collections::{BTreeSet, HashSet};
use std::fmt;

use agentic_tabs_planner::{Facts, Tab, TabId};
use agentic_tabs_protocol::calls::tabs::{OpenReason, Work};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::guards::is_restorable;
use crate::paging::{self, is_default};
use crate::text;

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "camelCase")]
pub enum SkipReason {
    Pinned,
    Unsaved,
    Unresponsive,
    Audible,
    Loading,
    UrlChanged,
    LeaveSitePrompt,
    Denied,
    Claimed,
    Frozen,
    Unreadable,
    Shared,
    NotRestorable,
    Shown,
    Changed,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Skipped {
    pub tab_id: TabId,
    pub reason: SkipReason,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct ClosedTab {
    tab_id: TabId,
    url: String,
}

// Long lists are cut; `history` has them whole.
#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Closed {
    pub closed_count: usize,
    closed_tabs: Vec<ClosedTab>,
    #[serde(skip_serializing_if = "is_default")]
    skipped_count: usize,
    skipped_tabs: Vec<Skipped>,
    /// Closed tabs whose page no undo can bring back.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    not_restorable: Vec<TabId>,
    #[serde(skip)]
    pub is_dry_run: bool,
}

impl Closed {
    /// The report for `chosen`, of which all but `skipped` closed.
    pub fn new<'a>(
        chosen: impl IntoIterator<Item = &'a Tab>,
        skipped: &[Skipped],
        facts: &Facts,
    ) -> Self {
        let open: HashSet<TabId> = skipped.iter().map(|skip| skip.tab_id).collect();
        let closed: Vec<&Tab> = chosen.into_iter().filter(|tab| !open.contains(&tab.id)).collect();
        let describe = |tab: &&Tab| ClosedTab { tab_id: tab.id, url: text::shorten(&tab.url, 80) };
        let lost = closed.iter().filter(|tab| !is_restorable(facts, tab)).map(|tab| tab.id);
        Self {
            closed_count: closed.len(),
            closed_tabs: paging::sample(closed.iter().map(describe)),
            skipped_count: skipped.len(),
            skipped_tabs: paging::take(skipped.iter().copied(), None, 2000),
            not_restorable: paging::take(lost, None, 300),
            is_dry_run: false,
        }
    }

    /// This report, with that of an `earlier` operation of the same call.
    pub fn after(self, earlier: Self) -> Self {
        Self {
            closed_count: self.closed_count + earlier.closed_count,
            closed_tabs: paging::take([earlier.closed_tabs, self.closed_tabs].concat(), None, 1000),
            skipped_count: self.skipped_count + earlier.skipped_count,
            skipped_tabs: paging::take(
                [earlier.skipped_tabs, self.skipped_tabs].concat(),
                None,
                1000,
            ),
            ..self
        }
    }

    pub fn is_empty(&self) -> bool {
        self.closed_count + self.skipped_count == 0
    }

    /// What the text says of the tabs that stayed open, or are gone for good.
    pub fn advice(&self) -> Vec<String> {
        let warning = self.warning().lines().map(str::to_owned).collect();
        [warning, Skipped::advice(&self.skipped_tabs)].concat()
    }

    /// The line that must open the reply, if a page is gone for good.
    pub fn warning(&self) -> String {
        if self.not_restorable.is_empty() {
            return String::new();
        }
        let tabs = text::tab_ids(&self.not_restorable, 50);
        format!("Warning: no undo or restore can bring back the page of {tabs}.\n")
    }
}

impl Skipped {
    /// What each reason among `skipped` means, with its remedy.
    pub fn advice(skipped: &[Self]) -> Vec<String> {
        let reasons: BTreeSet<SkipReason> = skipped.iter().map(|skip| skip.reason).collect();
        reasons.iter().map(|reason| format!("{}: {reason}.", serde_json::json!(reason))).collect()
    }

    /// Splits off the tabs for which there is a `reason`.
    pub fn partition<'a>(
        tabs: impl IntoIterator<Item = &'a Tab>,
        reason: impl Fn(&Tab) -> Option<SkipReason>,
    ) -> (Vec<&'a Tab>, Vec<Self>) {
        let (mut free, mut skipped) = (Vec::new(), Vec::new());
        for tab in tabs {
            match reason(tab) {
                Some(reason) => skipped.push(Self { tab_id: tab.id, reason }),
                None => free.push(tab),
            }
        }
        (free, skipped)
    }
}

impl SkipReason {
    pub fn in_words(self) -> &'static str {
        match self {
            Self::Pinned => "pinned",
            Self::Unsaved => "has unsaved work",
            Self::Unresponsive => "does not answer, so it may have unsaved work",
            Self::Audible => "playing sound",
            Self::Loading => "loading",
            Self::UrlChanged => "it, or the copy that was to stay, went to another URL",
            Self::LeaveSitePrompt => "asks \"Leave site?\", which only the person may answer",
            Self::Denied => "on a denied site",
            Self::Claimed => {
                "another agent is working in it, until it exits or idles for ten minutes"
            }
            Self::Frozen => {
                "frozen, and the debugger that could check it for unsaved work is off or refused"
            }
            Self::Unreadable => "closed to extensions, so it may have unsaved work",
            Self::Shared => "in a shared group",
            Self::NotRestorable => "its URL could not bring the page back",
            Self::Shown => "being shown",
            Self::Changed => "it or its keeper has changed since the preview",
        }
    }

    /// How an agent closes the tab all the same.
    fn remedy(self) -> Option<&'static str> {
        match self {
            Self::Pinned => Some("allowPinned closes it"),
            Self::Unsaved | Self::Frozen => Some("close it with allowUnsaved"),
            Self::Unresponsive | Self::Unreadable | Self::NotRestorable => Some("close it by id"),
            _ => None,
        }
    }

    pub fn for_work(work: Work) -> Option<Self> {
        match work {
            Work::None | Work::ErrorPage => None,
            Work::Unsaved => Some(Self::Unsaved),
            Work::NoAnswer => Some(Self::Unresponsive),
            Work::Frozen => Some(Self::Frozen),
            Work::Unreadable => Some(Self::Unreadable),
        }
    }
}

impl From<OpenReason> for SkipReason {
    fn from(reason: OpenReason) -> Self {
        match reason {
            OpenReason::Changed => Self::UrlChanged,
            OpenReason::Prompting | OpenReason::Guarded => Self::LeaveSitePrompt,
            OpenReason::Shown => Self::Shown,
            OpenReason::Shared => Self::Shared,
            OpenReason::Holds(work) => Self::for_work(work).unwrap_or(Self::Unresponsive),
        }
    }
}

impl fmt::Display for Closed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for Skipped { tab_id, reason } in &self.skipped_tabs {
            writeln!(f, "Left open: tab {tab_id}, {reason}")?;
        }
        if self.skipped_count > self.skipped_tabs.len() {
            writeln!(f, "Left open: {} more", self.skipped_count - self.skipped_tabs.len())?;
        }
        let verb = if self.is_dry_run { "Would close" } else { "Closed" };
        for ClosedTab { tab_id, url } in &self.closed_tabs {
            writeln!(f, "{verb} tab {tab_id} {url}")?;
        }
        match self.closed_count - self.closed_tabs.len() {
            0 => Ok(()),
            more if self.is_dry_run => writeln!(f, "and {more} more"),
            more => writeln!(f, "and {more} more; history lists all that an operation closed"),
        }
    }
}

impl fmt::Display for SkipReason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.in_words())?;
        self.remedy().iter().try_for_each(|remedy| write!(f, " ({remedy})"))
    }
}
