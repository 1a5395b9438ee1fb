//! `console`, `network` and `page_tools`

use std::fmt;

use agentic_tabs_engine::{Capability, Command, Context, Effect, Preset, text};
use agentic_tabs_planner::TabId;
use agentic_tabs_protocol::calls::page::{
    Level, ListPageTools, Log, LogFilter, ReadConsole, ReadNetwork,
};
use agentic_tabs_protocol::{ErrorCode, Fault};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::read::budget;
use super::visit::{DEFAULT_TIMEOUT_MS, Visit};

const DEFAULT_ENTRIES: u32 = 50;

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
struct Selection {
    tab_id: Option<TabId>,
    /// Only entries with this text
    filter: Option<String>,
    /// Default 50
    limit: Option<u32>,
    /// Pass over this many of the latest
    offset: u32,
    max_tokens: Option<u32>,
}

impl Selection {
    fn filter(self) -> Result<LogFilter, Fault> {
        let (limit, max_tokens) = (self.limit.unwrap_or(DEFAULT_ENTRIES), budget(self.max_tokens)?);
        Ok(LogFilter { text: self.filter, limit, offset: self.offset, max_tokens })
    }
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Console {
    #[serde(flatten)]
    selection: Selection,
    /// The least severe level to show
    level: Option<Level>,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Network {
    #[serde(flatten)]
    selection: Selection,
    /// Only failed requests
    failed: bool,
    /// Show headers, less cookies and credentials
    headers: bool,
    /// Show only the latest match, with its response's text
    body: bool,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct PageTools {
    #[serde(flatten)]
    selection: Selection,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Entries {
    #[serde(skip_serializing_if = "Option::is_none")]
    next_offset: Option<u32>,
    #[serde(flatten)]
    log: Log,
}

impl Entries {
    fn new(log: Log, offset: u32) -> Self {
        let end = offset.saturating_add(log.entries.len() as u32);
        Self { next_offset: (end < log.total).then_some(end), log }
    }
}

impl Command for Console {
    const NAME: &'static str = "console";
    const SUMMARY: &'static str = "Read a page's latest console messages and errors.";
    const EXAMPLE: &'static str = r#"{"level": "error"}"#;
    const EFFECT: Effect = Effect::Read;
    const NEEDS: Preset = Preset::ReadOnly;
    const MAIN: Option<&'static str> = Some("filter");
    const ERRORS: &'static [ErrorCode] = super::READ_ERRORS;
    const USES: &'static [Capability] = &[Capability::Read];
    type Output = Entries;

    async fn run(self, cx: &Context) -> Result<Entries, Fault> {
        let visit = Visit::for_read(cx, self.selection.tab_id).await?;
        let (options, offset) = (visit.options(DEFAULT_TIMEOUT_MS), self.selection.offset);
        let level = self.level.unwrap_or(Level::Debug);
        let log =
            visit.ask(ReadConsole { options, filter: self.selection.filter()?, level }).await?;
        Ok(Entries::new(log, offset))
    }
}

impl Command for Network {
    const NAME: &'static str = "network";
    const SUMMARY: &'static str = "List a page's latest requests, or show one response's text.";
    const EXAMPLE: &'static str = r#"{"filter": "/api/", "failed": true}"#;
    const EFFECT: Effect = Effect::Read;
    const NEEDS: Preset = Preset::ReadOnly;
    const MAIN: Option<&'static str> = Some("filter");
    const ERRORS: &'static [ErrorCode] = super::READ_ERRORS;
    const USES: &'static [Capability] = &[Capability::Read];
    type Output = Entries;

    async fn run(self, cx: &Context) -> Result<Entries, Fault> {
        let Self { selection, failed, headers, body } = self;
        let visit = Visit::for_read(cx, selection.tab_id).await?;
        let (options, offset) = (visit.options(DEFAULT_TIMEOUT_MS), selection.offset);
        let log = visit
            .ask(ReadNetwork { options, filter: selection.filter()?, failed, headers, body })
            .await?;
        Ok(Entries::new(log, offset))
    }
}

impl Command for PageTools {
    const NAME: &'static str = "page_tools";
    const SUMMARY: &'static str =
        "List the tools that a page offers through WebMCP, for page_tool to call.";
    const EXAMPLE: &'static str = "{}";
    const EFFECT: Effect = Effect::Read;
    const NEEDS: Preset = Preset::ReadOnly;
    const MAIN: Option<&'static str> = Some("filter");
    const ERRORS: &'static [ErrorCode] = super::READ_ERRORS;
    const USES: &'static [Capability] = &[Capability::Read];
    type Output = Entries;

    async fn run(self, cx: &Context) -> Result<Entries, Fault> {
        let visit = Visit::for_read(cx, self.selection.tab_id).await?;
        let (options, offset) = (visit.options(DEFAULT_TIMEOUT_MS), self.selection.offset);
        let tools = visit.ask(ListPageTools { options, filter: self.selection.filter()? }).await?;
        Ok(Entries::new(tools, offset))
    }
}

impl fmt::Display for Entries {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Log { total, entries } = &self.log;
        write!(f, "{} of {total} entries.", entries.len())?;
        if let Some(offset) = self.next_offset {
            write!(f, " For earlier ones, pass offset {offset}.")?;
        }
        if entries.is_empty() {
            return Ok(());
        }
        write!(f, "\n{}", text::Untrusted(&text::printable(&entries.join("\n"))))
    }
}
