//! What `setup` puts on the computer, and `uninstall` takes away.

mod clients;
mod extension;
mod launcher;
mod native_host;
mod offers;
mod setup;
mod skill;
mod token;
mod uninstall;

use agentic_tabs_hub::{Environment, Installation};
use anyhow::Result;
pub(crate) use clients::{install_client, print_config};
pub(crate) use extension::{Export, export_extension_once};
pub(crate) use native_host::{be_native_host, native_host_problems, register_native_host};
pub(crate) use setup::Setup;
pub(crate) use token::{Token, pair};
pub(crate) use uninstall::uninstall;

/// Brings what `setup` wrote up to this release.
pub(crate) fn refresh(environment: &Environment) -> Result<()> {
    let installation = Installation::of(&environment.home)?;
    extension::refresh(environment, &installation)?;
    skill::refresh(&installation)
}
