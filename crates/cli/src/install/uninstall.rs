//! `uninstall`

use std::fs;

use agentic_tabs_clients::{Client, Folders};
use agentic_tabs_hub::{Environment, FIRST_AGENT_FILE, Home, Installation};
use anyhow::Result;

use super::{extension, native_host, skill};
use crate::session::{Session, say};

/// The home may be a folder that the person also uses, so only names of ours are deleted.
const DATA: &[&str] =
    &["config.toml", FIRST_AGENT_FILE, "install.json", "tokens.json", "tokens.lock"];

pub(crate) fn uninstall(environment: &Environment, purge: bool) -> Result<()> {
    let home = &environment.home;
    if !home.folder().exists() {
        return say("Nothing is installed.");
    }
    let installation = Installation::of(home)?;
    // First, or the browser would start the hub again.
    if installation.uses_native_host() {
        native_host::unregister(home)?;
    }
    if let Err(fault) = Session::new(environment)?.stop() {
        eprintln!("No hub was stopped. {fault}");
    }
    for client in &installation.clients {
        let removed = Client::find(client)?.uninstall(&Folders::of_user()?)?;
        if removed.changed {
            say(format!("Removed the entry from {}.", removed.path.display()))?;
        }
    }
    installation
        .extension_dirs
        .iter()
        .filter(|folder| extension::is_ours(folder))
        .try_for_each(|folder| extension::remove(folder))?;
    installation.skill_dirs.iter().for_each(|folder| skill::remove(folder));
    home.remove_programs();
    Installation::default().save(home)?;

    say("Uninstalled. Remove Agentic Tabs at chrome://extensions to finish.")?;
    if purge {
        delete_data(home)?;
        return say("The history, stashes, parked tabs, tokens and settings are deleted.");
    }
    say(format!(
        "The history, stashes, parked tabs and settings stay in {}; --purge deletes them.",
        home.folder().display()
    ))
}

fn delete_data(home: &Home) -> Result<()> {
    let logs = home.logs().read_dir().into_iter().flatten();
    for entry in logs.chain(home.folder().read_dir()?) {
        let (path, name) =
            entry.map(|entry| (entry.path(), entry.file_name().to_string_lossy().into_owned()))?;
        if DATA.contains(&&*name)
            || name.starts_with("agentic-tabs.db")
            || (name.starts_with("hub.") && name.ends_with(".log"))
        {
            fs::remove_file(path)?;
        }
    }
    drop(fs::remove_dir(home.logs()));
    drop(fs::remove_dir(home.folder()));
    Ok(())
}
