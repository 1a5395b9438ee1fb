//! Collects the tabs that match, gives each page once, and puts the best first.

use std::cmp::Reverse;
use std::hash::BuildHasher;
use std::ops::RangeInclusive;

use agentic_tabs_engine::settings::Permissions;
use agentic_tabs_planner::{Tab, is_blank_page};
use agentic_tabs_store::{Folded, KeptId, KeptStash, KeptTab, KeptTabs, Origin, StoreError};
use foldhash::quality::RandomState;
use foldhash::{HashMap, HashMapExt, HashSet};

use super::query::{Match, Query, Words};
use super::visibility::Visibility;

/// Shorter Latin words occur inside almost any title, so they make no partial match by themselves.
const TELLING_BYTES: usize = 3;
/// Scoring is slow, and among partial matches it only breaks ties. Later ones go without.
const SCORED_PARTIAL: usize = 5000;

#[derive(Clone, Copy)]
pub(super) enum Place {
    /// The tab's index among the open ones.
    Open(usize),
    Kept(KeptId, Origin),
}

#[derive(Clone, Copy)]
pub(super) struct Candidate {
    pub(super) place: Place,
    pub(super) at: i64,
    pub(super) found: Match,
    /// A hash of its URL.
    page: u64,
}

/// Where a page is best had from, best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Tier {
    Open,
    Stashed,
    Closed,
}

pub(super) struct Search<'a> {
    pub(super) query: &'a Query,
    /// Those whose open tabs are not searched.
    pub(super) skipped_sessions: Vec<i64>,
    period: Option<RangeInclusive<i64>>,
    visibility: Visibility<'a>,
    hasher: RandomState,
    open_pages: HashSet<u64>,
    /// The words that can make a partial match.
    telling: Words,
    compared: usize,
    hits: Vec<Candidate>,
    partial: Vec<Candidate>,
}

impl<'a> Search<'a> {
    pub(super) fn new(
        query: &'a Query,
        period: Option<RangeInclusive<i64>>,
        permissions: &'a Permissions,
    ) -> Self {
        let telling = query.words().filter(|(_, word)| word.len() >= TELLING_BYTES);
        Self {
            query,
            skipped_sessions: Vec::new(),
            period,
            visibility: Visibility::new(permissions),
            hasher: RandomState::default(),
            open_pages: HashSet::default(),
            telling: telling.map(|(bit, _)| bit).sum(),
            compared: 0,
            hits: Vec::new(),
            partial: Vec::new(),
        }
    }

    /// Notes that `tab` is open, and says whether it is to be searched.
    pub(super) fn admits_open(&mut self, tab: &Tab) -> bool {
        self.open_pages.insert(self.hasher.hash_one(tab.url.as_str()));
        self.admits(&tab.url, &tab.title, tab.last_used.into())
    }

    fn admits(&mut self, url: &str, title: &str, at: i64) -> bool {
        self.period.as_ref().is_none_or(|period| period.contains(&at))
            && (url.starts_with("http") || !(url.is_empty() || is_blank_page(url, title)))
            && !self.visibility.hides(url)
    }

    pub(super) fn add_open(&mut self, index: usize, tab: &Tab, found: Match) {
        self.add(Place::Open(index), &tab.url, tab.last_used.into(), found);
    }

    pub(super) fn add_kept(&mut self, kept: &KeptTabs) -> Result<(), StoreError> {
        let compare = |KeptStash { name, note, .. }: &KeptStash| {
            let labels =
                KeptTab { group: Some(name.clone()), note: note.clone(), ..KeptTab::default() };
            self.query.compare(Folded::from_lines(&labels.lines()))
        };
        let stashes: Vec<Match> = kept.stashes.iter().map(compare).collect();
        kept.scan(|row| {
            let is_skipped =
                matches!(row.origin, Origin::Session(id) if self.skipped_sessions.contains(&id));
            if is_skipped || !self.admits(row.url, row.text.title, row.at) {
                return;
            }
            let own = self.query.words_in(row.text);
            let mut found = match row.origin {
                Origin::Stashed { stash, .. } => stashes[stash],
                _ => Match::default(),
            };
            found.words |= own;
            if self.query.is_met_by(found.words) || self.partial.len() < SCORED_PARTIAL {
                found.score += self.query.score(row.text, own);
            }
            self.add(Place::Kept(row.id, row.origin), row.url, row.at, found);
        })
    }

    fn add(&mut self, place: Place, url: &str, at: i64, found: Match) {
        self.compared += 1;
        let list = match self.query.is_met_by(found.words) {
            true => &mut self.hits,
            false if found.words & self.telling != 0 => &mut self.partial,
            false => return,
        };
        let page = self.hasher.hash_one(url);
        // The session being recorded holds every open tab, with the time of its latest change.
        let is_saved = matches!(place, Place::Kept(_, Origin::Session(_)));
        if !(is_saved && self.open_pages.contains(&page)) {
            list.push(Candidate { place, at, found, page });
        }
    }

    /// Leaves each page where it is best had from, and returns how many hits remain. Every open copy
    /// stays, or else every stashed one, or else the one closed last.
    pub(super) fn drop_repeats(&mut self) -> usize {
        let mut best = HashMap::with_capacity(self.hits.len());
        for (index, hit) in self.hits.iter().enumerate() {
            let best = best.entry(hit.page).or_insert(index);
            if hit.standing() < self.hits[*best].standing() {
                *best = index;
            }
        }
        if best.len() < self.hits.len() {
            let stays = |(index, hit): &(usize, &Candidate)| {
                let best = best[&hit.page];
                best == *index
                    || (hit.tier() != Tier::Closed && hit.tier() == self.hits[best].tier())
            };
            self.hits = self.hits.iter().enumerate().filter(stays).map(|(_, hit)| *hit).collect();
        }
        self.hits.len()
    }

    /// Up to `limit` hits from `start` on: the best first or, with no words, the latest first.
    pub(super) fn page(&self, start: usize, limit: usize) -> Vec<Candidate> {
        let merit = |hit: &Candidate| match self.query.is_empty() {
            true => hit.at,
            false => hit.found.score.into(),
        };
        let key = |(index, hit)| (Reverse(merit(hit)), hit.order(), index);
        let mut keys: Vec<_> = self.hits.iter().enumerate().map(key).collect();
        let end = start.saturating_add(limit);
        if end < keys.len() {
            keys.select_nth_unstable(end);
            keys.truncate(end);
        }
        keys.sort_unstable();
        keys.iter().skip(start).map(|&(.., index)| self.hits[index]).collect()
    }

    /// Up to `limit` pages that have only some of the words. A word counts for more the rarer it is,
    /// and a page that counts for under half of the best one is left out.
    pub(super) fn best_partial(&self, limit: usize) -> Vec<Candidate> {
        let rarity = |(bit, _)| {
            let having = self.partial.iter().filter(|it| it.found.words & bit != 0).count();
            let odds = self.compared as f64 / (having + self.hits.len()).max(1) as f64;
            (bit, (100.0 * odds.ln_1p()) as u32)
        };
        let weights: Vec<(Words, u32)> = self.query.words().map(rarity).collect();
        let weigh = |it: &Candidate| -> u32 {
            let found = weights.iter().filter(|(bit, _)| it.found.words & bit != 0);
            found.map(|(_, weight)| weight).sum()
        };
        let is_new = |it: &&Candidate| self.hits.iter().all(|hit| hit.page != it.page);
        let mut rest: Vec<_> =
            self.partial.iter().filter(is_new).map(|it| (weigh(it), it)).collect();
        let most = rest.iter().map(|&(weight, _)| weight).max().unwrap_or_default();
        rest.retain(|(weight, _)| 2 * weight >= most);

        let rank =
            |(weight, it): &&(u32, &Candidate)| (Reverse((*weight, it.found.score)), it.order());
        let mut best = Vec::new();
        while best.len() < limit
            && let Some(&(_, next)) = rest.iter().min_by_key(rank)
        {
            best.push(*next);
            rest.retain(|(_, it)| it.page != next.page);
        }
        best
    }
}

impl Candidate {
    fn tier(&self) -> Tier {
        match self.place {
            Place::Open(_) => Tier::Open,
            Place::Kept(_, Origin::Stashed { .. }) => Tier::Stashed,
            Place::Kept(..) => Tier::Closed,
        }
    }

    /// The least of these stands for a page. Operations of one second are told apart by their ids.
    fn standing(&self) -> (Tier, Reverse<(i64, u32)>) {
        let operation = match self.place {
            Place::Kept(_, Origin::Operation(id)) => id.0,
            _ => 0,
        };
        (self.tier(), Reverse((self.at, operation)))
    }

    /// Among equals: open tabs as they stand, then the newest stash, then the latest closed.
    fn order(&self) -> (Tier, Reverse<(i64, u32)>) {
        match self.place {
            Place::Open(_) => (Tier::Open, Reverse((0, 0))),
            Place::Kept(_, Origin::Stashed { stash, .. }) => {
                (Tier::Stashed, Reverse((-(stash as i64), 0)))
            }
            Place::Kept(..) => self.standing(),
        }
    }
}
