//! What the popup and the side panel need beyond the dashboard's calls. Like those, they are served
//! to the extension alone. Each `browser` is the id of the one that asks.

#![expect(missing_docs, reason = "fields are described where their name does not say it all")]

use agentic_tabs_planner::{Color, GroupStyle};

use super::TabKey;
use super::dashboard::BrowserCard;
use crate::Json;

calls! {
    "showOverview": ShowOverview => Overview,
    "showAdvice": ShowAdvice => TabAdvice,
    "showProjects": ShowProjects => Vec<ProjectCard>,
    "identifyTab": IdentifyTab => u32,
    "perform": Perform => String,
    "importStash": ImportStash => String,
    "stopAgent": StopAgent => (),
    "pauseBrowsers": PauseBrowsers => (),
}

messages! {
    /// Asks nothing of the browser, so it may be asked each second.
    pub struct ShowOverview {
        pub browser: String,
    }

    pub struct Overview {
        pub broken_settings: Option<String>,
        /// What a plain undo would take back.
        pub undo: Option<Undoable>,
        pub agents: Vec<AgentActivity>,
        /// An agent has connected at some time.
        pub has_met_agent: bool,
        pub auto_file: bool,
        pub saves_sessions: bool,
        /// The other connected browsers.
        pub others: Vec<BrowserCard>,
    }

    pub struct Undoable {
        pub operation: u32,
        pub headline: String,
    }

    pub struct AgentActivity {
        pub name: String,
        /// The command that it runs, or else the last that it ran.
        pub command: Option<String>,
        pub running: bool,
        /// The tab that it last used, if that is in this browser.
        pub tab: Option<TabKey>,
        /// The person has stopped it.
        pub stopped: bool,
    }

    /// Takes a snapshot, so it is asked only when the tabs have changed.
    pub struct ShowAdvice {
        pub browser: String,
        /// Also suggest groups for the loose tabs.
        pub suggest: bool,
    }

    pub struct TabAdvice {
        pub copy_count: usize,
        pub suggestions: Vec<Suggestion>,
    }

    /// Where filing would put a loose tab.
    pub struct Suggestion {
        pub tab: TabKey,
        /// What commands call the tab.
        pub id: u32,
        pub group: GroupStyle,
        pub window: Option<i32>,
    }

    pub struct ShowProjects {}

    pub struct ProjectCard {
        pub name: String,
        pub color: Option<Color>,
        pub note: String,
        pub domains: Vec<String>,
        pub keywords: Vec<String>,
        pub parked_count: u32,
    }

    /// Answers with what commands call a tab.
    pub struct IdentifyTab {
        pub browser: String,
        pub tab: TabKey,
    }

    /// Runs a command of the catalog. Answers with what came of it, in words for the person.
    pub struct Perform {
        pub command: String,
        #[cfg_attr(feature = "typescript", ts(type = "unknown"))]
        pub args: Json,
    }

    /// Like `stash_import`, for a file whose encoding is not known yet.
    pub struct ImportStash {
        /// For a file that does not name its stash.
        pub name: String,
        pub base64: String,
    }

    /// Cancels an agent's calls and refuses its further ones, or lets it go on.
    pub struct StopAgent {
        pub name: String,
        pub stopped: bool,
    }

    /// Flips the pause switch of every connected browser.
    pub struct PauseBrowsers {
        pub paused: bool,
    }
}
