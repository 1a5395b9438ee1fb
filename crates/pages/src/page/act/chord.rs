//! Keys and chords, as people and models spell them.

use agentic_tabs_engine::matching;
use agentic_tabs_protocol::calls::action::{Chord, Modifier};
use agentic_tabs_protocol::keys::NAMED_KEYS;
use schemars::JsonSchema;
use serde::Deserialize;

/// The characters that have a name too, since a chord could not spell them.
const NAMED_CHARACTERS: [(&str, &str); 3] = [("space", " "), ("spacebar", " "), ("plus", "+")];

#[derive(Deserialize, JsonSchema)]
#[serde(try_from = "String")]
#[schemars(with = "String")]
pub(super) struct Keys(pub(super) Chord);

#[derive(Deserialize, JsonSchema)]
#[serde(try_from = "String")]
#[schemars(with = "String")]
pub(super) struct Held(pub(super) Modifier);

impl TryFrom<String> for Held {
    type Error = &'static str;

    fn try_from(name: String) -> Result<Self, Self::Error> {
        let shortcut = if cfg!(target_os = "macos") { Modifier::Meta } else { Modifier::Control };
        Ok(Self(match (key(&name).as_deref(), matching::bare(&name).as_str()) {
            (Some("Alt"), _) => Modifier::Alt,
            (Some("Control"), _) => Modifier::Control,
            (Some("Meta"), _) => Modifier::Meta,
            (Some("Shift"), _) => Modifier::Shift,
            (_, "mod" | "controlormeta") => shortcut,
            _ => return Err("a modifier is Alt, Control, Meta, Shift or Mod"),
        }))
    }
}

impl TryFrom<String> for Keys {
    type Error = &'static str;

    // The text is never repeated in an error, as it may be a secret that was meant for `type`.
    fn try_from(text: String) -> Result<Self, Self::Error> {
        let last_char = text.char_indices().next_back().map_or(0, |(at, _)| at);
        let (held, last) =
            text[..last_char].rfind('+').map_or(("", &*text), |at| (&text[..at], &text[at + 1..]));
        let key = key(last)
            .ok_or("key must be one character or a name such as Enter or F5; use type for text")?;
        let mut modifiers = Vec::new();
        for name in held.split('+').filter(|name| !name.is_empty()) {
            let Held(modifier) = name.to_owned().try_into()?;
            if !modifiers.contains(&modifier) {
                modifiers.push(modifier);
            }
        }
        Ok(Self(Chord { modifiers, key }))
    }
}

fn key(text: &str) -> Option<String> {
    let is_character = |text: &str| text.chars().count() == 1 && !text.contains(char::is_control);
    if let Some(character) = [text, text.trim()].into_iter().find(|text| is_character(text)) {
        return Some(character.to_owned());
    }
    let name = Some(matching::bare(text)).filter(|name| !name.is_empty())?;
    let function =
        name.strip_prefix('f').and_then(|n| n.parse::<u8>().ok()).filter(|n| (1..=24).contains(n));
    let by_code =
        name.strip_prefix("key").or(name.strip_prefix("digit")).filter(|rest| is_character(rest));
    let named = NAMED_KEYS
        .iter()
        .find(|(key, _, others)| matching::bare(key) == name || others.contains(&name.as_str()));
    let character = NAMED_CHARACTERS.iter().find(|(known, _)| *known == name);
    let named = named.map(|(key, ..)| *key).or(character.map(|(_, key)| *key)).or(by_code);
    named.map(str::to_owned).or(function.map(|n| format!("F{n}")))
}

#[cfg(test)]
mod tests {
    use Modifier::{Control, Meta, Shift};

    use super::*;

    #[test]
    fn chords_are_read_in_their_usual_spellings() {
        let read = |text: &str| {
            Keys::try_from(text.to_owned()).map(|Keys(chord)| (chord.modifiers, chord.key)).ok()
        };
        assert_eq!(read("enter"), Some((vec![], "Enter".into())));
        assert_eq!(read("ctrl + shift + K"), Some((vec![Control, Shift], "K".into())));
        assert_eq!(read("Cmd++"), Some((vec![Meta], "+".into())));
        assert_eq!(read("Shift+page_down"), Some((vec![Shift], "PageDown".into())));
        for (text, key) in
            [("+", "+"), (" ", " "), ("Space", " "), ("é", "é"), ("f12", "F12"), ("KeyA", "a")]
        {
            assert_eq!(read(text), Some((vec![], key.into())));
        }
        for wrong in ["", "hello", "F25", "Hyper+a", "Control+", "\n", "--"] {
            assert_eq!(read(wrong), None, "{wrong:?}");
        }
    }
}
