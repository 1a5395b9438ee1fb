//! Closing tabs on request, with every guard: what `close_tabs`, `close_tab` and `cleanup_tabs` do.

use std::fmt;

use agentic_tabs_planner::{CloseSelection, Snapshot, select_to_close};
use agentic_tabs_protocol::Fault;
use schemars::JsonSchema;
use serde::Serialize;

use super::{Closed, Guards, Intent, MutationGuard, SkipReason, Skipped, TabToClose, Verdict};
use crate::browsers::{Browser, BrowserState};
use crate::gate::{Context, Purpose};
use crate::paging::is_default;
use crate::{input, text};

/// What the history calls such an operation.
const KIND: &str = "close_tabs";
const NO_MATCH: &str =
    "No open tab is on exactly that domain. Check it, or pass includeSubdomains.";

#[derive(Clone, Copy, Default)]
pub struct CloseOptions {
    pub allow_pinned: bool,
    pub allow_unsaved: bool,
    pub dry_run: bool,
    /// The caller named each tab, which closes one that is hung or cannot come back too.
    pub named_by_id: bool,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct CloseReport {
    #[serde(skip_serializing_if = "Option::is_none")]
    operation_id: Option<u32>,
    #[serde(skip_serializing_if = "is_default")]
    dry_run: bool,
    #[serde(flatten)]
    verdict: Option<Verdict>,
    #[serde(flatten)]
    closed: Closed,
}

/// The share of one browser.
struct Part<'a> {
    browser: &'a Browser,
    now: &'a BrowserState,
    closing: Vec<TabToClose<'a>>,
    skipped: Vec<Skipped>,
}

/// Closes the selected tabs of each browser after one approval, and reports on each.
pub async fn close_tabs(
    cx: &Context,
    selections: &[(Browser, CloseSelection)],
    options: CloseOptions,
) -> Result<Vec<CloseReport>, Fault> {
    let guard = MutationGuard::acquire(cx).await?;
    let mut states = Vec::new();
    for (browser, _) in selections {
        let now = match options.dry_run {
            true => cx.state_of(browser).await?,
            false => guard.fresh_state(browser).await?,
        };
        states.push((cx.without_hidden_tabs(now.snapshot.clone()), now));
    }
    let mut parts = Vec::new();
    for ((browser, selection), (visible, now)) in selections.iter().zip(&states) {
        parts.push(Part::select(cx, browser, (visible, now), selection, options).await?);
    }
    if !options.dry_run {
        let names: Vec<&str> = parts.iter().map(|part| &*part.browser.name).collect();
        let closing = parts.iter().flat_map(|part| &part.closing).map(|closing| closing.tab);
        cx.require_approval(&names, Purpose::Close, closing)?;
    }

    let mut reports: Vec<CloseReport> = Vec::new();
    for part in parts {
        let name = &part.browser.name;
        match part.close(&guard, options.dry_run).await {
            Ok(report) => reports.push(report),
            Err(fault) if reports.iter().all(|report| report.operation_id.is_none()) => {
                return Err(fault);
            }
            Err(fault) => {
                let done: String = reports.iter().map(ToString::to_string).collect();
                let message =
                    format!("{done}That much is done. In {name} alone: {}", fault.message);
                return Err(Fault { message, ..fault });
            }
        }
    }
    Ok(reports)
}

impl<'a> Part<'a> {
    async fn select(
        cx: &Context,
        browser: &'a Browser,
        (visible, now): (&'a Snapshot, &'a BrowserState),
        selection: &CloseSelection,
        options: CloseOptions,
    ) -> Result<Self, Fault> {
        if let CloseSelection::Tabs(tabs) = selection {
            input::require_open(visible, tabs)?;
        }
        let selected = select_to_close(visible, selection, options.allow_pinned);
        let guards = Guards {
            allow_unsaved: options.allow_unsaved,
            allow_unchecked: options.named_by_id,
            allow_unrestorable: options.named_by_id,
        };
        let (closing, mut skipped) =
            guards.partition_closable(cx, browser, &now.facts, selected.closing).await?;
        skipped.extend(Skipped::partition(selected.pinned, |_| Some(SkipReason::Pinned)).1);
        Ok(Self { browser, now, closing, skipped })
    }

    async fn close(self, guard: &MutationGuard<'_>, dry_run: bool) -> Result<CloseReport, Fault> {
        let Self { browser, now, closing, mut skipped } = self;
        let tabs = || closing.iter().map(|closing| closing.tab);
        let (mut operation_id, mut verdict) = (None, None);
        if !dry_run && !closing.is_empty() {
            let intent = Intent::new(KIND, now, tabs().map(|tab| tab.id));
            let work = guard.journaled(browser, intent, async |operation| {
                operation.close(&now.snapshot, &closing, true).await
            });
            let finished = work.await?;
            (operation_id, verdict) = (Some(finished.id.0), Some(finished.verdict));
            skipped.extend(finished.value);
        }
        let mut closed = Closed::new(tabs(), &skipped, &now.facts);
        closed.is_dry_run = dry_run;
        Ok(CloseReport { operation_id, dry_run, verdict, closed })
    }
}

impl CloseReport {
    pub fn advice(&self) -> Vec<String> {
        if self.operation_id.is_none() && self.closed.is_empty() {
            return vec![NO_MATCH.to_owned()];
        }
        self.verdict.iter().flat_map(Verdict::advice).chain(self.closed.advice()).collect()
    }
}

impl fmt::Display for CloseReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let tabs = text::count(self.closed.closed_count, "tab");
        f.write_str(&self.closed.warning())?;
        match self.operation_id.zip(self.verdict.as_ref()) {
            Some((id, verdict)) => {
                write!(f, "Closed {tabs} (operation {id}), {}.\n{verdict}", verdict.word())?
            }
            None if self.closed.is_empty() => writeln!(f, "{NO_MATCH}")?,
            None if self.dry_run => writeln!(f, "Dry run: would close {tabs}.")?,
            None => writeln!(f, "Closed no tab.")?,
        }
        self.closed.fmt(f)
    }
}
