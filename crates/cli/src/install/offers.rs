//! What `setup` finds on the computer, and asks about.

use std::io::{self, IsTerminal};

use agentic_tabs_clients::{Browser, Client, Folders};
use anyhow::Result;

use crate::session::{confirm, say};

/// Whether a person is there to answer.
pub(super) fn can_ask() -> bool {
    io::stdin().is_terminal() && io::stdout().is_terminal()
}

/// The clients that have run here and have no entry.
pub(super) fn new_clients() -> Result<Vec<&'static Client>> {
    let folders = Folders::of_user()?;
    let lacks_entry = |client: &Client| matches!(client.installed(&folders), Ok(None));
    Ok(Client::all().iter().filter(|it| it.is_present(&folders) && lacks_entry(it)).collect())
}

/// Those of them that the person wants.
pub(super) fn clients() -> Result<Vec<&'static Client>> {
    let mut wanted = Vec::new();
    for client in new_clients()? {
        wanted
            .extend(confirm(&format!("Add Agentic Tabs to {}?", client.name()))?.then_some(client));
    }
    Ok(wanted)
}

/// The browsers that have run here.
pub(super) fn browsers() -> Result<Vec<&'static str>> {
    let mut names: Vec<_> =
        Browser::detect(&Folders::of_user()?).iter().map(|it| it.name).collect();
    names.dedup();
    Ok(names)
}

pub(super) fn autostart() -> Result<bool> {
    let names = browsers()?.join(" or ");
    let who = if names.is_empty() { "the browser" } else { &names };
    confirm(&format!("Let {who} start Agentic Tabs, so that it works with no agent or terminal?"))
}

/// Says what to try.
pub(super) fn first_steps(has_client: bool) -> Result<()> {
    let found: Vec<String> =
        new_clients()?.iter().map(|it| format!("--client {}", it.id())).collect();
    if !found.is_empty() {
        say(format!("To add the agents found here: agentic-tabs setup {}", found.join(" ")))?;
    } else if !has_client {
        say("To add an agent: agentic-tabs setup --client claude-code (or codex, cursor, ...)")?;
    }
    if has_client {
        say(
            "To try it, tell your agent: Group my tabs and close the duplicates. Show me the plan first.",
        )?;
    }
    say(
        "To try it without an agent: click the extension's icon and choose Tidy, or run agentic-tabs tidy",
    )
}
