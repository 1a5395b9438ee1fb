//! The journal: what each operation needs for its undo, written before it acts.

use std::collections::HashMap;

use agentic_tabs_planner::{Record, TabId};
use rusqlite::{OptionalExtension, Row, Transaction, params};
use serde::de::IntoDeserializer;
use serde::{Deserialize, Serialize};

use crate::{Result, Store};

/// Names an operation. Ids only rise.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct OperationId(pub u32);

/// How far an operation got.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum State {
    /// It is at work.
    Running,
    /// It finished.
    Done,
    /// It ended without changing the browser.
    Empty,
    /// It stopped part-way, and its caller was told.
    Stopped,
    /// The hub or the browser connection died under it.
    Interrupted,
}

/// An operation that is about to start.
#[derive(Debug)]
#[expect(missing_docs, reason = "`Entry` describes these")]
pub struct NewEntry<'a> {
    pub browser: &'a str,
    pub session: &'a str,
    pub client: &'a str,
    pub command: &'a str,
    pub started_at: i64,
    pub undo_of: Option<OperationId>,
}

/// An operation, without its [`Record`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    /// Its id.
    pub id: OperationId,
    /// The id of the browser that it changed.
    pub browser: String,
    /// That browser's session.
    pub session: String,
    /// Who asked for it.
    pub client: String,
    /// The command that ran.
    pub command: String,
    /// When it began.
    pub started_at: i64,
    /// How far it got.
    pub state: State,
    /// The operation that it reverses.
    pub undo_of: Option<OperationId>,
    /// The operation that reversed it.
    pub undone_by: Option<OperationId>,
    /// The last tab id from before an undo that was cut short while it reopened tabs.
    pub unknown_above: Option<TabId>,
    /// How many tabs it covered.
    pub touched: u32,
    /// How many it closed.
    pub closed: u32,
    /// How many it opened.
    pub opened: u32,
}

const ENTRIES: &str = "SELECT id, browser, session, client, command, started_at, state, undo_of, \
    undone_by, unknown_above, touched_count, closed_count, opened_count FROM operations";

fn entry(row: &Row) -> Result<Entry> {
    let state: String = row.get(6)?;
    Ok(Entry {
        id: OperationId(row.get(0)?),
        browser: row.get(1)?,
        session: row.get(2)?,
        client: row.get(3)?,
        command: row.get(4)?,
        started_at: row.get(5)?,
        state: State::deserialize(IntoDeserializer::<serde_json::Error>::into_deserializer(state))?,
        undo_of: row.get::<_, Option<u32>>(7)?.map(OperationId),
        undone_by: row.get::<_, Option<u32>>(8)?.map(OperationId),
        unknown_above: row.get::<_, Option<u32>>(9)?.map(TabId),
        touched: row.get(10)?,
        closed: row.get(11)?,
        opened: row.get(12)?,
    })
}

fn write_record(db: &Transaction, id: OperationId, record: &Record) -> Result<()> {
    let counts = [record.touched.len(), record.closed.len(), record.opened.len()].map(|n| n as i64);
    db.execute(
        "UPDATE operations SET record = ?, touched_count = ?, closed_count = ?, opened_count = ? WHERE id = ?",
        params![serde_json::to_string(record)?, counts[0], counts[1], counts[2], id.0],
    )?;
    Ok(())
}

impl Store {
    /// Journals an operation as running.
    pub fn begin(&self, new: &NewEntry, record: &Record) -> Result<OperationId> {
        self.commit(|db| {
            let id = db.query_row(
                "INSERT INTO operations (browser, session, client, command, started_at, undo_of, state, \
                 touched_count, closed_count, opened_count, record) \
                 VALUES (?, ?, ?, ?, ?, ?, 'running', 0, 0, 0, '') RETURNING id",
                params![new.browser, new.session, new.client, new.command, new.started_at, new.undo_of.map(|id| id.0)],
                |row| row.get(0).map(OperationId),
            )?;
            write_record(db, id, record)?;
            Ok(id)
        })
    }

    /// Replaces an operation's record.
    pub fn amend(&self, id: OperationId, record: &Record) -> Result<()> {
        self.commit(|db| write_record(db, id, record))
    }

    /// Notes how an operation ended.
    pub fn end(&self, id: OperationId, state: State) -> Result<()> {
        let sql = "UPDATE operations SET state = ? WHERE id = ?";
        self.commit(|db| Ok(db.execute(sql, params![state.to_string(), id.0]).map(drop)?))
    }

    /// Notes that `undo` has reversed its target. Undoing an undo brings that one's target back
    /// into force, and so on down the chain.
    pub fn mark_undone(&self, undo: OperationId) -> Result<()> {
        self.commit(|db| {
            let (mut current, mut in_force) = (undo.0, true);
            let target = |id: u32| {
                let sql = "SELECT undo_of FROM operations WHERE id = ?";
                db.query_row(sql, [id], |row| row.get::<_, Option<u32>>(0)).optional()
            };
            while let Some(next) = target(current)?.flatten() {
                let sql = "UPDATE operations SET undone_by = ? WHERE id = ?";
                db.execute(sql, params![in_force.then_some(current), next])?;
                (current, in_force) = (next, !in_force);
            }
            Ok(())
        })
    }

    /// Notes that tabs with ids above `last_known` may be the closed tabs of `id`, reopened.
    pub fn expect_reopened(&self, id: OperationId, last_known: TabId) -> Result<()> {
        let sql = "UPDATE operations SET unknown_above = coalesce(unknown_above, ?) WHERE id = ?";
        self.commit(|db| Ok(db.execute(sql, [last_known.0, id.0]).map(drop)?))
    }

    /// Notes which tabs took the place of closed tabs of `id`; none is unaccounted for now.
    pub fn note_reopened(&self, id: OperationId, pairs: &[(TabId, TabId)], now: i64) -> Result<()> {
        self.commit(|db| {
            let mut next = db.prepare_cached("SELECT reopened FROM successors WHERE closed = ?")?;
            for &(TabId(mut closed), reopened) in pairs {
                // Appending to the line lets every earlier id of the tab find the new one.
                while let Some(later) = next.query_row([closed], |row| row.get(0)).optional()? {
                    closed = later;
                }
                if closed < reopened.0 {
                    db.execute(
                        "INSERT INTO successors VALUES (?, ?, ?)",
                        params![closed, reopened.0, now],
                    )?;
                }
            }
            Ok(db
                .execute("UPDATE operations SET unknown_above = NULL WHERE id = ?", [id.0])
                .map(drop)?)
        })
    }

    /// For each tab that was closed and reopened, the tab that took its place.
    pub fn successors(&self) -> Result<HashMap<TabId, TabId>> {
        let pair = |row: &Row| Ok((TabId(row.get(0)?), TabId(row.get(1)?)));
        Ok(self.rows("SELECT closed, reopened FROM successors", [], pair)?.into_iter().collect())
    }

    /// One operation.
    pub fn entry(&self, id: OperationId) -> Result<Option<Entry>> {
        Ok(self.rows(&format!("{ENTRIES} WHERE id = ?"), [id.0], entry)?.pop())
    }

    /// The newest operation in force that is not itself an undo, in `browser` or in any.
    pub fn latest_to_undo(&self, browser: Option<&str>) -> Result<Option<Entry>> {
        let sql = format!(
            "{ENTRIES} WHERE undo_of IS NULL AND undone_by IS NULL AND state != 'empty' \
             AND browser = coalesce(?, browser) ORDER BY id DESC LIMIT 1"
        );
        Ok(self.rows(&sql, [browser], entry)?.pop())
    }

    /// Up to `limit` operations that changed something, newest first, from `from` downwards.
    pub fn entries(&self, from: Option<OperationId>, limit: u32) -> Result<Vec<Entry>> {
        let sql = format!("{ENTRIES} WHERE id <= ? AND state != 'empty' ORDER BY id DESC LIMIT ?");
        self.rows(&sql, [from.map_or(u32::MAX, |id| id.0), limit], entry)
    }

    /// The interrupted operations that still need an undo.
    pub fn interrupted(&self) -> Result<Vec<Entry>> {
        let sql = format!(
            "{ENTRIES} AS o WHERE state = 'interrupted' AND undone_by IS NULL AND NOT EXISTS \
             (SELECT 1 FROM operations WHERE id = o.undo_of AND undone_by IS NOT NULL)"
        );
        self.rows(&sql, [], entry)
    }

    /// Like [`interrupted`](Self::interrupted), but gives each operation only once.
    pub fn take_interrupted(&self) -> Result<Vec<Entry>> {
        let fresh = "state = 'interrupted' AND announced = 0";
        let ids = self.rows(&format!("SELECT id FROM operations WHERE {fresh}"), [], |row| {
            Ok(OperationId(row.get(0)?))
        })?;
        if ids.is_empty() {
            return Ok(Vec::new());
        }
        self.with(|db| {
            Ok(db.execute(&format!("UPDATE operations SET announced = 1 WHERE {fresh}"), [])?)
        })?;
        Ok(self.interrupted()?.into_iter().filter(|entry| ids.contains(&entry.id)).collect())
    }

    /// What an operation did.
    pub fn record(&self, id: OperationId) -> Result<Record> {
        self.with(|db| {
            let json: String =
                db.query_row("SELECT record FROM operations WHERE id = ?", [id.0], |row| {
                    row.get(0)
                })?;
            Ok(serde_json::from_str(&json)?)
        })
    }
}

impl std::fmt::Display for OperationId {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.fmt(f)
    }
}

impl std::fmt::Display for State {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.serialize(f)
    }
}
