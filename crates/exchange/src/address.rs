//! Which addresses may become tabs.

use std::net::Ipv4Addr;

use url::{Host, Url};

use crate::Reason;

const SCRIPT_SCHEMES: [&str; 3] = ["javascript:", "data:", "vbscript:"];
const PAGE_SCHEMES: [&str; 6] = ["http", "https", "file", "ftp", "chrome-extension", "extension"];
const BROWSER_SCHEMES: [&str; 6] = ["about", "chrome", "brave", "edge", "opera", "vivaldi"];
/// Parts of the names of debugging pages, such as `chrome://quit`, that stop a tab or the browser.
const BROWSER_COMMANDS: [&str; 7] =
    ["crash", "exhaust", "hang", "induce", "kill", "quit", "restart"];
/// Real top-level domains that, in a list of links, nearly always end a file name.
const FILE_ENDINGS: [&str; 2] = [".md", ".zip"];

/// Whether a URL shows a page when opened in a tab, and does nothing else.
///
/// Only known schemes pass: the web, files, extension pages, the browser's own pages and
/// `view-source:` of those. So no disguise gets a script URL through, and no URL starts a program.
///
/// ```
/// use agentic_tabs_exchange::is_openable;
///
/// assert!(is_openable("https://example.com/"));
/// assert!(!is_openable(" Java\tScript:alert(1)"));
/// ```
pub fn is_openable(url: &str) -> bool {
    check(url).is_ok()
}

/// The URL that `written` stands for, with a scheme added to a bare host.
pub(crate) fn resolve(written: &str) -> Result<String, Reason> {
    let written = written.trim_matches(is_blank);
    match check(written) {
        Ok(()) => Ok(written.to_owned()),
        Err(Reason::Script) => Err(Reason::Script),
        Err(reason) => with_scheme(written).ok_or(reason),
    }
}

/// White space, and the invisible characters that copying from a page leaves behind.
pub(crate) fn is_blank(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}')
}

/// Serves only to give the right reason: safety rests on the lists of allowed schemes.
pub(crate) fn is_script(url: &str) -> bool {
    let visible = url.chars().filter(|&c| !c.is_control() && !is_blank(c));
    let start: String = visible.take(32).map(|c| c.to_ascii_lowercase()).collect();
    let start = start.trim_start_matches("view-source:");
    SCRIPT_SCHEMES.iter().any(|scheme| start.starts_with(scheme))
}

fn check(written: &str) -> Result<(), Reason> {
    if is_script(written) {
        return Err(Reason::Script);
    }
    let written = written.strip_prefix("view-source:").unwrap_or(written);
    let url = Url::parse(written).map_err(|error| match error {
        url::ParseError::RelativeUrlWithoutBase => Reason::NoAddress,
        _ => Reason::InvalidAddress,
    })?;
    if written.contains(char::is_control) {
        Err(Reason::InvalidAddress)
    } else if PAGE_SCHEMES.contains(&url.scheme()) || is_browser_page(&url) {
        Ok(())
    } else {
        Err(Reason::NotAPage)
    }
}

fn is_browser_page(url: &Url) -> bool {
    let page = url.host_str().unwrap_or(url.path()).to_ascii_lowercase();
    let is_command = page != "crashes" && BROWSER_COMMANDS.iter().any(|word| page.contains(word));
    let is_plain = !page.is_empty() && !page.contains([' ', '%']);
    BROWSER_SCHEMES.contains(&url.scheme()) && is_plain && !is_command
}

/// Reads `example.com/a` or `localhost:3000` as an address bar would.
fn with_scheme(written: &str) -> Option<String> {
    if written.starts_with(['/', '\\', '.']) || written.contains(char::is_whitespace) {
        return None;
    }
    let url = Url::parse(&format!("http://{written}")).ok()?;
    // `name@example.com` is a mail address.
    if !url.username().is_empty() || url.password().is_some() {
        return None;
    }
    let scheme = match url.host()? {
        Host::Domain("localhost") | Host::Ipv6(_) => "http",
        // URL parsers also take `42` and `1.5` for IPv4 addresses.
        Host::Ipv4(_) if written.split([':', '/']).next()?.parse::<Ipv4Addr>().is_ok() => "http",
        Host::Domain(host) if is_public(host) && !is_file_name(written) => "https",
        _ => return None,
    };
    Some(format!("{scheme}://{written}")).filter(|url| is_openable(url))
}

fn is_public(host: &str) -> bool {
    let suffix_is_known = psl::suffix(host.as_bytes()).is_some_and(|suffix| suffix.is_known());
    suffix_is_known && host.trim_end_matches('.').contains('.')
}

fn is_file_name(written: &str) -> bool {
    let name = written.split('#').next().unwrap_or(written);
    !name.contains('/') && FILE_ENDINGS.iter().any(|ending| name.ends_with(ending))
}
