//! `stash_restore`

use std::collections::HashSet;
use std::fmt;

use agentic_tabs_planner::{Layout, Record, Run, TabId, WindowId, WindowLayout};
use agentic_tabs_protocol::{ErrorCode, Fault};
use agentic_tabs_store::StashedTab;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::browsers::Which;
use crate::catalog::{Command, Effect};
use crate::context::Context;
use crate::matching;
use crate::operation::{self, NotRestored, Turn, should_sleep};
use crate::paging::{self, is_default};
use crate::settings::Preset;
use crate::{tabs, text};

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct StashRestore {
    name: String,
    /// Only these item numbers, from stash_list
    items: Option<Vec<usize>>,
    /// Only tabs with these words in title or URL
    query: Option<String>,
    /// Default: the window used last
    window_id: Option<WindowId>,
    browser: Option<String>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Restored {
    operation_id: u32,
    verified: bool,
    opened_count: usize,
    /// The first 200.
    tab_ids: Vec<TabId>,
    #[serde(skip_serializing_if = "is_default")]
    not_restored_count: usize,
    not_restored: Vec<NotRestored>,
}

impl Command for StashRestore {
    const NAME: &'static str = "stash_restore";
    const SUMMARY: &'static str = "Reopen all or some of a stash in the background, with its groups. The stash stays. Undoable.";
    const EXAMPLE: &'static str = r#"{"name": "Later", "items": [1]}"#;
    const EFFECT: Effect = Effect::Change;
    const NEEDS: Preset = Preset::Organize;
    const ERRORS: &'static [ErrorCode] = &[
        ErrorCode::NotFound,
        ErrorCode::Busy,
        ErrorCode::StorageFailed,
        ErrorCode::OutcomeUnknown,
    ];
    type Output = Restored;

    async fn run(self, cx: &Context) -> Result<Restored, Fault> {
        let wanted = self.select(cx)?;
        let browser = cx
            .browsers()
            .one(Which { name: self.browser.as_deref(), tabs: &[], window: self.window_id })
            .await?;
        let turn = Turn::take(cx).await?;
        let now = browser.snapshot().await?;
        tabs::require_window(&now, self.window_id)?;
        let window = self.window_id.or(now
            .windows
            .iter()
            .find(|window| window.focused)
            .map(|window| window.id));

        turn.journaled(&browser, (Self::NAME, None), Record::default(), async |operation| {
            let urls: Vec<&str> = wanted.iter().map(|tab| tab.url.as_str()).collect();
            let mut opened = Vec::new();
            let collect = |batch: Option<&[(usize, TabId)]>| {
                opened.extend(
                    batch.into_iter().flatten().map(|&(position, id)| (id, &wanted[position])),
                );
                Ok(())
            };
            let failures = operation.open(&urls, window, should_sleep(urls.len()), collect).await?;

            let now = browser.snapshot().await?;
            let window = opened.first().and_then(|(id, _)| Some(now.index().get(id)?.0.id));
            let arranged = operation.arrange(now, &mut layout(window, &opened)).await?;
            Ok(Restored {
                operation_id: operation.id.0,
                verified: arranged.mismatches.is_empty(),
                opened_count: opened.len(),
                tab_ids: opened.iter().take(200).map(|(id, _)| *id).collect(),
                not_restored_count: failures.len(),
                not_restored: paging::take(failures, None, 4000),
            })
        })
        .await
    }
}

impl StashRestore {
    fn select(&self, cx: &Context) -> Result<Vec<StashedTab>, Fault> {
        let mut items = super::items(cx, &super::valid_name(&self.name)?)?;
        if let Some(numbers) = &self.items {
            let mut numbers: HashSet<usize> = numbers.iter().copied().collect();
            items.retain(|(number, _)| numbers.remove(number));
            if let Some(number) = numbers.iter().min() {
                return Err(tabs::invalid(&format!(
                    "The stash has no item {number}; stash_list gives the numbers."
                )));
            }
        }
        let query = matching::fold(self.query.as_deref().unwrap_or_default());
        items.retain(|(_, tab)| matching::has_words(&tab.title, &tab.url, &query));
        if items.is_empty() {
            return Err(ErrorCode::NotFound
                .fault("No tab of the stash matches, so none was opened. Check with stash_list."));
        }
        Ok(items.into_iter().map(|(_, tab)| tab).collect())
    }
}

fn layout(id: Option<WindowId>, opened: &[(TabId, &StashedTab)]) -> Layout {
    let (pinned, rest): (Vec<_>, Vec<_>) = opened.iter().copied().partition(|(_, tab)| tab.pinned);
    let ids = |tabs: &[(TabId, &StashedTab)]| tabs.iter().map(|(id, _)| *id).collect();
    let runs = rest
        .chunk_by(|a, b| a.1.group == b.1.group)
        .map(|tabs| Run { group: tabs[0].1.group.clone(), tabs: ids(tabs) });
    let window =
        WindowLayout { id, pinned: ids(&pinned), runs: runs.collect(), ..WindowLayout::default() };
    Layout { windows: vec![window], ..Layout::default() }
}

impl fmt::Display for Restored {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (tabs, ids) =
            (text::count(self.opened_count, "tab"), text::some_of(&self.tab_ids, 200, ", "));
        writeln!(
            f,
            "Opened {tabs} (operation {}), {}: {ids}",
            self.operation_id,
            operation::verdict(self.verified)
        )?;
        self.not_restored.iter().try_for_each(|failure| writeln!(f, "{failure}"))?;
        match self.not_restored_count - self.not_restored.len() {
            0 => Ok(()),
            more => writeln!(f, "Not restored: {more} more"),
        }
    }
}
