//! TOML, edited through `toml_edit`.

use serde_json::Value;
use toml_edit::{DocumentMut, InlineTable, Item, Table, TableLike, Value as Toml};

use super::Fault;

pub(super) fn parse(text: &str) -> Result<Value, Fault> {
    let document = text.parse::<DocumentMut>().map_err(|error| {
        let offset = error.span().map_or(0, |span| span.start);
        Fault::at_offset(text.as_bytes(), offset, error.message())
    })?;
    Ok(data(&Toml::InlineTable(document.into_table().into_inline_table())))
}

pub(super) fn set(text: &str, keys: &[&str], value: Option<&Value>) -> Option<String> {
    let mut document = text.parse::<DocumentMut>().ok()?;
    let mut last_comments = document.trailing().as_str()?.to_owned();
    let (key, sections) = keys.split_last()?;
    let mut section = document.as_item_mut();
    for key in sections {
        section = section.as_table_like_mut()?.entry(key).or_insert_with(implicit_table);
    }
    // Servers get a `[header]`, and the tables inside one stay on their line.
    let takes_header = section.is_table() && sections.len() == 1;
    let section = section.as_table_like_mut()?;
    match value.map(toml) {
        None => last_comments.insert_str(0, &remove(section, key)),
        Some(Toml::InlineTable(fields)) if takes_header => {
            last_comments.insert_str(0, &remove(section, key));
            let mut table = fields.into_table();
            // Below the file's last comments, which would otherwise seem to be the entry's.
            let gap = if text.is_empty() { "" } else { "\n" };
            table.decor_mut().set_prefix(std::mem::take(&mut last_comments) + gap);
            table.set_position(Some(isize::MAX));
            section.insert(key, Item::Table(table));
        }
        Some(mut new) => {
            let item = section.entry(key).or_insert(Item::None);
            if let Some(old) = item.as_value() {
                *new.decor_mut() = old.decor().clone();
            }
            *item = Item::Value(new);
        }
    }
    document.set_trailing(last_comments);
    Some(document.to_string())
}

/// Returns the comments above the removed header, which may be about anything.
fn remove(section: &mut dyn TableLike, key: &str) -> String {
    let removed = section.remove(key);
    let above = removed.as_ref().and_then(|item| item.as_table()?.decor().prefix()?.as_str());
    let comments = above.unwrap_or_default().trim_end();
    if comments.is_empty() { String::new() } else { format!("{comments}\n") }
}

fn implicit_table() -> Item {
    let mut table = Table::new();
    table.set_implicit(true);
    Item::Table(table)
}

fn data(value: &Toml) -> Value {
    match value {
        Toml::String(text) => text.value().as_str().into(),
        Toml::Integer(number) => (*number.value()).into(),
        Toml::Float(number) => (*number.value()).into(),
        Toml::Boolean(flag) => (*flag.value()).into(),
        Toml::Datetime(time) => time.value().to_string().into(),
        Toml::Array(items) => items.iter().map(data).collect(),
        Toml::InlineTable(fields) => fields.iter().map(|(key, it)| (key, data(it))).collect(),
    }
}

fn toml(value: &Value) -> Toml {
    match value {
        Value::Null => f64::NAN.into(),
        Value::Bool(flag) => (*flag).into(),
        Value::Number(number) => match number.as_i64() {
            Some(integer) => integer.into(),
            None => number.as_f64().unwrap_or(f64::NAN).into(),
        },
        Value::String(text) => text.into(),
        Value::Array(items) => items.iter().map(toml).collect(),
        Value::Object(fields) => {
            fields.iter().map(|(key, it)| (key, toml(it))).collect::<InlineTable>().into()
        }
    }
}
