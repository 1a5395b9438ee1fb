//! What the pages say is so, in the person's words.

use super::*;

#[tokio::test]
async fn a_request_gives_the_true_time_and_outlasts_a_pause() -> Result<()> {
    let dashboard = &Dashboard::start().await?;
    let (page, World { agent, product, .. }) = (&dashboard.page, &dashboard.world);
    product.configure("policy.require_approval = true")?;
    let before = dashboard.shape().await?;
    let person = async {
        page.until(r"/The agent waits [1-5]?\d s more\. Expires in (9|10) min/.test(document.body.innerText)").await?;
        page.press("Pause all agents").await?;
        page.shows("Nothing changes tabs until you resume").await?;
        page.press("Approve").await?;
        dashboard.notices("Chromium is paused, so this keeps waiting").await?;
        assert_eq!(dashboard.shape().await?, before);
        page.press("Pause all agents").await?;
        page.shows("Connected").await?;
        page.press("Approve").await?;
        dashboard.notices("Closed 2 tabs").await
    };
    // On a slow machine the agent leaves first, and the request still runs.
    let asked = agent.try_call("close_tabs", json!({"domain": "b.test"}));
    tokio::try_join!(asked, person)?;
    ensure!(!dashboard.shape().await?.concat().contains("b.test"));

    dashboard.go("Audit log").await?;
    page.fill("Filter the log", "approve").await?;
    page.until("document.querySelectorAll('td .tag').length === 2").await?;
    assert_eq!(dashboard.texts("td .tag").await?, json!(["ok", "PAUSED"]));
    Ok(())
}

#[tokio::test]
async fn broken_settings_and_approval_for_one_agent_are_shown() -> Result<()> {
    let dashboard = &Dashboard::start().await?;
    let (page, World { chromium, product, .. }) = (&dashboard.page, &dashboard.world);
    page.shows("without waiting for you").await?;
    product.configure("[clients.codex]\nrequire_approval = true")?;
    page.shows("Only these agents wait for your approval: codex.").await?;

    product.configure("[policy]\npreset = 3")?;
    dashboard.go("Access").await?;
    page.shows("No permissions are in force").await?;
    assert_eq!(dashboard.texts("main .tag").await?, json!(["may do nothing", "Connected"]));
    let popup = chromium.open_ui("popup.html").await?;
    popup.present(320, 480).await?;
    popup.until("document.getElementById('status').innerText === 'Settings broken'").await?;
    popup.shows("config.toml, line 2").await?;
    popup.expect_accessible("popup-broken").await
}

#[tokio::test]
async fn a_pause_names_its_browser_and_all_can_be_paused() -> Result<()> {
    let dashboard = &Dashboard::start().await?;
    let (page, world) = (&dashboard.page, &dashboard.world);
    let second = world.second_browser(world.product.path("home/extension")).await?;
    world.product.await_browsers(2).await?;
    let popup = second.open_ui("popup.html").await?;
    let paused = async |count: usize| {
        let said = async || world.product.cli(&["status"]).await;
        let is_so =
            async || Ok((said().await?.matches("is paused").count() == count).then_some(()));
        eventually("the pause", is_so).await
    };
    page.press("Pause agents in Chromium only").await?;
    paused(1).await?;
    popup.until("document.body.dataset.state === 'connected'").await?;
    page.press("Pause agents in all 2 browsers").await?;
    paused(2).await?;
    popup.until("document.getElementById('all-paused').checked").await?;
    popup.present(320, 480).await?;
    popup.point_at("Pause agents in all 2 browsers").await?;
    paused(0).await
}

#[tokio::test]
async fn the_audit_log_is_searched_whole_and_readable() -> Result<()> {
    let dashboard = &Dashboard::start().await?;
    let (page, World { agent, product, .. }) = (&dashboard.page, &dashboard.world);
    product.configure("policy.deny = ['close_tabs']")?;
    agent.fails("close_tabs", json!({"domain": "a.test"}), "DENIED").await?;
    for _ in 0..103 {
        agent.call("list_tabs", json!({"limit": 1})).await?;
        agent.call("stash_list", json!({})).await?;
    }
    agent.call("open_tab", json!({"url": "http://a-rather-long-name.of-a-site.test/"})).await?;
    dashboard.go("Access").await?;
    page.press("Wait for my approval").await?;
    page.until("document.activeElement.ariaChecked === 'true'").await?;

    dashboard.go("Audit log").await?;
    page.shows("list_tabs ×\u{a0}103").await?;
    let first = dashboard.texts("tbody tr:first-child td:nth-child(n+2)").await?;
    assert_eq!(first, json!(["you", "set approval on", "", "ok"]));
    let split_words = r"const texts = document.createTreeWalker(document.querySelector('table'), NodeFilter.SHOW_TEXT);
        const split = [];
        while (texts.nextNode()) for (const {0: word, index} of texts.currentNode.data.matchAll(/\w+/g)) {
            const range = new Range();
            range.setStart(texts.currentNode, index);
            range.setEnd(texts.currentNode, index + word.length);
            if (range.getClientRects().length > 1) split.push(word);
        }
        return split";
    for width in [1280, 560, 320] {
        page.present(width, 800).await?;
        assert_eq!(page.eval(split_words).await?, json!([]), "at {width} px");
        page.expect_accessible(&format!("audit-{width}")).await?;
    }
    page.fill("Filter the log", "denied").await?;
    page.until("document.querySelectorAll('tbody tr').length === 1").await?;
    page.shows("close_tabs").await
}

#[tokio::test]
async fn history_and_the_popup_say_what_changed() -> Result<()> {
    let dashboard = &Dashboard::start().await?;
    let (page, World { agent, chromium, .. }) = (&dashboard.page, &dashboard.world);
    let tabs = agent.tab_ids("http://a.test/1").await?;
    let mail = agent.tab_id("http://mail.test/inbox").await?;
    agent.call("update_tabs", json!({"tabIds": [tabs[0]], "group": "Work"})).await?;
    agent.call("update_tabs", json!({"tabIds": [mail], "pinned": false})).await?;

    let popup = chromium.open_ui("popup.html").await?;
    popup.present(320, 480).await?;
    popup.shows(r#""inbox - mail.test" unpinned"#).await?;
    popup.press("Undo").await?;
    popup.shows(r#"Undid: "inbox - mail.test" unpinned"#).await?;
    ensure!(dashboard.shape().await?.concat().contains("*mail.test/inbox"));
    popup.close().await?;

    dashboard.go("History").await?;
    page.shows("By you in Chromium").await?;
    page.shows("By tester in Chromium").await?;
    let rows = dashboard.texts(".rows strong").await?;
    assert_eq!(rows[2], r#""1 - a.test" put in "Work""#);
    Ok(())
}

#[tokio::test]
async fn a_plan_finds_tabs_whatever_their_accents() -> Result<()> {
    let dashboard = &Dashboard::start().await?;
    let (page, World { chromium, fixtures, .. }) = (&dashboard.page, &dashboard.world);
    fixtures.page("/lunch", "<meta charset=utf-8><title>Café Central</title>");
    chromium.open_beside("http://b.test/2", "http://c.test/lunch").await?;
    page.press("Tidy").await?;
    page.fill("Find a tab", "cafe").await?;
    page.shows("1 found").await?;
    assert_eq!(dashboard.texts(".after .found").await?, json!(["Café Central"]));
    Ok(())
}
