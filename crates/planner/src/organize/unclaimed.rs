//! Gives the categories their tabs, and sorts the rest by site, by topic or into existing groups.

use foldhash::HashMap;

use super::assign::{Member, Sorter};
use super::names::Key;
use super::{By, Claim, Placement, ProjectClaim, filing};
use crate::{Tab, TabId, readable_host, site_of, topic};

pub(super) fn assign(
    sorter: &Sorter,
    members: &mut [Member],
    claims: &HashMap<TabId, (usize, Claim)>,
) {
    let Sorter { request, names, .. } = sorter;
    // Tabs claimed by id take part, so that moving one out of a topic changes no other.
    let is_free = |member: &Member| {
        member.key == Key::Other
            && matches!(claims.get(&member.tab.id), None | Some((_, Claim::Id)))
    };
    let free: Vec<usize> = (0..members.len()).filter(|&n| is_free(&members[n])).collect();
    let by = request.by.or(sorter.categories.is_empty().then_some(By::Site));
    match by {
        Some(By::Site) => by_site(sorter, members, &free),
        Some(By::Topic) => by_topic(sorter, members, &free),
        Some(By::Existing) | None => {}
    }
    for member in &mut *members {
        if let Some((position, claim)) = claims.get(&member.tab.id) {
            member.assign(names.of_category(*position), claim.clone());
        }
    }
    if by == Some(By::Existing) {
        filing::file(sorter, members);
    }
    sorter.join_splits(members);
    dissolve_groups_of_one(sorter, members);
    for member in members.iter_mut().filter(|member| member.key == Key::Other) {
        member.key = names.of_name(&request.other_category, member.window);
    }
}

fn by_site(sorter: &Sorter, members: &mut [Member], free: &[usize]) {
    for &n in free {
        if let Some(site) = site_of(&members[n].tab.url) {
            // An earlier release named groups in punycode, and such a group is still the site's.
            let is_new = matches!(sorter.names.of_name(&site, members[n].window), Key::New(_));
            let name = if is_new { readable_host(&site) } else { site };
            sorter.put_under(&mut members[n], &name, Claim::Site);
        }
    }
}

fn by_topic(sorter: &Sorter, members: &mut [Member], free: &[usize]) {
    let mut positions = HashMap::default();
    let mut loose: Vec<&Tab> = Vec::new();
    for &n in free {
        if !sorter.put_in_project(&mut members[n]) {
            positions.insert(members[n].tab.id, n);
            loose.push(members[n].tab);
        }
    }
    for topic in topic::topics(sorter.basis, sorter.facts, &loose, &sorter.names.taken()) {
        for tab in &topic.tabs {
            sorter.put_under(&mut members[positions[tab]], &topic.name, Claim::Topic);
        }
    }
}

/// A group for every stray tab would be more clutter than it removes.
fn dissolve_groups_of_one(sorter: &Sorter, members: &mut [Member]) {
    let is_in_place = sorter.request.placement == Placement::InPlace;
    let section = |member: &Member| (member.key.clone(), is_in_place.then_some(member.window));
    let mut sizes: HashMap<_, usize> = HashMap::default();
    members.iter().for_each(|member| *sizes.entry(section(member)).or_default() += 1);
    for member in members.iter_mut().filter(|member| matches!(member.key, Key::New(_))) {
        if matches!(member.claim, Claim::Site | Claim::Topic) && sizes[&section(member)] == 1 {
            member.assign(Key::Other, Claim::Nothing);
        }
    }
}

impl Sorter<'_> {
    /// Whether there is a section for `name`, which there is not if the request dissolves it.
    fn put_under(&self, member: &mut Member, name: &str, claim: Claim) -> bool {
        let key = self.names.of_name(name, member.window);
        let has_section = key != Key::Other;
        if has_section {
            member.assign(key, claim);
        }
        has_section
    }

    /// Whether a project claims the tab, by its page or by a rule.
    pub(super) fn put_in_project(&self, member: &mut Member) -> bool {
        let Some((position, claim)) = self.projects.project_of(member.tab) else { return false };
        let claim = match claim {
            ProjectClaim::Page => Claim::Page,
            ProjectClaim::Rule(..) if self.is_placed(member.tab) => return false,
            ProjectClaim::Rule(rule, kind) => Claim::Rule(rule.to_owned(), kind),
        };
        self.put_under(member, &self.request.projects[position].name, claim)
    }
}
