//! What an import tells its caller.

use std::fmt;

use crate::{Link, MAX_BYTES, MAX_TABS, Sheet};

/// The tabs that were read, and the lines that were not.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Imported {
    /// Every usable tab, in the file's order.
    pub sheet: Sheet,
    /// What was left out, in the file's order.
    pub problems: Vec<Problem>,
}

/// An entry that was left out.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Problem {
    /// The line on which it starts, counted from 1.
    pub line: usize,
    /// Why it was left out.
    pub reason: Reason,
}

/// Why an entry was left out. The messages never quote the file, which may be hostile.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum Reason {
    /// Nothing in it looks like a URL.
    #[error("no address found; write it in full, like https://example.com/")]
    NoAddress,
    /// It has a scheme but is not a valid URL.
    #[error("the address is not valid; check it for typing mistakes")]
    InvalidAddress,
    /// A `javascript:`, `data:` or `vbscript:` URL.
    #[error("script addresses (javascript:, data:, vbscript:) are never opened")]
    Script,
    /// A URL such as `mailto:` that starts a program or a command instead of showing a page.
    #[error("the address does not lead to a page that a tab can show; open it yourself")]
    NotAPage,
    /// A JSON entry of the wrong shape.
    #[error(
        "a tab needs \"url\" as text, and may have \"title\" as text, \"pinned\" as true or false \
         and \"group\" as an object"
    )]
    InvalidEntry,
}

/// Why a whole file was refused.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum ImportError {
    /// It holds nothing but white space.
    #[error("the file is empty; check that it is the right one, or export it again")]
    Empty,
    /// It is longer than [`MAX_BYTES`].
    #[error("the file is larger than {} MiB; split it and import each part", MAX_BYTES >> 20)]
    TooLarge,
    /// It holds more than [`MAX_TABS`].
    #[error("the file holds more than {MAX_TABS} tabs; split it and import each part")]
    TooManyTabs,
    /// It is an archive, a word processor's document or other binary data.
    #[error("the file is not plain text; save it as text, Markdown, JSON or bookmark HTML")]
    NotText,
    /// It starts like JSON but does not parse.
    #[error("the file is not valid JSON: {0}; correct it there, or export it again")]
    InvalidJson(String),
    /// It is JSON that describes something else.
    #[error(
        "the JSON has no \"tabs\" list; if it comes from another program, export from there as \
         bookmark HTML or a list of URLs"
    )]
    UnknownJson,
    /// It is in a version of the JSON format that this crate does not know.
    #[error("the file is in version {0} of the stash format; upgrade Agentic Tabs to read it")]
    NewerVersion(u64),
}

impl Imported {
    /// Records the outcome of reading one entry.
    pub(crate) fn add(
        &mut self,
        line: usize,
        entry: Result<Link, Reason>,
    ) -> Result<(), ImportError> {
        match entry {
            Ok(_) if self.sheet.tabs.len() == MAX_TABS => return Err(ImportError::TooManyTabs),
            Ok(link) => self.sheet.tabs.push(link),
            Err(reason) => self.problems.push(Problem { line, reason }),
        }
        Ok(())
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}: {}", self.line, self.reason)
    }
}

/// Turns byte offsets into line numbers.
pub(crate) struct LineIndex {
    breaks: Vec<usize>,
}

impl LineIndex {
    pub(crate) fn new(text: &str) -> Self {
        Self { breaks: text.match_indices('\n').map(|(offset, _)| offset).collect() }
    }

    pub(crate) fn line_at(&self, offset: usize) -> usize {
        self.breaks.partition_point(|&end| end < offset) + 1
    }
}
