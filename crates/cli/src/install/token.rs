//! `token` and `pair`

use agentic_tabs_hub::{Environment, Installation, Tokens};
use anyhow::Result;
use clap::Args;

use super::{Export, extension, register_native_host};
use crate::session::{Session, say};

#[derive(Args)]
pub(crate) struct Token {
    /// Replace it, so that the old one stops working
    #[arg(long)]
    rotate: bool,
    /// Print a key for the HTTP server
    #[arg(long)]
    http: bool,
    /// Whose key; permissions and the audit log use this name [default: http]
    #[arg(long, value_name = "NAME", requires = "http")]
    client: Option<String>,
}

impl Token {
    pub(crate) fn run(self, environment: &Environment) -> Result<()> {
        let home = &environment.home;
        if self.http {
            return say(Tokens::http_key(
                home,
                self.client.as_deref().unwrap_or("http"),
                self.rotate,
            )?
            .reveal());
        }
        if !self.rotate {
            return say(Tokens::of(home)?.pairing.reveal());
        }
        let token = Tokens::rotate(home)?.pairing;
        let installation = Installation::of(home)?;
        let export = Export::new(environment, &installation)?;
        installation
            .extension_dirs
            .iter()
            .filter(|folder| extension::is_ours(folder))
            .try_for_each(|folder| export.write_to(folder))?;
        // Connections that proved the old token end with the hub.
        Session::new(environment)?.stop()?;
        say(token.reveal())
    }
}

pub(crate) fn pair(environment: &Environment, code: &str) -> Result<()> {
    Tokens::pair(&environment.home, &code.parse()?)?;
    // The native host must know a store's id too.
    if Installation::of(&environment.home)?.uses_native_host() {
        drop(register_native_host(environment));
    }
    drop(Session::new(environment)?.start_hub());
    say("Paired. The extension connects within a few seconds.")
}
