//! Reaches every value of a flow's steps, each with the language that it is in.

use agentic_tabs_pages::{Batch, RawStep, TARGET_KEYS, target_of};
use agentic_tabs_protocol::Fault;
use agentic_tabs_protocol::calls::page::Target;
use serde_json::{Map, Value, json};

use crate::template::Slot;

/// A parameter of a step, whose command may sit inside a `repeat`.
pub(super) struct Field<'a> {
    pub(super) command: &'a str,
    pub(super) key: &'a str,
    pub(super) value: &'a mut Value,
}

type OnField<'a> = dyn FnMut(Field) -> Result<(), Fault> + 'a;
type OnText<'a> = dyn FnMut(Slot, &mut String) -> Result<(), Fault> + 'a;

pub(super) fn fields(steps: &mut [RawStep], visit: &mut OnField) -> Result<(), Fault> {
    steps.iter_mut().enumerate().try_for_each(|(at, RawStep(args))| {
        fields_of(args, visit).map_err(|fault| Batch::refused(at, fault))
    })
}

fn fields_of(args: &mut Map<String, Value>, visit: &mut OnField) -> Result<(), Fault> {
    // Only an `until` has no command of its own.
    let command = args.get("do").and_then(Value::as_str).unwrap_or("wait_for").to_owned();
    args.iter_mut().try_for_each(|(key, value)| match (key.as_str(), value) {
        ("do", _) => Ok(()),
        ("until", Value::Object(until)) => fields_of(until, visit),
        ("steps", Value::Array(steps)) => steps
            .iter_mut()
            .filter_map(Value::as_object_mut)
            .try_for_each(|it| fields_of(it, visit)),
        (key, value) => visit(Field { command: &command, key, value }),
    })
}

pub(super) fn texts(steps: &mut [RawStep], visit: &mut OnText) -> Result<(), Fault> {
    fields(steps, &mut |field| field.texts(visit))
}

impl Field<'_> {
    pub(super) fn is_target(&self) -> bool {
        TARGET_KEYS.contains(&self.key)
    }

    pub(super) fn texts(self, visit: &mut OnText) -> Result<(), Fault> {
        let slot = match self.key {
            _ if self.is_target() => return target_texts(self.value, visit),
            "url" if self.command == "wait_for" => Slot::UrlPattern,
            "url" => Slot::Url,
            "code" | "script" | "source" => Slot::Script,
            "files" => Slot::File,
            _ => Slot::Text,
        };
        strings(self.value, slot, visit)
    }
}

fn strings(value: &mut Value, slot: Slot, visit: &mut OnText) -> Result<(), Fault> {
    match value {
        Value::String(text) => visit(slot, text),
        Value::Array(items) => items.iter_mut().try_for_each(|item| strings(item, slot, visit)),
        Value::Object(items) => items.values_mut().try_for_each(|item| strings(item, slot, visit)),
        _ => Ok(()),
    }
}

/// What sort of target it is, is settled before any value goes in: "css=a" put into a name is a name.
pub(super) fn target_texts(value: &mut Value, visit: &mut OnText) -> Result<(), Fault> {
    if let Value::Object(locator) = value {
        return locator.iter_mut().try_for_each(|(key, value)| match key.as_str() {
            "role" | "frame" => Ok(()),
            "css" => strings(value, Slot::Selector, visit),
            "name" | "row" | "part" => strings(value, Slot::Name, visit),
            _ => strings(value, Slot::Text, visit),
        });
    }
    let (slot, prefix, written) = match target_of(value) {
        Some(Target::Css { selector }) => (Slot::Selector, "css=".to_owned(), selector),
        Some(Target::Role { role, name }) => (Slot::Name, format!("{role} "), name),
        Some(Target::Text { text }) => (Slot::Name, "text=".to_owned(), text),
        _ => return Ok(()),
    };
    let mut text = written.clone();
    visit(slot, &mut text)?;
    if text != written {
        let text = if slot == Slot::Name { json!(text).to_string() } else { text };
        *value = format!("{prefix}{text}").into();
    }
    Ok(())
}
