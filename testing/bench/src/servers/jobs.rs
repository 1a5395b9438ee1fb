//! Each job, done in each server's best ordinary way.

use anyhow::{Context, Result};
use serde_json::{Value, json};

use super::{Kind, Server, agent_browser};
use crate::client::Client;

/// What the form's page posts once [`Server::sign_up`] has done its job.
pub(crate) const FORM_RECORD: &str = "Kim Lee,kim@shop.test,Oslo,Team,on";
const FIELDS: [(&str, &str, &str); 5] = [
    ("textbox", "Name", "Kim Lee"),
    ("textbox", "Email", "kim@shop.test"),
    ("textbox", "City", "Oslo"),
    ("combobox", "Plan", "Team"),
    ("checkbox", "Terms", "true"),
];

/// Ours opens a tab behind the person's. A peer takes the one in front.
pub(super) async fn open(kind: Kind, client: &mut Client, url: &str) -> Result<()> {
    match kind {
        Kind::Ours => steps(client, json!([{"do": "open_tab", "value": url}])).await.map(drop),
        _ => navigate(kind, client, url).await,
    }
}

async fn navigate(kind: Kind, client: &mut Client, url: &str) -> Result<()> {
    match kind {
        Kind::Ours => steps(client, json!([{"do": "navigate", "value": url}])).await.map(drop),
        Kind::DevTools => {
            client.call("navigate_page", json!({"pageId": 1, "url": url})).await.map(drop)
        }
        Kind::AgentBrowser => {
            client.call("agent_browser_open", json!({"url": url})).await.map(drop)
        }
        _ => client.call("browser_navigate", json!({"url": url})).await.map(drop),
    }
}

async fn steps(client: &mut Client, steps: Value) -> Result<String> {
    Ok(client.call("browser_do", json!({"steps": steps})).await?.text)
}

impl Server {
    pub(crate) async fn navigate(&mut self, url: &str) -> Result<()> {
        navigate(self.kind, &mut self.client, url).await
    }

    pub(crate) async fn read(&mut self) -> Result<String> {
        let (tool, args) = match self.kind {
            Kind::Ours => ("browser_read", json!({})),
            Kind::DevTools => ("take_snapshot", json!({"pageId": 1})),
            // By default it leaves out the page's text.
            Kind::AgentBrowser => {
                ("agent_browser_snapshot", json!({"interactive": false, "compact": true}))
            }
            _ => ("browser_snapshot", json!({})),
        };
        Ok(self.client.call(tool, args).await?.text)
    }

    pub(crate) async fn search(&mut self, words: &str) -> Result<String> {
        let (tool, args) = match self.kind {
            Kind::Ours => ("browser_read", json!({"query": words})),
            _ => ("browser_find", json!({"text": words})),
        };
        Ok(self.client.call(tool, args).await?.text)
    }

    /// The handle by which a read of this server names an element.
    pub(crate) fn handle(&self, read: &str, role: &str, name: &str) -> Result<String> {
        let line = read.lines().find(|line| line.contains(&format!("{role} \"{name}\"")));
        let (opener, prefix) = match self.kind {
            Kind::Ours => ("\" [", ""),
            Kind::DevTools => ("uid=", ""),
            Kind::AgentBrowser => ("ref=", "@"),
            _ => ("[ref=", ""),
        };
        let handle = line.and_then(|line| line.split_once(opener)?.1.split([']', ' ', ',']).next());
        let handle = handle.with_context(|| format!("no {role} {name} in:\n{read:.2000}"))?;
        Ok(format!("{prefix}{handle}"))
    }

    /// Clicks, and returns what the agent then knows of the page.
    pub(crate) async fn click(&mut self, handle: &str) -> Result<String> {
        let client = &mut self.client;
        match self.kind {
            Kind::Ours => steps(client, json!([{"do": "click", "target": handle}])).await,
            Kind::DevTools => {
                let args = json!({"pageId": 1, "uid": handle, "includeSnapshot": true});
                Ok(client.call("click", args).await?.text)
            }
            Kind::AgentBrowser => {
                agent_browser::batch(client, vec![json!(["click", handle])]).await
            }
            // The reply links to a file. Reading that costs its tokens, and no time.
            _ => {
                let reply = client.call("browser_click", json!({"target": handle})).await?.text;
                let link =
                    reply.split_once("[Snapshot](").and_then(|(_, rest)| rest.split_once(')'));
                let path = self.sandbox.path("user").join(link.context("no snapshot")?.0);
                let snapshot = std::fs::read_to_string(path)?;
                client.charge(snapshot.clone());
                Ok(snapshot)
            }
        }
    }

    pub(crate) async fn fill(&mut self, handle: &str, text: &str) -> Result<()> {
        let (tool, args) = match self.kind {
            Kind::Ours => {
                ("browser_do", json!({"steps": [{"do": "type", "target": handle, "value": text}]}))
            }
            Kind::DevTools => ("fill", json!({"pageId": 1, "uid": handle, "value": text})),
            Kind::AgentBrowser => ("agent_browser_fill", json!({"selector": handle, "text": text})),
            _ => ("browser_type", json!({"target": handle, "text": text})),
        };
        self.client.call(tool, args).await.map(drop)
    }

    /// A JPEG of the viewport, as base64.
    pub(crate) async fn screenshot(&mut self) -> Result<String> {
        let (tool, args) = match self.kind {
            Kind::Ours => ("browser_do", json!({"steps": [{"do": "screenshot", "inline": true}]})),
            Kind::DevTools => {
                ("take_screenshot", json!({"pageId": 1, "format": "jpeg", "quality": 80}))
            }
            Kind::AgentBrowser => {
                ("agent_browser_screenshot", json!({"format": "jpeg", "quality": 80}))
            }
            _ => ("browser_take_screenshot", json!({"type": "jpeg", "scale": "css"})),
        };
        self.client.call(tool, args).await?.image.context("no image")
    }

    /// Reads the form, fills it in one batch and submits it. Returns what the page then says.
    pub(crate) async fn sign_up(&mut self) -> Result<String> {
        let read = self.read().await?;
        let submit = self.handle(&read, "button", "Create account")?;
        let mut fields = Vec::new();
        for (role, name, value) in FIELDS {
            let target = self.handle(&read, role, name)?;
            fields.push(match (self.kind, role) {
                (Kind::Ours, "textbox") => json!({"do": "type", "target": target, "value": value}),
                (Kind::Ours, "combobox") => {
                    json!({"do": "select", "target": target, "value": value})
                }
                (Kind::Ours, _) => json!({"do": "check", "target": target}),
                (Kind::DevTools, _) => json!({"uid": target, "value": value}),
                (Kind::AgentBrowser, "textbox") => json!(["fill", target, value]),
                (Kind::AgentBrowser, "combobox") => json!(["select", target, value]),
                (Kind::AgentBrowser, _) => json!(["check", target]),
                _ => json!({"target": target, "name": name, "type": role, "value": value}),
            });
        }
        let (tool, args) = match self.kind {
            Kind::Ours => {
                fields.push(json!({"do": "click", "target": submit}));
                return steps(&mut self.client, fields.into()).await;
            }
            // Its click waits for nothing.
            Kind::AgentBrowser => {
                fields.extend([json!(["click", submit]), json!(["wait", "--text", "Welcome"])]);
                return agent_browser::batch(&mut self.client, fields).await;
            }
            Kind::DevTools => ("fill_form", json!({"pageId": 1, "elements": fields})),
            _ => ("browser_fill_form", json!({"fields": fields})),
        };
        self.client.call(tool, args).await?;
        self.click(&submit).await
    }
}
