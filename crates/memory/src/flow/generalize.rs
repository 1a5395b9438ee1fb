//! From one run to any run: values become placeholders, and locators shed what is true of one value.

use agentic_tabs_engine::invalid;
use agentic_tabs_protocol::Fault;
use agentic_tabs_protocol::calls::page::Signals;

use crate::secrets::{MIN_SECRET_CHARS, secrets_in_urls};
use crate::template::{Piece, Slot, Template, url_text};

/// A shorter value, such as a quantity, counts only as a whole text or as a part of a URL.
const MIN_PARTIAL_CHARS: usize = 3;

/// A value that a placeholder is to stand for.
#[derive(Clone)]
pub(super) struct Binding {
    pub(super) name: String,
    pub(super) value: String,
    pub(super) secret: bool,
    pub(super) reach: Reach,
}

/// Where a value is taken to be its parameter.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Reach {
    /// Where it is all that was typed or chosen.
    Entered,
    /// Also where it is a whole name, a row's text, or a segment or value of a URL.
    Whole,
    /// Also within the text or URL that a step waits for.
    Echoed,
    /// Also as words of any longer text.
    Words,
}

impl Binding {
    pub(super) fn new(name: &str, value: &str) -> Self {
        Self { name: name.to_owned(), value: value.to_owned(), secret: false, reach: Reach::Words }
    }

    pub(super) fn reaching(&self, reach: Reach) -> Self {
        Self { reach, ..self.clone() }
    }
}

/// Puts the bindings' values in place of the placeholders in `text`.
pub(super) fn fill(slot: Slot, text: &mut String, bindings: &[Binding]) -> Result<(), Fault> {
    let value_of =
        |name: &str| bindings.iter().find(|it| it.name == name).map_or("", |it| &it.value);
    *text = Template::parse(text).fill(slot, value_of).map_err(|why| invalid(&why))?;
    Ok(())
}

/// `text` as a template, with each binding's placeholder wherever its value is.
pub(super) fn generalize(text: &str, slot: Slot, bindings: &[Binding]) -> Template {
    let is_whole =
        |binding: &&Binding| !text.is_empty() && text.eq_ignore_ascii_case(&binding.value);
    if let Some(binding) = bindings.iter().find(is_whole) {
        return Template(vec![Piece::Hole(binding.name.clone())]);
    }
    let mut spellings: Vec<(String, &Binding)> = bindings
        .iter()
        .flat_map(|it| spellings(it, slot).into_iter().map(move |s| (s, it)))
        .collect();
    spellings.sort_by_key(|(spelling, _)| std::cmp::Reverse(spelling.len()));
    // A value never stands for a host.
    let path = if slot == Slot::Url {
        text.match_indices('/').nth(2).map_or(text.len(), |(at, _)| at)
    } else {
        0
    };

    let (mut pieces, mut from) = (Vec::new(), 0);
    for (at, _) in text.char_indices().filter(|&(at, _)| at >= path) {
        let is_here = |(spelling, binding): &&(String, &Binding)| {
            let end = at + spelling.len();
            text.get(at..end).is_some_and(|found| found.eq_ignore_ascii_case(spelling))
                && (stands_alone(text, at, end, binding, slot)
                    || (binding.secret && spelling.len() >= MIN_SECRET_CHARS))
        };
        if let Some((spelling, binding)) = spellings.iter().find(is_here).filter(|_| at >= from) {
            pieces.extend([Piece::Text(text[from..at].into()), Piece::Hole(binding.name.clone())]);
            from = at + spelling.len();
        }
    }
    pieces.push(Piece::Text(text[from..].into()));
    pieces.retain(|piece| *piece != Piece::Text(String::new()));
    Template(pieces)
}

fn spellings(Binding { value, .. }: &Binding, slot: Slot) -> Vec<String> {
    let mut all = vec![value.clone()];
    match slot {
        Slot::Url | Slot::UrlPattern => {
            all.extend([
                url_text(value),
                url_text(value).replace("%20", "+"),
                value.replace(' ', "+"),
            ]);
            all.push(value.replace(' ', "%20"));
        }
        Slot::Script | Slot::Selector => {
            all.extend(
                ['"', '\''].map(|q| value.replace('\\', r"\\").replace(q, &format!("\\{q}"))),
            );
        }
        Slot::Text | Slot::Name | Slot::File => {}
    }
    all.retain(|spelling| !spelling.is_empty());
    all
}

/// Whether the text from `start` to `end` is a word of its own, and not a URL's key.
fn stands_alone(text: &str, start: usize, end: usize, binding: &Binding, slot: Slot) -> bool {
    let (before, after) = (text[..start].chars().next_back(), text[end..].chars().next());
    let is_url = matches!(slot, Slot::Url | Slot::UrlPattern);
    let is_code = matches!(slot, Slot::Selector | Slot::Script);
    let is_long = binding.value.chars().count() >= MIN_PARTIAL_CHARS;
    let is_edge = |c: Option<char>| match c {
        None => true,
        Some(c) if is_long && binding.reach == Reach::Words => !c.is_ascii_alphanumeric(),
        Some(c) if is_long && is_code => !c.is_ascii_alphanumeric() && !"-_.#@".contains(c),
        Some('*') => slot == Slot::UrlPattern,
        Some(c) => slot != Slot::Text && slot != Slot::Name && "/=&?#\"'()".contains(c),
    };
    is_edge(before) && is_edge(after) && !(is_url && after == Some('='))
}

/// A locator for whichever element the bindings lead to. Its texts are templates.
pub(super) fn locator(seen: &Signals, bindings: &[Binding]) -> Signals {
    // What is typed into a field does not change what the field is called.
    let is_field = matches!(&*seen.role, "textbox" | "searchbox" | "combobox" | "spinbutton");
    let named = |text: &str| generalize(text, Slot::Name, bindings);
    let literal = |text: &str| generalize(text, Slot::Text, &[]).to_string();
    let widest: Vec<Binding> = bindings.iter().map(|it| it.reaching(Reach::Words)).collect();
    let varies = |text: &str| {
        generalize(text, Slot::Name, &widest).names().next().is_some()
            || !secrets_in_urls(text).is_empty()
    };
    let fixed = |text: &Option<String>| text.as_deref().filter(|text| !varies(text)).map(literal);

    // Of the texts in its row, one that is just a value tells the row best.
    let texts = seen.row.iter().chain(&seen.nearby).map(|text| named(text));
    let by_value = texts.filter(|_| seen.row.is_some() && !is_field).find(Template::is_one_hole);
    let row = by_value.or(seen.row.as_deref().map(named));
    let css = seen.css.as_deref().map(|css| generalize(css, Slot::Selector, bindings));
    let name = if is_field { generalize(&seen.name, Slot::Name, &[]) } else { named(&seen.name) };
    // The rest of "bug: Something is broken" is true of that one value only.
    let part = seen.part.as_deref().map(named);
    let name = part.clone().filter(|part| !is_field && part.is_one_hole()).unwrap_or(name);
    let has_hole = |template: &Template| template.names().next().is_some();
    let (by_name, by_row) = (has_hole(&name), row.as_ref().is_some_and(has_hole));
    let kind = Signals {
        role: seen.role.clone(),
        name: name.to_string(),
        row: row.filter(|_| by_row || !by_name).map(|row| row.to_string()),
        part: part.map(|part| part.to_string()),
        frame: seen.frame.clone(),
        css: css.map(|css| css.to_string()),
        ..Signals::default()
    };
    match (by_name, by_row) {
        (true, _) => kind,
        (_, true) => Signals { test_id: fixed(&seen.test_id), ..kind },
        _ => Signals {
            label: fixed(&seen.label),
            test_id: fixed(&seen.test_id),
            placeholder: fixed(&seen.placeholder),
            id: fixed(&seen.id),
            field_name: fixed(&seen.field_name),
            href: fixed(&seen.href),
            nearby: seen
                .nearby
                .iter()
                .filter(|text| !varies(text))
                .map(|text| literal(text))
                .collect(),
            ..kind
        },
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn bound(value: &str) -> [Binding; 1] {
        [Binding::new("X", value)]
    }

    #[test]
    fn a_value_is_found_where_it_stands_alone() {
        for (slot, text, value, general) in [
            (Slot::Text, "Dear Ann, of Annecy <B>", "ann", "Dear <X>, of Annecy <<B>"),
            (Slot::Text, "Room 2", "2", "Room 2"),
            (
                Slot::Url,
                "http://shop.test/?shop=red+shop&a=shop",
                "shop",
                "http://shop.test/?shop=red+<X>&a=<X>",
            ),
            (
                Slot::Url,
                "http://a.test/?q=red+shoes&r=red%20shoes",
                "red shoes",
                "http://a.test/?q=<X>&r=<X>",
            ),
            (Slot::Url, "http://a.test/v2/orders/2", "2", "http://a.test/v2/orders/<X>"),
            (Slot::Script, r#"find("a \"b\"")"#, r#"a "b""#, r#"find("<X>")"#),
        ] {
            assert_eq!(generalize(text, slot, &bound(value)).to_string(), general);
        }
    }

    #[test]
    fn a_locator_sheds_what_is_true_of_one_value_only() {
        let seen = Signals {
            role: "link".into(),
            name: "Edit".into(),
            href: Some("http://a.test/7".into()),
            row: Some("Owner".into()),
            nearby: vec!["Owner".into(), "Ada".into()],
            ..Signals::default()
        };
        let bare = Signals { role: "link".into(), name: "Edit".into(), ..Signals::default() };
        assert_eq!(
            locator(&seen, &bound("ada")),
            Signals { row: Some("<X>".into()), ..bare.clone() }
        );
        assert_eq!(locator(&seen, &bound("Edit")), Signals { name: "<X>".into(), ..bare });
        assert_eq!(locator(&seen, &bound("other")), seen);
    }
}
