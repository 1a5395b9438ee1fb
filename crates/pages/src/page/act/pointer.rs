//! `click`, `hover`, `check`, `scroll` and `drag`

use agentic_tabs_engine::invalid;
use agentic_tabs_protocol::Fault;
use agentic_tabs_protocol::calls::action::{Action, Button, Direction, DropTarget, PointerTarget};
use schemars::JsonSchema;
use serde::Deserialize;

use super::PageAction;
use super::chord::Held;
use crate::page::target::TargetArg;
use crate::page::visit::TabArgs;

#[derive(Deserialize, JsonSchema)]
struct PointerArgs {
    target: Option<TargetArg>,
    /// With y, a point of the viewport in CSS pixels
    x: Option<f64>,
    y: Option<f64>,
}

impl PointerArgs {
    fn target(&self) -> Result<PointerTarget, Fault> {
        match (&self.target, self.x, self.y) {
            // Some clients fill in a zero for each number that they leave out.
            (Some(target), None, None) | (Some(target), Some(0.0), Some(0.0)) => {
                Ok(PointerTarget::Element(target.target()))
            }
            (None, Some(x), Some(y)) => Ok(PointerTarget::Point { x, y }),
            _ => Err(invalid("Pass either a target, or x and y.")),
        }
    }
}

#[derive(Deserialize, JsonSchema)]
pub(crate) struct Click {
    #[serde(flatten)]
    at: PointerArgs,
    button: Option<Button>,
    /// 2 for a double click
    count: Option<u32>,
    /// Alt, Control, Meta, Shift or Mod
    #[serde(default)]
    modifiers: Vec<Held>,
    #[serde(flatten)]
    on: TabArgs,
}

impl PageAction for Click {
    const NAME: &'static str = "click";
    const SUMMARY: &'static str = "Click a target or a point.";
    const EXAMPLE: &'static str = r#"{"target": "button \"Save\""}"#;
    const MAIN: Option<&'static str> = Some("target");

    fn on(&self) -> TabArgs {
        self.on
    }

    fn action(&self) -> Result<Action, Fault> {
        let count = match self.count.unwrap_or(1) {
            count @ 1..=3 => count as u8,
            _ => return Err(invalid("count is 1, 2 or 3.")),
        };
        let modifiers = self.modifiers.iter().map(|held| held.0).collect();
        Ok(Action::Click {
            at: self.at.target()?,
            button: self.button.unwrap_or(Button::Left),
            count,
            modifiers,
        })
    }
}

#[derive(Deserialize, JsonSchema)]
pub(crate) struct Hover {
    #[serde(flatten)]
    at: PointerArgs,
    #[serde(flatten)]
    on: TabArgs,
}

impl PageAction for Hover {
    const NAME: &'static str = "hover";
    const SUMMARY: &'static str = "Move the pointer over a target or a point.";
    const EXAMPLE: &'static str = r#"{"target": "Account"}"#;
    const MAIN: Option<&'static str> = Some("target");
    const IDEMPOTENT: bool = true;

    fn on(&self) -> TabArgs {
        self.on
    }

    fn action(&self) -> Result<Action, Fault> {
        Ok(Action::Hover { at: self.at.target()? })
    }
}

#[derive(Deserialize, JsonSchema)]
pub(crate) struct Check {
    target: TargetArg,
    /// Default true
    checked: Option<bool>,
    #[serde(flatten)]
    on: TabArgs,
}

impl PageAction for Check {
    const NAME: &'static str = "check";
    const SUMMARY: &'static str = "Set a checkbox, radio button or switch.";
    const EXAMPLE: &'static str = r#"{"target": "Newsletter", "checked": false}"#;
    const MAIN: Option<&'static str> = Some("checked");
    const SIMILAR_NAMES: &'static [&'static str] = &["uncheck"];
    const IDEMPOTENT: bool = true;

    fn on(&self) -> TabArgs {
        self.on
    }

    fn action(&self) -> Result<Action, Fault> {
        Ok(Action::Check { target: self.target.target(), checked: self.checked.unwrap_or(true) })
    }
}

#[derive(Deserialize, JsonSchema)]
pub(crate) struct Scroll {
    /// The pane to scroll; with no direction, what to bring into view
    target: Option<TargetArg>,
    direction: Option<Direction>,
    /// Default: most of a screen
    pixels: Option<u32>,
    #[serde(flatten)]
    on: TabArgs,
}

impl PageAction for Scroll {
    const NAME: &'static str = "scroll";
    const SUMMARY: &'static str = "Scroll the page or a pane, or bring a target into view.";
    const EXAMPLE: &'static str = r#"{"direction": "down"}"#;
    const MAIN: Option<&'static str> = Some("direction");

    fn on(&self) -> TabArgs {
        self.on
    }

    fn action(&self) -> Result<Action, Fault> {
        let way = self.direction.or(self.pixels.map(|_| Direction::Down));
        Ok(Action::Scroll {
            target: self.target.as_ref().map(TargetArg::target),
            way,
            pixels: self.pixels,
        })
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Drag {
    #[serde(flatten)]
    from: PointerArgs,
    to: Option<TargetArg>,
    /// With toY, the point to drop at
    to_x: Option<f64>,
    to_y: Option<f64>,
    /// Pixels to move right; byY is down
    by_x: Option<f64>,
    by_y: Option<f64>,
    #[serde(flatten)]
    on: TabArgs,
}

impl Drag {
    fn destination(&self) -> Result<DropTarget, Fault> {
        let is_set = |pair: [Option<f64>; 2]| pair.iter().flatten().any(|number| *number != 0.0);
        let (point, offset) = ([self.to_x, self.to_y], [self.by_x, self.by_y]);
        match (&self.to, point, is_set(offset)) {
            (Some(to), _, false) if !is_set(point) => {
                Ok(DropTarget::At(PointerTarget::Element(to.target())))
            }
            (None, [Some(x), Some(y)], false) => Ok(DropTarget::At(PointerTarget::Point { x, y })),
            (None, _, true) if !is_set(point) => {
                let [x, y] = offset.map(Option::unwrap_or_default);
                Ok(DropTarget::Offset { x, y })
            }
            _ => Err(invalid("Pass one of: to; toX and toY; byX or byY.")),
        }
    }
}

impl PageAction for Drag {
    const NAME: &'static str = "drag";
    const SUMMARY: &'static str = "Drag a target or a point onto another, or by an offset.";
    const EXAMPLE: &'static str = r#"{"target": "Write tests", "to": "Done"}"#;
    const MAIN: Option<&'static str> = Some("to");

    fn on(&self) -> TabArgs {
        self.on
    }

    fn action(&self) -> Result<Action, Fault> {
        Ok(Action::Drag { from: self.from.target()?, to: self.destination()? })
    }
}
