//! The command line.

use std::path::PathBuf;

use agentic_tabs_mcp::Profile;
use clap::{Args, Parser, Subcommand};

use crate::close::Close;
use crate::format::Format;
use crate::install::{Setup, Token};
use crate::map::Map;
use crate::parking::{Park, Resume};
use crate::policy::Policy;
use crate::projects::Projects;
use crate::sessions::Sessions;
use crate::stash::Stash;
use crate::tabs::{History, Tabs, Undo};
use crate::tidy::Tidy;
use crate::watch::{Adapters, Events};

/// Lets AI agents organize your browser tabs and work in pages, with a preview and undo.
///
/// Start with `agentic-tabs setup`.
#[derive(Parser)]
#[command(name = "agentic-tabs", version)]
pub(crate) struct Arguments {
    #[command(subcommand)]
    pub(crate) command: Command,
}

// Deferred, since building every command's arguments is a fifth of the time that `mcp` takes to start.
#[derive(Subcommand)]
#[command(defer = true)]
pub(crate) enum Command {
    /// Export the extension, already paired, and wait for it to connect
    Setup(Setup),
    /// Print an MCP client's configuration
    Config {
        /// Such as claude-code, codex or cursor; `generic` for any other
        client: String,
        /// Connect over HTTP, with a key of its own
        #[arg(long)]
        http: bool,
    },
    /// Serve MCP on standard input and output
    Mcp {
        #[command(flatten)]
        profile: ToolProfile,
        /// Write the paired extension first, unless `setup` has; replies then say how to load it
        #[arg(long)]
        export_extension: bool,
    },
    /// Serve MCP at http://127.0.0.1:32145/mcp
    Serve {
        #[command(flatten)]
        profile: ToolProfile,
        /// Let any program on this computer connect without a key
        #[arg(long)]
        no_auth: bool,
    },
    /// List the open tabs
    Tabs(Tabs),
    /// Group the tabs and close duplicates, after a preview
    Tidy(Tidy),
    /// Close tabs by domain or by id, after a preview
    Close(Close),
    /// File a project's tabs, or a group's, and close them
    Park(Park),
    /// Bring a parked project back to its place
    Resume(Resume),
    /// Reverse the latest change to the tabs
    Undo(Undo),
    /// List past changes to the tabs
    History(History),
    /// File tabs away, and bring them back
    Stash(Stash),
    /// Keep the windows and tabs that close, and bring them back
    Sessions(Sessions),
    /// List, save or forget projects: groups that last, with rules for new tabs
    Projects(Projects),
    /// List what monitors, scripts and adapters have reported
    Events(Events),
    /// List the site adapters, or switch one on or off
    Adapters(Adapters),
    /// Show, share or delete what agents have saved about sites
    Map(Map),
    /// Show or edit what agents may do
    Policy(Policy),
    /// List who ran what, on which site
    Audit {
        /// How many of the latest calls
        #[arg(long, default_value_t = 50)]
        limit: usize,
        #[command(flatten)]
        format: Format,
    },
    /// Run any command and print its result as JSON
    Relay {
        /// Such as list_tabs
        command: String,
        /// Its arguments as a JSON object, or - to read them from standard input
        json: Option<String>,
    },
    /// Show the hub, its browsers and its clients
    Status(Format),
    /// Check each link from agent to browser
    Doctor {
        /// Mend what can be mended
        #[arg(long)]
        fix: bool,
    },
    /// Print the pairing token, or an HTTP key
    Token(Token),
    /// Accept the token that an extension's popup shows
    Pair {
        /// The popup's Local pairing token
        token: String,
    },
    /// Stop the hub once its work is done
    Stop,
    /// Remove what setup added
    Uninstall {
        /// Also delete the history, stashes, tokens and settings
        #[arg(long)]
        purge: bool,
    },
    /// Print a completion script for a shell
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
    /// Be the hub. Other commands start it when they need it
    #[command(name = agentic_tabs_hub::HUB_ARGUMENT, hide = true)]
    Hub {
        /// Start it apart from this process, on Windows
        #[arg(long)]
        detach: bool,
    },
    /// Serve HTTP for as long as the browser that started this runs
    #[command(hide = true)]
    NativeHost { from_browser: Vec<PathBuf> },
}

#[derive(Args)]
pub(crate) struct ToolProfile {
    /// compact, organizer, standard, legacy or all [env: AGENTIC_TABS_TOOL_PROFILE]
    #[arg(long)]
    tool_profile: Option<Profile>,
}

impl ToolProfile {
    pub(crate) fn chosen(&self) -> anyhow::Result<Profile> {
        Ok(self.tool_profile.map_or_else(Profile::from_environment, Ok)?)
    }
}
