//! A flow acts on what its parameters name, and fails when its job was not done.

use super::*;

checks!(a_flow_picks_by_title_and_takes_no_loose_match, a_flow_fails_when_its_job_is_not_done);

fn open(host: &str, page: &str) -> Value {
    step("open_tab", &format!("http://{host}/pages/acting/{page}.html"))
}

fn replay(name: &str, value: &str) -> Value {
    json!({"name": name, "params": {"X": value}})
}

async fn a_flow_picks_by_title_and_takes_no_loose_match(site: &Site) -> Result<()> {
    let start = open("tags.test", "parts");
    site.run(json!([start, click("Tags"), click("link \"urgent\""), click("Snooze")])).await?;
    site.call("map_save", json!({"name": "tag", "params": {"X": "urgent"}})).await?;
    site.records.expect(&["tag urgent", "tool Snooze"]).await?;
    for tag in ["billing", "urgent"] {
        site.call("flow_run", replay("tag", tag)).await?;
        site.records.expect(&[&format!("tag {tag}"), "tool Snooze"]).await?;
    }

    let written = json!([start, click("Tags"), click("link \"<X>\"")]);
    site.call("map_save", json!({"name": "written tag", "steps": written})).await?;
    site.call("flow_run", replay("written tag", "waiting")).await?;
    site.records.expect(&["tag waiting"]).await?;
    for (name, reason) in [("tag", "Nothing on the page"), ("written tag", "no loose match")] {
        let mut loose = replay(name, "invoice");
        loose["timeoutMs"] = 2000.into();
        has(&site.agent.fails("flow_run", loose, "NOT_FOUND").await?, &[reason])?;
    }
    lacks(&site.records.take().join("\n"), &["tag billing"])
}

async fn a_flow_fails_when_its_job_is_not_done(site: &Site) -> Result<()> {
    let start = open("invite.test", "forms");
    site.run(json!([start, type_in("Address", "kim@shop.test"), click("Invite")])).await?;
    let expect = json!({"text": "Invited kim@shop.test", "timeoutMs": 1000});
    let save = json!({"name": "invite", "params": {"X": "kim@shop.test"}, "expect": expect});
    has(&site.call("map_save", save).await?, &["4 steps"])?;
    has(&site.call("flow_run", replay("invite", "ada@shop.test")).await?, &["All 4 steps ran"])?;

    let blocked = site.agent.fails("flow_run", replay("invite", "ada"), "COMMAND_FAILED").await?;
    has(&blocked, &["Step 3 of 4", "The form was not sent", "textbox \"Address\""])?;
    let unmet =
        site.agent.fails("flow_run", replay("invite", "taken@shop.test"), "TIMEOUT").await?;
    has(&unmet, &["Step 4 of 4", "\"Invited taken@shop.test\" is not on the page"])?;

    let steps = json!([start, {"do": "type", "target": "Voucher", "value": "<X>", "submit": true}]);
    site.call("map_save", json!({"name": "redeem", "steps": steps})).await?;
    site.call("flow_run", replay("redeem", "SPRING")).await?;
    let marked = site.agent.fails("flow_run", replay("redeem", "S"), "COMMAND_FAILED").await?;
    has(&marked, &["The form was not sent", "textbox \"Voucher\""])?;

    let vague = json!({"name": "redeem", "steps": steps, "expect": {"text": "a", "url": "b"}});
    has(&site.agent.fails("map_save", vague, "INVALID_ARGUMENT").await?, &["Wait for one thing"])
}
