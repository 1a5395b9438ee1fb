//! Takes tabs out of their groups before they move, and groups them once they are in order.

use std::cmp::Reverse;

use foldhash::{HashMap, HashSet};

use super::Op;
use super::model::{Model, TabState};
use crate::{GroupId, GroupStyle, Run, TabId, WindowLayout};

/// Ungroups the tabs that are to leave their group and its window. Chromium moves a grouped tab
/// three times as slowly, and ungroups three times as fast from the right. This also leaves a group
/// that is wanted in another window with its own tabs only, so that it can move there whole.
pub(super) fn ungroup_before_moving(model: &mut Model, windows: &[WindowLayout]) {
    let slots = || windows.iter().enumerate();
    let runs: Vec<(usize, &Run)> =
        slots().flat_map(|(slot, window)| window.runs.iter().map(move |run| (slot, run))).collect();
    let run_of: HashMap<TabId, usize> = (runs.iter().enumerate())
        .flat_map(|(n, (_, run))| run.tabs.iter().map(move |&tab| (tab, n)))
        .collect();
    let slot_of: HashMap<TabId, usize> =
        slots().flat_map(|(slot, window)| window.tabs().map(move |tab| (tab, slot))).collect();
    let owners = continued_by(model, &runs, &run_of);

    let mut tabs = Vec::new();
    for (position, group) in model.groups() {
        let owner = group[0].group.and_then(|id| owners.get(&id));
        let may_move = |state: &&TabState| state.closing || slot_of.contains_key(&state.id);
        let is_leaving = |state: &&TabState| owner.is_none() || run_of.get(&state.id) != owner;
        let moves_whole = owner.is_some_and(|&run| runs[run].0 != position);
        let changes_window =
            |state: &TabState| slot_of.get(&state.id).is_some_and(|&slot| slot != position);
        if !group.iter().any(changes_window) {
            continue;
        }
        let from_right = group.iter().rev();
        if moves_whole && group.iter().all(|state| may_move(&state)) {
            tabs.extend(from_right.filter(is_leaving).map(|state| state.id));
        } else if !moves_whole {
            // A tab from the middle would jump, and then have to move back.
            tabs.extend(
                from_right.take_while(|c| may_move(c) && is_leaving(c)).map(|state| state.id),
            );
        }
    }
    for batch in tabs.chunks(model.batches.for_grouping()) {
        batch.iter().for_each(|&tab| model.ungroup(tab));
        model.push(Op::Ungroup { tabs: batch.to_vec() });
    }
}

/// For each group that remains, the run that continues it: one of its title and with some of its
/// tabs. A run takes a group of its own window first, and else the one with most of its tabs.
fn continued_by(
    model: &Model,
    runs: &[(usize, &Run)],
    run_of: &HashMap<TabId, usize>,
) -> HashMap<GroupId, usize> {
    let mut pairs: HashMap<(bool, GroupId, usize), usize> = HashMap::default();
    for (position, group) in model.groups() {
        for state in group {
            let Some((id, &run)) = state.group.zip(run_of.get(&state.id)) else { continue };
            let (slot, wanted) = runs[run];
            if wanted.group.as_ref().is_some_and(|style| model.is_titled(state, style)) {
                *pairs.entry((slot != position, id, run)).or_default() += 1;
            }
        }
    }
    let mut pairs: Vec<_> = pairs.into_iter().collect();
    pairs.sort_by_key(|&((moves_whole, id, run), count)| (moves_whole, Reverse(count), id, run));
    let (mut owners, mut served) = (HashMap::default(), HashSet::default());
    for ((_, id, run), _) in pairs {
        if !owners.contains_key(&id) && served.insert(run) {
            owners.insert(id, run);
        }
    }
    owners
}

pub(super) fn regroup(model: &mut Model, slot: usize, window: &WindowLayout) {
    let tabs = model.tabs(slot).to_vec();
    let state_of: HashMap<TabId, &TabState> = tabs.iter().map(|state| (state.id, state)).collect();

    // A group of the right name is reused, so that it keeps its identity in the browser.
    let mut reused = HashSet::default();
    let size = model.batches.for_grouping();
    let mut staying = HashSet::default();
    let mut ops = Vec::new();
    for run in &window.runs {
        let (Some(style), Some(&member)) = (&run.group, run.tabs.first()) else { continue };
        let members = run.tabs.iter().filter_map(|tab| state_of.get(tab));
        let mut titled =
            members.filter(|state| model.is_titled(state, style)).filter_map(|c| c.group);
        let existing = titled.find(|group| reused.insert(*group));
        let (inside, outside): (Vec<TabId>, Vec<TabId>) = run.tabs.iter().partition(|tab| {
            existing.is_some() && state_of.get(tab).is_some_and(|state| state.group == existing)
        });
        // New members on the left go nearest first, or they would pass the ones in between.
        let on_left = run.tabs.iter().position(|tab| Some(tab) == inside.first()).unwrap_or(0);
        let (left, right) = outside.split_at(on_left);
        let mut join = inside.first().copied();
        for batch in left.rchunks(size).chain(right.chunks(size)) {
            ops.push(Op::Group { tabs: batch.to_vec(), join });
            join = join.or(Some(member));
        }
        staying.extend(inside);

        // Folding the active tab away would make the browser show, and wake, another.
        let had = existing.and_then(|group| model.style(group));
        let collapsed = match run.tabs.iter().any(|&tab| model.is_active(tab)) {
            true => style.collapsed && had.is_some_and(|had| had.collapsed),
            false => style.collapsed,
        };
        let style = GroupStyle { collapsed, ..style.clone() };
        if had != Some(&style) {
            ops.push(Op::Style { member, style });
        }
    }

    let placed: HashSet<TabId> = window.tabs().collect();
    let tabs: Vec<TabId> = tabs
        .chunk_by(|a, b| a.group == b.group)
        .filter(|group| group[0].group.is_some())
        .flat_map(|group| leaving(group, &staying, &placed))
        .collect();
    tabs.chunks(size).for_each(|batch| model.push(Op::Ungroup { tabs: batch.to_vec() }));
    ops.into_iter().for_each(|op| model.push(op));
}

/// The tabs to take out of `group`, from its edges inwards: a tab taken from the middle jumps.
fn leaving(group: &[TabState], staying: &HashSet<TabId>, placed: &HashSet<TabId>) -> Vec<TabId> {
    let from_edge = |edge: Vec<&TabState>| {
        let mut tabs: Vec<TabId> =
            edge.iter().map(|state| state.id).take_while(|tab| !staying.contains(tab)).collect();
        tabs.truncate(tabs.iter().rposition(|tab| placed.contains(tab)).map_or(0, |last| last + 1));
        tabs
    };
    let mut tabs = from_edge(group.iter().collect());
    if group.iter().any(|state| staying.contains(&state.id)) {
        tabs.extend(from_edge(group.iter().rev().collect()));
    }
    tabs
}
