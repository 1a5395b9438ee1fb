//! What a client is doing, so that the person can see it and stop it.

use std::sync::Mutex;

use agentic_tabs_bridge::lock;
use tokio_util::sync::CancellationToken;

/// A client's [state](crate::Client::state).
#[derive(Default)]
pub struct Activity(Mutex<State>);

#[derive(Default)]
struct State {
    /// Oldest first, so that a step comes after its batch.
    running: Vec<(u64, &'static str, CancellationToken)>,
    begun: u64,
    last: Option<&'static str>,
}

/// The command counts as running until this drops.
pub(crate) struct Running<'a> {
    activity: &'a Activity,
    number: u64,
}

impl Activity {
    pub(crate) fn begin(&self, command: &'static str, cancel: &CancellationToken) -> Running<'_> {
        let state = &mut *lock(&self.0);
        state.begun += 1;
        state.running.push((state.begun, command, cancel.clone()));
        state.last = Some(command);
        Running { activity: self, number: state.begun }
    }

    pub fn running(&self) -> Option<&'static str> {
        lock(&self.0).running.last().map(|(_, command, _)| *command)
    }

    /// The command that began last.
    pub fn last(&self) -> Option<&'static str> {
        lock(&self.0).last
    }

    /// Cancels every running command, as its caller could.
    pub fn cancel(&self) {
        lock(&self.0).running.iter().for_each(|(.., cancel)| cancel.cancel());
    }
}

impl Drop for Running<'_> {
    fn drop(&mut self) {
        lock(&self.activity.0).running.retain(|(number, ..)| *number != self.number);
    }
}
