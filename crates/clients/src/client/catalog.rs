//! Every known client, as its differences from the generic entry.
//!
//! `docs/clients.md` names the source that each row was checked against.

use crate::Client;
use crate::Platform::{MacOs, Windows};
use crate::edit::Syntax;
use crate::entry::{Dialect, Env};
use crate::folders::Location;

const PLAIN: Dialect = Dialect {
    stdio_type: None,
    http_type: None,
    url_key: Some("url"),
    headers_key: "headers",
    env_key: "env",
    env: Env::Values,
    command_holds_args: false,
    lists_tools: false,
};
const TYPED: Dialect = Dialect { stdio_type: Some("stdio"), http_type: Some("http"), ..PLAIN };

const CLAUDE_DESKTOP: &str = "Claude/claude_desktop_config.json";
const DEVIN: &str = "devin/mcp_config.json";

const USUAL: Client = Client {
    id: "",
    name: "",
    aliases: &[],
    places: &[],
    syntax: Syntax::Json,
    section: &["mcpServers"],
    dialect: PLAIN,
    skills: &[Location::home(".agents/skills")],
    note: None,
};

pub(crate) static GENERIC: Client = Client {
    id: "generic",
    name: "Any other client",
    aliases: &["other"],
    dialect: Dialect { http_type: Some("http"), ..PLAIN },
    note: Some("This is the generic entry. Check its form and file in your client's docs."),
    ..USUAL
};

pub(crate) static CLIENTS: [Client; 15] = [
    Client {
        id: "claude-code",
        name: "Claude Code",
        places: &[
            Location::variable("CLAUDE_CONFIG_DIR", ".claude.json"),
            Location::home(".claude.json"),
        ],
        skills: &[
            Location::variable("CLAUDE_CONFIG_DIR", "skills"),
            Location::home(".claude/skills"),
        ],
        dialect: TYPED,
        ..USUAL
    },
    Client {
        id: "claude-desktop",
        name: "Claude Desktop",
        // The packaged build reads its own copy of a file, and the usual one only if it has none.
        places: &[
            Location::package("Claude_", CLAUDE_DESKTOP).if_present(),
            Location::config(CLAUDE_DESKTOP).if_present(),
            Location::package("Claude_", CLAUDE_DESKTOP),
            Location::config(CLAUDE_DESKTOP),
        ],
        skills: &[],
        dialect: Dialect { url_key: None, ..PLAIN },
        note: Some(
            "Quit Claude Desktop and start it again. Its file's place on Linux is unverified.",
        ),
        ..USUAL
    },
    Client {
        id: "codex",
        name: "Codex",
        aliases: &["codex-cli", "openai-codex"],
        places: &[
            Location::variable("CODEX_HOME", "config.toml"),
            Location::home(".codex/config.toml"),
        ],
        syntax: Syntax::Toml,
        section: &["mcp_servers"],
        dialect: Dialect { headers_key: "http_headers", ..PLAIN },
        ..USUAL
    },
    Client {
        id: "cursor",
        name: "Cursor",
        places: &[Location::home(".cursor/mcp.json")],
        dialect: Dialect { stdio_type: Some("stdio"), ..PLAIN },
        ..USUAL
    },
    Client {
        id: "vscode",
        name: "VS Code",
        aliases: &["code", "visual-studio-code"],
        places: &[
            Location::variable("VSCODE_PORTABLE", "user-data/User/mcp.json"),
            Location::variable("VSCODE_APPDATA", "Code/User/mcp.json"),
            Location::config("Code/User/mcp.json"),
        ],
        section: &["servers"],
        dialect: TYPED,
        note: Some("For a profile other than the default, run \"MCP: Open User Configuration\"."),
        ..USUAL
    },
    Client {
        id: "copilot-cli",
        name: "GitHub Copilot CLI",
        aliases: &["copilot", "github-copilot"],
        places: &[
            Location::variable("COPILOT_HOME", "mcp-config.json"),
            Location::home(".copilot/mcp-config.json"),
        ],
        dialect: Dialect { stdio_type: Some("local"), lists_tools: true, ..TYPED },
        ..USUAL
    },
    Client {
        id: "zed",
        name: "Zed",
        places: &[
            Location::config("Zed/settings.json").on(Windows),
            Location::home(".config/zed/settings.json").on(MacOs),
            Location::config("zed/settings.json"),
        ],
        section: &["context_servers"],
        ..USUAL
    },
    Client {
        id: "gemini-cli",
        name: "Gemini CLI",
        aliases: &["gemini"],
        places: &[
            Location::variable("GEMINI_CLI_HOME", ".gemini/settings.json"),
            Location::home(".gemini/settings.json"),
        ],
        dialect: Dialect { url_key: Some("httpUrl"), ..PLAIN },
        ..USUAL
    },
    Client {
        id: "opencode",
        name: "OpenCode",
        places: &[
            Location::xdg("opencode/opencode.jsonc").if_present(),
            Location::xdg("opencode/opencode.json"),
        ],
        section: &["mcp"],
        dialect: Dialect {
            stdio_type: Some("local"),
            http_type: Some("remote"),
            env_key: "environment",
            command_holds_args: true,
            ..PLAIN
        },
        ..USUAL
    },
    Client {
        id: "cline",
        name: "Cline",
        places: &[
            Location::variable("CLINE_MCP_SETTINGS_PATH", ""),
            Location::variable("CLINE_DATA_DIR", "settings/cline_mcp_settings.json"),
            Location::variable("CLINE_DIR", "data/settings/cline_mcp_settings.json"),
            Location::home(".cline/data/settings/cline_mcp_settings.json"),
        ],
        dialect: Dialect { http_type: Some("streamableHttp"), ..PLAIN },
        note: Some(
            "If Cline's \"Configure MCP Servers\" opens another file, paste the entry there.",
        ),
        ..USUAL
    },
    Client {
        id: "windsurf",
        name: "Devin Desktop (Windsurf)",
        aliases: &["devin", "devin-desktop"],
        // Releases from before the renaming keep the old folder.
        places: &[
            Location::config(DEVIN).on(Windows).if_folder_present(),
            Location::xdg(DEVIN).if_folder_present(),
            Location::home(".codeium/windsurf/mcp_config.json").if_folder_present(),
            Location::config(DEVIN).on(Windows),
            Location::xdg(DEVIN),
        ],
        skills: &[
            Location::config("devin/skills").on(Windows).if_folder_present(),
            Location::xdg("devin/skills").if_folder_present(),
            Location::home(".codeium/windsurf/skills"),
        ],
        ..USUAL
    },
    Client {
        id: "hermes",
        name: "Hermes",
        aliases: &["hermes-agent"],
        places: &[
            Location::variable("HERMES_HOME", "config.yaml"),
            Location::local("hermes/config.yaml"),
            Location::home(".hermes/config.yaml"),
        ],
        skills: &[
            Location::variable("HERMES_HOME", "skills"),
            Location::local("hermes/skills"),
            Location::home(".hermes/skills"),
        ],
        syntax: Syntax::Yaml,
        section: &["mcp_servers"],
        ..USUAL
    },
    Client {
        id: "zcode",
        name: "ZCode",
        places: &[Location::home(".zcode/cli/config.json")],
        skills: &[Location::home(".zcode/skills")],
        section: &["mcp", "servers"],
        dialect: TYPED,
        note: Some("Once this file lists a server, ZCode may stop reading ~/.agents/mcp.json."),
        ..USUAL
    },
    Client {
        id: "pi",
        name: "Pi",
        aliases: &["pi-agent", "pi-coding-agent"],
        places: &[
            Location::variable("PI_CODING_AGENT_DIR", "mcp.json"),
            Location::home(".pi/agent/mcp.json"),
        ],
        skills: &[
            Location::variable("PI_CODING_AGENT_DIR", "skills"),
            Location::home(".pi/agent/skills"),
        ],
        ..USUAL
    },
    Client {
        id: "agent-prime",
        name: "Agent Prime",
        aliases: &["prime-agent", "prime"],
        places: &[
            Location::variable("PRIME_AGENT_CODING_AGENT_DIR", "settings.json"),
            Location::home(".prime/agent/settings.json"),
        ],
        dialect: Dialect { env: Env::References, ..TYPED },
        note: Some(
            "This is for Prime Intellect's prime-agent. It takes variables by name only, so set \
             any that the entry lists in the shell that starts it.",
        ),
        ..USUAL
    },
];
