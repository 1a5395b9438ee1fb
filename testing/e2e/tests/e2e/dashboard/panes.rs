//! Permissions, the audit log, and what shows when there is nothing to show.

use agentic_tabs_e2e::kill;

use super::*;

#[tokio::test]
async fn each_has_an_empty_state() -> Result<()> {
    let dashboard = &Dashboard::start().await?;
    let panes = [
        ("Projects", "No groups yet"),
        ("History", "No changes yet"),
        ("Stashes", "No stashes yet"),
        ("Sessions", "No saved sessions"),
        ("Events", "No events yet"),
        ("Watchers", "None yet"),
        ("Audit log", "No calls yet"),
        ("Plans", "Nothing is waiting for you"),
    ];
    for (pane, text) in panes {
        dashboard.go(pane).await?;
        dashboard.page.shows(text).await?;
    }
    dashboard.page.expect_accessible("empty").await
}

#[tokio::test]
async fn permissions_are_shown_and_changed() -> Result<()> {
    let dashboard = &Dashboard::start().await?;
    let (page, World { agent, product, .. }) = (&dashboard.page, &dashboard.world);
    let config = "# Mine\n[policy]\npreset = 'standard' # for now\ndeny_sites = ['bank.test']\n[clients.codex]\npreset = 'full'\n";
    product.configure(config)?;
    dashboard.go("Access").await?;
    for text in ["tester", "Chromium (this one)", "deny sites bank.test", "codex"] {
        page.shows(text).await?;
    }
    page.press("read-only").await?;
    page.shows("preset read-only").await?;
    let edited = std::fs::read_to_string(product.path("home/config.toml"))?;
    assert_eq!(edited, config.replace("'standard'", "\"read-only\""));
    page.expect_accessible("access").await?;
    agent.call("list_tabs", json!({})).await?;
    product.try_cli(&["relay", "close_tabs", r#"{"domain": "a.test"}"#]).await?;

    dashboard.go("Audit log").await?;
    page.until("[...document.querySelectorAll('td .tag')].some(e => e.innerText !== 'DENIED')")
        .await?;
    page.fill("Filter the log", "close_tabs denied").await?;
    page.until("[...document.querySelectorAll('td .tag')].every(e => e.innerText === 'DENIED')")
        .await?;
    page.shows("close_tabs").await?;

    product.configure("[policy]\npreset = 3")?;
    page.shows("config.toml, line 2").await?;
    dashboard.go("Sessions").await?;
    page.press("Save sessions").await?;
    page.until("document.querySelector('.notice.bad')").await?;
    assert_eq!(std::fs::read_to_string(product.path("home/config.toml"))?, "[policy]\npreset = 3");
    product.configure("")?;

    page.press("Pause all agents").await?;
    page.shows("Nothing changes tabs until you resume").await?;
    agent.fails("list_tabs", json!({}), "PAUSED").await?;
    page.press("Pause all agents").await?;
    eventually("the pause to end", async || Ok(agent.call("list_tabs", json!({})).await.ok()))
        .await?;
    Ok(())
}

#[tokio::test]
async fn an_exception_to_the_preset_is_shown_and_dropped() -> Result<()> {
    let dashboard = &Dashboard::start().await?;
    let (page, World { agent, product, .. }) = (&dashboard.page, &dashboard.world);
    product.configure("[clients.tester]\nallow = ['stash_save']\ndeny = ['find_tabs']\n")?;
    product.cli(&["policy", "allow", "close_tabs"]).await?;
    dashboard.go("Access").await?;
    page.shows("Cannot run find_tabs").await?;
    assert_eq!(dashboard.texts(".exceptions").await?, json!([]), "the standard preset allows both");

    page.press("read-only").await?;
    page.shows("read-only + 2 exceptions").await?;
    page.shows("Can also run close_tabs, stash_save").await?;
    page.expect_accessible("access-exceptions").await?;
    agent.call("close_tabs", json!({"domain": "a.test"})).await?;
    ensure!(!dashboard.shape().await?.concat().contains("a.test"));

    page.press("Drop exception close_tabs for all agents").await?;
    page.shows("read-only + 1 exception").await?;
    agent.fails("close_tabs", json!({"domain": "b.test"}), "DENIED").await?;
    page.press("Drop exception stash_save for tester").await?;
    page.until("!document.querySelector('.exceptions')").await?;
    agent.fails("stash_save", json!({"name": "Later", "domain": "b.test"}), "DENIED").await?;
    assert_eq!(dashboard.texts(".commands").await?, json!(["Cannot run find_tabs"]));
    ensure!(dashboard.shape().await?.concat().contains("b.test/2"));
    Ok(())
}

#[tokio::test]
async fn a_lost_hub_is_shown_and_found_again() -> Result<()> {
    let dashboard = &Dashboard::start().await?;
    let (page, World { chromium, product, .. }) = (&dashboard.page, &dashboard.world);
    dashboard.organize_and_undo().await?;
    let popup = chromium.open_ui("popup.html").await?;
    popup.present(360, 400).await?;
    popup.shows("Agents: tester").await?;
    popup.expect_accessible("popup").await?;

    dashboard.go("History").await?;
    kill(product.hub_pid().await?, "KILL")?;
    page.shows("setup --autostart").await?;
    page.expect_accessible("disconnected").await?;
    popup.shows("Not connected").await?;
    popup.expect_accessible("popup-disconnected").await?;
    product.await_browsers(1).await?;
    page.shows("Undid: Organized").await
}
