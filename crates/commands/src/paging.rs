//! Keeps replies within their token budget.

use std::fmt;

use agentic_tabs_protocol::{ErrorCode, Fault};
use serde::Serialize;

use crate::text;

/// What the items of a reply may cost, leaving room under 8,000 tokens for the rest of it.
pub(crate) const REPLY_TOKENS: usize = 7000;

/// The first `limit` items; without a limit, as many as fit in `budget` tokens, and at least one.
pub(crate) fn take<T: Serialize>(
    items: impl IntoIterator<Item = T>,
    limit: Option<usize>,
    budget: usize,
) -> Vec<T> {
    let items = items.into_iter();
    if let Some(limit) = limit {
        return items.take(limit.max(1)).collect();
    }
    let mut spent = 0;
    let fits = |(index, item): &(usize, T)| {
        spent += text::tokens(&serde_json::to_string(item).unwrap_or_default());
        *index == 0 || spent <= budget
    };
    items.enumerate().take_while(fits).map(|(_, item)| item).collect()
}

/// A list that a person might read whole, or the start of one that nobody would.
pub(crate) fn sample<T: Serialize>(items: impl ExactSizeIterator<Item = T>) -> Vec<T> {
    let budget = if items.len() <= 100 { 4500 } else { 700 };
    take(items, None, budget)
}

/// The items from `cursor` on that fit one reply, and the cursor of the rest.
pub(crate) fn page<T: Serialize>(
    items: impl ExactSizeIterator<Item = T>,
    cursor: Option<&str>,
    limit: Option<usize>,
) -> Result<(Vec<T>, Option<String>), Fault> {
    let (start, total) = (cursor.map_or(Ok(0), number)?, items.len());
    let page = take(items.skip(start), limit, REPLY_TOKENS);
    let end = start + page.len();
    Ok((page, (end < total).then(|| end.to_string())))
}

pub(crate) fn number<T: std::str::FromStr>(cursor: &str) -> Result<T, Fault> {
    cursor.trim().parse().map_err(|_| bad_cursor())
}

pub(crate) fn bad_cursor() -> Fault {
    ErrorCode::InvalidArgument
        .fault("That cursor is not one of ours. Pass a reply's nextCursor, or leave it out.")
}

/// Ends a heading line, saying how to get the rest if there is more.
pub(crate) struct More<'a>(pub(crate) &'a Option<String>);

impl fmt::Display for More<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.as_ref().map_or(Ok(()), |cursor| write!(f, " For more, pass cursor \"{cursor}\"."))
    }
}

/// For `skip_serializing_if`: fields at their default are left out.
pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
