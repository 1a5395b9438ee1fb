//! A change to the browser's tabs: one at a time, and on disk before it starts.

mod arrange;
mod close;
mod open;

use std::time::Duration;

use agentic_tabs_planner::Record;
use agentic_tabs_protocol::calls::Call;
use agentic_tabs_protocol::{ErrorCode, Fault, Progress};
use agentic_tabs_store::{Entry, NewEntry, OperationId, State};
pub(crate) use close::{Closed, Doomed, SkipReason, Skipped};
pub(crate) use open::{NotRestored, should_sleep};
use tokio::sync::MutexGuard;

use crate::browsers::Browser;
use crate::clock::now;
use crate::context::Context;

const LOCK_WAIT: Duration = Duration::from_secs(30);

/// The right to change tabs. Take it before the snapshot that a change is based on.
pub(crate) struct Turn<'a> {
    cx: &'a Context,
    _lock: MutexGuard<'a, ()>,
}

/// A journaled change in progress.
pub(crate) struct Operation<'a> {
    pub(crate) id: OperationId,
    cx: &'a Context,
    browser: &'a Browser,
    record: Record,
    pub(crate) has_acted: bool,
    progress: Progress,
}

impl<'a> Turn<'a> {
    pub(crate) async fn take(cx: &'a Context) -> Result<Self, Fault> {
        let lock =
            tokio::time::timeout(LOCK_WAIT, cx.services.mutation.lock()).await.map_err(|_| {
                ErrorCode::Busy.fault(
                    "Another change to the tabs is still running. Nothing changed; retry shortly.",
                )
            })?;
        cx.stop_if_cancelled()?;
        Ok(Self { cx, _lock: lock })
    }

    /// Commits `record` to the journal, and only then runs `work`.
    pub(crate) async fn journaled<T>(
        &self,
        browser: &Browser,
        (command, undo_of): (&str, Option<OperationId>),
        record: Record,
        work: impl AsyncFnOnce(&mut Operation) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        let cx = self.cx;
        let (id, session) = (&browser.info.id, &browser.info.session);
        let entry = NewEntry {
            browser: id,
            session,
            client: &cx.client.name,
            command,
            started_at: now(),
            undo_of,
        };
        let id = cx
            .store(|store| store.begin(&entry, &record))
            .map_err(|fault| fault.and("The browser was not touched."))?;
        let progress = Progress { done: 0, total: 0, message: String::new() };
        let mut operation = Operation { id, cx, browser, record, has_acted: false, progress };

        let result = work(&mut operation).await;
        let state = match &result {
            _ if !operation.has_acted => State::Empty,
            Ok(_) => State::Done,
            Err(fault) if browser.peer.is_closed() || fault.code == ErrorCode::OutcomeUnknown => {
                State::Interrupted
            }
            Err(_) => State::Stopped,
        };
        // The record is safe already. Left as running, it reads as interrupted after a restart.
        if let Err(fault) = cx.store(|store| store.end(id, state)) {
            tracing::warn!(%id, code = %fault.code, "the end of an operation was not journaled");
        }
        result.map_err(|fault| match state {
            State::Empty => fault,
            _ => fault.and(format!("Operation {id} stopped part-way. {}", remedy(id, undo_of))),
        })
    }
}

impl Operation<'_> {
    /// Sends one change, unless the caller has cancelled.
    pub(crate) async fn send<C: Call>(&mut self, call: C) -> Result<C::Reply, Fault> {
        self.cx.stop_if_cancelled()?;
        self.has_acted = true;
        self.browser.change(call).await
    }

    fn save(&self) -> Result<(), Fault> {
        self.cx.store(|store| store.amend(self.id, &self.record))
    }

    fn expect(&mut self, steps: usize, message: &str) {
        self.progress.total = self.progress.done + steps as u32;
        message.clone_into(&mut self.progress.message);
    }

    fn advance(&mut self, steps: usize) {
        self.progress.done += steps as u32;
        self.cx.reporter.report(self.progress.clone());
    }
}

fn remedy(id: OperationId, undo_of: Option<OperationId>) -> String {
    match undo_of {
        Some(target) => format!("Undo operation {target} again to finish."),
        None => format!("No tab is lost: undo of operation {id} restores the start."),
    }
}

/// What to tell the person about an interrupted operation.
pub(crate) fn interruption(entry: &Entry) -> String {
    format!(
        "Operation {} ({}) was interrupted. {}",
        entry.id,
        entry.command,
        remedy(entry.id, entry.undo_of)
    )
}

pub(crate) fn verdict(verified: bool) -> &'static str {
    if verified { "verified" } else { "NOT verified: some tabs are out of place" }
}
