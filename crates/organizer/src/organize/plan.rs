//! `plan_organization`

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use agentic_tabs_engine::operation::{MutationGuard, SkipReason};
use agentic_tabs_engine::{
    Advice, Browser, BrowserState, Capability, Command, Context, Effect, Preset, Which, invalid,
    paging, text,
};
use agentic_tabs_planner::{DuplicateMode, Flaw, OrganizeRequest, Tab, TabId, organize};
use agentic_tabs_protocol::{ErrorCode, Fault};

use super::caveats::Caveat;
use super::plans::{Pending, Terms};
use super::preview::{Page, Preview};
use super::{PlanOrganization, Plans, amend, caveats, difference, remember};
use crate::{project, tabs};

const MAX_CATEGORIES: usize = 200;
const MAX_RULES: usize = 5000;

impl Command for PlanOrganization {
    const NAME: &'static str = "plan_organization";
    const SUMMARY: &'static str = "Preview grouping tabs and closing duplicates. Changes nothing. Show the plan to the user before applying.";
    const EXAMPLE: &'static str = r#"{"categories": [{"name": "Work", "color": "blue", "domains": ["github.com"]}, {"name": "Reading", "keywords": ["blog"]}]}"#;
    const EFFECT: Effect = Effect::Read;
    const NEEDS: Preset = Preset::Organize;
    const UNLISTED: &'static [&'static str] = &["collapsed"];
    const ERRORS: &'static [ErrorCode] =
        &[ErrorCode::Ambiguous, ErrorCode::LimitExceeded, ErrorCode::PlanExpired];
    const ADVICE: Option<Advice<Self::Output>> = Some(Preview::advice);
    type Output = Preview;

    async fn run(self, cx: &Context) -> Result<Preview, Fault> {
        let plans = cx.engine.state::<Plans>();
        if let Some(cursor) = &self.cursor {
            let (id, page) = cursor.split_once('@').ok_or_else(paging::bad_cursor)?;
            return Ok(Preview::of(&*plans.get(id)?, page.parse()?));
        }
        let Some(earlier) = self.amend.as_deref().map(|id| plans.get(id)).transpose()? else {
            let pending = plans.add(self.plan(cx, None).await?);
            return Ok(Preview::of(&pending, Page { start: 0, has_detail: self.detail }));
        };
        let pending = match cx.is_person() {
            true => self.edit(cx, &earlier).await?,
            false => plans.add(self.plan(cx, Some(&earlier)).await?),
        };
        earlier.is_outdated.store(true, Ordering::Relaxed);
        Ok(match self.detail {
            true => Preview::of(&pending, Page { start: 0, has_detail: true }),
            false => Preview::of_difference(&earlier, &pending),
        }
        .with_edits_of(&earlier))
    }
}

impl PlanOrganization {
    async fn plan(&self, cx: &Context, earlier: Option<&Pending>) -> Result<Pending, Fault> {
        let named = self.named_tabs();
        let which = match earlier {
            Some(earlier) => Which { name: Some(&earlier.browser), ..Which::default() },
            None => Which {
                name: self.browser.as_deref(),
                tabs: &named,
                window: self.window_ids.iter().flatten().next().copied(),
            },
        };
        let browser = cx.browsers().one(which).await?;
        project::catch_up(cx).await;
        let now = cx.state_of(&browser).await?;
        let mut request = match earlier {
            Some(earlier) => {
                amend::amended(&earlier.plan, &now.facts.movable(&now.snapshot), self)?
            }
            None => self.request()?,
        };
        require_within_limits(&request)?;
        if cx.is_person() {
            // Their side panel, and its Undo, would close with the window that they are in.
            let focused = now.snapshot.windows.iter().find(|window| window.focused);
            request.preferred_window = focused.map(|window| window.id);
        }
        let terms = self.terms(&cx.client.name, earlier.map(|earlier| &earlier.terms));
        prepare(cx, terms, &browser, now, request).await
    }

    /// The person's amendment. The plan stays its author's, within the author's site rules, and
    /// whoever waits to apply it now waits for this version.
    async fn edit(&self, cx: &Context, earlier: &Pending) -> Result<Arc<Pending>, Fault> {
        let mut as_author = cx.refreshed();
        as_author.permissions = as_author.settings.permissions(earlier.author());
        let mut edited = self.plan(&as_author, Some(earlier)).await?;
        earlier.author().clone_into(&mut edited.terms.author);
        edited.terms.edits = difference::edits_so_far(earlier, &edited);

        // An apply that has begun goes on with what it was given, so the edit waits for its end.
        let _guard = MutationGuard::acquire(cx).await?;
        let edited = cx.engine.state::<Plans>().replace(earlier, edited)?;
        let index = edited.plan.basis.index();
        let closing: Vec<Tab> =
            edited.plan.closes().map(|(tab, _)| index[&tab].1.clone()).collect();
        cx.engine.approvals.follow_edit(&earlier.id, &edited.id, &closing);
        Ok(Arc::clone(&edited))
    }
}

fn require_within_limits(request: &OrganizeRequest) -> Result<(), Fault> {
    let rules: usize = request.categories.iter().map(|c| c.domains.len() + c.keywords.len()).sum();
    if request.categories.len() <= MAX_CATEGORIES && rules <= MAX_RULES {
        return Ok(());
    }
    Err(ErrorCode::LimitExceeded.fault(format!(
        "A plan takes up to {MAX_CATEGORIES} categories, with {MAX_RULES} domains and keywords between them. Merge some."
    )))
}

/// Plans `request`, around the tabs that must stay open.
pub(super) async fn prepare(
    cx: &Context,
    mut terms: Terms,
    browser: &Browser,
    mut now: BrowserState,
    mut request: OrganizeRequest,
) -> Result<Pending, Fault> {
    now.snapshot = cx.without_hidden_tabs(now.snapshot);
    request.rules = cx.settings.duplicates.clone();
    request.projects = project::load(cx)?;
    let make = |now: &BrowserState, request: &OrganizeRequest| {
        organize(&now.snapshot, &now.facts, request.clone()).map_err(|error| {
            let flaws: Vec<String> = error.0.iter().map(describe).collect();
            invalid(&format!("No plan was made: {}.", text::some_of(&flaws, 50, "; ")))
        })
    };

    let mut plan = make(&now, &request)?;
    let cannot_close = cx.require(Capability::Close).err().filter(|_| plan.closes().count() > 0);
    if cannot_close.is_some() {
        (request.duplicates, request.close_blank) = (DuplicateMode::Keep, false);
        request.close_tab_ids.clear();
        plan = make(&now, &request)?;
    }
    let involved: Vec<TabId> =
        plan.closes().flat_map(|(tab, keeper)| [Some(tab), keeper]).flatten().collect();
    let before = now.facts.clone();
    let mut held: BTreeMap<TabId, SkipReason> =
        tabs::examine(browser, &involved, &mut now, cx.work_check()).await?;
    let claimed = involved.iter().filter(|tab| cx.is_claimed(**tab));
    held.extend(claimed.map(|tab| (*tab, SkipReason::Claimed)));

    now.facts.kept_open.clear();
    if now.facts != before {
        plan = make(&now, &request)?;
    }
    // A tab that would be the keeper anyway needs no word.
    held.retain(|tab, _| plan.closes().any(|(closing, _)| closing == *tab));
    if !held.is_empty() {
        now.facts.kept_open.extend(held.keys());
        plan = make(&now, &request)?;
    }
    terms.renames = remember::renames(&plan, &now.snapshot);
    let mut caveats = caveats::of(cx, &plan, &now, &held);
    caveats.extend(caveats::of_browser(&plan, browser.info.quirks));
    caveats.extend(
        caveats::of_projects(&plan, &terms.renames, terms.remember).into_iter().map(Caveat::from),
    );
    // The hub keeps many plans, and each is made with the projects as they are by then.
    plan.request.projects = Vec::new();
    let move_count = plan.count_moves(&now.snapshot, &now.facts);
    caveats.extend(
        cannot_close.map(|fault| format!("Every copy stays open: {}", fault.message).into()),
    );
    Pending::new(terms, &browser.info.id, plan, move_count, caveats)
}

/// The planner does not know the names of this command's arguments.
fn describe(flaw: &Flaw) -> String {
    match flaw {
        Flaw::EmptyOther => "otherCategory is empty".to_owned(),
        Flaw::FilingWithoutGroups => {
            "by: existing needs the groups, so leave out keepGroups and createGroups".to_owned()
        }
        flaw => text::shorten(&flaw.to_string(), 160),
    }
}
