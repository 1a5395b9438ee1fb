//! `apply_organization`

use std::collections::HashSet;
use std::fmt;
use std::sync::atomic::Ordering;

use agentic_tabs_planner::{Change, Plan, Record, Snapshot, Tab, TabId, WindowId};
use agentic_tabs_protocol::{ErrorCode, Fault};
use agentic_tabs_store::OperationId;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::plan::prepare;
use super::plans::Pending;
use super::preview::Preview;
use crate::approval::Act;
use crate::browsers::{Browser, Which};
use crate::catalog::{Command, Effect, outcome};
use crate::context::Context;
use crate::operation::{self, Closed, Doomed, Operation, SkipReason, Skipped, Turn};
use crate::paging::is_default;
use crate::settings::Preset;
use crate::tabs::Guards;
use crate::text::{self, count};

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct ApplyOrganization {
    plan_id: String,
}

#[derive(Clone, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Report {
    operation_id: u32,
    verified: bool,
    /// The tabs were in order already, so there is nothing to undo.
    #[serde(skip_serializing_if = "is_default")]
    unchanged: bool,
    window_id: WindowId,
    tab_count: usize,
    moved_count: usize,
    #[serde(flatten)]
    closed: Closed,
}

impl Command for ApplyOrganization {
    const NAME: &'static str = "apply_organization";
    const SUMMARY: &'static str = "Apply a plan that the user approved, and verify it. If tabs changed since, returns a fresh plan instead.";
    const EXAMPLE: &'static str = r#"{"planId": "p1a2b3c4d"}"#;
    const EFFECT: Effect = Effect::Destroy;
    const NEEDS: Preset = Preset::Organize;
    const ERRORS: &'static [ErrorCode] = &[
        ErrorCode::PlanExpired,
        ErrorCode::PlanStale,
        ErrorCode::VerificationFailed,
        ErrorCode::Busy,
        ErrorCode::StorageFailed,
        ErrorCode::OutcomeUnknown,
    ];
    type Output = Report;

    async fn run(self, cx: &Context) -> Result<Report, Fault> {
        let turn = Turn::take(cx).await?;
        let pending = cx.services.plans.get(&self.plan_id)?;
        if let Some(report) = pending.report.get() {
            let entry = cx.store(|store| store.entry(OperationId(report.operation_id)))?;
            if entry.is_some_and(|entry| entry.undone_by.is_some()) {
                let text = "This plan was applied, and then undone. Nothing changed. Plan again.";
                return Err(ErrorCode::PlanExpired.fault(text));
            }
            return Ok(report.clone());
        }
        let browser =
            cx.browsers().one(Which { name: Some(&pending.browser), ..Which::default() }).await?;
        let now = browser.snapshot().await?;
        let plan = &pending.plan;
        let changes = plan.changes(&cx.workable(now.clone()));
        if !changes.is_empty() {
            return Err(stale(cx, &browser, &pending, now, &changes).await);
        }
        let planned = plan.basis.index();
        let copies = plan.duplicates.iter().map(|copy| planned[&copy.tab].1);
        cx.clear(&browser, Act::Apply(pending.id.clone()), copies)?;

        let record = Record::new(&now, plan.basis.tabs().map(|tab| tab.id));
        let work =
            async |operation: &mut Operation| carry_out(operation, cx, &browser, plan, now).await;
        let report = turn.journaled(&browser, (Self::NAME, None), record, work).await?;
        Ok(pending.report.get_or_init(|| report).clone())
    }
}

async fn carry_out(
    operation: &mut Operation<'_>,
    cx: &Context,
    browser: &Browser,
    plan: &Plan,
    now: Snapshot,
) -> Result<Report, Fault> {
    let mut layout = plan.layout(&now, &HashSet::new());
    let arranged = operation.arrange(now, &mut layout).await?;
    if !arranged.mismatches.is_empty() {
        let wrong = text::some_of(&arranged.mismatches, 5, "; ");
        return Err(ErrorCode::VerificationFailed
            .fault(format!("Even after a repair, {wrong}. No duplicate was closed. Plan again.")));
    }

    let (doomed, mut skipped) = closable(cx, browser, plan, &arranged.snapshot).await?;
    let chosen: Vec<&Tab> = doomed.iter().map(|doomed| doomed.tab).collect();
    skipped.extend(operation.close(&arranged.snapshot, doomed, false).await?);

    // Spared copies join their keepers. Moving a tab would dismiss its "Leave site?", so that waits.
    let spared = skipped
        .iter()
        .filter(|skip| skip.reason != SkipReason::LeaveSitePrompt)
        .map(|skip| skip.tab_id);
    let now = browser.snapshot().await?;
    let window_id = layout.windows[0].id;
    let mut layout = plan.layout(&now, &spared.collect());
    (layout.windows[0].id, layout.windows[0].active) = (window_id, None);
    let settled = operation.arrange(now, &mut layout).await?;

    let placed: HashSet<TabId> = layout.tabs().collect();
    Ok(Report {
        operation_id: operation.id.0,
        verified: settled.mismatches.is_empty(),
        unchanged: !operation.has_acted,
        window_id: layout.windows[0].id.unwrap_or_default(),
        tab_count: placed.len(),
        moved_count: arranged
            .moved
            .union(&settled.moved)
            .filter(|tab| placed.contains(tab))
            .count(),
        closed: Closed::new(chosen, &skipped),
    })
}

/// The duplicates that are still safe to close, each with the URLs that the plan saw.
async fn closable<'a>(
    cx: &Context,
    browser: &Browser,
    plan: &'a Plan,
    now: &Snapshot,
) -> Result<(Vec<Doomed<'a>>, Vec<Skipped>), Fault> {
    let (planned, open) = (plan.basis.index(), now.index());
    let mut skipped = Vec::new();
    let mut quiet = Vec::new();
    for &(_, tab) in plan.duplicates.iter().filter_map(|copy| open.get(&copy.tab)) {
        let guards = [
            (tab.pinned, SkipReason::Pinned),
            (tab.audible, SkipReason::Audible),
            (tab.loading, SkipReason::Loading),
        ];
        match guards.iter().find(|(applies, _)| *applies) {
            Some(&(_, reason)) => skipped.push(Skipped { tab_id: tab.id, reason }),
            None => quiet.push(tab),
        }
    }
    let (clean, edited) =
        Guards { allow_unsaved: false, by_id: false }.sift(cx, browser, quiet).await?;
    skipped.extend(edited);
    let clean: HashSet<TabId> = clean.iter().map(|tab| tab.id).collect();
    let doomed = plan.duplicates.iter().filter(|copy| clean.contains(&copy.tab));
    Ok((
        doomed
            .map(|copy| Doomed { tab: planned[&copy.tab].1, keeper: Some(planned[&copy.keeper].1) })
            .collect(),
        skipped,
    ))
}

/// Says what changed, and carries a fresh plan from the same arguments.
async fn stale(
    cx: &Context,
    browser: &Browser,
    pending: &Pending,
    now: Snapshot,
    changes: &[Change],
) -> Fault {
    pending.is_stale.store(true, Ordering::Relaxed);
    let changes = text::some_of(changes, 8, "; ");
    let mut fault = ErrorCode::PlanStale
        .fault(format!("Since the plan was made, {changes}. Nothing was applied."));
    let request = pending.plan.request.clone().without_missing(&cx.workable(now.clone()));
    match prepare(cx, &pending.author, browser, now, request)
        .await
        .and_then(|fresh| outcome(&Preview::of(&fresh, 0)))
    {
        Ok(fresh) => {
            fault.details = Some(fresh.data);
            fault.and(format!("Show this fresh plan, and apply it once approved.\n{}", fresh.text))
        }
        Err(_) => fault.and("Plan again."),
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.unchanged {
            writeln!(f, "Nothing changed: window {} is in order already.", self.window_id)?;
            return self.closed.fmt(f);
        }
        writeln!(
            f,
            "Applied (operation {}), {}. Window {} has {} in order: {} moved, {} closed.",
            self.operation_id,
            operation::verdict(self.verified),
            self.window_id,
            count(self.tab_count, "tab"),
            self.moved_count,
            count(self.closed.closed_count, "duplicate"),
        )?;
        self.closed.fmt(f)
    }
}
