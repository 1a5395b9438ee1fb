//! Follows the events, across pauses and restarts of the hub.

use std::time::Duration;

use agentic_tabs_bridge::Watch;
use agentic_tabs_protocol::calls::hub::Outcome;
use agentic_tabs_protocol::{ErrorCode, Fault};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;

use crate::Link;

const WAIT_SECONDS: u32 = 240;
const RETRY_AFTER: Duration = Duration::from_secs(5);

/// A reader that keeps its own place in `monitor_results`.
pub struct Follower {
    args: Value,
    has_failed: bool,
}

#[derive(Deserialize)]
struct Batch {
    cursor: String,
    events: Vec<IgnoredAny>,
}

impl Follower {
    /// Follows the events after `cursor` that pass `filter`, an object of arguments.
    pub fn after(cursor: &str, mut filter: Value) -> Self {
        filter["after"] = cursor.into();
        Self { args: filter, has_failed: false }
    }

    /// Follows those that come after this returns.
    pub async fn from_now(link: &Link, filter: Value) -> Self {
        let mut follower = Self::after("now", filter);
        drop(follower.ask(link, 0).await);
        follower
    }

    /// Waits for one event or more. After a failure it can be called again, and loses nothing.
    pub async fn next(&mut self, link: &Link) -> Result<Outcome, Fault> {
        if self.has_failed {
            tokio::time::sleep(RETRY_AFTER).await;
        }
        loop {
            let result = self.ask(link, WAIT_SECONDS).await;
            self.has_failed = result.is_err();
            if let Some(outcome) = result? {
                return Ok(outcome);
            }
        }
    }

    async fn ask(&mut self, link: &Link, seconds: u32) -> Result<Option<Outcome>, Fault> {
        self.args["waitSeconds"] = seconds.into();
        let result = link.run("monitor_results", &self.args, Watch::default()).await;
        // A database that was set aside starts its cursors again.
        if result.as_ref().is_err_and(|fault| fault.code == ErrorCode::InvalidArgument) {
            self.args["after"] = "0".into();
        }
        let outcome = result?;
        let batch: Batch = serde_json::from_str(outcome.data.get()).map_err(|error| {
            ErrorCode::CommandFailed.fault(format!("The reply is unreadable: {error}."))
        })?;
        self.args["after"] = batch.cursor.into();
        Ok((!batch.events.is_empty()).then_some(outcome))
    }
}
