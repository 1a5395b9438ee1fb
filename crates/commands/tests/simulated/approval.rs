//! Approval: what it covers, how long it is waited for, and what goes on meanwhile.

use std::time::Duration;

use agentic_tabs_bridge::{CallError, Watch, lock};
use agentic_tabs_planner::TabId;
use agentic_tabs_protocol::ErrorCode;
use agentic_tabs_protocol::calls::Call;
use agentic_tabs_protocol::calls::dashboard::{Decide, RequestCard, ShowApprovals, ShowPlan};
use agentic_tabs_simulator::print;
use futures_util::future::join_all;
use serde_json::{Value, json};
use tokio::time::{Instant, sleep};

use crate::agent::settle;
use crate::extension::Fate;
use crate::rig::Rig;

const STRIP: &str = "[a/1!, b/1, a/2, b/2]";
const APPROVAL: &str = "policy.require_approval = true\nclients.tester.require_approval = false";

async fn call<C: Call>(rig: &Rig, call: C) -> Result<C::Reply, CallError> {
    rig.person().call(call).await
}

async fn requests(rig: &Rig) -> Vec<RequestCard> {
    settle().await;
    call(rig, ShowApprovals {}).await.unwrap().requests
}

fn close_a() -> Value {
    json!({"domain": "a.test"})
}

fn yes(request: &RequestCard) -> Decide {
    Decide { id: request.id.clone(), approve: true }
}

#[tokio::test(start_paused = true)]
async fn approval_covers_only_the_pages_that_the_person_saw() {
    let rig = Rig::configured(STRIP, APPROVAL);
    let person = async {
        let first = requests(&rig).await.remove(0);
        assert_eq!(first.closing.total, 2);
        assert!(rig.agent().call(yes(&first)).await.is_err());
        rig.browser(|browser| browser.tab(TabId(2)).unwrap().url = "https://a.test/new".into());
        let error = call(&rig, yes(&first)).await.unwrap_err();
        assert!(error.to_string().contains("Look at the new request"), "{error}");
        assert!(!rig.has_been_changed());

        let second = requests(&rig).await.remove(0);
        assert_eq!(second.closing.total, 3);
        assert!(call(&rig, yes(&first)).await.is_err());
        assert!(call(&rig, yes(&second)).await.unwrap().starts_with("Closed 3 tabs"));
    };
    tokio::join!(rig.ok("close_tabs", json!({"domain": "a.test"})), person);
    assert_eq!(rig.strip(), "[b/2]");
}

#[tokio::test(start_paused = true)]
async fn a_wait_ends_blocks_nobody_and_leaves_nothing_to_approve() {
    let rig = Rig::configured(STRIP, APPROVAL);
    let meanwhile = async {
        let request = requests(&rig).await.remove(0);
        rig.ok("update_tabs", json!({"tabId": 2, "muted": true})).await;
        rig.ok("undo", Value::Null).await;
        rig.ok("close_tabs", json!({"domain": "a.test", "dryRun": true})).await;
        rig.ok("stash_save", json!({"name": "Kept", "domain": "a.test", "close": false})).await;
        request
    };
    let close = rig.fails("close_tabs", json!({"domain": "a.test"}), ErrorCode::Timeout);
    let (_, request) = tokio::join!(close, meanwhile);
    sleep(Duration::from_secs(600)).await;
    assert!(requests(&rig).await.is_empty() && call(&rig, yes(&request)).await.is_err());

    let cancel = async {
        assert_eq!(requests(&rig).await.len(), 1);
        rig.reporter.cancellation().cancel();
    };
    tokio::join!(rig.fails("close_tab", json!({"tabId": 1}), ErrorCode::CommandFailed), cancel);
    assert!(requests(&rig).await.is_empty());
    assert_eq!(rig.strip(), "[a/1, b/1, a/2, b/2]");
}

#[tokio::test(start_paused = true)]
async fn undoing_a_restore_closes_tabs_and_so_waits() {
    let rig = Rig::configured(STRIP, APPROVAL);
    rig.ok("stash_import", json!({"name": "Later", "text": "https://c.test/1"})).await;
    rig.ok("stash_restore", json!({"name": "Later"})).await;
    rig.fails("undo", Value::Null, ErrorCode::Timeout).await;
    assert_eq!(rig.strip(), "[a/1, b/1, a/2, b/2, c/1]");
}

#[tokio::test(start_paused = true)]
async fn only_so_many_calls_wait() {
    let rig = Rig::configured(STRIP, APPROVAL);
    let results = join_all((0..17).map(|_| rig.run("close_tab", json!({"tabId": 1})))).await;
    let busy = results.iter().filter(|result| result.as_ref().unwrap_err().code == ErrorCode::Busy);
    assert_eq!(busy.count(), 1);
}

#[tokio::test(start_paused = true)]
async fn a_plan_too_large_to_draw_shows_part_of_every_group() {
    let tabs: Vec<String> = (0..6000).map(|n| format!("{}/{n}", ["a", "b", "c"][n % 3])).collect();
    let rig = Rig::of(&format!("[{}]", tabs.join(", ")));
    let id = rig.plan(Value::Null).await["planId"].as_str().unwrap().to_owned();
    let after = call(&rig, ShowPlan { id }).await.unwrap().after;
    let sizes: Vec<_> = after[0].iter().map(|run| (run.tabs.shown.len(), run.tabs.total)).collect();
    assert_eq!(sizes, [(667, 2000); 3]);
}

#[tokio::test(start_paused = true)]
async fn a_stale_plan_that_is_to_adapt_can_be_approved_while_a_page_moves_on() {
    let rig = Rig::configured(STRIP, APPROVAL);
    let mut apply = rig.plan(Value::Null).await;
    let play = |second: u32| {
        rig.browser(|b| b.navigate(TabId(1), &format!("https://a.test/1?t={second}")).unwrap())
    };
    play(1);
    rig.fails("apply_organization", apply.clone(), ErrorCode::PlanStale).await;
    apply["onChange"] = "adapt".into();
    let person = async {
        sleep(Duration::from_secs(2)).await;
        let plans = call(&rig, ShowApprovals {}).await.unwrap().plans;
        let id = plans.into_iter().find(|plan| plan.awaited).unwrap().id;
        play(2);
        call(&rig, Decide { id, approve: true }).await.unwrap();
    };
    assert_eq!(tokio::join!(rig.ok("apply_organization", apply), person).0.data["changedCount"], 1);
}

#[tokio::test(start_paused = true)]
async fn a_late_answer_is_collected_by_the_same_call_again() {
    for approve in [true, false] {
        let rig = Rig::configured(STRIP, APPROVAL);
        let agent = rig.agent();
        for _ in 0..2 {
            let asked = Instant::now();
            let fault = agent.run("close_tabs", close_a()).await.unwrap_err();
            assert!(asked.elapsed() < Duration::from_secs(45) && fault.code == ErrorCode::Timeout);
            assert!(
                fault.message.contains("stillWaiting")
                    && fault.details.unwrap().get().contains("stillWaiting")
            );
        }
        let [request] = &requests(&rig).await[..] else { unreachable!("one call, one request") };
        call(&rig, Decide { approve, ..yes(request) }).await.unwrap();
        settle().await;
        assert_eq!(rig.has_been_changed(), approve);

        match agent.run("close_tabs", close_a()).await {
            Ok(reply) => assert!(approve && reply.data["closedCount"] == 2),
            Err(fault) => assert!(!approve && fault.message.contains("declined"), "{fault}"),
        }
        let log = rig.ok("audit_log", Value::Null).await.data;
        let lines = log["entries"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|line| line["command"] == "close_tabs");
        let lines: Value = lines.map(|line| json!([line["sites"], line["outcome"]])).collect();
        assert_eq!(lines, json!([[["a.test"], if approve { "ok" } else { "declined" }]]));
        // Once collected, the same call is a new one.
        let again = agent.run("close_tabs", close_a()).await;
        assert_eq!(again.ok().map(|reply| reply.data["closedCount"] == 0), approve.then_some(true));
    }
}

#[tokio::test(start_paused = true)]
async fn the_command_line_keeps_waiting_and_its_progress_only_rises() {
    let rig = Rig::configured(STRIP, APPROVAL);
    let (mut agent, watch) = (rig.agent(), Watch::default());
    agent.patient = true;
    let mut progress = watch.progress.subscribe();
    let person = async {
        sleep(Duration::from_secs(300)).await;
        call(&rig, yes(&requests(&rig).await[0])).await.unwrap();
    };
    let reports = async {
        let mut reports = Vec::new();
        while progress.changed().await.is_ok() {
            reports.extend(progress.borrow_and_update().clone());
        }
        reports
    };
    let (reply, (), reports) =
        tokio::join!(agent.watched("close_tabs", close_a(), watch), person, reports);
    assert_eq!(reply.unwrap().data["closedCount"], 2);
    assert!(
        reports.is_sorted_by(|a, b| a.done < b.done)
            && reports.iter().all(|it| it.done <= it.total)
    );
    assert_eq!(reports.last().unwrap().message, "Closing tabs");
}

#[tokio::test(start_paused = true)]
async fn a_request_is_withdrawn_when_its_agent_gives_up_or_leaves_or_the_hub_stops() {
    for has_timed_out in [false, true] {
        for ending in ["gives up", "leaves", "stops"] {
            let rig = Rig::configured(STRIP, APPROVAL);
            let (agent, watch) = (rig.agent(), Watch::default());
            if has_timed_out {
                agent.run("close_tabs", close_a()).await.unwrap_err();
            }
            let end = async {
                assert_eq!(requests(&rig).await.len(), 1);
                match ending {
                    "gives up" => watch.abandon.cancel(),
                    "leaves" => agent.peer.close(),
                    _ => rig.services.engine.stopping.cancel(),
                }
                assert!(requests(&rig).await.is_empty(), "{ending}");
                assert!(rig.services.engine.tasks.is_empty(), "{ending}");
            };
            assert!(
                tokio::join!(agent.watched("close_tabs", close_a(), watch.clone()), end).0.is_err()
            );
            assert!(!rig.has_been_changed());
        }
    }
}

#[tokio::test(start_paused = true)]
async fn a_denial_made_during_the_wait_beats_the_approval() {
    let rig = Rig::configured(STRIP, APPROVAL);
    let person = async {
        let request = requests(&rig).await.remove(0);
        rig.edit_settings("policy.require_approval = true\npolicy.deny = ['close_tabs']");
        call(&rig, yes(&request)).await.unwrap_err();
    };
    tokio::join!(rig.fails("close_tabs", close_a(), ErrorCode::Denied), person);
    assert!(!rig.has_been_changed());
}

#[tokio::test(start_paused = true)]
async fn a_cleanup_of_two_browsers_has_one_approval_and_one_true_report() {
    for ending in ["declined", "approved", "cut"] {
        let rig = Rig::configured("[a/1!, a/2]", APPROVAL);
        let second = rig.second_browser("[b/1!, b/2]");
        lock(&second).hook = Box::new(move |method, _| match (ending, method) {
            ("cut", "closeTabs") => Fate::CutBefore,
            _ => Fate::Served,
        });
        let person = async {
            let [request] = &requests(&rig).await[..] else { unreachable!("one request for both") };
            assert_eq!(request.closing.total, 2);
            drop(call(&rig, Decide { approve: ending != "declined", ..yes(request) }).await);
        };
        let said = match tokio::join!(rig.run("cleanup_tabs", Value::Null), person).0 {
            Ok(reply) => reply.text,
            Err(fault) => fault.message,
        };
        let (strips, closes) = match ending {
            "declined" => ("[a/1, a/2] [b/1, b/2]", 0),
            "approved" => ("[a/1] [b/1]", 2),
            _ => ("[a/1] [b/1, b/2]", 1),
        };
        assert_eq!(format!("{} {}", rig.strip(), print(&lock(&second).browser.snapshot)), strips);
        assert_eq!(said.matches("Closed 1 tab").count(), closes, "{said}");
        assert_eq!(said.contains("Nothing changed"), closes == 0, "{said}");
    }
}

#[tokio::test(start_paused = true)]
async fn a_request_keeps_its_target_while_the_agent_moves_on() {
    let rig = Rig::configured(STRIP, APPROVAL);
    let agent = rig.agent();
    agent.run("list_tabs", Value::Null).await.unwrap();
    agent.run("read", json!({"tabId": 2})).await.unwrap();
    agent.run("close_tab", json!({})).await.unwrap_err();
    agent.run("read", json!({"tabId": 3})).await.unwrap();
    call(&rig, yes(&requests(&rig).await[0])).await.unwrap();
    assert_eq!(rig.strip(), "[a/1, a/2, b/2]");

    // The same words now mean another tab, so they do not collect that outcome.
    assert_eq!(agent.run("close_tab", json!({})).await.unwrap_err().code, ErrorCode::Timeout);
    assert_eq!(requests(&rig).await[0].closing.shown[0].id, 3);
}

#[tokio::test(start_paused = true)]
async fn an_undo_that_waits_keeps_its_operation() {
    let rig = Rig::configured(STRIP, APPROVAL);
    let agent = rig.agent();
    rig.ok("stash_import", json!({"name": "Later", "text": "https://c.test/1"})).await;
    rig.ok("stash_restore", json!({"name": "Later"})).await;
    agent.run("undo", json!({})).await.unwrap_err();
    rig.ok("update_tabs", json!({"tabId": 2, "muted": true})).await;
    let said = call(&rig, yes(&requests(&rig).await[0])).await.unwrap();
    assert!(said.starts_with("Undid: Restored from the stash “Later”"), "{said}");
    let collected = agent.run("undo", json!({})).await.unwrap();
    assert!(collected.data["notice"].as_str().unwrap().contains("earlier call"));
}

#[tokio::test(start_paused = true)]
async fn the_same_steps_again_resume_at_the_one_that_waited() {
    let rig = Rig::configured(STRIP, APPROVAL);
    let agent = rig.agent();
    agent.run("list_tabs", Value::Null).await.unwrap();
    let steps = json!([{"do": "click", "target": "Pay"}, {"do": "close_tab"}, {"do": "ping"}]);
    let batch = json!({"tabId": 2, "steps": steps});
    for _ in 0..2 {
        let fault = agent.run("do", batch.clone()).await.unwrap_err();
        assert!(fault.message.starts_with("Step 2 of 3 (close_tab) waits"), "{fault}");
    }
    call(&rig, yes(&requests(&rig).await[0])).await.unwrap();
    assert!(agent.run("do", batch).await.unwrap().text.starts_with("All 3 steps ran"));
    assert_eq!(rig.take_calls().iter().filter(|(method, _)| method == "act").count(), 1);
}

#[tokio::test(start_paused = true)]
async fn a_call_that_waited_for_approval_is_still_undone_as_one() {
    let rig = Rig::configured(STRIP, APPROVAL);
    let agent = rig.agent();
    agent.run("list_tabs", Value::Null).await.unwrap();
    let pin = |tab| json!({"do": "update_tabs", "tabId": tab, "pinned": true});
    let batch = json!({"steps": [pin(2), {"do": "close_tabs", "tabIds": [3]}, pin(4)]});
    agent.run("do", batch.clone()).await.unwrap_err();
    call(&rig, yes(&requests(&rig).await[0])).await.unwrap();
    agent.run("do", batch).await.unwrap();
    assert_eq!(rig.strip(), "[*b/1, *b/2, a/1]");
    agent.run("undo", Value::Null).await.unwrap();
    assert_eq!(rig.strip(), "[a/1, b/1, a/2, b/2]");
}

#[tokio::test(start_paused = true)]
async fn cancelling_the_collecting_call_stops_the_approved_operation() {
    let tabs: Vec<String> = (0..60).map(|n| format!("site{}/{n}", n % 20)).collect();
    let rig = Rig::configured(&format!("[{}]", tabs.join(", ")), APPROVAL);
    let (agent, watch, plan) = (rig.agent(), Watch::default(), rig.plan(Value::Null).await);
    agent.run("apply_organization", plan.clone()).await.unwrap_err();
    let cancel = watch.cancel.clone();
    rig.hook(move |method, _| {
        if method == "moveTabs" {
            cancel.cancel();
        }
        Fate::Served
    });
    let person = async {
        settle().await;
        drop(
            call(&rig, Decide { id: plan["planId"].as_str().unwrap().into(), approve: true }).await,
        );
    };
    let (result, ()) =
        tokio::join!(agent.watched("apply_organization", plan.clone(), watch), person);
    assert!(result.unwrap_err().message.contains("cancelled"));
}
