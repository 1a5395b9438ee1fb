//! Site adapters: one small file a site, which says where its pages show what is new.
//!
//! A file in the `adapters` folder beside the settings adds an adapter, or replaces a built-in one.

mod format;
mod reading;
mod selector;
mod sweep;
mod track;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use agentic_tabs_engine::settings::Settings;
use agentic_tabs_engine::{matching, text};
use agentic_tabs_protocol::{ErrorCode, Fault};
use format::Adapter;
use serde::Serialize;
pub(super) use sweep::{Sweeper, unmatched};

const MAX_BYTES: u64 = 64 << 10;

macro_rules! built_in {
    ($($name:literal)*) => {
        &[$(($name, include_str!(concat!("../../adapters/", $name, ".toml")))),*]
    };
}

const BUILT_IN: &[(&str, &str)] = built_in! {
    "calcom" "claude" "discord" "github" "gmail" "google-calendar" "google-cloud" "google-meet"
    "jira" "linear" "openai" "perplexity" "slack" "telegram" "whatsapp" "x" "zoom"
};

/// The adapters of one installation.
pub struct Adapters {
    folder: PathBuf,
}

/// An adapter, for a person to choose.
#[derive(Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Summary {
    /// Its key in the `[adapters]` table.
    pub name: String,
    /// Whether it is switched on.
    pub on: bool,
    /// The site that it reads.
    pub host: String,
    /// What it reports.
    pub event_types: Vec<String>,
    /// Why its file cannot be used.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub problem: Option<String>,
}

/// The names of the adapters that are on.
pub(super) fn enabled(settings: &Settings) -> Vec<String> {
    settings.adapters.iter().filter(|(_, on)| **on).map(|(name, _)| name.clone()).collect()
}

impl Adapters {
    /// Those that go with the settings file at `config`.
    pub fn beside(config: &Path) -> Self {
        Self { folder: config.with_file_name("adapters") }
    }

    /// Every adapter that is built in, has a file or is switched on, by name.
    pub fn list(&self, settings: &Settings) -> Vec<Summary> {
        let on = enabled(settings);
        let files = std::fs::read_dir(&self.folder).into_iter().flatten().flatten();
        let own = files
            .filter_map(|file| Some(file.file_name().to_str()?.strip_suffix(".toml")?.to_owned()));
        let built_in = BUILT_IN.iter().map(|(name, _)| (*name).to_owned());
        let names: BTreeSet<String> = built_in.chain(own).chain(on.iter().cloned()).collect();
        let describe = |name: String| {
            let summary = self.describe(&name).unwrap_or_else(|fault| Summary {
                name: text::shorten(&name, 64),
                problem: Some(fault.message),
                ..Summary::default()
            });
            Summary { on: on.contains(&name), ..summary }
        };
        names.into_iter().map(describe).collect()
    }

    /// What the adapter called `name` does, or why it cannot be switched on.
    pub fn describe(&self, name: &str) -> Result<Summary, Fault> {
        let adapter = self.parse(name, &self.text(name)?)?;
        Ok(Summary {
            name: name.to_owned(),
            host: adapter.host.to_string(),
            event_types: adapter.events.into_iter().map(|rule| rule.event_type).collect(),
            ..Summary::default()
        })
    }

    /// The file of the adapter called `name`: the person's, or else the built-in one.
    pub fn text(&self, name: &str) -> Result<String, Fault> {
        let is_plain = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || "-_".contains(c);
        let path = self.path(name);
        if !name.chars().all(is_plain) || !(path.exists() || path.is_symlink()) {
            let built_in = BUILT_IN.iter().find(|(known, _)| *known == name);
            return built_in.map(|(_, text)| (*text).to_owned()).ok_or_else(|| unknown(name));
        }
        let read = || match std::fs::metadata(&path)?.len() {
            ..=MAX_BYTES => std::fs::read(&path),
            _ => Err(std::io::Error::other("it is over 64 KiB")),
        };
        let bytes = read().map_err(|error| self.broken(name, error))?;
        String::from_utf8(bytes)
            .map_err(|_| self.broken(name, "this is not UTF-8 text; save the file as UTF-8"))
    }

    fn parse(&self, name: &str, text: &str) -> Result<Adapter, Fault> {
        Adapter::parse(text).map_err(|problem| self.broken(name, problem))
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.join(format!("{name}.toml"))
    }

    fn broken(&self, name: &str, problem: impl std::fmt::Display) -> Fault {
        ErrorCode::InvalidArgument.fault(format!("{}: {problem}", self.path(name).display()))
    }
}

fn unknown(name: &str) -> Fault {
    let advice = matching::suggestion(name, BUILT_IN.iter().map(|(name, _)| *name));
    ErrorCode::NotFound.fault(format!(
        "There is no adapter {:?}. {advice} A name is in lower case, without dots.",
        text::shorten(name, 64)
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_built_in_adapters_are_sound_and_off() {
        let all = Adapters::beside(Path::new("absent/config.toml")).list(&Settings::default());
        assert_eq!(all.len(), 17);
        all.iter().for_each(|one| assert!(!one.on && one.problem.is_none(), "{one:?}"));
    }

    #[test]
    fn a_persons_file_replaces_the_built_in_one_even_when_broken() {
        let home = tempfile::tempdir().unwrap();
        let adapters = Adapters::beside(&home.path().join("config.toml"));
        std::fs::create_dir(&adapters.folder).unwrap();
        let mended = adapters.text("x").unwrap().replace("\"x.com\"", "'X.test'");
        let saved_on_windows = format!("\u{feff}{}", mended.replace('\n', "\r\n"));
        std::fs::write(adapters.path("x"), saved_on_windows).unwrap();
        assert_eq!(adapters.describe("x").unwrap().host, "x.test");

        std::fs::write(adapters.path("x"), "version = 1\nhots = 'x.test'").unwrap();
        assert!(
            adapters.describe("x").unwrap_err().message.contains("x.toml: line 2: unknown field")
        );
        std::fs::write(home.path().join("config.toml"), "").unwrap();
        assert_eq!(adapters.text("../config").unwrap_err().code, ErrorCode::NotFound);
    }
}
