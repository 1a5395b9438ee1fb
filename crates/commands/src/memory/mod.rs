//! Site memory: notes on how an app works, and flows that replay a job. All agents share it.

mod entry;
mod flow;
mod hint;
mod list;
mod place;
mod recall;
mod route;
mod save;
mod tend;
mod transfer;

use agentic_tabs_protocol::{ErrorCode, Fault};
pub(crate) use flow::{FlowRun, names_a_secret};
pub(crate) use hint::{Hint, Hinted};
pub(crate) use list::MapList;
pub(crate) use recall::MapRecall;
pub(crate) use route::Origin;
pub(crate) use save::MapSave;
pub(crate) use tend::{MapForget, MapRecordUse, MapRenameApp};
pub(crate) use transfer::{MapExport, MapImport};

use crate::tabs::invalid;
use crate::text;

const MAX_NAME_CHARS: usize = 100;

/// A key, name, purpose or note: one line, neither blank nor over `max` characters, with no token.
fn line(what: &str, given: &str, max: usize) -> Result<String, Fault> {
    let line = text::plain(given);
    if line.chars().count() > max {
        let text = format!("{what} is at most {max} characters. Nothing changed. Shorten it.");
        return Err(ErrorCode::LimitExceeded.fault(text));
    }
    flow::refuse_secret_urls(&line)?;
    if line.is_empty() { Err(invalid(&format!("{what} is blank."))) } else { Ok(line) }
}

/// Names are the same whatever their ASCII letter case, as in the database.
fn same(name: &str, other: &str) -> bool {
    name.trim().eq_ignore_ascii_case(other.trim())
}
