//! Serves the hub's calls from the simulator, with a hook around each.

use std::future::ready;
use std::sync::{Arc, Mutex};

use agentic_tabs_bridge::{Connection, Incoming, lock};
use agentic_tabs_planner::TabId;
use agentic_tabs_protocol::calls::tabs::*;
use agentic_tabs_protocol::calls::{Call, TabKey};
use agentic_tabs_protocol::{ErrorCode, Fault};
use agentic_tabs_simulator::{Browser, Refused};

/// What becomes of a call.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Fate {
    Served,
    /// It is answered, but has no effect.
    Ignored,
    /// The connection dies before it takes effect.
    CutBefore,
    /// It takes effect, but the connection dies before the answer.
    CutAfter,
}

pub(crate) type Hook = Box<dyn FnMut(&str, &mut Browser) -> Fate + Send>;

pub(crate) struct Extension {
    pub(crate) browser: Browser,
    pub(crate) hook: Hook,
    pub(crate) changed: bool,
}

pub(crate) async fn serve(
    extension: Arc<Mutex<Extension>>,
    Connection { peer, mut calls }: Connection,
) {
    while let Some(call) = calls.recv().await {
        let (fate, mut browser) = {
            let Extension { browser, hook, .. } = &mut *lock(&extension);
            (hook(call.method(), browser), browser.clone())
        };
        if matches!(fate, Fate::CutBefore | Fate::CutAfter) {
            peer.close();
            // The writer must be gone before the answer is queued.
            tokio::task::yield_now().await;
        }
        let keep = |browser: &Browser| {
            if matches!(fate, Fate::Served | Fate::CutAfter) {
                let mut extension = lock(&extension);
                extension.changed |= extension.browser.snapshot != browser.snapshot;
                extension.browser = browser.clone();
            }
        };
        dispatch(call, Work { browser: &mut browser, keep: &keep }).await;
    }
}

struct Work<'a> {
    browser: &'a mut Browser,
    keep: &'a (dyn Fn(&Browser) + Sync),
}

impl Work<'_> {
    async fn on<C: Call>(
        self,
        call: Incoming,
        work: impl FnOnce(&mut Browser, C) -> Result<C::Reply, Refused>,
    ) {
        let handler = |request| {
            let reply = work(self.browser, request)
                .map_err(|Refused(why)| -> Fault { ErrorCode::CommandFailed.fault(why) });
            (self.keep)(self.browser);
            ready(reply)
        };
        call.serve(handler).await;
    }
}

fn id(key: TabKey) -> TabId {
    TabId(key.0.unsigned_abs())
}

fn ids(keys: Vec<TabKey>) -> Vec<TabId> {
    keys.into_iter().map(id).collect()
}

fn key(id: TabId) -> TabKey {
    TabKey(id.0.cast_signed())
}

async fn dispatch(call: Incoming, work: Work<'_>) {
    match call.method() {
        Ping::METHOD => work.on(call, |_, Ping {}| Ok(())).await,
        TakeSnapshot::METHOD => {
            work.on(call, |b, TakeSnapshot {}| Ok(b.snapshot.clone().map_ids(key))).await
        }
        MoveTabs::METHOD => {
            work.on(call, |b, c: MoveTabs| b.move_tabs(&ids(c.tabs), c.window, c.index)).await
        }
        MoveGroup::METHOD => {
            work.on(call, |b, c: MoveGroup| b.move_group(id(c.member), c.window)).await
        }
        GroupTabs::METHOD => {
            work.on(call, |b, c: GroupTabs| b.group(&ids(c.tabs), c.join.map(id))).await
        }
        UngroupTabs::METHOD => work.on(call, |b, c: UngroupTabs| b.ungroup(&ids(c.tabs))).await,
        StyleGroup::METHOD => {
            work.on(call, |b, c: StyleGroup| b.style(id(c.member), &c.style)).await
        }
        CheckEdits::METHOD => {
            work.on(call, |_, c: CheckEdits| Ok(vec![Edits::None; c.tabs.len()])).await
        }
        SetTabs::METHOD => work.on(call, set).await,
        CloseTabs::METHOD => work.on(call, close).await,
        OpenTabs::METHOD => work.on(call, open).await,
        OpenWindow::METHOD => {
            let open = |b: &mut Browser, c: OpenWindow| b.open_window(c.tab.map(id), c.bounds);
            work.on(call, |b, c| {
                open(b, c).map(|(window, tab)| OpenedWindow { window, tab: key(tab) })
            })
            .await;
        }
        _ => {}
    }
}

fn set(browser: &mut Browser, SetTabs { tabs, state }: SetTabs) -> Result<(), Refused> {
    ids(tabs).into_iter().try_for_each(|tab| match state {
        TabState::Pinned | TabState::Unpinned => browser.pin(tab, state == TabState::Pinned),
        TabState::Muted | TabState::Unmuted => {
            browser.tab(tab).map(|tab| tab.muted = state == TabState::Muted)
        }
        TabState::Asleep => browser.tab(tab).map(|tab| tab.asleep = true),
        TabState::Active => browser.activate(tab),
    })
}

fn open(
    browser: &mut Browser,
    OpenTabs { urls, window, sleep }: OpenTabs,
) -> Result<Vec<Opening>, Refused> {
    let existing = window
        .and_then(|id| browser.snapshot.window(id))
        .or(browser.snapshot.windows.first())
        .map(|window| window.id);
    let window =
        existing.map_or_else(|| browser.open_window(None, None).map(|(window, _)| window), Ok)?;
    urls.iter()
        .map(|url| browser.open(url, window, sleep).map(|tab| Opening::Opened(key(tab))))
        .collect()
}

fn close(browser: &mut Browser, call: CloseTabs) -> Result<Vec<LeftOpen>, Refused> {
    let mut left = Vec::new();
    for Closing { target, keeper } in call.tabs {
        let mut shows = |at: &TabAt| browser.tab(id(at.tab)).map(|tab| tab.url == at.url);
        match shows(&target)
            .map(|same| same && keeper.is_none_or(|keeper| shows(&keeper) == Ok(true)))
        {
            Ok(true) => browser.close(id(target.tab))?,
            Ok(false) => left.push(LeftOpen { tab: target.tab, reason: OpenReason::Changed }),
            Err(_) => {}
        }
    }
    Ok(left)
}
