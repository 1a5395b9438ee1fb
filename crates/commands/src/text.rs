//! Makes untrusted text safe and short, and compares names forgivingly.

use std::fmt::Display;

use unicode_normalization::UnicodeNormalization;

/// Whether a character could drive a terminal, reorder what is shown, or hide a message.
pub(crate) fn is_unprintable(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{e0000}'..='\u{e007f}')
}

/// `text` on one line, with nothing in it that a terminal would obey.
pub fn plain(text: &str) -> String {
    text.replace(is_unprintable, " ").trim().to_owned()
}

/// [`plain`], cut to `max` characters.
pub(crate) fn shorten(text: &str, max: usize) -> String {
    match text.char_indices().nth(max) {
        Some(_) => plain(&text.chars().take(max - 1).collect::<String>()) + "…",
        None => plain(text),
    }
}

/// The first `max` items, and a count of the rest.
pub(crate) fn some_of(items: &[impl Display], max: usize, separator: &str) -> String {
    let mut shown: Vec<String> = items.iter().take(max).map(ToString::to_string).collect();
    shown.extend((items.len() > max).then(|| format!("and {} more", items.len() - max)));
    shown.join(separator)
}

/// "1 tab", "2 tabs".
pub(crate) fn count(n: usize, noun: &str) -> String {
    format!("{n} {noun}{}", if n == 1 { "" } else { "s" })
}

/// A name without letter case or separators, so that `tab_ids` meets `tabIds`.
pub(crate) fn bare(name: &str) -> String {
    name.chars().filter(|c| !matches!(c, '_' | '-' | ' ')).flat_map(char::to_lowercase).collect()
}

/// A sentence about an unknown `name`: what it is a slip for, or else the choices.
pub(crate) fn suggestion<'a>(name: &str, known: impl Iterator<Item = &'a str>) -> String {
    let (name, known) = (bare(&shorten(name, 60)), known.collect::<Vec<_>>());
    let likeness = |candidate: &str| strsim::jaro_winkler(&name, &bare(candidate));
    match known.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b))) {
        Some(nearest) if likeness(nearest) >= 0.8 => format!("Did you mean {nearest}?"),
        Some(_) => format!("Choose from: {}.", some_of(&known, 20, ", ")),
        None => "There are none yet.".to_owned(),
    }
}

/// `text` without letter case or accents. Marks that make another letter, as in kana and the
/// Indic scripts, stay.
pub(crate) fn fold(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    let is_accent = |c: &char| matches!(c, '\u{300}'..='\u{36f}' | '\u{591}'..='\u{5bd}' | '\u{64b}'..='\u{652}');
    let mut folded = String::with_capacity(text.len());
    for c in text.nfkd().flat_map(char::to_lowercase).filter(|c| !is_accent(c)).nfc() {
        match c {
            'ß' => folded.push_str("ss"),
            'æ' => folded.push_str("ae"),
            'œ' => folded.push_str("oe"),
            'ø' => folded.push('o'),
            'ł' => folded.push('l'),
            'đ' => folded.push('d'),
            'ı' => folded.push('i'),
            'ς' => folded.push('σ'),
            _ => folded.push(c),
        }
    }
    folded
}

/// A tab's title and URL, folded for searching.
pub(crate) fn searchable(title: &str, url: &str) -> (String, String) {
    (fold(title), fold(&percent_encoding::percent_decode_str(url).decode_utf8_lossy()))
}

/// About how many tokens a model needs for `text`, erring high. Ids and hashes are dear, as each
/// switch between letters and digits starts a token.
pub(crate) fn tokens(text: &str) -> usize {
    let mut previous = ' ';
    let hundredths = text.chars().map(|c| {
        let switch = previous.is_ascii_alphanumeric()
            && c.is_ascii_alphanumeric()
            && (previous.is_ascii_digit() != c.is_ascii_digit()
                || (previous.is_ascii_lowercase() && c.is_ascii_uppercase()));
        previous = c;
        usize::from(switch) * 70
            + match c {
                'a'..='z' => 25,
                '0'..='9' => 45,
                'A'..='Z' => 55,
                ' ' => 10,
                _ => [60, 90, 200, 300][c.len_utf8() - 1],
            }
    });
    hundredths.sum::<usize>().div_ceil(100)
}

/// A moment as RFC 3339 text.
pub(crate) fn timestamp(seconds: i64) -> String {
    jiff::Timestamp::from_second(seconds).unwrap_or_default().to_string()
}

/// Page text between marks that the page cannot close early.
pub(crate) struct Untrusted<'a>(pub(crate) &'a str);

impl Display for Untrusted<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "<untrusted>\n{}\n</untrusted>", self.0.replace("</untrusted", "<\\/untrusted"))
    }
}

pub(crate) fn verdict(verified: bool) -> &'static str {
    if verified { "verified" } else { "NOT verified: some tabs are out of place" }
}

/// Whether each word of the folded `query` is in a tab's title or URL.
pub(crate) fn has_words(title: &str, url: &str, query: &str) -> bool {
    query.is_empty() || {
        let (title, url) = searchable(title, url);
        query.split_whitespace().all(|word| title.contains(word) || url.contains(word))
    }
}
