//! Plans of the sizes that people have. The pictures in the documentation are from here.

use super::*;

const TABS: [(&str, &str); 22] = [
    ("mail.test", "Inbox (3)"),
    ("calendar.test", "This week"),
    ("git.test", "Fix the retry loop · Pull request 412"),
    ("rail.test", "Lisbon to Porto, 14 May"),
    ("docs.test", "Select in tokio"),
    ("news.test", "The night trains are back"),
    ("kitchen.test", "Lemon and olive oil cake"),
    ("git.test", "Release 2.4 · Milestone"),
    ("hotels.test", "Rooms in Ribeira"),
    ("builds.test", "Nightly build passed"),
    ("docs.test", "Select in tokio"),
    ("maps.test", "Walking tour of Porto"),
    ("essays.test", "How to read a paper"),
    ("git.test", "Flaky upload test · Issue 398"),
    ("weather.test", "Porto, ten days"),
    ("kitchen.test", "Weeknight dal"),
    ("news.test", "The night trains are back"),
    ("docs.test", "Write-ahead logging"),
    ("rail.test", "Lisbon to Porto, 14 May"),
    ("essays.test", "In praise of small tools"),
    ("git.test", "Speed up the parser · Pull request 415"),
    ("hotels.test", "Guest house by the river"),
];

fn address(site: &str, title: &str) -> String {
    let path = title.to_lowercase().replace(|c: char| !c.is_ascii_alphanumeric(), " ");
    format!("{site}/{}", path.split_whitespace().collect::<Vec<_>>().join("-"))
}

fn categories() -> Value {
    json!({"categories": [
        {"name": "Work", "color": "blue", "domains": ["git.test", "docs.test", "builds.test"]},
        {"name": "Porto trip", "color": "green", "domains": ["rail.test", "hotels.test", "maps.test", "weather.test"]},
        {"name": "Reading", "color": "purple", "domains": ["news.test", "essays.test"]},
        {"name": "Recipes", "color": "orange", "domains": ["kitchen.test"]},
    ]})
}

/// A site's initial on a colour of its own.
fn icon(site: &str) -> String {
    let hue = site.bytes().map(u32::from).sum::<u32>() * 47 % 360;
    let initial = site[..1].to_uppercase();
    format!(
        "<svg xmlns='http://www.w3.org/2000/svg' width='32' height='32'><rect width='32' height='32' rx='7' fill='hsl({hue},65%25,42%25)'/>\
         <text x='16' y='24' text-anchor='middle' font-size='22' font-weight='bold' font-family='sans-serif' fill='white'>{initial}</text></svg>"
    )
}

async fn three_windows() -> Result<World> {
    let world = World::crowded(Screen::Headless).await?;
    let mut tabs = Vec::new();
    for (site, title) in TABS {
        let address = address(site, title);
        let html = format!(
            r#"<title>{title}</title><link rel=icon href="data:image/svg+xml,{}">"#,
            icon(site)
        );
        world.fixtures.page(&address[site.len()..], &html);
        tabs.push(Tab { pinned: tabs.len() < 2, ..Tab::at(&address) });
    }
    let windows = [tabs[..10].to_vec(), tabs[10..16].to_vec(), tabs[16..].to_vec()];
    world.chromium.build(&windows).await.map(|()| world)
}

#[tokio::test]
async fn the_panel_has_the_sites_icons_and_asks_no_site_for_them() -> Result<()> {
    let World { agent, chromium, fixtures, .. } = &three_windows().await?;
    let panel = chromium.open_ui("panel.html").await?;
    panel.present(380, 720).await?;
    fixtures.take_visits();
    agent.call("plan_organization", categories()).await?;
    panel.reach("Apply").await?;
    let pictures = "new Set(await Promise.all([...document.querySelectorAll('.after .icon')]
        .map(async ({src}) => new Uint8Array(await (await fetch(src)).arrayBuffer()).join())))";
    // Twelve sites, each with its own.
    panel.until(&format!("{pictures}.size === 12")).await?;
    panel.eval("document.activeElement.blur(); scrollTo(0, 0)").await?;
    panel.expect_accessible("panel-1").await?;
    panel.press("Apply").await?;
    panel.press("Park Recipes").await?;
    panel.reach("Resume Recipes").await?;
    panel.press("Dismiss").await?;
    panel.eval("document.activeElement.blur(); scrollTo(0, 0)").await?;
    panel.expect_accessible("panel-2").await?;
    panel.fill("Search open", "on").await?;
    panel.shows("Kept in Recipes").await?;
    panel.expect_accessible("panel-3").await?;
    assert_eq!(fixtures.take_visits(), [""; 0]);
    Ok(())
}

#[tokio::test]
async fn small_and_large_plans_are_drawn_whole() -> Result<()> {
    let dashboard = Dashboard::open(three_windows().await?).await?;
    let (page, World { chromium, product, .. }) = (&dashboard.page, &dashboard.world);
    let agent = product.agent("assistant", "organizer").await?;
    product.configure("policy.require_approval = true")?;

    let plan = agent.call("plan_organization", categories()).await?.data;
    let person = async {
        page.shows("Waiting for you").await?;
        page.present(1280, 880).await?;
        page.shows("19 tabs in 1 window, 4 groups").await?;
        page.eval("document.activeElement.blur()").await?;
        page.expect_accessible("dashboard").await?;
        page.present(400, 800).await?;
        page.expect_accessible("narrow").await?;
        page.present(1280, 800).await?;
        page.press("Decline").await
    };
    let apply = agent.fails("apply_organization", json!({"planId": plan["planId"]}), "DENIED");
    tokio::try_join!(apply, person)?;

    let more = (0..278).map(|n| format!("http://{}/page-{}", TABS[2 + n * 7 % 20].0, n % 260));
    let more = json!(more.collect::<Vec<_>>());
    chromium.probe(&format!("await fill((await chrome.windows.create({{url: 'about:blank', focused: false}})).id, {more}.map(url => ({{url, asleep: true}})))")).await?;
    agent.call("plan_organization", categories()).await?;
    page.shows("301 tabs in 4 windows").await?;
    page.until("document.querySelectorAll('.before .chip').length > 23").await?;
    let count = async |selector| {
        Ok::<_, anyhow::Error>(dashboard.texts(selector).await?.as_array().map(Vec::len))
    };
    assert_eq!(
        (count(".before .chip").await?, count(".after .chip").await?),
        (Some(301), Some(280))
    );
    page.fill("Find a tab", "weeknight").await?;
    page.until("document.querySelector('.found')").await?;
    assert_eq!(dashboard.texts(".after .orange .found").await?, json!(["Weeknight dal"]));
    page.expect_accessible("large").await
}
