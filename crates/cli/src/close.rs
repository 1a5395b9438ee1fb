//! `close`

use std::io::IsTerminal;

use agentic_tabs_protocol::ErrorCode;
use anyhow::{Result, bail};
use clap::{ArgGroup, Args};
use serde::Serialize;
use serde_json::{Value, json};

use crate::format::Format;
use crate::session::{Session, confirm, data, say};

#[derive(Args)]
pub(crate) struct Close {
    #[command(flatten)]
    request: Request,
    /// Close without asking
    #[arg(long, short)]
    yes: bool,
    /// Only show what would close
    #[arg(long, conflicts_with = "yes")]
    dry_run: bool,
    #[command(flatten)]
    format: Format,
}

// The arguments of `close_tabs`.
#[derive(Args, Serialize)]
#[command(group(ArgGroup::new("which").required(true).args(["domain", "tab_ids"])))]
struct Request {
    /// The tabs on exactly this domain; www is ignored
    #[arg(long)]
    domain: Option<String>,
    /// Also the tabs on its subdomains
    #[arg(long, conflicts_with = "tab_ids")]
    include_subdomains: bool,
    /// Tab ids, as `tabs` prints them
    #[arg(long = "tabs", value_delimiter = ',')]
    tab_ids: Vec<u32>,
    /// Close pinned tabs too
    #[arg(long)]
    allow_pinned: bool,
    /// Close tabs with unsaved work too
    #[arg(long)]
    allow_unsaved: bool,
    /// The browser's name, if several are connected
    #[arg(long)]
    browser: Option<String>,
}

impl Close {
    pub(crate) fn run(self, session: &Session) -> Result<()> {
        let request = json!(self.request);
        let mut dry_run = request.clone();
        dry_run["dryRun"] = true.into();
        if self.format.json || self.dry_run {
            return session.show(
                "close_tabs",
                if self.yes { request } else { dry_run },
                self.format,
            );
        }
        if !self.yes && !is_confirmed(session, &dry_run)? {
            return Ok(());
        }
        let report = session.run("close_tabs", &request)?;
        say(report.text.trim_end())?;
        match data(&report)?["operationId"] {
            Value::Null => Ok(()),
            _ => say("To reverse it: agentic-tabs undo"),
        }
    }
}

/// Shows what would close, and asks. The answer holds only for the tabs that were shown.
fn is_confirmed(session: &Session, dry_run: &Value) -> Result<bool> {
    let preview = session.run("close_tabs", dry_run)?;
    say(preview.text.trim_end())?;
    let shown = data(&preview)?;
    if shown["closedCount"] == 0 {
        return Ok(false);
    }
    if !std::io::stdin().is_terminal() {
        return say("Nothing changed. Pass --yes to close these.").map(|()| false);
    }
    if !confirm("Close these tabs?")? {
        return say("Nothing changed.").map(|()| false);
    }
    let now = data(&session.run("close_tabs", dry_run)?)?;
    if ["closedCount", "closedTabs"].iter().any(|field| now[field] != shown[field]) {
        let why = "The tabs changed after the preview, so none was closed. Run it again.";
        bail!(ErrorCode::TabChanged.fault(why));
    }
    Ok(true)
}
