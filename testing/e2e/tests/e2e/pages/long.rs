//! Pages so long that a first read skims them, and that later scans pass over their far parts.

use super::seeing::take_file;
use super::*;

checks!(
    a_first_read_gives_what_a_whole_scan_would,
    a_cursor_goes_on_from_a_skim,
    an_action_reports_what_changed_far_from_the_view,
    a_kept_scan_of_a_real_page_equals_a_fresh_one,
);

const VEC: &str = "http://rust.test/docs/std/vec/struct.Vec.html";

/// Loads `url` as the person would, so that nothing has scanned it.
async fn load_unseen(site: &Site, url: &str) -> Result<()> {
    let start = format!("{}?unseen", super::url("outline"));
    site.open_url(&start).await?;
    let page = site.chromium.attach(&start).await?;
    page.send("Page.navigate", json!({"url": url})).await?;
    page.until(&format!("location.href === '{url}' && document.readyState === 'complete'")).await?;
    page.detach().await
}

async fn in_page(site: &Site, url: &str, code: &str) -> Result<()> {
    let page = site.chromium.attach(url).await?;
    page.eval(code).await?;
    page.detach().await
}

/// A reply's lines, up to the count of headings, in which a whole scan counts each line of one.
fn shown(reply: &str) -> Vec<&str> {
    reply.lines().skip(1).take_while(|line| !line.ends_with("more headings)")).collect()
}

/// What a reply's first line has between two marks.
fn in_header<'a>(reply: &'a str, before: &str, after: &str) -> Option<&'a str> {
    Some(reply.lines().next()?.rsplit_once(after)?.0.rsplit_once(before)?.1)
}

fn cursor_of(reply: &str) -> Option<&str> {
    in_header(reply, "cursor ", ")")
}

async fn a_first_read_gives_what_a_whole_scan_would(site: &Site) -> Result<()> {
    let long = url("long");
    for address in [&long, &format!("{long}#chapter140"), &format!("{long}#chapter299"), VEC] {
        load_unseen(site, address).await?;
        let skim = site.read(json!({})).await?;
        let section = ref_after(&skim, "further sections")?;
        has(&site.read(json!({"target": section})).await?, &["<untrusted>\n#"])?;
        let whole = site.read(json!({})).await?;
        assert_eq!(shown(&skim), shown(&whole));
        let guess: f64 = in_header(&skim, "(about ", " more").context("no estimate")?.parse()?;
        let exact: f64 = in_header(&whole, "(", " more").context("no count")?.parse()?;
        ensure!((guess / exact - 1.0).abs() < 0.3, "{address}: about {guess} of {exact} lines");
        site.reset().await?;
    }

    load_unseen(site, &long).await?;
    let first = site.read(json!({})).await?;
    has(&first, &["Signed in with", "button \"Accept cookies\"", "## Chapter 20"])?;
    lacks(&first, &["hunter2", "Folded"])?;
    // The other one is at the far end.
    site.fails(click("Print"), "AMBIGUOUS").await?;
    has(&site.run(click(&ref_after(&first, "\"Print\"")?)).await?, &["Printed the top."])?;

    site.reset().await?;

    // The far row has the same name, which a skim takes to be this row's alone.
    load_unseen(site, &long).await?;
    let delete = ref_after(&site.read(json!({})).await?, "order 1001")?;
    in_page(site, &long, "document.querySelector('li').remove()").await?;
    site.fails(click(&delete), "NOT_FOUND").await?;

    // A counter is right only if every step before it was seen.
    load_unseen(site, &format!("{long}?counted#chapter140")).await?;
    has(&site.read(json!({})).await?, &["141: Chapter 140"])
}

async fn a_cursor_goes_on_from_a_skim(site: &Site) -> Result<()> {
    let address = format!("{}#chapter140", url("long"));
    load_unseen(site, &address).await?;
    let mut reply = site.read(json!({"maxTokens": 300})).await?;
    has(&reply, &["(about "])?;
    let mut items = Vec::new();
    loop {
        lacks(&reply, &["has changed"])?;
        items.extend(reply.lines().filter(|line| line.starts_with("- Item")).map(str::to_owned));
        let Some(cursor) = cursor_of(&reply) else { break };
        reply = site.read(json!({"cursor": cursor, "maxTokens": 8000})).await?;
    }
    let chapters = (140..300).chain(0..140);
    let all: Vec<_> =
        chapters.flat_map(|n| (0..8).map(move |i| format!("- Item {n}.{i}"))).collect();
    assert_eq!(items, all);
    site.reset().await?;

    load_unseen(site, &address).await?;
    let first = site.read(json!({})).await?;
    let cursor = cursor_of(&first).context("no cursor")?;
    in_page(site, &address, "text140.textContent = 'Edited meanwhile.'").await?;
    let next = site.read(json!({"cursor": cursor})).await?;
    has(&next, &["the page has changed", "Edited meanwhile.", "Text 145."])?;
    lacks(&next, &["Item 140.0"])?;
    site.run(step("navigate", &url("outline"))).await?;
    has(&site.agent.fails("read", json!({"cursor": cursor}), "NOT_FOUND").await?, &["has left"])
}

async fn an_action_reports_what_changed_far_from_the_view(site: &Site) -> Result<()> {
    site.open("long").await?;
    for (control, change) in [
        ("Rewrite", "Rewritten far below."),
        ("Calculate", "= \"42\""),
        ("Insert", "Inserted here."),
        ("Tips", "A far tip."),
        ("Tips", "(gone: A far tip.)"),
        ("No prices", "(gone: A far price.)"),
        ("Toasts", "A toast from far below."),
        ("Brief", "(gone: A far aside.)"),
        ("Drop", "(gone: Chapter 200; Text 200.; Item 200.0 and 7 more lines)"),
    ] {
        let reply = site.run(click(control)).await?;
        has(&reply, &[change])?;
        lacks(&reply, &["Item 1", "hunter2", "more changed"])?;
    }
    in_page(site, &url("long"), "text270.textContent = 'Edited by the person.'").await?;
    has(&site.read(json!({"query": "edited person"})).await?, &["Edited by the person."])
}

async fn a_kept_scan_of_a_real_page_equals_a_fresh_one(site: &Site) -> Result<()> {
    let whole = async || -> Result<String> {
        take_file(&site.agent.call("extract_text", json!({"toFile": true})).await?)
    };
    site.open_url(VEC).await?;
    let before = whole().await?;
    let fold = "for (const [at, part] of [...document.querySelectorAll('details')].entries()) {
        if (at % 7 === 6) part.open = !part.open;
    }
    scrollTo(0, 30000)";
    in_page(site, VEC, fold).await?;
    let kept = whole().await?;
    site.agent.call("release_tab", json!({})).await?;
    ensure!(kept != before, "folding changed nothing");
    ensure!(kept == whole().await?, "the kept scan differs from a fresh one");
    Ok(())
}
