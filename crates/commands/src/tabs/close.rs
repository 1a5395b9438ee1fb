//! `close_tabs`

use std::fmt;

use agentic_tabs_planner::{CloseSelection, Record, Tab, TabId, select_to_close};
use agentic_tabs_protocol::calls::tabs::Edits;
use agentic_tabs_protocol::{ErrorCode, Fault};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::ClientKind;
use crate::approval::Act;
use crate::browsers::{Browser, Which};
use crate::catalog::{Command, Effect};
use crate::context::Context;
use crate::operation::{Closed, Doomed, SkipReason, Skipped, Turn};
use crate::paging::is_default;
use crate::settings::Preset;
use crate::text;

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct CloseTabs {
    /// Exact host; www is ignored
    pub(crate) domain: Option<String>,
    pub(crate) tab_ids: Vec<TabId>,
    pub(crate) include_subdomains: bool,
    pub(crate) allow_pinned: bool,
    pub(crate) allow_unsaved: bool,
    pub(crate) dry_run: bool,
    pub(crate) browser: Option<String>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct CloseReport {
    #[serde(skip_serializing_if = "Option::is_none")]
    operation_id: Option<u32>,
    #[serde(skip_serializing_if = "is_default")]
    dry_run: bool,
    #[serde(flatten)]
    closed: Closed,
}

/// What protects a tab from a close that was asked for.
pub(crate) struct Guards {
    pub(crate) allow_unsaved: bool,
    /// The tabs were named by id, which is the way to close a hung one.
    pub(crate) by_id: bool,
}

impl Guards {
    /// Splits off the tabs of denied sites.
    pub(crate) fn permitted<'a>(cx: &Context, tabs: Vec<&'a Tab>) -> (Vec<&'a Tab>, Vec<Skipped>) {
        let (tabs, denied): (Vec<&Tab>, Vec<&Tab>) =
            tabs.into_iter().partition(|tab| cx.touch(&tab.url).is_ok());
        let skip = |tab: &Tab| Skipped { tab_id: tab.id, reason: SkipReason::Denied };
        (tabs, denied.into_iter().map(skip).collect())
    }

    /// Splits `tabs` into those that may close and those that may not.
    pub(crate) async fn sift<'a>(
        &self,
        cx: &Context,
        browser: &Browser,
        tabs: Vec<&'a Tab>,
    ) -> Result<(Vec<&'a Tab>, Vec<Skipped>), Fault> {
        let (mut tabs, mut skipped) = Self::permitted(cx, tabs);
        tabs.retain(|tab| {
            // A claim keeps out other agents, not the person.
            let is_free = cx.client.kind == ClientKind::Extension
                || cx.services.sharing.refuse_if_claimed(&cx.client, tab.id).is_ok();
            skipped.extend(
                (!is_free).then_some(Skipped { tab_id: tab.id, reason: SkipReason::Claimed }),
            );
            is_free
        });
        if !self.allow_unsaved {
            let edits = browser.edits(&tabs).await?;
            tabs.retain(|tab| {
                let guard = edits.get(&tab.id).filter(|&&edits| {
                    edits == Edits::Unsaved || (edits == Edits::NoAnswer && !self.by_id)
                });
                skipped.extend(guard.map(|&edits| Skipped::for_edits(tab.id, edits)));
                guard.is_none()
            });
        }
        Ok((tabs, skipped))
    }
}

impl Command for CloseTabs {
    const NAME: &'static str = "close_tabs";
    const SUMMARY: &'static str =
        "Close tabs by domain or by tabIds. Pinned tabs and unsaved work are skipped. Undoable.";
    const EXAMPLE: &'static str = r#"{"domain": "example.com", "dryRun": true}"#;
    const EFFECT: Effect = Effect::Destroy;
    const NEEDS: Preset = Preset::Organize;
    const ERRORS: &'static [ErrorCode] = &[
        ErrorCode::NotFound,
        ErrorCode::TabChanged,
        ErrorCode::Busy,
        ErrorCode::StorageFailed,
        ErrorCode::OutcomeUnknown,
    ];
    type Output = CloseReport;

    async fn run(self, cx: &Context) -> Result<CloseReport, Fault> {
        let selection =
            match (self.domain.as_deref().map(super::domain).transpose()?, self.tab_ids.is_empty())
            {
                (Some(domain), true) if self.include_subdomains => {
                    CloseSelection::DomainAndSubdomains(domain)
                }
                (Some(domain), true) => CloseSelection::Domain(domain),
                (None, false) => CloseSelection::Tabs(self.tab_ids.clone()),
                (None, true) => {
                    return Err(super::invalid(
                        "Pass a domain or some tabIds; empty never means all.",
                    ));
                }
                (Some(_), false) => return Err(super::invalid("Pass domain or tabIds, not both.")),
            };
        let browser = cx
            .browsers()
            .one(Which { name: self.browser.as_deref(), tabs: &self.tab_ids, window: None })
            .await?;
        let turn = Turn::take(cx).await?;
        let now = browser.snapshot().await?;
        let visible = cx.visible(now.clone());
        super::require_open(&visible, &self.tab_ids)?;

        let selected = select_to_close(&visible, &selection, self.allow_pinned);
        let guards = Guards { allow_unsaved: self.allow_unsaved, by_id: self.domain.is_none() };
        let (tabs, mut skipped) = guards.sift(cx, &browser, selected.closing).await?;
        skipped.extend(
            selected
                .pinned
                .iter()
                .map(|tab| Skipped { tab_id: tab.id, reason: SkipReason::Pinned }),
        );

        let mut operation_id = None;
        if !self.dry_run && !tabs.is_empty() {
            cx.clear(&browser, Act::Close, tabs.iter().copied())?;
            let record = Record::new(&now, tabs.iter().map(|tab| tab.id));
            let doomed = tabs.iter().map(|tab| Doomed { tab, keeper: None }).collect();
            let work = turn.journaled(&browser, (Self::NAME, None), record, async |operation| {
                Ok((operation.id.0, operation.close(&now, doomed, true).await?))
            });
            let (id, left_open) = work.await?;
            operation_id = Some(id);
            skipped.extend(left_open);
        }
        Ok(CloseReport { operation_id, dry_run: self.dry_run, closed: Closed::new(tabs, &skipped) })
    }
}

impl fmt::Display for CloseReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let tabs = text::count(self.closed.closed_count, "tab");
        match self.operation_id {
            Some(id) => writeln!(f, "Closed {tabs} (operation {id}).")?,
            None if self.closed.is_empty() => writeln!(
                f,
                "No open tab is on exactly that domain. Check it, or pass includeSubdomains."
            )?,
            None if self.dry_run => writeln!(f, "Dry run: would close {tabs}.")?,
            None => writeln!(f, "Closed no tab.")?,
        }
        self.closed.fmt(f)
    }
}
