//! What differs between two readings of a page, small enough for an event.

use std::collections::HashSet;
use std::time::Duration;

use agentic_tabs_engine::paging::is_default;
use serde::Serialize;
use similar::{ChangeTag, DiffTag, TextDiff};

use super::noise::Noise;

/// The most lines of each kind in one event.
const MAX_LINES: usize = 20;
const MAX_LINE_CHARS: usize = 200;
/// After this the diff is still right, but may be larger than it need be.
const DEADLINE: Duration = Duration::from_millis(200);

#[derive(Debug, Default, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Diff {
    added: Vec<String>,
    removed: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    more_lines: usize,
}

/// What is new and what is gone, if that is more than noise.
pub(super) fn between(old: &str, new: &str, noise: &Noise, added_only: bool) -> Option<Diff> {
    let lines = [old, new].map(|text| text.lines().collect::<Vec<_>>());
    let stripped = noise.strip(&lines[0], &lines[1]);
    // Each line as it reads and as it is compared. One that is all noise may come and go.
    let [(old, old_keys), (new, new_keys)] = [0, 1].map(|side| {
        let pairs = lines[side].iter().copied().zip(stripped[side].iter().map(String::as_str));
        pairs.filter(|(_, key)| !key.is_empty()).unzip::<_, _, Vec<_>, Vec<_>>()
    });
    // The same words, wrapped otherwise.
    if old_keys.join(" ") == new_keys.join(" ") {
        return None;
    }
    let compared = TextDiff::configure().timeout(DEADLINE).diff_slices(&old_keys, &new_keys);
    let changes = || {
        let all = compared.ops().iter().map(|op| op.as_tag_tuple());
        all.filter(|(tag, ..)| *tag != DiffTag::Equal)
    };
    let gone: HashSet<&str> = changes().flat_map(|(_, from, _)| &old_keys[from]).copied().collect();
    let mut diff = Diff::default();
    for (_, from, to) in changes() {
        // A line that only moved was not added.
        let fresh = to.filter(|at| !(added_only && gone.contains(new_keys[*at])));
        diff.add(&pieces(old[from].iter().copied()), &pieces(fresh.map(|at| new[at])), added_only);
    }
    (diff != Diff::default()).then_some(diff)
}

impl Diff {
    fn add(&mut self, old: &[&str], new: &[&str], added_only: bool) {
        for change in
            TextDiff::configure().timeout(DEADLINE).diff_slices(old, new).iter_all_changes()
        {
            let lines = match change.tag() {
                ChangeTag::Insert => &mut self.added,
                ChangeTag::Delete if !added_only => &mut self.removed,
                ChangeTag::Delete | ChangeTag::Equal => continue,
            };
            match lines.len() < MAX_LINES {
                true => lines.push(change.value().trim().to_owned()),
                false => self.more_lines += 1,
            }
        }
    }
}

/// Splits each long line, at sentences where it can, so that a change at the end of a paragraph
/// still shows.
fn pieces<'a>(lines: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let mut pieces = Vec::new();
    for line in lines {
        if line.chars().nth(MAX_LINE_CHARS).is_none() {
            pieces.push(line);
            continue;
        }
        for mut rest in line.split_inclusive(". ") {
            while let Some((end, _)) = rest.char_indices().nth(MAX_LINE_CHARS) {
                pieces.push(&rest[..end]);
                rest = &rest[end..];
            }
            pieces.push(rest);
        }
    }
    pieces
}

#[cfg(test)]
mod tests {
    use jiff::civil::date;
    use jiff::tz::{TimeZone, offset};

    use super::*;

    /// At 14:30, two hours east of UTC.
    fn noise(patterns: &[&str]) -> Noise {
        let now = date(2031, 3, 4).at(14, 30, 0, 0).to_zoned(TimeZone::fixed(offset(2))).unwrap();
        Noise::new(&patterns.iter().map(|it| (*it).to_owned()).collect::<Vec<_>>(), &now).unwrap()
    }

    fn changed(old: &str, new: &str) -> Option<Diff> {
        between(old, new, &noise(&[]), false)
    }

    #[test]
    fn the_passing_of_time_is_no_change() {
        for (old, new) in [
            ("Opened just now by Kim", "Opened 3 minutes ago by Kim"),
            ("59m ago", "about an hour ago"),
            ("Seen 1h 5m ago", "Seen yesterday"),
            ("vor 2 Minuten", "vor einer Stunde"),
            ("Time 09:15:01", "Time 09:15:07"),
            ("It is 14:25", "It is 14:30"),
            ("It is 11:55 AM UTC", "It is 12:29 PM UTC"),
            ("One two\nthree", "One\ntwo three"),
        ] {
            assert_eq!(changed(old, new), None, "{new}");
        }
    }

    #[test]
    fn a_time_or_a_span_that_is_the_news_is_a_change() {
        for (old, new) in [
            ("Departs 16:10", "Departs 16:45"),
            ("Now 14:25, departs 16:10", "Now 14:30, departs 16:45"),
            ("Ships in 3 days", "Ships in 9 days"),
            ("Open, 2 days ago", "Closed, 3 days ago"),
        ] {
            assert_eq!(changed(old, new).unwrap().added, [new]);
        }
    }

    #[test]
    fn a_pattern_hides_only_what_it_matches() {
        let noise = noise(&[r"\d+ views", "^Ad: .*"]);
        assert_eq!(between("Mug 5, 1 views", "Ad: Jugs\nMug 5, 20 views", &noise, false), None);
        let diff = between("Mug 5, 1 views", "Mug 4, 2 views", &noise, false).unwrap();
        assert_eq!(diff.added, ["Mug 4, 2 views"]);
    }

    #[test]
    fn a_line_that_left_or_moved_was_not_added() {
        assert_eq!(between("a\nb\nc\nd", "c\na\nb", &noise(&[]), true), None);
        let diff = between("a\nb", "c\na", &noise(&[]), true).unwrap();
        assert_eq!((diff.added, diff.removed.len()), (vec!["c".to_owned()], 0));
    }

    #[test]
    fn only_what_changed_is_shown() {
        let filler = "Ünchanged words here. ".repeat(40);
        let diff =
            changed(&format!("Top\n{filler}Costs 5."), &format!("Top\n{filler}Costs 4.\nNew"))
                .unwrap();
        assert_eq!(diff.added, ["Costs 4.", "New"]);
        assert_eq!(diff.removed, ["Costs 5."]);
    }

    #[test]
    fn a_large_change_is_cut_and_counted() {
        let diff = changed("", &"é".repeat(MAX_LINE_CHARS * 25)).unwrap();
        assert_eq!((diff.added.len(), diff.more_lines), (20, 5));
    }
}
