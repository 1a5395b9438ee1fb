//! JSON with comments, edited through its concrete syntax tree.

use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstInputValue, CstRootNode};
use serde_json::Value;

use super::Fault;

/// The parser forgives far more by default than any client does.
const OPTIONS: ParseOptions = ParseOptions {
    allow_comments: true,
    allow_trailing_commas: true,
    allow_loose_object_property_names: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

pub(super) fn parse(text: &str) -> Result<Value, Fault> {
    let root = CstRootNode::parse(text, &OPTIONS)
        .map_err(|error| Fault { line: error.line_display(), cause: error.kind().to_string() })?;
    Ok(root.to_serde_value().unwrap_or_default())
}

pub(super) fn set(text: &str, keys: &[&str], value: Option<&Value>) -> Option<String> {
    let root = CstRootNode::parse(text, &OPTIONS).ok()?;
    let (key, sections) = keys.split_last()?;
    let section = sections
        .iter()
        .fold(root.object_value_or_set(), |outer, key| outer.object_value_or_set(key));
    match (section.get(key), value) {
        (Some(property), Some(value)) => property.set_value(input(value)),
        (Some(property), None) => property.remove(),
        (None, Some(value)) => drop(section.append(key, input(value))),
        (None, None) => {}
    }
    Some(root.to_string())
}

fn input(value: &Value) -> CstInputValue {
    match value {
        Value::Null => CstInputValue::Null,
        Value::Bool(flag) => CstInputValue::Bool(*flag),
        Value::Number(number) => CstInputValue::Number(number.to_string()),
        Value::String(text) => CstInputValue::String(text.clone()),
        Value::Array(items) => CstInputValue::Array(items.iter().map(input).collect()),
        Value::Object(fields) => {
            CstInputValue::Object(fields.iter().map(|(key, it)| (key.clone(), input(it))).collect())
        }
    }
}
