//! Decides which section each tab that stays open belongs to.

use std::collections::BTreeSet;

use foldhash::{HashMap, HashSet};
use serde::{Deserialize, Serialize};

use super::flaws::ValidCategory;
use super::names::{Key, Names};
use super::{
    Duplicate, MatchKind, OrganizeRequest, Placement, ProjectClaim, ProjectIndex, rules, unclaimed,
};
use crate::{Facts, GroupId, Snapshot, Tab, TabId, WindowId};

/// What put a tab in its section.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum Claim {
    /// Its category lists its id.
    Id,
    /// This domain or keyword, in lower case, matches it.
    Rule(String, MatchKind),
    /// The category claims this copy of it, which closes.
    Copy(TabId),
    /// It is in that group already, or takes the place of a copy that is.
    Group,
    /// Its page was put in that project.
    Page,
    /// It is on that site.
    Site,
    /// It is about that topic.
    Topic,
    /// It resembles the tabs of that group.
    Likeness,
    /// It follows the other half of its split view.
    Split,
    /// Nothing claims it.
    Nothing,
}

/// An unpinned tab that stays open.
pub(super) struct Member<'a> {
    pub(super) tab: &'a Tab,
    /// Where it counts as being: its own place, or that of the grouped copy that it replaces.
    pub(super) window: WindowId,
    pub(super) group: Option<GroupId>,
    pub(super) key: Key,
    pub(super) claim: Claim,
}

pub(super) struct Assignment<'a> {
    /// In strip order.
    pub(super) members: Vec<Member<'a>>,
    pub(super) pinned_and_claimed: Vec<TabId>,
    pub(super) group_placeholders: BTreeSet<TabId>,
}

/// What every part of the assignment reads.
pub(super) struct Sorter<'a> {
    pub(super) basis: &'a Snapshot,
    pub(super) facts: &'a Facts,
    pub(super) request: &'a OrganizeRequest,
    pub(super) categories: &'a [ValidCategory<'a>],
    pub(super) names: Names<'a>,
    pub(super) projects: ProjectIndex<'a>,
}

impl Member<'_> {
    pub(super) fn assign(&mut self, key: Key, claim: Claim) {
        (self.key, self.claim) = (key, claim);
    }
}

impl<'a> Sorter<'a> {
    pub(super) fn new(
        basis: &'a Snapshot,
        facts: &'a Facts,
        request: &'a OrganizeRequest,
        categories: &'a [ValidCategory<'a>],
    ) -> Self {
        let names = Names::new(basis, request, categories);
        let projects = ProjectIndex::new(&request.projects, &request.rules);
        Self { basis, facts, request, categories, names, projects }
    }

    pub(super) fn assign(&self, duplicates: &[Duplicate], closing: &[TabId]) -> Assignment<'a> {
        let replacements = self.replacements_in_groups(duplicates);
        let mut leaving: HashSet<TabId> = duplicates.iter().map(|copy| copy.tab).collect();
        leaving.extend(closing.iter().copied().chain(replacements.values().map(|tab| tab.id)));
        let mut members = Vec::new();
        for window in &self.basis.windows {
            for place in window.tabs.iter().filter(|tab| !tab.pinned) {
                let tab = match replacements.get(&place.id) {
                    Some(keeper) => keeper,
                    None if leaving.contains(&place.id) => continue,
                    None => place,
                };
                let kept = place.group.and_then(|group| self.names.of_group(group));
                let (key, claim) = kept.map_or((Key::Other, Claim::Nothing), |k| (k, Claim::Group));
                members.push(Member { tab, window: window.id, group: place.group, key, claim });
            }
        }

        let mut pinned_and_claimed = Vec::new();
        if self.request.placement != Placement::Unchanged {
            let claims = self.claims_of_categories(duplicates);
            let pinned = self.basis.tabs().filter(|tab| tab.pinned).map(|tab| tab.id);
            pinned_and_claimed.extend(pinned.filter(|tab| claims.contains_key(tab)));
            unclaimed::assign(self, &mut members, &claims);
        }
        let group_placeholders = replacements.into_keys().collect();
        Assignment { members, pinned_and_claimed, group_placeholders }
    }

    /// For a grouped copy, the ungrouped keeper that takes over its group and its place.
    fn replacements_in_groups(&self, duplicates: &[Duplicate]) -> HashMap<TabId, &'a Tab> {
        let (index, mut placed) = (self.basis.index(), HashSet::default());
        let replacement = |copy: &Duplicate| {
            let ((to, copy), (from, keeper)) = (index[&copy.tab], index[&copy.keeper]);
            let may_move = match self.request.placement {
                Placement::Unchanged => false,
                Placement::InPlace => from.id == to.id,
                _ => true,
            };
            let is_free = keeper.group.is_none()
                && !keeper.pinned
                && self.facts.other_half(keeper.id).is_none()
                && (self.request.merges_windows() || !self.is_placed(keeper));
            (may_move && is_free && copy.group.is_some() && placed.insert(keeper.id))
                .then_some((copy.id, keeper))
        };
        duplicates.iter().filter_map(replacement).collect()
    }

    /// The position of the category that claims each tab: by id, by rule, or through a copy.
    fn claims_of_categories(&self, duplicates: &[Duplicate]) -> HashMap<TabId, (usize, Claim)> {
        let categories = self.categories.iter().enumerate();
        let by_id = (categories.clone())
            .flat_map(|(n, category)| category.tab_ids.iter().map(move |&t| (t, (n, Claim::Id))));
        let mut claims: HashMap<TabId, (usize, Claim)> = by_id.collect();
        if self.categories.iter().any(|category| !category.rules.is_empty()) {
            let project_of = |name| self.request.projects.iter().position(|p| p.is_named(name));
            let projects: Vec<_> = self.categories.iter().map(|c| project_of(c.name)).collect();
            for tab in self.basis.tabs().filter(|tab| !self.is_beyond_rules(tab)) {
                let excluded = self.projects.excluded_from(tab);
                // A project's rules are standing ones, and yield to what the person did since.
                let is_placed = tab.group.is_some() && self.is_placed(tab);
                let may_claim = |project| !is_placed && !excluded.contains(&project);
                let rules = (categories.clone())
                    .filter(|(n, _)| projects[*n].is_none_or(may_claim))
                    .map(|(n, category)| (n, &category.rules));
                if let Some((n, rule, kind)) = rules::claim(tab, rules) {
                    claims.entry(tab.id).or_insert_with(|| (n, Claim::Rule(rule.into(), kind)));
                }
            }
        }
        let index = self.basis.index();
        for copy in duplicates.iter().filter(|copy| !self.is_beyond_rules(index[&copy.keeper].1)) {
            let keeper = index[&copy.keeper].1;
            if let Some(&(position, ref claim)) = claims.get(&copy.tab)
                && (*claim == Claim::Id || !self.is_placed(keeper))
            {
                claims.entry(copy.keeper).or_insert((position, Claim::Copy(copy.tab)));
            }
        }
        claims
    }

    /// Whether the person dragged `tab` to where it is. A split view is dragged as one.
    pub(super) fn is_placed(&self, tab: &Tab) -> bool {
        let Facts { placed, .. } = self.facts;
        !placed.is_empty()
            && (placed.contains(&tab.id)
                || self.facts.other_half(tab.id).is_some_and(|half| placed.contains(&half)))
    }

    /// Whether only its id can take `tab` from where it is.
    fn is_beyond_rules(&self, tab: &Tab) -> bool {
        let Some(group) = tab.group else { return self.request.is_filing() && self.is_placed(tab) };
        let is_in_its_project = || match self.projects.project_of(tab) {
            Some((n, ProjectClaim::Page)) => {
                self.request.projects[n].is_named(&self.names.group(group).style.title)
            }
            _ => false,
        };
        self.names.of_group(group).is_some() && (self.request.is_filing() || is_in_its_project())
    }

    /// Puts both halves of each split view in the section with the stronger claim.
    pub(super) fn join_splits(&self, members: &mut [Member]) {
        for [left, _] in &self.facts.splits {
            let at = members.iter().position(|member| member.tab.id == *left);
            let Some([left, right]) = at.and_then(|at| members.get_mut(at..=at + 1)) else {
                continue;
            };
            let (leads, follows) =
                if left.key.rank() <= right.key.rank() { (left, right) } else { (right, left) };
            if follows.key != leads.key {
                follows.assign(leads.key.clone(), Claim::Split);
            }
        }
    }
}
