//! Named sets of tabs, kept until they are deleted.
//!
//! A stash with no item is not listed. Its row stays while an undo could put an item back.

use agentic_tabs_planner::GroupStyle;
use rusqlite::{Row, Transaction, params};
use serde::{Deserialize, Serialize};

use crate::json::{from_json, to_json};
use crate::{OperationId, Place, Result, Store};

/// A stash, without its tabs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stash {
    /// Its name, unique apart from ASCII letter case.
    pub name: String,
    /// When tabs were last added.
    pub saved_at: i64,
    /// How many tabs it holds.
    pub count: u32,
    /// What someone wrote about it.
    pub note: Option<String>,
}

/// A tab in a stash.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct StashedTab {
    /// Its URL.
    pub url: String,
    /// Its title.
    pub title: String,
    /// Whether it was pinned.
    pub pinned: bool,
    /// The group that it was in.
    pub group: Option<GroupStyle>,
    /// An agent gave the address, and the person never had it open.
    pub supplied: bool,
}

/// Names an item of a stash. Ids are never reused, and give the items their order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ItemId(pub i64);

/// A stashed tab, with all else that is kept of it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct StashItem {
    /// The tab.
    pub tab: StashedTab,
    /// Where it stood, if it is to return there.
    pub place: Option<Place>,
    /// The operation that filed it last.
    pub filed_by: Option<OperationId>,
    /// What someone wrote about it.
    pub note: Option<String>,
}

const STASHES: &str = "SELECT name, saved_at, \
    (SELECT count(*) FROM stashed_tabs WHERE stash = s.id) AS n, note FROM stashes AS s WHERE n > 0";
const TAB: &str = "url, title, pinned, group_style, supplied";
pub(crate) const ITEMS: &str = "SELECT url, title, pinned, group_style, supplied, place, filed_by, \
    note, id FROM stashed_tabs";
const OF_STASH: &str = "WHERE stash = (SELECT id FROM stashes WHERE name = ?) ORDER BY id";

impl Store {
    /// Adds tabs to the end of a stash, which is created if need be.
    pub fn stash(&self, name: &str, tabs: &[StashedTab], now: i64) -> Result<()> {
        self.commit(|db| {
            let stash = touch_stash(db, name, Some(now))?;
            let item = |tab: &StashedTab| StashItem { tab: tab.clone(), ..StashItem::default() };
            tabs.iter().try_for_each(|tab| write_item(db, stash, None, &item(tab)).map(drop))
        })
    }

    /// Every stash, newest first.
    pub fn stashes(&self) -> Result<Vec<Stash>> {
        self.rows(&format!("{STASHES} ORDER BY saved_at DESC, id DESC"), [], read_stash)
    }

    /// One stash.
    pub fn stash_called(&self, name: &str) -> Result<Option<Stash>> {
        Ok(self.rows(&format!("{STASHES} AND name = ?"), [name], read_stash)?.pop())
    }

    /// The tabs of a stash, in order; none if there is no such stash.
    pub fn stashed_tabs(&self, name: &str) -> Result<Vec<StashedTab>> {
        self.rows(&format!("SELECT {TAB} FROM stashed_tabs {OF_STASH}"), [name], read_tab)
    }

    /// The names of the latest `limit` stashes. Unlike [`stashes`](Self::stashes), it counts nothing.
    pub fn stash_names(&self, limit: u32) -> Result<Vec<String>> {
        let sql = "SELECT name FROM stashes AS s WHERE EXISTS \
            (SELECT 1 FROM stashed_tabs WHERE stash = s.id) ORDER BY saved_at DESC, id DESC LIMIT ?";
        self.rows(sql, [limit], |row| Ok(row.get(0)?))
    }

    /// Like [`stashed_tabs`](Self::stashed_tabs), with all that is kept of each.
    pub fn stash_items(&self, name: &str) -> Result<Vec<(ItemId, StashItem)>> {
        self.rows(&format!("{ITEMS} {OF_STASH}"), [name], read_item)
    }

    /// Up to `limit` items of a stash, of those that come after the item `after`.
    pub fn stash_page(
        &self,
        name: &str,
        after: ItemId,
        limit: usize,
    ) -> Result<Vec<(ItemId, StashItem)>> {
        let clause = "WHERE stash = (SELECT id FROM stashes WHERE name = ?) AND id > ? ORDER BY id";
        let limit = i64::try_from(limit).unwrap_or(i64::MAX);
        self.rows(&format!("{ITEMS} {clause} LIMIT ?"), params![name, after.0, limit], read_item)
    }

    /// A number that changes whenever items may have got other numbers. Only an operation takes an
    /// item out of a stash or puts one back.
    pub fn stash_revision(&self) -> Result<i64> {
        let sql = "SELECT (seq << 20) + (SELECT coalesce(max(rowid), 0) FROM stash_changes) \
            FROM sqlite_sequence WHERE name = 'operations'";
        Ok(self.rows(sql, [], |row| Ok(row.get(0)?))?.pop().unwrap_or(0))
    }

    /// The note on a stash.
    pub fn stash_note(&self, name: &str) -> Result<Option<String>> {
        let sql = "SELECT note FROM stashes WHERE name = ?";
        Ok(self.rows(sql, [name], |row| Ok(row.get(0)?))?.pop().flatten())
    }

    /// Writes or erases the note on a stash, if there is such a stash.
    pub fn set_stash_note(&self, name: &str, note: Option<&str>) -> Result<()> {
        let sql = "UPDATE stashes SET note = ? WHERE name = ?";
        self.commit(|db| Ok(db.execute(sql, params![note, name]).map(drop)?))
    }

    /// One item of each stashed group that has a place, for the `limit` groups filed last.
    pub fn stashed_groups(&self, limit: u32) -> Result<Vec<StashItem>> {
        let clause = "WHERE id IN (SELECT min(id) FROM stashed_tabs \
            WHERE place IS NOT NULL AND group_style IS NOT NULL GROUP BY stash, group_style) \
            ORDER BY filed_by DESC LIMIT ?";
        self.rows(&format!("{ITEMS} {clause}"), [limit], |row| Ok(read_item(row)?.1))
    }
}

/// The id of a stash, which is created if need be. One that was empty starts afresh.
pub(crate) fn touch_stash(db: &Transaction, name: &str, saved_at: Option<i64>) -> Result<i64> {
    let afresh = "UPDATE stashes SET name = ?1, note = NULL \
        WHERE name = ?1 AND NOT EXISTS (SELECT 1 FROM stashed_tabs WHERE stash = stashes.id)";
    db.execute(afresh, [name])?;
    let sql = "INSERT INTO stashes (name, saved_at) VALUES (?1, coalesce(?2, 0)) \
        ON CONFLICT DO UPDATE SET saved_at = coalesce(?2, saved_at) RETURNING id";
    Ok(db.query_row(sql, params![name, saved_at], |row| row.get(0))?)
}

/// Erases the stashes that hold nothing, and that no undo can fill again.
pub(crate) fn forget_empty_stashes(db: &Transaction) -> Result<()> {
    let sql = "DELETE FROM stashes \
        WHERE NOT EXISTS (SELECT 1 FROM stashed_tabs WHERE stash = stashes.id) \
        AND NOT EXISTS (SELECT 1 FROM stash_changes WHERE stash = stashes.id)";
    Ok(db.execute(sql, []).map(drop)?)
}

/// Writes `item` as `id`, or else at the end of the stash.
pub(crate) fn write_item(
    db: &Transaction,
    stash: i64,
    id: Option<ItemId>,
    StashItem { tab, place, filed_by, note }: &StashItem,
) -> Result<ItemId> {
    // Not REPLACE, which deletes the old row without firing its trigger.
    let sql = "INSERT INTO stashed_tabs \
        (id, stash, url, title, pinned, group_style, supplied, place, filed_by, note) \
        VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10) ON CONFLICT DO UPDATE SET \
        (stash, url, title, pinned, group_style, supplied, place, filed_by, note) = \
        (?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10)";
    db.prepare_cached(sql)?.execute(params![
        id.map(|id| id.0),
        stash,
        tab.url,
        tab.title,
        tab.pinned,
        to_json(tab.group.as_ref())?,
        tab.supplied,
        to_json(place.as_ref())?,
        filed_by.map(|id| id.0),
        note,
    ])?;
    Ok(id.unwrap_or_else(|| ItemId(db.last_insert_rowid())))
}

fn read_stash(row: &Row) -> Result<Stash> {
    Ok(Stash { name: row.get(0)?, saved_at: row.get(1)?, count: row.get(2)?, note: row.get(3)? })
}

fn read_tab(row: &Row) -> Result<StashedTab> {
    Ok(StashedTab {
        url: row.get(0)?,
        title: row.get(1)?,
        pinned: row.get(2)?,
        group: from_json(row, 3)?,
        supplied: row.get(4)?,
    })
}

pub(crate) fn read_item(row: &Row) -> Result<(ItemId, StashItem)> {
    let item = StashItem {
        tab: read_tab(row)?,
        place: from_json(row, 5)?,
        filed_by: row.get::<_, Option<u32>>(6)?.map(OperationId),
        note: row.get(7)?,
    };
    Ok((ItemId(row.get(8)?), item))
}
