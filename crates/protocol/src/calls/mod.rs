//! Every call, as a request type with a reply type.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

/// A request that names its method and its reply.
pub trait Call: Serialize + DeserializeOwned + Send + Sync {
    /// Its name on the wire.
    const METHOD: &'static str;
    /// What it answers.
    type Reply: Serialize + DeserializeOwned + Send;
}

/// Gives message types their common derives.
macro_rules! messages {
    ($($item:item)*) => {$(
        #[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
        #[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
        #[serde(rename_all = "camelCase")]
        $item
    )*};
}

/// Binds requests to methods and replies, and lists them for the TypeScript generator.
macro_rules! calls {
    ($($method:literal: $request:ty => $reply:ty,)*) => {
        $(impl $crate::calls::Call for $request {
            const METHOD: &'static str = $method;
            type Reply = $reply;
        })*

        #[cfg(feature = "typescript")]
        pub(crate) fn declare(declarations: &mut $crate::calls::declarations::Declarations) {
            $(declarations.call::<$request>();)*
        }
    };
}

/// Like `calls!`, for the calls to the browser, each of which must also say what it needs.
macro_rules! browser_calls {
    ($($method:literal: $request:ty => $reply:ty, |$call:pat_param| $needs:expr;)*) => {
        calls! { $($method: $request => $reply,)* }

        $(impl $crate::calls::BrowserCall for $request {
            fn needs(&mut self) -> Needs<'_, $reply> {
                let $call = self;
                $needs
            }
        })*

        pub(super) fn capabilities_of(method: &str, params: &str) -> Option<Vec<super::Capability>> {
            use $crate::calls::BrowserCall;
            match method {
                $($method => Some(serde_json::from_str::<$request>(params).ok()?.needs().capabilities),)*
                _ => None,
            }
        }
    };
}

pub mod action;
pub mod dashboard;
#[cfg(feature = "typescript")]
pub(crate) mod declarations;
pub mod hub;
mod needs;
pub mod notices;
pub mod page;
pub mod panel;
pub mod projects;
pub mod sessions;
pub mod tabs;
pub mod watch;

pub use needs::{BrowserCall, Capability, Needs, capabilities_of};

/// The extension's id for a tab. Unlike the browser's own, it survives a discard.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct TabKey(pub i32);
