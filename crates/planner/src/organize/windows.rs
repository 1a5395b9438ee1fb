//! Lays the sections out in windows.

use foldhash::{HashMap, HashSet};
use serde::{Deserialize, Serialize};

use super::assign::{Member, Sorter};
use super::names::Key;
use super::sections::{Draft, Stylist};
use super::{Placement, PlannedSection};
use crate::stale::still_in_order;
use crate::{Snapshot, TabId, Window, WindowId};

/// One window of a plan.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PlannedWindow {
    /// `None` for a new window.
    pub id: Option<WindowId>,
    /// The label that its categories share.
    pub label: Option<String>,
    /// The pinned tabs, which come first.
    pub pinned: Vec<TabId>,
    /// The other tabs. Where windows merge, a category that claimed nothing is listed, empty.
    pub sections: Vec<PlannedSection>,
}

impl PlannedWindow {
    /// Its tabs, left to right.
    pub fn tabs(&self) -> impl Iterator<Item = TabId> {
        self.pinned.iter().chain(self.sections.iter().flat_map(|section| &section.tabs)).copied()
    }
}

pub(super) fn lay_out(sorter: &Sorter, members: &[Member]) -> Vec<PlannedWindow> {
    let mut stylist = Stylist::new(sorter);
    if sorter.request.merges_windows() {
        return merged(sorter, members, &mut stylist);
    }
    let homes = homes(sorter, members);
    let window = |window: &Window| {
        let own = members.iter().zip(&homes).filter(|(_, home)| **home == window.id);
        let own: Vec<&Member> = own.map(|(member, _)| member).collect();
        let drafts = match sorter.request.keeps_strips() {
            true => as_they_stand(sorter, window.id, &own),
            false => groups_first(sorter, window.id, &own),
        };
        PlannedWindow {
            id: Some(window.id),
            label: None,
            pinned: pins(window).collect(),
            sections: stylist.sections(&drafts, Some(window.id)),
        }
    };
    sorter.basis.windows.iter().map(window).collect()
}

fn pins(window: &Window) -> impl Iterator<Item = TabId> {
    window.tabs.iter().filter(|tab| tab.pinned).map(|tab| tab.id)
}

/// One section for each key: those of `first`, then the others as their first tabs come.
fn gather<'a>(
    first: impl Iterator<Item = Key>,
    members: impl Iterator<Item = &'a Member<'a>>,
) -> Vec<Draft<'a>> {
    let (mut drafts, mut positions) = (Vec::<Draft>::new(), HashMap::default());
    let tabs = members.map(|member| (member.key.clone(), Some(member.tab)));
    for (key, tab) in first.map(|key| (key, None)).chain(tabs) {
        let position = *positions.entry(key).or_insert_with_key(|key| {
            drafts.push((key.clone(), Vec::new()));
            drafts.len() - 1
        });
        drafts[position].1.extend(tab);
    }
    drafts.sort_by_key(|(key, _)| *key == Key::Other);
    drafts
}

/// The categories whose place in the request is their place in the strip.
fn ordered_categories(sorter: &Sorter) -> impl Iterator<Item = Key> {
    let ordered = sorter.categories.iter().enumerate().filter(|(_, it)| !it.keeps_place);
    ordered.map(|(position, _)| Key::Category(position))
}

/// One window for each label, and one for all the rest.
fn merged(sorter: &Sorter, members: &[Member], stylist: &mut Stylist) -> Vec<PlannedWindow> {
    let mut labelled: Vec<(Option<&str>, Vec<Draft>)> = vec![(None, Vec::new())];
    for draft in gather(ordered_categories(sorter), members.iter()) {
        let label = match draft.0 {
            Key::Category(position) if !draft.1.is_empty() => sorter.categories[position].window,
            _ => None,
        };
        let lower = label.map(str::to_lowercase);
        match labelled.iter_mut().find(|(known, _)| known.map(str::to_lowercase) == lower) {
            Some((_, drafts)) => drafts.push(draft),
            None => labelled.push((label, vec![draft])),
        }
    }
    if labelled.len() > 1 && labelled[0].1.iter().all(|(_, tabs)| tabs.is_empty()) {
        let (_, empty) = labelled.remove(0);
        labelled[0].1.extend(empty);
    }
    let window = |(label, drafts): (Option<&str>, Vec<Draft>)| PlannedWindow {
        label: label.map(str::to_owned),
        sections: stylist.sections(&drafts, None),
        ..PlannedWindow::default()
    };
    let mut planned: Vec<PlannedWindow> = labelled.into_iter().map(window).collect();
    if sorter.request.placement == Placement::BestWindow {
        reuse_windows(sorter.basis, sorter.request.preferred_window, &mut planned);
    }
    for window in &sorter.basis.windows {
        let home = planned.iter().position(|it| it.id == Some(window.id)).unwrap_or(0);
        planned[home].pinned.extend(pins(window));
    }
    planned
}

/// Gives each planned window the open one in which the most tabs can stay where they are.
fn reuse_windows(basis: &Snapshot, preferred: Option<WindowId>, planned: &mut [PlannedWindow]) {
    let index = basis.index();
    let mut choices = Vec::new();
    for (slot, wanted) in planned.iter().enumerate().rev() {
        let mut own: HashMap<WindowId, Vec<TabId>> = HashMap::default();
        wanted.tabs().for_each(|tab| own.entry(index[&tab].0.id).or_default().push(tab));
        for window in basis.windows.iter().rev() {
            let tabs =
                own.get(&window.id).map_or(0, |tabs| still_in_order(tabs, Some(window)).len());
            let rank = (preferred == Some(window.id), tabs + pins(window).count(), window.focused);
            choices.push((rank, slot, window.id));
        }
    }
    choices.sort_by_key(|&(rank, ..)| rank);
    let mut taken = HashSet::default();
    for (_, slot, window) in choices.into_iter().rev() {
        if planned[slot].id.is_none() && taken.insert(window) {
            planned[slot].id = Some(window);
        }
    }
}

/// Whether the member is in the group that its section continues.
fn is_at_home(sorter: &Sorter, member: &Member) -> bool {
    member.group.and_then(|group| sorter.names.of_group(group)).as_ref() == Some(&member.key)
}

/// The window of each member. Only filing takes a tab to another: to the one that has its group.
fn homes(sorter: &Sorter, members: &[Member]) -> Vec<WindowId> {
    let mut holders: HashMap<&Key, Vec<WindowId>> = HashMap::default();
    if sorter.request.placement != Placement::InPlace {
        for member in members.iter().filter(|member| is_at_home(sorter, member)) {
            let windows = holders.entry(&member.key).or_default();
            windows.extend((windows.last() != Some(&member.window)).then_some(member.window));
        }
        for member in members.iter().filter(|member| member.key != Key::Other) {
            holders.entry(&member.key).or_insert_with(|| vec![member.window]);
        }
    }
    let home = |member: &Member| match holders.get(&member.key) {
        Some(windows) if !windows.contains(&member.window) => windows[0],
        _ => member.window,
    };
    members.iter().map(home).collect()
}

/// The groups that are there, in their order, then the new ones, then the rest.
fn groups_first<'a>(sorter: &Sorter, window: WindowId, own: &[&'a Member<'a>]) -> Vec<Draft<'a>> {
    let tabs = sorter.basis.window(window).into_iter().flat_map(|window| &window.tabs);
    let existing = tabs.filter_map(|tab| sorter.names.of_group(tab.group?));
    let mut drafts = gather(existing.chain(ordered_categories(sorter)), own.iter().copied());
    drafts.retain(|(_, tabs)| !tabs.is_empty());
    drafts
}

/// Groups and loose tabs keep their places. A tab that joins a group goes to its end.
fn as_they_stand<'a>(sorter: &Sorter, window: WindowId, own: &[&'a Member<'a>]) -> Vec<Draft<'a>> {
    let existing: HashSet<&Key> =
        own.iter().filter(|member| is_at_home(sorter, member)).map(|member| &member.key).collect();
    let (mut drafts, mut positions) = (Vec::<Draft>::new(), HashMap::default());
    let mut joining = Vec::new();
    for member in own {
        let Member { key, tab, .. } = member;
        let holds_place = is_at_home(sorter, member) || !existing.contains(key);
        match (key, drafts.last_mut()) {
            (Key::Other, Some((Key::Other, tabs))) => tabs.push(tab),
            (Key::Other, _) => drafts.push((Key::Other, vec![tab])),
            _ if holds_place && member.window == window => {
                let position = *positions.entry(key).or_insert_with(|| {
                    drafts.push((key.clone(), Vec::new()));
                    drafts.len() - 1
                });
                drafts[position].1.push(tab);
            }
            _ => joining.push(member),
        }
    }
    joining.into_iter().for_each(|member| drafts[positions[&member.key]].1.push(member.tab));
    drafts
}
