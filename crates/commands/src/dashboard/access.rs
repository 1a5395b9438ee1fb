//! Who is connected, what they may do, and what they did.

use agentic_tabs_engine::Context;
use agentic_tabs_engine::settings::Policy;
use agentic_tabs_protocol::Fault;
use agentic_tabs_protocol::calls::dashboard::{Access, AgentCard, BrowserCard, RuleCard};
use agentic_tabs_store::KnownBrowser;

pub(super) fn show(cx: &Context) -> Result<Access, Fault> {
    let (settings, connected) = (&cx.settings, cx.browsers().all());
    let agent = |name: &String| {
        let permissions = settings.permissions(name);
        let differing = |is_allowed: bool| {
            let all = cx
                .catalog()
                .iter()
                .filter(|entry| entry.allowed_by(&permissions).is_ok() == is_allowed);
            let all = all.filter(|entry| (entry.needs <= permissions.preset()) != is_allowed);
            all.map(|entry| entry.name.to_owned()).collect()
        };
        AgentCard {
            name: name.clone(),
            preset: permissions.preset().to_string(),
            also_allowed: differing(true),
            denied: differing(false),
        }
    };
    let rule = |(client, own): (Option<String>, &Policy)| {
        let preset = settings.permissions(client.as_deref().unwrap_or_default()).preset();
        let beyond =
            cx.catalog().iter().filter(|entry| entry.needs > preset && own.allows(entry.name));
        let exceptions = beyond.map(|entry| entry.name.to_owned()).collect();
        RuleCard { client, rules: own.to_string(), exceptions }
    };
    let browser = |KnownBrowser { id, name, .. }| {
        let live = connected.iter().find(|browser| browser.info.id == id);
        let paused = live.is_some_and(|browser| browser.info.paused);
        BrowserCard { id, name, connected: live.is_some(), paused }
    };
    let own = settings.clients.iter().map(|(name, policy)| (Some(name.clone()), policy));
    let policies = [(None, &settings.policy)].into_iter().chain(own);
    Ok(Access {
        agents: cx.engine.clients.frontends().iter().map(|client| agent(&client.name)).collect(),
        browsers: cx.store(|store| store.browsers())?.into_iter().map(browser).collect(),
        preset: settings.policy.preset.unwrap_or_default().to_string(),
        approval: settings.policy.require_approval,
        rules: policies.map(rule).collect(),
        settings_path: cx.engine.config().display().to_string(),
        broken: cx.broken_settings.is_some(),
    })
}
