//! Where programs keep their files on each platform.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{env, fmt};

use crate::Error;

/// The conventions that decide where files are.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Platform {
    /// Linux, and other systems that follow the XDG folders.
    Linux,
    /// macOS.
    MacOs,
    /// Windows.
    Windows,
}

/// A user's home folder, with the environment variables that move files out of it.
#[derive(Clone)]
pub struct Folders {
    platform: Platform,
    home: PathBuf,
    variables: BTreeMap<String, PathBuf>,
}

/// One place where a file may be. Of a list of places, the first that applies counts.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Location {
    base: Base,
    /// The rest of the path, with `/` between its parts.
    rest: &'static str,
    platform: Option<Platform>,
    needs: Needs,
}

/// What must be on disk for a place to apply.
#[derive(Debug, Clone, Copy)]
enum Needs {
    Nothing,
    Folder,
    Itself,
}

#[derive(Debug, Clone, Copy)]
enum Base {
    Home,
    /// `~/.config`, `~/Library/Application Support` or `%APPDATA%`.
    Config,
    /// `~/.config`, for programs that use it on every platform.
    Xdg,
    /// `%LOCALAPPDATA%`.
    Local,
    /// What the Windows package whose name starts like this sees as `%APPDATA%`.
    Package(&'static str),
    Variable(&'static str),
}

impl Folders {
    /// The folders of the user who runs this process.
    ///
    /// # Errors
    ///
    /// When the system knows no home folder.
    pub fn of_user() -> Result<Self, Error> {
        let platform = match env::consts::OS {
            "macos" => Platform::MacOs,
            "windows" => Platform::Windows,
            _ => Platform::Linux,
        };
        let home = env::home_dir().filter(|home| home.is_absolute()).ok_or(Error::NoHome)?;
        let variables = env::vars_os()
            .filter_map(|(name, value)| Some((name.into_string().ok()?, value.into())))
            .collect();
        Ok(Self { platform, home, variables })
    }

    /// The default folders under `home`, whatever this process's environment says.
    pub fn new(platform: Platform, home: impl Into<PathBuf>) -> Self {
        Self { platform, home: home.into(), variables: BTreeMap::new() }
    }

    /// The same folders with a variable set, such as `XDG_CONFIG_HOME` or `CODEX_HOME`.
    #[must_use]
    pub fn with_variable(mut self, name: &str, value: impl Into<PathBuf>) -> Self {
        self.variables.insert(name.to_owned(), value.into());
        self
    }

    /// The system's conventions.
    pub fn platform(&self) -> Platform {
        self.platform
    }

    /// The user's home folder.
    pub fn home(&self) -> &Path {
        &self.home
    }

    /// An empty variable counts as unset.
    pub(crate) fn variable(&self, name: &str) -> Option<&Path> {
        self.variables.get(name).map(PathBuf::as_path).filter(|path| !path.as_os_str().is_empty())
    }

    pub(crate) fn find(&self, places: &[Location]) -> Option<PathBuf> {
        places.iter().find_map(|place| {
            let mut path = self.base(place.base)?;
            path.extend(place.rest.split_terminator('/'));
            let applies = place.platform.is_none_or(|platform| platform == self.platform);
            let is_there = || match place.needs {
                Needs::Nothing => true,
                Needs::Folder => path.parent().is_some_and(Path::exists),
                Needs::Itself => path.exists(),
            };
            (applies && is_there()).then_some(path)
        })
    }

    fn base(&self, base: Base) -> Option<PathBuf> {
        match (base, self.platform) {
            (Base::Home, _) => Some(self.home.clone()),
            (Base::Config, Platform::MacOs) => Some(self.home.join("Library/Application Support")),
            (Base::Config, Platform::Windows) => {
                self.find(&[Location::variable("APPDATA", ""), Location::home("AppData/Roaming")])
            }
            (Base::Config | Base::Xdg, _) => {
                // The XDG specification says to ignore a relative path.
                let chosen = self.variable("XDG_CONFIG_HOME").filter(|path| path.is_absolute());
                Some(chosen.map_or_else(|| self.home.join(".config"), Path::to_owned))
            }
            (Base::Local, _) => self
                .find(&[Location::variable("LOCALAPPDATA", ""), Location::home("AppData/Local")]),
            (Base::Package(prefix), _) => {
                let packages = self.base(Base::Local)?.join("Packages").read_dir().ok()?.flatten();
                let named =
                    packages.filter(|it| it.file_name().to_string_lossy().starts_with(prefix));
                Some(named.map(|package| package.path()).min()?.join("LocalCache").join("Roaming"))
            }
            (Base::Variable(name), _) => {
                let path = self.variable(name)?;
                Some(path.strip_prefix("~").map_or_else(|_| path.into(), |it| self.home.join(it)))
            }
        }
    }
}

/// Leaves out the variables, which may hold secrets.
impl fmt::Debug for Folders {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { platform, home, .. } = self;
        f.debug_struct("Folders")
            .field("platform", platform)
            .field("home", home)
            .finish_non_exhaustive()
    }
}

impl Location {
    pub(crate) const fn home(rest: &'static str) -> Self {
        Self { base: Base::Home, rest, platform: None, needs: Needs::Nothing }
    }

    pub(crate) const fn config(rest: &'static str) -> Self {
        Self { base: Base::Config, ..Self::home(rest) }
    }

    pub(crate) const fn xdg(rest: &'static str) -> Self {
        Self { base: Base::Xdg, ..Self::home(rest) }
    }

    pub(crate) const fn local(rest: &'static str) -> Self {
        Self { base: Base::Local, ..Self::home(rest) }.on(Platform::Windows)
    }

    /// Applies only when such a package is installed.
    pub(crate) const fn package(prefix: &'static str, rest: &'static str) -> Self {
        Self { base: Base::Package(prefix), ..Self::home(rest) }.on(Platform::Windows)
    }

    /// Applies only when the variable is set.
    pub(crate) const fn variable(name: &'static str, rest: &'static str) -> Self {
        Self { base: Base::Variable(name), ..Self::home(rest) }
    }

    pub(crate) const fn on(self, platform: Platform) -> Self {
        Self { platform: Some(platform), ..self }
    }

    pub(crate) const fn if_present(self) -> Self {
        Self { needs: Needs::Itself, ..self }
    }

    pub(crate) const fn if_folder_present(self) -> Self {
        Self { needs: Needs::Folder, ..self }
    }
}
