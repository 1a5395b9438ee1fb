//! The hub or the connection dies at every step of an apply, while the person goes on browsing.

use std::ops::Range;
use std::sync::{Arc, Mutex};

use agentic_tabs_bridge::lock;
use agentic_tabs_planner::Snapshot;
use agentic_tabs_protocol::ErrorCode;
use agentic_tabs_simulator::{Browser, meddle, random_browser, shape};
use fastrand::Rng;
use serde_json::{Value, json};

use crate::extension::Fate;
use crate::rig::Rig;

/// The person, and the URLs that they have opened or closed.
#[derive(Clone)]
struct Person(Arc<Mutex<(Rng, Vec<String>)>>);

impl Person {
    fn maybe_meddle(&self, browser: &mut Browser, one_in: u8) {
        let (rng, urls) = &mut *lock(&self.0);
        if rng.u8(..one_in) == 0 {
            let new = format!("https://new.test/{}", urls.len());
            urls.extend(meddle(rng, browser, &new));
        }
    }
}

/// Runs `command`, cutting the connection at call `step`. Returns whether the cut came, and the error.
async fn run_until_cut(
    rig: &mut Rig,
    command: &str,
    args: Value,
    (step, fate, hub_dies): (u32, Fate, bool),
    person: Option<Person>,
) -> (bool, String) {
    let mut calls = 0;
    rig.hook(move |_, browser| {
        calls += 1;
        // Before the first snapshot, meddling would only make the plan stale.
        person.iter().filter(|_| calls > 1).for_each(|person| person.maybe_meddle(browser, 12));
        if calls == step { fate } else { Fate::Served }
    });
    let error = tokio::select! {
        biased;
        () = rig.peer.closed(), if hub_dies => String::new(),
        result = rig.run(command, args) => result.err().map(|fault| fault.message).unwrap_or_default(),
    };
    let was_cut = rig.peer.is_closed();
    // The dying call may have yet to take its effect.
    tokio::time::sleep(std::time::Duration::from_millis(1)).await;
    rig.reconnect(was_cut && hub_dies);
    (was_cut, error)
}

async fn crash_at(seed: u64, step: u32) -> bool {
    let mut rng = Rng::with_seed(seed);
    let start = random_browser(&mut rng, 3, 6);
    let request = json!({"categories": [{"name": "Work", "domains": ["a.test"]}], "createGroups": rng.u8(..4) > 0});
    let mut rng = Rng::with_seed(seed << 8 | u64::from(step));
    let cut = |rng: &mut Rng, step| {
        (step, if rng.bool() { Fate::CutBefore } else { Fate::CutAfter }, rng.bool())
    };
    let person = Person(Arc::new(Mutex::new((rng.fork(), Vec::new()))));

    let mut rig = Rig::new(start.clone());
    let plan = rig.plan(request).await;
    let (was_cut, error) = run_until_cut(
        &mut rig,
        "apply_organization",
        plan,
        cut(&mut rng, step),
        Some(person.clone()),
    )
    .await;
    let interrupted = rig.strip();
    let history = rig.ok("history", Value::Null).await.data;
    assert_eq!(rig.strip(), interrupted, "something changed on its own after the restart");
    let Some(operation) = history["operations"].get(0) else {
        assert!(!rig.has_been_changed(), "an unjournaled change at seed {seed}, step {step}");
        return was_cut;
    };
    assert_eq!(operation["state"] == "interrupted", was_cut, "seed {seed}, step {step}");
    assert_eq!(history["notice"].is_string() || error.contains("was interrupted"), was_cut);

    rig.browser(|browser| person.maybe_meddle(browser, 3));
    let undo = json!({"operationId": operation["operationId"]});
    if rng.u8(..3) == 0 {
        let step = rng.u32(1..8);
        run_until_cut(&mut rig, "undo", undo.clone(), cut(&mut rng, step), None).await;
    }
    assert_eq!(rig.ok("undo", undo).await.data["verified"], true, "seed {seed}, step {step}");
    rig.fails("undo", Value::Null, ErrorCode::NotFound).await;
    assert_restored(
        &start,
        &rig.browser(|browser| browser.snapshot.clone()),
        &lock(&person.0).1,
        (seed, step),
    );
    was_cut
}

fn assert_restored(start: &Snapshot, end: &Snapshot, meddled: &[String], at: (u64, u32)) {
    let count =
        |snapshot: &Snapshot, url: &str| snapshot.tabs().filter(|tab| tab.url == url).count();
    for url in meddled {
        let times = meddled.iter().filter(|other| *other == url).count();
        // A new tab stays unless the person closed it again. A closed one may have been ours to reopen.
        let allowed = if count(start, url) == 0 {
            2 - times..=2 - times
        } else {
            count(start, url).saturating_sub(times)..=count(start, url)
        };
        assert!(allowed.contains(&count(end, url)), "{url} was lost or doubled at {at:?}");
    }
    let rest = |snapshot: &Snapshot| {
        let mut snapshot = snapshot.clone();
        snapshot.windows.iter_mut().for_each(|w| {
            w.tabs.retain(|tab| !meddled.contains(&tab.url) && tab.url != "about:blank")
        });
        snapshot.windows.retain(|window| !window.tabs.is_empty());
        shape(&snapshot)
    };
    assert_eq!(rest(end), rest(start), "at {at:?}");
}

async fn crash_everywhere(seeds: Range<u64>) {
    let mut crashes = 0;
    for seed in seeds.clone() {
        let mut step = 1;
        while crash_at(seed, step).await {
            (step, crashes) = (step + 1, crashes + 1);
        }
    }
    println!("{crashes} crashes");
    assert!(crashes > seeds.count() * 5);
}

#[tokio::test(start_paused = true)]
async fn undo_restores_the_start_for_the_first_500_seeds() {
    crash_everywhere(0..500).await;
}

#[tokio::test(start_paused = true)]
async fn undo_restores_the_start_for_the_next_500_seeds() {
    crash_everywhere(500..1000).await;
}
