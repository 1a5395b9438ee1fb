//! `stash_restore`

use std::collections::HashSet;

use agentic_tabs_engine::operation::MutationGuard;
use agentic_tabs_engine::{Advice, Command, Context, Effect, Preset, Which, input, matching, text};
use agentic_tabs_planner::WindowId;
use agentic_tabs_protocol::{ErrorCode, Fault};
use agentic_tabs_store::{ItemId, StashItem};
use schemars::JsonSchema;
use serde::Deserialize;

use super::reopen::{Origin, Reopening, Restored};

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct StashRestore {
    name: String,
    /// Only these item numbers, from stash_list
    items: Option<Vec<usize>>,
    /// Only the items with these ids, which the dashboard has; unlike numbers, they never shift
    item_ids: Option<Vec<i64>>,
    /// Only tabs with these words in title or URL
    query: Option<String>,
    /// Default: a group's former window, or else the window used last
    window_id: Option<WindowId>,
    browser: Option<String>,
}

impl Command for StashRestore {
    const NAME: &'static str = "stash_restore";
    const SUMMARY: &'static str = "Reopen all or some of a stash in the background, each group in its former place. What is open is skipped. The stash stays. Undoable.";
    const EXAMPLE: &'static str = r#"{"name": "Later", "items": [1]}"#;
    const EFFECT: Effect = Effect::Change;
    const NEEDS: Preset = Preset::Organize;
    const ERRORS: &'static [ErrorCode] = &[ErrorCode::NotFound];
    const UNLISTED: &'static [&'static str] = &["itemIds"];
    const JOURNALED: bool = true;
    const ADVICE: Option<Advice<Self::Output>> = Some(|it| it.verdict.advice());
    type Output = Restored;

    async fn run(self, cx: &Context) -> Result<Restored, Fault> {
        let items = self.select(cx)?;
        let browser = cx
            .browsers()
            .one(Which { name: self.browser.as_deref(), tabs: &[], window: self.window_id })
            .await?;
        let guard = MutationGuard::acquire(cx).await?;
        let now = guard.fresh_state(&browser).await?;
        input::require_window(&now.snapshot, self.window_id)?;
        let reopening = Reopening {
            cx,
            guard: &guard,
            browser: &browser,
            command: Self::NAME,
            summary: format!("Restored from the stash {}", text::quoted(&self.name)),
            items: &items,
            window: self.window_id,
            origin: Origin::Stash,
        };
        reopening.run(now).await
    }
}

impl StashRestore {
    fn select(&self, cx: &Context) -> Result<Vec<StashItem>, Fault> {
        let name = super::valid_name(&self.name)?;
        let items = cx.store(|store| store.stash_items(&name))?;
        if items.is_empty() {
            return Err(super::no_such_stash(cx, &name));
        }
        let is_chosen = |id: &ItemId| self.item_ids.as_ref().is_none_or(|ids| ids.contains(&id.0));
        let numbered = (1..).zip(items).filter(|(_, (id, _))| is_chosen(id));
        let numbered = numbered.map(|(number, (_, item))| (number, item));
        let mut items: Vec<_> =
            numbered.filter(|(_, it)| !cx.permissions.hides(&it.tab.url)).collect();
        if let Some(numbers) = &self.items {
            let mut numbers: HashSet<usize> = numbers.iter().copied().collect();
            items.retain(|(number, _)| numbers.remove(number));
            if let Some(number) = numbers.iter().min() {
                return Err(super::no_such_item(*number));
            }
        }
        let query = matching::fold(self.query.as_deref().unwrap_or_default());
        items.retain(|(_, item)| matching::has_words(&item.tab.title, &item.tab.url, &query));
        if items.is_empty() {
            return Err(ErrorCode::NotFound
                .fault("No tab of the stash matches, so none was opened. Check with stash_list."));
        }
        Ok(items.into_iter().map(|(_, item)| item).collect())
    }
}
