//! What each adapter last saw, so that it reports changes only.

use std::collections::HashMap;

use rusqlite::params;

use crate::{Event, Result, Store, events};

/// One kind of event of one adapter in one browser.
#[derive(Clone, Copy, Debug)]
#[expect(missing_docs, reason = "the names say it all")]
pub struct Signal<'a> {
    pub adapter: &'a str,
    pub browser: &'a str,
    pub event_type: &'a str,
}

impl Signal<'_> {
    /// The stream of its events.
    pub fn stream(&self) -> String {
        format!("adapter {} {}", self.adapter, self.event_type)
    }
}

impl Store {
    /// The state of `signal` for each subject, such as an account or an issue.
    pub fn signal_states(&self, signal: Signal) -> Result<HashMap<String, String>> {
        let sql = "SELECT subject, state FROM signals \
                   WHERE adapter = ? AND browser = ? AND event_type = ?";
        let key = [signal.adapter, signal.browser, signal.event_type];
        Ok(self.rows(sql, key, |row| Ok((row.get(0)?, row.get(1)?)))?.into_iter().collect())
    }

    /// Saves or erases a state, together with any event that the change gave rise to.
    pub fn save_signal(
        &self,
        signal: Signal,
        (subject, state): (&str, Option<&str>),
        event: Option<&Event>,
        now: i64,
    ) -> Result<()> {
        let Signal { adapter, browser, event_type } = signal;
        self.commit(|db| {
            match state {
                Some(state) => db.execute(
                    "REPLACE INTO signals VALUES (?, ?, ?, ?, ?, ?)",
                    params![adapter, browser, event_type, subject, now, state],
                ),
                None => db.execute(
                    "DELETE FROM signals \
                     WHERE adapter = ? AND browser = ? AND event_type = ? AND subject = ?",
                    [adapter, browser, event_type, subject],
                ),
            }?;
            event.map_or(Ok(()), |event| events::insert(db, &signal.stream(), event))
        })
    }

    /// Erases what all adapters but these remember.
    pub fn keep_signals(&self, adapters: &[String]) -> Result<()> {
        let sql = "DELETE FROM signals WHERE adapter NOT IN (SELECT value FROM json_each(?))";
        let names = serde_json::to_string(adapters)?;
        self.with(|db| Ok(db.execute(sql, [names]).map(drop)?))
    }
}
