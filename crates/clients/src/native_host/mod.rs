//! The manifest that lets the extension start Agentic Tabs through native messaging.

#[cfg(windows)]
mod registry;

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::entry::path_text;
use crate::folders::Location;
use crate::{Error, Folders, Installed, Platform, file};

const CHROME_ON_MACOS: Location = Location::config("Google/Chrome");

/// Each browser's name and user data folder.
const LINUX: &[(&str, &[Location])] = &[
    (
        "Chrome",
        &[
            Location::variable("CHROME_CONFIG_HOME", "google-chrome"),
            Location::config("google-chrome"),
        ],
    ),
    (
        "Chromium",
        &[Location::variable("CHROME_CONFIG_HOME", "chromium"), Location::config("chromium")],
    ),
    ("Brave", &[Location::config("BraveSoftware/Brave-Browser")]),
    ("Edge", &[Location::config("microsoft-edge")]),
];
const MACOS: &[(&str, &[Location])] = &[
    ("Chrome", &[CHROME_ON_MACOS]),
    ("Chromium", &[Location::config("Chromium")]),
    ("Brave", &[Location::config("BraveSoftware/Brave-Browser")]),
    ("Edge", &[Location::config("Microsoft Edge")]),
];

const WINDOWS: &[(&str, &[Location])] = &[
    ("Chrome", &[Location::local("Google/Chrome/User Data")]),
    ("Chromium", &[Location::local("Chromium/User Data")]),
    ("Brave", &[Location::local("BraveSoftware/Brave-Browser/User Data")]),
    ("Edge", &[Location::local("Microsoft/Edge/User Data")]),
];

/// Where a browser looks for native hosts.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Browser {
    /// The browser's name, for messages.
    pub name: &'static str,
    /// Where the host's manifest is, or would be.
    pub manifest: PathBuf,
    /// On Windows, the key of `HKEY_CURRENT_USER` that must name the manifest.
    pub registry_key: Option<String>,
}

/// The program that a browser starts, and the extensions that may ask for it.
#[derive(Debug, Clone)]
pub struct NativeHost {
    manifest: Value,
}

/// What a browser would find.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Registration {
    /// No manifest.
    Missing,
    /// A manifest that is damaged, or names another program or extension.
    Outdated,
    /// The right manifest.
    Current,
}

impl Browser {
    /// Those of Chrome, Chromium, Brave and Edge whose user data folder exists.
    pub fn detect(folders: &Folders) -> Vec<Self> {
        let known = match folders.platform() {
            Platform::Linux => LINUX,
            Platform::MacOs => MACOS,
            Platform::Windows => WINDOWS,
        };
        let present = known.iter().filter_map(|&(name, places)| {
            let folder = folders.find(places).filter(|folder| folder.is_dir())?;
            let registry_key = (folders.platform() == Platform::Windows).then(|| key_of(name));
            Some(Self { name, registry_key, ..Self::at(&folder) })
        });
        let mut browsers: Vec<Self> = present.collect();
        // On macOS, Brave reads Chrome's folder, whether or not Chrome is installed.
        let has = |name| browsers.iter().any(|browser| browser.name == name);
        if folders.platform() == Platform::MacOs && has("Brave") && !has("Chrome") {
            let folder = folders.find(&[CHROME_ON_MACOS]);
            browsers.extend(folder.map(|folder| Self { name: "Brave", ..Self::at(&folder) }));
        }
        browsers
    }

    /// The browser that is started with this `--user-data-dir`, which need not exist yet.
    pub fn at(user_data_dir: &Path) -> Self {
        let file = format!("{}.json", NativeHost::NAME);
        let manifest = user_data_dir.join("NativeMessagingHosts").join(file);
        Self { name: "Browser", manifest, registry_key: None }
    }
}

/// Brave reads Chrome's key.
fn key_of(browser: &str) -> String {
    let maker = match browser {
        "Chromium" => "Chromium",
        "Edge" => r"Microsoft\Edge",
        _ => r"Google\Chrome",
    };
    format!(r"Software\{maker}\NativeMessagingHosts\{}", NativeHost::NAME)
}

impl NativeHost {
    /// The name that the extension passes to `chrome.runtime.connectNative`.
    pub const NAME: &str = "agentic_tabs.host";

    /// A host for `origins`, such as `chrome-extension://ID/`. Bare ids will do.
    ///
    /// # Errors
    ///
    /// When `executable` is not a full Unicode path, or an origin is not an extension's.
    pub fn new(executable: &Path, origins: &[&str]) -> Result<Self, Error> {
        if !executable.is_absolute() {
            return Err(Error::RelativePath(executable.to_owned()));
        }
        let allowed = origins.iter().map(|&origin| {
            let id = origin.trim_start_matches("chrome-extension://").trim_end_matches('/');
            let is_id = id.len() == 32 && id.bytes().all(|letter| matches!(letter, b'a'..=b'p'));
            let allowed = is_id.then(|| format!("chrome-extension://{id}/"));
            allowed.ok_or_else(|| Error::InvalidOrigin(origin.to_owned()))
        });
        let manifest = json!({
            "name": Self::NAME,
            "description": "Starts the Agentic Tabs server",
            "path": path_text(executable)?,
            "type": "stdio",
            "allowed_origins": allowed.collect::<Result<Vec<_>, _>>()?,
        });
        Ok(Self { manifest })
    }

    /// Writes the manifest, unless it is already right.
    ///
    /// # Errors
    ///
    /// When the manifest cannot be read or written.
    pub fn register(&self, browser: &Browser) -> Result<Installed, Error> {
        let path = browser.manifest.clone();
        let old = file::read(&path)?;
        #[cfg(windows)]
        registry::point_at_manifest(browser)?;
        if self.classify(old.as_deref()) == Registration::Current {
            return Ok(Installed::unchanged(path));
        }
        file::replace(path, old.as_deref(), &format!("{:#}\n", self.manifest))
    }

    /// Compares the browser's manifest with this host.
    ///
    /// # Errors
    ///
    /// When the manifest cannot be read.
    pub fn check(&self, browser: &Browser) -> Result<Registration, Error> {
        #[cfg(windows)]
        if !registry::names_a_manifest(browser) {
            return Ok(Registration::Missing);
        }
        Ok(self.classify(file::read(&browser.manifest)?.as_deref()))
    }

    /// Whether the browser's manifest names this program, for whichever extensions.
    pub fn is_started_by(&self, browser: &Browser) -> bool {
        let bytes = fs::read(&browser.manifest).unwrap_or_default();
        serde_json::from_slice::<Value>(&bytes).is_ok_and(|it| it["path"] == self.manifest["path"])
    }

    /// Removes the manifest, whatever it names.
    ///
    /// # Errors
    ///
    /// When the manifest exists and cannot be removed.
    pub fn unregister(browser: &Browser) -> Result<Installed, Error> {
        let path = browser.manifest.clone();
        #[cfg(windows)]
        registry::remove(browser);
        match fs::remove_file(&path) {
            Ok(()) => Ok(Installed { path, backup: None, changed: true }),
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(Installed::unchanged(path)),
            Err(error) => Err(Error::io("remove", &path)(error)),
        }
    }

    fn classify(&self, content: Option<&[u8]>) -> Registration {
        match content.map(serde_json::from_slice::<Value>) {
            None => Registration::Missing,
            Some(Ok(manifest)) if manifest == self.manifest => Registration::Current,
            Some(_) => Registration::Outdated,
        }
    }
}
