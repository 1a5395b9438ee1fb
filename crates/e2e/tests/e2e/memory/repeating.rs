//! `repeat`

use super::*;

pub(super) async fn a_list_is_paged_through(site: &Site) -> Result<()> {
    for page in 1..=4 {
        let next = format!("<a href=/list/{}>Next</a>", page + 1);
        let rows = format!("<main>Row {page}a, row {page}b. {}</main>", "word ".repeat(30));
        site.fixtures.page(&format!("/list/{page}"), &(rows + if page < 4 { &next } else { "" }));
    }
    let open = step("open_tab", "http://list.test/list/1");
    let next = ref_after(&site.run(open.clone()).await?, "Next")?;
    let read = json!({"do": "extract_text", "target": "css=main"});
    let (steps, until) = (json!([read, click(&next)]), json!({"target": next, "state": "hidden"}));
    let repeat = json!({"do": "repeat", "steps": steps, "until": until});
    let dry = site.call("do", json!({"steps": repeat, "dryRun": true})).await?;
    has(&dry, &["Would act on link \"Next\""])?;

    let whole = ["4 rounds, until the condition held", "Row 1a", "Row 2a", "Row 3a", "Row 4a"];
    has(&site.run(repeat).await?, &whole)?;
    has(&site.run(step("map_save", "all rows")).await?, &["2 steps"])?;
    has(&site.run(step("flow_run", "all rows")).await?, &whole)?;

    // A condition that holds at once does not take the place of the step that it came before.
    let waits =
        json!({"do": "repeat", "steps": step("wait_for", "Never"), "until": {"text": "Row"}});
    site.run(json!([open, waits, step("map_save", "at once")])).await?;
    let saved: Value = serde_json::from_str(&site.export("http://list.test").await?)?;
    let repeat = &saved["apps"][0]["flows"][1]["steps"][1];
    ensure!(repeat["steps"][0]["text"] == "Never" && repeat["until"]["text"] == "Row", "{saved}");

    // A run that is cut short loses nothing, and the same call goes on from there.
    let steps = json!([read, click("Next")]);
    let small = json!({"do": "repeat", "steps": steps, "times": 3, "maxTokens": 100});
    has(&site.run(json!([open, small])).await?, &["1 round, and no more fit", "Row 1a"])?;
    let once = site.call("repeat", json!({"steps": steps, "times": 1})).await?;
    has(&once, &["1 round, as asked", "Row 2a"])?;
    let steps = json!([read, {"do": "click", "target": "Next", "timeoutMs": 300}]);
    let failed =
        site.agent.fails("repeat", json!({"steps": steps, "times": 9}), "NOT_FOUND").await?;
    has(&failed, &["In round 2", "Row 4a", "Round 1", "Row 3a"])?;

    let nested = json!({"do": "repeat", "times": 2, "steps": read});
    for (args, code) in [
        (json!({"steps": read}), "INVALID_ARGUMENT"),
        (json!({"steps": read, "times": 101}), "LIMIT_EXCEEDED"),
        (json!({"steps": nested, "times": 2}), "INVALID_ARGUMENT"),
        (json!({"steps": read, "until": {"txet": "End"}}), "INVALID_ARGUMENT"),
    ] {
        site.agent.fails("repeat", args, code).await?;
    }
    Ok(())
}
