//! `plan_organization`

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use agentic_tabs_planner::{
    Category, Destination, Duplicate, DuplicateMode, Plan, Request, Snapshot, Tab, TabId, WindowId,
    plan,
};
use agentic_tabs_protocol::calls::tabs::Edits;
use agentic_tabs_protocol::{ErrorCode, Fault};
use schemars::JsonSchema;
use serde::Deserialize;

use super::plans::Pending;
use super::preview::Preview;
use crate::browsers::{Browser, Which};
use crate::catalog::{Command, Effect};
use crate::context::Context;
use crate::settings::Preset;
use crate::{paging, tabs, text};

const MAX_CATEGORIES: usize = 200;
const MAX_RULES: usize = 5000;

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct PlanOrganization {
    /// In order. Each claims tabs by id, domain, or keyword in title or URL. None: by site
    categories: Vec<Category>,
    /// false: one flat strip
    create_groups: Option<bool>,
    /// Default true: unclaimed tabs keep their group
    keep_groups: Option<bool>,
    other_category: Option<String>,
    /// Which to close
    duplicates: DuplicateMode,
    keep_tab_ids: Vec<TabId>,
    window_ids: Vec<WindowId>,
    destination: Destination,
    browser: Option<String>,
    cursor: Option<String>,
}

impl Command for PlanOrganization {
    const NAME: &'static str = "plan_organization";
    const SUMMARY: &'static str = "Preview merging all tabs into one grouped window without duplicates. Changes nothing. Show the plan to the user before applying.";
    const EXAMPLE: &'static str = r#"{"categories": [{"name": "Work", "color": "blue", "domains": ["github.com"]}, {"name": "Reading", "keywords": ["blog"]}]}"#;
    const EFFECT: Effect = Effect::Read;
    const NEEDS: Preset = Preset::Organize;
    const ERRORS: &'static [ErrorCode] = &[ErrorCode::Ambiguous, ErrorCode::LimitExceeded];
    type Output = Preview;

    async fn run(self, cx: &Context) -> Result<Preview, Fault> {
        if let Some(cursor) = &self.cursor {
            let (id, start) = cursor.split_once('@').ok_or_else(paging::bad_cursor)?;
            return Ok(Preview::of(&*cx.services.plans.get(id)?, paging::number(start)?));
        }
        let rules: usize = self.categories.iter().map(|c| c.domains.len() + c.keywords.len()).sum();
        if self.categories.len() > MAX_CATEGORIES || rules > MAX_RULES {
            let limits = format!(
                "up to {MAX_CATEGORIES} categories, with {MAX_RULES} domains and keywords between them"
            );
            return Err(
                ErrorCode::LimitExceeded.fault(format!("A plan takes {limits}. Merge some."))
            );
        }

        let named: Vec<TabId> = self
            .categories
            .iter()
            .flat_map(|c| &c.tab_ids)
            .chain(&self.keep_tab_ids)
            .copied()
            .collect();
        let which = Which {
            name: self.browser.as_deref(),
            tabs: &named,
            window: self.window_ids.first().copied(),
        };
        let browser = cx.browsers().one(which).await?;
        let defaults = Request::default();
        let request = Request {
            categories: self.categories,
            create_groups: self.create_groups.unwrap_or(defaults.create_groups),
            keep_groups: self.keep_groups.unwrap_or(defaults.keep_groups),
            other_category: self.other_category.unwrap_or(defaults.other_category),
            duplicates: self.duplicates,
            keep_tab_ids: self.keep_tab_ids.into_iter().collect(),
            window_ids: self.window_ids,
            destination: self.destination,
            rules: cx.settings.duplicates.clone(),
            ..Request::default()
        };
        let now = browser.snapshot().await?;
        Ok(Preview::of(&*prepare(cx, &cx.client.name, &browser, now, request).await?, 0))
    }
}

/// Plans `request` and files the plan for approval.
pub(super) async fn prepare(
    cx: &Context,
    author: &str,
    browser: &Browser,
    now: Snapshot,
    request: Request,
) -> Result<Arc<Pending>, Fault> {
    let visible = cx.visible(now);
    let seen = request.scope(&visible).tabs().count();
    let workable = cx.workable(visible);
    let make = |request: Request| {
        plan(&workable, request).map_err(|invalid| {
            let flaws: Vec<String> =
                invalid.0.iter().map(|flaw| text::shorten(&flaw.to_string(), 160)).collect();
            tabs::invalid(&format!("No plan was made: {}.", text::some_of(&flaws, 50, "; ")))
        })
    };

    let mut plan = make(Request { edited: [].into(), failed: [].into(), ..request })?;
    let edits = browser.edits(&copies_and_keepers(&plan)).await?;
    let with =
        |wanted| edits.iter().filter(|(_, found)| **found == wanted).map(|(tab, _)| *tab).collect();
    let (edited, failed): (BTreeSet<_>, BTreeSet<_>) =
        (with(Edits::Unsaved), with(Edits::ErrorPage));
    if !edited.is_empty() || !failed.is_empty() {
        plan = make(Request { edited, failed, ..plan.request })?;
    }

    let is_held = |copy: &&Duplicate| {
        edits.get(&copy.tab) == Some(&Edits::NoAnswer)
            || cx.services.sharing.refuse_if_claimed(&cx.client, copy.tab).is_err()
    };
    let caveats = [
        ("Tabs on denied sites stay where they are", seen - plan.basis.tabs().count()),
        (
            "Duplicates that do not answer, or that another agent is working in, may stay open",
            plan.duplicates.iter().filter(is_held).count(),
        ),
    ];
    let caveats = caveats
        .iter()
        .filter(|(_, count)| *count > 0)
        .map(|(what, count)| format!("{what}: {count}"));
    cx.services.plans.add(author, &browser.info.id, plan, caveats.collect())
}

fn copies_and_keepers(plan: &Plan) -> Vec<&Tab> {
    let involved: HashSet<TabId> =
        plan.duplicates.iter().flat_map(|copy| [copy.tab, copy.keeper]).collect();
    plan.basis.tabs().filter(|tab| involved.contains(&tab.id)).collect()
}
