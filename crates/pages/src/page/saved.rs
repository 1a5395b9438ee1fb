//! Results that go to a file in place of the reply.

use std::collections::VecDeque;
use std::io::Write;
use std::path::PathBuf;
use std::sync::Mutex;
use std::{fs, io};

use agentic_tabs_bridge::lock;
use agentic_tabs_engine::Context;
use agentic_tabs_protocol::{ErrorCode, Fault};

const KEPT_FILES: usize = 100;

/// The files that were written, oldest first.
#[derive(Default)]
struct SavedTexts(Mutex<VecDeque<PathBuf>>);

/// Writes a new temporary file that only its owner can read.
pub(super) fn save(cx: &Context, text: &str, extension: &str) -> Result<PathBuf, Fault> {
    let path = write(text, extension).map_err(|error| {
        ErrorCode::StorageFailed.fault(format!("The file could not be written: {error}."))
    })?;
    let mut saved = lock(&cx.engine.state::<SavedTexts>().0);
    saved.push_back(path.clone());
    if saved.len() > KEPT_FILES {
        drop(saved.pop_front().map(fs::remove_file));
    }
    Ok(path)
}

fn write(text: &str, extension: &str) -> io::Result<PathBuf> {
    let suffix = format!(".{extension}");
    let mut file = tempfile::Builder::new().prefix("agentic-tabs-").suffix(&suffix).tempfile()?;
    file.write_all(text.as_bytes())?;
    Ok(file.keep()?.1)
}
