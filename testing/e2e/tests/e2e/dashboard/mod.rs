//! The popup and the dashboard.

mod approval;
mod clicks;
mod guards;
mod looks;
mod panes;
mod sessions;
mod stashes;
mod truth;
mod watching;

use agentic_tabs_e2e::{Page, Screen, Tab, World, eventually, shape};
use anyhow::{Result, bail, ensure};
use serde_json::{Value, json};

const MARKUP: &str = r#"<img src=x id=injected> <b>bold</b> & "quoted""#;

/// A world whose person has opened the dashboard, from the popup.
struct Dashboard {
    world: World,
    page: Page,
}

impl Dashboard {
    /// Two windows, with a duplicate and a title that looks like markup.
    async fn start() -> Result<Self> {
        let world = World::start(Screen::Headed).await?;
        world.fixtures.page("/markup", &format!("<title>{MARKUP}</title><p>Hello"));
        let windows = [
            vec![
                Tab::at("mail.test/inbox").pinned(),
                Tab::at("a.test/1"),
                Tab::at("b.test/markup"),
            ],
            vec![Tab::at("b.test/2"), Tab::at("a.test/1"), Tab::at("a.test/2").active()],
        ];
        world.chromium.build(&windows).await?;
        Self::open(world).await
    }

    /// Leaves operations 1 and 2 in the history.
    async fn organize_and_undo(&self) -> Result<()> {
        self.world.organize(json!({})).await?;
        self.world.agent.call("undo", json!({})).await.map(drop)
    }

    async fn open(world: World) -> Result<Self> {
        let popup = world.chromium.open_ui("popup.html").await?;
        popup.present(360, 400).await?;
        popup.press("Open dashboard").await?;
        let page = world.chromium.attach("/dashboard.html").await?;
        popup.close().await?;
        page.present(1280, 800).await?;
        page.shows("Connected").await?;
        Ok(Self { world, page })
    }

    async fn go(&self, pane: &str) -> Result<()> {
        self.page.press(pane).await?;
        self.page.until(&format!("document.querySelector('h1').innerText === '{pane}'")).await
    }

    /// The strips, with the dashboard's own tab wherever it is left out.
    async fn shape(&self) -> Result<Vec<String>> {
        let mut windows = self.world.chromium.strip().await?;
        windows.iter_mut().for_each(|w| w.tabs.retain(|tab| !tab.url.contains("/dashboard.html")));
        windows.retain(|window| !window.tabs.is_empty());
        Ok(shape(&windows))
    }

    /// Waits for the notice that tells what came of an action.
    async fn notices(&self, text: &str) -> Result<()> {
        let notices = "document.querySelector('.notices').innerText";
        match self.page.until(&format!("{notices}.includes({})", json!(text))).await {
            Ok(()) => Ok(()),
            Err(_) => bail!("{text:?} is not in {}", self.texts(".notices").await?),
        }
    }

    async fn texts(&self, selector: &str) -> Result<Value> {
        let all = format!("[...document.querySelectorAll({})]", json!(selector));
        self.page.eval(&format!("return {all}.map(e => e.textContent.trim())")).await
    }

    /// Checks that the markup in a title is there to read, and made no element.
    async fn expect_markup_as_text(&self) -> Result<()> {
        self.page.shows(MARKUP).await?;
        ensure!(self.texts("#injected, main b").await? == json!([]), "a title became markup");
        Ok(())
    }
}

#[tokio::test]
async fn an_undo_that_later_changes_block_offers_to_undo_them_too() -> Result<()> {
    let world = World::start(Screen::Headless).await?;
    world
        .chromium
        .build(&[["a.test/1", "b.test/2", "b.test/3", "c.test/4"].map(Tab::at).to_vec()])
        .await?;
    let dashboard = Dashboard::open(world).await?;
    let before = dashboard.shape().await?;
    for domain in ["a.test", "b.test"] {
        dashboard.world.agent.call("close_tabs", json!({"domain": domain})).await?;
    }
    dashboard.go("History").await?;
    dashboard.page.press("Undo: Closed 1 tab").await?;
    dashboard.page.shows("Later changes stand in the way").await?;
    dashboard.page.expect_accessible("history-blocked").await?;
    dashboard.page.press("Undo with later changes").await?;
    // The history lists an operation while it still runs, and the notice comes once it has ended.
    dashboard.notices("Undid: Closed 1 tab, with 1 later change").await?;
    assert_eq!(dashboard.shape().await?, before);
    Ok(())
}
