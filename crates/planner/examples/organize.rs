//! Plans two messy windows into one and prints the browser calls.

use std::collections::HashSet;

use agentic_tabs_planner::{Category, Request, Snapshot, Tab, TabId, Window, WindowId, diff, plan};

fn window(id: i32, tabs: &[(u32, &str)]) -> Window {
    let tab = |&(id, url): &(u32, &str)| Tab { id: TabId(id), url: url.into(), ..Tab::default() };
    Window { id: WindowId(id), tabs: tabs.iter().map(tab).collect(), ..Window::default() }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let browser = Snapshot {
        windows: vec![
            window(1, &[(1, "https://news.example/today"), (2, "https://git.example/pulls")]),
            window(
                2,
                &[(3, "https://news.example/today?utm_source=mail"), (4, "https://ci.git.example")],
            ),
        ],
    };
    let work = Category {
        name: "Work".into(),
        domains: vec!["git.example".into()],
        ..Category::default()
    };

    let plan = plan(&browser, Request { categories: vec![work], ..Request::default() })?;
    assert_eq!(plan.sections[0].tabs, [TabId(2), TabId(4)]);
    assert_eq!(plan.duplicates[0].tab, TabId(3));

    for op in diff(&browser, &plan.layout(&browser, &HashSet::new())) {
        println!("{op:?}");
    }
    Ok(())
}
