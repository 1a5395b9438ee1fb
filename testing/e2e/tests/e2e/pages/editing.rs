//! Editors that draw their own text, terminals, and edits of one phrase.

use super::*;

checks!(
    hidden_inputs_take_text,
    a_phrase_is_selected_and_replaced,
    editors_from_npm_hold_what_was_typed
);

const EDITORS: &str = "acting/editors";
const CODE: &str = "acting/code";

fn select_text(target: &str, phrase: &str) -> Value {
    json!({"do": "select_text", "target": target, "value": phrase})
}

fn replace(target: &str, find: &str, value: &str) -> Value {
    json!({"do": "replace_text", "target": target, "find": find, "value": value})
}

async fn hidden_inputs_take_text(site: &Site) -> Result<()> {
    site.open(EDITORS).await?;
    site.run(json!([
        {"do": "type", "target": "Query", "value": " + 2", "append": true},
        type_in("Formula", "y * 3"),
        {"do": "type", "target": "Formula", "value": " - 4", "append": true},
        replace("Formula", "3", "5"),
        {"do": "type", "target": "Command", "value": "pwd", "keys": true, "submit": true},
    ]))
    .await?;
    let texts = "[query, formula, log].map((shown) => shown.textContent).join('|')";
    site.expect_in(EDITORS, texts, "select 1 + 2|y * 5 - 4|> pwd\ndone\n> ").await?;

    has(&site.run(type_in("Query", "drop")).await?, &["kept its earlier text"])?;
    let shut = json!({"do": "type", "target": "Guest", "value": "Kim", "keys": true});
    has(&site.fails(shut, "COMMAND_FAILED").await?, &["The page disabled textbox \"Guest\""])
}

async fn a_phrase_is_selected_and_replaced(site: &Site) -> Result<()> {
    site.open(EDITORS).await?;
    has(&site.run(step("select_text", "include all")).await?, &["(selected: \"include all\")"])?;
    has(&site.run(select_text("Letter", "very late")).await?, &["(selected: \"very late\")"])?;
    lacks(&site.run(click("Bold")).await?, &["nothing else changed"])?;
    let bold =
        "[...letter.querySelectorAll('b')].map((b) => b.textContent).join('').replace(/\\s/, ' ')";
    site.expect_in(EDITORS, bold, "very late").await?;

    let mut second = replace("Letter", "parcel", "letter");
    has(&site.fails(second.clone(), "AMBIGUOUS").await?, &["2 times"])?;
    second["occurrence"] = 2.into();
    site.run(json!([
        second,
        replace("Memo", "Monday", "Friday"),
        replace("Memo", ", or on Mondays", ""),
        replace("Contact", "old", "new"),
    ]))
    .await?;
    let texts = "[letter.textContent.replace(/\\s/g, ' '), memo.value, contact.value].join('|')";
    let edited = "The parcel is very late. The letter is lost.|Meet on Friday.|kim@new.test";
    site.expect_in(EDITORS, texts, edited).await?;

    let typed = site.run(json!([select_text("Memo", "Friday"), type_in("Memo", "Monday")])).await?;
    has(&typed, &["only the selection"])?;
    site.expect_in(EDITORS, "memo.value", "Meet on Monday.").await?;

    site.fails(briefly(replace("Memo", "Sunday", "Friday")), "NOT_FOUND").await?;
    site.product.configure("policy.preset = 'full'")?;
    site.fails(select_text("Password", "hunter"), "SECRET_FIELD").await.map(drop)
}

async fn editors_from_npm_hold_what_was_typed(site: &Site) -> Result<()> {
    let show = |widget: &str| json!({"do": "navigate", "value": format!("{}?{widget}", url(CODE)), "timeoutMs": 100_000});
    let source = "if (a) {\n  call(\"b\");\n}";
    site.open_url("about:blank").await?;
    for widget in ["monaco", "monaco-textarea", "codemirror"] {
        let more = json!({"do": "type", "target": "Source", "value": " // end", "append": true});
        site.run(json!([show(widget), patiently(type_in("Source", source)), patiently(more)]))
            .await?;
        site.expect_in(CODE, "holds()", &format!("{source} // end")).await.context(widget)?;
        let replaced = site.run(patiently(replace("Source", "call", "run"))).await?;
        ensure!(!replaced.contains("not drawn"), "{widget} draws all three lines: {replaced}");
        site.expect_in(CODE, "holds()", "if (a) {\n  run(\"b\");\n} // end").await?;
        if widget == "monaco" {
            // The editor draws only the lines in view, and each phrase is outside them once.
            let long =
                |word: &str| format!("same\n{}{word}\nsame{}", ".\n".repeat(40), "\n.".repeat(40));
            let steps = [type_in("Source", &long("old")), replace("Source", "old", "new")];
            site.run(steps.map(patiently).into()).await?;
            site.fails(replace("Source", "same", "other"), "AMBIGUOUS").await?;
            site.expect_in(CODE, "holds()", &long("new")).await?;
        }
    }

    site.run(json!([
        show("quill"),
        patiently(replace("Source", "parcel", "letter")),
        select_text("Source", "late"),
        step("press", if cfg!(target_os = "macos") { "Meta+b" } else { "Control+b" }),
    ]))
    .await?;
    let delta = r#"[{"insert":"The letter is "},{"insert":"late","attributes":{"bold":true}},{"insert":"\n"}]"#;
    let held = site.value_in(CODE, "holds()").await?;
    let held: Value = serde_json::from_str(held.as_str().unwrap_or_default())?;
    ensure!(held == serde_json::from_str::<Value>(delta)?, "Quill holds {held}");

    let list = json!({"do": "type", "target": "Terminal input", "value": "ls -l", "submit": true});
    site.run(json!([show("xterm"), patiently(list)])).await?;
    site.expect_in(CODE, "holds()", "ls -l\r").await
}
