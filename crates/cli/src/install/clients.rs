//! The entries that make MCP clients start, or connect to, the server.

use agentic_tabs_clients::{Client, Folders, Installed, Server};
use agentic_tabs_hub::{Environment, Tokens};
use anyhow::Result;

use crate::session::say;

fn stdio_server(environment: &Environment) -> Result<Server> {
    Ok(Server::Stdio {
        command: environment.home.lasting_program()?,
        args: vec!["mcp".into()],
        env: environment.variables(),
    })
}

/// Prints the entry alone on standard output, so that it can be piped.
pub(crate) fn print_config(environment: &Environment, name: &str, http: bool) -> Result<()> {
    let client = Client::find(name)?;
    let server = if http {
        let key = Tokens::http_key(&environment.home, client.id(), false)?;
        Server::Http { url: environment.http_url(), key: Some(key.reveal()) }
    } else {
        stdio_server(environment)?
    };
    let snippet = client.snippet(&server, &Folders::of_user()?)?;
    snippet.path.iter().for_each(|path| eprintln!("For {}, in {}:", client.name(), path.display()));
    say(snippet.text.trim_end())?;
    snippet.note.iter().for_each(|note| eprintln!("{note}"));
    if http {
        eprintln!(
            "Keep `agentic-tabs serve` running, or let the browser do it: agentic-tabs setup --native-host"
        );
    }
    Ok(())
}

/// Installs a client's entry, and says what was done.
pub(crate) fn install_client(environment: &Environment, client: &Client) -> Result<String> {
    let Installed { path, backup, changed, .. } =
        client.install(&stdio_server(environment)?, &Folders::of_user()?)?;
    let (name, path) = (client.name(), path.display());
    let mut lines = vec![if changed {
        format!("Added to {name}, in {path}. Restart it.")
    } else {
        format!("{name} is set up already.")
    }];
    lines.extend(backup.map(|backup| format!("The earlier file is kept as {}.", backup.display())));
    lines.extend(client.note().map(str::to_owned));
    Ok(lines.join("\n"))
}
