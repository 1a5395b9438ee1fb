//! Outlines, budgets, frames and refs.

use super::*;

checks!(
    an_outline_keeps_shape_and_leaves_out_what_is_hidden,
    a_cursor_reaches_every_line_within_the_budget,
    frames_and_shadow_roots_are_one_page,
    refs_follow_their_row_or_fail,
    only_refs_of_long_gone_elements_are_forgotten
);

async fn an_outline_keeps_shape_and_leaves_out_what_is_hidden(site: &Site) -> Result<()> {
    site.open("outline").await?;
    let outline = site.read(json!({})).await?;
    has(
        &outline,
        &[
            "<untrusted>",
            "# Fruit shop\nFresh every day, see the link \"terms\" [e",
            "Text like (e1) is only text.",
            "- Apples\n  1. Braeburn\n  2. Cox\n- Pears",
            "| Fruit | Origin | Price |\n| Apple | | 1.20 |",
            "textbox \"Name\"",
            "= \"Kim\" required",
            "checkbox \"Gift wrap\"",
            "checked",
            "combobox \"Size\"",
            "= \"Large\" (Small | Large)",
            "button \"Pay\"",
            "disabled",
            "clickable \"Open the card\" [e",
            "clickable \"More\" [e",
        ],
    )?;
    lacks(&outline, &["unseen", "Are you sure?"])?;
    ensure!(site.read(json!({})).await? == outline, "refs changed between reads");

    lacks(&site.read(json!({"mode": "controls"})).await?, &["Braeburn"])?;
    let section = site.run(json!({"do": "extract_text", "target": "heading \"Prices\""})).await?;
    has(&section, &["| Pear | Kent | 1.50 |"])?;
    lacks(&section, &["Fruit shop", "Gift wrap"])?;
    let found = site.agent.call("find", json!({"target": "pay"})).await?;
    has(&found.text, &[&format!("button \"Pay\" [{}]", ref_after(&outline, "\"Pay\"")?)])?;
    ensure!(found.data["elements"][0]["signals"]["testId"] == "pay");
    has(
        &site.run(json!({"do": "get_state"})).await?,
        &["Outline", "debugger attached", "Viewport"],
    )?;

    site.run(click("Empty basket")).await?;
    has(
        &site.run(json!({"do": "snapshot"})).await?,
        &["dialog \"Are you sure?\"", "Keep it", "# Fruit shop"],
    )
}

async fn a_cursor_reaches_every_line_within_the_budget(site: &Site) -> Result<()> {
    let scripts = [
        "Plain words about the weather and the sea.",
        "今天天气很好，我们一起去公园散步吧。",
        "Съешь ещё этих мягких булок 👩‍👩‍👧 🦀",
        "aGVsbG8gd29ybGQ/Pz8+Pj4= 9f86d081884c7d659a2f",
        "tarelino sopamide nalicote rimaseto",
    ];
    let lines = (0..150)
        .map(|n| format!("<p>Line{n}: {} <a href=#{n}>more</a>", scripts[n % scripts.len()]));
    let html = format!("{}<p>{}<p>The end", lines.collect::<String>(), "𝔘".repeat(700));
    site.fixtures.page("/long", &html);
    site.open_url("http://shop.test/long").await?;
    site.run(json!({"do": "scroll", "pixels": 2000})).await?;

    let mut whole = String::new();
    let mut cursor = String::new();
    loop {
        let page = site.read(json!({"maxTokens": 400, "cursor": cursor})).await?;
        ensure!(tokens(&page) <= 400, "{} tokens:\n{page}", tokens(&page));
        ensure!(
            !whole.is_empty() || !page.contains("Line0:"),
            "the first read should start at the view"
        );
        whole += &page;
        let Some((_, rest)) = page.split_once("cursor ") else { break };
        cursor = rest.split(')').next().unwrap_or_default().to_owned();
    }
    for n in 0..150 {
        ensure!(whole.matches(&format!("Line{n}:")).count() == 1, "line {n} should come once");
    }
    ensure!(whole.matches('𝔘').count() == 700 && whole.contains("The end"));
    site.agent.fails("read", json!({"cursor": "c0-1"}), "NOT_FOUND").await.map(drop)
}

async fn frames_and_shadow_roots_are_one_page(site: &Site) -> Result<()> {
    site.open("frames").await?;
    site.run(json!({"do": "wait_for", "state": "load"})).await?;
    has(
        &site.read(json!({})).await?,
        &[
            "button \"Same origin\"",
            "button \"In an open root\"",
            "button \"Slotted in a closed root\"",
            "iframe \"Middle\"\nMiddle text",
            "iframe \"Inner\"\ntextbox \"Inner field\"",
        ],
    )?;
    let reply = site
        .run(json!([
            click("Same origin"),
            click("In an open root"),
            click("Slotted in a closed root"),
            type_in("Closed field", "shut"),
            click("css=#middle"),
            type_in("Inner field", "deep down"),
            click("Inner button"),
        ]))
        .await?;
    has(&reply, &["Inner done"])?;
    site.records
        .expect(&[
            "click same trusted",
            "click opened trusted",
            "closed root click",
            "closed root shut",
            "click middle trusted",
            "input deep deep down",
            "click inner trusted",
        ])
        .await
}

async fn refs_follow_their_row_or_fail(site: &Site) -> Result<()> {
    site.open("rows").await?;
    let outline = site.read(json!({})).await?;
    let delete = |name: &str| ref_after(&outline, name).map(|found| click(&found));
    has(&site.fails(click("Delete"), "AMBIGUOUS").await?, &["near \"Apollo\"", "near \"Dune\""])?;

    // Each deletion shifts the remaining names up through the same elements.
    site.run(json!([delete("Apollo")?, delete("Borealis")?])).await?;
    site.records.expect(&["delete Apollo", "delete Borealis"]).await?;
    has(&site.fails(delete("Apollo")?, "NOT_FOUND").await?, &["Candidates", "near \"Cirrus\""])?;
    site.run(json!([click("Rebuild"), delete("Cirrus")?])).await?;
    site.records.expect(&["delete Cirrus"]).await?;
    site.fails(json!([click("Blur"), delete("Dune")?]), "NOT_FOUND").await?;

    site.run(json!({"do": "reload"})).await?;
    has(&site.fails(delete("Dune")?, "NOT_FOUND").await?, &["a page that the tab has left"])?;
    lacks(&site.all_records().await?, &["delete"])
}

async fn only_refs_of_long_gone_elements_are_forgotten(site: &Site) -> Result<()> {
    let draw = "n++; list.innerHTML = [...Array(100).keys()].map(k => `<a href=#>Item ${n} ${k}</a>`).join(' ')";
    let page =
        format!("<button onclick=\"{draw}\">Next</button><p id=list></p><script>n = 0</script>");
    site.fixtures.page("/redrawn", &page);
    site.open_url("http://shop.test/redrawn").await?;
    let next = ref_after(&site.read(json!({})).await?, "Next")?;
    let mut firsts = Vec::new();
    for round in 1..=8 {
        site.run(click(&next)).await?;
        let read = site.read(json!({"maxTokens": 6000})).await?;
        firsts.push(ref_after(&read, &format!("Item {round} 0"))?);
    }
    let fails = async |at: usize| {
        let step = json!({"steps": briefly(click(&firsts[at]))});
        anyhow::Ok(site.agent.try_call("do", step).await?.text)
    };
    has(&fails(6).await?, &["Item 7 0"])?;
    let forgotten = fails(0).await?;
    has(&forgotten, &["is not a ref"])?;
    lacks(&forgotten, &["Item 1 0"])
}
