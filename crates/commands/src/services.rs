//! All that the hub does for its connections.

use std::path::PathBuf;
use std::sync::Arc;

use agentic_tabs_bridge::{Incoming, Peer, Reporter};
use agentic_tabs_engine::clock::{DAY, now};
use agentic_tabs_engine::{Client, ClientKind, Context, Effect, Engine, operation};
use agentic_tabs_organizer as organizer;
use agentic_tabs_protocol::Fault;
use agentic_tabs_protocol::calls::hub::{Outcome, Run};
use agentic_tabs_store::Store;
use agentic_tabs_watch as watch;

use crate::catalog::CATALOG;
use crate::dashboard;
use crate::run::run;

/// An engine with every feature. Clones share it.
#[derive(Clone)]
pub struct Services {
    /// Its browsers, clients and tasks.
    pub engine: Arc<Engine>,
}

impl Services {
    /// Services over `store`, governed by the settings file at `config`.
    pub fn new(store: Store, config: PathBuf) -> Self {
        let engine = Engine::new(&CATALOG, store, config);
        agentic_tabs_pages::on_arrival(&engine, agentic_tabs_memory::hint_for);
        Self { engine }
    }

    /// Whether nobody needs the hub. A browser does, for its projects to follow their groups.
    pub fn is_idle(&self) -> bool {
        let engine = &self.engine;
        engine.clients.frontends().is_empty()
            && engine.browsers.all().is_empty()
            && engine.tasks.is_empty()
            && !watch::has_work(engine)
    }

    /// Lets go of the database, so that it is at rest once a client sees the hub gone.
    pub fn close(&self) {
        drop(self.engine.store(|store| {
            store.close();
            Ok(())
        }));
    }

    /// Erases the history that is past its retention.
    pub fn prune(&self) -> Result<(), Fault> {
        let days = i64::from(self.engine.settings()?.history.retention_days.get());
        organizer::prune_sessions(&self.engine, now() - days * DAY)?;
        self.engine.store(|store| {
            store.forget_events_before(now() - days.min(watch::EVENT_DAYS) * DAY)?;
            store.forget_before(now() - days * DAY).map(drop)
        })
    }

    /// Erases the saved sessions and the tabs that the person closed.
    pub fn erase_sessions(&self) -> Result<(), Fault> {
        organizer::erase_sessions(&self.engine)
    }

    /// Erases those, the journal, the events and the audit log, and returns how many operations
    /// went. It is not a command, so that no agent can cover its tracks.
    pub fn erase_history(&self) -> Result<usize, Fault> {
        self.erase_sessions()?;
        self.engine.store(|store| {
            store.forget_events_before(i64::MAX)?;
            store.forget_all()
        })
    }

    /// Runs a command for `client`, if the gate lets it.
    pub async fn run(
        self,
        client: Arc<Client>,
        call: Run,
        reporter: Reporter,
    ) -> Result<Outcome, Fault> {
        let mut cx = Context::new(Arc::clone(&self.engine), client, reporter);
        cx.is_patient = call.patient;
        let command = CATALOG.find(&call.command)?;
        if command.effect != Effect::Status {
            dashboard::refuse_if_stopped(&cx).inspect_err(|it| cx.audit(command.name, Some(it)))?;
        }
        let result = run(&cx, command.name, call.args.get()).await.map_err(|fault| {
            match dashboard::refuse_if_stopped(&cx) {
                Err(stopped) => fault.and(stopped.message),
                Ok(()) => fault,
            }
        });
        // A notice is given once, so it is kept from the popup's polls and from a caller that left.
        if cx.client.kind == ClientKind::Extension || cx.reporter.is_abandoned() {
            return result;
        }
        match self.take_notice() {
            Some(notice) => result
                .map(|outcome| outcome.with_notice(&notice))
                .map_err(|fault| fault.and(notice)),
            None => result,
        }
    }

    /// Serves a call of the dashboard. Any other call, and any from an agent, is refused.
    pub async fn serve_dashboard(self, client: Arc<Client>, call: Incoming) {
        dashboard::serve(&Context::new(self.engine, client, call.reporter()), call).await;
    }

    /// Notes in the audit log what the person did outside the catalog, such as changing a setting.
    pub fn audit(&self, client: Arc<Client>, what: &str, fault: Option<&Fault>) {
        Context::new(Arc::clone(&self.engine), client, Reporter::default()).audit(what, fault);
    }

    /// Notes that an agent has connected at some time. Returns whether that is news.
    pub fn note_agent_met(&self) -> bool {
        dashboard::note_agent_met(&self.engine)
    }

    /// Serves a page load or a script's event, from the browser at the other end of `peer`.
    pub async fn handle_event(self, peer: Peer, call: Incoming) {
        watch::handle_event(self.engine, peer, call).await;
    }

    /// Serves a notice about projects or tabs, from the browser at the other end of `peer`.
    pub async fn handle_notice(self, peer: Peer, call: Incoming) {
        organizer::handle_notice(self.engine, peer, call).await;
    }

    /// Follows projects, sessions and menus, and runs the watchers, until the hub is stopping.
    pub async fn run_schedule(self) {
        tokio::spawn(organizer::follow_projects(Arc::clone(&self.engine)));
        tokio::spawn(organizer::follow_sessions(Arc::clone(&self.engine)));
        tokio::spawn(dashboard::follow_menus(Arc::clone(&self.engine)));
        watch::run_schedule(self.engine).await;
    }

    /// What has gone wrong since the last reply.
    fn take_notice(&self) -> Option<String> {
        let take = |store: &Store| {
            Ok((store.take_interrupted().unwrap_or_default(), store.take_set_aside()))
        };
        let (interrupted, set_aside) = self.engine.store(take).ok()?;
        let mut notices: Vec<String> = interrupted.iter().map(operation::interruption).collect();
        notices.extend(set_aside.map(|path| {
            format!(
                "The database was damaged. It is kept as {}; history and stashes start empty.",
                path.display()
            )
        }));
        (!notices.is_empty()).then(|| notices.join(" "))
    }
}
