//! What closes, and what is spared.

use agentic_tabs_e2e::{Screen, Tab, World, shape, urls, windows};
use anyhow::Result;
use serde_json::{Value, json};

fn column(list: &Value, key: &str) -> Vec<String> {
    list.as_array().unwrap().iter().map(|row| row[key].as_str().unwrap().to_owned()).collect()
}

#[tokio::test]
async fn a_domain_is_exact_and_empty_never_means_all() -> Result<()> {
    let world = World::crowded(Screen::Headless).await?;
    let World { agent, chromium, .. } = &world;
    let hosts =
        ["shop.test/", "www.shop.test/", "m.shop.test/", "myshop.test/", "shop.test.evil.test/"];
    let mut tabs = windows(&[&hosts]);
    tabs[0].insert(0, Tab::at("shop.test/pin").pinned());
    chromium.build(&tabs).await?;
    let before = chromium.strip().await?;

    for domain in ["shop.test", "https://WWW.Shop.test/cart", "shop.test."] {
        let dry = agent.call("close_tabs", json!({"domain": domain, "dryRun": true})).await?.data;
        assert_eq!(
            column(&dry["closedTabs"], "url"),
            ["http://shop.test/", "http://www.shop.test/"]
        );
    }
    agent.fails("close_tabs", json!({"domain": "", "tabIds": []}), "INVALID_ARGUMENT").await?;
    let open = agent.tab_id("http://myshop.test/").await?;
    agent.fails("close_tabs", json!({"tabIds": [open, 9999]}), "NOT_FOUND").await?;
    assert_eq!(chromium.strip().await?, before);

    let report = agent.call("close_tabs", json!({"domain": "shop.test"})).await?.data;
    assert_eq!(column(&report["skippedTabs"], "reason"), ["pinned"]);
    assert_eq!(
        shape(&chromium.strip().await?),
        ["*shop.test/pin m.shop.test/ myshop.test/ shop.test.evil.test/"]
    );
    agent
        .call(
            "close_tabs",
            json!({"domain": "shop.test", "includeSubdomains": true, "allowPinned": true}),
        )
        .await?;
    assert_eq!(shape(&chromium.strip().await?), ["myshop.test/ shop.test.evil.test/"]);

    // The check for unsaved work runs between the hub's snapshot and the close.
    let navigate = "const run = chrome.scripting.executeScript;
        chrome.scripting.executeScript = async (injection) => {
          chrome.scripting.executeScript = run;
          const answer = await run(injection);
          await chrome.tabs.update(injection.target.tabId, {url: 'http://other.test/'});
          return answer;
        }";
    chromium.attach("/background.js").await?.eval(navigate).await?;
    let both = [open, agent.tab_id("http://shop.test.evil.test/").await?];
    agent.fails("close_tabs", json!({"tabIds": both}), "TAB_CHANGED").await?;
    assert_eq!(urls(&chromium.strip().await?).len(), 2);
    let latest = agent.call("history", json!({"limit": 1})).await?.data;
    assert_eq!(latest["operations"][0]["closedCount"], 2, "the refused close was counted");
    Ok(())
}

async fn leave_site_is_reported_and_never_answered(screen: Screen) -> Result<()> {
    let world = World::start(screen).await?;
    let World { agent, chromium, fixtures, .. } = &world;
    fixtures.page("/guard", "<script>onbeforeunload = (event) => event.preventDefault()</script>");
    chromium.build(&windows(&[&["home.test/", "shop.test/guard", "shop.test/plain"]])).await?;
    let page = chromium.attach("/guard").await?;
    page.eval("return 'a gesture'").await?;
    page.detach().await?;

    let report = agent.call("close_tabs", json!({"domain": "shop.test"})).await?.data;
    assert_eq!(column(&report["skippedTabs"], "reason"), ["leaveSitePrompt"]);
    assert_eq!(shape(&chromium.strip().await?), ["home.test/ shop.test/guard"]);
    agent.call("undo", json!({})).await?;
    assert_eq!(shape(&chromium.strip().await?), ["home.test/ shop.test/guard shop.test/plain"]);
    Ok(())
}

#[tokio::test]
async fn leave_site_headless() -> Result<()> {
    leave_site_is_reported_and_never_answered(Screen::Headless).await
}

#[tokio::test]
async fn leave_site_headed() -> Result<()> {
    leave_site_is_reported_and_never_answered(Screen::Headed).await
}

#[tokio::test]
async fn unsaved_work_and_hung_tabs_are_spared() -> Result<()> {
    let world = World::start(Screen::Headless).await?;
    let World { agent, chromium, fixtures, product } = &world;
    let form = "<input value=preset><input type=range><select><option>a<option>b</select>
        <textarea>\nnote</textarea><div contenteditable>Draft</div>";
    fixtures.page("/form", form);
    let edits = [
        (
            "field",
            "document.querySelector('input').focus(); document.execCommand('insertText', false, 'private-words')",
        ),
        (
            "editor",
            "document.querySelector('div').focus(); document.execCommand('insertText', false, 'private-words')",
        ),
    ];
    let tabs = [
        "home.test/",
        "a.test/form?clean",
        "a.test/form?field",
        "a.test/form?choice",
        "a.test/form?editor",
        "hung.test/",
    ];
    chromium.build(&windows(&[&tabs])).await?;
    for (name, edit) in edits {
        let params = json!({"expression": edit, "userGesture": true});
        chromium.attach(name).await?.send("Runtime.evaluate", params).await?;
    }
    let choice = chromium.attach("choice").await?;
    choice.present(800, 600).await?;
    choice.eval("document.querySelector('select').focus()").await?;
    choice.type_text("b").await?;
    choice.detach().await?;
    chromium.attach("hung.test/").await?.eval("setTimeout(() => { for (const x = new XMLHttpRequest(); ; ) { x.open('GET', '/never', false); x.send(); } })").await?;

    let report = agent.call("close_tabs", json!({"domain": "a.test"})).await?.data;
    assert_eq!(column(&report["closedTabs"], "url"), ["http://a.test/form?clean"]);
    assert_eq!(column(&report["skippedTabs"], "reason"), ["unsaved"; 3]);

    // Each gets a clean copy further left, which would be the keeper if nothing else spoke.
    let copies = "for (const url of ['http://a.test/form?field', 'http://hung.test/'])
        await loaded((await chrome.tabs.create({url, index: 0, active: url.includes('field')})).id);
        await activate('http://home.test/')";
    let edited = agent.tab_id("http://a.test/form?field").await?;
    let hung = agent.tab_id("http://hung.test/").await?;
    chromium.probe(copies).await?;
    world.organize(json!({"createGroups": false})).await?;
    assert_eq!(agent.tab_ids("http://a.test/form?field").await?, [edited]);
    assert!(agent.tab_ids("http://hung.test/").await?.contains(&hung));

    let report = agent.call("close_tabs", json!({"domain": "hung.test"})).await?.data;
    assert_eq!(column(&report["skippedTabs"], "reason"), ["unresponsive"]);
    agent.call("close_tabs", json!({"tabIds": [hung]})).await?;
    agent.call("close_tabs", json!({"domain": "a.test", "allowUnsaved": true})).await?;
    assert_eq!(shape(&chromium.strip().await?), ["home.test/"]);
    assert!(!product.stored()?.contains("private-words"));
    Ok(())
}

#[tokio::test]
async fn a_plan_keeps_the_copy_that_loaded_and_warns_of_a_claimed_one() -> Result<()> {
    let world = World::start(Screen::Headless).await?;
    let World { agent, chromium, product, .. } = &world;
    // Nothing speaks TLS there, so the first tab shows an error page.
    let [broken, working] =
        ["https", "http"].map(|scheme| format!("{scheme}://a.test:{}/", world.fixtures.port));
    chromium.build(&windows(&[&[&broken, &working, "b.test/", "b.test/"]])).await?;
    let rival = product.agent("rival", "all").await?;
    for tab in agent.tab_ids("http://b.test/").await? {
        rival.call("claim_tab", json!({"tabId": tab})).await?;
    }
    let request = json!({"duplicates": "likely", "createGroups": false});
    let plan = agent.call("plan_organization", request.clone()).await?.text;
    assert!(
        plan.contains("1 duplicate to close") && plan.contains("another agent is working"),
        "{plan}"
    );
    world.organize(request).await?;
    assert_eq!(urls(&chromium.strip().await?), ["http://b.test/", "http://b.test/", &working]);
    let copy = json!({"name": "Copy", "domain": "b.test", "close": false});
    assert_eq!(agent.call("stash_save", copy).await?.data["savedCount"], 2);
    Ok(())
}
