//! The arguments of `plan_organization`, and the request that they make.

use agentic_tabs_engine::invalid;
use agentic_tabs_planner::{
    By, CategoryRequest, DuplicateMode, OrganizeRequest, Placement, TabId, TabOrder, WindowId,
};
use agentic_tabs_protocol::Fault;
use schemars::JsonSchema;
use serde::Deserialize;

use super::plans::{OnChange, Terms};

/// Whatever is absent has its default or, with `amend`, the value that it had.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct PlanOrganization {
    /// In order. Each claims tabs by id, domain, or keyword in title or URL. None: by site
    pub(super) categories: Vec<Category>,
    /// For unclaimed tabs. existing: file loose tabs into current groups and projects
    pub(super) by: Option<By>,
    /// auto: one window. none: only close duplicates
    pub(super) destination: Option<Destination>,
    /// planId to change; pass only what differs. Its categories also take rename, remove
    pub(super) amend: Option<String>,
    /// Keep the categories as projects
    pub(super) remember: Option<bool>,
    /// List every tab
    pub(super) detail: bool,
    pub(super) sort: Option<TabOrder>,
    /// Fold or unfold every group whose category does not say
    pub(super) collapsed: Option<bool>,
    /// false: one flat strip
    pub(super) create_groups: Option<bool>,
    /// Default true: unclaimed tabs keep their group
    pub(super) keep_groups: Option<bool>,
    pub(super) other_category: Option<String>,
    /// Which to close
    pub(super) duplicates: Option<DuplicateMode>,
    pub(super) close_blank: Option<bool>,
    pub(super) close_tab_ids: Option<Vec<TabId>>,
    pub(super) keep_tab_ids: Option<Vec<TabId>>,
    pub(super) window_ids: Option<Vec<WindowId>>,
    /// adapt: apply even if tabs change, closing none of those
    pub(super) on_change: Option<OnChange>,
    pub(super) browser: Option<String>,
    pub(super) cursor: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct Category {
    pub(super) name: String,
    pub(super) color: Option<String>,
    #[serde(default)]
    pub(super) tab_ids: Vec<TabId>,
    pub(super) domains: Option<Vec<String>>,
    pub(super) keywords: Option<Vec<String>>,
    /// Equal labels share a window
    pub(super) window: Option<String>,
    pub(super) collapsed: Option<bool>,
    pub(super) rename: Option<String>,
    #[serde(default)]
    pub(super) remove: bool,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Destination {
    Auto,
    New,
    InPlace,
    None,
}

impl PlanOrganization {
    /// Every tab that the arguments name.
    pub(super) fn named_tabs(&self) -> Vec<TabId> {
        let listed = [&self.keep_tab_ids, &self.close_tab_ids].into_iter().flatten().flatten();
        self.categories.iter().flat_map(|c| &c.tab_ids).chain(listed).copied().collect()
    }

    /// The request of a new plan.
    pub(super) fn request(&self) -> Result<OrganizeRequest, Fault> {
        if self.categories.iter().any(|category| category.rename.is_some() || category.remove) {
            return Err(invalid(
                "A category's rename and remove change an earlier plan. Pass its planId as amend.",
            ));
        }
        let mut request = OrganizeRequest::new(self.categories.iter().map(|given| {
            let mut category = CategoryRequest::new(&given.name);
            given.set_fields(&mut category);
            category
        }));
        self.set_options(&mut request);
        Ok(request)
    }

    /// Sets all that was given but the categories.
    pub(super) fn set_options(&self, request: &mut OrganizeRequest) {
        request.by = self.by.or(request.by);
        request.collapsed = self.collapsed.or(request.collapsed);
        request.group_other = self.other_category.as_ref().map(|_| true).or(request.group_other);
        set(&mut request.placement, self.destination.map(Destination::placement));
        set(&mut request.sort, self.sort);
        set(&mut request.create_groups, self.create_groups);
        set(&mut request.keep_groups, self.keep_groups);
        set(&mut request.other_category, self.other_category.clone());
        set(&mut request.duplicates, self.duplicates);
        set(&mut request.close_blank, self.close_blank);
        set(&mut request.window_ids, self.window_ids.clone());

        // Naming a tab in one list takes it out of an amended plan's other.
        let (keep, close) = (&self.keep_tab_ids, &self.close_tab_ids);
        keep.iter().flatten().for_each(|tab| _ = request.close_tab_ids.remove(tab));
        close.iter().flatten().for_each(|tab| _ = request.keep_tab_ids.remove(tab));
        set(&mut request.keep_tab_ids, keep.as_ref().map(|tabs| tabs.iter().copied().collect()));
        set(&mut request.close_tab_ids, close.as_ref().map(|tabs| tabs.iter().copied().collect()));
    }

    pub(super) fn terms(&self, author: &str, earlier: Option<&Terms>) -> Terms {
        Terms {
            author: author.to_owned(),
            on_change: self.on_change.or(earlier.map(|it| it.on_change)).unwrap_or_default(),
            remember: self.remember.or(earlier.map(|it| it.remember)).unwrap_or_default(),
            renames: Vec::new(),
            edits: Vec::new(),
        }
    }
}

impl Category {
    /// Adds its tabs to `category`, and replaces the other fields that it has.
    pub(super) fn set_fields(&self, category: &mut CategoryRequest) {
        category.tab_ids.extend(&self.tab_ids);
        set(&mut category.color, self.color.clone().map(Some));
        set(&mut category.window, self.window.clone().map(Some));
        set(&mut category.collapsed, self.collapsed.map(Some));
        set(&mut category.domains, self.domains.clone());
        set(&mut category.keywords, self.keywords.clone());
    }
}

impl Destination {
    fn placement(self) -> Placement {
        match self {
            Self::Auto => Placement::BestWindow,
            Self::New => Placement::NewWindow,
            Self::InPlace => Placement::InPlace,
            Self::None => Placement::Unchanged,
        }
    }
}

fn set<T>(field: &mut T, given: Option<T>) {
    if let Some(value) = given {
        *field = value;
    }
}
