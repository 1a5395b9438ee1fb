//! `search`

mod engine;
mod link;

use std::collections::HashSet;
use std::fmt;

use agentic_tabs_engine::operation::MutationGuard;
use agentic_tabs_engine::paging::{self, is_default};
use agentic_tabs_engine::{
    Capability, Command, Context, Effect, Preset, Which, input, invalid, text,
};
use agentic_tabs_protocol::calls::watch::{FoundRow, QueryResult, QueryUrl};
use agentic_tabs_protocol::{ErrorCode, Fault};
use link::Link;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use url::Url;

const MAX_RESULTS: usize = 10;
const MAX_QUERY_CHARS: usize = 1000;
const MAX_URL_BYTES: usize = 2000;

#[derive(Deserialize, JsonSchema)]
pub(crate) struct Search {
    query: String,
    /// google, duckduckgo, bing, or one from the settings
    engine: Option<String>,
    /// At most 10
    limit: Option<usize>,
    browser: Option<String>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Results {
    engine: String,
    /// Results left out because their sites are hidden.
    #[serde(skip_serializing_if = "is_default")]
    hidden_count: usize,
    results: Vec<Hit>,
}

#[derive(Serialize, JsonSchema)]
struct Hit {
    title: String,
    url: String,
    snippet: String,
    /// Where `url` leads, if it is a redirect that only the engine can read.
    #[serde(skip_serializing_if = "Option::is_none")]
    site: Option<String>,
}

impl Command for Search {
    const NAME: &'static str = "search";
    const SUMMARY: &'static str = "Search the web in a background tab, which is then closed. Gives up to ten results, no ads.";
    const EXAMPLE: &'static str = r#"{"query": "night trains lisbon", "limit": 5}"#;
    const EFFECT: Effect = Effect::Read;
    const NEEDS: Preset = Preset::Standard;
    const ERRORS: &'static [ErrorCode] = &[ErrorCode::Timeout];
    const USES: &'static [Capability] = &[Capability::Open, Capability::Read];
    type Output = Results;

    fn validate(&self) -> Result<(), Fault> {
        match self.query.trim().chars().count() {
            0 => Err(invalid("The query is empty.")),
            1..=MAX_QUERY_CHARS => Ok(()),
            _ => Err(ErrorCode::LimitExceeded
                .fault(format!("A query is at most {MAX_QUERY_CHARS} characters. Shorten it."))),
        }
    }

    async fn run(self, cx: &Context) -> Result<Results, Fault> {
        let (name, chosen) = engine::choose(&cx.settings.search, self.engine.as_deref())?;
        let url = chosen.url(self.query.trim());
        cx.authorize_site(&url)?;
        let browser =
            cx.browsers().one(Which { name: self.browser.as_deref(), ..Which::default() }).await?;
        let call = QueryUrl { url, sites: Vec::new(), lookups: engine::lookups(&chosen) };
        let page = match cx.ask(&browser, call.clone()).await {
            // The tab gives way to any change to the strip, so wait for that to end.
            Err(fault) if fault.code == ErrorCode::Busy => {
                drop(MutationGuard::acquire(cx).await?);
                cx.ask(&browser, call).await
            }
            page => page,
        };
        let mut hits = read(&name, &page?)?;
        let found = hits.len();
        hits.retain(|hit| !cx.permissions.hides(hit.site.as_ref().unwrap_or(&hit.url)));
        let hidden_count = found - hits.len();
        hits.truncate(self.limit.unwrap_or(MAX_RESULTS).clamp(1, MAX_RESULTS));
        let results = paging::take(hits, None, paging::REPLY_TOKENS);
        Ok(Results { engine: name, hidden_count, results })
    }
}

/// The results of a page. There are none only if the page says so.
fn read(engine: &str, page: &QueryResult) -> Result<Vec<Hit>, Fault> {
    let (Ok(url), [rows, captcha, consent, nothing]) = (Url::parse(&page.url), &page.found[..])
    else {
        return Err(ErrorCode::CommandFailed.fault("The browser's answer is unreadable. Retry."));
    };
    let mut seen = HashSet::new();
    let hits = rows.iter().filter_map(|row| Hit::of(&url, row));
    let hits: Vec<Hit> = hits.filter(|hit| seen.insert(hit.url.clone())).collect();
    let (host, path) = (url.host_str().unwrap_or_default(), url.path());
    let problem = if !hits.is_empty() {
        return Ok(hits);
    } else if !captcha.is_empty() || path.starts_with("/sorry") || path.contains("/captcha") {
        "shows a CAPTCHA. Ask the person to search there once and solve it"
    } else if !consent.is_empty() || host.starts_with("consent.") {
        "shows a consent page. Ask the person to search there once and answer it"
    } else if page.status >= 400 && (nothing.is_empty() || page.status != 404) {
        &format!("answered with HTTP {}. Retry later", page.status)
    } else if !nothing.is_empty() {
        return Ok(hits);
    } else {
        "shows neither results nor a sign that there are none. It may be blocking the search, or \
         its selectors may need mending in the settings. Look with open_tab"
    };
    Err(ErrorCode::CommandFailed
        .fault(format!("{engine} ({host}) {problem}, or use another engine.")))
}

impl Hit {
    fn of(page: &Url, row: &FoundRow) -> Option<Self> {
        let [title, href, snippet, badge, shown] = std::array::from_fn(|cell| {
            row.cells.get(cell).and_then(|texts| texts.first()).map_or("", String::as_str)
        });
        let (url, site) = match link::follow(page, href)? {
            Link::Direct(url) => (url, None),
            // Shown as "https://example.com › docs".
            Link::Sealed(url) => {
                let host = shown.split_whitespace().next().and_then(|at| input::domain(at).ok());
                (url, host.map(|host| format!("https://{host}/")))
            }
        };
        (!title.is_empty() && url.as_str().len() <= MAX_URL_BYTES).then(|| Self {
            title: text::shorten(title, 200),
            url: url.into(),
            snippet: text::shorten(snippet.strip_prefix(badge).unwrap_or(snippet), 400),
            site,
        })
    }
}

impl fmt::Display for Results {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} from {}.", text::count(self.results.len(), "result"), self.engine)?;
        if self.hidden_count > 0 {
            write!(f, " Left out, as their sites are denied: {}.", self.hidden_count)?;
        }
        let entry = |(rank, Hit { title, url, snippet, site }): (usize, &Hit)| {
            let site = site.as_ref().map(|site| format!(" (leads to {site})")).unwrap_or_default();
            format!("{rank}. {title} | {url}{site}\n{snippet}").trim_end().to_owned()
        };
        let entries: Vec<String> = (1..).zip(&self.results).map(entry).collect();
        if entries.is_empty() {
            return Ok(());
        }
        write!(f, "\n{}", text::Untrusted(&entries.join("\n")))
    }
}
