//! Admits a command, runs it and writes the audit log.

use agentic_tabs_bridge::lock;
use agentic_tabs_planner::TabId;
use agentic_tabs_protocol::calls::Capability;
use agentic_tabs_protocol::calls::hub::Outcome;
use agentic_tabs_protocol::{Cause, ErrorCode, Fault};
use agentic_tabs_store::AuditEntry;
use serde_json::Value;

use super::{Context, Effect, Entry, Role};
use crate::activity::{Activity, Running};
use crate::address::Address;
use crate::clock::now;
use crate::matching::bare;

impl Context {
    /// Runs a command if the client may. Every command passes here, and so does every step.
    pub async fn run(&self, command: &'static Entry, args: Value) -> Result<Outcome, Fault> {
        self.check(command, &args).await?;
        let _running = (command.effect != Effect::Status).then(|| self.note_running(command));
        let outer = std::mem::replace(&mut *lock(&self.admitted_as), command.needs);
        let result = match command.effect {
            Effect::Status => (command.run)(self, args).await,
            Effect::Read => self.audited(command, &args, self.run_read(command, &args).await).await,
            _ if self.needs_approval() => self.run_with_approval(command, args).await,
            _ => self.audited(command, &args, (command.run)(self, args.clone()).await).await,
        };
        *lock(&self.admitted_as) = outer;
        result
    }

    pub(super) fn note_running(&self, command: &Entry) -> Running<'_> {
        self.client.state::<Activity>().begin(command.name, self.reporter.cancellation())
    }

    /// A read is repeated once if the browser drops under it. A change never is.
    async fn run_read(&self, command: &Entry, args: &Value) -> Result<Outcome, Fault> {
        let was_connected = !self.browsers().all().is_empty();
        match (command.run)(self, args.clone()).await {
            Err(fault) if was_connected && fault.code == ErrorCode::NotConnected => {
                (command.run)(self, args.clone()).await
            }
            result => result,
        }
    }

    /// Refuses a command that may not run now, and audits that with the sites that `args` name.
    pub async fn check(&self, command: &Entry, args: &Value) -> Result<(), Fault> {
        let Err(fault) = self.may_run(command) else { return Ok(()) };
        if command.effect != Effect::Status {
            self.note_sites_of(command, args).await;
            self.audit(command.name, Some(&fault));
        }
        Err(fault)
    }

    /// Refuses a command that may not run now.
    pub fn may_run(&self, command: &Entry) -> Result<(), Fault> {
        if command.effect != Effect::Status {
            self.refuse_if_halted()?;
        }
        if self.is_person() { Ok(()) } else { command.allowed_by(&self.permissions) }
    }

    /// Goes on as part of `command`, if that may run now. It is for the work that a command left behind.
    pub fn act_as(&self, command: &Entry) -> Result<(), Fault> {
        self.may_run(command)?;
        *lock(&self.admitted_as) = command.needs;
        Ok(())
    }

    /// Refuses a capability that the running command does not have. The browser call would be
    /// refused anyway; a command asks first so as to fail before it has changed anything.
    pub fn require(&self, capability: Capability) -> Result<(), Fault> {
        if let Some(error) = &self.broken_settings {
            return Err(error.clone().into());
        }
        if self.is_person() {
            return Ok(());
        }
        self.permissions.check_capability(capability, *lock(&self.admitted_as))
    }

    /// Fails while the settings are broken or every browser is paused.
    fn refuse_if_halted(&self) -> Result<(), Fault> {
        match &self.broken_settings {
            Some(error) => Err(error.clone().into()),
            None => self.browsers().refuse_if_all_paused(),
        }
    }

    /// Fails if the person has changed the client's permissions since the call came, so that a long
    /// batch does not go on under the old ones.
    pub fn stop_if_permissions_changed(&self) -> Result<(), Fault> {
        if self.is_person() || self.broken_settings.is_some() {
            return Ok(());
        }
        if self.engine.settings()?.permissions(&self.client.name) == self.permissions {
            return Ok(());
        }
        let text =
            "The person has changed this client's permissions meanwhile. Send the rest again.";
        Err(ErrorCode::Denied.fault(text))
    }

    pub(super) async fn audited(
        &self,
        command: &Entry,
        args: &Value,
        result: Result<Outcome, Fault>,
    ) -> Result<Outcome, Fault> {
        let fault = result.as_ref().err();
        let is_refused = matches!(
            fault.and_then(|fault| fault.cause),
            Some(Cause::Policy | Cause::Declined | Cause::AwaitingApproval)
        );
        if is_refused && lock(&self.sites).is_empty() {
            // The step that was refused has its own line, which says more.
            if command.role == Role::Runs {
                return result;
            }
            self.note_sites_of(command, args).await;
        }
        self.audit(command.name, fault);
        result
    }

    /// Adds a line to the audit log, with the sites that were authorized since the last.
    pub fn audit(&self, command: &str, fault: Option<&Fault>) {
        let outcome = match fault {
            None => "ok".to_owned(),
            Some(Fault { cause: Some(Cause::Declined), .. }) => "declined".to_owned(),
            Some(fault) => fault.code.to_string(),
        };
        let entry = AuditEntry {
            at: now(),
            client: self.client.name.clone(),
            command: command.to_owned(),
            sites: std::mem::take(&mut *lock(&self.sites)).into_iter().collect(),
            outcome,
        };
        if let Err(error) = self.store(|store| store.audit(&entry)) {
            tracing::warn!(%error, "the audit log is not being written");
        }
    }

    /// A refused command never got to say which sites it meant, so its arguments must.
    async fn note_sites_of(&self, command: &Entry, args: &Value) {
        let values_of = |names: &'static [&str]| {
            let given = args.as_object().into_iter().flatten();
            let given = given.filter(|(key, _)| names.contains(&&*bare(key)));
            given.flat_map(|(_, it)| it.as_array().map_or(std::slice::from_ref(it), Vec::as_slice))
        };
        let addresses = values_of(&["url", "domain", "origin"]).filter_map(Value::as_str);
        for address in addresses.filter_map(|text| Address::try_from(text.to_owned()).ok()) {
            drop(self.authorize_site(&address.url()));
        }

        let id_of = |value: &Value| value.as_u64().or_else(|| value.as_str()?.parse().ok());
        let ids = values_of(&["tabid", "tabids"]).filter_map(|id| id_of(id)?.try_into().ok());
        let mut tabs: Vec<TabId> = ids.filter(|id| *id != 0).map(TabId).collect();
        if tabs.is_empty() && command.parameters().any(|(name, _)| name == "tabId") {
            tabs.extend(self.engine.claims.current(&self.client));
        }
        for browser in self.browsers().all() {
            if tabs.iter().any(|tab| browser.knows(*tab))
                && let Ok(snapshot) = browser.snapshot().await
            {
                let named = snapshot.tabs().filter(|tab| tabs.contains(&tab.id));
                named.for_each(|tab| drop(self.authorize_site(&tab.url)));
            }
        }
    }
}
