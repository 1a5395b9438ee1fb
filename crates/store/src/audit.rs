//! Who ran what, where, and with what outcome. Arguments are never kept.

use rusqlite::params;

use crate::{Result, Store};

/// The log keeps this many of the latest entries.
const MAX_ENTRIES: i64 = 100_000;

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
        self.rows(
            "SELECT at, client, command, sites, outcome FROM audit ORDER BY id DESC LIMIT ?",
            [limit],
            |row| {
                let sites =
                    row.get::<_, String>(3)?.split_whitespace().map(str::to_owned).collect();
                Ok(AuditEntry {
                    at: row.get(0)?,
                    client: row.get(1)?,
                    command: row.get(2)?,
                    sites,
                    outcome: row.get(4)?,
                })
            },
        )
    }
}
