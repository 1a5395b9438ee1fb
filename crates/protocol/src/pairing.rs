//! What an extension's popup shows, for the person to pass to the hub.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::{Token, TokenError};

/// The name that a browser knows an extension by: 32 letters from `a` to `p`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct ExtensionId(String);

/// A token, as `TOKEN` or `TOKEN-ID`. A store gives the extension another id, which then follows.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PairingCode {
    /// The extension's secret.
    pub token: Token,
    /// Its id, unless that is the usual one.
    pub extension: Option<ExtensionId>,
}

impl ExtensionId {
    /// The id in an `Origin` header, if that is an extension's.
    pub fn of_origin(origin: &str) -> Option<Self> {
        origin.strip_prefix("chrome-extension://")?.to_owned().try_into().ok()
    }

    /// Its letters.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl TryFrom<String> for ExtensionId {
    type Error = TokenError;

    fn try_from(id: String) -> Result<Self, TokenError> {
        let is_id = id.len() == 32 && id.bytes().all(|letter| matches!(letter, b'a'..=b'p'));
        is_id.then_some(Self(id)).ok_or(TokenError::ExtensionId)
    }
}

impl From<ExtensionId> for String {
    fn from(id: ExtensionId) -> Self {
        id.0
    }
}

impl fmt::Display for ExtensionId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl FromStr for PairingCode {
    type Err = TokenError;

    fn from_str(text: &str) -> Result<Self, TokenError> {
        let (token, id) = text.split_once('-').map_or((text, None), |(a, b)| (a, Some(b)));
        let extension = id.map(|id| crate::token::trim(id).to_owned().try_into());
        Ok(Self { token: token.parse()?, extension: extension.transpose()? })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_code_is_read_as_it_is_pasted_and_refused_if_cut() {
        let (token, id) = ("0f".repeat(32), "abcdefghijklmnop".repeat(2));
        let read = |text: String| Ok(text.parse::<PairingCode>()?.extension.map(String::from));
        assert_eq!(read(token.clone()), Ok(None));
        assert_eq!(read(format!(" \"{token}-{id}\"\r\n")), Ok(Some(id.clone())));
        assert_eq!(read(format!("{token}-{}", &id[1..])), Err(TokenError::ExtensionId));
        assert_eq!(read(format!("{}-{id}", &token[1..])), Err(TokenError::Digits));
    }
}
