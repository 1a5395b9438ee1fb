//! The extension's zips: one to load unpacked, and one for a store.

use std::fs;
use std::path::PathBuf;

use anyhow::Result;
use serde_json::{Map, Value};

use super::{NAME, VERSION, dist, files, licences};
use crate::shell::{command, root, run, target};

pub(super) fn store_zip() -> PathBuf {
    dist().join(format!("{NAME}-extension-{VERSION}-store.zip"))
}

pub(super) fn pack(licences: &str) -> Result<()> {
    // This one stays in the command line's crate, so that `cargo package` carries it.
    built(root().join("crates/cli/bundle"))?;
    let folder = built(target().join("staged/extension"))?;
    fs::write(folder.join(licences::FILE), licences)?;
    files::zip(&folder, &dist().join(format!("{NAME}-extension-{VERSION}.zip")))?;

    // A store refuses a manifest with a key, and gives the extension an id of its own.
    let path = folder.join("manifest.json");
    let mut manifest: Map<String, Value> = serde_json::from_slice(&fs::read(&path)?)?;
    manifest.shift_remove("key");
    files::write_json(&path, &manifest.into())?;
    files::zip(&folder, &store_zip())?;
    fs::copy(root().join("docs/privacy.md"), dist().join("PRIVACY.md"))?;
    Ok(())
}

fn built(folder: PathBuf) -> Result<PathBuf> {
    let folder = files::emptied(folder)?;
    run(command("node", &["extension/build.mjs"]).arg(&folder).arg(VERSION))?;
    Ok(folder)
}
