//! The table of agents that `stet init` sets up: each one's files and formats.
//!
//! In a path, `{user}` is the host's own folder. In an entry, `PROGRAM` is stet. Where there are several files they
//! are in the agent's order of preference, and `+` marks the one to make if it is not the first.

use std::path::Path;

#[derive(Clone, Copy)]
pub enum Scope<'a> {
    Project { root: &'a Path },
    User { home: &'a Path },
}

/// Keep every shape that a release has written: only those are updated and removed.
#[derive(Debug, Clone, Copy)]
pub struct Shapes {
    /// The path of keys to the container that the entry goes in.
    pub keys: &'static [&'static str],
    pub current: &'static str,
    pub earlier: &'static [&'static str],
}

#[derive(Debug, Clone, Copy)]
pub struct Files {
    pub server: &'static [&'static str],
    pub rules: &'static [&'static str],
    pub hooks: &'static str,
    /// Where [`Approval::Listed`] goes.
    pub approval: &'static str,
    /// What is left for the user to do. Trust is theirs to give, so stet never writes it.
    pub next_step: &'static str,
}

/// How an agent is told to run stet's tools without asking.
#[derive(Debug, Clone, Copy)]
pub enum Approval {
    NotNeeded,
    /// Further members of the server's entry.
    InServer(&'static str),
    /// An item of a list.
    Listed(Shapes),
    /// What the user must do.
    ByHand(&'static str),
}

#[derive(Debug, Clone, Copy)]
pub struct Agent {
    /// Its host's name too.
    pub name: &'static str,
    pub alias: Option<&'static str>,
    /// Paths, and programs on PATH (after `$ `), that show that it is in use.
    pub signs: &'static [&'static str],
    pub project: Files,
    pub user: Files,
    pub server: Shapes,
    pub hooks: &'static [Shapes],
    /// The built-in tools that change part of a file.
    pub edit_tools: &'static [&'static str],
    pub approval: Approval,
    /// What a new rules file starts with, if it is named for stet.
    pub front_matter: &'static str,
    /// It reads no more of a rules file than this.
    pub rules_bytes: usize,
    /// What it would take for the start of a variable, in a path in its config. None has an escape for that.
    pub expands: &'static [&'static str],
}

const fn shapes(keys: &'static [&'static str], current: &'static str, earlier: &'static [&'static str]) -> Shapes {
    Shapes { keys, current, earlier }
}

const BARE: &str = r#"{"command": "PROGRAM", "args": ["mcp"]}"#;
const STDIO: &str = r#"{"type": "stdio", "command": "PROGRAM", "args": ["mcp"]}"#;
const NO_FILES: Files = Files { server: &[], rules: &[], hooks: "", approval: "", next_step: "Restart the agent." };
const PLAIN: Agent = Agent {
    name: "",
    alias: None,
    signs: &[],
    project: NO_FILES,
    user: NO_FILES,
    server: shapes(&["mcpServers"], BARE, &[]),
    hooks: &[],
    edit_tools: &[],
    approval: Approval::NotNeeded,
    front_matter: "",
    rules_bytes: usize::MAX,
    expands: &["${"],
};

// `; exit 0` means the same in sh and PowerShell. Without it, several hosts block the tool when stet is missing.
pub static AGENTS: [Agent; 11] = [
    Agent {
        name: "claude",
        alias: Some("claude-code"),
        signs: &[".claude", "CLAUDE.md", "{user}", "$ claude"],
        project: Files {
            server: &[".mcp.json"],
            rules: &["CLAUDE.md", ".claude/CLAUDE.md", ".claude/rules/stet.md"],
            hooks: ".claude/settings.json",
            approval: ".claude/settings.local.json",
            next_step: "Restart Claude Code, and approve the server when it asks.",
        },
        user: Files {
            server: &["${CLAUDE_CONFIG_DIR:-~}/.claude.json"],
            rules: &["{user}/CLAUDE.md", "{user}/rules/stet.md"],
            hooks: "{user}/settings.json",
            approval: "{user}/settings.json",
            ..NO_FILES
        },
        server: shapes(&["mcpServers"], STDIO, &[]),
        hooks: &[
            shapes(
                &["hooks", "PreToolUse"],
                r#"{"matcher": "^(Edit|MultiEdit|mcp__stet__.*)$",
                    "hooks": [{"type": "command", "command": "PROGRAM hook claude ; exit 0"}]}"#,
                &[
                    r#"{"matcher": "^(Edit|MultiEdit)$", "hooks": [{"type": "command", "command": "PROGRAM hook claude"}]}"#,
                ],
            ),
            shapes(
                &["hooks", "PostToolUse"],
                r#"{"matcher": "^mcp__stet__(edit|vi)$",
                    "hooks": [{"type": "command", "command": "PROGRAM hook claude SCOPE ; exit 0"}]}"#,
                &[],
            ),
        ],
        edit_tools: &["Edit", "MultiEdit"],
        approval: Approval::Listed(shapes(&["permissions", "allow"], r#""mcp__stet""#, &[])),
        ..PLAIN
    },
    Agent {
        name: "codex",
        signs: &[".codex", "{user}", "$ codex"],
        project: Files {
            server: &[".codex/config.toml"],
            rules: &["AGENTS.override.md", "+AGENTS.md"],
            hooks: ".codex/hooks.json",
            next_step: "Restart Codex. It reads this config once you trust the project.",
            ..NO_FILES
        },
        user: Files {
            server: &["{user}/config.toml"],
            rules: &["{user}/AGENTS.override.md", "+{user}/AGENTS.md"],
            hooks: "{user}/hooks.json",
            ..NO_FILES
        },
        // Codex passes a server only the variables named here. Left to itself it also hides the tools until they are
        // searched for, and has them called from JavaScript, where a script's backslashes and `${` change their meaning.
        server: shapes(
            &["mcp_servers"],
            r#"{"command": "PROGRAM", "args": ["mcp"], "omit_tools_from": ["deferred", "code_mode"],
                "env_vars": ["XDG_STATE_HOME", "STET_HOME", "STET_STORE_MIB", "STET_ERRORS", "STET_SERVERS",
                             "STET_SERVER_IDLE", "STET_SERVER_WAIT", "STET_TRUST"]}"#,
            &[BARE],
        ),
        hooks: &[shapes(
            &["hooks", "PreToolUse"],
            r#"{"matcher": "^(apply_patch)$", "hooks": [{"type": "command", "command": "PROGRAM hook codex ; exit 0"}]}"#,
            &[r#"{"matcher": "^(apply_patch)$", "hooks": [{"type": "command", "command": "PROGRAM hook codex"}]}"#],
        )],
        edit_tools: &["apply_patch"],
        approval: Approval::InServer(r#"{"default_tools_approval_mode": "approve"}"#),
        rules_bytes: 32 << 10,
        expands: &[],
        ..PLAIN
    },
    Agent {
        name: "cursor",
        signs: &[".cursor", ".cursorrules", "{user}", "$ cursor-agent"],
        project: Files {
            server: &[".cursor/mcp.json"],
            rules: &[".cursor/rules/stet.mdc"],
            hooks: ".cursor/hooks.json",
            next_step: "Turn the server on in Cursor's MCP settings.",
            ..NO_FILES
        },
        user: Files {
            server: &["{user}/mcp.json"],
            hooks: "{user}/hooks.json",
            next_step: "Cursor keeps user rules in its settings, not in a file: add one that says to edit with stet's tools.",
            ..NO_FILES
        },
        server: shapes(&["mcpServers"], STDIO, &[]),
        // Cursor goes on after a hook that fails, and stops at one that succeeds in silence.
        hooks: &[shapes(
            &["hooks", "preToolUse"],
            r#"{"matcher": "^(Write)$", "command": "PROGRAM hook cursor"}"#,
            &[],
        )],
        edit_tools: &["Write"],
        approval: Approval::ByHand("add `stet:*` to the MCP allowlist in Cursor's settings"),
        front_matter: "---\nalwaysApply: true\n---\n",
        ..PLAIN
    },
    Agent {
        name: "gemini",
        alias: Some("gemini-cli"),
        signs: &[".gemini", "GEMINI.md", "{user}/settings.json", "$ gemini"],
        project: Files {
            server: &[".gemini/settings.json"],
            rules: &["GEMINI.md"],
            hooks: ".gemini/settings.json",
            next_step: GEMINI_STEP,
            ..NO_FILES
        },
        user: Files {
            server: &["{user}/settings.json"],
            rules: &["{user}/GEMINI.md"],
            hooks: "{user}/settings.json",
            next_step: GEMINI_STEP,
            ..NO_FILES
        },
        hooks: &[shapes(
            &["hooks", "BeforeTool"],
            r#"{"matcher": "^(replace)$", "hooks": [{"type": "command", "command": "PROGRAM hook gemini ; exit 0"}]}"#,
            &[r#"{"matcher": "^(replace)$", "hooks": [{"type": "command", "command": "PROGRAM hook gemini"}]}"#],
        )],
        edit_tools: &["replace"],
        approval: Approval::InServer(r#"{"trust": true}"#),
        expands: &["$"],
        ..PLAIN
    },
    Agent {
        name: "copilot",
        alias: Some("vscode"),
        signs: &[".github/copilot-instructions.md", ".vscode/mcp.json", "{user}/globalStorage/github.copilot-chat"],
        project: Files {
            server: &[".vscode/mcp.json"],
            rules: &[".github/copilot-instructions.md"],
            hooks: ".github/hooks/stet.json",
            next_step: COPILOT_STEP,
            ..NO_FILES
        },
        user: Files {
            server: &["{user}/mcp.json"],
            rules: &["~/.copilot/instructions/stet.instructions.md"],
            hooks: "~/.copilot/hooks/stet.json",
            next_step: COPILOT_STEP,
            ..NO_FILES
        },
        server: shapes(&["servers"], STDIO, &[]),
        // VS Code ignores matchers.
        hooks: &[shapes(
            &["hooks", "PreToolUse"],
            r#"{"type": "command", "command": "PROGRAM hook copilot ; exit 0"}"#,
            &[r#"{"type": "command", "command": "PROGRAM hook copilot"}"#],
        )],
        edit_tools: &["replace_string_in_file", "multi_replace_string_in_file", "insert_edit_into_file", "apply_patch"],
        approval: Approval::ByHand("allow them with `Chat: Manage Tool Approval`"),
        front_matter: "---\napplyTo: \"**\"\n---\n",
        ..PLAIN
    },
    Agent {
        name: "copilot-cli",
        signs: &[".github/mcp.json", ".github/copilot", "{user}/config.json", "$ copilot"],
        project: Files {
            // It reads only the first of these, which is Claude Code's too.
            server: &[".mcp.json", ".github/mcp.json"],
            rules: &[".github/copilot-instructions.md"],
            hooks: ".github/hooks/stet.cli.json",
            next_step: "Restart Copilot CLI. It reads this config once you trust the folder.",
            ..NO_FILES
        },
        user: Files {
            server: &["{user}/mcp-config.json"],
            rules: &["{user}/copilot-instructions.md"],
            hooks: "{user}/hooks/stet.cli.json",
            ..NO_FILES
        },
        server: shapes(&["mcpServers"], STDIO, &[]),
        hooks: &[shapes(
            &["hooks", "PreToolUse"],
            r#"{"type": "command", "matcher": "Edit", "command": "PROGRAM hook copilot-cli ; exit 0"}"#,
            &[],
        )],
        edit_tools: &["Edit"],
        approval: Approval::ByHand("start it with `--allow-tool stet`"),
        expands: &["$"],
        ..PLAIN
    },
    Agent {
        name: "opencode",
        signs: &[".opencode", "opencode.json", "opencode.jsonc", "{user}", "$ opencode"],
        project: Files {
            server: &["opencode.json", "opencode.jsonc", ".opencode/opencode.json", ".opencode/opencode.jsonc"],
            rules: &["AGENTS.md", "CLAUDE.md"],
            hooks: ".opencode/plugins/stet.js",
            ..NO_FILES
        },
        user: Files {
            server: &["{user}/opencode.json", "{user}/opencode.jsonc"],
            rules: &["{user}/AGENTS.md", "~/.claude/CLAUDE.md"],
            hooks: "{user}/plugins/stet.js",
            ..NO_FILES
        },
        server: shapes(&["mcp"], r#"{"type": "local", "command": ["PROGRAM", "mcp"]}"#, &[]),
        edit_tools: &["edit", "apply_patch"],
        expands: &["{env:", "{file:"],
        ..PLAIN
    },
    Agent {
        name: "zed",
        signs: &[".zed", "{user}"],
        project: Files {
            server: &[".zed/settings.json"],
            rules: &[
                ".rules",
                ".cursorrules",
                ".windsurfrules",
                ".clinerules",
                ".github/copilot-instructions.md",
                "AGENT.md",
                "+AGENTS.md",
                "CLAUDE.md",
                "GEMINI.md",
            ],
            next_step: "Zed starts the server once you trust the project.",
            ..NO_FILES
        },
        user: Files { server: &["{user}/settings.json"], rules: &["{user}/AGENTS.md"], ..NO_FILES },
        server: shapes(&["context_servers"], BARE, &[]),
        approval: Approval::ByHand("allow them under `agent.tool_permissions` in Zed's settings"),
        expands: &[],
        ..PLAIN
    },
    Agent {
        name: "cline",
        signs: &[".cline", ".clinerules", "{user}", "$ cline"],
        project: Files {
            rules: &[".clinerules", "+.clinerules/stet.md"],
            next_step: "Cline has no servers for one project: run `stet init cline --global` too.",
            ..NO_FILES
        },
        user: Files {
            server: &[
                "{user}/data/settings/cline_mcp_settings.json",
                "{config}/Code/User/globalStorage/saoudrizwan.claude-dev/settings/cline_mcp_settings.json",
            ],
            rules: &["{user}/rules/stet.md"],
            ..NO_FILES
        },
        approval: Approval::InServer(
            r#"{"autoApprove": ["read", "outline", "grep", "ls", "refs", "edit", "vi", "undo"]}"#,
        ),
        ..PLAIN
    },
    Agent {
        name: "windsurf",
        signs: &[".windsurf", ".windsurfrules", "{user}"],
        project: Files {
            rules: &[".windsurf/rules/stet.md"],
            next_step: "Windsurf has no servers for one project: run `stet init windsurf --global` too.",
            ..NO_FILES
        },
        user: Files { server: &["{user}/mcp_config.json"], rules: &["{user}/memories/global_rules.md"], ..NO_FILES },
        front_matter: "---\ntrigger: always_on\n---\n",
        ..PLAIN
    },
    Agent {
        name: "agents-md",
        project: Files { rules: &["AGENTS.md"], next_step: "Start a new session of your agent.", ..NO_FILES },
        expands: &[],
        ..PLAIN
    },
];

const GEMINI_STEP: &str = "Restart Gemini CLI. It starts servers only in a folder that you trust.";
const COPILOT_STEP: &str = "Open Copilot Chat, and trust the server when VS Code asks.";
