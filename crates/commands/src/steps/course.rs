//! What the steps of one call share, and what the page commands tell of the step that is running.

use std::time::{Duration, Instant};

use agentic_tabs_planner::TabId;
use agentic_tabs_protocol::calls::action::{Effects, Mend};
use agentic_tabs_protocol::calls::page::{Signals, Target};
use agentic_tabs_protocol::{ErrorCode, Fault};

use super::trail::Done;
use crate::memory::Origin;

/// No step starts later than this, so that even a slow last one ends before the call's deadline.
const LAST_START: Duration = Duration::from_secs(120);

pub(crate) struct Course {
    started: Instant,
    /// While a flow runs, the origins that it may work on.
    pub(crate) fence: Option<Vec<Origin>>,
    /// The locators that had to be mended, and the elements that were acted on.
    pub(crate) sightings: Vec<Sighting>,
    /// While a `repeat` runs, its steps are noted here rather than in the client's trail.
    pub(super) round: Option<Vec<Done>>,
    pub(super) scene: Scene,
}

/// What a target turned out to mean.
pub(crate) struct Sighting {
    pub(crate) asked: Target,
    pub(crate) seen: Signals,
    pub(crate) mended: bool,
}

/// The step that is running.
#[derive(Default)]
pub(super) struct Scene {
    /// It leaves a page or only watches one, so the fence is not for it.
    pub(super) roams: bool,
    pub(super) tab: Option<TabId>,
    pub(super) origin: Option<Origin>,
    pub(super) element: Option<Signals>,
    pub(super) secret: bool,
}

impl Default for Course {
    fn default() -> Self {
        let (started, scene) = (Instant::now(), Scene::default());
        Self { started, fence: None, sightings: Vec::new(), round: None, scene }
    }
}

impl Course {
    pub(super) fn is_late(&self) -> bool {
        self.started.elapsed() > LAST_START
    }

    /// The origins that the running step is confined to.
    pub(crate) fn bounds(&self) -> Option<&[Origin]> {
        self.fence.as_deref().filter(|_| !self.scene.roams)
    }

    /// Notes the page that the step has come to, unless a flow may not work there.
    pub(crate) fn enter(&mut self, tab: TabId, url: &str) -> Result<(), Fault> {
        let origin = Origin::of(url);
        if self.bounds().is_some_and(|bounds| origin.as_ref().is_none_or(|at| !bounds.contains(at)))
        {
            let at = origin.map_or("no web page".to_owned(), |origin| origin.to_string());
            return Err(ErrorCode::TabChanged.fault(format!(
                "Tab {tab} is at {at}, where the flow may not work. Read the page; it may ask for a sign-in."
            )));
        }
        (self.scene.tab, self.scene.origin) = (Some(tab), origin);
        Ok(())
    }

    /// Notes what an action found.
    pub(crate) fn acted(&mut self, tab: TabId, effects: &Effects) {
        self.scene.tab = Some(tab);
        self.scene.element = effects.element.as_ref().map(|element| element.signals.clone());
        self.scene.secret = effects.secret;
        let mended = effects.mends.iter().cloned();
        self.sightings.extend(mended.map(|Mend { was, now }| Sighting {
            asked: Target::Locator { signals: Box::new(was) },
            seen: now,
            mended: true,
        }));
    }
}
