//! An action lands on what was named or fails, and its reply tells what came of it.

use super::*;

checks!(
    part_of_an_element_is_clicked_where_it_is,
    custom_lists_are_chosen_from,
    a_card_lands_in_the_column_named,
    check_ends_in_the_state_asked_for,
    a_reply_tells_of_looks_and_parting_messages,
    a_reply_waits_for_what_unfolds
);
checks! { alone: a_download_from_a_new_tab_is_reported }

impl Site {
    /// The value of an expression in the fixture page `page`, as the page's own scripts see it.
    pub(super) async fn value_in(&self, page: &str, expression: &str) -> Result<Value> {
        let ask = format!(
            "const {{id}} = (await chrome.tabs.query({{url: '{}*'}})).at(-1);
             const func = () => ({expression});
             return (await chrome.scripting.executeScript({{target: {{tabId: id}}, world: 'MAIN', func}}))[0].result",
            url(page)
        );
        self.chromium.probe(&ask).await
    }

    pub(super) async fn expect_in(&self, page: &str, expression: &str, wanted: &str) -> Result<()> {
        let value = self.value_in(page, expression).await?;
        ensure!(value == wanted, "{expression} is {value}, and should be {wanted:?}");
        Ok(())
    }
}

pub(super) fn select(target: &str, options: Value) -> Value {
    json!({"do": "select", "target": target, "value": options})
}

fn check(target: &str) -> Value {
    json!({"do": "check", "target": target})
}

async fn part_of_an_element_is_clicked_where_it_is(site: &Site) -> Result<()> {
    site.open("acting/parts").await?;
    let steps = json!([click("Oslo"), click("Snooze"), click("Tags"), click("link \"urgent\"")]);
    lacks(&site.run(steps).await?, &["only part of"])?;
    site.records.expect(&["town Oslo", "tool Snooze", "tag urgent"]).await?;

    let loose = site.run(click("link \"invoice\"")).await?;
    has(&loose, &["\"invoice\" is only part of link \"billing About an invoice\" [e"])?;
    site.records.expect(&["tag billing"]).await
}

async fn custom_lists_are_chosen_from(site: &Site) -> Result<()> {
    site.open("acting/parts").await?;
    site.run(json!([select("Tags", json!("urgent")), select("Queue", json!("Support"))])).await?;
    site.records.expect(&["tag urgent", "queue Support"]).await?;

    let mut two = select("Tags", json!(["billing", "spam"]));
    two["timeoutMs"] = 2000.into();
    has(&site.fails(two, "NOT_FOUND").await?, &["Chose \"billing\"", "no option \"spam\""])?;
    site.records.expect(&["tag billing"]).await?;
    let mut ignored = select("Plan", json!("Team"));
    ignored["timeoutMs"] = 1000.into();
    has(&site.fails(ignored, "COMMAND_FAILED").await?, &["did not take \"Team\""])?;
    let undone = site.fails(select("Seats", json!("Three")), "COMMAND_FAILED").await?;
    has(&undone, &["did not keep the choice, and shows \"Two\""])
}

async fn a_card_lands_in_the_column_named(site: &Site) -> Result<()> {
    let drag = |target: &str, to: &str| json!({"do": "drag", "target": target, "to": to});
    for query in ["", "?pointer"] {
        site.open_url(&(url("acting/board") + query)).await?;
        site.run(drag("Paint", "Doing")).await?;
        site.expect_in("acting/board", "board()", "Sand||Paint|Drill|").await?;
        site.run(drag("Paint", "heading \"Review\"")).await?;
        site.expect_in("acting/board", "board()", "Sand|||Drill+Paint|").await?;

        let mut refused = drag("Sand", "heading \"Frozen\"");
        refused["timeoutMs"] = 2000.into();
        has(&site.fails(refused, "COMMAND_FAILED").await?, &["did not land", "under \"Ideas\""])?;
        site.expect_in("acting/board", "board()", "Sand|||Drill+Paint|").await?;
        site.run(json!({"do": "close_tab"})).await?;
    }
    Ok(())
}

async fn check_ends_in_the_state_asked_for(site: &Site) -> Result<()> {
    site.open("acting/toggles").await?;
    site.run(json!([check("Three states"), check("Focus first"), check("Redrawn")])).await?;
    let states = "[cycle, shy, redrawn.firstChild].map((box) => box.ariaChecked).join()";
    site.expect_in("acting/toggles", states, "true,true,true").await?;
    for target in ["Stuck", "Refused"] {
        let mut step = check(target);
        step["timeoutMs"] = 1000.into();
        has(&site.fails(step, "COMMAND_FAILED").await?, &["is unchecked"])?;
    }
    Ok(())
}

async fn a_download_from_a_new_tab_is_reported(site: &Site) -> Result<()> {
    site.open("acting/outcomes").await?;
    for target in ["Export in a tab", "Export in a window"] {
        let reply =
            site.agent.call("download", json!({"target": target, "timeoutMs": 30_000})).await?;
        let path = reply.data["downloads"][0]["path"].as_str();
        let path = path.with_context(|| format!("no path in:\n{}", reply.text))?;
        ensure!(std::fs::read_to_string(path)? == "id,sum\n1,20");
        std::fs::remove_file(path)?;
    }
    Ok(())
}

async fn a_reply_tells_of_looks_and_parting_messages(site: &Site) -> Result<()> {
    site.open("acting/outcomes").await?;
    has(&site.run(click("Idle")).await?, &["nothing else changed"])?;
    has(&site.run(click("Pin")).await?, &["only the look changed"])?;
    for leaving in [click("Pay"), step("navigate", &url("outline"))] {
        let steps =
            json!([step("navigate", &url("acting/outcomes")), click("Apply coupon"), leaving]);
        has(&site.run(steps).await?, &["before leaving: Your coupon has expired", "# Fruit shop"])?;
    }

    // The first step's alert comes with an answer from the server, while another request hangs.
    let page = "<input aria-label=Code><p role=alert id=warning></p><button>Next</button><script>
        onchange = () => fetch('/slow/0').then(() => { warning.textContent = 'Unknown code'; fetch('/never') });
        </script><select aria-label=Kind><option>A<option>B</select>";
    site.fixtures.page("/late", page);
    site.open_url("http://shop.test/late").await?;
    let steps = json!([select("Kind", json!("B")), click("Next")]);
    has(&site.run(steps).await?, &["1. select", "alert: Unknown code"])
}

async fn a_reply_waits_for_what_unfolds(site: &Site) -> Result<()> {
    site.open("acting/outcomes").await?;
    has(&site.run(click("Shipping")).await?, &["Rates are final"])?;
    has(&site.run(click("Returns")).await?, &["Thirty days"])?;
    has(&site.run(type_in("Town", "Tro")).await?, &["Tromsø"])
}
