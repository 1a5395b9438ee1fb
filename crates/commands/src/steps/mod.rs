//! `do`: several commands in one call, all checked before the first runs.

mod batch;
mod course;
mod draft;
mod repeat;
mod step;
mod trail;
mod transcript;
mod turn;

use agentic_tabs_planner::TabId;
use agentic_tabs_protocol::Fault;
pub(crate) use batch::Batch;
pub(crate) use course::{Course, Sighting};
pub(crate) use draft::{Draft, RawStep, TARGET_KEYS, target_of};
pub(crate) use repeat::Repeat;
use schemars::JsonSchema;
use serde::Deserialize;
pub(crate) use trail::{Done, Secret, Trail, perform};
pub(crate) use transcript::Transcript;

use crate::catalog::{Command, Effect};
use crate::context::Context;
use crate::settings::Preset;

pub(crate) const MAX_STEPS: usize = 100;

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
        let batch = Batch::read(&self.steps, self.tab_id)?;
        batch.permit(cx)?;
        if self.dry_run { Ok(batch.rehearse(cx).await) } else { batch.run(cx).await }
    }
}
