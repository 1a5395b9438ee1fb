//! `update_group`

use std::fmt;

use agentic_tabs_engine::operation::{Intent, Missing, MutationGuard, Verdict};
use agentic_tabs_engine::{
    Advice, Browser, BrowserState, Command, Context, Effect, Preset, input, invalid, text,
};
use agentic_tabs_planner::{
    Color, Destination, Edit, Group, GroupId, GroupStyle, Layout, Snapshot, Tab, TabId, Window,
    WindowId,
};
use agentic_tabs_protocol::{ErrorCode, Fault};
use futures_util::future::try_join_all;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::groups;
use crate::project;

const MAX_TITLE_CHARS: usize = 200;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct UpdateGroup {
    /// Its title or id
    group: String,
    /// Its new title
    title: Option<String>,
    color: Option<Color>,
    collapsed: Option<bool>,
    /// Move it to the end of this window
    window_id: Option<WindowId>,
    #[serde(default)]
    new_window: bool,
    browser: Option<String>,
}

/// The group is described as the browser has it afterwards.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct UpdatedGroup {
    /// Absent if the group was as asked already.
    #[serde(skip_serializing_if = "Option::is_none")]
    operation_id: Option<u32>,
    #[serde(flatten)]
    verdict: Verdict,
    #[serde(flatten)]
    group: Option<GroupNow>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct GroupNow {
    group_id: GroupId,
    title: String,
    color: Color,
    collapsed: bool,
    window_id: WindowId,
    tab_count: usize,
}

impl Command for UpdateGroup {
    const NAME: &'static str = "update_group";
    const SUMMARY: &'static str = "Rename, colour, fold or move a tab group. Undoable.";
    const EXAMPLE: &'static str = r#"{"group": "Taxes", "title": "Taxes 2026", "collapsed": true}"#;
    const EFFECT: Effect = Effect::Change;
    const NEEDS: Preset = Preset::Organize;
    const ERRORS: &'static [ErrorCode] = &[ErrorCode::NotFound, ErrorCode::Ambiguous];
    const JOURNALED: bool = true;
    const ADVICE: Option<Advice<Self::Output>> = Some(|it| it.verdict.advice());
    type Output = UpdatedGroup;

    fn validate(&self) -> Result<(), Fault> {
        let restyles = self.title.is_some() || self.color.is_some() || self.collapsed.is_some();
        if !restyles && self.window_id.is_none() && !self.new_window {
            return Err(invalid("Pass a change: title, color, collapsed, windowId or newWindow."));
        }
        if self.window_id.is_some() && self.new_window {
            return Err(invalid("Pass windowId or newWindow, not both."));
        }
        if self.title.as_ref().is_some_and(|title| title.chars().count() > MAX_TITLE_CHARS) {
            return Err(invalid(&format!("A title has at most {MAX_TITLE_CHARS} characters.")));
        }
        Ok(())
    }

    async fn run(self, cx: &Context) -> Result<UpdatedGroup, Fault> {
        let browsers = cx.browsers().matching(self.browser.as_deref()).await?;
        project::catch_up(cx).await;
        let guard = MutationGuard::acquire(cx).await?;
        let states =
            try_join_all(browsers.iter().map(|browser| guard.fresh_state(browser))).await?;
        let (browser, now, window, group) = self.find(cx, &browsers, &states)?;
        input::require_window(&now.snapshot, self.window_id)?;
        let moves = self.new_window || self.window_id.is_some_and(|id| id != window.id);
        let tabs = changeable(now, window, group, moves)?;
        tabs.iter().try_for_each(|tab| cx.authorize_site(&tab.url))?;
        let ids: Vec<TabId> = tabs.iter().map(|tab| tab.id).collect();

        let style = GroupStyle {
            title: self.title.as_deref().map_or_else(|| group.style.title.clone(), text::plain),
            color: self.color.unwrap_or(group.style.color),
            collapsed: self.collapsed.unwrap_or(group.style.collapsed),
        };
        let is_renamed = style.title != group.style.title;
        let renamed = GroupStyle { title: style.title.clone(), ..group.style.clone() };
        let mut layout = self.layout(now, &ids, &style, moves);
        let touched = if moves { ids.clone() } else { Vec::new() };
        let mut intent = Intent::new(Self::NAME, now, touched).arranging(now, &layout);
        intent.summary = Some(summary(&group.style, &style, moves));
        if is_renamed {
            intent.details.renamed.insert(group.id, style.title);
        }

        let work = guard.journaled(browser, intent, async |operation| {
            let mut now = now.clone();
            // A layout knows a group by its title, and would replace it with a new one.
            if is_renamed && let Some(&member) = ids.first() {
                operation.restyle(member, renamed).await?;
                now = operation.fresh_state().await?;
            }
            let now = operation.arrange(now, &mut layout, &[]).await?;
            let described = GroupNow::holding(&cx.without_hidden_tabs(now.snapshot), &ids);
            let reason = match &described {
                None => "its group has gone",
                Some(group) if self.window_id.is_some_and(|id| id != group.window_id) => {
                    "its group is in another window than the one asked for"
                }
                Some(_) => return Ok(described),
            };
            for tab in &tabs {
                operation.note_missing(Missing::lasting(&tab.url, reason).of(tab.id));
            }
            Ok(described)
        });
        let finished = work.await?;
        // If it is the group of a project, that follows before the reply.
        drop(guard);
        project::catch_up(cx).await;
        Ok(UpdatedGroup {
            operation_id: finished.has_acted.then_some(finished.id.0),
            verdict: finished.verdict,
            group: finished.value,
        })
    }
}

fn summary(old: &GroupStyle, new: &GroupStyle, moves: bool) -> String {
    let fold = if new.collapsed { "folded" } else { "unfolded" };
    let changes = [
        (old.title != new.title).then(|| format!("renamed {}", text::quoted(&new.title))),
        (old.color != new.color).then(|| format!("made {}", new.color)),
        (old.collapsed != new.collapsed).then(|| fold.to_owned()),
        moves.then(|| "moved to another window".to_owned()),
    ];
    let changes: Vec<String> = changes.into_iter().flatten().collect();
    format!("The group {} {}", text::quoted(&old.title), changes.join(", "))
}

impl UpdateGroup {
    /// The one group that is meant, among those that the client may see.
    fn find<'a>(
        &self,
        cx: &Context,
        browsers: &'a [Browser],
        states: &'a [BrowserState],
    ) -> Result<(&'a Browser, &'a BrowserState, &'a Window, &'a Group), Fault> {
        let visible: Vec<Snapshot> =
            states.iter().map(|state| cx.without_hidden_tabs(state.snapshot.clone())).collect();
        let named = groups::named(visible.iter().flat_map(|it| &it.windows), &self.group)?;
        let mut found = Vec::new();
        for ((browser, state), visible) in browsers.iter().zip(states).zip(&visible) {
            let is_here =
                |window: &Window| visible.windows.iter().any(|it| std::ptr::eq(it, window));
            found.extend(named.iter().filter(|(window, _)| is_here(window)).filter_map(
                |(seen, named)| {
                    let window = state.snapshot.window(seen.id)?;
                    Some((
                        browser,
                        state,
                        window,
                        window.groups.iter().find(|it| it.id == named.id)?,
                    ))
                },
            ));
        }
        if let [only] = found[..] {
            return Ok(only);
        }
        let choices = found.iter().zip(&named).map(|((browser, ..), (window, group))| {
            let tabs = text::count(groups::members(window, group).count(), "tab");
            let (id, color) = (group.id, group.style.color);
            format!("{id} ({color}, {tabs}, in window {} of {})", window.id, browser.name)
        });
        Err(ErrorCode::Ambiguous.fault(format!(
            "{:?} could mean more than one group. Nothing changed. Pass its id as group: {}.",
            text::shorten(&self.group, 60),
            text::some_of(&choices.collect::<Vec<_>>(), 20, "; ")
        )))
    }

    /// The window that the group of `tabs` ends up in.
    fn layout(
        &self,
        now: &BrowserState,
        tabs: &[TabId],
        style: &GroupStyle,
        moves: bool,
    ) -> Layout {
        let edit = Edit {
            window: self.window_id.filter(|_| moves),
            destination: if self.new_window { Destination::New } else { Destination::Auto },
            ..Edit::default()
        };
        let mut layout = edit.layout_with(&now.snapshot, &now.facts, tabs);
        let holds_it = |run: &[TabId]| tabs.first().is_some_and(|member| run.contains(member));
        layout.windows.retain(|window| window.runs.iter().any(|run| holds_it(&run.tabs)));
        let runs = layout.windows.iter_mut().flat_map(|window| &mut window.runs);
        runs.filter(|run| holds_it(&run.tabs)).for_each(|run| run.group = Some(style.clone()));
        layout
    }
}

/// The group's tabs that an operation may handle: at least one, and all of them if it `moves`.
fn changeable<'a>(
    now: &BrowserState,
    window: &'a Window,
    group: &'a Group,
    moves: bool,
) -> Result<Vec<&'a Tab>, Fault> {
    if now.facts.shared.contains(&group.id) {
        return Err(invalid(
            "That group is shared with other people, so only the person may change it.",
        ));
    }
    let immovable = now.facts.immovable(&now.snapshot);
    let (fixed, free): (Vec<&Tab>, Vec<&Tab>) =
        groups::members(window, group).partition(|tab| immovable.contains(&tab.id));
    if free.is_empty() || (moves && !fixed.is_empty()) {
        return Err(ErrorCode::Denied.fault(
            "That group holds a tab that must stay as it is: its site is denied, or its split view could not be kept whole. Nothing changed. Ask the person to make the change.",
        ));
    }
    Ok(free)
}

impl GroupNow {
    fn holding(now: &Snapshot, tabs: &[TabId]) -> Option<Self> {
        let index = now.index();
        let (window, id) = tabs.iter().find_map(|tab| {
            let (window, tab) = index.get(tab)?;
            Some((window, tab.group?))
        })?;
        let group = window.groups.iter().find(|group| group.id == id)?;
        Some(Self {
            group_id: id,
            title: text::shorten(&group.style.title, MAX_TITLE_CHARS),
            color: group.style.color,
            collapsed: group.style.collapsed,
            window_id: window.id,
            tab_count: groups::members(window, group).count(),
        })
    }
}

impl fmt::Display for UpdatedGroup {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.operation_id {
            Some(id) => {
                writeln!(f, "Updated the group (operation {id}), {}.", self.verdict.word())?
            }
            None => writeln!(f, "Nothing changed.")?,
        }
        if let Some(GroupNow { group_id, title, color, collapsed, window_id, tab_count }) =
            &self.group
        {
            let folded = if *collapsed { ", collapsed" } else { "" };
            let tabs = text::count(*tab_count, "tab");
            writeln!(
                f,
                "Group {title:?} (id {group_id}): {color}{folded}, {tabs} in window {window_id}."
            )?;
        }
        self.verdict.fmt(f)
    }
}
