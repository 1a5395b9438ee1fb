//! Mutual proof of the token, which never crosses the socket.
//!
//! ```text
//! client: hello {protocol, role, nonce}      hub: challenge {nonce}
//! client: proof {proof}                      hub: proof {proof}
//! ```
//!
//! A proof is HMAC-SHA256 over the prover's side, the protocol, the role, the port and both
//! nonces. The nonces defeat replay, the side defeats reflection, and the port keeps a fake hub
//! from relaying to the real one. The client proves first, so a stranger learns nothing.

use hmac::{Hmac, KeyInit, Mac};
use serde::{Deserialize, Serialize};
use sha2::Sha256;

use crate::{EXTENSION_ORIGIN, ExtensionId, PROTOCOL, Token};

/// 32 fresh bytes of a secure random source.
pub type Nonce = [u8; 32];

/// Who is connecting.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    /// The extension.
    Browser,
    /// An MCP server or the command line.
    Frontend,
}

impl Role {
    /// The only role open to a connection with this `Origin` header. Web pages have none.
    pub fn for_origin(
        origin: Option<&[u8]>,
        is_paired: impl FnOnce(&ExtensionId) -> bool,
    ) -> Option<Self> {
        let Some(origin) = origin else { return Some(Self::Frontend) };
        let origin = str::from_utf8(origin).ok()?;
        let is_ours = origin == EXTENSION_ORIGIN || is_paired(&ExtensionId::of_origin(origin)?);
        is_ours.then_some(Self::Browser)
    }
}

/// One handshake message. Nonces and proofs are in hexadecimal.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[expect(missing_docs, reason = "the module describes the exchange")]
pub enum Message {
    Hello { protocol: u32, role: Role, nonce: String },
    Challenge { nonce: String },
    Proof { proof: String },
    Refused {},
}

/// Why a handshake ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Refusal {
    /// A message was malformed or out of turn.
    #[error("the other side does not speak the Agentic Tabs handshake")]
    Unexpected,
    /// The role does not fit the connection's origin.
    #[error("the role does not fit the origin")]
    WrongRole,
    /// The client's proof fits no token of the hub.
    #[error("the hub does not know this token")]
    WrongToken,
    /// The hub's proof is wrong.
    #[error("the other side could not prove that it is the hub")]
    FakeHub,
}

struct Transcript {
    protocol: u32,
    role: Role,
    port: u16,
    client: Nonce,
    hub: Nonce,
}

impl Transcript {
    fn mac(&self, side: &str, token: &Token) -> Result<Hmac<Sha256>, Refusal> {
        let Self { protocol, role, port, client, hub } = self;
        let role = if *role == Role::Browser { "browser" } else { "frontend" };
        let (client, hub) = (hex::encode(client), hex::encode(hub));
        let mac = Hmac::new_from_slice(&token.0).map_err(|_| Refusal::Unexpected)?;
        Ok(mac.chain_update(format!("agentic-tabs {side} {protocol} {role} {port} {client} {hub}")))
    }

    fn prove(&self, side: &str, token: &Token) -> Result<Message, Refusal> {
        Ok(Message::Proof { proof: hex::encode(self.mac(side, token)?.finalize().into_bytes()) })
    }

    /// Compares in constant time.
    fn is_proved(&self, side: &str, token: &Token, proof: &[u8]) -> bool {
        self.mac(side, token).is_ok_and(|mac| mac.verify_slice(proof).is_ok())
    }
}

fn decode(digits: &str) -> Result<[u8; 32], Refusal> {
    let mut bytes = [0; 32];
    hex::decode_to_slice(digits, &mut bytes).map_err(|_| Refusal::Unexpected)?;
    Ok(bytes)
}

/// A client that has said hello.
pub struct Greeted(Transcript);

/// A client that has sent its proof.
pub struct Proved(Transcript);

/// A hub that has sent its challenge.
pub struct Challenged(Transcript);

/// Starts the client's side.
pub fn hello(role: Role, port: u16, nonce: Nonce) -> (Greeted, Message) {
    let transcript = Transcript { protocol: PROTOCOL, role, port, client: nonce, hub: [0; 32] };
    (Greeted(transcript), Message::Hello { protocol: PROTOCOL, role, nonce: hex::encode(nonce) })
}

impl Greeted {
    /// Answers the hub's challenge.
    pub fn prove(self, challenge: &Message, token: &Token) -> Result<(Proved, Message), Refusal> {
        let Message::Challenge { nonce } = challenge else { return Err(Refusal::Unexpected) };
        let transcript = Transcript { hub: decode(nonce)?, ..self.0 };
        let proof = transcript.prove("client", token)?;
        Ok((Proved(transcript), proof))
    }
}

impl Proved {
    /// Checks the hub's proof.
    pub fn finish(self, answer: &Message, token: &Token) -> Result<(), Refusal> {
        match answer {
            Message::Proof { proof } if self.0.is_proved("hub", token, &decode(proof)?) => Ok(()),
            Message::Proof { .. } => Err(Refusal::FakeHub),
            Message::Refused {} => Err(Refusal::WrongToken),
            _ => Err(Refusal::Unexpected),
        }
    }
}

/// Starts the hub's side, for a connection whose origin allows the role `allowed`.
pub fn challenge(
    hello: &Message,
    allowed: Role,
    port: u16,
    nonce: Nonce,
) -> Result<(Challenged, Message), Refusal> {
    let &Message::Hello { protocol, role, nonce: ref client } = hello else {
        return Err(Refusal::Unexpected);
    };
    if role != allowed {
        return Err(Refusal::WrongRole);
    }
    let transcript = Transcript { protocol, role, port, client: decode(client)?, hub: nonce };
    Ok((Challenged(transcript), Message::Challenge { nonce: hex::encode(nonce) }))
}

impl Challenged {
    /// Checks the client's proof against each token, and answers with the one that fits.
    pub fn finish(self, answer: &Message, tokens: &[Token]) -> Result<Message, Refusal> {
        let Message::Proof { proof } = answer else { return Err(Refusal::Unexpected) };
        let proof = decode(proof)?;
        let token = tokens.iter().find(|token| self.0.is_proved("client", token, &proof));
        self.0.prove("hub", token.ok_or(Refusal::WrongToken)?)
    }
}
