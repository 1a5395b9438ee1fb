//! Folders that are a poor place for the program or for the pairing token.

use std::path::Path;

use crate::{Folders, Platform};

/// How the names of the folders that sync services keep begin.
const SYNCED: [&str; 7] = [
    "OneDrive",
    "Dropbox",
    "Google Drive",
    "iCloudDrive",
    "Nextcloud",
    "Mobile Documents",
    "CloudStorage",
];
/// macOS asks before an app may use these, and iCloud may sync the first two.
const GUARDED: [&str; 3] = ["Desktop", "Documents", "Downloads"];

impl Folders {
    /// Whether a cloud service may copy what is at `path`.
    pub fn may_be_synced(&self, path: &Path) -> bool {
        let is_service = |name: &str| SYNCED.iter().any(|service| name.starts_with(service));
        path.iter().any(|part| is_service(&part.to_string_lossy()))
            || self.on_macos_in(&GUARDED[..2], path)
    }

    /// Whether the system may keep a browser or a client from starting the program at `path`.
    pub fn may_be_blocked(&self, path: &Path) -> bool {
        self.on_macos_in(&GUARDED, path)
    }

    fn on_macos_in(&self, folders: &[&str], path: &Path) -> bool {
        self.platform() == Platform::MacOs
            && folders.iter().any(|folder| path.starts_with(self.home().join(folder)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_system_has_its_own_poor_places() {
        for (platform, path, expected) in [
            (Platform::Windows, "/h/OneDrive - Work/Desktop/x", (true, false)),
            (Platform::Windows, "/h/Downloads/x", (false, false)),
            (Platform::Linux, "/h/Dropbox/x", (true, false)),
            (Platform::Linux, "/h/Documents/x", (false, false)),
            (Platform::MacOs, "/h/Documents/x", (true, true)),
            (Platform::MacOs, "/h/Downloads/x", (false, true)),
            (Platform::MacOs, "/h/agentic-tabs-extension", (false, false)),
        ] {
            let (folders, path) = (Folders::new(platform, "/h"), Path::new(path));
            assert_eq!(
                (folders.may_be_synced(path), folders.may_be_blocked(path)),
                expected,
                "{path:?}"
            );
        }
    }
}
