//! What the side panel proposes without making a plan: the copies, and a group for each loose tab.

use agentic_tabs_engine::operation::planner_fault;
use agentic_tabs_engine::{Browser, Context};
use agentic_tabs_planner::{
    By, DuplicateMode, OrganizeRequest, SectionKind, find_duplicates, organize,
};
use agentic_tabs_protocol::Fault;
use agentic_tabs_protocol::calls::panel::{Suggestion, TabAdvice};

use crate::project;

/// Counts the exact copies in `browser`, and may `suggest` what filing would do.
pub async fn advise(cx: &Context, browser: &Browser, suggest: bool) -> Result<TabAdvice, Fault> {
    let now = cx.state_of(browser).await?;
    let snapshot = cx.without_hidden_tabs(now.snapshot);
    let mut request = OrganizeRequest::default();
    request.rules = cx.settings.duplicates.clone();
    let copy_count = find_duplicates(&snapshot, &now.facts, &request).len();
    let mut advice = TabAdvice { copy_count, suggestions: Vec::new() };
    if !suggest {
        return Ok(advice);
    }

    (request.by, request.duplicates) = (Some(By::Existing), DuplicateMode::Keep);
    request.projects = project::load(cx)?;
    let plan = organize(&snapshot, &now.facts, request).map_err(planner_fault)?;
    let index = snapshot.index();
    for window in &plan.windows {
        let named = |kind, title: &str| kind != SectionKind::Loose && !title.is_empty();
        for section in window.sections.iter().filter(|it| named(it.kind, &it.style.title)) {
            for &tab in section.tabs.iter().filter(|tab| index[tab].1.group.is_none()) {
                advice.suggestions.push(Suggestion {
                    tab: browser.key(tab)?,
                    id: tab.0,
                    group: section.style.clone(),
                    window: window.id.map(|id| id.0),
                });
            }
        }
    }
    Ok(advice)
}
