//! The steps that a client has just run, in a form that can run again on another day.

use std::collections::VecDeque;

use agentic_tabs_bridge::lock;
use agentic_tabs_planner::TabId;
use agentic_tabs_protocol::Fault;
use agentic_tabs_protocol::calls::hub::Outcome;
use agentic_tabs_protocol::calls::page::{Signals, Target};
use serde_json::{Value, json};

use super::course::{Scene, Sighting};
use super::draft::{Draft, TARGET_KEYS, target_of};
use super::{MAX_STEPS, RawStep};
use crate::catalog::{Entry, Role};
use crate::context::Context;
use crate::memory::{Origin, names_a_secret};
use crate::page;
use crate::tabs::invalid;

/// Besides the actions, these belong in a flow.
const READS: &[&str] = &["read", "snapshot", "extract_text", "find", "screenshot", "eval"];
const ROAMERS: &[&str] = &["navigate", "back", "forward", "wait_for"];

/// A step that succeeded, with locators for its targets. It is held in memory only.
#[derive(Clone)]
pub(crate) struct Done {
    pub(crate) step: RawStep,
    pub(crate) tab: TabId,
    /// The origins that it read or acted on.
    pub(crate) origins: Vec<Origin>,
    pub(crate) secrets: Vec<Secret>,
}

/// What went into a secret field.
#[derive(Clone)]
pub(crate) struct Secret {
    pub(crate) field: String,
    pub(crate) value: String,
}

/// The latest steps of one client, oldest first.
#[derive(Default)]
pub(crate) struct Trail {
    pub(crate) steps: VecDeque<Done>,
    /// How many have run since the client last saved a flow.
    pub(crate) unsaved: usize,
}

/// Runs a command through the gate, and notes it if it is a step that a flow could take.
pub(crate) async fn perform(
    cx: &Context,
    command: &'static Entry,
    args: Value,
) -> Result<Outcome, Fault> {
    refuse_url(command, &args)?;
    cx.course().scene = Scene { roams: roams(command), ..Scene::default() };
    let is_step = matches!(command.role, Role::Opens | Role::Acts) || READS.contains(&command.name);
    let draft = args.as_object().filter(|_| is_step && cx.pace() != super::Pace::Rehearsal);
    let draft = draft.and_then(|args| Draft::of(command, args.clone()).ok());
    let outcome = cx.run(command, args).await?;
    let scene = std::mem::take(&mut cx.course().scene);
    if let Some(done) = durable(cx, draft, scene).await {
        note(cx, done);
    }
    Ok(outcome)
}

/// A read is of a tab, but agents that know fetch tools give it an address.
pub(super) fn refuse_url(command: &Entry, args: &Value) -> Result<(), Fault> {
    let has_url = args.get("url").is_some_and(|url| !url.is_null() && url != "");
    if has_url && READS.contains(&command.name) {
        return Err(invalid(&format!(
            r#"{} takes no url. Open the page first, with the step {{"do": "open_tab", "value": URL}} of browser_do."#,
            command.name
        )));
    }
    Ok(())
}

fn roams(command: &Entry) -> bool {
    command.role == Role::Opens || ROAMERS.contains(&command.name)
}

pub(super) fn note(cx: &Context, done: Done) {
    if let Some(round) = &mut cx.course().round {
        return round.push(done);
    }
    let mut trail = lock(&cx.client.trail);
    if trail.steps.len() == MAX_STEPS {
        trail.steps.pop_front();
    }
    trail.steps.push_back(done);
    trail.unsaved += 1;
}

async fn durable(cx: &Context, draft: Option<Draft>, scene: Scene) -> Option<Done> {
    let (mut draft, tab) = (draft?, scene.tab?);
    // A cursor belongs to one reading of one page.
    if draft.args.contains_key("cursor") {
        return None;
    }
    let field = scene.element.as_ref().map(|element| element.name.clone()).unwrap_or_default();
    let is_secret = scene.secret
        || (draft.command.name == "type" && scene.element.as_ref().is_some_and(asks_for_a_secret));
    let typed = ["text", "key", "options"].iter().filter(|_| is_secret);
    let typed = typed.filter_map(|key| draft.args.get(*key)).flat_map(texts);
    let secrets = typed.map(|value| Secret { field: field.clone(), value }).collect();

    draft.args.retain(|key, _| !matches!(key.as_str(), "tabId" | "browser"));
    if let Some((element, target)) = scene.element.zip(draft.args.get_mut("target")) {
        *target = locator(cx, target, element);
    }
    // A ref that cannot be recalled stays, and is refused if the step is ever saved.
    drop(unref(cx, Some(tab), &mut draft.args).await);
    let origins = scene.origin.filter(|_| !scene.roams).into_iter().collect();
    Some(Done { step: draft.into(), tab, origins, secrets })
}

/// A page seldom marks a field for an API key or a token as it does one for a password.
fn asks_for_a_secret(Signals { name, label, placeholder, field_name, .. }: &Signals) -> bool {
    [label, placeholder, field_name]
        .into_iter()
        .flatten()
        .chain([name])
        .any(|it| names_a_secret(it))
}

fn texts(value: &Value) -> Vec<String> {
    match value {
        Value::Array(items) => items.iter().flat_map(texts).collect(),
        other => other.as_str().map(str::to_owned).into_iter().collect(),
    }
}

/// The locator of `element`, which `target` led to.
fn locator(cx: &Context, target: &Value, element: Signals) -> Value {
    let asked = target_of(target);
    let css = match &asked {
        Some(Target::Css { selector }) => Some(selector.clone()),
        Some(Target::Locator { signals }) => signals.css.clone(),
        _ => None,
    };
    let seen = Signals { css, ..element };
    let sighting = asked.map(|asked| Sighting { asked, seen: seen.clone(), mended: false });
    cx.course().sightings.extend(sighting);
    json!(seen)
}

/// Puts locators in place of the refs among `args`.
pub(super) async fn unref(
    cx: &Context,
    tab: Option<TabId>,
    args: &mut serde_json::Map<String, Value>,
) -> Result<(), Fault> {
    for (_, target) in args.iter_mut().filter(|(key, _)| TARGET_KEYS.contains(&key.as_str())) {
        if let Some(Target::Ref { number }) = target_of(target) {
            *target = json!(page::recall_ref(cx, tab, number).await?);
        }
    }
    Ok(())
}
