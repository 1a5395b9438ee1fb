//! What a run that succeeded teaches its flow.

use agentic_tabs_engine::Context;
use agentic_tabs_pages::{RawStep, ResolvedTarget, target_of};
use agentic_tabs_protocol::Fault;
use agentic_tabs_protocol::calls::page::{Signals, Target};
use agentic_tabs_store::{App, Flow};
use serde_json::json;

use super::generalize::{self, Binding, fill};
use super::walk;
use crate::template::{Slot, Template};

/// Stores each locator as its element is now, so that changes never add up. Returns how many had failed.
pub(super) fn learn(
    cx: &Context,
    (app, flow): (&App, &Flow),
    mut steps: Vec<RawStep>,
    bindings: &[Binding],
    resolved: &[ResolvedTarget],
) -> Result<usize, Fault> {
    let mut mended = 0;
    walk::fields(&mut steps, &mut |field| {
        let Some(written) = target_of(field.value).filter(|_| field.is_target()) else {
            return Ok(());
        };
        let mut filled = field.value.clone();
        walk::target_texts(&mut filled, &mut |slot, text| fill(slot, text, bindings))?;
        let asked = target_of(&filled);
        // A mend is noted before the action that follows from it.
        let mut met = resolved.iter().filter(|it| Some(&it.asked) == asked.as_ref());
        let Some(first) = met.next() else { return Ok(()) };
        if let Target::Locator { signals } = written {
            mended += usize::from(first.mended);
            *field.value = json!(renewed(*signals, first, bindings));
        } else if filled == *field.value
            && is_one_element(first)
            && met.all(|it| it.seen == first.seen)
        {
            let css = first.seen.css.as_deref().map(literal);
            *field.value = json!(Signals { css, ..as_seen(&first.seen, bindings) });
        }
        Ok(())
    })?;
    let steps = json!(steps).to_string();
    let is_stored = steps != flow.steps && cx.store(|store| store.mend_flow(app, flow, &steps))?;
    Ok(if is_stored { mended } else { 0 })
}

/// Which element is meant never changes: a name or a row that is a parameter stays one.
fn renewed(
    stored: Signals,
    ResolvedTarget { seen, mended, .. }: &ResolvedTarget,
    bindings: &[Binding],
) -> Signals {
    let varies = |text: &str| Template::parse(text).names().next().is_some();
    let is_chosen_by_value = varies(&stored.name) || stored.part.as_deref().is_some_and(varies);
    if is_chosen_by_value || (stored.css.is_some() && !mended) {
        return if *mended { Signals { role: seen.role.clone(), ..stored } } else { stored };
    }
    let now = as_seen(seen, bindings);
    match stored.row {
        Some(row) if varies(&row) => {
            let Signals { role, name, part, test_id, frame, .. } = now;
            Signals { role, name, part, test_id, frame, row: Some(row), ..Signals::default() }
        }
        Some(row) if *mended && !seen.nearby.contains(&row) => {
            Signals { row: seen.row.clone().or(Some(row)), ..now }
        }
        row => Signals { row, ..now },
    }
}

/// Whether a written target is sure to mean this element on every run, and not "the first result".
fn is_one_element(ResolvedTarget { asked, seen, .. }: &ResolvedTarget) -> bool {
    seen.row.is_none()
        && match asked {
            Target::Text { text: name } | Target::Role { name, .. } => {
                name.eq_ignore_ascii_case(&seen.name)
            }
            _ => seen.role != "link" && !seen.name.contains(char::is_numeric),
        }
}

/// A locator for the element under the name that it has now, with no row and no selector.
fn as_seen(seen: &Signals, bindings: &[Binding]) -> Signals {
    let unnamed = Signals { name: String::new(), row: None, css: None, part: None, ..seen.clone() };
    let (name, part) = (literal(&seen.name), seen.part.as_deref().map(literal));
    Signals { name, part, ..generalize::locator(&unnamed, bindings) }
}

fn literal(text: &str) -> String {
    generalize::generalize(text, Slot::Text, &[]).to_string()
}
