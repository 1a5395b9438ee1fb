//! `ask_person` hands a tab over, and only the person's own click ends the wait.

use agentic_tabs_e2e::eventually;

use super::*;

checks! { alone: the_person_signs_in_and_answers }

const FRONT: &str = "return (await chrome.tabs.query({active: true}))[0].url";

/// Waits for the banner, and gives its text and the middle of one button.
async fn banner(site: &Site, page: &str, label: &str) -> Result<Value> {
    let ask = format!(
        "const func = () => {{
           const host = document.querySelector(':popover-open');
           const root = host && chrome.dom.openOrClosedShadowRoot(host);
           const button = [...(root?.children ?? [])].find((at) => at.textContent === '{label}');
           // A script's click must not count.
           root?.lastChild.click();
           const box = button?.getBoundingClientRect();
           return box && {{text: root.textContent, x: box.x + box.width / 2, y: box.y + box.height / 2}};
         }};
         const [found] = await chrome.tabs.query({{url: 'http://bank.test{page}', status: 'complete'}});
         return found && (await chrome.scripting.executeScript({{target: {{tabId: found.id}}, func}}))[0].result"
    );
    eventually("the banner", async || {
        Ok(Some(site.chromium.probe(&ask).await?).filter(Value::is_object))
    })
    .await
}

async fn press(site: &Site, page: &str, label: &str) -> Result<()> {
    let Value::Object(at) = banner(site, page, label).await? else { anyhow::bail!("no banner") };
    let page = site.chromium.attach(page).await?;
    for kind in ["mousePressed", "mouseReleased"] {
        let event =
            json!({"type": kind, "x": at["x"], "y": at["y"], "button": "left", "clickCount": 1});
        page.send("Input.dispatchMouseEvent", event).await?;
    }
    page.detach().await
}

async fn the_person_signs_in_and_answers(site: &Site) -> Result<()> {
    site.fixtures.page("/door", "<h1>Who is there?</h1>");
    let vault = "<dialog id=hello>Welcome, Kim</dialog><script>hello.showModal()</script>";
    site.fixtures.page("/vault", vault);
    let tab = site.open_url("http://bank.test/door").await?;
    let ask = json!({"do": "ask_person", "value": "Sign in, <b>please</b>", "timeoutMs": 100_000});

    let person = async {
        let shown = banner(site, "/door", "Done").await?;
        has(shown["text"].as_str().unwrap_or_default(), &["Sign in, <b>please</b>"])?;
        ensure!(site.chromium.probe(FRONT).await? == "http://bank.test/door");
        let own_click = json!({"do": "click", "tabId": tab, "target": "Done"});
        site.fails(briefly(own_click), "BUSY").await?;
        let enter = "await chrome.tabs.update({url: 'http://bank.test/vault'})";
        site.chromium.probe(enter).await?;
        press(site, "/vault", "Done").await
    };
    let (reply, ()) = tokio::try_join!(site.run(ask.clone()), person)?;
    has(&reply, &["The person pressed Done", "Welcome, Kim"])?;
    lacks(&reply, &["Decline"])?;
    ensure!(site.chromium.probe(FRONT).await? == "http://person.test/letter");

    site.fails(briefly(ask.clone()), "TIMEOUT").await?;
    let (refusal, ()) =
        tokio::try_join!(site.fails(ask, "DENIED"), press(site, "/vault", "Decline"))?;
    has(&refusal, &["The person declined"])?;
    ensure!(site.chromium.probe(FRONT).await? == "http://person.test/letter");
    site.fails(step("ask_person", " "), "INVALID_ARGUMENT").await.map(drop)
}
