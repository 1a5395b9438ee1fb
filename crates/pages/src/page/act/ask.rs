//! `ask_person`

use agentic_tabs_engine::{StepTrait, invalid};
use agentic_tabs_protocol::calls::action::Action;
use agentic_tabs_protocol::{ErrorCode, Fault};
use schemars::JsonSchema;
use serde::Deserialize;

use super::PageAction;
use crate::page::visit::TabArgs;

const MAX_MESSAGE_CHARS: usize = 300;

#[derive(Deserialize, JsonSchema)]
pub(crate) struct AskPerson {
    /// What they should do there
    message: String,
    #[serde(flatten)]
    on: TabArgs,
}

impl PageAction for AskPerson {
    const NAME: &'static str = "ask_person";
    const SUMMARY: &'static str =
        "Show the person a tab with a request, such as to sign in, and wait for their Done.";
    const EXAMPLE: &'static str = r#"{"message": "Please sign in"}"#;
    const MAIN: Option<&'static str> = Some("message");
    const SIMILAR_NAMES: &'static [&'static str] = &["ask_user", "handoff"];
    const STEP_TRAITS: &'static [StepTrait] = &[StepTrait::AnyOrigin];
    // Some clients give up on a call after a minute.
    const TIMEOUT_MS: u32 = 50_000;

    fn on(&self) -> TabArgs {
        self.on
    }

    fn action(&self) -> Result<Action, Fault> {
        let message = self.message.trim();
        if message.is_empty() {
            return Err(invalid("Say what the person should do."));
        }
        if message.chars().nth(MAX_MESSAGE_CHARS).is_some() {
            let text = format!("The message is over {MAX_MESSAGE_CHARS} characters. Shorten it.");
            return Err(ErrorCode::LimitExceeded.fault(text));
        }
        Ok(Action::AskPerson { message: message.to_owned() })
    }
}
