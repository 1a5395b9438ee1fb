//! A hub's services and a simulated browser, joined in memory.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, Mutex};

use agentic_tabs_bridge::{Connection, Peer, Reporter, lock};
use agentic_tabs_commands::Services;
use agentic_tabs_engine::ClientKind;
use agentic_tabs_planner::{Snapshot, TabId};
use agentic_tabs_protocol::calls::hub::{BrowserInfo, Introduce, Outcome, Run};
use agentic_tabs_protocol::{ErrorCode, Fault, PROTOCOL};
use agentic_tabs_simulator::{Browser, parse, print};
use agentic_tabs_store::{Event, Store};
use serde_json::{Value, json};

use crate::extension::{self, Extension, Fate, Harm};

pub(crate) struct Rig {
    pub(crate) services: Services,
    pub(crate) peer: Peer,
    pub(crate) reporter: Reporter,
    extension: Arc<Mutex<Extension>>,
    database: String,
    session: u32,
    config: Option<tempfile::NamedTempFile>,
}

#[derive(Debug)]
pub(crate) struct Reply {
    pub(crate) data: Value,
    pub(crate) text: String,
}

impl From<Outcome> for Reply {
    fn from(Outcome { data, text, .. }: Outcome) -> Self {
        Self { data: serde_json::from_str(data.get()).unwrap(), text }
    }
}

fn extension_of(browser: Browser) -> Arc<Mutex<Extension>> {
    let hook = Box::new(|_: &str, _: &mut Browser| Fate::Served);
    Arc::new(Mutex::new(Extension {
        browser,
        harm: Harm::default(),
        hook,
        changed: false,
        calls: Vec::new(),
    }))
}

fn services(database: &str, config: Option<&tempfile::NamedTempFile>) -> Services {
    let config = config.map_or(PathBuf::from("no-such-config.toml"), |file| file.path().to_owned());
    Services::new(Store::at(database), config)
}

fn connect(services: &Services, extension: &Arc<Mutex<Extension>>, session: u32) -> Peer {
    connect_as("id", services, extension, session)
}

fn connect_as(
    id: &str,
    services: &Services,
    extension: &Arc<Mutex<Extension>>,
    session: u32,
) -> Peer {
    let (ours, theirs) = Connection::pair();
    tokio::spawn(extension::serve(Arc::clone(extension), theirs));
    let (id, session) = (id.into(), session.to_string());
    let browser = Some(BrowserInfo { id, session, paused: false, quirks: Default::default() });
    services
        .engine
        .browsers
        .attach(
            &ours.peer,
            &Introduce { name: "Sim".into(), version: "1".into(), protocol: PROTOCOL, browser },
        )
        .unwrap();
    ours.peer
}

impl Rig {
    pub(crate) fn of(strip: &str) -> Self {
        Self::new(parse(strip))
    }

    pub(crate) fn new(snapshot: Snapshot) -> Self {
        Self::with(Browser::new(snapshot))
    }

    pub(crate) fn with(browser: Browser) -> Self {
        // Shared by name, so that the next hub finds what the last one wrote.
        static NEXT: AtomicU32 = AtomicU32::new(0);
        let database = format!("file:/rig-{}?vfs=memdb", NEXT.fetch_add(1, Ordering::Relaxed));
        Self::on(browser, database)
    }

    /// A rig whose hub keeps its data in `database`.
    pub(crate) fn on(browser: Browser, database: String) -> Self {
        let extension = extension_of(browser);
        let services = services(&database, None);
        Self {
            peer: connect(&services, &extension, 0),
            session: 0,
            services,
            extension,
            database,
            config: None,
            reporter: Reporter::default(),
        }
    }

    /// Like `of`, with `toml` as the settings.
    pub(crate) fn configured(strip: &str, toml: &str) -> Self {
        let mut rig = Self::of(strip);
        rig.configure(toml);
        rig
    }

    pub(crate) fn configure(&mut self, toml: &str) {
        std::fs::write(self.config.insert(tempfile::NamedTempFile::new().unwrap()), toml).unwrap();
        self.reconnect(true);
    }

    /// Changes the settings under the running hub, which must have some already.
    pub(crate) fn edit_settings(&self, toml: &str) {
        std::fs::write(self.config.as_ref().unwrap(), toml).unwrap();
    }

    /// Records an event whose data is `text`.
    pub(crate) fn record_event(&self, text: &str) {
        let (source, event_type, url) = ("a.test".into(), "A".into(), "https://a.test/".into());
        let event = Event {
            id: 0,
            at: 0,
            source,
            event_type,
            slug: None,
            url,
            data: json!(text).to_string(),
        };
        self.services.engine.store(|store| store.record_event("stream", &event)).unwrap();
    }

    /// Connects another browser to the same hub.
    pub(crate) fn second_browser(&self, strip: &str) -> Arc<Mutex<Extension>> {
        let extension = extension_of(Browser::new(parse(strip)));
        connect_as("second", &self.services, &extension, u32::MAX);
        extension
    }

    /// The method and parameters of each call to the browser since this was last asked.
    pub(crate) fn take_calls(&self) -> Vec<(String, String)> {
        std::mem::take(&mut lock(&self.extension).calls)
    }

    /// The browser restores its session. It must then be connected again.
    pub(crate) fn restart_browser(&mut self) {
        self.browser(Browser::restart);
        self.session += 1;
    }

    pub(crate) fn harm(&self) -> Harm {
        lock(&self.extension).harm.clone()
    }

    /// The hub's id for each open tab's id in the simulator.
    pub(crate) async fn hub_ids(&self) -> HashMap<TabId, TabId> {
        let listing = self.ok("list_tabs", json!({"limit": 1000})).await.data;
        let tabs = listing["windows"]
            .as_array()
            .unwrap()
            .iter()
            .flat_map(|w| w["tabs"].as_array().unwrap());
        let ids = tabs.map(|tab| TabId(tab["tabId"].as_u64().unwrap() as u32));
        self.browser(|browser| browser.snapshot.tabs().map(|tab| tab.id).zip(ids).collect())
    }

    pub(crate) fn hook(&self, hook: impl FnMut(&str, &mut Browser) -> Fate + Send + 'static) {
        lock(&self.extension).hook = Box::new(hook);
    }

    /// Connects the browser again, to a new hub if `new_hub`.
    pub(crate) fn reconnect(&mut self, new_hub: bool) {
        self.peer.close();
        self.hook(|_, _| Fate::Served);
        if new_hub {
            self.services = services(&self.database, self.config.as_ref());
        }
        self.peer = connect(&self.services, &self.extension, self.session);
    }

    /// Starts a new hub, to which no browser connects.
    pub(crate) fn restart_hub_alone(&mut self) {
        self.peer.close();
        self.services = services(&self.database, self.config.as_ref());
    }

    pub(crate) fn browser<T>(&self, look: impl FnOnce(&mut Browser) -> T) -> T {
        look(&mut lock(&self.extension).browser)
    }

    /// Whether any call has changed the browser.
    pub(crate) fn has_been_changed(&self) -> bool {
        lock(&self.extension).changed
    }

    pub(crate) fn strip(&self) -> String {
        self.browser(|browser| print(&browser.snapshot))
    }

    pub(crate) async fn run(&self, command: &str, args: Value) -> Result<Reply, Fault> {
        let call = Run {
            command: command.into(),
            args: serde_json::value::to_raw_value(&args).unwrap(),
            patient: false,
        };
        let client = self.services.engine.clients.join("tester", ClientKind::Frontend);
        let outcome = self.services.clone().run(client, call, self.reporter.clone()).await?;
        Ok(outcome.into())
    }

    pub(crate) async fn ok(&self, command: &str, args: Value) -> Reply {
        self.run(command, args).await.unwrap()
    }

    pub(crate) async fn fails(&self, command: &str, args: Value, code: ErrorCode) -> String {
        let fault = self.run(command, args).await.unwrap_err();
        assert_eq!(fault.code, code, "{fault}");
        fault.message
    }

    /// Plans, and returns the arguments that apply the plan.
    pub(crate) async fn plan(&self, args: Value) -> Value {
        json!({"planId": self.ok("plan_organization", args).await.data["planId"]})
    }
}

impl Drop for Rig {
    fn drop(&mut self) {
        self.peer.close();
    }
}
