//! `select_text` and `replace_text`

use agentic_tabs_engine::invalid;
use agentic_tabs_protocol::calls::action::{Action, Phrase};
use agentic_tabs_protocol::{ErrorCode, Fault};
use schemars::JsonSchema;
use serde::Deserialize;

use super::PageAction;
use super::keyboard::MAX_TEXT_CHARS;
use crate::page::target::TargetArg;
use crate::page::visit::TabArgs;

const MAX_PHRASE_CHARS: usize = 5000;

fn phrase(text: &str, occurrence: Option<u32>) -> Result<Phrase, Fault> {
    if text.trim().is_empty() {
        return Err(invalid("The text to find is empty."));
    }
    within(text, MAX_PHRASE_CHARS)?;
    // Some clients fill in a zero for each number that they leave out.
    Ok(Phrase { text: text.to_owned(), occurrence: occurrence.filter(|number| *number > 0) })
}

fn within(text: &str, most: usize) -> Result<(), Fault> {
    match text.chars().nth(most) {
        Some(_) => Err(ErrorCode::LimitExceeded
            .fault(format!("The text is over {most} characters. Nothing changed."))),
        None => Ok(()),
    }
}

#[derive(Deserialize, JsonSchema)]
pub(crate) struct SelectText {
    /// Default: the whole page
    target: Option<TargetArg>,
    /// The phrase
    value: String,
    /// Which of several, from 1
    occurrence: Option<u32>,
    #[serde(flatten)]
    on: TabArgs,
}

impl PageAction for SelectText {
    const NAME: &'static str = "select_text";
    const SUMMARY: &'static str = "Select a phrase, in a field, an editor or the page.";
    const EXAMPLE: &'static str = r#"{"value": "two days"}"#;
    const MAIN: Option<&'static str> = Some("value");
    const SIMILAR_NAMES: &'static [&'static str] = &["highlight"];
    const IDEMPOTENT: bool = true;

    fn on(&self) -> TabArgs {
        self.on
    }

    fn action(&self) -> Result<Action, Fault> {
        let target = self.target.as_ref().map(TargetArg::target);
        Ok(Action::SelectText { target, phrase: phrase(&self.value, self.occurrence)? })
    }
}

#[derive(Deserialize, JsonSchema)]
pub(crate) struct ReplaceText {
    target: TargetArg,
    find: String,
    /// What takes its place; "" deletes it
    value: String,
    /// Which of several, from 1
    occurrence: Option<u32>,
    #[serde(flatten)]
    on: TabArgs,
}

impl PageAction for ReplaceText {
    const NAME: &'static str = "replace_text";
    const SUMMARY: &'static str = "Replace one phrase in a field or an editor, and keep the rest.";
    const EXAMPLE: &'static str = r#"{"target": "Message", "find": "Monday", "value": "Friday"}"#;
    const MAIN: Option<&'static str> = Some("value");
    const SIMILAR_NAMES: &'static [&'static str] = &["edit"];

    fn on(&self) -> TabArgs {
        self.on
    }

    fn action(&self) -> Result<Action, Fault> {
        within(&self.value, MAX_TEXT_CHARS)?;
        Ok(Action::ReplaceText {
            target: self.target.target(),
            phrase: phrase(&self.find, self.occurrence)?,
            text: self.value.clone(),
        })
    }
}
