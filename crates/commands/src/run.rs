//! Runs one whole call, whoever made it.

use agentic_tabs_engine::{Context, Effect};
use agentic_tabs_organizer::announce_projects;
use agentic_tabs_protocol::calls::hub::Outcome;
use agentic_tabs_protocol::{ErrorCode, Fault};

/// `args` is JSON.
pub(crate) async fn run(cx: &Context, command: &str, args: &str) -> Result<Outcome, Fault> {
    let command = cx.catalog().find(command)?;
    let args = serde_json::from_str(args).map_err(|error| {
        ErrorCode::InvalidArgument.fault(format!("The arguments are unreadable: {error}."))
    })?;
    let result = cx.deliver(agentic_tabs_pages::perform(cx, command, args).await);
    if matches!(command.effect, Effect::Change | Effect::Destroy) {
        announce_projects(&cx.engine).await;
    }
    result
}
