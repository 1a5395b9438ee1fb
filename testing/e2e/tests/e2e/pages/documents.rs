//! JSON and PDFs, which the browser shows in viewers of its own.

use agentic_tabs_e2e::Product;
use axum::Router;
use axum::http::header::CONTENT_TYPE;
use axum::routing::get;

use super::seeing::take_file;
use super::*;

/// A PDF with a page for each text.
fn pdf(pages: &[String]) -> String {
    let kids: String = (0..pages.len()).map(|at| format!("{} 0 R ", 4 + 2 * at)).collect();
    let mut objects = vec![
        "<< /Type /Catalog /Pages 2 0 R >>".to_owned(),
        format!("<< /Type /Pages /Count {} /Kids [{kids}] >>", pages.len()),
        "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>".to_owned(),
    ];
    for text in pages {
        let lines: String = text.lines().map(|line| format!("({line}) Tj T* ")).collect();
        let stream = format!("BT /F1 12 Tf 16 TL 50 700 Td {lines}ET");
        objects.push(format!(
            "<< /Type /Page /Parent 2 0 R /MediaBox [0 0 600 800] /Contents {} 0 R \
             /Resources << /Font << /F1 3 0 R >> >> >>",
            objects.len() + 2
        ));
        objects.push(format!("<< /Length {} >>\nstream\n{stream}\nendstream", stream.len()));
    }
    let (mut file, mut table) = ("%PDF-1.4\n".to_owned(), "0000000000 65535 f \n".to_owned());
    for (number, object) in (1..).zip(&objects) {
        table += &format!("{:010} 00000 n \n", file.len());
        file += &format!("{number} 0 obj\n{object}\nendobj\n");
    }
    let (size, start) = (objects.len() + 1, file.len());
    format!(
        "{file}xref\n0 {size}\n{table}trailer\n<< /Size {size} /Root 1 0 R >>\nstartxref\n{start}\n%%EOF"
    )
}

#[tokio::test]
async fn json_is_unaltered_and_a_pdf_is_read_by_page_and_by_query() -> Result<()> {
    let order = |id| json!({"id": id, "note": format!("Paid. Ships  soon. Box{id} is Ok")});
    let orders = json!({"orders": (0..200).map(order).collect::<Vec<_>>()}).to_string();
    let mut pages: Vec<String> = (1..=20).map(|n| format!("Chapter {n}\nNothing new.")).collect();
    pages[16] = "Chapter 17\nThe valve opens at nine bar.".to_owned();
    pages[17].clear();
    let serve = |kind: &'static str, body: String| get(([(CONTENT_TYPE, kind)], body));
    let routes = Router::new()
        .route("/orders.json", serve("application/json", orders.clone()))
        .route("/manual.pdf", serve("application/pdf", pdf(&pages)))
        .route("/broken.pdf", serve("application/pdf", "%PDF-1.4\nno more".to_owned()));
    let world = World::start_with(Product::new()?, Screen::Headed, routes, &[]).await?;
    let site = &Site { world, records: Records::default() };

    site.open_url("http://shop.test/orders.json").await?;
    has(&site.read(json!({"maxTokens": 20_000})).await?, &[&format!("\n{orders}\n")])?;
    assert_eq!(take_file(&site.agent.call("read", json!({"toFile": true})).await?)?, orders);
    let found = site.read(json!({"query": "Box150"})).await?;
    has(&found, &["Ships  soon. Box150 is Ok"])?;
    lacks(&found, &["Box10 "])?;

    let tab = site.open_url("http://shop.test/manual.pdf").await?;
    let whole = site.read(json!({})).await?;
    has(&whole, &["## Page 1\nChapter 1\nNothing new.\n## Page 2", "## Page 18\n(no text"])?;
    for args in [json!({"query": "valve"}), json!({"target": "Page 17"}), json!({"target": "bar"})]
    {
        let page = site.read(args).await?;
        has(&page, &["## Page 17", "The valve opens at nine bar."])?;
        lacks(&page, &["Chapter 3"])?;
    }
    let content = site.agent.call("get_tab_content", json!({"tabId": tab, "query": "valve"}));
    has(&content.await?.text, &["Page 17", "nine bar"])?;

    site.open_url("http://shop.test/broken.pdf").await?;
    has(&site.agent.fails("read", json!({}), "COMMAND_FAILED").await?, &["it is damaged"])
}
