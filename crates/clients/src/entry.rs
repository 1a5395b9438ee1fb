//! A server, and how each client spells it.

use std::path::{Path, PathBuf};

use serde_json::{Map, Value, json};

use crate::Error;

/// Some clients refuse an entry that mixes the keys of two transports.
const STDIO_KEYS: [&str; 7] =
    ["command", "args", "env", "environment", "env_vars", "envFile", "cwd"];
const URL_KEYS: [&str; 3] = ["url", "httpUrl", "serverUrl"];
const AUTH_KEYS: [&str; 4] =
    ["bearer_token_env_var", "bearerTokenEnvVar", "env_http_headers", "oauth"];

pub(crate) type Entry = Map<String, Value>;

/// How a client reaches Agentic Tabs.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Server {
    /// The client starts a program.
    Stdio {
        /// The program. Give its full path, since desktop clients have a short `PATH`.
        command: PathBuf,
        /// Its arguments.
        args: Vec<String>,
        /// Its environment variables, as names and values.
        env: Vec<(String, String)>,
    },
    /// The client connects to a running server.
    Http {
        /// The MCP endpoint.
        url: String,
        /// The bearer key, unless the server asks for none.
        key: Option<String>,
    },
}

/// The ways in which clients' entries differ.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Dialect {
    pub(crate) stdio_type: Option<&'static str>,
    pub(crate) http_type: Option<&'static str>,
    /// `None` when the client's file cannot describe an HTTP server.
    pub(crate) url_key: Option<&'static str>,
    pub(crate) headers_key: &'static str,
    pub(crate) env_key: &'static str,
    pub(crate) env: Env,
    /// `command` is a list of the program and its arguments.
    pub(crate) command_holds_args: bool,
    /// The entry says which tools the client may offer.
    pub(crate) lists_tools: bool,
}

/// How an entry gives environment variables.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Env {
    Values,
    /// As `{"env": "NAME"}`, passed on from the client's own environment.
    References,
}

impl Dialect {
    /// Points `entry` at `server`. What the person added, such as a timeout, a list of allowed
    /// tools or a variable, stays.
    pub(crate) fn write(
        &self,
        mut entry: Entry,
        server: &Server,
        client: &'static str,
    ) -> Result<Entry, Error> {
        // Cline's command line nests the connection, and that form would win over the flat one.
        if let Some(Value::Object(nested)) = entry.shift_remove("transport") {
            entry.extend(nested);
        }
        let kind =
            if matches!(server, Server::Stdio { .. }) { self.stdio_type } else { self.http_type };
        put(&mut entry, "type", kind.map(Value::from));
        match server {
            Server::Stdio { command, args, env } => {
                remove(&mut entry, URL_KEYS.into_iter().chain(AUTH_KEYS).chain([self.headers_key]));
                self.write_command(&mut entry, command, args)?;
                self.write_env(&mut entry, env);
            }
            Server::Http { url, key } => {
                let url_key = self.url_key.ok_or(Error::StdioOnly(client))?;
                let other_urls = URL_KEYS.into_iter().filter(|other| *other != url_key);
                remove(&mut entry, other_urls.chain(STDIO_KEYS));
                put(&mut entry, url_key, Some(json!(url)));
                let bearer = key.as_ref().map(|key| json!(format!("Bearer {key}")));
                update_map(&mut entry, self.headers_key, |map| put(map, "Authorization", bearer));
            }
        }
        if self.lists_tools {
            entry.entry("tools").or_insert(json!(["*"]));
        }
        Ok(entry)
    }

    /// The server that `entry` names, if it names one.
    pub(crate) fn read(&self, entry: &Entry) -> Option<Server> {
        let entry = entry.get("transport").and_then(Value::as_object).unwrap_or(entry);
        let text = |value: &Value| value.as_str().map(str::to_owned);
        if let Some(url) = URL_KEYS.iter().find_map(|key| text(entry.get(*key)?)) {
            let header = entry.get(self.headers_key).and_then(|map| map["Authorization"].as_str());
            let key = header.and_then(|header| header.strip_prefix("Bearer ")).map(str::to_owned);
            return Some(Server::Http { url, key });
        }
        let command = entry.get("command")?;
        let args = entry.get("args").and_then(Value::as_array).into_iter().flatten();
        let words = command.as_array().map_or(std::slice::from_ref(command), Vec::as_slice);
        let mut words = words.iter().chain(args).map_while(text);
        let env = entry.get(self.env_key).and_then(Value::as_object).into_iter().flatten();
        Some(Server::Stdio {
            command: words.next()?.into(),
            args: words.collect(),
            env: env.filter_map(|(name, value)| Some((name.clone(), text(value)?))).collect(),
        })
    }

    fn write_command(
        &self,
        entry: &mut Entry,
        command: &Path,
        args: &[String],
    ) -> Result<(), Error> {
        let command = path_text(command)?;
        if self.command_holds_args {
            let words = [command].into_iter().chain(args.iter().map(String::as_str));
            put(entry, "command", Some(words.collect()));
            put(entry, "args", None);
        } else {
            put(entry, "command", Some(json!(command)));
            put(entry, "args", Some(json!(args)));
        }
        Ok(())
    }

    fn write_env(&self, entry: &mut Entry, env: &[(String, String)]) {
        let variables = env.iter().map(|(name, value)| match self.env {
            Env::Values => (name.clone(), json!(value)),
            Env::References => (name.clone(), json!({"env": name})),
        });
        if !env.is_empty() {
            update_map(entry, self.env_key, |map| map.extend(variables));
        }
    }
}

pub(crate) fn path_text(path: &Path) -> Result<&str, Error> {
    path.to_str().ok_or_else(|| Error::PathNotUnicode(path.to_owned()))
}

fn put(entry: &mut Entry, key: &str, value: Option<Value>) {
    match value {
        Some(value) => entry.insert(key.to_owned(), value),
        None => entry.shift_remove(key),
    };
}

fn remove<'a>(entry: &mut Entry, keys: impl Iterator<Item = &'a str>) {
    keys.for_each(|key| put(entry, key, None));
}

fn update_map(entry: &mut Entry, key: &str, update: impl FnOnce(&mut Entry)) {
    let mut map = entry.get(key).and_then(Value::as_object).cloned().unwrap_or_default();
    update(&mut map);
    put(entry, key, (!map.is_empty()).then_some(Value::Object(map)));
}
