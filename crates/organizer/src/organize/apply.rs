//! `apply_organization`

use std::sync::atomic::Ordering;

use agentic_tabs_bridge::lock;
use agentic_tabs_engine::operation::{AppliedPlan, Closed, Finished, MutationGuard, planner_fault};
use agentic_tabs_engine::{
    Advice, Browser, BrowserState, Command, Context, Effect, Preset, Purpose, Which, outcome, text,
};
use agentic_tabs_planner::{Answer, Apply, Change, NotApplied, OrganizePlan, Step, TabId};
use agentic_tabs_protocol::{ErrorCode, Fault};
use agentic_tabs_store::OperationId;
use schemars::JsonSchema;
use serde::Deserialize;

use super::plan::prepare;
use super::plans::{Attempt, OnChange, Pending};
use super::preview::{Page, Preview};
use super::report::Report;
use super::{Plans, remember};
use crate::project;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct ApplyOrganization {
    plan_id: String,
    on_change: Option<OnChange>,
}

impl Command for ApplyOrganization {
    const NAME: &'static str = "apply_organization";
    const SUMMARY: &'static str = "Apply a plan that the user approved, and verify it. If tabs changed since, returns a fresh plan instead.";
    const EXAMPLE: &'static str = r#"{"planId": "p1a2b3c4d"}"#;
    const EFFECT: Effect = Effect::Destroy;
    const NEEDS: Preset = Preset::Organize;
    const ERRORS: &'static [ErrorCode] =
        &[ErrorCode::PlanExpired, ErrorCode::PlanStale, ErrorCode::VerificationFailed];
    const JOURNALED: bool = true;
    const IDEMPOTENT: bool = true;
    const ADVICE: Option<Advice<Self::Output>> =
        Some(|it| [it.verdict.advice(), it.closed.advice()].concat());
    type Output = Report;

    async fn run(self, cx: &Context) -> Result<Report, Fault> {
        project::catch_up(cx).await;
        let guard = MutationGuard::acquire(cx).await?;
        let pending = cx.engine.state::<Plans>().get(&self.plan_id)?;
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
        let now = guard.fresh_state(&browser).await?;
        let mut operation_id = None;
        let apply = match unfinished_attempt(cx, &guard, &browser, &pending)? {
            Some(Attempt { id, checkpoint }) => {
                operation_id = Some(id);
                Apply::resuming(&pending.plan, checkpoint)
            }
            None => Apply::new(&pending.plan),
        };
        let mut apply =
            apply.adapting(self.on_change.unwrap_or(pending.terms.on_change) == OnChange::Adapt);
        apply.answer(Answer::Seen(&now.snapshot, &now.facts)).map_err(planner_fault)?;
        if let Err(NotApplied::Stale(changes)) = apply.outcome() {
            return Err(stale(cx, &browser, &pending, now, &changes).await);
        }

        // It may have been found stale before, and the person must see it to approve it.
        pending.is_outdated.store(false, Ordering::Relaxed);
        if let Some(Step::Approve(copies)) = apply.step() {
            let copies = copies.iter().map(|copy| &copy.tab);
            cx.require_approval(&[&browser.name], Purpose::Apply(pending.id.clone()), copies)?;
            apply.answer(Answer::Done).map_err(planner_fault)?;
        }

        let finished = guard.apply(&browser, Self::NAME, &mut operation_id, &mut apply, now).await;
        *lock(&pending.attempt) = operation_id
            .zip(apply.checkpoint())
            .map(|(id, checkpoint)| Attempt::new(id, checkpoint));
        let mut report = report(cx, &pending.plan, finished?);
        report.person_edits.clone_from(&pending.terms.edits);
        let id = OperationId(report.operation_id);
        report.project_count = update_projects(cx, id, &pending).map_err(|fault| {
            fault.and(format!("The plan was applied (operation {id}), but no project was saved."))
        })?;
        match report.verdict.can_be_finished() {
            true => Ok(report),
            false => Ok(pending.report.get_or_init(|| report).clone()),
        }
    }
}

/// Returns how many projects were remembered, if any were to be.
fn update_projects(
    cx: &Context,
    id: OperationId,
    pending: &Pending,
) -> Result<Option<usize>, Fault> {
    project::follow_renames(cx, id, &pending.terms.renames)?;
    if !pending.terms.remember {
        return Ok(None);
    }
    let projects = remember::projects_of(&pending.plan);
    project::remember(cx, id, &projects).map(|()| Some(projects.len()))
}

/// The plan's earlier attempt, if it is the browser's latest operation and fell short.
fn unfinished_attempt(
    cx: &Context,
    guard: &MutationGuard,
    browser: &Browser,
    pending: &Pending,
) -> Result<Option<Attempt>, Fault> {
    let latest = guard.unfinished(browser)?.map(|entry| entry.id);
    let Some(mut attempt) = lock(&pending.attempt).clone().filter(|a| Some(a.id) == latest) else {
        return Ok(None);
    };
    attempt.checkpoint.record = cx.store(|store| store.record(attempt.id))?;
    attempt.checkpoint.details = cx.store(|store| store.details(attempt.id))?;
    Ok(Some(attempt))
}

fn report(cx: &Context, plan: &OrganizePlan, finished: Finished<AppliedPlan>) -> Report {
    let AppliedPlan { applied, skipped, now } = finished.value;
    let (planned, open) = (plan.basis.index(), now.snapshot.index());
    let closed = applied.closed.iter().filter_map(|tab| Some(planned.get(tab)?.1));
    let url_of = |tab: TabId| {
        let (_, seen) = open.get(&tab).or(planned.get(&tab))?;
        Some(seen.url.as_str()).filter(|url| !cx.permissions.hides(url))
    };
    Report {
        operation_id: finished.id.0,
        verdict: finished.verdict,
        unchanged: applied.unchanged,
        window_id: applied.windows.first().copied().unwrap_or_default(),
        window_ids: match &applied.windows[..] {
            [_] if plan.request.merges_windows() => Vec::new(),
            windows => {
                windows.iter().copied().filter(|id| now.snapshot.window(*id).is_some()).collect()
            }
        },
        tab_count: match plan.request.merges_windows() {
            true => applied.tab_count,
            false => planned.keys().filter(|tab| open.contains_key(tab)).count(),
        },
        closes_only_copies: plan.closing.is_empty(),
        moved_count: applied.moved_count,
        closed: Closed::new(closed, &skipped, &now.facts),
        ..Report::of_changes(&applied.changes, url_of)
    }
}

/// Says what changed, and carries a fresh plan from the same arguments.
async fn stale(
    cx: &Context,
    browser: &Browser,
    pending: &Pending,
    now: BrowserState,
    changes: &[Change],
) -> Fault {
    pending.is_outdated.store(true, Ordering::Relaxed);
    let changes = text::some_of(changes, 8, "; ");
    let mut fault = ErrorCode::PlanStale.fault(format!(
        "Since the plan was made, {changes}. Nothing was applied. To apply it all the same, closing no tab that is new or changed, pass onChange: \"adapt\"."
    ));
    let request = pending.plan.request.clone().without_missing(&now.facts.movable(&now.snapshot));
    match prepare(cx, pending.terms.clone(), browser, now, request)
        .await
        .map(|fresh| cx.engine.state::<Plans>().add(fresh))
        .and_then(|fresh| outcome(&Preview::of(&fresh, Page::default()).with_edits_of(pending)))
    {
        Ok(fresh) => {
            fault.details = Some(fresh.data);
            fault.and(format!(
                "Or show this fresh plan, and apply it once approved.\n{}",
                fresh.text
            ))
        }
        Err(_) => fault.and("Or plan again."),
    }
}
