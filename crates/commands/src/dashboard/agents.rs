//! What each agent is doing, and the person's ways to stop it.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use agentic_tabs_bridge::lock;
use agentic_tabs_engine::{Activity, Browser, Context, Engine};
use agentic_tabs_protocol::calls::panel::{AgentActivity, PauseBrowsers, StopAgent};
use agentic_tabs_protocol::{ErrorCode, Fault};
use futures_util::future::join_all;

#[derive(Default)]
struct Agents {
    /// By name, since an agent may connect anew for each call.
    stopped: Mutex<BTreeSet<String>>,
    has_met_one: AtomicBool,
}

pub(crate) fn note_agent_met(engine: &Engine) -> bool {
    !engine.state::<Agents>().has_met_one.swap(true, Ordering::Relaxed)
}

pub(super) fn has_met_one(cx: &Context) -> bool {
    cx.engine.state::<Agents>().has_met_one.load(Ordering::Relaxed)
}

/// One line for each name, about its busiest connection. Tabs are given only of `browser`.
pub(super) fn activities(cx: &Context, browser: Option<&Browser>) -> Vec<AgentActivity> {
    let stopped = lock(&cx.engine.state::<Agents>().stopped).clone();
    let idle = |name: &String| AgentActivity {
        name: name.clone(),
        command: None,
        running: false,
        tab: None,
        stopped: stopped.contains(name),
    };
    let mut agents: BTreeMap<String, AgentActivity> =
        stopped.iter().map(|name| (name.clone(), idle(name))).collect();
    for client in cx.engine.clients.frontends() {
        let (activity, tab) = (client.state::<Activity>(), cx.engine.claims.current(&client));
        let agent = agents.entry(client.name.clone()).or_insert_with(|| idle(&client.name));
        if let Some(command) = activity.running().or(activity.last()).filter(|_| !agent.running) {
            agent.command = Some(command.to_owned());
            agent.running = activity.running().is_some();
            agent.tab = browser.zip(tab).and_then(|(browser, tab)| browser.key(tab).ok());
        }
    }
    agents.into_values().collect()
}

pub(super) fn stop(cx: &Context, StopAgent { name, stopped }: StopAgent) -> Result<(), Fault> {
    cx.audit(&format!("{} {name}", if stopped { "stop" } else { "let go on" }), None);
    let mut names = lock(&cx.engine.state::<Agents>().stopped);
    if !stopped {
        names.remove(&name);
        return Ok(());
    }
    let connections = cx.engine.clients.frontends().into_iter().filter(|it| it.name == name);
    connections.for_each(|client| client.state::<Activity>().cancel());
    cx.engine.approvals.view(|requests| {
        let own = requests.iter().filter(|request| request.asker.client == name);
        own.for_each(|request| request.asker.cancel.cancel());
    });
    names.insert(name);
    Ok(())
}

pub(crate) fn refuse_if_stopped(cx: &Context) -> Result<(), Fault> {
    if !lock(&cx.engine.state::<Agents>().stopped).contains(&cx.client.name) {
        return Ok(());
    }
    Err(ErrorCode::Paused.fault(
        "The person has stopped you. Ask them before you go on; they can allow it in the extension's side panel.",
    ))
}

/// A browser that does not answer keeps no other from being paused.
pub(super) async fn pause(
    cx: &Context,
    PauseBrowsers { paused }: PauseBrowsers,
) -> Result<(), Fault> {
    let browsers = cx.browsers().all();
    join_all(browsers.iter().map(|browser| browser.set_paused(paused))).await.into_iter().collect()
}
