//! The MCPB bundle, which Claude Desktop installs with a click.

use std::env::consts::EXE_SUFFIX;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::json;

use super::{DESCRIPTION, NAME, VERSION, dist, files, npm, stem};
use crate::shell::root;

pub(super) fn path() -> PathBuf {
    dist().join(format!("{}.mcpb", stem()))
}

pub(super) fn pack(folder: &Path) -> Result<()> {
    let program = format!("{NAME}{EXE_SUFFIX}");
    let manifest = json!({
        "manifest_version": "0.3",
        "name": NAME,
        "display_name": "Agentic Tabs",
        "version": VERSION,
        "description": DESCRIPTION,
        "long_description": "Ask Claude to list your tabs. The first reply says how to load the browser extension.",
        "author": {"name": "Agentic Tabs"},
        "license": "MIT",
        "icon": "icon.png",
        "server": {
            "type": "binary",
            "entry_point": program,
            "mcp_config": {
                "command": format!("${{__dirname}}/{program}"),
                "args": ["mcp", "--export-extension"],
            },
        },
        "tools_generated": true,
        "prompts_generated": true,
        "compatibility": {"platforms": [npm::platform()]},
    });
    files::write_json(&folder.join("manifest.json"), &manifest)?;
    fs::copy(root().join("extension/static/icon-128.png"), folder.join("icon.png"))?;
    files::zip(folder, &path())
}
