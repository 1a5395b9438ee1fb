//! The planner's tests. Strips are written in the simulator's notation.

#![expect(clippy::unwrap_used, reason = "a test's helpers may panic as the test does")]

mod addresses;
mod copies;
mod everyday;
mod everyday_properties;
mod facts;
mod layouts;
mod machine;
mod machine_properties;
mod organize;
mod properties;

use std::collections::HashSet;

use agentic_tabs_planner::{Category, Layout, Op, Plan, Request, diff, successors, verify};
use agentic_tabs_simulator::{Browser, print_fully};

/// Takes the browser to `layout` in one pass, and returns the calls that it took.
fn arrange(browser: &mut Browser, layout: &mut Layout) -> Vec<Op> {
    let ops = diff(&browser.snapshot, layout);
    let start = print_fully(&browser.snapshot);
    browser.run(&ops, layout).unwrap();
    assert_eq!(
        verify(&browser.snapshot, layout),
        [],
        "{start} became {} by {ops:?}",
        print_fully(&browser.snapshot)
    );
    ops
}

fn apply(browser: &mut Browser, plan: &Plan) -> Vec<Op> {
    let mut layout = plan.layout(&browser.snapshot, &HashSet::new());
    let ops = arrange(browser, &mut layout);
    for tab in successors(&browser.snapshot, &layout.closing.iter().copied().collect()) {
        browser.activate(tab).unwrap();
    }
    layout.closing.sort_by_key(|&tab| browser.tab(tab).unwrap().active);
    layout.closing.iter().for_each(|&tab| browser.close(tab).unwrap());
    ops
}

fn by_domain(name: &str, domains: &[&str]) -> Category {
    Category {
        name: name.into(),
        domains: domains.iter().map(|&d| d.into()).collect(),
        ..Category::default()
    }
}

fn request(categories: impl Into<Vec<Category>>) -> Request {
    Request { categories: categories.into(), ..Request::default() }
}

#[test]
fn the_planner_depends_on_nothing_that_does_io() {
    let manifest = include_str!("../../Cargo.toml");
    let section =
        manifest.split("\n[dependencies]\n").nth(1).unwrap().split("\n\n").next().unwrap();
    let required = section.lines().filter(|line| !line.contains("optional"));
    let names: Vec<&str> = required.filter_map(|line| line.split(['.', ' ']).next()).collect();
    let pure = [
        "foldhash",
        "idna",
        "percent-encoding",
        "psl",
        "serde",
        "thiserror",
        "unicode-normalization",
        "url",
    ];
    assert_eq!(names, pure);
}
