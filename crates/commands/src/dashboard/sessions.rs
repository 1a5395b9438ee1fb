//! Saved sessions.

use agentic_tabs_engine::{Context, clock};
use agentic_tabs_organizer::Session;
use agentic_tabs_protocol::Fault;
use agentic_tabs_protocol::calls::dashboard::{
    SavedSessions, SessionCard, ShowSession, TabChip, TabRun,
};
use agentic_tabs_store::SavedTab;

use super::MAX_ROWS;
use super::tabs::{MAX_TABS, chip, list};

pub(super) fn show(cx: &Context) -> Result<SavedSessions, Fault> {
    let card = |session: &Session| SessionCard {
        id: session.id,
        at: clock::timestamp(session.at),
        reason: session.reason().to_owned(),
        tab_count: session.tab_count,
    };
    Ok(SavedSessions {
        recording: cx.settings.sessions.record,
        retention_days: cx.settings.history.retention_days.get(),
        sessions: Session::all(cx)?.iter().take(MAX_ROWS as usize).map(card).collect(),
    })
}

pub(super) fn draw(cx: &Context, ask: &ShowSession) -> Result<Vec<Vec<TabRun>>, Fault> {
    let tabs: Vec<(u32, SavedTab)> = (1..).zip(Session::find(cx, ask.id)?.tabs(cx)?).collect();
    let run = |tabs: &[(u32, SavedTab)]| {
        let chips = tabs.iter().map(|(number, SavedTab { tab, .. })| TabChip {
            pinned: tab.pinned,
            ..chip(*number, &tab.title, &tab.url)
        });
        let room = MAX_TABS.saturating_sub(tabs[0].0 as usize - 1);
        TabRun { group: tabs[0].1.tab.group.clone(), tabs: list(chips, room) }
    };
    let windows = tabs.chunk_by(|a, b| a.1.window == b.1.window);
    Ok(windows
        .map(|tabs| tabs.chunk_by(|a, b| a.1.group == b.1.group).map(run).collect())
        .collect())
}
