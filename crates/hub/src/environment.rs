//! The `AGENTIC_TABS_*` variables.

use std::num::NonZeroU16;
use std::path::{Path, PathBuf};

use agentic_tabs_protocol::{DEFAULT_BRIDGE_PORT, PairingCode};

use crate::Home;

const HOME: &str = "AGENTIC_TABS_HOME";
const BRIDGE_PORT: &str = "AGENTIC_TABS_BRIDGE_PORT";
const HTTP_PORT: &str = "AGENTIC_TABS_HTTP_PORT";
const BRIDGE_TOKEN: &str = "AGENTIC_TABS_BRIDGE_TOKEN";
const DEFAULT_HTTP_PORT: u16 = 32145;

/// Where this process finds its files and its hub.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Environment {
    /// The folder for settings, tokens, the database and logs.
    pub home: Home,
    /// The hub's port.
    pub bridge_port: u16,
    /// The port of the HTTP server.
    pub http_port: u16,
    /// A token from an extension's popup, to pair with.
    pub bridge_token: Option<PairingCode>,
}

/// A variable that cannot be used.
#[derive(Debug, thiserror::Error)]
#[error("{name} is not usable: {problem}")]
pub struct EnvironmentError {
    name: &'static str,
    problem: String,
}

impl Environment {
    /// Reads the variables. An empty one counts as unset.
    pub fn read() -> Result<Self, EnvironmentError> {
        let port = |name, default| {
            let problem =
                |_| EnvironmentError { name, problem: "write a port from 1 to 65535".into() };
            text(name)
                .map_or(Ok(default), |port| port.parse().map(NonZeroU16::get).map_err(problem))
        };
        let token = text(BRIDGE_TOKEN).map(|token| token.parse::<PairingCode>()).transpose();
        Ok(Self {
            home: Home::at(home()?),
            bridge_port: port(BRIDGE_PORT, DEFAULT_BRIDGE_PORT)?,
            http_port: port(HTTP_PORT, DEFAULT_HTTP_PORT)?,
            bridge_token: token.map_err(|error| EnvironmentError {
                name: BRIDGE_TOKEN,
                problem: error.to_string(),
            })?,
        })
    }

    /// The variables that another process needs in order to reach the same hub.
    pub fn variables(&self) -> Vec<(String, String)> {
        // Some clients do not pass on the variable that moves the default.
        let is_implied = self.has_default_home() && text("XDG_DATA_HOME").is_none();
        let variables = [
            (HOME, self.home.folder().display().to_string(), !is_implied),
            (BRIDGE_PORT, self.bridge_port.to_string(), self.bridge_port != DEFAULT_BRIDGE_PORT),
            (HTTP_PORT, self.http_port.to_string(), self.http_port != DEFAULT_HTTP_PORT),
        ];
        variables
            .into_iter()
            .filter(|(.., differs)| *differs)
            .map(|(name, value, _)| (name.into(), value))
            .collect()
    }

    /// Whether the home is where it is with no `AGENTIC_TABS_HOME`.
    pub fn has_default_home(&self) -> bool {
        Some(self.home.folder()) == default_home().as_deref()
    }

    /// Where the HTTP server answers.
    pub fn http_url(&self) -> String {
        format!("http://127.0.0.1:{}/mcp", self.http_port)
    }
}

fn text(name: &str) -> Option<String> {
    std::env::var_os(name)
        .map(|value| value.to_string_lossy().trim().to_owned())
        .filter(|value| !value.is_empty())
}

fn default_home() -> Option<PathBuf> {
    Some(default_home_on(std::env::consts::OS, &dirs::data_local_dir()?, &dirs::home_dir()?))
}

/// Windows gives what a packaged client starts a private view of `AppData`, so the home avoids it.
fn default_home_on(system: &str, data: &Path, user: &Path) -> PathBuf {
    let (in_data, in_user) = (data.join("agentic-tabs"), user.join(".agentic-tabs"));
    let is_only_in_data = || in_data.exists() && !in_user.exists();
    if system == "windows" && !is_only_in_data() { in_user } else { in_data }
}

fn home() -> Result<PathBuf, EnvironmentError> {
    let folder = match std::env::var_os(HOME).filter(|value| !value.is_empty()).map(PathBuf::from) {
        // No shell expands `~` in a client's configuration file.
        Some(path) => match path.strip_prefix("~") {
            Ok(rest) => dirs::home_dir().map(|home| home.join(rest)),
            Err(_) => std::path::absolute(path).ok(),
        },
        None => default_home(),
    };
    folder.ok_or(EnvironmentError {
        name: HOME,
        problem: "set it to the full path of a folder".into(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_new_home_on_windows_avoids_app_data_and_an_old_one_stays() {
        let user = tempfile::tempdir().unwrap();
        let (user, data) = (user.path(), user.path().join("data"));
        let homes =
            || ["linux", "macos", "windows"].map(|system| default_home_on(system, &data, user));
        let in_data = data.join("agentic-tabs");
        assert_eq!(homes(), [in_data.clone(), in_data.clone(), user.join(".agentic-tabs")]);
        std::fs::create_dir_all(&in_data).unwrap();
        assert!(homes().iter().all(|home| *home == in_data));
    }
}
