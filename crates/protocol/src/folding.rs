//! Text as it is compared. The database keeps text in this form, so a change here needs a migration
//! that sets `search_blocks.tabs` to NULL.

use unicode_normalization::UnicodeNormalization;

/// `text` without letter case or accents. Marks that make another letter, as in kana and the
/// Indic scripts, stay.
pub fn fold(text: &str) -> String {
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
pub fn searchable(title: &str, url: &str) -> (String, String) {
    (fold(title), fold(&percent_encoding::percent_decode_str(url).decode_utf8_lossy()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_is_folded_as_in_the_extension() {
        let mut vectors: serde_json::Value =
            serde_json::from_str(include_str!("../vectors/folding.json")).unwrap();
        let cases: Vec<(String, String)> = serde_json::from_value(vectors["cases"].take()).unwrap();
        for (text, folded) in cases {
            assert_eq!(fold(&text), folded);
        }
    }
}
