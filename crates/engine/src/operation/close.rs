//! Closes or unloads tabs, journal first, and says which were spared.

use std::collections::HashSet;
use std::time::Duration;

use agentic_tabs_planner::{Snapshot, Tab, TabId, successors};
use agentic_tabs_protocol::calls::tabs::{
    CloseTabs, Closing, DiscardTabs, OpenReason, TabAt, URL_PREFIX_CHARS,
};
use agentic_tabs_protocol::{ErrorCode, Fault};

use super::{CLOSING, Operation, Skipped, TabToClose};
use crate::browsers::Browser;
use crate::gate::Purpose;

/// Between batches, progress is reported and a cancellation takes effect.
const CLOSE_BATCH: usize = 100;
const DISCARD_BATCH: usize = 25;

impl Operation<'_> {
    /// Closes what it can of `tabs`, and returns the rest. If `all_or_nothing`, one changed URL
    /// fails the call before any tab closes.
    pub async fn close(
        &mut self,
        now: &Snapshot,
        tabs: &[TabToClose<'_>],
        all_or_nothing: bool,
    ) -> Result<Vec<Skipped>, Fault> {
        self.require_close_approval(tabs)?;
        let closing: HashSet<TabId> = tabs.iter().map(|closable| closable.tab.id).collect();
        // An active tab closes last, or the browser would wake a neighbour to replace it.
        let active: HashSet<TabId> =
            now.tabs().filter(|tab| tab.active).map(|tab| tab.id).collect();
        let mut tabs = tabs.to_vec();
        tabs.sort_by_key(|closable| active.contains(&closable.tab.id));
        self.show(&successors(now, &closing)).await?;

        self.expect(tabs.len(), CLOSING);
        let mut skipped = Vec::new();
        for batch in tabs.chunks(if all_or_nothing { usize::MAX } else { CLOSE_BATCH }) {
            skipped.extend(self.close_batch(batch, all_or_nothing).await?);
            self.advance(batch.len());
        }
        Ok(skipped)
    }

    async fn close_batch(
        &mut self,
        batch: &[TabToClose<'_>],
        all_or_nothing: bool,
    ) -> Result<Vec<Skipped>, Fault> {
        let mut gone: HashSet<TabId> = batch.iter().map(|closable| closable.tab.id).collect();
        self.cx.stop_if_cancelled()?;
        self.record.closed.extend(&gone);
        self.save()?;

        let mut skipped = Vec::new();
        for (tab_id, reason) in self.send_close(batch, all_or_nothing).await? {
            gone.remove(&tab_id);
            // The person may yet agree to leave, so such a tab stays in the journal.
            if reason != OpenReason::Prompting {
                self.record.closed.remove(&tab_id);
            }
            skipped.push(Skipped { tab_id, reason: reason.into() });
        }
        self.claim.closed.extend(gone);
        if !skipped.is_empty() {
            self.save()?;
        }
        Ok(skipped)
    }

    /// Closes a batch that the journal already has, and returns the tabs that stay open. If it is
    /// certain that none closed, the journal forgets the batch.
    pub(super) async fn send_close(
        &mut self,
        batch: &[TabToClose<'_>],
        all_or_nothing: bool,
    ) -> Result<Vec<(TabId, OpenReason)>, Fault> {
        let browser = self.browser;
        let deadline = Duration::from_secs(30 + batch.len() as u64 / 2);
        let fault = match self.close_call(batch, all_or_nothing) {
            Err(fault) => fault,
            Ok(call) => match self.cx.change_in_operation(browser, call, deadline).await {
                Err(fault) if closed_nothing(&fault) => fault,
                left => {
                    self.has_acted = true;
                    return Ok(left?
                        .iter()
                        .map(|open| (browser.id(open.tab), open.reason))
                        .collect());
                }
            },
        };
        for closable in batch {
            self.record.closed.remove(&closable.tab.id);
        }
        self.save().and(Err(fault))
    }

    /// Fails unless the batch is approved and the caller still wants it closed.
    fn close_call(
        &self,
        batch: &[TabToClose<'_>],
        all_or_nothing: bool,
    ) -> Result<CloseTabs, Fault> {
        self.cx.stop_if_cancelled()?;
        self.require_close_approval(batch)?;
        let at = |tab: &Tab| tab_at(self.browser, tab);
        let closing = |&TabToClose { tab, keeper, recheck }: &TabToClose| {
            Ok(Closing { target: at(tab)?, keeper: keeper.map(at).transpose()?, check: recheck })
        };
        let tabs = batch.iter().map(closing).collect::<Result<_, Fault>>()?;
        Ok(CloseTabs { tabs, all_or_nothing, thaw: self.cx.work_check().thaw })
    }

    fn require_close_approval(&self, tabs: &[TabToClose<'_>]) -> Result<(), Fault> {
        let tabs = tabs.iter().map(|closable| closable.tab);
        self.cx.require_approval(&[&self.browser.name], Purpose::Close, tabs)
    }

    /// Puts to sleep those of `tabs` that are hidden and hold no work, and returns the rest.
    pub async fn discard(&mut self, tabs: &[&Tab]) -> Result<Vec<Skipped>, Fault> {
        let (browser, thaw) = (self.browser, self.cx.work_check().thaw);
        let mut skipped = Vec::new();
        self.expect(tabs.len(), "Unloading tabs");
        for batch in tabs.chunks(DISCARD_BATCH) {
            self.claim.asleep.extend(batch.iter().map(|tab| tab.id));
            let tabs = batch.iter().map(|tab| tab_at(browser, tab)).collect::<Result<_, _>>()?;
            for open in self.send(DiscardTabs { tabs, thaw }).await? {
                let tab_id = browser.id(open.tab);
                self.claim.asleep.remove(&tab_id);
                skipped.push(Skipped { tab_id, reason: open.reason.into() });
            }
            self.advance(batch.len());
        }
        Ok(skipped)
    }
}

fn closed_nothing(fault: &Fault) -> bool {
    matches!(fault.code, ErrorCode::TabChanged | ErrorCode::NotConnected | ErrorCode::Denied)
}

fn tab_at(browser: &Browser, tab: &Tab) -> Result<TabAt, Fault> {
    Ok(TabAt { tab: browser.key(tab.id)?, url: tab.url.chars().take(URL_PREFIX_CHARS).collect() })
}
