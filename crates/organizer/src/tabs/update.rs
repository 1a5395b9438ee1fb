//! `update_tabs`

use std::collections::HashSet;
use std::fmt;

use agentic_tabs_engine::operation::{
    Intent, Missing, MutationGuard, Operation, SkipReason, Skipped, Verdict,
};
use agentic_tabs_engine::{
    Advice, BrowserState, Capability, Command, Context, Effect, Preset, Which, input, invalid,
    paging, text,
};
use agentic_tabs_planner::{
    Color, Destination, Edit, Grouping, Layout, Snapshot, Tab, TabId, WindowId,
};
use agentic_tabs_protocol::{ErrorCode, Fault};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct UpdateTabs {
    tab_id: Option<TabId>,
    tab_ids: Vec<TabId>,
    pinned: Option<bool>,
    muted: Option<bool>,
    /// Put them to sleep; active tabs and unsaved work stay awake
    discard: bool,
    /// Move them to this window
    window_id: Option<WindowId>,
    new_window: bool,
    /// Move them to this position, counting from 0
    index: Option<usize>,
    /// Put them in the group with this title
    group: Option<String>,
    color: Option<Color>,
    ungroup: bool,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Updated {
    operation_id: u32,
    #[serde(flatten)]
    verdict: Verdict,
    updated_count: usize,
    /// Tabs that were not put to sleep.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    still_awake: Vec<TabId>,
    /// Why, for each of them.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    skipped_tabs: Vec<Skipped>,
}

impl Command for UpdateTabs {
    const NAME: &'static str = "update_tabs";
    const SUMMARY: &'static str = "Pin, mute, discard, move, group or ungroup tabs. Undoable.";
    const EXAMPLE: &'static str = r#"{"tabIds": [1, 2], "group": "Taxes", "color": "red"}"#;
    const EFFECT: Effect = Effect::Change;
    const NEEDS: Preset = Preset::Organize;
    const ERRORS: &'static [ErrorCode] = &[ErrorCode::NotFound];
    const JOURNALED: bool = true;
    const ADVICE: Option<Advice<Self::Output>> =
        Some(|it| [it.verdict.advice(), Skipped::advice(&it.skipped_tabs)].concat());
    type Output = Updated;

    async fn run(self, cx: &Context) -> Result<Updated, Fault> {
        let ids = input::merged(self.tab_id, &self.tab_ids);
        let edit = self.edit(&ids)?;
        if self.discard {
            cx.require(Capability::Discard)?;
        }
        let browser = cx.browsers().one(Which { tabs: &ids, ..Which::default() }).await?;
        let guard = MutationGuard::acquire(cx).await?;
        let now = guard.fresh_state(&browser).await?;
        input::require_open(&cx.without_hidden_tabs(now.snapshot.clone()), &ids)?;
        input::require_window(&now.snapshot, self.window_id)?;
        chosen(&now.snapshot, &ids).try_for_each(|tab| cx.authorize_site(&tab.url))?;

        let (mut layout, touched) = match self.rearranges() {
            true => layout(&edit, &now, &ids)?,
            false => (Layout::default(), ids.clone()),
        };
        let mut intent = Intent::new(Self::NAME, &now, touched).arranging(&now, &layout);
        intent.details.moves_nothing = !self.rearranges();
        intent.summary = Some(self.summary(&text::titles(chosen(&now.snapshot, &ids))));
        let work = guard.journaled(&browser, intent, async |operation| {
            let now = operation.arrange(now, &mut layout, &[]).await?;
            if self.window_id.is_some_and(|id| now.snapshot.window(id).is_none()) {
                let reason = "the window has closed, so it went to a new one";
                chosen(&now.snapshot, &ids).for_each(|tab| {
                    operation.note_missing(Missing::lasting(&tab.url, reason).of(tab.id))
                });
            }
            if let Some(muted) = self.muted {
                operation.mute(&ids, muted).await?;
            }
            if self.discard { discard(cx, operation, &now, &ids).await } else { Ok(Vec::new()) }
        });
        let finished = work.await?;
        Ok(Updated {
            operation_id: finished.id.0,
            verdict: finished.verdict,
            updated_count: ids.len(),
            still_awake: finished.value.iter().map(|skip| skip.tab_id).collect(),
            skipped_tabs: paging::take(finished.value, None, 2000),
        })
    }
}

/// The windows that `edit` changes, and the tabs that it takes: `ids`, with their split views whole.
fn layout(edit: &Edit, now: &BrowserState, ids: &[TabId]) -> Result<(Layout, Vec<TabId>), Fault> {
    let whole = |id: &TabId| match now.facts.splits.iter().find(|split| split.contains(id)) {
        Some(split) => split.to_vec(),
        None => vec![*id],
    };
    let tabs = input::merged(None, &ids.iter().flat_map(whole).collect::<Vec<_>>());
    let immovable = now.facts.immovable(&now.snapshot);
    let stuck: Vec<&TabId> = ids.iter().filter(|id| immovable.contains(id)).collect();
    if !stuck.is_empty() {
        return Err(invalid(&format!(
            "Only the person may move a tab of a shared group, or of a split view that could not be kept whole. Leave out {}.",
            text::tab_ids(&stuck, 50)
        )));
    }
    let mut layout = edit.layout_with(&now.snapshot, &now.facts, &tabs);
    let taken: HashSet<&TabId> = tabs.iter().collect();
    layout.windows.retain(|window| window.tabs().any(|tab| taken.contains(&tab)));
    Ok((layout, tabs))
}

async fn discard(
    cx: &Context,
    operation: &mut Operation<'_>,
    now: &BrowserState,
    ids: &[TabId],
) -> Result<Vec<Skipped>, Fault> {
    let (idle, mut skipped) = Skipped::partition(chosen(&now.snapshot, ids), |tab| {
        let guards = [
            (tab.active, SkipReason::Shown),
            (tab.loading, SkipReason::Loading),
            (cx.is_claimed(tab.id), SkipReason::Claimed),
            (now.facts.posted.contains(&tab.id), SkipReason::NotRestorable),
        ];
        guards.into_iter().find_map(|(applies, reason)| (applies && !tab.asleep).then_some(reason))
    });
    skipped.extend(operation.discard(&idle).await?);
    Ok(skipped)
}

fn chosen<'a>(snapshot: &'a Snapshot, ids: &[TabId]) -> impl Iterator<Item = &'a Tab> {
    let index = snapshot.index();
    ids.iter().filter_map(move |id| Some(index.get(id)?.1))
}

impl UpdateTabs {
    fn rearranges(&self) -> bool {
        let moves = self.window_id.is_some() || self.new_window || self.index.is_some();
        moves || self.group.is_some() || self.ungroup || self.pinned.is_some()
    }

    fn summary(&self, tabs: &str) -> String {
        let moves = self.window_id.is_some() || self.index.is_some();
        let changes = [
            self.group.as_ref().map(|group| format!("put in {}", text::quoted(group))),
            self.ungroup.then(|| "ungrouped".into()),
            self.pinned.map(|pinned| if pinned { "pinned" } else { "unpinned" }.into()),
            self.new_window.then(|| "moved to a new window".into()),
            (moves && self.group.is_none()).then(|| "moved".into()),
            self.muted.map(|muted| if muted { "muted" } else { "unmuted" }.into()),
            self.discard.then(|| "put to sleep".into()),
        ];
        format!("{tabs} {}", changes.into_iter().flatten().collect::<Vec<String>>().join(", "))
    }

    fn edit(&self, ids: &[TabId]) -> Result<Edit, Fault> {
        let groups = self.group.is_some();
        let changes = self.rearranges() || self.discard || self.muted.is_some();
        let problems = [
            (ids.is_empty(), "Pass tabId or tabIds."),
            (
                !changes,
                "Pass a change: pinned, muted, discard, windowId, newWindow, index, group or ungroup.",
            ),
            (groups && self.ungroup, "Pass group or ungroup, not both."),
            (groups && self.pinned == Some(true), "A pinned tab cannot be in a group."),
            (!groups && self.color.is_some(), "color needs group."),
            (self.window_id.is_some() && self.new_window, "Pass windowId or newWindow, not both."),
        ];
        if let Some((_, problem)) = problems.iter().find(|(applies, _)| *applies) {
            return Err(invalid(problem));
        }
        let join = self.group.clone().map(|title| Grouping::Join { title, color: self.color });
        Ok(Edit {
            pinned: self.pinned,
            window: self.window_id,
            destination: if self.new_window { Destination::New } else { Destination::Auto },
            index: self.index,
            group: join.or(self.ungroup.then_some(Grouping::Leave)),
        })
    }
}

impl fmt::Display for Updated {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let tabs = text::count(self.updated_count, "tab");
        let (id, verdict) = (self.operation_id, &self.verdict);
        write!(f, "Updated {tabs} (operation {id}), {}.\n{verdict}", verdict.word())?;
        for Skipped { tab_id, reason } in &self.skipped_tabs {
            writeln!(f, "Still awake: tab {tab_id}, {reason}")?;
        }
        match self.still_awake.len() - self.skipped_tabs.len() {
            0 => Ok(()),
            more => writeln!(f, "Still awake: {more} more"),
        }
    }
}
