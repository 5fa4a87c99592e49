//! Each agent's own files and formats. Supporting another agent is an arm in each match here, and one in `hook`.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::block::Block;
use super::entry::{Entry, Syntax};
use super::json::Slot;
use super::piece::{Form, Piece, Role};
use crate::guide;

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Agent {
    /// Claude Code
    #[value(alias = "claude-code")]
    Claude,
    /// Codex
    Codex,
    /// Cursor
    Cursor,
    /// Gemini CLI
    #[value(alias = "gemini-cli")]
    Gemini,
    /// Copilot in VS Code
    #[value(alias = "vscode")]
    Copilot,
    /// OpenCode
    Opencode,
    /// Any other agent that reads AGENTS.md and has a shell
    AgentsMd,
}

#[derive(Clone, Copy)]
pub enum Scope<'a> {
    Project { root: &'a Path },
    User { home: &'a Path },
}

impl Agent {
    pub fn name(self) -> &'static str {
        match self {
            Self::Claude => "claude",
            Self::Codex => "codex",
            Self::Cursor => "cursor",
            Self::Gemini => "gemini",
            Self::Copilot => "copilot",
            Self::Opencode => "opencode",
            Self::AgentsMd => "agents-md",
        }
    }

    /// All that can be set up for this agent in a scope, to start `program`.
    pub fn pieces(self, scope: Scope, program: &str) -> Vec<Piece> {
        [self.server(scope), self.rules(scope), self.hook(scope, program)].into_iter().flatten().collect()
    }

    /// What is left for the user to do. Trust is theirs to give, so stet never writes it.
    pub fn next_step(self, scope: Scope) -> &'static str {
        match (self, scope) {
            (Self::AgentsMd, _) => "Start a new session of your agent.",
            (Self::Claude, Scope::Project { .. }) => "Restart Claude Code, and approve the server when it asks.",
            (Self::Codex, Scope::Project { .. }) => "Restart Codex. It reads this config once you trust the project.",
            (Self::Gemini, _) => "Restart Gemini CLI. It starts servers only in a folder that you trust.",
            (Self::Cursor, Scope::Project { .. }) => "Turn the server on in Cursor's MCP settings.",
            (Self::Cursor, Scope::User { .. }) => {
                "Cursor keeps user rules in its settings, not in a file: add one that says to edit with stet's tools."
            }
            (Self::Copilot, _) => "Open Copilot Chat, and trust the server when VS Code asks.",
            (Self::Claude | Self::Codex | Self::Opencode, _) => "Restart the agent.",
        }
    }

    /// Whether this agent would take part of a path in its config for a variable. None of them has an escape for that.
    pub fn would_expand(self, path: &str) -> bool {
        match self {
            Self::Claude | Self::Cursor | Self::Copilot => path.contains("${"),
            Self::Gemini => path
                .split('$')
                .skip(1)
                .any(|rest| rest.starts_with(|it: char| it.is_alphanumeric() || "_{".contains(it))),
            Self::Opencode => path.contains("{env:") || path.contains("{file:"),
            Self::Codex | Self::AgentsMd => false,
        }
    }

    /// The agent's own folder.
    fn folder(self, scope: Scope) -> PathBuf {
        let usual = format!(".{}", self.name());
        match (self, scope) {
            (Self::Copilot, Scope::Project { root }) => root.join(".github"),
            (_, Scope::Project { root }) => root.join(usual),
            (Self::Claude, Scope::User { home }) => variable("CLAUDE_CONFIG_DIR", home.join(usual)),
            (Self::Codex, Scope::User { home }) => variable("CODEX_HOME", home.join(usual)),
            (Self::Gemini, Scope::User { home }) => variable("GEMINI_CLI_HOME", home.into()).join(usual),
            (Self::Opencode, Scope::User { home }) => {
                variable("XDG_CONFIG_HOME", home.join(".config")).join("opencode")
            }
            (_, Scope::User { home }) => home.join(usual),
        }
    }

    fn server(self, scope: Scope) -> Option<Piece> {
        let folder = self.folder(scope);
        let opencode = |folder: &Path| vec![folder.join("opencode.json"), folder.join("opencode.jsonc")];
        let files = match (self, scope) {
            (Self::Claude, Scope::Project { root }) => vec![root.join(".mcp.json")],
            (Self::Claude, Scope::User { home }) => {
                vec![variable("CLAUDE_CONFIG_DIR", home.into()).join(".claude.json")]
            }
            (Self::Codex, _) => vec![folder.join("config.toml")],
            (Self::Cursor, _) => vec![folder.join("mcp.json")],
            (Self::Gemini, _) => vec![folder.join("settings.json")],
            (Self::Copilot, Scope::Project { root }) => vec![root.join(".vscode/mcp.json")],
            (Self::Copilot, Scope::User { .. }) => vec![dirs::config_dir()?.join("Code/User/mcp.json")],
            (Self::Opencode, Scope::Project { root }) => [opencode(root), opencode(&folder)].concat(),
            (Self::Opencode, Scope::User { .. }) => opencode(&folder),
            (Self::AgentsMd, _) => return None,
        };
        let under = |keys| Syntax::Json(Slot { keys, in_list: false });
        let syntax = match self {
            Self::Codex => Syntax::Toml,
            Self::Copilot => under(&["servers"]),
            Self::Opencode => under(&["mcp"]),
            _ => under(&["mcpServers"]),
        };
        let value = move |program: &str| match self {
            Self::Codex | Self::Gemini => json!({"command": program, "args": ["mcp"]}),
            Self::Opencode => json!({"type": "local", "command": [program, "mcp"]}),
            _ => json!({"type": "stdio", "command": program, "args": ["mcp"]}),
        };
        let blank = if self == Self::Codex { "" } else { "{}\n" };
        let program_at = if self == Self::Opencode { "/command/0" } else { "/command" };
        let entry = Entry { syntax, value: Box::new(value), program_at, in_shell: false };
        Some(Piece::new(Role::Server, files, blank, Form::Entry(entry)))
    }

    /// Some agents read only the first rules file they find. A new file must never hide one that is in use.
    fn rules(self, scope: Scope) -> Option<Piece> {
        let folder = self.folder(scope);
        let top = match scope {
            Scope::Project { root } => root,
            Scope::User { .. } => &folder,
        };
        let (files, blank) = match (self, scope) {
            (Self::Claude, _) => {
                (vec![top.join("CLAUDE.md"), folder.join("CLAUDE.md"), folder.join("rules/stet.md")], "")
            }
            (Self::Codex, _) => (vec![top.join("AGENTS.override.md"), top.join("AGENTS.md")], ""),
            (Self::Gemini, _) => (vec![top.join("GEMINI.md")], ""),
            (Self::Opencode, Scope::Project { .. }) => (vec![top.join("AGENTS.md"), top.join("CLAUDE.md")], ""),
            (Self::Opencode, Scope::User { home }) => (vec![top.join("AGENTS.md"), home.join(".claude/CLAUDE.md")], ""),
            (Self::Cursor, Scope::Project { .. }) => {
                (vec![folder.join("rules/stet.mdc")], "---\nalwaysApply: true\n---\n")
            }
            (Self::Copilot, Scope::Project { .. }) => (vec![folder.join("copilot-instructions.md")], ""),
            (Self::Copilot, Scope::User { .. }) => {
                (vec![folder.join("instructions/stet.instructions.md")], "---\napplyTo: \"**\"\n---\n")
            }
            (Self::AgentsMd, Scope::Project { .. }) => (vec![top.join("AGENTS.md")], ""),
            (Self::Cursor | Self::AgentsMd, Scope::User { .. }) => return None,
        };
        let new_file = match self {
            Self::Claude if top.join("AGENTS.md").exists() => files.len() - 1,
            Self::Codex => files.len() - 1,
            _ => 0,
        };
        let block = Block { comment: ("<!--", "-->"), body: guide::RULES.to_owned(), owner: self.name() };
        Some(Piece { new_file, ..Piece::new(Role::Rules, files, blank, Form::Block(block)) })
    }

    fn hook(self, scope: Scope, program: &str) -> Option<Piece> {
        let (file, blank, keys): (_, _, &[&str]) = match self {
            Self::Claude => ("settings.json", "{}\n", &["hooks", "PreToolUse"]),
            Self::Codex => ("hooks.json", "{}\n", &["hooks", "PreToolUse"]),
            Self::Cursor => ("hooks.json", "{\n  \"version\": 1\n}\n", &["hooks", "preToolUse"]),
            Self::Gemini => ("settings.json", "{}\n", &["hooks", "BeforeTool"]),
            Self::Copilot => ("hooks/stet.json", "{}\n", &["hooks", "PreToolUse"]),
            Self::Opencode => ("plugins/stet.js", "", &[]),
            Self::AgentsMd => return None,
        };
        let form = if self == Self::Opencode {
            let body = format!("const program = {};\n{}", Value::from(program), include_str!("opencode.js"));
            Form::Block(Block { comment: ("/*", "*/"), body, owner: self.name() })
        } else {
            let program_at = if matches!(self, Self::Cursor | Self::Copilot) { "/command" } else { "/hooks/0/command" };
            let value = Box::new(move |program: &str| self.hook_entry(program));
            Form::Entry(Entry { syntax: Syntax::Json(Slot { keys, in_list: true }), value, program_at, in_shell: true })
        };
        Some(Piece::new(Role::Hook, vec![self.folder(scope).join(file)], blank, form))
    }

    fn hook_entry(self, program: &str) -> Value {
        let command = shlex::try_join([program, "hook", self.name()]).unwrap_or_default();
        let matcher = format!("^({})$", crate::hook::edit_tools(self).join("|"));
        match self {
            Self::Cursor => json!({"matcher": matcher, "command": command}),
            // VS Code ignores matchers.
            Self::Copilot => json!({"type": "command", "command": command}),
            _ => json!({"matcher": matcher, "hooks": [{"type": "command", "command": command}]}),
        }
    }
}

/// The folder that an environment variable names, or else the usual one.
fn variable(name: &str, usual: PathBuf) -> PathBuf {
    std::env::var_os(name).and_then(|value| std::path::absolute(value).ok()).unwrap_or(usual)
}
