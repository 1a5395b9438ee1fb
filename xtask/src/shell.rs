//! Runs other programs.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

pub(crate) fn root() -> &'static Path {
    let own = Path::new(env!("CARGO_MANIFEST_DIR"));
    own.parent().unwrap_or(own)
}

/// Cargo's output folder, wherever it has been set to be: this program is in it.
pub(crate) fn target() -> PathBuf {
    let own = std::env::current_exe().unwrap_or_default();
    own.ancestors().nth(2).map_or_else(|| root().join("target"), Path::to_owned)
}

pub(crate) fn command(program: &str, arguments: &[&str]) -> Command {
    let mut command = Command::new(program);
    command.args(arguments).current_dir(root());
    command
}

pub(crate) fn cargo(arguments: &[&str]) -> Command {
    let mut cargo = command(env!("CARGO"), arguments);
    // Build scripts watch the variables that `cargo run` set for us, and would all run again.
    for (name, _) in std::env::vars_os() {
        if name.to_str().is_some_and(|name| {
            name.starts_with("CARGO_PKG_") || name.starts_with("CARGO_MANIFEST_")
        }) {
            cargo.env_remove(name);
        }
    }
    cargo
}

/// Keeps `inner` from raising a process's priority, as root may. Chromium would raise its main
/// process, and so starve the background tabs of the other tests' browsers.
pub(crate) fn at_one_priority(inner: Command) -> Command {
    through("setpriv", &["--bounding-set", "-sys_nice"], inner)
}

/// `inner` as run by `wrapper`, or as it is on a system without that.
fn through(wrapper: &str, options: &[&str], inner: Command) -> Command {
    if !succeeds(wrapper, &[options, &["true"]].concat()) {
        return inner;
    }
    let mut outer = command(wrapper, options);
    outer.arg(inner.get_program()).args(inner.get_args());
    for (name, value) in inner.get_envs() {
        match value {
            Some(value) => outer.env(name, value),
            None => outer.env_remove(name),
        };
    }
    outer
}

fn line_of(command: &Command) -> String {
    let words = [command.get_program()].into_iter().chain(command.get_args());
    words.map(|word| word.to_string_lossy()).collect::<Vec<_>>().join(" ")
}

pub(crate) fn run(command: &mut Command) -> Result<()> {
    let line = line_of(command);
    eprintln!("$ {line}");
    let status = command.status().with_context(|| format!("`{line}` did not start"))?;
    ensure!(status.success(), "`{line}` failed");
    Ok(())
}

/// Runs `main`, and meanwhile the others in turn at the lowest priority. Their output comes last.
pub(crate) fn run_with_spare_time<const N: usize>(
    main: &mut Command,
    others: [Command; N],
) -> Result<()> {
    let run_quietly = |other| {
        let mut other = through("nice", &["-n", "19"], other);
        (line_of(&other), other.output())
    };
    let (result, outputs) = std::thread::scope(|scope| {
        let spare = scope.spawn(|| others.map(run_quietly));
        (run(main), spare.join())
    });
    for (line, output) in outputs.ok().context("a background command was lost")? {
        let output = output.with_context(|| format!("`{line}` did not start"))?;
        eprint!("$ {line}\n{}", String::from_utf8_lossy(&output.stderr));
        print!("{}", String::from_utf8_lossy(&output.stdout));
        ensure!(output.status.success(), "`{line}` failed");
    }
    result
}

/// What the command prints. Its errors go to the terminal.
pub(crate) fn output(command: &mut Command) -> Result<String> {
    let line = line_of(command);
    let output = command.stderr(Stdio::inherit()).output();
    let output = output.with_context(|| format!("`{line}` did not start"))?;
    ensure!(output.status.success(), "`{line}` failed");
    Ok(String::from_utf8(output.stdout)?)
}

pub(crate) fn succeeds(program: &str, arguments: &[&str]) -> bool {
    let mut command = command(program, arguments);
    command
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .status()
        .is_ok_and(|status| status.success())
}
