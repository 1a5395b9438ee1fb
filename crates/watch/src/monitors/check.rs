//! One run of a monitor: pass the gate, look at the page, and record what follows.

use std::sync::Arc;
use std::time::Duration;

use agentic_tabs_engine::clock::now;
use agentic_tabs_engine::operation::MutationGuard;
use agentic_tabs_engine::{Browser, Capability, Context, Engine, Entry, text};
use agentic_tabs_protocol::calls::TabKey;
use agentic_tabs_protocol::calls::watch::{Content, ListPages, ListedPage, Observe, PageSource};
use agentic_tabs_protocol::{ErrorCode, Fault};
use agentic_tabs_store::{Event, Monitor, Runs};
use jiff::Zoned;
use serde_json::{Value, json};
use tokio::time::Instant;

use super::noise::Noise;
use super::{MonitorRegister, diff, pages};
use crate::code::code_for;
use crate::feed;

/// A single failure may be a passing one, so only this many in a row make an event.
const FAILURES_TO_REPORT: u32 = 3;
/// Changes of style, and those inside shadow trees, do not move a page's revision.
const REREAD_TEXT: Duration = Duration::from_secs(10);
const LOGIN: &str = "LOGIN_REQUIRED: The page asks to sign in. The person must log in again.";

/// What a realtime monitor remembers between looks.
#[derive(Default)]
pub(crate) struct LastSeen {
    tab: Option<TabKey>,
    /// The page's revision at the last reading, and when that was.
    read: Option<(String, Instant)>,
}

pub(super) enum Observed {
    /// The page has not changed since the last reading.
    Unchanged,
    Content(String),
    /// What is watched is not there: a change if it has been, and else this failure.
    Absent(Fault),
    Login,
    /// The gate kept it from looking.
    Refused(Fault),
}

pub(crate) async fn check(
    engine: &Arc<Engine>,
    mut monitor: Monitor,
    seen: &mut LastSeen,
) -> Result<(), Fault> {
    let cx = Context::unattended(engine, &monitor.owner);
    let reading = match authorize(&cx, &monitor) {
        Ok(()) => observe(&cx, &monitor, seen).await,
        Err(fault) => Ok(Observed::Refused(fault)),
    };
    let fault = match &reading {
        Err(fault) | Ok(Observed::Refused(fault)) => Some(fault.clone()),
        Ok(_) => None,
    };
    if save_result(&cx, &mut monitor, reading, seen)? {
        cx.audit(&format!("monitor {}", monitor.slug), fault.as_ref());
    }
    Ok(())
}

/// A monitor runs only while its owner could still register it.
pub(super) fn authorize(cx: &Context, monitor: &Monitor) -> Result<(), Fault> {
    cx.act_as(Entry::of::<MonitorRegister>())?;
    if monitor.script.is_some() {
        cx.require(Capability::RunCode)?;
    }
    if !monitor.realtime {
        cx.require(Capability::Open)?;
    }
    cx.authorize_site(&monitor.url)
}

pub(super) async fn observe(
    cx: &Context,
    monitor: &Monitor,
    seen: &mut LastSeen,
) -> Result<Observed, Fault> {
    let browser = cx.browsers().all().into_iter().find(|b| b.info.id == monitor.browser);
    let browser =
        browser.ok_or_else(|| ErrorCode::NotConnected.fault("Its browser is not connected."))?;
    let script = |source| code_for(cx, &feed::source_of(&monitor.url), source);
    let patience = match monitor.script {
        Some(_) => Duration::from_secs(monitor.interval.unsigned_abs()),
        None => REREAD_TEXT,
    };
    let observe = Observe {
        page: PageSource::Url(monitor.url.clone()),
        sites: Vec::new(),
        selector: monitor.selector.clone(),
        script: monitor.script.clone().map(script),
        since: seen.read.as_ref().map(|(revision, _)| revision.clone()),
        force: seen.read.as_ref().is_none_or(|(_, at)| at.elapsed() >= patience),
    };
    let observation = match monitor.realtime {
        false => {
            // Its tab would have to give way to a change to the tab strip, so it lets one finish.
            drop(MutationGuard::acquire(cx).await?);
            cx.ask(&browser, Observe { since: None, ..observe }).await?
        }
        true => match open_tab(cx, &browser, monitor, seen).await? {
            Some(page) => cx.ask(&browser, Observe { page, ..observe }).await?,
            None => return Ok(Observed::Login),
        },
    };
    let Some(observation) = observation else { return Ok(Observed::Unchanged) };
    cx.authorize_site(&observation.url)?;
    if pages::is_login(&monitor.url, &observation) {
        return Ok(Observed::Login);
    }
    let failed = |problem: &str| Err(ErrorCode::CommandFailed.fault(problem));
    match observation.content {
        _ if observation.status >= 400 && !monitor.realtime => {
            failed(&format!("The site answered with HTTP {}.", observation.status))
        }
        Content::Absent(why) => Ok(Observed::Absent(ErrorCode::CommandFailed.fault(why))),
        Content::Problem(problem) => failed(&problem),
        Content::Found(content) => {
            seen.read = Some((observation.revision, Instant::now()));
            Ok(Observed::Content(content))
        }
    }
}

/// The tab that a realtime monitor observes; none if that has been sent to a login page.
async fn open_tab(
    cx: &Context,
    browser: &Browser,
    monitor: &Monitor,
    seen: &mut LastSeen,
) -> Result<Option<PageSource>, Fault> {
    let domains = vec![feed::source_of(&monitor.url)];
    let open = cx.ask(browser, ListPages { domains, also: seen.tab }).await?;
    let is_known = |page: &ListedPage| Some(page.tab) == seen.tab;
    let at_login = |url: &str| pages::is_login_url(url) && !pages::is_login_url(&monitor.url);
    let best = (open.iter())
        .filter(|page| pages::shows(&page.url, &monitor.url) && !at_login(&page.url))
        .min_by_key(|page| (page.asleep, !is_known(page), page.url != monitor.url, page.tab.0));
    match best {
        Some(page) => Ok(Some(PageSource::Tab(*seen.tab.insert(page.tab)))),
        None if open.iter().any(|page| is_known(page) && at_login(&page.url)) => Ok(None),
        None => Err(ErrorCode::NotFound.fault("No open tab shows the page. It waits for one.")),
    }
}

/// Saves what follows from a reading, and says whether the run belongs in the audit log: each
/// poll does, and each look of a realtime monitor that finds something new.
pub(super) fn save_result(
    cx: &Context,
    monitor: &mut Monitor,
    reading: Result<Observed, Fault>,
    seen: &mut LastSeen,
) -> Result<bool, Fault> {
    let before = monitor.runs.clone();
    let (mut baseline, mut event) = (None, None);
    let reading = match reading {
        Ok(Observed::Absent(_)) if cx.store(|store| store.baseline(monitor.id))?.is_some() => {
            Ok(Observed::Content(if monitor.script.is_some() { "null" } else { "" }.to_owned()))
        }
        reading => reading,
    };
    if !matches!(reading, Ok(Observed::Unchanged | Observed::Content(_))) {
        seen.read = None;
    }
    match reading {
        Ok(Observed::Unchanged) => return Ok(false),
        // Its tab gave way to a change to the tab strip, which is nothing to tell of.
        Err(Fault { code: ErrorCode::Busy, .. }) => return Ok(false),
        // In these two cases it stays due, and so runs as soon as it can.
        Ok(Observed::Refused(fault)) => monitor.runs.error = Some(message(&fault)),
        Err(fault) if is_obstacle(monitor, &fault) => monitor.runs.error = Some(message(&fault)),
        Err(fault) | Ok(Observed::Absent(fault)) => {
            ran(monitor, Some(message(&fault)));
            let data = json!({"error": monitor.runs.error});
            event = (monitor.runs.failures == FAILURES_TO_REPORT)
                .then(|| event_of(monitor, "MONITOR_FAILING", &data));
        }
        Ok(Observed::Login) => {
            ran(monitor, Some(LOGIN.to_owned()));
            event = (before.error != monitor.runs.error)
                .then(|| event_of(monitor, "MONITOR_LOGIN_REQUIRED", &json!({})));
        }
        Ok(Observed::Content(content)) => {
            ran(monitor, None);
            match cx.store(|store| store.baseline(monitor.id))? {
                Some(old) if old == content => {}
                // The baseline stays, so the changes of a noisy page add up to one later event.
                Some(_) if feed::quota_left(cx, &monitor.stream())? == 0 => seen.read = None,
                Some(old) => {
                    event = change(monitor, &old, &content)?;
                    // A line that leaves must leave the baseline too, to be new when it returns.
                    let has_shrunk = monitor.added_only && differs(monitor, &old, &content)?;
                    baseline = (event.is_some() || has_shrunk).then_some(content);
                }
                None => baseline = Some(content),
            }
        }
    }
    if monitor.runs == before && baseline.is_none() {
        return Ok(false);
    }
    cx.store(|store| store.save_run(monitor, baseline.as_deref(), event.as_ref()))?;
    if event.is_some() {
        feed::announce(cx);
    }
    Ok(!monitor.realtime || baseline.is_some() || monitor.runs.error != before.error)
}

/// Whether the monitor could not look at all, which is no failure of its page.
fn is_obstacle(monitor: &Monitor, fault: &Fault) -> bool {
    use ErrorCode::{NotConnected, NotFound, Paused, TabAsleep, TabChanged};
    match fault.code {
        NotConnected | Paused => true,
        NotFound | TabAsleep | TabChanged => monitor.realtime,
        _ => false,
    }
}

fn message(fault: &Fault) -> String {
    text::shorten(&fault.to_string(), 400)
}

/// Notes a run, and sets the next. Each failure in a row doubles the wait.
fn ran(monitor: &mut Monitor, error: Option<String>) {
    let failures = error.as_ref().map_or(0, |_| monitor.runs.failures.saturating_add(1));
    let base = if monitor.realtime { 1 } else { monitor.interval };
    let wait = (base << failures.min(16)).min(longest_wait(monitor));
    monitor.runs = Runs { last: Some(now()), next: now() + wait, failures, error };
}

pub(crate) fn longest_wait(monitor: &Monitor) -> i64 {
    if monitor.realtime { 30 } else { monitor.interval.max(3600) }
}

fn change(monitor: &Monitor, old: &str, new: &str) -> Result<Option<Event>, Fault> {
    let value = |json| serde_json::from_str::<Value>(json).unwrap_or_default();
    let data = match monitor.script {
        Some(_) => Some(json!({"value": value(new), "previous": value(old)})),
        None => diff::between(old, new, &noise(monitor)?, monitor.added_only).map(|it| json!(it)),
    };
    Ok(data.map(|data| event_of(monitor, "MONITOR_CHANGED", &data)))
}

fn differs(monitor: &Monitor, old: &str, new: &str) -> Result<bool, Fault> {
    Ok(diff::between(old, new, &noise(monitor)?, false).is_some())
}

fn noise(monitor: &Monitor) -> Result<Noise, Fault> {
    Noise::new(&monitor.ignore, &Zoned::now())
}

fn event_of(monitor: &Monitor, event_type: &str, data: &Value) -> Event {
    feed::event(&monitor.url, event_type, Some(&monitor.slug), data)
}

#[cfg(test)]
mod tests {
    use agentic_tabs_engine::Catalog;
    use agentic_tabs_store::{EventFilter, Store};

    use super::*;

    struct Bench(Context, Monitor);

    impl Bench {
        fn new() -> Self {
            let engine = Engine::new(&Catalog(&[]), Store::at(":memory:"), "absent.toml".into());
            let url = "http://shop.test/".into();
            let mut monitor =
                Monitor { slug: "a".into(), url, interval: 600, ..Monitor::default() };
            monitor.id = engine.store(|store| store.put_monitor(&monitor)).unwrap();
            Self(Context::unattended(&engine, "tester"), monitor)
        }

        /// Returns the wait until the next run.
        fn run(&mut self, reading: Result<Observed, Fault>) -> i64 {
            save_result(&self.0, &mut self.1, reading, &mut LastSeen::default()).unwrap();
            (self.1.runs.next - self.1.runs.last.unwrap_or_default() + 5) / 10 * 10
        }

        fn events(&self) -> Vec<String> {
            let events =
                self.0.store(|store| store.events(&EventFilter::default(), None, 99)).unwrap();
            events.into_iter().map(|event| event.event_type).collect()
        }
    }

    #[test]
    fn failures_back_off_and_are_reported_once() {
        let mut bench = Bench::new();
        let waits = [(); 5].map(|()| bench.run(Err(ErrorCode::Timeout.fault("Slow."))));
        assert_eq!(waits, [1200, 2400, 3600, 3600, 3600]);
        assert_eq!(bench.run(Ok(Observed::Content("a".into()))), 600);
        assert_eq!(bench.events(), ["MONITOR_FAILING"]);
    }

    #[test]
    fn giving_way_to_the_organizer_is_no_error() {
        let mut bench = Bench::new();
        bench.run(Err(ErrorCode::Busy.fault("Tabs are being arranged.")));
        assert_eq!(bench.1.runs, Runs::default());
    }

    #[test]
    fn a_noisy_page_keeps_its_baseline_until_there_is_room() {
        let mut bench = Bench::new();
        for n in 0..50 {
            bench.run(Ok(Observed::Content(n.to_string())));
        }
        assert_eq!(bench.events().len(), 30);
        assert_eq!(bench.0.store(|store| store.baseline(bench.1.id)).unwrap().unwrap(), "30");
    }
}
