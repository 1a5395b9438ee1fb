//! What can be done with an MCP client.

mod catalog;

use std::path::PathBuf;

use self::catalog::{CLIENTS, GENERIC};
use crate::edit::{Document, Syntax};
use crate::entry::{Dialect, Entry};
use crate::folders::Location;
use crate::{Error, Folders, Installed, SERVER_NAME, Server, file};

/// Shorter names are too easily one slip away from another product's.
const MIN_CHARS_TO_GUESS: usize = 6;

/// A program that uses MCP servers.
#[derive(Debug)]
pub struct Client {
    pub(crate) id: &'static str,
    pub(crate) name: &'static str,
    pub(crate) aliases: &'static [&'static str],
    pub(crate) places: &'static [Location],
    /// Where it looks for agent skills.
    pub(crate) skills: &'static [Location],
    pub(crate) syntax: Syntax,
    /// The keys that lead to the client's list of servers.
    pub(crate) section: &'static [&'static str],
    pub(crate) dialect: Dialect,
    pub(crate) note: Option<&'static str>,
}

/// An entry to paste by hand.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Snippet {
    /// A whole settings file that holds only the entry.
    pub text: String,
    /// The file to merge it into. The generic entry has none.
    pub path: Option<PathBuf>,
    /// The same as [`Client::note`].
    pub note: Option<&'static str>,
}

impl Client {
    /// Every client that has a file to install into.
    pub fn all() -> &'static [Self] {
        &CLIENTS
    }

    /// Finds a client by name, ignoring case, punctuation and one slip in a longer name.
    /// `generic` gives the entry for clients that are not listed.
    ///
    /// # Errors
    ///
    /// When no single client fits. The error lists the names.
    pub fn find(name: &str) -> Result<&'static Self, Error> {
        let wanted = letters(name);
        let slips = usize::from(wanted.len() >= MIN_CHARS_TO_GUESS);
        let within = |slips| {
            let clients = CLIENTS.iter().chain([&GENERIC]);
            let fitting: Vec<_> = clients.filter(|it| it.answers_to(&wanted, slips)).collect();
            (fitting.len() == 1).then(|| fitting[0])
        };
        within(0).or_else(|| within(slips)).ok_or_else(|| Error::UnknownClient {
            name: name.to_owned(),
            known: CLIENTS.iter().map(Self::id).collect(),
        })
    }

    /// The name for command lines, such as `claude-code`.
    pub fn id(&self) -> &'static str {
        self.id
    }

    /// The name for people, such as `Claude Code`.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// What the person should know after pasting or installing, including what is unverified.
    pub fn note(&self) -> Option<&'static str> {
        self.note
    }

    /// Whether it has run for this user, going by its file or that file's own folder.
    pub fn is_present(&self, folders: &Folders) -> bool {
        folders.find(self.places).is_some_and(|file| {
            let folder = file.parent().filter(|folder| *folder != folders.home());
            folder.unwrap_or(&file).exists()
        })
    }

    /// The folder in which it looks for agent skills, if it has one.
    pub fn skills_folder(&self, folders: &Folders) -> Option<PathBuf> {
        folders.find(self.skills)
    }

    /// The entry as text, and where it goes. Reads no file.
    ///
    /// # Errors
    ///
    /// When the client cannot reach such a server, or the command's path is not Unicode.
    pub fn snippet(&self, server: &Server, folders: &Folders) -> Result<Snippet, Error> {
        let path = folders.find(self.places);
        let entry = self.dialect.write(Entry::new(), server, self.name)?;
        let empty = self.parse(path.clone().unwrap_or_default(), b"")?;
        Ok(Snippet { text: empty.with_entry(Some(&entry))?, path, note: self.note })
    }

    /// Adds or updates the entry in the client's file, creating the file if need be.
    ///
    /// Everything else in the file stays, as do settings that the person added to the entry.
    ///
    /// # Errors
    ///
    /// As [`Client::snippet`], and when the file cannot be read, parsed, edited or written.
    pub fn install(&self, server: &Server, folders: &Folders) -> Result<Installed, Error> {
        self.edit(folders, |old| {
            self.dialect.write(old.cloned().unwrap_or_default(), server, self.name).map(Some)
        })
    }

    /// Removes the entry. A file that has none is left alone.
    ///
    /// # Errors
    ///
    /// When the file cannot be read, parsed, edited or written.
    pub fn uninstall(&self, folders: &Folders) -> Result<Installed, Error> {
        self.edit(folders, |_| Ok(None))
    }

    /// The server that the client's file names now, if any.
    ///
    /// # Errors
    ///
    /// When the file cannot be read or parsed.
    pub fn installed(&self, folders: &Folders) -> Result<Option<Server>, Error> {
        let Some(path) = folders.find(self.places) else { return Ok(None) };
        let bytes = file::read(&path)?.unwrap_or_default();
        Ok(self.parse(path, &bytes)?.entry().and_then(|entry| self.dialect.read(entry)))
    }

    /// The program that the client would start: `None` with no entry or an HTTP one.
    ///
    /// # Errors
    ///
    /// As [`Client::installed`].
    pub fn installed_command(&self, folders: &Folders) -> Result<Option<PathBuf>, Error> {
        Ok(match self.installed(folders)? {
            Some(Server::Stdio { command, .. }) => Some(command),
            _ => None,
        })
    }

    fn edit(
        &self,
        folders: &Folders,
        change: impl FnOnce(Option<&Entry>) -> Result<Option<Entry>, Error>,
    ) -> Result<Installed, Error> {
        let path = folders.find(self.places).ok_or(Error::NoFile)?;
        let old = file::read(&path)?;
        let document = self.parse(path.clone(), old.as_deref().unwrap_or_default())?;
        let entry = change(document.entry())?;
        if entry.as_ref() == document.entry() {
            return Ok(Installed::unchanged(path));
        }
        file::replace(path, old.as_deref(), &document.with_entry(entry.as_ref())?)
    }

    fn parse(&self, path: PathBuf, bytes: &[u8]) -> Result<Document, Error> {
        Document::parse(path, bytes, self.syntax, [self.section, &[SERVER_NAME]].concat())
    }

    fn answers_to(&self, wanted: &str, slips: usize) -> bool {
        let mut names = [self.id, self.name].into_iter().chain(self.aliases.iter().copied());
        names.any(|name| strsim::osa_distance(&letters(name), wanted) <= slips)
    }
}

fn letters(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}
