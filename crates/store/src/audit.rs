//! Who ran what, where, and with what outcome. Arguments are never kept.

use std::ops::ControlFlow;

use rusqlite::{Row, params};

use crate::{Result, Store};

/// The log keeps this many of the latest entries.
const MAX_ENTRIES: i64 = 100_000;
const NEWEST_FIRST: &str = "SELECT at, client, command, sites, outcome FROM audit ORDER BY id DESC";

/// One command that reached the gate.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct AuditEntry {
    /// When it ended.
    pub at: i64,
    /// Who ran it.
    pub client: String,
    /// Its name.
    pub command: String,
    /// The hosts that it touched or was refused.
    pub sites: Vec<String>,
    /// `ok`, or an error code.
    pub outcome: String,
}

impl Store {
    /// Appends to the audit log, without waiting for the disk.
    pub fn audit(&self, entry: &AuditEntry) -> Result<()> {
        self.with(|db| {
            let sql =
                "INSERT INTO audit (at, client, command, sites, outcome) VALUES (?, ?, ?, ?, ?)";
            let AuditEntry { at, client, command, sites, outcome } = entry;
            let id = db.prepare_cached(sql)?.insert(params![
                at,
                client,
                command,
                sites.join(" "),
                outcome
            ])?;
            if id % 1000 == 0 {
                db.execute("DELETE FROM audit WHERE id <= ?", [id - MAX_ENTRIES])?;
            }
            Ok(())
        })
    }

    /// The latest `limit` entries, newest first.
    pub fn audit_log(&self, limit: u32) -> Result<Vec<AuditEntry>> {
        self.rows(&format!("{NEWEST_FIRST} LIMIT ?"), [limit], entry)
    }

    /// Shows `visit` the entries, newest first, until it has seen enough.
    pub fn scan_audit_log(
        &self,
        mut visit: impl FnMut(AuditEntry) -> ControlFlow<()>,
    ) -> Result<()> {
        self.read(|db| {
            for entry in db.prepare_cached(NEWEST_FIRST)?.query_and_then([], entry)? {
                if visit(entry?).is_break() {
                    break;
                }
            }
            Ok(())
        })
    }
}

fn entry(row: &Row) -> Result<AuditEntry> {
    Ok(AuditEntry {
        at: row.get(0)?,
        client: row.get(1)?,
        command: row.get(2)?,
        sites: row.get::<_, String>(3)?.split_whitespace().map(str::to_owned).collect(),
        outcome: row.get(4)?,
    })
}
