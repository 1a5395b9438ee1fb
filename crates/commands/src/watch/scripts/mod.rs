//! `script_load`, `script_unload`, `script_toggle` and `script_list`

mod emit;
mod run;
mod tend;

use std::fmt;
use std::sync::Arc;

use agentic_tabs_protocol::calls::page::Sites;
use agentic_tabs_protocol::calls::watch::Code;
use agentic_tabs_protocol::{ErrorCode, Fault};
use agentic_tabs_store::Script;
pub(crate) use run::ScriptRun;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
pub(super) use tend::Tended;
pub(super) use tend::tend;

use super::monitors::Removed;
use super::{Slug, check_code};
use crate::catalog::{self, Command, Effect};
use crate::clock;
use crate::context::Context;
use crate::page::Eval;
use crate::paging::{self, More};
use crate::settings::{Input, Preset};
use crate::{Services, tabs, text};

const MAX_SCRIPTS: usize = 100;

/// A script can do all that `eval` can, so whoever is denied the one is denied the other.
pub(super) fn require_eval(cx: &Context) -> Result<(), Fault> {
    cx.permissions.check(catalog::find(Eval::NAME)?)
}

/// A script runs only while its owner could still load it.
fn clear(cx: &Context) -> Result<(), Fault> {
    cx.admit(catalog::find(ScriptLoad::NAME)?)?;
    require_eval(cx)
}

/// Code that runs on `domain` only, wherever its tab has gone meanwhile.
pub(super) fn code(cx: &Context, domain: &str, source: String) -> Code {
    let mut sites = cx.permissions.sites();
    sites.push(Sites { allow: vec![domain.to_owned()], deny: Vec::new() });
    Code { source, sites, debugger: cx.settings.pages.input == Input::Debugger }
}

fn find(cx: &Context, id: &str) -> Result<Script, Fault> {
    let scripts = cx.store(|store| store.scripts())?;
    let found = scripts.into_iter().find(|script| script.id.eq_ignore_ascii_case(id));
    found.ok_or_else(|| no_such_script(id))
}

pub(super) fn no_such_script(id: &str) -> Fault {
    ErrorCode::NotFound.fault(format!("There is no script {id:?}. script_list names them."))
}

#[derive(Deserialize, JsonSchema)]
pub(crate) struct ScriptLoad {
    /// Its name. A script of that name is replaced
    id: Slug,
    /// Covers its subdomains
    domain: String,
    /// The body of an async function. It may call emit(eventType, data); `signal` aborts when it stops
    code: String,
    /// Default true
    active: Option<bool>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Listed {
    id: String,
    domain: String,
    active: bool,
    owner: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    last_run: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    last_error: Option<String>,
}

impl Command for ScriptLoad {
    const NAME: &'static str = "script_load";
    const SUMMARY: &'static str =
        "Keep JavaScript that runs in a site's open pages and on each load. See monitor_results.";
    const EXAMPLE: &'static str =
        r#"{"id": "visits", "domain": "example.com", "code": "emit('VISIT', document.title)"}"#;
    const EFFECT: Effect = Effect::Destroy;
    const NEEDS: Preset = Preset::Full;
    type Output = Listed;

    fn validate(&self) -> Result<(), Fault> {
        tabs::domain(&self.domain).and(check_code(&self.code))
    }

    async fn run(self, cx: &Context) -> Result<Listed, Fault> {
        let (Slug(id), domain) = (self.id, tabs::domain(&self.domain)?.to_string());
        require_eval(cx)?;
        cx.touch(&format!("https://{domain}/"))?;
        let scripts = cx.store(|store| store.scripts())?;
        if scripts.iter().filter(|other| !other.id.eq_ignore_ascii_case(&id)).count() >= MAX_SCRIPTS
        {
            let text = format!("There are {MAX_SCRIPTS} scripts already. Unload one first.");
            return Err(ErrorCode::LimitExceeded.fault(text));
        }
        let (owner, active) = (cx.client.name.clone(), self.active.unwrap_or(true));
        let script = Script { id, owner, domain, active, ..Script::default() };
        cx.store(|store| store.put_script(&script, &self.code))?;
        tend(&cx.services).await;
        Ok(Listed::of(cx, find(cx, &script.id)?))
    }
}

#[derive(Deserialize, JsonSchema)]
pub(crate) struct ScriptToggle {
    id: Slug,
    /// Default: the opposite of now
    active: Option<bool>,
}

impl Command for ScriptToggle {
    const NAME: &'static str = "script_toggle";
    const SUMMARY: &'static str = "Switch a loaded script on or off, in open pages too.";
    const EXAMPLE: &'static str = r#"{"id": "visits", "active": false}"#;
    const EFFECT: Effect = Effect::Change;
    const NEEDS: Preset = Preset::Standard;
    const ERRORS: &'static [ErrorCode] = &[ErrorCode::NotFound];
    type Output = Listed;

    async fn run(self, cx: &Context) -> Result<Listed, Fault> {
        let script = find(cx, &self.id.0)?;
        let active = self.active.unwrap_or(!script.active);
        if active {
            clear(cx)?;
            cx.touch(&format!("https://{}/", script.domain))?;
        }
        cx.store(|store| store.switch_script(&script.id, active))?;
        tend(&cx.services).await;
        Ok(Listed::of(cx, find(cx, &script.id)?))
    }
}

#[derive(Deserialize, JsonSchema)]
pub(crate) struct ScriptUnload {
    id: Slug,
}

impl Command for ScriptUnload {
    const NAME: &'static str = "script_unload";
    const SUMMARY: &'static str = "Stop a script and remove it. Its events stay.";
    const EXAMPLE: &'static str = r#"{"id": "visits"}"#;
    const EFFECT: Effect = Effect::Destroy;
    const NEEDS: Preset = Preset::Standard;
    const ERRORS: &'static [ErrorCode] = &[ErrorCode::NotFound];
    type Output = Removed;

    async fn run(self, cx: &Context) -> Result<Removed, Fault> {
        let script = find(cx, &self.id.0)?;
        cx.store(|store| store.delete_script(&script.id))?;
        tend(&cx.services).await;
        Ok(Removed { removed: script.id })
    }
}

#[derive(Deserialize, JsonSchema)]
pub(crate) struct ScriptList {
    cursor: Option<String>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Scripts {
    total: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    next_cursor: Option<String>,
    scripts: Vec<Listed>,
}

impl Command for ScriptList {
    const NAME: &'static str = "script_list";
    const SUMMARY: &'static str = "List the loaded scripts, with last run and last error.";
    const EXAMPLE: &'static str = "{}";
    const EFFECT: Effect = Effect::Read;
    const NEEDS: Preset = Preset::ReadOnly;
    type Output = Scripts;

    async fn run(self, cx: &Context) -> Result<Scripts, Fault> {
        let mut all = cx.store(|store| store.scripts())?;
        all.retain(|script| !cx.permissions.hides(&format!("https://{}/", script.domain)));
        let total = all.len();
        let listed = all.into_iter().map(|script| Listed::of(cx, script));
        let (scripts, next_cursor) = paging::page(listed, self.cursor.as_deref(), None)?;
        Ok(Scripts { total, next_cursor, scripts })
    }
}

/// Why a script that is switched on does not run, or else its latest failure.
pub(crate) fn trouble(services: &Arc<Services>, script: &Script) -> Option<String> {
    let refusal = clear(&Context::unattended(services, &script.owner)).err();
    refusal.filter(|_| script.active).map(|fault| fault.to_string()).or(script.error.clone())
}

impl Listed {
    fn of(cx: &Context, script: Script) -> Self {
        let last_error = trouble(&cx.services, &script);
        let Script { id, domain, active, owner, last_run, .. } = script;
        Self { id, domain, active, owner, last_run: last_run.map(clock::timestamp), last_error }
    }
}

impl fmt::Display for Listed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let state = if self.active { "on" } else { "off" };
        write!(f, "{} is {state} for {}, loaded by {}", self.id, self.domain, self.owner)?;
        self.last_run.iter().try_for_each(|at| write!(f, "; last run {at}"))?;
        self.last_error.iter().try_for_each(|error| write!(f, "; last error {error:?}"))
    }
}

impl fmt::Display for Scripts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}.{}", text::count(self.total, "script"), More(&self.next_cursor))?;
        self.scripts.iter().try_for_each(|script| writeln!(f, "{script}"))
    }
}
