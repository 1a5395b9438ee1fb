//! What a plan leaves undone or does unasked, and the planner has no warning for.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use agentic_tabs_engine::operation::SkipReason;
use agentic_tabs_engine::{BrowserState, Context, text};
use agentic_tabs_planner::{
    Claim, Facts, Group, GroupId, OrganizePlan, Placement, SectionKind, Snapshot, Tab, TabId,
    Warning, Window,
};
use agentic_tabs_protocol::calls::hub::Quirks;

/// A sentence that may name tabs: by id for an agent, and by title for the person.
#[derive(Clone)]
pub(super) struct Caveat {
    text: String,
    tabs: Vec<TabId>,
    reason: Option<Reason>,
}

/// Why tabs stay open.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Reason {
    Held(SkipReason),
    Protected(&'static str),
}

impl From<String> for Caveat {
    fn from(text: String) -> Self {
        Self { text, tabs: Vec::new(), reason: None }
    }
}

impl From<&Warning> for Caveat {
    fn from(warning: &Warning) -> Self {
        let (text, tabs) = match warning {
            Warning::CopiesKept(tabs) => (
                "Copies that are pinned, audible, loading, edited, named or in a split view stay open",
                tabs,
            ),
            Warning::PinnedAndClaimed(tabs) => {
                ("Pinned tabs stay pinned, outside their category", tabs)
            }
            Warning::EmptyCategory(_) => return text::shorten(&warning.to_string(), 200).into(),
        };
        Self { text: text.to_owned(), tabs: tabs.clone(), reason: None }
    }
}

impl Caveat {
    pub(super) fn for_agent(&self) -> String {
        self.sentence(text::tab_ids(&self.tabs, 10), |reason| reason.to_string())
    }

    pub(super) fn for_person(&self, snapshot: &Snapshot) -> String {
        let named: HashSet<&TabId> = self.tabs.iter().collect();
        let titles = text::titles(snapshot.tabs().filter(|tab| named.contains(&tab.id)));
        self.sentence(titles, |reason| reason.in_words().to_owned())
    }

    fn sentence(&self, tabs: String, explain: fn(SkipReason) -> String) -> String {
        match self.reason {
            _ if self.tabs.is_empty() => self.text.clone(),
            None => format!("{}: {tabs}", self.text),
            Some(Reason::Held(reason)) => format!("{}: {tabs}, {}", self.text, explain(reason)),
            Some(Reason::Protected(reason)) => format!("{}: {tabs}, {reason}", self.text),
        }
    }
}

pub(super) fn of(
    cx: &Context,
    plan: &OrganizePlan,
    now: &BrowserState,
    held: &BTreeMap<TabId, SkipReason>,
) -> Vec<Caveat> {
    let scope = plan.request.scope(&now.snapshot);
    let mut caveats: Vec<Caveat> =
        immovable(cx, &scope, &now.facts).into_iter().map(Caveat::from).collect();
    caveats.extend(left_open(plan, &now.facts, held));
    caveats.extend(moved_groups(plan).map(Caveat::from));
    caveats.extend(not_filed(plan, &now.facts));
    caveats.extend(ignored_arguments(plan).map(|text| text.to_owned().into()));
    caveats
}

/// What the plan may do in this browser that no extension can see.
pub(super) fn of_browser(plan: &OrganizePlan, quirks: Quirks) -> impl Iterator<Item = Caveat> {
    let moves_tabs = plan.request.placement != Placement::Unchanged;
    let merges = plan.request.merges_windows() && plan.basis.windows.len() > 1;
    let caveats = [
        (
            quirks.stacks && moves_tabs,
            "Tab stacks and workspaces cannot be seen in this browser. Moving tabs may take them apart, which undo cannot mend",
        ),
        (
            quirks.workspaces && merges,
            "A window may be a workspace, which cannot be seen in this browser. Merging would empty it; organizing in place would not",
        ),
        (
            quirks.undrawn_titles && moves_tabs && plan.request.create_groups,
            "This version of the browser shows a group's name only once you click it. An update mends that",
        ),
    ];
    caveats.into_iter().filter(|(applies, _)| *applies).map(|(_, text)| text.to_owned().into())
}

/// What the plan does to the projects, and what `remember` passes over.
pub(super) fn of_projects(
    plan: &OrganizePlan,
    renames: &[(String, String)],
    remember: bool,
) -> Vec<String> {
    let name = |name: &str| text::shorten(name, 40);
    let renamed = renames.iter().take(10);
    let mut caveats: Vec<String> = renamed
        .map(|(old, new)| format!("Project {} is renamed {}", name(old), name(new)))
        .collect();
    let is_plain = |title: &&str| !plan.request.projects.iter().any(|it| it.is_named(title));
    let kept = plan.sections().filter(|section| section.kind == SectionKind::Kept);
    let titles = kept.map(|section| &*section.style.title).filter(|title| !title.is_empty());
    let plain: BTreeSet<String> = titles.filter(is_plain).map(name).collect();
    if remember && !plain.is_empty() {
        let plain = text::some_of(&Vec::from_iter(plain), 5, ", ");
        caveats.push(format!("A group that only stays does not become a project: {plain}"));
    }
    caveats
}

fn immovable(cx: &Context, scope: &Snapshot, facts: &Facts) -> Vec<String> {
    let immovable = facts.immovable(scope);
    let mut staying: BTreeMap<&str, usize> = BTreeMap::new();
    for tab in scope.tabs().filter(|tab| immovable.contains(&tab.id)) {
        let kind = match facts.is_shared(tab) {
            true => "Tabs in shared groups",
            false if cx.permissions.allows_site(&tab.url) => {
                "Split views that cannot be moved whole"
            }
            false => "Tabs on denied sites",
        };
        *staying.entry(kind).or_default() += 1;
    }
    let line = |(kind, n)| format!("{kind} stay where they are: {}", text::count(n, "tab"));
    staying.into_iter().map(line).collect()
}

fn left_open(
    plan: &OrganizePlan,
    facts: &Facts,
    held: &BTreeMap<TabId, SkipReason>,
) -> Vec<Caveat> {
    let closing: HashSet<TabId> = plan.closes().map(|(tab, _)| tab).collect();
    let mut tabs: BTreeMap<(&str, Reason), Vec<TabId>> = BTreeMap::new();
    for tab in plan.basis.tabs().filter(|tab| !closing.contains(&tab.id)) {
        let held = held.get(&tab.id).copied().map(Reason::Held);
        let why = match plan.request.close_tab_ids.contains(&tab.id) {
            true => Some((
                "Chosen tabs",
                held.unwrap_or_else(|| Reason::Protected(protection(tab, facts))),
            )),
            false => held.map(|reason| ("Copies", reason)),
        };
        why.into_iter().for_each(|why| tabs.entry(why).or_default().push(tab.id));
    }
    let line = |((kind, reason), tabs)| Caveat {
        text: format!("{kind} that stay open"),
        tabs,
        reason: Some(reason),
    };
    tabs.into_iter().map(line).collect()
}

fn protection(tab: &Tab, facts: &Facts) -> &'static str {
    match tab {
        _ if facts.unsaved.contains(&tab.id) => "with unsaved work",
        _ if facts.posted.contains(&tab.id) => "which no undo could bring back",
        Tab { pinned: true, .. } => "pinned",
        Tab { audible: true, .. } => "playing sound",
        Tab { loading: true, .. } => "loading",
        _ => "in a split view",
    }
}

/// The groups of `window`, left to right.
fn groups_in_order(window: &Window) -> impl Iterator<Item = &Group> {
    let runs = window.tabs.chunk_by(|a, b| a.group == b.group);
    runs.filter_map(|tabs| window.groups.iter().find(|group| Some(group.id) == tabs[0].group))
}

pub(super) fn title_of(group: &Group) -> String {
    match group.style.title.trim() {
        "" => format!("an untitled {} group", group.style.color),
        title => text::shorten(title, 40),
    }
}

/// Where windows merge, a group changes place though the request says nothing of it.
fn moved_groups(plan: &OrganizePlan) -> Option<String> {
    if !plan.request.merges_windows() || !plan.request.create_groups {
        return None;
    }
    let mut before: HashMap<GroupId, (&Window, usize, &Group)> = HashMap::new();
    for window in &plan.basis.windows {
        let places = (1..).zip(groups_in_order(window));
        before.extend(places.map(|(place, group)| (group.id, (window, place, group))));
    }
    let mut moves = Vec::new();
    for window in &plan.windows {
        let groups = window.sections.iter().filter(|section| !section.tabs.is_empty());
        for (to, section) in (1..).zip(groups).filter(|(_, it)| it.kind == SectionKind::Kept) {
            let Some(&(holder, from, group)) = section.group.and_then(|id| before.get(&id)) else {
                continue;
            };
            if Some(holder.id) != window.id {
                moves.push(format!("{} goes to another window", title_of(group)));
            } else if from != to {
                moves.push(format!("{} moves from place {from} to {to}", title_of(group)));
            }
        }
    }
    let list = text::some_of(&moves, 5, ", ");
    (!moves.is_empty())
        .then(|| format!("Other groups move too, which they would not in place: {list}"))
}

fn not_filed(plan: &OrganizePlan, facts: &Facts) -> Option<Caveat> {
    let is_loose = |tab: &TabId| plan.claims.get(tab) == Some(&Claim::Nothing);
    let tabs: Vec<TabId> = facts.placed.iter().copied().filter(is_loose).collect();
    let text = "Placed by hand, and so not filed".to_owned();
    (plan.request.is_filing() && !tabs.is_empty()).then_some(Caveat { text, tabs, reason: None })
}

fn ignored_arguments(plan: &OrganizePlan) -> Option<&'static str> {
    let request = &plan.request;
    if request.placement == Placement::Unchanged && !request.categories.is_empty() {
        Some("With destination none, the categories do nothing")
    } else if !request.merges_windows() && request.categories.iter().any(|c| c.window.is_some()) {
        Some("A category's window does nothing in place, or with by: existing")
    } else {
        None
    }
}

/// The groups that will be gone, with none of their name left in their stead.
pub(super) fn vanishing_groups(plan: &OrganizePlan) -> Vec<String> {
    let layout = plan.layout();
    let runs = layout.windows.iter().flat_map(|window| &window.runs);
    let mut titles: HashSet<String> =
        runs.filter_map(|run| Some(run.group.as_ref()?.title.to_lowercase())).collect();
    // A renamed group lives on.
    for category in &plan.request.categories {
        if titles.contains(&category.name.trim().to_lowercase()) {
            titles.extend(category.replaces.iter().map(|old| old.to_lowercase()));
        }
    }
    let continued: HashSet<GroupId> = plan.sections().filter_map(|section| section.group).collect();
    let remains = |group: &Group| {
        titles.contains(&group.style.title.to_lowercase())
            && (!group.style.title.is_empty() || continued.contains(&group.id))
    };
    let groups = plan.basis.windows.iter().flat_map(groups_in_order);
    groups.filter(|group| !remains(group)).map(title_of).collect()
}
