//! Builds what a release is made of, in `target/dist`, and tries it as a person would install it.

use std::env::consts::{ARCH, EXE_SUFFIX, OS};
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::Result;
use zip::write::{SimpleFileOptions, ZipWriter};

use crate::shell::{cargo, command, root, run, target};
use crate::{TESTED, tools};

const VERSION: &str = env!("CARGO_PKG_VERSION");
const PROGRAMS: [&str; 3] = ["agentic-tabs", "agentic-tabs-stdio", "agentic-tabs-http"];
const PAPERS: [&str; 2] = ["README.md", "LICENSE"];

pub(crate) fn build() -> Result<()> {
    tools::ensure(&[tools::NODE])?;
    let dist = emptied(target().join("dist"))?;
    let packages = PROGRAMS.iter().flat_map(|name| ["--package", name]);
    run(cargo(&["build", "--release", "--locked"]).args(packages))?;
    archive(&dist)?;
    npm_package(&dist)?;
    extension_zip(&dist)?;
    println!("The release is in {}", dist.display());
    Ok(())
}

fn archive(dist: &Path) -> Result<()> {
    let name = format!("agentic-tabs-{VERSION}-{OS}-{ARCH}");
    let folder = staged(dist.join(&name), &PROGRAMS)?;
    run(command("tar", &["-czf", &format!("{name}.tar.gz"), &name]).current_dir(dist))?;
    Ok(fs::remove_dir_all(folder)?)
}

/// Its `bin` is the program itself, so Node is not started to run it.
fn npm_package(dist: &Path) -> Result<()> {
    let folder = staged(dist.join("npm"), &PROGRAMS[..1])?;
    let os = OS.replace("macos", "darwin").replace("windows", "win32");
    let cpu = ARCH.replace("x86_64", "x64").replace("aarch64", "arm64");
    let manifest = format!(
        r#"{{
  "name": "agentic-tabs",
  "version": "{VERSION}",
  "description": "Lets AI agents organize your browser tabs and work in pages",
  "license": "MIT",
  "bin": {{ "agentic-tabs": "agentic-tabs{EXE_SUFFIX}" }},
  "os": ["{os}"],
  "cpu": ["{cpu}"]
}}
"#
    );
    fs::write(folder.join("package.json"), manifest)?;
    run(tools::npm(&["pack", "--silent", "--pack-destination", ".."]).current_dir(&folder))?;
    Ok(fs::remove_dir_all(folder)?)
}

/// The bundle stays in the command line's crate, so that `cargo package` carries it.
fn extension_zip(dist: &Path) -> Result<()> {
    tools::npm_install("extension")?;
    let bundle = emptied(root().join("crates/cli/bundle"))?;
    run(command("node", &["extension/build.mjs"]).arg(&bundle))?;
    let file = File::create(dist.join(format!("agentic-tabs-extension-{VERSION}.zip")))?;
    let mut zip = ZipWriter::new(file);
    for entry in bundle.read_dir()? {
        let entry = entry?;
        zip.start_file(entry.file_name().to_string_lossy(), SimpleFileOptions::default())?;
        zip.write_all(&fs::read(entry.path())?)?;
    }
    Ok(zip.finish().map(drop)?)
}

/// Installs the last commit, and the npm package, into empty folders, and runs the demo with each.
pub(crate) fn try_install() -> Result<()> {
    build()?;
    tools::ensure(&[tools::CHROMIUM])?;
    run(cargo(&["build", "--bins"]).args(TESTED))?;
    let folder = emptied(target().join("installed"))?;

    let url = format!("file://{}", root().display());
    let mut install = cargo(&["install", "--locked", "--git", &url, PROGRAMS[0], "--root"]);
    run(install.arg(folder.join("cargo")).arg("--target-dir").arg(target()))?;
    let tarball = target().join(format!("dist/agentic-tabs-{VERSION}.tgz"));
    run(tools::npm(&["install", "--prefix"]).arg(folder.join("npm")).arg(tarball))?;

    for programs in ["cargo/bin", "npm/node_modules/.bin"] {
        let mut demo = std::process::Command::new(target().join("debug/demo"));
        run(demo
            .arg(folder.join(programs).join(PROGRAMS[0]))
            .env_remove("DISPLAY")
            .env_remove("WAYLAND_DISPLAY"))?;
    }
    Ok(())
}

fn emptied(folder: PathBuf) -> Result<PathBuf> {
    if folder.exists() {
        fs::remove_dir_all(&folder)?;
    }
    fs::create_dir_all(&folder)?;
    Ok(folder)
}

fn staged(folder: PathBuf, programs: &[&str]) -> Result<PathBuf> {
    fs::create_dir(&folder)?;
    for name in programs.iter().map(|name| format!("{name}{EXE_SUFFIX}")) {
        fs::copy(target().join("release").join(&name), folder.join(name))?;
    }
    for name in PAPERS {
        fs::copy(root().join(name), folder.join(name))?;
    }
    Ok(folder)
}
