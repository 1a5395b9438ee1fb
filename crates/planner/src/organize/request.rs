//! What to plan.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use serde::{Deserialize, Serialize};

use super::Project;
use crate::{Color, Snapshot, TabId, UrlRules, WindowId};

/// How to organize. The default groups by site and closes exact duplicates.
///
/// More fields will come, so start from [`new`](Self::new) or the default and set the ones you need.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
#[non_exhaustive]
pub struct OrganizeRequest {
    /// The categories, in strip order.
    pub categories: Vec<CategoryRequest>,
    /// How to sort the tabs that no category claims. By default they are sorted by site if there
    /// is no category, and otherwise not at all.
    pub by: Option<By>,
    /// The projects that [`By::Topic`] and [`By::Existing`] file tabs into. In any plan, a
    /// project's own pages stay in its group whatever a category's rules say.
    pub projects: Vec<Project>,
    /// The groups, sites, topics and projects of these names get no section. Filing keeps such a
    /// group, and adds nothing to it.
    pub dissolve: Vec<String>,
    /// Make each category a tab group; otherwise the strip is flat, with no groups at all.
    pub create_groups: bool,
    /// Leave unclaimed tabs in the group that they have.
    pub keep_groups: bool,
    /// The category of the remaining tabs.
    pub other_category: String,
    /// Whether the remaining tabs form a group. By default they do, unless [`by`](Self::by) is
    /// [`By::Topic`] or [`By::Existing`].
    pub group_other: Option<bool>,
    /// The order of the tabs in each section.
    pub sort: TabOrder,
    /// Folds or unfolds every group whose category does not say.
    pub collapsed: Option<bool>,
    /// By title, the colours to pick where nothing else settles one, as in an earlier plan.
    pub preferred_colors: BTreeMap<String, Color>,
    /// Close new-tab pages and blank tabs.
    pub close_blank: bool,
    /// Close these tabs too.
    pub close_tab_ids: BTreeSet<TabId>,
    /// Which copies to close.
    pub duplicates: DuplicateMode,
    /// Tabs that are never closed and are the first choice of keeper.
    pub keep_tab_ids: BTreeSet<TabId>,
    /// The windows to cover; all of them if empty.
    pub window_ids: Vec<WindowId>,
    /// Where the tabs go.
    pub placement: Placement,
    /// With [`Placement::BestWindow`], this window is used even if another needs less work.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub preferred_window: Option<WindowId>,
    /// How to compare URLs.
    pub rules: UrlRules,
}

/// A named set of tabs. Ids beat rules, and among rules the first category wins.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
#[non_exhaustive]
pub struct CategoryRequest {
    /// The group's title.
    pub name: String,
    /// The name of a [`Color`]; one is picked if absent.
    pub color: Option<String>,
    /// Claims these tabs.
    pub tab_ids: Vec<TabId>,
    /// Claims the tabs on these domains and their subdomains. A path narrows the claim.
    pub domains: Vec<String>,
    /// Claims the tabs whose title or URL holds one of these, in any letter case.
    pub keywords: Vec<String>,
    /// Where windows merge, categories with equal labels share a window of their own.
    pub window: Option<String>,
    /// Folds or unfolds its group.
    pub collapsed: Option<bool>,
    /// Also takes the tabs of the groups, sites, topics and projects of these names.
    pub replaces: Vec<String>,
    /// It only adjusts such a section, and so stands where that would.
    pub keeps_place: bool,
}

/// How to sort the tabs that no category claims.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(description = ""))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum By {
    /// A group for each site.
    Site,
    /// A group for each topic.
    Topic,
    /// Ungrouped tabs join the groups and projects that are there. With [`Placement::BestWindow`]
    /// or [`Placement::InPlace`], no other tab moves.
    Existing,
}

/// The order of the tabs in a section.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(description = ""))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum TabOrder {
    /// The order that they have.
    #[default]
    None,
    /// By title.
    Title,
    /// By site, then by title.
    Site,
    /// The one used last comes first.
    Recent,
}

/// Which copies a plan closes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(description = ""))]
#[serde(rename_all = "lowercase")]
pub enum DuplicateMode {
    /// Exact copies.
    #[default]
    Exact,
    /// Exact and likely copies.
    Likely,
    /// None.
    Keep,
}

/// Where a plan puts the tabs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum Placement {
    /// All in the window that needs the least work.
    #[default]
    BestWindow,
    /// All in a new window.
    NewWindow,
    /// Each in the window that it is in.
    InPlace,
    /// Nowhere: the plan only closes tabs.
    Unchanged,
}

impl Default for OrganizeRequest {
    fn default() -> Self {
        Self {
            categories: Vec::new(),
            by: None,
            projects: Vec::new(),
            dissolve: Vec::new(),
            create_groups: true,
            keep_groups: true,
            other_category: "Other".to_owned(),
            group_other: None,
            sort: TabOrder::default(),
            collapsed: None,
            preferred_colors: BTreeMap::new(),
            close_blank: false,
            close_tab_ids: BTreeSet::new(),
            duplicates: DuplicateMode::default(),
            keep_tab_ids: BTreeSet::new(),
            window_ids: Vec::new(),
            placement: Placement::default(),
            preferred_window: None,
            rules: UrlRules::default(),
        }
    }
}

/// The windows of `snapshot` with these ids, or all of them if there are no ids.
pub(super) fn scope(window_ids: &[WindowId], snapshot: &Snapshot) -> Snapshot {
    let covered = |id| window_ids.is_empty() || window_ids.contains(&id);
    Snapshot { windows: snapshot.windows.iter().filter(|w| covered(w.id)).cloned().collect() }
}

impl OrganizeRequest {
    /// The default request, with these categories.
    pub fn new(categories: impl IntoIterator<Item = CategoryRequest>) -> Self {
        Self { categories: categories.into_iter().collect(), ..Self::default() }
    }

    /// The windows of `snapshot` that this request covers.
    pub fn scope(&self, snapshot: &Snapshot) -> Snapshot {
        scope(&self.window_ids, snapshot)
    }

    /// This request without the tabs and windows that have left `snapshot`, to plan it again.
    #[must_use]
    pub fn without_missing(mut self, snapshot: &Snapshot) -> Self {
        // An empty list would mean every window, so the last missing ones stay, as a flaw.
        if self.window_ids.iter().any(|&id| snapshot.window(id).is_some()) {
            self.window_ids.retain(|&id| snapshot.window(id).is_some());
        }
        let open: HashSet<TabId> = self.scope(snapshot).tabs().map(|tab| tab.id).collect();
        self.keep_tab_ids.retain(|tab| open.contains(tab));
        self.close_tab_ids.retain(|tab| open.contains(tab));
        self.categories.iter_mut().for_each(|c| c.tab_ids.retain(|tab| open.contains(tab)));
        self
    }

    /// Whether it gathers the tabs of all its windows.
    pub fn merges_windows(&self) -> bool {
        self.placement != Placement::InPlace && !self.keeps_strips()
    }

    /// Whether it only puts loose tabs into groups.
    pub fn is_filing(&self) -> bool {
        self.by == Some(By::Existing)
            && matches!(self.placement, Placement::BestWindow | Placement::InPlace)
    }

    /// Whether a tab that joins no group stays exactly where it is.
    pub(super) fn keeps_strips(&self) -> bool {
        self.placement == Placement::Unchanged || self.is_filing()
    }
}

impl CategoryRequest {
    /// A category that claims no tab yet.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    /// This category, also claiming the tabs on `domains`.
    #[must_use]
    pub fn with_domains(mut self, domains: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.domains.extend(domains.into_iter().map(Into::into));
        self
    }

    /// This category, also claiming the tabs that mention one of `keywords`.
    #[must_use]
    pub fn with_keywords(mut self, keywords: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.keywords.extend(keywords.into_iter().map(Into::into));
        self
    }
}
