//! Folders and zip files.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::Value;
use zip::write::{SimpleFileOptions, ZipWriter};

pub(super) fn emptied(folder: PathBuf) -> Result<PathBuf> {
    if folder.exists() {
        fs::remove_dir_all(&folder)?;
    }
    fs::create_dir_all(&folder)?;
    Ok(folder)
}

/// What is directly in `folder`, in the order of the names.
pub(super) fn listed(folder: &Path) -> Result<Vec<(String, PathBuf)>> {
    let mut entries = Vec::new();
    for entry in folder.read_dir()? {
        let entry = entry?;
        entries.push((entry.file_name().to_string_lossy().into_owned(), entry.path()));
    }
    entries.sort();
    Ok(entries)
}

pub(super) fn write_json(path: &Path, value: &Value) -> Result<()> {
    Ok(fs::write(path, format!("{value:#}\n"))?)
}

pub(super) fn zip(folder: &Path, archive: &Path) -> Result<()> {
    let mut zip = ZipWriter::new(File::create(archive)?);
    add(&mut zip, folder, "")?;
    Ok(zip.finish().map(drop)?)
}

fn add(zip: &mut ZipWriter<File>, folder: &Path, prefix: &str) -> Result<()> {
    for (name, path) in listed(folder)? {
        if path.is_dir() {
            add(zip, &path, &format!("{prefix}{name}/"))?;
            continue;
        }
        let mode = if super::PROGRAMS.contains(&&*name) { 0o755 } else { 0o644 };
        zip.start_file(
            format!("{prefix}{name}"),
            SimpleFileOptions::default().unix_permissions(mode),
        )?;
        zip.write_all(&fs::read(path)?)?;
    }
    Ok(())
}
