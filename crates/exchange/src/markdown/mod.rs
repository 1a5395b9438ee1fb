//! Markdown: a heading starts a group and a rule ends it.
//!
//! What Markdown cannot say goes in a comment at the end of the line, which readers hide.
//!
//! ```markdown
//! # Trip
//!
//! - [Mail](https://mail.example.com/) <!-- tabs: pinned -->
//!
//! ## Hotels <!-- tabs: blue collapsed -->
//!
//! - [Example](https://example.com/)
//! ```

mod read;
mod write;

pub(crate) use read::{read, recognizes};
pub(crate) use write::write;

/// Opens an export, so that even an empty one is known for Markdown.
const BANNER: &str = "<!-- Agentic Tabs stash -->";
const MARKS_START: &str = "<!-- tabs:";
const PINNED: &str = "pinned";
const COLLAPSED: &str = "collapsed";
/// The visible text is a stand-in for an empty title.
const UNTITLED: &str = "untitled";
