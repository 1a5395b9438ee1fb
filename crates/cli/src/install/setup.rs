//! `setup`

use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use agentic_tabs_clients::{Client, Folders};
use agentic_tabs_hub::{Environment, Home, Installation, NEW_CONFIG};
use anyhow::{Result, ensure};
use clap::Args;
use serde_json::Value;

use super::{extension, install_client, native_host, offers, register_native_host, skill};
use crate::session::{Session, data, say};

const WAIT_AT_TERMINAL: u64 = 180;
const WAIT_IN_SCRIPT: u64 = 2;
const POLL: Duration = Duration::from_millis(200);

#[derive(Args)]
pub(crate) struct Setup {
    /// Write the extension even into a folder that holds something else
    #[arg(long)]
    force: bool,
    /// Where to write the extension [default: where it is, or ~/agentic-tabs-extension]
    #[arg(long, value_name = "DIR")]
    extension_dir: Option<PathBuf>,
    /// Add the server to this MCP client; may be repeated
    #[arg(long, value_name = "NAME")]
    client: Vec<String>,
    /// Also give those clients the agent skill
    #[arg(long)]
    skill: bool,
    /// Let the browser start the hub, so that the extension works with no agent or terminal
    #[arg(long)]
    autostart: bool,
    /// Turn that off again
    #[arg(long, conflicts_with = "autostart")]
    no_autostart: bool,
    /// Let the browser start the HTTP server by itself
    #[arg(long)]
    native_host: bool,
    /// How long to wait for the extension [default: 180 at a terminal, else 2]
    #[arg(long, value_name = "SECONDS")]
    wait: Option<u64>,
}

impl Setup {
    pub(crate) fn run(self, environment: &Environment) -> Result<()> {
        let home = &environment.home;
        let mut clients =
            self.client.iter().map(|name| Client::find(name)).collect::<Result<Vec<_>, _>>()?;
        let mut installation = Installation::of(home)?;
        let folder = match &self.extension_dir {
            Some(folder) => std::path::absolute(folder)?,
            None => extension::usual_folder(environment, &installation)?,
        };
        if !self.force {
            extension::ensure_free(&folder)?;
        }
        if clients.is_empty() && offers::can_ask() {
            clients = offers::clients()?;
        }
        ensure!(
            !self.skill || !clients.is_empty(),
            "Nothing changed. Say who gets the skill, as in: agentic-tabs setup --client codex --skill"
        );

        if !home.config().exists() && !home.config().is_symlink() {
            Home::write_file(&home.config(), NEW_CONFIG.as_bytes())?;
        }
        if self.native_host {
            say(format!(
                "The HTTP server starts with: {}",
                register_native_host(environment)?.join(", ")
            ))?;
            installation.native_host = true;
        }
        let autostart_failure = self.set_autostart(environment, &mut installation)?;
        extension::export_to(&folder, environment, &mut installation)?;
        if Folders::of_user().is_ok_and(|folders| folders.may_be_synced(&folder)) {
            say(
                "A cloud service may sync that folder, which holds the pairing token. Prefer another.",
            )?;
        }
        for client in clients {
            say(install_client(environment, client)?)?;
            installation.clients.insert(client.id().to_owned());
            installation.save(home)?;
            if self.skill {
                say(skill::install(client, &mut installation)?)?;
                installation.save(home)?;
            }
        }

        self.await_extension(environment, &folder)?;
        offers::first_steps(!installation.clients.is_empty())?;
        autostart_failure.map_or(Ok(()), say)
    }

    /// The rest of the set-up works without it, so a failure is returned to be said last.
    fn set_autostart(
        &self,
        environment: &Environment,
        installation: &mut Installation,
    ) -> Result<Option<String>> {
        let is_wanted = match installation.autostart {
            _ if self.autostart || self.no_autostart => self.autostart,
            None if offers::can_ask() => offers::autostart()?,
            _ => return Ok(None),
        };
        if is_wanted {
            match register_native_host(environment) {
                Ok(browsers) => say(format!("The hub starts with: {}", browsers.join(", ")))?,
                Err(error) => {
                    return Ok(Some(format!("The browser cannot start the hub. {error}")));
                }
            }
        } else if installation.autostarts() && !installation.native_host {
            native_host::unregister(&environment.home)?;
        }
        installation.autostart = Some(is_wanted);
        Ok(None)
    }

    fn await_extension(&self, environment: &Environment, folder: &Path) -> Result<()> {
        let names = offers::browsers().unwrap_or_default().join(" or ");
        let place = if names.is_empty() { String::new() } else { format!(" in {names},") };
        say(format!(
            "The extension is ready, and paired. If it is not loaded yet:\n  \
             1. Open chrome://extensions{place} and turn on Developer mode.\n  \
             2. Choose \"Load unpacked\" and pick {}",
            folder.display()
        ))?;
        let seconds = self.wait.unwrap_or(if std::io::stdout().is_terminal() {
            WAIT_AT_TERMINAL
        } else {
            WAIT_IN_SCRIPT
        });
        if seconds == 0 {
            return Ok(());
        }
        say(format!("Waiting up to {seconds} s for it to connect (Ctrl-C is safe)..."))?;
        let (session, start) = (Session::new(environment)?, Instant::now());
        while start.elapsed().as_secs() < seconds {
            let status = data(&session.run("bridge_status", &Value::Null)?)?;
            if status["connected"] == true {
                return say(format!("Connected to {}.", status["browsers"][0]["name"]));
            }
            std::thread::sleep(POLL);
        }
        say("It has not connected yet. Once it is loaded, check with: agentic-tabs doctor")
    }
}
