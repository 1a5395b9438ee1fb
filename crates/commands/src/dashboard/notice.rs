//! Tells the person what came of a command, in titles and names.

use agentic_tabs_engine::operation::Skipped;
use agentic_tabs_engine::{Context, text};
use agentic_tabs_planner::{Snapshot, TabId};
use agentic_tabs_protocol::calls::hub::Outcome;
use agentic_tabs_protocol::calls::panel::Perform;
use agentic_tabs_protocol::{Cause, ErrorCode, Fault};
use agentic_tabs_store::{OperationId, State};
use serde::Deserialize;

use super::headline::headline;
use crate::run::run;

/// Of each kind of exception, a notice names this many.
const MAX_LINES: usize = 5;

/// What the results of the commands that change tabs have in common.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Report {
    operation_id: Option<OperationId>,
    already_undone: bool,
    later_operation_ids: Vec<OperationId>,
    call_operation_ids: Vec<OperationId>,
    missing_count: usize,
    missing: Vec<Page>,
    not_restored_count: usize,
    not_restored: Vec<Page>,
    skipped_count: usize,
    skipped_tabs: Vec<Skipped>,
    not_restorable: Vec<TabId>,
    already_open_count: usize,
    changed_count: usize,
    navigated_count: usize,
    steps: Vec<Step>,
}

#[derive(Deserialize)]
struct Page {
    url: String,
    reason: String,
}

#[derive(Deserialize)]
struct Step {
    result: Option<Report>,
}

pub(super) async fn perform(
    cx: &Context,
    Perform { command, args }: Perform,
) -> Result<String, Fault> {
    describe(cx, run(cx, &command, args.get()).await).await
}

pub(super) async fn describe(
    cx: &Context,
    result: Result<Outcome, Fault>,
) -> Result<String, Fault> {
    let outcome = result.map_err(|fault| for_person(cx, fault))?;
    let mut report: Report = serde_json::from_str(outcome.data.get()).unwrap_or_default();
    let steps = std::mem::take(&mut report.steps).into_iter().filter_map(|step| step.result);
    let mut lines = Vec::new();
    for report in steps.chain([report]) {
        lines.extend(report.headline(cx)?);
        lines.extend(report.exceptions(cx).await);
    }
    Ok(if lines.is_empty() { outcome.text } else { lines.join("\n") })
}

fn for_person(cx: &Context, fault: Fault) -> Fault {
    let has_acted = cx.call().first_operation().is_some();
    let message = match (fault.code, fault.cause) {
        (_, Some(Cause::Cancelled)) => "Stopped. Undo takes back whatever was done by then.".into(),
        (ErrorCode::PlanStale, _) => "The tabs have changed since this plan was made, so nothing was applied. Review the fresh plan.".into(),
        (ErrorCode::PlanExpired, _) => "That plan has expired or been replaced. Nothing changed.".into(),
        (ErrorCode::Paused, _) if !has_acted => "Nothing changes tabs until you resume.".into(),
        // The first sentence has the cause, and the rest is advice for agents.
        _ if has_acted => {
            let cause = fault.message.split_inclusive(". ").next().unwrap_or_default();
            format!("{} It stopped part-way. History has what was done, and can undo it.", cause.trim())
        }
        _ => return fault,
    };
    Fault { message, details: None, ..fault }
}

impl Report {
    fn headline(&self, cx: &Context) -> Result<Option<String>, Fault> {
        let Some(id) = self.operation_id else { return Ok(None) };
        let entry = cx.store(|store| store.entry(id))?.filter(|entry| entry.state != State::Empty);
        let others =
            self.later_operation_ids.len() + self.call_operation_ids.len().saturating_sub(1);
        Ok(Some(match entry {
            _ if self.already_undone => "That was undone already.".into(),
            None => "Nothing changed.".into(),
            Some(entry) if others == 0 => format!("{}.", headline(cx, &entry)?.text),
            Some(entry) => {
                let later = text::count(others, "later change");
                format!("{}, with {later}.", headline(cx, &entry)?.text)
            }
        }))
    }

    async fn exceptions(&self, cx: &Context) -> Vec<String> {
        let page = |Page { url, reason }: &Page| format!("{} ({reason})", text::shorten(url, 100));
        let other =
            self.not_restored.iter().filter(|it| self.missing.iter().all(|m| m.url != it.url));
        let other: Vec<String> = other.map(page).collect();
        let other_count =
            self.not_restored_count.saturating_sub(self.not_restored.len()) + other.len();
        let tabs = self.known_tabs(cx).await;
        let title = |id: TabId| text::titles(tabs.tabs().find(|tab| tab.id == id));
        let skipped = |it: &Skipped| format!("{}: {}", title(it.tab_id), it.reason.in_words());
        let lists = [
            ("Not as it should be:", self.missing.iter().map(page).collect(), self.missing_count),
            ("Not restored:", other, other_count),
            ("Left open", self.skipped_tabs.iter().map(skipped).collect(), self.skipped_count),
            ("No undo can bring back", self.not_restorable.iter().copied().map(title).collect(), 0),
        ];
        let mut lines = Vec::new();
        for (label, items, total) in lists {
            lines.extend(items.iter().take(MAX_LINES).map(|item| format!("{label} {item}")));
            let more = total.max(items.len()) - items.len().min(MAX_LINES);
            lines.extend((more > 0).then(|| format!("and {more} more")));
        }
        let counts = [
            ("Open already", self.already_open_count),
            ("New or changed since the preview, and so not closed", self.changed_count),
            ("Showing another page by now", self.navigated_count),
        ];
        let counts = counts.into_iter().filter(|(_, count)| *count > 0);
        lines.extend(counts.map(|(label, n)| format!("{label}: {}.", text::count(n, "tab"))));
        lines
    }

    /// The open tabs and those of the operation's record, if it has any to name.
    async fn known_tabs(&self, cx: &Context) -> Snapshot {
        let mut known = Snapshot::default();
        for browser in cx.browsers().all().iter().filter(|_| !self.skipped_tabs.is_empty()) {
            known.windows.extend(browser.snapshot().await.unwrap_or_default().windows);
        }
        if let Some(id) = self.operation_id.filter(|_| !self.not_restorable.is_empty()) {
            let record = cx.store(|store| store.record(id)).unwrap_or_default();
            known.windows.extend(record.before.windows);
        }
        known
    }
}
