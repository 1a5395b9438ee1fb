//! A change to the browser's tabs: one at a time, on disk before it starts, and checked at its end.

mod apply;
mod arrange;
mod close;
mod close_tabs;
mod file;
mod guards;
mod intent;
mod open;
mod report;
mod verify;

use std::collections::HashMap;
use std::fmt::Display;
use std::time::Duration;

use agentic_tabs_planner::{self as planner, Arrange, Record, RecordDetails, WindowId};
use agentic_tabs_protocol::calls::{BrowserCall, TabKey};
use agentic_tabs_protocol::{ErrorCode, Fault, Progress};
use agentic_tabs_store::{Entry, NewEntry, OperationId, State};
pub use apply::AppliedPlan;
pub use close_tabs::{CloseOptions, CloseReport, close_tabs};
pub use file::Filing;
pub use guards::{Guards, TabToClose};
pub use intent::Intent;
pub use open::{NotRestored, OpenEvent, PageEntry, should_sleep};
pub use report::{Closed, SkipReason, Skipped};
use tokio::sync::MutexGuard;
pub use verify::{Missing, Verdict, is_same_page};

use crate::browsers::{Browser, BrowserState, DEADLINE};
use crate::clock::now;
use crate::gate::Context;

const LOCK_WAIT: Duration = Duration::from_secs(30);
const ARRANGING: &str = "Arranging tabs";
const CLOSING: &str = "Closing tabs";
const UNTOUCHED: &str = "The browser was not touched.";

/// The right to change tabs. Take it before the look that a change is based on.
pub struct MutationGuard<'a> {
    cx: &'a Context,
    _lock: MutexGuard<'a, ()>,
}

/// A journaled change in progress.
pub struct Operation<'a> {
    id: OperationId,
    cx: &'a Context,
    browser: &'a Browser,
    record: Record,
    details: RecordDetails,
    /// All that its steps have done, as the reply will claim it.
    claim: verify::Claim,
    arrange: Arrange,
    /// The blank tab that each new window was opened around.
    blank_tabs: HashMap<WindowId, TabKey>,
    has_acted: bool,
    progress: Progress,
}

/// An operation that ran to its end.
pub struct Finished<T> {
    pub id: OperationId,
    pub value: T,
    pub verdict: Verdict,
    pub has_acted: bool,
}

impl<'a> MutationGuard<'a> {
    pub async fn acquire(cx: &'a Context) -> Result<Self, Fault> {
        let lock = match cx.engine.mutation.try_lock() {
            Ok(lock) => lock,
            Err(_) => {
                let waited = tokio::time::timeout(LOCK_WAIT, cx.engine.mutation.lock()).await;
                // A caller that has given up meanwhile takes it that nothing changed.
                cx.stop_if_abandoned()?;
                waited.map_err(|_| {
                    ErrorCode::Busy.fault(
                        "Another change to the tabs is still running. Nothing changed; retry shortly.",
                    )
                })?
            }
        };
        cx.stop_if_cancelled()?;
        Ok(Self { cx, _lock: lock })
    }

    /// The browser as it is now, fit to be journaled.
    pub async fn fresh_state(&self, browser: &Browser) -> Result<BrowserState, Fault> {
        let state = self.cx.state_of(browser).await?;
        state.unstored.clone().map_or(Ok(state), |fault| Err(fault.and(UNTOUCHED)))
    }

    /// The browser's latest operation, if it fell short and the same call could go on with it.
    pub fn unfinished(&self, browser: &Browser) -> Result<Option<Entry>, Fault> {
        let latest = self.cx.store(|store| store.latest(&browser.info.id))?;
        Ok(latest.filter(|entry| {
            entry.session == browser.info.session
                && entry.undone_by.is_none()
                && (entry.state != State::Done || entry.cause.is_some())
        }))
    }

    /// Commits `intent` to the journal, runs `work`, and checks the browser against what it did.
    pub async fn journaled<T>(
        &self,
        browser: &Browser,
        mut intent: Intent,
        work: impl AsyncFnOnce(&mut Operation) -> Result<T, Fault>,
    ) -> Result<Finished<T>, Fault> {
        if intent.resumes.is_none() {
            intent.record.omit_distant_tabs(&mut intent.details);
        }
        let verified = async |operation: &mut Operation| {
            let value = work(operation).await?;
            Ok((value, operation.verify().await?))
        };
        self.run_journaled(browser, intent, verified).await
    }

    /// Like `journaled`, for `work` that ends with its own check of the browser.
    async fn run_journaled<T>(
        &self,
        browser: &Browser,
        intent: Intent,
        work: impl AsyncFnOnce(&mut Operation) -> Result<(T, Verdict), Fault>,
    ) -> Result<Finished<T>, Fault> {
        let (cx, undo_of, is_new) = (self.cx, intent.undo_of, intent.resumes.is_none());
        let mut operation = self.begin(browser, intent).map_err(|fault| fault.and(UNTOUCHED))?;
        let id = operation.id;
        let result = work(&mut operation).await;

        let has_acted = operation.has_acted;
        let (state, cause) = match &result {
            Ok((_, verdict)) if !has_acted => (State::Empty, verdict.cause()),
            Err(_) if !has_acted => (State::Empty, None),
            Ok((_, verdict)) if verdict.can_be_finished() => (State::Stopped, verdict.cause()),
            Ok((_, verdict)) => (State::Done, verdict.cause()),
            Err(fault) if is_interruption(browser, fault) => {
                (State::Interrupted, Some(cause(fault)))
            }
            Err(fault) => (State::Stopped, Some(cause(fault))),
        };
        // Left as running on disk, it reads as interrupted after a restart.
        if let Err(fault) = cx.store(|store| store.end(id, state, cause)) {
            tracing::warn!(%id, code = %fault.code, "the end of an operation was not journaled");
        }
        let entry = cx.store(|store| store.entry(id)).ok().flatten();
        if is_new && entry.map_or(has_acted, |entry| entry.state != State::Empty) {
            cx.call().note_operation(id);
        }
        match result {
            Ok((value, verdict)) => Ok(Finished { id, value, verdict, has_acted }),
            Err(fault) if !has_acted => Err(fault),
            Err(fault) => Err(operation
                .name_unopened(fault)
                .and(format!("Operation {id} stopped part-way. {}", remedy(id, undo_of)))),
        }
    }

    fn begin<'b>(&'b self, browser: &'b Browser, intent: Intent) -> Result<Operation<'b>, Fault> {
        let cx = self.cx;
        let Intent { command, undo_of, resumes, record, details, summary } = intent;
        let entry = NewEntry {
            browser: &browser.info.id,
            session: &browser.info.session,
            client: &cx.client.name,
            command,
            started_at: now(),
            undo_of,
            first_of_call: cx.call().first_operation(),
        };
        let id = cx.store(|store| match resumes {
            Some(id) => store.resume(id, &record, &details).map(|()| id),
            None => store.begin(&entry, &record, &details),
        })?;
        // The history has a plainer headline for an operation without one.
        summary.iter().for_each(|summary| drop(cx.store(|store| store.summarize(id, summary))));
        Ok(Operation {
            id,
            cx,
            browser,
            record,
            details,
            claim: verify::Claim::default(),
            arrange: Arrange::default(),
            blank_tabs: HashMap::new(),
            has_acted: resumes.is_some(),
            progress: Progress { done: 0, total: 0, message: String::new() },
        })
    }
}

impl Operation<'_> {
    pub fn id(&self) -> OperationId {
        self.id
    }

    /// Notes that it has changed stored data, and so can be undone even if it touches no tab.
    pub fn note_stored_change(&mut self) {
        self.has_acted = true;
    }

    /// The browser as it is now.
    pub async fn fresh_state(&self) -> Result<BrowserState, Fault> {
        let state = self.cx.state_of(self.browser).await?;
        state.unstored.clone().map_or(Ok(state), Err)
    }

    /// Sends one change, unless the caller has cancelled.
    async fn send<C: BrowserCall>(&mut self, call: C) -> Result<C::Reply, Fault> {
        self.cx.stop_if_cancelled()?;
        self.has_acted = true;
        self.cx.change_in_operation(self.browser, call, DEADLINE).await
    }

    /// Like `send`, but a refusal is left for the final check to find.
    async fn send_unless_refused<C: BrowserCall>(
        &mut self,
        call: C,
    ) -> Result<Option<C::Reply>, Fault> {
        match self.send(call).await {
            Err(fault) if is_refusal(&fault) => self.cx.stop_if_cancelled().map(|()| None),
            result => result.map(Some),
        }
    }

    fn save(&self) -> Result<(), Fault> {
        self.cx.store(|store| store.amend(self.id, &self.record, &self.details))
    }

    fn expect(&mut self, steps: usize, message: &str) {
        self.progress.total = self.progress.done + steps as u32;
        message.clone_into(&mut self.progress.message);
    }

    fn advance(&mut self, steps: usize) {
        self.progress.done += steps as u32;
        self.cx.reporter.report(self.progress.clone());
    }

    /// Reports the work that one step of a machine did, if any.
    fn report_progress(
        &mut self,
        before: planner::Progress,
        after: planner::Progress,
        message: &str,
    ) {
        if after.done > before.done {
            self.expect(before.total - before.done, message);
            self.advance(after.done - before.done);
        }
    }
}

/// For an error of the planner's machines, which means a bug here or an impossible snapshot.
pub fn planner_fault(error: impl Display) -> Fault {
    ErrorCode::CommandFailed.fault(format!("The tabs could not be arranged: {error}."))
}

/// Whether the browser refused a call because the person has changed something.
fn is_refusal(fault: &Fault) -> bool {
    matches!(fault.code, ErrorCode::NotFound | ErrorCode::CommandFailed)
}

fn is_interruption(browser: &Browser, fault: &Fault) -> bool {
    !browser.is_connected()
        || matches!(fault.code, ErrorCode::OutcomeUnknown | ErrorCode::StorageFailed)
}

/// Other messages can name tabs, which not every reader of the history may see.
fn cause(fault: &Fault) -> String {
    match fault.code {
        ErrorCode::StorageFailed => fault.to_string(),
        code => code.to_string(),
    }
}

fn remedy(id: OperationId, undo_of: Option<OperationId>) -> String {
    match undo_of {
        Some(target) => format!("Undo operation {target} again to finish."),
        None => {
            format!("An undo of operation {id} restores the start, and reopens any tab that went.")
        }
    }
}

/// What to tell the person about an interrupted operation.
pub fn interruption(entry: &Entry) -> String {
    let cause = entry.cause.as_ref().map(|cause| format!(" by {}", cause.trim_end_matches('.')));
    format!(
        "Operation {} ({}) was interrupted{}. {}",
        entry.id,
        entry.command,
        cause.unwrap_or_default(),
        remedy(entry.id, entry.undo_of)
    )
}
