//! `project_resume`

use std::fmt;

use agentic_tabs_engine::operation::MutationGuard;
use agentic_tabs_engine::{Advice, Command, Context, Effect, Preset, Which, clock, text};
use agentic_tabs_planner::{GroupStyle, Project, Snapshot, TabId};
use agentic_tabs_protocol::{ErrorCode, Fault};
use agentic_tabs_store::{ChangeCause, Evidence, ItemId, OperationId, StashEdit, StashItem};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::project::{catch_up, is_same_name, load, no_such_project, valid_name};
use crate::stash::{Origin, Reopening, Restored};

#[derive(Deserialize, JsonSchema)]
pub(crate) struct ProjectResume {
    name: String,
    browser: Option<String>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Resumed {
    name: String,
    /// The tabs that did not come back, and so stay parked.
    parked_count: usize,
    #[serde(flatten)]
    restored: Restored,
    #[serde(skip)]
    had_parked_tabs: bool,
}

impl Command for ProjectResume {
    const NAME: &'static str = "project_resume";
    const SUMMARY: &'static str = "Bring a project's parked tabs back to their former place. None loads until shown. Undoable.";
    const EXAMPLE: &'static str = r#"{"name": "Work"}"#;
    const EFFECT: Effect = Effect::Change;
    const NEEDS: Preset = Preset::Organize;
    const ERRORS: &'static [ErrorCode] = &[ErrorCode::NotFound];
    const JOURNALED: bool = true;
    const IDEMPOTENT: bool = true;
    const ADVICE: Option<Advice<Self::Output>> = Some(|it| it.restored.verdict.advice());
    type Output = Resumed;

    async fn run(self, cx: &Context) -> Result<Resumed, Fault> {
        let name = valid_name(&self.name)?;
        let which = Which { name: self.browser.as_deref(), ..Which::default() };
        let browser = cx.browsers().one(which).await?;
        catch_up(cx).await;
        let guard = MutationGuard::acquire(cx).await?;
        let project = find(cx, &name)?;
        let parked = cx.store(|store| store.stash_items(&project.name))?;
        let count = parked.len();
        let visible = parked.into_iter().filter(|(_, item)| !cx.permissions.hides(&item.tab.url));
        let (ids, items): (Vec<ItemId>, Vec<StashItem>) =
            visible.map(|(id, item)| (id, in_group_of(&project, item))).unzip();

        let now = guard.fresh_state(&browser).await?;
        let before = now.snapshot.clone();
        let reopening = Reopening {
            cx,
            guard: &guard,
            browser: &browser,
            command: Self::NAME,
            summary: format!("Resumed {}", text::quoted(&project.name)),
            items: &items,
            window: None,
            origin: Origin::Project,
        };
        let restored = reopening.run(now).await?;
        let mut parked_count = count;
        // An attempt that can be finished needs its items again.
        if !restored.verdict.can_be_finished() && !restored.shown.is_empty() {
            let operation = OperationId(restored.operation_id);
            let pairs = successors(&items, &restored, &before);
            let remove = |item: &usize| (StashEdit::Remove(ids[*item]), ChangeCause::Opened);
            let edits = restored.shown.keys().map(remove).collect();
            cx.store(|store| {
                store.note_successors(operation, &pairs, Evidence::Reopened, clock::now())?;
                store.edit_stash(&project.name, edits, Some(operation), None)
            })
            .map_err(|fault| fault.and("The tabs are open, and still count as parked."))?;
            parked_count -= restored.shown.len();
        }
        Ok(Resumed { name: project.name, parked_count, restored, had_parked_tabs: count > 0 })
    }
}

fn find(cx: &Context, name: &str) -> Result<Project, Fault> {
    let projects = load(cx)?;
    if let Some(project) = projects.iter().find(|project| is_same_name(&project.name, name)) {
        return Ok(project.clone());
    }
    let fault = no_such_project(name, projects.iter().map(|project| project.name.as_str()));
    let stashes = cx.store(|store| store.stashes())?;
    match stashes.iter().any(|stash| is_same_name(&stash.name, name)) {
        true => Err(fault.and("A stash has that name; stash_restore opens it.")),
        false => Err(fault),
    }
}

/// The project may have got another name or colour while it was parked.
fn in_group_of(project: &Project, mut item: StashItem) -> StashItem {
    let GroupStyle { color, collapsed, .. } = item.tab.group.unwrap_or_default();
    let (title, color) = (project.name.clone(), project.color.unwrap_or(color));
    item.tab.group = Some(GroupStyle { title, color, collapsed }).filter(|_| !item.tab.pinned);
    item
}

/// Each parked tab with the new tab in its place, so that an undo of the park opens no second one.
fn successors(items: &[StashItem], restored: &Restored, before: &Snapshot) -> Vec<(TabId, TabId)> {
    let open = before.index();
    let pairs = restored.shown.iter().filter_map(|(item, new)| {
        let old = items[*item].place.as_ref()?.tab;
        (!open.contains_key(&old) && !open.contains_key(new)).then_some((old, *new))
    });
    pairs.collect()
}

impl fmt::Display for Resumed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { name, parked_count, restored, .. } = self;
        if !self.had_parked_tabs {
            return writeln!(f, "The project {name:?} has no parked tab. Nothing changed.");
        }
        write!(f, "Resumed {name:?}. {restored}")?;
        match parked_count {
            0 => Ok(()),
            count => writeln!(f, "Still parked: {}", text::count(*count, "tab")),
        }
    }
}
