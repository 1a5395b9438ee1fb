//! Turns the steps that a client has just run into those of a flow.

use agentic_tabs_engine::{Context, Origin, StepTrait, invalid, text};
use agentic_tabs_pages::{RawStep, RecordedStep, Secret, StepLog, target_of};
use agentic_tabs_protocol::Fault;
use agentic_tabs_protocol::calls::page::Target;
use serde_json::{Value, json};

use super::generalize::{self, Binding, Reach, generalize};
use super::{Params, check, placeholders, placement, walk};
use crate::secrets::{MIN_SECRET_CHARS, refuse_secrets, secrets_of};
use crate::template::{Slot, is_name};

/// The parameters that hold data, as opposed to options such as `state`.
const DATA_KEYS: &[&str] =
    &["text", "url", "options", "key", "files", "code", "query", "find", "value", "input"];
/// A shorter value, such as a quantity, turns up elsewhere by chance.
const MIN_TELLING_CHARS: usize = 4;

pub(crate) struct Recording {
    pub(crate) steps: Vec<RawStep>,
    /// Where the steps work, the app's own origin first.
    pub(crate) origins: Vec<Origin>,
    /// Where each value became a parameter.
    pub(crate) placed: Vec<String>,
}

impl Recording {
    /// Steps that the client has written out.
    pub(crate) fn written(cx: &Context, steps: &[RawStep]) -> Result<Self, Fault> {
        let mut steps = check(cx.catalog(), steps)?;
        walk::texts(&mut steps, &mut |_, text| refuse_secrets(cx, [text.as_str()]))?;
        let origins = steps.first().and_then(destination).into_iter().collect();
        Ok(Self { steps, origins, placed: Vec::new() })
    }

    pub(crate) fn of_log(
        cx: &Context,
        last: Option<usize>,
        Params(params): &Params,
        ending: Option<RawStep>,
    ) -> Result<Self, Fault> {
        let (log, unsaved) = {
            let log = StepLog::of(cx);
            (Vec::from(log.steps.clone()), log.unsaved)
        };
        let mut chosen = choose(cx, &log, last, unsaved)?;
        let ending = ending.zip(chosen.last()).map(|(step, last)| RecordedStep {
            step,
            tab: last.tab,
            origins: Vec::new(),
            secrets: Vec::new(),
        });
        chosen.extend(&ending);
        let mut bindings = bind(params)?;
        let in_urls = chosen.iter().flat_map(|done| secrets_of(&done.step));
        for secret in log.iter().flat_map(|done| done.secrets.clone()).chain(in_urls) {
            hide(&mut bindings, secret);
        }
        let widest = general_steps(&chosen, &bindings)?;
        for binding in bindings.iter_mut().filter(|binding| !binding.secret) {
            binding.reach = reach(&chosen, binding)?;
        }

        let mut steps = general_steps(&chosen, &bindings)?;
        let used = placeholders(&mut steps);
        if let Some(name) = params.keys().find(|name| !used.contains(name)) {
            let commands: Vec<&str> = steps.iter().map(RawStep::command).collect();
            return Err(invalid(&format!(
                "The value of {name} is in none of the steps ({}). Give it as you used it.",
                text::some_of(&commands, 20, ", ")
            )));
        }
        let worked_on = chosen.iter().flat_map(|done| done.origins.clone());
        let origins = worked_on.chain(steps.first().and_then(destination)).collect();
        let placed = used.iter().map(|name| placement::describe(name, &steps, &widest)).collect();
        Ok(Self { steps, origins, placed })
    }
}

/// The origin that a step goes to by its own URL.
pub(super) fn destination(step: &RawStep) -> Option<Origin> {
    let url = step.0.get("url").and_then(Value::as_str);
    let url = url.filter(|_| matches!(step.command(), "open_tab" | "navigate"))?;
    Origin::try_from(url.to_owned()).ok()
}

fn choose<'a>(
    cx: &Context,
    log: &'a [RecordedStep],
    last: Option<usize>,
    unsaved: usize,
) -> Result<Vec<&'a RecordedStep>, Fault> {
    let Some(latest) = log.last() else {
        return Err(invalid("This client has run no steps. Run them first, or pass steps."));
    };
    let in_tab = log.iter().rev().take_while(|done| done.tab == latest.tab).count();
    // With nothing new, the client is saving the same steps again.
    let count = last.unwrap_or(if unsaved == 0 { in_tab } else { in_tab.min(unsaved) });
    let Some(start) = log.len().checked_sub(count).filter(|_| count > 0) else {
        return Err(invalid(&format!("last is from 1 to {}, the steps that have run.", log.len())));
    };
    let run = &log[start..];
    let is_look = |done: &RecordedStep| {
        cx.catalog().find(done.step.command()).is_ok_and(|it| it.has(StepTrait::Exploratory))
    };
    let ending = run.iter().rposition(|done| !is_look(done)).map_or(0, |at| at + 1);
    let kept = run.iter().enumerate().filter(|(at, done)| *at >= ending || !is_look(done));
    let kept: Vec<&RecordedStep> = kept.map(|(_, done)| done).collect();
    if kept.windows(2).any(|two| two[0].tab != two[1].tab && two[1].step.command() != "open_tab") {
        return Err(invalid(
            "Those steps change tabs, which a flow does only by open_tab. Save fewer.",
        ));
    }
    Ok(kept)
}

fn bind(params: &std::collections::BTreeMap<String, String>) -> Result<Vec<Binding>, Fault> {
    let mut bindings: Vec<Binding> = Vec::new();
    for (name, value) in params {
        if value.trim().is_empty() {
            return Err(invalid(&format!("Give {name} the value that you used.")));
        }
        if let Some(twin) = bindings.iter().find(|other| other.value.eq_ignore_ascii_case(value)) {
            let twin = &twin.name;
            return Err(invalid(&format!(
                "{twin} and {name} have the same value. Run with two that differ."
            )));
        }
        bindings.push(Binding::new(name, value));
    }
    Ok(bindings)
}

/// Makes a secret a parameter, named for its field unless the client has named it.
fn hide(bindings: &mut Vec<Binding>, Secret { field, value }: Secret) {
    if let Some(named) = bindings.iter_mut().find(|binding| binding.value == value) {
        named.secret |= value.len() >= MIN_SECRET_CHARS;
        return;
    }
    let words = field.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let base = words.take(3).collect::<Vec<_>>().join("_").to_uppercase();
    let base = if is_name(&format!("{base}_100")) { base } else { "SECRET".to_owned() };
    let mut names = [base.clone()].into_iter().chain((2..).map(|n| format!("{base}_{n}")));
    let name = names.find(|name| bindings.iter().all(|binding| binding.name != *name));
    bindings.extend(
        name.filter(|_| !value.is_empty())
            .map(|name| Binding { secret: true, ..Binding::new(&name, &value) }),
    );
}

/// A value that is whole somewhere is not looked for inside other texts.
fn reach(chosen: &[&RecordedStep], binding: &Binding) -> Result<Reach, Fault> {
    let lands = |reach| {
        let steps = general_steps(chosen, &[binding.reaching(reach)])?;
        Ok::<_, Fault>(!placement::places(&steps, &binding.name).is_empty())
    };
    Ok(match () {
        () if binding.value.chars().count() < MIN_TELLING_CHARS && lands(Reach::Entered)? => {
            Reach::Entered
        }
        () if lands(Reach::Whole)? => Reach::Echoed,
        () => Reach::Words,
    })
}

fn general_steps(chosen: &[&RecordedStep], bindings: &[Binding]) -> Result<Vec<RawStep>, Fault> {
    let general = |done: &&RecordedStep| {
        let is_own = |binding: &Binding| done.secrets.iter().any(|it| it.value == binding.value);
        let applies =
            |it: &&Binding| !it.secret || it.value.len() >= MIN_SECRET_CHARS || is_own(it);
        general_step(&done.step, &Vec::from_iter(bindings.iter().filter(applies).cloned()))
    };
    chosen.iter().map(general).collect()
}

/// The bindings as they apply to one parameter of a step.
fn reaching(field: &walk::Field, bindings: &[Binding]) -> Vec<Binding> {
    let is_wait = field.command == "wait_for";
    let is_entered = !is_wait && matches!(field.key, "text" | "options" | "value" | "input");
    let fit = |binding: &Binding| match binding.reach {
        Reach::Entered if !is_entered => None,
        // A page echoes a value in words of its own: "3 results for shoes".
        Reach::Echoed if is_wait && !field.is_target() => Some(binding.reaching(Reach::Words)),
        _ => Some(binding.clone()),
    };
    bindings.iter().filter_map(fit).collect()
}

fn general_step(step: &RawStep, bindings: &[Binding]) -> Result<RawStep, Fault> {
    let mut steps = [step.clone()];
    walk::fields(&mut steps, &mut |field| {
        let bindings = &reaching(&field, bindings)[..];
        if let Some(Target::Locator { signals: seen }) =
            field.is_target().then(|| target_of(field.value)).flatten()
        {
            let locator = generalize::locator(&seen, bindings);
            // A selector with a placeholder finds another element each time; nothing else is true of them all.
            let varies =
                |css: &&String| generalize(css, Slot::Selector, bindings).names().next().is_some();
            *field.value = match seen.css.as_ref().filter(varies).and(locator.css.as_ref()) {
                Some(css) => format!("css={css}").into(),
                None => json!(locator),
            };
            return Ok(());
        }
        let holds_data = field.is_target() || DATA_KEYS.contains(&field.key);
        field.texts(&mut |slot, text| {
            *text = generalize(text, slot, if holds_data { bindings } else { &[] }).to_string();
            Ok(())
        })
    })?;
    let [step] = steps;
    Ok(step)
}
