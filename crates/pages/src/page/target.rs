//! How an agent names an element.

use agentic_tabs_protocol::calls::page::{Signals, Target};
use schemars::JsonSchema;
use serde::Deserialize;

const MAX_TARGET_CHARS: usize = 2000;
const MAX_LOCATOR_BYTES: usize = 16 << 10;

/// The roles that an outline shows. Any other first word is part of a text.
const ROLES: &str = "alertdialog button checkbox clickable combobox dialog draggable dropzone \
    form grid heading icon iframe img link listbox menu menuitem menuitemcheckbox menuitemradio \
    navigation option pane radio radiogroup region searchbox slider spinbutton switch tab table \
    text textbox treeitem";

#[derive(Clone, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
#[schemars(with = "String")]
#[schemars(description = r#"e12, button "Save", css=#id, or a label or text"#)]
pub struct TargetArg(Target);

impl TargetArg {
    pub fn target(&self) -> Target {
        self.0.clone()
    }
}

impl TryFrom<String> for TargetArg {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        if text.starts_with("{\"") && text.len() <= MAX_LOCATOR_BYTES {
            return locator(&text)
                .map(Self)
                .ok_or("a locator has a role, a name, and only the keys that map_recall shows");
        }
        if text.chars().nth(MAX_TARGET_CHARS).is_some() {
            return Err("a target is at most 2,000 characters");
        }
        let target = parse(text.trim());
        match &target {
            Target::Css { selector: text } | Target::Text { text } if text.is_empty() => {
                Err("the target is empty")
            }
            _ => Ok(Self(target)),
        }
    }
}

/// The JSON of an element's signals, as flows and the map store it.
fn locator(json: &str) -> Option<Target> {
    let mut signals: Box<Signals> = serde_json::from_str(json).ok()?;
    signals.role = signals.role.trim().to_ascii_lowercase();
    let is_word = signals.role.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-');
    (is_word && !signals.role.is_empty()).then_some(Target::Locator { signals })
}

fn parse(text: &str) -> Target {
    if let Some(selector) = text.strip_prefix("css=") {
        return Target::Css { selector: selector.trim().to_owned() };
    }
    if let Some(text) = text.strip_prefix("text=") {
        return Target::Text { text: unquote(text).unwrap_or_else(|| text.to_owned()) };
    }
    if let Some(number) = reference(text) {
        return Target::Ref { number };
    }
    let (role, rest) = text.split_once(' ').unwrap_or((text, ""));
    let role = role.to_ascii_lowercase();
    match unquote(rest.trim()).filter(|_| ROLES.split_whitespace().any(|known| known == role)) {
        Some(name) => Target::Role { role, name },
        None => Target::Text { text: unquote(text).unwrap_or_else(|| text.to_owned()) },
    }
}

/// `e12`, `@e12`, `ref=e12`, `[e12]`, or a whole line of an outline such as `button "Save" [e12]`.
fn reference(text: &str) -> Option<u32> {
    let bracketed = text.strip_suffix(']').and_then(|text| text.rsplit_once('['));
    let text = bracketed.map_or(text, |(_, inside)| inside);
    let digits = text.trim_start_matches("ref=").trim_start_matches('@').strip_prefix('e')?;
    digits.bytes().all(|byte| byte.is_ascii_digit()).then(|| digits.parse().ok())?
}

/// An outline quotes names as JSON does; people also use single quotes, and escape nothing.
fn unquote(text: &str) -> Option<String> {
    let between = |quote| Some(text.strip_prefix(quote)?.strip_suffix(quote)?.to_owned());
    serde_json::from_str(text).ok().or_else(|| between('"')).or_else(|| between('\''))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn targets_are_read_as_models_write_them() {
        let role = |role: &str, name: &str| Target::Role { role: role.into(), name: name.into() };
        let text = |text: &str| Target::Text { text: text.into() };
        for spelling in ["e12", "@e12", "ref=e12", "[e12]", "[ref=e12]", r#"button "Save" [e12]"#] {
            assert_eq!(parse(spelling), Target::Ref { number: 12 }, "{spelling}");
        }
        assert_eq!(parse(r#"button "Say \"hi\"""#), role("button", r#"Say "hi""#));
        assert_eq!(parse("Link 'Docs'"), role("link", "Docs"));
        assert_eq!(parse("css=a[href]"), Target::Css { selector: "a[href]".into() });
        for plain in ["Email", "e+1", "e", "e99999999999", r#"Delete "Apollo""#, "button up", "é["]
        {
            assert_eq!(parse(plain), text(plain));
        }
        assert_eq!(parse("text=e12"), text("e12"));
        assert!(TargetArg::try_from("css= ".to_owned()).is_err());
    }
}
