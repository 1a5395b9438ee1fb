//! The JavaScript of monitors and scripts.

use agentic_tabs_engine::settings::Input;
use agentic_tabs_engine::{Context, invalid};
use agentic_tabs_protocol::calls::page::Sites;
use agentic_tabs_protocol::calls::watch::{CheckSyntax, Code};
use agentic_tabs_protocol::{ErrorCode, Fault};

const MAX_CODE_BYTES: usize = 256 << 10;

pub(crate) fn check_code(code: &str) -> Result<(), Fault> {
    if code.len() > MAX_CODE_BYTES {
        return Err(ErrorCode::LimitExceeded.fault("Code is at most 256 KiB. Nothing changed."));
    }
    match code.trim() {
        "" => Err(invalid("The code is empty.")),
        _ => Ok(()),
    }
}

/// Refuses code that does not parse. With no browser to ask, its first run tells.
pub(crate) async fn check_syntax(cx: &Context, source: &str) -> Result<(), Fault> {
    let Some(browser) = cx.browsers().all().into_iter().next() else { return Ok(()) };
    match cx.ask(&browser, CheckSyntax { source: source.to_owned() }).await {
        Ok(Some(why)) => Err(invalid(&format!("The code does not parse: {why}. Nothing changed."))),
        Ok(None) | Err(_) => Ok(()),
    }
}

/// Code that runs on `domain` only, wherever its tab has gone meanwhile.
pub(crate) fn code_for(cx: &Context, domain: &str, source: String) -> Code {
    let sites = vec![Sites { allow: vec![domain.to_owned()], deny: Vec::new() }];
    Code { source, sites, debugger: cx.settings.pages.input == Input::Debugger }
}
