//! `page_tool`

use agentic_tabs_protocol::calls::action::Action;
use agentic_tabs_protocol::{ErrorCode, Fault};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value};

use super::PageAction;
use crate::page::visit::TabArgs;

const MAX_INPUT_BYTES: usize = 256 << 10;

#[derive(Deserialize, JsonSchema)]
pub(crate) struct PageTool {
    /// From page_tools
    name: String,
    /// As the tool's schema asks
    input: Option<Map<String, Value>>,
    #[serde(flatten)]
    on: TabArgs,
}

impl PageAction for PageTool {
    const NAME: &'static str = "page_tool";
    const SUMMARY: &'static str = "Call a tool that the page offers through WebMCP.";
    const EXAMPLE: &'static str = r#"{"name": "add_task", "input": {"title": "Write tests"}}"#;
    const MAIN: Option<&'static str> = Some("name");
    const TIMEOUT_MS: u32 = 10_000;

    fn on(&self) -> TabArgs {
        self.on
    }

    fn action(&self) -> Result<Action, Fault> {
        let input = Value::from(self.input.clone().unwrap_or_default()).to_string();
        if input.len() + self.name.len() > MAX_INPUT_BYTES {
            return Err(ErrorCode::LimitExceeded.fault("input is over 256 KiB. Nothing changed."));
        }
        Ok(Action::CallTool { name: self.name.clone(), input })
    }
}
