//! Projects, loose tabs, search and the page's context menu.

use super::*;

async fn start() -> Result<World> {
    let world = World::start(Screen::Headed).await?;
    let work = |address| Tab::at(address).grouped("Work", "blue", false);
    let mut tabs = vec![work("a.test/1"), work("a.test/2")];
    tabs.extend(["a.test/3", "z.test/1", "b.test/1", "b.test/2"].map(Tab::at));
    world.chromium.build(&[tabs]).await?;
    Ok(world)
}

#[tokio::test]
async fn rules_are_saved_and_loose_tabs_filed() -> Result<()> {
    let World { agent, chromium, product, .. } = &start().await?;
    let panel = chromium.open_panel("Open side panel").await?;
    panel.press("File under Work: 3 - a.test").await?;
    expect_shape(chromium, &["(Work/blue: a.test/1 a.test/2 a.test/3) z.test/1 b.test/1 b.test/2"])
        .await?;

    panel.press("Note and rules of Work").await?;
    panel.fill("Note", "<b>Due</b> Friday").await?;
    panel.fill("Sites", "b.test, c.test").await?;
    panel.press("Save as a project").await?;
    panel.shows("<b>Due</b> Friday").await?;
    ensure!(agent.call("project_list", json!({})).await?.text.contains("<b>Due</b> Friday"));
    panel.reach("File all 2").await?;
    panel.expect_accessible("panel-rules").await?;
    panel.press("File all 2").await?;
    expect_shape(chromium, &["(Work/blue: a.test/1 a.test/2 a.test/3 b.test/1 b.test/2) z.test/1"])
        .await?;

    panel.press("File new tabs automatically").await?;
    panel.until("document.activeElement.ariaChecked === 'true'").await?;
    ensure!(
        std::fs::read_to_string(product.path("home/config.toml"))?.contains("auto_file = true")
    );
    Ok(())
}

#[tokio::test]
async fn search_goes_by_arrows_through_open_and_stashed_tabs() -> Result<()> {
    let World { agent, chromium, .. } = &start().await?;
    agent
        .call("stash_import", json!({"name": "Later", "text": "http://b.test/9 | Thé vert"}))
        .await?;
    let panel = chromium.open_panel("Open side panel").await?;
    let is_shown = async |url: &str| {
        chromium.probe(&format!("await until(async () => (await tab('{url}'))?.active)")).await
    };
    for (words, downs, url) in
        [("b.test 2", 0, "http://b.test/2"), ("b.test", 2, "http://b.test/9")]
    {
        panel.fill(SEARCH, words).await?;
        panel.until("/\\d stashed or closed/.test(document.body.innerText)").await?;
        for _ in 0..downs {
            panel.key("ArrowDown", 40, "").await?;
        }
        panel.expect_accessible("panel-search").await?;
        panel.type_text("\r").await?;
        is_shown(url).await?;
        panel.until("!document.querySelector('.search input').value").await?;
    }
    panel.fill(SEARCH, "no such tab").await?;
    panel.shows("No tab matches").await?;
    panel.key("Escape", 27, "").await?;
    panel.shows("Projects and groups").await
}

#[tokio::test]
async fn the_context_menu_adds_a_page_to_a_project_or_a_stash() -> Result<()> {
    let World { agent, chromium, .. } = &start().await?;
    agent.call("project_save", json!({"name": "Work", "domains": ["a.test"]})).await?;
    let worker = chromium.attach("/background.js").await?;
    // DevTools cannot reach a native menu, so the item is looked up and its event is raised.
    let choose = async |item: &str, url: &str| {
        let item = json!(item);
        worker
            .until(&format!(
                "await chrome.contextMenus.update({item}, {{}}).then(() => true, () => false)"
            ))
            .await?;
        let tab = format!("(await chrome.tabs.query({{url: '{url}'}}))[0]");
        worker
            .eval(&format!("chrome.contextMenus.onClicked.dispatch({{menuItemId: {item}}}, {tab})"))
            .await
    };
    choose(r#"{"stash":"Later"}"#, "http://b.test/1").await?;
    let is_kept = async || Ok(agent.call("stash_list", json!({"name": "Later"})).await.ok());
    assert_eq!(eventually("the stash", is_kept).await?.data["tabs"][0]["title"], "1 - b.test");
    choose(r#"{"project":"Work","color":"blue"}"#, "http://z.test/1").await?;
    expect_shape(chromium, &["(Work/blue: a.test/1 a.test/2 z.test/1) a.test/3 b.test/1 b.test/2"])
        .await
}
