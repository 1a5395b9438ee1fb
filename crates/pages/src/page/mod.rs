//! Reading and driving the page in a tab. The work happens in the extension; here each command
//! is checked, allowed by the policy and the other agents' claims, and put into words.

mod act;
mod close;
mod collect;
mod eval;
mod inspect;
mod logs;
mod read;
mod saved;
mod screenshot;
mod tabs;
mod target;
mod visit;

pub(crate) use act::{
    Acting, Back, Check, Click, Dialog, Download, Drag, Forward, Hover, Navigate, Press, Reload,
    Scroll, Select, Type, UploadFiles, WaitFor,
};
pub(crate) use act::{AskPerson, PageTool, ReplaceText, SelectText, Viewport};
use agentic_tabs_protocol::ErrorCode;
pub(crate) use close::{CleanupTabs, CloseTab};
pub(crate) use collect::Collect;
pub(crate) use eval::Eval;
pub(crate) use inspect::{Find, GetState};
pub(crate) use logs::{Console, Network, PageTools};
pub use read::budget;
pub(crate) use read::{ExtractText, Read, Snapshot, small_view};
pub(crate) use screenshot::Screenshot;
pub(crate) use tabs::{ActivateTab, ClaimTab, GetActiveTab, OpenTab, ReleaseTab};
pub use target::TargetArg;
pub use visit::{recall_ref, url_of};

/// What can stop a read, for the help.
const READ_ERRORS: &[ErrorCode] = ACTION_ERRORS.split_at(6).0;

/// What can stop an action, for the help.
const ACTION_ERRORS: &[ErrorCode] = &[
    ErrorCode::NotFound,
    ErrorCode::Ambiguous,
    ErrorCode::Timeout,
    ErrorCode::TabAsleep,
    ErrorCode::PageProtected,
    ErrorCode::DialogOpen,
    // No read ends in these.
    ErrorCode::TabClaimed,
    ErrorCode::SecretField,
    ErrorCode::OutcomeUnknown,
];
