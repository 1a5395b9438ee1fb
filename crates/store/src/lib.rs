//! Everything that outlives the hub, in one SQLite file.
//!
//! Times are seconds since 1970 and are passed in; the crate reads no clock.

mod audit;
mod browsers;
mod events;
mod journal;
mod map;
mod monitors;
mod open;
mod scripts;
mod signals;
mod stashes;

use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

pub use audit::AuditEntry;
pub use browsers::KnownBrowser;
pub use events::{Event, EventFilter};
pub use journal::{Entry, NewEntry, OperationId, State};
pub use map::{App, EntryId, Flow, MapEntry, Saved, Subject, Trust};
pub use monitors::{Monitor, Runs};
use rusqlite::{Connection, Transaction, TransactionBehavior};
pub use scripts::Script;
pub use signals::Signal;
pub use stashes::{Stash, StashedTab};

/// The database. It opens on first use and tries again after a failure, so the hub can run, and
/// say what is wrong, while the disk is full or read-only.
pub struct Store {
    path: PathBuf,
    inner: Mutex<Inner>,
}

#[derive(Default)]
struct Inner {
    connection: Option<Connection>,
    set_aside: Option<PathBuf>,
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
    pub fn path(&self) -> &std::path::Path {
        &self.path
    }

    /// Where a damaged database was moved to, the first time that this is asked.
    pub fn take_set_aside(&self) -> Option<PathBuf> {
        self.inner.lock().unwrap_or_else(PoisonError::into_inner).set_aside.take()
    }

    fn with<T>(&self, work: impl FnOnce(&mut Connection) -> Result<T>) -> Result<T> {
        let inner = &mut *self.inner.lock().unwrap_or_else(PoisonError::into_inner);
        let mut connection = match inner.connection.take() {
            Some(connection) => connection,
            None => open::open(&self.path, &mut inner.set_aside)?,
        };
        let result = work(&mut connection);
        // After damage, the next use opens the file again and so sets it aside.
        if !result.as_ref().is_err_and(open::is_damage) {
            inner.connection = Some(connection);
        }
        result
    }

    /// Runs `work` in a transaction that has reached the disk when this returns.
    fn commit<T>(&self, work: impl FnOnce(&Transaction) -> Result<T>) -> Result<T> {
        self.with(|connection| {
            connection.pragma_update(None, "synchronous", "FULL")?;
            let transaction =
                connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
            let value = work(&transaction)?;
            transaction.commit()?;
            connection.pragma_update(None, "synchronous", "NORMAL")?;
            Ok(value)
        })
    }

    fn rows<T>(
        &self,
        sql: &str,
        params: impl rusqlite::Params,
        read: impl FnMut(&rusqlite::Row) -> Result<T>,
    ) -> Result<Vec<T>> {
        self.with(|connection| {
            connection.prepare_cached(sql)?.query_and_then(params, read)?.collect()
        })
    }

    /// Erases the journal and the audit log from before `time`, from the file and its log too.
    /// Returns how many operations went.
    pub fn forget_before(&self, time: i64) -> Result<usize> {
        let operations = self.commit(|db| {
            db.execute("DELETE FROM successors WHERE at < ?", [time])?;
            db.execute("DELETE FROM audit WHERE at < ?", [time])?;
            Ok(db.execute(
                "DELETE FROM operations WHERE started_at < ? AND state != 'running'",
                [time],
            )?)
        })?;
        self.scrub()?;
        Ok(operations)
    }

    /// `secure_delete` zeroes deleted rows, but their old pages linger in the write-ahead log.
    fn scrub(&self) -> Result<()> {
        self.with(|db| Ok(db.query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |_| Ok(()))?))
    }
}
