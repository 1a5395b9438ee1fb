//! Monitors, each with the reading that the next one is compared with.

use rusqlite::{OptionalExtension, params};

use crate::{Event, Result, Store, events};

/// A watched page.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Monitor {
    /// Changes when the slug is registered again.
    pub id: i64,
    /// Its name, unique apart from ASCII letter case.
    pub slug: String,
    /// The client whose permissions it runs under.
    pub owner: String,
    /// The id of the browser profile that it runs in.
    pub browser: String,
    /// The page.
    pub url: String,
    /// The part of the page.
    pub selector: Option<String>,
    /// Code whose value is watched in place of the text.
    pub script: Option<String>,
    /// Patterns of text that makes no change. None holds a line break.
    pub ignore: Vec<String>,
    /// Only new lines make a change.
    pub added_only: bool,
    /// It observes an open tab, and opens none.
    pub realtime: bool,
    /// Seconds between runs.
    pub interval: i64,
    /// Whether it is switched on.
    pub active: bool,
    /// How its runs have gone.
    pub runs: Runs,
}

/// How a monitor's runs have gone.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Runs {
    /// When it last looked at the page.
    pub last: Option<i64>,
    /// When it is due.
    pub next: i64,
    /// How many runs in a row have failed.
    pub failures: u32,
    /// Why the last run gave no reading.
    pub error: Option<String>,
}

impl Monitor {
    /// The stream of its events.
    pub fn stream(&self) -> String {
        format!("monitor {}", self.slug.to_ascii_lowercase())
    }
}

impl Store {
    /// Adds a monitor in place of any with its slug, and returns its id.
    pub fn put_monitor(&self, monitor: &Monitor) -> Result<i64> {
        let Monitor { slug, owner, browser, url, selector, script, realtime, interval, .. } =
            monitor;
        let (next, ignored, added_only) =
            (monitor.runs.next, monitor.ignore.join("\n"), monitor.added_only);
        self.commit(|db| {
            db.execute(
                "REPLACE INTO monitors (slug, owner, browser, url, selector, script, realtime, \
                 interval, next_run, ignored, added_only) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                params![
                    slug, owner, browser, url, selector, script, realtime, interval, next, ignored,
                    added_only
                ],
            )?;
            Ok(db.last_insert_rowid())
        })
    }

    /// Every monitor, by slug.
    pub fn monitors(&self) -> Result<Vec<Monitor>> {
        let sql = "SELECT id, slug, owner, browser, url, selector, script, realtime, interval, \
                   active, last_run, next_run, failures, error, ignored, added_only \
                   FROM monitors ORDER BY slug";
        self.rows(sql, [], |row| {
            Ok(Monitor {
                id: row.get(0)?,
                slug: row.get(1)?,
                owner: row.get(2)?,
                browser: row.get(3)?,
                url: row.get(4)?,
                selector: row.get(5)?,
                script: row.get(6)?,
                ignore: row.get::<_, String>(14)?.lines().map(str::to_owned).collect(),
                added_only: row.get(15)?,
                realtime: row.get(7)?,
                interval: row.get(8)?,
                active: row.get(9)?,
                runs: Runs {
                    last: row.get(10)?,
                    next: row.get(11)?,
                    failures: row.get(12)?,
                    error: row.get(13)?,
                },
            })
        })
    }

    /// The reading that a monitor last reported, or began with.
    pub fn baseline(&self, id: i64) -> Result<Option<String>> {
        let sql = "SELECT baseline FROM monitors WHERE id = ?";
        self.with(|db| Ok(db.query_row(sql, [id], |row| row.get(0)).optional()?.flatten()))
    }

    /// Saves a run: the monitor's `runs`, a new baseline and an event. They go in one transaction,
    /// so a crash can neither lose a change nor report it twice.
    pub fn save_run(
        &self,
        monitor: &Monitor,
        baseline: Option<&str>,
        event: Option<&Event>,
    ) -> Result<()> {
        let Runs { last, next, failures, error } = &monitor.runs;
        let sql = "UPDATE monitors SET last_run = ?, next_run = ?, failures = ?, error = ?, \
                   baseline = coalesce(?, baseline) WHERE id = ? AND active";
        let values = params![last, next, failures, error, baseline, monitor.id];
        let Some(event) = event else {
            return self.with(|db| Ok(db.execute(sql, values).map(drop)?));
        };
        self.commit(|db| match db.execute(sql, values)? {
            0 => Ok(()),
            _ => events::insert(db, &monitor.stream(), event),
        })
    }

    /// Switches a monitor on, due at once, or off. Returns whether there is one.
    pub fn switch_monitor(&self, slug: &str, active: bool, now: i64) -> Result<bool> {
        let sql = "UPDATE monitors SET active = ?, next_run = ? WHERE slug = ?";
        self.commit(|db| Ok(db.execute(sql, params![active, now, slug])? > 0))
    }

    /// Erases a monitor, but not its events. Returns whether there was one.
    pub fn delete_monitor(&self, slug: &str) -> Result<bool> {
        let erased =
            self.commit(|db| Ok(db.execute("DELETE FROM monitors WHERE slug = ?", [slug])?))?;
        self.empty_log().map(|()| erased > 0)
    }
}
