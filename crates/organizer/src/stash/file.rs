//! Files tabs in a stash and closes them: what `stash_save` and `project_park` do.

use std::collections::HashMap;
use std::fmt;

use agentic_tabs_engine::clock::now;
use agentic_tabs_engine::operation::{
    Closed, Guards, Intent, MutationGuard, Operation, SkipReason, Skipped, Verdict,
};
use agentic_tabs_engine::paging::is_default;
use agentic_tabs_engine::{Browser, BrowserState, Context, Purpose, text};
use agentic_tabs_planner::{Tab, TabId};
use agentic_tabs_protocol::Fault;
use agentic_tabs_store::{ChangeCause, OperationId, StashEdit, State};
use schemars::JsonSchema;
use serde::Serialize;

use super::merge::Merge;
use super::require_room;

/// A save that is about to happen.
pub(crate) struct Filing<'a> {
    pub(crate) cx: &'a Context,
    pub(crate) guard: &'a MutationGuard<'a>,
    pub(crate) browser: &'a Browser,
    pub(crate) now: &'a BrowserState,
    pub(crate) command: &'static str,
    /// What the history puts before the name.
    pub(crate) verb: &'static str,
    pub(crate) name: &'a str,
    pub(crate) options: FilingOptions,
}

#[derive(Default)]
pub(crate) struct FilingOptions {
    pub(crate) keep_open: bool,
    pub(crate) allow_pinned: bool,
    pub(crate) guards: Guards,
    /// Take every other page out of the stash.
    pub(crate) replace: bool,
    pub(crate) dry_run: bool,
    /// New notes for the pages of these tabs.
    pub(crate) notes: HashMap<TabId, Option<String>>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Filed {
    pub(crate) name: String,
    pub(crate) saved_count: usize,
    /// Of those, the tabs whose page was in the stash already. It is not added again.
    #[serde(skip_serializing_if = "is_default")]
    already_stashed_count: usize,
    /// The items that `replace` took out.
    #[serde(skip_serializing_if = "is_default")]
    removed_count: usize,
    #[serde(skip_serializing_if = "is_default")]
    dry_run: bool,
    /// How many tabs the stash holds now.
    pub(crate) total: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) operation_id: Option<u32>,
    #[serde(flatten)]
    verdict: Option<Verdict>,
    #[serde(flatten)]
    pub(crate) closed: Closed,
}

impl Filing<'_> {
    /// Files those of the `chosen` tabs that may close, and closes them. If there are any, `prepare` runs as
    /// the operation starts.
    pub(crate) async fn run(
        &self,
        chosen: Vec<&Tab>,
        prepare: impl FnOnce(&mut Operation) -> Result<(), Fault>,
    ) -> Result<Filed, Fault> {
        let Self { cx, browser, now, options, .. } = self;
        // What may not be closed is not filed either.
        let (mut tabs, mut skipped) = Skipped::partition(chosen.clone(), |tab| {
            let is_pinned = tab.pinned && !options.keep_open && !options.allow_pinned;
            (cx.authorize_site(&tab.url).err().map(|_| SkipReason::Denied))
                .or(is_pinned.then_some(SkipReason::Pinned))
        });
        let mut closable = Vec::new();
        if !options.keep_open {
            let guards = options.guards;
            let (free, guarded) = guards.partition_closable(cx, browser, &now.facts, tabs).await?;
            (tabs, closable) = (free.iter().map(|free| free.tab).collect(), free);
            skipped.extend(guarded);
        }

        let attempt = self.earlier_attempt(&tabs)?;
        let Merge { edits, added, removed, total } =
            self.merge(&tabs, &chosen, attempt.as_ref().map(|(id, _)| *id))?;
        require_room(total)?;
        let (mut operation_id, mut verdict) = (None, None);
        let needs_undo = !closable.is_empty() || removed > 0;
        if !options.dry_run && !needs_undo {
            self.write(edits, None)?;
        } else if !options.dry_run {
            cx.require_approval(
                &[&browser.name],
                Purpose::Close,
                closable.iter().map(|it| it.tab),
            )?;
            let fresh = || Intent::new(self.command, now, tabs.iter().map(|tab| tab.id));
            let mut intent = attempt.map_or_else(fresh, |(_, intent)| intent);
            intent.details.moves_nothing = options.keep_open;
            intent.summary = Some(format!("{} {}", self.verb, text::quoted(self.name)));
            let work = async |operation: &mut Operation| {
                prepare(operation)?;
                self.write(edits, Some(operation.id()))?;
                operation.note_stored_change();
                let closing = operation.close(&now.snapshot, &closable, false).await;
                closing.map_err(|fault| fault.and("The tabs are in the stash."))
            };
            let finished = self.guard.journaled(browser, intent, work).await?;
            (operation_id, verdict) = (Some(finished.id.0), Some(finished.verdict));
            skipped.extend(finished.value);
        }
        let mut closed = Closed::new(closable.iter().map(|it| it.tab), &skipped, &now.facts);
        closed.is_dry_run = options.dry_run;
        Ok(Filed {
            name: self.name.to_owned(),
            saved_count: tabs.len(),
            already_stashed_count: tabs.len() - added,
            removed_count: removed,
            dry_run: options.dry_run,
            total,
            operation_id,
            verdict,
            closed,
        })
    }

    /// The latest operation, if it filed these same tabs here and was cut short.
    fn earlier_attempt(&self, tabs: &[&Tab]) -> Result<Option<(OperationId, Intent)>, Fault> {
        let entry = self.guard.unfinished(self.browser)?.filter(|entry| {
            !self.options.keep_open && entry.command == self.command && entry.state != State::Done
        });
        let Some(entry) = entry else { return Ok(None) };
        let intent = Intent::resuming(self.cx, self.command, &entry)?;
        let items = self.cx.store(|store| store.stash_items(self.name))?;
        let before = intent.record.before.index();
        let is_unchanged = |tab: &&Tab| {
            intent.record.touched.contains(&tab.id)
                && before.get(&tab.id).is_some_and(|(_, then)| then.url == tab.url)
        };
        let is_same = tabs.iter().all(is_unchanged)
            && items.iter().any(|(_, item)| item.filed_by == Some(entry.id));
        Ok(is_same.then_some((entry.id, intent)))
    }

    fn write(&self, edits: Vec<StashEdit>, operation: Option<OperationId>) -> Result<(), Fault> {
        if edits.is_empty() {
            return Ok(());
        }
        let edits = edits.into_iter().map(|mut edit| match &mut edit {
            StashEdit::Add(item) | StashEdit::Set(_, item) => {
                item.filed_by = operation;
                (edit, ChangeCause::Closing)
            }
            StashEdit::PutBack(..) | StashEdit::Remove(_) => (edit, ChangeCause::Asked),
        });
        self.cx.store(|store| store.edit_stash(self.name, edits.collect(), operation, Some(now())))
    }
}

impl Filed {
    pub(crate) fn advice(&self) -> Vec<String> {
        self.verdict.iter().flat_map(Verdict::advice).chain(self.closed.advice()).collect()
    }

    /// The reply's text, around its first sentence.
    pub(crate) fn write(&self, f: &mut fmt::Formatter<'_>, headline: &str) -> fmt::Result {
        write!(f, "{}{headline}", self.closed.warning())?;
        if self.already_stashed_count > 0 {
            write!(
                f,
                " It had the page of {} already.",
                text::count(self.already_stashed_count, "tab")
            )?;
        }
        if self.removed_count > 0 {
            let verb = if self.dry_run { "Would take" } else { "Took" };
            write!(f, " {verb} out {}.", text::count(self.removed_count, "other item"))?;
        }
        match self.operation_id.zip(self.verdict.as_ref()) {
            Some((id, verdict)) => {
                let tabs = text::count(self.closed.closed_count, "tab");
                write!(f, " Closed {tabs} (operation {id}), {}.\n{verdict}", verdict.word())?;
            }
            None => writeln!(f)?,
        }
        write!(f, "{}", self.closed)
    }
}

impl fmt::Display for Filed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let tabs = text::count(self.saved_count, "tab");
        let (name, total) = (&self.name, self.total);
        let headline = match self.dry_run {
            true => format!("Dry run: would stash {tabs} in {name:?}, which would hold {total}."),
            false => format!("Stashed {tabs} in {name:?}, which holds {total}."),
        };
        self.write(f, &headline)
    }
}
