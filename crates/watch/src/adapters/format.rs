//! An adapter's file. `docs/adapters.md` describes it for those who write one.

use std::collections::{BTreeMap, HashSet};

use agentic_tabs_engine::text;
use agentic_tabs_planner::Domain;
use regex_lite::Regex;
use serde::Deserialize;

use super::selector;

const FORMAT: u32 = 1;
const MAX_RULES: usize = 20;
const MAX_FIELDS: usize = 20;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Adapter {
    version: u32,
    pub(super) host: Domain,
    pub(super) events: Vec<Rule>,
}

/// How one type of event is read from a page.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Rule {
    #[serde(rename = "type")]
    pub(super) event_type: String,
    /// The pages that it applies to. The first group names the subject, such as an account.
    pub(super) path: Option<Pattern>,
    /// It applies only while the page has this.
    pub(super) when: Option<String>,
    /// A page that lacks this has changed beyond recognition.
    pub(super) needs: Option<String>,
    /// A title that speaks of something unread, so that a count of zero would be false.
    pub(super) unread_title: Option<Pattern>,
    #[serde(default)]
    pub(super) emit: Emit,
    #[serde(default)]
    pub(super) fields: BTreeMap<String, Field>,
    /// The elements that make the payload's `items`.
    pub(super) each: Option<String>,
    #[serde(default)]
    pub(super) item: BTreeMap<String, Field>,
}

/// What makes an event.
#[derive(Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Emit {
    /// The payload differs from the last.
    #[default]
    Change,
    /// There are items that were not there before.
    New,
    /// There are items whose `id` is above all before, which older ones that scroll in are not.
    Newer,
    /// The subject has come into some tab.
    Start,
    /// The subject has left all tabs.
    End,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Field {
    pub(super) from: Option<Origin>,
    pub(super) css: Option<String>,
    pub(super) attribute: Option<String>,
    /// Keeps the first group, or else the match, and drops a text that does not match.
    pub(super) pattern: Option<Pattern>,
    #[serde(default, rename = "as")]
    pub(super) kind: Kind,
    #[serde(default)]
    pub(super) optional: bool,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Origin {
    Title,
    Path,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Kind {
    #[default]
    Text,
    Number,
    /// Of the numbers in all matches.
    Sum,
    /// Of the matches.
    Count,
    /// The count of matches that differ.
    Distinct,
    /// Whether there is a match.
    Flag,
}

#[derive(Deserialize)]
#[serde(try_from = "String")]
pub(super) struct Pattern(Regex);

impl TryFrom<String> for Pattern {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        Regex::new(&text)
            .map(Self)
            .map_err(|error| format!("this is no regular expression: {error}"))
    }
}

impl Pattern {
    /// The first group that took part, or else the whole match.
    pub(super) fn find<'a>(&self, text: &'a str) -> Option<&'a str> {
        let found = self.0.captures(text)?;
        found.iter().skip(1).flatten().next().or(found.get(0)).map(|part| part.as_str())
    }
}

impl Kind {
    /// Whether it yields a value even when nothing matches.
    pub(super) fn is_tally(self) -> bool {
        !matches!(self, Self::Text | Self::Number)
    }
}

impl Adapter {
    pub(super) fn parse(text: &str) -> Result<Self, String> {
        let adapter: Self = toml::from_str(text).map_err(|error| {
            let before = error.span().and_then(|span| text.get(..span.start)).unwrap_or_default();
            let line = before.matches('\n').count() + 1;
            format!("line {line}: {}", text::shorten(error.message(), 300))
        })?;
        if adapter.version != FORMAT {
            return Err(format!("this release reads version {FORMAT}, not {}", adapter.version));
        }
        if !(1..=MAX_RULES).contains(&adapter.events.len()) {
            return Err(format!("an adapter has 1 to {MAX_RULES} [[events]]"));
        }
        let mut types = HashSet::new();
        for rule in &adapter.events {
            let is_repeat = !types.insert(&rule.event_type);
            let problem = rule.problem().or(is_repeat.then_some("it is there twice"));
            if let Some(problem) = problem.map(str::to_owned).or_else(|| rule.bad_selector()) {
                return Err(format!("event {:?}: {problem}", text::shorten(&rule.event_type, 64)));
            }
        }
        Ok(adapter)
    }
}

impl Rule {
    fn bad_selector(&self) -> Option<String> {
        let of_fields = self.fields.values().chain(self.item.values()).map(|field| &field.css);
        [&self.when, &self.needs, &self.each].into_iter().chain(of_fields).flatten().find_map(
            |css| {
                let problem = selector::problem(css)?;
                Some(format!("{:?} is not a CSS selector: {problem}", text::shorten(css, 100)))
            },
        )
    }

    fn problem(&self) -> Option<&'static str> {
        let is_word = |c: char| c.is_ascii_uppercase() || c.is_ascii_digit() || c == '_';
        let all = || self.fields.values().chain(self.item.values());
        let has_tally = self.each.is_some() || self.fields.values().any(|one| one.kind.is_tally());
        let checks = [
            (
                !(1..=64).contains(&self.event_type.len()) || !self.event_type.chars().all(is_word),
                "a type is 1 to 64 capitals, digits or underscores",
            ),
            (self.event_type == super::sweep::STALE, "that type is reserved"),
            (
                self.each.is_some()
                    && ["count", "items"].iter().any(|name| self.fields.contains_key(*name)),
                "`each` makes the fields `count` and `items`, so name yours otherwise",
            ),
            (all().count() > MAX_FIELDS, "it has over 20 fields"),
            (self.each.is_some() == self.item.is_empty(), "`each` and `item` go together"),
            (
                has_tally && self.needs.is_none() && self.when.is_none(),
                "a list or a count takes `needs`, or a page that has changed would read as zero",
            ),
            (
                matches!(self.emit, Emit::New | Emit::Newer) && self.each.is_none(),
                "to emit new items it takes `each`",
            ),
            (
                self.emit == Emit::Newer && !self.item.contains_key("id"),
                "to emit newer items it takes `item.id`",
            ),
            (
                self.fields.values().any(|one| one.from.is_none() && one.css.is_none()),
                "each of `fields` takes `css` or `from`",
            ),
            (
                all().any(|one| {
                    one.from.is_some() && (one.css.is_some() || one.attribute.is_some())
                }),
                "a field with `from` takes no `css` or `attribute`",
            ),
        ];
        checks.into_iter().find_map(|(is_wrong, problem)| is_wrong.then_some(problem))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_that_could_mislead_is_refused() {
        for (rule, problem) in [
            ("fields.n = { css = 'b', as = 'count' }", "would read as zero"),
            ("fields.n = { pattern = 'a' }", "takes `css` or `from`"),
            ("path = '('", "line 5: this is no regular expression"),
            ("each = 'a'\nitem.a = {}\nfields.count = { css = 'b' }", "name yours otherwise"),
            ("fields.n = { css = 'p >' }", "is not a CSS selector"),
            ("emit = 'new'", "takes `each`"),
            ("[[events]]\ntype = 'A'", "twice"),
        ] {
            let file = format!("version = 1\nhost = 'a.test'\n[[events]]\ntype = 'A'\n{rule}");
            let error = Adapter::parse(&file).err().unwrap();
            assert!(error.contains(problem), "{error}");
        }
    }
}
