//! `undo`

use std::collections::HashMap;
use std::fmt;

use agentic_tabs_planner::{Lineage, Mismatch, Record, Snapshot, Survey, Tab, TabId};
use agentic_tabs_protocol::calls::tabs::TabState;
use agentic_tabs_protocol::{ErrorCode, Fault};
use agentic_tabs_store::{Entry, OperationId};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::approval::Act;
use crate::browsers::{Browser, Which};
use crate::catalog::{Command, Effect};
use crate::clock::now;
use crate::context::Context;
use crate::operation::{self, Closed, Doomed, NotRestored, Operation, Turn, should_sleep};
use crate::paging::{self, is_default};
use crate::settings::Preset;
use crate::tabs::Guards;
use crate::text::count;

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Undo {
    /// Default: the latest not yet undone
    operation_id: Option<u32>,
    browser: Option<String>,
}

#[derive(Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Undone {
    /// The undo itself; undoing it does the work again.
    operation_id: u32,
    undone_operation_id: u32,
    verified: bool,
    #[serde(skip_serializing_if = "is_default")]
    already_undone: bool,
    reopened_count: usize,
    moved_count: usize,
    /// Tabs that show another page now, and were left alone.
    #[serde(skip_serializing_if = "is_default")]
    navigated_count: usize,
    #[serde(skip_serializing_if = "is_default")]
    not_restored_count: usize,
    not_restored: Vec<NotRestored>,
    #[serde(flatten)]
    closed: Closed,
}

impl Command for Undo {
    const NAME: &'static str = "undo";
    const SUMMARY: &'static str =
        "Reverse an apply, close or other tab operation: windows, order, groups and closed tabs.";
    const EXAMPLE: &'static str = "{}";
    const EFFECT: Effect = Effect::Destroy;
    const NEEDS: Preset = Preset::Organize;
    const ERRORS: &'static [ErrorCode] = &[
        ErrorCode::NotFound,
        ErrorCode::Busy,
        ErrorCode::StorageFailed,
        ErrorCode::OutcomeUnknown,
    ];
    type Output = Undone;

    async fn run(self, cx: &Context) -> Result<Undone, Fault> {
        let turn = Turn::take(cx).await?;
        let target = self.target(cx).await?;
        if let Some(undo) = target.undone_by {
            let (operation_id, undone_operation_id) = (undo.0, target.id.0);
            return Ok(Undone {
                operation_id,
                undone_operation_id,
                verified: true,
                already_undone: true,
                ..Undone::default()
            });
        }
        let browser = browser_of(cx, &target).await?;
        let record = cx.store(|store| store.record(target.id))?;
        record
            .before
            .tabs()
            .filter(|tab| record.touched.contains(&tab.id))
            .try_for_each(|tab| cx.touch(&tab.url))?;

        let now = browser.snapshot().await?;
        let restarted = browser.info.session != target.session;
        let unknown_above = if restarted { Some(TabId(0)) } else { target.unknown_above };
        let survey = record.survey(
            &now,
            &Lineage { successors: cx.store(|store| store.successors())?, unknown_above },
        );
        // Undoing an undo does the work again, so it needs approval even if it closes nothing.
        if target.undo_of.is_some() || !survey.to_close.is_empty() {
            let closing = now.tabs().filter(|tab| survey.to_close.contains(&tab.id));
            cx.clear(&browser, Act::Undo(target.id), closing)?;
        }
        let returning = record.touched.iter().filter_map(|tab| survey.present.get(tab));
        let own = Record::new(&now, returning.chain(&survey.to_close).copied());

        let reversal = Reversal { cx, browser: &browser, target: target.id, record: &record };
        let work = async |operation: &mut Operation| reversal.run(operation, now, survey).await;
        turn.journaled(&browser, (Self::NAME, Some(target.id)), own, work).await
    }
}

impl Undo {
    async fn target(&self, cx: &Context) -> Result<Entry, Fault> {
        if let Some(id) = self.operation_id {
            return cx
                .store(|store| store.entry(OperationId(id)))?
                .ok_or_else(|| super::history::no_such_operation(id));
        }
        let browser =
            cx.browsers().one(Which { name: self.browser.as_deref(), ..Which::default() }).await?;
        let latest = cx.store(|store| store.latest_to_undo(Some(&browser.info.id)))?;
        latest.ok_or_else(|| ErrorCode::NotFound.fault("There is nothing to undo."))
    }
}

async fn browser_of(cx: &Context, target: &Entry) -> Result<Browser, Fault> {
    cx.browsers().one(Which { name: Some(&target.browser), ..Which::default() }).await.map_err(
        |fault| match fault.code {
            ErrorCode::NotFound => ErrorCode::NotConnected.fault(format!(
                "The browser of operation {} is not connected. Start it, then retry.",
                target.id
            )),
            _ => fault,
        },
    )
}

struct Reversal<'a> {
    cx: &'a Context,
    browser: &'a Browser,
    target: OperationId,
    record: &'a Record,
}

impl Reversal<'_> {
    async fn run(
        &self,
        operation: &mut Operation<'_>,
        before: Snapshot,
        survey: Survey<'_>,
    ) -> Result<Undone, Fault> {
        let Survey { mut present, to_reopen, to_close, gone, navigated } = survey;
        let found = present.len();
        let mut failures = self.reopen(operation, &to_reopen, &mut present).await?;
        failures.extend(gone.iter().map(|tab| NotRestored::new(&tab.url, "it was closed later")));

        let now = if to_reopen.is_empty() { before } else { self.browser.snapshot().await? };
        let mut layout = self.record.layout(&now, &present);
        layout.closing.clone_from(&to_close);
        let arranged = operation.arrange(now, &mut layout).await?;
        self.restore_mutes(operation, &arranged.snapshot, &present).await?;

        let now = &arranged.snapshot;
        let opened = now.tabs().filter(|tab| to_close.contains(&tab.id)).collect();
        let (tabs, mut skipped) = Guards { allow_unsaved: false, by_id: false }
            .sift(self.cx, self.browser, opened)
            .await?;
        skipped.extend(
            operation
                .close(now, tabs.iter().map(|tab| Doomed { tab, keeper: None }).collect(), false)
                .await?,
        );

        // A tab that the person closed meanwhile is no reason to undo again.
        if arranged.mismatches.iter().all(|mismatch| matches!(mismatch, Mismatch::Missing(_))) {
            self.cx.store(|store| store.mark_undone(operation.id))?;
        }
        Ok(Undone {
            operation_id: operation.id.0,
            undone_operation_id: self.target.0,
            verified: arranged.mismatches.is_empty(),
            already_undone: false,
            reopened_count: present.len() - found,
            moved_count: arranged.moved.len(),
            navigated_count: navigated.len(),
            not_restored_count: failures.len(),
            not_restored: paging::take(failures, None, 2000),
            closed: Closed::new(tabs, &skipped),
        })
    }

    /// The journal learns of each batch before and after it, so no crash opens a tab twice.
    async fn reopen(
        &self,
        operation: &mut Operation<'_>,
        tabs: &[&Tab],
        present: &mut HashMap<TabId, TabId>,
    ) -> Result<Vec<NotRestored>, Fault> {
        let note = |pairs: &[(TabId, TabId)]| {
            self.cx.store(|store| store.note_reopened(self.target, pairs, now()))
        };
        let adopted = self.record.closed.iter().filter_map(|old| Some((*old, *present.get(old)?)));
        note(&adopted.collect::<Vec<_>>())?;

        let mut failures = Vec::new();
        for window in &self.record.before.windows {
            let tabs: Vec<&Tab> = tabs
                .iter()
                .copied()
                .filter(|tab| window.tabs.iter().any(|own| own.id == tab.id))
                .collect();
            let urls: Vec<&str> = tabs.iter().map(|tab| tab.url.as_str()).collect();
            let journal = |opened: Option<&[(usize, TabId)]>| {
                let Some(opened) = opened else {
                    return self.cx.store(|store| {
                        store.expect_reopened(self.target, self.browser.last_known())
                    });
                };
                let pairs: Vec<(TabId, TabId)> =
                    opened.iter().map(|&(position, new)| (tabs[position].id, new)).collect();
                present.extend(pairs.iter().copied());
                note(&pairs)
            };
            failures.extend(
                operation
                    .open(&urls, Some(window.id), should_sleep(self.record.closed.len()), journal)
                    .await?,
            );
        }
        Ok(failures)
    }

    async fn restore_mutes(
        &self,
        operation: &mut Operation<'_>,
        now: &Snapshot,
        present: &HashMap<TabId, TabId>,
    ) -> Result<(), Fault> {
        let open = now.index();
        for (muted, state) in [(true, TabState::Muted), (false, TabState::Unmuted)] {
            let then = self
                .record
                .before
                .tabs()
                .filter(|tab| tab.muted == muted && self.record.touched.contains(&tab.id));
            let today = then.filter_map(|tab| Some(open.get(present.get(&tab.id)?)?.1));
            operation
                .set(
                    &today.filter(|tab| tab.muted != muted).map(|tab| tab.id).collect::<Vec<_>>(),
                    state,
                )
                .await?;
        }
        Ok(())
    }
}

impl fmt::Display for Undone {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (undo, target) = (self.operation_id, self.undone_operation_id);
        if self.already_undone {
            return writeln!(
                f,
                "Operation {target} was already undone, by operation {undo}. Nothing changed."
            );
        }
        writeln!(
            f,
            "Undid operation {target} (as operation {undo}), {}: {} reopened, {} moved, {} closed.",
            operation::verdict(self.verified),
            count(self.reopened_count, "tab"),
            self.moved_count,
            self.closed.closed_count,
        )?;
        if self.navigated_count > 0 {
            writeln!(
                f,
                "Left alone, as they show another page now: {}",
                count(self.navigated_count, "tab")
            )?;
        }
        self.not_restored.iter().try_for_each(|failure| writeln!(f, "{failure}"))?;
        if self.not_restored_count > self.not_restored.len() {
            writeln!(
                f,
                "Not restored: {} more; history lists the tabs of operation {target}",
                self.not_restored_count - self.not_restored.len()
            )?;
        }
        self.closed.fmt(f)
    }
}
