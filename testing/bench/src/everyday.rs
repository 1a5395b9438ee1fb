//! What an agent pays in tokens to keep an ordinary browser in order.

use agentic_tabs_e2e::{Everyday, EverydayTab, Screen, Window, urls};
use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use crate::client::Client;
use crate::servers::Kind;
use crate::table::{Row, Target, Unit};

/// A category as an agent writes it from the listing. It names by id the tabs that its rules miss.
struct Category {
    topic: &'static str,
    name: &'static str,
    domains: &'static [&'static str],
    keywords: &'static [&'static str],
}

const fn category(
    topic: &'static str,
    name: &'static str,
    domains: &'static [&'static str],
    keywords: &'static [&'static str],
) -> Category {
    Category { topic, name, domains, keywords }
}

const CATEGORIES: [Category; 10] = [
    category("ledger", "Ledger", &["acme.atlassian.net", "stripe.com"], &["ledger"]),
    category("postgres", "Postgres", &[], &["postgres"]),
    category("rust", "Rust", &["docs.rs", "rust-lang.org"], &["rust", "tokio"]),
    category("papers", "Papers", &["arxiv.org"], &["embeddings"]),
    category("porto", "Porto", &["booking.com", "airbnb.com"], &["porto"]),
    category("desk", "Home office", &["rtings.com"], &["desk", "monitor"]),
    category("cooking", "Cooking", &[], &["recipe", "sourdough"]),
    category("running", "Running", &["strava.com"], &["marathon"]),
    category("money", "Money", &[], &["mortgage"]),
    category("news", "News", &["theguardian.com", "bbc.com", "news.ycombinator.com"], &[]),
];
/// The amendment renames this category, and moves to it a tab that fits none.
const RENAMED: [&str; 2] = ["Porto", "Porto trip"];

pub(crate) async fn measure() -> Result<Vec<Row>> {
    let (tabs, later) = (Everyday::first_tabs()?, Everyday::later_tabs()?);
    eprintln!("Opening {} everyday tabs", tabs.len());
    let everyday = Everyday::open(Screen::Headless).await?;
    let chromium = &everyday.world.chromium;
    let mut agent = Agent::start(&everyday).await?;

    let start = chromium.strip().await?;
    let listing = agent.call("browser_list_tabs", json!({"view": "brief"})).await?;
    let listed = agent.spent;
    let ids = ids(&listing);
    ensure!(ids.len() == tabs.len(), "{} tabs were listed", ids.len());
    let known: Vec<(u32, EverydayTab)> = ids.into_iter().zip(tabs.iter().copied()).collect();
    agent.organize(&known).await?;
    let organized = std::mem::take(&mut agent.spent);
    let tidy = chromium.strip().await?;
    let stayed = |(now, then): (&Window, &Window)| {
        now.tabs.iter().all(|tab| then.tabs.iter().any(|old| old.id == tab.id))
    };
    ensure!(tidy.len() == start.len() && tidy.iter().zip(&start).all(stayed), "not in place");
    let (right, _) = sorted(&tidy, &tabs);
    ensure!(right * 3 > urls(&tidy).len() * 2, "only {right} tabs are in their topic's group");

    everyday.open_later_tabs().await?;
    let plan = agent.call("browser_plan_organization", json!({"by": "existing"})).await?;
    agent.apply(&plan).await?;
    let (right, wrong) = sorted(&chromium.strip().await?, &later);
    ensure!(right > 0, "no tab was filed");

    let tokens = |name: String, most, tokens| {
        Row::new(&name, Unit::Tokens, Target::AtMost(most)).with(&[tokens], &[])
    };
    let count = |name: &str, tabs: usize| {
        Row::new(name, Unit::Count, Target::None).with(&[tabs as f64], &[])
    };
    Ok(vec![
        tokens(format!("Brief listing of {} everyday tabs", tabs.len()), 3000.0, listed),
        tokens("That listing, a plan, an amendment and the apply".into(), 4500.0, organized),
        tokens(format!("Filing {} new tabs, in two calls", later.len()), 1200.0, agent.spent),
        count("Of those, filed in their topic's group", right),
        count("Of those, filed in another group", wrong),
    ])
}

struct Agent {
    client: Client,
    /// The tokens of its calls' arguments and replies.
    spent: f64,
}

impl Agent {
    async fn start(everyday: &Everyday) -> Result<Self> {
        let client = Client::start(Kind::Ours.command(&everyday.world.product, "")?).await?;
        Ok(Self { client, spent: 0.0 })
    }

    async fn call(&mut self, tool: &'static str, args: Value) -> Result<Value> {
        let reply = self.client.call(tool, args).await?;
        let tokens = self.client.take_bill().tokens();
        eprintln!("{tool}: {tokens} tokens");
        self.spent += tokens;
        Ok(reply.data)
    }

    async fn organize(&mut self, tabs: &[(u32, EverydayTab)]) -> Result<()> {
        let categories: Vec<Value> = CATEGORIES.iter().map(|it| it.argument(tabs)).collect();
        let request =
            json!({"destination": "in-place", "remember": true, "categories": categories});
        let plan = self.call("browser_plan_organization", request).await?;

        let is_translator = |(_, tab): &&(u32, EverydayTab)| tab.url.contains("//translate.");
        let (moved, _) = tabs.iter().find(is_translator).context("no translator is open")?;
        let change = json!({"name": RENAMED[0], "rename": RENAMED[1], "tabIds": [moved]});
        let amendment = json!({"amend": plan["planId"], "categories": [change]});
        let amended = self.call("browser_plan_organization", amendment).await?;
        self.apply(&amended).await
    }

    async fn apply(&mut self, plan: &Value) -> Result<()> {
        let report =
            self.call("browser_apply_organization", json!({"planId": plan["planId"]})).await?;
        ensure!(report["verified"] == true, "the apply went wrong: {report}");
        Ok(())
    }
}

impl Category {
    fn claims(&self, tab: &EverydayTab) -> bool {
        let host = tab.url.split('/').nth(2).unwrap_or_default();
        let words = format!("{} {}", tab.title, tab.url).to_lowercase();
        self.domains.iter().any(|domain| host.ends_with(domain))
            || self.keywords.iter().any(|keyword| words.contains(keyword))
    }

    fn argument(&self, tabs: &[(u32, EverydayTab)]) -> Value {
        let is_missed = |tab: &EverydayTab| {
            let first = CATEGORIES.iter().find(|category| category.claims(tab));
            tab.topic == self.topic && first.is_none_or(|first| first.topic != self.topic)
        };
        let missed: Vec<u32> =
            tabs.iter().filter(|(_, tab)| is_missed(tab)).map(|(id, _)| *id).collect();
        let mut argument = json!({"name": self.name});
        for (key, list) in [
            ("domains", json!(self.domains)),
            ("keywords", json!(self.keywords)),
            ("tabIds", json!(missed)),
        ] {
            if list != json!([]) {
                argument[key] = list;
            }
        }
        argument
    }
}

/// The id of each tab of a brief listing, in strip order.
fn ids(listing: &Value) -> Vec<u32> {
    fn items<'a>(node: &'a Value, key: &str) -> &'a [Value] {
        node[key].as_array().map_or(&[], Vec::as_slice)
    }
    let sections = items(listing, "windows").iter().flat_map(|window| items(window, "sections"));
    let lines = sections.flat_map(|section| items(section, "tabs"));
    lines.filter_map(|line| line.as_str()?.split(' ').next()?.parse().ok()).collect()
}

/// How many of `tabs` are in their topic's group, and how many in another.
fn sorted(strip: &[Window], tabs: &[EverydayTab]) -> (usize, usize) {
    let grouped = strip.iter().flat_map(|window| &window.tabs).filter_map(|open| {
        let tab = tabs.iter().find(|tab| tab.url == open.url)?;
        let title = open.group.as_ref()?.title.replace(RENAMED[1], RENAMED[0]);
        Some(CATEGORIES.iter().any(|it| it.topic == tab.topic && it.name == title))
    });
    let (right, wrong): (Vec<bool>, Vec<bool>) = grouped.partition(|&is_right| is_right);
    (right.len(), wrong.len())
}
