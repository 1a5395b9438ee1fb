//! Opens the database: checks it, migrates it, and recovers from a dead hub.

#[cfg(test)]
#[cfg(unix)]
mod killed;

use std::path::{Path, PathBuf};
use std::time::Duration;

use rusqlite::backup::{Backup, StepResult};
use rusqlite::config::DbConfig;
use rusqlite::{Connection, ErrorCode, OpenFlags, ffi};

use crate::{Result, StoreError, search};

/// Script `n` takes format `n` to `n + 1`. A released script never changes.
const MIGRATIONS: &[&str] = &[
    include_str!("../migrations/1.sql"),
    include_str!("../migrations/2.sql"),
    include_str!("../migrations/3.sql"),
    include_str!("../migrations/4.sql"),
    include_str!("../migrations/5.sql"),
    include_str!("../migrations/6.sql"),
    include_str!("../migrations/7.sql"),
    include_str!("../migrations/8.sql"),
    include_str!("../migrations/9.sql"),
];

pub(crate) fn open(path: &Path, set_aside: &mut Option<PathBuf>) -> Result<Connection> {
    match open_with(path, MIGRATIONS) {
        Err(error) if is_damage(&error) => {
            *set_aside = Some(move_aside(path)?);
            open_with(path, MIGRATIONS)
        }
        opened => opened,
    }
}

pub(crate) fn is_damage(error: &StoreError) -> bool {
    let StoreError::Sqlite(error) = error else { return false };
    matches!(error.sqlite_error_code(), Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase))
}

fn open_with(path: &Path, migrations: &[&str]) -> Result<Connection> {
    prepare(Connection::open(path)?, migrations)
}

/// The database in memory, for reading a file that cannot be written.
pub(crate) fn copy(path: &Path) -> Result<Connection> {
    let mut copy = Connection::open_in_memory()?;
    if path.exists() {
        // Without a log to replay, the file can be read with no index created beside it.
        let has_log = suffixed(path, "-wal").metadata().is_ok_and(|log| log.len() > 0);
        let name = path.to_string_lossy();
        let name = percent_encoding::utf8_percent_encode(&name, percent_encoding::NON_ALPHANUMERIC);
        let uri = format!("file:{name}?immutable={}", !has_log);
        let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI;
        let file = Connection::open_with_flags(uri, flags)?;
        if Backup::new(&file, &mut copy)?.step(-1)? != StepResult::Done {
            return Err(
                rusqlite::Error::SqliteFailure(ffi::Error::new(ffi::SQLITE_BUSY), None).into()
            );
        }
    }
    prepare(copy, MIGRATIONS)
}

fn prepare(mut db: Connection, migrations: &[&str]) -> Result<Connection> {
    db.busy_timeout(Duration::from_secs(2))?;
    // Closing would otherwise fold the log into a file that we have decided not to touch.
    db.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
    let format: u32 = db.pragma_query_value(None, "user_version", |row| row.get(0))?;
    let pending = migrations.get(format as usize..).ok_or(StoreError::Newer(format))?;
    let verdict: String = db.query_row("PRAGMA quick_check(1)", [], |row| row.get(0))?;
    if verdict != "ok" {
        return Err(rusqlite::Error::SqliteFailure(
            ffi::Error::new(ffi::SQLITE_CORRUPT),
            Some(verdict),
        )
        .into());
    }
    db.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, false)?;
    // On macOS, a plain sync leaves the data in the drive's cache.
    db.execute_batch(
        "PRAGMA journal_mode = WAL; PRAGMA secure_delete = ON; PRAGMA foreign_keys = ON;
         PRAGMA fullfsync = ON",
    )?;

    let transaction = db.transaction()?;
    for (script, format) in pending.iter().zip(format + 1..) {
        transaction.execute_batch(script)?;
        transaction.pragma_update(None, "user_version", format)?;
    }
    transaction
        .execute("UPDATE operations SET state = 'interrupted' WHERE state = 'running'", [])?;
    search::pack_changed_blocks(&transaction)?;
    transaction.commit()?;
    db.pragma_update(None, "synchronous", "NORMAL")?;
    Ok(db)
}

pub(crate) fn suffixed(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    PathBuf::from(name)
}

/// The files that `move_aside` has left beside the database.
pub(crate) fn damaged_copies(path: &Path) -> Vec<PathBuf> {
    let prefix = format!("{}.damaged-", path.file_name().unwrap_or_default().display());
    let files =
        path.parent().and_then(|folder| folder.read_dir().ok()).into_iter().flatten().flatten();
    let copies = files.filter(|file| file.file_name().to_string_lossy().starts_with(&prefix));
    let mut copies: Vec<PathBuf> = copies.map(|file| file.path()).collect();
    copies.sort();
    copies
}

/// Renames the file and its log to a name that no earlier damaged copy has.
fn move_aside(path: &Path) -> Result<PathBuf> {
    let mut number = 1;
    let aside = loop {
        let aside = suffixed(path, &format!(".damaged-{number}"));
        if !aside.exists() {
            break aside;
        }
        number += 1;
    };
    for suffix in ["-wal", "-shm", ""] {
        if suffixed(path, suffix).exists() {
            std::fs::rename(suffixed(path, suffix), suffixed(&aside, suffix))?;
        }
    }
    Ok(aside)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failing_migration_leaves_the_old_format_whole() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("db");
        drop(open_with(&path, MIGRATIONS).unwrap());
        let format = |db: &Connection| {
            db.pragma_query_value(None, "user_version", |row| row.get::<_, u32>(0))
        };

        let broken = [MIGRATIONS, &["DROP TABLE audit; SELECT nonsense"]].concat();
        assert!(open_with(&path, &broken).is_err());
        let db = open_with(&path, MIGRATIONS).unwrap();
        assert_eq!(format(&db).unwrap() as usize, MIGRATIONS.len());
        db.prepare("SELECT * FROM audit").unwrap();

        let next = [MIGRATIONS, &["ALTER TABLE audit ADD note TEXT"]].concat();
        let db = open_with(&path, &next).unwrap();
        assert_eq!(format(&db).unwrap() as usize, next.len());
        db.prepare("SELECT note FROM audit").unwrap();
    }

    #[test]
    fn a_sync_reaches_the_disk_on_macos() {
        let folder = tempfile::tempdir().unwrap();
        let db = open_with(&folder.path().join("db"), MIGRATIONS).unwrap();
        assert!(db.pragma_query_value(None, "fullfsync", |row| row.get::<_, bool>(0)).unwrap());
    }

    #[test]
    fn every_format_has_a_sample() {
        for format in 1..=MIGRATIONS.len() {
            let sample = format!("{}/tests/samples/{format}.sql", env!("CARGO_MANIFEST_DIR"));
            assert!(Path::new(&sample).exists(), "{sample} is missing");
        }
    }
}
