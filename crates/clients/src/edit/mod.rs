//! Changing one entry of a settings file and nothing else.
//!
//! Each syntax can parse a file and set one key in its text. No edit is trusted: its result is
//! parsed again, and refused unless the entry is as asked and all other data is as before.

mod json;
mod toml;
mod yaml;

use std::path::PathBuf;

use serde_json::Value;

use crate::Error;
use crate::entry::Entry;

const BOM: &str = "\u{feff}";

#[derive(Debug, Clone, Copy)]
pub(crate) enum Syntax {
    /// With comments and trailing commas.
    Json,
    Toml,
    Yaml,
}

/// Where and why a text does not parse.
struct Fault {
    line: usize,
    cause: String,
}

/// A parsed settings file.
pub(crate) struct Document {
    path: PathBuf,
    syntax: Syntax,
    /// The keys that lead to the entry.
    keys: Vec<&'static str>,
    /// With no BOM and with `\n` line ends; both are put back on writing.
    text: String,
    has_bom: bool,
    has_crlf: bool,
    data: Value,
}

impl Document {
    pub(crate) fn parse(
        path: PathBuf,
        bytes: &[u8],
        syntax: Syntax,
        keys: Vec<&'static str>,
    ) -> Result<Self, Error> {
        let refuse = |Fault { line, cause }| Error::Syntax { path: path.clone(), line, cause };
        let whole = decode(bytes).map_err(refuse)?;
        let has_crlf = whole.matches("\r\n").count() * 2 > whole.matches('\n').count();
        let text = whole.strip_prefix(BOM).unwrap_or(whole);
        let text = if has_crlf { text.replace("\r\n", "\n") } else { text.to_owned() };
        let data = syntax.parse(&text).map_err(refuse)?;
        Ok(Self { path, syntax, keys, text, has_bom: whole.starts_with(BOM), has_crlf, data })
    }

    pub(crate) fn entry(&self) -> Option<&Entry> {
        at(&self.data, &self.keys)?.as_object()
    }

    /// The file's text with the entry replaced, or removed for `None`.
    pub(crate) fn with_entry(&self, entry: Option<&Entry>) -> Result<String, Error> {
        self.check_sections()?;
        let value = entry.cloned().map(Value::Object);
        let is_exact = |text: &String| {
            self.syntax.parse(text).is_ok_and(|data| {
                at(&data, &self.keys) == value.as_ref()
                    && without(data, &self.keys) == without(self.data.clone(), &self.keys)
            })
        };
        let text = self
            .with_changed_fields(entry)
            .filter(is_exact)
            .or_else(|| self.syntax.set(&self.text, &self.keys, value.as_ref()).filter(is_exact))
            .ok_or_else(|| {
                let cause = "its list of servers is repeated, shared or written on one line";
                Error::not_editable(&self.path, cause)
            })?;
        let text = if self.has_crlf { text.replace('\n', "\r\n") } else { text };
        Ok(if self.has_bom { format!("{BOM}{text}") } else { text })
    }

    /// Touches only the fields that differ, so comments inside the entry stay too.
    fn with_changed_fields(&self, new: Option<&Entry>) -> Option<String> {
        let (old, new) = (self.entry()?, new?);
        let gone = old.keys().filter(|field| !new.contains_key(*field));
        let mut changed = new.keys().chain(gone).filter(|field| old.get(*field) != new.get(*field));
        changed.try_fold(self.text.clone(), |text, field| {
            self.syntax.set(&text, &[&self.keys[..], &[field]].concat(), new.get(field))
        })
    }

    /// Everything on the way to the entry must be able to hold keys, or be absent.
    fn check_sections(&self) -> Result<(), Error> {
        let is_blocked = |depth: &usize| {
            at(&self.data, &self.keys[..*depth]).is_some_and(|it| !it.is_object() && !it.is_null())
        };
        let place = match (0..self.keys.len()).find(is_blocked) {
            None => return Ok(()),
            Some(0) => "its top level".to_owned(),
            Some(depth) => format!("`{}`", self.keys[..depth].join(".")),
        };
        Err(Error::not_editable(&self.path, format!("{place} is not a set of named values")))
    }
}

impl Syntax {
    /// A file with no data gives `null` or an empty object.
    fn parse(self, text: &str) -> Result<Value, Fault> {
        match self {
            Self::Json => json::parse(text),
            Self::Toml => toml::parse(text),
            Self::Yaml => yaml::parse(text),
        }
    }

    /// Sets or removes the value at `keys`, creating the sections above it.
    fn set(self, text: &str, keys: &[&str], value: Option<&Value>) -> Option<String> {
        match self {
            Self::Json => json::set(text, keys, value),
            Self::Toml => toml::set(text, keys, value),
            Self::Yaml => yaml::set(text, keys, value),
        }
    }
}

impl Fault {
    fn at_offset(bytes: &[u8], offset: usize, cause: &str) -> Self {
        let line = bytes.iter().take(offset).filter(|&&byte| byte == b'\n').count() + 1;
        Self { line, cause: cause.trim().to_owned() }
    }
}

fn decode(bytes: &[u8]) -> Result<&str, Fault> {
    // UTF-16 with no BOM is often valid UTF-8, but full of NULs.
    let offset = match str::from_utf8(bytes).map(|text| (text, text.find('\0'))) {
        Ok((text, None)) => return Ok(text),
        Ok((_, Some(offset))) => offset,
        Err(error) => error.valid_up_to(),
    };
    Err(Fault::at_offset(bytes, offset, "this is not UTF-8 text, which the client needs"))
}

fn at<'a>(data: &'a Value, keys: &[&str]) -> Option<&'a Value> {
    keys.iter().try_fold(data, |section, key| section.get(key))
}

/// `data` less the value at `keys`, and less the sections that this leaves empty.
fn without(data: Value, keys: &[&str]) -> Option<Value> {
    let (key, deeper) = keys.split_first()?;
    let Value::Object(mut section) = data else { return Some(data).filter(|it| !it.is_null()) };
    if let Some(rest) = section.remove(*key).and_then(|inner| without(inner, deeper)) {
        section.insert((*key).to_owned(), rest);
    }
    (!section.is_empty()).then_some(Value::Object(section))
}
