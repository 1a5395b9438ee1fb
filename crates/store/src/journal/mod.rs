//! The journal: what each operation needs for its undo, written before it acts.

mod closed_tabs;

use agentic_tabs_planner::{Record, RecordDetails, TabId};
use rusqlite::{OptionalExtension, Row, Transaction, params};
use serde::de::{DeserializeOwned, IntoDeserializer};
use serde::{Deserialize, Serialize};

use crate::{Result, Store};

/// The command of an automatic filing. Nobody asked for it, so it is never "the latest" operation.
pub const AUTO_FILE: &str = "auto_file";
/// The condition that leaves those out.
pub(crate) const ASKED_FOR: &str = "command != 'auto_file'";
/// The journal keeps this many automatic filings, and shows this many among the other operations.
const KEPT_FILINGS: u32 = 200;
const LISTED_FILINGS: u32 = 3;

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
    /// It ended without changing anything.
    Empty,
    /// It stopped part-way, and its caller was told.
    Stopped,
    /// The hub, the browser connection or the disk failed under it.
    Interrupted,
}

/// How an operation ended.
#[derive(Clone, Debug)]
pub(crate) struct Ending {
    id: OperationId,
    state: State,
    cause: Option<String>,
}

impl Ending {
    pub(crate) fn write(&self, db: &Transaction) -> Result<()> {
        // One that changed only stored data is not empty.
        let sql = "UPDATE operations SET cause = ?2, state = iif(?1 = 'empty' AND EXISTS \
            (SELECT 1 FROM inverse_edits WHERE operation = ?3), 'done', ?1) WHERE id = ?3";
        Ok(db.execute(sql, params![self.state.to_string(), self.cause, self.id.0]).map(drop)?)
    }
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
    pub first_of_call: Option<OperationId>,
}

/// An operation, without its [`Record`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    /// Its id.
    pub id: OperationId,
    /// The id of the browser that it changed. A deletion from a stash has none, so no browser's
    /// operations include it.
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
    /// Why it fell short, if that is known.
    pub cause: Option<String>,
    /// The operation that it reverses.
    pub undo_of: Option<OperationId>,
    /// The operation that reversed it.
    pub undone_by: Option<OperationId>,
    /// The first operation of the call that made it, if that is an earlier one.
    pub first_of_call: Option<OperationId>,
    /// The last tab id from before an undo that was cut short while it reopened tabs.
    pub unknown_above: Option<TabId>,
    /// How many tabs it covered.
    pub touched: u32,
    /// How many it closed.
    pub closed: u32,
    /// How many it opened.
    pub opened: u32,
    /// For a deletion from a stash and for the undo of one, the stash's name at that time.
    pub stash: Option<String>,
}

impl Entry {
    /// Names the call that made it, by that call's first operation.
    pub fn call(&self) -> OperationId {
        self.first_of_call.unwrap_or(self.id)
    }
}

const ENTRIES: &str = "SELECT id, browser, session, client, command, started_at, state, undo_of, \
    undone_by, unknown_above, touched_count, closed_count, opened_count, cause, first_of_call, \
    iif(browser = '', details ->> 'stash', NULL) FROM operations";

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
        cause: row.get(13)?,
        first_of_call: row.get::<_, Option<u32>>(14)?.map(OperationId),
        stash: row.get(15)?,
    })
}

fn write_record(
    db: &Transaction,
    id: OperationId,
    record: &Record,
    details: &RecordDetails,
) -> Result<()> {
    closed_tabs::write(db, id, record)?;
    let [touched, closed, opened] =
        [record.touched.len(), record.closed.len(), record.opened.len()].map(|n| n as i64);
    let (record, details) = (serde_json::to_string(record)?, serde_json::to_string(details)?);
    db.execute(
        "UPDATE operations SET record = ?, details = ?, touched_count = ?, closed_count = ?, \
         opened_count = ? WHERE id = ?",
        params![record, details, touched, closed, opened, id.0],
    )?;
    Ok(())
}

pub(crate) fn mark_undone(db: &Transaction, undo: OperationId) -> Result<()> {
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
}

impl Store {
    /// Journals an operation as running.
    pub fn begin(
        &self,
        new: &NewEntry,
        record: &Record,
        details: &RecordDetails,
    ) -> Result<OperationId> {
        self.commit(|db| {
            let id = db.query_row(
                "INSERT INTO operations (browser, session, client, command, started_at, undo_of, \
                 first_of_call, state, touched_count, closed_count, opened_count, record) \
                 VALUES (?, ?, ?, ?, ?, ?, ?, 'running', 0, 0, 0, '') RETURNING id",
                params![
                    new.browser,
                    new.session,
                    new.client,
                    new.command,
                    new.started_at,
                    new.undo_of.map(|id| id.0),
                    new.first_of_call.map(|id| id.0)
                ],
                |row| row.get(0).map(OperationId),
            )?;
            write_record(db, id, record, details)?;
            if new.command == AUTO_FILE {
                let sql = "DELETE FROM operations WHERE id IN \
                    (SELECT id FROM operations WHERE command = ? ORDER BY id DESC LIMIT -1 OFFSET ?)";
                db.execute(sql, params![AUTO_FILE, KEPT_FILINGS])?;
            }
            Ok(id)
        })
    }

    /// Notes what an operation is for, in words for the person.
    pub fn summarize(&self, id: OperationId, summary: &str) -> Result<()> {
        let sql = "INSERT OR REPLACE INTO operation_summaries VALUES (?, ?)";
        self.with(|db| Ok(db.execute(sql, params![id.0, summary]).map(drop)?))
    }

    /// What [`summarize`](Self::summarize) noted.
    pub fn summary(&self, id: OperationId) -> Result<Option<String>> {
        let sql = "SELECT summary FROM operation_summaries WHERE operation = ?";
        Ok(self.rows(sql, [id.0], |row| Ok(row.get(0)?))?.pop())
    }

    /// Journals an operation that fell short as running again.
    pub fn resume(&self, id: OperationId, record: &Record, details: &RecordDetails) -> Result<()> {
        self.commit(|db| {
            Ending { id, state: State::Running, cause: None }.write(db)?;
            db.execute("UPDATE operations SET announced = 0 WHERE id = ?", [id.0])?;
            write_record(db, id, record, details)
        })
    }

    /// Replaces an operation's record.
    pub fn amend(&self, id: OperationId, record: &Record, details: &RecordDetails) -> Result<()> {
        self.commit(|db| write_record(db, id, record, details))
    }

    /// Notes how an operation ended. If that fails, it is still read back so, and is written
    /// with the next commit.
    pub fn end(&self, id: OperationId, state: State, cause: Option<String>) -> Result<()> {
        self.inner().unwritten.push(Ending { id, state, cause });
        self.commit(|_| Ok(()))
    }

    /// Notes that `undo` has reversed its target. Undoing an undo brings that one's target back
    /// into force, and so on down the chain.
    pub fn mark_undone(&self, undo: OperationId) -> Result<()> {
        self.commit(|db| mark_undone(db, undo))
    }

    fn select(&self, clause: &str, params: impl rusqlite::Params) -> Result<Vec<Entry>> {
        let mut entries = self.rows(&format!("{ENTRIES} {clause}"), params, entry)?;
        for Ending { id, state, cause } in &self.inner().unwritten {
            if let Some(entry) = entries.iter_mut().find(|entry| entry.id == *id) {
                (entry.state, entry.cause) = (*state, cause.clone());
            }
        }
        Ok(entries)
    }

    /// One operation.
    pub fn entry(&self, id: OperationId) -> Result<Option<Entry>> {
        Ok(self.select("WHERE id = ?", [id.0])?.pop())
    }

    /// The newest operation in force that is not itself an undo, in `browser` or in any.
    pub fn latest_to_undo(&self, browser: Option<&str>) -> Result<Option<Entry>> {
        let clause = format!(
            "WHERE undo_of IS NULL AND undone_by IS NULL AND state != 'empty' AND {ASKED_FOR} \
             AND browser != '' AND browser = coalesce(?, browser) ORDER BY id DESC LIMIT 1"
        );
        Ok(self.select(&clause, [browser])?.pop())
    }

    /// The newest operation that changed `browser`.
    pub fn latest(&self, browser: &str) -> Result<Option<Entry>> {
        let clause = format!(
            "WHERE browser = ? AND state != 'empty' AND {ASKED_FOR} ORDER BY id DESC LIMIT 1"
        );
        Ok(self.select(&clause, [browser])?.pop())
    }

    /// The operations that changed the same browser after `entry` and are in force, oldest first.
    pub fn in_force_after(&self, entry: &Entry) -> Result<Vec<Entry>> {
        let clause = format!(
            "WHERE id > ? AND browser = ? AND undone_by IS NULL AND state != 'empty' \
             AND {ASKED_FOR} ORDER BY id"
        );
        self.select(&clause, params![entry.id.0, entry.browser])
    }

    /// The operations in force of the call that began with `first`, oldest first.
    pub fn in_force_of_call(&self, first: OperationId) -> Result<Vec<Entry>> {
        let clause = "WHERE id >= ?1 AND ?1 IN (id, first_of_call) AND undone_by IS NULL \
            AND state != 'empty' ORDER BY id";
        self.select(clause, [first.0])
    }

    /// Up to `limit` operations that changed something, newest first, from `from` downwards. Of the
    /// automatic filings, only the latest few are among them.
    pub fn entries(&self, from: Option<OperationId>, limit: u32) -> Result<Vec<Entry>> {
        let clause = format!(
            "WHERE id <= ? AND state != 'empty' AND ({ASKED_FOR} OR id IN (SELECT id FROM operations \
             WHERE NOT {ASKED_FOR} AND state != 'empty' ORDER BY id DESC LIMIT {LISTED_FILINGS})) \
             ORDER BY id DESC LIMIT ?"
        );
        self.select(&clause, [from.map_or(u32::MAX, |id| id.0), limit])
    }

    /// Like [`entries`](Self::entries), for all the automatic filings and nothing else.
    pub fn filings(&self, from: Option<OperationId>, limit: u32) -> Result<Vec<Entry>> {
        let clause = "WHERE id <= ? AND state != 'empty' AND command = ? ORDER BY id DESC LIMIT ?";
        self.select(clause, params![from.map_or(u32::MAX, |id| id.0), AUTO_FILE, limit])
    }

    /// The interrupted operations that still need an undo.
    pub fn interrupted(&self) -> Result<Vec<Entry>> {
        let clause = "AS o WHERE state IN ('interrupted', 'running') AND undone_by IS NULL \
            AND NOT EXISTS (SELECT 1 FROM operations WHERE id = o.undo_of AND undone_by IS NOT NULL)";
        let mut entries = self.select(clause, [])?;
        entries.retain(|entry| entry.state == State::Interrupted && entry.command != AUTO_FILE);
        Ok(entries)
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
        self.json("record", id)
    }

    /// What its record has no field for.
    pub fn details(&self, id: OperationId) -> Result<RecordDetails> {
        self.json("details", id)
    }

    pub(crate) fn json<T: DeserializeOwned>(&self, column: &str, id: OperationId) -> Result<T> {
        let sql = format!("SELECT {column} FROM operations WHERE id = ?");
        let json: String = self.read(|db| Ok(db.query_row(&sql, [id.0], |row| row.get(0))?))?;
        Ok(serde_json::from_str(&json)?)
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
