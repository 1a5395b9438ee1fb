//! A read says what a person sees.

use agentic_tabs_e2e::Reply;

use super::*;

checks!(
    styled_split_and_unspoken_text_is_read_once,
    editors_give_their_text_and_icons_have_refs,
    a_reply_keeps_its_controls_and_the_order_of_the_page,
);

/// The value of `expression` in the last tab whose address starts with `url`.
pub(super) async fn evaluate(site: &Site, url: &str, expression: &str) -> Result<Value> {
    let ask = format!(
        "const {{id}} = (await chrome.tabs.query({{}})).findLast((tab) => tab.url.startsWith('{url}'));
         const injection = {{target: {{tabId: id}}, world: 'MAIN', func: () => {expression}}};
         return (await chrome.scripting.executeScript(injection))[0].result"
    );
    site.chromium.probe(&ask).await
}

/// What a command wrote to a file, which only its owner may read.
pub(super) fn take_file(Reply { text, .. }: &Reply) -> Result<String> {
    let path = text.split_whitespace().find(|word| word.contains("agentic-tabs-"));
    let path = path.with_context(|| format!("no path in {text}"))?.trim_end_matches([',', '.']);
    #[cfg(unix)]
    ensure!(std::os::unix::fs::MetadataExt::mode(&std::fs::metadata(path)?) & 0o077 == 0);
    let text = std::fs::read_to_string(path)?;
    std::fs::remove_file(path)?;
    Ok(text)
}

fn has_once(text: &str, pieces: &[&str]) -> Result<()> {
    pieces.iter().try_for_each(|piece| {
        ensure!(text.matches(piece).count() == 1, "{piece:?} should be once in:\n{text}");
        Ok(())
    })
}

async fn styled_split_and_unspoken_text_is_read_once(site: &Site) -> Result<()> {
    let tab = site.open("seen").await?;
    let outline = site.read(json!({})).await?;
    let plain = site.read(json!({"mode": "text"})).await?;
    let content = site.agent.call("get_tab_content", json!({"tabId": tab})).await?.text;
    for text in [&outline, &plain, &content] {
        has(
            text,
            &[
                "41 | - |   retries = 3",
                "41 | + |   retries = 5",
                "\nCosts $20\nStep 5 Rinse\nStep 6 Dry\n",
                "while busy:\n    if  late:\n        break\nrest()\n",
                "Take 3/4 of 10^6 or √(x+1) grams.\nThen \\pi r^2 is left.\nSale of teapots, un",
                "42",
                "4.8",
                "Shown label",
                "Only for the eyes",
            ],
        )?;
        lacks(text, &["unseen", "\u{e90a}"])?;
    }
    has(&plain, &["unbreakable"])?;
    has(&outline, &["button \"Like\"", "Now $7.50\n", "button \"Shut\""])?;
    has_once(&outline, &["Draft", "Archive", "Spam"])
}

async fn editors_give_their_text_and_icons_have_refs(site: &Site) -> Result<()> {
    site.open("drawn").await?;
    let page = site.read(json!({})).await?;
    has(
        &page,
        &[
            "textbox \"Covered\"",
            r#"= "let a = 1\n  + 2""#,
            "textbox \"Context\"",
            "= \"let b = 3\"",
            "= \"Sent, sent and **sent** *again*.\"",
            "textbox \"Essay\"",
            "It ended.",
            "From Ada icon \"star\" [e",
            "(guessed) icon \"trash\" [e",
            "icon \"green",
            "button \"italic\" [e",
            "(guessed)",
            "button \"Undo\" [e",
            "link \"printer\" [e",
        ],
    )?;
    has_once(&page, &["let a", "let b", "It began well"])?;
    lacks(&page, &["avatar"])?;
    has(&site.read(json!({"mode": "controls"})).await?, &["= \"It began well."])?;
    site.run(json!([click("icon \"trash\""), click(&ref_after(&page, "navy")?)])).await?;
    site.records.expect(&["hit trash", "hit navy"]).await
}

async fn a_reply_keeps_its_controls_and_the_order_of_the_page(site: &Site) -> Result<()> {
    let terms: String =
        (0..40).map(|n| format!("<p>Term {n} binds both of the parties for a year.")).collect();
    let page = format!(
        "<h1>Terms</h1>
         <button onclick=\"rest.hidden = false; blank.remove()\">Unfold</button><input id=blank>
         <div id=rest hidden>{terms}<p><button>Agree</button></div>"
    );
    site.fixtures.page("/terms", &page);
    let footer = "<footer style='position: fixed; bottom: 0'>Small print</footer>";
    let signed = format!("<h1>Deal</h1>{terms}<p><button>Sign</button></p>{footer}");
    site.fixtures.page("/deal", &signed);

    site.open_url("http://shop.test/terms").await?;
    let unfolded = site.run(click("Unfold")).await?;
    has(&unfolded, &["Term 0", "button \"Agree\"", "more changed lines", "(gone: blank)"])?;
    site.open_url("http://shop.test/deal").await?;
    let reloaded = site.run(json!({"do": "reload"})).await?;
    has(&reloaded, &["# Deal", "Term 0", "button \"Sign\"", "more lines"])?;
    lacks(reloaded.split("Term 0").next().unwrap_or_default(), &["Small print"])
}
