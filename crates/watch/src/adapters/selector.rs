//! Finds the common mistakes in a CSS selector, for when no browser is there to ask.
//!
//! It refuses nothing that a browser takes. Which pseudo-classes exist depends on the browser's
//! version, so a full parser would be no surer; the browser reports the rest as `ADAPTER_STALE`.

/// What jQuery and Playwright add to CSS.
const NOT_CSS: &str = "contains has-text text text-is visible hidden eq first last even odd gt lt";

/// What is wrong with the selector, if anything.
pub(super) fn problem(selector: &str) -> Option<&'static str> {
    let mut rest = selector.trim();
    // For each open parenthesis, whether it holds selectors.
    let mut open: Vec<bool> = Vec::new();
    let mut last = ',';
    while let Some(sign) = rest.chars().next() {
        let after = &rest[sign.len_utf8()..];
        let (name, past_name) = split_name(after);
        let is_waiting = ",>+~(".contains(last);
        rest = match sign {
            _ if sign.is_whitespace() => {
                rest = after;
                continue;
            }
            '/' if after.starts_with('*') => {
                rest = after.split_once("*/").map_or("", |(_, rest)| rest);
                continue;
            }
            ')' if open.pop().is_none() => return Some("a bracket closes that was not opened"),
            ')' if is_waiting && last != '(' => return Some("a part of it is missing"),
            ')' => after,
            _ if open.last() == Some(&false) && sign != '(' => {
                (rest, last) = (after, 'a');
                continue;
            }
            '(' => {
                open.push(false);
                after
            }
            // Inside `:has()`, a selector may start with a combinator.
            '>' | '+' | '~' if !open.is_empty() && ",(".contains(last) => after,
            ',' | '>' | '+' | '~' if is_waiting => return Some("a part of it is missing"),
            ',' | '>' | '+' | '~' | '*' | '|' | '&' => after,
            '[' => match past_attribute(after) {
                Some(rest) => rest,
                None => return Some("an attribute is written as [name] or [name=\"value\"]"),
            },
            ':' if after.starts_with(':') => after,
            '.' | '#' | ':' if !is_identifier(name) => return Some("a name is missing or invalid"),
            ':' if NOT_CSS.split(' ').any(|it| it == name) => {
                return Some("its pseudo-class is another tool's, not CSS");
            }
            ':' if past_name.starts_with('(') => {
                open.push(["is", "not", "has", "where"].contains(&name));
                (rest, last) = (&past_name[1..], '(');
                continue;
            }
            '.' | '#' | ':' => past_name,
            _ => match split_name(rest) {
                (tag, rest) if is_identifier(tag) => rest,
                _ => return Some("it has a character that does not belong"),
            },
        };
        last = sign;
    }
    match ",>+~".contains(last) {
        true => Some("a part of it is missing"),
        false => (!open.is_empty()).then_some("a bracket is left open"),
    }
}

/// The name at the start, with its escapes, and what follows it.
fn split_name(text: &str) -> (&str, &str) {
    let (mut is_escaped, mut is_in_code) = (false, false);
    let ends = |c: char| {
        // One space may end an escape by character code, as in `\31 0`.
        let belongs = is_escaped
            || (is_in_code && c == ' ')
            || c.is_ascii_alphanumeric()
            || "-_\\".contains(c)
            || !c.is_ascii();
        is_in_code = (is_escaped || is_in_code) && c.is_ascii_hexdigit();
        is_escaped = c == '\\' && !is_escaped;
        !belongs
    };
    text.split_at(text.find(ends).unwrap_or(text.len()))
}

fn is_identifier(name: &str) -> bool {
    name.strip_prefix('-').unwrap_or(name).starts_with(|c: char| !c.is_ascii_digit())
}

/// What follows the `]`, given what follows the `[`.
fn past_attribute(text: &str) -> Option<&str> {
    let (name, rest) = split_name(text.trim_start().trim_start_matches(['*', '|']));
    let rest = rest.trim_start();
    if !is_identifier(name) {
        return None;
    }
    let Some(value) = rest.trim_start_matches(['~', '|', '^', '$', '*']).strip_prefix('=') else {
        return rest.strip_prefix(']');
    };
    let value = value.trim_start();
    let rest = match value.chars().next()? {
        quote @ ('"' | '\'') => {
            let mut is_escaped = false;
            let closes = |c: char| {
                let closes = c == quote && !is_escaped;
                is_escaped = c == '\\' && !is_escaped;
                closes
            };
            value[1..].split_once(closes)?.1
        }
        _ => Some(split_name(value)).filter(|(word, _)| is_identifier(word))?.1,
    };
    rest.trim_start().trim_start_matches(['i', 'I', 's', 'S']).trim_start().strip_prefix(']')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sound_selectors_pass() {
        for selector in [
            "a > b + c ~ d, *",
            r#"li:nth-child(2n + 1):not(.a, [b="]\"" i])::before"#,
            r".md\:flex #\31 0 é",
            "div:has(> img, + p) [data-x^=y]",
        ] {
            assert_eq!(problem(selector), None, "{selector}");
        }
    }

    #[test]
    fn mistakes_are_found() {
        let all = "|p >|> p|a,,b|a >> b|div[|[a=1]|[a='b]|..a|#1|a)|:not(a|a:contains(x)|//div|a{}";
        for selector in all.split('|') {
            assert!(problem(selector).is_some(), "{selector}");
        }
    }
}
