//! `do`: several commands in one call, all checked before the first runs.

mod step;
mod transcript;

use std::time::{Duration, Instant};

use agentic_tabs_planner::TabId;
use agentic_tabs_protocol::{ErrorCode, Fault, Progress};
use schemars::JsonSchema;
use serde::Deserialize;
use step::{RawStep, Step};
use transcript::Transcript;

use crate::catalog::{Command, Effect, Role};
use crate::context::Context;
use crate::page;
use crate::settings::Preset;
use crate::tabs::invalid;

const MAX_STEPS: usize = 100;
/// No step starts later than this, so that even a slow last one ends before the call's deadline.
const LAST_START: Duration = Duration::from_secs(120);

/// How the step that is running fits in its batch.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Pace {
    /// It reports all that changed.
    #[default]
    Full,
    /// Another action follows in the same tab, and will report for both.
    Brief,
    /// It finds its target and stops.
    Rehearsal,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Do {
    /// Default: the tab last used
    tab_id: Option<TabId>,
    steps: Vec<RawStep>,
    #[serde(default)]
    dry_run: bool,
}

impl Do {
    /// The call's tab goes to each step that takes one, until a step opens or names another.
    fn steps(&self) -> Result<Vec<Step>, Fault> {
        if self.steps.is_empty() {
            return Err(invalid("Pass at least one step."));
        }
        if self.steps.len() > MAX_STEPS {
            let text = format!("A call has at most {MAX_STEPS} steps. Nothing ran. Split it.");
            return Err(ErrorCode::LimitExceeded.fault(text));
        }
        let mut tab = self.tab_id;
        let read = |(at, raw): (usize, &RawStep)| {
            let step = Step::read(raw, tab).map_err(|fault| refused(at, fault))?;
            if step.moves_on() {
                tab = None;
            }
            Ok(step)
        };
        self.steps.iter().enumerate().map(read).collect()
    }
}

fn refused(at: usize, fault: Fault) -> Fault {
    Fault { message: format!("No step ran. Step {}: {}", at + 1, fault.message), ..fault }
}

impl Command for Do {
    const NAME: &'static str = "do";
    const SUMMARY: &'static str = "Run steps in a background tab; returns what changed. Actions wait for their target. \
        do: open_tab, navigate, click, type, select, check, press, scroll, wait_for, read, screenshot, or any command in browser_help.";
    const EXAMPLE: &'static str = r#"{"steps": [{"do": "type", "target": "Email", "value": "a@example.com"}, {"do": "click", "target": "Save"}]}"#;
    const EFFECT: Effect = Effect::Destroy;
    // Each step passes the gate by itself.
    const NEEDS: Preset = Preset::ReadOnly;
    type Output = Transcript;

    async fn run(self, cx: &Context) -> Result<Transcript, Fault> {
        let steps = self.steps()?;
        for (at, step) in steps.iter().enumerate() {
            cx.permissions.check(step.command).map_err(|fault| refused(at, fault))?;
        }
        let result = if self.dry_run { rehearse(cx, &steps).await } else { run(cx, &steps).await };
        cx.set_pace(Pace::Full);
        result
    }
}

async fn run(cx: &Context, steps: &[Step]) -> Result<Transcript, Fault> {
    let mut transcript = Transcript::new(steps, false);
    let started = Instant::now();
    for (at, step) in steps.iter().enumerate() {
        let goes_on = steps.get(at + 1).is_some_and(|next| next.continues(step));
        cx.set_pace(if goes_on { Pace::Brief } else { Pace::Full });
        let ran = match cx.stop_if_cancelled() {
            Ok(()) if started.elapsed() > LAST_START => Err(ErrorCode::Timeout
                .fault("The call has run for two minutes. Send the rest in another.")),
            Ok(()) => cx.run(step.command, step.args()).await,
            Err(cancelled) => Err(cancelled),
        };
        match ran {
            Ok(outcome) => transcript.ran(step, outcome),
            Err(fault) => {
                let shows_page = step.command.role == Role::Acts && is_about_the_page(fault.code);
                let view = if shows_page { page::glance(cx).await } else { None };
                return Err(transcript.failed(step, fault, view));
            }
        }
        let (done, total) = (at as u32 + 1, steps.len() as u32);
        cx.reporter.report(Progress { done, total, message: step.command.name.to_owned() });
    }
    Ok(transcript)
}

/// Whether the step got as far as its tab, so that a look at the page may explain the failure.
fn is_about_the_page(code: ErrorCode) -> bool {
    use ErrorCode::{Ambiguous, CommandFailed, InvalidArgument, NotFound, SecretField, Timeout};
    matches!(code, Ambiguous | CommandFailed | InvalidArgument | NotFound | SecretField | Timeout)
}

/// Finds each action's target in the page as it is now. A miss is no failure, since an earlier
/// step might have brought the target about.
async fn rehearse(cx: &Context, steps: &[Step]) -> Result<Transcript, Fault> {
    let mut transcript = Transcript::new(steps, true);
    let mut has_page = true;
    cx.set_pace(Pace::Rehearsal);
    for step in steps {
        has_page &= step.command.role != Role::Opens;
        if !has_page || step.command.role != Role::Acts {
            transcript.noted(step, "Valid.".to_owned());
            continue;
        }
        match cx.run(step.command, step.args()).await {
            Ok(outcome) => transcript.ran(step, outcome),
            Err(fault) => transcript.noted(step, format!("As the page is now: {fault}")),
        }
    }
    Ok(transcript)
}
