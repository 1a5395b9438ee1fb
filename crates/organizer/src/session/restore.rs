//! `session_restore`

use std::fmt;

use agentic_tabs_engine::operation::MutationGuard;
use agentic_tabs_engine::paging::{self, is_default};
use agentic_tabs_engine::{Advice, Browser, Command, Context, Effect, Preset, Which, clock, text};
use agentic_tabs_exchange::is_openable;
use agentic_tabs_planner::{Snapshot, WindowId};
use agentic_tabs_protocol::{ErrorCode, Fault};
use agentic_tabs_store::SavedTab;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::list::{ListedTab, ListedWindow};
use super::{LISTING, OFF, Session, catch_up, windows};
use crate::stash::{Attempt, ItemTabs, Origin, Reopening, Restored, showing};

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct SessionRestore {
    /// Default: the latest with tabs that are not open
    session_id: Option<u32>,
    /// Only these of its windows, from session_list
    window_ids: Vec<WindowId>,
    /// Only say what would open
    dry_run: bool,
    browser: Option<String>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct RestoredSession {
    session_id: u32,
    at: String,
    reason: &'static str,
    #[serde(flatten)]
    restored: Option<Restored>,
    /// Without a sessionId: the tabs left closed because an operation has closed their page since.
    #[serde(skip_serializing_if = "is_default")]
    passed_over_count: usize,
    #[serde(skip_serializing_if = "is_default")]
    dry_run: bool,
    /// In a dry run, how many tabs would open.
    #[serde(skip_serializing_if = "Option::is_none")]
    would_open_count: Option<usize>,
    /// In a dry run, those tabs, or the first of many.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    windows: Vec<ListedWindow>,
}

/// The wanted tabs of a session, and which of them are open.
struct Choice {
    session: Session,
    tabs: Vec<SavedTab>,
    open: ItemTabs,
    passed_over: usize,
}

impl Command for SessionRestore {
    const NAME: &'static str = "session_restore";
    const SUMMARY: &'static str = "Reopen the missing tabs of a saved session or a closed window, with their windows, pins and groups. None loads until it is shown. Undoable.";
    const EXAMPLE: &'static str = "{}";
    const EFFECT: Effect = Effect::Change;
    const NEEDS: Preset = Preset::Organize;
    const ERRORS: &'static [ErrorCode] = &[ErrorCode::NotFound];
    const JOURNALED: bool = true;
    const ADVICE: Option<Advice<Self::Output>> =
        Some(|it| it.restored.iter().flat_map(|it| it.verdict.advice()).collect());
    type Output = RestoredSession;

    async fn run(self, cx: &Context) -> Result<RestoredSession, Fault> {
        let which = Which { name: self.browser.as_deref(), ..Which::default() };
        let browser = cx.browsers().one(which).await?;
        catch_up(cx).await;
        let guard = MutationGuard::acquire(cx).await?;
        let now = guard.fresh_state(&browser).await?;
        let choice = match self.session_id {
            Some(id) => self.named(cx, id, &now.snapshot)?,
            None => self.latest(cx, &guard, &browser, &now.snapshot)?,
        };
        let Choice { session, tabs, open, passed_over } = &choice;
        let mut reply = RestoredSession {
            session_id: session.id,
            at: clock::timestamp(session.at),
            reason: session.reason(),
            restored: None,
            passed_over_count: *passed_over,
            dry_run: self.dry_run,
            would_open_count: None,
            windows: Vec::new(),
        };
        if self.dry_run {
            let missing: Vec<SavedTab> = choice.missing(cx).cloned().collect();
            let shown = paging::sample(missing.iter().map(|tab| ListedTab::of(tab, false)));
            reply.would_open_count = Some(missing.len());
            reply.windows = ListedWindow::holding(&shown, &missing);
            return Ok(reply);
        }
        let reopening = Reopening {
            cx,
            guard: &guard,
            browser: &browser,
            command: Self::NAME,
            summary: "Restored a saved session".into(),
            items: &windows::placed(session, tabs, open, (&browser, &now.snapshot)),
            window: None,
            origin: Origin::Session,
        };
        reply.restored = Some(reopening.run(now).await?);
        Ok(reply)
    }
}

impl SessionRestore {
    fn named(&self, cx: &Context, id: u32, now: &Snapshot) -> Result<Choice, Fault> {
        let choice = self.choice(cx, Session::find(cx, id)?, now)?;
        match self.window_not_in(&choice) {
            None => Ok(choice),
            Some(window) => Err(ErrorCode::NotFound.fault(format!(
                "Session {id} has no window {window}, so nothing opened. session_list (`agentic-tabs sessions list {id}`) shows its windows."
            ))),
        }
    }

    /// Another browser's session is meant only if this one has none, as after a loss of its profile.
    fn latest(
        &self,
        cx: &Context,
        guard: &MutationGuard,
        browser: &Browser,
        now: &Snapshot,
    ) -> Result<Choice, Fault> {
        let attempt = Attempt::latest(cx, guard, browser, Self::NAME)?;
        let past = Session::all(cx)?.into_iter().filter(|session| !session.is_running);
        let (own, others): (Vec<_>, Vec<_>) = past.partition(|it| it.browser == browser.info.id);
        let has_none = own.is_empty() && others.is_empty();
        for session in if own.is_empty() { others } else { own } {
            let choice = self.choice(cx, session, now)?;
            // Its tabs may all be open, and not yet in their places.
            let is_unfinished = (attempt.as_ref())
                .is_some_and(|attempt| attempt.was_opening(choice.tabs.iter().map(|it| &it.tab)));
            let has_work = is_unfinished || choice.missing(cx).next().is_some();
            if has_work && self.window_not_in(&choice).is_none() {
                return Ok(choice);
            }
        }
        Err(ErrorCode::NotFound.fault(match (has_none, cx.settings.sessions.record) {
            (true, false) => format!("No session is saved, so nothing opened. {OFF}"),
            (true, true) => "No session has ended and no window has closed, so nothing opened. find_tabs finds single closed tabs.".to_owned(),
            (false, _) if self.window_ids.is_empty() => format!("Nothing opened: each tab of this browser's saved sessions is open, or was closed by an operation. {LISTING}"),
            (false, _) => format!("Nothing opened: no saved session of this browser has those windows with tabs missing. {LISTING}"),
        }))
    }

    fn choice(&self, cx: &Context, session: Session, now: &Snapshot) -> Result<Choice, Fault> {
        let mut tabs = session.tabs(cx)?;
        tabs.retain(|it| self.window_ids.is_empty() || self.window_ids.contains(&it.window));
        let open_of = |tabs: &[SavedTab]| {
            showing(cx, tabs.iter().map(|it| &it.tab).enumerate(), now, |_| true)
        };
        let count = tabs.len();
        if self.session_id.is_none() {
            // Or it would bring back what was tidied away, parked or stashed.
            let (put_away, open) =
                (cx.store(|store| store.closed_since(session.at))?, open_of(&tabs));
            let is_wanted = |(n, it): &(usize, SavedTab)| {
                open.contains_key(n) || !put_away.contains(&it.tab.url)
            };
            tabs = tabs.into_iter().enumerate().filter(is_wanted).map(|(_, tab)| tab).collect();
        }
        Ok(Choice { session, open: open_of(&tabs), passed_over: count - tabs.len(), tabs })
    }

    fn window_not_in(&self, choice: &Choice) -> Option<&WindowId> {
        self.window_ids.iter().find(|id| !choice.tabs.iter().any(|it| it.window == **id))
    }
}

impl Choice {
    /// The tabs that a restore would open.
    fn missing(&self, cx: &Context) -> impl Iterator<Item = &SavedTab> {
        let closed = self.tabs.iter().enumerate().filter(|(n, _)| !self.open.contains_key(n));
        let can_open = |url: &str| is_openable(url) && cx.permissions.allows_site(url);
        closed.map(|(_, tab)| tab).filter(move |it| can_open(&it.tab.url))
    }
}

impl fmt::Display for RestoredSession {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "Session {} of {}, {}.", self.session_id, self.at, self.reason)?;
        if self.passed_over_count > 0 {
            let tabs = text::count(self.passed_over_count, "tab");
            writeln!(
                f,
                "Left out {tabs} that operations have closed since. Name the session to open all."
            )?;
        }
        if let Some(count) = self.would_open_count {
            writeln!(f, "Would open {}. Nothing changed.", text::count(count, "tab"))?;
        }
        self.windows.iter().try_for_each(|window| window.fmt(f))?;
        self.restored.iter().try_for_each(|restored| restored.fmt(f))
    }
}
