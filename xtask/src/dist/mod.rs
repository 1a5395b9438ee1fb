//! Builds what a release is made of, in `target/dist`.

mod bundle;
mod extension;
mod files;
mod idle_code;
mod index;
mod licences;
mod npm;
mod trial;

use std::env::consts::{ARCH, EXE_SUFFIX, OS};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
pub(crate) use idle_code::write as idle_code;
pub(crate) use index::write as index;
pub(crate) use trial::try_install;

use crate::shell::{cargo, command, root, run, target};
use crate::tools;

const NAME: &str = "agentic-tabs";
const VERSION: &str = env!("CARGO_PKG_VERSION");
const DESCRIPTION: &str =
    "Lets AI agents organize your browser tabs and work in pages, with a preview and undo";
const PROGRAMS: [&str; 3] = [NAME, "agentic-tabs-stdio", "agentic-tabs-http"];
const SKILL: &str = "crates/cli/skill";

fn dist() -> PathBuf {
    target().join("dist")
}

/// How the names of this system's files begin.
fn stem() -> String {
    format!("{NAME}-{VERSION}-{OS}-{ARCH}")
}

pub(crate) fn build() -> Result<()> {
    tools::ensure(&[tools::NODE])?;
    tools::npm_install("extension")?;
    files::emptied(dist())?;
    build_programs()?;
    let licences = licences::gather()?;
    let stage = |programs: &[&str]| staged(programs, &licences);
    archive(&stage(&PROGRAMS)?)?;
    npm::program_package(&stage(&[NAME])?)?;
    npm::launcher_package(&stage(&[])?)?;
    bundle::pack(&stage(&[NAME])?)?;
    extension::pack(&licences)?;
    files::zip(&root().join(SKILL), &dist().join(format!("{NAME}-skill-{VERSION}.zip")))?;
    index()?;
    println!("The release is in {}", dist().display());
    Ok(())
}

/// The programs as they ship.
pub(crate) fn build_programs() -> Result<()> {
    let packages = PROGRAMS.iter().flat_map(|name| ["--package", name]);
    let mut build = cargo(&["build", "--release", "--locked"]);
    // Only there does Rust bring its own linker, which is sure to take the script.
    if (OS, ARCH) == ("linux", "x86_64") {
        build.env("AGENTIC_TABS_LINKER_SCRIPT", idle_code::linker_script());
    }
    run(build.args(packages))
}

fn archive(folder: &Path) -> Result<()> {
    if cfg!(windows) {
        return files::zip(folder, &dist().join(format!("{}.zip", stem())));
    }
    let mut tar = command("tar", &["-czf"]);
    run(tar
        .arg(dist().join(format!("{}.tar.gz", stem())))
        .arg(stem())
        .current_dir(folder.join("..")))
}

/// A fresh folder with these programs and their papers.
fn staged(programs: &[&str], licences: &str) -> Result<PathBuf> {
    let folder = files::emptied(target().join("staged").join(stem()))?;
    for name in programs.iter().map(|name| format!("{name}{EXE_SUFFIX}")) {
        fs::copy(target().join("release").join(&name), folder.join(name))?;
    }
    for name in ["README.md", "LICENSE"] {
        fs::copy(root().join(name), folder.join(name))?;
    }
    if !programs.is_empty() {
        fs::write(folder.join(licences::FILE), licences)?;
    }
    Ok(folder)
}
