//! Works out how to reverse an operation, however the browser has changed since.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque};

use serde::{Deserialize, Serialize};

use crate::stale::still_in_order;
use crate::{Layout, Snapshot, Tab, TabId, Window, WindowId, WindowLayout};

/// What an operation did, or set out to do. Store it before acting.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Record {
    /// The windows that it affects, as they were.
    pub before: Snapshot,
    /// The tabs that it may move, change or close.
    pub touched: BTreeSet<TabId>,
    /// The tabs that it closed.
    pub closed: BTreeSet<TabId>,
    /// The tabs that it opened, with their URLs.
    pub opened: BTreeMap<TabId, String>,
}

/// How the tabs of a [`Record`] relate to today's.
#[derive(Clone, Debug, Default)]
pub struct Lineage {
    /// For a tab that was closed and reopened, the tab that took its place.
    pub successors: HashMap<TabId, TabId>,
    /// Tabs with a higher id may be recorded tabs under a new id, and are matched by URL. Set it
    /// after a browser restart, or after an undo that was cut short while it reopened tabs.
    pub unknown_above: Option<TabId>,
}

/// What has become of a record's tabs.
#[derive(Clone, Debug, Default)]
pub struct Survey<'a> {
    /// The recorded tabs that are still open on their page, with their ids of today.
    pub present: HashMap<TabId, TabId>,
    /// The tabs that the operation closed.
    pub to_reopen: Vec<&'a Tab>,
    /// The tabs that the operation opened, if they still show that page.
    pub to_close: Vec<TabId>,
    /// Touched tabs that the person has closed since.
    pub gone: Vec<&'a Tab>,
    /// Touched tabs that show another page now. Undo leaves them alone.
    pub navigated: Vec<&'a Tab>,
}

impl Record {
    /// The record of an operation that is about to affect `touched`.
    pub fn new(snapshot: &Snapshot, touched: impl IntoIterator<Item = TabId>) -> Self {
        let touched: BTreeSet<TabId> = touched.into_iter().collect();
        // Windows with a copy of a touched tab are kept too, or matching by URL would mistake
        // the copy for the tab.
        let urls: HashSet<&str> =
            snapshot.tabs().filter(|tab| touched.contains(&tab.id)).map(|tab| &*tab.url).collect();
        let affected =
            snapshot.windows.iter().filter(|w| w.tabs.iter().any(|t| urls.contains(&*t.url)));
        Self {
            before: Snapshot { windows: affected.cloned().collect() },
            touched,
            ..Self::default()
        }
    }

    /// Finds the record's tabs in `now`.
    pub fn survey(&self, now: &Snapshot, lineage: &Lineage) -> Survey<'_> {
        let open = now.index();
        let heir = |tab: TabId| {
            let line = std::iter::successors(Some(tab), |tab| lineage.successors.get(tab).copied());
            line.take(lineage.successors.len() + 1).find_map(|tab| Some(open.get(&tab)?.1))
        };
        let recorded = self.before.tabs().map(|tab| tab.id).chain(self.opened.keys().copied());
        let known: HashSet<TabId> = recorded.filter_map(heir).map(|tab| tab.id).collect();
        let mut strangers: HashMap<&str, VecDeque<TabId>> = HashMap::new();
        for tab in now.tabs().filter(|tab| !known.contains(&tab.id)) {
            if lineage.unknown_above.is_some_and(|last_known| tab.id > last_known) {
                strangers.entry(&tab.url).or_default().push_back(tab.id);
            }
        }
        let mut adopt = |url: &str| strangers.get_mut(url)?.pop_front();

        let mut survey = Survey::default();
        // Tabs that stayed open have the first claim on a stranger with their URL.
        let (closed, stayed): (Vec<&Tab>, Vec<&Tab>) =
            self.before.tabs().partition(|tab| self.closed.contains(&tab.id));
        for tab in stayed.into_iter().chain(closed) {
            let touched = self.touched.contains(&tab.id);
            match heir(tab.id) {
                // A reopened tab may have been redirected, and still belongs in its place.
                Some(found)
                    if found.url == tab.url
                        || (found.id != tab.id && self.closed.contains(&tab.id)) =>
                {
                    survey.present.insert(tab.id, found.id);
                }
                Some(_) => survey.navigated.extend(touched.then_some(tab)),
                None => match adopt(&tab.url) {
                    Some(found) => drop(survey.present.insert(tab.id, found)),
                    None if self.closed.contains(&tab.id) => survey.to_reopen.push(tab),
                    None => survey.gone.extend(touched.then_some(tab)),
                },
            }
        }
        for (&tab, url) in &self.opened {
            survey.to_close.extend(match heir(tab) {
                Some(found) => (found.url == *url).then_some(found.id),
                None => adopt(url),
            });
        }
        survey
    }

    /// The layout that puts the touched tabs back. `present` maps recorded ids to today's.
    pub fn layout(&self, now: &Snapshot, present: &HashMap<TabId, TabId>) -> Layout {
        let mut taken: HashSet<WindowId> = self.before.windows.iter().map(|w| w.id).collect();
        let mut windows = Vec::new();
        for then in &self.before.windows {
            if !then
                .tabs
                .iter()
                .any(|t| self.touched.contains(&t.id) && present.contains_key(&t.id))
            {
                continue;
            }
            let window = now.window(then.id).or_else(|| heir_of_window(then, now, present, &taken));
            taken.extend(window.map(|window| window.id));
            windows.push(self.window_layout(then, window, present));
        }
        Layout { windows, closing: Vec::new() }
    }

    /// Untouched tabs serve as landmarks, unless the person has moved or regrouped them since.
    fn window_layout(
        &self,
        then: &Window,
        now: Option<&Window>,
        present: &HashMap<TabId, TabId>,
    ) -> WindowLayout {
        let held: HashMap<TabId, (&Window, &Tab)> =
            now.iter().flat_map(|&w| w.tabs.iter().map(move |tab| (tab.id, (w, tab)))).collect();
        let mut then = then.clone();
        let mut landmarks = Vec::new();
        let mut styles = HashMap::new();
        for tab in then.tabs.iter().filter(|tab| !self.touched.contains(&tab.id)) {
            let Some(&(window, today)) = present.get(&tab.id).and_then(|id| held.get(id)) else {
                continue;
            };
            let (had, has) = (then.style_of(tab), window.style_of(today));
            if tab.pinned == today.pinned && had.map(|s| &s.title) == has.map(|s| &s.title) {
                landmarks.push(today.id);
                styles.extend(tab.group.zip(has));
            }
        }
        for group in &mut then.groups {
            group.style = styles.get(&group.id).map_or(&group.style, |style| style).clone();
        }
        let landmarks = still_in_order(&landmarks, now);
        let mut layout = WindowLayout::of(&then, |tab| {
            let id = *present.get(&tab.id)?;
            (self.touched.contains(&tab.id) || landmarks.contains(&id)).then_some(id)
        });
        layout.id = now.map(|window| window.id);
        // An open window goes on showing what the person chose, if that tab stays in it.
        let shown = now.and_then(Window::active).map(|tab| tab.id);
        let leaves = |shown: TabId| {
            let is_touched =
                |(old, new): (&TabId, &TabId)| *new == shown && self.touched.contains(old);
            present.iter().any(is_touched) && !layout.tabs().any(|tab| tab == shown)
        };
        // Out of the person's sight, a tab that holds a folded group open was likely our choice.
        let is_watched = now.is_some_and(|window| window.focused);
        let folded =
            layout.runs.iter().filter(|run| run.group.as_ref().is_some_and(|g| g.collapsed));
        let in_the_way = |shown| !is_watched && folded.clone().any(|run| run.tabs.contains(&shown));
        if shown.is_some_and(|shown| !leaves(shown) && !in_the_way(shown)) {
            layout.active = None;
        }
        layout
    }
}

/// The open window that consists mostly of the tabs of `then`, which has lost its id.
fn heir_of_window<'a>(
    then: &Window,
    now: &'a Snapshot,
    present: &HashMap<TabId, TabId>,
    taken: &HashSet<WindowId>,
) -> Option<&'a Window> {
    let own: HashSet<TabId> =
        then.tabs.iter().filter_map(|tab| present.get(&tab.id).copied()).collect();
    let shared = |window: &Window| window.tabs.iter().filter(|tab| own.contains(&tab.id)).count();
    let free = now.windows.iter().filter(|window| !taken.contains(&window.id));
    free.filter(|window| shared(window) * 2 > window.tabs.len()).max_by_key(|window| shared(window))
}
