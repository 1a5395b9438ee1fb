//! A database that is slow, unreadable, or open in another program.

use std::path::Path;
use std::sync::mpsc;
use std::time::Duration;

use agentic_tabs_protocol::ErrorCode;
use agentic_tabs_simulator::{Browser, parse};
use rusqlite::Connection;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::agent::settle;
use crate::rig::Rig;

/// A rig on a real file, and another program's connection to that.
async fn on_disk() -> (Rig, Connection, TempDir) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("db");
    let mut rig = Rig::on(Browser::new(parse("[a/1!, b/1]")), path.display().to_string());
    rig.configure("policy.preset = 'full'");
    rig.ok("list_tabs", Value::Null).await;
    (rig, Connection::open(path).unwrap(), folder)
}

fn holds(folder: &Path, text: &str) -> bool {
    let mut files =
        folder.read_dir().unwrap().map(|file| std::fs::read(file.unwrap().path()).unwrap());
    files.any(|bytes| bytes.windows(text.len()).any(|window| window == text.as_bytes()))
}

#[tokio::test(flavor = "multi_thread", worker_threads = 1)]
async fn the_connections_are_served_while_the_database_is_stuck() {
    let rig = Rig::of("[a/1!]");
    let (engine, (release, released)) = (rig.services.engine.clone(), mpsc::channel());
    let (enter, entered) = tokio::sync::oneshot::channel();
    let stuck = tokio::spawn(async move {
        engine.store(|_| {
            enter.send(()).unwrap();
            Ok(released.recv_timeout(Duration::from_secs(60)))
        })
    });
    entered.await.unwrap();
    // The runtime's only worker carries this ping.
    assert!(rig.services.engine.browsers.all()[0].answers_ping(Duration::from_secs(30)).await);
    release.send(()).unwrap();
    stuck.await.unwrap().unwrap().unwrap();
}

#[tokio::test(start_paused = true)]
async fn scripts_that_cannot_be_read_keep_running_and_the_status_says_so() {
    let (rig, other, _folder) = on_disk().await;
    rig.ok("script_load", json!({"id": "visits", "domain": "b.test", "code": "1"})).await;
    tokio::spawn(rig.services.clone().run_schedule());
    let problems = async || rig.ok("bridge_status", Value::Null).await.data["problems"].to_string();
    rig.take_calls();

    other.execute_batch("ALTER TABLE scripts RENAME TO lost").unwrap();
    settle().await;
    assert!(problems().await.contains(r#"\"scripts\" failed"#), "{}", problems().await);
    other.execute_batch("ALTER TABLE lost RENAME TO scripts").unwrap();
    tokio::time::sleep(Duration::from_secs(10)).await;
    assert_eq!(problems().await, "[]");
    let mut calls = rig.take_calls();
    calls.retain(|(method, _)| method != "ping" && method != "noteMenus");
    assert!(calls.is_empty(), "a script was stopped: {calls:?}");
}

#[tokio::test(start_paused = true)]
async fn what_is_deleted_leaves_every_file_or_the_reply_says_where_it_remains() {
    let (rig, other, folder) = on_disk().await;
    let secret = "sesame-4711";
    for (add, args, remove, name) in [
        (
            "script_load",
            json!({"id": "s", "domain": "b.test", "code": secret}),
            "script_unload",
            json!({"id": "s"}),
        ),
        (
            "monitor_register",
            json!({"slug": "m", "url": "https://a.test/1", "selector": secret}),
            "monitor_unregister",
            json!({"slug": "m"}),
        ),
    ] {
        for is_being_read in [true, false] {
            rig.ok(add, args.clone()).await;
            if is_being_read {
                other.execute_batch("BEGIN; SELECT count(*) FROM audit").unwrap();
            }
            let reply = rig.ok(remove, name.clone()).await;
            let named = reply.data["remains"]
                .as_str()
                .is_some_and(|it| it.contains("db-wal") && reply.text.contains(it));
            assert_eq!(named, is_being_read, "{reply:?}");
            drop(other.execute_batch("COMMIT"));
        }
        assert!(!holds(folder.path(), secret), "{remove}");
    }
}

#[tokio::test(start_paused = true)]
async fn a_deleted_stash_outlasts_the_retention_and_leaves_every_file_with_the_history() {
    let (rig, other, folder) = on_disk().await;
    let secrets =
        ["sesamename", "sesamepath", "sesametitle", "sesamenote", "sesameitem", "removed"];
    let text = "https://a.test/sesamepath | sesametitle\nhttps://a.test/removed";
    rig.ok("stash_import", json!({"name": "sesamename", "text": text})).await;
    let notes = json!([{"item": 1, "note": "sesameitem"}]);
    let update = json!({"name": "sesamename", "note": "sesamenote", "notes": notes, "remove": [2]});
    rig.ok("stash_update", update).await;
    let deleted = rig.ok("stash_delete", json!({"name": "sesamename"})).await;
    assert!(deleted.data["remains"].as_str().unwrap().contains("history --clear"), "{deleted:?}");
    rig.verified("undo", json!({"operationId": 2})).await;
    rig.ok("stash_delete", json!({"name": "sesamename"})).await;
    for n in 0..60 {
        rig.verified("update_tabs", json!({"tabId": 1, "muted": n % 2 == 0})).await;
    }
    other.execute_batch("UPDATE operations SET started_at = 1").unwrap();
    rig.services.prune().unwrap();
    let left = rig.ok("history", json!({"limit": 100})).await.data["operations"].take();
    let oldest = left.as_array().unwrap()[50..].iter().map(|entry| &entry["operationId"]);
    assert_eq!(oldest.collect::<Vec<_>>(), [4, 1]);
    for id in [1, 4] {
        rig.verified("undo", json!({"operationId": id})).await;
    }
    assert_eq!(rig.stashed("sesamename"), ["a/sesamepath", "a/removed"]);
    let listed = rig.ok("stash_list", json!({"name": "sesamename"})).await.data;
    assert_eq!([&listed["note"], &listed["tabs"][0]["note"]], ["sesamenote", "sesameitem"]);

    let last = rig.ok("stash_delete", json!({"name": "sesamename"})).await.data;
    assert_eq!(secrets.map(|secret| holds(folder.path(), secret)), [true; 6]);
    rig.services.erase_history().unwrap();
    assert_eq!(secrets.map(|secret| holds(folder.path(), secret)), [false; 6]);
    rig.fails("undo", json!({"operationId": last["operationId"]}), ErrorCode::NotFound).await;
}

/// The bytes that a mute, a close of three and its undo each add to the journal and to the log.
async fn bytes_written(tabs: usize) -> [[u64; 2]; 3] {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("db");
    let pages: Vec<String> =
        (2..=tabs).map(|n| format!("site/an-article-on-subject-{n}")).collect();
    let strip = parse(&format!("[home!, {}]", pages.join(", ")));
    let rig = Rig::on(Browser::new(strip), path.display().to_string());
    rig.ok("list_tabs", Value::Null).await;
    let (other, first) = (Connection::open(&path).unwrap(), rig.strip());
    let mut bytes = Vec::new();
    for (command, args) in [
        ("update_tabs", json!({"tabId": 100, "muted": true})),
        ("close_tabs", json!({"tabIds": [50, 150, 250]})),
        ("undo", Value::Null),
    ] {
        other.execute_batch("PRAGMA wal_checkpoint(TRUNCATE)").unwrap();
        rig.verified(command, args).await;
        let sql = "SELECT length(record) + length(details) FROM operations ORDER BY id DESC";
        let journal: u32 = other.query_row(sql, [], |row| row.get(0)).unwrap();
        bytes.push([journal.into(), folder.path().join("db-wal").metadata().unwrap().len()]);
    }
    assert_eq!(rig.strip(), first);
    bytes.try_into().unwrap()
}

#[tokio::test(start_paused = true)]
async fn what_an_operation_writes_is_in_proportion_to_its_change() {
    let (few, many) = (bytes_written(291).await, bytes_written(873).await);
    for (few, many) in few.into_iter().zip(many) {
        assert!(few[0] < 10_000 && few[1] < 200_000, "{few:?}");
        assert!(many[0] < few[0] + 100 && many[1] < few[1] + 20_000, "{few:?}, then {many:?}");
    }
}
