//! A hub's services and a simulated browser, joined in memory.

use std::path::PathBuf;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, Mutex};

use agentic_tabs_bridge::{Connection, Peer, Reporter, lock};
use agentic_tabs_commands::{ClientKind, Services};
use agentic_tabs_planner::Snapshot;
use agentic_tabs_protocol::calls::hub::{BrowserInfo, Introduce, Run};
use agentic_tabs_protocol::{ErrorCode, Fault, PROTOCOL};
use agentic_tabs_simulator::{Browser, parse, print};
use agentic_tabs_store::Store;
use serde_json::{Value, json};

use crate::extension::{self, Extension, Fate};

pub(crate) struct Rig {
    pub(crate) services: Arc<Services>,
    pub(crate) peer: Peer,
    pub(crate) reporter: Reporter,
    extension: Arc<Mutex<Extension>>,
    database: String,
    config: Option<tempfile::NamedTempFile>,
}

#[derive(Debug)]
pub(crate) struct Reply {
    pub(crate) data: Value,
    pub(crate) text: String,
}

fn services(database: &str) -> Arc<Services> {
    Services::new(Store::at(database), PathBuf::from("no-such-config.toml"))
}

fn connect(services: &Services, extension: &Arc<Mutex<Extension>>) -> Peer {
    let (ours, theirs) = Connection::pair();
    tokio::spawn(extension::serve(Arc::clone(extension), theirs));
    let browser = Some(BrowserInfo { id: "id".into(), session: "session".into(), paused: false });
    services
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
        // Shared by name, so that the next hub finds what the last one wrote.
        static NEXT: AtomicU32 = AtomicU32::new(0);
        let database = format!("file:/rig-{}?vfs=memdb", NEXT.fetch_add(1, Ordering::Relaxed));
        let extension = Arc::new(Mutex::new(Extension {
            browser: Browser::new(snapshot),
            hook: Box::new(|_, _| Fate::Served),
            changed: false,
        }));
        let services = services(&database);
        Self {
            peer: connect(&services, &extension),
            services,
            extension,
            database,
            config: None,
            reporter: Reporter::default(),
        }
    }

    /// Like `of`, with `toml` as the settings.
    pub(crate) fn configured(strip: &str, toml: &str) -> Self {
        let (mut rig, config) = (Self::of(strip), tempfile::NamedTempFile::new().unwrap());
        std::fs::write(&config, toml).unwrap();
        rig.services = Services::new(Store::at(&rig.database), config.path().to_owned());
        rig.config = Some(config);
        rig.reconnect(false);
        rig
    }

    pub(crate) fn hook(&self, hook: impl FnMut(&str, &mut Browser) -> Fate + Send + 'static) {
        lock(&self.extension).hook = Box::new(hook);
    }

    /// Connects the browser again, to a new hub if `new_hub`.
    pub(crate) fn reconnect(&mut self, new_hub: bool) {
        self.peer.close();
        self.hook(|_, _| Fate::Served);
        if new_hub {
            self.services = services(&self.database);
        }
        self.peer = connect(&self.services, &self.extension);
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
        let call =
            Run { command: command.into(), args: serde_json::value::to_raw_value(&args).unwrap() };
        let client = self.services.join("tester", ClientKind::Frontend);
        let outcome = Arc::clone(&self.services).run(client, call, self.reporter.clone()).await?;
        Ok(Reply { data: serde_json::from_str(outcome.data.get()).unwrap(), text: outcome.text })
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
