//! Runs commands for a person at a terminal.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, IsTerminal, Read, Write};
use std::path::Path;

use agentic_tabs_bridge::Watch;
use agentic_tabs_hub::{COMMAND_LINE, Environment, Follower, Link};
use agentic_tabs_protocol::calls::hub::Outcome;
use agentic_tabs_protocol::{Fault, Progress};
use anyhow::{Result, bail};
use indicatif::{ProgressBar, ProgressStyle};
use serde_json::{Value, json};
use tokio::runtime::Runtime;

use crate::format::Format;

pub(crate) struct Session {
    link: Link,
    runtime: Runtime,
}

impl Session {
    pub(crate) fn new(environment: &Environment) -> Result<Self> {
        // A thread of its own keeps the heartbeat going while a person reads a question.
        let runtime =
            tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build()?;
        Ok(Self { link: Link::new(environment.clone(), COMMAND_LINE).patient(), runtime })
    }

    pub(crate) fn start_hub(&self) -> Result<(), Fault> {
        self.runtime.block_on(self.link.start_hub())
    }

    /// Runs a command, with a progress bar if it reports any. Ctrl-C then stops it between batches.
    pub(crate) fn run(&self, command: &str, args: &Value) -> Result<Outcome, Fault> {
        let watch = Watch::default();
        let (mut progress, cancel) = (watch.progress.subscribe(), watch.cancel.clone());
        let mut bar = None;
        let result = self.runtime.block_on(async {
            let mut call = std::pin::pin!(self.link.run(command, args, watch));
            loop {
                tokio::select! {
                    result = &mut call => return result,
                    Ok(()) = progress.changed() => {
                        if let Some(Progress { done, total, message }) = progress.borrow().clone() {
                            let bar = bar.get_or_insert_with(progress_bar);
                            bar.set_length(total.into());
                            bar.set_position(done.into());
                            bar.set_message(message);
                        }
                    }
                    _ = async { tokio::signal::ctrl_c().await }, if bar.is_some() => cancel.cancel(),
                }
            }
        });
        bar.iter().for_each(ProgressBar::finish_and_clear);
        result
    }

    /// Runs a command and prints its result. With JSON, a failure is printed as JSON too.
    pub(crate) fn show(&self, command: &str, args: Value, format: Format) -> Result<()> {
        match self.run(command, &args) {
            Ok(outcome) => say(if format.json { outcome.data.get() } else { &outcome.text }),
            Err(fault) => {
                if format.json {
                    say(json!({"error": fault}))?;
                }
                Err(fault.into())
            }
        }
    }

    pub(crate) fn follow(&self, follower: &mut Follower) -> Result<Outcome, Fault> {
        self.runtime.block_on(follower.next(&self.link))
    }

    pub(crate) fn stop(&self) -> Result<bool, Fault> {
        self.runtime.block_on(self.link.stop())
    }

    /// Returns how many operations went, and where erased data remains, if anywhere.
    pub(crate) fn erase_history(&self) -> Result<(usize, Option<String>), Fault> {
        self.runtime.block_on(async {
            Ok((self.link.erase_history().await?, self.link.leftovers().await?))
        })
    }

    /// Returns where erased data remains, if anywhere.
    pub(crate) fn erase_sessions(&self) -> Result<Option<String>, Fault> {
        self.runtime.block_on(async {
            self.link.erase_sessions().await?;
            self.link.leftovers().await
        })
    }
}

fn progress_bar() -> ProgressBar {
    let style = ProgressStyle::with_template("{msg:16} {wide_bar} {percent:>3}%");
    ProgressBar::new(0).with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
}

pub(crate) fn data(outcome: &Outcome) -> Result<Value> {
    Ok(serde_json::from_str(outcome.data.get())?)
}

/// A file to import, or standard input for `-`. Reading stops once it is known to be too large.
pub(crate) fn read_input(file: &Path) -> io::Result<Vec<u8>> {
    let source: Box<dyn Read> =
        if file == "-" { Box::new(io::stdin()) } else { Box::new(File::open(file)?) };
    let mut bytes = Vec::new();
    source.take(agentic_tabs_exchange::MAX_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// `println!`, but a closed pipe is an error and not a panic.
pub(crate) fn say(text: impl Display) -> Result<()> {
    Ok(writeln!(io::stdout(), "{text}")?)
}

/// Asks a yes-or-no question. Without a terminal there is nobody to ask.
pub(crate) fn confirm(question: &str) -> Result<bool> {
    if !io::stdin().is_terminal() {
        bail!("Nothing changed: there is no terminal to confirm on. Pass --yes to go ahead.");
    }
    Ok(matches!(ask(&format!("{question} [y/N]"))?.as_deref(), Some("y" | "yes")))
}

/// The person's answer, in lower case. `None` once the input has ended.
pub(crate) fn ask(question: &str) -> Result<Option<String>> {
    eprint!("{question} ");
    let mut answer = String::new();
    let has_ended = io::stdin().read_line(&mut answer)? == 0;
    Ok((!has_ended).then(|| answer.trim().to_lowercase()))
}
