//! What a server costs before it does any work.

use std::time::Duration;

use agentic_tabs_e2e::{Fixtures, resident_mib};
use anyhow::Result;

use crate::client::Client;
use crate::servers::{self, Kind};
use crate::table::{Row, Target, Unit};

/// How long a server is left alone before its memory is read.
const REST: Duration = Duration::from_secs(1);

pub(crate) async fn measure(rounds: usize) -> Result<Vec<Row>> {
    let mut spawn = Row::new("Spawn to `initialize` reply", Unit::Ms, Target::Faster);
    let mut memory = Row::new("Idle memory", Unit::Mib, Target::Faster);
    let mut tools = Row::new("Default tool list", Unit::Tokens, Target::Share(2, 5));
    let mut compact = Row::new("`compact` tool list", Unit::Tokens, Target::Share(1, 8));
    // No peer changes anything in the browser here, so ours serves for all.
    let fixtures = Fixtures::start(axum::Router::new()).await?;
    let (chromium, sandbox) = Kind::Ours.browser(fixtures.port).await?;
    let endpoint = chromium.endpoint()?;
    sandbox.await_browsers(1).await?;
    let hub = sandbox.hub_pid().await?;
    let daemon = servers::start_daemon(&sandbox, &endpoint).await?;

    for round in 0..=rounds {
        for kind in [Kind::Ours].into_iter().chain(Kind::PEERS) {
            let client = Client::start(kind.command(&sandbox, &endpoint)?).await?;
            let tokens = client.tool_tokens().await?;
            tokio::time::sleep(REST).await;
            // The first round fills the disk cache.
            if round == 0 {
                tools.add(kind, tokens);
                continue;
            }
            let shared = match kind {
                Kind::Ours => resident_mib(hub)?,
                Kind::AgentBrowser => resident_mib(daemon)?,
                _ => 0.0,
            };
            spawn.add(kind, client.started_in.as_secs_f64() * 1000.0);
            memory.add(kind, resident_mib(client.pid()?)? + shared);
        }
    }

    let mut command = Kind::Ours.command(&sandbox, &endpoint)?;
    command.args(["--tool-profile", "compact"]);
    compact.add(Kind::Ours, Client::start(command).await?.tool_tokens().await?);
    for kind in Kind::PEERS {
        compact.add(kind, tools.median(kind as usize).unwrap_or_default());
    }
    let node_spawn = spawn.beside(&Kind::ON_NODE, ", beside Node", Target::Share(1, 30));
    let node_memory = memory.beside(&Kind::ON_NODE, ", beside Node", Target::Share(1, 5));
    Ok(vec![spawn, node_spawn, memory, node_memory, tools, compact])
}
