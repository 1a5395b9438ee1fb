//! What the hub asks of the extension for monitors, adapters and scripts.

#![expect(missing_docs, reason = "fields are described where their name does not say it all")]

use super::Capability::{Read, RunCode};
use super::page::Sites;
use super::{Needs, TabKey};

browser_calls! {
    "listPages": ListPages => Vec<ListedPage>, |_| Needs::nothing();
    "observe": Observe => Option<Observation>, |call| {
        let needs = running(&mut call.script).and(Read).within(&mut call.sites);
        match &call.page {
            PageSource::Url(url) => needs.opening(url),
            PageSource::Tab(_) => needs,
        }
    };
    "queryPage": QueryPage => QueryResult, |call| Needs::of(Read).within(&mut call.sites);
    "queryUrl": QueryUrl => QueryResult,
        |call| Needs::of(Read).opening(&call.url).within(&mut call.sites);
    "checkSyntax": CheckSyntax => Option<String>, |_| Needs::nothing();
    "runScript": RunScript => Ran, |call| running([&mut call.code]);
    "expectScripts": ExpectScripts => Vec<ListedPage>, |_| Needs::nothing();
    "reconcileScripts": ReconcileScripts => Vec<ScriptStart>,
        |call| running(call.scripts.iter_mut().map(|script| &mut script.code));
}

/// Code can send back whatever its page shows.
fn running<'a, R>(code: impl IntoIterator<Item = &'a mut Code>) -> Needs<'a, R> {
    code.into_iter()
        .fold(Needs::nothing(), |needs, code| needs.and(Read).and(RunCode).within(&mut code.sites))
}

messages! {
    /// Lists the tabs of some domains, the last used first. It costs far less than a snapshot.
    pub struct ListPages {
        pub domains: Vec<String>,
        /// Also this tab, wherever it has gone.
        pub also: Option<TabKey>,
    }

    pub struct ListedPage {
        pub tab: TabKey,
        pub url: String,
        pub asleep: bool,
    }

    /// The page to read.
    pub enum PageSource {
        /// An open tab, which is neither reloaded nor woken.
        Tab(TabKey),
        /// A URL, in a background tab that lasts for this call and is left out of snapshots.
        Url(String),
    }

    /// JavaScript for a page's own world.
    pub struct Code {
        pub source: String,
        /// It runs only on a page that passes each of these.
        pub sites: Vec<Sites>,
        /// It may fall back on the debugger when user scripts are off.
        pub debugger: bool,
    }

    /// Parses code without running it. Answers with what is wrong, if anything.
    pub struct CheckSyntax {
        pub source: String,
    }

    /// Takes a monitor's reading. Answers with nothing if the page is still at revision `since`.
    pub struct Observe {
        pub page: PageSource,
        pub sites: Vec<Sites>,
        pub selector: Option<String>,
        pub script: Option<Code>,
        pub since: Option<String>,
        /// Read even if the page is still at that revision.
        pub force: bool,
    }

    pub struct Observation {
        /// Where the page ended up.
        pub url: String,
        pub revision: String,
        /// The HTTP status, or 0.
        pub status: u16,
        pub asks_password: bool,
        pub content: Content,
    }

    pub enum Content {
        /// The visible text, or the script's value as JSON.
        Found(String),
        /// The page is there but what is watched is not, and a sentence that says so.
        Absent(String),
        /// Why there is none.
        Problem(String),
    }

    /// Looks up selectors in a page and in its frames of the same origin.
    pub struct QueryPage {
        pub tab: TabKey,
        pub sites: Vec<Sites>,
        pub lookups: Vec<Lookup>,
    }

    /// Like `QueryPage`, in a background tab that lasts for this call. It waits a while for a row that
    /// has no cells, or text in its first.
    pub struct QueryUrl {
        pub url: String,
        pub sites: Vec<Sites>,
        pub lookups: Vec<Lookup>,
    }

    pub struct Lookup {
        /// The elements that make the rows. Without it, the page is the only row.
        pub each: Option<String>,
        pub cells: Vec<Cell>,
    }

    pub struct Cell {
        /// The row itself, if absent.
        pub css: Option<String>,
        pub extract: Extract,
    }

    /// What is wanted of each element.
    pub enum Extract {
        Text,
        Attribute(String),
        /// An empty text, which says that the element is there.
        Presence,
    }

    pub struct QueryResult {
        pub url: String,
        pub title: String,
        /// The HTTP status, or 0.
        #[serde(default)]
        pub status: u16,
        /// The rows of each lookup.
        pub found: Vec<Vec<FoundRow>>,
    }

    /// For each cell, what each of its elements holds.
    pub struct FoundRow {
        pub cells: Vec<Vec<String>>,
    }

    /// Runs code once.
    pub struct RunScript {
        pub tab: TabKey,
        pub code: Code,
    }

    pub struct Ran {
        /// As JSON. Absent if the code returned nothing.
        pub value: Option<String>,
        pub emitted: Vec<Emission>,
    }

    /// One call of a script's `emit`.
    pub struct Emission {
        pub event_type: String,
        /// As JSON.
        pub data: String,
    }

    /// Makes these the scripts of a tab's page: starts those that it lacks and stops any other.
    pub struct ReconcileScripts {
        pub tab: TabKey,
        pub scripts: Vec<LoadedScript>,
    }

    pub struct LoadedScript {
        /// Changes whenever the script is loaded again.
        pub version: u32,
        pub code: Code,
    }

    pub struct ScriptStart {
        pub version: u32,
        pub error: Option<String>,
    }

    /// Has page loads on these domains reported from now on. Answers with the pages to reconcile: those
    /// on the domains, and any other that still runs a script.
    pub struct ExpectScripts {
        pub domains: Vec<String>,
    }
}
