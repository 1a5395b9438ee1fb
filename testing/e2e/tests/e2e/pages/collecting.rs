//! Virtual, endless and huge lists, and widgets from npm that hold data.

use super::seeing::{evaluate, take_file};
use super::*;

checks!(
    a_virtual_grid_is_in_order_counted_and_collected,
    lists_and_tables_are_collected_as_asked,
    a_grid_from_npm_is_read_edited_and_collected,
    an_editor_and_a_date_picker_from_npm_are_read_and_changed,
);

async fn collect(site: &Site, mut args: Value) -> Result<String> {
    (args["toFile"], args["timeoutMs"]) = (true.into(), 110_000.into());
    take_file(&site.agent.call("collect", args).await?)
}

/// Opens one of the widgets, and waits until it shows this text.
pub(super) async fn open_widget(site: &Site, widget: &str, text: &str) -> Result<()> {
    site.open_url(&format!("{}?{widget}", url("data"))).await?;
    site.run(json!({"do": "wait_for", "target": text, "timeoutMs": 60_000})).await.map(drop)
}

async fn held(site: &Site, widget: &str) -> Result<Value> {
    evaluate(site, &format!("{}?{widget}", url("data")), "held()").await
}

async fn a_virtual_grid_is_in_order_counted_and_collected(site: &Site) -> Result<()> {
    site.open("stock").await?;
    let scroll = |top| format!("{{ grid.scrollTop = {top}; grid.onscroll(); }}");
    evaluate(site, &url("stock"), &scroll(2000)).await?;
    evaluate(site, &url("stock"), &scroll(1940)).await?;
    let rows: String = (98..=108).map(|n| format!("| {n} | Part {n} |\n")).collect();
    has(&site.read(json!({})).await?, &[&format!("{rows}(4989 more rows are not drawn")])?;

    let all: String = (1..=5000).map(|n| format!("{n},Part {n}\n")).collect();
    let collected = collect(site, json!({"format": "csv"})).await?;
    ensure!(collected == all, "{} rows: {collected:.300}", collected.lines().count());
    ensure!(evaluate(site, &url("stock"), "grid.scrollTop").await? == 1940);

    let some = site.run(json!({"do": "collect", "target": "Stock", "until": "part 25"})).await?;
    has(&some, &["25 rows of the 5000", "[\"25\",\"Part 25\"]]"])?;
    has(&site.run(json!({"do": "collect", "limit": 30})).await?, &["30 rows", "raise limit"])
}

async fn lists_and_tables_are_collected_as_asked(site: &Site) -> Result<()> {
    site.open("stock").await?;
    let posts: Vec<Value> = (0..60).map(|n| json!([format!("Post {}", n % 20 / 2)])).collect();
    let feed = collect(site, json!({"target": "Feed"})).await?;
    ensure!(serde_json::from_str::<Value>(&feed)? == json!(posts), "{feed}");
    assert_eq!(
        collect(site, json!({"target": "Prices", "format": "csv"})).await?,
        "Item,Change,Note\nTea,-2,'=1+1\nTea,'+3,\"Ask, then pay\"\nSafe,0,\n"
    );
    site.fails(json!({"do": "collect", "limit": 200_001}), "INVALID_ARGUMENT").await?;

    site.open("lists").await?;
    let orders = collect(site, json!({"target": "css=[aria-label=Orders]", "limit": 100})).await?;
    let wanted: Vec<Value> = (0..100).map(|n| json!([format!("Order {n} Open")])).collect();
    ensure!(serde_json::from_str::<Value>(&orders)? == json!(wanted), "{orders}");
    has(&site.read(json!({})).await?, &["more rows are not drawn"])?;

    site.open_url("http://shop.test/plain").await?;
    has(&site.fails(briefly(json!({"do": "collect"})), "NOT_FOUND").await?, &["no table or list"])
}

async fn a_grid_from_npm_is_read_edited_and_collected(site: &Site) -> Result<()> {
    open_widget(site, "grid", "name-2").await?;
    has(&site.read(json!({})).await?, &["Name", "name-0", "name-1", "more rows are not drawn"])?;
    site.run(json!([
        {"do": "click", "target": "name-2", "count": 2, "timeoutMs": 60_000},
        {"do": "type", "target": "Input Editor", "value": "Kettle", "submit": true, "timeoutMs": 60_000},
        {"do": "wait_for", "value": "Kettle", "timeoutMs": 60_000},
    ]))
    .await?;
    let rows: Vec<String> = serde_json::from_value(held(site, "grid").await?)?;
    has(&rows[2], &["sku-2,Kettle,bay-2"])?;
    assert_eq!(
        collect(site, json!({"format": "csv"})).await?,
        format!("Sku,Name,Bay,Shelf,Count,Price,Origin,Note\n{}\n", rows.join("\n"))
    );
    Ok(())
}

async fn an_editor_and_a_date_picker_from_npm_are_read_and_changed(site: &Site) -> Result<()> {
    open_widget(site, "quill", "button \"bold\"").await?;
    has(&site.read(json!({})).await?, &[r#"= "The *parcel* is **very late**.\nCall Kim""#])?;
    let add = json!({"do": "type", "target": "css=.ql-editor", "value": " now", "append": true});
    site.run(json!([add, click("button \"bold\""), step("press", "!")])).await?;
    let ops = held(site, "quill").await?;
    assert_eq!(ops[4]["insert"], ".\nCall Kim now");
    assert_eq!(ops[5], json!({"insert": "!", "attributes": {"bold": true}}));
    has(&site.read(json!({})).await?, &["Call Kim now**!**"])?;

    open_widget(site, "flatpickr", "Day").await?;
    has(&site.read(json!({})).await?, &["= \"2031-03-01\""])?;
    site.run(json!([click("Day"), step("wait_for", "March 14, 2031")])).await?;
    let calendar = site.read(json!({})).await?;
    site.run(click(&ref_after(&calendar, "March 14, 2031")?)).await?;
    assert_eq!(held(site, "flatpickr").await?, "2031-03-14");
    Ok(())
}

#[tokio::test]
async fn a_huge_table_costs_what_is_asked_of_it() -> Result<()> {
    let site = &Site::start(Screen::Headless).await?;
    let rows: String = (0..12_000).map(|n| format!("<tr><td>Lot {n}x<td>ready")).collect();
    let page = format!(
        "<button onclick=\"document.title = 'Pressed'\">Top</button><table onclick=\"document.title = event.target.textContent\">{rows}</table>"
    );
    site.fixtures.page("/huge", &page);
    let tab = site.open_url("http://shop.test/huge").await?;
    let title = async || evaluate(site, "http://shop.test/huge", "document.title").await;
    let press = |target| json!({"do": "click", "target": target, "timeoutMs": 60_000});

    let start = site.read(json!({"maxTokens": 10_000})).await?;
    has(&start, &["Lot 299x", "(11650 rows are left out", "Lot 11999x"])?;
    has(&site.read(json!({"query": "lot 7777x"})).await?, &["| Lot 7777x | ready |"])?;
    site.run(press("Top")).await?;
    assert_eq!(title().await?, "Pressed");
    site.run(press("Lot 9001x")).await?;
    assert_eq!(title().await?, "Lot 9001x");

    let content = async |offset: usize| {
        let args = json!({"tabId": tab, "maxChars": 50, "offset": offset});
        anyhow::Ok(site.agent.call("get_tab_content", args).await?.text)
    };
    has(&content(0).await?, &["pass offset 50", "Lot 0x | ready"])?;
    has(&content(200_000).await?, &["pass offset 200050", "Lot 11"])?;
    let whole = take_file(&site.agent.call("read", json!({"toFile": true})).await?)?;
    assert_eq!(whole.matches("| ready |").count(), 12_000);
    Ok(())
}
