//! Writing any string so that Markdown and HTML readers see the same string, as text.

/// For HTML text and quoted attributes.
pub(crate) fn html(text: &str) -> String {
    escape(text, "")
}

/// For Markdown text. Beyond CommonMark, this covers tables, strike-through and maths.
pub(crate) fn markdown(text: &str) -> String {
    escape(text, "\\`*_[]#|~$")
}

/// For Markdown text outside a link, where many readers turn anything like a URL into one.
pub(crate) fn markdown_unlinked(text: &str) -> String {
    escape(text, "\\`*_[]#|~$:./@")
}

/// For the part of a Markdown link in parentheses. Ordinary URLs stay as they are, to be copied.
pub(crate) fn markdown_destination(url: &str) -> String {
    let mut escaped = url.replace('\\', "\\\\");
    // With no semicolon, an ampersand cannot start a character reference.
    if url.contains(';') {
        escaped = escaped.replace('&', "&amp;");
    }
    escaped = escaped.replace('<', "&lt;").replace('>', "&gt;").replace('`', "\\`");
    if url.contains([' ', '(', ')']) { format!("<{escaped}>") } else { escaped }
}

fn escape(text: &str, backslashed: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for (offset, c) in text.char_indices() {
        // Readers trim and merge white space; only one space between words is sure to last.
        let inner_space = c == ' ' && offset > 0 && offset + 1 < text.len();
        match c {
            '&' => escaped.push_str("&amp;"),
            '<' => escaped.push_str("&lt;"),
            '>' => escaped.push_str("&gt;"),
            '"' => escaped.push_str("&quot;"),
            '\0' => escaped.push(char::REPLACEMENT_CHARACTER),
            ' ' if inner_space && !escaped.ends_with(' ') => escaped.push(c),
            _ if c == ' ' || c.is_ascii_control() => {
                escaped.push_str(&format!("&#{};", u32::from(c)));
            }
            _ if backslashed.contains(c) => escaped.extend(['\\', c]),
            _ => escaped.push(c),
        }
    }
    escaped
}
