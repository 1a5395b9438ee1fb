//! Stashes: searching, restoring, deleting, and files.

use super::*;

fn links(site: &str, count: usize) -> String {
    (0..count).map(|n| format!("http://{site}/{n} | Recipe {n} of {site}\n")).collect()
}

#[tokio::test]
async fn a_stash_is_searched_and_restored() -> Result<()> {
    let dashboard = &Dashboard::start().await?;
    let (page, agent) = (&dashboard.page, &dashboard.world.agent);
    agent.call("stash_save", json!({"name": "Later", "domain": "b.test"})).await?;
    agent.call("stash_import", json!({"name": "Trip", "text": "http://c.test/1 | Lisbon"})).await?;
    dashboard.go("Stashes").await?;
    page.shows("Trip").await?;
    page.fill("Search stashed tabs", "BOLD").await?;
    dashboard.expect_markup_as_text().await?;
    assert_eq!(dashboard.texts("main bdi").await?, json!(["Later", MARKUP]));
    page.expect_accessible("stashes").await?;

    page.press("Restore 1 tab of Later").await?;
    dashboard.notices("opening 1 tab").await?;
    let strip = dashboard.shape().await?.concat();
    ensure!(strip.contains("b.test/markup") && !strip.contains("b.test/2"), "{strip}");

    page.fill("Search stashed tabs", "trip").await?;
    page.press("Delete Trip").await?;
    page.press("Delete 1 tab").await?;
    page.shows("No stashed tab matches").await?;

    dashboard.go("History").await?;
    page.shows(r#"Deleted the stash "Trip", with 1 tab"#).await?;
    page.press("Undo: Deleted the stash").await?;
    dashboard.notices("Undid: Deleted the stash").await?;
    let listed = agent.call("stash_list", json!({"name": "Trip"})).await?.data;
    assert_eq!(listed["tabs"][0]["title"], "Lisbon");
    Ok(())
}

#[tokio::test]
async fn a_replaced_stash_is_drawn_anew_and_restores_what_it_shows() -> Result<()> {
    let dashboard = &Dashboard::start().await?;
    let (page, agent) = (&dashboard.page, &dashboard.world.agent);
    agent.call("stash_import", json!({"name": "Food", "text": links("old.test", 2)})).await?;
    dashboard.go("Stashes").await?;
    page.press("Tabs and export").await?;
    page.shows("Recipe 1 of old.test").await?;

    agent.call("stash_delete", json!({"name": "Food"})).await?;
    agent.call("stash_import", json!({"name": "Food", "text": links("new.test", 2)})).await?;
    page.until(
        "!document.body.innerText.includes('old.test') && document.body.innerText.includes('Food')",
    )
    .await?;
    page.eval("document.querySelector('.fold[aria-expanded=false]')?.click()").await?;
    page.shows("Recipe 1 of new.test").await?;
    let replace = json!({"name": "Food", "domain": "b.test", "replace": true});
    agent.call("stash_save", replace).await?;
    page.press("Restore 2 - b.test").await?;
    dashboard.notices("opening 1 tab").await?;
    let strip = dashboard.shape().await?.concat();
    ensure!(strip.contains("b.test/2") && !strip.contains("markup") && !strip.contains("new.test"));
    Ok(())
}

#[tokio::test]
async fn a_large_stash_is_searched_once_and_restored_only_after_a_question() -> Result<()> {
    let dashboard = &Dashboard::start().await?;
    let (page, agent) = (&dashboard.page, &dashboard.world.agent);
    agent.call("stash_import", json!({"name": "Food", "text": links("big.test", 2600)})).await?;
    dashboard.go("Stashes").await?;
    let before = dashboard.shape().await?;
    page.press("Restore 2,600 tabs of Food").await?;
    page.reach("Yes, open 2,600 tabs").await?;
    page.press("Cancel").await?;
    assert_eq!(dashboard.shape().await?, before);

    // Eight letters, with a frame between each and the next, on a clock that the test winds.
    let typing = "const [send, asked] = [chrome.runtime.sendMessage, new Set()];
        chrome.runtime.sendMessage = (message) => (asked.add(message.params?.query), send(message));
        globalThis.asked = asked;
        const [wait, box, held] = [setTimeout, document.querySelector('[type=search]'), []];
        globalThis.setTimeout = (work, ms) => ms === 200 ? held.at(held.push(wait(work, 1e6)) - 1) : wait(work, ms);
        for (const letter of 'cipe 259') {
            if (letter === '9') globalThis.setTimeout = wait;
            box.value += letter;
            box.dispatchEvent(new Event('input', {bubbles: true}));
            await new Promise((resolve) => requestAnimationFrame(() => wait(resolve, 20)));
        }";
    page.eval(typing).await?;
    page.shows("Recipe 2590 of big.test").await?;
    assert_eq!(page.eval("return [...asked].filter(Boolean)").await?, json!(["cipe 259"]));
    Ok(())
}

#[tokio::test]
async fn a_file_is_imported_and_exported() -> Result<()> {
    let dashboard = &Dashboard::start().await?;
    let (page, World { agent, product, .. }) = (&dashboard.page, &dashboard.world);
    let choose = async |name: &str, bytes: &[u8]| {
        std::fs::write(product.path(name), bytes)?;
        let picker = json!({"expression": "document.querySelector('[type=file]')"});
        let picker = &page.send("Runtime.evaluate", picker).await?["result"]["objectId"];
        let files = json!({"objectId": picker, "files": [product.path(name)]});
        page.send("DOM.setFileInputFiles", files).await
    };
    dashboard.go("Stashes").await?;
    page.reach("Import a file").await?;
    choose("photo.png", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0").await?;
    page.until("document.querySelector('.notice.bad')").await?;
    let notepad = "\u{feff}http://c.test/1 | Café\r\n".encode_utf16().flat_map(u16::to_le_bytes);
    choose("Trip.txt", &notepad.collect::<Vec<_>>()).await?;
    page.reach("Delete Trip").await?;
    let stashes = agent.call("stash_list", json!({})).await?.data;
    assert_eq!(stashes["stashes"].as_array().map(Vec::len), Some(1));

    let folder = product.path("downloads");
    page.send("Page.setDownloadBehavior", json!({"behavior": "allow", "downloadPath": folder}))
        .await?;
    page.press("Tabs and export").await?;
    page.press("Export Trip as Markdown").await?;
    let read = async || {
        Ok(std::fs::read_to_string(folder.join("Trip.md")).ok().filter(|it| !it.is_empty()))
    };
    let text = eventually("the export", read).await?;
    ensure!(text.contains("[Café](http://c.test/1)"), "{text}");
    Ok(())
}
