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
        pub(crate) fn declare(declarations: &mut $crate::typescript::Declarations) {
            $(declarations.call::<$request>();)*
        }
    };
}

pub mod action;
pub mod dashboard;
pub mod hub;
pub mod news;
pub mod page;
pub mod tabs;
pub mod watch;

/// The extension's id for a tab. Unlike the browser's own, it survives a discard.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct TabKey(pub i32);
