//! The npm packages: one with each system's program, and a small one that picks among them.

use std::env::consts::{ARCH, OS};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::{Map, Value, json};

use super::{DESCRIPTION, NAME, VERSION, dist, files, index};
use crate::shell::{root, run};
use crate::tools;

/// As Node's `process.platform` has it.
pub(super) fn platform() -> String {
    OS.replace("macos", "darwin").replace("windows", "win32")
}

fn cpu() -> String {
    ARCH.replace("x86_64", "x64").replace("aarch64", "arm64")
}

fn program_name(platform: &str, cpu: &str) -> String {
    format!("{NAME}-{}-{cpu}", platform.replace("win32", "windows"))
}

/// The two packages that make an installation on this system.
pub(super) fn tarballs() -> [PathBuf; 2] {
    [NAME.to_owned(), program_name(&platform(), &cpu())]
        .map(|name| dist().join(format!("{name}-{VERSION}.tgz")))
}

pub(super) fn program_package(folder: &Path) -> Result<()> {
    let mut manifest = json!({
        "name": program_name(&platform(), &cpu()),
        "description": format!("The program of {NAME}, for one system"),
        "os": [platform()],
        "cpu": [cpu()],
    });
    if OS == "linux" {
        manifest["libc"] = json!(["glibc"]);
    }
    pack(folder, manifest)
}

/// The launcher has the place that the program had in 0.1.1, which clients' entries may name.
pub(super) fn launcher_package(folder: &Path) -> Result<()> {
    fs::copy(root().join("packaging/npm/launch.js"), folder.join(NAME))?;
    let systems = ["darwin", "linux", "win32"].into_iter();
    let names = systems.flat_map(|system| ["arm64", "x64"].map(|cpu| program_name(system, cpu)));
    let programs: Map<_, _> = names.map(|name| (name, json!(VERSION))).collect();
    let manifest = json!({
        "name": NAME,
        "description": DESCRIPTION,
        "mcpName": index::server_name(),
        "bin": {NAME: NAME},
        "optionalDependencies": programs,
    });
    pack(folder, manifest)
}

fn pack(folder: &Path, mut manifest: Value) -> Result<()> {
    (manifest["version"], manifest["license"]) = (json!(VERSION), json!("MIT"));
    files::write_json(&folder.join("package.json"), &manifest)?;
    run(tools::npm(&["pack", "--silent", "--pack-destination"]).arg(dist()).current_dir(folder))
}
