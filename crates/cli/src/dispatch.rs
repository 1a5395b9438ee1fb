//! From a parsed command line to the code that serves it.

use std::io::{self, Read};

use agentic_tabs_http::Auth;
use agentic_tabs_hub::{Environment, Installation, run_hub};
use agentic_tabs_protocol::MAX_MESSAGE_BYTES;
use anyhow::{Context, Result};
use clap::CommandFactory;
use serde_json::{Value, json};

use crate::arguments::{Arguments, Command};
use crate::format::Format;
use crate::session::{Session, say};
use crate::{doctor, install};

pub(crate) fn run(command: Command) -> Result<()> {
    let environment = Environment::read()?;
    let session = || Session::new(&environment);
    match command {
        Command::Setup(setup) => setup.run(&environment),
        Command::Config { client, http } => install::print_config(&environment, &client, http),
        Command::Mcp { profile, export_extension } => {
            if export_extension && let Err(error) = install::export_extension_once(&environment) {
                eprintln!("The extension was not written. {error:#}");
            }
            Ok(agentic_tabs_stdio::serve(&environment, profile.chosen()?)?)
        }
        Command::Serve { profile, no_auth } => {
            let auth = if no_auth { Auth::Off } else { Auth::Configured };
            Ok(agentic_tabs_http::serve(&environment, profile.chosen()?, auth)?)
        }
        Command::Tabs(tabs) => tabs.run(&session()?),
        Command::Tidy(tidy) => tidy.run(&session()?),
        Command::Close(close) => close.run(&session()?),
        Command::Park(park) => park.run(&session()?),
        Command::Resume(resume) => resume.run(&session()?),
        Command::Undo(undo) => undo.run(&session()?),
        Command::History(history) => history.run(&session()?),
        Command::Stash(stash) => stash.run(&session()?),
        Command::Sessions(sessions) => sessions.run(&environment.home, &session()?),
        Command::Projects(projects) => projects.run(&session()?),
        Command::Events(events) => events.run(&session()?),
        Command::Adapters(adapters) => adapters.run(&environment.home, &session()?),
        Command::Map(map) => map.run(&session()?),
        Command::Policy(policy) => policy.run(&environment.home),
        Command::Audit { limit, format } => {
            session()?.show("audit_log", json!({"limit": limit}), format)
        }
        Command::Relay { command, json } => {
            session()?.show(&command, relayed(json)?, Format { json: true })
        }
        Command::Status(format) => session()?.show("bridge_status", json!({"wait": true}), format),
        Command::Doctor { fix } => doctor::run(&environment, fix),
        Command::Token(token) => token.run(&environment),
        Command::Pair { token } => install::pair(&environment, &token),
        Command::Stop => {
            say(if session()?.stop()? { "The hub has stopped." } else { "No hub is running." })?;
            match Installation::of(&environment.home).is_ok_and(|it| it.autostarts()) {
                true => say("A running browser starts it again; `setup --no-autostart` ends that."),
                false => Ok(()),
            }
        }
        Command::Uninstall { purge } => install::uninstall(&environment, purge),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "agentic-tabs", &mut script);
            say(String::from_utf8_lossy(&script))
        }
        Command::Hub { .. } => {
            // After an upgrade the first new hub brings the extension along. `doctor` reports a failure.
            drop(install::refresh(&environment));
            run_hub(&environment).with_context(|| {
                format!("The hub cannot listen on port {}", environment.bridge_port)
            })
        }
        Command::NativeHost { .. } => install::be_native_host(&environment),
    }
}

fn relayed(json: Option<String>) -> Result<Value> {
    let text = match json.as_deref() {
        None | Some("") => return Ok(Value::Null),
        Some("-") => io::read_to_string(io::stdin().take(MAX_MESSAGE_BYTES as u64))?,
        Some(text) => text.to_owned(),
    };
    serde_json::from_str(text.trim_start_matches('\u{feff}'))
        .context("INVALID_ARGUMENT: Write the arguments as JSON, such as '{\"limit\": 5}'")
}
