//! Steps that are checked together and run in turn, for `do`, `repeat` and `flow_run` alike.

use agentic_tabs_planner::TabId;
use agentic_tabs_protocol::calls::hub::Outcome;
use agentic_tabs_protocol::{ErrorCode, Fault, Progress};

use super::step::Step;
use super::{MAX_STEPS, Pace, RawStep, Transcript, perform};
use crate::catalog::Role;
use crate::context::Context;
use crate::page;
use crate::tabs::invalid;

pub(crate) struct Batch {
    pub(super) steps: Vec<Step>,
    /// Only the last step reports changes, since nobody is there to react to the others.
    terse: bool,
}

impl Batch {
    /// `tab` goes to each step that takes one, until a step opens or names another.
    pub(crate) fn read(steps: &[RawStep], mut tab: Option<TabId>) -> Result<Self, Fault> {
        if steps.is_empty() {
            return Err(invalid("Pass at least one step."));
        }
        if steps.len() > MAX_STEPS {
            let text = format!("A call has at most {MAX_STEPS} steps. Nothing ran. Split it.");
            return Err(ErrorCode::LimitExceeded.fault(text));
        }
        let read = |(at, raw): (usize, &RawStep)| -> Result<Step, Fault> {
            let step = Step::read(raw, tab).map_err(|fault| Self::refused(at, fault))?;
            if step.moves_on() {
                tab = None;
            }
            Ok(step)
        };
        Ok(Self {
            steps: steps.iter().enumerate().map(read).collect::<Result<_, _>>()?,
            terse: false,
        })
    }

    pub(crate) fn refused(at: usize, fault: Fault) -> Fault {
        const OPENING: &str = "No step ran. Step";
        let message = match fault.message.strip_prefix(OPENING) {
            Some(inner) => format!("{OPENING} {}, its step{inner}", at + 1),
            None => format!("{OPENING} {}: {}", at + 1, fault.message),
        };
        Fault { message, ..fault }
    }

    pub(crate) fn terse(self) -> Self {
        Self { terse: true, ..self }
    }

    pub(crate) fn permit(&self, cx: &Context) -> Result<(), Fault> {
        let mut steps = self.steps.iter().enumerate();
        steps.try_for_each(|(at, step)| step.permit(cx).map_err(|fault| Self::refused(at, fault)))
    }

    pub(crate) async fn run(&self, cx: &Context) -> Result<Transcript, Fault> {
        let mut transcript = Transcript::new(&self.steps, false);
        for (at, step) in self.steps.iter().enumerate() {
            let next = self.steps.get(at + 1);
            let goes_on = next.is_some_and(|next| self.terse || next.continues(step));
            match take(cx, step, if goes_on { Pace::Brief } else { Pace::Full }).await {
                Ok(outcome) => transcript.ran(step, outcome),
                Err(fault) => {
                    let view = view(cx, step, &fault).await;
                    return Err(transcript.failed(step, fault, view));
                }
            }
            let (done, total) = (at as u32 + 1, self.steps.len() as u32);
            cx.reporter.report(Progress { done, total, message: step.command.name.to_owned() });
        }
        Ok(transcript)
    }

    /// Finds each action's target in the page as it is now. A miss is no failure, since an earlier
    /// step might have brought the target about.
    pub(crate) async fn rehearse(&self, cx: &Context) -> Transcript {
        let mut transcript = Transcript::new(&self.steps, true);
        let mut has_page = true;
        for step in &self.steps {
            has_page &= step.command.role != Role::Opens;
            if !has_page || step.command.role == Role::Other {
                transcript.noted(step, "Valid.".to_owned());
                continue;
            }
            match take(cx, step, Pace::Rehearsal).await {
                Ok(outcome) => transcript.ran(step, outcome),
                Err(fault) => transcript.noted(step, format!("As the page is now: {fault}")),
            }
        }
        transcript
    }
}

/// Runs one step, if the call is still wanted and has time for it.
pub(super) async fn take(cx: &Context, step: &Step, pace: Pace) -> Result<Outcome, Fault> {
    cx.stop_if_cancelled()?;
    if cx.course().is_late() {
        let text = "The call has run for two minutes. Send the rest in another.";
        return Err(ErrorCode::Timeout.fault(text));
    }
    let outer = cx.pace();
    cx.set_pace(pace);
    let result = perform(cx, step.command, step.args()).await;
    cx.set_pace(outer);
    result
}

/// A look at the page, if the step got as far as its tab and so that may explain the failure.
pub(super) async fn view(cx: &Context, step: &Step, fault: &Fault) -> Option<String> {
    use ErrorCode::{CommandFailed, NotFound, Timeout};
    // Other errors say all there is to know, as does one that lists what a list offers.
    let needs_page = matches!(fault.code, CommandFailed | NotFound | Timeout)
        && !fault.message.contains("Its options:");
    if step.command.role != Role::Acts || !needs_page {
        return None;
    }
    let tab = cx.course().scene.tab?;
    page::glance(cx, tab).await.map(|reading| reading.to_string())
}
