//! Lets the browser start the hub or the HTTP server, through native messaging.

use std::io::{self, Read};
use std::path::PathBuf;
use std::time::Duration;

use agentic_tabs_clients::{Browser, Folders, NativeHost, Registration};
use agentic_tabs_http::{Auth, ServeError};
use agentic_tabs_hub::{Environment, Home, Installation, Tokens, platform};
use agentic_tabs_mcp::Profile;
use agentic_tabs_protocol::EXTENSION_ORIGIN;
use anyhow::{Result, ensure};

use super::launcher;
use crate::session::Session;

/// Another browser may hold the port; this one takes over when that quits.
const RETRY_PORT: Duration = Duration::from_secs(3);

fn launcher(home: &Home) -> Result<PathBuf> {
    Ok(launcher::path(Folders::of_user()?.platform(), home.folder()))
}

fn script(environment: &Environment) -> Result<String> {
    let program = environment.home.lasting_program()?;
    Ok(launcher::script(Folders::of_user()?.platform(), &program, &environment.variables()))
}

fn host(home: &Home) -> Result<NativeHost> {
    let from_stores = Tokens::of(home)?.extensions;
    let origins = [EXTENSION_ORIGIN].into_iter().chain(from_stores.iter().map(|id| id.as_str()));
    Ok(NativeHost::new(&launcher(home)?, &origins.collect::<Vec<_>>())?)
}

/// Registers the host with every browser that has a profile, and returns their names.
pub(crate) fn register_native_host(environment: &Environment) -> Result<Vec<&'static str>> {
    let browsers = Browser::detect(&Folders::of_user()?);
    ensure!(
        !browsers.is_empty(),
        "No profile of Chrome, Chromium, Brave or Edge was found. Start the browser once, and try again. One from Snap or Flatpak cannot start programs: there, run `agentic-tabs status` for the hub, or `agentic-tabs serve` for HTTP."
    );
    let home = &environment.home;
    let launcher = launcher(home)?;
    Home::write_file(&launcher, script(environment)?.as_bytes())?;
    platform::make_private(&launcher)?;
    browsers
        .iter()
        .map(|browser| Ok(host(home)?.register(browser).map(|_| browser.name)?))
        .collect()
}

/// What keeps the browsers from starting the host.
pub(crate) fn native_host_problems(environment: &Environment) -> Result<Vec<String>> {
    let mut problems = Vec::new();
    if std::fs::read_to_string(launcher(&environment.home)?).ok() != Some(script(environment)?) {
        problems.push("its launcher is missing or points elsewhere".to_owned());
    }
    for browser in Browser::detect(&Folders::of_user()?) {
        if host(&environment.home)?.check(&browser)? != Registration::Current {
            problems.push(format!("it is not registered with {}", browser.name));
        }
    }
    Ok(problems)
}

/// Another home's registration is left alone.
pub(super) fn unregister(home: &Home) -> Result<()> {
    let launcher = launcher(home)?;
    let host = NativeHost::new(&launcher, &[])?;
    for browser in Browser::detect(&Folders::of_user()?) {
        if host.is_started_by(&browser) {
            NativeHost::unregister(&browser)?;
        }
    }
    drop(std::fs::remove_file(launcher));
    Ok(())
}

/// Serves the browser until it closes our standard input. Whatever it writes there asks for a hub.
pub(crate) fn be_native_host(environment: &Environment) -> Result<()> {
    let installation = Installation::of(&environment.home)?;
    let own = environment.clone();
    let listener = std::thread::spawn(move || {
        while io::stdin().read(&mut [0; 4096]).is_ok_and(|bytes| bytes > 0) {
            if Installation::of(&own.home).is_ok_and(|installation| installation.autostarts()) {
                // The extension asks again, and the popup says so if no hub comes.
                drop(Session::new(&own).map(|session| session.start_hub()));
            }
        }
        std::process::exit(0);
    });
    if !installation.native_host {
        drop(listener.join());
        return Ok(());
    }
    loop {
        match agentic_tabs_http::serve(environment, Profile::from_environment()?, Auth::Configured)
        {
            Err(ServeError::PortTaken(_)) => std::thread::sleep(RETRY_PORT),
            ended => return Ok(ended?),
        }
    }
}
