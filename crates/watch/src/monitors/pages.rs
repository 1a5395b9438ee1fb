//! What a monitor can tell from a page's address.

use agentic_tabs_engine::matching::bare;
use agentic_tabs_protocol::calls::watch::{Content, Observation};
use url::{Position, Url};

use crate::feed::source_of;

/// These apps push their changes, and some allow one tab only.
const CHATS: &[&str] = &["web.whatsapp.com", "app.slack.com", "discord.com", "web.telegram.org"];
const LOGIN_WORDS: &[&str] =
    &["login", "logon", "signin", "servicelogin", "sso", "auth", "authorize", "oauth", "oauth2"];

pub(super) fn is_chat(url: &str) -> bool {
    CHATS.contains(&source_of(url).as_str())
}

/// Whether the tab at `url` shows the `watched` page, or one below it.
pub(super) fn shows(url: &str, watched: &str) -> bool {
    let (Ok(tab), Ok(page)) = (Url::parse(url), Url::parse(watched)) else { return false };
    let below = tab.path().strip_prefix(page.path().trim_end_matches('/'));
    source_of(url) == source_of(watched)
        && tab.port() == page.port()
        && below.is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
        && page.query_pairs().all(|pair| tab.query_pairs().any(|own| own == pair))
        && tab.fragment().unwrap_or_default().starts_with(page.fragment().unwrap_or_default())
}

/// The address with `…` for its query and fragment and without credentials: any may hold a token.
pub(super) fn without_parameters(url: &str) -> String {
    let Ok(url) = Url::parse(url) else { return String::new() };
    let mark = url[Position::AfterPath..].chars().next().map(|sign| format!("{sign}…"));
    let place = &url[Position::BeforeHost..Position::AfterPath];
    format!("{}://{place}{}", url.scheme(), mark.unwrap_or_default())
}

pub(super) fn is_login_url(url: &str) -> bool {
    let Ok(url) = Url::parse(url) else { return false };
    let subdomain = url.host_str().and_then(|host| host.split('.').next());
    let mut words = url.path().split(['/', '.']).chain(subdomain);
    words.any(|word| LOGIN_WORDS.contains(&bare(word).as_str()))
}

/// Whether the site wants a login in place of the `watched` page.
pub(super) fn is_login(watched: &str, seen: &Observation) -> bool {
    let is_elsewhere = !shows(&seen.url, watched);
    let lacks_content = !matches!(seen.content, Content::Found(_));
    seen.status == 401
        || (is_login_url(&seen.url) && !is_login_url(watched))
        || (seen.asks_password && (is_elsewhere || lacks_content))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tab_shows_a_page_or_one_below_it() {
        let watched = "https://shop.test/cart?user=1";
        assert!(shows("https://www.shop.test/cart/items?sort=a&user=1#top", watched));
        for other in ["shop.test/carts?user=1", "shop.test/cart?user=2", "myshop.test/cart?user=1"]
        {
            assert!(!shows(&format!("https://{other}"), watched), "{other}");
        }
        assert!(is_chat("https://discord.com/channels/1") && !is_chat("https://notdiscord.com/"));
    }

    #[test]
    fn login_pages_are_known_by_whole_words() {
        for login in ["login.shop.test/", "shop.test/users/sign_in", "shop.test/Login.aspx?to=a"] {
            assert!(is_login_url(&format!("https://{login}")), "{login}");
        }
        assert!(!is_login_url("https://shop.test/authors/why-login-forms-fail"));
    }
}
