//! Finds copies of a page and picks the one to keep.

use std::fmt;

use foldhash::{HashMap, HashMapExt, HashSet};
use serde::{Deserialize, Serialize};

use super::candidate::Candidate;
use super::{DuplicateMode, OrganizeRequest, Similar, similar};
use crate::address::Keys;
use crate::{Facts, Snapshot, TabId, Verdict};

/// A tab that shows the same page as another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Duplicate {
    /// The copy.
    pub tab: TabId,
    /// The tab that is kept in its place.
    pub keeper: TabId,
    /// Why the keeper is preferred.
    pub reason: KeepReason,
    /// How alike they are.
    pub verdict: Verdict,
}

/// Why one copy is preferred to another, strongest reason first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum KeepReason {
    /// It is in [`OrganizeRequest::keep_tab_ids`].
    Named,
    /// It is in [`Facts::unsaved`].
    Edited,
    /// The other is a tab suspender's placeholder, or in [`Facts::failed`].
    Live,
    /// It is pinned.
    Pinned,
    /// Its window shows it.
    Active,
    /// The other is asleep.
    Loaded,
    /// It is in a group.
    Grouped,
    /// It was used more recently.
    Recent,
    /// It comes first.
    Leftmost,
    /// It is half of a split view. This ranks just below a pin.
    Split,
    /// Its address holds a place in a video or a recording. This ranks just below being active.
    Position,
    /// The other's address has tracking parameters, or a short or mobile host. This ranks just above
    /// recent use.
    Clean,
}

#[derive(Default)]
pub(super) struct Copies {
    pub(super) closing: Vec<Duplicate>,
    pub(super) likely: Vec<Duplicate>,
    pub(super) similar: Vec<Similar>,
    /// Copies that would close, were they not protected.
    pub(super) spared: Vec<TabId>,
}

/// The best candidate for each key. A loading tab may yet go elsewhere, so it keeps nothing.
fn keepers<'a, 'b>(
    candidates: &'b [Candidate<'a>],
    key: impl Fn(&Keys) -> &str,
) -> HashMap<&'b str, &'b Candidate<'a>> {
    let mut best: HashMap<&str, &Candidate> = HashMap::with_capacity(candidates.len());
    for candidate in candidates.iter().filter(|candidate| !candidate.tab.loading) {
        let keeper = best.entry(key(&candidate.key)).or_insert(candidate);
        *keeper = std::cmp::min_by_key(*keeper, candidate, |candidate| candidate.rank());
    }
    best
}

/// Where one of several tabs with a key may have answered a POST and their titles differ, the title
/// becomes part of the key.
fn tell_apart_by_title(
    candidates: &mut [Candidate],
    facts: &Facts,
    key: fn(&mut Keys) -> &mut String,
) {
    if facts.maybe_posted.is_empty() {
        return;
    }
    let mut alike: HashMap<String, (bool, HashSet<&str>)> = HashMap::default();
    for candidate in candidates.iter_mut() {
        let (in_doubt, titles) = alike.entry(key(&mut candidate.key).clone()).or_default();
        *in_doubt |= facts.maybe_posted.contains(&candidate.tab.id);
        titles.extend(candidate.specific_title());
    }
    for candidate in candidates {
        let title = candidate.specific_title().unwrap_or_default();
        let key = key(&mut candidate.key);
        if alike.get(key).is_some_and(|(in_doubt, titles)| *in_doubt && titles.len() > 1) {
            key.extend(["\n", title]);
        }
    }
}

pub(super) fn find(basis: &Snapshot, facts: &Facts, request: &OrganizeRequest) -> Copies {
    let mut copies = Copies::default();
    if request.duplicates == DuplicateMode::Keep {
        return copies;
    }
    let mut candidates = Vec::with_capacity(basis.tabs().count());
    candidates.extend(basis.tabs().filter_map(|tab| Candidate::new(tab, facts, request)));
    tell_apart_by_title(&mut candidates, facts, |key| &mut key.exact);
    tell_apart_by_title(&mut candidates, facts, |key| &mut key.likely);
    let exact = keepers(&candidates, |key| &key.exact);
    let likely = keepers(&candidates, |key| &key.likely);
    let mut pages = Vec::new();
    for candidate in &candidates {
        let copy_of = |keeper: Option<&&Candidate>| {
            keeper
                .filter(|keeper| keeper.tab.id != candidate.tab.id)
                .map(|k| candidate.as_copy_of(k))
        };
        let probable = copy_of(likely.get(&*candidate.key.likely));
        let closable = match request.duplicates {
            DuplicateMode::Likely => probable,
            _ => copy_of(exact.get(&*candidate.key.exact)),
        };
        if closable.is_none() && probable.is_none() && !candidate.tab.loading {
            pages.push(candidate);
        }
        match closable {
            Some(_) if facts.kept_open.contains(&candidate.tab.id) => {}
            Some(_) if candidate.is_protected(facts, request) => {
                copies.spared.push(candidate.tab.id)
            }
            Some(copy) => copies.closing.push(copy),
            None => copies.likely.extend(probable.filter(|_| !candidate.tab.loading)),
        }
    }
    copies.similar = similar::find(&pages);
    copies
}

/// The tabs that a plan for `request` would close, if it covered every window.
pub fn find_duplicates(
    snapshot: &Snapshot,
    facts: &Facts,
    request: &OrganizeRequest,
) -> Vec<Duplicate> {
    find(&facts.movable(snapshot), facts, request).closing
}

impl fmt::Display for KeepReason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Named => "asked to be kept",
            Self::Edited => "has unsaved work",
            Self::Live => "shows the page",
            Self::Pinned => "pinned",
            Self::Active => "active",
            Self::Loaded => "loaded",
            Self::Grouped => "grouped",
            Self::Recent => "used last",
            Self::Leftmost => "leftmost",
            Self::Split => "in a split view",
            Self::Position => "has the playback position",
            Self::Clean => "cleaner address",
        })
    }
}
