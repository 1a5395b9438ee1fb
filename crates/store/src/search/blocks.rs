//! Packs the text of many tabs into one row. SQLite takes longer to hand over a row than a search
//! takes to read a tab.

use agentic_tabs_planner::GroupStyle;
use rusqlite::{Connection, OptionalExtension, Row, params};
use serde::{Deserialize, Serialize};

use super::{Folded, KeptId, KeptTab};
use crate::Result;

/// The tables that tabs are from. The third is `saved_tabs`.
pub(super) const STASHED: u8 = 0;
pub(super) const CLOSED: u8 = 1;
/// The triggers make a block's id in the same way.
const SOURCE_SHIFT: u32 = 56;
const BLOCK_SHIFT: u32 = 6;
/// A longer tab would make each change to its neighbours dear, so it is read from its own table.
const MAX_PACKED_BYTES: usize = 8192;

/// A block is a list of these, as `postcard` writes it. A change here needs a migration that sets
/// `search_blocks.tabs` to NULL.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Packed<'a> {
    item: i64,
    /// Its stash, operation or saved session.
    pub(super) owner: Option<i64>,
    /// When it was stashed or closed. None for a tab that was open when its session was saved.
    pub(super) at: Option<i64>,
    /// None if folding leaves it as it is.
    pub(super) url: Option<&'a str>,
    /// None if the tab is too long.
    pub(super) lines: Option<&'a str>,
}

/// Shows `visit` every kept tab, in the order of their sources and ids.
pub(super) fn for_each(
    db: &Connection,
    mut visit: impl FnMut(KeptId, &Packed) -> Result<()>,
) -> Result<()> {
    let mut select = db.prepare_cached("SELECT id, tabs FROM search_blocks ORDER BY id")?;
    let mut rows = select.query([])?;
    while let Some(row) = rows.next()? {
        let block: i64 = row.get(0)?;
        let fresh;
        let bytes = match row.get_ref(1)?.as_blob_or_null().map_err(rusqlite::Error::from)? {
            Some(bytes) => bytes,
            // Another program has written to it since our last commit.
            None => {
                let Some(bytes) = pack(db, block)? else { continue };
                fresh = bytes;
                &fresh
            }
        };
        for tab in &postcard::from_bytes::<Vec<Packed>>(bytes)? {
            visit(KeptId { source: source_of(block), item: tab.item }, tab)?;
        }
    }
    Ok(())
}

/// Writes the blocks that the triggers have emptied.
pub(crate) fn pack_changed_blocks(db: &Connection) -> Result<()> {
    let sql = "SELECT id FROM search_blocks INDEXED BY search_blocks_to_pack WHERE tabs IS NULL";
    let blocks: Vec<i64> = db
        .prepare_cached(sql)?
        .query_map([], |row| row.get(0))?
        .collect::<rusqlite::Result<_>>()?;
    for block in blocks {
        match pack(db, block)? {
            Some(tabs) => db
                .prepare_cached("UPDATE search_blocks SET tabs = ? WHERE id = ?")?
                .execute(params![tabs, block])?,
            None => {
                db.prepare_cached("DELETE FROM search_blocks WHERE id = ?")?.execute([block])?
            }
        };
    }
    Ok(())
}

/// The block's tabs as they are now, if it has any.
fn pack(db: &Connection, block: i64) -> Result<Option<Vec<u8>>> {
    let source = source_of(block);
    let (columns, tables) = match source {
        STASHED => ("stash, at", "stashed_tabs AS t JOIN stashed_times ON item = t.id"),
        CLOSED => {
            ("operation, started_at", "closed_tabs AS t JOIN operations AS o ON operation = o.id")
        }
        _ => ("session, closed_at", "saved_tabs AS t"),
    };
    let sql = format!(
        "SELECT {}, t.id, {columns}, octet_length(url) + octet_length(title) FROM {tables} \
         WHERE t.id >= ?1 AND t.id < ?1 + (1 << {BLOCK_SHIFT}) ORDER BY t.id",
        text_columns(source)
    );
    let first = (block & ((1 << SOURCE_SHIFT) - 1)) << BLOCK_SHIFT;
    let fold = |row: &Row| {
        let is_short = row.get::<_, u32>(7)? as usize <= MAX_PACKED_BYTES;
        let text = is_short.then(|| tab_in(row)).transpose()?.map(|tab| (tab.lines(), tab.url));
        let packed = Packed {
            item: row.get(4)?,
            owner: row.get(5)?,
            at: row.get(6)?,
            url: None,
            lines: None,
        };
        Ok((packed, text))
    };
    let folded: Vec<_> =
        db.prepare_cached(&sql)?.query_map([first], fold)?.collect::<rusqlite::Result<_>>()?;
    let tabs = folded.iter().map(|(packed, text)| match text {
        Some((lines, url)) => Packed {
            url: Some(url.as_str()).filter(|url| *url != Folded::from_lines(lines).url),
            lines: Some(lines),
            ..*packed
        },
        None => *packed,
    });
    let tabs: Vec<Packed> = tabs.collect();
    Ok((!tabs.is_empty()).then(|| postcard::to_allocvec(&tabs)).transpose()?)
}

pub(super) fn read_tab(db: &Connection, id: KeptId) -> Result<Option<KeptTab>> {
    let table = match id.source {
        STASHED => "stashed_tabs",
        CLOSED => "closed_tabs",
        _ => "saved_tabs",
    };
    let sql = format!("SELECT {} FROM {table} WHERE id = ?", text_columns(id.source));
    Ok(db.prepare_cached(&sql)?.query_row([id.item], tab_in).optional()?)
}

fn source_of(block: i64) -> u8 {
    (block >> SOURCE_SHIFT) as u8
}

/// What [`tab_in`] reads.
fn text_columns(source: u8) -> &'static str {
    match source {
        STASHED => "url, title, group_style, note",
        _ => "url, title, group_style, NULL",
    }
}

fn tab_in(row: &Row) -> rusqlite::Result<KeptTab> {
    // Every commit comes through here, so an unreadable style must not fail it.
    let style = row.get_ref(2)?.as_str_or_null()?;
    let style = style.and_then(|json| serde_json::from_str::<GroupStyle>(json).ok());
    let group = style.map(|style| style.title).filter(|title| !title.is_empty());
    Ok(KeptTab { url: row.get(0)?, title: row.get(1)?, group, note: row.get(3)? })
}
