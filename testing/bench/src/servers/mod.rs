//! The servers that are compared, each with a Chromium of its own, started the same way.

mod agent_browser;
mod jobs;

pub(crate) use agent_browser::start_daemon;
use agentic_tabs_e2e::{Chromium, Launch, Page, Product, Screen};
use anyhow::Result;
pub(crate) use jobs::FORM_RECORD;
use serde_json::json;
use tokio::process::Command;

use crate::client::Client;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Kind {
    Ours,
    Playwright,
    DevTools,
    AgentBrowser,
    /// Playwright told not to wait for what an action causes. It is shown, but sets no target.
    Hasty,
}

/// A server, its browser, and the tab that it works in. Fields drop in order.
pub(crate) struct Server {
    pub(crate) kind: Kind,
    pub(crate) client: Client,
    /// The tab, seen behind the server's back.
    pub(crate) tab: Page,
    _chromium: Chromium,
    sandbox: Product,
}

impl Kind {
    pub(crate) const ALL: [Self; 5] =
        [Self::Ours, Self::Playwright, Self::DevTools, Self::AgentBrowser, Self::Hasty];
    pub(crate) const PEERS: [Self; 3] = [Self::Playwright, Self::DevTools, Self::AgentBrowser];
    pub(crate) const ON_NODE: [Self; 2] = [Self::Playwright, Self::DevTools];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Ours => "Agentic Tabs",
            Self::Playwright => "Playwright MCP",
            Self::DevTools => "DevTools MCP",
            Self::AgentBrowser => "agent-browser",
            Self::Hasty => "Playwright, no settling",
        }
    }

    /// The server's command. It sees only `sandbox`, and a peer only the browser at `endpoint`.
    pub(crate) fn command(self, sandbox: &Product, endpoint: &str) -> Result<Command> {
        let node = |script: &str| {
            let mut node = sandbox.command("node".as_ref());
            node.arg(crate::root().join("node_modules").join(script));
            node.current_dir(sandbox.path("user"));
            node
        };
        let mut command;
        match self {
            Self::Ours => {
                command = sandbox.command(&sandbox.program);
                command.arg("mcp");
            }
            Self::Playwright | Self::Hasty => {
                command = node("@playwright/mcp/cli.js");
                command.args(["--cdp-endpoint", endpoint]);
                command.args((self == Self::Hasty).then_some("--timeout-settle=0"));
            }
            Self::DevTools => {
                command =
                    node("chrome-devtools-mcp/out/Default/gen/src/bin/chrome-devtools-mcp.js");
                command.args(["--browserUrl", endpoint]);
                command.args(["--no-usage-statistics", "--no-performance-crux"]);
                command.env("CHROME_DEVTOOLS_MCP_NO_USAGE_STATISTICS", "1");
                command.env("CHROME_DEVTOOLS_MCP_NO_UPDATE_CHECKS", "1");
            }
            Self::AgentBrowser => command = agent_browser::command(sandbox, endpoint)?,
        }
        Ok(command)
    }

    /// Starts a browser. Ours has the extension, paired; a peer's has none but the probe.
    pub(crate) async fn browser(self, fixtures_port: u16) -> Result<(Chromium, Product)> {
        let sandbox = Product::new()?;
        let extension = sandbox.path("home/extension");
        if self == Self::Ours {
            sandbox.cli(&["setup", "--wait", "0"]).await?;
        } else {
            let empty = json!({"manifest_version": 3, "name": "Nothing", "version": "1"});
            std::fs::create_dir_all(&extension)?;
            std::fs::write(extension.join("manifest.json"), empty.to_string())?;
        }
        let (screen, profile) = (Screen::Headless, sandbox.path("user/chromium"));
        let launch = Launch { screen, profile, extension, fixtures_port, flags: Vec::new() };
        Ok((Chromium::start(launch).await?, sandbox))
    }
}

impl Server {
    /// Every server, each with a tab at `url`.
    pub(crate) async fn start_all(fixtures_port: u16, url: &str) -> Result<Vec<Self>> {
        let mut servers = Vec::new();
        for kind in Kind::ALL {
            let (chromium, sandbox) = kind.browser(fixtures_port).await?;
            let mut command = kind.command(&sandbox, &chromium.endpoint()?)?;
            command.args(
                (kind == Kind::AgentBrowser).then_some(agent_browser::WITH_BATCH).iter().flatten(),
            );
            let mut client = Client::start(command).await?;
            if kind == Kind::Ours {
                sandbox.await_browsers(1).await?;
            }
            jobs::open(kind, &mut client, url).await?;
            let tab = chromium.attach(url).await?;
            servers.push(Self { kind, client, tab, _chromium: chromium, sandbox });
        }
        Ok(servers)
    }

    /// Loads `url` without the server's help, as a person would.
    pub(crate) async fn show(&self, url: &str) -> Result<()> {
        self.tab.send("Page.navigate", json!({"url": url})).await?;
        self.tab
            .until(&format!("location.href === '{url}' && document.readyState === 'complete'"))
            .await
    }
}
