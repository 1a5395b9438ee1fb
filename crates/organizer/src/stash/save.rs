//! `stash_save`

use std::collections::{HashMap, HashSet};

use agentic_tabs_engine::clock::now;
use agentic_tabs_engine::operation::{Guards, MutationGuard};
use agentic_tabs_engine::{
    Advice, Arguments, Capability, Command, Context, Effect, Preset, Which, input, invalid,
    matching,
};
use agentic_tabs_planner::{Snapshot, Tab, TabId, WindowId};
use agentic_tabs_protocol::{ErrorCode, Fault};
use schemars::JsonSchema;
use serde::Deserialize;

use super::file::{Filed, Filing, FilingOptions};
use crate::{project, tabs};

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct StashSave {
    /// An existing stash is added to; no page is filed twice
    name: String,
    #[serde(default)]
    tab_ids: Vec<TabId>,
    domain: Option<String>,
    #[serde(default)]
    include_subdomains: bool,
    /// A group's title
    group: Option<String>,
    window_id: Option<WindowId>,
    /// Unused for at least this many days
    idle_days: Option<u32>,
    /// Default true
    close: Option<bool>,
    #[serde(default)]
    allow_pinned: bool,
    #[serde(default)]
    allow_unsaved: bool,
    /// Take every other page out of the stash
    #[serde(default)]
    replace: bool,
    #[serde(default)]
    dry_run: bool,
    /// On the stash
    note: Option<String>,
    #[serde(default)]
    notes: Vec<TabNote>,
    browser: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct TabNote {
    tab_id: TabId,
    note: String,
}

impl Command for StashSave {
    const NAME: &'static str = "stash_save";
    const SUMMARY: &'static str =
        "File the tabs that match every given filter under a name, and close them. Undoable.";
    const EXAMPLE: &'static str = r#"{"name": "Later", "idleDays": 14}"#;
    const EFFECT: Effect = Effect::Destroy;
    const NEEDS: Preset = Preset::Organize;
    const ERRORS: &'static [ErrorCode] = &[ErrorCode::NotFound, ErrorCode::TabChanged];
    const JOURNALED: bool = true;
    const ADVICE: Option<Advice<Self::Output>> = Some(Filed::advice);
    type Output = Filed;

    fn normalize(args: &mut Arguments) {
        // From a client that fills in zeros, idleDays would be left to select every tab.
        if args.is_zero("windowId") && args.is_zero("idleDays") {
            args.remove("idleDays");
        }
    }

    async fn run(self, cx: &Context) -> Result<Filed, Fault> {
        let name = super::valid_name(&self.name)?;
        let note = self.note.as_deref().map(super::valid_note).transpose()?;
        if self.close != Some(false) {
            let advice = "Nothing changed. With close: false the tabs are only filed.";
            cx.require(Capability::Close).map_err(|fault| fault.and(advice))?;
        }
        let which =
            Which { name: self.browser.as_deref(), tabs: &self.tab_ids, window: self.window_id };
        let browser = cx.browsers().one(which).await?;
        project::catch_up(cx).await;
        let guard = MutationGuard::acquire(cx).await?;
        let now = match self.dry_run {
            true => cx.state_of(&browser).await?,
            false => guard.fresh_state(&browser).await?,
        };
        let visible = cx.without_hidden_tabs(now.snapshot.clone());
        let chosen = self.select(&visible)?;
        let options = FilingOptions {
            replace: self.replace,
            dry_run: self.dry_run,
            notes: self.notes_for(&chosen)?,
            keep_open: self.close == Some(false),
            allow_pinned: self.allow_pinned,
            guards: Guards {
                allow_unsaved: self.allow_unsaved,
                allow_unchecked: !self.tab_ids.is_empty(),
                ..Guards::default()
            },
        };
        let (guard, browser, now, name) = (&guard, &browser, &now, &name);
        let (command, verb) = (Self::NAME, "Saved to the stash");
        let filing = Filing { cx, guard, browser, now, command, verb, name, options };
        let filed = filing.run(chosen, |_| Ok(())).await?;
        if let Some(note) = note.filter(|_| !self.dry_run) {
            cx.store(|store| store.set_stash_note(name, note.as_deref()))
                .map_err(|fault| fault.and("The tabs are stashed, but the note is not."))?;
        }
        Ok(filed)
    }
}

impl StashSave {
    fn notes_for(&self, chosen: &[&Tab]) -> Result<HashMap<TabId, Option<String>>, Fault> {
        let chosen: HashSet<TabId> = chosen.iter().map(|tab| tab.id).collect();
        let read = |TabNote { tab_id, note }: &TabNote| match chosen.contains(tab_id) {
            true => Ok((*tab_id, super::valid_note(note)?)),
            false => Err(invalid(&format!("Tab {tab_id} has a note, but no filter selects it."))),
        };
        self.notes.iter().map(read).collect()
    }

    fn select<'a>(&self, snapshot: &'a Snapshot) -> Result<Vec<&'a Tab>, Fault> {
        let by_text = self.domain.is_some() || self.group.is_some();
        if self.tab_ids.is_empty()
            && !by_text
            && self.window_id.is_none()
            && self.idle_days.is_none()
        {
            return Err(invalid(
                "Pass tabIds, domain, group, windowId or idleDays; empty never means all.",
            ));
        }
        input::require_open(snapshot, &self.tab_ids)?;
        input::require_window(snapshot, self.window_id)?;
        let domain = self.domain.as_deref().map(input::domain).transpose()?;
        let group = self.group.as_deref().map(|title| matching::fold(title.trim()));
        let (named, now): (HashSet<&TabId>, _) = (self.tab_ids.iter().collect(), now());

        let windows = snapshot
            .windows
            .iter()
            .filter(|window| self.window_id.is_none_or(|id| id == window.id));
        let chosen = windows
            .flat_map(|window| window.tabs.iter().map(move |tab| (window, tab)))
            .filter(|(window, tab)| {
                (named.is_empty() || named.contains(&tab.id))
                    && domain.as_ref().is_none_or(|d| {
                        if self.include_subdomains {
                            d.covers(&tab.url)
                        } else {
                            d.is_host_of(&tab.url)
                        }
                    })
                    && (group.is_none()
                        || group == window.style_of(tab).map(|style| matching::fold(&style.title)))
                    && self.idle_days.is_none_or(|days| tabs::idle_days(tab, now) >= days.into())
            });
        let chosen: Vec<&Tab> = chosen.map(|(_, tab)| tab).collect();
        if chosen.is_empty() {
            return Err(ErrorCode::NotFound.fault(
                "No tab matches, so nothing was stashed. Check the filters with list_tabs.",
            ));
        }
        Ok(chosen)
    }
}
