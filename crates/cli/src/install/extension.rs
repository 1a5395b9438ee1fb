//! Writes the embedded extension to a folder, paired with this home.

use std::borrow::Cow;
use std::fs;
use std::path::{Path, PathBuf};

use agentic_tabs_clients::Folders;
use agentic_tabs_hub::{Environment, Home, Installation, Tokens};
use anyhow::{Result, ensure};
use serde_json::{Value, json};

const FILES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/extension.rs"));
const PAIRING: &str = "pairing.json";
/// The running extension reloads when this file changes, so it is written last.
const BUILD: &str = "build.txt";

/// The files that an exported extension should have.
pub(crate) struct Export(Vec<(&'static str, Cow<'static, [u8]>)>);

impl Export {
    pub(crate) fn new(environment: &Environment, installation: &Installation) -> Result<Self> {
        let token = Tokens::of(&environment.home)?.pairing;
        let pairing = json!({"version": 1, "token": token, "port": environment.bridge_port, "nativeHost": installation.native_host, "autostart": installation.autostarts()});
        let content = |name, bytes: &'static [u8]| {
            if name == PAIRING { pairing.to_string().into_bytes().into() } else { bytes.into() }
        };
        let mut files: Vec<_> =
            FILES.iter().map(|&(name, bytes)| (name, content(name, bytes))).collect();
        // The manifest marks the folder as ours, so a write that was cut short can be repeated.
        files.sort_by_key(|(name, _)| (*name == BUILD, *name != "manifest.json"));
        Ok(Self(files))
    }

    fn outdated(&self, folder: &Path) -> impl Iterator<Item = &(&'static str, Cow<'static, [u8]>)> {
        self.0
            .iter()
            .filter(move |(name, bytes)| fs::read(folder.join(name)).ok().as_deref() != Some(bytes))
    }

    pub(crate) fn is_in(&self, folder: &Path) -> bool {
        self.outdated(folder).next().is_none()
    }

    pub(crate) fn write_to(&self, folder: &Path) -> Result<()> {
        Ok(self
            .outdated(folder)
            .try_for_each(|(name, bytes)| Home::write_file(&folder.join(name), bytes))?)
    }
}

fn manifest(folder: &Path) -> Value {
    serde_json::from_slice(&fs::read(folder.join("manifest.json")).unwrap_or_default())
        .unwrap_or_default()
}

pub(super) fn is_ours(folder: &Path) -> bool {
    manifest(folder)["name"] == "Agentic Tabs"
}

/// The folder that has the extension, or else one that a file picker shows and no cloud syncs.
pub(super) fn usual_folder(
    environment: &Environment,
    installation: &Installation,
) -> Result<PathBuf> {
    let in_home = environment.home.folder().join("extension");
    Ok(match installation.extension_dirs.first() {
        Some(known) => known.clone(),
        None if is_ours(&in_home) || !environment.has_default_home() => in_home,
        None => Folders::of_user()?.home().join("agentic-tabs-extension"),
    })
}

pub(super) fn ensure_free(folder: &Path) -> Result<()> {
    let is_empty = folder.read_dir().map_or(true, |mut entries| entries.next().is_none());
    ensure!(
        is_empty || is_ours(folder),
        "{} holds something else. Nothing changed. Choose an empty folder, or pass --force.",
        folder.display()
    );
    Ok(())
}

/// Adds `folder` to those that have the extension, and brings them all up to date.
pub(super) fn export_to(
    folder: &Path,
    environment: &Environment,
    installation: &mut Installation,
) -> Result<()> {
    installation.extension_dirs.retain(|known| is_ours(known));
    installation.extension_dirs.insert(folder.to_owned());
    let export = Export::new(environment, installation)?;
    installation.extension_dirs.iter().try_for_each(|folder| export.write_to(folder))?;
    Ok(installation.save(&environment.home)?)
}

/// For a person with no terminal. The hub names the folder until a browser has connected.
pub(crate) fn export_extension_once(environment: &Environment) -> Result<()> {
    let mut installation = Installation::of(&environment.home)?;
    if installation.extension_dirs.iter().any(|folder| is_ours(folder)) {
        return Ok(());
    }
    let folder = usual_folder(environment, &installation)?;
    ensure_free(&folder)?;
    export_to(&folder, environment, &mut installation)
}

/// Brings the code of each exported extension up to this release. Pairing is left as it is.
pub(super) fn refresh(environment: &Environment, installation: &Installation) -> Result<()> {
    let mut export = Export::new(environment, installation)?;
    export.0.retain(|(name, _)| *name != PAIRING);
    let numbers =
        |version: &str| version.split('.').map(|n| n.parse().unwrap_or(0)).collect::<Vec<u32>>();
    let is_newer = |folder: &Path| {
        numbers(manifest(folder)["version"].as_str().unwrap_or_default())
            > numbers(agentic_tabs_protocol::VERSION)
    };
    // Comparing every file would keep them all in the hub's memory.
    let stamp = Export(export.0.iter().filter(|(name, _)| *name == BUILD).cloned().collect());
    let is_due = |folder: &&PathBuf| is_ours(folder) && !stamp.is_in(folder) && !is_newer(folder);
    installation.extension_dirs.iter().filter(is_due).try_for_each(|folder| export.write_to(folder))
}

/// Removes our files, and the folder if nothing else is in it.
pub(super) fn remove(folder: &Path) -> Result<()> {
    for path in FILES.iter().map(|(name, _)| folder.join(name)).filter(|path| path.exists()) {
        fs::remove_file(path)?;
    }
    drop(fs::remove_dir(folder));
    Ok(())
}
