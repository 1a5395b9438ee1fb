//! A plan as strips of tabs, with all that the person needs to edit it.

use std::collections::HashSet;

use agentic_tabs_engine::Context;
use agentic_tabs_organizer::Plans;
use agentic_tabs_planner::{
    By, Duplicate, GroupStyle, Placement, Tab, TabId, Window, WindowLayout,
};
use agentic_tabs_protocol::Fault;
use agentic_tabs_protocol::calls::dashboard::{CopyCard, PlanDrawing, ShowPlan, TabChip, TabRun};
use serde_json::json;

use super::tabs::{MAX_TABS, list, tab_chip};

pub(super) fn draw(cx: &Context, ShowPlan { id }: &ShowPlan) -> Result<PlanDrawing, Fault> {
    let pending = cx.engine.state::<Plans>().get(id)?;
    let (plan, index) = (&pending.plan, pending.plan.basis.index());
    let closing: HashSet<TabId> = plan.closes().map(|(tab, _)| tab).collect();
    let tabs = |ids: &[TabId]| ids.iter().map(|id| index[id].1).collect::<Vec<_>>();
    // Every run gets its share of a plan that is too large to draw whole.
    let run = |group: Option<&GroupStyle>, tabs: Vec<&Tab>| {
        let chip = |tab: &&Tab| TabChip { closing: closing.contains(&tab.id), ..tab_chip(tab) };
        let room = (tabs.len() * MAX_TABS).div_ceil(index.len().max(1));
        TabRun { group: group.cloned(), tabs: list(tabs.iter().map(chip), room) }
    };
    let strip = |window: &Window| {
        let runs = window.tabs.chunk_by(|a, b| (a.group, a.pinned) == (b.group, b.pinned));
        runs.map(|tabs| run(window.style_of(&tabs[0]), tabs.iter().collect())).collect()
    };

    // Drawn from the layout that an apply would reach for, so that the two cannot differ.
    let planned = |window: &WindowLayout| {
        let pinned = (!window.pinned.is_empty()).then(|| run(None, tabs(&window.pinned)));
        let runs = window.runs.iter().map(|own| run(own.group.as_ref(), tabs(&own.tabs)));
        pinned.into_iter().chain(runs).collect::<Vec<_>>()
    };
    let copy = |copy: &Duplicate| CopyCard {
        copy: tab_chip(index[&copy.tab].1),
        keeper: tab_chip(index[&copy.keeper].1),
        reason: copy.reason.to_string(),
    };
    let request = &plan.request;
    let by = request.by.or(request.categories.is_empty().then_some(By::Site));
    let kept = request.keep_tab_ids.iter().filter_map(|id| Some(tab_chip(index.get(id)?.1)));
    Ok(PlanDrawing {
        before: plan.basis.windows.iter().map(strip).collect(),
        after: plan.layout().windows.iter().map(planned).filter(|runs| !runs.is_empty()).collect(),
        duplicates: plan.duplicates.iter().take(MAX_TABS).map(copy).collect(),
        closing: list(tabs(&plan.closing).into_iter().map(tab_chip), MAX_TABS),
        kept: kept.collect(),
        warnings: pending.warnings_for_person(),
        by: by.and_then(|by| Some(json!(by).as_str()?.to_owned())),
        destination: match request.placement {
            Placement::InPlace => "in-place",
            Placement::NewWindow => "new",
            Placement::Unchanged => "none",
            _ => "auto",
        }
        .into(),
        leaves_loose: request.is_filing()
            || !request.group_other.unwrap_or(matches!(by, None | Some(By::Site))),
    })
}
