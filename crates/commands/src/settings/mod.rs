//! `config.toml`. It is read for every call, so an edit takes effect at once.

mod policy;

use std::collections::BTreeMap;
use std::num::NonZeroU32;
use std::path::{Path, PathBuf};

use agentic_tabs_planner::UrlRules;
use agentic_tabs_protocol::{ErrorCode, Fault};
pub use policy::{Permissions, Policy, Preset};
use serde::Deserialize;

const FORMAT: u32 = 1;
const MAX_BYTES: u64 = 1 << 20;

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
    /// How pages are driven.
    pub pages: Pages,
    /// The engines of `search`.
    pub(crate) search: crate::search::Engines,
    /// How long the journal and the audit log are kept.
    pub history: History,
    /// Which site adapters are on, by name.
    pub adapters: BTreeMap<String, bool>,
    /// The HTTP server.
    pub http: Http,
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
    pub fn load(path: &Path) -> Result<Self, SettingsError> {
        let fail = |problem: String| SettingsError { path: path.to_owned(), line: None, problem };
        match std::fs::metadata(path) {
            // A dangling link is a policy that has gone missing, not the absence of one.
            Err(error) if error.kind() == std::io::ErrorKind::NotFound && !path.is_symlink() => {
                return Ok(Self::default());
            }
            Ok(file) if file.len() > MAX_BYTES => return Err(fail("it is over 1 MiB".into())),
            _ => {}
        }
        let bytes = std::fs::read(path).map_err(|error| fail(error.to_string()))?;
        let text = str::from_utf8(&bytes).map_err(|error| SettingsError {
            line: Some(line_at(&bytes, error.valid_up_to())),
            ..fail("this is not UTF-8 text; save the file as UTF-8".into())
        })?;
        Self::parse(text, path)
    }

    /// Reads `text` as the file at `path`.
    pub fn parse(text: &str, path: &Path) -> Result<Self, SettingsError> {
        toml::from_str(text).map_err(|error| SettingsError {
            path: path.to_owned(),
            line: error.span().map(|span| line_at(text.as_bytes(), span.start)),
            problem: crate::text::shorten(error.message(), 300),
        })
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
