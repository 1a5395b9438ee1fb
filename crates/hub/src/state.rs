//! What the hub's connections share.

use agentic_tabs_commands::Services;
use agentic_tabs_engine::clock;
use serde_json::json;

use crate::{Home, Installation};

/// The name under which the command line connects. It is no agent.
pub const COMMAND_LINE: &str = "cli";
/// In the home once an agent has connected, so that the popup stops saying how to add one.
pub const FIRST_AGENT_FILE: &str = "first-agent.json";

#[derive(Clone)]
pub(crate) struct Hub {
    pub(crate) services: Services,
    pub(crate) home: Home,
}

impl Hub {
    pub(crate) fn new(services: Services, home: Home) -> Self {
        if home.folder().join(FIRST_AGENT_FILE).exists() {
            services.note_agent_met();
        }
        Self { services, home }
    }

    pub(crate) fn note_client(&self, name: &str) {
        // The client may have just written the extension.
        let folder =
            Installation::of(&self.home).ok().and_then(|mut it| it.extension_dirs.pop_first());
        self.services.engine.browsers.note_extension_folder(folder);
        if name != COMMAND_LINE && self.services.note_agent_met() {
            let (home, first) = (self.home.clone(), json!({"at": clock::timestamp(clock::now())}));
            // If that fails, the popup only gives its hint again.
            let write = move || drop(home.write_json(FIRST_AGENT_FILE, &first));
            self.services.engine.tasks.spawn_blocking(write);
        }
    }
}
