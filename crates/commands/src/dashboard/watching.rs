//! Events, and the monitors, scripts and adapters that they come from.

use agentic_tabs_engine::{Context, clock, text};
use agentic_tabs_protocol::Fault;
use agentic_tabs_protocol::calls::dashboard::{EventCard, SwitchWatcher, WatcherCard, Watchers};
use agentic_tabs_store::{Event, EventFilter, Monitor, Script};
use agentic_tabs_watch::adapters::{Adapters, Summary};
use agentic_tabs_watch::{last_error, switch_monitor, switch_script};

use super::MAX_ROWS;

pub(super) fn events(cx: &Context) -> Result<Vec<EventCard>, Fault> {
    let card = |Event { id, at, source, event_type, slug, data, .. }| EventCard {
        id: id.to_string(),
        at: clock::timestamp(at),
        source,
        event_type,
        slug,
        data,
    };
    let latest = cx.store(|store| store.events(&EventFilter::default(), None, MAX_ROWS))?;
    Ok(latest.into_iter().rev().map(card).collect())
}

pub(super) fn watchers(cx: &Context) -> Result<Watchers, Fault> {
    let monitor = |monitor: Monitor| WatcherCard {
        name: monitor.slug,
        place: text::shorten(&monitor.url, 200),
        detail: match (monitor.realtime, monitor.interval) {
            (true, _) => format!("In realtime, for {}", monitor.owner),
            (false, seconds @ ..120) => format!("Every {seconds} s, for {}", monitor.owner),
            (false, seconds) => format!("Every {} min, for {}", seconds / 60, monitor.owner),
        },
        on: monitor.active,
        last_run: monitor.runs.last.map(clock::timestamp),
        error: monitor.runs.error,
    };
    let script = |script: Script| WatcherCard {
        error: last_error(&cx.engine, &script),
        detail: format!("Loaded by {}", script.owner),
        name: script.id,
        place: script.domain,
        on: script.active,
        last_run: script.last_run.map(clock::timestamp),
    };
    let adapter = |Summary { name, on, host, event_types, problem }| WatcherCard {
        name,
        place: host,
        detail: event_types.join(", ").replace('_', " ").to_lowercase(),
        on,
        last_run: None,
        error: problem,
    };
    let adapters = Adapters::beside(cx.engine.config()).list(&cx.settings);
    Ok(Watchers {
        monitors: cx.store(|store| store.monitors())?.into_iter().map(monitor).collect(),
        scripts: cx.store(|store| store.scripts())?.into_iter().map(script).collect(),
        adapters: adapters.into_iter().map(adapter).collect(),
    })
}

pub(super) async fn switch(cx: &Context, switch: SwitchWatcher) -> Result<(), Fault> {
    let (kind, name, on, result) = match &switch {
        SwitchWatcher::Monitor { name, on } => {
            ("monitor", name, on, switch_monitor(&cx.engine, name, *on))
        }
        SwitchWatcher::Script { name, on } => {
            ("script", name, on, switch_script(&cx.engine, name, *on).await)
        }
    };
    let state = if *on { "on" } else { "off" };
    cx.audit(&format!("set {kind} {name} {state}"), result.as_ref().err());
    result
}
