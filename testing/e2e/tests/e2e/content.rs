//! What `get_tab_content` gives of a page, and what it leaves of the tab.

use std::sync::Arc;

use agentic_tabs_e2e::{Product, Screen, Tab, World, windows};
use anyhow::Result;
use axum::Router;
use axum::response::Html;
use axum::routing::get;
use serde_json::{Value, json};
use tokio::sync::{Notify, watch};

const NOTICE: &str = "We use cookies to improve the site. <button>Accept all</button>";

async fn read(world: &World, args: Value) -> Result<Value> {
    Ok(world.agent.call("get_tab_content", args).await?.data["tabs"].take())
}

fn text(tab: &Value) -> &str {
    tab["text"].as_str().unwrap_or_default()
}

#[tokio::test]
async fn the_main_content_comes_first_and_nothing_is_dropped() -> Result<()> {
    let world = World::crowded(Screen::Headless).await?;
    let (nav, own) = ("<nav><a href=/>Menu</a></nav>", "<h1>Lamps</h1><p>Two in stock");
    let prose =
        |words: &str| format!("<p>{}</p>", format!("{words}, and so on. ").repeat(12)).repeat(4);
    let (story, terms) = (prose("Otters hold hands"), prose("Our partners store cookies"));
    let pages = [
        (
            format!(
                "<div id=cookie-bar>{NOTICE}</div><header>Shop</header>{nav}<main>{own}</main>"
            ),
            "Lamps Two Shop Menu cookies",
        ),
        (
            format!("<div>{NOTICE}</div><p>Sale</p><div role=main>{nav}{own}</div>"),
            "Lamps Two Sale Menu cookies",
        ),
        (
            format!("<dialog open>{NOTICE}</dialog>{nav}<p>Sale</p><article>{own}</article>"),
            "Lamps Two Sale Menu cookies",
        ),
        (
            format!(
                "<div role=dialog>Ihre Einwilligung <button>Zustimmen</button></div>{nav}{own}"
            ),
            "Lamps Two Menu Einwilligung",
        ),
        (format!("<main><div class=consent>{NOTICE}</div>{own}</main>"), "Lamps Two cookies"),
        (
            format!("<div id=consent>{terms}<button>Agree</button></div><main>{own}</main>"),
            "Lamps Two partners",
        ),
        (format!("<div>{story}</div><main>{own}</main>"), "Lamps Two Otters"),
        (format!("<div>{NOTICE}</div><main>{story}</main>"), "Otters cookies"),
        (
            "<main><p class=cookie>Bake the cookies <a href=/>Print</a><p>Serves four".into(),
            "Bake Serves",
        ),
        (
            "<h1>Results</h1><article>First</article><article>Second</article>".into(),
            "Results First Second",
        ),
    ];
    let mut tabs = Vec::new();
    for (n, (html, _)) in pages.iter().enumerate() {
        world.fixtures.page(&format!("/{n}"), html);
        tabs.push(Tab::at(&format!("a.test/{n}")).grouped("All", "blue", false));
    }
    world.chromium.build(&[tabs]).await?;

    let read = read(&world, json!({"group": "All", "maxChars": 9000})).await?;
    for (n, (_, order)) in pages.iter().enumerate() {
        let places: Vec<_> = order.split(' ').map(|word| text(&read[n]).find(word)).collect();
        assert!(places[0] == Some(0) && places.is_sorted(), "{order} in {}", read[n]);
    }
    Ok(())
}

#[tokio::test]
async fn a_group_is_searched_and_what_was_woken_sleeps_again() -> Result<()> {
    // While the gate is shut, this page's load waits.
    let (gate, is_open) = watch::channel(true);
    let requested = Arc::new(Notify::new());
    let notify = Arc::clone(&requested);
    let slow = move || {
        let (mut is_open, notify) = (is_open.clone(), Arc::clone(&notify));
        async move {
            if !*is_open.borrow() {
                notify.notify_one();
            }
            drop(is_open.wait_for(|is_open| *is_open).await);
            ([("cache-control", "no-store")], Html("<p>Slow page"))
        }
    };
    let routes = Router::new().route("/slow", get(slow));
    let world =
        World::start_with(Product::new()?, Screen::Headless, routes, &["--process-per-site"])
            .await?;
    let World { agent, chromium, fixtures, .. } = &world;
    let filler = "<p>The rooms are quiet and face the garden, with a balcony each.".repeat(60);
    fixtures.page(
        "/inn",
        &format!(
            "<h2>Rooms</h2>{filler}<h2>Rules</h2><p>Dogs stay for free.<h2>Views</h2>{filler}"
        ),
    );
    let mut strip =
        windows(&[&["a.test/front", "a.test/inn", "a.test/loaded", "b.test/cold", "c.test/slow"]]);
    for tab in &mut strip[0][1..4] {
        *tab = tab.clone().grouped("Trip", "blue", false);
    }
    (strip[0][1].asleep, strip[0][4].asleep) = (true, true);
    chromium.build(&strip).await?;
    chromium.freeze("/cold").await?;
    let asleep = async || {
        anyhow::Ok(chromium.strip().await?[0].tabs.iter().map(|tab| tab.asleep).collect::<Vec<_>>())
    };

    let args =
        json!({"group": "Trip", "query": "can my dog stay", "wake": true, "sleepAfter": true});
    let found = read(&world, args).await?;
    assert_eq!(text(&found[0]), "Rules\nDogs stay for free.");
    assert!(found[1]["noMatch"] == true && found[2]["noMatch"] == true, "{found}");
    assert_eq!(asleep().await?, [false, true, false, false, true], "{found}");

    let inn = agent.tab_id("http://a.test/inn").await?;
    let first =
        read(&world, json!({"tabId": inn, "maxChars": 6, "wake": true, "sleepAfter": true}))
            .await?;
    fixtures.take_visits();
    let next = read(&world, json!({"tabId": inn, "maxChars": 9, "offset": first[0]["nextOffset"]}))
        .await?;
    assert_eq!([text(&first[0]), text(&next[0])], ["Rooms\n", "The rooms"]);
    assert!(asleep().await?[1] && fixtures.take_visits().is_empty());

    // The person looks at a tab while it is being read, and goes back.
    let slow = agent.tab_id("http://c.test/slow").await?;
    gate.send_replace(false);
    let person = async {
        requested.notified().await;
        let show =
            "for (const url of ['http://c.test/slow', 'http://a.test/front']) await activate(url)";
        let shown = chromium.probe(show).await;
        gate.send_replace(true);
        shown
    };
    let args = json!({"tabId": slow, "wake": true, "sleepAfter": true});
    let (looked_at, _) = tokio::try_join!(read(&world, args), person)?;
    assert_eq!(
        (&looked_at[0]["stillAwake"], asleep().await?[4]),
        (&json!("shown"), false),
        "{looked_at}"
    );
    Ok(())
}
