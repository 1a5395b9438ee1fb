//! Carries out the undo of one operation.

use std::collections::{HashMap, HashSet};

use agentic_tabs_engine::operation::{
    Closed, Guards, Intent, Missing, MutationGuard, NotRestored, OpenEvent, Operation, PageEntry,
    SkipReason, Skipped, should_sleep,
};
use agentic_tabs_engine::{Browser, BrowserState, Command, Context, Purpose, clock, paging};
use agentic_tabs_planner::{Lineage, Record, RecordDetails, Reversal, Snapshot, Tab, TabId};
use agentic_tabs_protocol::Fault;
use agentic_tabs_store::{AUTO_FILE, Entry, Evidence, State};

use super::Undo;
use super::report::Undone;
use super::titles::OldTitles;
use crate::project;
use crate::stash::StashUndo;

/// Undoes `target` as far as that is safe.
pub(super) async fn reverse(
    cx: &Context,
    guard: &MutationGuard<'_>,
    browser: &Browser,
    target: &Entry,
) -> Result<Undone, Fault> {
    let record = cx.store(|store| store.record(target.id))?;
    let details = cx.store(|store| store.details(target.id))?;
    let now = guard.fresh_state(browser).await?;
    let lineage = lineage(cx, browser, target, &record)?;
    let record = record.filled(&details, &now.snapshot, &lineage);
    let record = match target.command.as_str() {
        AUTO_FILE => {
            crate::auto_file::with_whole_windows(&record, &details, &now.snapshot, &lineage)
        }
        _ => record,
    };
    let mut undoing = Undoing {
        cx,
        browser,
        target,
        record: &record,
        details: &details,
        reversal: Reversal::new(&record, &details, &now.snapshot, &lineage),
        last_seen: HashMap::new(),
        reopened: HashSet::new(),
        failures: Vec::new(),
    };
    undoing.reclaim_tabs_lost_in_attempts(&lineage)?;
    undoing.doubt_guessed_tabs()?;
    // What a later operation left in front is no choice of the person's either.
    if let Some(latest) = cx.store(|store| store.latest(&target.browser))? {
        let latest = cx.store(|store| store.details(latest.id))?;
        undoing.reversal.chosen.take_if(|tab| latest.left_showing(*tab));
    }
    // Undoing an undo does the work again, so it needs approval even if it closes nothing.
    let to_close = &undoing.reversal.to_close;
    if target.undo_of.is_some() || !to_close.is_empty() {
        let closing = now.snapshot.tabs().filter(|tab| to_close.contains(&tab.id));
        cx.require_approval(&[&browser.name], Purpose::Undo(target.id), closing)?;
    }

    let intent = undoing.intent(guard, &now)?;
    let work = async |operation: &mut Operation| undoing.run(operation, now).await;
    let finished = guard.journaled(browser, intent, work).await?;
    if !finished.verdict.can_be_finished() {
        cx.store(|store| store.mark_undone(finished.id))?;
    }
    let incomplete = if finished.verdict.verified { Vec::new() } else { vec![target.id.0] };
    Ok(Undone {
        operation_id: finished.id.0,
        incomplete,
        verdict: finished.verdict,
        ..finished.value
    })
}

fn lineage(
    cx: &Context,
    browser: &Browser,
    target: &Entry,
    record: &Record,
) -> Result<Lineage, Fault> {
    let mut ids = record.before.tabs().map(|tab| tab.id).chain(record.opened.keys().copied());
    let ids_hold = browser.info.session == target.session && ids.all(|tab| browser.knows(tab));
    Ok(Lineage {
        successors: cx.store(|store| store.successors(Evidence::SameUrl))?,
        unknown_above: if ids_hold { target.unknown_above } else { Some(TabId(0)) },
    })
}

struct Undoing<'a> {
    cx: &'a Context,
    browser: &'a Browser,
    target: &'a Entry,
    record: &'a Record,
    details: &'a RecordDetails,
    reversal: Reversal<'a>,
    /// How an earlier attempt saw the recorded tabs that have gone since.
    last_seen: HashMap<TabId, Tab>,
    reopened: HashSet<TabId>,
    failures: Vec<NotRestored>,
}

impl Undoing<'_> {
    /// A tab that an unfinished attempt had in hand may have gone with a window that it was filling.
    fn reclaim_tabs_lost_in_attempts(&mut self, lineage: &Lineage) -> Result<(), Fault> {
        let later = self.cx.store(|store| store.in_force_after(self.target))?;
        let is_open = self.target.undone_by.is_none();
        let attempts = later.iter().filter(|entry| {
            is_open && entry.undo_of == Some(self.target.id) && entry.state != State::Done
        });
        for attempt in attempts {
            let Record { before, touched, .. } = self.cx.store(|store| store.record(attempt.id))?;
            let seen = before.index();
            let Reversal { closed_later, to_reopen, .. } = &mut self.reversal;
            for tab in closed_later.iter().chain(&*to_reopen) {
                let held = lineage.line(tab.id).find(|id| touched.contains(id));
                self.last_seen.extend(held.and_then(|id| Some((tab.id, seen.get(&id)?.1.clone()))));
            }
            to_reopen
                .extend(closed_later.extract_if(.., |tab| self.last_seen.contains_key(&tab.id)));
        }
        Ok(())
    }

    /// A tab that is taken for an opened one by its URL alone may be the person's own.
    fn doubt_guessed_tabs(&mut self) -> Result<(), Fault> {
        let successors = self.cx.store(|store| store.successors(Evidence::Reopened))?;
        let sure = Lineage { successors, unknown_above: None };
        let ours: HashSet<TabId> =
            self.record.opened.keys().flat_map(|tab| sure.line(*tab)).collect();
        let Reversal { to_close, in_doubt, .. } = &mut self.reversal;
        in_doubt.extend(to_close.extract_if(.., |tab| !ours.contains(tab)));
        Ok(())
    }

    fn intent(&self, guard: &MutationGuard, now: &BrowserState) -> Result<Intent, Fault> {
        let Reversal { present, to_close, to_reopen, .. } = &self.reversal;
        let attempt =
            guard.unfinished(self.browser)?.filter(|entry| entry.undo_of == Some(self.target.id));
        let mut intent = match attempt {
            Some(attempt) => Intent::resuming(self.cx, Undo::NAME, &attempt)?,
            None => {
                let returning = self.record.touched.iter().filter_map(|tab| present.get(tab));
                let touched = returning.chain(to_close).copied();
                let titles = self.old_titles(now);
                let layout = self.reversal.layout(&titles.applied_to(&now.snapshot));
                let mut intent = Intent::new(Undo::NAME, now, touched).arranging(now, &layout);
                intent.details.renamed = titles.renamed();
                intent
            }
        };
        intent.undo_of = Some(self.target.id);
        intent.details.moves_nothing = self.details.moves_nothing;
        intent.details.opening =
            to_reopen.iter().map(|tab| self.page(tab).url.to_owned()).collect();
        Ok(intent)
    }

    fn old_titles(&self, now: &BrowserState) -> OldTitles {
        OldTitles::find(self.record, self.details, &self.reversal.present, now)
    }

    fn page<'b>(&'b self, tab: &'b Tab) -> PageEntry<'b> {
        let tab = self.last_seen.get(&tab.id).unwrap_or(tab);
        PageEntry { url: &tab.url, title: &tab.title, supplied: false }
    }

    async fn run(
        &mut self,
        operation: &mut Operation<'_>,
        mut now: BrowserState,
    ) -> Result<Undone, Fault> {
        let stashes = StashUndo::start(self.cx, operation, self.target.id)?;
        now = project::take_back(self.cx, operation, self.target.id, now).await?;
        let Reversal { guessed, present, .. } = &self.reversal;
        let guessed: Vec<_> = guessed.iter().map(|old| (*old, present[old])).collect();
        self.note_successors(&guessed, Evidence::SameUrl)?;
        for (tab, today) in self.closed_and_back() {
            operation.claim_page(today, self.page(tab).url);
        }
        let start = now.snapshot.clone();
        now = self.old_titles(&now).restore(operation, now).await?;

        // Tabs open and move faster in a small window, so most are reopened once the others have
        // left. But a window needs a loaded tab of its own to exist meanwhile.
        let (early, late): (Vec<usize>, Vec<usize>) = self
            .slots_to_fill()
            .into_iter()
            .partition(|&slot| !self.has_loaded_tab(slot, &now.snapshot));
        for slots in [early, late] {
            for &slot in &slots {
                self.reopen(operation, slot).await?;
            }
            if !slots.is_empty() {
                now = operation.fresh_state().await?;
            }
            now = self.arrange(operation, now).await?;
        }
        let to_show = self.tabs_that_let_groups_fold(&now.snapshot);
        if !to_show.is_empty() {
            operation.show(&to_show).await?;
            let shown = operation.fresh_state().await?;
            now = self.arrange(operation, shown).await?;
        }
        self.restore_mutes(operation, &now.snapshot).await?;
        let closed = self.close_opened(operation, &start, &now).await?;
        stashes.finish(self.cx, operation, self.record, &self.reversal.present).await?;
        for (tab, today) in
            self.closed_and_back().filter(|(tab, _)| self.details.posted.contains(&tab.id))
        {
            let reason = "it was the answer to a form, which its URL alone may not bring back";
            operation.note_missing(Missing::lasting(&tab.url, reason).of(today));
        }

        let closed_later = self.reversal.closed_later.iter().map(|tab| tab.url.clone());
        let closed_later: Vec<String> =
            closed_later.filter(|url| !self.cx.permissions.hides(url)).collect();
        self.failures
            .extend(closed_later.iter().map(|url| NotRestored::new(url, "it was closed later")));
        Ok(Undone {
            reopened_count: self.reopened.len(),
            moved_count: operation.moved_count(),
            navigated_count: self.reversal.navigated.len(),
            not_restored_count: self.failures.len(),
            not_restored: paging::take(self.failures.drain(..), None, 2000),
            closed_later,
            closed,
            ..Undone::of(self.target)
        })
    }

    /// The tabs that were reopened, in this attempt or an earlier one, with their ids of today.
    fn closed_and_back(&self) -> impl Iterator<Item = (&Tab, TabId)> {
        self.record.before.tabs().filter_map(|tab| {
            let today = *self.reversal.present.get(&tab.id)?;
            let is_back = self.record.closed.contains(&tab.id) && today != tab.id;
            (is_back || self.reopened.contains(&today)).then_some((tab, today))
        })
    }

    fn note_successors(&self, pairs: &[(TabId, TabId)], evidence: Evidence) -> Result<(), Fault> {
        self.cx.store(|store| store.note_successors(self.target.id, pairs, evidence, clock::now()))
    }

    fn slots_to_fill(&self) -> Vec<usize> {
        let lacking: HashSet<TabId> = self.reversal.to_reopen.iter().map(|tab| tab.id).collect();
        let windows = self.record.before.windows.iter().enumerate();
        windows
            .filter(|(_, w)| w.tabs.iter().any(|tab| lacking.contains(&tab.id)))
            .map(|(slot, _)| slot)
            .collect()
    }

    /// Whether the window will hold a loaded tab of its own without any being reopened.
    fn has_loaded_tab(&self, slot: usize, now: &Snapshot) -> bool {
        let (open, window_id) = (now.index(), self.reversal.window_ids[slot]);
        self.record.before.windows[slot].tabs.iter().any(|tab| {
            let today = self.reversal.present.get(&tab.id).and_then(|id| open.get(id));
            today.is_some_and(|(window, today)| {
                let returns = self.record.touched.contains(&tab.id)
                    && self.cx.permissions.allows_site(&today.url);
                !today.asleep && (returns || Some(window.id) == window_id)
            })
        })
    }

    /// The journal learns of each batch before and after it, so no crash opens a tab twice.
    async fn reopen(&mut self, operation: &mut Operation<'_>, slot: usize) -> Result<(), Fault> {
        let then = &self.record.before.windows[slot];
        let lacking: HashSet<TabId> = self.reversal.to_reopen.iter().map(|tab| tab.id).collect();
        let mut tabs: Vec<&Tab> =
            then.tabs.iter().filter(|tab| lacking.contains(&tab.id)).collect();
        let mut window = self.reversal.window_ids[slot];
        if window.is_none() {
            // A new window shows its first tab.
            tabs.sort_by_key(|tab| !tab.active);
        }
        let pages: Vec<PageEntry> = tabs.iter().map(|tab| self.page(tab)).collect();
        let mut pairs = Vec::new();
        let journal = |event: OpenEvent| match event {
            OpenEvent::Starting => self
                .cx
                .store(|store| store.expect_reopened(self.target.id, self.browser.last_known())),
            OpenEvent::Opened(batch) => {
                let from = pairs.len();
                pairs.extend(batch.iter().map(|&(position, new)| (tabs[position].id, new)));
                self.note_successors(&pairs[from..], Evidence::Reopened)
            }
        };
        let unloaded = should_sleep(lacking.len().max(self.record.closed.len()));
        let failures =
            operation.open(&pages, (&mut window, then.bounds), unloaded, journal).await?;

        self.failures.extend(failures);
        self.reopened.extend(pairs.iter().map(|(_, new)| *new));
        self.reversal.present.extend(pairs);
        self.reversal.window_ids[slot] = window;
        Ok(())
    }

    async fn arrange(
        &mut self,
        operation: &mut Operation<'_>,
        now: BrowserState,
    ) -> Result<BrowserState, Fault> {
        let mut layout = self.reversal.layout(&now.snapshot);
        let now = operation.arrange(now, &mut layout, &self.reversal.splits()).await?;
        for (id, window) in self.reversal.window_ids.iter_mut().zip(&layout.windows) {
            *id = window.id;
        }
        Ok(now)
    }

    /// A group cannot fold over the tab being shown, so the tab that was shown before must load.
    fn tabs_that_let_groups_fold(&self, now: &Snapshot) -> Vec<TabId> {
        let layout = self.reversal.layout(now);
        let to_show = layout.windows.iter().filter_map(|wanted| {
            let shown = now.window(wanted.id?)?.active()?.id;
            let mut folded =
                wanted.runs.iter().filter(|run| run.group.as_ref().is_some_and(|g| g.collapsed));
            let is_in_the_way = folded.any(|run| run.tabs.contains(&shown));
            wanted.active.filter(|tab| is_in_the_way && *tab != shown)
        });
        to_show.collect()
    }

    async fn restore_mutes(
        &self,
        operation: &mut Operation<'_>,
        now: &Snapshot,
    ) -> Result<(), Fault> {
        let open = now.index();
        for muted in [true, false] {
            let then = (self.record.before.tabs())
                .filter(|tab| tab.muted == muted && self.record.touched.contains(&tab.id));
            let today =
                then.filter_map(|tab| Some(open.get(self.reversal.present.get(&tab.id)?)?.1));
            let wrong =
                today.filter(|tab| tab.muted != muted && self.cx.permissions.allows_site(&tab.url));
            operation.mute(&wrong.map(|tab| tab.id).collect::<Vec<_>>(), muted).await?;
        }
        Ok(())
    }

    async fn close_opened(
        &self,
        operation: &mut Operation<'_>,
        start: &Snapshot,
        now: &BrowserState,
    ) -> Result<Closed, Fault> {
        let Reversal { to_close, opened_then_navigated, in_doubt, .. } = &self.reversal;
        for tab in now.snapshot.tabs().filter(|tab| in_doubt.contains(&tab.id)) {
            let reason =
                "left open, as there is no telling whether the operation or the person opened it";
            operation.note_missing(Missing::lasting(&tab.url, reason).of(tab.id));
        }
        let opened = now
            .snapshot
            .tabs()
            .filter(|tab| to_close.contains(&tab.id) || opened_then_navigated.contains(&tab.id));
        let seen = start.index();
        let (quiet, mut skipped) = Skipped::partition(opened, |tab| {
            if opened_then_navigated.contains(&tab.id)
                || seen.get(&tab.id).is_none_or(|(_, old)| old.url != tab.url)
            {
                return Some(SkipReason::UrlChanged);
            }
            tab.audible.then_some(SkipReason::Audible)
        });
        let (closable, guarded) =
            Guards::default().partition_closable(self.cx, self.browser, &now.facts, quiet).await?;
        skipped.extend(guarded);
        skipped.extend(operation.close(&now.snapshot, &closable, false).await?);
        Ok(Closed::new(closable.iter().map(|closable| closable.tab), &skipped, &now.facts))
    }
}
