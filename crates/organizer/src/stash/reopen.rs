//! Opens stashed tabs in their former place: what `stash_restore`, `project_resume` and
//! `session_restore` do.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::fmt;

use agentic_tabs_engine::operation::{
    Finished, Intent, MutationGuard, NotRestored, OpenEvent, Operation, PageEntry, Verdict,
    is_same_page, should_sleep,
};
use agentic_tabs_engine::paging::{self, is_default};
use agentic_tabs_engine::{Browser, BrowserState, Capability, Context, text};
use agentic_tabs_planner::{Snapshot, Tab, TabId, Window, WindowId};
use agentic_tabs_protocol::Fault;
use agentic_tabs_store::{StashItem, StashedTab, State};
use schemars::JsonSchema;
use serde::Serialize;

use super::PageKey;
use super::place::{MAX_STASHED_GROUPS, Returning, Strips, Target};

/// Tabs by the position of their item.
pub(crate) type ItemTabs = BTreeMap<usize, TabId>;

/// A restore that is about to happen.
pub(crate) struct Reopening<'a> {
    pub(crate) cx: &'a Context,
    pub(crate) guard: &'a MutationGuard<'a>,
    pub(crate) browser: &'a Browser,
    pub(crate) command: &'static str,
    /// For the person's history.
    pub(crate) summary: String,
    pub(crate) items: &'a [StashItem],
    /// The window for all of them, instead of their former one.
    pub(crate) window: Option<WindowId>,
    pub(crate) origin: Origin,
}

/// Where the items are from.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Origin {
    /// A few of them load at once.
    Stash,
    /// They leave the stash: none loads, and an ungrouped tab that shows one joins the group.
    Project,
    /// None loads.
    Session,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Restored {
    pub(crate) operation_id: u32,
    #[serde(flatten)]
    pub(crate) verdict: Verdict,
    opened_count: usize,
    /// The first 200.
    tab_ids: Vec<TabId>,
    /// Pages that were open, and so were not opened again.
    #[serde(skip_serializing_if = "is_default")]
    already_open_count: usize,
    #[serde(skip_serializing_if = "is_default")]
    not_restored_count: usize,
    not_restored: Vec<NotRestored>,
    /// The items whose page is open at the end.
    #[serde(skip)]
    pub(crate) shown: ItemTabs,
}

/// How far the items have come.
struct Progress {
    /// The tabs that this operation opened, in any attempt.
    opened: ItemTabs,
    /// The tabs that showed an item's page before, and that stay where they are.
    staying: ItemTabs,
    /// Those that move to the item's place.
    joining: ItemTabs,
    /// Tabs with higher ids are newer than the operation.
    last_known: TabId,
    target: Target,
    stashed_groups: Vec<StashItem>,
}

/// The rest of a restore that was cut short.
pub(crate) struct Attempt(Intent);

impl Attempt {
    /// The browser's latest operation, if that is an unfinished one of `command`.
    pub(crate) fn latest(
        cx: &Context,
        guard: &MutationGuard,
        browser: &Browser,
        command: &'static str,
    ) -> Result<Option<Self>, Fault> {
        let entry = guard.unfinished(browser)?;
        let entry = entry.filter(|it| it.command == command && it.state != State::Done);
        entry.map(|it| Intent::resuming(cx, command, &it).map(Self)).transpose()
    }

    /// Whether all that it set out to open is among `tabs`.
    pub(crate) fn was_opening<'a>(&self, tabs: impl Iterator<Item = &'a StashedTab>) -> bool {
        let urls: HashSet<&String> = tabs.map(|tab| &tab.url).collect();
        self.0.details.opening.iter().all(|url| urls.contains(url))
    }
}

impl Reopening<'_> {
    pub(crate) async fn run(&self, now: BrowserState) -> Result<Restored, Fault> {
        let (mut intent, mut progress) = self.start(&now)?;
        intent.summary = Some(self.summary.clone());
        self.require_right_to_open(&progress)?;
        let work = async |operation: &mut Operation| {
            // Their items are about to leave the stash, even if no tab opens.
            let has_open = !(progress.staying.is_empty() && progress.joining.is_empty());
            if self.origin == Origin::Project && has_open {
                operation.note_stored_change();
            }
            let failures = self.open(operation, &now, &mut progress).await?;
            Ok((failures, self.arrange(operation, &mut progress).await?))
        };
        let Finished { id, value: (failures, end), verdict, .. } =
            self.guard.journaled(self.browser, intent, work).await?;

        let Progress { opened, staying, joining, .. } = progress;
        let open = end.snapshot.index();
        let mut shown: ItemTabs =
            opened.iter().chain(&staying).chain(&joining).map(|(n, tab)| (*n, *tab)).collect();
        shown.retain(|item, tab| {
            open.get(tab).is_some_and(|(_, tab)| is_same_page(&self.items[*item].tab.url, &tab.url))
        });
        Ok(Restored {
            operation_id: id.0,
            verdict,
            opened_count: opened.len(),
            tab_ids: opened.into_values().take(200).collect(),
            already_open_count: staying.len() + joining.len(),
            not_restored_count: failures.len(),
            not_restored: paging::take(failures, None, 2000),
            shown,
        })
    }

    /// Fails if there are pages to open, and the client may open none of them.
    fn require_right_to_open(&self, progress: &Progress) -> Result<(), Fault> {
        let mut closed = (0..self.items.len()).filter(|item| !progress.was_open(*item)).peekable();
        if closed.peek().is_none() || closed.any(|item| !self.items[item].tab.supplied) {
            return Ok(());
        }
        let why = "These addresses were imported, and the person never had them open.";
        self.cx.require(Capability::Open).map_err(|fault| fault.and(why).and("Nothing changed."))
    }

    fn start(&self, now: &BrowserState) -> Result<(Intent, Progress), Fault> {
        let attempt = Attempt::latest(self.cx, self.guard, self.browser, self.command)?
            .filter(|attempt| attempt.was_opening(self.items.iter().map(|item| &item.tab)))
            .map(|Attempt(intent)| intent);
        let opened =
            attempt.as_ref().map(|it| self.opened_by(it, &now.snapshot)).unwrap_or_default();
        let open = self.open_already(&now.snapshot, &opened);
        let may_join = match &attempt {
            Some(attempt) => attempt.record.touched.clone(),
            None if self.origin == Origin::Project => free_to_join(now, &open),
            None => BTreeSet::new(),
        };
        let (joining, staying): (ItemTabs, ItemTabs) =
            open.into_iter().partition(|(_, tab)| may_join.contains(tab));

        let index = now.snapshot.index();
        let unplaced = opened.iter().find(|(item, _)| self.items[**item].place.is_none());
        let filling = unplaced.map(|(_, tab)| index[tab].0);
        let windows = &now.snapshot.windows;
        let used_last = windows.iter().find(|window| window.focused).or(windows.first());
        let is_first_attempt = attempt.is_none();
        let mut intent =
            attempt.unwrap_or_else(|| Intent::new(self.command, now, joining.values().copied()));
        let progress = Progress {
            opened,
            staying,
            joining,
            last_known: intent.details.last_known,
            target: match self.window {
                Some(window) => Target::Only(window),
                None => Target::FormerOr(filling.or(used_last).map(|window| window.id)),
            },
            stashed_groups: self.cx.store(|store| store.stashed_groups(MAX_STASHED_GROUPS))?,
        };
        let opening = (0..self.items.len()).filter(|item| !progress.was_open(*item));
        intent.details.opening = opening.map(|item| self.items[item].tab.url.clone()).collect();
        if is_first_attempt && !progress.joining.is_empty() {
            intent = intent.arranging(now, &self.plan(now, &progress).layout(|n| progress.tab(n)));
        }
        Ok((intent, progress))
    }

    /// An attempt that was cut short may have opened tabs that it could not journal.
    fn opened_by(&self, attempt: &Intent, now: &Snapshot) -> ItemTabs {
        let Intent { record, details, .. } = attempt;
        let opening: HashSet<&String> = details.opening.iter().collect();
        let mut newer: HashMap<&str, Vec<TabId>> = HashMap::new();
        for tab in now.tabs().filter(|tab| tab.id > details.last_known) {
            newer.entry(record.opened.get(&tab.id).unwrap_or(&tab.url)).or_default().push(tab.id);
        }
        for tabs in newer.values_mut() {
            tabs.sort_by_key(|tab| (record.opened.contains_key(tab), Reverse(*tab)));
        }
        let urls = self.items.iter().map(|item| &item.tab.url).enumerate();
        urls.filter(|(_, url)| opening.contains(url))
            .filter_map(|(position, url)| Some((position, newer.get_mut(url.as_str())?.pop()?)))
            .collect()
    }

    fn open_already(&self, now: &Snapshot, opened: &ItemTabs) -> ItemTabs {
        let own: HashSet<&TabId> = opened.values().collect();
        let tabs = self.items.iter().map(|item| &item.tab).enumerate();
        let rest = tabs.filter(|(item, _)| !opened.contains_key(item));
        showing(self.cx, rest, now, |tab| !own.contains(&tab.id))
    }

    /// Where each item goes, in the browser as it would be without this operation's tabs.
    fn plan(&self, now: &BrowserState, progress: &Progress) -> Strips {
        let Progress { opened, staying, joining, last_known, target, stashed_groups } = progress;
        let own: HashSet<&TabId> = opened.values().chain(joining.values()).collect();
        let (made, others): (Vec<&Window>, Vec<&Window>) =
            now.snapshot.windows.iter().partition(|window| {
                let is_new = |tab: &Tab| tab.id > *last_known || own.contains(&tab.id);
                let is_opened = |tab: &Tab| tab.id > *last_known && own.contains(&tab.id);
                Some(window.id) != self.window
                    && window.tabs.iter().all(is_new)
                    && window.tabs.iter().any(is_opened)
            });
        let session = &self.browser.info.session;
        let mut strips = Strips::new(session, now, others, |tab| !own.contains(&tab.id));
        let returning = self.items.iter().enumerate().map(|(position, item)| Returning {
            position,
            item,
            open: staying.get(&position).copied(),
        });
        strips.put_back(&returning.collect::<Vec<_>>(), *target, stashed_groups);

        let (index, mut made) =
            (now.snapshot.index(), made.iter().map(|it| it.id).collect::<HashSet<_>>());
        for strip in strips.filled().filter(|strip| strip.id.is_none()) {
            let window_of = |item| Some(index.get(opened.get(&item)?)?.0.id);
            let window = strip.items().filter_map(window_of).find(|window| made.remove(window));
            strip.id = window;
        }
        strips
    }

    async fn open(
        &self,
        operation: &mut Operation<'_>,
        now: &BrowserState,
        progress: &mut Progress,
    ) -> Result<Vec<NotRestored>, Fault> {
        for (item, tab) in &progress.opened {
            operation.adopt(*tab, &self.items[*item].tab.url);
        }
        let count = self.items.len() - progress.staying.len() - progress.joining.len();
        let unloaded = self.origin != Origin::Stash || should_sleep(count);
        let mut failures = Vec::new();
        for strip in self.plan(now, progress).filled() {
            let rest: Vec<usize> = strip.items().filter(|n| progress.tab(*n).is_none()).collect();
            let pages = rest.iter().map(|&item| &self.items[item].tab);
            let pages: Vec<PageEntry> = pages
                .map(|tab| PageEntry { url: &tab.url, title: &tab.title, supplied: tab.supplied })
                .collect();
            let collect = |event: OpenEvent| {
                if let OpenEvent::Opened(batch) = event {
                    progress.opened.extend(batch.iter().map(|&(page, tab)| (rest[page], tab)));
                }
                Ok(())
            };
            let window = (&mut strip.id, strip.bounds);
            failures.extend(operation.open(&pages, window, unloaded, collect).await?);
        }
        Ok(failures)
    }

    /// Plans afresh, so that nothing which the person has moved meanwhile is moved back.
    async fn arrange(
        &self,
        operation: &mut Operation<'_>,
        progress: &mut Progress,
    ) -> Result<BrowserState, Fault> {
        let now = operation.fresh_state().await?;
        let open = now.snapshot.index();
        progress.opened.retain(|_, tab| open.contains_key(tab));
        progress.joining.retain(|_, tab| open.contains_key(tab));
        let mut layout = self.plan(&now, progress).layout(|item| progress.tab(item));
        operation.arrange(now, &mut layout, &[]).await
    }
}

/// The tabs that show the pages of `items`, among those that it `counts`. Each accounts for one item, so
/// a page that was kept twice opens twice.
pub(crate) fn showing<'a>(
    cx: &Context,
    items: impl Iterator<Item = (usize, &'a StashedTab)>,
    now: &'a Snapshot,
    counts: impl Fn(&Tab) -> bool,
) -> ItemTabs {
    let mut by_page: HashMap<PageKey, Vec<(&Window, &Tab)>> = HashMap::new();
    for window in &now.windows {
        for tab in window.tabs.iter().filter(|tab| counts(tab)) {
            by_page.entry(PageKey::of(cx, &tab.url)).or_default().push((window, tab));
        }
    }
    let found = items.filter_map(|(position, stashed)| {
        let copies = by_page.get_mut(&PageKey::of(cx, &stashed.url))?;
        let title = stashed.group.as_ref().map(|style| &style.title);
        let best = (0..copies.len()).min_by_key(|&n| {
            copies[n].0.style_of(copies[n].1).map(|style| &style.title) != title
        })?;
        Some((position, copies.remove(best).1.id))
    });
    found.collect()
}

/// Those of the `open` tabs that nobody has put anywhere, and that are not in front of the person.
fn free_to_join(now: &BrowserState, open: &ItemTabs) -> BTreeSet<TabId> {
    let mut free: BTreeSet<TabId> = open.values().copied().collect();
    for window in &now.snapshot.windows {
        for tabs in window.tabs.chunk_by(|a, b| a.group.is_some() && a.group == b.group) {
            // A kill can leave a group of these very tabs that has yet to get its title.
            let is_loose = window.style_of(&tabs[0]).is_none_or(|style| style.title.is_empty())
                && tabs.iter().all(|tab| free.contains(&tab.id));
            for tab in
                tabs.iter().filter(|tab| !is_loose || tab.pinned || (tab.active && window.focused))
            {
                free.remove(&tab.id);
            }
        }
    }
    let (immovable, halves) = (now.facts.immovable(&now.snapshot), now.facts.splits.as_flattened());
    free.retain(|tab| !immovable.contains(tab) && !halves.contains(tab));
    free
}

impl Progress {
    fn was_open(&self, item: usize) -> bool {
        self.staying.contains_key(&item) || self.joining.contains_key(&item)
    }

    /// The tab that is to stand in the item's place.
    fn tab(&self, item: usize) -> Option<TabId> {
        self.opened.get(&item).or(self.joining.get(&item)).copied()
    }
}

impl fmt::Display for Restored {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (id, verdict) = (self.operation_id, &self.verdict);
        let tabs = text::count(self.opened_count, "tab");
        write!(f, "Opened {tabs} (operation {id}), {}", verdict.word())?;
        if !self.tab_ids.is_empty() {
            write!(f, ": {}", text::tab_ids(&self.tab_ids, 200))?;
        }
        if self.already_open_count > 0 {
            write!(f, "\nOpen already: {}", text::count(self.already_open_count, "tab"))?;
        }
        write!(f, "\n{verdict}")
    }
}
