//! Plans, and the setting that makes agents wait.

use super::*;

const ORGANIZED: &str =
    "*mail.test/inbox (A/red: a.test/1 a.test/2) (B/blue: b.test/markup b.test/2)";

async fn plan(dashboard: &Dashboard) -> Result<Value> {
    let categories = json!([
        {"name": "A", "color": "red", "domains": ["a.test"]},
        {"name": "B", "color": "blue", "domains": ["b.test"]},
    ]);
    let plan =
        dashboard.world.agent.call("plan_organization", json!({"categories": categories})).await?;
    Ok(json!({"planId": plan.data["planId"]}))
}

/// Checks that nothing changes while the agent waits, then presses `button`.
async fn answer(dashboard: &Dashboard, button: &str, before: &[String]) -> Result<()> {
    dashboard.page.shows("Waiting for you").await?;
    dashboard.page.reach(button).await?;
    ensure!(dashboard.shape().await? == before, "the tabs changed before the person answered");
    dashboard.page.press(button).await?;
    dashboard.page.until("!document.querySelector('.awaited')").await
}

#[tokio::test]
async fn a_plan_waits_and_is_undone() -> Result<()> {
    let dashboard = &Dashboard::start().await?;
    let (page, World { agent, chromium, .. }) = (&dashboard.page, &dashboard.world);
    dashboard.go("Access").await?;
    page.press("Wait for my approval").await?;
    page.until("document.querySelector('main [role=switch]').ariaChecked === 'true'").await?;
    dashboard.go("Plans").await?;

    let (before, plan) = (dashboard.shape().await?, plan(dashboard).await?);
    let person = async {
        page.shows("Waiting for you").await?;
        dashboard.expect_markup_as_text().await?;
        assert_eq!(dashboard.texts(".before .strip").await?.as_array().map(Vec::len), Some(2));
        assert_eq!(dashboard.texts(".before .closing bdi").await?, json!(["1 - a.test"]));
        assert_eq!(dashboard.texts(".duplicates bdi").await?, json!(["1 - a.test"]));
        let after =
            ["inbox - mail.test", "A", "1 - a.test", "2 - a.test", "B", MARKUP, "2 - b.test"];
        assert_eq!(dashboard.texts(".after bdi").await?, json!(after));
        page.until("await chrome.action.getBadgeText({}) === '1'").await?;
        page.expect_accessible("plan").await?;

        let popup = chromium.open_ui("popup.html").await?;
        popup.present(360, 400).await?;
        popup.shows("Waiting for your approval: 1 request").await?;
        popup.expect_accessible("popup-waiting").await?;
        popup.close().await?;
        answer(dashboard, "Apply", &before).await
    };
    let (applied, ()) = tokio::try_join!(agent.call("apply_organization", plan), person)?;
    assert_eq!(applied.data["verified"], true);
    assert_eq!(dashboard.shape().await?, [ORGANIZED]);
    dashboard.notices("Organized 6 tabs, closing 1 tab.").await?;
    page.until("await chrome.action.getBadgeText({}) !== '1'").await?;

    dashboard.go("History").await?;
    page.press("1 closed tab").await?;
    page.shows("a.test/1").await?;
    page.press("Undo: Organized").await?;
    dashboard.notices("Undid: Organized 6 tabs").await?;
    page.shows("Undone").await?;
    assert_eq!(dashboard.shape().await?, before);
    page.expect_accessible("history").await?;

    dashboard.go("Audit log").await?;
    page.shows("approve").await?;
    page.expect_accessible("audit").await
}

#[tokio::test]
async fn no_command_closes_a_tab_unasked() -> Result<()> {
    let dashboard = &Dashboard::start().await?;
    let (page, World { agent, product, .. }) = (&dashboard.page, &dashboard.world);
    dashboard.organize_and_undo().await?;
    product.configure("policy.require_approval = true")?;
    dashboard.go("Plans").await?;
    agent.call("open_tab", json!({"url": "http://own.test/page"})).await?;
    let (before, tab) = (dashboard.shape().await?, agent.tab_id("http://b.test/markup").await?);
    let attempts = [
        ("close_tabs", json!({"domain": "b.test"})),
        ("close_tab", json!({"tabId": tab})),
        ("cleanup_tabs", json!({})),
        ("stash_save", json!({"name": "Later", "domain": "b.test"})),
        ("undo", json!({"operationId": 2})),
        ("do", json!({"steps": [{"do": "close_tabs", "tabIds": [tab]}]})),
    ];
    for (command, args) in attempts {
        let refused = agent.fails(command, args, "DENIED");
        let (error, ()) = tokio::try_join!(refused, answer(dashboard, "Decline", &before))?;
        ensure!(error.contains("The person declined"), "{command}: {error}");
    }
    agent.call("press", json!({"key": "Control+W"})).await?;
    // An agent may have a shell, so the command line waits too.
    let tidy = product.try_cli(&["tidy", "--yes"]);
    let (tidy, ()) = tokio::try_join!(tidy, answer(dashboard, "Decline", &before))?;
    ensure!(!tidy.success && tidy.stderr.contains("The person declined"), "{tidy:?}");
    assert_eq!(dashboard.shape().await?, before);
    assert_eq!(agent.call("stash_list", json!({})).await?.data["stashes"], json!([]));

    let person = async {
        page.shows("own.test/page").await?;
        page.expect_accessible("request").await?;
        answer(dashboard, "Approve", &before).await
    };
    tokio::try_join!(agent.call("cleanup_tabs", json!({})), person)?;
    page.shows("Closed 1 tab").await?;
    ensure!(!dashboard.shape().await?.concat().contains("own.test"));
    Ok(())
}

#[tokio::test]
async fn a_stale_plan_is_replaced_and_a_discarded_one_is_gone() -> Result<()> {
    let dashboard = &Dashboard::start().await?;
    let (page, World { agent, chromium, product, .. }) = (&dashboard.page, &dashboard.world);
    dashboard.organize_and_undo().await?;
    dashboard.go("Plans").await?;
    let discarded = plan(dashboard).await?;
    page.press("Discard").await?;
    page.shows("Nothing is waiting for you").await?;
    agent.fails("apply_organization", discarded, "PLAN_EXPIRED").await?;

    // The person may apply what an agent may only plan.
    product.cli(&["policy", "deny", "apply_organization"]).await?;
    plan(dashboard).await?;
    page.shows("Organize 6 tabs").await?;
    chromium.probe("await chrome.tabs.remove((await tab('http://a.test/1')).id)").await?;
    let before = dashboard.shape().await?;
    // The window that the undo reopened now comes last, and focus decided which one that was.
    let windows: Vec<_> = chromium.strip().await?.iter().map(ToString::to_string).collect();
    let [a, b] = ["a.test", "b.test"].map(|site| {
        let tabs = windows.iter().flat_map(|window| window.split(' '));
        tabs.filter(|tab| tab.starts_with(site)).collect::<Vec<_>>().join(" ")
    });
    page.press("Apply").await?;
    page.shows("so nothing was applied").await?;
    page.shows("Organize 5 tabs").await?;
    assert_eq!(dashboard.shape().await?, before);
    page.press("Apply").await?;
    dashboard.notices("Organized").await?;
    assert_eq!(dashboard.shape().await?, [format!("*mail.test/inbox (A/red: {a}) (B/blue: {b})")]);
    Ok(())
}
