//! `viewport`

use std::ops::RangeInclusive;

use agentic_tabs_engine::invalid;
use agentic_tabs_protocol::Fault;
use agentic_tabs_protocol::calls::action::{Action, ColorScheme, Device};
use schemars::JsonSchema;
use serde::Deserialize;

use super::PageAction;
use crate::page::visit::TabArgs;

const SIDES: RangeInclusive<u32> = 100..=4000;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Viewport {
    /// In CSS pixels
    width: Option<u32>,
    height: Option<u32>,
    /// Lay the page out as a phone does
    #[serde(default)]
    mobile: bool,
    color_scheme: Option<ColorScheme>,
    #[serde(flatten)]
    on: TabArgs,
}

impl PageAction for Viewport {
    const NAME: &'static str = "viewport";
    const SUMMARY: &'static str =
        "Set a tab's size and color scheme until it is released. What is left out is reset.";
    const EXAMPLE: &'static str = r#"{"width": 390, "height": 844, "mobile": true}"#;
    const SIMILAR_NAMES: &'static [&'static str] = &["resize", "emulate"];
    const IDEMPOTENT: bool = true;

    fn on(&self) -> TabArgs {
        self.on
    }

    fn action(&self) -> Result<Action, Fault> {
        // Some clients fill in a zero for each number that they leave out.
        let [width, height] = [self.width, self.height].map(|side| side.filter(|side| *side > 0));
        if [width, height].iter().flatten().any(|side| !SIDES.contains(side)) {
            let (least, most) = SIDES.into_inner();
            return Err(invalid(&format!("width and height are from {least} to {most}.")));
        }
        let Self { mobile, color_scheme, .. } = *self;
        Ok(Action::Emulate { device: Device { width, height, mobile, color_scheme } })
    }
}
