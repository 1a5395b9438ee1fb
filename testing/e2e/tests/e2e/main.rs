//! The product in real Chromium, through a real MCP client. One binary, so that it links once.

#![expect(clippy::unwrap_used, reason = "a test's helpers may panic as the test does")]

mod cancelling;
mod closing;
mod connecting;
mod content;
mod crashes;
mod dashboard;
mod http;
mod install;
mod lived_in;
mod memory;
mod organize;
mod pages;
mod pairing;
mod panel;
mod platforms;
mod policy;
mod projects;
mod protocol;
mod sdks;
mod search;
mod sessions;
mod skill;
mod stashes;
mod storage;
mod tabs;
mod undo;
mod watch;
