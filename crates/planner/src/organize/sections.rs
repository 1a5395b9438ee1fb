//! Sorts the tabs that stay into categories, kept groups and the rest.

use std::cell::LazyCell;
use std::collections::{HashMap, HashSet};

use percent_encoding::percent_decode_str;

use super::request::Claim;
use super::{Duplicate, Request, Warning};
use crate::address::host_of;
use crate::{Color, Group, GroupId, GroupStyle, Snapshot, Tab, TabId, site_of};

/// A stretch of the planned strip: a category, a site, or a group that stays as it is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Section {
    /// Its name and look.
    pub style: GroupStyle,
    /// The existing group that it continues.
    pub group: Option<GroupId>,
    /// Its tabs, in the order that they had.
    pub tabs: Vec<TabId>,
}

pub(super) struct Sorted {
    pub(super) sections: Vec<Section>,
    pub(super) warnings: Vec<Warning>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Home {
    Category(usize),
    Kept(GroupId),
    Site(String),
    Other,
}

pub(super) fn sort(
    basis: &Snapshot,
    request: &Request,
    claims: &[Claim],
    closing: &[Duplicate],
) -> Sorted {
    let claimed = claim_tabs(basis, claims, closing);
    let closing: HashSet<TabId> = closing.iter().map(|copy| copy.tab).collect();
    let tabs: Vec<&Tab> =
        basis.tabs().filter(|tab| !tab.pinned && !closing.contains(&tab.id)).collect();
    let sorter = Sorter::new(basis, request, claims);
    let mut homes: Vec<Home> =
        tabs.iter().map(|tab| sorter.home_of(tab, claimed.get(&tab.id))).collect();
    fold_lone_sites(&mut homes);

    let mut order: Vec<Home> = (0..claims.len()).map(Home::Category).collect();
    let mut members: HashMap<Home, Vec<TabId>> =
        order.iter().map(|home| (home.clone(), Vec::new())).collect();
    for (tab, home) in tabs.iter().zip(homes) {
        if !members.contains_key(&home) {
            order.push(home.clone());
        }
        members.entry(home).or_default().push(tab.id);
    }
    order.sort_by_key(|home| *home == Home::Other);
    let sections: Vec<Section> = (order.iter().enumerate())
        .map(|(position, home)| {
            sorter.section(home, position, members.remove(home).unwrap_or_default())
        })
        .collect();

    let pinned = basis.tabs().filter(|tab| tab.pinned && claimed.contains_key(&tab.id));
    let pinned: Vec<TabId> = pinned.map(|tab| tab.id).collect();
    let empty = sections.iter().filter(|section| section.tabs.is_empty());
    let mut warnings: Vec<Warning> =
        empty.map(|s| Warning::EmptyCategory(s.style.title.clone())).collect();
    warnings.extend((!pinned.is_empty()).then_some(Warning::PinnedAndClaimed(pinned)));
    Sorted { sections, warnings }
}

/// The position of the category that claims each tab: by id, by rule, or through a copy.
fn claim_tabs(basis: &Snapshot, claims: &[Claim], closing: &[Duplicate]) -> HashMap<TabId, usize> {
    let by_id =
        claims.iter().enumerate().flat_map(|(n, c)| c.tab_ids.iter().map(move |&tab| (tab, n)));
    let mut claimed: HashMap<TabId, usize> = by_id.collect();
    if claims.iter().any(|claim| !claim.domains.is_empty() || !claim.keywords.is_empty()) {
        for tab in basis.tabs() {
            if !claimed.contains_key(&tab.id) {
                claimed.extend(claim_by_rule(tab, claims).map(|position| (tab.id, position)));
            }
        }
    }
    for copy in closing {
        if let Some(&position) = claimed.get(&copy.tab) {
            claimed.entry(copy.keeper).or_insert(position);
        }
    }
    claimed
}

fn claim_by_rule(tab: &Tab, claims: &[Claim]) -> Option<usize> {
    let host = host_of(&tab.url);
    let text = LazyCell::new(|| {
        let url = percent_decode_str(&tab.url).decode_utf8_lossy();
        format!("{}\n{url}\n{}", tab.title, tab.url).to_lowercase()
    });
    claims.iter().position(|claim| {
        host.as_ref().is_some_and(|host| claim.domains.iter().any(|domain| domain.contains(host)))
            || claim.keywords.iter().any(|keyword| text.contains(keyword))
    })
}

/// A group for every stray tab would be more clutter than it removes.
fn fold_lone_sites(homes: &mut [Home]) {
    let mut counts: HashMap<Home, usize> = HashMap::new();
    homes.iter().for_each(|home| *counts.entry(home.clone()).or_default() += 1);
    for home in homes.iter_mut().filter(|home| matches!(home, Home::Site(_)) && counts[home] == 1) {
        *home = Home::Other;
    }
}

struct Sorter<'a> {
    claims: &'a [Claim<'a>],
    other: &'a str,
    keeps_groups: bool,
    groups: HashMap<GroupId, &'a Group>,
    /// The first group of each lower-case title.
    titled: HashMap<String, &'a Group>,
    /// The position of the category of each lower-case name.
    named: HashMap<String, usize>,
}

impl<'a> Sorter<'a> {
    fn new(basis: &'a Snapshot, request: &'a Request, claims: &'a [Claim<'a>]) -> Self {
        let groups = || basis.windows.iter().flat_map(|window| &window.groups);
        Self {
            claims,
            other: request.other_category.trim(),
            keeps_groups: request.keep_groups && request.create_groups,
            groups: groups().map(|group| (group.id, group)).collect(),
            titled: groups().rev().map(|group| (group.style.title.to_lowercase(), group)).collect(),
            named: claims
                .iter()
                .enumerate()
                .map(|(n, claim)| (claim.name.to_lowercase(), n))
                .collect(),
        }
    }

    /// Groups merge with a category or site of their name, so that planning twice changes nothing.
    fn home_of(&self, tab: &Tab, claim: Option<&usize>) -> Home {
        if let Some(&position) = claim {
            return Home::Category(position);
        }
        let other = self.other.to_lowercase();
        if let Some(group) =
            tab.group.and_then(|id| self.groups.get(&id)).filter(|_| self.keeps_groups)
        {
            let title = group.style.title.to_lowercase();
            match self.named.get(&title) {
                Some(&position) => return Home::Category(position),
                None if title != other => return Home::Kept(group.id),
                None => {}
            }
        }
        if !self.claims.is_empty() {
            return self
                .named
                .get(&other)
                .map_or(Home::Other, |&position| Home::Category(position));
        }
        match site_of(&tab.url).filter(|site| *site != other) {
            Some(site) => match self.titled.get(&site).filter(|_| self.keeps_groups) {
                Some(group) => Home::Kept(group.id),
                None => Home::Site(site),
            },
            None => Home::Other,
        }
    }

    fn section(&self, home: &Home, position: usize, tabs: Vec<TabId>) -> Section {
        let (title, color) = match home {
            Home::Kept(id) => {
                return Section { style: self.groups[id].style.clone(), group: Some(*id), tabs };
            }
            Home::Category(n) => (self.claims[*n].name, self.claims[*n].color),
            Home::Site(site) => (site.as_str(), None),
            Home::Other => (self.other, None),
        };
        let existing = self.titled.get(&title.to_lowercase());
        let vivid = &Color::NAMED[1..];
        let picked =
            if title == self.other { Color::Grey } else { vivid[position % vivid.len()].1 };
        let style = GroupStyle {
            title: title.to_owned(),
            color: color.or(existing.map(|group| group.style.color)).unwrap_or(picked),
            collapsed: existing.is_some_and(|group| group.style.collapsed),
        };
        Section { style, group: existing.map(|group| group.id), tabs }
    }
}
