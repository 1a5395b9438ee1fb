//! Edits `config.toml` for the command line and the dashboard, keeping its comments.

use agentic_tabs_commands::CATALOG;
use agentic_tabs_engine::settings::Settings;
use agentic_tabs_protocol::calls::dashboard::Configure;
use agentic_tabs_protocol::{ErrorCode, Fault};
use agentic_tabs_watch::adapters::Adapters;
use toml_edit::{DocumentMut, Item, Key, Table, TableLike, Value};

use crate::{Home, HomeError};

/// What a new settings file holds.
pub const NEW_CONFIG: &str = include_str!("config.toml");

impl Home {
    /// Changes the table at `keys`. A file that is or would be broken is left as it was.
    pub fn edit_config<E: From<Fault>>(
        &self,
        keys: &[&str],
        change: impl FnOnce(&mut dyn TableLike) -> Result<(), E>,
    ) -> Result<Settings, E> {
        let path = self.config();
        Settings::load(&path, &CATALOG).map_err(Fault::from)?;
        let text = match path.exists() {
            true => std::fs::read_to_string(&path).map_err(HomeError::at(&path)),
            false => Ok(NEW_CONFIG.to_owned()),
        };
        let text = text.map_err(Fault::from)?;
        // A new table goes last, or the comments after it would seem to be its own. Where the table
        // exists, or its parent is written inline, the header does not parse.
        let header: Vec<String> = keys.iter().map(|&key| Key::new(key).to_string()).collect();
        let extended = format!("{}\n\n[{}]\n", text.trim_end(), header.join("."));
        let document = extended.parse().or_else(|_| text.parse());
        let mut document: DocumentMut = document.map_err(refused)?;
        change(table(&mut document, keys).ok_or_else(|| refused("its shape is unexpected"))?)?;
        let mut edited = document.to_string();
        if text.contains("\r\n") {
            edited = edited.replace("\r\n", "\n").replace('\n', "\r\n");
        }
        let settings = Settings::parse(&edited, &path, &CATALOG).map_err(refused)?;
        Self::write_file(&path, edited.as_bytes()).map_err(Fault::from)?;
        Ok(settings)
    }

    /// Switches a site adapter on, if its file is sound, or off. No command leads here.
    pub fn switch_adapter(&self, name: &str, on: bool) -> Result<(), Fault> {
        let change = |table: &mut dyn TableLike| {
            if on || !table.contains_key(name) {
                Adapters::beside(&self.config()).describe(name)?;
            }
            set_value(table, name, on.into());
            Ok(())
        };
        self.edit_config(&["adapters"], change).map(drop)
    }

    /// Turns saved sessions on or off. No command leads here.
    pub fn switch_sessions(&self, on: bool) -> Result<Settings, Fault> {
        self.edit_config(&["sessions"], |table| {
            set_value(table, "record", on.into());
            Ok(())
        })
    }

    pub(crate) fn configure(&self, change: Configure) -> Result<(), Fault> {
        let (table, key, value) = match &change {
            Configure::Preset { name } => ("policy", "preset", name.into()),
            Configure::Approval { required } => ("policy", "require_approval", (*required).into()),
            Configure::AutoFile { on } => ("organize", "auto_file", (*on).into()),
            Configure::Sessions { on } => return self.switch_sessions(*on).map(drop),
            Configure::Adapter { name, on } => return self.switch_adapter(name, *on),
            Configure::DropException { client, command } => {
                return self.drop_exception(client.as_deref(), command);
            }
        };
        let change = |table: &mut dyn TableLike| {
            set_value(table, key, value);
            Ok(())
        };
        self.edit_config(&[table], change).map(drop)
    }

    fn drop_exception(&self, client: Option<&str>, command: &str) -> Result<(), Fault> {
        let name_of = |written: &str| CATALOG.find(written).ok().map(|entry| entry.name);
        let change = |table: &mut dyn TableLike| {
            if let Some(allow) = table.get_mut("allow").and_then(Item::as_array_mut) {
                allow.retain(|listed| listed.as_str().and_then(name_of) != Some(command));
            }
            Ok(())
        };
        let keys = client.map_or(vec!["policy"], |client| vec!["clients", client]);
        self.edit_config(&keys, change).map(drop)
    }
}

/// A change as the audit log has it.
pub(crate) fn describe(change: &Configure) -> String {
    let state = |on: &bool| if *on { "on" } else { "off" };
    match change {
        Configure::Preset { name } => format!("set preset {name}"),
        Configure::Approval { required } => format!("set approval {}", state(required)),
        Configure::AutoFile { on } => format!("set automatic filing {}", state(on)),
        Configure::Sessions { on } => format!("set sessions {}", state(on)),
        Configure::Adapter { name, on } => format!("set adapter {name} {}", state(on)),
        Configure::DropException { client, command } => {
            format!("drop exception {command} for {}", client.as_deref().unwrap_or("all agents"))
        }
    }
}

/// Sets a key, and keeps the comment beside it.
pub fn set_value(table: &mut dyn TableLike, key: &str, mut value: Value) {
    match table.get_mut(key).and_then(Item::as_value_mut) {
        Some(old) => {
            *value.decor_mut() = old.decor().clone();
            *old = value;
        }
        None => drop(table.insert(key, value.into())),
    }
}

fn table<'a>(document: &'a mut DocumentMut, keys: &[&str]) -> Option<&'a mut dyn TableLike> {
    keys.iter().try_fold(document.as_table_mut() as &mut dyn TableLike, |parent, key| {
        let mut new = Table::new();
        new.set_implicit(true);
        parent.entry(key).or_insert(Item::Table(new)).as_table_like_mut()
    })
}

fn refused(why: impl std::fmt::Display) -> Fault {
    ErrorCode::InvalidArgument.fault(format!("The settings were not changed: {why}."))
}
