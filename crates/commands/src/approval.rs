//! Makes an agent's apply or close wait for the person, when the settings ask for that.
//!
//! A command calls [`Context::clear`] before it changes anything. Without approval that fails, so
//! the command unwinds and holds no lock while the gate waits. The gate then runs it afresh, cleared
//! for exactly the tabs that the person saw. `Operation::close` makes the same check, so a command
//! that forgets to ask still closes nothing.

use std::collections::HashSet;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

use agentic_tabs_bridge::lock;
use agentic_tabs_planner::Tab;
use agentic_tabs_protocol::calls::hub::Outcome;
use agentic_tabs_protocol::calls::tabs::NoteWaiting;
use agentic_tabs_protocol::{ErrorCode, Fault, Progress};
use agentic_tabs_store::OperationId;
use serde_json::Value;
use tokio::sync::oneshot;
use tokio::time::{Instant, interval, sleep_until};

use crate::Services;
use crate::browsers::Browser;
use crate::catalog::Entry;
use crate::context::Context;

/// Short enough that the last step of a batch still ends before the call's deadline.
const PATIENCE: Duration = Duration::from_secs(120);
/// Progress keeps a client from giving up, and restores the badge of a restarted extension.
const REMIND_EVERY: Duration = Duration::from_secs(5);
const MAX_REQUESTS: usize = 16;

/// What a command does, besides closing tabs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Act {
    Close,
    Apply(String),
    Undo(OperationId),
}

/// What the person is asked to approve.
#[derive(Clone, Debug)]
pub(crate) struct Wish {
    pub(crate) act: Act,
    pub(crate) browser: String,
    pub(crate) closing: Vec<Tab>,
}

/// One call's dealings with the person.
#[derive(Default)]
pub(crate) struct Consent {
    wanted: Option<Wish>,
    granted: Option<Wish>,
}

/// Carries the text of an approved command's result back to the person.
type Receipt = oneshot::Sender<Result<String, Fault>>;

pub(crate) struct Request {
    pub(crate) id: String,
    pub(crate) client: String,
    pub(crate) command: &'static str,
    pub(crate) wish: Wish,
    /// Dropped to decline.
    approve: oneshot::Sender<Receipt>,
}

/// The requests of the calls that are waiting now.
#[derive(Default)]
pub(crate) struct Requests {
    waiting: Mutex<Vec<Request>>,
    count: AtomicU32,
}

impl Wish {
    fn covers(&self, act: &Act, closing: &[&Tab]) -> bool {
        let seen: HashSet<_> = self.closing.iter().map(|tab| (tab.id, &tab.url)).collect();
        (*act == Act::Close || *act == self.act)
            && closing.iter().all(|tab| seen.contains(&(tab.id, &tab.url)))
    }
}

impl Request {
    /// Lets the call go on, and gives what came of it.
    pub(crate) fn approve(self) -> impl Future<Output = Result<String, Fault>> {
        let (receipt, result) = oneshot::channel();
        drop(self.approve.send(receipt));
        let gone = || ErrorCode::NotFound.fault("The agent no longer waits. Nothing changed.");
        async move { result.await.unwrap_or_else(|_| Err(gone())) }
    }
}

impl Requests {
    pub(crate) fn view<T>(&self, look: impl FnOnce(&[Request]) -> T) -> T {
        look(&lock(&self.waiting))
    }

    /// Takes the request with this id, or all that wait to apply the plan with this id.
    pub(crate) fn take(&self, id: &str) -> Vec<Request> {
        let plan = Act::Apply(id.to_owned());
        let is_meant = |request: &mut Request| request.id == id || request.wish.act == plan;
        lock(&self.waiting).extract_if(.., is_meant).collect()
    }
}

impl Context {
    pub(crate) fn needs_approval(&self) -> bool {
        self.permissions.needs_approval() && !self.is_person()
    }

    /// Clears `act`, and the closing of these tabs while they show these URLs.
    pub(crate) fn clear<'a>(
        &self,
        browser: &Browser,
        act: Act,
        closing: impl IntoIterator<Item = &'a Tab>,
    ) -> Result<(), Fault> {
        let closing: Vec<&Tab> = closing.into_iter().collect();
        let mut consent = lock(&self.consent);
        if !self.needs_approval()
            || (act == Act::Close && closing.is_empty())
            || consent.granted.as_ref().is_some_and(|wish| wish.covers(&act, &closing))
        {
            return Ok(());
        }
        let closing = closing.into_iter().cloned().collect();
        consent.wanted = Some(Wish { act, browser: browser.name.clone(), closing });
        Err(ErrorCode::Denied.fault("This needs the person's approval."))
    }

    /// Runs a command, and again each time that the person approves what it stopped at.
    pub(crate) async fn run_approved(
        &self,
        command: &Entry,
        args: Value,
    ) -> Result<Outcome, Fault> {
        let deadline = Instant::now() + PATIENCE;
        let mut receipt: Option<Receipt> = None;
        loop {
            let result = (command.run)(self, args.clone()).await;
            let wanted = std::mem::take(&mut *lock(&self.consent)).wanted;
            if let Some(receipt) = receipt.take() {
                drop(receipt.send(
                    match (&result, &wanted) {
                        (Ok(outcome), _) => Ok(outcome.text.clone()),
                        (Err(fault), None) => Err(fault.clone()),
                        (Err(_), Some(_)) => {
                            Err(
                                ErrorCode::TabChanged.fault(
                                    "The tabs have changed meanwhile. Look at the new request.",
                                ),
                            )
                        }
                    },
                ));
            }
            let Some(wish) = wanted.filter(|_| result.is_err()) else { return result };
            receipt = Some(self.ask(command, wish.clone(), deadline).await?);
            lock(&self.consent).granted = Some(wish);
        }
    }

    async fn ask(&self, command: &Entry, wish: Wish, deadline: Instant) -> Result<Receipt, Fault> {
        let (approve, mut answer) = oneshot::channel();
        let requests = &self.services.requests;
        // With the time in it, so that a click on an earlier hub's request approves nothing.
        let number = requests.count.fetch_add(1, Ordering::Relaxed);
        let id = format!("r{}-{number}", jiff::Timestamp::now().as_millisecond());
        let _withdrawal = Withdrawal(&self.services, &id);
        {
            let mut waiting = lock(&requests.waiting);
            if waiting.len() == MAX_REQUESTS {
                return Err(ErrorCode::Busy.fault(format!(
                    "{MAX_REQUESTS} calls await the person's approval. Nothing changed; retry later."
                )));
            }
            let (id, client) = (id.clone(), self.client.name.clone());
            waiting.push(Request { id, client, command: command.name, wish, approve });
        }

        let mut reminders = interval(REMIND_EVERY);
        let mut progress = Progress {
            done: 0,
            total: PATIENCE.div_duration_f32(REMIND_EVERY) as u32 + 1,
            message: "Waiting for the person's approval in the Agentic Tabs dashboard".into(),
        };
        loop {
            tokio::select! {
                biased;
                () = self.reporter.cancellation().cancelled() => self.stop_if_cancelled()?,
                answer = &mut answer => return answer.map_err(|_| ErrorCode::Denied.fault(
                    "The person declined this. Nothing changed. Ask them before you try again.",
                )),
                () = sleep_until(deadline) => return Err(ErrorCode::Timeout.fault(
                    "This needs the person's approval, and none came in two minutes. Nothing \
                     changed. Ask them to open the dashboard from the extension's popup, then retry.",
                )),
                _ = reminders.tick() => {
                    self.reporter.report(progress.clone());
                    progress.done += 1;
                    tell_browsers(&self.services);
                }
            }
        }
    }
}

/// Takes a request off the dashboard, however its wait ends.
struct Withdrawal<'a>(&'a Services, &'a str);

impl Drop for Withdrawal<'_> {
    fn drop(&mut self) {
        self.0.requests.take(self.1);
        tell_browsers(self.0);
    }
}

fn tell_browsers(services: &Services) {
    let count = services.requests.view(<[Request]>::len);
    for browser in services.browsers.all() {
        tokio::spawn(async move { browser.peer.call(&NoteWaiting { count }, REMIND_EVERY).await });
    }
}
