//! `script_load`, `script_unload`, `script_toggle` and `script_list`

mod emit;
mod reconcile;
mod run;

use std::fmt;
use std::sync::Arc;

use agentic_tabs_engine::paging::{self, More};
use agentic_tabs_engine::{
    Arguments, Capability, Command, Context, Effect, Engine, Entry, Preset, clock, input, text,
};
use agentic_tabs_protocol::{ErrorCode, Fault};
use agentic_tabs_store::Script;
pub use reconcile::handle_event;
pub(crate) use reconcile::{is_reconciling, reconcile};
pub(crate) use run::ScriptRun;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::code::{check_code, check_syntax};
use crate::slug::{Removed, Slug, switched_off};

const MAX_SCRIPTS: usize = 100;

/// A script runs only while its owner could still load it.
fn authorize(cx: &Context) -> Result<(), Fault> {
    cx.act_as(Entry::of::<ScriptLoad>())
}

/// The person's switch, which no policy binds. While they keep a script off, no agent can start it.
pub async fn switch_script(engine: &Arc<Engine>, id: &str, on: bool) -> Result<(), Fault> {
    let exists = engine.store(|store| store.switch_script(id, on, true))?;
    reconcile(engine).await?;
    if exists { Ok(()) } else { Err(no_such_script(id)) }
}

fn refuse_if_stopped(script: &Script) -> Result<(), Fault> {
    if script.stopped_by_person { Err(switched_off(&script.id)) } else { Ok(()) }
}

fn find(cx: &Context, id: &str) -> Result<Script, Fault> {
    let scripts = cx.store(|store| store.scripts())?;
    let found = scripts.into_iter().find(|script| script.id.eq_ignore_ascii_case(id));
    found.ok_or_else(|| no_such_script(id))
}

fn no_such_script(id: &str) -> Fault {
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
    const USES: &'static [Capability] = &[Capability::RunCode, Capability::Read];
    type Output = Listed;

    fn normalize(args: &mut Arguments) {
        args.flatten("script");
    }

    fn validate(&self) -> Result<(), Fault> {
        input::domain(&self.domain).and(check_code(&self.code))
    }

    async fn run(self, cx: &Context) -> Result<Listed, Fault> {
        let (Slug(id), domain) = (self.id, input::domain(&self.domain)?.to_string());
        cx.authorize_site(&format!("https://{domain}/"))?;
        check_syntax(cx, &self.code).await?;
        let scripts = cx.store(|store| store.scripts())?;
        for stopped in scripts.iter().filter(|script| script.stopped_by_person) {
            // Under another name, it would still be the script that the person switched off.
            let code = cx.store(|store| store.script_code(stopped.version))?;
            if stopped.id.eq_ignore_ascii_case(&id)
                || (stopped.domain == domain && code.trim() == self.code.trim())
            {
                return Err(switched_off(&stopped.id));
            }
        }
        if scripts.iter().filter(|other| !other.id.eq_ignore_ascii_case(&id)).count() >= MAX_SCRIPTS
        {
            let text = format!("There are {MAX_SCRIPTS} scripts already. Unload one first.");
            return Err(ErrorCode::LimitExceeded.fault(text));
        }
        let (owner, active) = (cx.client.name.clone(), self.active.unwrap_or(true));
        let script = Script { id, owner, domain, active, ..Script::default() };
        cx.store(|store| store.put_script(&script, &self.code))?;
        reconcile(&cx.engine).await?;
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
            refuse_if_stopped(&script)?;
            authorize(cx)?;
            cx.authorize_site(&format!("https://{}/", script.domain))?;
        }
        cx.store(|store| store.switch_script(&script.id, active, script.stopped_by_person))?;
        reconcile(&cx.engine).await?;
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
    const IDEMPOTENT: bool = true;
    type Output = Removed;

    async fn run(self, cx: &Context) -> Result<Removed, Fault> {
        let script = find(cx, &self.id.0)?;
        refuse_if_stopped(&script)?;
        cx.store(|store| store.delete_script(&script.id))?;
        reconcile(&cx.engine).await?;
        Ok(Removed::new(cx, script.id))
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
pub fn last_error(engine: &Arc<Engine>, script: &Script) -> Option<String> {
    let refusal = authorize(&Context::unattended(engine, &script.owner)).err();
    refusal.filter(|_| script.active).map(|fault| fault.to_string()).or(script.error.clone())
}

impl Listed {
    fn of(cx: &Context, script: Script) -> Self {
        let last_error = last_error(&cx.engine, &script);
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
