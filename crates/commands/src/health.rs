//! `health`, `ping`, `bridge_status` and `extension_ping`

use std::fmt;
use std::time::{Duration, Instant};

use agentic_tabs_engine::operation::interruption;
use agentic_tabs_engine::paging::{More, is_default};
use agentic_tabs_engine::{Browser, Command, Context, Effect, Preset, clock, paging, text};
use agentic_tabs_organizer::LIST_TABS;
use agentic_tabs_planner::{Tab, TabId};
use agentic_tabs_protocol::{EXTENSION_ORIGIN, ErrorCode, Fault, VERSION};
use futures_util::future::join_all;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

const PING_DEADLINE: Duration = Duration::from_secs(2);

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Status {
    /// Whether a browser is connected and answering.
    connected: bool,
    version: &'static str,
    pid: u32,
    /// What is wrong, and what to do about it.
    problems: Vec<String>,
    browsers: Vec<BrowserStatus>,
    clients: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct BrowserStatus {
    name: String,
    version: String,
    #[serde(skip_serializing_if = "is_default")]
    paused: bool,
    pending_calls: usize,
    /// Absent if it did not answer.
    #[serde(skip_serializing_if = "Option::is_none")]
    round_trip_ms: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    tab_count: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    active_tab: Option<ListedTab>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct ListedTab {
    tab_id: TabId,
    title: String,
    url: String,
}

impl From<&Tab> for ListedTab {
    fn from(tab: &Tab) -> Self {
        let (title, url) = text::caption(&tab.title, &tab.url, false);
        Self { tab_id: tab.id, title, url }
    }
}

impl fmt::Display for ListedTab {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {} | {}", self.tab_id, self.title, self.url)
    }
}

/// Every browser is pinged, so that a half-dead socket does not pass for a connection.
async fn status(cx: &Context, browsers: &[Browser]) -> Status {
    let browsers = join_all(browsers.iter().map(ping)).await;
    let mut problems: Vec<String> = cx
        .broken_settings
        .iter()
        .map(|error| format!("The settings are broken: {error}"))
        .collect();
    match cx.store(|store| store.check().and_then(|()| store.interrupted())) {
        Ok(interrupted) => problems.extend(interrupted.iter().rev().take(5).map(interruption)),
        Err(fault) => problems.push(fault.message),
    }
    problems.extend(agentic_tabs_watch::problems(&cx.engine));
    problems.extend(browsers.is_empty().then(|| cx.browsers().diagnosis()));
    for BrowserStatus { name, paused, round_trip_ms, .. } in &browsers {
        problems.extend(
            paused.then(|| {
                format!("{name} is paused. The person can resume in the extension's popup.")
            }),
        );
        problems.extend(
            round_trip_ms
                .is_none()
                .then(|| format!("{name} does not answer. Check that it is not frozen.")),
        );
    }
    Status {
        connected: browsers.iter().any(|browser| browser.round_trip_ms.is_some()),
        version: VERSION,
        pid: std::process::id(),
        problems,
        browsers,
        clients: cx.engine.clients.frontends().iter().map(|client| client.name.clone()).collect(),
    }
}

async fn ping(browser: &Browser) -> BrowserStatus {
    let (pending_calls, start) = (browser.pending_calls(), Instant::now());
    let answered = browser.answers_ping(PING_DEADLINE).await;
    BrowserStatus {
        name: browser.name.clone(),
        version: text::shorten(&browser.version, 20),
        paused: browser.info.paused,
        pending_calls,
        round_trip_ms: answered.then(|| (start.elapsed().as_micros() / 100) as f64 / 10.0),
        tab_count: None,
        active_tab: None,
    }
}

#[derive(Deserialize, JsonSchema)]
pub(crate) struct Health {
    /// Also list tabs
    #[serde(default)]
    tabs: bool,
    limit: Option<usize>,
    cursor: Option<String>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct HealthReport {
    #[serde(flatten)]
    status: Status,
    #[serde(skip_serializing_if = "Option::is_none")]
    next_cursor: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    tabs: Vec<ListedTab>,
}

impl Command for Health {
    const NAME: &'static str = "health";
    const SUMMARY: &'static str = "Check the connection and get the active tab.";
    const EXAMPLE: &'static str = "{}";
    const EFFECT: Effect = Effect::Status;
    const NEEDS: Preset = Preset::ReadOnly;
    const UNLISTED: &'static [&'static str] = &["limit", "cursor"];
    type Output = HealthReport;

    async fn run(self, cx: &Context) -> Result<HealthReport, Fault> {
        let browsers = cx.browsers().settled().await;
        let mut status = status(cx, &browsers).await;
        let may_list =
            cx.broken_settings.is_none() && LIST_TABS.allowed_by(&cx.permissions).is_ok();
        let mut tabs = Vec::new();
        for (browser, report) in browsers.iter().zip(&mut status.browsers) {
            if !may_list || report.round_trip_ms.is_none() {
                continue;
            }
            let Ok(snapshot) = browser.snapshot().await else { continue };
            let snapshot = cx.without_hidden_tabs(snapshot);
            let focused = snapshot.windows.iter().find(|window| window.focused);
            report.active_tab = focused.and_then(|window| window.active()).map(ListedTab::from);
            if self.tabs || self.cursor.is_some() {
                report.tab_count = Some(snapshot.tabs().count());
                tabs.extend(snapshot.tabs().map(ListedTab::from));
            }
        }
        let (tabs, next_cursor) =
            paging::page(tabs.into_iter(), self.cursor.as_deref(), self.limit)?;
        Ok(HealthReport { status, next_cursor, tabs })
    }
}

impl fmt::Display for HealthReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.status.fmt(f)?;
        if !self.tabs.is_empty() {
            writeln!(f, "Tabs:{}", More(&self.next_cursor))?;
        }
        self.tabs.iter().try_for_each(|tab| writeln!(f, "{tab}"))
    }
}

#[derive(Deserialize, JsonSchema)]
pub(crate) struct BridgeStatus {
    /// Give a browser a few seconds to connect
    #[serde(default)]
    wait: bool,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct BridgeReport {
    #[serde(flatten)]
    status: Status,
    /// Where the hub listens.
    url: String,
    listening: bool,
    /// Whether a browser has proved the pairing token, and is connected.
    authenticated: bool,
    /// The id of the extension, unless it came from a store.
    extension_id: &'static str,
}

impl fmt::Display for BridgeReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { status, url, extension_id, authenticated, .. } = self;
        let state = if *authenticated { "authenticated" } else { "not authenticated" };
        write!(f, "{status}Listening at {url} for extension {extension_id}, which is {state}.")
    }
}

impl Command for BridgeStatus {
    const NAME: &'static str = "bridge_status";
    const SUMMARY: &'static str = "Report the hub, its browsers and its clients, as they are now.";
    const EXAMPLE: &'static str = "{}";
    const EFFECT: Effect = Effect::Status;
    const NEEDS: Preset = Preset::ReadOnly;
    type Output = BridgeReport;

    async fn run(self, cx: &Context) -> Result<BridgeReport, Fault> {
        let browsers = if self.wait { cx.browsers().settled().await } else { cx.browsers().all() };
        let address = cx.engine.address.get();
        Ok(BridgeReport {
            status: status(cx, &browsers).await,
            url: address.map(|address| format!("ws://{address}")).unwrap_or_default(),
            listening: address.is_some(),
            authenticated: !browsers.is_empty(),
            extension_id: EXTENSION_ORIGIN.trim_start_matches("chrome-extension://"),
        })
    }
}

#[derive(Deserialize, JsonSchema)]
pub(crate) struct ExtensionPing {
    browser: Option<String>,
}

impl Command for ExtensionPing {
    const NAME: &'static str = "extension_ping";
    const SUMMARY: &'static str =
        "Time a round trip to the extension. Fails if no browser answers.";
    const EXAMPLE: &'static str = "{}";
    const EFFECT: Effect = Effect::Status;
    const NEEDS: Preset = Preset::ReadOnly;
    type Output = Status;

    async fn run(self, cx: &Context) -> Result<Status, Fault> {
        let status = status(cx, &cx.browsers().matching(self.browser.as_deref()).await?).await;
        if status.connected {
            Ok(status)
        } else {
            Err(ErrorCode::Timeout.fault(status.problems.join(" ")))
        }
    }
}

#[derive(Deserialize, JsonSchema)]
pub(crate) struct Ping {
    /// Sent back as it came
    echo: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct Pong {
    version: &'static str,
    pid: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    echo: Option<String>,
    /// Always true.
    pong: bool,
    /// Milliseconds since 1970, by the hub's clock.
    ts: i64,
}

impl Command for Ping {
    const NAME: &'static str = "ping";
    const SUMMARY: &'static str = "Check that the hub answers. Needs no browser.";
    const EXAMPLE: &'static str = "{}";
    const EFFECT: Effect = Effect::Status;
    const NEEDS: Preset = Preset::ReadOnly;
    type Output = Pong;

    async fn run(self, _: &Context) -> Result<Pong, Fault> {
        let echo = self.echo.map(|echo| text::shorten(&echo, 200));
        Ok(Pong {
            version: VERSION,
            pid: std::process::id(),
            echo,
            pong: true,
            ts: clock::now_ms(),
        })
    }
}

impl fmt::Display for Pong {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "Hub {} answers (pid {}). {}",
            self.version,
            self.pid,
            self.echo.as_deref().unwrap_or_default()
        )
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let state = if self.connected { "Connected" } else { "Not connected" };
        writeln!(
            f,
            "{state}. Hub {} (pid {}); clients: {}",
            self.version,
            self.pid,
            self.clients.join(", ")
        )?;
        self.problems.iter().try_for_each(|problem| writeln!(f, "Problem: {problem}"))?;
        for browser in &self.browsers {
            write!(
                f,
                "Browser {:?}: extension {}, {} pending",
                browser.name, browser.version, browser.pending_calls
            )?;
            browser.round_trip_ms.iter().try_for_each(|ms| write!(f, ", round trip {ms} ms"))?;
            browser
                .tab_count
                .iter()
                .try_for_each(|count| write!(f, ", {}", text::count(*count, "tab")))?;
            writeln!(f)?;
            browser.active_tab.iter().try_for_each(|tab| writeln!(f, "Active tab: {tab}"))?;
        }
        Ok(())
    }
}
