//! `monitor_register`, `monitor_unregister` and `monitor_list`

mod check;
mod diff;
mod load;
mod noise;
mod pages;

use std::fmt;

use agentic_tabs_engine::clock::{self, now};
use agentic_tabs_engine::paging::{self, More, is_default};
use agentic_tabs_engine::{
    Address, Capability, Command, Context, Effect, Engine, Preset, Which, invalid, text,
};
use agentic_tabs_protocol::{ErrorCode, Fault};
use agentic_tabs_store::{Monitor, Runs};
pub(super) use check::{LastSeen, check, longest_wait};
use jiff::Zoned;
pub(super) use load::MAX_POLLS;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use self::noise::Noise;
use crate::adapters;
use crate::code::check_code;
use crate::slug::{Removed, Slug, switched_off};

const MAX_MONITORS: usize = 100;
const DEFAULT_MINUTES: f64 = 5.0;
/// From six seconds to a week.
const MINUTES: std::ops::RangeInclusive<f64> = 0.1..=10_080.0;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct MonitorRegister {
    /// Its name. A monitor of that name is replaced
    slug: Slug,
    /// http(s)
    url: Address,
    /// Minutes between polls, from 0.1. Default 5
    interval_min: Option<f64>,
    /// Watch only the text of this CSS selector
    selector: Option<String>,
    /// Regular expressions for text that is no change. Clocks and "3 minutes ago" never are
    #[serde(default)]
    ignore: Vec<String>,
    /// Report only new lines
    #[serde(default)]
    added_only: bool,
    /// Watch the value of this JavaScript, not text
    monitor_script: Option<String>,
    /// Observe the open tab at this URL, with no reload. Default for chat apps
    realtime: Option<bool>,
    browser: Option<String>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Listed {
    slug: String,
    url: String,
    interval_min: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    selector: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    ignore: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    added_only: bool,
    #[serde(skip_serializing_if = "is_default")]
    has_script: bool,
    #[serde(skip_serializing_if = "is_default")]
    realtime: bool,
    /// The person has switched it off
    #[serde(skip_serializing_if = "is_default")]
    off: bool,
    owner: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    last_run: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    next_run: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    failures: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    last_error: Option<String>,
    /// Set when the monitors ask for more polls than can be made.
    #[serde(skip_serializing_if = "Option::is_none")]
    warning: Option<String>,
}

impl Command for MonitorRegister {
    const NAME: &'static str = "monitor_register";
    const SUMMARY: &'static str = "Watch a page and record an event when it changes, until unregistered. See monitor_results.";
    const EXAMPLE: &'static str =
        r#"{"slug": "price", "url": "https://example.com/", "selector": "h1", "intervalMin": 30}"#;
    const EFFECT: Effect = Effect::Change;
    const NEEDS: Preset = Preset::Standard;
    const IDEMPOTENT: bool = true;
    const USES: &'static [Capability] = &[Capability::Read];
    type Output = Listed;

    fn validate(&self) -> Result<(), Fault> {
        if !MINUTES.contains(&self.interval_min.unwrap_or(DEFAULT_MINUTES)) {
            return Err(invalid("intervalMin is from 0.1 (six seconds) to 10080 (a week)."));
        }
        if !self.url.url().starts_with("http") {
            return Err(invalid("Only http and https pages can be watched."));
        }
        if self.selector.as_ref().is_some_and(|selector| selector.len() > 2000) {
            return Err(ErrorCode::LimitExceeded.fault("A selector is at most 2,000 bytes."));
        }
        if self.monitor_script.is_some() && (self.added_only || !self.ignore.is_empty()) {
            return Err(invalid("ignore and addedOnly are for text. A script filters for itself."));
        }
        Noise::new(&self.ignore, &Zoned::now())?;
        self.monitor_script.as_deref().map_or(Ok(()), check_code)
    }

    async fn run(self, cx: &Context) -> Result<Listed, Fault> {
        let (Slug(slug), url) = (self.slug, self.url.url());
        let (same, others): (Vec<Monitor>, Vec<Monitor>) =
            (cx.store(|store| store.monitors())?.into_iter())
                .partition(|other| other.slug.eq_ignore_ascii_case(&slug));
        if others.len() >= MAX_MONITORS {
            let text = format!("There are {MAX_MONITORS} monitors already. Unregister one first.");
            return Err(ErrorCode::LimitExceeded.fault(text));
        }
        let mut monitor = Monitor {
            slug,
            owner: cx.client.name.clone(),
            realtime: self.realtime.unwrap_or_else(|| pages::is_chat(&url)),
            url,
            selector: self.selector.map(|css| css.trim_start_matches("css=").to_owned()),
            script: self.monitor_script,
            ignore: self.ignore,
            added_only: self.added_only,
            interval: (self.interval_min.unwrap_or(DEFAULT_MINUTES) * 60.0).round() as i64,
            active: true,
            ..Monitor::default()
        };
        // Under another name, it would still be the monitor that the person switched off.
        let twins = others.iter().filter(|it| {
            (&it.url, &it.selector, &it.script)
                == (&monitor.url, &monitor.selector, &monitor.script)
        });
        same.iter().chain(twins).try_for_each(refuse_if_off)?;
        check::authorize(cx, &monitor)?;
        let which = Which { name: self.browser.as_deref(), ..Which::default() };
        monitor.browser = cx.browsers().one(which).await?.info.id.clone();

        // The first reading is taken now, so that no change after this reply is missed.
        let mut seen = LastSeen::default();
        let reading = match check::observe(cx, &monitor, &mut seen).await {
            Err(fault) if fault.code == ErrorCode::InvalidArgument => {
                return Err(fault.and("Nothing changed."));
            }
            reading => reading,
        };
        monitor.runs.next = now();
        // Changing only the interval must not swallow a change that has yet to be reported.
        let subject =
            |m: &Monitor| (m.url.clone(), m.selector.clone(), m.script.clone(), m.browser.clone());
        let predecessor = same.iter().find(|old| subject(old) == subject(&monitor));
        let baseline =
            predecessor.map_or(Ok(None), |old| cx.store(|store| store.baseline(old.id)))?;
        monitor.id = cx.store(|store| store.put_monitor(&monitor))?;
        cx.store(|store| store.save_run(&monitor, baseline.as_deref(), None))?;
        check::save_result(cx, &mut monitor, reading, &mut seen)?;
        let warning = load::overload(others.iter().chain([&monitor]));
        Ok(Listed { warning, ..monitor.into() })
    }
}

#[derive(Deserialize, JsonSchema)]
pub(crate) struct MonitorList {
    cursor: Option<String>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Monitors {
    total: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    next_cursor: Option<String>,
    /// The site adapters that the person has switched on.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    adapters: Vec<String>,
    /// Those of them that have found nothing on any page since the hub started.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    unmatched_adapters: Vec<String>,
    /// Set when the monitors ask for more polls than can be made.
    #[serde(skip_serializing_if = "Option::is_none")]
    warning: Option<String>,
    monitors: Vec<Listed>,
}

impl Command for MonitorList {
    const NAME: &'static str = "monitor_list";
    const SUMMARY: &'static str = "List the monitors, with last run, next run and last error.";
    const EXAMPLE: &'static str = "{}";
    const EFFECT: Effect = Effect::Read;
    const NEEDS: Preset = Preset::ReadOnly;
    type Output = Monitors;

    async fn run(self, cx: &Context) -> Result<Monitors, Fault> {
        let mut all = cx.store(|store| store.monitors())?;
        let warning = load::overload(&all);
        all.retain(|monitor| !cx.permissions.hides(&monitor.url));
        let total = all.len();
        let (monitors, next_cursor) =
            paging::page(all.into_iter().map(Listed::from), self.cursor.as_deref(), None)?;
        let adapters = adapters::enabled(&cx.settings);
        let unmatched_adapters = adapters::unmatched(&cx.engine, &adapters);
        Ok(Monitors { total, next_cursor, adapters, unmatched_adapters, warning, monitors })
    }
}

#[derive(Deserialize, JsonSchema)]
pub(crate) struct MonitorUnregister {
    slug: Slug,
}

impl Command for MonitorUnregister {
    const NAME: &'static str = "monitor_unregister";
    const SUMMARY: &'static str = "Remove a monitor. Its events stay.";
    const EXAMPLE: &'static str = r#"{"slug": "price"}"#;
    const EFFECT: Effect = Effect::Destroy;
    const NEEDS: Preset = Preset::Standard;
    const ERRORS: &'static [ErrorCode] = &[ErrorCode::NotFound];
    const IDEMPOTENT: bool = true;
    type Output = Removed;

    async fn run(self, cx: &Context) -> Result<Removed, Fault> {
        let Slug(slug) = self.slug;
        let monitors = cx.store(|store| store.monitors())?;
        monitors
            .iter()
            .filter(|it| it.slug.eq_ignore_ascii_case(&slug))
            .try_for_each(refuse_if_off)?;
        match cx.store(|store| store.delete_monitor(&slug))? {
            true => Ok(Removed::new(cx, slug)),
            false => Err(no_such_monitor(&slug)),
        }
    }
}

/// The person's switch, which no policy binds. While a monitor is off, no agent can replace it.
pub fn switch_monitor(engine: &Engine, slug: &str, on: bool) -> Result<(), Fault> {
    let exists = engine.store(|store| store.switch_monitor(slug, on, now()))?;
    if exists { Ok(()) } else { Err(no_such_monitor(slug)) }
}

fn refuse_if_off(monitor: &Monitor) -> Result<(), Fault> {
    if monitor.active { Ok(()) } else { Err(switched_off(&monitor.slug)) }
}

fn no_such_monitor(slug: &str) -> Fault {
    ErrorCode::NotFound.fault(format!("There is no monitor {slug:?}. monitor_list names them."))
}

impl From<Monitor> for Listed {
    fn from(monitor: Monitor) -> Self {
        let Runs { last, next, failures, error } = monitor.runs;
        let is_scheduled = monitor.active && (!monitor.realtime || failures > 0);
        Self {
            slug: monitor.slug,
            url: text::shorten(&pages::without_parameters(&monitor.url), 100),
            interval_min: (monitor.interval as f64 / 0.6).round() / 100.0,
            selector: monitor.selector.map(|selector| text::shorten(&selector, 100)),
            ignore: monitor.ignore.iter().map(|pattern| text::shorten(pattern, 40)).collect(),
            added_only: monitor.added_only,
            has_script: monitor.script.is_some(),
            realtime: monitor.realtime,
            off: !monitor.active,
            owner: monitor.owner,
            last_run: last.map(clock::timestamp),
            next_run: is_scheduled.then(|| clock::timestamp(next)),
            failures,
            last_error: error,
            warning: None,
        }
    }
}

impl fmt::Display for Listed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} watches {}", self.slug, self.url)?;
        self.selector.iter().try_for_each(|selector| write!(f, " ({selector})"))?;
        f.write_str(if self.has_script { " by script" } else { "" })?;
        f.write_str(if self.added_only { " for new lines" } else { "" })?;
        if !self.ignore.is_empty() {
            write!(f, " ignoring {:?}", self.ignore)?;
        }
        match self.realtime {
            true => write!(f, " in realtime for {}", self.owner)?,
            false => write!(f, " every {} min for {}", self.interval_min, self.owner)?,
        }
        f.write_str(if self.off { "; switched off" } else { "" })?;
        self.last_run.iter().try_for_each(|at| write!(f, "; last run {at}"))?;
        self.next_run.iter().try_for_each(|at| write!(f, "; next run {at}"))?;
        self.last_error.iter().try_for_each(|error| write!(f, "; last error {error:?}"))?;
        self.warning.iter().try_for_each(|warning| write!(f, "\n{warning}"))
    }
}

impl fmt::Display for Monitors {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}.{}", text::count(self.total, "monitor"), More(&self.next_cursor))?;
        if !self.adapters.is_empty() {
            writeln!(f, "Site adapters that are on: {}", self.adapters.join(", "))?;
        }
        if !self.unmatched_adapters.is_empty() {
            let names = self.unmatched_adapters.join(", ");
            writeln!(f, "No page has matched these yet; it may be closed or have moved: {names}")?;
        }
        self.warning.iter().try_for_each(|warning| writeln!(f, "{warning}"))?;
        self.monitors.iter().try_for_each(|monitor| writeln!(f, "{monitor}"))
    }
}
