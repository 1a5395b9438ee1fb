//! The menus and comboboxes of two component libraries, checked through their own callbacks.

use super::landing::select;
use super::*;

checks!(material_ui_and_radix_take_each_choice);

const KITS: &str = "acting/kits";

async fn material_ui_and_radix_take_each_choice(site: &Site) -> Result<()> {
    let run = async |steps: Vec<Value>| site.run(steps.into_iter().map(patiently).collect()).await;
    site.open(KITS).await?;
    run(vec![
        select("Size", json!("Large")),
        select("Harbour", json!("Porto")),
        click("File"),
        click("Save"),
        select("Extras", json!("Ham")),
        step("press", "Escape"),
        select("Extras", json!(["Onion", "Olives"])),
        step("press", "Escape"),
    ])
    .await?;
    site.expect_in(KITS, "holds()", "size=Large port=Porto file=Save extras=Ham,Onion,Olives")
        .await?;
    has(
        &site.read(json!({})).await?,
        &["Size", "Large", "Ham, Olives, Onion", "Harbour", "Porto"],
    )?;

    run(vec![
        step("navigate", &format!("{}?radix", url(KITS))),
        select("Zone", json!("Zone 47")),
        click("View"),
        json!({"do": "check", "target": "Grid"}),
        click("View"),
        click("Export"),
        click("SVG"),
    ])
    .await?;
    site.expect_in(KITS, "holds()", "zone=Zone 47 grid=true export=SVG").await?;
    has(&site.read(json!({})).await?, &["combobox \"Zone\"", "Zone 47"])
}
