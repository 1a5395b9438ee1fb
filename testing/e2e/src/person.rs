//! What a person leaves in a browser: drafts, frozen tabs and answers to forms.

use anyhow::Result;
use axum::Router;
use axum::response::Html;
use axum::routing::post;
use serde_json::{Value, json};

use crate::packages::root;
use crate::{Chromium, Page, eventually, folder_route};

/// Routes for `/lived-in/`, and for `/ticket`, which answers a POST only.
pub fn lived_in_routes() -> Router {
    let ticket = async |form: String| {
        let city: String =
            form.chars().skip("city=".len()).filter(char::is_ascii_alphabetic).collect();
        Html(format!("<!doctype html><title>Ticket {city}</title><h1>To {city}</h1>"))
    };
    Router::new()
        .route("/lived-in/{*path}", folder_route(root().join("fixtures/lived-in")))
        .route("/ticket", post(ticket))
}

impl Page {
    /// Clicks the middle of an element, as a mouse does.
    pub async fn click(&self, selector: &str) -> Result<()> {
        self.send("Emulation.setFocusEmulationEnabled", json!({"enabled": true})).await?;
        let element = format!("document.querySelector({})", json!(selector));
        self.until(&format!("{element}?.getBoundingClientRect().width")).await?;
        let middle = format!(
            "const {{x, y, width, height}} = {element}.getBoundingClientRect(); return [x + width / 2, y + height / 2]"
        );
        let listen = "globalThis.wasPressed = false;
            addEventListener('pointerdown', () => { wasPressed = true }, {capture: true, once: true})";
        self.eval(listen).await?;
        // Chromium can drop the first input to a tab that it has never drawn.
        eventually("the page to get the press", async || {
            self.click_at(&self.eval(&middle).await?).await?;
            Ok((self.eval("return wasPressed").await? == true).then_some(()))
        })
        .await
    }

    /// Types `text` key by key.
    pub async fn type_text(&self, text: &str) -> Result<()> {
        for key in text.chars().map(String::from) {
            let (name, code) = if key == "\r" { ("Enter", 13) } else { (&*key, 0) };
            self.key(name, code, &key).await?;
        }
        Ok(())
    }
}

impl Chromium {
    /// Clicks `selector` in the page whose URL ends with `suffix`, and types `text`.
    pub async fn type_in(&self, suffix: &str, selector: &str, text: &str) -> Result<()> {
        let page = self.attach(suffix).await?;
        page.click(selector).await?;
        page.type_text(text).await?;
        page.detach().await
    }

    /// Freezes every page whose URL ends with `suffix`, as the browser does with unused tabs.
    pub async fn freeze(&self, suffix: &str) -> Result<()> {
        for page in self.attach_all(suffix).await? {
            page.send("Page.setWebLifecycleState", json!({"state": "frozen"})).await?;
            page.detach().await?;
        }
        let tabs = format!(
            "(await chrome.tabs.query({{discarded: false}})).filter(({{url}}) => url.endsWith({}))",
            json!(suffix)
        );
        self.probe(&format!("await until(async () => {tabs}.every((tab) => tab.frozen))"))
            .await
            .map(drop)
    }

    /// Opens a background tab at the end of the window that holds `neighbour`, and waits for it.
    pub async fn open_beside(&self, neighbour: &str, url: &str) -> Result<()> {
        let (neighbour, url) = (json!(neighbour), json!(url));
        let open = format!(
            "const {{windowId}} = await tab({neighbour});
             await loaded((await chrome.tabs.create({{windowId, url: {url}, active: false}})).id)"
        );
        self.probe(&open).await.map(drop)
    }

    /// Shows the first tab at `url` for a moment, so that a plan keeps it. Copies that were never
    /// shown rank by the second in which they opened, which a test cannot choose.
    pub async fn look_at(&self, url: &str) -> Result<()> {
        let url = json!(url);
        let look = format!(
            "const {{windowId}} = await tab({url});
             const [shown] = await chrome.tabs.query({{windowId, active: true}});
             await activate({url});
             await chrome.tabs.update(shown.id, {{active: true}})"
        );
        self.probe(&look).await.map(drop)
    }

    /// The title and the text area's value of each loaded web page. No page may be frozen.
    pub async fn pages(&self) -> Result<Value> {
        let read = "const tabs = await chrome.tabs.query({discarded: false, url: ['http://*/*', 'file:///*']});
            const func = () => [document.title, document.querySelector('textarea')?.value ?? ''];
            const read = ({id}) => chrome.scripting.executeScript({target: {tabId: id}, func});
            return (await Promise.all(tabs.filter((tab) => !tab.frozen).map(read))).map(([{result}]) => result)";
        self.probe(read).await
    }
}
