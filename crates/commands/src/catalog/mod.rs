//! The list of commands, and what frontends need to know about each.

mod arguments;
mod schema;

use std::fmt::Display;

use agentic_tabs_protocol::calls::hub::Outcome;
use agentic_tabs_protocol::{ErrorCode, Fault};
use futures_util::future::BoxFuture;
use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

pub use schema::Schema;

use crate::context::Context;
use crate::matching;
use crate::settings::Preset;
use crate::{archive, health, help, memory, organize, page, search, steps, tabs, text, watch};

/// Every command, in the order of the manual.
pub static CATALOG: &[Entry] = &[
    Entry::of::<tabs::ListTabs>(),
    Entry::of::<tabs::GetTabContent>(),
    Entry::of::<tabs::CloseTabs>(),
    Entry::of::<organize::PlanOrganization>(),
    Entry::of::<organize::ApplyOrganization>(),
    Entry::of::<archive::Undo>(),
    Entry::of::<tabs::UpdateTabs>(),
    Entry::of::<page::GetActiveTab>(),
    Entry::of::<page::OpenTab>(),
    Entry::of::<page::CloseTab>(),
    Entry::of::<page::ActivateTab>(),
    Entry::of::<page::ClaimTab>(),
    Entry::of::<page::ReleaseTab>(),
    Entry::of::<page::CleanupTabs>(),
    Entry::of::<page::Navigate>(),
    Entry::of::<page::Back>(),
    Entry::of::<page::Forward>(),
    Entry::of::<page::Reload>(),
    Entry::of::<page::WaitFor>(),
    Entry::of::<page::Read>(),
    Entry::of::<page::GetState>(),
    Entry::of::<page::Snapshot>(),
    Entry::of::<page::Find>(),
    Entry::of::<page::ExtractText>(),
    Entry::of::<page::Screenshot>(),
    Entry::of::<page::Console>(),
    Entry::of::<page::Network>(),
    Entry::of::<search::Search>(),
    Entry::of::<page::Click>(),
    Entry::of::<page::Hover>(),
    Entry::of::<page::Type>(),
    Entry::of::<page::Select>(),
    Entry::of::<page::Check>(),
    Entry::of::<page::Press>(),
    Entry::of::<page::Scroll>(),
    Entry::of::<page::Drag>(),
    Entry::of::<page::UploadFiles>(),
    Entry::of::<page::Download>(),
    Entry::of::<page::Dialog>(),
    Entry::of::<page::Eval>(),
    Entry::of::<steps::Do>(),
    Entry::of::<help::Help>(),
    Entry::of::<steps::Repeat>(),
    Entry::of::<memory::MapSave>(),
    Entry::of::<memory::MapRecall>(),
    Entry::of::<memory::FlowRun>(),
    Entry::of::<memory::MapRecordUse>(),
    Entry::of::<memory::MapRenameApp>(),
    Entry::of::<memory::MapForget>(),
    Entry::of::<memory::MapList>(),
    Entry::of::<memory::MapExport>(),
    Entry::of::<memory::MapImport>(),
    Entry::of::<archive::FindTabs>(),
    Entry::of::<archive::History>(),
    Entry::of::<archive::StashSave>(),
    Entry::of::<archive::StashList>(),
    Entry::of::<archive::StashRestore>(),
    Entry::of::<archive::StashDelete>(),
    Entry::of::<archive::StashExport>(),
    Entry::of::<archive::StashImport>(),
    Entry::of::<archive::AuditLog>(),
    Entry::of::<watch::MonitorRegister>(),
    Entry::of::<watch::MonitorList>(),
    Entry::of::<watch::MonitorResults>(),
    Entry::of::<watch::MonitorUnregister>(),
    Entry::of::<watch::ScriptLoad>(),
    Entry::of::<watch::ScriptList>(),
    Entry::of::<watch::ScriptToggle>(),
    Entry::of::<watch::ScriptUnload>(),
    Entry::of::<watch::ScriptRun>(),
    Entry::of::<health::Health>(),
    Entry::of::<health::Ping>(),
    Entry::of::<health::BridgeStatus>(),
    Entry::of::<health::ExtensionPing>(),
];

/// What a command does to the world.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    /// It reports on Agentic Tabs itself, and so works while paused.
    Status,
    /// It changes nothing.
    Read,
    /// It changes something, and removes nothing.
    Change,
    /// It may close or delete something.
    Destroy,
}

/// How a command bears on the steps around it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    /// It opens the tab that later steps use.
    Opens,
    /// It acts on a page and reports what changed.
    Acts,
    /// It runs steps of its own.
    Runs,
    Other,
}

/// A command, implemented by the type of its arguments. The doc comments of the fields are what
/// agents read, and every word of them costs tokens.
pub(crate) trait Command: DeserializeOwned + JsonSchema + Send + 'static {
    const NAME: &'static str;
    const SUMMARY: &'static str;
    /// Arguments, as JSON.
    const EXAMPLE: &'static str;
    const EFFECT: Effect;
    /// The least preset that allows it.
    const NEEDS: Preset;
    /// The parameter that a step's `value` stands for, if not the first required one.
    const MAIN: Option<&'static str> = None;
    const ROLE: Role = Role::Other;
    /// Its errors, beyond those of every command.
    const ERRORS: &'static [ErrorCode] = &[];

    /// The result. `Display` gives the same facts as compact text.
    type Output: Serialize + JsonSchema + Display;

    /// The example to show for `args` that cannot be read, where a command has several forms.
    fn example_for(_args: &Value) -> &'static str {
        Self::EXAMPLE
    }

    /// Checks what the schema cannot, without touching anything.
    fn validate(&self) -> Result<(), Fault> {
        Ok(())
    }

    fn run(self, cx: &Context) -> impl Future<Output = Result<Self::Output, Fault>> + Send;
}

/// One command of the [`CATALOG`].
#[derive(Debug)]
pub struct Entry {
    /// Its name, such as `list_tabs`.
    pub name: &'static str,
    /// What it does and when to use it.
    pub summary: &'static str,
    /// Example arguments, as JSON.
    pub example: &'static str,
    /// What it does to the world.
    pub effect: Effect,
    /// The least preset that allows it.
    pub needs: Preset,
    pub(crate) role: Role,
    pub(crate) errors: &'static [ErrorCode],
    main: Option<&'static str>,
    input: fn() -> &'static Schema,
    output: fn() -> Schema,
    check: fn(Value) -> Result<(), Fault>,
    pub(crate) run: fn(&Context, Value) -> BoxFuture<'_, Result<Outcome, Fault>>,
}

impl Entry {
    const fn of<C: Command>() -> Self {
        Self {
            name: C::NAME,
            summary: C::SUMMARY,
            example: C::EXAMPLE,
            effect: C::EFFECT,
            needs: C::NEEDS,
            role: C::ROLE,
            errors: C::ERRORS,
            main: C::MAIN,
            input: schema::of_input::<C>,
            output: schema::of_output::<C::Output>,
            check: |args| arguments::read::<C>(args).map(drop),
            run: |cx, args| {
                Box::pin(async { outcome(&arguments::read::<C>(args)?.run(cx).await?) })
            },
        }
    }

    /// The JSON Schema of its arguments, in the subset that every MCP client accepts.
    pub fn input_schema(&self) -> &'static Schema {
        (self.input)()
    }

    /// The name and schema of each parameter.
    pub(crate) fn parameters(&self) -> impl Iterator<Item = (&'static str, &'static Value)> {
        let properties = self.input_schema().get("properties").and_then(Value::as_object);
        properties.into_iter().flatten().map(|(name, schema)| (name.as_str(), schema))
    }

    pub(crate) fn required(&self) -> impl Iterator<Item = &'static str> {
        let names = self.input_schema().get("required").and_then(Value::as_array);
        names.into_iter().flatten().filter_map(Value::as_str)
    }

    /// The parameter that a step's `value` stands for.
    pub(crate) fn main(&self) -> Option<&'static str> {
        self.main.or_else(|| self.required().next())
    }

    /// The JSON Schema of its result.
    pub fn output_schema(&self) -> Schema {
        (self.output)()
    }

    /// Checks the names and types of `args` without running anything.
    pub fn check(&self, args: Value) -> Result<(), Fault> {
        (self.check)(args)
    }
}

/// What models have learned to call our commands from other tools.
const SYNONYMS: &[(&[&str], &str)] = &[
    (&["fill", "fillform", "input", "entertext"], "type"),
    (&["goto", "go", "visit"], "navigate"),
    (&["open", "newtab", "newpage"], "open_tab"),
    (&["key", "keypress", "submit"], "press"),
    (&["uncheck"], "check"),
    (&["js", "script", "execute"], "eval"),
    (&["takescreenshot"], "screenshot"),
    (&["sleep"], "wait_for"),
];

/// The command called `name`, with or without the `browser_` of its tool.
pub fn find(name: &str) -> Result<&'static Entry, Fault> {
    let wanted = matching::bare(name.trim().strip_prefix("browser_").unwrap_or(name));
    CATALOG.iter().find(|entry| matching::bare(entry.name) == wanted).ok_or_else(|| {
        let synonym = SYNONYMS.iter().find(|(others, _)| others.contains(&&*wanted));
        let meant = synonym.map_or(&*wanted, |(_, ours)| ours);
        let advice = matching::suggestion(meant, CATALOG.iter().map(|entry| entry.name));
        let name = text::shorten(name, 60);
        ErrorCode::InvalidArgument
            .fault(format!("There is no command {name:?}. {advice} `help` lists all."))
    })
}

pub(crate) fn outcome(output: &(impl Serialize + Display)) -> Result<Outcome, Fault> {
    let data = serde_json::value::to_raw_value(output).map_err(|error| {
        ErrorCode::CommandFailed.fault(format!("The result is not JSON: {error}."))
    })?;
    Ok(Outcome { data, text: output.to_string().trim_end().to_owned(), images: Vec::new() })
}
