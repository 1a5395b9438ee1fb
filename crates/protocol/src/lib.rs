//! Internal to Agentic Tabs: its items may change in any release.
//!
//! What the hub, the frontends and the extension say to each other. No I/O happens here.
//!
//! A connection starts with the [`handshake`], then carries [`Frame`]s in both directions. Each
//! call is a type in [`calls`], from which the extension's TypeScript is generated.

pub mod calls;
mod fault;
pub mod folding;
mod frame;
pub mod handshake;
pub mod keys;
mod pairing;
pub mod secret_words;
mod token;
#[cfg(feature = "typescript")]
pub mod typescript;

pub use fault::{Cause, ErrorCode, Fault};
pub use frame::{Frame, Progress};
pub use pairing::{ExtensionId, PairingCode};
pub use token::{Token, TokenError};

/// JSON that is passed along unparsed until its type is known.
pub type Json = Box<serde_json::value::RawValue>;

/// The version of the calls. The handshake, `introduce` and `stop` never change with it.
pub const PROTOCOL: u32 = 2;

/// The product's version.
pub const VERSION: &str = env!("CARGO_PKG_VERSION");

/// The extension's origin, fixed by the public key in its manifest. A store gives it another.
pub const EXTENSION_ORIGIN: &str = "chrome-extension://hdgbpfdbnidmkfbhninfffcnpiibeklf";

/// The bridge port, unless another is set.
pub const DEFAULT_BRIDGE_PORT: u16 = 32146;

/// The size of the largest message.
pub const MAX_MESSAGE_BYTES: usize = 32 << 20;
