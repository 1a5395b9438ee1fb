//! The steps that a client has just run, in a form that can run again on another day.

use std::collections::VecDeque;
use std::sync::{Mutex, MutexGuard};

use agentic_tabs_bridge::lock;
use agentic_tabs_engine::{Context, Effect, Entry, Origin, Role, StepTrait, invalid};
use agentic_tabs_planner::TabId;
use agentic_tabs_protocol::Fault;
use agentic_tabs_protocol::calls::hub::Outcome;
use agentic_tabs_protocol::calls::page::{Signals, Target};
use serde_json::{Value, json};

use super::draft::{Draft, TARGET_KEYS, target_of};
use super::{MAX_STEPS, RawStep};
use crate::batch_state::{BatchState, CurrentStep, ResolvedTarget, StepMode};
use crate::page;
use crate::secrets::names_a_secret;

/// A step that succeeded, with locators for its targets. It is held in memory only.
#[derive(Clone)]
pub struct RecordedStep {
    pub step: RawStep,
    pub tab: TabId,
    /// The origins that it read or acted on.
    pub origins: Vec<Origin>,
    pub secrets: Vec<Secret>,
}

/// What went into a secret field.
#[derive(Clone)]
pub struct Secret {
    pub field: String,
    pub value: String,
}

/// The latest steps of one client, oldest first.
#[derive(Default)]
pub struct StepLog {
    pub steps: VecDeque<RecordedStep>,
    /// How many have run since the client last saved a flow.
    pub unsaved: usize,
}

impl StepLog {
    pub fn of(cx: &Context) -> MutexGuard<'_, Self> {
        lock(cx.client.state::<Mutex<Self>>())
    }
}

/// While this is set, as it is during a `repeat`, steps are noted here and not in the client's log.
#[derive(Default)]
struct Diverted(Mutex<Option<Vec<RecordedStep>>>);

/// Runs `work`, and gives the steps that it ran in place of logging them.
pub(super) async fn capture<T>(
    cx: &Context,
    work: impl Future<Output = T>,
) -> (T, Vec<RecordedStep>) {
    let Diverted(diverted) = cx.state();
    let outer = lock(diverted).replace(Vec::new());
    let value = work.await;
    (value, std::mem::replace(&mut *lock(diverted), outer).unwrap_or_default())
}

/// Runs a command through the gate, and notes it if it is a step that a flow could take.
pub async fn perform(cx: &Context, command: &'static Entry, args: Value) -> Result<Outcome, Fault> {
    refuse_url(command, &args)?;
    let any_origin = command.has(StepTrait::AnyOrigin);
    BatchState::of(cx).current = CurrentStep { any_origin, ..CurrentStep::default() };
    let is_step =
        matches!(command.role, Role::Opens | Role::Acts) || command.has(StepTrait::ReadsPage);
    let draft = match args.as_object() {
        Some(args) if is_step && StepMode::of(cx) != StepMode::DryRun => {
            Draft::of(command, args.clone()).ok()
        }
        _ => None,
    };
    let outcome = cx.run(command, args).await?;
    let current = std::mem::take(&mut BatchState::of(cx).current);
    if let Some(draft) = draft
        && let Some(step) = record(cx, draft, current).await
    {
        note(cx, step);
    }
    Ok(outcome)
}

/// A read is of a tab, but agents that know fetch tools give it an address.
pub(super) fn refuse_url(command: &Entry, args: &Value) -> Result<(), Fault> {
    let has_url = args.get("url").is_some_and(|url| !url.is_null() && url != "");
    if has_url && command.has(StepTrait::ReadsPage) {
        return Err(invalid(&format!(
            r#"{} takes no url. Open the page first, with the step {{"do": "open_tab", "value": URL}} of browser_do."#,
            command.name
        )));
    }
    Ok(())
}

pub(super) fn note(cx: &Context, done: RecordedStep) {
    if let Some(round) = &mut *lock(&cx.state::<Diverted>().0) {
        return round.push(done);
    }
    let mut log = StepLog::of(cx);
    if log.steps.len() == MAX_STEPS {
        log.steps.pop_front();
    }
    log.steps.push_back(done);
    log.unsaved += 1;
}

async fn record(cx: &Context, mut draft: Draft, current: CurrentStep) -> Option<RecordedStep> {
    let tab = current.tab?;
    // A cursor belongs to one reading of one page.
    if draft.args.contains_key("cursor") {
        return None;
    }
    let secrets = secrets_entered(&draft, &current);

    draft.args.retain(|key, _| !matches!(key.as_str(), "tabId" | "browser"));
    if let Some((element, target)) = current.element.zip(draft.args.get_mut("target")) {
        *target = locator(cx, target, element);
    }
    // A ref that cannot be recalled stays, and is refused if the step is ever saved.
    drop(replace_refs(cx, Some(tab), &mut draft.args).await);
    let origins = if current.any_origin { Vec::new() } else { Vec::from_iter(current.origin) };
    Some(RecordedStep { step: draft.into(), tab, origins, secrets })
}

/// All that the step entered, if that went into a secret field.
fn secrets_entered(draft: &Draft, current: &CurrentStep) -> Vec<Secret> {
    let is_typed = draft.command.main() == Some("text") && draft.command.effect != Effect::Read;
    let is_typed = is_typed || draft.command.name == "replace_text";
    let is_named_so = current.element.as_ref().is_some_and(asks_for_a_secret);
    if !(current.secret || (is_typed && is_named_so)) {
        return Vec::new();
    }
    let field = current.element.as_ref().map(|element| element.name.clone()).unwrap_or_default();
    let entered =
        ["text", "key", "options", "find", "value"].iter().filter_map(|key| draft.args.get(*key));
    entered.flat_map(texts).map(|value| Secret { field: field.clone(), value }).collect()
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
    let resolved = asked.map(|asked| ResolvedTarget { asked, seen: seen.clone(), mended: false });
    BatchState::of(cx).resolved.extend(resolved);
    json!(seen)
}

/// Puts locators in place of the refs among `args`.
pub(super) async fn replace_refs(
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
