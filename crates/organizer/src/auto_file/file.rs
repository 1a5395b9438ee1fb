//! With `auto_file` on, puts each new tab in the group of the project that claims it.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use agentic_tabs_engine::operation::{Filing, Intent, MutationGuard};
use agentic_tabs_engine::{Browser, BrowserState, Context, Engine, Entry, text};
use agentic_tabs_planner::{Project, ProjectIndex, Tab, TabId, Window};
use agentic_tabs_protocol::Fault;
use agentic_tabs_protocol::calls::TabKey;
use agentic_tabs_store::AUTO_FILE;

use super::record::around;
use crate::project::{exchange, load, open_tabs};
use crate::tabs::UpdateTabs;

/// Files those of `offered` that a project claims. The extension offers only new tabs.
pub(crate) async fn file(
    engine: &Arc<Engine>,
    browser: &Browser,
    offered: &[TabKey],
) -> Result<(), Fault> {
    let cx = Context::unattended(engine, AUTO_FILE);
    // It groups tabs, so it is allowed where `update_tabs` is.
    if !cx.settings.organize.auto_file || cx.act_as(Entry::of::<UpdateTabs>()).is_err() {
        return Ok(());
    }
    exchange(engine, browser).await?;
    let guard = MutationGuard::acquire(&cx).await?;
    cx.stop_if_permissions_changed()?;
    let now = guard.fresh_state(browser).await?;
    let is_offered = |tab: TabId| browser.key(tab).is_ok_and(|key| offered.contains(&key));
    let projects = load(&cx)?;
    let filings = filings(&cx, &now, &projects, is_offered);
    if filings.is_empty() {
        return Ok(());
    }

    let work = guard.journaled(browser, intent(&now, &filings), async |operation| {
        operation.file(&filings).await
    });
    let result = work.await;
    cx.audit(AUTO_FILE, result.as_ref().err());
    result.map(drop)
}

fn filings<'a>(
    cx: &Context,
    now: &'a BrowserState,
    projects: &'a [Project],
    is_offered: impl Fn(TabId) -> bool,
) -> Vec<Filing<'a>> {
    let index = ProjectIndex::new(projects, &cx.settings.duplicates);
    let is_free = |tab: &&Tab| {
        let is_held = now.facts.placed.contains(&tab.id)
            || now.facts.fixed.contains(&tab.id)
            || now.facts.other_half(tab.id).is_some()
            || cx.is_claimed(tab.id);
        !is_held && !tab.pinned && !tab.loading && tab.group.is_none()
    };
    let mut filings = BTreeMap::new();
    for window in &now.snapshot.windows {
        for tab in window.tabs.iter().filter(|tab| is_offered(tab.id)).filter(is_free) {
            let Some((position, _)) = index.project_of(tab) else { continue };
            let Project { name, color, .. } = &projects[position];
            let member = member_to_join(now, name, window);
            let style = member.and_then(|(window, member)| window.style_of(member));
            let title = style.map_or(name, |style| &style.title);
            let join = member.map(|(_, member)| member);
            let filing = Filing { tabs: Vec::new(), join, title, color: *color };
            filings.entry((position, join.map(|tab| tab.id))).or_insert(filing).tabs.push(tab);
        }
    }
    filings.into_values().collect()
}

/// A tab of the project's group in `near`, or else of its first group anywhere.
fn member_to_join<'a>(
    now: &'a BrowserState,
    project: &'a str,
    near: &Window,
) -> Option<(&'a Window, &'a Tab)> {
    open_tabs(now, project).min_by_key(|(window, _)| window.id != near.id)
}

fn intent(now: &BrowserState, filings: &[Filing]) -> Intent {
    let filed = filings.iter().flat_map(|filing| &filing.tabs).map(|tab| tab.id);
    let mut intent = Intent::new(AUTO_FILE, now, filed);
    let part = |Filing { tabs, title, .. }: &Filing| {
        format!("{} in {}", text::titles(tabs.iter().copied()), text::quoted(title))
    };
    let parts: Vec<String> = filings.iter().map(part).collect();
    intent.summary = Some(format!("Filed {}", text::some_of(&parts, 2, "; ")));
    let joined: HashSet<TabId> = filings.iter().filter_map(|it| Some(it.join?.id)).collect();
    let touched = &intent.record.touched;
    intent.record.before =
        around(&now.snapshot, |tab| touched.contains(&tab) || joined.contains(&tab));
    // Only a tab that is being shown unfolds its group.
    let shown = filings.iter().filter(|filing| filing.tabs.iter().any(|tab| tab.active));
    let unfolding: HashSet<TabId> = shown.filter_map(|it| Some(it.join?.id)).collect();
    for window in &intent.record.before.windows {
        let members = window.tabs.iter().filter(|tab| unfolding.contains(&tab.id));
        let folded = members.filter(|tab| window.style_of(tab).is_some_and(|it| it.collapsed));
        intent.details.restyled.extend(folded.filter_map(|tab| tab.group));
    }
    intent
}
