//! The folded text of every kept tab, for a search to read through.
//!
//! It is a plain table and no full-text index. A word matches inside another and may be one letter
//! long, and every match is counted and ranked, so the slowest searches read each row either way.

mod blocks;

use std::collections::BTreeMap;

use agentic_tabs_protocol::folding::{fold, searchable};
pub(crate) use blocks::pack_changed_blocks;
use blocks::{CLOSED, STASHED, read_tab};
use rusqlite::{Connection, Row};

use crate::{OperationId, Result, Store};

/// Names a kept tab for the length of one [`Store::search`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct KeptId {
    source: u8,
    item: i64,
}

/// Why a tab is kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// It is in a stash.
    Stashed {
        /// The stash's index in [`KeptTabs::stashes`].
        stash: usize,
        /// The tab's number in it, from 1.
        item: usize,
    },
    /// An operation closed it.
    Operation(OperationId),
    /// The person closed it, alone or with the other tabs of this saved session.
    ByHand(Option<i64>),
    /// It was open when this session was last saved.
    Session(i64),
}

/// A stash, as far as a search needs it.
#[derive(Clone, Debug)]
pub struct KeptStash {
    id: i64,
    /// Its name.
    pub name: String,
    /// What someone wrote about it.
    pub note: Option<String>,
}

/// A kept tab as it was written.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct KeptTab {
    /// Its URL.
    pub url: String,
    /// Its title.
    pub title: String,
    /// The title of the group that it was in.
    pub group: Option<String>,
    /// What someone wrote about it.
    pub note: Option<String>,
}

/// What a tab is found by.
#[derive(Clone, Copy, Debug)]
pub struct Folded<'a> {
    /// Its title.
    pub title: &'a str,
    /// Its URL, percent-decoded.
    pub url: &'a str,
    /// Its group's title and its note.
    pub labels: &'a str,
    /// All three, a line each.
    pub lines: &'a str,
}

/// A kept tab as a search meets it.
#[derive(Clone, Copy, Debug)]
pub struct KeptRow<'a> {
    /// What [`KeptTabs::tab`] takes.
    pub id: KeptId,
    /// Why it is kept.
    pub origin: Origin,
    /// When it was stashed or closed, or its session was last saved.
    pub at: i64,
    /// Its URL as it was written.
    pub url: &'a str,
    /// What it is found by.
    pub text: Folded<'a>,
}

/// The kept tabs, which no other use of the store changes meanwhile.
pub struct KeptTabs<'a> {
    db: &'a Connection,
    /// Newest first.
    pub stashes: Vec<KeptStash>,
}

impl Store {
    /// Lends `work` the stashed, closed and saved tabs. It must not use the store itself.
    pub fn search<T>(&self, work: impl FnOnce(&KeptTabs) -> Result<T>) -> Result<T> {
        self.read(|db| {
            let sql = "SELECT id, name, note FROM stashes ORDER BY saved_at DESC, id DESC";
            let stash =
                |row: &Row| Ok(KeptStash { id: row.get(0)?, name: row.get(1)?, note: row.get(2)? });
            let stashes = db.prepare_cached(sql)?.query_and_then([], stash)?.collect::<Result<_>>();
            work(&KeptTabs { db, stashes: stashes? })
        })
    }
}

impl KeptTabs<'_> {
    /// Shows `visit` every kept tab: the stashed ones first, in the order in which they were added.
    pub fn scan(&self, mut visit: impl FnMut(KeptRow)) -> Result<()> {
        let stashes: BTreeMap<i64, usize> = self.stashes.iter().map(|it| it.id).zip(0..).collect();
        let mut counts = vec![0; self.stashes.len()];
        let saved_at: BTreeMap<i64, i64> = self
            .db
            .prepare_cached("SELECT id, at_ms / 1000 FROM saved_sessions")?
            .query_map([], |row| Ok((row.get(0)?, row.get(1)?)))?
            .collect::<rusqlite::Result<_>>()?;

        blocks::for_each(self.db, |id, packed| {
            let (origin, at) = match (id.source, packed.owner, packed.at) {
                (STASHED, Some(owner), Some(at)) => {
                    let Some(&stash) = stashes.get(&owner) else { return Ok(()) };
                    counts[stash] += 1;
                    (Origin::Stashed { stash, item: counts[stash] }, at)
                }
                (CLOSED, Some(owner), Some(at)) => {
                    (Origin::Operation(OperationId(owner as u32)), at)
                }
                (_, session, Some(at)) => (Origin::ByHand(session), at),
                (_, Some(session), None) => {
                    (Origin::Session(session), saved_at.get(&session).copied().unwrap_or_default())
                }
                (_, None, None) => return Ok(()),
            };
            let mut show = |url: Option<&str>, lines: &str| {
                let text = Folded::from_lines(lines);
                visit(KeptRow { id, origin, at, url: url.unwrap_or(text.url), text });
            };
            match packed.lines {
                Some(lines) => show(packed.url, lines),
                None => self.tab(id)?.iter().for_each(|tab| show(Some(&tab.url), &tab.lines())),
            }
            Ok(())
        })
    }

    /// The tab that `id` names, unless another program has just deleted it.
    pub fn tab(&self, id: KeptId) -> Result<Option<KeptTab>> {
        read_tab(self.db, id)
    }
}

impl KeptTab {
    /// Its text, for [`Folded::from_lines`].
    pub fn lines(&self) -> String {
        let (title, url) = searchable(&self.title, &self.url);
        let labels: Vec<String> = self.group.iter().chain(&self.note).map(|it| fold(it)).collect();
        [title, url, labels.join(" ")].map(|line| line.replace('\n', " ")).join("\n")
    }
}

impl<'a> Folded<'a> {
    /// Reads what [`KeptTab::lines`] gives.
    pub fn from_lines(lines: &'a str) -> Self {
        // A search does this for every row, and `split_once` is slower.
        let first_line = |text: &'a str| match memchr::memchr(b'\n', text.as_bytes()) {
            Some(end) => (&text[..end], &text[end + 1..]),
            None => (text, ""),
        };
        let (title, rest) = first_line(lines);
        let (url, labels) = first_line(rest);
        Self { title, url, labels, lines }
    }
}
