//! Small changes to a few tabs, expressed as a layout.

use std::collections::HashSet;

use crate::{Color, Destination, GroupStyle, Layout, Run, Snapshot, TabId, WindowId, WindowLayout};

/// What to do to some tabs. What is `None` stays as it is.
#[derive(Clone, Debug, Default)]
pub struct Edit {
    /// Pin or unpin them. Pinning wins over grouping.
    pub pinned: Option<bool>,
    /// Move them to this window.
    pub window: Option<WindowId>,
    /// With [`Destination::New`], move them to a new window.
    pub destination: Destination,
    /// Put the first of them at this index and the rest after it, but never inside a group.
    pub index: Option<usize>,
    /// Group or ungroup them.
    pub group: Option<Grouping>,
}

/// A change of group.
#[derive(Clone, Debug)]
pub enum Grouping {
    /// Leave any group.
    Leave,
    /// Join the window's group with this title, or start one.
    Join {
        /// The group's title.
        title: String,
        /// Its colour; without one an existing group keeps its own.
        color: Option<Color>,
    },
}

impl Edit {
    /// The layout of `snapshot` after this edit to `tabs`.
    ///
    /// Tabs that move or join a group gather in one window: the one named, or the first tab's.
    pub fn layout(&self, snapshot: &Snapshot, tabs: &[TabId]) -> Layout {
        let mut layout = Layout::of(snapshot);
        layout.windows.iter_mut().for_each(|window| window.active = None);
        let index = snapshot.index();
        let tabs: Vec<TabId> = tabs.iter().copied().filter(|tab| index.contains_key(tab)).collect();
        let Some(first) = tabs.first() else { return layout };
        let joins = matches!(self.group, Some(Grouping::Join { .. }));
        let moves =
            self.window.is_some() || self.index.is_some() || self.destination == Destination::New;
        let is_pinned = |tab: &TabId| self.pinned.unwrap_or(index[tab].1.pinned && !joins);
        if !moves && !joins {
            let chosen: HashSet<TabId> = tabs.iter().copied().collect();
            layout.windows.iter_mut().for_each(|window| self.in_place(window, &chosen));
            return layout;
        }

        let id = self.window.unwrap_or(index[first].0.id);
        let found = layout.windows.iter().position(|window| window.id == Some(id));
        let slot = found.filter(|_| self.destination != Destination::New).unwrap_or_else(|| {
            layout.windows.push(WindowLayout::default());
            layout.windows.len() - 1
        });
        // A new group forms where its first tab stands.
        let stood = layout.windows[slot].tabs().position(|tab| tab == *first).filter(|_| !moves);
        let group = self.style_in(&layout.windows[slot]);
        let chosen: HashSet<TabId> = tabs.iter().copied().collect();
        layout.windows.iter_mut().for_each(|window| window.retain(|tab| !chosen.contains(tab)));

        let window = &mut layout.windows[slot];
        let (pins, tabs): (Vec<TabId>, Vec<TabId>) = tabs.into_iter().partition(is_pinned);
        let at = self.index.or(stood).unwrap_or(usize::MAX);
        let pin_at = at.min(window.pinned.len());
        window.pinned.splice(pin_at..pin_at, pins);
        insert(window, Run { group, tabs }, at);
        layout
    }

    fn style_in(&self, window: &WindowLayout) -> Option<GroupStyle> {
        let Some(Grouping::Join { title, color }) = &self.group else { return None };
        let styles = window.runs.iter().filter_map(|run| run.group.as_ref());
        let existing = styles.into_iter().find(|style| style.title == *title);
        let style = existing
            .cloned()
            .unwrap_or_else(|| GroupStyle { title: title.clone(), ..Default::default() });
        Some(GroupStyle { color: color.unwrap_or(style.color), ..style })
    }

    fn in_place(&self, window: &mut WindowLayout, chosen: &HashSet<TabId>) {
        let among =
            |tabs: &[TabId]| tabs.iter().copied().partition::<Vec<_>, _>(|t| chosen.contains(t));
        if self.group.is_some() {
            let split = window.runs.drain(..).flat_map(|run| match run.group {
                Some(_) => {
                    let (loose, tabs) = among(&run.tabs);
                    let leads = loose.first() == run.tabs.first();
                    let mut parts = vec![Run { tabs, ..run }, Run { group: None, tabs: loose }];
                    parts.rotate_left(leads.into());
                    parts
                }
                None => vec![run],
            });
            window.runs = split.filter(|run| !run.tabs.is_empty()).collect();
        }
        if self.pinned == Some(true) {
            let pins =
                window.tabs().filter(|t| window.pinned.contains(t) || chosen.contains(t)).collect();
            window.retain(|tab| !chosen.contains(tab));
            window.pinned = pins;
        } else if self.pinned == Some(false) {
            let (tabs, pinned) = among(&window.pinned);
            window.pinned = pinned;
            window.runs.insert(0, Run { group: None, tabs });
        }
    }
}

/// Adds `new` to the group of the same title, or else at strip index `at`.
fn insert(window: &mut WindowLayout, new: Run, at: usize) {
    let title = |run: &Run| run.group.as_ref().map(|style| style.title.clone());
    if let Some(run) =
        window.runs.iter_mut().find(|run| new.group.is_some() && title(run) == title(&new))
    {
        run.tabs.extend(new.tabs);
        run.group = new.group;
        return;
    }
    let mut ahead = at.saturating_sub(window.pinned.len());
    let mut position = 0;
    while let Some(run) = window.runs.get_mut(position).filter(|_| ahead > 0) {
        position += 1;
        if run.group.is_none() && ahead < run.tabs.len() {
            let rest = Run { group: None, tabs: run.tabs.split_off(ahead) };
            window.runs.insert(position, rest);
            break;
        }
        ahead = ahead.saturating_sub(run.tabs.len());
    }
    window.runs.insert(position, new);
}
