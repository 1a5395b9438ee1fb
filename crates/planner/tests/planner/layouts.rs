//! The diff, verification, staleness, edits and undo.

use std::collections::HashMap;

use agentic_tabs_planner::{
    Change, Color, Destination, Edit, Grouping, Layout, Lineage, Mismatch, Op, Record, Request,
    TabId, WindowId, changes, plan, verify,
};
use agentic_tabs_simulator::{Browser, parse, print};

use crate::{apply, arrange, by_domain, request};

fn ids(ids: &[u32]) -> Vec<TabId> {
    ids.iter().map(|&id| TabId(id)).collect()
}

fn calls_to_reorder(strip: &str, order: &[u32]) -> Vec<Op> {
    let mut browser = Browser::new(parse(strip));
    let mut layout = Layout::of(&browser.snapshot);
    layout.windows.truncate(1);
    layout.windows[0].runs[0].tabs = ids(order);
    arrange(&mut browser, &mut layout)
}

#[test]
fn only_what_must_move_moves_and_in_batches() {
    let to = |tabs: &[u32], index| Op::Move { tabs: ids(tabs), slot: 0, index };
    assert_eq!(calls_to_reorder("[a, b, c]", &[1, 2, 3]), []);
    assert_eq!(calls_to_reorder("[a, b, c, d]", &[2, 3, 1, 4]), [to(&[1], Some(2))]);
    assert_eq!(calls_to_reorder("[a, b, c, d, e]", &[4, 5, 1, 2, 3]), [to(&[4, 5], Some(0))]);
    assert_eq!(calls_to_reorder("[a, b] [c, d, e]", &[1, 3, 4, 5, 2]), [to(&[3, 4, 5], Some(1))]);
    // A rightward batch would scatter, so it goes by way of the end.
    assert_eq!(
        calls_to_reorder("[a, b, c, d, e, f]", &[3, 4, 5, 1, 2, 6]),
        [to(&[1, 2], None), to(&[1, 2], Some(3))]
    );
}

#[test]
fn a_hand_made_group_travels_whole() {
    let mut browser = Browser::new(parse("[a/1!, a/2, a/3] [x!, (Taxes/red-: t~, u~)]"));
    let plan = plan(&browser.snapshot, request([by_domain("A", &["a.test"])])).unwrap();
    assert!(apply(&mut browser, &plan).contains(&Op::MoveGroup { member: TabId(5), slot: 0 }));
    let taxes = &browser.snapshot.windows[0]
        .groups
        .iter()
        .find(|group| group.style.title == "Taxes")
        .unwrap()
        .style;
    assert_eq!((taxes.color, taxes.collapsed, browser.woken.len()), (Color::Red, true, 0));
}

#[test]
fn verification_names_each_tab_that_is_out_of_place() {
    let start = parse("[*a, b, c, d, (G: e), f] [g]");
    let mut browser = Browser::new(start.clone());
    browser.pin(TabId(1), false).unwrap();
    browser.move_tabs(&ids(&[4]), WindowId(1), Some(0)).unwrap();
    browser.ungroup(&ids(&[5])).unwrap();
    browser.move_tabs(&ids(&[6]), WindowId(2), None).unwrap();
    browser.close(TabId(7)).unwrap();
    let new = browser.open("https://new.test/", WindowId(1), false).unwrap();

    let [a, d, e, f, g] = [1, 4, 5, 6, 7].map(TabId);
    let mismatches = [
        Mismatch::Window(f),
        Mismatch::Order(d),
        Mismatch::Pin(a),
        Mismatch::Group(e),
        Mismatch::Missing(g),
    ];
    assert_eq!(verify(&browser.snapshot, &Layout::of(&start)), mismatches);
    let expected = [
        Change::Opened(new),
        Change::Pin(a),
        Change::Group(e),
        Change::Window(f),
        Change::Order(d),
        Change::Closed(g),
    ];
    assert_eq!(changes(&start, &browser.snapshot), expected);
}

#[test]
fn titles_focus_sleep_and_folding_are_not_changes() {
    let (then, mut now) = (parse("[a!, (G/red: b), c]"), parse("[a~, (G/red-: b), c!]"));
    now.windows[0].tabs[0].title = "New".into();
    now.windows[0].focused = false;
    assert_eq!(changes(&then, &now), []);
    assert_eq!(changes(&then, &parse("[a/2!, (G/red: b), c]")), [Change::Navigated(TabId(1))]);
}

#[test]
fn edits_change_the_named_tabs_only() {
    let edited = |tabs: &[u32], edit: Edit| {
        let mut browser = Browser::new(parse("[*a, b!, (G: c, d, e), f] [g!, h]"));
        let mut layout = edit.layout(&browser.snapshot, &ids(tabs));
        arrange(&mut browser, &mut layout);
        print(&browser.snapshot)
    };
    let join = |title: &str| Some(Grouping::Join { title: title.into(), color: None });
    let none = Edit::default;
    assert_eq!(
        edited(&[4, 8], Edit { pinned: Some(true), ..none() }),
        "[*a, *d, b, (G: c, e), f] [*h, g]"
    );
    assert_eq!(
        edited(&[1], Edit { pinned: Some(false), ..none() }),
        "[a, b, (G: c, d, e), f] [g, h]"
    );
    assert_eq!(
        edited(&[4], Edit { group: Some(Grouping::Leave), ..none() }),
        "[*a, b, (G: c, e), d, f] [g, h]"
    );
    assert_eq!(
        edited(&[3], Edit { group: Some(Grouping::Leave), ..none() }),
        "[*a, b, c, (G: d, e), f] [g, h]"
    );
    assert_eq!(
        edited(&[2, 8], Edit { group: join("G"), ..none() }),
        "[*a, (G: c, d, e, b, h), f] [g]"
    );
    assert_eq!(
        edited(&[2, 6], Edit { group: join("N"), ..none() }),
        "[*a, (N: b, f), (G: c, d, e)] [g, h]"
    );
    assert_eq!(
        edited(&[6, 1], Edit { window: Some(WindowId(2)), index: Some(2), ..none() }),
        "[b, (G: c, d, e)] [*a, g, f, h]"
    );
    assert_eq!(edited(&[6], Edit { index: Some(3), ..none() }), "[*a, b, (G: c, d, e), f] [g, h]");
    assert_eq!(
        edited(&[6, 8], Edit { destination: Destination::New, ..none() }),
        "[*a, b, (G: c, d, e)] [g] [f, h]"
    );
}

/// Undoes `record` as the hub does, and returns the strip.
pub(crate) fn undo(browser: &mut Browser, record: &Record, lineage: &Lineage) -> String {
    let survey = record.survey(&browser.snapshot, lineage);
    let mut present: HashMap<TabId, TabId> = survey.present;
    for tab in survey.to_reopen {
        present
            .insert(tab.id, browser.open(&tab.url, browser.snapshot.windows[0].id, true).unwrap());
    }
    let mut layout = record.layout(&browser.snapshot, &present);
    arrange(browser, &mut layout);
    print(&browser.snapshot)
}

#[test]
fn undo_of_a_close_keeps_what_the_person_has_done_since() {
    let mut browser = Browser::new(parse("[a!, (G: b, c), d, e, f]"));
    let record = Record { closed: [TabId(3)].into(), ..Record::new(&browser.snapshot, ids(&[3])) };
    browser.close(TabId(3)).unwrap();
    browser.close(TabId(5)).unwrap();
    browser.move_tabs(&ids(&[6]), WindowId(1), Some(0)).unwrap();
    browser.open("https://c.test/", WindowId(1), false).unwrap();
    assert_eq!(undo(&mut browser, &record, &Lineage::default()), "[f, a, (G: b, c), d, c]");
}

#[test]
fn undo_folds_a_group_that_a_half_done_apply_had_to_open() {
    let start = parse("[a!, x, y] [b!, (G/red-: c, d~)]");
    let record = Record::new(&start, ids(&[1, 2, 3, 4, 5, 6]));
    let mut browser = Browser::new(start.clone());
    browser.activate(TabId(5)).unwrap();
    browser.move_tabs(&ids(&[4]), WindowId(1), None).unwrap();
    undo(&mut browser, &record, &Lineage::default());
    assert_eq!(browser.snapshot, start);
}

#[test]
fn undo_leaves_navigated_tabs_and_finds_tabs_by_url_after_a_restart() {
    let mut browser = Browser::new(parse("[a!, b, c] [d!, a, e]"));
    let plan =
        plan(&browser.snapshot, Request { create_groups: false, ..Request::default() }).unwrap();
    let record = Record {
        closed: [TabId(5)].into(),
        ..Record::new(&browser.snapshot, ids(&[1, 2, 3, 4, 5, 6]))
    };
    apply(&mut browser, &plan);

    let mut restarted = Browser::new(browser.snapshot.clone().map_ids(|id| TabId(id.0 + 50)));
    restarted.snapshot.windows[0].id = WindowId(9);
    let lineage = Lineage { unknown_above: Some(TabId(0)), ..Lineage::default() };
    assert_eq!(undo(&mut restarted, &record, &lineage), "[a, b, c] [d, a, e]");

    browser.tab(TabId(6)).unwrap().url = "https://z.test/".into();
    assert_eq!(undo(&mut browser, &record, &Lineage::default()), "[a, b, c, z] [d, a]");
}

#[test]
fn a_large_group_is_made_joined_and_undone_in_batches() {
    let tabs = |site: &str, from: usize| {
        (from..from + 250).map(|n| format!("{site}/{n}")).collect::<Vec<_>>().join(", ")
    };
    let (left, right, other) = (tabs("a", 0), tabs("a", 250), tabs("b", 0));
    let start = parse(&format!("[{left}, (A/red: a/middle!), {right}, {other}]"));
    let mut browser = Browser::new(start.clone());
    let categories = [by_domain("A", &["a.test"]), by_domain("B", &["b.test"])];
    let mut ops = apply(&mut browser, &plan(&start, request(categories)).unwrap());
    ops.extend(arrange(&mut browser, &mut Layout::of(&start)));
    let sizes = ops.iter().filter_map(|op| match op {
        Op::Group { tabs, .. } | Op::Ungroup { tabs } => Some(tabs.len()),
        _ => None,
    });
    assert_eq!(sizes.max(), Some(100));
}

#[test]
fn fewer_tabs_move_at_once_in_a_crowded_browser() {
    for (count, most) in [(1000, 50), (1001, 15)] {
        let tabs: Vec<String> = (0..count).map(|n| format!("a/{n}")).collect();
        let order: Vec<u32> = (count - 99..=count).chain(1..count - 99).collect();
        let ops = calls_to_reorder(&format!("[{}]", tabs.join(", ")), &order);
        let sizes = ops.iter().filter_map(|op| match op {
            Op::Move { tabs, .. } => Some(tabs.len()),
            _ => None,
        });
        assert_eq!(sizes.max(), Some(most));
    }
}
