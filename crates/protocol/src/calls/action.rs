//! Actions on a page, and what they are seen to cause.

#![expect(missing_docs, reason = "fields are described where their name does not say it all")]

use schemars::JsonSchema;

use super::Capability::{Drive, Read};
use super::page::{Dialog, Element, PageCallOptions, PageInfo, Signals, Target};
use super::{Needs, TabKey};

/// The most that one upload may hold.
pub const MAX_UPLOAD_BYTES: u64 = 25 << 20;

messages! {
    /// Waits for the target, acts, waits for what follows and reports it.
    pub struct Act {
        pub options: PageCallOptions,
        pub action: Action,
        /// Another action follows at once: report alerts only, and leave the rest to that one.
        pub brief: bool,
        /// Find the target and stop.
        pub dry_run: bool,
        /// Act only while the tab is at one of these.
        pub origins: Option<Vec<String>>,
        /// Nobody is there to read a warning: a loose match or a refused form fails the step.
        pub in_flow: bool,
    }

    #[serde(tag = "kind", rename_all_fields = "camelCase")]
    pub enum Action {
        /// Waits for a tab that was just opened.
        Load,
        Navigate { url: String },
        Back,
        Forward,
        Reload,
        Wait { until: Condition },
        Click { at: PointerTarget, button: Button, count: u8, modifiers: Vec<Modifier> },
        Hover { at: PointerTarget },
        /// Without a target, types where the focus is.
        Type { target: Option<Target>, text: String, append: bool, keys: bool, submit: bool },
        Select { target: Target, options: Vec<String> },
        Check { target: Target, checked: bool },
        Press { target: Option<Target>, chord: Chord, count: u8 },
        /// Without a way, brings the target into view.
        Scroll { target: Option<Target>, way: Option<Direction>, pixels: Option<u32> },
        Drag { from: PointerTarget, to: DropTarget },
        /// Without a target, looks through the page.
        SelectText { target: Option<Target>, phrase: Phrase },
        ReplaceText { target: Target, phrase: Phrase, text: String },
        /// With nothing set, gives the tab its own viewport back.
        Emulate { device: Device },
        /// Calls a tool that the page offers through WebMCP. The input is a JSON object.
        CallTool { name: String, input: String },
        /// Shows the person the tab and the message, and waits for their answer.
        AskPerson { message: String },
        /// Hands over the staged files.
        Upload { target: Target },
        Download { from: Source },
        Answer { accept: bool, text: Option<String> },
    }

    pub enum PointerTarget {
        Element(Target),
        /// In CSS pixels from the top left of the viewport.
        Point { x: f64, y: f64 },
    }

    pub enum DropTarget {
        At(PointerTarget),
        /// In CSS pixels from where the drag begins.
        Offset { x: f64, y: f64 },
    }

    pub struct Phrase {
        pub text: String,
        /// Which of several, from 1.
        pub occurrence: Option<u32>,
    }

    pub struct Device {
        pub width: Option<u32>,
        pub height: Option<u32>,
        pub mobile: bool,
        pub color_scheme: Option<ColorScheme>,
    }

    #[derive(Copy, PartialEq, Eq, JsonSchema)]
    pub enum ColorScheme {
        Light,
        Dark,
    }

    pub enum Source {
        Click(Target),
        Url(String),
    }

    #[derive(Copy, PartialEq, Eq, JsonSchema)]
    pub enum Button {
        Left,
        Middle,
        Right,
    }

    #[derive(Copy, PartialEq, Eq, JsonSchema)]
    pub enum Modifier {
        Alt,
        Control,
        Meta,
        Shift,
    }

    #[derive(PartialEq, Eq)]
    pub struct Chord {
        pub modifiers: Vec<Modifier>,
        /// One character, or a name from the DOM's list of keys.
        pub key: String,
    }

    #[derive(Copy, PartialEq, Eq, JsonSchema)]
    pub enum Direction {
        Up,
        Down,
        Left,
        Right,
        Top,
        Bottom,
    }

    #[serde(tag = "kind")]
    pub enum Condition {
        Text { text: String, target: Option<Target>, present: bool },
        Element { target: Target, state: ElementState },
        /// Part of the URL, in which `*` stands for anything.
        Url { pattern: String },
        Load,
        NetworkIdle,
    }

    #[derive(Copy, PartialEq, Eq)]
    pub enum ElementState {
        Visible,
        Hidden,
        Enabled,
        Disabled,
        Checked,
        Unchecked,
    }

    /// Adds to the files that the next upload hands over. One message cannot hold a large file.
    pub struct StageFile {
        pub tab: TabKey,
        /// Forget whatever an earlier upload left.
        pub afresh: bool,
        pub content: FileContent,
    }

    #[serde(tag = "kind")]
    pub enum FileContent {
        Start { name: String, mime: String, base64: String },
        More { base64: String },
        /// Fetched without credentials or redirects.
        Fetch { name: String, mime: String, url: String },
    }

    pub struct Effects {
        /// What was acted on, as it was before.
        pub element: Option<Element>,
        pub mends: Vec<Mend>,
        /// The input went to a secret field.
        pub secret: bool,
        /// The page that the tab went to. Absent if it stayed, or if it closed.
        pub arrived: Option<PageInfo>,
        /// What the agent should know, in the extension's words.
        pub notes: Vec<String>,
        /// New and altered lines, or the top of a new page, in the page's words.
        pub changes: String,
        /// The document changed, though in nothing that a read shows.
        #[serde(default)]
        pub restyled: bool,
        /// What a page's own tool returned.
        pub result: Option<String>,
        pub opened: Vec<OpenedTab>,
        pub dialog: Option<Dialog>,
        pub downloads: Vec<Download>,
    }

    /// A locator that failed, and the one element that its other signals identified.
    pub struct Mend {
        pub was: Signals,
        pub now: Signals,
    }

    pub struct OpenedTab {
        pub tab: TabKey,
        /// Absent for a denied site.
        pub url: Option<String>,
    }

    #[derive(JsonSchema)]
    pub struct Download {
        pub path: String,
        #[cfg_attr(feature = "typescript", ts(type = "number"))]
        pub bytes: u64,
        pub finished: bool,
    }
}

impl Action {
    pub(super) fn needs(&self) -> Needs<'_, Effects> {
        let needs = match self {
            Self::Wait { until: Condition::Text { .. } | Condition::Element { .. } } => {
                Needs::of(Read)
            }
            Self::Load | Self::Wait { .. } => Needs::nothing(),
            Self::Navigate { url } | Self::Download { from: Source::Url(url) } => {
                Needs::of(Drive).opening(url)
            }
            _ => Needs::of(Drive),
        };
        Needs { redact: Some(Effects::redact), ..needs }
    }
}

impl Effects {
    fn redact(&mut self) {
        // With the field unknown, what was typed must be taken for a secret.
        self.secret |= self.element.take().is_some();
        self.mends.clear();
        self.notes.clear();
        self.changes.clear();
        self.result = None;
        self.dialog.iter_mut().for_each(|dialog| dialog.message.clear());
    }
}
