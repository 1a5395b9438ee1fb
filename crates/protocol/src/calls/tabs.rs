//! What the hub asks of the extension about tabs, windows and groups.

#![expect(missing_docs, reason = "fields are described where their name does not say it all")]

use agentic_tabs_planner::{Bounds, Color, GroupId, GroupStyle, Window, WindowId};

use super::Capability::{Close, Discard, Read};
use super::page::Sites;
use super::{Needs, TabKey};

/// So much of a URL is enough to see that a tab still shows it.
pub const URL_PREFIX_CHARS: usize = 8192;

browser_calls! {
    "ping": Ping => (), |_| Needs::nothing();
    "noteWaiting": NoteWaiting => (), |_| Needs::nothing();
    "noteMenus": NoteMenus => (), |_| Needs::nothing();
    "setPaused": SetPaused => (), |_| Needs::nothing();
    "snapshot": TakeSnapshot => Strips, |_| Needs::nothing();
    "readUrls": ReadUrls => Vec<String>, |_| Needs::nothing();
    "openWindow": OpenWindow => OpenedWindow, |call| match &call.first {
        FirstTab::Page(page) => opening([page]),
        FirstTab::Existing(_) | FirstTab::Blank => Needs::nothing(),
    };
    "openTabs": OpenTabs => Vec<Opening>, |call| opening(&call.pages);
    "moveTabs": MoveTabs => (), |_| Needs::nothing();
    "moveGroup": MoveGroup => (), |_| Needs::nothing();
    "setTabs": SetTabs => (), |_| Needs::nothing();
    "groupTabs": GroupTabs => (), |_| Needs::nothing();
    "ungroupTabs": UngroupTabs => (), |_| Needs::nothing();
    "styleGroup": StyleGroup => (), |_| Needs::nothing();
    "splitTabs": SplitTabs => (), |_| Needs::nothing();
    "unsplitTabs": UnsplitTabs => (), |_| Needs::nothing();
    "closeBlank": CloseBlank => (), |_| Needs::nothing();
    "closeTabs": CloseTabs => Vec<LeftOpen>,
        |call| Needs::of(Close).at(call.tabs.iter().map(|tab| &tab.target.url));
    "discardTabs": DiscardTabs => Vec<LeftOpen>,
        |call| Needs::of(Discard).at(call.tabs.iter().map(|tab| &tab.url));
    "checkWork": CheckWork => Vec<Work>, |_| Needs::nothing();
    "readText": ReadText => PageText, |call| match call.sleep_after {
        true => Needs::of(Read).and(Discard).within(&mut call.sites),
        false => Needs::of(Read).within(&mut call.sites),
    };
}

fn opening<'a, R>(pages: impl IntoIterator<Item = &'a PageToOpen>) -> Needs<'a, R> {
    pages.into_iter().fold(Needs::nothing(), |needs, page| match page.supplied {
        true => needs.opening(&page.url),
        false => needs.at([&page.url]),
    })
}

messages! {
    /// Answered even while paused.
    pub struct Ping {}

    /// Says how many calls await the person's approval, for the badge. Answered even while paused.
    pub struct NoteWaiting {
        pub count: usize,
    }

    /// Says what the context menu offers to add a page to. Answered even while paused.
    #[derive(PartialEq)]
    pub struct NoteMenus {
        pub projects: Vec<(String, Option<Color>)>,
        pub stashes: Vec<String>,
    }

    /// Flips the pause switch, as the person has asked in another browser.
    pub struct SetPaused {
        pub paused: bool,
    }

    /// Describes every normal window.
    pub struct TakeSnapshot {}

    pub struct Strips {
        pub windows: Vec<Window<TabKey>>,
        #[serde(default)]
        pub facts: TabFacts,
    }

    /// The planner's `Facts` describes most of these.
    #[derive(Default)]
    pub struct TabFacts {
        pub splits: Vec<[TabKey; 2]>,
        /// The browser lets extensions make a split view, and so mend one that a move has parted.
        pub can_split: bool,
        pub shared: Vec<GroupId>,
        pub frozen: Vec<TabKey>,
        pub posted: Vec<TabKey>,
        pub maybe_posted: Vec<TabKey>,
        /// Tabs whose URL was cut short, to keep the message within its limit.
        pub cut_urls: Vec<TabKey>,
        /// Each tab whose opener is open, then that opener.
        #[serde(default)]
        pub openers: Vec<[TabKey; 2]>,
        #[serde(default)]
        pub opened_at: Vec<(TabKey, u32)>,
        #[serde(default)]
        pub placed: Vec<TabKey>,
    }

    /// Answers with each tab's whole URL, or with nothing for one that has closed.
    pub struct ReadUrls {
        pub tabs: Vec<TabKey>,
    }

    /// Opens an unfocused window.
    pub struct OpenWindow {
        pub first: FirstTab,
        pub bounds: Option<Bounds>,
    }

    pub enum FirstTab {
        Existing(TabKey),
        Page(PageToOpen),
        /// For a window that is about to be filled.
        Blank,
    }

    pub struct OpenedWindow {
        pub window: WindowId,
        pub tab: TabKey,
    }

    /// Opens background tabs at the end of `window`, and answers for each page. If a pause or a
    /// closed window stops it part-way, the answer is shorter.
    pub struct OpenTabs {
        pub pages: Vec<PageToOpen>,
        pub window: WindowId,
        /// Make no request until a tab is shown.
        pub unloaded: bool,
    }

    pub struct PageToOpen {
        pub url: String,
        pub title: String,
        /// An agent gave the address. Otherwise it is that of a tab which the person had.
        pub supplied: bool,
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

    /// Makes a split view of two adjacent tabs.
    pub struct SplitTabs {
        pub halves: [TabKey; 2],
    }

    /// Dissolves the split view that `half` is in, if any.
    pub struct UnsplitTabs {
        pub half: TabKey,
    }

    /// Closes the tab that a new window was opened around, if it is still blank.
    pub struct CloseBlank {
        pub tab: TabKey,
    }

    /// Closes tabs that still show the expected URL. Answers with those that stay open.
    pub struct CloseTabs {
        pub tabs: Vec<Closing>,
        /// If one URL has changed, close nothing and fail with `TAB_CHANGED`.
        pub all_or_nothing: bool,
        /// The debugger may thaw a frozen tab, to check it.
        pub thaw: bool,
    }

    pub struct Closing {
        pub target: TabAt,
        /// A duplicate closes only while its keeper shows this URL.
        pub keeper: Option<TabAt>,
        /// Check it for unsaved work once more, at the last moment.
        pub check: bool,
    }

    /// Unloads the tabs that are hidden and hold no work. Answers with those that stay loaded.
    pub struct DiscardTabs {
        pub tabs: Vec<TabAt>,
        pub thaw: bool,
    }

    pub struct TabAt {
        pub tab: TabKey,
        /// Its first [`URL_PREFIX_CHARS`] characters.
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
        /// The page would ask that, so it was not made to.
        Guarded,
        /// Its window shows it.
        Shown,
        /// It is in a shared group.
        Shared,
        Holds(Work),
    }

    /// Asks each tab whether it holds unsaved work. Nothing else leaves the page.
    pub struct CheckWork {
        pub tabs: Vec<TabKey>,
        pub thaw: bool,
        /// How long to wait once no more tabs answer.
        pub patience_ms: u32,
    }

    #[derive(Copy, PartialEq, Eq)]
    pub enum Work {
        None,
        /// It shows the browser's error page, and so has none.
        ErrorPage,
        Unsaved,
        /// It is hung, or showing a dialog.
        NoAnswer,
        /// It is frozen, and the debugger was not to be had.
        Frozen,
        /// The browser keeps extensions out of it.
        Unreadable,
    }

    pub struct ReadText {
        pub tab: TabKey,
        /// A frame that fails one of these is left out, with all the frames in it.
        pub sites: Vec<Sites>,
        pub wake: bool,
        pub thaw: bool,
        /// If it had to be loaded, unload it again.
        pub sleep_after: bool,
        /// Answer with the passages that match this, in place of the frames' text.
        pub query: Option<String>,
    }

    pub struct PageText {
        pub title: String,
        /// The top frame first.
        pub frames: Vec<FrameText>,
        /// Best first.
        pub passages: Option<Vec<String>>,
        /// Why a tab that was to be unloaded again was not.
        pub still_awake: Option<OpenReason>,
    }

    pub struct FrameText {
        /// The frame's URL, or its origin if the URL says nothing, as `about:blank` does.
        pub url: String,
        pub text: String,
    }
}
