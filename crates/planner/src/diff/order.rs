//! Brings a window's tabs into it, pinned as wanted and in order.

use foldhash::{HashMap, HashSet};

use super::model::{Model, TabState};
use crate::sequence::longest_rising;
use crate::{TabId, WindowLayout};

pub(super) fn arrange(model: &mut Model, slot: usize, window: &WindowLayout) {
    for group in model.groups_to_move_whole(slot, window) {
        model.move_group(&group, slot);
    }
    let unpinned: Vec<TabId> = window.unpinned().collect();
    set_pins(model, slot, &window.pinned, &unpinned);
    put_in_order(model, slot, &window.pinned, true);
    put_in_order(model, slot, &unpinned, false);
}

fn set_pins(model: &mut Model, slot: usize, pinned: &[TabId], unpinned: &[TabId]) {
    // An unpinned tab lands first among the unpinned, so going backwards keeps the order.
    let now_pinned: HashSet<TabId> =
        model.tabs(slot).iter().take_while(|tab| tab.pinned).map(|tab| tab.id).collect();
    for &tab in unpinned.iter().rev().filter(|tab| now_pinned.contains(tab)) {
        model.pin(tab, false);
    }
    // A tab loses its pin when it changes window, so it is pinned after it arrives.
    let arriving: Vec<TabId> = pinned.iter().copied().filter(|&t| !model.is_in(slot, t)).collect();
    model.move_tabs(&arriving, slot, None);
    for &tab in pinned.iter().filter(|tab| !now_pinned.contains(tab)) {
        model.pin(tab, true);
    }
}

fn put_in_order(model: &mut Model, slot: usize, wanted: &[TabId], pinned: bool) {
    let place: HashMap<TabId, usize> =
        model.tabs(slot).iter().enumerate().map(|(index, tab)| (tab.id, index)).collect();
    let here: Vec<(TabId, usize)> =
        wanted.iter().filter_map(|tab| Some((*tab, *place.get(tab)?))).collect();
    let here = between_shared_groups(model.tabs(slot), &here);
    let staying: HashSet<TabId> = longest_rising(here).into_iter().collect();

    let kind = |tab: &TabId| (staying.contains(tab), place.contains_key(tab));
    let mut anchor = None;
    for batch in wanted.chunk_by(|a, b| kind(a) == kind(b)) {
        if !staying.contains(&batch[0]) {
            put_after(model, slot, batch, anchor, pinned);
        }
        anchor = batch.last().copied();
    }
}

/// Shared groups never move, so only a tab on the right side of each of them can stay.
fn between_shared_groups(tabs: &[TabState], wanted: &[(TabId, usize)]) -> Vec<(TabId, usize)> {
    let shared: Vec<usize> =
        wanted.iter().map(|&(_, at)| at).filter(|&at| tabs[at].shared).collect();
    let mut passed = 0;
    let is_in_place = |&(_, at): &(TabId, usize)| {
        passed += usize::from(tabs[at].shared);
        shared.partition_point(|&other| other <= at) == passed
    };
    wanted.iter().copied().filter(is_in_place).collect()
}

/// Moves `batch`, which is all from this window or all from others, to just after `anchor`.
fn put_after(model: &mut Model, slot: usize, batch: &[TabId], anchor: Option<TabId>, pinned: bool) {
    let landing = |model: &Model| match anchor {
        Some(anchor) => model.index_of(anchor) + 1,
        None => model.section(slot, pinned).start,
    };
    let (index, tabs) = (landing(model), model.tabs(slot));
    let moving: HashSet<TabId> = batch.iter().copied().collect();
    if tabs[index..model.section(slot, pinned).end].iter().all(|tab| moving.contains(&tab.id)) {
        return model.move_tabs(batch, slot, None);
    }

    // The browser scatters a batch that moves rightwards, and refuses a tab from another window
    // in the middle of a group. Both go by way of the end.
    let via_end: Vec<TabId> = if model.is_in(slot, batch[0]) {
        tabs[..index].iter().map(|tab| tab.id).filter(|tab| moving.contains(tab)).collect()
    } else if index > 0 && tabs[index].group.is_some() && tabs[index].group == tabs[index - 1].group
    {
        batch.to_vec()
    } else {
        Vec::new()
    };
    if batch.len() == 1 && via_end.len() == 1 && model.is_in(slot, batch[0]) {
        return model.move_tabs(batch, slot, Some(index - 1));
    }
    model.move_tabs(&via_end, slot, None);
    let index = landing(model);
    model.move_tabs(batch, slot, Some(index));
}
