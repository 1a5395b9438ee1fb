//! What the popup and the side panel show beside the browser's own tabs.

use agentic_tabs_engine::{Browser, Context, Which, text};
use agentic_tabs_protocol::Fault;
use agentic_tabs_protocol::calls::dashboard::BrowserCard;
use agentic_tabs_protocol::calls::panel::{
    IdentifyTab, Overview, ProjectCard, ShowAdvice, ShowOverview, TabAdvice, Undoable,
};
use agentic_tabs_store::{Definition, State};

use super::agents;
use super::headline::headline;

pub(super) fn show(cx: &Context, ShowOverview { browser }: &ShowOverview) -> Overview {
    let (own, others): (Vec<_>, Vec<_>) =
        cx.browsers().all().into_iter().partition(|it| it.info.id == *browser);
    let card = |other: Browser| BrowserCard {
        id: other.info.id.clone(),
        name: other.name.clone(),
        connected: true,
        paused: other.info.paused,
    };
    Overview {
        broken_settings: cx.broken_settings.as_ref().map(ToString::to_string),
        // An unreadable database must not look like a hub that is gone.
        undo: undoable(cx, browser).unwrap_or_default(),
        agents: agents::activities(cx, own.first()),
        has_met_agent: agents::has_met_one(cx),
        auto_file: cx.settings.organize.auto_file,
        saves_sessions: cx.settings.sessions.record,
        others: others.into_iter().map(card).collect(),
    }
}

/// The latest call in force, named by its last step.
fn undoable(cx: &Context, browser: &str) -> Result<Option<Undoable>, Fault> {
    let Some(entry) = cx.store(|store| store.latest_to_undo(Some(browser)))? else {
        return Ok(None);
    };
    let mut steps = cx.store(|store| store.in_force_of_call(entry.call()))?;
    steps.retain(|step| step.id != entry.id && step.browser == browser && step.undo_of.is_none());
    let mut headline = headline(cx, &entry)?.text;
    if !steps.is_empty() {
        headline += &format!(", with {}", text::count(steps.len(), "more change"));
    }
    if matches!(entry.state, State::Stopped | State::Interrupted) {
        headline = format!("Stopped part-way: {headline}");
    }
    Ok(Some(Undoable { operation: entry.id.0, headline }))
}

async fn browser(cx: &Context, id: &str) -> Result<Browser, Fault> {
    cx.browsers().one(Which { name: Some(id), ..Which::default() }).await
}

pub(super) async fn advise(cx: &Context, ask: ShowAdvice) -> Result<TabAdvice, Fault> {
    agentic_tabs_organizer::advise(cx, &browser(cx, &ask.browser).await?, ask.suggest).await
}

pub(super) async fn identify(cx: &Context, ask: IdentifyTab) -> Result<u32, Fault> {
    let browser = browser(cx, &ask.browser).await?;
    browser.ids_of(&[ask.tab])?;
    Ok(browser.id(ask.tab).0)
}

pub(super) fn projects(cx: &Context) -> Result<Vec<ProjectCard>, Fault> {
    let (projects, stashes) = cx.store(|store| Ok((store.projects()?, store.stashes()?)))?;
    let card = |(_, Definition { name, color, domains, keywords, note, .. })| {
        let stash = stashes.iter().find(|stash| stash.name.eq_ignore_ascii_case(&name));
        let parked_count = stash.map_or(0, |stash| stash.count);
        ProjectCard { name, color, note, domains, keywords, parked_count }
    };
    Ok(projects.into_iter().map(card).collect())
}
