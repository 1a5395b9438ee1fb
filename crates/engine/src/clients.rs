//! The agents and people that are connected.

use std::any::Any;
use std::sync::{Arc, Mutex, Weak};

use agentic_tabs_bridge::lock;

use crate::slots::Slots;

/// The name under which the person's own commands are recorded.
pub const PERSON: &str = "extension";

/// One connection that runs commands. It leaves the list of clients when the last clone drops.
pub struct Client {
    pub name: String,
    pub kind: ClientKind,
    slots: Slots,
}

impl Client {
    pub(crate) fn new(name: String, kind: ClientKind) -> Self {
        Self { name, kind, slots: Slots::default() }
    }

    /// A feature's state for this client, which ends with its connection.
    pub fn state<T: Any + Default + Send + Sync>(&self) -> &T {
        self.slots.get()
    }
}

/// Where a client's commands come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ClientKind {
    /// An MCP server or the command line.
    Frontend,
    /// The extension's own pages.
    Extension,
}

#[derive(Default)]
pub struct Clients(Mutex<Vec<Weak<Client>>>);

impl Clients {
    pub fn join(&self, name: &str, kind: ClientKind) -> Arc<Client> {
        let mut name = crate::text::shorten(name, 60);
        // No agent's work may pass for the person's, whom the dashboard calls "you".
        if kind == ClientKind::Frontend && [PERSON, "you"].contains(&&*name.to_lowercase()) {
            name.push_str(" (agent)");
        }
        let client = Arc::new(Client::new(name, kind));
        let mut clients = lock(&self.0);
        clients.retain(|client| client.strong_count() > 0);
        clients.push(Arc::downgrade(&client));
        client
    }

    pub fn frontends(&self) -> Vec<Arc<Client>> {
        lock(&self.0)
            .iter()
            .filter_map(Weak::upgrade)
            .filter(|client| client.kind == ClientKind::Frontend)
            .collect()
    }
}
