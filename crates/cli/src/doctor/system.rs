//! Checks of the faults that are usual on one operating system.

use std::io::ErrorKind;
use std::net::{Ipv4Addr, TcpListener};
use std::process::Command;

use agentic_tabs_clients::{Folders, Platform, Sandbox};
use agentic_tabs_hub::Installation;
use anyhow::Result;

use super::{Doctor, Finding};

pub(super) fn usual_faults(doctor: &Doctor) -> Result<Finding> {
    let (folders, home) = (Folders::of_user()?, &doctor.environment.home);
    let port = doctor.environment.bridge_port;
    if is_reserved(port) {
        return Ok(Finding::Broken(format!(
            "The system keeps port {port} for itself, as Hyper-V and WSL do on Windows. Set AGENTIC_TABS_BRIDGE_PORT, then run `agentic-tabs setup`."
        )));
    }
    let advise = |kind: &Sandbox| format!("{kind}: {}", kind.advice());
    let mut notes: Vec<String> = Sandbox::detect(&folders).iter().map(advise).collect();
    let extension_dirs = Installation::of(home).unwrap_or_default().extension_dirs;
    let with_token = extension_dirs.iter().map(AsRef::as_ref).chain([home.folder()]);
    notes.extend(with_token.filter(|folder| folders.may_be_synced(folder)).map(|folder| {
        format!("A cloud service may sync {}, which holds the pairing token.", folder.display())
    }));
    let program = home.lasting_program()?;
    if folders.may_be_blocked(&program) {
        notes.push("macOS may keep browsers and agents from starting a program in that folder. Move it to /usr/local/bin, then run `agentic-tabs doctor --fix`.".to_owned());
    }
    let quarantine =
        || Command::new("xattr").args(["-p", "com.apple.quarantine"]).arg(&program).output();
    if folders.platform() == Platform::MacOs && quarantine().is_ok_and(|it| it.status.success()) {
        notes.push(format!(
            "macOS has the program in quarantine. Run: xattr -d com.apple.quarantine '{}'",
            program.display()
        ));
    }
    Ok(match notes.is_empty() {
        true => Finding::Fine("no known problem".into()),
        false => Finding::Note(notes.join(" ")),
    })
}

fn is_reserved(port: u16) -> bool {
    TcpListener::bind((Ipv4Addr::LOCALHOST, port))
        .is_err_and(|it| it.kind() == ErrorKind::PermissionDenied)
}
