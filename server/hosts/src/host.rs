//! The table of hosts.

use std::io::IsTerminal;
use std::path::PathBuf;

use crate::files::{by_system, expand};

#[derive(Debug, PartialEq, Eq)]
pub struct Host {
    /// As `stet init` and `STET_CALLER` take it.
    pub name: &'static str,
    pub title: &'static str,
    /// How the names that it gives as an MCP client begin, in lower case.
    pub clients: &'static [&'static str],
    /// Variables that it sets for its agent's commands.
    markers: &'static [&'static str],
    /// Another, whose value tells one of its sessions from another.
    pub session: &'static str,
    /// Variables that it sets in a person's terminal too.
    pub shared_markers: &'static [&'static str],
    /// The user's settings, for [`expand`].
    pub user_folder: &'static str,
    /// A project's settings with rules for paths. Claude Code's are looked for in every folder, and are not listed.
    pub project_settings: &'static [&'static str],
    /// Files in `.gitignore`'s syntax, of paths that its agent may not read.
    pub ignore_files: &'static [&'static str],
    /// What it never reads, in that syntax, with spaces between the patterns.
    pub never_reads: &'static str,
    /// What it changes only after asking, likewise.
    pub asks_to_write: &'static str,
    /// What in a folder it shows its agent on reading a file there. The first that exists counts.
    pub folder_rules: &'static [&'static str],
    /// A longer reply does not reach its model whole.
    pub reply_bytes: Option<usize>,
    /// It may start a server outside the project, and name no root.
    pub may_start_elsewhere: bool,
}

const PLAIN: Host = Host {
    name: "",
    title: "",
    clients: &[],
    markers: &[],
    session: "",
    shared_markers: &[],
    user_folder: "",
    project_settings: &[],
    ignore_files: &[],
    never_reads: "",
    asks_to_write: "",
    folder_rules: &["AGENTS.md"],
    reply_bytes: None,
    may_start_elsewhere: false,
};

/// Where several have left their variables, the first is taken for the caller: Claude Code often starts the others.
pub static HOSTS: [Host; 10] = [
    Host {
        name: "codex",
        title: "Codex",
        clients: &["codex"],
        markers: &["CODEX_SANDBOX", "CODEX_SANDBOX_NETWORK_DISABLED"],
        session: "CODEX_THREAD_ID",
        user_folder: "${CODEX_HOME:-~/.codex}",
        project_settings: &[".codex/config.toml"],
        folder_rules: &["AGENTS.override.md", "AGENTS.md"],
        ..PLAIN
    },
    Host {
        name: "cursor",
        title: "Cursor",
        clients: &["cursor"],
        markers: &["CURSOR_AGENT"],
        user_folder: "~/.cursor",
        project_settings: &[".cursor/cli.json"],
        ignore_files: &[".cursorignore"],
        ..PLAIN
    },
    Host {
        name: "gemini",
        title: "Gemini CLI",
        clients: &["gemini"],
        markers: &["GEMINI_CLI"],
        user_folder: "${GEMINI_CLI_HOME:-~}/.gemini",
        project_settings: &[".gemini/settings.json"],
        ignore_files: &[".gitignore", ".geminiignore"],
        never_reads: ".git node_modules gha-creds-*.json .env .env.* !.env.example !.env.sample !.env.template !.env.dist",
        asks_to_write: "BUILD WORKSPACE .bazelrc .blazerc *.bzl *.bazel *.bzlmod Makefile makefile GNUmakefile *.mk \
            CMakeLists.txt *.cmake package.json package-lock.json pnpm-lock.yaml yarn.lock bun.lockb setup.py setup.cfg \
            pyproject.toml go.mod go.sum Cargo.toml Cargo.lock pom.xml build.gradle build.gradle.kts settings.gradle \
            settings.gradle.kts Dockerfile Containerfile",
        folder_rules: &["GEMINI.md"],
        ..PLAIN
    },
    Host {
        name: "copilot",
        title: "Copilot in VS Code",
        clients: &["visual studio code", "code - oss", "code-server", "vscode"],
        markers: &["COPILOT_AGENT"],
        user_folder: "{config}/Code/User",
        project_settings: &[".vscode/settings.json"],
        reply_bytes: Some(8_000),
        ..PLAIN
    },
    Host {
        name: "copilot-cli",
        title: "Copilot CLI",
        clients: &["copilot-cli", "github-copilot"],
        markers: &["COPILOT_CLI"],
        session: "COPILOT_AGENT_SESSION_ID",
        user_folder: "${COPILOT_HOME:-~/.copilot}",
        reply_bytes: Some(20_000),
        ..PLAIN
    },
    Host {
        name: "opencode",
        title: "OpenCode",
        clients: &["opencode"],
        markers: &["OPENCODE"],
        session: "OPENCODE_PID",
        user_folder: "${XDG_CONFIG_HOME:-~/.config}/opencode",
        project_settings: &["opencode.json", "opencode.jsonc", ".opencode"],
        folder_rules: &["AGENTS.md", "CLAUDE.md"],
        ..PLAIN
    },
    Host {
        name: "claude",
        title: "Claude Code",
        clients: &["claude-code", "claude code"],
        markers: &["CLAUDE_CODE_CHILD_SESSION"],
        session: "CLAUDE_CODE_SESSION_ID",
        shared_markers: &["CLAUDECODE"],
        user_folder: "${CLAUDE_CONFIG_DIR:-~/.claude}",
        asks_to_write: "**/.config/git .idea .cargo .devcontainer .devcontainer.json .yarn .mvn .gitconfig .gitmodules \
            .bashrc .bash_profile .bash_login .bash_aliases .bash_logout .zshrc .zprofile .zshenv .zlogin .zlogout \
            .profile .envrc .npmrc .yarnrc .yarnrc.yml .pnp.cjs .pnp.loader.mjs .pnpmfile.cjs bunfig.toml .bunfig.toml \
            .bazelrc .bazelversion .bazeliskrc .pre-commit-config.yaml lefthook.yml lefthook.yaml .lefthook.yml \
            .lefthook.yaml gradle-wrapper.properties maven-wrapper.properties .ripgreprc pyrightconfig.json",
        folder_rules: &["CLAUDE.md", ".claude/CLAUDE.md", "AGENTS.md"],
        ..PLAIN
    },
    Host {
        name: "zed",
        title: "Zed",
        clients: &["zed"],
        user_folder: by_system("{config}/zed", "~/.config/zed", "{config}/Zed"),
        project_settings: &[".zed/settings.json"],
        never_reads: ".env* *.pem *.key *.cert *.crt secrets.yml",
        ..PLAIN
    },
    Host {
        name: "cline",
        title: "Cline",
        clients: &["cline", "@cline"],
        markers: &["CLINE_ACTIVE"],
        user_folder: "${CLINE_DIR:-~/.cline}",
        ignore_files: &[".clineignore"],
        may_start_elsewhere: true,
        ..PLAIN
    },
    Host {
        name: "windsurf",
        title: "Windsurf",
        clients: &["windsurf"],
        user_folder: "~/.codeium/windsurf",
        ignore_files: &[".codeiumignore", ".windsurfignore"],
        may_start_elsewhere: true,
        ..PLAIN
    },
];

impl Host {
    pub fn named(name: &str) -> Option<&'static Self> {
        HOSTS.iter().find(|host| host.name == name)
    }

    pub fn of_client(client: &str) -> Option<&'static Self> {
        let client = client.to_lowercase();
        let by_prefix = || HOSTS.iter().find(|host| host.clients.iter().any(|start| client.starts_with(start)));
        Self::named(&client).or_else(by_prefix)
    }

    /// The hosts whose agent runs this process: several, if one agent has started another.
    pub fn in_environment() -> Vec<&'static Self> {
        let is_set = |name: &str| std::env::var_os(name).is_some_and(|value| !value.is_empty());
        let is_piped =
            |host: &Self| host.shared_markers.iter().any(|it| is_set(it)) && !std::io::stderr().is_terminal();
        HOSTS.iter().filter(|host| host.markers().any(is_set) || is_piped(host)).collect()
    }

    pub fn markers(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.markers.iter().copied().chain(Some(self.session).filter(|name| !name.is_empty()))
    }

    pub fn user_folder(&self) -> PathBuf {
        expand(self.user_folder)
    }
}
