//! Tries as much of Windows and macOS as Linux allows.

use anyhow::Result;

use crate::shell::{cargo, command, output, run, target};
use crate::{TESTED, tools};

const WINDOWS: &str = "x86_64-pc-windows-gnu";
const MACOS: &str = "aarch64-apple-darwin";

pub(crate) fn windows() -> Result<()> {
    tools::ensure(&[tools::NODE, tools::CHROMIUM, tools::MINGW, tools::WINE])?;
    lint_for(WINDOWS)?;
    run(&mut cargo(&["build", "--locked", "--package", "agentic-tabs", "--target", WINDOWS]))?;
    let built = target().join(WINDOWS).join("debug");
    let gcc = |source: &str, name: &str| {
        let mut gcc = command(tools::MINGW_GCC, &[&format!("testing/e2e/wine/{source}"), "-o"]);
        gcc.arg(built.join(name));
        gcc
    };
    run(gcc("random.c", "bcryptprimitives.dll").args(["-shared", "-ladvapi32"]))?;
    run(&mut gcc("job.c", "job.exe"))?;
    run(&mut gcc("pipe.c", "pipe.exe"))?;
    run(cargo(&["build", "--bins", "--example", "installed"]).args(TESTED))?;
    let mut trial = std::process::Command::new(target().join("debug/examples/installed"));
    run(trial.arg("wine").arg(built))
}

pub(crate) fn macos() -> Result<()> {
    tools::ensure(&[tools::NODE])?;
    lint_for(MACOS)
}

/// The product and its tests. SQLite is taken as given, since a check links nothing.
fn lint_for(system: &str) -> Result<()> {
    let installed = output(&mut command("rustup", &["target", "list", "--installed"]))?;
    if !installed.contains(system) {
        run(&mut command("rustup", &["target", "add", system]))?;
    }
    let mut clippy = cargo(&["clippy", "--locked", "--all-targets", "--target", system]);
    clippy.args(["--workspace", "--exclude", "agentic-tabs-bench"]);
    clippy.env("LIBSQLITE3_SYS_USE_PKG_CONFIG", "1").env("SQLITE3_LIB_DIR", target());
    run(clippy.args(["--", "--deny", "warnings"]))
}
