//! The plans that await approval, and the reports of those that were applied.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use agentic_tabs_bridge::{lock, random};
use agentic_tabs_planner::Plan;
use agentic_tabs_protocol::{ErrorCode, Fault};
use tokio::time::Instant;

use super::apply::Report;
use crate::services::now;
use crate::text;

const LIFETIME: Duration = Duration::from_secs(600);
/// A plan holds a snapshot, so only this many of the latest are kept.
const MAX_PLANS: usize = 32;

pub(super) struct Pending {
    pub(super) id: String,
    pub(super) browser: String,
    pub(super) plan: Plan,
    /// How many tabs it leaves alone because their site is denied.
    pub(super) denied: usize,
    pub(super) expires_at: i64,
    pub(super) report: OnceLock<Report>,
    made: Instant,
}

#[derive(Default)]
pub(crate) struct Plans(Mutex<VecDeque<Arc<Pending>>>);

impl Plans {
    pub(super) fn add(
        &self,
        browser: &str,
        plan: Plan,
        denied: usize,
    ) -> Result<Arc<Pending>, Fault> {
        // Random, so that an id from before a restart cannot mean a plan that nobody approved.
        let id = random()
            .map_err(|error| ErrorCode::CommandFailed.fault(format!("No randomness: {error}.")))?;
        let pending = Arc::new(Pending {
            id: format!("p{}", hex::encode(&id[..4])),
            browser: browser.to_owned(),
            plan,
            denied,
            expires_at: now() + LIFETIME.as_secs() as i64,
            report: OnceLock::new(),
            made: Instant::now(),
        });
        let mut plans = lock(&self.0);
        plans.push_front(Arc::clone(&pending));
        plans.truncate(MAX_PLANS);
        Ok(pending)
    }

    /// The plan with this id, if it is still valid or was applied.
    pub(super) fn get(&self, id: &str) -> Result<Arc<Pending>, Fault> {
        // The monotonic clock stands still while the machine sleeps.
        let is_fresh = |plan: &Pending| plan.made.elapsed() < LIFETIME && now() <= plan.expires_at;
        let plans = lock(&self.0);
        let found = plans
            .iter()
            .find(|plan| plan.id == id.trim() && (plan.report.get().is_some() || is_fresh(plan)));
        found.cloned().ok_or_else(|| {
            let id = text::shorten(id, 20);
            ErrorCode::PlanExpired.fault(format!(
                "Plan {id:?} is unknown or over ten minutes old. Nothing changed. Plan again."
            ))
        })
    }
}
