//! How the hub keeps files private and starts itself, on each operating system.

use std::fs::DirBuilder;
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

/// Creates a folder, and any missing parents, that only its owner may enter.
pub fn create_private_folder(path: &Path) -> io::Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path)
}

/// Whether other users have any access to `path`. Windows profiles are private already.
pub fn is_exposed(path: &Path) -> bool {
    #[cfg(unix)]
    return path
        .metadata()
        .is_ok_and(|file| std::os::unix::fs::MetadataExt::mode(&file) & 0o077 != 0);
    #[cfg(not(unix))]
    return path.as_os_str().is_empty();
}

/// Gives the owner every right to a folder or a script, and others none.
pub fn make_private(path: &Path) -> io::Result<()> {
    #[cfg(unix)]
    return std::fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(0o700));
    #[cfg(not(unix))]
    return path.metadata().map(drop);
}

/// The path of this program, even if an upgrade has replaced the file since it started.
pub fn own_path() -> io::Result<PathBuf> {
    let path = std::env::current_exe()?;
    let replaced = path.to_str().and_then(|path| path.strip_suffix(" (deleted)"));
    Ok(replaced.map_or_else(|| path.clone(), PathBuf::from))
}

/// Starts a process that holds none of our pipes and outlives our process group.
pub(crate) fn spawn_detached(mut command: Command) -> io::Result<()> {
    command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    // DETACHED_PROCESS | CREATE_NEW_PROCESS_GROUP
    #[cfg(windows)]
    std::os::windows::process::CommandExt::creation_flags(&mut command, 0x0208);
    let mut child = command.spawn()?;
    // Reaped, so that a hub that exits does not linger as a zombie.
    std::thread::Builder::new().spawn(move || child.wait()).map(drop)
}
