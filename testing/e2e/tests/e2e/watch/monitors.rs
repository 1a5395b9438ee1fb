//! Each change is reported once, whatever dies in between.

use agentic_tabs_e2e::{Screen, Tab, kill, urls};
use anyhow::ensure;
use axum::Router;
use axum::http::StatusCode;
use axum::response::Redirect;
use axum::routing::get;

use super::*;

const LIVE: &str = "http://chat.test/live";

/// The text is kept in the page's storage, so that it is the same after a browser restart.
const LIVE_PAGE: &str = "<p id=last>Loading</p><p id=clock></p><script>
    window.show = (text) => { last.textContent = localStorage.text = text };
    setTimeout(() => show(localStorage.text ?? 'Hello'), 200);
    setInterval(() => clock.textContent = Date.now(), 100);
    </script>";

fn price(world: &World, price: u32) {
    world
        .fixtures
        .page("/price", &format!("<h1>Kettle</h1><p>Costs {price}</p><p hidden>Unseen {price}"));
}

async fn monitor(world: &World, slug: &str) -> Result<Value> {
    let mut list = world.product.relay("monitor_list", json!({})).await?;
    let mut all = list["monitors"].as_array_mut().unwrap().iter_mut();
    Ok(all.find(|monitor| monitor["slug"] == slug).unwrap().take())
}

/// Waits until each monitor has read its page from start to end once more, without an error.
async fn await_runs(world: &World) -> Result<()> {
    for slug in ["price", "price", "chat", "chat"] {
        let before = monitor(world, slug).await?["lastRun"].take();
        eventually(&format!("a run of {slug}"), async || {
            tokio::time::sleep(std::time::Duration::from_millis(300)).await;
            let now = monitor(world, slug).await?;
            ensure!(now["lastRun"] != before && now["lastError"].is_null(), "{now}");
            Ok(Some(()))
        })
        .await?;
    }
    Ok(())
}

/// Changes both pages, and checks that this makes one event each on top of those before.
async fn change(world: &World, round: u32) -> Result<()> {
    price(world, round);
    in_page(world, LIVE, &format!("() => show('Message {round}')")).await?;
    let before = if round == 1 { "Hello".to_owned() } else { format!("Message {}", round - 1) };
    for (slug, added, removed) in [
        ("price", format!("Costs {round}"), format!("Costs {}", round - 1)),
        ("chat", format!("Message {round}"), before),
    ] {
        let filter = json!({"slug": slug, "eventType": "MONITOR_CHANGED"});
        let found = await_events(&world.product, filter, round as usize).await?;
        assert_eq!(
            found[round as usize - 1]["data"],
            json!({"added": [added], "removed": [removed]})
        );
    }
    Ok(())
}

async fn expect_silence(world: &World, rounds: usize) -> Result<()> {
    await_runs(world).await?;
    let all = events(&world.product, json!({})).await?;
    ensure!(all.len() == 2 * rounds, "{}", json!(all));
    Ok(())
}

#[tokio::test]
async fn a_change_is_reported_once_across_restarts() -> Result<()> {
    let mut world = World::start(Screen::Headed).await?;
    price(&world, 0);
    world.fixtures.page("/live", LIVE_PAGE);
    let tabs = vec![Tab::at(LIVE), Tab::at("shop.test/price?mine"), Tab::at("news.test/").active()];
    world.chromium.build(&[tabs]).await?;
    in_page(&world, LIVE, "() => new Promise((done) => setTimeout(done, 300))").await?;
    let strip = world.chromium.strip().await?;
    world.fixtures.take_visits();

    let polled = json!({"slug": "price", "url": "http://shop.test/price", "intervalMin": 0.1});
    let live = json!({"slug": "chat", "url": LIVE, "selector": "#last", "realtime": true});
    for args in [polled, live] {
        let registered = world.agent.call("monitor_register", args).await?.data;
        ensure!(
            registered["lastRun"].is_string() && registered["lastError"].is_null(),
            "{registered}"
        );
    }
    change(&world, 1).await?;
    expect_silence(&world, 1).await?;
    let visits = world.fixtures.take_visits();
    ensure!(visits.iter().all(|url| url == "http://shop.test/price"), "a tab reloaded: {visits:?}");
    eventually("the strip to be as it was", async || {
        Ok((world.chromium.strip().await? == strip).then_some(()))
    })
    .await?;

    // The second change is made while no hub runs.
    kill(world.product.hub_pid().await?, "KILL")?;
    change(&world, 2).await?;
    expect_silence(&world, 2).await?;

    world.restart_browser().await?;
    world.chromium.probe(&format!("await activate('{LIVE}')")).await?;
    expect_silence(&world, 2).await?;
    change(&world, 3).await?;
    assert_eq!(events(&world.product, json!({})).await?.len(), 6);
    Ok(())
}

#[tokio::test]
async fn monitors_pass_the_gate_and_name_their_trouble() -> Result<()> {
    let routes = Router::new()
        .route("/account", get(Redirect::to("/users/sign_in?next=account")))
        .route("/down", get((StatusCode::SERVICE_UNAVAILABLE, "Back soon")))
        .route("/away", get(Redirect::to("http://bank.test/balance")));
    let world = &World::start_with(Product::new()?, Screen::Headless, routes, &[]).await?;
    let (agent, product) = (&world.agent, &world.product);
    world.fixtures.page("/live", LIVE_PAGE);
    world.chromium.build(&[vec![Tab::at(LIVE), Tab::at("b.test/"), Tab::at("b.test/")]]).await?;
    product.configure("policy.deny_sites = ['bank.test']")?;
    let at = |url: &str, mut more: Value| {
        (more["slug"], more["url"]) = ("one".into(), url.into());
        more
    };
    let scripted = at(LIVE, json!({"monitorScript": "localStorage.text", "realtime": true}));
    for (args, code) in [
        (at(LIVE, json!({"intervalMin": 0.01})), "INVALID_ARGUMENT"),
        (at(LIVE, json!({"selector": "p >"})), "INVALID_ARGUMENT"),
        (at("http://bank.test/", json!({})), "DENIED"),
        (scripted.clone(), "DENIED"),
    ] {
        agent.fails("monitor_register", args, code).await?;
    }
    for (args, error) in [
        (at("http://shop.test/away", json!({})), "DENIED"),
        (at("http://shop.test/", json!({"selector": "#absent"})), "matches the selector"),
        (at("http://shop.test/down", json!({})), "HTTP 503"),
        (at("http://unmapped.invalid/", json!({})), "error page"),
        (at("http://app.slack.com/", json!({})), "No open tab"),
        (at("http://shop.test/account", json!({})), "LOGIN_REQUIRED"),
    ] {
        let reply = agent.call("monitor_register", args).await?.text;
        ensure!(reply.contains(error), "{reply}");
    }
    assert_eq!(events(product, json!({})).await?[0]["eventType"], "MONITOR_LOGIN_REQUIRED");

    // A poll's tab is in no listing, and gives way to the organizer.
    let slow = agent.call("monitor_register", at("http://shop.test/never", json!({})));
    let organize = async {
        world
            .chromium
            .probe("await until(async () => (await strip())[0].tabs.length === 4)")
            .await?;
        assert_eq!(agent.call("list_tabs", json!({})).await?.data["total"], 3);
        world.organize(json!({})).await
    };
    assert_eq!(tokio::try_join!(slow, organize)?.1.data["verified"], true);

    product.configure("policy.preset = 'full'")?;
    let polled = at("http://shop.test/", json!({"monitorScript": "return document.links.length"}));
    let reply = agent.call("monitor_register", polled).await?;
    ensure!(
        reply.data["lastRun"].is_string() && reply.data["lastError"].is_null(),
        "{}",
        reply.text
    );
    agent.call("monitor_register", scripted).await?;
    let changes = json!({"eventType": "MONITOR_CHANGED"});
    let await_error = async |code: &str| {
        let error = async || {
            Ok(monitor(world, "one").await?["lastError"]
                .as_str()
                .filter(|error| error.starts_with(code))
                .map(drop))
        };
        eventually(code, error).await
    };
    product.configure("policy.preset = 'standard'")?;
    await_error("DENIED").await?;
    in_page(world, LIVE, "() => show('Unseen')").await?;
    set_paused(world, true).await?;
    product.configure("policy.preset = 'full'")?;
    agent.fails("monitor_results", json!({}), "PAUSED").await?;
    in_page(world, LIVE, "() => new Promise((done) => setTimeout(() => done(show('Seen')), 2500))")
        .await?;
    set_paused(world, false).await?;
    let found = await_events(product, changes.clone(), 1).await?;
    assert_eq!(found[0]["data"], json!({"value": "Seen", "previous": "Hello"}));

    product.configure("policy.deny_sites = ['chat.test']")?;
    assert_eq!(events(product, changes).await?, [] as [Value; 0]);
    agent.call("monitor_unregister", json!({"slug": "ONE"})).await?;
    eventually("the poll's tab to go", async || {
        Ok((urls(&world.chromium.strip().await?).len() == 2).then_some(()))
    })
    .await
}

#[tokio::test]
async fn no_change_slips_through_a_replacement_a_removal_or_a_glance() -> Result<()> {
    let world = &World::start(Screen::Headless).await?;
    let agent = &world.agent;
    let register = async |html: &str| {
        world.fixtures.page("/stock", html);
        let args = json!({"slug": "stock", "url": "http://shop.test/stock", "selector": "css=b"});
        agent.call("monitor_register", args).await
    };
    let read =
        async |args| anyhow::Ok(agent.call("monitor_results", args).await?.data["events"].take());
    register("<b>Few left</b>").await?;
    assert_eq!(read(json!({"after": "last"})).await?, json!([]));
    register("<b>Sold out</b>").await?;
    register("<p>Kettle").await?;

    assert_eq!(read(json!({"limit": 1})).await?[0]["data"]["removed"], json!(["Sold out"]));
    assert_eq!(read(json!({"after": "last"})).await?[0]["data"]["added"], json!(["Sold out"]));

    world.product.configure("policy.preset = 'full'")?;
    let mute =
        json!({"slug": "mute", "url": "http://shop.test/", "monitorScript": "const a = 1; a"});
    assert!(agent.call("monitor_register", mute).await?.text.contains("`return`"));
    Ok(())
}
