//! The audit log, filtered and with repeats folded.

use std::collections::HashMap;
use std::ops::ControlFlow;

use agentic_tabs_engine::{Context, Effect, clock, matching};
use agentic_tabs_protocol::Fault;
use agentic_tabs_protocol::calls::dashboard::{AuditCard, ShowAudit};
use agentic_tabs_store::AuditEntry;

use super::MAX_ROWS;
use super::headline::who;

pub(super) fn show(cx: &Context, ShowAudit { query }: &ShowAudit) -> Result<Vec<AuditCard>, Fault> {
    let query = matching::fold(query);
    let mut cards: Vec<AuditCard> = Vec::new();
    let mut places: HashMap<String, usize> = HashMap::new();
    let add = |AuditEntry { at, client, command, sites, outcome }| {
        let client = who(&client);
        let line = format!("{client}\n{command}\n{outcome}\n{}", sites.join(" "));
        let folded = matching::fold(&line);
        if !query.split_whitespace().all(|word| folded.contains(word)) {
            return ControlFlow::Continue(());
        }
        // Polls take turns with each other, so theirs fold across other lines too.
        match places.get(&line) {
            Some(&place)
                if place + 1 == cards.len() || (outcome == "ok" && is_poll(cx, &command)) =>
            {
                cards[place].count += 1;
            }
            _ if cards.len() == MAX_ROWS as usize => return ControlFlow::Break(()),
            _ => {
                places.insert(line, cards.len());
                let at = clock::timestamp(at);
                cards.push(AuditCard { at, count: 1, client, command, sites, outcome });
            }
        }
        ControlFlow::Continue(())
    };
    cx.store(|store| store.scan_audit_log(add))?;
    Ok(cards)
}

/// Whether it only looks. What is in no catalog is a watcher's run, or the person's own doing.
fn is_poll(cx: &Context, command: &str) -> bool {
    match cx.catalog().iter().find(|entry| entry.name == command) {
        Some(entry) => entry.effect == Effect::Read,
        None => ["monitor", "adapter", "script"].iter().any(|kind| command.starts_with(kind)),
    }
}
