//! The browsers that have connected, and the ids of their tabs.

use agentic_tabs_planner::TabId;
use rusqlite::{OptionalExtension, params};

use crate::{Result, Store};

/// A browser that is unseen for this long gives up its name.
const FORGET_AFTER_SECONDS: i64 = 30 * 24 * 3600;

/// A browser profile that has connected before.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct KnownBrowser {
    /// The id that its extension chose.
    pub id: String,
    /// Its unique name.
    pub name: String,
    /// Whether it was connected when a hub last knew.
    pub connected: bool,
}

impl Store {
    /// Notes a connection, and returns a name that is unique and stays the same next time.
    pub fn browser_connected(
        &self,
        id: &str,
        session: &str,
        wanted: &str,
        now: i64,
    ) -> Result<String> {
        self.commit(|db| {
            db.execute(
                "DELETE FROM browsers WHERE seen_at < ? AND NOT connected",
                [now - FORGET_AFTER_SECONDS],
            )?;
            let sql = "SELECT name FROM browsers WHERE id = ? AND wanted_name = ?";
            let had: Option<String> =
                db.query_row(sql, [id, wanted], |row| row.get(0)).optional()?;
            let mut name = had.unwrap_or_else(|| wanted.to_owned());
            let mut taken = db.prepare("SELECT 1 FROM browsers WHERE name = ? AND id != ?")?;
            for number in 2.. {
                if !taken.exists([&name, id])? {
                    break;
                }
                name = format!("{wanted} {number}");
            }
            db.execute(
                "REPLACE INTO browsers VALUES (?, ?, ?, ?, 1, ?)",
                params![id, wanted, name, session, now],
            )?;
            db.execute(
                "DELETE FROM tab_ids WHERE session NOT IN (SELECT session FROM browsers)",
                [],
            )?;
            Ok(name)
        })
    }

    /// Notes that a browser has gone.
    pub fn browser_left(&self, id: &str, now: i64) -> Result<()> {
        let sql = "UPDATE browsers SET connected = 0, seen_at = ? WHERE id = ?";
        self.with(|db| Ok(db.execute(sql, params![now, id]).map(drop)?))
    }

    /// Every browser that has connected.
    pub fn browsers(&self) -> Result<Vec<KnownBrowser>> {
        self.rows("SELECT id, name, connected FROM browsers", [], |row| {
            Ok(KnownBrowser { id: row.get(0)?, name: row.get(1)?, connected: row.get(2)? })
        })
    }

    /// The extension's key and the id of every tab seen in a browser session.
    pub fn tab_ids(&self, session: &str) -> Result<Vec<(i32, TabId)>> {
        self.rows("SELECT key, id FROM tab_ids WHERE session = ?", [session], |row| {
            Ok((row.get(0)?, TabId(row.get(1)?)))
        })
    }

    /// The id for each key, newly given if the key is new.
    pub fn name_tabs(&self, session: &str, keys: &[i32]) -> Result<Vec<TabId>> {
        self.commit(|db| {
            let mut find =
                db.prepare_cached("SELECT id FROM tab_ids WHERE session = ? AND key = ?")?;
            let mut add =
                db.prepare_cached("INSERT INTO tab_ids (session, key) VALUES (?, ?) RETURNING id")?;
            let name = |key: &i32| {
                Ok(TabId(
                    match find.query_row(params![session, key], |row| row.get(0)).optional()? {
                        Some(id) => id,
                        None => add.query_row(params![session, key], |row| row.get(0))?,
                    },
                ))
            };
            keys.iter().map(name).collect()
        })
    }
}
