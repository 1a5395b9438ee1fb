//! `update_tabs`

use std::fmt;

use agentic_tabs_planner::{
    Color, Destination, Edit, Grouping, Record, Snapshot, Tab, TabId, WindowId,
};
use agentic_tabs_protocol::calls::tabs::TabState;
use agentic_tabs_protocol::{ErrorCode, Fault};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Guards, invalid};
use crate::browsers::Which;
use crate::catalog::{Command, Effect};
use crate::context::Context;
use crate::operation::{self, Turn};
use crate::settings::Preset;
use crate::text;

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
    verified: bool,
    updated_count: usize,
    /// Tabs that were not put to sleep.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    still_awake: Vec<TabId>,
}

impl Command for UpdateTabs {
    const NAME: &'static str = "update_tabs";
    const SUMMARY: &'static str = "Pin, mute, discard, move, group or ungroup tabs. Undoable.";
    const EXAMPLE: &'static str = r#"{"tabIds": [1, 2], "group": "Taxes", "color": "red"}"#;
    const EFFECT: Effect = Effect::Change;
    const NEEDS: Preset = Preset::Organize;
    const ERRORS: &'static [ErrorCode] = &[
        ErrorCode::NotFound,
        ErrorCode::Busy,
        ErrorCode::StorageFailed,
        ErrorCode::OutcomeUnknown,
    ];
    type Output = Updated;

    async fn run(self, cx: &Context) -> Result<Updated, Fault> {
        let ids = super::merged(self.tab_id, &self.tab_ids);
        let edit = self.edit(&ids)?;
        let browser = cx.browsers().one(Which { tabs: &ids, ..Which::default() }).await?;
        let turn = Turn::take(cx).await?;
        let now = browser.snapshot().await?;
        super::require_open(&cx.visible(now.clone()), &ids)?;
        super::require_window(&now, self.window_id)?;
        chosen(&now, &ids).try_for_each(|tab| cx.touch(&tab.url))?;

        let mut layout = edit.layout(&now, &ids);
        let record = Record::new(&now, ids.iter().copied());
        turn.journaled(&browser, (Self::NAME, None), record, async |operation| {
            let arranged = operation.arrange(now, &mut layout).await?;
            if let Some(muted) = self.muted {
                operation
                    .set(&ids, if muted { TabState::Muted } else { TabState::Unmuted })
                    .await?;
            }
            let mut still_awake = Vec::new();
            if self.discard {
                let idle = chosen(&arranged.snapshot, &ids)
                    .filter(|tab| !tab.asleep && !tab.active && !tab.loading);
                let guards = Guards { allow_unsaved: false, by_id: true };
                let (idle, _) = guards.sift(cx, &browser, idle.collect()).await?;
                operation
                    .set(&idle.iter().map(|tab| tab.id).collect::<Vec<_>>(), TabState::Asleep)
                    .await?;
                still_awake = chosen(&browser.snapshot().await?, &ids)
                    .filter(|tab| !tab.asleep)
                    .map(|tab| tab.id)
                    .collect();
            }
            let verified = arranged.mismatches.is_empty();
            Ok(Updated {
                operation_id: operation.id.0,
                verified,
                updated_count: ids.len(),
                still_awake,
            })
        })
        .await
    }
}

fn chosen<'a>(snapshot: &'a Snapshot, ids: &[TabId]) -> impl Iterator<Item = &'a Tab> {
    let index = snapshot.index();
    ids.iter().filter_map(move |id| Some(index.get(id)?.1))
}

impl UpdateTabs {
    fn edit(&self, ids: &[TabId]) -> Result<Edit, Fault> {
        let groups = self.group.is_some();
        let moves = self.window_id.is_some() || self.new_window || self.index.is_some();
        let changes =
            moves || groups || self.ungroup || self.discard || self.pinned.or(self.muted).is_some();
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
        writeln!(
            f,
            "Updated {tabs} (operation {}), {}.",
            self.operation_id,
            operation::verdict(self.verified)
        )?;
        if self.still_awake.is_empty() {
            return Ok(());
        }
        writeln!(
            f,
            "Still awake (active, loading or with unsaved work): {}",
            text::some_of(&self.still_awake, 50, ", ")
        )
    }
}
