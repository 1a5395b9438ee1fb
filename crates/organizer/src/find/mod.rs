//! `find_tabs`

mod open;
mod query;
mod ranking;
mod reply;
mod visibility;

use std::ops::RangeInclusive;

use agentic_tabs_engine::{
    Capability, Command, Context, Effect, Preset, clock, invalid, paging, text,
};
use agentic_tabs_protocol::Fault;
use schemars::JsonSchema;
use serde::Deserialize;

use open::OpenTabs;
use query::Query;
use ranking::{Candidate, Search};
use reply::{Hit, Hits};

use crate::session::{self, Session};

const DEFAULT_HITS: usize = 20;
/// With fewer hits than this, up to this many partial matches are given too.
const FEW: usize = 5;
const NOT_RECORDED: &str = "Tabs closed by hand are not being recorded. The person can turn that on \
    with `agentic-tabs sessions on`.";

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct FindTabs {
    /// Words that must all occur. With since or until it may be left out
    query: Option<String>,
    /// Closed, stashed or last used from then on: an RFC 3339 time, or a local date
    since: Option<String>,
    /// Likewise, up to then. A date includes that day
    until: Option<String>,
    /// Also search the text of loaded tabs
    #[serde(default)]
    content: bool,
    /// Search only what is stashed or closed, without asking the browser
    #[serde(default)]
    skip_open: bool,
    #[serde(default)]
    full_urls: bool,
    limit: Option<usize>,
    cursor: Option<String>,
}

impl Command for FindTabs {
    const NAME: &'static str = "find_tabs";
    const SUMMARY: &'static str = "Search open, stashed and closed tabs by title, URL, group, note and time, best first. Case and accents are ignored.";
    const EXAMPLE: &'static str = r#"{"query": "tax return", "content": true}"#;
    const MAIN: Option<&'static str> = Some("query");
    const EFFECT: Effect = Effect::Read;
    const NEEDS: Preset = Preset::ReadOnly;
    const UNLISTED: &'static [&'static str] = &["skipOpen"];
    type Output = Hits;

    async fn run(self, cx: &Context) -> Result<Hits, Fault> {
        let query = Query::new(self.query.as_deref().unwrap_or_default())?;
        let period = self.period()?;
        if query.is_empty() && period.is_none() {
            return Err(invalid("Pass a query of a few words, or since or until."));
        }
        let start: usize = self.cursor.as_deref().map_or(Ok(0), paging::number)?;
        let limit = self.limit.unwrap_or(DEFAULT_HITS).max(1);
        if self.content {
            cx.require(Capability::Read)?;
        }

        let is_by_time = period.is_some();
        let mut search = Search::new(&query, period, &cx.permissions);
        let mut open = OpenTabs::default();
        if self.skip_open {
            let running = Session::all(cx)?.into_iter().filter(|session| session.is_running);
            search.skipped_sessions.extend(running.map(|session| i64::from(session.id)));
        } else {
            open = OpenTabs::search(cx, &mut search, self.content).await?;
            session::catch_up(cx).await;
        }
        let (total, tabs, partial) = cx.store(|store| {
            store.search(|kept| {
                search.add_kept(kept)?;
                let total = search.drop_repeats();
                let page = search.page(start, limit);
                let partial = match total < FEW && start == 0 {
                    true => search.best_partial(FEW.min(limit)),
                    false => Vec::new(),
                };
                let hits = |candidates: Vec<Candidate>| {
                    let hit = |it| Hit::of(it, &query, &open.tabs, kept, self.full_urls);
                    candidates.iter().filter_map(|it| hit(it).transpose()).collect::<Result<_, _>>()
                };
                Ok((total, hits(page)?, hits(partial)?))
            })
        })?;
        let end = start.saturating_add(limit);
        let next_cursor = (end < total).then(|| end.to_string());
        let mut warnings = open.warnings;
        if !cx.settings.sessions.record && start == 0 && (total == 0 || is_by_time) {
            warnings.push(NOT_RECORDED.into());
        }
        Ok(Hits { total, next_cursor, warnings, tabs, partial })
    }
}

impl FindTabs {
    fn period(&self) -> Result<Option<RangeInclusive<i64>>, Fault> {
        let read = |name: &str, value: &Option<String>| {
            let value = value.as_deref().filter(|value| !value.trim().is_empty());
            let bad = |value| {
                invalid(&format!(
                    "{name} is {:?}, which is no date or time. Pass one like \"2026-03-31\" or \
                     \"2026-03-31T14:00:00+02:00\". It is now {}.",
                    text::shorten(value, 40),
                    clock::timestamp(clock::now()),
                ))
            };
            value.map(|value| clock::seconds_of(value).ok_or_else(|| bad(value))).transpose()
        };
        let since = read("since", &self.since)?.map(|seconds| *seconds.start());
        let until = read("until", &self.until)?.map(|seconds| *seconds.end());
        let period = since.unwrap_or(i64::MIN)..=until.unwrap_or(i64::MAX);
        if period.is_empty() {
            return Err(invalid("since is later than until. Swap them, or leave one out."));
        }
        Ok(since.or(until).map(|_| period))
    }
}
