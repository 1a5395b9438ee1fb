//! Who is connected, what they may do, and what they did.

use agentic_tabs_protocol::Fault;
use agentic_tabs_protocol::calls::dashboard::{
    Access, AgentCard, AuditCard, BrowserCard, RuleCard,
};
use agentic_tabs_store::{AuditEntry, KnownBrowser};

use super::MAX_ROWS;
use crate::clock;
use crate::context::Context;

pub(super) fn show(cx: &Context) -> Result<Access, Fault> {
    let (settings, connected) = (&cx.settings, cx.browsers().all());
    let agent = |name: &String| AgentCard {
        name: name.clone(),
        preset: settings.permissions(name).preset().to_string(),
    };
    let browser = |KnownBrowser { id, name, .. }| {
        let live = connected.iter().find(|browser| browser.info.id == id);
        let paused = live.is_some_and(|browser| browser.info.paused);
        BrowserCard { id, name, connected: live.is_some(), paused }
    };
    let own = settings.clients.iter().map(|(name, policy)| (Some(name.clone()), policy));
    let policies = [(None, &settings.policy)].into_iter().chain(own);
    Ok(Access {
        agents: cx.services.clients.frontends().iter().map(|client| agent(&client.name)).collect(),
        browsers: cx.store(|store| store.browsers())?.into_iter().map(browser).collect(),
        preset: settings.policy.preset.unwrap_or_default().to_string(),
        approval: settings.policy.require_approval,
        rules: policies.map(|(client, own)| RuleCard { client, rules: own.to_string() }).collect(),
        settings_path: cx.services.config.display().to_string(),
    })
}

pub(super) fn audit(cx: &Context) -> Result<Vec<AuditCard>, Fault> {
    let card = |AuditEntry { at, client, command, sites, outcome }| AuditCard {
        at: clock::timestamp(at),
        client,
        command,
        sites,
        outcome,
    };
    Ok(cx.store(|store| store.audit_log(MAX_ROWS))?.into_iter().map(card).collect())
}
