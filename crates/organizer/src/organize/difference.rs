//! How an amended plan differs from the one before it.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fmt;

use agentic_tabs_engine::text;
use agentic_tabs_planner::{CategoryRequest, OrganizePlan, Placement, Tab, TabId};

use super::categories::{self, Category, PlannedCategory};
use super::plans::Pending;
use super::remember;

const MAX_CHANGES: usize = 30;
/// Tabs that go the same way are named by their titles up to this many, and beyond it by id.
const MAX_TITLED: usize = 3;

pub(super) struct Difference {
    /// In words.
    pub(super) changes: Vec<String>,
    /// Those that are new, or have another look or other tabs.
    pub(super) categories: Vec<PlannedCategory>,
}

/// All that the person has changed, once they have made `later` of `earlier`.
pub(super) fn edits_so_far(earlier: &Pending, later: &Pending) -> Vec<String> {
    let (was, is) = (&earlier.plan, &later.plan);
    let mut edits = earlier.terms.edits.clone();
    let has_other_basis = was.request.by.is_some() && was.request.by != is.request.by;
    let regrouped = has_other_basis.then(|| "The tabs are grouped afresh, in another way".into());
    let placed = match is.request.placement {
        placement if placement == was.request.placement => None,
        Placement::InPlace => Some("Each window is tidied in place".into()),
        _ => Some("The tabs gather in one window".into()),
    };
    edits.extend(regrouped.into_iter().chain(placed));
    edits.extend(between(earlier, later).changes);

    let before = categories::of(was);
    for Category { name: title, section, .. } in categories::of(is) {
        let color = section.style.color;
        let mut namesakes = before.iter().filter(|old| old.name == title).peekable();
        let is_chosen = |it: &CategoryRequest| it.name == title && it.color.is_some();
        if is.request.categories.iter().any(is_chosen)
            && namesakes.peek().is_some()
            && namesakes.all(|old| old.section.style.color != color)
        {
            edits.push(format!("{} is {color}", name(title)));
        }
    }
    let closing = |plan: &OrganizePlan| plan.closes().map(|(tab, _)| tab).collect::<HashSet<_>>();
    let (was_closing, is_closing) = (closing(was), closing(is));
    for (label, now, then) in
        [("Closing instead", &is_closing, &was_closing), ("Kept open", &was_closing, &is_closing)]
    {
        let differs = |tab: &&Tab| now.contains(&tab.id) && !then.contains(&tab.id);
        let tabs: Vec<&Tab> = is.basis.tabs().filter(differs).collect();
        edits.extend((!tabs.is_empty()).then(|| format!("{label}: {}", list(&tabs))));
    }
    if edits.len() > MAX_CHANGES {
        edits.truncate(MAX_CHANGES);
        edits.push("and more; list_tabs shows the outcome".into());
    }
    edits
}

pub(super) fn write_edits(f: &mut fmt::Formatter<'_>, edits: &[String]) -> fmt::Result {
    if edits.is_empty() {
        return Ok(());
    }
    writeln!(f, "The person edited the plan: {}.", edits.join("; "))
}

pub(super) fn between(earlier: &Pending, later: &Pending) -> Difference {
    let (before, after) = (categories::of(&earlier.plan), categories::of(&later.plan));
    let successors = later.plan.request.categories.iter();
    let successors =
        successors.flat_map(|it| it.replaces.iter().map(|old| (&**old, it.name.trim())));
    let kept: HashSet<&str> = after.iter().map(|category| category.name).collect();
    let successors: HashMap<&str, &str> =
        successors.filter(|(old, _)| !kept.contains(old)).collect();
    let gone = before.iter().filter(|it| !kept.contains(it.name) && !it.name.is_empty());
    let fate = |gone: &Category| match successors.get(gone.name) {
        Some(new) => format!("{} is now {}", name(gone.name), name(new)),
        None => format!("{} is no longer in the plan", name(gone.name)),
    };
    let mut changes: Vec<String> = gone.map(fate).collect();
    changes.extend(moves(&before, &after, earlier, &successors));
    let (was, is) = (&earlier.plan.request, &later.plan.request);
    changes.extend((was.sort != is.sort).then(|| "The tabs have another order".to_owned()));
    let remembered =
        |it: &Pending| if it.terms.remember { remember::projects_of(&it.plan).len() } else { 0 };
    if remembered(earlier) != remembered(later) {
        changes.push(format!("To remember: {}", text::count(remembered(later), "project")));
    }
    if changes.len() > MAX_CHANGES {
        let more = changes.split_off(MAX_CHANGES).len();
        changes.push(text::count(more, "more change"));
    }

    let changed = after.iter().filter(|it| !before.iter().any(|old| is_same(old, it)));
    let categories = changed.take(MAX_CHANGES).map(|it| it.heading(&later.plan)).collect();
    Difference { changes, categories }
}

fn is_same(a: &Category, b: &Category) -> bool {
    let ids = |category: &Category| category.tabs.iter().map(|tab| tab.id).collect::<HashSet<_>>();
    (a.name, &a.section.style, a.window) == (b.name, &b.section.style, b.window) && ids(a) == ids(b)
}

fn name(name: &str) -> String {
    if name.is_empty() { "an untitled group".to_owned() } else { text::shorten(name, 60) }
}

/// One line for the tabs that go from each place to each other.
fn moves(
    before: &[Category],
    after: &[Category],
    earlier: &Pending,
    successors: &HashMap<&str, &str>,
) -> Vec<String> {
    let was_in: HashMap<TabId, &str> =
        before.iter().flat_map(|it| it.tabs.iter().map(|tab| (tab.id, it.name))).collect();
    let was_closing: HashSet<TabId> = earlier.plan.closes().map(|(tab, _)| tab).collect();
    let mut lines = Vec::new();
    for category in after {
        let mut arrivals: BTreeMap<String, Vec<&Tab>> = BTreeMap::new();
        for tab in &category.tabs {
            let from = match was_in.get(&tab.id) {
                Some(from) if *successors.get(from).unwrap_or(from) == category.name => continue,
                Some(from) => format!(" from {}", name(from)),
                None if was_closing.contains(&tab.id) => ", no longer closing".to_owned(),
                None => String::new(),
            };
            arrivals.entry(from).or_default().push(tab);
        }
        let to = name(category.name);
        lines.extend(arrivals.iter().map(|(from, tabs)| format!("To {to}{from}: {}", list(tabs))));
    }
    lines
}

fn list(tabs: &[&Tab]) -> String {
    if tabs.len() > MAX_TITLED {
        return text::tab_ids(&tabs.iter().map(|tab| tab.id).collect::<Vec<_>>(), 10);
    }
    let titled = |tab: &&Tab| format!("tab {} {:?}", tab.id, text::shorten(&tab.title, 32));
    tabs.iter().map(titled).collect::<Vec<_>>().join(", ")
}
