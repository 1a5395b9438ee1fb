//! `agentic-tabs-http`

use agentic_tabs_http::Auth;
use agentic_tabs_hub::{Environment, HUB_ARGUMENT, run_hub};
use agentic_tabs_mcp::Profile;
use clap::Parser;

/// Agentic Tabs as an MCP server at http://127.0.0.1:32145/mcp.
#[derive(Parser)]
#[command(version)]
struct Arguments {
    /// compact, organizer, standard, legacy or all [env: AGENTIC_TABS_TOOL_PROFILE]
    #[arg(long)]
    tool_profile: Option<Profile>,
    /// Let any program on this computer connect without a key
    #[arg(long)]
    no_auth: bool,
}

fn main() -> anyhow::Result<()> {
    if std::env::args_os().nth(1).is_some_and(|argument| argument == HUB_ARGUMENT) {
        return Ok(run_hub(&Environment::read()?)?);
    }
    let Arguments { tool_profile, no_auth } = Arguments::parse();
    let profile = tool_profile.map_or_else(Profile::from_environment, Ok)?;
    let auth = if no_auth { Auth::Off } else { Auth::Configured };
    Ok(agentic_tabs_http::serve(&Environment::read()?, profile, auth)?)
}
