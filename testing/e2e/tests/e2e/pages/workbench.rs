//! Markup of the kinds that Gitea and JupyterLab use, which says less than it shows.

use super::landing::select;
use super::*;

checks!(
    a_read_has_what_the_markup_only_hints_at,
    actions_land_without_roles_to_go_by,
    closed_menus_are_not_the_main_list
);

const PAGE: &str = "acting/workbench";

async fn a_read_has_what_the_markup_only_hints_at(site: &Site) -> Result<()> {
    site.open(PAGE).await?;
    let outline = site.read(json!({"maxTokens": 3000})).await?;
    for piece in [
        "icon \"Close notes.txt\" [e",
        "clickable \"plan.md\" [e",
        "Saved the file",
        "(a canvas; screenshot shows it)",
        "link \"Kim Lee\" [e",
        "link \"edited now\" [e",
        r#"= "a = 1\n\nb = 2""#,
        "\nfirst()\n\nlast()\n",
    ] {
        has(&outline, &[piece])?;
    }
    has(&outline, &[&format!("[{}] checked", ref_after(&outline, "\"bug\"")?)])?;
    lacks(&outline, &["Folded away", "Another panel", "clickable ["])?;
    lacks(&site.read(json!({"mode": "text"})).await?, &["Another panel"])?;

    site.run(click("Edit label")).await?;
    has(&site.read(json!({})).await?, &["Keep label", "(behind the dialog)", "notes.txt"])
}

async fn actions_land_without_roles_to_go_by(site: &Site) -> Result<()> {
    site.open(PAGE).await?;
    site.fails(click("notes.txt"), "AMBIGUOUS").await?;
    has(&site.fails(briefly(select("Kim", json!("Mute"))), "NOT_FOUND").await?, &["No list is"])?;
    site.run(json!([
        click("Close notes.txt"),
        click("treeitem \"Assets\""),
        select("Template", json!("Library")),
        select("Topics", json!(["rust", "browser"])),
        {"do": "drag", "target": "Fix the roof", "to": "Closed"},
    ]))
    .await?;
    site.records.expect(&["closed", "tree Assets", "topic rust", "topic browser"]).await?;
    site.expect_in(PAGE, "document.querySelector('select').value", "Library").await?;
    let column = "document.querySelector('.card').parentNode.previousSibling.textContent";
    site.expect_in(PAGE, column, "Closed").await
}

async fn closed_menus_are_not_the_main_list(site: &Site) -> Result<()> {
    site.open("acting/issues").await?;
    let rows = site.agent.call("collect", json!({})).await?.text;
    has(&rows, &["Roof needs mending", "Door", "Gate"])
}
