//! What steps must be like to be stored.

use agentic_tabs_engine::{Catalog, Command, invalid};
use agentic_tabs_pages::{Batch, Draft, REPEAT, RawStep, TARGET_KEYS, names_a_secret, target_of};
use agentic_tabs_protocol::Fault;
use agentic_tabs_protocol::calls::page::Target;
use serde_json::{Value, json};

use super::{FlowRun, walk};
use crate::secrets::{never_stored, refuse_secret_urls};
use crate::template::{Piece, Slot, Template};

/// `steps` in the form that is stored, once they pass the checks of `do` and those of a flow.
pub(crate) fn check(catalog: &Catalog, steps: &[RawStep]) -> Result<Vec<RawStep>, Fault> {
    let tidy = |(at, step)| tidy(catalog, step).map_err(|fault| Batch::refused(at, fault));
    let steps = steps.iter().enumerate().map(tidy).collect::<Result<Vec<_>, _>>()?;
    let mut trial = steps.clone();
    walk::texts(&mut trial, &mut |slot, text| {
        let template = Template::parse(text);
        if matches!(slot, Slot::Url | Slot::Text | Slot::Script) {
            refuse_secret_urls(text)?;
        }
        // Stands for any value: it is a number, a truth, a key and a text.
        let is_address = matches!(slot, Slot::Url | Slot::File) && template.is_one_hole();
        let sample = if is_address { "http://localhost/" } else { "1" };
        *text = template.fill(slot, |_| sample).map_err(|why| invalid(&why))?;
        Ok(())
    })?;
    Batch::read(catalog, &trial, None).map(|_| steps)
}

fn tidy(catalog: &Catalog, step: &RawStep) -> Result<RawStep, Fault> {
    let mut draft = Draft::read(catalog, step)?;
    if draft.command.name == FlowRun::NAME {
        return Err(invalid("A flow cannot run another. List its steps in place."));
    }
    if ["tabId", "tabIds", "cursor"].iter().any(|key| draft.args.contains_key(*key)) {
        return Err(invalid("A tab id or a cursor will mean nothing later. Leave it out."));
    }
    for (_, target) in draft.args.iter_mut().filter(|(key, _)| TARGET_KEYS.contains(&key.as_str()))
    {
        match target_of(target) {
            Some(Target::Locator { signals }) => *target = json!(signals),
            Some(Target::Ref { number }) => {
                return Err(invalid(&format!(
                    "e{number} will mean nothing later. Name the element, or run the steps and save without them."
                )));
            }
            _ => {}
        }
    }
    if matches!(draft.command.name, "type" | "replace_text") && types_a_secret(&draft) {
        return Err(never_stored("That field takes a secret"));
    }
    if draft.command.name == REPEAT.name {
        let inner: Vec<RawStep> =
            draft.inner().iter().map(|step| tidy(catalog, step)).collect::<Result<_, _>>()?;
        if draft
            .args
            .get("steps")
            .and_then(Value::as_array)
            .is_some_and(|all| all.len() != inner.len())
        {
            return Err(invalid("Each of a repeat's steps is an object."));
        }
        draft.args.insert("steps".into(), json!(inner));
        if let Some(Value::Object(until)) = draft.args.get_mut("until") {
            until.insert("do".into(), "wait_for".into());
            *until = tidy(catalog, &RawStep(until.clone()))?.0;
            until.shift_remove("do");
        }
    }
    // In one order, so that equal steps are stored as equal text.
    let mut args: Vec<(String, Value)> = draft.args.into_iter().collect();
    args.sort_by_key(|(key, _)| draft.command.parameters().position(|(name, _)| name == key));
    Ok(Draft { args: args.into_iter().collect(), ..draft }.into())
}

fn types_a_secret(draft: &Draft) -> bool {
    let target = match draft.args.get("target") {
        Some(Value::String(target)) => target,
        Some(locator) if locator["role"] == "textbox" => {
            locator["name"].as_str().unwrap_or_default()
        }
        _ => return false,
    };
    let entered = ["text", "find", "value"].iter().filter_map(|key| draft.args.get(*key)?.as_str());
    let mut pieces = entered.flat_map(|text| Template::parse(text).0);
    names_a_secret(target) && pieces.any(|piece| matches!(piece, Piece::Text(_)))
}
