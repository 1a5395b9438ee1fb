//! `tokens.json`: the pairing token, tokens accepted from popups, and HTTP keys.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io;
use std::time::{Duration, Instant};

use agentic_tabs_protocol::{ExtensionId, PairingCode, Token};
use serde::{Deserialize, Serialize};

use crate::{Home, HomeError, platform};

const FILE: &str = "tokens.json";
const MAX_PAIRED: usize = 32;
const LOCK_WAIT: Duration = Duration::from_secs(5);

/// The secrets of one home. The hub reads them at each handshake, so a change needs no restart.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Tokens {
    /// The token of frontends, and of the extension that `setup` exports.
    pub pairing: Token,
    /// Tokens that extensions made for themselves, newest first.
    paired: Vec<Token>,
    /// The ids that stores have given those extensions.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub extensions: BTreeSet<ExtensionId>,
    /// Bearer keys by client name.
    http_keys: BTreeMap<String, Token>,
}

impl Tokens {
    /// The tokens of `home`, made on first use.
    pub fn of(home: &Home) -> Result<Self, HomeError> {
        home.read_json(FILE)?.map_or_else(|| Self::change(home, |_| Ok(())), Ok)
    }

    /// Lets in the extension whose popup shows `code`.
    pub fn pair(
        home: &Home,
        PairingCode { token, extension }: &PairingCode,
    ) -> Result<(), HomeError> {
        let known = Self::of(home)?;
        let has_id = extension.iter().all(|id| known.extensions.contains(id));
        if has_id && known.for_bridge().contains(token) {
            return Ok(());
        }
        let add = |tokens: &mut Self| {
            tokens.paired.insert(0, token.clone());
            tokens.paired.truncate(MAX_PAIRED);
            tokens.extensions.extend(extension.clone());
            Ok(())
        };
        Self::change(home, add).map(drop)
    }

    /// Replaces the pairing token, and forgets every token from a popup.
    pub fn rotate(home: &Home) -> Result<Self, HomeError> {
        Self::change(home, |tokens| {
            (tokens.pairing, tokens.paired) = (fresh()?, Vec::new());
            Ok(())
        })
    }

    /// The HTTP key of `client`: a new one if it has none, or if `replace` is set.
    pub fn http_key(home: &Home, client: &str, replace: bool) -> Result<Token, HomeError> {
        let tokens = Self::change(home, |tokens| {
            if replace || !tokens.http_keys.contains_key(client) {
                tokens.http_keys.insert(client.to_owned(), fresh()?);
            }
            Ok(())
        })?;
        Ok(tokens.http_keys[client].clone())
    }

    /// The client that holds the HTTP key `key`.
    pub fn client_with(&self, key: &Token) -> Option<&str> {
        self.http_keys.iter().find(|(_, known)| *known == key).map(|(client, _)| client.as_str())
    }

    pub(crate) fn for_bridge(self) -> Vec<Token> {
        [self.pairing].into_iter().chain(self.paired).collect()
    }

    /// Under a file lock, because two agents often start at the same moment.
    fn change(
        home: &Home,
        edit: impl FnOnce(&mut Self) -> io::Result<()>,
    ) -> Result<Self, HomeError> {
        let failed = || HomeError::at(home.folder());
        let _lock = lock(home).map_err(failed())?;
        let stored: Option<Self> = home.read_json(FILE)?;
        let mut tokens = match stored.clone() {
            Some(tokens) => tokens,
            None => Self {
                pairing: fresh().map_err(failed())?,
                paired: Vec::new(),
                extensions: BTreeSet::new(),
                http_keys: BTreeMap::new(),
            },
        };
        edit(&mut tokens).map_err(failed())?;
        if Some(&tokens) != stored.as_ref() {
            home.write_json(FILE, &tokens)?;
        }
        Ok(tokens)
    }
}

fn fresh() -> io::Result<Token> {
    agentic_tabs_bridge::random().map(Token::from_bytes)
}

fn lock(home: &Home) -> io::Result<File> {
    platform::create_private_folder(home.folder())?;
    let file = File::create(home.folder().join("tokens.lock"))?;
    let start = Instant::now();
    loop {
        match file.try_lock() {
            Err(std::fs::TryLockError::WouldBlock) if start.elapsed() < LOCK_WAIT => {
                std::thread::sleep(Duration::from_millis(5))
            }
            locked => return locked.map(|()| file).map_err(io::Error::from),
        }
    }
}
