//! The project's chores: `cargo xtask TASK`.

mod dist;
mod filters;
mod layers;
mod shell;
mod systems;
mod tools;

use std::collections::BTreeSet;
use std::fs;
use std::process::Command;

use anyhow::{Result, bail};

use crate::shell::{at_one_priority, cargo, output, root, run, run_with_spare_time, target};

const USAGE: &str = "\
Usage: cargo xtask TASK

  demo           Organize a disposable Chromium through the stdio server
  test           Run every check: formatters, linters, types and all tests
  quick          Run the checks that need no browser
  lint           Run the formatters, linters, type checker and layer check only
  layers         Check the direction of imports only
  e2e [FILTER]   Run the browser tests, or those whose name has FILTER; --list names them
  dist           Build every package for this system; --index only lists and checksums them
  try-install    Validate the packages, install each, and organize a browser with it
  idle-code      Rewrite the list of functions that `dist` links side by side
  windows        Cross-build for Windows, and run the program under Wine
  macos          Type-check and lint for macOS
  bench [PART]   Measure the release build beside its peers; --help for more
  stress [PART]  Put the product under strain; --help for more
  codegen        Rewrite the generated files";

/// Every package that tests run. Builds that name the same ones share their dependencies.
const TESTED: [&str; 5] = ["--workspace", "--exclude", "xtask", "--exclude", "agentic-tabs-bench"];
/// It keeps two cores busy, so that the pages of a test beside it would stop answering.
const HEAVIEST_TEST: &str = "eighteen_urls_of_two_megabytes";
/// The long runs on the simulated browser.
const SEEDED_TESTS: [&str; 2] = ["crashes::", "lived_in::"];

fn main() -> std::process::ExitCode {
    match task() {
        Ok(()) => std::process::ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{error:#}");
            std::process::ExitCode::FAILURE
        }
    }
}

fn task() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let arguments: Vec<&str> = arguments.iter().map(String::as_str).collect();
    match arguments.as_slice() {
        ["demo"] => demo(),
        ["test"] => everything(),
        ["quick"] => quick(),
        ["dist"] => dist::build(),
        ["dist", "--index"] => dist::index(),
        ["idle-code"] => dist::idle_code(),
        ["windows"] => systems::windows(),
        ["macos"] => systems::macos(),
        ["try-install"] => dist::try_install(),
        ["lint"] => lint(),
        ["layers"] => tools::npm_install("extension").and_then(|()| layers::check()),
        ["e2e", filters @ ..] => e2e(filters),
        ["bench", options @ ..] => bench(options),
        ["stress", options @ ..] => stress(options),
        ["codegen"] => {
            run(cargo(&["test", "--test", "generated"]).args(TESTED).env("UPDATE_GENERATED", "1"))
        }
        _ => bail!(USAGE),
    }
}

fn everything() -> Result<()> {
    lint_without_building()?;
    tests_without_browser(&SEEDED_TESTS.map(|name| ["--skip", name]).concat())?;
    let mut first = browser_tests(&["--skip", HEAVIEST_TEST])?;
    // These read no clock, so they can have whatever time the browser tests leave.
    let spare = [offline_tests(&SEEDED_TESTS)?, clippy()];
    run_with_spare_time(&mut first, spare)?;
    e2e(&[HEAVIEST_TEST])?;
    stress(&["--short"])
}

/// The unit tests that are not among [`TESTED`].
fn test_extension_and_xtask() -> Result<()> {
    run(tools::npm(&["run", "--silent", "test"]).current_dir(root().join("extension")))?;
    run(&mut cargo(&["test", "--package", "xtask"]))
}

fn quick() -> Result<()> {
    lint()?;
    tests_without_browser(&[])
}

fn tests_without_browser(filters: &[&str]) -> Result<()> {
    test_extension_and_xtask()?;
    run(&mut offline_tests(filters)?)?;
    run(cargo(&["test", "--doc"]).args(TESTED))
}

fn offline_tests(filters: &[&str]) -> Result<Command> {
    let mut test = cargo(&["test", "--no-fail-fast", "--lib", "--bins"]);
    // Naming the same packages as `test` does lets the two share one build.
    test.args(TESTED).args(integration_tests()?).arg("--").args(filters);
    Ok(test)
}

/// `--test NAME` for every integration test of the product's crates.
fn integration_tests() -> Result<Vec<String>> {
    let mut names = BTreeSet::new();
    for package in fs::read_dir(root().join("crates"))? {
        let package = package?.path();
        if !package.join("tests").exists() {
            continue;
        }
        for test in fs::read_dir(package.join("tests"))? {
            let test = test?.path();
            if test.extension().is_some_and(|kind| kind == "rs") || test.join("main.rs").exists() {
                names.extend(test.file_stem().map(|name| name.to_string_lossy().into_owned()));
            }
        }
    }
    Ok(names.into_iter().flat_map(|name| ["--test".to_owned(), name]).collect())
}

fn demo() -> Result<()> {
    tools::ensure(&[tools::NODE, tools::CHROMIUM])?;
    run(cargo(&["build", "--bins"]).args(TESTED))?;
    run(&mut Command::new(target().join("debug/demo")))
}

fn bench(options: &[&str]) -> Result<()> {
    tools::ensure(&[tools::NODE, tools::CHROMIUM])?;
    tools::npm_install("testing/bench")?;
    let profile = if options.contains(&"--debug") {
        run(&mut cargo(&[
            "build",
            "--bins",
            "--example",
            "bench",
            "--workspace",
            "--exclude",
            "xtask",
        ]))?;
        "debug"
    } else {
        dist::build_programs()?;
        run(&mut cargo(&["build", "--release", "--example", "bench", "-p", "agentic-tabs-bench"]))?;
        "release"
    };
    run(Command::new(target().join(profile).join("examples/bench")).args(options))
}

/// On the debug build, in which an overflow is a panic and so gets noticed.
fn stress(options: &[&str]) -> Result<()> {
    tools::ensure(&[tools::NODE, tools::CHROMIUM])?;
    run(cargo(&["build", "--bins", "--example", "stress"]).args(TESTED))?;
    run(Command::new(target().join("debug/examples/stress")).args(options))
}

fn lint() -> Result<()> {
    lint_without_building()?;
    run(&mut clippy())
}

fn lint_without_building() -> Result<()> {
    tools::ensure(&[tools::NODE])?;
    tools::npm_install("extension")?;
    run(&mut cargo(&["fmt", "--all", "--check"]))?;
    run(tools::npm(&["run", "--silent", "lint"]).current_dir(root().join("extension")))?;
    run(tools::npm(&["run", "--silent", "typecheck"]).current_dir(root().join("extension")))?;
    layers::check()
}

fn clippy() -> Command {
    cargo(&["clippy", "--workspace", "--all-targets", "--locked", "--", "--deny", "warnings"])
}

fn e2e(filters: &[&str]) -> Result<()> {
    let mut list = cargo(&["test", "--test", "e2e"]);
    tools::ensure(&[tools::NODE])?;
    filters::ensure_each_matches(&output(list.args(TESTED).args(["--", "--list"]))?, filters)?;
    run(&mut browser_tests(filters)?)
}

/// The browser tests run the binaries, which `cargo test` alone would not build.
fn browser_tests(filters: &[&str]) -> Result<Command> {
    tools::ensure(&[tools::NODE, tools::CHROMIUM, tools::XVFB, tools::OPENSSL, tools::PYTHON])?;
    run(cargo(&["build", "--bins", "--test", "e2e"]).args(TESTED))?;
    let mut test = cargo(&["test", "--test", "e2e"]);
    test.args(TESTED).arg("--").args(filters);
    Ok(at_one_priority(test))
}
