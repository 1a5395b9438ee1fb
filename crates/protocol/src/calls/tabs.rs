//! What the hub asks of the extension about tabs, windows and groups.

#![expect(missing_docs, reason = "fields are described where their name does not say it all")]

use agentic_tabs_planner::{Bounds, GroupStyle, Snapshot, WindowId};

use super::TabKey;

calls! {
    "ping": Ping => (),
    "noteWaiting": NoteWaiting => (),
    "snapshot": TakeSnapshot => Snapshot<TabKey>,
    "openWindow": OpenWindow => OpenedWindow,
    "openTabs": OpenTabs => Vec<Opening>,
    "moveTabs": MoveTabs => (),
    "moveGroup": MoveGroup => (),
    "setTabs": SetTabs => (),
    "groupTabs": GroupTabs => (),
    "ungroupTabs": UngroupTabs => (),
    "styleGroup": StyleGroup => (),
    "closeTabs": CloseTabs => Vec<LeftOpen>,
    "checkEdits": CheckEdits => Vec<Edits>,
    "readText": ReadText => PageText,
}

messages! {
    /// Answered even while paused.
    pub struct Ping {}

    /// Says how many calls await the person's approval, for the badge. Answered even while paused.
    pub struct NoteWaiting {
        pub count: usize,
    }

    /// Describes every normal window.
    pub struct TakeSnapshot {}

    /// Opens an unfocused window around `tab`, or around a blank tab.
    pub struct OpenWindow {
        pub tab: Option<TabKey>,
        pub bounds: Option<Bounds>,
    }

    pub struct OpenedWindow {
        pub window: WindowId,
        pub tab: TabKey,
    }

    /// Opens background tabs at the end of `window`, or of any window. Answers for each URL.
    pub struct OpenTabs {
        pub urls: Vec<String>,
        pub window: Option<WindowId>,
        /// Discard each tab once it has loaded.
        pub sleep: bool,
    }

    pub enum Opening {
        Opened(TabKey),
        Refused(String),
    }

    pub struct MoveTabs {
        pub tabs: Vec<TabKey>,
        pub window: WindowId,
        /// The end, if absent.
        pub index: Option<usize>,
    }

    /// Moves the group of `member` to the end of `window`.
    pub struct MoveGroup {
        pub member: TabKey,
        pub window: WindowId,
    }

    pub struct SetTabs {
        pub tabs: Vec<TabKey>,
        pub state: TabState,
    }

    #[derive(Copy, PartialEq, Eq)]
    pub enum TabState {
        Pinned,
        Unpinned,
        Muted,
        Unmuted,
        Active,
        Asleep,
    }

    /// Adds tabs to the group of `join`, or to a new group in their window.
    pub struct GroupTabs {
        pub tabs: Vec<TabKey>,
        pub join: Option<TabKey>,
    }

    pub struct UngroupTabs {
        pub tabs: Vec<TabKey>,
    }

    pub struct StyleGroup {
        pub member: TabKey,
        pub style: GroupStyle,
    }

    /// Closes tabs that still show the expected URL. Answers with those that stay open.
    pub struct CloseTabs {
        pub tabs: Vec<Closing>,
        /// If one URL has changed, close nothing and fail with `TAB_CHANGED`.
        pub all_or_nothing: bool,
    }

    pub struct Closing {
        pub target: TabAt,
        /// A duplicate closes only while its keeper shows this URL.
        pub keeper: Option<TabAt>,
    }

    pub struct TabAt {
        pub tab: TabKey,
        pub url: String,
    }

    pub struct LeftOpen {
        pub tab: TabKey,
        pub reason: OpenReason,
    }

    #[derive(Copy, PartialEq, Eq)]
    pub enum OpenReason {
        /// The tab or its keeper shows another URL.
        Changed,
        /// The page asks "Leave site?", which is for the person to answer.
        Prompting,
    }

    /// Asks each tab, briefly, whether it holds unsaved work. Nothing else leaves the page.
    pub struct CheckEdits {
        pub tabs: Vec<TabKey>,
    }

    #[derive(Copy, PartialEq, Eq)]
    pub enum Edits {
        None,
        Unsaved,
        NoAnswer,
        /// It shows the browser's error page, and so has none.
        ErrorPage,
    }

    pub struct ReadText {
        pub tab: TabKey,
        pub wake: bool,
    }

    pub struct PageText {
        pub title: String,
        /// The top frame first.
        pub frames: Vec<FrameText>,
    }

    pub struct FrameText {
        /// The frame's URL, or its origin if the URL says nothing, as `about:blank` does.
        pub url: String,
        pub text: String,
    }
}
