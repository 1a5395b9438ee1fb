//! What an operation sets out to do, as the journal takes it.

use std::collections::BTreeSet;

use agentic_tabs_planner::{Layout, Record, RecordDetails, TabId};
use agentic_tabs_protocol::Fault;
use agentic_tabs_store::{Entry, OperationId};

use crate::browsers::BrowserState;
use crate::gate::Context;

pub struct Intent {
    pub(super) command: &'static str,
    pub undo_of: Option<OperationId>,
    /// The unfinished operation that this goes on with, so that one undo reverses both attempts.
    pub(super) resumes: Option<OperationId>,
    pub record: Record,
    pub details: RecordDetails,
    /// For the person's history, if the command and the counts would not say what changed.
    pub summary: Option<String>,
}

impl Intent {
    /// An operation that may change `touched`.
    pub fn new(
        command: &'static str,
        now: &BrowserState,
        touched: impl IntoIterator<Item = TabId>,
    ) -> Self {
        let record = Record::new(&now.snapshot, touched);
        let mut details = RecordDetails::new(&record, &now.facts);
        details.last_known = now.snapshot.tabs().map(|tab| tab.id).max().unwrap_or_default();
        Self { command, undo_of: None, resumes: None, record, details, summary: None }
    }

    /// The rest of `entry`.
    pub fn resuming(cx: &Context, command: &'static str, entry: &Entry) -> Result<Self, Fault> {
        let record = cx.store(|store| store.record(entry.id))?;
        let mut details = cx.store(|store| store.details(entry.id))?;
        details.note_resumed();
        let (undo_of, resumes) = (entry.undo_of, Some(entry.id));
        Ok(Self { command, undo_of, resumes, record, details, summary: None })
    }

    /// Also records the windows that `layout` fills, and the other tabs' groups that it restyles.
    pub fn arranging(mut self, now: &BrowserState, layout: &Layout) -> Self {
        self.record = self.record.with_destinations(&now.snapshot, layout);
        let (index, touched): (_, &BTreeSet<TabId>) = (now.snapshot.index(), &self.record.touched);
        for run in layout.windows.iter().flat_map(|window| &window.runs) {
            let others = run.tabs.iter().filter(|tab| !touched.contains(tab));
            let restyled = (others.filter_map(|tab| index.get(tab)))
                .filter(|(window, tab)| window.style_of(tab) != run.group.as_ref());
            self.details.restyled.extend(restyled.filter_map(|(_, tab)| tab.group));
        }
        self
    }
}
