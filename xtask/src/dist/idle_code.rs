//! Lists the functions that an idle server has run, so that the linker can put them side by side.
//!
//! Linux maps a program's file 64 KiB at a time, and those functions are a seventh of the code.
//! Spread all over it, they keep half of it resident. A list that has grown stale only costs memory.

use std::collections::{BTreeSet, HashMap};
use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use anyhow::{Context, Result, ensure};
use serde_json::json;

use super::NAME;
use crate::shell::{cargo, command, output, root, run, target};
use crate::tools;

const PORT: &str = "32199";
/// A pattern that takes in more bytes than this is mostly copies of a generic function that never run.
const SPARSE: usize = 32 << 10;

pub(super) fn linker_script() -> PathBuf {
    root().join("packaging/idle-code.ld")
}

/// Runs the release build under Valgrind, and rewrites the linker script.
pub(crate) fn write() -> Result<()> {
    tools::ensure(&[tools::NODE, tools::CHROMIUM, tools::VALGRIND])?;
    let map = target().join("release/sections.map");
    let mut build = cargo(&["rustc", "--release", "--locked", "--package", NAME, "--bin", NAME]);
    build.args(["--", "-Cstrip=none"]);
    run(build.arg(format!("-Clink-arg=-Wl,--no-demangle,-Map={}", map.display())))?;
    let folder = tempfile::tempdir()?;
    Trial { folder: folder.path() }.run()?;

    let map = fs::read_to_string(map)?;
    let sections = sections_by_symbol(&map);
    let patterns_of = |process: &str| -> Result<BTreeSet<String>> {
        let trace = fs::read_to_string(folder.path().join(process))?;
        let functions = trace.lines().filter_map(|line| line.strip_prefix("fn="));
        Ok(functions.filter_map(|name| sections.get(name)).map(|it| pattern(it)).collect())
    };
    let (mcp, hub) = (patterns_of("mcp")?, patterns_of("hub")?);
    ensure!(mcp.len().min(hub.len()) > 500, "few functions were found in the traces");
    let sizes = sizes_by_pattern(&map);
    // Each process's own code is on one side of what they share.
    let mut list = Vec::from_iter(mcp.union(&hub));
    list.sort_by_key(|it| (sizes.get(*it) > Some(&SPARSE), !mcp.contains(*it), hub.contains(*it)));
    let list: String = list.iter().map(|pattern| format!("*({pattern})\n")).collect();
    let script = format!("SECTIONS {{ .text.idle : {{\n{list}}} }} INSERT AFTER .text;");
    Ok(fs::write(
        linker_script(),
        format!("/* Written by `cargo xtask idle-code`. */\n{script}\n"),
    )?)
}

/// The size and the name in each line of the linker's map: an input section, or a symbol in it.
fn entries(map: &str) -> impl Iterator<Item = (usize, &str)> {
    map.lines().filter_map(|line| {
        let mut columns = line.split_whitespace();
        Some((usize::from_str_radix(columns.nth(2)?, 16).ok()?, columns.nth(1)?))
    })
}

fn code_section(entry: &str) -> Option<&str> {
    entry.rsplit_once(":(")?.1.strip_suffix(')').filter(|name| name.starts_with(".text."))
}

fn sizes_by_pattern(map: &str) -> HashMap<String, usize> {
    let mut sizes = HashMap::new();
    for (size, section) in entries(map).filter_map(|(size, it)| Some((size, code_section(it)?))) {
        *sizes.entry(pattern(section)).or_default() += size;
    }
    sizes
}

/// Equal functions share the section of one of them, so the linker's map has to be asked.
fn sections_by_symbol(map: &str) -> HashMap<&str, &str> {
    let (mut section, mut sections) = (None, HashMap::new());
    for (_, entry) in entries(map) {
        match entry.contains(":(") {
            true => section = code_section(entry),
            false => sections.extend(section.map(|section| (entry, section))),
        }
    }
    sections
}

/// The hash at the end of a Rust symbol changes from build to build.
fn pattern(section: &str) -> String {
    match section.rsplit_once("17h") {
        Some((name, hash)) if hash.len() > 16 => format!("{name}17h*"),
        _ => section.to_owned(),
    }
}

/// A hub, a browser and a client, all in `folder`.
struct Trial<'a> {
    folder: &'a Path,
}

/// Ends the process, however the trial goes.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        drop(self.0.kill());
    }
}

impl Trial<'_> {
    fn run(&self) -> Result<()> {
        output(self.program().args(["setup", "--wait", "0"]))?;
        output(self.program().arg("stop"))?;
        let mut hub = Running(self.traced("hub").spawn()?);
        // Whoever asked for a hub before it listens would start one that is not traced.
        let address = format!("127.0.0.1:{PORT}");
        let listens = (0..600).any(|_| {
            std::thread::sleep(std::time::Duration::from_millis(100));
            std::net::TcpStream::connect(&address).is_ok()
        });
        ensure!(listens, "the hub did not start on port {PORT}");
        let _browser = Running(self.browser().spawn()?);
        output(self.program().arg("status"))?;
        self.list_tools()?;
        output(self.program().arg("stop"))?;
        Ok(hub.0.wait().map(drop)?)
    }

    fn list_tools(&self) -> Result<()> {
        let mut server = self.traced("mcp");
        let mut server = Running(server.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?);
        let pipes = server.0.stdin.take().zip(server.0.stdout.take());
        let (mut input, replies) = pipes.context("no pipes")?;
        let client = json!({"name": "trial", "version": "1"});
        let hello =
            json!({"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": client});
        let call = json!({"name": "browser_help", "arguments": {}});
        for mut message in [
            json!({"id": 1, "method": "initialize", "params": hello}),
            json!({"method": "notifications/initialized"}),
            json!({"id": 2, "method": "tools/list", "params": {"_meta": {"progressToken": 0}}}),
            json!({"id": 3, "method": "tools/call", "params": call}),
        ] {
            message["jsonrpc"] = "2.0".into();
            writeln!(input, "{message}")?;
        }
        let mut replies = BufReader::new(replies).lines();
        replies.nth(2).context("the server did not answer")??;
        // Its timers tick once a second.
        std::thread::sleep(std::time::Duration::from_secs(2));
        drop(input);
        Ok(server.0.wait().map(drop)?)
    }

    fn isolated(&self, program: &str) -> Command {
        let mut command = command(program, &[]);
        command.env("HOME", self.folder).env("AGENTIC_TABS_BRIDGE_PORT", PORT);
        command.env("AGENTIC_TABS_HOME", self.folder.join("home"));
        command
    }

    fn program(&self) -> Command {
        self.isolated(&target().join("release").join(NAME).to_string_lossy())
    }

    /// The trace goes to a file named after the subcommand.
    fn traced(&self, subcommand: &str) -> Command {
        let mut valgrind = self.isolated("valgrind");
        valgrind.args(["--quiet", "--tool=callgrind", "--demangle=no", "--compress-strings=no"]);
        valgrind.arg(format!("--callgrind-out-file={}", self.folder.join(subcommand).display()));
        valgrind.arg(self.program().get_program()).arg(subcommand);
        valgrind
    }

    fn browser(&self) -> Command {
        let mut browser = self.isolated("chromium");
        browser.args(["--headless", "--no-sandbox", "--remote-debugging-port=0"]);
        browser.arg("--disable-background-networking").stderr(Stdio::null());
        browser.arg(format!("--user-data-dir={}", self.folder.join("profile").display()));
        browser.arg(format!("--load-extension={}", self.folder.join("home/extension").display()));
        browser
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_function_is_known_by_its_section_less_the_hash() {
        let map = "10 10 8 16 a.o:(.text._ZN1a4grow17h0123456789abcdefE)
            10 10 8 1 _ZN1b4grow17hfedcba9876543210E
            20 20 8 16 lib.a(b.o):(.text.sqlite3Step)
            20 20 8 1 sqlite3Step
            30 30 8 16 a.o:(.data.table)
            30 30 8 1 table";
        let sections = sections_by_symbol(map);
        assert_eq!(pattern(sections["_ZN1b4grow17hfedcba9876543210E"]), ".text._ZN1a4grow17h*");
        assert_eq!(pattern(sections["sqlite3Step"]), ".text.sqlite3Step");
        assert_eq!(sections.len(), 2);
        assert_eq!(sizes_by_pattern(map)[".text.sqlite3Step"], 8);
    }
}
