//! Commands that do one thing to a page and report what it caused.

mod ask;
mod chord;
mod files;
mod keyboard;
mod navigation;
mod page_tool;
mod phrase;
mod pointer;
mod report;
mod sources;
mod viewport;
mod wait;

use agentic_tabs_engine::{
    Advice, Browser, Capability, Command, Context, Effect, Origin, Preset, Role, StepTrait,
};
use agentic_tabs_planner::TabId;
use agentic_tabs_protocol::calls::TabKey;
use agentic_tabs_protocol::calls::action::{Act, Action};
use agentic_tabs_protocol::calls::page::{MarkOpened, PageInfo};
use agentic_tabs_protocol::{ErrorCode, Fault};
pub(crate) use ask::AskPerson;
pub(crate) use files::{Download, UploadFiles};
pub(crate) use keyboard::{Press, Select, Type};
pub(crate) use navigation::{Back, Dialog, Forward, Navigate, Reload};
pub(crate) use page_tool::PageTool;
pub(crate) use phrase::{ReplaceText, SelectText};
pub(crate) use pointer::{Check, Click, Drag, Hover, Scroll};
pub(super) use report::Acted;
use report::NewTab;
use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::DeserializeOwned;
pub(crate) use viewport::Viewport;
pub(crate) use wait::WaitFor;

use super::visit::{DEFAULT_TIMEOUT_MS, TabArgs, Visit};
use crate::batch_state::BatchState;
use crate::batch_state::{StepMode, is_in_flow};
use crate::hint::Hint;

/// A command that comes down to one [`Action`]. [`Acting`] makes a [`Command`] of it.
pub(crate) trait PageAction: DeserializeOwned + JsonSchema + Send + Sync + 'static {
    const NAME: &'static str;
    const ALIASES: &'static [&'static str] = &[];
    const SIMILAR_NAMES: &'static [&'static str] = &[];
    const SUMMARY: &'static str;
    const EXAMPLE: &'static str;
    const MAIN: Option<&'static str> = None;
    const IDEMPOTENT: bool = Self::WATCHES;
    const USES: &'static [Capability] = &[Capability::Drive];
    const STEP_TRAITS: &'static [StepTrait] = &[];
    const TIMEOUT_MS: u32 = DEFAULT_TIMEOUT_MS;
    /// It only watches, so it needs no claim and no more than the `read-only` preset.
    const WATCHES: bool = false;

    fn on(&self) -> TabArgs;

    fn action(&self) -> Result<Action, Fault>;

    /// What has to happen in the tab before the action.
    fn prepare(&self, _: &Visit) -> impl Future<Output = Result<(), Fault>> + Send {
        async { Ok(()) }
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(transparent)]
pub(crate) struct Acting<A>(A);

impl<A: PageAction> Command for Acting<A> {
    const NAME: &'static str = A::NAME;
    const ALIASES: &'static [&'static str] = A::ALIASES;
    const SIMILAR_NAMES: &'static [&'static str] = A::SIMILAR_NAMES;
    const SUMMARY: &'static str = A::SUMMARY;
    const EXAMPLE: &'static str = A::EXAMPLE;
    // Nobody can tell from a click what the site will do with it.
    const EFFECT: Effect = if A::WATCHES { Effect::Read } else { Effect::Destroy };
    const NEEDS: Preset = if A::WATCHES { Preset::ReadOnly } else { Preset::Standard };
    const MAIN: Option<&'static str> = A::MAIN;
    const IDEMPOTENT: bool = A::IDEMPOTENT;
    const USES: &'static [Capability] = A::USES;
    const ROLE: Role = Role::Acts;
    const STEP_TRAITS: &'static [StepTrait] = A::STEP_TRAITS;
    const ADVICE: Option<Advice<Acted>> = Some(Acted::advice);
    const ERRORS: &'static [ErrorCode] =
        if A::WATCHES { super::READ_ERRORS } else { super::ACTION_ERRORS };
    type Output = Acted;

    fn validate(&self) -> Result<(), Fault> {
        self.0.on().timeout(A::TIMEOUT_MS).and(self.0.action()).map(drop)
    }

    async fn run(self, cx: &Context) -> Result<Acted, Fault> {
        let (tab, timeout) = (self.0.on().tab_id, self.0.on().timeout(A::TIMEOUT_MS)?);
        let visit = match A::WATCHES || StepMode::of(cx) == StepMode::DryRun {
            true => Visit::for_read(cx, tab).await?,
            false => Visit::claim_for_action(cx, tab).await?,
        };
        self.0.prepare(&visit).await?;
        perform(&visit, self.0.action()?, timeout).await
    }
}

pub(super) async fn perform(
    visit: &Visit<'_>,
    action: Action,
    timeout_ms: u32,
) -> Result<Acted, Fault> {
    let mode = StepMode::of(visit.cx);
    let dry_run = mode == StepMode::DryRun;
    let options = visit.options(if dry_run { 0 } else { timeout_ms });
    let origins =
        BatchState::of(visit.cx).bounds().map(|all| all.iter().map(Origin::to_string).collect());
    let (brief, in_flow) = (mode == StepMode::Brief, is_in_flow(visit.cx));
    let call = Act { options, action, brief, dry_run, origins, in_flow };
    let mut effects = visit.change(call, timeout_ms).await?;
    BatchState::of(visit.cx).acted(visit.tab, &effects);
    if visit.cx.require(Capability::Read).is_err() {
        effects.notes.push("What changed is withheld, as reading pages is denied.".into());
    }
    let mut hint = None;
    if let Some(PageInfo { url, .. }) = &effects.arrived {
        visit.cx.authorize_site(url)?;
        // The top of a new page is often all that an agent reads of it.
        if mode == StepMode::Full {
            hint = Hint::due(visit.cx, url).and_then(|hint| hint.give(visit.cx, url));
        }
    }
    let mut opened = Vec::new();
    for new in std::mem::take(&mut effects.opened) {
        // It may have closed again already.
        if let Ok(tab_id) = adopt(visit.cx, &visit.browser, new.tab).await {
            opened.push(NewTab { tab_id, url: new.url });
        }
    }
    Ok(Acted::new(visit.tab, effects, opened, mode, hint))
}

/// Names a new tab, and notes that it is this agent's to clean up.
pub(super) async fn adopt(cx: &Context, browser: &Browser, key: TabKey) -> Result<TabId, Fault> {
    let tab = browser.ids_of(&[key])?.pop().unwrap_or_default();
    cx.change(browser, MarkOpened { tab: key, agent: cx.client.name.clone() }).await?;
    cx.engine.claims.opened(&cx.client, tab);
    Ok(tab)
}
