//! Builds the extension and lists its files for `include_bytes!`. It writes only under `OUT_DIR`.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::{env, fs};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const SOURCES: &[&str] =
    &["build.mjs", "package.json", "package-lock.json", "tsconfig.json", "src", "static"];

/// `cargo xtask dist` names a script that orders the code.
const LINKER_SCRIPT: &str = "AGENTIC_TABS_LINKER_SCRIPT";

fn main() -> ExitCode {
    println!("cargo::rerun-if-env-changed={LINKER_SCRIPT}");
    if let Ok(script) = env::var(LINKER_SCRIPT) {
        println!("cargo::rerun-if-changed={script}\ncargo::rustc-link-arg-bins=-T{script}");
    }
    match embed() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            println!("cargo::error={error}");
            ExitCode::FAILURE
        }
    }
}

fn embed() -> Result<()> {
    let (root, out) =
        (PathBuf::from(env::var("CARGO_MANIFEST_DIR")?), PathBuf::from(env::var("OUT_DIR")?));
    let checkout = root.join("../../extension");
    let bundle = if checkout.join("build.mjs").exists() {
        build(&checkout, &out)?
    } else if root.join("bundle").exists() {
        root.join("bundle")
    } else {
        build(&root.join("extension"), &out)?
    };

    let mut files =
        fs::read_dir(bundle)?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    files.sort();
    let mut list = String::new();
    for path in files {
        writeln!(list, "({:?}, include_bytes!({path:?})),", path.file_name().unwrap_or_default())?;
    }
    Ok(fs::write(out.join("extension.rs"), format!("&[{list}]"))?)
}

fn build(sources: &Path, out: &Path) -> Result<PathBuf> {
    let (work, bundle) = (out.join("work"), out.join("bundle"));
    let installed = fs::read(work.join("installed-lock.json")).ok();
    for stale in
        [work.join("src"), work.join("static"), bundle.clone()].iter().filter(|path| path.exists())
    {
        fs::remove_dir_all(stale)?;
    }
    fs::create_dir_all(&work)?;
    for name in SOURCES {
        println!("cargo::rerun-if-changed={}", sources.join(name).display());
        copy(&sources.join(name), &work.join(name))?;
    }

    let lock = fs::read(work.join("package-lock.json"))?;
    if installed.as_ref() != Some(&lock) {
        let npm = if cfg!(windows) { "npm.cmd" } else { "npm" };
        run(
            npm,
            &["ci", "--omit=dev", "--ignore-scripts", "--no-audit", "--no-fund", "--cache=.npm"],
            &work,
        )?;
        fs::write(work.join("installed-lock.json"), lock)?;
    }
    run("node", &["build.mjs", "../bundle", env!("CARGO_PKG_VERSION")], &work)?;
    Ok(bundle)
}

fn copy(from: &Path, to: &Path) -> Result<()> {
    if !from.is_dir() {
        return Ok(fs::write(to, fs::read(from)?)?);
    }
    fs::create_dir_all(to)?;
    fs::read_dir(from)?.try_for_each(|entry| {
        let entry = entry?;
        copy(&entry.path(), &to.join(entry.file_name()))
    })
}

fn run(program: &str, arguments: &[&str], folder: &Path) -> Result<()> {
    let output = Command::new(program).args(arguments).current_dir(folder).output().map_err(|error| {
        format!("Building the extension needs Node.js 20.12 or later, with npm, but `{program}` did not run ({error}). Install it from nodejs.org and build again.")
    })?;
    eprintln!("{}", String::from_utf8_lossy(&output.stderr));
    if output.status.success() {
        Ok(())
    } else {
        Err(format!("`{program} {}` failed; its output is below", arguments.join(" ")).into())
    }
}
