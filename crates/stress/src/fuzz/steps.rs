//! Targets, addresses, key chords and whole steps, as `browser_do` reads them.

use std::sync::Arc;

use agentic_tabs_bridge::Reporter;
use agentic_tabs_commands::catalog::CATALOG;
use agentic_tabs_commands::{ClientKind, Services};
use agentic_tabs_protocol::calls::hub::Run;
use agentic_tabs_store::Store;
use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use super::{Target, gist, seeds};

/// However long the input, its error must stay readable.
const MAX_ERROR_BYTES: usize = 4000;

pub(super) fn targets() -> Result<Target> {
    let services = Services::new(Store::at("file:/fuzz?vfs=memdb"), "no-such-config.toml".into());
    let client = services.join("fuzzer", ClientKind::Frontend);
    let runtime = tokio::runtime::Handle::current();
    // The last step is never valid, so every step is read and none is run.
    let read = move |step: Value| {
        let args = serde_json::value::to_raw_value(&json!({"steps": [step, {"do": "nothing"}]}))?;
        let call = Run { command: "do".into(), args };
        let run = Arc::clone(&services).run(Arc::clone(&client), call, Reporter::default());
        let message = runtime.block_on(run).err().context("it ran")?.message;
        ensure!(message.len() <= MAX_ERROR_BYTES, "the error is {} bytes", message.len());
        ensure!(
            !message.contains(|c: char| c.is_control() && c != '\n'),
            "raw text in {message:?}"
        );
        Ok(gist(message))
    };
    let check = move |input: &[u8]| match serde_json::from_slice(input) {
        Ok(step @ Value::Object(_)) => read(step),
        _ => {
            let value = String::from_utf8_lossy(input);
            let step = |command| read(json!({"do": command, "value": value}));
            ["click", "navigate", "press"].map(step).into_iter().collect()
        }
    };

    let mut seeds = seeds(&[
        r#"button "Say \"hi\"" [ref=e12]"#,
        "Link 'Docs'",
        "css=#save > a[href]",
        "text=\"e12\"",
        "localhost:3000/a?b#c",
        "Control+Shift++",
    ]);
    for command in CATALOG {
        let args: Value = serde_json::from_str(command.example)?;
        seeds.push(json!({"do": command.name, "args": args}).to_string().into_bytes());
    }
    let words = r#"css= text= ref= @e1 [e1] button + Meta F13 :// "value": "target":"a", "tab_id":"1", "args":"{}","#;
    Ok(Target { name: "Targets and steps", seeds, words, check: Box::new(check) })
}
