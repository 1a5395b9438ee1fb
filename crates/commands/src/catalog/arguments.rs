//! Reads arguments as models and people really write them, guided by the schema.

use agentic_tabs_protocol::{ErrorCode, Fault};
use serde_json::{Map, Value};

use super::{Command, Schema, schema};
use crate::matching::{self, bare};
use crate::text;

const MAX_LIST: usize = 20_000;
const MAX_REPORTED: usize = 10;

pub(super) fn read<C: Command>(args: Value) -> Result<C, Fault> {
    let mut reader = Reader::default();
    let args = if is_absent(&args) { Map::new().into() } else { args };
    let example = C::example_for(&args);
    let args = reader.value(args, schema::of_input::<C>(), "");
    let code = if reader.too_long { ErrorCode::LimitExceeded } else { ErrorCode::InvalidArgument };
    let fault = |problem: String| {
        code.fault(format!("{problem}. Nothing changed. Example for {}: {example}", C::NAME))
    };
    if !reader.problems.is_empty() {
        return Err(fault(text::some_of(&reader.problems, MAX_REPORTED, "; ")));
    }
    let command: C = serde_json::from_value(args)
        .map_err(|error| fault(text::shorten(&error.to_string(), 200)))?;
    command.validate().map(|()| command)
}

fn is_absent(value: &Value) -> bool {
    value.is_null() || value == ""
}

#[derive(Default)]
struct Reader {
    problems: Vec<String>,
    too_long: bool,
}

impl Reader {
    fn value(&mut self, value: Value, schema: &Schema, path: &str) -> Value {
        let kind = schema.get("type").and_then(Value::as_str).unwrap_or_default();
        match (kind, unwrap(value, kind)) {
            ("object", Value::Object(fields)) => self.object(fields, schema, path),
            ("array", value) => self.array(value, schema, path),
            ("string", Value::String(text)) => self.choice(text, schema, path),
            ("string", value @ (Value::Number(_) | Value::Bool(_))) => {
                self.choice(value.to_string(), schema, path)
            }
            ("integer", Value::Number(n)) if n.is_i64() => n.into(),
            ("integer", Value::Number(n)) if n.as_f64().is_some_and(|n| n.fract() == 0.0) => {
                n.as_f64().map(|n| n as i64).into()
            }
            ("boolean", Value::Number(n)) if matches!(n.as_u64(), Some(0 | 1)) => {
                (n.as_u64() == Some(1)).into()
            }
            ("number", value @ Value::Number(_))
            | ("boolean", value @ Value::Bool(_))
            | ("", value) => value,
            // The value is not repeated, as it may be a secret.
            (kind, _) => {
                let article = if kind.starts_with(['i', 'o']) { "an" } else { "a" };
                let name = if path.is_empty() { "the arguments" } else { path };
                self.problem(format!("{name} must be {article} {kind}"))
            }
        }
    }

    fn object(&mut self, fields: Map<String, Value>, schema: &Schema, path: &str) -> Value {
        let Some(Value::Object(properties)) = schema.get("properties") else {
            return fields.into();
        };
        // The other keys of a step are for its command to judge.
        if properties.contains_key("do") {
            return fields.into();
        }
        let at =
            |name: &str| if path.is_empty() { name.to_owned() } else { format!("{path}.{name}") };
        let required =
            schema.get("required").and_then(Value::as_array).map_or(&[][..], Vec::as_slice);
        let mut read = Map::new();
        for (key, value) in fields {
            let Some((name, Value::Object(property))) =
                properties.iter().find(|(name, _)| bare(name) == bare(&key))
            else {
                let advice = matching::suggestion(&key, properties.keys().map(String::as_str));
                self.problem(format!(
                    "{} is not a known key ({advice})",
                    at(&text::shorten(&key, 40))
                ));
                continue;
            };
            // Required text may be empty on purpose, so its command judges that.
            let is_required_text = value == ""
                && property.get("type").is_some_and(|kind| kind == "string")
                && required.iter().any(|r| r == name);
            if is_absent(&value) && !is_required_text {
                continue;
            }
            let value = self.value(value, property, &at(name));
            if read.insert(name.clone(), value).is_some() {
                self.problem(format!("{} is given twice", at(name)));
            }
        }
        for name in
            required.iter().filter_map(Value::as_str).filter(|name| !read.contains_key(*name))
        {
            self.problem(format!("{} is required", at(name)));
        }
        read.into()
    }

    fn array(&mut self, value: Value, schema: &Schema, path: &str) -> Value {
        let any = Schema::new();
        let item = schema.get("items").and_then(Value::as_object).unwrap_or(&any);
        let items = match value {
            Value::Array(items) => items,
            Value::String(list) if item.get("type").is_some_and(|kind| kind == "integer") => {
                list.split([',', ' ']).filter(|id| !id.is_empty()).map(Value::from).collect()
            }
            one => vec![one],
        };
        if items.len() > MAX_LIST {
            self.too_long = true;
            return self.problem(format!("{path} has over {MAX_LIST} items"));
        }
        let items = items.into_iter().enumerate().filter(|(_, value)| !is_absent(value));
        items.map(|(n, value)| self.value(value, item, &format!("{path}[{n}]"))).collect()
    }

    fn choice(&mut self, text: String, schema: &Schema, path: &str) -> Value {
        let Some(Value::Array(choices)) = schema.get("enum") else { return text.into() };
        let names: Vec<&str> = choices.iter().filter_map(Value::as_str).collect();
        match names.iter().find(|name| bare(name) == bare(&text)) {
            Some(&name) => name.into(),
            None => self.problem(format!("{path} must be one of {}", names.join(", "))),
        }
    }

    fn problem(&mut self, problem: String) -> Value {
        self.problems.push(problem);
        Value::Null
    }
}

/// Takes a value out of the string, or the list of one, that it was needlessly put in.
fn unwrap(value: Value, kind: &str) -> Value {
    match (kind, value) {
        ("" | "string", value @ Value::String(_)) | ("" | "array", value @ Value::Array(_)) => {
            value
        }
        ("boolean", Value::String(text)) => match bare(&text).as_str() {
            "true" | "yes" | "on" | "1" => true.into(),
            "false" | "no" | "off" | "0" => false.into(),
            _ => text.into(),
        },
        ("array", Value::String(text)) if !text.trim_start().starts_with(['[', '{']) => text.into(),
        (_, Value::String(text)) => serde_json::from_str(&text).unwrap_or(Value::String(text)),
        (_, Value::Array(mut items)) if items.len() == 1 => unwrap(items.remove(0), kind),
        (_, value) => value,
    }
}
