//! Where this program is, and a copy of it for when that place will not last.

use std::path::{Path, PathBuf};
use std::{fs, io};

use agentic_tabs_protocol::VERSION;
use semver::Version;
use serde::{Deserialize, Serialize};

use crate::{Home, HomeError, platform};

const FOLDER: &str = "bin";
/// Ends the name of a copy that was replaced while it ran.
const RETIRED: &str = ".retired";

/// The file beside a copy, which keeps an older program from replacing it.
#[derive(Serialize, Deserialize)]
struct Stamp {
    release: String,
}

/// The path of this program, even if an upgrade has replaced the file since it started.
pub(crate) fn own_path() -> io::Result<PathBuf> {
    let path = std::env::current_exe()?;
    let replaced = path.to_str().and_then(|path| path.strip_suffix(" (deleted)"));
    Ok(replaced.map_or_else(|| path.clone(), PathBuf::from))
}

impl Home {
    /// The program for others to start. That is a copy if npx ran this one, since npm clears its
    /// cache; and on Windows, where no installer could replace a program that runs.
    pub fn lasting_program(&self) -> Result<PathBuf, HomeError> {
        let own = own_path().map_err(HomeError::at(self.folder()))?;
        let needs_copy = cfg!(windows) || own.iter().any(|part| part == "_npx");
        if needs_copy { self.copy_program(&own, VERSION) } else { Ok(own) }
    }

    /// Deletes the copies. One that still runs on Windows stays.
    pub fn remove_programs(&self) {
        self.remove_copies(|name| name.starts_with("agentic-tabs"));
        drop(fs::remove_dir(self.folder().join(FOLDER)));
    }

    fn copy_program(&self, program: &Path, release: &str) -> Result<PathBuf, HomeError> {
        let name = program.file_name().unwrap_or_default();
        let copy = self.folder().join(FOLDER).join(name);
        let stamp = format!("{FOLDER}/{}.json", name.display());
        let known = self.read_json::<Stamp>(&stamp).ok().flatten();
        let version = |text: &str| Version::parse(text).ok();
        if copy.exists() && known.is_some_and(|it| version(&it.release) > version(release)) {
            return Ok(copy);
        }
        let bytes = fs::read(program).map_err(HomeError::at(program))?;
        if fs::read(&copy).is_ok_and(|old| old == bytes) {
            return Ok(copy);
        }
        if Self::write_file(&copy, &bytes).is_err() {
            // Windows lets a running program be renamed, but not replaced.
            let aside = format!("{}.{}{RETIRED}", name.display(), std::process::id());
            drop(fs::rename(&copy, copy.with_file_name(aside)));
            Self::write_file(&copy, &bytes)?;
        }
        platform::make_private(&copy).map_err(HomeError::at(&copy))?;
        self.write_json(&stamp, &Stamp { release: release.to_owned() })?;
        self.remove_copies(|name| name.ends_with(RETIRED));
        Ok(copy)
    }

    fn remove_copies(&self, is_meant: impl Fn(&str) -> bool) {
        let files = self.folder().join(FOLDER).read_dir().into_iter().flatten().flatten();
        for file in files.filter(|file| is_meant(&file.file_name().to_string_lossy())) {
            drop(fs::remove_file(file.path()));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_copy_follows_upgrades_and_never_goes_back() {
        let folder = tempfile::tempdir().unwrap();
        let (home, program) =
            (Home::at(folder.path().join("h")), folder.path().join("agentic-tabs"));
        for (release, kept) in [("1.9.0", "1.9.0"), ("1.10.0", "1.10.0"), ("1.9.0", "1.10.0")] {
            fs::write(&program, release).unwrap();
            let copy = home.copy_program(&program, release).unwrap();
            assert_eq!(fs::read_to_string(copy).unwrap(), kept);
        }
        home.remove_programs();
        assert!(!home.folder().join(FOLDER).exists());
    }
}
