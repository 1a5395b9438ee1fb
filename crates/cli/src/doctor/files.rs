//! Checks of what is on disk.

use agentic_tabs_clients::{Client, Folders};
use agentic_tabs_commands::CATALOG;
use agentic_tabs_engine::settings::Settings;
use agentic_tabs_hub::{Home, Installation, Tokens, platform};
use anyhow::Result;

use super::{Doctor, Finding};
use crate::install::{self, Export};

pub(super) fn home(doctor: &Doctor) -> Result<Finding> {
    let home = &doctor.environment.home;
    Tokens::of(home)?;
    let probe = home.folder().join("doctor.tmp");
    Home::write_file(&probe, b"writable")?;
    std::fs::remove_file(probe)?;
    let folder = home.folder();
    if platform::is_exposed(folder) {
        return doctor
            .fix_or_report(format!("other users could look into {}", folder.display()), || {
                Ok(platform::make_private(folder)?)
            });
    }
    Ok(Finding::Fine(folder.display().to_string()))
}

pub(super) fn settings(doctor: &Doctor) -> Result<Finding> {
    let settings = Settings::load(&doctor.environment.home.config(), &CATALOG)?;
    Ok(Finding::Fine(format!("preset {}", settings.permissions("").preset())))
}

pub(super) fn extension(doctor: &Doctor) -> Result<Finding> {
    let installation = Installation::of(&doctor.environment.home)?;
    let Some(first) = installation.extension_dirs.first() else {
        return Ok(Finding::Note(
            "not exported; run `agentic-tabs setup`, unless you paired through the popup".into(),
        ));
    };
    let export = Export::new(doctor.environment, &installation)?;
    match installation.extension_dirs.iter().find(|folder| !export.is_in(folder)) {
        None => Ok(Finding::Fine(first.display().to_string())),
        Some(stale) => doctor.fix_or_report(
            format!("{} is outdated, or has another token or port", stale.display()),
            || installation.extension_dirs.iter().try_for_each(|folder| export.write_to(folder)),
        ),
    }
}

pub(super) fn clients(doctor: &Doctor) -> Result<Finding> {
    let (installation, folders) =
        (Installation::of(&doctor.environment.home)?, Folders::of_user()?);
    let (mut working, mut broken) = (Vec::new(), Vec::new());
    for client in Client::all() {
        let expected = installation.clients.contains(client.id());
        match client.installed(&folders) {
            Ok(Some(_)) => {
                let is_gone = client
                    .installed_command(&folders)?
                    .is_some_and(|path| path.is_absolute() && !path.exists());
                if is_gone { &mut broken } else { &mut working }.push(client);
            }
            Ok(None) => broken.extend(expected.then_some(client)),
            Err(error) if expected => return Err(error.into()),
            Err(_) => {}
        }
    }
    let names = |clients: &[&Client]| {
        clients.iter().map(|client| client.name()).collect::<Vec<_>>().join(", ")
    };
    if !broken.is_empty() {
        return doctor.fix_or_report(
            format!("no entry, or one for a program that is gone: {}", names(&broken)),
            || {
                broken.iter().try_for_each(|client| {
                    install::install_client(doctor.environment, client).map(drop)
                })
            },
        );
    }
    Ok(match working.is_empty() {
        true => Finding::Note(
            "none has the server; add one with `agentic-tabs setup --client NAME`".into(),
        ),
        false => Finding::Fine(names(&working)),
    })
}

pub(super) fn native_host(doctor: &Doctor) -> Result<Finding> {
    if !Installation::of(&doctor.environment.home)?.uses_native_host() {
        return Ok(Finding::Fine("not in use".into()));
    }
    match install::native_host_problems(doctor.environment)?.as_slice() {
        [] => Ok(Finding::Fine("registered".into())),
        problems => doctor.fix_or_report(problems.join("; "), || {
            install::register_native_host(doctor.environment).map(drop)
        }),
    }
}
