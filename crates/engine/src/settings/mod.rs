//! `config.toml`: one schema for every feature, so that a typo anywhere stops everything.

mod file;
mod own_pages;
mod policy;
mod search;

use std::collections::BTreeMap;
use std::num::NonZeroU32;
use std::path::{Path, PathBuf};

use agentic_tabs_planner::UrlRules;
use agentic_tabs_protocol::{ErrorCode, Fault};
pub use file::SettingsFile;
pub use own_pages::protect_pages_of;
pub use policy::{Permissions, Policy, Preset};
pub use search::{Search, SearchEngine};
use serde::Deserialize;

const FORMAT: u32 = 1;

/// The commands that a policy may name.
pub trait CommandNames: Sync {
    /// The proper spelling of `name`.
    fn resolve(&self, name: &str) -> Result<&'static str, Fault>;
}

/// A person's settings. An unknown key is an error, as a typo must not loosen a rule.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Settings {
    version: Format,
    /// What every client may do.
    pub policy: Policy,
    /// Exceptions for single clients, by name.
    pub clients: BTreeMap<String, Policy>,
    /// Exceptions to how URLs are compared.
    pub duplicates: UrlRules,
    /// What happens to new tabs.
    pub organize: Organize,
    /// How pages are driven.
    pub pages: Pages,
    /// The engines of `search`.
    pub search: Search,
    /// How long the journal, saved sessions and the audit log are kept.
    pub history: History,
    /// Whether browser sessions are saved.
    pub sessions: Sessions,
    /// Which site adapters are on, by name.
    pub adapters: BTreeMap<String, bool>,
    /// The HTTP server.
    pub http: Http,
}

/// The `[organize]` table.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Organize {
    /// Each new tab joins the group of the project that claims it.
    pub auto_file: bool,
}

/// The `[pages]` table.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Pages {
    /// How clicks and keys reach a page.
    pub input: Input,
    /// The absolute paths of the folders whose files agents may upload.
    pub upload_folders: Vec<PathBuf>,
}

/// How clicks and keys reach a page.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Input {
    /// As trusted input. The browser shows a banner while the debugger is attached.
    #[default]
    Debugger,
    /// As events made in the page, which some pages ignore. The debugger is never attached.
    PageEvents,
}

/// The `[history]` table.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct History {
    /// Older operations are erased.
    pub retention_days: NonZeroU32,
}

/// The `[sessions]` table.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Sessions {
    /// Open tabs are recorded as they change, and kept once they have closed.
    pub record: bool,
}

/// The `[http]` table.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Http {
    /// Whether clients need a key.
    pub auth: bool,
}

#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(try_from = "u32")]
struct Format;

/// Why the settings cannot be used.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{}{}: {problem}", path.display(), line.map(|n| format!(", line {n}")).unwrap_or_default())]
pub struct SettingsError {
    path: PathBuf,
    line: Option<usize>,
    problem: String,
}

impl Settings {
    /// Reads the file at `path`. Only a missing file gives the defaults.
    pub fn load(path: &Path, commands: &dyn CommandNames) -> Result<Self, SettingsError> {
        Self::parse(&file::read(path)?, path, commands)
    }

    /// Reads `text` as the file at `path`.
    pub fn parse(
        text: &str,
        path: &Path,
        commands: &dyn CommandNames,
    ) -> Result<Self, SettingsError> {
        let fail = |offset: Option<usize>, problem: &str| SettingsError {
            path: path.to_owned(),
            line: offset.map(|offset| line_at(text.as_bytes(), offset)),
            problem: crate::text::shorten(problem, 300),
        };
        let mut settings: Self = toml::from_str(text)
            .map_err(|error| fail(error.span().map(|span| span.start), error.message()))?;
        let policies = settings.clients.values_mut().chain([&mut settings.policy]);
        for name in policies.flat_map(Policy::command_names) {
            let proper = commands.resolve(name.get_ref());
            let proper = proper.map_err(|fault| fail(Some(name.span().start), &fault.message))?;
            proper.clone_into(name.get_mut());
        }
        Ok(settings)
    }

    /// What the client called `name` may do.
    pub fn permissions(&self, name: &str) -> Permissions {
        let own = self
            .clients
            .iter()
            .filter(|(key, _)| crate::matching::bare(key) == crate::matching::bare(name));
        Permissions::new(&self.policy, own)
    }
}

fn line_at(bytes: &[u8], offset: usize) -> usize {
    bytes.iter().take(offset).filter(|&&byte| byte == b'\n').count() + 1
}

impl From<SettingsError> for Fault {
    fn from(error: SettingsError) -> Self {
        ErrorCode::Denied
            .fault(format!("Nothing runs until the person mends the settings. {error}"))
    }
}

impl Default for History {
    fn default() -> Self {
        Self { retention_days: NonZeroU32::MIN.saturating_add(29) }
    }
}

impl Default for Http {
    fn default() -> Self {
        Self { auth: true }
    }
}

impl TryFrom<u32> for Format {
    type Error = String;

    fn try_from(version: u32) -> Result<Self, String> {
        (version == FORMAT)
            .then_some(Self)
            .ok_or_else(|| format!("this release reads version {FORMAT}, not {version}"))
    }
}
