//! The licences of the crates and the npm packages that are built into a release.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde_json::Value;

use super::{PROGRAMS, files};
use crate::shell::{cargo, output, root};

pub(super) const FILE: &str = "THIRD-PARTY-LICENSES.txt";
const PAPERS: [&str; 5] = ["licen", "copying", "copyright", "notice", "unlicense"];

struct Package {
    /// Its name, version and kind of licence.
    heading: String,
    folder: PathBuf,
}

impl Package {
    fn new(name: &str, manifest: &Value, folder: &Path) -> Self {
        let text = |key: &str| manifest[key].as_str().unwrap_or("see its text");
        Self {
            heading: format!("{name} {} ({})", text("version"), text("license")),
            folder: folder.into(),
        }
    }
}

/// A list of the packages, and then each text once, under those that have it.
pub(super) fn gather() -> Result<String> {
    let packages: Vec<Package> = crates()?.into_iter().chain(npm_packages()?).collect();
    let mut users: BTreeMap<String, Vec<&str>> = BTreeMap::new();
    for Package { heading, folder } in &packages {
        for (name, path) in files::listed(folder)? {
            if path.is_file() && PAPERS.iter().any(|paper| name.to_lowercase().starts_with(paper)) {
                users
                    .entry(String::from_utf8_lossy(&fs::read(path)?).into())
                    .or_default()
                    .push(heading);
            }
        }
    }
    let list: String = packages.iter().map(|package| format!("{}\n", package.heading)).collect();
    let rule = "=".repeat(80);
    let texts =
        users.iter().map(|(text, users)| format!("\n{rule}\n{}\n\n{text}", users.join("\n")));
    let pdf = fs::read_to_string(
        root().join("extension/node_modules/unpdf/dist/licenses/LICENSE_PDFJS"),
    )?;
    Ok(format!(
        "Agentic Tabs contains SQLite, which is in the public domain, and these packages:\n\n{list}{}\n{rule}\nPDF.js, within unpdf\n\n{pdf}",
        texts.collect::<String>()
    ))
}

fn crates() -> Result<Vec<Package>> {
    let mut tree =
        cargo(&["tree", "--locked", "--edges", "normal,no-proc-macro", "--prefix", "none"]);
    let tree = output(tree.args(PROGRAMS.iter().flat_map(|name| ["--package", name])))?;
    let used: BTreeSet<(&str, &str)> = tree
        .lines()
        .filter_map(|line| line.split_once(" v"))
        .filter_map(|(name, rest)| Some((name, rest.split(' ').next()?)))
        .collect();
    let metadata = output(&mut cargo(&["metadata", "--locked", "--format-version", "1"]))?;
    let metadata: Value = serde_json::from_str(&metadata)?;
    let all = metadata["packages"].as_array().context("Cargo listed no package")?;
    let foreign = all.iter().filter(|package| !package["source"].is_null());
    let found = foreign.filter_map(|package| {
        let (name, version) = (package["name"].as_str()?, package["version"].as_str()?);
        let folder = Path::new(package["manifest_path"].as_str()?).parent()?;
        used.contains(&(name, version)).then(|| Package::new(name, package, folder))
    });
    Ok(found.collect())
}

/// All that the build installs, less the bundler.
fn npm_packages() -> Result<Vec<Package>> {
    let extension = root().join("extension");
    let lock: Value = serde_json::from_slice(&fs::read(extension.join("package-lock.json"))?)?;
    let all = lock["packages"].as_object().context("the lockfile lists no package")?;
    let found = all.iter().filter_map(|(path, package)| {
        let name = path.rsplit_once("node_modules/")?.1;
        let is_bundled = package["dev"] != true && !name.contains("esbuild");
        is_bundled.then(|| Package::new(name, package, &extension.join(path)))
    });
    Ok(found.collect())
}
