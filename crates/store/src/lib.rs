//! Internal to Agentic Tabs: its items may change in any release.
//!
//! Everything that outlives the hub, in one SQLite file.
//!
//! Times are seconds since 1970, or milliseconds where the name says so. They are passed in; the crate reads no clock.

mod audit;
mod browsers;
mod deletions;
mod events;
mod journal;
mod json;
mod lineage;
mod map;
mod monitors;
mod open;
mod projects;
mod recording;
mod scripts;
mod search;
mod sessions;
mod signals;
mod stash_changes;
mod stash_place;
mod stashes;

use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

pub use audit::AuditEntry;
pub use browsers::KnownBrowser;
use deletions::HOLDS_DELETED;
pub use deletions::{Deletion, NewDeletion, StashLabel};
pub use events::{Event, EventFilter};
use journal::ASKED_FOR;
pub use journal::{AUTO_FILE, Entry, NewEntry, OperationId, State};
pub use lineage::Evidence;
pub use map::{App, EntryId, Flow, MapEntry, Saved, Subject, Trust};
pub use monitors::{Monitor, Runs};
pub use projects::{Definition, Edit, ProjectId, ProjectPage};
use rusqlite::{Connection, Transaction, TransactionBehavior};
pub use scripts::Script;
pub use search::{Folded, KeptId, KeptRow, KeptStash, KeptTab, KeptTabs, Origin};
pub use sessions::{SavedSession, SavedTab, SessionId, SessionKind};
pub use signals::Signal;
pub use stash_changes::{ChangeCause, StashChange, StashEdit};
pub use stash_place::{Fingerprint, Gap, Neighbour, Place};
pub use stashes::{ItemId, Stash, StashItem, StashedTab};

/// A clock can jump, so this many operations stay whatever their dates.
const KEPT_OPERATIONS: u32 = 50;

/// The database. It opens on first use and tries again after a failure, so the hub can run, read,
/// and say what is wrong while the disk is full or read-only.
pub struct Store {
    path: PathBuf,
    inner: Mutex<Inner>,
}

#[derive(Default)]
struct Inner {
    connection: Option<Connection>,
    /// Serves reads while the file cannot be opened for writing.
    copy: Option<Connection>,
    set_aside: Option<PathBuf>,
    unwritten: Vec<journal::Ending>,
    /// Another reader kept the write-ahead log from being emptied after an erasure.
    log_holds_erased: bool,
}

/// The files in which erased data may remain.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Leftovers {
    /// The write-ahead log, if another program kept it from being emptied.
    pub log: Option<PathBuf>,
    /// Damaged databases that were set aside. They may hold the only copy of a stash, so they stay.
    pub damaged: Vec<PathBuf>,
}

/// Why the database could not be used.
#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    /// SQLite failed.
    #[error(transparent)]
    Sqlite(#[from] rusqlite::Error),
    /// A stored value could not be read.
    #[error("a stored record is unreadable: {0}")]
    Record(#[from] serde_json::Error),
    /// The text that a search reads could not be packed or unpacked.
    #[error("the text of kept tabs is unreadable: {0}")]
    SearchText(#[from] postcard::Error),
    /// A damaged file could not be moved away.
    #[error("it is damaged and could not be set aside: {0}")]
    SetAside(#[from] std::io::Error),
    /// A later release wrote the file.
    #[error("it has format {0}, from a newer Agentic Tabs, and was left untouched")]
    Newer(u32),
}

type Result<T> = std::result::Result<T, StoreError>;

impl Store {
    /// The database in the file at `path`, or in memory for `:memory:`.
    pub fn at(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into(), inner: Mutex::default() }
    }

    /// Where the database is.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Where a damaged database was moved to, the first time that this is asked.
    pub fn take_set_aside(&self) -> Option<PathBuf> {
        self.inner().set_aside.take()
    }

    /// Closes the file, until the next use.
    pub fn close(&self) {
        self.inner().connection = None;
    }

    /// Fails if the file cannot be opened for writing.
    pub fn check(&self) -> Result<()> {
        self.with(|_| Ok(()))
    }

    fn inner(&self) -> MutexGuard<'_, Inner> {
        self.inner.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn with<T>(&self, work: impl FnOnce(&mut Connection) -> Result<T>) -> Result<T> {
        self.inner().with(&self.path, work)
    }

    fn read<T>(&self, work: impl FnOnce(&mut Connection) -> Result<T>) -> Result<T> {
        let mut inner = self.inner();
        let Err(error) = inner.with(&self.path, |_| Ok(())) else {
            return inner.with(&self.path, work);
        };
        let copy = inner.copy.take().map_or_else(|| open::copy(&self.path), Ok);
        work(inner.copy.insert(copy.map_err(|_| error)?))
    }

    /// Runs `work` in a transaction that has reached the disk when this returns.
    fn commit<T>(&self, work: impl FnOnce(&Transaction) -> Result<T>) -> Result<T> {
        let mut inner = self.inner();
        let unwritten = inner.unwritten.clone();
        let value = inner.with(&self.path, |connection| {
            connection.pragma_update(None, "synchronous", "FULL")?;
            let transaction =
                connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
            unwritten.iter().try_for_each(|ending| ending.write(&transaction))?;
            let value = work(&transaction)?;
            search::pack_changed_blocks(&transaction)?;
            transaction.commit()?;
            connection.pragma_update(None, "synchronous", "NORMAL")?;
            Ok(value)
        })?;
        inner.unwritten.clear();
        Ok(value)
    }

    fn rows<T>(
        &self,
        sql: &str,
        params: impl rusqlite::Params,
        read: impl FnMut(&rusqlite::Row) -> Result<T>,
    ) -> Result<Vec<T>> {
        self.read(|connection| {
            connection.prepare_cached(sql)?.query_and_then(params, read)?.collect()
        })
    }

    /// Erases the journal and the audit log from before `time`, except for the latest operations
    /// and for what was deleted from stashes.
    pub fn forget_before(&self, time: i64) -> Result<usize> {
        self.forget_history(time, KEPT_OPERATIONS, HOLDS_DELETED)
    }

    /// Erases the journal and the audit log, and returns how many operations went.
    pub fn forget_all(&self) -> Result<usize> {
        self.forget_history(i64::MAX, 0, "FALSE")
    }

    fn forget_history(&self, time: i64, kept: u32, spared: &str) -> Result<usize> {
        let operations = self.commit(|db| {
            db.execute("DELETE FROM audit WHERE at < ?", [time])?;
            let operations = db.execute(
                &format!(
                    "DELETE FROM operations WHERE started_at < ? AND state != 'running' AND id NOT IN \
                     (SELECT id FROM operations WHERE state != 'empty' AND {ASKED_FOR} \
                     ORDER BY id DESC LIMIT ?) AND NOT {spared}"
                ),
                [time, kept.into()],
            )?;
            db.execute(
                "DELETE FROM successors \
                 WHERE at < ?1 AND at < (SELECT coalesce(min(started_at), ?1) FROM operations \
                 WHERE browser != '')",
                [time],
            )?;
            stashes::forget_empty_stashes(db)?;
            Ok(operations)
        })?;
        self.empty_log()?;
        Ok(operations)
    }

    /// `secure_delete` zeroes deleted rows, but their old pages linger in the write-ahead log.
    fn empty_log(&self) -> Result<()> {
        let sql = "PRAGMA wal_checkpoint(TRUNCATE)";
        let is_blocked = self.with(|db| Ok(db.query_row(sql, [], |row| row.get(0))?))?;
        self.inner().log_holds_erased = is_blocked;
        Ok(())
    }

    /// Where data that was erased may still be read.
    pub fn leftovers(&self) -> Leftovers {
        Leftovers {
            log: self.inner().log_holds_erased.then(|| open::suffixed(&self.path, "-wal")),
            damaged: open::damaged_copies(&self.path),
        }
    }
}

impl Inner {
    fn with<T>(
        &mut self,
        path: &Path,
        work: impl FnOnce(&mut Connection) -> Result<T>,
    ) -> Result<T> {
        let mut connection = match self.connection.take() {
            Some(connection) => connection,
            None => open::open(path, &mut self.set_aside)?,
        };
        self.copy = None;
        let result = work(&mut connection);
        // After damage, the next use opens the file again and so sets it aside.
        if !result.as_ref().is_err_and(open::is_damage) {
            self.connection = Some(connection);
        }
        result
    }
}
