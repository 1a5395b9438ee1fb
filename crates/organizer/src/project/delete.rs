//! `project_delete`

use std::fmt;

use agentic_tabs_engine::operation::{Intent, MutationGuard};
use agentic_tabs_engine::{Command, Context, Effect, Preset, text};
use agentic_tabs_protocol::{ErrorCode, Fault};
use agentic_tabs_store::Edit;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{browser_for, catch_up, is_same_name, no_such_project, valid_name};

#[derive(Deserialize, JsonSchema)]
pub(crate) struct ProjectDelete {
    name: String,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct ProjectDeleted {
    name: String,
    operation_id: u32,
}

impl Command for ProjectDelete {
    const NAME: &'static str = "project_delete";
    const SUMMARY: &'static str = "Forget a project. Its tabs and its stash stay. Undoable.";
    const EXAMPLE: &'static str = r#"{"name": "Ledger"}"#;
    const EFFECT: Effect = Effect::Destroy;
    const NEEDS: Preset = Preset::Organize;
    const ERRORS: &'static [ErrorCode] = &[ErrorCode::NotFound];
    const JOURNALED: bool = true;
    type Output = ProjectDeleted;

    async fn run(self, cx: &Context) -> Result<ProjectDeleted, Fault> {
        let name = valid_name(&self.name)?;
        let browser = browser_for(cx, &name, None).await?;
        catch_up(cx).await;
        let guard = MutationGuard::acquire(cx).await?;
        let projects = cx.store(|store| store.projects())?;
        let Some((id, project)) = projects.iter().find(|(_, it)| is_same_name(&it.name, &name))
        else {
            return Err(no_such_project(&name, projects.iter().map(|(_, it)| it.name.as_str())));
        };

        let mut intent = Intent::new(Self::NAME, &guard.fresh_state(&browser).await?, []);
        intent.details.moves_nothing = true;
        intent.summary = Some(format!("Forgot the project {}", text::quoted(&project.name)));
        let work = guard.journaled(&browser, intent, async |operation| {
            cx.store(|store| store.edit(Some(operation.id()), &[Edit::RemoveProject { id: *id }]))
        });
        Ok(ProjectDeleted { name: project.name.clone(), operation_id: work.await?.id.0 })
    }
}

impl fmt::Display for ProjectDeleted {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { name, operation_id } = self;
        write!(
            f,
            "Forgot the project {name:?} (operation {operation_id}). Its tabs and its stash stay."
        )
    }
}
