//! Operations and clients, in the words that the person reads.

use agentic_tabs_engine::{Context, PERSON, text};
use agentic_tabs_protocol::Fault;
use agentic_tabs_store::{AUTO_FILE, Entry};

/// A longer chain of undos is not followed to its start.
const MAX_UNDOS: usize = 100;

pub(super) struct Headline {
    pub(super) text: String,
    /// It is an undo, and no redo.
    pub(super) takes_back: bool,
}

pub(super) fn headline(cx: &Context, entry: &Entry) -> Result<Headline, Fault> {
    let (mut first, mut undos) = (entry.clone(), 0);
    while let Some(target) = first.undo_of.filter(|_| undos < MAX_UNDOS) {
        undos += 1;
        let Some(target) = cx.store(|store| store.entry(target))? else { break };
        first = target;
    }
    let change = change(&first, cx.store(|store| store.summary(first.id))?);
    let takes_back = undos % 2 == 1;
    let text = match undos {
        0 => change,
        _ => format!("{}: {change}", if takes_back { "Undid" } else { "Redid" }),
    };
    Ok(Headline { text, takes_back })
}

fn change(entry: &Entry, summary: Option<String>) -> String {
    let [touched, closed, opened] =
        [entry.touched, entry.closed, entry.opened].map(|n| text::count(n as usize, "tab"));
    let stash = entry.stash.as_deref().map(text::quoted).unwrap_or_default();
    let mut change = match &*entry.command {
        _ if entry.undo_of.is_some() => return "an earlier change".into(),
        "stash_delete" => return format!("Deleted the stash {stash}, with {touched}"),
        "stash_update" => return format!("Removed {touched} from the stash {stash}"),
        "close_tabs" | "close_tab" | "cleanup_tabs" => return format!("Closed {closed}"),
        "apply_organization" => format!("Organized {touched}"),
        _ => summary.unwrap_or_else(|| format!("Changed {touched}")),
    };
    if entry.closed > 0 {
        change += &format!(", closing {closed}");
    }
    if entry.opened > 0 {
        change += &format!(", opening {opened}");
    }
    change
}

pub(super) fn who(client: &str) -> String {
    match client {
        PERSON => "you",
        AUTO_FILE => "automatic filing",
        "cli" => "the command line",
        agent => agent,
    }
    .to_owned()
}
