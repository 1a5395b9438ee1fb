//! The folder that holds everything that Agentic Tabs stores.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use agentic_tabs_protocol::{ErrorCode, Fault};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::platform;

/// The format of the JSON files in the home folder.
const FORMAT: u64 = 1;

/// The home folder, which only its owner may enter.
#[derive(Clone, Debug)]
pub struct Home(PathBuf);

/// A file of the home folder that could not be used.
#[derive(Debug, thiserror::Error)]
pub enum HomeError {
    /// The system refused.
    #[error("{} cannot be used: {cause}. Check that its disk has room and its folder is writable.", path.display())]
    Io {
        /// The file.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// Its content is not what we wrote.
    #[error("{} is damaged. Move it away, then run `agentic-tabs setup`.", .0.display())]
    Damaged(PathBuf),
    /// A later release wrote it.
    #[error("{} is from a newer Agentic Tabs and was left untouched. Upgrade this one.", .0.display())]
    Newer(PathBuf),
}

impl Home {
    /// The home at `folder`, which need not exist yet.
    pub fn at(folder: PathBuf) -> Self {
        Self(folder)
    }

    /// The folder itself.
    pub fn folder(&self) -> &Path {
        &self.0
    }

    /// The settings file.
    pub fn config(&self) -> PathBuf {
        self.0.join("config.toml")
    }

    /// The database.
    pub fn database(&self) -> PathBuf {
        self.0.join("agentic-tabs.db")
    }

    /// The folder of the hub's logs.
    pub fn logs(&self) -> PathBuf {
        self.0.join("logs")
    }

    /// Replaces the file at `path` in one step, so that no reader sees half. It is owner-only.
    pub fn write_file(path: &Path, bytes: &[u8]) -> Result<(), HomeError> {
        let write = || {
            // A link to a file kept elsewhere, as dotfiles are, stays a link.
            let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
            let folder = path.parent().unwrap_or(Path::new("."));
            platform::create_private_folder(folder)?;
            let mut file = tempfile::NamedTempFile::new_in(folder)?;
            file.write_all(bytes)?;
            file.as_file().sync_all()?;
            file.persist(&path).map(drop).map_err(|failed| failed.error)
        };
        write().map_err(HomeError::at(path))
    }

    /// Reads one of the versioned JSON files, if it exists.
    pub fn read_json<T: DeserializeOwned>(&self, name: &str) -> Result<Option<T>, HomeError> {
        let path = self.0.join(name);
        let bytes = match std::fs::read(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            read => read.map_err(HomeError::at(&path))?,
        };
        let value: serde_json::Value = serde_json::from_slice(&bytes).unwrap_or_default();
        if value["version"].as_u64() > Some(FORMAT) {
            return Err(HomeError::Newer(path));
        }
        serde_json::from_value(value).map(Some).map_err(|_| HomeError::Damaged(path))
    }

    /// Writes one of the versioned JSON files.
    pub fn write_json<T: Serialize>(&self, name: &str, content: &T) -> Result<(), HomeError> {
        #[derive(Serialize)]
        struct Versioned<'a, T> {
            version: u64,
            #[serde(flatten)]
            content: &'a T,
        }
        let path = self.0.join(name);
        let json = serde_json::to_vec_pretty(&Versioned { version: FORMAT, content });
        Self::write_file(&path, &json.map_err(io::Error::from).map_err(HomeError::at(&path))?)
    }
}

impl HomeError {
    /// Names the file that an I/O error is about.
    pub fn at(path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |cause| Self::Io { path: path.to_owned(), cause }
    }
}

impl From<HomeError> for Fault {
    fn from(error: HomeError) -> Self {
        ErrorCode::StorageFailed.fault(format!("{error} The browser was not touched."))
    }
}
