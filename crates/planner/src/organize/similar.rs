//! Finds tabs that are probably the same thing, though not the same page.

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use super::candidate::Candidate;
use crate::TabId;

/// Tabs that are probably the same thing but not the same page, such as a paper's abstract and its
/// PDF. No [`DuplicateMode`](crate::DuplicateMode) closes them.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Similar {
    /// The one to keep, if the person wants only one.
    pub keep: TabId,
    /// The others.
    pub tabs: Vec<TabId>,
}

/// Titles, and parts of titles, that many different pages have.
const GENERIC_TITLES: &[&str] = &[
    "404",
    "404notfound",
    "accessdenied",
    "dashboard",
    "error",
    "home",
    "justamoment",
    "loading",
    "login",
    "notfound",
    "pagenotfound",
    "redirecting",
    "search",
    "searchresults",
    "signin",
    "untitled",
];

#[derive(PartialEq, Eq, Hash)]
enum Likeness<'a> {
    Subject(&'a str),
    Title { title: &'a str, loose_key: String },
}

/// The sets among `pages`, in the order of their first tabs. No two of `pages` are copies.
pub(super) fn find(pages: &[&Candidate]) -> Vec<Similar> {
    // A title that one host uses on several paths is the site's, and says nothing about a page.
    let mut only_path: HashMap<(&str, &str), Option<&str>> = HashMap::default();
    for page in pages {
        let (host, path) = page.key.host_and_path();
        if let Some(title) = page.specific_title() {
            only_path.entry((host, title)).or_insert(Some(path)).take_if(|first| *first != path);
        }
    }

    let mut sets: Vec<Vec<&Candidate>> = Vec::new();
    let mut positions: HashMap<Likeness, usize> = HashMap::default();
    for page in pages {
        let by_title = || {
            let (host, title) = (page.key.host_and_path().0, page.specific_title()?);
            if only_path[&(host, title)].is_none() || !names_content(title, host) {
                return None;
            }
            Some(Likeness::Title { title, loose_key: page.key.loose()? })
        };
        if let Some(likeness) = page.key.subject.as_deref().map(Likeness::Subject).or_else(by_title)
        {
            let position = *positions.entry(likeness).or_insert(sets.len());
            sets.resize_with(sets.len().max(position + 1), Vec::new);
            sets[position].push(page);
        }
    }
    sets.iter().filter(|set| set.len() > 1).filter_map(|set| with_keeper(set)).collect()
}

/// Whether some part of `title` is neither the site's name nor a generic word.
fn names_content(title: &str, host: &str) -> bool {
    let letters = |text: &str| text.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
    let host = letters(host);
    let mut parts = title.split(['|', '·', '–', '—', ':']).flat_map(|part| part.split(" - "));
    parts.any(|part| {
        let part = letters(part);
        !host.contains(&part) && !GENERIC_TITLES.contains(&part.as_str())
    })
}

fn with_keeper(set: &[&Candidate]) -> Option<Similar> {
    let keep = set.iter().min_by_key(|page| page.rank())?.tab.id;
    Some(Similar {
        keep,
        tabs: set.iter().map(|page| page.tab.id).filter(|&id| id != keep).collect(),
    })
}
