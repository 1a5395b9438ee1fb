//! What changes on a page without being news: clocks, relative times, and what a monitor ignores.

use std::collections::HashMap;
use std::sync::LazyLock;

use agentic_tabs_engine::invalid;
use agentic_tabs_protocol::{ErrorCode, Fault};
use jiff::Zoned;
use regex_lite::{Captures, Regex, RegexBuilder};

const MAX_PATTERNS: usize = 20;
const MAX_PATTERN_BYTES: usize = 500;
/// A search takes time in proportion to the compiled size.
const MAX_COMPILED_BYTES: usize = 64 << 10;
/// A clock may lag or lead by this many minutes.
const CLOCK_SLACK: i32 = 2;
const HALF_DAY: i32 = 12 * 60;

/// "3 minutes ago" in its common forms and languages, and any time that shows its seconds.
static PASSING_TIME: LazyLock<Option<Regex>> = LazyLock::new(|| {
    let amount = r"(?:\d+|an?|one|a few|few|several)";
    let unit = "(?:(?:second|sec|minute|min|hour|hr|day|week|wk|month|mo|year|yr)s?|[smhdwy])";
    let about = "(?:(?:about|over|almost|less than) )?";
    let foreign_amount = r"(?:\d+|eine[mr]|une?|una|uma?|quelques|unos|wenigen)";
    let foreign_unit = "(?:sek|sec|seg|min|stund|std|heure|hora|tag|jour|día|dia|woche|semaine|\
                        semana|monat|mois|mes|mês|jahr|an|año)[a-z]*";
    let forms = [
        format!(r"\b{about}(?:{amount} ?{unit},? ?(?:and )?)+ago\b"),
        format!(r"\bin {about}\d+ ?(?:second|sec|minute|min)s?\b"),
        r"\b(?:just now|right now|(?:a )?moments? ago|seconds ago|yesterday)\b".to_owned(),
        r"\blast (?:week|month|year)\b".to_owned(),
        format!(r"\b(?:vor|il y a|hace|há) {foreign_amount} {foreign_unit}"),
        r"\d+ ?(?:秒|分钟|分|小时|時間|天|日)前".to_owned(),
        r"\b\d{1,2}:[0-5]\d:[0-5]\d(?:\.\d+)?(?: ?[ap]m\b)?".to_owned(),
    ];
    Regex::new(&format!("(?i){}", forms.join("|"))).ok()
});

/// A time without seconds, which is a clock only if it shows the present.
static TIME_OF_DAY: LazyLock<Option<Regex>> =
    LazyLock::new(|| Regex::new(r"(?i)\b(\d{1,2}):([0-5]\d)(?: ?[ap]m)?\b").ok());

pub(super) struct Noise {
    ignored: Vec<Regex>,
    /// The minute of the day, here and in UTC.
    now: [i32; 2],
}

impl Noise {
    pub(super) fn new(patterns: &[String], now: &Zoned) -> Result<Self, Fault> {
        if patterns.len() > MAX_PATTERNS || patterns.iter().any(|it| it.len() > MAX_PATTERN_BYTES) {
            let text =
                format!("ignore takes {MAX_PATTERNS} patterns of {MAX_PATTERN_BYTES} bytes.");
            return Err(ErrorCode::LimitExceeded.fault(text));
        }
        let compile = |pattern: &String| {
            if pattern.is_empty() || pattern.contains(['\n', '\r']) {
                return Err(invalid("Each pattern in ignore is one line, and not empty."));
            }
            RegexBuilder::new(pattern).size_limit(MAX_COMPILED_BYTES).build().map_err(|error| {
                invalid(&format!("{pattern:?} in ignore is no regular expression: {error}."))
            })
        };
        let local = i32::from(now.hour()) * 60 + i32::from(now.minute());
        Ok(Self {
            ignored: patterns.iter().map(compile).collect::<Result<_, _>>()?,
            now: [local, local - now.offset().seconds() / 60],
        })
    }

    /// The lines of two readings without their noise, so that equal ones say the same.
    pub(super) fn strip(&self, old: &[&str], new: &[&str]) -> [Vec<String>; 2] {
        // Most lines are in both readings, and the search is the costly part.
        let mut known: HashMap<&str, String> = HashMap::new();
        let mut stripped = [old, new].map(|lines| {
            let strip = |&line| known.entry(line).or_insert_with(|| self.strip_line(line)).clone();
            lines.iter().map(strip).collect::<Vec<_>>()
        });
        if let Some(time) = TIME_OF_DAY.as_ref() {
            self.strip_clocks(time, &mut stripped);
        }
        stripped
    }

    fn strip_line(&self, line: &str) -> String {
        let mut line = line.replace(['\u{a0}', '\u{202f}'], " ");
        for pattern in self.ignored.iter().chain(PASSING_TIME.as_ref()) {
            line = pattern.replace_all(&line, "").into_owned();
        }
        line.split_whitespace().collect::<Vec<_>>().join(" ")
    }

    /// Takes out each time that the new reading shows as the present, and the old one in its place.
    fn strip_clocks(&self, time: &Regex, readings: &mut [Vec<String>; 2]) {
        let frame = |line: &str| time.replace_all(line, "\0").into_owned();
        let clocks: HashMap<String, Vec<bool>> = (readings[1].iter())
            .filter(|line| line.contains(':'))
            .map(|line| (line, time.captures_iter(line).map(|it| self.is_now(&it)).collect()))
            .filter(|(_, are_now): &(_, Vec<bool>)| are_now.contains(&true))
            .map(|(line, are_now)| (frame(line), are_now))
            .collect();
        if clocks.is_empty() {
            return;
        }
        for line in readings.iter_mut().flatten() {
            let Some(are_now) = clocks.get(&frame(line)) else { continue };
            let mut are_now = are_now.iter();
            let kept = |found: &Captures| match are_now.next() {
                Some(true) => String::new(),
                _ => found[0].to_owned(),
            };
            *line = time.replace_all(line, kept).into_owned();
        }
    }

    fn is_now(&self, time: &Captures) -> bool {
        let number = |group: usize| time[group].parse::<i32>().unwrap_or_default();
        let shown = number(1) * 60 + number(2);
        let is_near =
            |now: i32| (shown - now + CLOCK_SLACK).rem_euclid(HALF_DAY) <= 2 * CLOCK_SLACK;
        self.now.into_iter().any(is_near)
    }
}
