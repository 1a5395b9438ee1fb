//! A model of Chromium's tab strips that records each call made on it.

use std::ops::Range;

use foldhash::{HashMap, HashSet};

use super::Op;
use crate::{
    BatchSizes, Bounds, Facts, GroupId, GroupStyle, Layout, Snapshot, Tab, TabId, WindowLayout,
};

/// Stands for a blank tab whose id only the browser will know.
const BLANK: TabId = TabId(u32::MAX);

#[derive(Clone, Copy, Default)]
pub(super) struct TabState {
    pub(super) id: TabId,
    pub(super) pinned: bool,
    pub(super) asleep: bool,
    pub(super) group: Option<GroupId>,
    pub(super) shared: bool,
    /// It closes afterwards, so it may end up anywhere.
    pub(super) closing: bool,
}

#[derive(Default)]
struct WindowTabs {
    tabs: Vec<TabState>,
    active: Option<TabId>,
}

pub(super) struct Model {
    /// One for each slot of the layout, then the other windows. One with no tabs is closed.
    windows: Vec<WindowTabs>,
    window_of: HashMap<TabId, usize>,
    styles: HashMap<GroupId, GroupStyle>,
    ops: Vec<Op>,
    pub(super) batches: BatchSizes,
}

impl Model {
    pub(super) fn new(
        snapshot: &Snapshot,
        facts: &Facts,
        layout: &Layout,
        batches: BatchSizes,
    ) -> Self {
        let mut windows: Vec<WindowTabs> =
            layout.windows.iter().map(|_| WindowTabs::default()).collect();
        let closing: HashSet<&TabId> = layout.closing.iter().collect();
        let state = |t: &Tab| TabState {
            id: t.id,
            pinned: t.pinned,
            asleep: t.asleep,
            group: t.group,
            shared: facts.is_shared(t),
            closing: closing.contains(&t.id),
        };
        for window in &snapshot.windows {
            let tabs = window.tabs.iter().map(state).collect();
            let modelled = WindowTabs { tabs, active: window.active().map(|tab| tab.id) };
            match layout.windows.iter().position(|wanted| wanted.id == Some(window.id)) {
                Some(slot) => windows[slot] = modelled,
                None => windows.push(modelled),
            }
        }
        let window_of = windows.iter().enumerate();
        let groups = snapshot.windows.iter().flat_map(|window| &window.groups);
        Self {
            window_of: window_of
                .flat_map(|(n, window)| window.tabs.iter().map(move |c| (c.id, n)))
                .collect(),
            styles: groups.map(|group| (group.id, group.style.clone())).collect(),
            windows,
            ops: Vec::new(),
            batches,
        }
    }

    pub(super) fn into_ops(self) -> Vec<Op> {
        self.ops
    }

    pub(super) fn push(&mut self, op: Op) {
        self.ops.push(op);
    }

    pub(super) fn has_moved(&self) -> bool {
        !self.ops.is_empty()
    }

    pub(super) fn has(&self, tab: TabId) -> bool {
        self.window_of.contains_key(&tab)
    }

    pub(super) fn is_in(&self, slot: usize, tab: TabId) -> bool {
        self.window_of.get(&tab) == Some(&slot)
    }

    pub(super) fn is_active(&self, tab: TabId) -> bool {
        self.windows[self.window_of[&tab]].active == Some(tab)
    }

    pub(super) fn can_show(&self, slot: usize, tab: TabId) -> bool {
        self.is_in(slot, tab) && !self.state(tab).asleep
    }

    pub(super) fn tabs(&self, slot: usize) -> &[TabState] {
        &self.windows[slot].tabs
    }

    /// The tabs of the window that holds `tab`.
    pub(super) fn same_window(&self, tab: TabId) -> &[TabState] {
        self.tabs(self.window_of[&tab])
    }

    /// A window fills from the left, so the tabs that have yet to move are near its right end.
    pub(super) fn index_of(&self, tab: TabId) -> usize {
        let tabs = self.same_window(tab);
        tabs.iter().rposition(|state| state.id == tab).unwrap_or(tabs.len())
    }

    pub(super) fn style(&self, group: GroupId) -> Option<&GroupStyle> {
        self.styles.get(&group)
    }

    /// The indexes of the pinned, or of the unpinned, tabs.
    pub(super) fn section(&self, slot: usize, pinned: bool) -> Range<usize> {
        let pins = self.tabs(slot).partition_point(|state| state.pinned);
        if pinned { 0..pins } else { pins..self.tabs(slot).len() }
    }

    fn state(&self, tab: TabId) -> TabState {
        self.same_window(tab)[self.index_of(tab)]
    }

    /// Whether `tab` is awake and can leave its window without waking another.
    pub(super) fn can_leave_without_waking(&self, tab: TabId) -> bool {
        let mut others = self.same_window(tab).iter().filter(|state| state.id != tab).peekable();
        !self.state(tab).asleep
            && (!self.is_active(tab)
                || others.peek().is_none()
                || others.any(|state| !state.asleep))
    }

    /// Every group's tabs, with the position of their window.
    pub(super) fn groups(&self) -> impl Iterator<Item = (usize, &[TabState])> {
        self.windows.iter().enumerate().flat_map(|(position, WindowTabs { tabs, .. })| {
            let runs = tabs.chunk_by(|a, b| a.group == b.group);
            runs.filter(|tabs| tabs[0].group.is_some()).map(move |tabs| (position, tabs))
        })
    }

    /// Whether `state` is in a group that has the title of `wanted`, in any letter case.
    pub(super) fn is_titled(&self, state: &TabState, wanted: &GroupStyle) -> bool {
        let style = state.group.and_then(|group| self.style(group));
        style.is_some_and(|style| style.title.to_lowercase() == wanted.title.to_lowercase())
    }

    /// The groups of other windows that `window` wants under their own name, with no other
    /// tabs left in them.
    pub(super) fn groups_to_move_whole(
        &self,
        slot: usize,
        window: &WindowLayout,
    ) -> Vec<Vec<TabId>> {
        let style_for: HashMap<TabId, &GroupStyle> = (window.runs.iter())
            .filter_map(|run| Some((&run.tabs, run.group.as_ref()?)))
            .flat_map(|(tabs, style)| tabs.iter().map(move |&tab| (tab, style)))
            .collect();
        let is_wanted = |state: &TabState| {
            style_for.get(&state.id).is_some_and(|style| self.is_titled(state, style))
        };
        self.groups()
            .filter(|&(position, group)| position != slot && group.iter().all(is_wanted))
            .map(|(_, group)| group.iter().map(|state| state.id).collect())
            .collect()
    }

    /// The active tabs of other windows, and the groups that travel with them.
    pub(super) fn waiting_for_second_round(
        &self,
        slot: usize,
        window: &WindowLayout,
    ) -> HashSet<TabId> {
        let groups = self.groups_to_move_whole(slot, window).into_iter();
        let groups = groups.filter(|group| group.iter().any(|&tab| self.is_active(tab)));
        let active = window.tabs().filter(|&tab| !self.is_in(slot, tab) && self.is_active(tab));
        groups.flatten().chain(active).collect()
    }

    pub(super) fn activate(&mut self, tab: TabId) {
        if self.is_active(tab) {
            return;
        }
        if let Some(style) = self.state(tab).group.and_then(|group| self.styles.get_mut(&group)) {
            style.collapsed = false;
        }
        self.windows[self.window_of[&tab]].active = Some(tab);
        self.ops.push(Op::Activate { tab });
    }

    /// Shows the nearest awake tab in each window whose active tab is among `leaving`.
    fn activate_replacements(&mut self, leaving: &[TabId], to: usize) {
        for &tab in leaving {
            if self.is_in(to, tab) || !self.is_active(tab) {
                continue;
            }
            let from = self.index_of(tab);
            let folded =
                |c: &TabState| c.group.and_then(|g| self.style(g)).is_some_and(|s| s.collapsed);
            let replacement = (self.same_window(tab).iter().enumerate())
                .filter(|(_, state)| {
                    !state.asleep && state.id != BLANK && !leaving.contains(&state.id)
                })
                .min_by_key(|&(index, state)| (folded(state), index.abs_diff(from)));
            match replacement {
                Some((_, state)) => self.activate(state.id),
                None => self.windows[self.window_of[&tab]].active = None,
            }
        }
    }

    fn take(&mut self, tab: TabId) -> TabState {
        let index = self.index_of(tab);
        self.windows[self.window_of[&tab]].tabs.remove(index)
    }

    /// Puts `state` at `index`, or as near as its pin allows, and returns where that is.
    fn put(&mut self, state: TabState, slot: usize, index: usize) -> usize {
        let section = self.section(slot, state.pinned);
        let index = index.clamp(section.start, section.end);
        self.windows[slot].tabs.insert(index, state);
        self.window_of.insert(state.id, slot);
        index
    }

    pub(super) fn open_window(&mut self, slot: usize, tab: Option<TabId>, bounds: Option<Bounds>) {
        if let Some(tab) = tab {
            self.activate_replacements(&[tab], slot);
            self.take(tab);
        }
        let id = tab.unwrap_or(BLANK);
        self.put(TabState { id, ..TabState::default() }, slot, 0);
        self.windows[slot].active = Some(id);
        self.ops.push(Op::OpenWindow { slot, tab, bounds });
    }

    pub(super) fn close_blank(&mut self, slot: usize, preferred: Option<TabId>) {
        let Some(index) = self.tabs(slot).iter().position(|state| state.id == BLANK) else {
            return;
        };
        self.windows[slot].tabs.remove(index);
        let others = self.tabs(slot).iter().map(|state| state.id);
        let awake = preferred.into_iter().chain(others).find(|&tab| self.can_show(slot, tab));
        // The window has to show something.
        if let Some(tab) = awake.or(preferred.filter(|&tab| self.is_in(slot, tab))) {
            self.activate(tab);
        }
        self.ops.push(Op::CloseBlank { slot });
    }

    pub(super) fn pin(&mut self, tab: TabId, pinned: bool) {
        let state = TabState { pinned, group: None, ..self.take(tab) };
        self.put(state, self.window_of[&tab], if pinned { usize::MAX } else { 0 });
        self.ops.push(Op::Pin { tab, pinned });
    }

    /// Takes `tab` out of its group, by way of the nearer edge. The caller records the call.
    pub(super) fn ungroup(&mut self, tab: TabId) {
        let (index, tabs) = (self.index_of(tab), self.same_window(tab));
        let is_member = |state: &&TabState| state.group == tabs[index].group;
        let left = tabs[..index].iter().rev().take_while(is_member).count();
        let right = tabs[index + 1..].iter().take_while(is_member).count();
        let edge = if left < right { index - left } else { index + right };
        let state = TabState { group: None, ..self.take(tab) };
        self.put(state, self.window_of[&tab], edge);
    }

    pub(super) fn move_group(&mut self, members: &[TabId], slot: usize) {
        self.activate_replacements(members, slot);
        let was_shown = self.windows[self.window_of[&members[0]]].active.is_none();
        for &tab in members {
            let state = self.take(tab);
            self.put(state, slot, usize::MAX);
        }
        self.ops.push(Op::MoveGroup { member: members[0], slot });
        // A group that carries an active tab shows that tab in its new window.
        if let Some(tab) = self.windows[slot].active.filter(|&tab| was_shown && tab != BLANK) {
            self.windows[slot].active = None;
            self.activate(tab);
        }
    }

    pub(super) fn move_tabs(&mut self, tabs: &[TabId], slot: usize, index: Option<usize>) {
        self.activate_replacements(tabs, slot);
        let size = self.batches.for_moving(self.window_of.len());
        for (n, batch) in tabs.chunks(size).enumerate() {
            let index = index.map(|index| index + n * size);
            for (offset, &tab) in batch.iter().enumerate() {
                self.move_tab(tab, slot, index.map_or(usize::MAX, |index| index + offset));
            }
            self.ops.push(Op::Move { tabs: batch.to_vec(), slot, index });
        }
    }

    fn move_tab(&mut self, tab: TabId, slot: usize, index: usize) {
        let arrives = !self.is_in(slot, tab);
        let state = self.take(tab);
        if arrives {
            self.put(TabState { pinned: false, group: None, ..state }, slot, index);
            return;
        }
        let had_other_members =
            state.group.is_some() && self.tabs(slot).iter().any(|c| c.group == state.group);
        let index = self.put(state, slot, index);
        let tabs = &mut self.windows[slot].tabs;
        let left = index.checked_sub(1).and_then(|left| tabs[left].group);
        let right = tabs.get(index + 1).and_then(|right| right.group);
        if left.is_some() && left == right {
            tabs[index].group = left;
        } else if had_other_members && state.group != left && state.group != right {
            tabs[index].group = None;
        }
    }
}
