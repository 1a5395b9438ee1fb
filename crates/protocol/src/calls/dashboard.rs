//! The person's views and controls. None of this is a command, and the hub serves it to the
//! extension alone, so no agent can reach it. Times are RFC 3339 text.

#![expect(missing_docs, reason = "fields are described where their name does not say it all")]

use agentic_tabs_planner::GroupStyle;

calls! {
    "showApprovals": ShowApprovals => PendingApprovals,
    "showPlan": ShowPlan => PlanDrawing,
    "showHistory": ShowHistory => Vec<OperationCard>,
    "showClosed": ShowClosed => TabList,
    "showStashes": ShowStashes => Vec<StashCard>,
    "showStash": ShowStash => TabList,
    "showSessions": ShowSessions => SavedSessions,
    "showSession": ShowSession => Vec<Vec<TabRun>>,
    "showEvents": ShowEvents => Vec<EventCard>,
    "showWatchers": ShowWatchers => Watchers,
    "showAccess": ShowAccess => Access,
    "showAudit": ShowAudit => Vec<AuditCard>,
    "decide": Decide => String,
    "switchWatcher": SwitchWatcher => (),
    "configure": Configure => (),
}

messages! {
    pub struct ShowApprovals {}

    /// What awaits the person, newest first.
    pub struct PendingApprovals {
        pub requests: Vec<RequestCard>,
        pub plans: Vec<PlanCard>,
        /// All agents wait for approval.
        pub approval: bool,
        /// The agents that wait for it even if the others do not.
        pub approval_for: Vec<String>,
        pub broken_settings: Option<String>,
    }

    /// An agent waits to do something other than apply a plan.
    pub struct RequestCard {
        pub id: String,
        pub client: String,
        pub browser: String,
        pub command: String,
        /// The headline of the operation that it would undo.
        pub undoes: Option<String>,
        pub closing: TabList,
        pub expires_at: String,
        /// When the agent's call ends unanswered, if that is before the request does.
        pub agent_leaves_at: Option<String>,
    }

    pub struct PlanCard {
        pub id: String,
        /// The id that it had before the person edited it.
        pub first_id: String,
        pub client: String,
        /// The person asked for it.
        pub own: bool,
        pub browser: String,
        pub browser_id: String,
        pub expires_at: String,
        /// As for a request.
        pub agent_leaves_at: Option<String>,
        /// An agent waits to apply it.
        pub awaited: bool,
        pub tab_count: usize,
        pub window_count: usize,
        pub group_count: usize,
        pub move_count: usize,
        pub duplicate_count: usize,
        /// The chosen and blank tabs that close too.
        pub closing_count: usize,
    }

    /// A plan never changes, so this is asked once.
    pub struct ShowPlan {
        pub id: String,
    }

    pub struct PlanDrawing {
        /// A strip for each window.
        pub before: Vec<Vec<TabRun>>,
        pub after: Vec<Vec<TabRun>>,
        pub duplicates: Vec<CopyCard>,
        /// The other tabs that close.
        pub closing: TabList,
        /// The tabs that were asked to stay open.
        pub kept: Vec<TabChip>,
        pub warnings: Vec<String>,
        /// As `plan_organization` takes them.
        pub by: Option<String>,
        pub destination: String,
        /// A tab can be put in no group.
        pub leaves_loose: bool,
    }

    /// A copy that closes, and the tab that stays in its place.
    pub struct CopyCard {
        pub copy: TabChip,
        pub keeper: TabChip,
        pub reason: String,
    }

    /// Adjacent tabs that form one group, or are in none.
    pub struct TabRun {
        pub group: Option<GroupStyle>,
        pub tabs: TabList,
    }

    pub struct TabList {
        pub shown: Vec<TabChip>,
        pub total: usize,
    }

    pub struct TabChip {
        /// The tab's id, or that of its item in a stash.
        pub id: u32,
        pub title: String,
        pub url: String,
        pub pinned: bool,
        pub closing: bool,
    }

    pub struct ShowHistory {}

    pub struct OperationCard {
        pub id: u32,
        pub at: String,
        pub headline: String,
        pub client: String,
        pub browser: Option<String>,
        pub state: String,
        pub closed_count: u32,
        /// It took something back, so undoing it does that again.
        pub takes_back: bool,
        pub undone: bool,
    }

    /// Lists the tabs that an operation closed.
    pub struct ShowClosed {
        pub operation: u32,
    }

    /// Lists the stashes that have the words of `query` in their name, or in a tab.
    pub struct ShowStashes {
        pub query: String,
    }

    pub struct StashCard {
        pub name: String,
        pub saved_at: String,
        pub note: Option<String>,
        pub tab_count: u32,
        /// How many tabs have the words, unless the name has them.
        pub match_count: Option<usize>,
    }

    /// Lists the tabs of a stash that have the words of `query`.
    pub struct ShowStash {
        pub name: String,
        pub query: String,
        pub limit: usize,
    }

    pub struct ShowSessions {}

    pub struct SavedSessions {
        pub recording: bool,
        pub retention_days: u32,
        /// Newest first.
        pub sessions: Vec<SessionCard>,
    }

    pub struct SessionCard {
        pub id: u32,
        pub at: String,
        pub reason: String,
        pub tab_count: u32,
    }

    /// Draws a strip for each window of a saved session.
    pub struct ShowSession {
        pub id: u32,
    }

    /// Lists the latest events, newest first.
    pub struct ShowEvents {}

    pub struct EventCard {
        pub id: String,
        pub at: String,
        pub source: String,
        pub event_type: String,
        pub slug: Option<String>,
        /// As JSON.
        pub data: String,
    }

    pub struct ShowWatchers {}

    pub struct Watchers {
        pub monitors: Vec<WatcherCard>,
        pub scripts: Vec<WatcherCard>,
        pub adapters: Vec<WatcherCard>,
    }

    pub struct WatcherCard {
        pub name: String,
        /// Where it works.
        pub place: String,
        pub detail: String,
        pub on: bool,
        pub last_run: Option<String>,
        pub error: Option<String>,
    }

    #[serde(tag = "kind")]
    pub enum SwitchWatcher {
        Monitor { name: String, on: bool },
        Script { name: String, on: bool },
    }

    pub struct ShowAccess {}

    pub struct Access {
        pub agents: Vec<AgentCard>,
        pub browsers: Vec<BrowserCard>,
        pub preset: String,
        pub approval: bool,
        /// The rules for all clients, then for single ones.
        pub rules: Vec<RuleCard>,
        pub settings_path: String,
        /// The settings are broken, so no agent may do anything, whatever the other fields say.
        pub broken: bool,
    }

    pub struct AgentCard {
        pub name: String,
        pub preset: String,
        /// The commands that it may run although its preset does not allow them.
        pub also_allowed: Vec<String>,
        /// The commands that it may not run although its preset allows them.
        pub denied: Vec<String>,
    }

    pub struct BrowserCard {
        pub id: String,
        pub name: String,
        pub connected: bool,
        pub paused: bool,
    }

    pub struct RuleCard {
        pub client: Option<String>,
        pub rules: String,
        /// The commands of its `allow` list that go beyond the preset.
        pub exceptions: Vec<String>,
    }

    /// Lists the latest lines that have the words of `query`.
    pub struct ShowAudit {
        pub query: String,
    }

    pub struct AuditCard {
        pub at: String,
        /// How many like calls it stands for, of which it is the latest.
        pub count: u32,
        pub client: String,
        pub command: String,
        pub sites: Vec<String>,
        pub outcome: String,
    }

    /// Says yes or no to a plan or a request. Answers with what came of it.
    pub struct Decide {
        pub id: String,
        pub approve: bool,
    }

    /// Changes the settings file.
    #[serde(tag = "set")]
    pub enum Configure {
        Preset { name: String },
        Approval { required: bool },
        Sessions { on: bool },
        AutoFile { on: bool },
        Adapter { name: String, on: bool },
        /// Takes a command off the `allow` list of one client, or of all.
        DropException { client: Option<String>, command: String },
    }
}
