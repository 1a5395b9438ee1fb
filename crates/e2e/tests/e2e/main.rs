//! The product in real Chromium, through a real MCP client. One binary, so that it links once.

#![expect(clippy::unwrap_used, reason = "a test's helpers may panic as the test does")]

mod organize;
mod pages;
