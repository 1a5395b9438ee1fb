//! Groups tabs that are already in order, without disturbing that order.

use std::collections::{HashMap, HashSet};

use super::Op;
use super::strip::{Cell, Strip};
use crate::{GroupId, GroupStyle, TabId, WindowLayout};

/// The most tabs grouped or ungrouped in one call, which bounds the wait for progress.
const BATCH: usize = 100;

pub(super) fn regroup(strip: &mut Strip, slot: usize, window: &WindowLayout) {
    let cells = strip.tabs(slot).to_vec();
    let group_of: HashMap<TabId, GroupId> =
        cells.iter().filter_map(|cell| Some((cell.id, cell.group?))).collect();

    // A group of the right name is reused, so that it keeps its identity in the browser.
    let mut reused = HashSet::new();
    let mut staying = HashSet::new();
    let mut ops = Vec::new();
    for run in &window.runs {
        let (Some(style), Some(&member)) = (&run.group, run.tabs.first()) else { continue };
        let existing = run.tabs.iter().filter_map(|tab| group_of.get(tab).copied()).find(|group| {
            strip.style(*group).is_some_and(|had| had.title == style.title) && reused.insert(*group)
        });
        let (inside, outside): (Vec<TabId>, Vec<TabId>) = run
            .tabs
            .iter()
            .partition(|tab| existing.is_some() && group_of.get(tab) == existing.as_ref());
        // Newcomers on the left go nearest first, or they would pass the ones in between.
        let on_left = run.tabs.iter().position(|tab| Some(tab) == inside.first()).unwrap_or(0);
        let (left, right) = outside.split_at(on_left);
        let mut join = inside.first().copied();
        for batch in left.rchunks(BATCH).chain(right.chunks(BATCH)) {
            ops.push(Op::Group { tabs: batch.to_vec(), join });
            join = join.or(Some(member));
        }
        staying.extend(inside);

        // Folding the active tab away would make the browser show, and wake, another.
        let had = existing.and_then(|group| strip.style(group));
        let collapsed = match run.tabs.iter().any(|&tab| strip.is_active(tab)) {
            true => style.collapsed && had.is_some_and(|had| had.collapsed),
            false => style.collapsed,
        };
        let style = GroupStyle { collapsed, ..style.clone() };
        if had != Some(&style) {
            ops.push(Op::Style { member, style });
        }
    }

    let placed: HashSet<TabId> = window.tabs().collect();
    let tabs: Vec<TabId> = cells
        .chunk_by(|a, b| a.group == b.group)
        .filter(|group| group[0].group.is_some())
        .flat_map(|group| leaving(group, &staying, &placed))
        .collect();
    tabs.chunks(BATCH).for_each(|batch| strip.push(Op::Ungroup { tabs: batch.to_vec() }));
    ops.into_iter().for_each(|op| strip.push(op));
}

/// The tabs to take out of `group`, from its edges inwards: a tab taken from the middle jumps.
fn leaving(group: &[Cell], staying: &HashSet<TabId>, placed: &HashSet<TabId>) -> Vec<TabId> {
    let peel = |edge: Vec<&Cell>| {
        let mut tabs: Vec<TabId> =
            edge.iter().map(|cell| cell.id).take_while(|tab| !staying.contains(tab)).collect();
        tabs.truncate(tabs.iter().rposition(|tab| placed.contains(tab)).map_or(0, |last| last + 1));
        tabs
    };
    let mut tabs = peel(group.iter().collect());
    if group.iter().any(|cell| staying.contains(&cell.id)) {
        tabs.extend(peel(group.iter().rev().collect()));
    }
    tabs
}
