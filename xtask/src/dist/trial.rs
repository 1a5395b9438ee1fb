//! Validates each package, and tries it outside the checkout as a person would install it.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};
use serde_json::json;
use zip::ZipArchive;

use super::{NAME, SKILL, bundle, dist, extension, files, npm, stem};
use crate::shell::{cargo, command, root, run, target};
use crate::{TESTED, tools};

/// The release that an upgrade is tried from, as a commit and a version.
const RELEASED: (&str, &str) = ("a6224e0", "0.1.1");
const MCPB: &str = "@anthropic-ai/mcpb@2.1.2";
const REGISTRY_SCHEMA: &str = "skillsaw/schemas/mcp_registry/v2025_12_11/server.schema.json";

pub(crate) fn try_install() -> Result<()> {
    super::build()?;
    tools::ensure(&[tools::CHROMIUM, tools::PYTHON])?;
    run(cargo(&["build", "--bins", "--example", "installed"]).args(TESTED))?;
    let scratch = tempfile::tempdir()?;
    let at = |name: &str| files::emptied(scratch.path().join(name));
    validate(&at("validators")?)?;
    try_store_zip(&at("store")?)?;
    try_archive(&at("archive")?)?;
    try_bundle(&at("bundle")?)?;
    try_npm(&at("npm")?)?;
    try_upgrade(&at("upgrade")?)?;
    try_git(&at("cargo")?)
}

fn validate(folder: &Path) -> Result<()> {
    run(command("sha256sum", &["--check", "--quiet", "SHA256SUMS"]).current_dir(dist()))?;
    let python = |module: &str| {
        let mut python = command("python3", &["-m", module]);
        python.env("PYTHONPATH", folder);
        python
    };
    let install = ["install", "--quiet", "--requirement", "packaging/validators.txt", "--target"];
    run(python("pip").args(install).arg(folder))?;
    run(python("skills_ref.cli").arg("validate").arg(root().join(SKILL).join(NAME)))?;
    let (schema, server) = (folder.join(REGISTRY_SCHEMA), dist().join("server.json"));
    run(python("check_jsonschema").arg("--schemafile").arg(schema).arg(server))
}

fn try_store_zip(folder: &Path) -> Result<()> {
    let unpacked = folder.join("extension");
    ZipArchive::new(fs::File::open(extension::store_zip())?)?.extract(&unpacked)?;
    run(&mut installed("store", &[&unpacked]))
}

fn try_archive(folder: &Path) -> Result<()> {
    run(command("tar", &["-xzf"])
        .arg(dist().join(format!("{}.tar.gz", stem())))
        .current_dir(folder))?;
    demo(&folder.join(stem()).join(NAME))
}

fn try_bundle(folder: &Path) -> Result<()> {
    let mcpb = |verb: &str| tools::npm(&["exec", "--yes", "--", MCPB, verb]);
    run(mcpb("unpack").arg(bundle::path()).arg(folder))?;
    run(mcpb("validate").arg(folder.join("manifest.json")))?;
    run(&mut installed("bundle", &[folder]))
}

/// Offline, so that no registry's package of the same name stands in for ours.
fn npm_install(prefix: &Path, tarballs: &[PathBuf]) -> Command {
    let mut npm = tools::npm(&["install", "--global", "--offline", "--ignore-scripts", "--prefix"]);
    npm.arg(prefix).args(tarballs);
    npm
}

fn try_npm(folder: &Path) -> Result<()> {
    run(&mut npm_install(folder, &npm::tarballs()))?;
    demo(&folder.join("bin").join(NAME))?;
    let mut npx = tools::npm(&["exec", "--yes", "--offline"]);
    npx.args(npm::tarballs().map(|tarball| format!("--package={}", tarball.display())));
    npx.env("AGENTIC_TABS_HOME", folder.join("home")).current_dir(folder);
    run(npx.args(["--", NAME, "setup", "--wait", "0"]))?;
    ensure!(folder.join("home/extension/manifest.json").exists(), "npx wrote no extension");
    Ok(())
}

/// From the released npm package, which held the program itself.
fn try_upgrade(folder: &Path) -> Result<()> {
    let ((commit, version), old) = (RELEASED, files::emptied(folder.join("old"))?);
    let (source, tar) = (target().join("released"), folder.join("source.tar"));
    fs::create_dir_all(&source)?;
    run(command("git", &["archive", commit, "--output"]).arg(&tar))?;
    run(command("tar", &["-xf"]).arg(&tar).current_dir(&source))?;
    let build = ["build", "--locked", "--package", NAME, "--target-dir", "target"];
    run(cargo(&build).current_dir(&source))?;
    fs::copy(source.join("target/debug").join(NAME), old.join(NAME))?;
    let manifest = json!({"name": NAME, "version": version, "bin": {NAME: NAME}});
    files::write_json(&old.join("package.json"), &manifest)?;
    run(tools::npm(&["pack", "--silent"]).current_dir(&old))?;
    run(&mut npm_install(folder, &[old.join(format!("{NAME}-{version}.tgz"))]))?;

    let upgrade = npm_install(folder, &npm::tarballs());
    let mut trial = installed("upgrade", &[&folder.join("bin").join(NAME)]);
    trial.env("npm_config_cache", target().join("npm-cache"));
    run(trial.arg(upgrade.get_program()).args(upgrade.get_args()))
}

/// Installs the last commit.
fn try_git(folder: &Path) -> Result<()> {
    let url = format!("file://{}", root().display());
    let mut install = cargo(&["install", "--locked", "--git", &url, NAME, "--root"]);
    run(install.arg(folder).arg("--target-dir").arg(target()))?;
    demo(&folder.join("bin").join(NAME))
}

fn installed(trial: &str, paths: &[&Path]) -> Command {
    let mut command = Command::new(target().join("debug/examples/installed"));
    command.arg(trial).args(paths).current_dir(std::env::temp_dir());
    command
}

fn demo(program: &Path) -> Result<()> {
    let mut demo = Command::new(target().join("debug/demo"));
    demo.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").current_dir(std::env::temp_dir());
    run(demo.arg(program))
}
