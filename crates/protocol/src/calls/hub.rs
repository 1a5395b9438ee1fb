//! What frontends and the extension ask of the hub.

#![expect(missing_docs, reason = "fields are described where their name does not say it all")]

use crate::Json;

calls! {
    "introduce": Introduce => HubInfo,
    "run": Run => Outcome,
    "eraseHistory": EraseHistory => usize,
    "eraseSessions": EraseSessions => (),
    "findLeftovers": FindLeftovers => Option<String>,
    "stop": Stop => (),
}

messages! {
    /// The first call on a connection. The extension repeats it when its state changes.
    pub struct Introduce {
        /// The agent's or the browser's name.
        pub name: String,
        pub version: String,
        pub protocol: u32,
        pub browser: Option<BrowserInfo>,
    }

    pub struct BrowserInfo {
        /// Names the browser profile, for as long as the extension is installed.
        pub id: String,
        /// Changes when the browser restarts, and with it the meaning of every tab key.
        pub session: String,
        pub paused: bool,
        #[serde(default)]
        pub quirks: Quirks,
    }

    /// Where a browser shows the person something else than it tells an extension.
    #[derive(Copy, Default)]
    #[serde(default)]
    pub struct Quirks {
        /// It may have tab stacks, as Vivaldi does.
        pub stacks: bool,
        /// A window may be a workspace, as in Edge.
        pub workspaces: bool,
        /// It stores a group's title without drawing it, as Chromium 145 does.
        pub undrawn_titles: bool,
    }

    pub struct HubInfo {
        pub version: String,
        pub pid: u32,
    }

    /// Runs a command of the catalog.
    pub struct Run {
        pub command: String,
        #[cfg_attr(feature = "typescript", ts(type = "unknown"))]
        pub args: Json,
        /// The caller has no time limit of its own, so a wait for approval need not be cut short.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        #[cfg_attr(feature = "typescript", ts(optional, as = "Option<bool>"))]
        pub patient: bool,
    }

    /// A command's result, for programs and as text.
    pub struct Outcome {
        #[cfg_attr(feature = "typescript", ts(type = "unknown"))]
        pub data: Json,
        pub text: String,
        /// JPEGs and PNGs, as base64.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub images: Vec<String>,
    }

    /// Erases the journal, saved sessions and the audit log. Answers with the number of operations.
    pub struct EraseHistory {}

    /// Erases the saved sessions and the tabs that the person closed.
    pub struct EraseSessions {}

    /// Answers with a sentence about the files in which erased data remains, if there are any.
    pub struct FindLeftovers {}

    /// Asks the hub to finish its work and exit.
    pub struct Stop {}
}

impl Outcome {
    /// Some clients show only the data and some only the text, so both get the notice.
    #[must_use]
    pub fn with_notice(self, notice: &str) -> Self {
        Self { text: format!("Notice: {notice}\n{}", self.text), ..self }
            .with_field("notice", notice)
    }

    /// The same result with one more field in its data.
    #[must_use]
    pub fn with_field(self, name: &str, value: impl Into<serde_json::Value>) -> Self {
        let mut data: serde_json::Map<_, _> =
            serde_json::from_str(self.data.get()).unwrap_or_default();
        data.insert(name.into(), value.into());
        Self { data: serde_json::value::to_raw_value(&data).unwrap_or(self.data), ..self }
    }
}
