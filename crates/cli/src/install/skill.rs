//! The agent skill, which teaches the short ways to do each job.

use std::fs;
use std::path::Path;

use agentic_tabs_clients::{Client, Folders};
use agentic_tabs_hub::{Home, Installation};
use anyhow::Result;

const NAME: &str = "agentic-tabs";
const FILE: &str = "SKILL.md";
const TEXT: &str = include_str!("../../skill/agentic-tabs/SKILL.md");

/// Installs it where `client` looks, and says what was done.
pub(super) fn install(client: &Client, installation: &mut Installation) -> Result<String> {
    let Some(skills) = client.skills_folder(&Folders::of_user()?) else {
        return Ok(format!("{} has no folder for skills, so it got none.", client.name()));
    };
    let folder = skills.join(NAME);
    let is_foreign = fs::read(folder.join(FILE)).is_ok_and(|text| text != TEXT.as_bytes())
        && !installation.skill_dirs.contains(&folder);
    if is_foreign {
        return Ok(format!("{} has another skill, which was left as it is.", folder.display()));
    }
    write(&folder)?;
    let done = format!("The skill is in {}.", folder.display());
    installation.skill_dirs.insert(folder);
    Ok(done)
}

/// One that the person has deleted stays deleted.
pub(super) fn refresh(installation: &Installation) -> Result<()> {
    let is_outdated =
        |folder: &Path| fs::read(folder.join(FILE)).is_ok_and(|it| it != TEXT.as_bytes());
    installation.skill_dirs.iter().filter(|it| is_outdated(it)).try_for_each(|it| write(it))
}

pub(super) fn remove(folder: &Path) {
    drop(fs::remove_file(folder.join(FILE)));
    drop(fs::remove_dir(folder));
}

fn write(folder: &Path) -> Result<()> {
    Ok(Home::write_file(&folder.join(FILE), TEXT.as_bytes())?)
}
