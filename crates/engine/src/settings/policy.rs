//! Who may run which command, with which effects, on which sites.

use std::fmt;

use agentic_tabs_planner::{Domain, site_of};
use agentic_tabs_protocol::calls::Capability;
use agentic_tabs_protocol::calls::page::Sites;
use agentic_tabs_protocol::{Cause, ErrorCode, Fault};
use serde::{Deserialize, Serialize};
use toml::Spanned;

use super::own_pages::is_own_page;

/// A level of trust. Each allows all that the one before it does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Preset {
    /// Listing and reading.
    ReadOnly,
    /// Also planning, applying, closing, stashing and undoing.
    Organize,
    /// Also page actions, memory, search, and monitors without scripts.
    #[default]
    Standard,
    /// Also running code in pages and typing into secret fields.
    Full,
}

/// The `[policy]` table, or one client's.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Policy {
    pub preset: Option<Preset>,
    pub require_approval: bool,
    allow: Vec<CommandName>,
    deny: Vec<CommandName>,
    allow_sites: Vec<Domain>,
    deny_sites: Vec<Domain>,
    hide_denied_sites: bool,
    /// The client whose table this is.
    #[serde(skip)]
    client: Option<String>,
}

impl Policy {
    /// Whether its `allow` list names `command`.
    pub fn allows(&self, command: &str) -> bool {
        self.allow.iter().any(|listed| listed.get_ref() == command)
    }

    fn denies(&self, command: &str) -> bool {
        self.deny.iter().any(|listed| listed.get_ref() == command)
    }

    pub(super) fn command_names(&mut self) -> impl Iterator<Item = &mut CommandName> {
        self.allow.iter_mut().chain(&mut self.deny)
    }
}

/// With its place in the file, for the error if there is no such command.
type CommandName = Spanned<String>;

/// The least preset that holds a capability, and the command that stands for it in the lists.
fn rule_for(capability: Capability) -> (Preset, Option<&'static str>) {
    match capability {
        Capability::Read => (Preset::ReadOnly, Some("read")),
        Capability::Close => (Preset::Organize, Some("close_tabs")),
        Capability::Discard => (Preset::Organize, None),
        Capability::Open => (Preset::Standard, Some("open_tab")),
        Capability::Drive => (Preset::Standard, None),
        Capability::RunCode => (Preset::Full, Some("eval")),
    }
}

/// What one client may do. Its own preset replaces the general one; any denial stands.
#[derive(Clone, Debug, PartialEq)]
pub struct Permissions(Vec<Policy>);

impl Permissions {
    pub(super) fn new<'a>(
        general: &Policy,
        own: impl Iterator<Item = (&'a String, &'a Policy)>,
    ) -> Self {
        let own = own.map(|(name, policy)| Policy { client: Some(name.clone()), ..policy.clone() });
        Self([general.clone()].into_iter().chain(own).collect())
    }

    /// The client's level of trust.
    pub fn preset(&self) -> Preset {
        self.0.iter().rev().find_map(|policy| policy.preset).unwrap_or_default()
    }

    /// The tables whose `allow` counts. A client with a preset of its own inherits no exception.
    fn grants(&self) -> &[Policy] {
        &self.0[self.0.iter().rposition(|policy| policy.preset.is_some()).unwrap_or(0)..]
    }

    /// Whether applying and closing wait for the person.
    pub(crate) fn needs_approval(&self) -> bool {
        self.0.iter().any(|policy| policy.require_approval)
    }

    fn is_granted(&self, command: &str) -> bool {
        self.grants().iter().any(|policy| policy.allows(command))
    }

    /// Refuses the command `name`, which `needs` a preset, if the client may not run it.
    pub(crate) fn check_command(&self, name: &str, needs: Preset) -> Result<(), Fault> {
        let denier = self.0.iter().find(|policy| policy.denies(name));
        let why = if denier.is_some() {
            format!("{name} is on the deny list")
        } else if needs <= self.preset() || self.is_granted(name) {
            return Ok(());
        } else {
            format!("{name} needs the {needs} preset, and this client has {}", self.preset())
        };
        Err(denied(&why, &format!("allow {name}"), denier.or(self.0.last())))
    }

    /// Refuses a capability that the client lacks in a command that needs the preset `within`.
    /// Leave to run that command includes what its preset holds, and nothing beyond.
    pub(crate) fn check_capability(
        &self,
        capability: Capability,
        within: Preset,
    ) -> Result<(), Fault> {
        let (needs, command) = rule_for(capability);
        if let Some(command) = command
            && let Some(denier) = self.0.iter().find(|policy| policy.denies(command))
        {
            let why =
                format!("{command} is on the deny list, which forbids {capability} by any command");
            return Err(denied(&why, &format!("allow {command}"), Some(denier)));
        }
        if needs <= self.preset().max(within) || command.is_some_and(|name| self.is_granted(name)) {
            return Ok(());
        }
        let why = format!(
            "The {needs} preset is needed for {capability}, and this client has {}",
            self.preset()
        );
        let remedy = command.map_or(format!("preset {needs}"), |name| format!("allow {name}"));
        Err(denied(&why, &remedy, self.0.last()))
    }

    /// Whether the page at `url` may be read and driven.
    pub fn allows_site(&self, url: &str) -> bool {
        !is_own_page(url) && self.denier_of(url).is_none()
    }

    fn denier_of(&self, url: &str) -> Option<&Policy> {
        let url = inner_url(url);
        let blank = matches!(url, "" | "about:blank" | "about:srcdoc");
        self.0.iter().find(|policy| {
            let on = |sites: &[Domain]| sites.iter().any(|site| site.covers(url));
            on(&policy.deny_sites)
                || !(policy.allow_sites.is_empty() || blank || on(&policy.allow_sites))
        })
    }

    /// The site rules, for the extension to apply to frames and redirects.
    pub fn sites(&self) -> Vec<Sites> {
        let names = |sites: &[Domain]| sites.iter().map(Domain::to_string).collect();
        let rules = |policy: &Policy| Sites {
            allow: names(&policy.allow_sites),
            deny: names(&policy.deny_sites),
        };
        self.0.iter().map(rules).collect()
    }

    /// Refuses a page that may not be read or driven.
    pub fn check_site(&self, url: &str) -> Result<(), Fault> {
        if is_own_page(url) {
            return Err(ErrorCode::PageProtected
                .fault("That page of Agentic Tabs is for the person alone. Use another tab."));
        }
        let Some(denier) = self.denier_of(url) else { return Ok(()) };
        let site = site_of(inner_url(url)).filter(|_| !self.hides(url));
        let why = format!("{} is denied to agents", site.as_deref().unwrap_or("That site"));
        Err(denied(
            &why,
            &format!("allow-site {}", site.as_deref().unwrap_or("SITE")),
            Some(denier),
        ))
    }

    /// Whether the page at `url` is left out of listings.
    pub fn hides(&self, url: &str) -> bool {
        is_own_page(url) || (self.hides_sites() && !self.allows_site(url))
    }

    /// Whether denied sites are left out of listings.
    pub fn hides_sites(&self) -> bool {
        self.0.iter().any(|policy| policy.hide_denied_sites)
    }
}

/// These schemes show the content of the URL that they wrap.
fn inner_url(url: &str) -> &str {
    let inner =
        ["view-source:", "blob:", "filesystem:"].iter().find_map(|scheme| url.strip_prefix(scheme));
    inner.unwrap_or(url)
}

fn denied(why: &str, remedy: &str, table: Option<&Policy>) -> Fault {
    let client =
        table.and_then(|table| table.client.as_ref()).map(|name| format!(" --client {name:?}"));
    let remedy = format!("{remedy}{}", client.unwrap_or_default());
    ErrorCode::Denied.fault(format!(
        "{why}. A retry will not help. The person can allow it with `agentic-tabs policy {remedy}`."
    )).because(Cause::Policy)
}

impl fmt::Display for Preset {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

impl fmt::Display for Policy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let commands = |list: &[CommandName]| {
            list.iter().map(|name| name.get_ref().as_str()).collect::<Vec<_>>().join(", ")
        };
        let sites =
            |list: &[Domain]| list.iter().map(Domain::to_string).collect::<Vec<_>>().join(", ");
        let parts = [
            ("preset", self.preset.map(|preset| preset.to_string()).unwrap_or_default()),
            (
                "apply and close",
                if self.require_approval { "need approval" } else { "" }.to_owned(),
            ),
            ("allow", commands(&self.allow)),
            ("deny", commands(&self.deny)),
            ("only sites", sites(&self.allow_sites)),
            ("deny sites", sites(&self.deny_sites)),
            ("denied sites are", if self.hide_denied_sites { "hidden" } else { "" }.to_owned()),
        ];
        let rules: Vec<String> = parts
            .iter()
            .filter(|part| !part.1.is_empty())
            .map(|(rule, value)| format!("{rule} {value}"))
            .collect();
        f.write_str(&if rules.is_empty() { "the defaults".to_owned() } else { rules.join("; ") })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_url_is_judged_as_in_the_extension() {
        let mut vectors: serde_json::Value =
            serde_json::from_str(include_str!("../../../protocol/vectors/site-rules.json"))
                .unwrap();
        let cases: Vec<(Vec<Domain>, Vec<Domain>, String, bool)> =
            serde_json::from_value(vectors["cases"].take()).unwrap();
        for (allow_sites, deny_sites, url, is_allowed) in cases {
            let permissions =
                Permissions(vec![Policy { allow_sites, deny_sites, ..Policy::default() }]);
            assert_eq!(permissions.allows_site(&url), is_allowed, "{url}");
        }
    }
}
