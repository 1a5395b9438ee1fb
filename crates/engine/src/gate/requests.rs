//! The requests that await the person's approval, as the dashboard sees and answers them.

use std::collections::HashSet;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU32, Ordering};

use agentic_tabs_bridge::lock;
use agentic_tabs_planner::Tab;
use agentic_tabs_protocol::calls::hub::Outcome;
use agentic_tabs_protocol::{ErrorCode, Fault};
use agentic_tabs_store::OperationId;
use tokio::sync::oneshot;
use tokio_util::sync::CancellationToken;

pub(super) const MAX_REQUESTS: usize = 16;

/// What a command does, besides closing tabs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Purpose {
    Close,
    Apply(String),
    Undo(OperationId),
}

/// What the person is asked to approve.
#[derive(Clone, Debug)]
pub struct ApprovalScope {
    pub purpose: Purpose,
    /// The names of the browsers that it changes.
    pub browsers: Vec<String>,
    pub closing: Vec<Tab>,
}

/// The person's yes.
pub(super) struct Grant {
    /// What they saw, which is their own version of a plan that they edited.
    pub(super) scope: ApprovalScope,
    /// Carries the command's result back to them.
    pub(super) result: oneshot::Sender<Result<Outcome, Fault>>,
}

/// Who asks for approval, and for how long. Times are in seconds since 1970.
#[derive(Clone)]
pub struct Asker {
    pub client: String,
    pub command: &'static str,
    /// When its call ends unanswered, unless it waits to the end.
    pub leaves_at: Option<i64>,
    pub expires_at: i64,
    /// Stops the command, also once it is approved.
    pub cancel: CancellationToken,
}

/// Dropping it declines it.
pub struct ApprovalRequest {
    pub id: String,
    pub asker: Asker,
    pub scope: ApprovalScope,
    approve: oneshot::Sender<Grant>,
}

#[derive(Default)]
pub struct ApprovalRequests {
    waiting: Mutex<Vec<ApprovalRequest>>,
    count: AtomicU32,
}

impl ApprovalScope {
    pub(super) fn covers(&self, purpose: &Purpose, closing: &[&Tab]) -> bool {
        let seen: HashSet<_> = self.closing.iter().map(|tab| (tab.id, &tab.url)).collect();
        (*purpose == Purpose::Close || *purpose == self.purpose)
            && closing.iter().all(|tab| seen.contains(&(tab.id, &tab.url)))
    }
}

impl ApprovalRequest {
    /// Whether `id` is its own, or that of the plan that it would apply.
    pub fn is_named(&self, id: &str) -> bool {
        self.id == id || matches!(&self.scope.purpose, Purpose::Apply(plan) if plan == id)
    }

    /// Lets the call go on, and gives what came of it.
    pub fn approve(self) -> impl Future<Output = Result<Outcome, Fault>> {
        let (sender, result) = oneshot::channel();
        drop(self.approve.send(Grant { scope: self.scope, result: sender }));
        let gone = || ErrorCode::NotFound.fault("The agent no longer waits. Nothing changed.");
        async move { result.await.unwrap_or_else(|_| Err(gone())) }
    }
}

impl ApprovalRequests {
    pub fn view<T>(&self, look: impl FnOnce(&[ApprovalRequest]) -> T) -> T {
        look(&lock(&self.waiting))
    }

    /// Has all that wait to apply the plan `old` ask for `new` instead, which closes these tabs.
    pub fn follow_edit(&self, old: &str, new: &str, closing: &[Tab]) {
        let old = Purpose::Apply(old.to_owned());
        for request in lock(&self.waiting).iter_mut().filter(|it| it.scope.purpose == old) {
            request.scope.purpose = Purpose::Apply(new.to_owned());
            request.scope.closing = closing.to_vec();
        }
    }

    /// Takes the request with this id, or all that wait to apply the plan with this id.
    pub fn take(&self, id: &str) -> Vec<ApprovalRequest> {
        lock(&self.waiting).extract_if(.., |request| request.is_named(id)).collect()
    }

    /// Adds a request. Returns its id, and where the answer will come.
    pub(super) fn add(
        &self,
        asker: Asker,
        scope: ApprovalScope,
    ) -> Result<(String, oneshot::Receiver<Grant>), Fault> {
        let mut waiting = lock(&self.waiting);
        if waiting.len() == MAX_REQUESTS {
            return Err(ErrorCode::Busy.fault(format!(
                "{MAX_REQUESTS} calls await the person's approval. Nothing changed; retry later."
            )));
        }
        // With the time in it, so that a click on an earlier hub's request approves nothing.
        let number = self.count.fetch_add(1, Ordering::Relaxed);
        let id = format!("r{}-{number}", jiff::Timestamp::now().as_millisecond());
        let (approve, answer) = oneshot::channel();
        waiting.push(ApprovalRequest { id: id.clone(), asker, scope, approve });
        Ok((id, answer))
    }
}
