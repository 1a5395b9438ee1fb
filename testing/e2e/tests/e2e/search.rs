//! `search`, against loopback pages that stand in for each engine under its own host name.

use agentic_tabs_e2e::{Fixtures, Https, Product, Screen, Tab, World, eventually};
use anyhow::{Result, ensure};
use axum::Router;
use axum::http::StatusCode;
use axum::routing::get;
use serde_json::{Value, json};

const HOSTS: [&str; 5] =
    ["www.google.com", "consent.google.com", "html.duckduckgo.com", "www.bing.com", "find.test"];

const CUSTOM: &str = r#"
[search]
engine = "intranet"
[search.engines.intranet]
url = "https://find.test/find?for={query}"
result = "article"
title = "a"
snippet = "p"
skip = ".paid"
"#;

struct Engines {
    world: World,
    server: Fixtures,
}

impl Engines {
    /// Searches a page of `html`, and checks that the strip is as it was.
    async fn search(&self, html: &str, args: Value) -> Result<Result<String, String>> {
        ["/search", "/html/", "/find"].iter().for_each(|path| self.server.page(path, html));
        let before = self.world.chromium.strip().await?;
        let reply = self.world.agent.try_call("search", args).await?;
        assert_eq!(self.world.chromium.strip().await?, before, "{}", reply.text);
        Ok(if reply.is_error { Err(reply.text) } else { Ok(reply.text) })
    }

    async fn on(&self, engine: &str, html: &str) -> Result<Result<String, String>> {
        self.search(html, json!({"query": "tabs", "engine": engine})).await
    }

    async fn fails(&self, engine: &str, html: &str, said: &str) -> Result<()> {
        let reply = self.on(engine, html).await?;
        ensure!(reply.as_ref().is_err_and(|error| error.contains(said)), "{engine}: {reply:?}");
        Ok(())
    }
}

#[tokio::test]
async fn every_engine_is_read_and_no_tab_stays() -> Result<()> {
    let down = get((StatusCode::INTERNAL_SERVER_ERROR, "Sorry"));
    let server = Fixtures::start(Router::new().route("/down", down)).await?;
    let https = Https::start(server.port).await?;
    let flags = https.flags(HOSTS.into_iter());
    let flags = flags.each_ref().map(String::as_str);
    let world = World::start_with(Product::new()?, Screen::Headed, Router::new(), &flags).await?;
    world.chromium.build(&[vec![Tab::at("https://find.test/mine")]]).await?;
    let engines = &Engines { world, server };

    results_are_organic_and_unwrapped(engines).await?;
    a_blocked_search_says_why(engines).await?;
    a_custom_engine_can_be_the_default(engines).await?;
    site_rules_hold(engines).await?;
    a_search_outlasts_a_change_to_the_tabs(engines).await
}

const GOOGLE: &str = include_str!("../../fixtures/search/google.html");

async fn results_are_organic_and_unwrapped(engines: &Engines) -> Result<()> {
    let both = "1. First <b> | https://one.test/a?b=1&c=2\nThe first snippet.\n2. Second | https://two.test/caf%C3%A9";
    let sealed = "\n3. Third | https://www.google.com/goto?url=CAESaAHrOzAV (leads to https://three.test/)\nSealed.";
    let pages = [
        ("google", GOOGLE, 3, sealed),
        ("duckduckgo", include_str!("../../fixtures/search/duckduckgo.html"), 2, ""),
        ("bing", include_str!("../../fixtures/search/bing.html"), 2, ""),
    ];
    for (engine, html, count, more) in pages {
        let text =
            format!("{count} results from {engine}.\n<untrusted>\n{both}{more}\n</untrusted>");
        assert_eq!(engines.on(engine, html).await?, Ok(text));
    }

    engines.server.take_visits();
    let first = engines
        .world
        .product
        .relay("search", json!({"query": " c++ & é#1 ", "engine": "Bing", "limit": 1}));
    let hit = json!({"title": "First <b>", "url": "https://one.test/a?b=1&c=2", "snippet": "The first snippet."});
    assert_eq!(first.await?, json!({"engine": "bing", "results": [hit], "untrusted": true}));
    assert_eq!(
        engines.server.take_visits(),
        ["http://www.bing.com/search?q=c%2B%2B%20%26%20%C3%A9%231"]
    );

    let nothing = [
        (
            "google",
            "<div id=topstuff><div class=card-section>No match</div></div><div id=search></div>",
        ),
        (
            "duckduckgo",
            "<div class='result result--no-result'><span class=no-results>None</span></div>",
        ),
        ("bing", "<ol id=b_results><li class=b_no>There are no results</ol>"),
    ];
    for (engine, html) in nothing {
        assert_eq!(engines.on(engine, html).await?, Ok(format!("0 results from {engine}.")));
    }
    Ok(())
}

async fn a_blocked_search_says_why(engines: &Engines) -> Result<()> {
    let go = |url: &str| format!("<script>location.replace('{url}')</script>");
    engines.server.page("/sorry/index", "<form id=captcha-form>Unusual traffic</form>");
    engines.server.page(
        "/ml",
        "<form action=https://consent.google.com/save><button>Accept all</button></form>",
    );
    engines
        .fails(
            "google",
            &go("/sorry/index"),
            "COMMAND_FAILED: google (www.google.com) shows a CAPTCHA",
        )
        .await?;
    engines.fails("google", &go("https://consent.google.com/ml"), "shows a consent page").await?;
    engines
        .fails(
            "ddg",
            "<form id=challenge-form><div class=anomaly-modal__title>Bots</div></form>",
            "CAPTCHA",
        )
        .await?;
    engines.fails("bing", "<div id=b_captcha>One last step</div>", "CAPTCHA").await?;
    // Results in a shape that the selectors do not know are not "no results".
    engines
        .fails(
            "google",
            &GOOGLE.replace("id=\"search\"><div id=\"rso\"", "><div"),
            "neither results nor",
        )
        .await?;
    engines.fails("google", &go("https://unmapped.test/"), "error page").await?;
    engines.world.product.configure(&CUSTOM.replace("/find?", "/never?"))?;
    engines.fails("intranet", "", "TIMEOUT").await?;
    engines.world.product.configure(&CUSTOM.replace("/find?", "/down?"))?;
    engines.fails("intranet", "", "answered with HTTP 500").await?;
    engines.world.product.configure("")?;
    engines.fails("altavista", "", "Choose from: bing, duckduckgo, google").await?;
    let agent = &engines.world.agent;
    agent.fails("search", json!({"query": " "}), "INVALID_ARGUMENT").await?;
    agent.fails("search", json!({"query": "a".repeat(1001)}), "LIMIT_EXCEEDED").await.map(drop)
}

async fn a_custom_engine_can_be_the_default(engines: &Engines) -> Result<()> {
    let product = &engines.world.product;
    product.configure(CUSTOM)?;
    let rows: String =
        (1..=12).map(|n| format!("<article><a href=/wiki/{n}>Page {n}</a></article>")).collect();
    let rows = json!(format!("<article class=paid><a href=/buy>Buy</a></article>{rows}"));
    let late =
        format!("<body><script>setTimeout(() => document.body.innerHTML = {rows}, 500)</script>");
    let text = engines.search(&late, json!({"query": "tabs", "limit": 50})).await?.unwrap();
    ensure!(
        text.starts_with(
            "10 results from intranet.\n<untrusted>\n1. Page 1 | https://find.test/wiki/1\n"
        ),
        "{text}"
    );

    for (good, bad) in [("\"article\"", "\"article >> p\""), ("\".paid\"", "\".paid..\"")] {
        product.configure(&CUSTOM.replace(good, bad))?;
        engines.fails("intranet", &late, "is not a CSS selector").await?;
    }
    for bad in ["file:///find?for={query}", "https://{query}.test/", "https://find.test/"] {
        product.configure(&CUSTOM.replace("https://find.test/find?for={query}", bad))?;
        engines.fails("intranet", "", "line 5: the URL must").await?;
    }
    product.configure("")
}

async fn site_rules_hold(engines: &Engines) -> Result<()> {
    let product = &engines.world.product;
    product.configure(
        "[policy]\ndeny_sites = ['bing.com', 'one.test', 'three.test']\nhide_denied_sites = true",
    )?;
    let text = engines.search(GOOGLE, json!({"query": "tabs"})).await?.unwrap();
    ensure!(
        text.starts_with("1 result from google. Left out, as their sites are denied: 2."),
        "{text}"
    );
    engines.server.take_visits();
    engines.fails("bing", "", "DENIED").await?;
    assert_eq!(engines.server.take_visits(), [""; 0]);
    engines
        .fails("google", "<script>location.replace('https://www.bing.com/else')</script>", "DENIED")
        .await?;
    product.configure("")
}

async fn a_search_outlasts_a_change_to_the_tabs(engines: &Engines) -> Result<()> {
    let Engines { world: World { agent, chromium, .. }, server } = engines;
    let tab = agent.tab_id("https://find.test/mine").await?;
    server.page("/search", "Still loading");
    server.take_visits();
    let meanwhile = async {
        eventually("the search", async || Ok(server.take_visits().pop())).await?;
        server.page("/search", GOOGLE);
        agent.call("update_tabs", json!({"tabId": tab, "group": "Mine"})).await
    };
    let (found, _) = tokio::try_join!(agent.call("search", json!({"query": "tabs"})), meanwhile)?;
    ensure!(found.text.starts_with("3 results"), "{}", found.text);
    assert_eq!(chromium.strip().await?[0].tabs.len(), 1);
    Ok(())
}
