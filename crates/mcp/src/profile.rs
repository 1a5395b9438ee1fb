//! Tool profiles: views of the catalog, each with its own token budget.

use std::str::FromStr;
use std::sync::Arc;

use agentic_tabs_commands::catalog::{CATALOG, Effect, Entry};
use rmcp::model::{Tool, ToolAnnotations};

const ORGANIZER: &[&str] = &[
    "list_tabs",
    "get_tab_content",
    "close_tabs",
    "plan_organization",
    "apply_organization",
    "undo",
];
const COMPACT: &[&str] = &["health"];

/// Which commands are offered as tools.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Profile {
    /// The page tools, through which every command can be reached.
    Compact,
    /// The six organizer tools.
    Organizer,
    /// Both sets.
    #[default]
    Standard,
    /// One tool a command.
    Legacy,
    /// Everything.
    All,
}

/// A name that is not a [`Profile`].
#[derive(Debug, thiserror::Error)]
#[error("{0:?} is not a tool profile; use compact, organizer, standard, legacy or all")]
pub struct UnknownProfile(String);

impl Profile {
    /// The profile that `AGENTIC_TABS_TOOL_PROFILE` names, or the default.
    pub fn from_environment() -> Result<Self, UnknownProfile> {
        std::env::var_os("AGENTIC_TABS_TOOL_PROFILE").unwrap_or_default().to_string_lossy().parse()
    }

    pub(crate) fn commands(self) -> impl Iterator<Item = &'static Entry> {
        CATALOG.iter().filter(move |Entry { name, .. }| match self {
            Self::Compact => COMPACT.contains(name),
            Self::Organizer => ORGANIZER.contains(name),
            Self::Standard => COMPACT.contains(name) || ORGANIZER.contains(name),
            Self::Legacy | Self::All => true,
        })
    }

    /// Its tools, before any policy.
    pub fn tools(self) -> Vec<Tool> {
        self.commands().map(tool).collect()
    }
}

pub(crate) fn tool(command: &Entry) -> Tool {
    let annotations = match command.effect {
        Effect::Status | Effect::Read => ToolAnnotations::new().read_only(true),
        effect => ToolAnnotations::new().read_only(false).destructive(effect == Effect::Destroy),
    };
    Tool::new(format!("browser_{}", command.name), command.summary, command.input_schema().clone())
        .with_raw_output_schema(Arc::new(command.output_schema()))
        .with_annotations(annotations)
}

impl FromStr for Profile {
    type Err = UnknownProfile;

    fn from_str(name: &str) -> Result<Self, UnknownProfile> {
        match name.trim().to_lowercase().as_str() {
            "compact" => Ok(Self::Compact),
            "organizer" => Ok(Self::Organizer),
            "standard" | "" => Ok(Self::Standard),
            "legacy" => Ok(Self::Legacy),
            "all" => Ok(Self::All),
            _ => Err(UnknownProfile(name.to_owned())),
        }
    }
}
