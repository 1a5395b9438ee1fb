//! `doctor`: checks each link of the chain from agent to browser, and mends what it can.

mod files;
mod links;
mod system;

use agentic_tabs_hub::Environment;
use anyhow::{Result, ensure};

use crate::session::say;

/// A check looks at one link. Given leave to fix, it mends the link if it can.
type Check = fn(&Doctor) -> Result<Finding>;

const CHECKS: &[(&str, Check)] = &[
    ("Home", files::home),
    ("Settings", files::settings),
    ("Extension", files::extension),
    ("Clients", files::clients),
    ("Native host", files::native_host),
    ("System", system::usual_faults),
    ("Hub", links::hub),
    ("Browser", links::browser),
    ("HTTP", links::http),
];

struct Doctor<'a> {
    environment: &'a Environment,
    fix: bool,
}

enum Finding {
    Fine(String),
    Note(String),
    Fixed(String),
    Broken(String),
}

impl Doctor<'_> {
    /// The finding for a `problem` that `remedy` would mend.
    fn fix_or_report(
        &self,
        problem: String,
        remedy: impl FnOnce() -> Result<()>,
    ) -> Result<Finding> {
        if !self.fix {
            return Ok(Finding::Broken(format!("{problem}. Run: agentic-tabs doctor --fix")));
        }
        remedy().map(|()| Finding::Fixed(problem))
    }
}

pub(crate) fn run(environment: &Environment, fix: bool) -> Result<()> {
    let mut broken = Vec::new();
    for (name, check) in CHECKS {
        let finding = check(&Doctor { environment, fix })
            .unwrap_or_else(|error| Finding::Broken(format!("{error:#}")));
        broken.extend(matches!(finding, Finding::Broken(_)).then_some(*name));
        let (mark, text) = match finding {
            Finding::Fine(text) => ("ok", text),
            Finding::Note(text) => ("note", text),
            Finding::Fixed(text) => ("fixed", text),
            Finding::Broken(text) => ("FAIL", text),
        };
        say(format!("{mark:5} {name:12} {text}"))?;
    }
    ensure!(broken.is_empty(), "Not working: {}. Start with the first.", broken.join(", "));
    Ok(())
}
