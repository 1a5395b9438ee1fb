//! Every command of the catalog under every policy, judged by the calls that reach the browser.

use std::collections::BTreeSet;

use agentic_tabs_commands::CATALOG;
use agentic_tabs_engine::Capability::{self, Close, Discard, Drive, Open, Read, RunCode};
use agentic_tabs_engine::settings::Settings;
use agentic_tabs_engine::{Entry, Preset, Role};
use agentic_tabs_protocol::ErrorCode;
use agentic_tabs_protocol::calls::capabilities_of;
use serde_json::Value;

use crate::pages::PAGE_TEXT;
use crate::rig::Rig;

/// Written out here, so that a wrong declaration shows.
const PRESETS: [(Preset, &[Capability]); 4] = [
    (Preset::ReadOnly, &[Read]),
    (Preset::Organize, &[Read, Close, Discard]),
    (Preset::Standard, &[Read, Close, Discard, Open, Drive]),
    (Preset::Full, &[Read, Close, Discard, Open, Drive, RunCode]),
];
const DENIALS: [(&str, Capability); 4] =
    [("close_tabs", Close), ("open_tab", Open), ("read", Read), ("eval", RunCode)];
/// A capability, the calls that must need it, and what marks such a call if not all do.
const CALLS: [(Capability, &str, &str); 14] = [
    (Close, "closeTabs", ""),
    (Discard, "discardTabs", ""),
    (Open, "openPage queryUrl", ""),
    (Open, "openTabs", r#""supplied":true"#),
    (Open, "act", r#""kind":"navigate""#),
    (Open, "observe stageFile", r#""url":"http"#),
    (Drive, "stageFile collectRows", ""),
    (Drive, "act", r#""kind":"click""#),
    (RunCode, "evaluate runScript", ""),
    (RunCode, "reconcileScripts", r#""source":"#),
    (Read, "act", r#""kind":"text""#),
    (Read, "listPageTools", ""),
    (Drive, "act", r#""kind":"callTool""#),
    (
        Read,
        "readText readPage findElements describePage screenshot readConsole readNetwork observe queryUrl evaluate runScript",
        "",
    ),
];
/// Their examples leave behind what other examples name.
const SETUP: [&str; 5] =
    ["stash_import", "stash_restore", "map_save", "monitor_register", "script_load"];
const FULL: &str = "policy.preset = 'full'";

#[derive(Debug)]
struct Trial {
    /// The calls that need a capability, in order.
    calls: Vec<(String, Vec<Capability>)>,
    /// Every call as it crossed the wire.
    sent: Vec<(String, String)>,
    error: Option<ErrorCode>,
    said: String,
}

impl Trial {
    fn used(&self) -> BTreeSet<Capability> {
        self.calls.iter().flat_map(|(_, needed)| needed).copied().collect()
    }

    fn stays_within(&self, held: &[Capability]) -> bool {
        self.used().iter().all(|used| held.contains(used))
    }
}

/// The command's example, made real and aimed at the rig's tabs.
fn example(command: &Entry) -> Value {
    let mut args: Value =
        serde_json::from_str(&command.example.replace("example.com", "a.test")).unwrap();
    args.as_object_mut().unwrap().remove("dryRun");
    if command.parameters().any(|(name, _)| name == "tabId") && args.get("tabIds").is_none() {
        args["tabId"] = 2.into();
    }
    args
}

/// The example, and the example with each of its switches on.
fn variants(command: &Entry) -> Vec<Value> {
    // A batch is refused whole for one step, even in a dry run that would send nothing for it.
    if command.role == Role::Runs {
        return vec![example(command)];
    }
    let switches = command.parameters().filter(|(_, schema)| schema["type"] == "boolean");
    let switched = switches.map(|(name, _)| {
        let mut args = example(command);
        args[name] = true.into();
        args
    });
    [example(command)].into_iter().chain(switched).collect()
}

/// Runs a command under `policy`, in a browser that was prepared with every right.
async fn trial(command: &Entry, mut args: Value, policy: &str) -> Trial {
    let rig = Rig::configured("[a/1!, a/2, (Work: b/1), a/2]", FULL);
    rig.browser(|browser| {
        browser.snapshot.windows[0].tabs.iter_mut().for_each(|tab| tab.last_used = 1)
    });
    rig.ok("list_tabs", Value::Null).await;
    for name in SETUP {
        rig.ok(name, example(CATALOG.find(name).unwrap())).await;
    }
    // A restore opens nothing that is open.
    if command.name == "stash_restore" {
        rig.ok("close_tabs", serde_json::json!({"tabIds": [5]})).await;
    }
    if args.get("planId").is_some() {
        args["planId"] = rig.plan(Value::Null).await["planId"].take();
    }
    rig.edit_settings(policy);
    rig.take_calls();
    let result = rig.run(command.name, args).await;
    if let Some(file) = result.as_ref().ok().and_then(|reply| reply.data["path"].as_str()) {
        std::fs::remove_file(file).unwrap();
    }
    let sent = rig.take_calls();
    let calls = sent
        .iter()
        .map(|(method, params)| (method.clone(), capabilities_of(method, params).unwrap()));
    Trial {
        calls: calls.filter(|(_, needed)| !needed.is_empty()).collect(),
        sent,
        error: result.as_ref().err().map(|fault| fault.code),
        said: format!("{result:?}"),
    }
}

/// Holds a command to every policy, given what it does with every right.
async fn check(command: &Entry, args: &Value, unbound: &Trial) {
    let holdings = |preset| PRESETS.iter().find(|(it, _)| *it == preset).unwrap().1.to_vec();
    let mut policies = Vec::new();
    for (preset, held) in PRESETS {
        policies.push((
            format!("policy.preset = '{preset}'"),
            held.to_vec(),
            command.needs <= preset,
        ));
    }
    for (name, denied) in DENIALS {
        let held = holdings(Preset::Full).into_iter().filter(|held| *held != denied).collect();
        policies.push((format!("{FULL}\npolicy.deny = ['{name}']"), held, command.name != name));
    }
    // Leave to run steps is no leave for the steps themselves.
    let granted =
        holdings(if command.role == Role::Runs { Preset::ReadOnly } else { command.needs });
    policies.push((
        format!("policy.preset = 'read-only'\npolicy.allow = ['{}']", command.name),
        granted,
        true,
    ));

    for (policy, held, may_run) in policies {
        let bound = trial(command, args.clone(), &policy).await;
        let case = format!("{} {args} under {policy:?}: {bound:?}", command.name);
        assert!(bound.stays_within(&held), "a forbidden call got through: {case}");
        assert!(
            held.contains(&Read) || !bound.said.contains(PAGE_TEXT),
            "the page was read: {case}"
        );
        if !may_run || command.uses.iter().any(|used| !held.contains(used)) {
            assert!(
                bound.error == Some(ErrorCode::Denied) && bound.calls.is_empty(),
                "not refused: {case}"
            );
        } else if unbound.stays_within(&held) {
            assert_eq!(
                (&bound.calls, bound.error),
                (&unbound.calls, unbound.error),
                "hindered: {case}"
            );
        }
    }
}

#[tokio::test(start_paused = true)]
async fn no_forbidden_call_reaches_the_browser_and_every_allowed_one_does() {
    let mut seen = Vec::new();
    for command in CATALOG.iter() {
        let mut checked = Vec::new();
        for args in variants(command) {
            let unbound = trial(command, args.clone(), FULL).await;
            if checked.is_empty() {
                let used = unbound.used();
                assert!(
                    command.uses.iter().all(|it| used.contains(it)),
                    "{}: {unbound:?}",
                    command.name
                );
                assert_ne!(unbound.error, Some(ErrorCode::Denied), "{}: {unbound:?}", command.name);
            } else if unbound.calls.is_empty() || checked.contains(&unbound.calls) {
                continue;
            }
            check(command, &args, &unbound).await;
            checked.push(unbound.calls);
            seen.extend(unbound.sent);
        }
    }
    for (capability, methods, mark) in CALLS {
        for method in methods.split(' ') {
            let calls: Vec<_> = seen
                .iter()
                .filter(|(seen, params)| seen == method && params.contains(mark))
                .collect();
            assert!(!calls.is_empty(), "no command made the call {method} {mark}");
            assert!(
                calls.iter().all(|(_, params)| capabilities_of(method, params)
                    .unwrap()
                    .contains(&capability)),
                "{method}: {capability:?}"
            );
        }
    }
}

/// The commands that a client may run under `policy`.
fn allowed_under(policy: &str) -> BTreeSet<&'static str> {
    let permissions =
        Settings::parse(policy, "config.toml".as_ref(), &CATALOG).unwrap().permissions("");
    CATALOG.iter().filter(|it| it.allowed_by(&permissions).is_ok()).map(|it| it.name).collect()
}

#[test]
fn a_grant_and_any_other_denial_bind_one_command() {
    let (least, all) = (allowed_under("policy.preset = 'read-only'"), allowed_under(FULL));
    for Entry { name, .. } in CATALOG.iter() {
        let granted =
            allowed_under(&format!("policy.preset = 'read-only'\npolicy.allow = ['{name}']"));
        assert_eq!(granted, &least | &[*name].into());
        if DENIALS.iter().all(|(special, _)| special != name) {
            assert_eq!(
                allowed_under(&format!("{FULL}\npolicy.deny = ['{name}']")),
                &all - &[*name].into()
            );
        }
    }
}
