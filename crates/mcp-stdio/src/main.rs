//! `agentic-tabs-stdio`

use agentic_tabs_hub::{Environment, HUB_ARGUMENT, run_hub};
use agentic_tabs_mcp::Profile;
use clap::Parser;

/// Agentic Tabs as an MCP server on standard input and output.
#[derive(Parser)]
#[command(version)]
struct Arguments {
    /// compact, organizer, standard, legacy or all [env: AGENTIC_TABS_TOOL_PROFILE]
    #[arg(long)]
    tool_profile: Option<Profile>,
}

fn main() -> anyhow::Result<()> {
    if std::env::args_os().nth(1).is_some_and(|argument| argument == HUB_ARGUMENT) {
        return Ok(run_hub(&Environment::read()?)?);
    }
    let profile = Arguments::parse().tool_profile.map_or_else(Profile::from_environment, Ok)?;
    Ok(agentic_tabs_stdio::serve(&Environment::read()?, profile)?)
}
