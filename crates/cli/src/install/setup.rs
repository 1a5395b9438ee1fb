//! `setup`

use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use agentic_tabs_clients::Client;
use agentic_tabs_hub::{Environment, Home, NEW_CONFIG};
use anyhow::{Result, ensure};
use clap::Args;
use serde_json::Value;

use super::{Export, Installation, extension, install_client, native_host, register_native_host};
use crate::session::{Session, confirm, data, say};

const WAIT_AT_TERMINAL: u64 = 180;
const WAIT_IN_SCRIPT: u64 = 2;
const AUTOSTART_OFFER: &str =
    "Let the browser start Agentic Tabs, so that it works with no agent or terminal?";
const POLL: Duration = Duration::from_millis(200);

#[derive(Args)]
pub(crate) struct Setup {
    /// Write the extension even into a folder that holds something else
    #[arg(long)]
    force: bool,
    /// Where to write the extension [default: extension/ in the home folder]
    #[arg(long, value_name = "DIR")]
    extension_dir: Option<PathBuf>,
    /// Add the server to this MCP client; may be repeated
    #[arg(long, value_name = "NAME")]
    client: Vec<String>,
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
        let clients =
            self.client.iter().map(|name| Client::find(name)).collect::<Result<Vec<_>, _>>()?;
        let mut installation = Installation::of(home)?;
        let folder = match &self.extension_dir {
            Some(folder) => std::path::absolute(folder)?,
            None => installation
                .extension_dirs
                .first()
                .cloned()
                .unwrap_or_else(|| home.folder().join("extension")),
        };
        let is_free = folder.read_dir().map_or(true, |mut entries| entries.next().is_none());
        ensure!(
            self.force || is_free || extension::is_ours(&folder),
            "{} holds something else. Nothing changed. Choose an empty folder, or pass --force.",
            folder.display()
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
        self.set_autostart(environment, &mut installation)?;
        installation.extension_dirs.retain(|known| extension::is_ours(known));
        installation.extension_dirs.insert(folder.clone());
        let export = Export::new(environment, &installation)?;
        installation.extension_dirs.iter().try_for_each(|folder| export.write_to(folder))?;
        installation.save(home)?;
        for client in clients {
            say(install_client(environment, client)?)?;
            installation.clients.insert(client.id().to_owned());
            installation.save(home)?;
        }

        self.await_extension(environment, &folder)?;
        if installation.clients.is_empty() {
            say(
                "To add an agent: agentic-tabs setup --client claude-code (or codex, cursor, ...)",
            )?;
        }
        say(
            "To try it without an agent: click the extension's icon and choose Tidy, or run agentic-tabs tidy",
        )
    }

    fn set_autostart(
        &self,
        environment: &Environment,
        installation: &mut Installation,
    ) -> Result<()> {
        let can_ask = std::io::stdin().is_terminal() && std::io::stdout().is_terminal();
        let is_wanted = match installation.autostart {
            _ if self.autostart || self.no_autostart => self.autostart,
            None if can_ask => confirm(AUTOSTART_OFFER)?,
            _ => return Ok(()),
        };
        if is_wanted {
            match register_native_host(environment) {
                Ok(browsers) => say(format!("The hub starts with: {}", browsers.join(", ")))?,
                // The rest of the set-up works without it.
                Err(error) => return say(format!("The browser cannot start the hub. {error}")),
            }
        } else if installation.autostarts() && !installation.native_host {
            native_host::unregister(&environment.home)?;
        }
        installation.autostart = Some(is_wanted);
        Ok(())
    }

    fn await_extension(&self, environment: &Environment, folder: &Path) -> Result<()> {
        say(format!(
            "The extension is ready, and paired. If it is not loaded yet:\n  \
             1. Open chrome://extensions and turn on Developer mode.\n  \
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
