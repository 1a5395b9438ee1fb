//! Takes the browser to a layout, and checks that it got there.

use std::collections::{HashMap, HashSet};

use agentic_tabs_planner::{Layout, Mismatch, Op, Snapshot, TabId, diff, verify};
use agentic_tabs_protocol::calls::TabKey;
use agentic_tabs_protocol::calls::tabs::{
    CloseTabs, Closing, GroupTabs, MoveGroup, MoveTabs, OpenWindow, SetTabs, StyleGroup, TabAt,
    TabState, UngroupTabs,
};
use agentic_tabs_protocol::{ErrorCode, Fault};

use super::Operation;

/// The first attempt, and one repair.
const PASSES: usize = 2;

pub(crate) struct Arranged {
    /// The browser afterwards.
    pub(crate) snapshot: Snapshot,
    pub(crate) mismatches: Vec<Mismatch>,
    pub(crate) moved: HashSet<TabId>,
}

impl Operation<'_> {
    /// Arranges the tabs of `layout`, whose new windows get their ids as they open.
    pub(crate) async fn arrange(
        &mut self,
        snapshot: Snapshot,
        layout: &mut Layout,
    ) -> Result<Arranged, Fault> {
        let mut arranged =
            Arranged { mismatches: verify(&snapshot, layout), snapshot, moved: HashSet::new() };
        let mut blanks = HashMap::new();
        for _ in 0..PASSES {
            let ops = diff(&arranged.snapshot, layout);
            if ops.is_empty() {
                break;
            }
            self.expect(ops.iter().map(weight).sum(), "Arranging tabs");
            for op in &ops {
                match self.perform(op, layout, &mut blanks).await {
                    Ok(()) => arranged.moved.extend(moved_by(op, &arranged.snapshot)),
                    // The person has changed something, so the remaining indexes may be wrong.
                    Err(fault)
                        if matches!(fault.code, ErrorCode::NotFound | ErrorCode::CommandFailed) =>
                    {
                        self.cx.stop_if_cancelled()?;
                        break;
                    }
                    Err(fault) => return Err(fault),
                }
                self.advance(weight(op));
            }
            arranged.snapshot = self.browser.snapshot().await?;
            arranged.mismatches = verify(&arranged.snapshot, layout);
            if arranged.mismatches.is_empty() {
                break;
            }
        }
        for blank in blanks.into_values() {
            self.close_blank(blank).await?;
        }
        Ok(arranged)
    }

    async fn perform(
        &mut self,
        op: &Op,
        layout: &mut Layout,
        blanks: &mut HashMap<usize, TabKey>,
    ) -> Result<(), Fault> {
        let browser = self.browser;
        let key = |tab: &TabId| browser.key(*tab);
        let window = |slot: &usize| layout.windows[*slot].id.unwrap_or_default();
        match op {
            Op::OpenWindow { slot, tab, bounds } => {
                let opened = self
                    .send(OpenWindow { tab: tab.as_ref().map(key).transpose()?, bounds: *bounds })
                    .await?;
                layout.windows[*slot].id = Some(opened.window);
                blanks.extend(tab.is_none().then_some((*slot, opened.tab)));
                Ok(())
            }
            Op::CloseBlank { slot } => match blanks.remove(slot) {
                Some(blank) => self.close_blank(blank).await,
                None => Ok(()),
            },
            Op::MoveGroup { member, slot } => {
                self.send(MoveGroup { member: key(member)?, window: window(slot) }).await
            }
            Op::Move { tabs, slot, index } => {
                self.send(MoveTabs {
                    tabs: browser.keys(tabs)?,
                    window: window(slot),
                    index: *index,
                })
                .await
            }
            Op::Pin { tab, pinned: true } => self.set(&[*tab], TabState::Pinned).await,
            Op::Pin { tab, pinned: false } => self.set(&[*tab], TabState::Unpinned).await,
            Op::Activate { tab } => self.set(&[*tab], TabState::Active).await,
            Op::Ungroup { tabs } => self.send(UngroupTabs { tabs: browser.keys(tabs)? }).await,
            Op::Group { tabs, join } => {
                self.send(GroupTabs {
                    tabs: browser.keys(tabs)?,
                    join: join.as_ref().map(key).transpose()?,
                })
                .await
            }
            Op::Style { member, style } => {
                self.send(StyleGroup { member: key(member)?, style: style.clone() }).await
            }
        }
    }

    pub(crate) async fn set(&mut self, tabs: &[TabId], state: TabState) -> Result<(), Fault> {
        for batch in tabs.chunks(50) {
            self.send(SetTabs { tabs: self.browser.keys(batch)?, state }).await?;
        }
        Ok(())
    }

    async fn close_blank(&mut self, tab: TabKey) -> Result<(), Fault> {
        let blank = Closing { target: TabAt { tab, url: "about:blank".into() }, keeper: None };
        self.send(CloseTabs { tabs: vec![blank], all_or_nothing: false }).await.map(drop)
    }
}

fn weight(op: &Op) -> usize {
    if let Op::Move { tabs, .. } = op { tabs.len() } else { 1 }
}

fn moved_by(op: &Op, snapshot: &Snapshot) -> Vec<TabId> {
    match op {
        Op::Move { tabs, .. } => tabs.clone(),
        Op::OpenWindow { tab, .. } => tab.iter().copied().collect(),
        Op::MoveGroup { member, .. } => {
            let group = snapshot.tabs().find(|tab| tab.id == *member).and_then(|tab| tab.group);
            snapshot
                .tabs()
                .filter(|tab| group.is_some() && tab.group == group)
                .map(|tab| tab.id)
                .collect()
        }
        _ => Vec::new(),
    }
}
