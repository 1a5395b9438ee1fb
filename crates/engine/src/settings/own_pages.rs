//! The extension's own pages, which are closed to every client.

use std::collections::BTreeSet;
use std::sync::Mutex;

use agentic_tabs_bridge::lock;
use agentic_tabs_protocol::{EXTENSION_ORIGIN, ExtensionId};

use crate::matching;

/// For the whole process, so that no `Permissions` can be made without them.
static STORE_IDS: Mutex<BTreeSet<ExtensionId>> = Mutex::new(BTreeSet::new());

/// Closes the pages of a copy of the extension that a store has given another id.
pub fn protect_pages_of(extension: &ExtensionId) {
    lock(&STORE_IDS).insert(extension.clone());
}

/// They are hidden too, so that opening one makes no plan stale.
pub(super) fn is_own_page(url: &str) -> bool {
    if url.starts_with("http") {
        return false;
    }
    // Browsers forgive much in a URL, so every spelling of the extension's id counts.
    let (_, mut letters) = matching::searchable("", url);
    letters.retain(|c| c.is_ascii_alphabetic());
    EXTENSION_ORIGIN.rsplit_once('/').is_some_and(|(_, id)| letters.contains(id))
        || lock(&STORE_IDS).iter().any(|id| letters.contains(id.as_str()))
}
