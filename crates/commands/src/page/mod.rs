//! Reading and driving the page in a tab. The work happens in the extension; here each command
//! is checked, cleared with the policy and the other agents, and put into words.

mod act;
mod address;
mod close;
mod eval;
mod inspect;
mod logs;
mod read;
mod screenshot;
mod sharing;
mod tabs;
mod target;
mod visit;

pub(crate) use act::{
    Back, Check, Click, Dialog, Download, Drag, Forward, Hover, Navigate, Press, Reload, Scroll,
    Select, Type, UploadFiles, WaitFor,
};
pub(crate) use address::Address;
use agentic_tabs_protocol::ErrorCode;
pub(crate) use close::{CleanupTabs, CloseTab};
pub(crate) use eval::Eval;
pub(crate) use inspect::{Find, GetState};
pub(crate) use logs::{Console, Network};
pub(crate) use read::{ExtractText, Read, Snapshot, budget, glance};
pub(crate) use screenshot::{Screenshot, Screenshots};
pub(crate) use sharing::Sharing;
pub(crate) use tabs::{ActivateTab, ClaimTab, GetActiveTab, OpenTab, ReleaseTab};
pub(crate) use target::Named;
pub(crate) use visit::{recall_ref, url_of};

/// What can stop a read, for the help.
const READ_ERRORS: &[ErrorCode] = &[
    ErrorCode::NotFound,
    ErrorCode::Ambiguous,
    ErrorCode::Timeout,
    ErrorCode::TabAsleep,
    ErrorCode::PageProtected,
    ErrorCode::DialogOpen,
];

/// What can stop an action, for the help.
const ACTION_ERRORS: &[ErrorCode] = &[
    ErrorCode::NotFound,
    ErrorCode::Ambiguous,
    ErrorCode::Timeout,
    ErrorCode::TabAsleep,
    ErrorCode::PageProtected,
    ErrorCode::DialogOpen,
    ErrorCode::TabClaimed,
    ErrorCode::SecretField,
    ErrorCode::OutcomeUnknown,
];
