//! Installs what the demo and the tests need, or says exactly what to install.

use std::fs;
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};

use crate::shell::{command, root, run, succeeds, target};

pub(crate) struct Tool {
    advice: &'static str,
    is_present: fn() -> bool,
    /// Its packages for each of [`MANAGERS`].
    packages: [&'static str; 3],
}

const MANAGERS: [&str; 3] = [
    "apt-get install -y --no-install-recommends",
    "dnf install -y",
    "pacman -S --noconfirm --needed",
];

pub(crate) const NODE: Tool = Tool {
    advice: "Node.js 20.12 or later, with npm (nodejs.org)",
    is_present: || {
        let is_recent = "const [a, b] = process.versions.node.split('.'); process.exit(a * 100 + +b < 2012 ? 1 : 0)";
        succeeds("node", &["-e", is_recent]) && succeeds(NPM, &["--version"])
    },
    packages: ["nodejs npm"; 3],
};

pub(crate) const CHROMIUM: Tool = Tool {
    advice: "Chromium or Chrome for Testing, on PATH as `chromium` or named by AGENTIC_TABS_BROWSER",
    is_present: || {
        std::env::var_os("AGENTIC_TABS_BROWSER").is_some_and(|path| !path.is_empty())
            || ["chromium", "chromium-browser"].iter().any(|name| succeeds(name, &["--version"]))
    },
    packages: ["chromium chromium-sandbox fonts-dejavu-core", "chromium", "chromium"],
};

pub(crate) const XVFB: Tool = Tool {
    advice: "Xvfb",
    is_present: || !cfg!(target_os = "linux") || succeeds("sh", &["-c", "command -v Xvfb"]),
    packages: ["xvfb", "xorg-x11-server-Xvfb", "xorg-server-xvfb"],
};

pub(crate) const OPENSSL: Tool = Tool {
    advice: "the openssl command",
    is_present: || succeeds("openssl", &["version"]),
    packages: ["openssl"; 3],
};

pub(crate) const PYTHON: Tool = Tool {
    advice: "Python 3.10 or later, with pip, on PATH as `python3`",
    is_present: || {
        succeeds("python3", &["-c", "import pip, sys; sys.exit(sys.version_info < (3, 10))"])
    },
    packages: ["python3 python3-pip", "python3 python3-pip", "python python-pip"],
};

pub(crate) const MINGW_GCC: &str = "x86_64-w64-mingw32-gcc";

pub(crate) const MINGW: Tool = Tool {
    advice: "MinGW-w64's C compiler for x86-64",
    is_present: || succeeds(MINGW_GCC, &["--version"]),
    packages: ["gcc-mingw-w64-x86-64", "mingw64-gcc", "mingw-w64-gcc"],
};

pub(crate) const WINE: Tool = Tool {
    advice: "64-bit Wine 8 or later",
    is_present: || succeeds("wine", &["--version"]),
    packages: ["wine wine64", "wine", "wine"],
};

pub(crate) const VALGRIND: Tool = Tool {
    advice: "Valgrind",
    is_present: || succeeds("valgrind", &["--version"]),
    packages: ["valgrind"; 3],
};

const NPM: &str = if cfg!(windows) { "npm.cmd" } else { "npm" };

pub(crate) fn ensure(tools: &[Tool]) -> Result<()> {
    for tool in tools.iter().filter(|tool| !(tool.is_present)()) {
        let advice = || format!("Install {}, then run this again", tool.advice);
        install(tool).with_context(advice)?;
        ensure!((tool.is_present)(), advice());
    }
    Ok(())
}

fn install(tool: &Tool) -> Result<()> {
    let is_present = |line: &str| succeeds(line.split(' ').next().unwrap_or(line), &["--version"]);
    let Some((manager, packages)) =
        MANAGERS.iter().zip(tool.packages).find(|(manager, _)| is_present(manager))
    else {
        bail!("no known package manager was found");
    };
    let update = if manager.starts_with("apt-get") {
        "apt-get update; DEBIAN_FRONTEND=noninteractive "
    } else {
        ""
    };
    let script = format!("{update}{manager} {packages}");
    if succeeds("sh", &["-c", "[ $(id -u) = 0 ]"]) {
        return run(&mut command("sh", &["-c", &script]));
    }
    ensure!(succeeds("sudo", &["-n", "true"]), "this needs root: sudo {manager} {packages}");
    run(&mut command("sudo", &["-n", "sh", "-c", &script]))
}

/// npm, with its cache in Cargo's output folder and not in the person's home.
pub(crate) fn npm(arguments: &[&str]) -> Command {
    let mut npm = command(NPM, arguments);
    npm.env("npm_config_cache", target().join("npm-cache"))
        .env("npm_config_update_notifier", "false");
    npm
}

/// Installs the packages of `folder`, unless they match its lockfile already.
pub(crate) fn npm_install(folder: &str) -> Result<()> {
    let folder = root().join(folder);
    let (lock, stamp) =
        (fs::read(folder.join("package-lock.json"))?, folder.join("node_modules/.installed-lock"));
    if fs::read(&stamp).ok().as_ref() != Some(&lock) {
        run(npm(&["ci", "--ignore-scripts", "--no-audit", "--no-fund"]).current_dir(&folder))?;
        fs::write(stamp, lock)?;
    }
    Ok(())
}
