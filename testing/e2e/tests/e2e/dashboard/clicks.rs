//! A second click does not land on what came under the pointer since the first.

use super::*;

/// Stops the page's clock, so that two clicks are close together however slow the machine is.
async fn stop_clock(page: &Page) -> Result<()> {
    page.eval("const now = performance.now(); performance.now = () => now").await.map(drop)
}

#[tokio::test]
async fn two_clicks_approve_one_request() -> Result<()> {
    let dashboard = &Dashboard::start().await?;
    let (page, World { agent, product, .. }) = (&dashboard.page, &dashboard.world);
    product.configure("policy.require_approval = true")?;
    let other = product.agent("other", "all").await?;
    let armed = |count| {
        format!(
            "document.querySelectorAll('.awaited .primary[aria-busy=false]').length === {count}"
        )
    };
    let later = async {
        page.until(&armed(1)).await?;
        other.call("close_tabs", json!({"domain": "a.test"})).await
    };
    let person = async {
        page.until(&armed(2)).await?;
        stop_clock(page).await?;
        let point = page.point_at("Approve").await?;
        dashboard.notices("Closed 3 tabs").await?;
        page.until(&armed(1)).await?;
        let under = format!("return document.elementFromPoint(...{point}).innerText");
        assert_eq!(page.eval(&under).await?, "Approve");
        page.click_at(&point).await?;
        page.press("Decline").await
    };
    let earlier = agent.fails("close_tabs", json!({"domain": "b.test"}), "DENIED");
    tokio::try_join!(earlier, later, person)?;
    assert_eq!(dashboard.shape().await?, ["*mail.test/inbox b.test/markup", "b.test/2"]);
    Ok(())
}

#[tokio::test]
async fn a_button_that_was_scrolled_to_takes_a_click() -> Result<()> {
    let dashboard = &Dashboard::start().await?;
    let (page, agent) = (&dashboard.page, &dashboard.world.agent);
    agent.call("close_tabs", json!({"domain": "b.test"})).await?;
    dashboard.go("History").await?;
    page.shows("Closed 2 tabs").await?;
    stop_clock(page).await?;
    let lower = "globalThis.undo = document.querySelector('[aria-label^=Undo]');
        const {x, y} = undo.getBoundingClientRect();
        undo.closest('main').style.paddingBlock = '300px 2000px';
        return [x + 5, y + 5, undo.getBoundingClientRect().y - y]";
    let lowered = page.eval(lower).await?;
    let (point, distance) = (json!([lowered[0], lowered[1]]), &lowered[2]);
    let rest = json!({"type": "mouseMoved", "x": point[0], "y": point[1]});
    page.send("Input.dispatchMouseEvent", rest).await?;
    page.eval("setInterval(() => undo.toggleAttribute('data-redrawn'))").await?;
    // With the wheel, as a person does: after `scrollBy`, a redraw can come before the scroll event.
    let wheel = json!({"type": "mouseWheel", "x": point[0], "y": point[1], "deltaX": 0, "deltaY": distance});
    page.send("Input.dispatchMouseEvent", wheel).await?;
    page.until(&format!("document.elementFromPoint(...{point}).closest('button') === undo"))
        .await?;
    page.click_at(&point).await?;
    dashboard.notices("Undid: Closed 2 tabs").await
}

#[tokio::test]
async fn two_clicks_undo_once() -> Result<()> {
    let dashboard = &Dashboard::start().await?;
    let (page, agent) = (&dashboard.page, &dashboard.world.agent);
    let before = dashboard.shape().await?;
    agent.call("close_tabs", json!({"domain": "b.test"})).await?;
    dashboard.go("History").await?;
    stop_clock(page).await?;
    let point = page.point_at("Undo: Closed 2 tabs").await?;
    dashboard.notices("Undid: Closed 2 tabs").await?;
    page.until(&format!("document.elementFromPoint(...{point}).innerText === 'Redo'")).await?;
    page.click_at(&point).await?;
    assert_eq!(dashboard.texts("[aria-busy=true]").await?, json!([]));
    assert_eq!(dashboard.shape().await?, before);

    page.point_at("Redo: Closed 2 tabs").await?;
    dashboard.notices("Redid: Closed 2 tabs").await?;
    ensure!(!dashboard.shape().await?.concat().contains("b.test"));
    Ok(())
}
