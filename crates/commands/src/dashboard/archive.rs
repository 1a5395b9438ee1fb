//! History and stashes.

use agentic_tabs_engine::{Context, clock, invalid, matching, text};
use agentic_tabs_exchange as exchange;
use agentic_tabs_protocol::Fault;
use agentic_tabs_protocol::calls::dashboard::{
    OperationCard, ShowClosed, ShowStash, ShowStashes, StashCard, TabList,
};
use agentic_tabs_protocol::calls::panel::ImportStash;
use agentic_tabs_store::{Entry, ItemId, OperationId, StashItem};
use data_encoding::BASE64;
use serde_json::{Value, json};

use super::MAX_ROWS;
use super::headline::{Headline, headline, who};
use super::tabs::{MAX_TABS, chip, list, tab_chip};
use crate::run::run;

pub(super) fn history(cx: &Context) -> Result<Vec<OperationCard>, Fault> {
    let browsers = cx.store(|store| store.browsers())?;
    let card = |entry: Entry| {
        let Headline { text, takes_back } = headline(cx, &entry)?;
        let browser = browsers.iter().find(|browser| browser.id == entry.browser);
        Ok(OperationCard {
            id: entry.id.0,
            at: clock::timestamp(entry.started_at),
            headline: text,
            client: who(&entry.client),
            browser: browser.map(|browser| browser.name.clone()),
            state: entry.state.to_string(),
            closed_count: entry.closed,
            takes_back,
            undone: entry.undone_by.is_some(),
        })
    };
    cx.store(|store| store.entries(None, MAX_ROWS))?.into_iter().map(card).collect()
}

pub(super) fn closed(cx: &Context, ask: &ShowClosed) -> Result<TabList, Fault> {
    let record = cx.store(|store| store.record(OperationId(ask.operation)))?;
    let closed = record.before.tabs().filter(|tab| record.closed.contains(&tab.id));
    Ok(list(closed.map(tab_chip), MAX_TABS))
}

pub(super) fn stashes(cx: &Context, ask: &ShowStashes) -> Result<Vec<StashCard>, Fault> {
    let query = matching::fold(ask.query.trim());
    let mut cards = Vec::new();
    for stash in cx.store(|store| store.stashes())? {
        let match_count = match matching::has_words(&stash.name, "", &query) {
            true => None,
            false => Some(matching(cx, &stash.name, &query)?.len()),
        };
        cards.extend((match_count != Some(0)).then(|| StashCard {
            name: stash.name,
            saved_at: clock::timestamp(stash.saved_at),
            note: stash.note,
            tab_count: stash.count,
            match_count,
        }));
    }
    Ok(cards)
}

pub(super) fn stash(cx: &Context, ask: &ShowStash) -> Result<TabList, Fault> {
    let tabs = matching(cx, &ask.name, &matching::fold(ask.query.trim()))?;
    let chips =
        tabs.iter().map(|(id, StashItem { tab, .. })| chip(id.0 as u32, &tab.title, &tab.url));
    Ok(list(chips, ask.limit.min(MAX_TABS)))
}

fn matching(cx: &Context, name: &str, query: &str) -> Result<Vec<(ItemId, StashItem)>, Fault> {
    let mut items = cx.store(|store| store.stash_items(name))?;
    items.retain(|(_, StashItem { tab, .. })| matching::has_words(&tab.title, &tab.url, query));
    Ok(items)
}

/// The file is read here, where its encoding and its line numbers are still known.
pub(super) async fn import(cx: &Context, file: ImportStash) -> Result<String, Fault> {
    let refuse =
        |why: String| invalid(&format!("Nothing was imported: {}.", text::shorten(&why, 600)));
    let bytes = BASE64.decode(file.base64.as_bytes()).map_err(|error| refuse(error.to_string()))?;
    let exchange::Imported { mut sheet, problems, .. } =
        exchange::import(&bytes).map_err(|error| refuse(error.to_string()))?;
    let left_out = |problem: &exchange::Problem| {
        format!("Left out {}", text::shorten(&problem.to_string(), 200))
    };
    let problems = text::some_of(&problems.iter().map(left_out).collect::<Vec<_>>(), 20, "\n");
    if sheet.tabs.is_empty() {
        return Err(refuse("it has no link that can be opened".into()).and(problems));
    }
    sheet.name = sheet.name.or(Some(file.name));
    let args = json!({"text": exchange::export(&sheet, exchange::Format::Json)});
    let outcome = run(cx, "stash_import", &args.to_string()).await?;
    let imported: Value = serde_json::from_str(outcome.data.get()).unwrap_or_default();
    let known =
        imported["alreadyStashedCount"].as_u64().map(|n| format!(" It had {n} of them already."));
    let (tabs, name) =
        (text::count(sheet.tabs.len(), "tab"), imported["name"].as_str().unwrap_or_default());
    let notice = format!(
        "Imported {tabs} into {}.{}\n{problems}",
        text::quoted(name),
        known.unwrap_or_default()
    );
    Ok(notice.trim_end().to_owned())
}
