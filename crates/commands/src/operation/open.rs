//! Opens many tabs without swamping the browser.

use agentic_tabs_exchange::is_openable;
use agentic_tabs_planner::{TabId, WindowId};
use agentic_tabs_protocol::Fault;
use agentic_tabs_protocol::calls::tabs::{OpenTabs, Opening};
use schemars::JsonSchema;
use serde::Serialize;

use super::Operation;
use crate::text;

/// How many tabs load at once. If there are more than this in all, each then goes to sleep.
const BATCH: usize = 8;

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub(crate) struct NotRestored {
    url: String,
    reason: String,
}

impl NotRestored {
    pub(crate) fn new(url: &str, reason: &str) -> Self {
        Self { url: text::shorten(url, 2000), reason: text::shorten(reason, 120) }
    }
}

impl std::fmt::Display for NotRestored {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Not restored: {} ({})", self.url, self.reason)
    }
}

impl Operation<'_> {
    /// Opens a tab for each URL, in order, at the end of `window`. `around` wraps each batch: it
    /// is called with `None` before, and with each new tab's position in `urls` after.
    pub(crate) async fn open(
        &mut self,
        urls: &[&str],
        window: Option<WindowId>,
        sleep: bool,
        mut around: impl FnMut(Option<&[(usize, TabId)]>) -> Result<(), Fault>,
    ) -> Result<Vec<NotRestored>, Fault> {
        let mut failures = Vec::new();
        let mut openable = Vec::new();
        for (position, url) in urls.iter().enumerate() {
            if !is_openable(url) {
                failures.push(NotRestored::new(url, "this kind of URL is never opened"));
            } else if self.cx.touch(url).is_ok() {
                openable.push(position);
            } else if !self.cx.permissions.hides(url) {
                failures.push(NotRestored::new(url, "the site is denied"));
            }
        }

        self.expect(openable.len(), "Opening tabs");
        for batch in openable.chunks(BATCH) {
            around(None)?;
            let call = OpenTabs {
                urls: batch.iter().map(|&n| urls[n].to_owned()).collect(),
                window,
                sleep,
            };
            let mut opened = Vec::new();
            let mut keys = Vec::new();
            for (&position, opening) in batch.iter().zip(self.send(call).await?) {
                match opening {
                    Opening::Opened(key) => keys.push((position, key)),
                    Opening::Refused(why) => failures.push(NotRestored::new(urls[position], &why)),
                }
            }
            let (positions, keys): (Vec<usize>, Vec<_>) = keys.into_iter().unzip();
            opened.extend(positions.into_iter().zip(self.browser.ids_of(&keys)?));
            self.record
                .opened
                .extend(opened.iter().map(|&(position, tab)| (tab, urls[position].to_owned())));
            self.save()?;
            around(Some(&opened))?;
            self.advance(batch.len());
        }
        Ok(failures)
    }
}

/// Whether this many tabs are too many to leave loaded.
pub(crate) fn should_sleep(count: usize) -> bool {
    count > BATCH
}
