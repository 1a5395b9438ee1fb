//! A sheet as Markdown.

use super::{BANNER, COLLAPSED, MARKS_START, PINNED, UNTITLED};
use crate::{Link, Sheet, escape, is_openable};

pub(crate) fn write(sheet: &Sheet) -> String {
    let mut blocks = vec![format!("{BANNER}\n")];
    blocks.extend(sheet.name.as_ref().map(|name| heading("#", name, None, false)));
    for (index, (group, tabs)) in sheet.runs().enumerate() {
        match group {
            Some(group) => {
                blocks.push(heading("##", &group.title, group.color_name(), group.collapsed));
            }
            None if index > 0 => blocks.push("---\n".to_owned()),
            None => {}
        }
        blocks.push(tabs.iter().map(item).collect());
    }
    blocks.join("\n")
}

fn heading(level: &str, title: &str, color: Option<&str>, collapsed: bool) -> String {
    let text = escape::markdown_unlinked(if title.is_empty() { "Untitled" } else { title });
    let marks =
        marks([title.is_empty().then_some(UNTITLED), color, collapsed.then_some(COLLAPSED)]);
    format!("{level} {text}{marks}\n")
}

fn item(tab: &Link) -> String {
    if !is_openable(&tab.url) {
        let text = format!("Not linked, {} ({})", tab.title, tab.url);
        return format!("- {}\n", escape::markdown_unlinked(&text));
    }
    let text = escape::markdown(if tab.title.is_empty() { &tab.url } else { &tab.title });
    let marks = marks([tab.title.is_empty().then_some(UNTITLED), tab.pinned.then_some(PINNED)]);
    format!("- [{text}]({}){marks}\n", escape::markdown_destination(&tab.url))
}

fn marks<const N: usize>(words: [Option<&str>; N]) -> String {
    let words: Vec<&str> = words.into_iter().flatten().collect();
    if words.is_empty() { String::new() } else { format!(" {MARKS_START} {} -->", words.join(" ")) }
}
