//! The agents and people that are connected.

use std::sync::{Arc, Mutex, Weak};

use agentic_tabs_bridge::lock;

use crate::memory::Hinted;
use crate::steps::Trail;

/// One connection that runs commands. It leaves the list of clients when the last clone drops.
pub struct Client {
    pub(crate) name: String,
    pub(crate) kind: ClientKind,
    pub(crate) trail: Mutex<Trail>,
    pub(crate) hinted: Mutex<Hinted>,
}

impl Client {
    pub(crate) fn new(name: String, kind: ClientKind) -> Self {
        Self { name, kind, trail: Mutex::default(), hinted: Mutex::default() }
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
pub(crate) struct Clients(Mutex<Vec<Weak<Client>>>);

impl Clients {
    pub(crate) fn join(&self, name: &str, kind: ClientKind) -> Arc<Client> {
        let client = Arc::new(Client::new(crate::text::shorten(name, 60), kind));
        let mut clients = lock(&self.0);
        clients.retain(|client| client.strong_count() > 0);
        clients.push(Arc::downgrade(&client));
        client
    }

    pub(crate) fn frontends(&self) -> Vec<Arc<Client>> {
        lock(&self.0)
            .iter()
            .filter_map(Weak::upgrade)
            .filter(|client| client.kind == ClientKind::Frontend)
            .collect()
    }
}
