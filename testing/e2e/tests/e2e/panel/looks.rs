//! Each surface with no tabs, and with an everyday browser. The README's picture is from here.

use agentic_tabs_e2e::Everyday;

use super::*;

#[tokio::test]
async fn every_surface_is_accessible_when_empty() -> Result<()> {
    let World { chromium, .. } = &World::start(Screen::Headless).await?;
    let dashboard = chromium.open_ui("dashboard.html").await?;
    chromium.probe("for (const {id} of await chrome.windows.getAll({windowTypes: ['normal']})) await chrome.windows.remove(id)").await?;
    for (name, page) in [
        ("dashboard", dashboard),
        ("panel", chromium.open_ui("panel.html").await?),
        ("popup", chromium.open_ui("popup.html").await?),
    ] {
        page.present(320, 640).await?;
        page.shows("0 tabs in 0 windows").await?;
        page.expect_accessible(&format!("empty-{name}")).await?;
    }
    Ok(())
}

#[tokio::test]
async fn an_everyday_browser_is_drawn_without_a_request_to_any_site() -> Result<()> {
    let everyday = Everyday::open(Screen::Headless).await?;
    let World { chromium, .. } = &everyday.world;
    let panel = chromium.open_ui("panel.html").await?;
    panel.present(360, 720).await?;
    panel.press("Tidy").await?;
    panel.reach("Apply").await?;
    panel.until("document.querySelector('.icon').naturalWidth > 0").await?;
    panel.expect_accessible("everyday-plan").await?;
    panel.present(320, 720).await?;
    panel.expect_accessible("everyday-plan-320").await?;
    panel.press("Apply").await?;
    panel.reach("Undo: Organized").await?;
    panel.press("Dismiss").await?;
    panel.expect_accessible("everyday-panel").await?;
    let foreign = "return [...document.images].map(({src}) => src).concat(performance.getEntriesByType('resource').map(({name}) => name))
        .filter((url) => !url.startsWith(location.origin))";
    assert_eq!(panel.eval(foreign).await?, json!([]));

    let dashboard = chromium.open_ui("dashboard.html#projects").await?;
    dashboard.present(1280, 800).await?;
    dashboard.reach("Park").await?;
    dashboard.expect_accessible("everyday-projects").await
}
