//! One pass of one adapter over the tabs of its site, and the events that follow.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use agentic_tabs_bridge::lock;
use agentic_tabs_engine::clock::now;
use agentic_tabs_engine::{Browser, Capability, Context, Engine};
use agentic_tabs_protocol::calls::watch::{ListPages, ListedPage, QueryPage};
use agentic_tabs_protocol::{ErrorCode, Fault};
use agentic_tabs_store::Signal;
use futures_util::future::join_all;
use serde_json::{Value, json};
use tokio::time::Instant;

use super::Adapters;
use super::format::{Adapter, Rule};
use super::reading::{RuleResult, ShownPage};
use super::track::{self, Step};
use crate::feed;

pub(super) const STALE: &str = "ADAPTER_STALE";
/// The client under whose permissions adapters run.
const CLIENT: &str = "adapters";
/// Of a site's tabs, only those last used are read.
const MAX_TABS: usize = 10;
/// An app may take this long to draw itself.
const STALE_AFTER: Duration = Duration::from_secs(15);
/// A change counts once two sweeps agree on it, or after this many that did not.
const MAX_UNSETTLED: u32 = 4;

/// What an adapter remembers between sweeps of one browser.
#[derive(Default)]
pub(crate) struct Sweeper {
    file: Option<(String, Arc<Adapter>)>,
    /// By event type and subject: a change not yet confirmed, and the sweeps that it has waited.
    unsettled: HashMap<(String, String), (Step, u32)>,
    /// By event type: since when its signals have been lost.
    lost: HashMap<String, Instant>,
}

/// The adapters that have found their signals on some page since the hub started.
#[derive(Default)]
struct Matched(Mutex<HashSet<String>>);

/// Those of the adapters that have not. If a site moves its page, nothing else shows it.
pub(crate) fn unmatched(engine: &Engine, names: &[String]) -> Vec<String> {
    let matched = lock(&engine.state::<Matched>().0);
    names.iter().filter(|name| !matched.contains(*name)).cloned().collect()
}

/// A tab, with a reading for each rule unless it could not be read.
type TabResults = (ListedPage, Option<Vec<RuleResult>>);

/// One sweep.
struct Run<'a> {
    cx: &'a Context,
    browser: &'a Browser,
    name: &'a str,
}

impl Sweeper {
    pub(crate) async fn sweep(
        &mut self,
        engine: &Arc<Engine>,
        browser: &Browser,
        name: &str,
    ) -> Result<(), Fault> {
        let cx = &Context::unattended(engine, CLIENT);
        let Err(fault) = self.try_sweep(&Run { cx, browser, name }).await else { return Ok(()) };
        (self.unsettled, self.lost) = Default::default();
        // A pause, a denial or a lost browser is the person's doing, and no failure.
        if fault.code == ErrorCode::StorageFailed { Err(fault) } else { Ok(()) }
    }

    async fn try_sweep(&mut self, run: &Run<'_>) -> Result<(), Fault> {
        let Run { cx, browser, name } = *run;
        cx.require(Capability::Read)?;
        browser.refuse_if_paused()?;
        let adapter = match self.load(&Adapters::beside(cx.engine.config()), name) {
            Ok(adapter) => adapter,
            Err(fault) => return run.report_stale("about:blank", [("file", fault.message)].into()),
        };
        run.clear_stale("file")?;
        let domains = vec![adapter.host.to_string()];
        let mut pages = cx.ask(browser, ListPages { domains, also: None }).await?;
        pages.retain(|page| {
            let is_covered = adapter.events.iter().any(|rule| rule.subject(&page.url).is_some());
            is_covered && cx.permissions.allows_site(&page.url)
        });
        let unread = pages.split_off(pages.len().min(MAX_TABS));
        let mut tabs = join_all(pages.into_iter().map(|page| run.read(&adapter, page))).await;
        tabs.extend(unread.into_iter().map(|page| (page, None)));
        // Where tabs disagree, the newest has the last word.
        tabs.sort_by_key(|(page, _)| page.tab.0);

        let (mut stale, mut stale_url) = (BTreeMap::new(), String::new());
        for (index, rule) in adapter.events.iter().enumerate() {
            let Some((url, signal)) = self.follow(run, rule, index, &mut tabs)? else {
                self.lost.remove(&rule.event_type);
                continue;
            };
            let since = self.lost.entry(rule.event_type.clone()).or_insert_with(Instant::now);
            if since.elapsed() >= STALE_AFTER {
                stale.insert(rule.event_type.as_str(), signal);
                stale_url = url;
            }
        }
        run.report_stale(&stale_url, stale)
    }

    fn load(&mut self, adapters: &Adapters, name: &str) -> Result<Arc<Adapter>, Fault> {
        let text = adapters.text(name)?;
        if let Some((_, adapter)) = self.file.as_ref().filter(|(known, _)| *known == text) {
            return Ok(Arc::clone(adapter));
        }
        let adapter = Arc::new(adapters.parse(name, &text)?);
        Ok(Arc::clone(&self.file.insert((text, adapter)).1))
    }

    /// Records what one rule finds. If no tab has its signals, returns a page and what it lacks.
    fn follow(
        &mut self,
        run: &Run,
        rule: &Rule,
        index: usize,
        tabs: &mut [TabResults],
    ) -> Result<Option<(String, String)>, Fault> {
        let signal = run.signal(&rule.event_type);
        let mut states = run.states(signal)?;
        let (mut steps, mut open, mut lost) = (BTreeMap::new(), Vec::new(), None);
        for (page, readings) in tabs {
            let Some(subject) = rule.subject(&page.url) else { continue };
            let reading = readings.as_mut().and_then(|all| all.get_mut(index));
            match reading.map(|reading| std::mem::replace(reading, RuleResult::Absent)) {
                Some(RuleResult::Absent) => continue,
                Some(RuleResult::Lost(what)) => lost = Some((page.url.clone(), what)),
                Some(RuleResult::Found { fields, items }) => {
                    let step = track::seen(rule.emit, states.get(&subject), fields, items);
                    steps.insert(subject.clone(), (page.url.clone(), step));
                }
                None => {}
            }
            open.push(subject);
        }
        if !steps.is_empty() {
            lost = None;
            lock(&run.cx.engine.state::<Matched>().0).insert(run.name.to_owned());
            run.clear_stale(&rule.event_type)?;
        }
        for (subject, old) in states.iter().filter(|(subject, _)| !open.contains(subject)) {
            let host = subject.split(' ').next().unwrap_or_default();
            steps
                .insert(subject.clone(), (format!("https://{host}/"), track::gone(rule.emit, old)));
        }
        steps.retain(|subject, (_, step)| step.state != states.remove(subject));
        self.unsettled
            .retain(|(kind, subject), _| *kind != rule.event_type || steps.contains_key(subject));
        for (subject, (url, step)) in steps {
            if let Some(step) = self.settle((rule.event_type.clone(), subject.clone()), step) {
                run.record(signal, &subject, &url, step)?;
            }
        }
        Ok(lost)
    }

    /// A page that is half drawn, or whose title lags behind its address, must make no event.
    fn settle(&mut self, key: (String, String), step: Step) -> Option<Step> {
        match self.unsettled.remove(&key) {
            Some((last, waited)) if last == step || waited >= MAX_UNSETTLED => return Some(step),
            last => self.unsettled.insert(key, (step, last.map_or(1, |(_, waited)| waited + 1))),
        };
        None
    }
}

impl Run<'_> {
    async fn read(&self, adapter: &Adapter, page: ListedPage) -> TabResults {
        if page.asleep {
            return (page, None);
        }
        let covers = |rule: &Rule| rule.subject(&page.url).is_some();
        let lookups =
            adapter.events.iter().filter(|rule| covers(rule)).flat_map(Rule::lookups).collect();
        let query = QueryPage { tab: page.tab, sites: Vec::new(), lookups };
        let readings = match self.cx.ask(self.browser, query).await {
            // A tab that has moved on since it was listed is read by the next sweep.
            Ok(queried) if queried.url == page.url => {
                let shown = ShownPage { url: &queried.url, title: &queried.title };
                let mut found = queried.found.chunks(2);
                let read = |rule: &Rule| match covers(rule).then(|| found.next()).flatten() {
                    Some([whole, rows]) => rule.read(&shown, whole, rows),
                    _ => RuleResult::Absent,
                };
                Some(adapter.events.iter().map(read).collect())
            }
            Err(Fault { code: ErrorCode::InvalidArgument, message, .. }) => {
                Some(adapter.events.iter().map(|_| RuleResult::Lost(message.clone())).collect())
            }
            _ => None,
        };
        (page, readings)
    }

    fn signal<'a>(&'a self, event_type: &'a str) -> Signal<'a> {
        Signal { adapter: self.name, browser: &self.browser.info.id, event_type }
    }

    fn states(&self, signal: Signal) -> Result<HashMap<String, Value>, Fault> {
        let states = self.cx.store(|store| store.signal_states(signal))?.into_iter();
        Ok(states
            .map(|(key, json)| (key, serde_json::from_str(&json).unwrap_or_default()))
            .collect())
    }

    /// Without room for the event the state stays, so that the change is reported later.
    fn record(&self, signal: Signal, subject: &str, url: &str, step: Step) -> Result<(), Fault> {
        let event = step.data.map(|data| feed::event(url, signal.event_type, None, &data));
        if event.is_some() && feed::quota_left(self.cx, &signal.stream())? == 0 {
            return Ok(());
        }
        let state = step.state.map(|state| state.to_string());
        let save = (subject, state.as_deref());
        self.cx.store(|store| store.save_signal(signal, save, event.as_ref(), now()))?;
        if event.is_some() {
            feed::announce(self.cx);
            let refusal = self.cx.authorize_site(url).err();
            self.cx.audit(&format!("adapter {}", self.name), refusal.as_ref());
        }
        Ok(())
    }

    /// Reports, in one event, those of the `missing` signals that have not been reported yet.
    fn report_stale(&self, url: &str, mut missing: BTreeMap<&str, String>) -> Result<(), Fault> {
        let reported = self.states(self.signal(STALE))?;
        missing.retain(|what, _| !reported.contains_key(*what));
        let mut data = Some(json!({"adapter": self.name, "missing": missing}));
        missing.keys().try_for_each(|what| {
            let step = Step { state: Some(true.into()), data: data.take() };
            self.record(self.signal(STALE), what, url, step)
        })
    }

    fn clear_stale(&self, what: &str) -> Result<(), Fault> {
        if !self.states(self.signal(STALE))?.contains_key(what) {
            return Ok(());
        }
        self.record(self.signal(STALE), what, "", Step { state: None, data: None })
    }
}
