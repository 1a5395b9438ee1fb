//! Walls that may stand between Agentic Tabs and a browser on Linux.

use std::path::Path;
use std::{fmt, fs};

use crate::folders::Location;
use crate::{Folders, Platform};

/// The folder that each packaged browser makes on its first run.
const PACKAGED: [(Sandbox, &str); 6] = [
    (Sandbox::SnapBrowser("Chromium"), "snap/chromium"),
    (Sandbox::SnapBrowser("Brave"), "snap/brave"),
    (Sandbox::FlatpakBrowser("Chrome"), ".var/app/com.google.Chrome"),
    (Sandbox::FlatpakBrowser("Chromium"), ".var/app/org.chromium.Chromium"),
    (Sandbox::FlatpakBrowser("Brave"), ".var/app/com.brave.Browser"),
    (Sandbox::FlatpakBrowser("Edge"), ".var/app/com.microsoft.Edge"),
];

/// Something that changes how set-up works. It displays as the finding; see also [`Self::advice`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Sandbox {
    /// This process runs under the Windows Subsystem for Linux.
    Wsl,
    /// This process was started by a Snap, such as an editor's terminal.
    InsideSnap,
    /// This process runs inside a Flatpak.
    InsideFlatpak,
    /// The named browser has been run as a Snap.
    SnapBrowser(&'static str),
    /// The named browser has been run as a Flatpak.
    FlatpakBrowser(&'static str),
}

impl Sandbox {
    /// Everything that applies to this process and this user's browsers.
    pub fn detect(folders: &Folders) -> Vec<Self> {
        Self::detect_under(Path::new("/"), folders)
    }

    /// What it means for the person, and what to do.
    pub fn advice(self) -> &'static str {
        match self {
            Self::Wsl => {
                "A browser on Windows cannot start a native host here, and reaches this system's \
                 ports only with localhost forwarding or mirrored networking. Export the extension \
                 to a Windows folder with `agentic-tabs setup --extension-dir /mnt/c/...`."
            }
            Self::InsideSnap | Self::InsideFlatpak => {
                "Its folders may differ from those that browsers and other clients use. Run \
                 `agentic-tabs setup` from an ordinary terminal."
            }
            Self::SnapBrowser(_) => {
                "It cannot read hidden folders or start a native host. Keep the extension in a \
                 folder such as ~/agentic-tabs-extension (`setup --extension-dir`), and use stdio \
                 or start `agentic-tabs serve` yourself."
            }
            Self::FlatpakBrowser(_) => {
                "It sees few of your folders and cannot start a native host. Let it read the \
                 extension with `flatpak override --user --filesystem=FOLDER:ro APP`, and use \
                 stdio or start `agentic-tabs serve` yourself."
            }
        }
    }

    fn detect_under(root: &Path, folders: &Folders) -> Vec<Self> {
        if folders.platform() != Platform::Linux {
            return Vec::new();
        }
        let is_set = |name| folders.variable(name).is_some();
        // The variables are missing under sudo and ssh.
        let kernel = fs::read_to_string(root.join("proc/sys/kernel/osrelease")).unwrap_or_default();
        let process = [
            (Self::Wsl, is_set("WSL_DISTRO_NAME") || kernel.to_lowercase().contains("microsoft")),
            (Self::InsideSnap, is_set("SNAP_NAME")),
            (Self::InsideFlatpak, is_set("FLATPAK_ID") || root.join(".flatpak-info").exists()),
        ];
        let browsers = PACKAGED.map(|(sandbox, folder)| {
            (sandbox, folders.find(&[Location::home(folder).if_present()]).is_some())
        });
        process.into_iter().chain(browsers).filter_map(|(it, found)| found.then_some(it)).collect()
    }
}

impl fmt::Display for Sandbox {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Wsl => f.write_str("Agentic Tabs is running under WSL"),
            Self::InsideSnap => f.write_str("Agentic Tabs was started from a Snap"),
            Self::InsideFlatpak => f.write_str("Agentic Tabs is running inside a Flatpak"),
            Self::SnapBrowser(name) => write!(f, "{name} is installed as a Snap"),
            Self::FlatpakBrowser(name) => write!(f, "{name} is installed as a Flatpak"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Sandbox::*;
    use super::*;

    #[test]
    fn files_give_a_sandbox_away() {
        let root = tempfile::tempdir().unwrap();
        let root = root.path();
        let folders = Folders::new(Platform::Linux, root.join("home"));
        assert_eq!(Sandbox::detect_under(root, &folders), []);

        for folder in ["proc/sys/kernel", "home/snap/chromium", "home/.var/app/com.brave.Browser"] {
            fs::create_dir_all(root.join(folder)).unwrap();
        }
        fs::write(root.join("proc/sys/kernel/osrelease"), "4.4.0-19041-Microsoft").unwrap();
        fs::write(root.join(".flatpak-info"), "").unwrap();
        assert_eq!(
            Sandbox::detect_under(root, &folders),
            [Wsl, InsideFlatpak, SnapBrowser("Chromium"), FlatpakBrowser("Brave")]
        );
        assert_eq!(Sandbox::detect_under(root, &Folders::new(Platform::MacOs, root)), []);
    }

    #[test]
    fn variables_give_a_sandbox_away() {
        let root = tempfile::tempdir().unwrap();
        for (name, expected) in
            [("WSL_DISTRO_NAME", Wsl), ("SNAP_NAME", InsideSnap), ("FLATPAK_ID", InsideFlatpak)]
        {
            let folders = Folders::new(Platform::Linux, root.path()).with_variable(name, "set");
            assert_eq!(Sandbox::detect_under(root.path(), &folders), [expected]);
        }
    }
}
