//! Waiting for a page to turn, so that a `repeat` neither reads it twice nor clicks ahead of it.

use std::ops::Range;
use std::time::{Duration, Instant};

use agentic_tabs_protocol::Fault;
use agentic_tabs_protocol::calls::hub::Outcome;
use serde::Deserialize;

use super::Pace;
use super::batch::take;
use super::step::Step;
use crate::catalog::{Command, Role};
use crate::context::Context;
use crate::page::WaitFor;

pub(super) const PATIENCE: Duration = Duration::from_secs(10);
const FIRST_PAUSE: Duration = Duration::from_millis(50);
const LONGEST_PAUSE: Duration = Duration::from_secs(1);
const READS: &[&str] = &["read", "snapshot", "extract_text", "find"];

/// Watches the first reads of a round, if the round also acts.
pub(super) struct Turn<'a> {
    steps: &'a [Step],
    reads: Range<usize>,
    /// What those reads last gave.
    seen: Vec<String>,
}

impl<'a> Turn<'a> {
    pub(super) async fn watch(cx: &Context, steps: &'a [Step]) -> Self {
        let is_read = |step: &Step| READS.contains(&step.command.name);
        let acts =
            |step: &Step| step.command.role != Role::Other && step.command.name != WaitFor::NAME;
        let start = steps.iter().position(is_read).filter(|_| steps.iter().any(acts));
        let start = start.unwrap_or(steps.len());
        let count = steps[start..].iter().take_while(|step| is_read(step)).count();
        let mut turn = Self { steps, reads: start..start + count, seen: Vec::new() };
        // A round that acts before it reads must change what is there already.
        let before = &steps[..start];
        if before.iter().any(acts) && before.iter().all(|step| step.command.role != Role::Opens) {
            turn.seen = turn.look(cx).await.unwrap_or_default();
        }
        turn
    }

    /// Whether step `at` may run. If it is the first read, this waits for it to have news.
    pub(super) async fn has_come(&mut self, cx: &Context, at: usize) -> bool {
        if at != self.reads.start || self.seen.is_empty() {
            return true;
        }
        let seen = std::mem::take(&mut self.seen);
        let (started, mut pause) = (Instant::now(), FIRST_PAUSE);
        // A read that fails is left for the step itself to wait out or report.
        while self.look(cx).await.is_ok_and(|now| now == seen) {
            if started.elapsed() >= PATIENCE {
                return false;
            }
            tokio::time::sleep(pause).await;
            pause = (pause * 2).min(LONGEST_PAUSE);
        }
        true
    }

    pub(super) fn ran(&mut self, at: usize, outcome: &Outcome) {
        if self.reads.contains(&at) {
            self.seen.push(content(outcome));
        }
    }

    async fn look(&self, cx: &Context) -> Result<Vec<String>, Fault> {
        let mut now = Vec::new();
        for step in &self.steps[self.reads.clone()] {
            now.push(content(&aside(cx, step).await?));
        }
        Ok(now)
    }
}

/// Without the title and the URL, which an app changes before its list has come.
fn content(outcome: &Outcome) -> String {
    #[derive(Deserialize)]
    struct Reading {
        text: String,
    }
    let reading = serde_json::from_str::<Reading>(outcome.data.get());
    reading.map_or_else(|_| outcome.text.clone(), |reading| reading.text)
}

/// Runs a check that is no step of the round.
pub(super) async fn aside(cx: &Context, step: &Step) -> Result<Outcome, Fault> {
    let round = cx.course().round.replace(Vec::new());
    let checked = take(cx, step, Pace::Brief).await;
    cx.course().round = round;
    checked
}
