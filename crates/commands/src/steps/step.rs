//! One step: from what a model wrote to a command with checked arguments.

use std::borrow::Cow;

use agentic_tabs_planner::TabId;
use agentic_tabs_protocol::Fault;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::Deserialize;
use serde_json::{Map, Value};

use super::Do;
use crate::catalog::{self, Command, Entry, Role};
use crate::tabs::invalid;
use crate::text::bare;

/// A step as it was sent. Which keys it may have depends on its command.
#[derive(Deserialize)]
pub(super) struct RawStep(Map<String, Value>);

impl JsonSchema for RawStep {
    fn schema_name() -> Cow<'static, str> {
        "Step".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({
            "type": "object",
            "properties": {
                "do": { "type": "string" },
                "target": { "type": "string", "description": "e12, button \"Save\", css=#id, or a label or text" },
                "value": { "type": "string", "description": "URL, text, key or option" },
                "args": { "type": "object", "description": "Other parameters" },
            },
            "required": ["do"],
        })
    }
}

pub(super) struct Step {
    pub(super) command: &'static Entry,
    args: Map<String, Value>,
    /// The step itself says which tab it is for.
    names_tab: bool,
}

impl Step {
    pub(super) fn read(RawStep(raw): &RawStep, tab: Option<TabId>) -> Result<Self, Fault> {
        let mut args = raw.clone();
        let Some(Value::String(name)) = take(&mut args, "do") else {
            return Err(invalid(r#"A step needs "do", the name of a command."#));
        };
        let command = catalog::find(&name)?;
        if command.name == Do::NAME {
            return Err(invalid("A step cannot be do itself. List its steps in place."));
        }
        for (key, value) in further(take(&mut args, "args"))? {
            add(&mut args, &key, value)?;
        }
        args.retain(|key, value| {
            !value.is_null() && (value != "" || takes(command, key) || key == "value")
        });
        if let Some(value) = (!takes(command, "value")).then(|| take(&mut args, "value")).flatten()
        {
            match command.main() {
                Some(main) if value != "" || get(&args, main).is_none() => {
                    add(&mut args, main, value)?
                }
                None if value != "" => {
                    return Err(invalid(&format!(
                        "{} takes no value. Example: {}",
                        command.name, command.example
                    )));
                }
                _ => {}
            }
        }
        let names_tab = get(&args, "tabId").is_some_and(|tab| tab != "");
        let wants_tab = !names_tab && get(&args, "tabIds").is_none() && takes(command, "tabId");
        if let Some(tab) = tab.filter(|_| wants_tab) {
            take(&mut args, "tabId");
            args.insert("tabId".into(), tab.0.into());
        }
        command.check(args.clone().into())?;
        Ok(Self { command, args, names_tab })
    }

    pub(super) fn args(&self) -> Value {
        self.args.clone().into()
    }

    /// Whether the steps after it are for the tab that it opens or names.
    pub(super) fn moves_on(&self) -> bool {
        self.command.role == Role::Opens || (self.names_tab && self.command.role == Role::Acts)
    }

    /// Whether this is an action in the tab of the action before it.
    pub(super) fn continues(&self, before: &Self) -> bool {
        self.command.role == Role::Acts && !self.names_tab && before.command.role != Role::Other
    }

    /// Whether it sets the size of its own reply.
    pub(super) fn asks_for_more(&self) -> bool {
        ["maxTokens", "maxChars", "limit"].iter().any(|key| get(&self.args, key).is_some())
    }
}

fn takes(command: &Entry, key: &str) -> bool {
    command.parameters().any(|(name, _)| bare(name) == bare(key))
}

fn get<'a>(args: &'a Map<String, Value>, key: &str) -> Option<&'a Value> {
    args.iter().find(|(name, _)| bare(name) == bare(key)).map(|(_, value)| value)
}

fn take(args: &mut Map<String, Value>, key: &str) -> Option<Value> {
    let name = args.keys().find(|name| bare(name) == bare(key))?.clone();
    args.shift_remove(&name)
}

fn add(args: &mut Map<String, Value>, key: &str, value: Value) -> Result<(), Fault> {
    match take(args, key) {
        Some(earlier) if !earlier.is_null() && earlier != "" && earlier != value => {
            Err(invalid(&format!("{} is given twice.", crate::text::shorten(key, 40))))
        }
        _ => {
            args.insert(key.to_owned(), value);
            Ok(())
        }
    }
}

/// The keys of `args`, which is an object or the JSON text of one.
fn further(args: Option<Value>) -> Result<Map<String, Value>, Fault> {
    let wrong = || invalid("args must be an object, or the JSON text of one.");
    match args.unwrap_or_default() {
        Value::Null => Ok(Map::new()),
        Value::Object(args) => Ok(args),
        Value::String(text) if text.trim().is_empty() => Ok(Map::new()),
        Value::String(text) => serde_json::from_str(&text).map_err(|_| wrong()),
        _ => Err(wrong()),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn read(step: Value) -> Result<Value, String> {
        let raw = serde_json::from_value(step).unwrap();
        Step::read(&raw, Some(TabId(7))).map(|step| step.args()).map_err(|fault| fault.message)
    }

    #[test]
    fn parameters_may_be_keys_args_or_the_value() {
        let typed = Ok(json!({"target": "Email", "submit": true, "text": "a", "tabId": 7}));
        assert_eq!(
            read(json!({"do": "type", "target": "Email", "value": "a", "submit": true})),
            typed
        );
        assert_eq!(
            read(json!({"do": "Type", "target": "Email", "text": "a", "args": {"submit": true}})),
            typed
        );
        assert_eq!(
            read(
                json!({"do": "type", "target": "Email", "value": "a", "args": "{\"submit\":true}"})
            ),
            typed
        );
    }

    #[test]
    fn blanks_that_a_strict_client_fills_in_are_absent_except_as_text_to_type() {
        assert_eq!(
            read(json!({"do": "back", "target": "", "value": "", "args": null})),
            Ok(json!({"tabId": 7}))
        );
        assert_eq!(
            read(json!({"do": "click", "target": "e1", "value": ""})),
            Ok(json!({"target": "e1", "tabId": 7}))
        );
        assert_eq!(read(json!({"do": "type", "value": ""})), Ok(json!({"text": "", "tabId": 7})));
    }

    #[test]
    fn a_bad_step_says_what_is_wrong() {
        for (step, problem) in [
            (json!({"target": "e1"}), "needs \"do\""),
            (json!({"do": "clik"}), "Did you mean click?"),
            (json!({"do": "click", "target": "e1", "buton": "left"}), "did you mean button?"),
            (json!({"do": "click"}), "either a target, or x and y"),
            (json!({"do": "back", "value": "2"}), "back takes no value"),
            (json!({"do": "type", "value": "a", "text": "b"}), "text is given twice"),
            (json!({"do": "press", "args": "Enter"}), "args must be an object"),
            (json!({"do": "navigate", "value": "javascript:1"}), "must start with http"),
            (json!({"do": "wait_for", "value": "a", "url": "b"}), "Wait for one thing"),
            (json!({"do": "do", "steps": []}), "cannot be do itself"),
        ] {
            let message = read(step).unwrap_err();
            assert!(message.contains(problem), "{message}");
        }
    }
}
