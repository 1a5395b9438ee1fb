//! YAML, edited line by line.
//!
//! This knows only the block style, where indentation shows what belongs to a key. That is safe
//! because the caller checks every result with the real parser.

use std::ops::Range;

use serde_json::{Value, json};
use yaml_rust2::parser::Parser;
use yaml_rust2::{Event, ScanError, Yaml, YamlLoader};

use super::Fault;

const MAX_DEPTH: usize = 100;
const INDENT: usize = 2;
const EMPTY_VALUES: [&str; 3] = ["{}", "null", "~"];

pub(super) fn parse(text: &str) -> Result<Value, Fault> {
    if text.contains('\r') && !text.contains('\n') {
        return Err(Fault { line: 1, cause: "lines end in CR alone; save it with LF".to_owned() });
    }
    let documents = check_depth(text)
        .and_then(|()| YamlLoader::load_from_str(text))
        .map_err(|error| Fault { line: error.marker().line(), cause: error.info().to_owned() })?;
    Ok(match &documents[..] {
        [] => Value::Null,
        [only] => data(only),
        several => several.iter().map(data).collect(),
    })
}

/// The loader recurses with no limit of its own.
fn check_depth(text: &str) -> Result<(), ScanError> {
    let mut parser = Parser::new_from_str(text);
    let mut depth = 0;
    loop {
        match parser.next_token()? {
            (Event::StreamEnd, _) => return Ok(()),
            (_, place) if depth > MAX_DEPTH => {
                return Err(ScanError::new(place, "nested too deeply"));
            }
            (Event::MappingStart(..) | Event::SequenceStart(..), _) => depth += 1,
            (Event::MappingEnd | Event::SequenceEnd, _) => depth -= 1,
            _ => {}
        }
    }
}

pub(super) fn set(text: &str, keys: &[&str], value: Option<&Value>) -> Option<String> {
    let mut lines: Vec<String> = text.split_terminator('\n').map(str::to_owned).collect();
    // `{}` is how a program writes an empty file.
    lines.retain(|line| line.trim_end() != "{}");
    let end = lines.iter().position(|line| line.trim_end() == "...").unwrap_or(lines.len());
    set_within(&mut lines, 0..end, 0, keys, value)?;
    Some(lines.iter().flat_map(|line| [line, "\n"]).collect())
}

/// Edits the mapping that fills `range`. An empty one gets `default_indent`.
fn set_within(
    lines: &mut Vec<String>,
    range: Range<usize>,
    default_indent: usize,
    keys: &[&str],
    value: Option<&Value>,
) -> Option<()> {
    let (key, deeper) = keys.split_first()?;
    let indent = lines[range.clone()].iter().find_map(|line| indent_of(line));
    let indent = indent.unwrap_or(default_indent);
    let is_key = |line: &str| indent_of(line) == Some(indent) && after_key(line, key).is_some();
    let Some(start) = range.clone().find(|&index| is_key(&lines[index])) else {
        let nested = deeper.iter().rev().fold(value?.clone(), |inner, key| json!({*key: inner}));
        lines.splice(range.end..range.end, render(key, &nested, indent));
        return Some(());
    };
    let end = end_of_value(&lines[..range.end], start, indent);
    if deeper.is_empty() {
        let mut new = value.map(|value| render(key, value, indent)).unwrap_or_default();
        if let Some(first) = new.first_mut() {
            first.push_str(split_comment(&lines[start]).1);
        }
        lines.splice(start..end, new);
        return Some(());
    }
    let (code, comment) = split_comment(&lines[start]);
    let inline = after_key(code, key)?.trim();
    let (head, comment) =
        (code.trim_end().strip_suffix(inline)?.trim_end().to_owned(), comment.to_owned());
    if EMPTY_VALUES.contains(&inline) {
        lines[start] = format!("{head}{comment}");
    }
    set_within(lines, start + 1..end, indent + INDENT, deeper, value)?;
    // With nothing below it, a key would mean null rather than an empty mapping.
    if end_of_value(lines, start, indent) == start + 1 {
        lines[start] = format!("{head} {{}}{comment}");
    }
    Some(())
}

/// One past the last line of the value whose key is at `start`. Comments after it are not its own.
fn end_of_value(lines: &[String], start: usize, indent: usize) -> usize {
    let below = lines.iter().enumerate().skip(start + 1);
    let content =
        below.filter_map(|(index, line)| Some((index, indent_of(line)?, line.trim_start())));
    // A list may stand at its key's own indentation.
    let own = content.take_while(|&(_, depth, text)| {
        depth > indent || depth == indent && text.starts_with("- ")
    });
    own.last().map_or(start, |(index, ..)| index) + 1
}

/// `None` for a line with no data.
fn indent_of(line: &str) -> Option<usize> {
    let text = line.trim_start();
    let has_data = !text.is_empty() && !text.starts_with(['#', '%']) && !line.starts_with("---");
    has_data.then_some(line.len() - text.len())
}

fn after_key<'a>(line: &'a str, key: &str) -> Option<&'a str> {
    let rest = line.trim_start().trim_start_matches(['"', '\'']).strip_prefix(key)?;
    rest.trim_start_matches(['"', '\'', ' ']).strip_prefix(':')
}

/// The comment keeps the spaces before it. A `#` inside quotes starts none.
fn split_comment(line: &str) -> (&str, &str) {
    let is_comment = |(offset, _): &(usize, _)| {
        ['"', '\''].iter().all(|quote| line[..*offset].matches(*quote).count().is_multiple_of(2))
    };
    let start = line.match_indices(" #").find(is_comment).map_or(line.len(), |(offset, _)| offset);
    let code = line[..start].trim_end();
    (code, &line[code.len()..])
}

/// Anything but a mapping is written as JSON, which is YAML that needs no guessing about quotes.
fn render(key: &str, value: &Value, indent: usize) -> Vec<String> {
    let is_plain = key.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '_' | '-'));
    let key = if is_plain { key.to_owned() } else { json!(key).to_string() };
    let head = format!("{:indent$}{key}:", "");
    match value.as_object().filter(|fields| !fields.is_empty()) {
        Some(fields) => {
            let body = fields.iter().flat_map(|(key, value)| render(key, value, indent + INDENT));
            [head].into_iter().chain(body).collect()
        }
        None => vec![format!("{head} {value}")],
    }
}

fn data(yaml: &Yaml) -> Value {
    let key = |key: &Yaml| key.as_str().map_or_else(|| data(key).to_string(), str::to_owned);
    match yaml {
        Yaml::String(text) => text.as_str().into(),
        Yaml::Integer(number) => (*number).into(),
        Yaml::Real(_) => yaml.as_f64().into(),
        Yaml::Boolean(flag) => (*flag).into(),
        Yaml::Array(items) => items.iter().map(data).collect(),
        Yaml::Hash(fields) => fields.iter().map(|(name, it)| (key(name), data(it))).collect(),
        Yaml::Null | Yaml::Alias(_) | Yaml::BadValue => Value::Null,
    }
}
