//! What counts as a secret, and so is never stored.

use agentic_tabs_bridge::lock;
use agentic_tabs_protocol::{ErrorCode, Fault};

use super::template::Template;
use crate::context::Context;
use crate::steps::{RawStep, Secret};

/// A shorter secret would match ordinary text, so it counts only where it was typed.
pub(super) const MIN_SECRET_CHARS: usize = 4;
/// Outside its URL, a shorter value is more likely a word, as in `?token=none`.
const MIN_TOKEN_CHARS: usize = 8;
const PRIVATE_KEYS: &[&str] = &[
    "password",
    "passwd",
    "passcode",
    "pwd",
    "otp",
    "token",
    "secret",
    "apikey",
    "accesskey",
    "secretkey",
    "privatekey",
];
const SECRET_WORDS: &[&str] = &[
    "password",
    "passphrase",
    "passcode",
    "passwd",
    "pwd",
    "passwort",
    "otp",
    "totp",
    "pin",
    "cvv",
    "cvc",
    "iban",
    "card number",
    "one time code",
    "security code",
    "verification code",
    "recovery code",
    "backup code",
    "recovery phrase",
    "seed phrase",
    "token",
    "secret",
    "credential",
    "credentials",
    "apikey",
    "api key",
    "access key",
    "private key",
    "license key",
    "licence key",
    "signing key",
    "encryption key",
    "connection string",
];
/// A name that ends so is about a secret, as "Token name" is, and does not ask for one.
const ABOUT: &[&str] = &["name", "description", "label", "note", "amount", "limit", "expiry"];

/// Whether a field that is called `name` takes a secret.
pub(crate) fn names_a_secret(name: &str) -> bool {
    let mut spaced = String::new();
    for c in name.chars() {
        if c.is_uppercase() && spaced.ends_with(char::is_lowercase) {
            spaced.push(' ');
        }
        spaced.push(if c.is_alphanumeric() { c } else { ' ' });
    }
    let words = format!(" {} ", Vec::from_iter(spaced.to_lowercase().split_whitespace()).join(" "));
    SECRET_WORDS.iter().any(|word| words.contains(&format!(" {word} ")))
        && !["email", "pin code", " search "].iter().any(|word| words.contains(word))
        && !ABOUT.iter().any(|word| words.ends_with(&format!(" {word} ")))
}

/// The values whose keys say that they are secret, in any URL in `text`, as they are written there.
pub(super) fn secrets_in_urls(text: &str) -> Vec<Secret> {
    let is_private = |key: &str| {
        let key = key.to_lowercase().replace(['_', '-'], "");
        PRIVATE_KEYS.iter().any(|end| key.ends_with(end))
    };
    let urls = text.split(|c: char| c.is_whitespace() || c == '"');
    let found = urls.flat_map(|url| {
        let pairs = url.split(['?', '&', '#']).skip(1).filter_map(|pair| pair.split_once('='));
        let authority = url.split_once("://").and_then(|(_, rest)| rest.split('/').next());
        let login = authority.and_then(|it| it.rsplit_once('@')?.0.split_once(':'));
        pairs.filter(move |(key, _)| is_private(key)).chain(login.map(|(_, it)| ("password", it)))
    });
    // A script may compute the value, and a note may leave it out.
    let is_computed = |value: &str| value.starts_with(['\'', '`']) || value.starts_with("${");
    let found = found.filter(|(_, it)| it.contains(char::is_alphanumeric) && !is_computed(it));
    found.map(|(key, value)| Secret { field: key.to_owned(), value: value.to_owned() }).collect()
}

/// Those in the URLs that a step goes to or types.
pub(super) fn secrets_of(step: &RawStep) -> Vec<Secret> {
    let texts = ["url", "text"].iter().filter_map(|key| step.0.get(*key)?.as_str());
    texts.flat_map(secrets_in_urls).collect()
}

/// Refuses text with a URL that holds a secret, unless that is a placeholder.
pub(in crate::memory) fn refuse_secret_urls(text: &str) -> Result<(), Fault> {
    let is_literal = |secret: &Secret| Template::parse(&secret.value).names().next().is_none();
    match secrets_in_urls(text).iter().any(is_literal) {
        true => Err(never_stored("The URL holds a password or a token")),
        false => Ok(()),
    }
}

/// Refuses text that holds any secret that this client has typed, or used in a URL.
pub(in crate::memory) fn refuse_secrets<'a>(
    cx: &Context,
    texts: impl IntoIterator<Item = &'a str>,
) -> Result<(), Fault> {
    let mut secrets = Vec::new();
    for done in &lock(&cx.client.trail).steps {
        let typed = done.secrets.iter().filter(|it| it.value.len() >= MIN_SECRET_CHARS).cloned();
        let sent =
            secrets_of(&done.step).into_iter().filter(|it| it.value.len() >= MIN_TOKEN_CHARS);
        secrets.extend(typed.chain(sent));
    }
    match texts.into_iter().any(|text| secrets.iter().any(|it| text.contains(&it.value))) {
        true => Err(never_stored("That holds a value that went into a secret field or a URL")),
        false => Ok(()),
    }
}

pub(super) fn never_stored(problem: &str) -> Fault {
    ErrorCode::SecretField.fault(format!(
        "{problem}, and secrets are never stored. Nothing changed. Write a placeholder such as <PASSWORD>."
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_field_is_secret_by_its_name() {
        for name in ["API key", "apiKey", "client_secret", "Access token *", "css=#api-key"] {
            assert!(names_a_secret(name), "{name}");
        }
        for name in ["Token name", "Max tokens", "Secretary", "Project key", "Search by token"] {
            assert!(!names_a_secret(name), "{name}");
        }
    }

    #[test]
    fn a_secret_is_found_in_a_url_among_words() {
        for text in ["See a/b or http://kim:pw@x.test/ first", "Use /a?b=1&api-key=k9 (slow)"] {
            assert!(refuse_secret_urls(text).is_err(), "{text}");
        }
        for text in [
            "Open /a?token=<TOKEN>.",
            "Add ?token=... to it",
            "Why? token=expired",
            "f(`?token=${t}`)",
        ] {
            assert!(refuse_secret_urls(text).is_ok(), "{text}");
        }
    }
}
