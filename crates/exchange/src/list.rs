//! Plain lists of URLs, and OneTab's export, where blank lines part the groups.

use crate::{Group, ImportError, Imported, Link, line};

pub(crate) fn read(text: &str) -> Result<Imported, ImportError> {
    let mut imported = Imported::default();
    // How many tabs had been read at each blank line.
    let mut block_ends = Vec::new();
    for (number, text) in (1..).zip(text.lines()) {
        if line::is_filler(text) {
            block_ends.push(imported.sheet.tabs.len());
        } else if !is_comment(text) {
            for entry in line::read(text) {
                imported.add(number, entry)?;
            }
        }
    }
    if text.lines().any(|text| line::as_onetab(text).is_some()) {
        group_blocks(&mut imported.sheet.tabs, block_ends);
    }
    Ok(imported)
}

fn is_comment(text: &str) -> bool {
    ["#", "//"].iter().any(|mark| text.trim_start().starts_with(mark))
}

fn group_blocks(tabs: &mut [Link], block_ends: Vec<usize>) {
    let mut edges = [vec![0], block_ends, vec![tabs.len()]].concat();
    edges.dedup();
    // One block needs no group, and a block for each tab is only double spacing.
    let blocks = edges.len() - 1;
    if blocks == 1 || blocks == tabs.len() {
        return;
    }
    for (number, edge) in (1..).zip(edges.windows(2)) {
        let group = Group::new(&format!("Group {number}"), None, false);
        for tab in &mut tabs[edge[0]..edge[1]] {
            tab.group = Some(group.clone());
        }
    }
}
