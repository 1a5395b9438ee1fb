//! The state that all calls share.

use std::any::Any;
use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use agentic_tabs_protocol::Fault;
use agentic_tabs_store::{Store, StoreError};
use tokio::time::sleep;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use super::Catalog;
use super::requests::ApprovalRequests;
use crate::browsers::Browsers;
use crate::claims::Claims;
use crate::clients::Clients;
use crate::database::Database;
use crate::settings::{Settings, SettingsError, SettingsFile};
use crate::slots::Slots;
use crate::text;

/// Everything that a hub owns, apart from its sockets.
pub struct Engine {
    pub browsers: Browsers,
    pub clients: Clients,
    pub claims: Claims,
    pub approvals: ApprovalRequests,
    /// Set when the hub is about to exit, which ends every wait for a person or an event.
    pub stopping: CancellationToken,
    /// The work that a stopping hub lets finish.
    pub tasks: TaskTracker,
    /// Where the hub listens, once it does.
    pub address: OnceLock<SocketAddr>,
    pub(super) catalog: &'static Catalog,
    /// Held by whichever command is changing tabs.
    pub(crate) mutation: tokio::sync::Mutex<()>,
    database: Arc<Database>,
    settings: SettingsFile,
    slots: Slots,
}

impl Engine {
    /// An engine for the commands of `catalog`, governed by the settings file at `config`.
    pub fn new(catalog: &'static Catalog, store: Store, config: PathBuf) -> Arc<Self> {
        let database = Arc::new(Database::new(store));
        Arc::new(Self {
            browsers: Browsers::new(Arc::clone(&database)),
            clients: Clients::default(),
            claims: Claims::default(),
            approvals: ApprovalRequests::default(),
            stopping: CancellationToken::new(),
            tasks: TaskTracker::new(),
            address: OnceLock::new(),
            catalog,
            mutation: tokio::sync::Mutex::default(),
            database,
            settings: SettingsFile::new(config, catalog),
            slots: Slots::default(),
        })
    }

    /// A feature's state for the whole hub.
    pub fn state<T: Any + Default + Send + Sync>(&self) -> &T {
        self.slots.get()
    }

    pub fn store<T>(&self, work: impl FnOnce(&Store) -> Result<T, StoreError>) -> Result<T, Fault> {
        self.database.run(work)
    }

    /// Waits for a background loop's next turn, a second on. False once the hub is stopping.
    pub async fn next_second(&self) -> bool {
        self.stopping.run_until_cancelled(sleep(Duration::from_secs(1))).await.is_some()
    }

    /// The settings as they are now.
    pub fn settings(&self) -> Result<Arc<Settings>, SettingsError> {
        self.settings.load()
    }

    /// The path of the settings file.
    pub fn config(&self) -> &Path {
        self.settings.path()
    }

    /// For the reply of whatever erases: a sentence about the files that still hold erased data.
    pub fn leftovers(&self) -> Option<String> {
        let leftovers = self.store(|store| Ok(store.leftovers())).ok()?;
        let log = leftovers.log.map(|log| {
            format!(
                "Erased data remains in {} while another program has the database open. Close that, and the hub clears it within the hour.",
                log.display()
            )
        });
        let copies: Vec<_> = leftovers.damaged.iter().map(|copy| copy.display()).collect();
        let copies = (!copies.is_empty()).then(|| {
            format!(
                "Older data remains in {}, kept from a damaged database. Delete them to erase it.",
                text::some_of(&copies, 10, ", ")
            )
        });
        log.into_iter().chain(copies).reduce(|log, copies| format!("{log} {copies}"))
    }
}
