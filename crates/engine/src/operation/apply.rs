//! Drives the planner's apply machine, with the journal, the guards and the browser.

use std::collections::HashSet;

use agentic_tabs_planner::{
    Answer, Applied, Apply, CloseTarget, Misuse, NotApplied, SpareReason, Spared, Step,
};
use agentic_tabs_protocol::calls::tabs::OpenReason;
use agentic_tabs_protocol::{ErrorCode, Fault};
use agentic_tabs_store::OperationId;

use super::{
    ARRANGING, CLOSING, Finished, Guards, Intent, MutationGuard, Operation, SkipReason, Skipped,
    TabToClose, Verdict, planner_fault,
};
use crate::browsers::{Browser, BrowserState};

/// A plan that was applied.
pub struct AppliedPlan {
    /// What the machine did.
    pub applied: Applied,
    /// Its spared duplicates, with the reasons that only the hub knows.
    pub skipped: Vec<Skipped>,
    /// The browser at the last look.
    pub now: BrowserState,
}

impl MutationGuard<'_> {
    /// Runs `apply`, which has seen `now` and been approved, as one journaled operation. `id` names
    /// the operation to resume, if any. It is set once the journal has the entry, even if a later
    /// step fails.
    pub async fn apply(
        &self,
        browser: &Browser,
        command: &'static str,
        id: &mut Option<OperationId>,
        apply: &mut Apply<'_>,
        now: BrowserState,
    ) -> Result<Finished<AppliedPlan>, Fault> {
        let Some(Step::Journal(checkpoint)) = apply.step() else {
            return Err(planner_fault(Misuse::WrongAnswer));
        };
        let (record, details) = (checkpoint.record.clone(), checkpoint.details.clone());
        let intent =
            Intent { command, undo_of: None, resumes: *id, record, details, summary: None };
        let work = async |operation: &mut Operation| {
            *id = Some(operation.id);
            apply.answer(Answer::Done).map_err(planner_fault)?;
            operation.drive(apply, now).await
        };
        self.run_journaled(browser, intent, work).await
    }
}

impl Operation<'_> {
    async fn drive(
        &mut self,
        apply: &mut Apply<'_>,
        mut now: BrowserState,
    ) -> Result<(AppliedPlan, Verdict), Fault> {
        let mut skipped = Vec::new();
        while let Some(step) = apply.step() {
            let before = apply.progress();
            let message = if matches!(step, Step::Close(_)) { CLOSING } else { ARRANGING };
            let answer = match step {
                Step::Look => {
                    now = self.fresh_state().await?;
                    Answer::Seen(&now.snapshot, &now.facts)
                }
                Step::Journal(checkpoint) => {
                    self.record.clone_from(&checkpoint.record);
                    self.details.clone_from(&checkpoint.details);
                    self.save().map(|()| Answer::Done)?
                }
                Step::Perform(action) => self.perform(action).await?,
                Step::CheckWork(targets) => self.check_work(targets, &now, &mut skipped).await?,
                Step::Close(targets) => self.close_targets(targets, &mut skipped).await?,
                _ => Answer::Refused,
            };
            apply.answer(answer).map_err(planner_fault)?;
            self.report_progress(before, apply.progress(), message);
        }

        match apply.outcome() {
            Ok(applied) => {
                let verdict = self.verdict(&applied.verification, &now);
                let skipped = all_skipped(&applied.spared, skipped);
                Ok((AppliedPlan { applied, skipped, now }, verdict))
            }
            Err(NotApplied::NotArranged(found)) => Err(not_arranged(&self.verdict(&found, &now))),
            Err(error) => Err(planner_fault(error)),
        }
    }

    async fn check_work(
        &self,
        targets: &[CloseTarget],
        now: &BrowserState,
        skipped: &mut Vec<Skipped>,
    ) -> Result<Answer<'static>, Fault> {
        let tabs = targets.iter().map(|target| &target.tab).collect();
        let (clean, guarded) =
            Guards::default().partition_closable(self.cx, self.browser, &now.facts, tabs).await?;
        skipped.extend(guarded);
        Ok(Answer::Clean(clean.iter().map(|closable| closable.tab.id).collect()))
    }

    async fn close_targets(
        &mut self,
        targets: &[CloseTarget],
        skipped: &mut Vec<Skipped>,
    ) -> Result<Answer<'static>, Fault> {
        let batch: Vec<TabToClose> = (targets.iter())
            .map(|target| TabToClose {
                tab: &target.tab,
                keeper: target.keeper.as_ref(),
                recheck: true,
            })
            .collect();
        let mut spared = Vec::new();
        for (tab, reason) in self.send_close(&batch, false).await? {
            skipped.push(Skipped { tab_id: tab, reason: reason.into() });
            let reason = match reason {
                OpenReason::Prompting => SpareReason::Prompting,
                _ => SpareReason::Refused,
            };
            spared.push(Spared { tab, reason });
        }
        Ok(Answer::LeftOpen(spared))
    }
}

/// The tabs that the machine spared by its own guards, followed by `ours`.
fn all_skipped(spared: &[Spared], ours: Vec<Skipped>) -> Vec<Skipped> {
    let explained: HashSet<_> = ours.iter().map(|skip| skip.tab_id).collect();
    let others = spared.iter().filter(|spared| !explained.contains(&spared.tab));
    let others =
        others.map(|spared| Skipped { tab_id: spared.tab, reason: skip_reason(spared.reason) });
    others.chain(ours).collect()
}

fn skip_reason(reason: SpareReason) -> SkipReason {
    match reason {
        SpareReason::Navigated => SkipReason::UrlChanged,
        SpareReason::Pinned => SkipReason::Pinned,
        SpareReason::Audible => SkipReason::Audible,
        SpareReason::Loading => SkipReason::Loading,
        SpareReason::Protected => SkipReason::Denied,
        SpareReason::Shared => SkipReason::Shared,
        SpareReason::Posted => SkipReason::NotRestorable,
        SpareReason::Unsaved => SkipReason::Unsaved,
        _ => SkipReason::Changed,
    }
}

fn not_arranged(verdict: &Verdict) -> Fault {
    let mut fault = ErrorCode::VerificationFailed.fault(format!(
        "Even after a repair, the tabs are not as planned, so no duplicate was closed.\n{}Applying the same planId again finishes with the tabs that are open, and reopens none.",
        verdict.missing_lines()
    ));
    fault.details = serde_json::value::to_raw_value(verdict).ok();
    fault
}
