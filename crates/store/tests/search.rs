//! The text that a search reads: that it follows every write, and leaves with what is erased.

#![expect(clippy::unwrap_used, reason = "a test's helpers may panic as the test does")]

use std::fs;
use std::path::Path;

use agentic_tabs_planner::{Record, RecordDetails, Snapshot, Tab, TabId, Window};
use agentic_tabs_store::{
    ChangeCause, Deletion, NewDeletion, NewEntry, OperationId, Origin, StashEdit, StashItem,
    StashedTab, State, Store,
};
use rusqlite::Connection;

/// Each kept tab's origin, time and folded text.
fn kept(store: &Store) -> Vec<(Origin, i64, String)> {
    let mut rows = Vec::new();
    let scanned = store.search(|kept| {
        kept.scan(|row| {
            let text = [row.text.title, row.text.url, row.text.labels].join("|");
            rows.push((row.origin, row.at, text));
        })
    });
    scanned.unwrap();
    rows
}

fn page(title: &str) -> StashedTab {
    StashedTab { url: "https://a.test/".into(), title: title.into(), ..StashedTab::default() }
}

/// The record of closing tabs with these titles, numbered from 1.
fn closing(titles: &[String]) -> Record {
    let tab = |(id, title): (u32, &String)| Tab {
        id: TabId(id),
        url: format!("https://a.test/{id}"),
        title: title.clone(),
        ..Tab::default()
    };
    let window = Window { tabs: (1..).zip(titles).map(tab).collect(), ..Window::default() };
    let closed = window.tabs.iter().map(|tab| tab.id).collect();
    Record { before: Snapshot { windows: vec![window] }, closed, ..Record::default() }
}

fn journal(store: &Store, record: &Record, started_at: i64) -> OperationId {
    let entry = NewEntry {
        browser: "b",
        session: "s",
        client: "c",
        command: "x",
        started_at,
        undo_of: None,
        first_of_call: None,
    };
    let id = store.begin(&entry, record, &RecordDetails::default()).unwrap();
    store.end(id, State::Done, None).unwrap();
    id
}

fn holds(folder: &Path, text: &str) -> bool {
    let mut files = fs::read_dir(folder).unwrap().map(|it| fs::read(it.unwrap().path()).unwrap());
    files.any(|bytes| String::from_utf8_lossy(&bytes).contains(text))
}

/// The sample of `format` in a new file, changed by `sql`.
fn sample(folder: &Path, format: u32, sql: &str) -> Store {
    let read = |path: String| {
        fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(path)).unwrap()
    };
    let schema: String = (1..=format).map(|n| read(format!("migrations/{n}.sql"))).collect();
    let rows = read(format!("tests/samples/{format}.sql"));
    let script = format!("{schema} {rows} {sql}; PRAGMA user_version = {format}");
    Connection::open(folder.join("db")).unwrap().execute_batch(&script).unwrap();
    Store::at(folder.join("db"))
}

#[test]
fn what_an_older_database_holds_is_searched() {
    for format in 1..=8 {
        let folder = tempfile::tempdir().unwrap();
        let note = if format < 4 { "" } else { " receipts" };
        let stashed = format!("cafe|https://a.test/|taxes{note}");
        let mut expected = vec![
            (Origin::Stashed { stash: 0, item: 1 }, 1798000000, stashed),
            (Origin::Operation(OperationId(1)), 1798000000, "tax|https://gov.test/|taxes".into()),
        ];
        if format >= 7 {
            expected.extend([
                (Origin::Session(1), 1798000009, "tax|https://gov.test/|taxes".into()),
                (Origin::ByHand(Some(2)), 1798000005, "timetable|https://trains.test/|".into()),
                (Origin::ByHand(None), 1798000007, "octopus minds|https://news.test/|".into()),
            ]);
        }
        assert_eq!(kept(&sample(folder.path(), format, "")), expected, "format {format}");
    }
}

#[test]
fn an_unreadable_record_does_not_stop_the_migration() {
    let folder = tempfile::tempdir().unwrap();
    let store = sample(folder.path(), 6, "UPDATE operations SET record = '{\"before\":'");
    assert_eq!(kept(&store).len(), 1);
}

#[test]
fn an_item_keeps_its_own_time_and_its_number_follows_the_stash() {
    let store = Store::at(":memory:");
    store.stash("Later", &[page("One"), page("Two")], 10).unwrap();
    store.stash("Later", &[page("Three\nLINES")], 20).unwrap();
    let items = store.stash_items("Later").unwrap();
    let noted = StashItem { note: Some("Für Mai".into()), ..items[1].1.clone() };
    let filed_by = Some(journal(&store, &Record::default(), 30));
    let edits = [
        StashEdit::Remove(items[0].0),
        StashEdit::Set(items[1].0, noted),
        StashEdit::Set(items[2].0, StashItem { filed_by, ..items[2].1.clone() }),
    ];
    store.edit_stash("Later", edits.map(|it| (it, ChangeCause::Asked)).into(), None, None).unwrap();
    assert_eq!(
        kept(&store),
        [
            (Origin::Stashed { stash: 0, item: 1 }, 10, "two|https://a.test/|fur mai".into()),
            (Origin::Stashed { stash: 0, item: 2 }, 30, "three lines|https://a.test/|".into()),
        ]
    );
}

#[test]
fn tabs_of_any_length_keep_their_order_across_blocks() {
    let store = Store::at(":memory:");
    let mut tabs: Vec<StashedTab> = (0..200).map(|n| page(&format!("Page {n}"))).collect();
    tabs[64].url += &"LONG".repeat(5000);
    store.stash("Later", &tabs, 1).unwrap();
    let first_block = store.stash_items("Later").unwrap().into_iter().take(63);
    let edits = first_block.map(|(id, _)| (StashEdit::Remove(id), ChangeCause::Asked)).collect();
    store.edit_stash("Later", edits, None, None).unwrap();
    let expected = (1..).zip(&tabs[63..]).map(|(item, StashedTab { title, url, .. })| {
        (Origin::Stashed { stash: 0, item }, 1, format!("{title}|{url}|").to_lowercase())
    });
    assert_eq!(kept(&store), expected.collect::<Vec<_>>());
}

#[test]
fn a_tab_that_was_spared_after_all_is_not_among_the_closed() {
    let store = Store::at(":memory:");
    let mut record = closing(&["Spared".into(), "Gone".into(), "Later".into()]);
    record.closed = [TabId(1), TabId(2)].into();
    let id = journal(&store, &record, 5);
    record.closed = [TabId(2), TabId(3)].into();
    store.amend(id, &record, &RecordDetails::default()).unwrap();
    let texts: Vec<String> = kept(&store).into_iter().map(|(.., text)| text).collect();
    assert_eq!(texts, ["gone|https://a.test/2|", "later|https://a.test/3|"]);
}

#[test]
fn saved_tabs_are_followed_whichever_program_writes_them() {
    let folder = tempfile::tempdir().unwrap();
    let store = sample(folder.path(), 7, "DELETE FROM operations; DELETE FROM stashed_tabs");
    store.check().unwrap();
    let other = Connection::open(store.path()).unwrap();
    let sql = "UPDATE saved_tabs SET title = 'Élan', url = 'https://a.test/%C3%89' WHERE id = 3;
        UPDATE saved_tabs SET closed_at = 9, session = NULL WHERE id = 1;
        DELETE FROM saved_sessions WHERE id = 2";
    other.execute_batch(sql).unwrap();
    let expected = [
        (Origin::ByHand(None), 9, "tax|https://gov.test/|taxes".into()),
        (Origin::ByHand(None), 1798000007, "elan|https://a.test/e|".into()),
    ];
    let unfolded = || {
        let sql = "SELECT count(*) FROM search_blocks WHERE tabs IS NULL";
        other.query_row(sql, [], |row| row.get::<_, u32>(0)).unwrap()
    };
    assert_eq!((kept(&store), unfolded()), (expected.to_vec(), 1));
    store.set_stash_note("none", None).unwrap();
    assert_eq!((kept(&store), unfolded()), (expected.to_vec(), 0));

    other.execute_batch("DELETE FROM recordings").unwrap();
    assert_eq!(kept(&store), []);
}

#[test]
fn erased_text_does_not_stay_among_the_rows_that_are_kept() {
    let folder = tempfile::tempdir().unwrap();
    let store = Store::at(folder.path().join("db"));
    // In capitals, so that only the folded copy is in small letters.
    let titles = |word: &str, round: usize| -> Vec<String> {
        (0..=round % 9).map(|n| format!("{word} {}", "x".repeat(n * round % 200))).collect()
    };
    for round in 0..120 {
        for name in ["DELETED", "STAYING"] {
            let tabs: Vec<StashedTab> = titles(name, round).iter().map(|it| page(it)).collect();
            store.stash(name, &tabs, 1).unwrap();
        }
        journal(&store, &closing(&titles("EXPIRED", round)), 1);
        journal(&store, &closing(&titles("CLEARED", round)), 9);
    }
    (0..50).for_each(|_| _ = journal(&store, &Record::default(), 9));
    let held = || ["expired x", "deleted x", "cleared x"].map(|it| holds(folder.path(), it));
    assert_eq!(held(), [true, true, true]);
    store.forget_before(5).unwrap();
    assert_eq!(held(), [false, true, true]);
    let (before, after) = Default::default();
    let deletion =
        Deletion { stash: "deleted".into(), project: None, emptied: true, before, after };
    let items = store.stash_items("deleted").unwrap();
    let edits = items.into_iter().map(|(id, _)| StashEdit::Remove(id)).collect();
    let new =
        NewDeletion { client: "c", command: "x", started_at: 9, undo_of: None, deletion, edits };
    store.journal_deletion(new).unwrap();
    store.forget_all().unwrap();
    assert_eq!(held(), [false, false, false]);
    assert!(kept(&store).iter().all(|(.., text)| text.starts_with("staying")));
    assert!(holds(folder.path(), "staying x"));
}

#[test]
fn adding_a_tab_writes_no_more_to_a_large_stash_than_to_a_small_one() {
    let log_bytes = |tabs: usize| {
        let folder = tempfile::tempdir().unwrap();
        let store = Store::at(folder.path().join("db"));
        store.stash("Later", &vec![page("A title of an ordinary length"); tabs], 1).unwrap();
        store.close();
        store.stash("Later", &[page("One more")], 2).unwrap();
        fs::metadata(folder.path().join("db-wal")).unwrap().len()
    };
    let (small, large) = (log_bytes(1), log_bytes(5000));
    assert!(large <= 2 * small, "{large} bytes against {small}");
}
