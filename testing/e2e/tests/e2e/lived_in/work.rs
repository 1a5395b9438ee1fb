//! What counts as work, and so stays open and loaded.

use agentic_tabs_e2e::{Tab, World, urls, windows};
use anyhow::Result;
use serde_json::json;

use super::{DRAFT, Hold, after_home, column, layout, sleepers, start, verified};

async fn has_draft(world: &World, text: &str) -> Result<bool> {
    Ok(world.chromium.pages().await?.to_string().contains(text))
}

#[tokio::test]
async fn a_frozen_draft_is_neither_discarded_nor_cleaned_up() -> Result<()> {
    let world = start(&windows(&[&["home.test/"]])).await?;
    let World { agent, chromium, product, .. } = &world;
    agent.call("open_tab", json!({"url": DRAFT})).await?;
    chromium.type_in(DRAFT, "textarea", "half a thought").await?;
    let tab = agent.tab_id(DRAFT).await?;
    agent.call("release_tab", json!({"tabId": tab})).await?;

    for (input, reason) in [("debugger", "unsaved"), ("page-events", "frozen")] {
        product.configure(&format!("[pages]\ninput = '{input}'"))?;
        chromium.freeze(DRAFT).await?;
        let update = agent.call("update_tabs", json!({"tabId": tab, "discard": true})).await?.data;
        assert_eq!(
            (&update["stillAwake"], column(&update["skippedTabs"], "reason")),
            (&json!([tab]), vec![reason])
        );
        chromium.freeze(DRAFT).await?;
        let cleanup = agent.call("cleanup_tabs", json!({})).await?.data;
        assert_eq!(column(&cleanup["closes"][0]["skippedTabs"], "reason"), [reason]);
        let close = agent.call("close_tabs", json!({"tabIds": [tab]})).await?.data;
        assert_eq!(close["closedCount"], 0);
    }
    chromium.probe(&format!("await activate('{DRAFT}')")).await?;
    assert_eq!(
        chromium
            .attach(DRAFT)
            .await?
            .eval("return document.querySelector('textarea').value")
            .await?,
        "half a thought"
    );
    Ok(())
}

#[tokio::test]
async fn clean_frozen_tabs_close_and_are_read_without_coming_to_the_front() -> Result<()> {
    let folded = |address: String| Tab::at(&address).grouped("Old", "cyan", true);
    let pages = (0..16).map(|n| folded(format!("old.test/{}/cold", n.max(2))));
    let world = start(&after_home(pages.collect())).await?;
    let World { agent, chromium, fixtures, product } = &world;
    chromium
        .probe("globalThis.shown = 0; chrome.tabs.onActivated.addListener(() => shown++)")
        .await?;
    chromium.freeze("/cold").await?;
    fixtures.take_visits();

    product.configure("[pages]\ninput = 'page-events'")?;
    let plan = agent.call("plan_organization", json!({})).await?;
    assert!(plan.data["duplicateCount"] == 0 && plan.text.contains("frozen"), "{}", plan.text);
    product.configure("")?;
    let tab = agent.tab_id("http://old.test/9/cold").await?;
    let read = agent.call("get_tab_content", json!({"tabId": tab, "wake": true})).await?.text;
    assert!(read.contains("A page of old.test"), "{read}");

    assert_eq!(agent.call("plan_organization", json!({})).await?.data["duplicateCount"], 2);
    assert_eq!(world.organize(json!({})).await?.data["closedCount"], 2);
    chromium.freeze("/cold").await?;
    let saved = verified(&world, "stash_save", json!({"name": "Old", "group": "Old"})).await?.data;
    assert_eq!(saved["savedCount"], 14);
    assert_eq!(urls(&chromium.strip().await?), ["http://home.test/"]);
    assert_eq!((chromium.probe("return shown").await?, fixtures.take_visits()), (json!(0), vec![]));
    Ok(())
}

#[tokio::test]
async fn a_draft_is_never_the_copy_on_the_web_or_in_a_file() -> Result<()> {
    let file = format!("file://{}/fixtures/lived-in/draft.html", env!("CARGO_MANIFEST_DIR"));
    let world = start(&windows(&[&["home.test/", &file, DRAFT]])).await?;
    let World { agent, chromium, .. } = &world;
    for (url, text) in [(&*file, "on disk"), (DRAFT, "on the web")] {
        chromium.type_in(url, "textarea", text).await?;
        let (draft, copy) = (agent.tab_id(url).await?, json!({"url": url, "index": 0}));
        chromium.probe(&format!("await loaded((await chrome.tabs.create({copy})).id)")).await?;
        let listing = agent.call("list_tabs", json!({})).await?.data;
        let tabs = listing["windows"][0]["tabs"].as_array().unwrap();
        assert!(tabs.iter().all(|tab| tab["tabId"] != draft || tab["duplicateOf"].is_null()));
    }
    assert_eq!(world.organize(json!({})).await?.data["closedCount"], 2);
    assert!(has_draft(&world, "on disk").await? && has_draft(&world, "on the web").await?);
    agent.fails("read", json!({"tabId": agent.tab_id(&file).await?}), "PAGE_PROTECTED").await?;
    Ok(())
}

#[tokio::test]
async fn what_a_person_entered_is_work_and_what_a_script_set_is_not() -> Result<()> {
    let editors = [
        ("code.html?", "#view", "x"),
        ("prefilled.html?", "#day", "x"),
        ("libraries.html?quill", ".ql-editor", "x"),
        ("libraries.html?flatpickr", "input", ""),
        ("libraries.html?grid", ".ag-cell[col-id=item]", "x\r"),
        ("steps.html?next", "main input", "Ann\r"),
        ("steps.html?search", "main input", "Ann\r"),
    ];
    let url = |site: &str, page: &str| format!("http://{site}.test/lived-in/{page}");
    let tabs = ["used", "untouched"]
        .into_iter()
        .flat_map(|site| editors.map(|(page, ..)| Tab::at(&url(site, page))));
    let world = start(&after_home(tabs.collect())).await?;
    let World { agent, chromium, .. } = &world;
    for (page, selector, text) in editors {
        chromium.type_in(&url("used", page), selector, text).await?;
    }
    for site in ["used", "untouched"] {
        chromium.type_in(&url(site, "steps.html?search"), "[type=search]", "help").await?;
    }
    let picker = chromium.attach(&url("used", editors[3].0)).await?;
    picker.click("input").await?;
    picker.until("document.querySelector('.flatpickr-calendar.open')").await?;
    picker.click(".flatpickr-day[aria-label='March 12, 2031']").await?;
    picker.detach().await?;

    let used = agent.call("close_tabs", json!({"domain": "used.test"})).await?;
    assert_eq!(column(&used.data["skippedTabs"], "reason"), ["unsaved"; 7], "{}", used.text);
    let untouched = verified(&world, "close_tabs", json!({"domain": "untouched.test"})).await?;
    assert_eq!(untouched.data["closedCount"], 7, "{}", untouched.text);
    assert_eq!(urls(&chromium.strip().await?).len(), 8);
    Ok(())
}

#[tokio::test]
async fn a_label_that_says_saved_counts_only_if_something_was() -> Result<()> {
    let pages =
        ["", "?local", "?remote"].map(|query| format!("notes.test/lived-in/notes.html{query}"));
    let world = start(&after_home(pages.iter().map(|page| Tab::at(page)).collect())).await?;
    // The first text is part of what the second page stores.
    for (page, text) in pages.iter().zip(["x", "xy", "z"]) {
        world.chromium.type_in(page, "textarea", text).await?;
    }
    world.chromium.attach("?remote").await?.shows("All changes saved").await?;
    verified(&world, "close_tabs", json!({"domain": "notes.test"})).await?;
    assert_eq!(layout(&world).await?, [format!("home.test/ {}", pages[0])]);
    Ok(())
}

#[tokio::test]
async fn a_page_that_answered_a_post_is_no_copy_and_closes_only_with_a_warning() -> Result<()> {
    let book = |city| format!("rail.test/lived-in/booking.html?{city}");
    let world =
        start(&windows(&[&["home.test/", &book("Porto"), &book("Faro"), &book("Faro")]])).await?;
    let World { agent, chromium, .. } = &world;
    chromium.probe("await until(async () => (await chrome.tabs.query({title: 'Ticket *', status: 'complete'})).length === 3)").await?;
    chromium.stop_worker().await?;
    assert_eq!(world.organize(json!({"duplicates": "likely"})).await?.data["closedCount"], 0);
    let by_domain = agent.call("close_tabs", json!({"domain": "rail.test"})).await?.data;
    assert_eq!(column(&by_domain["skippedTabs"], "reason"), ["notRestorable"; 3]);

    let porto = agent.tab_id("http://rail.test/ticket").await?;
    let closed = agent.call("close_tabs", json!({"tabIds": [porto]})).await?;
    assert!(closed.text.starts_with("Warning: no undo"), "{}", closed.text);
    let undone = agent.call("undo", json!({})).await?.data;
    assert_eq!(
        (&undone["verified"], column(&undone["missing"], "url")),
        (&json!(false), vec!["http://rail.test/ticket"])
    );

    // Of tabs that are older than the install, only the titles are known.
    chromium.open_beside("http://home.test/", &format!("http://{}", book("Braga"))).await?;
    chromium
        .probe("await until(async () => (await chrome.tabs.query({title: 'Ticket Braga'})).length)")
        .await?;
    let worker = chromium.attach("/background.js").await?;
    worker.eval("await chrome.storage.session.remove(Object.keys(await chrome.storage.session.get()).filter((name) => name.startsWith('methods:')))").await?;
    worker.detach().await?;
    chromium.stop_worker().await?;
    let plan = agent.call("plan_organization", json!({})).await?;
    assert!(
        column(&plan.data["duplicates"], "title").iter().all(|title| *title == "Ticket Faro"),
        "{}",
        plan.text
    );
    assert_eq!(plan.data["duplicateCount"], 1, "{}", plan.text);
    Ok(())
}

#[tokio::test]
async fn a_stash_closes_nothing_that_cannot_come_back() -> Result<()> {
    let data = Tab { url: "data:text/html,<title>Note</title>".into(), ..Tab::default() };
    let world = start(&after_home(vec![data.clone(), Tab::at("a.test/1")])).await?;
    let ids = [world.agent.tab_id(&data.url).await?, world.agent.tab_id("http://a.test/1").await?];
    let saved = verified(&world, "stash_save", json!({"name": "Later", "tabIds": ids})).await?.data;
    assert_eq!(
        (&saved["savedCount"], column(&saved["skippedTabs"], "reason")),
        (&json!(1), vec!["notRestorable"])
    );
    assert_eq!(layout(&world).await?, [format!("home.test/ {}", data.url)]);
    Ok(())
}

#[tokio::test]
async fn a_tab_that_the_person_takes_up_during_a_restore_is_theirs() -> Result<()> {
    let world =
        start(&after_home([vec![Tab::at(DRAFT)], sleepers("mail.test", 23)].concat())).await?;
    let World { agent, chromium, .. } = &world;
    // The undo takes out what its save filed, so the restore needs a stash of its own.
    agent
        .call("stash_save", json!({"name": "Mail", "domain": "mail.test", "close": false}))
        .await?;
    verified(&world, "stash_save", json!({"name": "Undone", "domain": "mail.test"})).await?;
    for (command, args) in [("undo", json!({})), ("stash_restore", json!({"name": "Mail"}))] {
        let show = async |url: &str| chromium.probe(&format!("await activate('{url}')")).await;
        let types = async || {
            show(DRAFT).await?;
            chromium.probe(&format!("await until(async () => (await chrome.tabs.query({{url: '{DRAFT}', status: 'complete'}})).length)")).await?;
            chromium.type_in("//mail.test/lived-in/draft.html", "textarea", command).await?;
            show("http://home.test/").await.map(drop)
        };
        let reply = Hold::at(chromium, "tabs.create", 10)
            .await?
            .during(agent.call(command, args), types)
            .await?;
        assert_eq!(reply.data["verified"], true, "{}", reply.text);
        assert!(has_draft(&world, command).await?);
        let all = json!({"domain": "mail.test", "allowUnsaved": true});
        verified(&world, "close_tabs", all).await?;
    }
    Ok(())
}

#[tokio::test]
async fn a_discard_passes_over_what_the_browser_or_the_person_got_to_first() -> Result<()> {
    let pages = ["home.test/", "a.test/1", "a.test/2", "a.test/3", "a.test/4"];
    let world = start(&windows(&[&pages])).await?;
    let World { agent, chromium, .. } = &world;
    let mut ids = Vec::new();
    for page in &pages[1..] {
        ids.push(agent.tab_id(&format!("http://{page}")).await?);
    }
    let meanwhile = "await chrome.tabs.discard((await tab('http://a.test/2')).id);
        await activate('http://a.test/3')";
    let discard = agent.call("update_tabs", json!({"tabIds": ids, "discard": true}));
    let hold = Hold::at(chromium, "tabs.discard", 1).await?;
    let reply =
        hold.during(discard, async || chromium.probe(meanwhile).await.map(drop)).await?.data;
    assert_eq!((&reply["verified"], &reply["stillAwake"]), (&json!(true), &json!([ids[2]])));
    let asleep: Vec<bool> = chromium.strip().await?[0].tabs.iter().map(|tab| tab.asleep).collect();
    assert_eq!(asleep, [false, true, true, false, true]);
    Ok(())
}
