//! What the hub asks of the extension about the page in a tab.

#![expect(missing_docs, reason = "fields are described where their name does not say it all")]

use schemars::JsonSchema;

use super::Capability::{Drive, Read, RunCode};
use super::action::{Act, Effects, FileContent, StageFile};
use super::{Needs, TabKey};

browser_calls! {
    "openPage": OpenPage => TabKey, |call| Needs::nothing().opening(&call.url);
    "locatePage": LocatePage => String, |_| Needs::nothing();
    "showPage": ShowPage => (), |_| Needs::nothing();
    "markOpened": MarkOpened => (), |_| Needs::nothing();
    "listOpened": ListOpened => Vec<AgentTab>, |_| Needs::nothing();
    "releasePage": ReleasePage => (), |_| Needs::nothing();
    "readPage": ReadPage => PageView, |call| reading(&mut call.options);
    "collectRows": CollectRows => CollectedRows, |call| reading(&mut call.options).and(Drive);
    "findElements": FindElements => FoundElements, |call| reading(&mut call.options);
    "recallRef": RecallRef => Signals, |_| Needs::of(Read);
    "describePage": DescribePage => PageState, |call| reading(&mut call.options);
    "act": Act => Effects, |call| call.action.needs().within(&mut call.options.sites);
    "stageFile": StageFile => (), |call| match &call.content {
        FileContent::Fetch { url, .. } => Needs::of(Drive).opening(url),
        FileContent::Start { .. } | FileContent::More { .. } => Needs::of(Drive),
    };
    "screenshot": TakeScreenshot => Image, |call| reading(&mut call.options);
    "evaluate": Evaluate => Evaluated, |call| reading(&mut call.options).and(RunCode);
    "readConsole": ReadConsole => Log, |call| reading(&mut call.options);
    "readNetwork": ReadNetwork => Log, |call| reading(&mut call.options);
    "listPageTools": ListPageTools => Log, |call| reading(&mut call.options);
}

fn reading<R>(options: &mut PageCallOptions) -> Needs<'_, R> {
    Needs::of(Read).within(&mut options.sites)
}

messages! {
    /// The tab of a call, and the limits within which the extension works there.
    pub struct PageCallOptions {
        pub tab: TabKey,
        /// A frame must pass each of these. The gate adds the caller's rules.
        pub sites: Vec<Sites>,
        /// Never attach the debugger.
        pub page_events: bool,
        /// Typing into secret fields is allowed.
        pub secrets: bool,
        pub timeout_ms: u32,
    }

    /// Site rules, which only the browser can apply to each frame as it is at that moment. An
    /// entry is a host, with or without a port, and covers its subdomains.
    #[derive(PartialEq, Eq)]
    pub struct Sites {
        /// If not empty, only these.
        pub allow: Vec<String>,
        pub deny: Vec<String>,
    }

    /// How a command names an element.
    #[derive(PartialEq, Eq)]
    #[serde(tag = "by")]
    pub enum Target {
        Ref { number: u32 },
        Role { role: String, name: String },
        Css { selector: String },
        /// A label or visible text.
        Text { text: String },
        /// An element as it once was. If it has changed, its other signals may still find it.
        Locator { signals: Box<Signals> },
    }

    #[derive(JsonSchema)]
    pub struct PageInfo {
        pub url: String,
        pub title: String,
    }

    /// What an element can be known by, in this document and in later versions of the page.
    #[cfg_attr(feature = "typescript", ts(optional_fields))]
    #[derive(Default, PartialEq, Eq, JsonSchema)]
    #[serde(deny_unknown_fields)]
    pub struct Signals {
        pub role: String,
        pub name: String,
        #[serde(skip_serializing_if = "Option::is_none")]
        pub label: Option<String>,
        #[serde(skip_serializing_if = "Option::is_none")]
        pub test_id: Option<String>,
        #[serde(skip_serializing_if = "Option::is_none")]
        pub placeholder: Option<String>,
        #[serde(skip_serializing_if = "Option::is_none")]
        pub id: Option<String>,
        /// The `name` attribute; for a checkbox or radio button with a value, `name=value`.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub field_name: Option<String>,
        #[serde(skip_serializing_if = "Option::is_none")]
        pub href: Option<String>,
        /// The text of its row, if it is one of a kind. Empty if nothing tells them apart.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub row: Option<String>,
        /// The origin of its frame, if that is not the page's.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub frame: Option<String>,
        /// The selector that it was found by, if any.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub css: Option<String>,
        /// The words in it that were meant, if not all were. If they are the `name` too, they
        /// identify it, whatever else it says.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub part: Option<String>,
        /// Texts of its row or surroundings, the most telling first.
        #[serde(default)]
        pub nearby: Vec<String>,
    }

    #[derive(JsonSchema)]
    pub struct Element {
        /// Its line in an outline, such as `button "Save" [e12]`.
        pub line: String,
        pub signals: Signals,
    }

    #[derive(JsonSchema)]
    pub struct Dialog {
        pub kind: String,
        pub message: String,
    }

    /// Opens a tab and starts following its navigation.
    pub struct OpenPage {
        pub url: String,
        pub active: bool,
        /// The title of the group to join or make.
        pub group: Option<String>,
    }

    /// Asks for the URL that a tab shows.
    pub struct LocatePage {
        pub tab: TabKey,
    }

    /// Activates a tab and focuses its window.
    pub struct ShowPage {
        pub tab: TabKey,
    }

    /// Notes who opened a tab. The browser keeps this, so it outlives the agent and the hub.
    pub struct MarkOpened {
        pub tab: TabKey,
        pub agent: String,
    }

    pub struct ListOpened {
        pub agent: String,
    }

    pub struct AgentTab {
        pub tab: TabKey,
        /// The person has looked at it, pinned it or moved it out of its group.
        pub taken_over: bool,
    }

    /// Detaches the debugger now rather than when the tab goes idle.
    pub struct ReleasePage {
        pub tab: TabKey,
    }

    pub struct ReadPage {
        pub options: PageCallOptions,
        pub mode: ReadMode,
        pub query: Option<String>,
        pub target: Option<Target>,
        pub cursor: Option<String>,
        /// Start at the top rather than at what is in view.
        pub from_top: bool,
        /// For the whole reply, the title and the URL included.
        pub max_tokens: u32,
    }

    #[derive(Copy, PartialEq, Eq, JsonSchema)]
    pub enum ReadMode {
        Outline,
        Text,
        Controls,
    }

    pub struct PageView {
        pub page: PageInfo,
        pub text: String,
        pub cursor: Option<String>,
        pub lines_left: u32,
        /// The rest of the page has not been scanned, so `lines_left` is an estimate.
        #[serde(default)]
        pub estimated: bool,
        /// The page is larger than a scan may be, and its end is missing.
        pub cut: bool,
    }

    /// Scrolls through a table or list, and back again.
    pub struct CollectRows {
        pub options: PageCallOptions,
        pub target: Option<Target>,
        pub limit: u32,
        /// The text of the last row that is wanted.
        pub until: Option<String>,
    }

    pub struct CollectedRows {
        /// Empty if the page names none.
        pub columns: Vec<String>,
        pub rows: Vec<Vec<String>>,
        /// How many rows the page says that there are.
        pub total: Option<u32>,
        pub stopped_by: Option<CollectStop>,
    }

    #[derive(Copy, PartialEq, Eq, JsonSchema)]
    pub enum CollectStop {
        Limit,
        Until,
        Time,
        Size,
    }

    /// Lists what a target means, or failing that the elements that best match its words.
    pub struct FindElements {
        pub options: PageCallOptions,
        pub target: Target,
        pub limit: u32,
    }

    #[derive(JsonSchema)]
    pub struct FoundElements {
        pub total: u32,
        pub elements: Vec<Element>,
    }

    /// Asks what a ref stood for when it was given.
    pub struct RecallRef {
        pub tab: TabKey,
        pub number: u32,
    }

    pub struct DescribePage {
        pub options: PageCallOptions,
    }

    #[derive(JsonSchema)]
    pub struct PageState {
        pub page: PageInfo,
        pub loading: bool,
        pub debugger: bool,
        /// While one is open, the page itself cannot be asked.
        pub dialog: Option<Dialog>,
        pub viewport: Option<Viewport>,
        pub focused: Option<String>,
    }

    #[derive(JsonSchema)]
    pub struct Viewport {
        pub width: u32,
        pub height: u32,
        pub scroll_y: u32,
        pub page_height: u32,
    }

    pub struct TakeScreenshot {
        pub options: PageCallOptions,
        pub target: Option<Target>,
        pub full_page: bool,
        /// Draw each control's ref on the picture.
        pub marks: bool,
        pub format: ImageFormat,
    }

    #[derive(Copy, Default, PartialEq, Eq, JsonSchema)]
    pub enum ImageFormat {
        #[default]
        Jpeg,
        Png,
    }

    pub struct Image {
        pub base64: String,
        pub width: u32,
        pub height: u32,
        /// Image pixels to a CSS pixel.
        pub scale: f64,
        /// The page is taller than an image may be.
        pub cut: bool,
    }

    pub struct Evaluate {
        pub options: PageCallOptions,
        pub code: String,
        pub max_tokens: u32,
    }

    pub struct Evaluated {
        /// JSON where the value has a JSON form.
        pub text: String,
        pub chars_left: u32,
    }

    pub struct ReadConsole {
        pub options: PageCallOptions,
        pub filter: LogFilter,
        /// The least severe level to show.
        pub level: Level,
    }

    #[derive(Copy, PartialEq, Eq, JsonSchema)]
    pub enum Level {
        Debug,
        Info,
        Warning,
        Error,
    }

    pub struct ReadNetwork {
        pub options: PageCallOptions,
        pub filter: LogFilter,
        pub failed: bool,
        pub headers: bool,
        /// Give only the latest match, with the text of its response.
        pub body: bool,
    }

    /// Lists the tools that a page offers through WebMCP, one an entry.
    pub struct ListPageTools {
        pub options: PageCallOptions,
        pub filter: LogFilter,
    }

    pub struct LogFilter {
        pub text: Option<String>,
        pub limit: u32,
        /// How many of the latest matches to pass over.
        pub offset: u32,
        pub max_tokens: u32,
    }

    #[derive(JsonSchema)]
    pub struct Log {
        pub total: u32,
        /// The latest that fit, oldest first.
        pub entries: Vec<String>,
    }
}
