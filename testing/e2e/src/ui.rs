//! Uses the extension's own pages as a person would, and checks them with axe-core.

use anyhow::{Context, Result, bail, ensure};
use data_encoding::BASE64;
use serde_json::{Value, json};

use crate::{Chromium, Page, eventually, npm_folder};

const MAX_TAB_STOPS: usize = 100;
/// The name of a control, near enough.
const NAME_OF: &str =
    "(e => (e.ariaLabel ?? e.labels?.[0]?.innerText ?? e.innerText ?? '').trim())";

const CONTROLS: &str = "a, button, input, textarea, summary, [role=option]";

fn control(name: &str) -> String {
    control_among(CONTROLS, name)
}

/// An expression for the first control in view that can be used and whose name starts with `name`.
fn control_among(selector: &str, name: &str) -> String {
    format!(
        "[...document.querySelectorAll('{selector}')]
            .find(e => e.checkVisibility() && !e.disabled && e.ariaDisabled !== 'true'
                && {NAME_OF}(e).startsWith({}))",
        json!(name)
    )
}

impl Chromium {
    /// Opens the real side panel with the popup's `button`.
    pub async fn open_panel(&self, button: &str) -> Result<Page> {
        let popup = self.open_ui("popup.html").await?;
        popup.present(320, 480).await?;
        // Its buttons move as it fills in, and one that has just moved ignores a click.
        let filled = "['counts', 'undoes'].every(id => document.getElementById(id).textContent)";
        popup.until(&format!("document.body.dataset.state === 'connected' && {filled}")).await?;
        popup.point_at(button).await?;
        let panel = self.attach("/panel.html").await?;
        panel.send("Emulation.setFocusEmulationEnabled", json!({"enabled": true})).await?;
        panel.until("document.querySelector('main')").await.map(|()| panel)
    }
}

impl Page {
    /// Gives the page this size, and makes it act as if it were in front.
    pub async fn present(&self, width: u32, height: u32) -> Result<()> {
        let size =
            json!({"width": width, "height": height, "deviceScaleFactor": 1, "mobile": false});
        self.send("Emulation.setDeviceMetricsOverride", size).await?;
        self.send("Emulation.setFocusEmulationEnabled", json!({"enabled": true})).await.map(drop)
    }

    /// Waits until the page shows `text`.
    pub async fn shows(&self, text: &str) -> Result<()> {
        match self.until(&format!("document.body.innerText.includes({})", json!(text))).await {
            Ok(()) => Ok(()),
            Err(_) => {
                bail!("{text:?} is not in {}", self.eval("return document.body.innerText").await?)
            }
        }
    }

    /// Presses Tab until the focus is on a control whose name starts with `name`.
    pub async fn reach(&self, name: &str) -> Result<()> {
        self.reach_among(CONTROLS, name).await
    }

    async fn reach_among(&self, selector: &str, name: &str) -> Result<()> {
        let control = control_among(selector, name);
        self.until(&control).await?;
        // A list of tabs is one stop for Tab, and the arrows move within it.
        let way = format!(
            "const [goal, at] = [{control}, document.activeElement];
             const isRowOfSameList = [goal, at].every(e => e?.matches('[data-row]')) && goal.closest('ul') === at.closest('ul');
             const isAhead = goal && at.compareDocumentPosition(goal) & Node.DOCUMENT_POSITION_FOLLOWING;
             return goal === at ? null : !isRowOfSameList ? ['Tab', 9] : isAhead ? ['ArrowDown', 40] : ['ArrowUp', 38]"
        );
        for _ in 0..MAX_TAB_STOPS {
            match serde_json::from_value::<Option<(String, u8)>>(self.eval(&way).await?)? {
                Some((key, code)) => self.key(&key, code, "").await?,
                None => return Ok(()),
            }
        }
        bail!("the keyboard does not reach {name:?}")
    }

    /// Moves the mouse onto a control, and clicks it. Returns where.
    pub async fn point_at(&self, name: &str) -> Result<Value> {
        let point = self.hover(name).await?;
        self.click_at(&point).await.map(|()| point)
    }

    /// Clicks without moving the mouse first.
    pub async fn click_at(&self, point: &Value) -> Result<()> {
        self.mouse("mousePressed", point).await?;
        self.mouse("mouseReleased", point).await
    }

    /// Drags one control onto another with the mouse.
    pub async fn drag(&self, from: &str, onto: &str) -> Result<()> {
        let start = self.hover(from).await?;
        self.send("Input.setInterceptDrags", json!({"enabled": true})).await?;
        self.eval("addEventListener('dragstart', () => { globalThis.isDragging = true }, {once: true}); globalThis.isDragging = false").await?;
        self.mouse("mousePressed", &start).await?;
        let end = self.middle_of(onto).await?;
        let moved = json!({"type": "mouseMoved", "x": end[0], "y": end[1], "button": "left"});
        self.send("Input.dispatchMouseEvent", moved).await?;
        self.until("isDragging").await?;
        let data = json!({"items": [], "dragOperationsMask": 19});
        for kind in ["dragEnter", "dragOver", "drop"] {
            let event = json!({"type": kind, "x": end[0], "y": end[1], "data": data});
            self.send("Input.dispatchDragEvent", event).await?;
        }
        self.mouse("mouseReleased", &end).await
    }

    async fn hover(&self, name: &str) -> Result<Value> {
        eventually(name, async || {
            self.eval(&format!("{}.scrollIntoView({{block: 'center'}})", control(name))).await?;
            let point = self.middle_of(name).await?;
            self.mouse("mouseMoved", &json!([0, 0])).await?;
            self.mouse("mouseMoved", &point).await?;
            let is_under =
                self.eval(&format!("return {}.matches(':hover')", control(name))).await?;
            Ok((is_under == true).then_some(point))
        })
        .await
    }

    async fn middle_of(&self, name: &str) -> Result<Value> {
        let place =
            format!("const {{x, y, width, height}} = {}.getBoundingClientRect()", control(name));
        self.eval(&format!("{place}; return [x + width / 2, y + height / 2]")).await
    }

    async fn mouse(&self, kind: &str, point: &Value) -> Result<()> {
        let button = if kind == "mouseMoved" { "none" } else { "left" };
        let event =
            json!({"type": kind, "x": point[0], "y": point[1], "button": button, "clickCount": 1});
        self.send("Input.dispatchMouseEvent", event).await.map(drop)
    }

    /// Reaches a button or a link, and presses Enter.
    pub async fn press(&self, name: &str) -> Result<()> {
        self.reach(name).await?;
        self.key("Enter", 13, "\r").await
    }

    /// Reaches a field, and replaces its text.
    pub async fn fill(&self, name: &str, text: &str) -> Result<()> {
        self.reach_among("input, textarea", name).await?;
        self.eval("document.activeElement.select()").await?;
        self.send("Input.insertText", json!({"text": text})).await.map(drop)
    }

    /// Presses and releases a key, which types `text`.
    pub async fn key(&self, key: &str, code: u8, text: &str) -> Result<()> {
        for kind in ["keyDown", "keyUp"] {
            let event =
                json!({"type": kind, "key": key, "windowsVirtualKeyCode": code, "text": text});
            self.send("Input.dispatchKeyEvent", event).await?;
        }
        Ok(())
    }

    /// Fails on any violation of axe-core's rules, in dark or light, and on sideways scrolling. If
    /// `AGENTIC_TABS_SCREENSHOTS` names a folder, pictures of both go there.
    pub async fn expect_accessible(&self, name: &str) -> Result<()> {
        if self.eval("return 'axe' in window").await? == false {
            let axe = npm_folder("")?.join("node_modules/axe-core/axe.min.js");
            let source = std::fs::read_to_string(axe)?;
            self.send("Runtime.evaluate", json!({"expression": source})).await?;
        }
        self.until("!document.querySelector('[aria-busy=true]')").await?;
        for scheme in ["dark", "light"] {
            let features = json!([{"name": "prefers-color-scheme", "value": scheme}]);
            self.send("Emulation.setEmulatedMedia", json!({"features": features})).await?;
            self.save_picture(&format!("{name}-{scheme}")).await?;
            let faults = self.eval(
                "const { violations, passes } = await axe.run({ preload: false });
                 const { scrollWidth, clientWidth } = document.documentElement;
                 return [...violations.map(v => `${v.id}: ${v.nodes[0].html} ${v.nodes[0].failureSummary}`),
                         ...(passes.some(({ id }) => id === 'color-contrast') ? [] : ['axe saw no text']),
                         ...(scrollWidth > clientWidth ? ['it scrolls sideways'] : [])]",
            ).await?;
            ensure!(faults == json!([]), "{name}, {scheme}: {faults:#}");
        }
        Ok(())
    }

    /// Saves a screenshot, if `AGENTIC_TABS_SCREENSHOTS` names a folder.
    pub async fn save_picture(&self, name: &str) -> Result<()> {
        let Some(folder) = std::env::var_os("AGENTIC_TABS_SCREENSHOTS") else { return Ok(()) };
        let picture = self.send("Page.captureScreenshot", json!({})).await?;
        let png = BASE64.decode(picture["data"].as_str().context("no picture")?.as_bytes())?;
        Ok(std::fs::write(std::path::Path::new(&folder).join(format!("{name}.png")), png)?)
    }
}
