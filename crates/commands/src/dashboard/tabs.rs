//! Tabs as the person's pages get them.

use agentic_tabs_engine::text;
use agentic_tabs_planner::Tab;
use agentic_tabs_protocol::calls::dashboard::{TabChip, TabList};

/// The most tabs that are sent of one list or strip.
pub(super) const MAX_TABS: usize = 2000;

pub(super) fn chip(id: u32, title: &str, url: &str) -> TabChip {
    let (title, url) = (text::shorten(title, 200), text::shorten(url, 300));
    TabChip { id, title, url, pinned: false, closing: false }
}

pub(super) fn tab_chip(tab: &Tab) -> TabChip {
    TabChip { pinned: tab.pinned, ..chip(tab.id.0, &tab.title, &tab.url) }
}

/// As many of `chips` as there is `room` for, and a count of them all.
pub(super) fn list(mut chips: impl Iterator<Item = TabChip>, room: usize) -> TabList {
    let shown: Vec<TabChip> = chips.by_ref().take(room).collect();
    TabList { total: shown.len() + chips.count(), shown }
}
