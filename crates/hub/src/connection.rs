//! Serves the calls of one authenticated connection.

use std::future::ready;
use std::sync::Arc;

use agentic_tabs_bridge::{Connection, Peer};
use agentic_tabs_engine::text::plain;
use agentic_tabs_engine::{Client, ClientKind, PERSON};
use agentic_tabs_protocol::calls::Call;
use agentic_tabs_protocol::calls::dashboard::Configure;
use agentic_tabs_protocol::calls::hub::{
    EraseHistory, EraseSessions, FindLeftovers, HubInfo, Introduce, Run, Stop,
};
use agentic_tabs_protocol::calls::notices::{
    PageLoaded, ProjectsChanged, ScriptEmitted, TabsChanged, TabsOpened,
};
use agentic_tabs_protocol::handshake::Role;
use agentic_tabs_protocol::{Cause, ErrorCode, Fault, VERSION};

use crate::config;
use crate::state::Hub;

/// The links of release 0.1.0 know a stopping hub by these very words.
const STOPPING: &str = "The hub is restarting. Nothing changed; retry.";

pub(crate) async fn serve(hub: Hub, role: Role, Connection { peer, mut calls }: Connection) {
    let (engine, mut client) = (&hub.services.engine, None);
    while let Some(call) = calls.recv().await {
        match (call.method(), &client) {
            (Introduce::METHOD, _) => {
                call.serve(|who| ready(introduce(&hub, role, &peer, &who, &mut client))).await
            }
            (Stop::METHOD, _) if role == Role::Frontend => {
                call.serve(|Stop {}| ready(Ok(()))).await;
                engine.stopping.cancel();
            }
            (EraseHistory::METHOD, _) => {
                call.serve(|EraseHistory {}| ready(hub.services.erase_history())).await
            }
            (EraseSessions::METHOD, _) => {
                call.serve(|EraseSessions {}| ready(hub.services.erase_sessions())).await
            }
            (FindLeftovers::METHOD, _) => {
                call.serve(|FindLeftovers {}| ready(Ok(engine.leftovers()))).await
            }
            (PageLoaded::METHOD | ScriptEmitted::METHOD, _) if role == Role::Browser => {
                tokio::spawn(hub.services.clone().handle_event(peer.clone(), call));
            }
            (ProjectsChanged::METHOD | TabsOpened::METHOD | TabsChanged::METHOD, _)
                if role == Role::Browser =>
            {
                engine.tasks.spawn(hub.services.clone().handle_notice(peer.clone(), call));
            }
            (Run::METHOD, _) if engine.stopping.is_cancelled() => {
                call.serve(|_: Run| {
                    ready(Err(ErrorCode::Busy.fault(STOPPING).because(Cause::HubStopping)))
                })
                .await;
            }
            // Its own task, so that the work finishes even if the client leaves.
            (Run::METHOD, Some(client)) => {
                let (services, client, reporter) =
                    (hub.services.clone(), Arc::clone(client), call.reporter());
                engine.tasks.spawn(call.serve(|run| services.run(client, run, reporter)));
            }
            (Configure::METHOD, Some(client)) if role == Role::Browser => {
                call.serve(|change| ready(configure(&hub, client, change))).await
            }
            (_, Some(client)) if role == Role::Browser => {
                engine.tasks.spawn(hub.services.clone().serve_dashboard(Arc::clone(client), call));
            }
            _ => drop(call),
        }
    }
    tracing::info!(?role, "disconnected");
}

fn configure(hub: &Hub, client: &Arc<Client>, change: Configure) -> Result<(), Fault> {
    let (what, result) = (config::describe(&change), hub.home.configure(change));
    hub.services.audit(Arc::clone(client), &what, result.as_ref().err());
    result
}

fn introduce(
    hub: &Hub,
    role: Role,
    peer: &Peer,
    who: &Introduce,
    client: &mut Option<Arc<Client>>,
) -> Result<HubInfo, Fault> {
    let engine = &hub.services.engine;
    *client = Some(match role {
        Role::Frontend => {
            hub.note_client(&who.name);
            engine.clients.join(&who.name, ClientKind::Frontend)
        }
        Role::Browser => {
            let known = engine.browsers.all().into_iter().find(|browser| browser.is_behind(peer));
            engine.browsers.attach(peer, who)?;
            let person = engine.clients.join(PERSON, ClientKind::Extension);
            let paused = who.browser.as_ref().is_some_and(|browser| browser.paused);
            if let Some(browser) = known.filter(|known| known.info.paused != paused) {
                let what = format!("{} {}", if paused { "pause" } else { "resume" }, browser.name);
                hub.services.audit(Arc::clone(&person), &what, None);
            }
            person
        }
    });
    let name: String = plain(&who.name).chars().take(60).collect();
    tracing::info!(?role, name, "connected");
    Ok(HubInfo { version: VERSION.to_owned(), pid: std::process::id() })
}
