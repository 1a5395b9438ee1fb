//! Work that goes on with no agent connected: monitors, scripts and adapters, and their events.
//!
//! The hub asks and the extension answers, so nothing is read unless the gate has just allowed it.

pub mod adapters;
mod feed;
mod monitors;
mod results;
mod schedule;
pub(crate) mod scripts;

use std::sync::Arc;

use agentic_tabs_protocol::{ErrorCode, Fault};
pub(crate) use monitors::{MonitorList, MonitorRegister, MonitorUnregister};
pub(crate) use results::MonitorResults;
pub(crate) use schedule::has_work;
pub(crate) use scripts::{ScriptList, ScriptLoad, ScriptRun, ScriptToggle, ScriptUnload};
use serde::Deserialize;
use tokio::sync::{Mutex, watch};

use crate::Services;
use crate::clock::now;
use crate::services::storage;

/// Events are erased after this many days.
pub(crate) const EVENT_DAYS: i64 = 30;
const MAX_CODE_BYTES: usize = 256 << 10;

/// What the hub keeps in memory about all this.
#[derive(Default)]
pub(crate) struct Watch {
    /// Ticks with each new event.
    pub(crate) events: watch::Sender<()>,
    /// Set when the hub is about to exit, which ends every wait for an event.
    closing: watch::Sender<bool>,
    scripts: Mutex<scripts::Tended>,
}

/// The person's switches. They are not commands, so no policy binds them and no agent has them.
impl Services {
    /// Switches a monitor on or off. While it is off, agents cannot register its slug again.
    pub fn switch_monitor(&self, slug: &str, on: bool) -> Result<(), Fault> {
        let exists = self.store.switch_monitor(slug, on, now()).map_err(storage(&self.store))?;
        exists.then_some(()).ok_or_else(|| monitors::no_such_monitor(slug))
    }

    /// Switches a script on or off, in open pages too.
    pub async fn switch_script(self: &Arc<Self>, id: &str, on: bool) -> Result<(), Fault> {
        let exists = self.store.switch_script(id, on).map_err(storage(&self.store))?;
        scripts::tend(self).await;
        exists.then_some(()).ok_or_else(|| scripts::no_such_script(id))
    }
}

/// The name of a monitor or a script.
#[derive(Deserialize, schemars::JsonSchema)]
#[serde(try_from = "String")]
#[schemars(with = "String", description = "")]
struct Slug(String);

impl TryFrom<String> for Slug {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let text = text.trim();
        let is_plain = text.chars().all(|c| c.is_alphanumeric() || "-_.".contains(c));
        (is_plain && (1..=64).contains(&text.chars().count()))
            .then(|| Self(text.to_owned()))
            .ok_or("a name is 1 to 64 letters, digits, dots, dashes or underscores")
    }
}

fn check_code(code: &str) -> Result<(), Fault> {
    if code.len() > MAX_CODE_BYTES {
        return Err(ErrorCode::LimitExceeded.fault("Code is at most 256 KiB. Nothing changed."));
    }
    match code.trim() {
        "" => Err(crate::tabs::invalid("The code is empty.")),
        _ => Ok(()),
    }
}
