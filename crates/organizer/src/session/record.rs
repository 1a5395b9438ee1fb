//! Tells each browser whether to record its tabs, and stores what it reports.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use agentic_tabs_bridge::lock;
use agentic_tabs_engine::clock::now_ms;
use agentic_tabs_engine::{Browser, Context, Engine, PERSON};
use agentic_tabs_protocol::Fault;
use agentic_tabs_protocol::calls::notices::TabsChanged;
use agentic_tabs_protocol::calls::page::Sites;
use agentic_tabs_protocol::calls::sessions::{RecordTabs, Recorded, StripChange};
use futures_util::future::join_all;
use tokio::time::timeout;

/// How long a command waits for the browsers' latest changes.
const PATIENCE: Duration = Duration::from_secs(10);

#[derive(Default)]
struct Recorders(Mutex<Vec<Recorder>>);

/// A connection that records.
struct Recorder {
    browser: Browser,
    recording: String,
    /// The rules that it was last told. None if the stored copy may have been erased since.
    sites: Option<Vec<Sites>>,
}

/// The rules for what is recorded, or none while sessions are off. The record is the person's, so
/// only the rules for all clients bind it.
fn rules(cx: &Context) -> Result<Option<Vec<Sites>>, Fault> {
    cx.broken_settings.clone().map_or(Ok(()), Err)?;
    Ok(cx.settings.sessions.record.then(|| cx.permissions.sites()))
}

/// Stores what `browser` reports, and answers with what it is to record from now on.
pub(crate) fn store_changes(
    engine: &Arc<Engine>,
    browser: &Browser,
    TabsChanged { recording, mut changes }: TabsChanged,
) -> Result<Option<Recorded>, Fault> {
    let cx = Context::unattended(engine, PERSON);
    let Some(sites) = rules(&cx)? else { return Ok(None) };
    // The browser may have collected these under older rules.
    for it in &mut changes {
        if let StripChange::Open { tab } | StripChange::Closed { tab, .. } = &it.change
            && !cx.permissions.allows_site(&tab.url)
        {
            it.change = StripChange::Dropped { key: tab.key };
        }
    }
    let id = &browser.info.id;
    let since = cx.store(|store| store.record_changes(id, &recording, &changes, now_ms()))?;
    let mut recorders = lock(&engine.state::<Recorders>().0);
    recorders.retain(|it| it.browser.info.id != *id);
    recorders.push(Recorder { browser: browser.clone(), recording, sites: Some(sites.clone()) });
    Ok(Some(Recorded { sites, since }))
}

/// The names of the recordings that connected browsers are making.
pub(super) fn running(cx: &Context) -> Vec<String> {
    let connected = cx.browsers().all();
    let is_running = |it: &&Recorder| {
        cx.settings.sessions.record
            && connected.iter().any(|browser| browser.info.session == it.browser.info.session)
    };
    let recorders = lock(&cx.engine.state::<Recorders>().0);
    recorders.iter().filter(is_running).map(|it| it.recording.clone()).collect()
}

/// Takes in what has changed in the connected browsers up to now.
pub(crate) async fn catch_up(cx: &Context) {
    if cx.settings.sessions.record {
        drop(timeout(PATIENCE, tell(&cx.engine, &cx.browsers().all(), true)).await);
    }
}

/// Keeps the browsers in step with the settings, until the hub is stopping.
pub async fn follow_sessions(engine: Arc<Engine>) {
    while engine.next_second().await {
        let browsers = engine.browsers.all();
        if !browsers.is_empty() {
            tell(&engine, &browsers, false).await;
        }
    }
}

/// Sends the rules to those of `browsers` that have others, or to `all`.
async fn tell(engine: &Arc<Engine>, browsers: &[Browser], all: bool) {
    let cx = Context::unattended(engine, PERSON);
    let Ok(sites) = rules(&cx) else { return };
    let recorders = &engine.state::<Recorders>().0;
    let is_due = |browser: &&Browser| match lock(recorders).iter().find(|it| it.browser.is(browser))
    {
        Some(recorder) => all || sites.is_none() || recorder.sites != sites,
        None => sites.is_some(),
    };
    let calls = browsers.iter().filter(is_due).map(async |browser| {
        let told = cx.ask(browser, RecordTabs { sites: sites.clone() }).await;
        if told.is_ok() && sites.is_none() {
            lock(recorders).retain(|it| !it.browser.is(browser));
        }
    });
    join_all(calls.collect::<Vec<_>>()).await;
}

/// Erases every saved session and every tab that the person closed.
pub fn erase_sessions(engine: &Engine) -> Result<(), Fault> {
    engine.store(|store| store.forget_sessions(now_ms()))?;
    record_afresh(engine);
    Ok(())
}

/// Erases what is older than `time`.
pub fn prune_sessions(engine: &Engine, time: i64) -> Result<(), Fault> {
    if engine.store(|store| store.forget_sessions_before(time))? > 0 {
        record_afresh(engine);
    }
    Ok(())
}

/// At the next tick each browser learns whether its open tabs are still stored.
fn record_afresh(engine: &Engine) {
    lock(&engine.state::<Recorders>().0).iter_mut().for_each(|it| it.sites = None);
}
