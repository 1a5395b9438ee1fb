//! The connected browsers, and which of them a call means.

mod browser;
mod state;

use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use agentic_tabs_bridge::{Peer, lock};
use agentic_tabs_planner::{TabId, WindowId};
use agentic_tabs_protocol::calls::hub::Introduce;
use agentic_tabs_protocol::{ErrorCode, Fault, PROTOCOL};
pub use browser::Browser;
pub(crate) use browser::DEADLINE;
pub use state::{BrowserState, WorkCheck};
use tokio::sync::watch;
use tokio::time::{Instant, sleep_until, timeout_at};

use crate::clock::now;
use crate::database::Database;
use crate::input::no_such_tabs;
use crate::{matching, text};

/// After the hub starts or a browser drops, this long is allowed for it to come back.
const RECONNECT: Duration = Duration::from_secs(8);
/// The wait for a browser that nothing suggests is on its way.
const GRACE: Duration = Duration::from_secs(3);
/// An extension looks for the hub each second, so a younger hub may not have met them all.
const DISCOVERY: Duration = Duration::from_millis(1300);

/// Why a browser was turned away.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rejection {
    /// It has a token that the hub does not know.
    WrongToken,
    /// It speaks another version of the protocol.
    Outdated,
}

/// What a call says about the browser that it means.
#[derive(Default)]
pub struct Which<'a> {
    pub name: Option<&'a str>,
    pub tabs: &'a [TabId],
    pub window: Option<WindowId>,
}

pub struct Browsers {
    store: Arc<Database>,
    connected: watch::Sender<Vec<Browser>>,
    /// How many browsers should be connected, and until when the missing ones are waited for.
    expected: Arc<Mutex<(usize, Instant)>>,
    rejection: Mutex<Option<(Rejection, Instant)>>,
    /// Where the paired extension was written, for a person who has yet to load it.
    extension_folder: Mutex<Option<PathBuf>>,
    started: Instant,
}

impl Browsers {
    pub(crate) fn new(store: Arc<Database>) -> Self {
        let known = store.run(|store| store.browsers()).unwrap_or_default();
        let last_connected: Vec<_> = known.iter().filter(|browser| browser.connected).collect();
        for browser in &last_connected {
            drop(store.run(|store| store.browser_left(&browser.id, now())));
        }
        let expected =
            Arc::new(Mutex::new((last_connected.len().max(1), Instant::now() + RECONNECT)));
        Self {
            store,
            connected: watch::Sender::default(),
            expected,
            rejection: Mutex::default(),
            extension_folder: Mutex::default(),
            started: Instant::now(),
        }
    }

    pub fn note_extension_folder(&self, folder: Option<PathBuf>) {
        *lock(&self.extension_folder) = folder;
    }

    pub fn attach(&self, peer: &Peer, introduction: &Introduce) -> Result<(), Fault> {
        let Some(info) =
            introduction.browser.as_ref().filter(|_| introduction.protocol == PROTOCOL)
        else {
            self.note_rejection(Rejection::Outdated);
            return Err(ErrorCode::NotConnected
                .fault("The extension and the hub are of different versions."));
        };
        let wanted = text::shorten(&introduction.name, 40);
        // Without a database the browser still connects, so that calls can say what is wrong.
        let name = self
            .store
            .run(|store| store.browser_connected(&info.id, &info.session, &wanted, now()))
            .unwrap_or(wanted);
        let browser = Browser::new(
            peer.clone(),
            Arc::clone(&self.store),
            name,
            introduction.version.clone(),
            info.clone(),
        );
        let is_new = !self.all().iter().any(|known| known.peer.is(peer));
        self.connected.send_modify(|browsers| {
            browsers.retain(|known| !known.peer.is(peer) && known.info.session != info.session);
            browsers.push(browser);
            browsers.sort_by(|a, b| a.name.cmp(&b.name));
        });
        if is_new {
            tokio::spawn(self.forget_when_closed(peer.clone(), info.id.clone()));
        }
        Ok(())
    }

    fn forget_when_closed(&self, peer: Peer, id: String) -> impl Future<Output = ()> + use<> {
        let (connected, expected) = (self.connected.clone(), Arc::clone(&self.expected));
        let store = Arc::downgrade(&self.store);
        async move {
            peer.closed().await;
            *lock(&expected) = (connected.borrow().len(), Instant::now() + RECONNECT);
            connected.send_modify(|browsers| browsers.retain(|known| !known.peer.is(&peer)));
            if let Some(store) =
                store.upgrade().filter(|_| !connected.borrow().iter().any(|b| b.info.id == id))
            {
                drop(store.run(|store| store.browser_left(&id, now())));
            }
        }
    }

    pub fn note_rejection(&self, rejection: Rejection) {
        *lock(&self.rejection) = Some((rejection, Instant::now()));
    }

    /// The browsers that are connected at this instant.
    pub fn all(&self) -> Vec<Browser> {
        self.connected
            .borrow()
            .iter()
            .filter(|browser| !browser.peer.is_closed())
            .cloned()
            .collect()
    }

    /// The connected browsers, after a short wait for any that should be on their way.
    pub async fn settled(&self) -> Vec<Browser> {
        let mut connected = self.connected.subscribe();
        let open =
            |browsers: &Vec<Browser>| browsers.iter().filter(|b| !b.peer.is_closed()).count();
        let known = connected.borrow().clone();
        // A connection may have ended so recently that nobody has noted it yet.
        let (count, until) = match open(&known) < known.len() {
            true => (known.len(), Instant::now() + RECONNECT),
            false => *lock(&self.expected),
        };
        let grace = Instant::now() + GRACE;
        drop(timeout_at(until, connected.wait_for(|browsers| open(browsers) >= count)).await);
        drop(timeout_at(grace, connected.wait_for(|browsers| open(browsers) > 0)).await);
        if self.started.elapsed() < DISCOVERY {
            sleep_until(self.started + DISCOVERY).await;
        }
        self.all()
    }

    pub(crate) fn refuse_if_all_paused(&self) -> Result<(), Fault> {
        let browsers = self.all();
        match browsers.first() {
            Some(first) if browsers.iter().all(|browser| browser.info.paused) => {
                first.refuse_if_paused()
            }
            _ => Ok(()),
        }
    }

    /// The browser called `name`, or without a name every browser that is not paused.
    pub async fn matching(&self, name: Option<&str>) -> Result<Vec<Browser>, Fault> {
        let mut browsers = self.candidates(name).await?;
        if browsers.iter().any(|browser| !browser.info.paused) {
            browsers.retain(|browser| !browser.info.paused);
        }
        Ok(browsers)
    }

    async fn candidates(&self, name: Option<&str>) -> Result<Vec<Browser>, Fault> {
        let is_named = |b: &Browser| {
            name.is_some_and(|name| {
                b.info.id == name || matching::fold(&b.name) == matching::fold(name.trim())
            })
        };
        if name.is_some() {
            // It may be starting.
            let mut connected = self.connected.subscribe();
            let is_there =
                |all: &Vec<Browser>| all.iter().any(|b| is_named(b) && !b.peer.is_closed());
            drop(timeout_at(Instant::now() + GRACE, connected.wait_for(is_there)).await);
        }
        let browsers =
            if self.all().iter().any(is_named) { self.all() } else { self.settled().await };
        if browsers.is_empty() {
            return Err(ErrorCode::NotConnected
                .fault(format!("No browser is connected; nothing changed. {}", self.diagnosis())));
        }
        let Some(name) = name else { return Ok(browsers) };
        browsers
            .iter()
            .find(|browser| is_named(browser))
            .map(|browser| vec![browser.clone()])
            .ok_or_else(|| {
                let name = text::shorten(name, 40);
                ErrorCode::NotFound.fault(format!(
                    "No browser {name:?} is connected. Choose from: {}.",
                    names(&browsers)
                ))
            })
    }

    /// The one browser that a change means. It never guesses.
    pub async fn one(&self, which: Which<'_>) -> Result<Browser, Fault> {
        let holds_a_tab = |browser: &Browser| which.tabs.iter().any(|&tab| browser.knows(tab));
        let mut browsers = match which.name.is_none() && self.all().iter().any(holds_a_tab) {
            true => self.all(),
            false => self.candidates(which.name).await?,
        };
        if browsers.len() > 1 && !which.tabs.is_empty() {
            browsers.retain(holds_a_tab);
            if browsers.is_empty() {
                return Err(no_such_tabs(which.tabs));
            }
        }
        if let Some(window) = which.window.filter(|_| browsers.len() > 1) {
            let mut holders = Vec::new();
            for browser in &browsers {
                let holds = browser
                    .snapshot()
                    .await
                    .is_ok_and(|snapshot| snapshot.window(window).is_some());
                holders.extend(holds.then(|| browser.clone()));
            }
            browsers = if holders.is_empty() { browsers } else { holders };
        }
        match browsers.as_slice() {
            [only] => Ok(only.clone()),
            several => Err(ErrorCode::Ambiguous.fault(format!(
                "This could mean more than one browser, and a change covers one. Nothing changed. Pass browser: {}.",
                names(several)
            ))),
        }
    }

    /// The likeliest reason that no browser is connected, and what to do.
    pub fn diagnosis(&self) -> String {
        let rejection = lock(&self.rejection).filter(|(_, at)| at.elapsed() < RECONNECT);
        let diagnosis = match rejection.map(|(rejection, _)| rejection) {
            Some(Rejection::WrongToken) => {
                "An extension is trying with the wrong token. Copy the Local pairing token from its popup and run `agentic-tabs pair TOKEN`."
            }
            Some(Rejection::Outdated) => {
                "The extension is outdated. Run `agentic-tabs setup`, then reload it at chrome://extensions."
            }
            None if self
                .store
                .run(|store| store.browsers())
                .is_ok_and(|known| known.is_empty()) =>
            {
                if let Some(folder) = &*lock(&self.extension_folder) {
                    return format!(
                        "No browser has connected yet. To load the extension, open chrome://extensions, turn on Developer mode, choose \"Load unpacked\" and pick {}",
                        folder.display()
                    );
                }
                "No browser has connected yet. Load the extension from the folder that `agentic-tabs setup` prints."
            }
            None => {
                "The browser is not running, or its extension is switched off. Start it, then retry."
            }
        };
        diagnosis.to_owned()
    }
}

fn names(browsers: &[Browser]) -> String {
    browsers.iter().map(|browser| format!("{:?}", browser.name)).collect::<Vec<_>>().join(", ")
}
