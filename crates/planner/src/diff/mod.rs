//! Turns a layout into browser calls.
//!
//! Each call is tried on a [`Model`] of the browser, so that the next one can name a
//! true index. When a window's active tab leaves, the browser shows a neighbour and so wakes it.
//! Active tabs therefore move in a second round, after their neighbours.

mod groups;
mod model;
mod order;

use foldhash::HashSet;
use serde::{Deserialize, Serialize};

use crate::{BatchSizes, Bounds, Facts, GroupStyle, Layout, Snapshot, TabId, WindowLayout};
use model::Model;

/// One browser call. `slot` is a position in [`Layout::windows`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "op", rename_all = "camelCase")]
#[expect(missing_docs, reason = "each variant describes its fields")]
pub enum Op {
    /// Open an unfocused window around `tab`, or around a blank tab. It fills `slot` from now on.
    OpenWindow { slot: usize, tab: Option<TabId>, bounds: Option<Bounds> },
    /// Close the blank tab that the window was opened around.
    CloseBlank { slot: usize },
    /// Move the whole group of `member` to the end of another window.
    MoveGroup { member: TabId, slot: usize },
    /// Move `tabs` to `index`, `index + 1` and so on, or to the end.
    Move { tabs: Vec<TabId>, slot: usize, index: Option<usize> },
    /// Pin or unpin `tab`.
    Pin { tab: TabId, pinned: bool },
    /// Take `tabs` out of their groups, in this order.
    Ungroup { tabs: Vec<TabId> },
    /// Add `tabs` to the group of `join`, or to a new group in their window.
    Group { tabs: Vec<TabId>, join: Option<TabId> },
    /// Give the group of `member` this style.
    Style { member: TabId, style: GroupStyle },
    /// Show `tab` in its window, without focusing the window.
    Activate { tab: TabId },
}

impl Op {
    /// The tabs that the call lists.
    pub(crate) fn listed_tabs(&self) -> &[TabId] {
        match self {
            Self::Move { tabs, .. } | Self::Ungroup { tabs } | Self::Group { tabs, .. } => tabs,
            Self::OpenWindow { tab, .. } => tab.as_slice(),
            Self::Pin { tab, .. } => std::slice::from_ref(tab),
            _ => &[],
        }
    }

    /// The tabs that the call moves, in the browser that it was computed for.
    pub(crate) fn moved_tabs(&self, snapshot: &Snapshot) -> Vec<TabId> {
        match self {
            Self::Move { .. } | Self::OpenWindow { .. } => self.listed_tabs().to_vec(),
            Self::MoveGroup { member, .. } => {
                let group = snapshot.tabs().find(|tab| tab.id == *member).and_then(|tab| tab.group);
                let members = snapshot.tabs().filter(|tab| group.is_some() && tab.group == group);
                members.map(|tab| tab.id).collect()
            }
            _ => Vec::new(),
        }
    }
}

/// The calls that take the browser from `current` to `target`; none if it is there already.
///
/// Tabs of the layout that no longer exist are passed over.
pub fn diff(current: &Snapshot, target: &Layout) -> Vec<Op> {
    diff_with(current, &Facts::default(), target, BatchSizes::default())
}

/// Like [`diff`], for a `target` that [`Facts::constrain`] has adjusted. Shared groups do not move.
pub(crate) fn diff_with(
    current: &Snapshot,
    facts: &Facts,
    target: &Layout,
    batches: BatchSizes,
) -> Vec<Op> {
    let mut model = Model::new(current, facts, target, batches);
    let mut windows = target.windows.clone();
    windows.iter_mut().for_each(|window| window.retain(|tab| model.has(*tab)));
    let slots = || windows.iter().enumerate().filter(|(_, window)| window.tabs().next().is_some());

    groups::ungroup_before_moving(&mut model, &windows);
    for (slot, window) in slots() {
        open_if_missing(&mut model, slot, window);
        let waiting = model.waiting_for_second_round(slot, window);
        let mut early = window.clone();
        early.retain(|tab| !waiting.contains(tab));
        order::arrange(&mut model, slot, &early);
    }
    for (slot, window) in slots() {
        open_if_missing(&mut model, slot, window);
        move_sleeping_closing_tabs(&mut model, slot, window);
        order::arrange(&mut model, slot, window);
    }
    for (slot, window) in slots() {
        model.close_blank(slot, window.active);
        if let Some(tab) =
            window.active.filter(|&tab| model.has_moved() && model.can_show(slot, tab))
        {
            model.activate(tab);
        }
        groups::regroup(&mut model, slot, window);
    }
    model.into_ops()
}

/// A new window shows its first tab, so that tab must be awake and safe to take.
fn open_if_missing(model: &mut Model, slot: usize, window: &WindowLayout) {
    if !model.tabs(slot).is_empty() {
        return;
    }
    let wanted = window.active.filter(|&active| window.tabs().any(|tab| tab == active));
    let first =
        wanted.into_iter().chain(window.tabs()).find(|&tab| model.can_leave_without_waking(tab));
    model.open_window(slot, first, window.bounds);
}

/// Takes along the closing tabs that would be left alone, asleep, once their active tab leaves.
fn move_sleeping_closing_tabs(model: &mut Model, slot: usize, window: &WindowLayout) {
    let arriving: HashSet<TabId> = window.tabs().filter(|&tab| !model.is_in(slot, tab)).collect();
    for tab in window.tabs().filter(|tab| arriving.contains(tab)) {
        if !model.is_active(tab) {
            continue;
        }
        let left: Vec<_> =
            model.same_window(tab).iter().filter(|t| !arriving.contains(&t.id)).collect();
        if !left.is_empty() && left.iter().all(|t| t.asleep && t.closing) {
            let tabs: Vec<TabId> = left.iter().map(|t| t.id).collect();
            model.move_tabs(&tabs, slot, None);
        }
    }
}
