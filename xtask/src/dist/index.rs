//! The files that describe the others: `server.json` for the MCP registry, and the checksums.

use std::fs;
use std::path::Path;

use anyhow::Result;
use serde_json::json;
use sha2::{Digest, Sha256};

use super::{DESCRIPTION, NAME, VERSION, dist, files};

const SCHEMA: &str = "https://static.modelcontextprotocol.io/schemas/2025-12-11/server.schema.json";
const CHECKSUMS: &str = "SHA256SUMS";

/// `OWNER/NAME` of the repository that publishes the release, if that is known.
fn repository() -> Option<String> {
    std::env::var("GITHUB_REPOSITORY").ok().filter(|it| it.contains('/'))
}

/// The registry takes a name only from the owner of its first part.
pub(super) fn server_name() -> String {
    let repository = repository().unwrap_or_else(|| NAME.to_owned());
    format!("io.github.{}/{NAME}", repository.split('/').next().unwrap_or(NAME))
}

/// Covers whatever is in the folder, which may be the work of several systems.
pub(crate) fn write() -> Result<()> {
    let mut packages = vec![json!({
        "registryType": "npm",
        "identifier": NAME,
        "version": VERSION,
        "transport": {"type": "stdio"},
        "packageArguments": [
            {"type": "positional", "value": "mcp"},
            {"type": "positional", "value": "--export-extension"},
        ],
    })];
    if let Some(repository) = repository() {
        let release = format!("https://github.com/{repository}/releases/download/v{VERSION}");
        for (name, path) in
            files::listed(&dist())?.iter().filter(|(name, _)| name.ends_with(".mcpb"))
        {
            packages.push(json!({
                "registryType": "mcpb",
                "identifier": format!("{release}/{name}"),
                "fileSha256": checksum(path)?,
                "transport": {"type": "stdio"},
            }));
        }
    }
    let server = json!({
        "$schema": SCHEMA,
        "name": server_name(),
        "title": "Agentic Tabs",
        "description": DESCRIPTION,
        "version": VERSION,
        "packages": packages,
    });
    files::write_json(&dist().join("server.json"), &server)?;

    let covered = files::listed(&dist())?.into_iter().filter(|(name, _)| name != CHECKSUMS);
    let lines = covered.map(|(name, path)| Ok(format!("{}  {name}\n", checksum(&path)?)));
    Ok(fs::write(dist().join(CHECKSUMS), lines.collect::<Result<String>>()?)?)
}

fn checksum(path: &Path) -> Result<String> {
    Ok(hex::encode(Sha256::digest(fs::read(path)?)))
}
