//! Monitors that people would leave on.

use agentic_tabs_e2e::Screen;
use anyhow::ensure;

use super::*;

#[tokio::test]
async fn time_and_ignored_text_are_no_news_and_a_row_is_one_line() -> Result<()> {
    let world = &World::start(Screen::Headless).await?;
    let watched = json!({
        "slug": "issues",
        "url": "http://shop.test/issues?token=abc123",
        "ignore": [r"\d+ views"],
        "addedOnly": true,
    });
    // Registering the same monitor again takes a reading at once.
    let show = async |numbers: &[u32], minutes: u32| {
        let row = |n| {
            format!(
                "<div class=issue style='display: flex'><div>#{n}</div><div><div>Leak {n}</div>
                 <div>opened {minutes} minutes ago</div></div></div>"
            )
        };
        let rows: String = numbers.iter().map(row).collect();
        let page = format!("<p>10:15:{minutes}</p><p>{minutes} views</p><div>{rows}</div>");
        world.fixtures.page("/issues", &page);
        let reply = world.agent.call("monitor_register", watched.clone()).await?;
        ensure!(reply.data["lastError"].is_null(), "{}", reply.text);
        Ok(())
    };
    show(&[7, 6], 10).await?;
    show(&[7, 6], 11).await?;
    show(&[7], 12).await?;
    show(&[8, 7], 13).await?;
    let found = events(&world.product, json!({})).await?;
    ensure!(found.len() == 1, "{}", json!(found));
    assert_eq!(found[0]["data"]["added"], json!(["#8 Leak 8 opened 13 minutes ago"]));

    world.product.configure("policy.preset = 'full'\nadapters.claude = true")?;
    let list = world.agent.call("monitor_list", json!({})).await?.text;
    ensure!(list.contains("issues?… for new lines") && !list.contains("abc123"), "{list}");
    ensure!(list.contains("may be closed or have moved: claude"), "{list}");

    let unsound = json!({"slug": "a", "url": "http://shop.test/", "ignore": ["("]});
    world.agent.fails("monitor_register", unsound, "INVALID_ARGUMENT").await?;
    let script = |code| json!({"id": "a", "domain": "shop.test", "code": code});
    let refusal = world.agent.fails("script_load", script("if (a {"), "INVALID_ARGUMENT").await?;
    ensure!(refusal.contains("does not parse"), "{refusal}");
    world.agent.call("script_load", script("const a = await 1; return a")).await.map(drop)
}
