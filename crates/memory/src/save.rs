//! `map_save`

use std::fmt;

use agentic_tabs_engine::clock::now;
use agentic_tabs_engine::{
    Arguments, Catalog, Command, Context, Effect, Origin, Preset, Which, invalid, matching, text,
};
use agentic_tabs_pages::{self as pages, RawStep, StepLog, target_of};
use agentic_tabs_protocol::calls::page::Target;
use agentic_tabs_protocol::{ErrorCode, Fault};
use agentic_tabs_store::{App, MapEntry};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use crate::entry::{Kind, Note, Payload};
use crate::flow::{self, Definition, Params, Recording, Signature};
use crate::names::{MAX_NAME_CHARS, line, same};
use crate::route;
use crate::secrets;
use crate::site::{Site, SiteArgs, key_from};

const MAX_APPS: usize = 20;
const MAX_ENTRIES: usize = 1000;
const MAX_FLOWS: usize = 200;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct MapSave {
    /// A flow's name. Without steps, it saves those that you just ran
    name: Option<String>,
    description: Option<String>,
    /// Values in those steps to turn into parameters: {"QUERY": "red shoes"}
    params: Option<Params>,
    /// How many of them. Default: all in this tab since the last flow was saved
    last: Option<usize>,
    /// As for do, with placeholders such as <QUERY>
    steps: Option<Vec<RawStep>>,
    /// What must be true at the end, as wait_for takes it: {"text": "Saved"}
    expect: Option<Map<String, Value>>,
    /// Other origins that the steps act on
    #[serde(default)]
    origins: Vec<Origin>,
    /// Several written flows at once
    #[serde(default)]
    flows: Vec<Definition>,
    /// For an entry, with purpose and payload
    kind: Option<Kind>,
    purpose: Option<String>,
    /// selector: target, note?. flow: note. gotcha: note, workaround?
    payload: Option<Payload>,
    /// Such as /orders/:id or /*. Default: from the URL
    pattern: Option<String>,
    url: Option<String>,
    #[serde(flatten)]
    site_args: SiteArgs,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Saved {
    origin: Origin,
    app_key: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    entry_id: Option<i64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pattern: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    flow: Option<Signature>,
    /// Those that were given as flows.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    flows: Vec<Signature>,
    /// Where each value became a parameter.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    placed: Vec<String>,
}

impl Command for MapSave {
    const NAME: &'static str = "map_save";
    const SUMMARY: &'static str = "Save the steps that you just ran as a flow, or a selector, note or gotcha, for all agents. \
        Refs become durable locators; secrets become parameters.";
    const EXAMPLE: &'static str = r#"{"name": "subscribe", "steps": [{"do": "type", "target": "Email", "value": "<EMAIL>"}, {"do": "click", "target": "Save"}]}"#;
    const EFFECT: Effect = Effect::Change;
    const NEEDS: Preset = Preset::Standard;
    const MAIN: Option<&'static str> = Some("name");
    const ERRORS: &'static [ErrorCode] =
        &[ErrorCode::Ambiguous, ErrorCode::SecretField, ErrorCode::LimitExceeded];
    type Output = Saved;

    fn normalize(args: &mut Arguments) {
        args.rename("urlPattern", "pattern");
    }

    fn example_for(args: &Value) -> &'static str {
        let is_entry = ["kind", "purpose", "payload"].iter().any(|key| !args[key].is_null());
        match args["kind"].as_str().map(matching::bare).as_deref() {
            _ if !is_entry => Self::EXAMPLE,
            Some("selector") => {
                r#"{"kind": "selector", "purpose": "search", "payload": {"target": "css=#q"}}"#
            }
            Some("flow") => {
                r#"{"kind": "flow", "purpose": "refund", "payload": {"note": "Start from the order"}}"#
            }
            _ => r#"{"kind": "gotcha", "purpose": "saving", "payload": {"note": "Save is slow"}}"#,
        }
    }

    fn validate_with(&self, catalog: &Catalog) -> Result<(), Fault> {
        let of_entry = [self.kind.is_some(), self.purpose.is_some(), self.payload.is_some()];
        let records = self.params.is_some() || self.last.is_some();
        let ending = self.ending(catalog)?;
        let of_flow =
            records || self.steps.is_some() || self.description.is_some() || ending.is_some();
        for (at, flow) in self.flows.iter().enumerate() {
            let within = |fault: Fault| Fault {
                message: format!("flows[{at}]: {}", fault.message),
                ..fault
            };
            flow::check(catalog, &flow.steps).map_err(within)?;
            let mut earlier = self.name.iter().chain(self.flows[..at].iter().map(|it| &it.name));
            if earlier.any(|name| same(name, &flow.name)) {
                return Err(within(invalid("An earlier flow has the same name.")));
            }
        }
        match self.name {
            None if of_entry == [false; 3] && !of_flow && !self.flows.is_empty() => Ok(()),
            Some(_) if records && self.steps.is_some() => Err(invalid(
                "params and last are for the steps that you just ran. In steps, write <NAME>.",
            )),
            Some(_) if of_entry == [false; 3] && self.pattern.is_none() => {
                self.steps.as_deref().map_or(Ok(()), |steps| flow::check(catalog, steps).map(drop))
            }
            None if of_entry == [true; 3] && !of_flow => Ok(()),
            _ => {
                Err(invalid("Pass either a flow's name, or an entry's kind, purpose and payload."))
            }
        }
    }

    async fn run(mut self, cx: &Context) -> Result<Saved, Fault> {
        let mut app = App::default();
        let mut written = Vec::new();
        for mut definition in std::mem::take(&mut self.flows) {
            secrets::refuse_secrets(cx, definition.description.as_deref())?;
            let Recording { steps, origins, .. } = Recording::written(cx, &definition.steps)?;
            if self.name.is_none() {
                self.default_to(origins.first());
            }
            definition.origins.extend(origins);
            written.push(Definition { steps, ..definition });
        }
        let (site, signature, placed) = match self.name.take() {
            Some(name) => {
                let (site, definition, placed) = self.flow(cx, name).await?;
                secrets::refuse_secrets(cx, definition.description.as_deref())?;
                let flow = definition.checked(cx.catalog(), Some(now()))?;
                let signature = cx.store(|_| Signature::of(&flow))?;
                app.flows.push(flow);
                (site, Some(signature), placed)
            }
            None => {
                let site = self.site_args.site(cx, self.url.as_deref()).await?;
                if self.kind.is_some() {
                    app.entries.push(self.entry(cx, &site).await?);
                }
                (site, None, Vec::new())
            }
        };
        let mut flows = Vec::new();
        for mut definition in written {
            definition.origins.retain(|origin| *origin != site.origin);
            let flow = definition.checked(cx.catalog(), Some(now()))?;
            flows.push(cx.store(|_| Signature::of(&flow))?);
            app.flows.push(flow);
        }
        app.origin = site.origin.to_string();
        app.key = self.key(cx, &site).await?;
        check_room(&cx.store(|store| store.apps(Some(&app.origin)))?, &app)?;
        let saved = cx.store(|store| store.save_app(&app, self.site_args.app_key.is_none()))?;
        if signature.is_some() {
            StepLog::of(cx).unsaved = 0;
        }
        Ok(Saved {
            origin: site.origin,
            app_key: saved.key,
            entry_id: saved.entries.first().map(|id| id.0),
            pattern: app.entries.pop().map(|entry| entry.pattern),
            flow: signature,
            flows,
            placed,
        })
    }
}

impl MapSave {
    /// `expect`, as the step that ends the flow.
    fn ending(&self, catalog: &Catalog) -> Result<Option<RawStep>, Fault> {
        let Some(mut wait) = self.expect.clone().filter(|expect| !expect.is_empty()) else {
            return Ok(None);
        };
        wait.insert("do".into(), "wait_for".into());
        let mut checked = flow::check(catalog, &[RawStep(wait)]).map_err(|fault| {
            let message = format!("expect is taken as a wait_for step. {}", fault.message);
            Fault { message, ..fault }
        })?;
        Ok(checked.pop())
    }

    async fn flow(
        &mut self,
        cx: &Context,
        name: String,
    ) -> Result<(Site, Definition, Vec<String>), Fault> {
        let (ending, params) = (self.ending(cx.catalog())?, self.params.take().unwrap_or_default());
        let Recording { steps, mut origins, placed } = match self.steps.take() {
            Some(mut steps) => {
                steps.extend(ending);
                Recording::written(cx, &steps)?
            }
            None => Recording::of_log(cx, self.last, &params, ending)?,
        };
        self.default_to(origins.first());
        let site = self.site_args.site(cx, self.url.as_deref()).await?;
        origins.append(&mut self.origins);
        origins.retain(|origin| *origin != site.origin);
        Ok((
            site,
            Definition { name, description: self.description.take(), origins, steps },
            placed,
        ))
    }

    /// The steps know best where they belong; the tab may have moved on since.
    fn default_to(&mut self, origin: Option<&Origin>) {
        if let (None, None, Some(origin)) = (&self.site_args.origin, &self.url, origin) {
            (self.site_args.origin, self.site_args.tab_id) = (Some(origin.clone().into()), None);
        }
    }

    async fn entry(&mut self, cx: &Context, site: &Site) -> Result<MapEntry, Fault> {
        let (purpose, mut payload) =
            (self.purpose.take().unwrap_or_default(), self.payload.take().unwrap_or_default());
        if let Some(Target::Ref { number }) = target_of(&json!(payload.target)) {
            let locator = pages::recall_ref(cx, self.site_args.tab_id, number).await?;
            payload.target = Some(json!(locator).to_string());
        }
        secrets::refuse_secrets(cx, payload.texts().chain([purpose.as_str()]))?;
        let derived = || site.url.as_deref().map_or(route::EVERY_ROUTE.into(), route::pattern_of);
        let pattern = self.pattern.take().unwrap_or_else(derived);
        let kind = self.kind.unwrap_or(Kind::Gotcha);
        Note { pattern, kind, purpose, payload }.checked(Some(now()))
    }

    async fn key(&self, cx: &Context, site: &Site) -> Result<String, Fault> {
        if let Some(key) = &self.site_args.app_key {
            return line("appKey", key, MAX_NAME_CHARS);
        }
        let apps = site.apps(cx)?;
        if let [only] = apps.as_slice() {
            return Ok(only.key.clone());
        }
        let derived = self.title(cx, site).await.as_deref().and_then(key_from);
        let derived = derived.unwrap_or_else(|| text::shorten(site.origin.host(), MAX_NAME_CHARS));
        match apps.is_empty() || apps.iter().any(|app| same(&app.key, &derived)) {
            true => Ok(derived),
            false => Err(site.several(&apps)),
        }
    }

    /// The title of the client's tab, if that is on the site.
    async fn title(&self, cx: &Context, site: &Site) -> Option<String> {
        let id = self.site_args.tab_id.or(cx.engine.claims.current(&cx.client))?;
        let browser = cx.browsers().one(Which { tabs: &[id], ..Which::default() }).await.ok()?;
        let tabs =
            browser.snapshot().await.ok()?.windows.into_iter().flat_map(|window| window.tabs);
        let mut tabs = tabs.filter(|tab| Origin::of(&tab.url).as_ref() == Some(&site.origin));
        tabs.find(|tab| tab.id == id).map(|tab| tab.title)
    }
}

pub(crate) fn is_same_entry(a: &MapEntry, b: &MapEntry) -> bool {
    a.pattern == b.pattern && a.kind == b.kind && same(&a.purpose, &b.purpose)
}

/// Refuses `new` if the apps that its origin has cannot take it in.
pub(crate) fn check_room(apps: &[App], new: &App) -> Result<(), Fault> {
    let empty = App::default();
    let known = apps.iter().find(|app| same(&app.key, &new.key));
    let App { entries, flows, .. } = known.unwrap_or(&empty);
    let new_entries = new.entries.iter().filter(|a| !entries.iter().any(|b| is_same_entry(a, b)));
    let new_flows = new.flows.iter().filter(|a| !flows.iter().any(|b| same(&a.name, &b.name)));
    let counts = [
        (apps.len() + usize::from(known.is_none()), MAX_APPS, "An origin", "apps"),
        (entries.len() + new_entries.count(), MAX_ENTRIES, "An app", "entries"),
        (flows.len() + new_flows.count(), MAX_FLOWS, "An app", "flows"),
    ];
    match counts.into_iter().find(|(count, most, ..)| count > most) {
        Some((_, most, holder, things)) => Err(ErrorCode::LimitExceeded
            .fault(format!("{holder} holds up to {most} {things}. Nothing changed. Forget some."))),
        None => Ok(()),
    }
}

impl fmt::Display for Saved {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Saved in app {:?} of {}: ", self.app_key, self.origin)?;
        for flow in self.flow.iter().chain(&self.flows) {
            write!(f, "{flow}, {}. ", text::count(flow.step_count, "step"))?;
        }
        if !self.placed.is_empty() {
            write!(f, "{}.", text::some_of(&self.placed, 20, "; "))?;
        }
        let entry = self.entry_id.zip(self.pattern.as_ref());
        entry.iter().try_for_each(|(id, pattern)| write!(f, "entry {id}, for {pattern}."))
    }
}
