//! Screenshots, `eval`, the logs, and how long the debugger stays.

use agentic_tabs_e2e::eventually;

use super::*;

checks!(
    a_screenshot_shows_the_hidden_tab,
    eval_is_bounded_and_passes_a_strict_policy,
    logs_are_filtered_and_hold_no_credentials
);
checks! { alone: an_idle_tab_loses_its_debugger }

/// The size of an inline screenshot, and the strongest colour at its centre or at `spot`.
pub(super) async fn look(
    site: &Site,
    mut args: Value,
    spot: Option<(u32, u32)>,
) -> Result<(u64, u64, String)> {
    args["inline"] = true.into();
    let image = site.agent.call("screenshot", args).await?.content[1].clone();
    ensure!(image["type"] == "image" && image["mimeType"] == "image/jpeg");
    let spot = spot.map_or("width / 2, height / 2".to_owned(), |(x, y)| format!("{x}, {y}"));
    let decode = format!(
        "const bitmap = await createImageBitmap(await (await fetch('data:image/jpeg;base64,' + {})).blob());
         const {{width, height}} = bitmap;
         const canvas = new OffscreenCanvas(width, height).getContext('2d');
         canvas.drawImage(bitmap, 0, 0);
         const pixel = canvas.getImageData({spot}, 1, 1).data;
         return [width, height, ['red', 'green', 'blue'].filter((_, at) => pixel[at] > 200).join()]",
        image["data"]
    );
    Ok(serde_json::from_value(site.chromium.probe(&decode).await?)?)
}

async fn a_screenshot_shows_the_hidden_tab(site: &Site) -> Result<()> {
    site.open("colours").await?;
    let (width, height, colour) = look(site, json!({}), None).await?;
    ensure!(colour == "blue" && width > height, "{width}x{height} {colour}");
    let whole = look(site, json!({"fullPage": true}), Some((20, 1980))).await?;
    ensure!(whole.1 == 2000 && whole.2 == "green", "{whole:?}");
    let element = look(site, json!({"target": "Green box"}), None).await?;
    ensure!(element == (200, 100, "green".into()), "{element:?}");

    let saved = site.agent.call("screenshot", json!({})).await?;
    let path = saved.data["path"].as_str().context("no path")?;
    ensure!(std::fs::read(path)?.starts_with(b"\xff\xd8") && saved.content[1].is_null());
    #[cfg(unix)]
    ensure!(std::os::unix::fs::MetadataExt::mode(&std::fs::metadata(path)?) & 0o777 == 0o600);
    Ok(std::fs::remove_file(path)?)
}

async fn eval_is_bounded_and_passes_a_strict_policy(site: &Site) -> Result<()> {
    site.product.configure("policy.preset = 'full'")?;
    site.open("strict").await?;
    site.run(click("Strict button")).await?;
    site.records.expect(&["click strict trusted"]).await?;
    for (code, result) in [
        ("document.title", "\"Strict\""),
        ("Promise.resolve(6 * 7)", "42"),
        (
            "const a = {set: new Set([await 1])}; a.self = a; return a",
            r#"{"set":[1],"self":"[circular]"}"#,
        ),
    ] {
        has(&site.run(step("eval", code)).await?, &[result])?;
    }
    has(&site.fails(step("eval", "missing()"), "COMMAND_FAILED").await?, &["ReferenceError"])?;
    for endless in ["for (;;);", "new Promise(() => {})"] {
        site.fails(briefly(step("eval", endless)), "TIMEOUT").await?;
    }
    let huge = site.run(step("eval", "Array.from({length: 1e6}, (_, n) => n)")).await?;
    ensure!(tokens(&huge) < 2100, "{} tokens", tokens(&huge));
    has(&huge, &["more characters are left out", "[0,1,2,"])
}

async fn logs_are_filtered_and_hold_no_credentials(site: &Site) -> Result<()> {
    site.open("logs").await?;
    site.run(json!([click("Call"), {"do": "wait_for", "state": "networkIdle"}])).await?;
    has(
        &site.run(json!({"do": "console"})).await?,
        &["info: loaded", "warning: running low", "broken handler"],
    )?;
    lacks(&site.run(json!({"do": "console", "level": "error"})).await?, &["running low"])?;

    let requests = site.run(json!({"do": "network", "headers": true})).await?;
    has(
        &requests,
        &["/pages/record.js", "200 GET http://shop.test/slow/0?page=2", "x-trace: seen"],
    )?;
    lacks(&requests, &["bearer-value", "cookie-value"])?;
    let failed = site.run(json!({"do": "network", "failed": true})).await?;
    has(&failed, &["404 GET http://shop.test/missing"])?;
    lacks(&failed, &["/slow/"])?;

    site.run(click("Flood")).await?;
    has(
        &site.run(step("console", "line")).await?,
        &["50 of 500 entries", "offset 50", "line 851", "line 900"],
    )
}

async fn an_idle_tab_loses_its_debugger(site: &Site) -> Result<()> {
    // Only the debugger's focus emulation makes a background page believe that it is visible.
    let is_attached = async || {
        let ask = "const target = {tabId: (await tab('http://idle.test/idle')).id};
            return (await chrome.scripting.executeScript({target, func: () => !document.hidden}))[0].result";
        anyhow::Ok(site.chromium.probe(ask).await? == true)
    };
    site.run(json!([step("open_tab", "http://idle.test/idle"), {"do": "release_tab"}])).await?;
    eventually("the release", async || Ok((!is_attached().await?).then_some(()))).await?;
    site.run(json!([{"do": "read"}, step("wait_for", "idle")])).await?;
    ensure!(!is_attached().await?, "reading should not attach the debugger");
    site.run(click("css=h1")).await?;
    ensure!(is_attached().await?);
    eventually("the debugger to detach", async || Ok((!is_attached().await?).then_some(()))).await
}
