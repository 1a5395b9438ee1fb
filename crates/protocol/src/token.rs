//! The shared secret.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

/// A 256-bit secret, written as 64 hexadecimal digits.
#[derive(Clone, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Token(pub(crate) [u8; 32]);

/// Text that is not a token. It does not repeat the text, which may be a near miss of a secret.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum TokenError {
    /// The secret is malformed.
    #[error("a token is 64 hexadecimal digits; copy it again, whole")]
    Digits,
    /// What follows it is.
    #[error("32 letters follow a token's dash; copy it again, whole")]
    ExtensionId,
}

/// Without what a copy and a paste may have put around it.
pub(crate) fn trim(text: &str) -> &str {
    text.trim_matches(|c: char| c.is_whitespace() || "\"'\u{feff}".contains(c))
}

impl Token {
    /// A token from 32 bytes of a secure random source.
    pub fn from_bytes(bytes: [u8; 32]) -> Self {
        Self(bytes)
    }

    /// The secret itself. There is no `Display`, so that it cannot slip into a log.
    pub fn reveal(&self) -> String {
        hex::encode(self.0)
    }
}

impl FromStr for Token {
    type Err = TokenError;

    fn from_str(text: &str) -> Result<Self, TokenError> {
        let mut bytes = [0; 32];
        hex::decode_to_slice(trim(text), &mut bytes).map_err(|_| TokenError::Digits)?;
        Ok(Self(bytes))
    }
}

/// Compares digests, so that the time taken says nothing about the secret.
impl PartialEq for Token {
    fn eq(&self, other: &Self) -> bool {
        Sha256::digest(self.0) == Sha256::digest(other.0)
    }
}

impl TryFrom<String> for Token {
    type Error = TokenError;

    fn try_from(text: String) -> Result<Self, TokenError> {
        text.parse()
    }
}

impl From<Token> for String {
    fn from(token: Token) -> Self {
        token.reveal()
    }
}

impl fmt::Debug for Token {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Token(..)")
    }
}
