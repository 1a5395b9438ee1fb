//! Pages that would stall an agent: unseen tabs, redrawn buttons, prompts and print windows.

use agentic_tabs_e2e::{Product, eventually};
use axum::Router;
use axum::http::{StatusCode, header};
use axum::routing::get;

use super::*;

checks!(
    an_opened_tab_draws_frames,
    a_drag_between_points_is_straight,
    a_button_that_is_rebuilt_each_frame_is_clicked,
    a_list_that_is_closing_takes_no_part_of_a_click,
    printing_is_a_dialog
);
checks! { alone: the_persons_tab_and_choice_are_kept }

async fn an_opened_tab_draws_frames(site: &Site) -> Result<()> {
    let app = "<p id=app><script>let left = 20;
        (function boot() { left-- ? requestAnimationFrame(boot) : app.textContent = 'Started' })()</script>";
    site.fixtures.page("/app", app);
    site.run(json!([step("open_tab", "http://shop.test/app"), step("wait_for", "Started")]))
        .await?;
    has(&site.read(json!({})).await?, &["Started"])
}

async fn a_drag_between_points_is_straight(site: &Site) -> Result<()> {
    const CANVAS: &str = "acting/canvas";
    site.open(CANVAS).await?;
    site.run(json!({"do": "drag", "x": 100, "y": 50, "toX": 200, "toY": 250})).await?;
    let path: Vec<(f64, f64)> = serde_json::from_value(site.value_in(CANVAS, "path").await?)?;
    let is_on_line = |(x, y): &(f64, f64)| (y - 50.0 - 2.0 * (x - 100.0)).abs() < 0.5;
    ensure!(path.len() > 2 && path.iter().all(is_on_line), "{path:?}");
    ensure!(path.last() == Some(&(200.0, 250.0)), "{path:?}");

    site.run(json!({"do": "drag", "target": "Volume", "byX": 96})).await?;
    site.expect_in(CANVAS, "volume.value", "75").await?;
    for step in [
        json!({"do": "drag", "target": "Volume", "byY": 5000}),
        json!({"do": "drag", "target": "Volume", "to": "Volume", "byX": 5}),
        json!({"do": "drag", "target": "Volume"}),
    ] {
        site.fails(step, "INVALID_ARGUMENT").await?;
    }
    Ok(())
}

async fn a_list_that_is_closing_takes_no_part_of_a_click(site: &Site) -> Result<()> {
    site.open("acting/closing").await?;
    for opener in ["Shrink", "Slide"] {
        site.run(json!([click(opener), click("Save")])).await?;
    }
    site.expect_in("acting/closing", "taken.join()", "save,save").await
}

async fn a_button_that_is_rebuilt_each_frame_is_clicked(site: &Site) -> Result<()> {
    site.open("acting/rebuilt").await?;
    site.run(json!({"do": "click", "target": "Right", "timeoutMs": 30_000})).await?;
    site.records.expect(&["pressed Right"]).await?;
    lacks(&site.all_records().await?, &["pressed"])
}

async fn printing_is_a_dialog(site: &Site) -> Result<()> {
    let page = "<button onclick=\"print(); this.after('Back again')\">Print</button>";
    site.fixtures.page("/receipt", page);
    site.open_url("http://shop.test/receipt").await?;
    has(&site.run(click("Print")).await?, &["print dialog"])?;
    site.agent.fails("read", json!({}), "DIALOG_OPEN").await?;
    site.fails(step("dialog", "accept"), "INVALID_ARGUMENT").await?;
    has(&site.run(step("dialog", "dismiss")).await?, &["Back again"])
}

async fn the_persons_tab_and_choice_are_kept(site: &Site) -> Result<()> {
    let draft = "<input aria-label=Draft><script>onbeforeunload = (event) => event.preventDefault()</script>";
    site.fixtures.page("/draft", draft);
    site.run(json!([
        step("open_tab", "http://draft.test/draft"),
        type_in("Draft", "Dear"),
        {"do": "close_tab", "allowUnsaved": true},
    ]))
    .await?;
    let front = "return (await chrome.tabs.query({active: true})).map((tab) => tab.url)";
    let is_back = async || {
        Ok((site.chromium.probe(front).await? == json!(["http://person.test/letter"]))
            .then_some(()))
    };
    eventually("the person's tab to be in front", is_back).await?;

    // No API presses the banner's button, so the worker is sent the event that it raises.
    site.open("pointer").await?;
    let dismiss =
        "const [{id: tabId}] = await chrome.tabs.query({url: '*://*/pages/pointer.html'});
        await chrome.debugger.detach({tabId});
        chrome.debugger.onDetach.dispatch({tabId}, 'canceled_by_user');";
    site.chromium.attach("/background.js").await?.eval(dismiss).await?;
    site.open("acting/outcomes").await?;
    has(&site.run(click("Idle")).await?, &["Used page events", "the person dismissed it"])
}

async fn a_password_prompt_is_left_to_the_person(screen: Screen) -> Result<()> {
    let challenge = (StatusCode::UNAUTHORIZED, [(header::WWW_AUTHENTICATE, "Basic realm=staff")]);
    let routes = Router::new().route("/staff", get(challenge));
    let world = World::start_with(Product::new()?, screen, routes, &[]).await?;
    let open = json!({"url": "http://shop.test/staff"});
    has(&world.agent.fails("open_tab", open, "COMMAND_FAILED").await?, &["must sign in"])?;
    has(&world.agent.fails("read", json!({}), "COMMAND_FAILED").await?, &["must sign in"])?;
    let elsewhere = json!({"url": "http://nowhere.invalid/"});
    lacks(&world.agent.fails("navigate", elsewhere, "COMMAND_FAILED").await?, &["sign in"])
}

#[tokio::test]
async fn password_prompt_headless() -> Result<()> {
    a_password_prompt_is_left_to_the_person(Screen::Headless).await
}

#[tokio::test]
async fn password_prompt_headed() -> Result<()> {
    a_password_prompt_is_left_to_the_person(Screen::Headed).await
}
