//! The plans that await approval, and the reports of those that were applied.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use agentic_tabs_bridge::{lock, random};
use agentic_tabs_engine::clock::now;
use agentic_tabs_engine::text;
use agentic_tabs_planner::{Checkpoint, OrganizePlan, Warning};
use agentic_tabs_protocol::{ErrorCode, Fault};
use agentic_tabs_store::OperationId;
use schemars::JsonSchema;
use serde::Deserialize;
use tokio::time::Instant;

use super::caveats::Caveat;
use super::report::Report;

const LIFETIME: Duration = Duration::from_secs(600);
/// A plan holds a snapshot, so only this many of the latest are kept.
const MAX_PLANS: usize = 32;

/// A plan that was previewed.
pub struct Pending {
    /// What an apply names it by.
    pub id: String,
    /// The id that it had before the person edited it. That still names it, so that an agent
    /// applies what the person made of its plan.
    pub first_id: String,
    pub(super) terms: Terms,
    /// The id of its browser.
    pub browser: String,
    /// What it will do.
    pub plan: OrganizePlan,
    /// How many tabs will move.
    pub move_count: usize,
    /// Warnings about what the planner cannot know.
    caveats: Vec<Caveat>,
    /// In seconds since 1970.
    pub expires_at: i64,
    pub(super) report: OnceLock<Report>,
    pub(super) attempt: Mutex<Option<Attempt>>,
    /// It was amended, or an apply has found that the tabs changed.
    pub(super) is_outdated: AtomicBool,
    made: Instant,
}

/// What was asked of a plan, beyond the planner's request.
#[derive(Clone)]
pub(super) struct Terms {
    pub(super) author: String,
    pub(super) on_change: OnChange,
    pub(super) remember: bool,
    /// The former and the new name of each project that follows its renamed group.
    pub(super) renames: Vec<(String, String)>,
    /// What the person has changed in an agent's plan, and the agent has yet to be told.
    pub(super) edits: Vec<String>,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(super) enum OnChange {
    #[default]
    Abort,
    Adapt,
}

/// How far an apply got, so that the same call can finish it.
#[derive(Clone)]
pub(super) struct Attempt {
    pub(super) id: OperationId,
    /// Without its record and details, which are read back from the journal.
    pub(super) checkpoint: Checkpoint,
}

impl Attempt {
    pub(super) fn new(id: OperationId, checkpoint: &Checkpoint) -> Self {
        let mut checkpoint = checkpoint.clone();
        (checkpoint.record, checkpoint.details) = Default::default();
        Self { id, checkpoint }
    }
}

impl Pending {
    pub(super) fn new(
        terms: Terms,
        browser: &str,
        plan: OrganizePlan,
        move_count: usize,
        caveats: Vec<Caveat>,
    ) -> Result<Self, Fault> {
        // Random, so that an id from before a restart cannot mean a plan that nobody approved.
        let id = random()
            .map_err(|error| ErrorCode::CommandFailed.fault(format!("No randomness: {error}.")))?;
        let id = format!("p{}", hex::encode(&id[..4]));
        Ok(Self {
            first_id: id.clone(),
            id,
            terms,
            browser: browser.to_owned(),
            plan,
            move_count,
            attempt: Mutex::default(),
            caveats,
            expires_at: now() + LIFETIME.as_secs() as i64,
            report: OnceLock::new(),
            is_outdated: AtomicBool::new(false),
            made: Instant::now(),
        })
    }

    /// The client that asked for it.
    pub fn author(&self) -> &str {
        &self.terms.author
    }

    /// What the person should know before they approve it, for an agent to pass on.
    pub(super) fn warnings(&self) -> Vec<String> {
        let own = self.plan.warnings.iter().take(10).map(|w| text::shorten(&w.to_string(), 200));
        own.chain(self.caveats.iter().map(Caveat::for_agent)).collect()
    }

    /// The same in their own words, but for the tabs that they asked to keep.
    pub fn warnings_for_person(&self) -> Vec<String> {
        let mut warnings = self.plan.warnings.clone();
        warnings.retain_mut(|warning| match warning {
            Warning::CopiesKept(tabs) => {
                tabs.retain(|tab| !self.plan.request.keep_tab_ids.contains(tab));
                !tabs.is_empty()
            }
            _ => true,
        });
        let all = warnings.iter().take(10).map(Caveat::from).chain(self.caveats.iter().cloned());
        all.map(|caveat| caveat.for_person(&self.plan.basis)).collect()
    }

    fn is_fresh(&self) -> bool {
        // The monotonic clock stands still while the machine sleeps.
        self.made.elapsed() < LIFETIME && now() <= self.expires_at
    }
}

/// The latest plans of all clients.
#[derive(Default)]
pub struct Plans(Mutex<VecDeque<Arc<Pending>>>);

impl Plans {
    pub(super) fn add(&self, pending: Pending) -> Arc<Pending> {
        let (pending, mut plans) = (Arc::new(pending), lock(&self.0));
        plans.push_front(Arc::clone(&pending));
        plans.truncate(MAX_PLANS);
        pending
    }

    /// Puts the person's version in the place of `earlier`, unless that has gone or been applied.
    pub(super) fn replace(
        &self,
        earlier: &Pending,
        edited: Pending,
    ) -> Result<Arc<Pending>, Fault> {
        let is_untouched = earlier.report.get().is_none() && lock(&earlier.attempt).is_none();
        let mut plans = lock(&self.0);
        let place = plans.iter_mut().find(|plan| plan.id == earlier.id && is_untouched);
        let place = place.ok_or_else(|| expired(&earlier.id))?;
        *place = Arc::new(Pending { first_id: earlier.first_id.clone(), ..edited });
        Ok(Arc::clone(place))
    }

    /// The plans that may yet be applied, newest first.
    pub fn open(&self) -> Vec<Arc<Pending>> {
        let is_open = |plan: &&Arc<Pending>| {
            plan.is_fresh()
                && plan.report.get().is_none()
                && !plan.is_outdated.load(Ordering::Relaxed)
        };
        lock(&self.0).iter().filter(is_open).cloned().collect()
    }

    /// Forgets a plan, so that nobody can apply it.
    pub fn discard(&self, id: &str) {
        lock(&self.0).retain(|plan| plan.id != id);
    }

    /// The plan with this id, or the person's version of it, if it is still valid or was applied.
    pub fn get(&self, id: &str) -> Result<Arc<Pending>, Fault> {
        let plans = lock(&self.0);
        let mut valid = plans.iter().filter(|plan| plan.report.get().is_some() || plan.is_fresh());
        let found = valid.find(|plan| plan.id == id.trim() || plan.first_id == id.trim());
        found.cloned().ok_or_else(|| expired(id))
    }
}

fn expired(id: &str) -> Fault {
    let id = text::shorten(id, 20);
    ErrorCode::PlanExpired.fault(format!(
        "Plan {id:?} is unknown, declined or over ten minutes old. Nothing changed. Plan again."
    ))
}
