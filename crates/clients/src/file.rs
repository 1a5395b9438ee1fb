//! Replacing another program's file so that no failure can damage it.

use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::Error;

/// As many links as Linux follows.
const MAX_LINKS: usize = 40;

/// The outcome of an installation or a removal.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Installed {
    /// The file concerned.
    pub path: PathBuf,
    /// A copy of what the file held, when one that existed was replaced.
    pub backup: Option<PathBuf>,
    /// False when the file was already as asked.
    pub changed: bool,
}

impl Installed {
    pub(crate) fn unchanged(path: PathBuf) -> Self {
        Self { path, backup: None, changed: false }
    }
}

/// The file's content, or `None` when there is no such file.
pub(crate) fn read(path: &Path) -> Result<Option<Vec<u8>>, Error> {
    match fs::metadata(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        Ok(metadata) if !metadata.is_file() => Err(Error::not_editable(path, "it is not a file")),
        _ => fs::read(path).map(Some).map_err(Error::io("read", path)),
    }
}

/// Backs up `old`, then swaps in `new` in one step, provided that the file still holds `old`.
pub(crate) fn replace(path: PathBuf, old: Option<&[u8]>, new: &str) -> Result<Installed, Error> {
    let target = link_target(&path);
    let metadata = fs::metadata(&target).ok();
    // A rename would succeed, but whoever made the file read-only meant it.
    if metadata.as_ref().is_some_and(|metadata| metadata.permissions().readonly()) {
        return Err(Error::not_editable(&path, "it is read-only"));
    }
    let draft = draft_beside(&target, new.as_bytes()).map_err(Error::io("write", &path))?;
    if let Some(metadata) = &metadata {
        copy_access(metadata, draft.as_file()).map_err(Error::io("write", &path))?;
    }
    let backup = old.map(|old| back_up(&path, old)).transpose();
    let backup = backup.map_err(Error::io("back up", &path))?;
    // Running clients rewrite their own files.
    if read(&target)?.as_deref() != old {
        return Err(Error::ChangedMeanwhile(path));
    }
    draft.persist(&target).map_err(|failed| failed.error).map_err(Error::io("write", &path))?;
    Ok(Installed { path, backup, changed: true })
}

/// Unlike `fs::canonicalize`, this follows a link to a file that does not exist yet.
fn link_target(path: &Path) -> PathBuf {
    let mut path = path.to_owned();
    for _ in 0..MAX_LINKS {
        let Ok(next) = fs::read_link(&path) else { break };
        path.pop();
        path.push(next);
    }
    path
}

/// A file that only its owner can read, and that vanishes unless it is persisted.
fn draft_beside(path: &Path, content: &[u8]) -> io::Result<NamedTempFile> {
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder)?;
    let mut draft = NamedTempFile::new_in(folder)?;
    draft.write_all(content)?;
    draft.as_file().sync_all()?;
    Ok(draft)
}

/// Takes the first free number, so that a second edit never costs the original.
fn back_up(path: &Path, content: &[u8]) -> io::Result<PathBuf> {
    let mut draft = draft_beside(path, content)?;
    let mut number = 1_u64;
    loop {
        let backup = path.with_added_extension(format!("agentic-tabs-{number}.bak"));
        match draft.persist_noclobber(&backup) {
            Ok(_) => return Ok(backup),
            Err(taken) if taken.error.kind() == ErrorKind::AlreadyExists => draft = taken.file,
            Err(failed) => return Err(failed.error),
        }
        number += 1;
    }
}

fn copy_access(from: &Metadata, to: &File) -> io::Result<()> {
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        // This matters under sudo. For anyone else it may be refused, and the file is theirs.
        let _ = fchown(to, Some(from.uid()), Some(from.gid()));
    }
    to.set_permissions(from.permissions())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_write_by_another_program_wins() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("settings.json");
        fs::write(&path, "theirs").unwrap();
        let outcome = replace(path.clone(), Some(b"as first read"), "ours");
        assert!(matches!(outcome, Err(Error::ChangedMeanwhile(_))));
        assert_eq!(fs::read_to_string(path).unwrap(), "theirs");
    }
}
