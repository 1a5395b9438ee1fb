//! `type`, `press` and `select`

use agentic_tabs_engine::invalid;
use agentic_tabs_protocol::calls::action::Action;
use agentic_tabs_protocol::{ErrorCode, Fault};
use schemars::JsonSchema;
use serde::Deserialize;

use super::PageAction;
use super::chord::Keys;
use crate::page::target::TargetArg;
use crate::page::visit::TabArgs;

pub(super) const MAX_TEXT_CHARS: usize = 200_000;
/// Each key is a round trip to the page.
const MAX_KEYS: usize = 500;
const MAX_PRESSES: u32 = 100;
const MAX_OPTIONS: usize = 50;

#[derive(Deserialize, JsonSchema)]
pub(crate) struct Type {
    /// Default: where the focus is
    target: Option<TargetArg>,
    /// A date is 2031-12-25; "" clears the field
    text: String,
    /// Add to what is there
    #[serde(default)]
    append: bool,
    /// Send each character as a key
    #[serde(default)]
    keys: bool,
    /// Press Enter afterwards
    #[serde(default)]
    submit: bool,
    #[serde(flatten)]
    on: TabArgs,
}

impl PageAction for Type {
    const NAME: &'static str = "type";
    const SUMMARY: &'static str = "Replace the text of a field or an editor.";
    const EXAMPLE: &'static str = r#"{"target": "Email", "text": "a@example.com"}"#;
    const MAIN: Option<&'static str> = Some("text");
    const ALIASES: &'static [&'static str] = &["fill"];
    const SIMILAR_NAMES: &'static [&'static str] = &["fill_form", "input", "enter_text"];

    fn on(&self) -> TabArgs {
        self.on
    }

    fn action(&self) -> Result<Action, Fault> {
        let Self { append, keys, submit, .. } = *self;
        let most = if keys { MAX_KEYS } else { MAX_TEXT_CHARS };
        if self.text.chars().nth(most).is_some() {
            let advice = "Nothing changed. Append the rest in further steps.";
            return Err(ErrorCode::LimitExceeded
                .fault(format!("The text is over {most} characters. {advice}")));
        }
        Ok(Action::Type {
            target: self.target.as_ref().map(TargetArg::target),
            text: self.text.clone(),
            append,
            keys,
            submit,
        })
    }
}

#[derive(Deserialize, JsonSchema)]
pub(crate) struct Press {
    /// A key or a chord: Enter, a, ArrowDown, Control+Shift+K
    key: Keys,
    /// Focus this first
    target: Option<TargetArg>,
    count: Option<u32>,
    #[serde(flatten)]
    on: TabArgs,
}

impl PageAction for Press {
    const NAME: &'static str = "press";
    const SUMMARY: &'static str = "Press a key or a chord.";
    const EXAMPLE: &'static str = r#"{"key": "Escape"}"#;
    const MAIN: Option<&'static str> = Some("key");
    const SIMILAR_NAMES: &'static [&'static str] = &["key", "keypress", "submit"];

    fn on(&self) -> TabArgs {
        self.on
    }

    fn action(&self) -> Result<Action, Fault> {
        let count = match self.count.unwrap_or(1) {
            count @ 1..=MAX_PRESSES => count as u8,
            _ => return Err(invalid(&format!("count is from 1 to {MAX_PRESSES}."))),
        };
        Ok(Action::Press {
            target: self.target.as_ref().map(TargetArg::target),
            chord: self.key.0.clone(),
            count,
        })
    }
}

#[derive(Deserialize, JsonSchema)]
pub(crate) struct Select {
    target: TargetArg,
    /// Labels or values
    options: Vec<String>,
    #[serde(flatten)]
    on: TabArgs,
}

impl PageAction for Select {
    const NAME: &'static str = "select";
    const SUMMARY: &'static str = "Choose options of a list, native or custom.";
    const EXAMPLE: &'static str = r#"{"target": "Country", "options": ["Norway"]}"#;
    const MAIN: Option<&'static str> = Some("options");
    const IDEMPOTENT: bool = true;

    fn on(&self) -> TabArgs {
        self.on
    }

    fn action(&self) -> Result<Action, Fault> {
        if !(1..=MAX_OPTIONS).contains(&self.options.len()) {
            return Err(invalid(&format!("Pass from 1 to {MAX_OPTIONS} options.")));
        }
        Ok(Action::Select { target: self.target.target(), options: self.options.clone() })
    }
}
