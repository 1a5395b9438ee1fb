//! Makes an agent's apply or close wait for the person, when the settings ask for that.
//!
//! A command calls [`Context::require_approval`] before it changes anything. Without approval that
//! fails, so the command unwinds and holds no lock. A task then waits for the person, and runs the
//! command afresh for exactly the tabs that they saw. The task outlives a call that has to answer
//! first, and the same call again collects its outcome.

use std::sync::{Mutex, MutexGuard};
use std::time::Duration;

use agentic_tabs_bridge::lock;
use agentic_tabs_planner::Tab;
use agentic_tabs_protocol::calls::Capability;
use agentic_tabs_protocol::calls::hub::Outcome;
use agentic_tabs_protocol::{Cause, ErrorCode, Fault, Progress};
use serde_json::{Map, Value, json};
use tokio::sync::watch;
use tokio::time::{Instant, interval, sleep_until};
use tokio_util::sync::CancellationToken;

use super::context::cancelled;
use super::requests::{ApprovalScope, Asker, Grant, MAX_REQUESTS};
use super::{Context, Engine, Entry, Purpose};
use crate::clock::now;
use crate::matching::bare;

/// Many clients give up on a call after 60 s, and would then be wrong about what became of it.
const ANSWER_WITHIN: Duration = Duration::from_secs(40);
/// How long a request waits, and how long its outcome then waits to be collected.
const LIFETIME: Duration = Duration::from_secs(600);
/// Progress keeps a client from giving up, and restores the badge of a restarted extension.
const REMIND_EVERY: Duration = Duration::from_secs(5);

/// What one run of a command has asked for, and what it was given.
#[derive(Default)]
struct Approval {
    wanted: Mutex<Option<ApprovalScope>>,
    granted: Mutex<Option<ApprovalScope>>,
    pinned: Mutex<Map<String, Value>>,
}

/// A client's commands that await approval, or whose outcome it has yet to collect.
#[derive(Default)]
struct DeferredCommands(Mutex<Vec<Deferred>>);

#[derive(Clone)]
struct Deferred {
    command: &'static Entry,
    args: Value,
    /// What the command took its arguments to mean, which must not drift while it waits.
    pinned: Map<String, Value>,
    stage: watch::Receiver<Stage>,
    /// Ends the wait.
    withdraw: CancellationToken,
    asker: Asker,
}

#[derive(Clone)]
enum Stage {
    Waiting,
    Running,
    /// The person has answered, and this is what came of it.
    Answered(Result<Outcome, Fault>, Instant),
    /// It ended unanswered, so the same call asks anew.
    Withdrawn(Fault),
}

impl Context {
    pub(super) fn needs_approval(&self) -> bool {
        self.permissions.needs_approval() && !self.is_person()
    }

    /// Fails unless the command may go on to its `purpose`, closing these tabs at these URLs.
    pub fn require_approval<'a>(
        &self,
        browsers: &[&str],
        purpose: Purpose,
        closing: impl IntoIterator<Item = &'a Tab>,
    ) -> Result<(), Fault> {
        let closing: Vec<&Tab> = closing.into_iter().collect();
        // Nobody is asked to approve what the policy forbids.
        if !closing.is_empty() {
            self.require(Capability::Close).map_err(|fault| fault.and("Nothing changed."))?;
        }
        let Approval { wanted, granted, .. } = self.state();
        if !self.needs_approval()
            || (purpose == Purpose::Close && closing.is_empty())
            || lock(granted).as_ref().is_some_and(|scope| scope.covers(&purpose, &closing))
        {
            return Ok(());
        }
        let closing = closing.into_iter().cloned().collect();
        let browsers = browsers.iter().map(|&name| name.to_owned()).collect();
        *lock(wanted) = Some(ApprovalScope { purpose, browsers, closing });
        Err(ErrorCode::Denied.fault("This needs the person's approval."))
    }

    /// Says what an argument that may have been left out turned out to be, such as the tab last
    /// used. If the command has to wait for approval, it then runs with this value.
    pub fn pin_argument(&self, name: &str, value: impl Into<Value>) {
        lock(&self.state::<Approval>().pinned).insert(name.to_owned(), value.into());
    }

    /// Whether a command of this client awaits approval, or has an outcome that it has not seen.
    pub fn has_uncollected_approval(&self) -> bool {
        !self.client.state::<DeferredCommands>().live().is_empty()
    }

    pub(super) async fn run_with_approval(
        &self,
        command: &'static Entry,
        args: Value,
    ) -> Result<Outcome, Fault> {
        let deferred = match self.find_deferred(command, &args) {
            Some(deferred) => deferred,
            None => match self.attempt(command, &args).await {
                Ok(result) => return self.audited(command, &args, result).await,
                Err(scope) => self.defer(command, args, scope),
            },
        };
        self.collect(deferred).await
    }

    fn find_deferred(&self, command: &Entry, args: &Value) -> Option<Deferred> {
        let current = self.engine.claims.current(&self.client).map(|tab| Value::from(tab.0));
        let names_tab =
            args.as_object().is_some_and(|args| args.keys().any(|key| bare(key) == "tabid"));
        // The same words may mean another tab by now.
        let means_the_same = |deferred: &Deferred| {
            names_tab
                || current.is_none()
                || deferred.pinned.get("tabId").is_none_or(|tab| Some(tab) == current.as_ref())
        };
        let all = self.client.state::<DeferredCommands>().live();
        all.iter()
            .find(|it| it.command.name == command.name && it.args == *args && means_the_same(it))
            .cloned()
    }

    /// Runs the command to its end, or to the point where it needs approval.
    async fn attempt(
        &self,
        command: &Entry,
        args: &Value,
    ) -> Result<Result<Outcome, Fault>, ApprovalScope> {
        lock(&self.state::<Approval>().pinned).clear();
        let result = (command.run)(self, args.clone()).await;
        match lock(&self.state::<Approval>().wanted).take() {
            Some(scope) if result.is_err() => Err(scope),
            _ => Ok(result),
        }
    }

    fn defer(&self, command: &'static Entry, args: Value, scope: ApprovalScope) -> Deferred {
        let (stage, receiver) = watch::channel(Stage::Waiting);
        let after = |wait: Duration| now() + wait.as_secs() as i64;
        let asker = Asker {
            client: self.client.name.clone(),
            command: command.name,
            leaves_at: (!self.is_patient)
                .then(|| after(ANSWER_WITHIN.saturating_sub(self.started().elapsed()))),
            expires_at: after(LIFETIME),
            cancel: self.reporter.cancellation().clone(),
        };
        let deferred = Deferred {
            command,
            args,
            pinned: lock(&self.state::<Approval>().pinned).clone(),
            stage: receiver,
            withdraw: CancellationToken::new(),
            asker,
        };
        self.client.state::<DeferredCommands>().add(deferred.clone());
        let (cx, own) = (self.refreshed(), deferred.clone());
        lock(&cx.sites).append(&mut lock(&self.sites));
        self.engine
            .tasks
            .spawn(async move { stage.send_replace(cx.await_person(&own, scope, &stage).await) });
        deferred
    }

    /// Asks the person and runs the command; and asks again if the tabs have changed meanwhile.
    async fn await_person(
        &self,
        deferred: &Deferred,
        mut scope: ApprovalScope,
        stage: &watch::Sender<Stage>,
    ) -> Stage {
        let (command, args) = (deferred.command, &deferred.pinned_args());
        loop {
            let Grant { scope: seen, result: to_person } =
                match self.ask_person(deferred, scope).await {
                    Ok(grant) => grant,
                    Err(fault) => {
                        self.audit(command.name, Some(&fault));
                        return match fault.cause {
                            Some(Cause::Declined) => Stage::Answered(Err(fault), Instant::now()),
                            _ => Stage::Withdrawn(fault),
                        };
                    }
                };
            stage.send_replace(Stage::Running);
            let cx = self.refreshed();
            *lock(&cx.state::<Approval>().granted) = Some(seen);
            let _running = cx.note_running(command);
            let attempt = match cx.act_as(command) {
                Ok(()) => cx.attempt(command, args).await,
                Err(fault) => Ok(Err(fault)),
            };
            scope = match attempt {
                Ok(result) => {
                    let result = cx.audited(command, args, result).await;
                    drop(to_person.send(result.clone()));
                    return Stage::Answered(result, Instant::now());
                }
                Err(wider) => wider,
            };
            let text = "The tabs have changed meanwhile. Look at the new request.";
            drop(to_person.send(Err(ErrorCode::TabChanged.fault(text))));
            stage.send_replace(Stage::Waiting);
        }
    }

    async fn ask_person(&self, deferred: &Deferred, scope: ApprovalScope) -> Result<Grant, Fault> {
        let engine = &*self.engine;
        let (id, mut answer) = engine.approvals.add(deferred.asker.clone(), scope)?;
        let mut reminders = interval(REMIND_EVERY);
        let result = loop {
            tokio::select! {
                biased;
                () = self.reporter.abandoned() => break Err(cancelled()),
                () = deferred.withdraw.cancelled() => break Err(cancelled()),
                answer = &mut answer => break answer.map_err(|_| declined()),
                () = engine.stopping.cancelled() => break Err(ErrorCode::Busy.fault(
                    "The hub is stopping, so the request for approval is withdrawn. Nothing changed; retry.",
                )),
                () = sleep_until(self.started() + LIFETIME) => break Err(ErrorCode::Timeout.fault(
                    "This needs the person's approval, and none came in ten minutes. Nothing \
                     changed. Ask them to open the dashboard from the extension's popup, then retry.",
                )),
                _ = reminders.tick() => update_badges(engine),
            }
        };
        engine.approvals.take(&id);
        update_badges(engine);
        result
    }

    /// Waits for the outcome for as long as this call may.
    async fn collect(&self, mut deferred: Deferred) -> Result<Outcome, Fault> {
        let is_from_earlier = matches!(*deferred.stage.borrow(), Stage::Answered(..));
        let mut reminders = interval(REMIND_EVERY);
        let mut progress = Progress {
            done: 0,
            total: LIFETIME.div_duration_f32(REMIND_EVERY) as u32 + 1,
            message: "Waiting for the person's approval in the Agentic Tabs dashboard".into(),
        };
        loop {
            let stage = deferred.stage.borrow_and_update().clone();
            let is_waiting = matches!(stage, Stage::Waiting);
            match stage {
                Stage::Answered(result, _) => {
                    // An outcome that nobody has heard of stays to be collected.
                    if !self.reporter.is_abandoned() {
                        self.client.state::<DeferredCommands>().remove(&deferred);
                    }
                    return if is_from_earlier { as_earlier(result) } else { result };
                }
                Stage::Withdrawn(fault) => return Err(fault),
                Stage::Waiting | Stage::Running => {}
            }
            tokio::select! {
                biased;
                changed = deferred.stage.changed() => changed.map_err(|_| crashed())?,
                () = self.reporter.cancellation().cancelled(), if !deferred.asker.cancel.is_cancelled() => deferred.asker.cancel.cancel(),
                () = self.reporter.abandoned(), if !deferred.withdraw.is_cancelled() => deferred.withdraw.cancel(),
                () = sleep_until(self.started() + ANSWER_WITHIN), if is_waiting && !self.is_patient => {
                    return Err(still_waiting());
                }
                _ = reminders.tick(), if is_waiting || self.is_patient => {
                    progress.done += 1;
                    self.reporter.report(progress.clone());
                }
            }
        }
    }
}

impl Deferred {
    fn pinned_args(&self) -> Value {
        let mut args = self.args.as_object().cloned().unwrap_or_default();
        if self.pinned.is_empty() || !(self.args.is_object() || self.args.is_null()) {
            return self.args.clone();
        }
        args.retain(|key, _| self.pinned.keys().all(|name| bare(name) != bare(key)));
        args.into_iter().chain(self.pinned.clone()).collect()
    }
}

impl DeferredCommands {
    fn live(&self) -> MutexGuard<'_, Vec<Deferred>> {
        let mut all = lock(&self.0);
        all.retain(|deferred| match &*deferred.stage.borrow() {
            Stage::Waiting | Stage::Running => deferred.stage.has_changed().is_ok(),
            Stage::Answered(_, at) => at.elapsed() < LIFETIME,
            Stage::Withdrawn(_) => false,
        });
        all
    }

    fn add(&self, deferred: Deferred) {
        let mut all = lock(&self.0);
        all.insert(0, deferred);
        all.truncate(2 * MAX_REQUESTS);
    }

    fn remove(&self, deferred: &Deferred) {
        lock(&self.0).retain(|other| !other.stage.same_channel(&deferred.stage));
    }
}

fn update_badges(engine: &Engine) {
    let count = engine.approvals.view(<[_]>::len);
    for browser in engine.browsers.all() {
        tokio::spawn(browser.note_waiting(count));
    }
}

/// The caller may have meant a new call, so it is told that this is not one.
fn as_earlier(result: Result<Outcome, Fault>) -> Result<Outcome, Fault> {
    let notice =
        "This is the outcome of your earlier call, which waited for approval. Nothing ran now.";
    result.map(|outcome| outcome.with_notice(notice)).map_err(|fault| fault.and(notice))
}

fn declined() -> Fault {
    let text = "The person declined this. Nothing changed. Ask them before you try again.";
    ErrorCode::Denied.fault(text).because(Cause::Declined)
}

fn crashed() -> Fault {
    ErrorCode::OutcomeUnknown.fault("The command ended abnormally. `history` shows how far it got.")
}

fn still_waiting() -> Fault {
    let mut fault = ErrorCode::Timeout.fault(
        "stillWaiting: this needs the person's approval, and runs as soon as they give it. Ask them \
         to open the dashboard from the extension's popup. For the outcome, send the same call again; \
         browser_do resumes at this step. A flow or a repeat would start over, so there send this step alone.",
    ).because(Cause::AwaitingApproval);
    fault.details = serde_json::value::to_raw_value(&json!({"stillWaiting": true})).ok();
    fault
}
