//! Chooses tabs to close, and what each window shows afterwards.

use std::collections::HashSet;

use crate::{Domain, Snapshot, Tab, TabId};

/// Which tabs to close.
#[derive(Clone, Debug)]
pub enum CloseSelection {
    /// These tabs.
    Tabs(Vec<TabId>),
    /// The tabs on exactly this domain.
    Domain(Domain),
    /// The tabs on this domain and its subdomains.
    DomainAndSubdomains(Domain),
}

/// The tabs that a [`CloseSelection`] names.
#[derive(Debug, Default)]
pub struct Selected<'a> {
    /// The tabs to close.
    pub closing: Vec<&'a Tab>,
    /// The tabs that their pin protects.
    pub pinned: Vec<&'a Tab>,
}

/// Finds the tabs of `selection`, in strip order.
pub fn select_to_close<'a>(
    snapshot: &'a Snapshot,
    selection: &CloseSelection,
    allow_pinned: bool,
) -> Selected<'a> {
    let named: HashSet<TabId> = match selection {
        CloseSelection::Tabs(ids) => ids.iter().copied().collect(),
        _ => HashSet::new(),
    };
    let matching = snapshot.tabs().filter(|tab| match selection {
        CloseSelection::Tabs(_) => named.contains(&tab.id),
        CloseSelection::Domain(domain) => domain.is_host_of(&tab.url),
        CloseSelection::DomainAndSubdomains(domain) => domain.covers(&tab.url),
    });
    let (closing, pinned) = matching.partition(|tab| allow_pinned || !tab.pinned);
    Selected { closing, pinned }
}

/// The tabs to show before `closing` close, lest the browser pick a sleeping tab and wake it.
pub fn successors(snapshot: &Snapshot, closing: &HashSet<TabId>) -> Vec<TabId> {
    let successors = snapshot.windows.iter().filter_map(|window| {
        let from = window.tabs.iter().position(|tab| tab.active && closing.contains(&tab.id))?;
        let left = || window.tabs.iter().enumerate().filter(|(_, tab)| !closing.contains(&tab.id));
        left().find(|(_, tab)| tab.asleep)?;
        let folded = |tab| window.style_of(tab).is_some_and(|style| style.collapsed);
        let awake = left().filter(|(_, tab)| !tab.asleep);
        awake.min_by_key(|&(index, tab)| (folded(tab), index.abs_diff(from))).map(|(_, tab)| tab.id)
    });
    successors.collect()
}
