//! Marked and whole screenshots, viewports, response bodies and a page's own tools.

use agentic_tabs_e2e::{Product, page_routes};

use super::watching::look;
use super::*;

checks!(
    a_screenshot_shows_a_whole_pane_and_marks,
    a_capture_without_a_frame_is_tried_again,
    a_viewport_lasts_until_the_tab_is_released,
    a_response_is_bounded_and_redacted
);

const SHELL: &str = "acting/shell";

async fn a_screenshot_shows_a_whole_pane_and_marks(site: &Site) -> Result<()> {
    site.open(SHELL).await?;
    let state = "`${innerHeight} ${pane.scrollTop}`";
    site.value_in(SHELL, "pane.scrollTop = 300").await?;
    let before = site.value_in(SHELL, state).await?;
    let whole = look(site, json!({"fullPage": true}), Some((20, 1770))).await?;
    ensure!(whole.1 == 1780 && whole.2 == "green", "{whole:?}");
    site.expect_in(SHELL, state, before.as_str().unwrap_or_default()).await?;

    // The label of the button lies just above it, where the page is white.
    let label = Some((1, 9));
    ensure!(look(site, json!({}), label).await?.2 == "red,green,blue");
    let args = json!({"marks": true, "format": "png", "inline": true});
    let marked = site.agent.call("screenshot", args).await?;
    let path = marked.data["path"].as_str().context("no path")?;
    ensure!(path.ends_with(".png") && std::fs::read(path)?.starts_with(b"\x89PNG"));
    ensure!(marked.content[1]["mimeType"] == "image/png");
    std::fs::remove_file(path)?;
    let colour = look(site, json!({"marks": true}), label).await?.2;
    ensure!(!colour.contains("green"), "the label is {colour}");

    site.value_in(SHELL, "pane.style.flex = '0 0 400px'").await?;
    let fixed = site.agent.call("screenshot", json!({"fullPage": true})).await?;
    has(&fixed.text, &["of the top of a longer page"])?;
    Ok(std::fs::remove_file(fixed.data["path"].as_str().context("no path")?)?)
}

async fn a_capture_without_a_frame_is_tried_again(site: &Site) -> Result<()> {
    site.open("colours").await?;
    let lose_one = "const send = chrome.debugger.sendCommand;
        chrome.debugger.sendCommand = (...args) => {
          if (args[1] !== 'Page.captureScreenshot') return send(...args);
          chrome.debugger.sendCommand = send;
          globalThis.lostCapture = true;
          return new Promise(() => {});
        };";
    let worker = site.chromium.attach("/background.js").await?;
    worker.eval(lose_one).await?;
    ensure!(look(site, json!({}), None).await?.2 == "blue");
    ensure!(worker.eval("return globalThis.lostCapture").await? == true);
    worker.detach().await
}

async fn a_viewport_lasts_until_the_tab_is_released(site: &Site) -> Result<()> {
    site.open(SHELL).await?;
    let state =
        "`${innerWidth}x${innerHeight} ${matchMedia('(prefers-color-scheme: dark)').matches}`";
    let own = site.value_in(SHELL, state).await?;
    let small = json!({"do": "viewport", "width": 400, "height": 600, "colorScheme": "dark"});
    site.run(json!([small, {"do": "reload"}])).await?;
    site.expect_in(SHELL, state, "400x600 true").await?;
    let (width, height, _) = look(site, json!({}), None).await?;
    ensure!((width, height) == (400, 600), "{width}x{height}");

    // With no viewport tag, a phone lays the page out wide and shrinks it.
    let phone = json!({"do": "viewport", "width": 390, "height": 800, "mobile": true});
    site.run(json!([phone, click("Share")])).await?;
    site.records.expect(&["shared"]).await?;
    site.expect_in(SHELL, "`${screen.width} ${innerWidth}`", "390 980").await?;

    site.fails(json!({"do": "viewport", "width": 5}), "INVALID_ARGUMENT").await?;
    site.run(json!({"do": "release_tab"})).await?;
    // A hidden tab takes its size from the window only once it is drawn again.
    site.run(click("Share")).await?;
    let is_own = async || Ok((site.value_in(SHELL, state).await? == own).then_some(()));
    agentic_tabs_e2e::eventually("the tab's own viewport", is_own).await
}

async fn a_response_is_bounded_and_redacted(site: &Site) -> Result<()> {
    let rows = "Kettle ".repeat(20_000);
    site.fixtures.page("/api/order", r#"{"total": 41, "access_token": "tk-4711"}"#);
    site.fixtures.page("/api/stock", &rows);
    let load = "['order', 'stock'].forEach((name) => fetch(`/api/${name}`).then((r) => r.text()))";
    site.fixtures.page("/orders", &format!("<button onclick=\"{load}\">Load</button>"));
    site.open_url("http://shop.test/orders").await?;
    site.run(json!([click("Load"), {"do": "wait_for", "state": "networkIdle"}])).await?;

    let body = |filter: &str| json!({"do": "network", "value": filter, "body": true});
    let order = site.run(body("/api/order")).await?;
    has(&order, &["<untrusted>", "200 GET", r#""total": 41, "access_token": "[redacted]""#])?;
    lacks(&order, &["tk-4711"])?;
    let stock = site.run(body("/api/stock")).await?;
    has(&stock, &["Kettle Kettle", "more characters"])?;
    ensure!(tokens(&stock) < 2100, "{} tokens", tokens(&stock));
    has(&site.run(body("/api/absent")).await?, &["0 of 0"])
}

#[tokio::test]
async fn a_pages_own_tools_are_listed_and_called() -> Result<()> {
    let records = Records::default();
    let (routes, flags) = (page_routes(&records)?, ["--enable-features=WebMCP"]);
    let world = World::start_with(Product::new()?, Screen::Headless, routes, &flags).await?;
    let site = Site { world, records };
    // WebMCP is only for secure contexts, which loopback is.
    let port = site.fixtures.port;
    site.open_url(&format!("http://127.0.0.1:{port}/pages/acting/tools.html")).await?;
    let listed = site.run(json!({"do": "page_tools"})).await?;
    has(&listed, &["1 of 1", "<untrusted>", "add_task: Adds a task to the list", "\"title\""])?;

    let add = json!({"do": "page_tool", "value": "add_task", "input": {"title": "Sweep"}});
    has(&site.run(add).await?, &["<untrusted>", "There are 1 tasks", "- Sweep"])?;
    has(&site.fails(step("page_tool", "add_task"), "COMMAND_FAILED").await?, &["tool failed"])?;
    has(&site.fails(briefly(step("page_tool", "add")), "NOT_FOUND").await?, &["add_task"])?;
    site.open("order").await?;
    has(&site.run(json!({"do": "page_tools"})).await?, &["0 of 0"])
}
