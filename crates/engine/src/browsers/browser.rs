//! One connected browser, spoken to in the hub's tab ids.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use agentic_tabs_bridge::{CallError, Peer, Watch, lock};
use agentic_tabs_planner::TabId;
use agentic_tabs_protocol::calls::hub::BrowserInfo;
use agentic_tabs_protocol::calls::tabs::{NoteMenus, NoteWaiting, Ping, SetPaused};
use agentic_tabs_protocol::calls::{BrowserCall, TabKey};
use agentic_tabs_protocol::{ErrorCode, Fault};

use crate::database::Database;
use crate::input::no_such_tabs;

/// Longer than any deadline inside the extension, so that its clearer error comes first.
pub(crate) const DEADLINE: Duration = Duration::from_secs(30);
/// While the database cannot be written, a new tab's id is this plus its key.
const UNSTORED_IDS: u32 = 1 << 31;

#[derive(Clone)]
pub struct Browser(Arc<Connected>);

pub struct Connected {
    pub name: String,
    pub version: String,
    pub info: BrowserInfo,
    /// Private, so that no call goes round the gate.
    pub(super) peer: Peer,
    store: Arc<Database>,
    ids: Mutex<Ids>,
}

#[derive(Default)]
struct Ids {
    by_key: HashMap<TabKey, TabId>,
    keys: HashMap<TabId, TabKey>,
}

impl Ids {
    fn extend(&mut self, pairs: impl IntoIterator<Item = (i32, TabId)>) {
        for (key, id) in pairs {
            self.by_key.insert(TabKey(key), id);
            self.keys.insert(id, TabKey(key));
        }
    }
}

impl std::ops::Deref for Browser {
    type Target = Connected;

    fn deref(&self) -> &Connected {
        &self.0
    }
}

impl Browser {
    pub(super) fn new(
        peer: Peer,
        store: Arc<Database>,
        name: String,
        version: String,
        info: BrowserInfo,
    ) -> Self {
        let mut ids = Ids::default();
        ids.extend(store.run(|store| store.tab_ids(&info.session)).unwrap_or_default());
        Self(Arc::new(Connected { name, version, info, peer, store, ids: Mutex::new(ids) }))
    }

    /// Whether both stem from the same introduction, so that no pause or reconnection lies between.
    pub fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    pub(crate) fn is_connected(&self) -> bool {
        !self.peer.is_closed()
    }

    /// Whether it is at the other end of `peer`.
    pub fn is_behind(&self, peer: &Peer) -> bool {
        self.peer.is(peer)
    }

    pub fn pending_calls(&self) -> usize {
        self.peer.pending()
    }

    /// Whether it answers within `deadline`, paused or not.
    pub async fn answers_ping(&self, deadline: Duration) -> bool {
        self.peer.call(&Ping {}, deadline).await.is_ok()
    }

    /// Has its badge show how many calls await approval.
    pub(crate) async fn note_waiting(self, count: usize) {
        drop(self.peer.call(&NoteWaiting { count }, DEADLINE).await);
    }

    /// Fills its context menu. An extension that is too old for that is left without.
    pub async fn note_menus(self, menus: NoteMenus) {
        drop(self.peer.call(&menus, DEADLINE).await);
    }

    /// Flips its pause switch. Only the person may ask for that.
    pub async fn set_paused(&self, paused: bool) -> Result<(), Fault> {
        self.peer.call(&SetPaused { paused }, DEADLINE).await.map_err(|_| {
            let text = format!("{} did not answer. Use the switch in its own popup.", self.name);
            ErrorCode::NotConnected.fault(text)
        })
    }

    pub fn refuse_if_paused(&self) -> Result<(), Fault> {
        if !self.info.paused {
            return Ok(());
        }
        let advice = "Nothing changed. They can resume in the extension's popup.";
        Err(ErrorCode::Paused
            .fault(format!("The person has paused agents in {}. {advice}", self.name)))
    }

    /// Makes a call that changes nothing.
    pub(crate) async fn ask<C: BrowserCall>(&self, call: C) -> Result<C::Reply, Fault> {
        self.refuse_if_paused()?;
        self.peer.call(&call, DEADLINE).await.map_err(|error| match error {
            CallError::Failed(fault) => fault,
            CallError::TimedOut(_) => {
                ErrorCode::Timeout.fault(format!("{} gave {error}. A retry is safe.", self.name))
            }
            CallError::Unsent | CallError::Lost => self.disconnected(),
        })
    }

    /// Makes a call that changes something. Without an answer, nobody knows whether it did.
    pub(crate) async fn change<C: BrowserCall>(
        &self,
        call: C,
        deadline: Duration,
        watch: Watch,
    ) -> Result<C::Reply, Fault> {
        self.refuse_if_paused()?;
        self.peer.call_watched(&call, deadline, watch).await.map_err(|error| match error {
            CallError::Failed(fault) => fault,
            CallError::Unsent => self.disconnected(),
            CallError::Lost | CallError::TimedOut(_) => ErrorCode::OutcomeUnknown.fault(format!(
                "{} may or may not have made the change: {error}. Look before you retry.",
                self.name
            )),
        })
    }

    fn disconnected(&self) -> Fault {
        ErrorCode::NotConnected.fault(format!(
            "The connection to {} was lost. It comes back by itself; retry.",
            self.name
        ))
    }

    /// The id of each key. A new id is on disk before anyone sees it, so it is never reused.
    pub fn ids_of(&self, keys: &[TabKey]) -> Result<Vec<TabId>, Fault> {
        let new: Vec<i32> = {
            let ids = lock(&self.ids);
            keys.iter().filter(|key| !ids.by_key.contains_key(key)).map(|key| key.0).collect()
        };
        // No lock is held while the disk is waited for. The store gives a key the same id twice.
        if !new.is_empty() {
            let named = self.store.run(|store| store.name_tabs(&self.info.session, &new))?;
            lock(&self.ids).extend(new.into_iter().zip(named));
        }
        let ids = lock(&self.ids);
        Ok(keys.iter().filter_map(|key| ids.by_key.get(key).copied()).collect())
    }

    /// The id of a key that `ids_of` has been asked about.
    pub fn id(&self, key: TabKey) -> TabId {
        let ids = &mut *lock(&self.ids);
        ids.by_key.get(&key).copied().unwrap_or_else(|| {
            let id = TabId(UNSTORED_IDS | key.0.unsigned_abs());
            ids.keys.insert(id, key);
            id
        })
    }

    pub fn knows(&self, tab: TabId) -> bool {
        lock(&self.ids).keys.contains_key(&tab)
    }

    pub fn last_known(&self) -> TabId {
        lock(&self.ids).by_key.values().max().copied().unwrap_or_default()
    }

    pub fn key(&self, tab: TabId) -> Result<TabKey, Fault> {
        lock(&self.ids).keys.get(&tab).copied().ok_or_else(|| no_such_tabs(&[tab]))
    }

    pub fn keys(&self, tabs: &[TabId]) -> Result<Vec<TabKey>, Fault> {
        tabs.iter().map(|&tab| self.key(tab)).collect()
    }
}
