//! A plan as a person reads it.

use std::collections::HashSet;
use std::fmt;
use std::str::FromStr;

use agentic_tabs_engine::clock;
use agentic_tabs_engine::paging::{self, More, REPLY_TOKENS, is_default};
use agentic_tabs_engine::text::{self, count};
use agentic_tabs_planner::{Claim, Placement, SectionKind, TabId, WindowId};
use agentic_tabs_protocol::Fault;
use schemars::JsonSchema;
use serde::Serialize;

use super::categories::{self, PlannedCategory};
use super::copies::{self, Lists};
use super::difference::{self, Difference};
use super::plans::Pending;
use super::{caveats, remember};

const MAX_VANISHING: usize = 20;

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Preview {
    plan_id: String,
    /// The plan that this one changes. The lists then hold only what differs.
    #[serde(skip_serializing_if = "Option::is_none")]
    amends: Option<String>,
    expires_at: String,
    tab_count: usize,
    window_count: usize,
    /// The window that receives the tabs. Absent for a new one, or several.
    #[serde(skip_serializing_if = "Option::is_none")]
    window_id: Option<WindowId>,
    /// How many windows there will be, if not one.
    #[serde(skip_serializing_if = "Option::is_none")]
    window_count_after: Option<usize>,
    move_count: usize,
    pinned_count: usize,
    category_count: usize,
    duplicate_count: usize,
    /// The chosen and blank tabs that close too.
    #[serde(skip_serializing_if = "is_default")]
    closing_count: usize,
    #[serde(skip_serializing_if = "is_default")]
    likely_count: usize,
    /// With `by: existing`, how many loose tabs join a group.
    #[serde(skip_serializing_if = "Option::is_none")]
    filed_count: Option<usize>,
    /// With `remember`, how many categories become projects.
    #[serde(skip_serializing_if = "Option::is_none")]
    project_count: Option<usize>,
    #[serde(skip_serializing_if = "is_default")]
    flat: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    next_cursor: Option<String>,
    warnings: Vec<String>,
    /// The groups that will be gone.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    vanishing_groups: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    changes: Option<Vec<String>>,
    /// What the person had changed in the plan that this one is made from.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    person_edits: Vec<String>,
    categories: Vec<PlannedCategory>,
    #[serde(flatten)]
    lists: Lists,
    /// Where the tabs end up, in words.
    #[serde(skip)]
    destination: String,
}

/// The part of a cursor after the plan's id.
#[derive(Clone, Copy, Default)]
pub(super) struct Page {
    pub(super) start: usize,
    pub(super) has_detail: bool,
}

impl FromStr for Page {
    type Err = Fault;

    fn from_str(text: &str) -> Result<Self, Fault> {
        let detailed = text.strip_prefix('d');
        Ok(Self {
            start: paging::number(detailed.unwrap_or(text))?,
            has_detail: detailed.is_some(),
        })
    }
}

impl Page {
    fn cursor(self, pending: &Pending) -> String {
        format!("{}@{}{}", pending.id, if self.has_detail { "d" } else { "" }, self.start)
    }
}

impl Preview {
    /// The categories and the lists of tabs are paged as one list.
    pub(super) fn of(pending: &Pending, Page { start, has_detail }: Page) -> Self {
        let (entries, rows) =
            (categories::entries(&pending.plan, has_detail), copies::rows(&pending.plan));
        let (entry_count, total) = (entries.len(), entries.len() + rows.len());
        let thirds = if has_detail { 2 } else { 1 };
        let budget = REPLY_TOKENS * thirds / 3 - 300;
        let entries = paging::take(entries.into_iter().skip(start), None, budget);
        let skipped = (start + entries.len()).checked_sub(entry_count);
        let row_count = skipped.map_or(0, |skipped| match rows.iter().skip(skipped) {
            rest if start == 0 && !has_detail => paging::sample(rest).len(),
            rest => paging::take(rest, None, REPLY_TOKENS * (3 - thirds) / 3).len(),
        });
        let end = start + entries.len() + row_count;
        Self {
            next_cursor: (end < total).then(|| Page { start: end, has_detail }.cursor(pending)),
            categories: categories::join(entries),
            lists: Lists::new(rows, skipped.unwrap_or(0), row_count),
            ..Self::summary(pending)
        }
    }

    /// The totals of `later`, and what it does that `earlier` did not.
    pub(super) fn of_difference(earlier: &Pending, later: &Pending) -> Self {
        let Difference { mut changes, categories } = difference::between(earlier, later);
        let mut was_closing: HashSet<TabId> = earlier.plan.closes().map(|(tab, _)| tab).collect();
        let mut rows = copies::rows(&later.plan);
        rows.retain(|row| row.closes().is_some_and(|tab| !was_closing.remove(&tab)));
        let open = later.plan.basis.tabs().map(|tab| tab.id);
        let spared: Vec<TabId> = open.filter(|tab| was_closing.contains(tab)).collect();
        if !spared.is_empty() {
            changes.push(format!("No longer closing: {}", text::tab_ids(&spared, 10)));
        }
        let row_count = paging::take(&rows, None, REPLY_TOKENS / 3).len();

        let (known, mut preview) = (Self::summary(earlier), Self::summary(later));
        preview.warnings.retain(|warning| !known.warnings.contains(warning));
        preview.vanishing_groups.retain(|group| !known.vanishing_groups.contains(group));
        Self {
            amends: Some(earlier.id.clone()),
            next_cursor: (row_count < rows.len()).then(|| Page::default().cursor(later)),
            changes: Some(changes),
            categories,
            lists: Lists::new(rows, 0, row_count),
            ..preview
        }
    }

    pub(super) fn with_edits_of(self, earlier: &Pending) -> Self {
        Self { person_edits: earlier.terms.edits.clone(), ..self }
    }

    /// All but the paged lists.
    fn summary(pending: &Pending) -> Self {
        let (plan, request) = (&pending.plan, &pending.plan.request);
        let only =
            plan.windows.first().filter(|_| request.merges_windows() && plan.windows.len() == 1);
        let window_count = plan.windows.iter().filter(|window| window.tabs().count() > 0).count();
        let windows = count(window_count, "window");
        let grouped = plan.sections().filter(|section| section.kind != SectionKind::Loose);
        let filed = grouped.flat_map(|section| &section.tabs);
        let filed = filed.filter(|tab| plan.claims.get(tab) != Some(&Claim::Group));
        let mut vanishing_groups = caveats::vanishing_groups(plan);
        if vanishing_groups.len() > MAX_VANISHING {
            let more = vanishing_groups.split_off(MAX_VANISHING).len();
            vanishing_groups.push(format!("and {more} more"));
        }
        Self {
            plan_id: pending.id.clone(),
            amends: None,
            expires_at: clock::timestamp(pending.expires_at),
            tab_count: plan.basis.tabs().count(),
            window_count: plan.basis.windows.len(),
            window_id: only.and_then(|window| window.id),
            window_count_after: only.is_none().then_some(window_count),
            move_count: pending.move_count,
            pinned_count: plan.windows.iter().map(|window| window.pinned.len()).sum(),
            category_count: categories::of(plan).len(),
            duplicate_count: plan.duplicates.len(),
            closing_count: plan.closing.len(),
            likely_count: plan.likely.len(),
            filed_count: request.is_filing().then(|| filed.count()),
            project_count: pending.terms.remember.then(|| remember::projects_of(plan).len()),
            flat: !request.create_groups && request.placement != Placement::Unchanged,
            next_cursor: None,
            warnings: pending.warnings(),
            vanishing_groups,
            changes: None,
            person_edits: Vec::new(),
            categories: Vec::new(),
            lists: Lists::default(),
            destination: match only.map(|window| window.id) {
                Some(Some(id)) => format!("window {id}"),
                Some(None) => "a new window".to_owned(),
                None if request.placement == Placement::InPlace => format!("{windows}, in place"),
                None => windows,
            },
        }
    }

    pub(super) fn advice(&self) -> Vec<String> {
        let likely = (self.likely_count > 0 && self.amends.is_none())
            .then_some("Likely copies close only with duplicates=likely.");
        ["Nothing has changed yet."].into_iter().chain(likely).map(str::to_owned).collect()
    }

    fn write_totals(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{} in {} become {} in {}{}: ",
            count(self.tab_count, "tab"),
            count(self.window_count, "window"),
            self.tab_count - self.duplicate_count - self.closing_count,
            self.destination,
            if self.flat { ", with no groups" } else { "" },
        )?;
        self.filed_count.iter().try_for_each(|filed| write!(f, "{filed} to file, "))?;
        write!(f, "{} to move, {}", self.move_count, count(self.duplicate_count, "duplicate"))?;
        if self.closing_count > 0 {
            write!(f, " and {}", count(self.closing_count, "other tab"))?;
        }
        writeln!(f, " to close.")
    }
}

impl fmt::Display for Preview {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        difference::write_edits(f, &self.person_edits)?;
        write!(f, "Plan {}, ", self.plan_id)?;
        self.amends.iter().try_for_each(|earlier| write!(f, "amended from {earlier}, "))?;
        let more = More(&self.next_cursor);
        writeln!(f, "valid until {}. Nothing has changed yet.{more}", self.expires_at)?;
        self.write_totals(f)?;
        self.warnings.iter().try_for_each(|warning| writeln!(f, "Warning: {warning}"))?;
        if !self.vanishing_groups.is_empty() {
            writeln!(f, "Groups that vanish: {}", self.vanishing_groups.join(", "))?;
        }
        match &self.changes {
            Some(changes) => changes.iter().try_for_each(|change| writeln!(f, "{change}"))?,
            None => {
                let projects = self.project_count.map(|n| count(n, "project"));
                projects.iter().try_for_each(|projects| writeln!(f, "To remember: {projects}"))?;
                if self.pinned_count > 0 && self.window_count_after.is_none() {
                    writeln!(f, "Pinned: {}", count(self.pinned_count, "tab"))?;
                }
            }
        }
        self.categories.iter().try_for_each(|category| category.fmt(f))?;
        self.lists.fmt(f)
    }
}
