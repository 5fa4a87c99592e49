//! The servers that stet knows, each with what keeps it from running a project's code.

use serde_json::{Value, json};

pub struct Row {
    /// The program, which is also its name in `STET_SERVERS`.
    pub program: &'static str,
    pub arguments: &'static [&'static str],
    pub languages: &'static [&'static str],
    /// Files, other than sources, whose changes it must hear of.
    pub manifests: &'static [&'static str],
    /// Unless the project is trusted.
    pub environment: &'static [(&'static str, &'static str)],
    /// Its initialization options and configuration, given whether the project is trusted.
    pub settings: fn(bool) -> Value,
}

pub const RUST_ANALYZER: &str = "rust-analyzer";
pub const TYPESCRIPT_SERVER: &str = "typescript-language-server";

const PLAIN: Row =
    Row { program: "", arguments: &[], languages: &[], manifests: &[], environment: &[], settings: |_| json!({}) };

/// Of the rows for a language, the first that starts is used.
pub static SERVERS: &[Row] = &[
    Row {
        program: "ty",
        arguments: &["server"],
        languages: &["python"],
        manifests: &["pyproject.toml", "ty.toml"],
        settings: |is_trusted| json!({ "untrustedWorkspace": !is_trusted }),
        ..PLAIN
    },
    Row {
        program: "pyright-langserver",
        arguments: &["--stdio"],
        languages: &["python"],
        manifests: &["pyproject.toml", "pyrightconfig.json"],
        environment: &[("PYTHONSAFEPATH", "1")],
        ..PLAIN
    },
    Row {
        program: "tsc",
        arguments: &["--lsp", "--stdio"],
        languages: &["typescript", "tsx", "javascript"],
        manifests: &["tsconfig.json", "jsconfig.json", "package.json"],
        // It would run npm to fetch type packages.
        settings: |_| json!({ "disableAutomaticTypeAcquisition": true, "tsserver": { "automaticTypeAcquisition": { "enabled": false } } }),
        ..PLAIN
    },
    Row {
        program: TYPESCRIPT_SERVER,
        arguments: &["--stdio"],
        languages: &["typescript", "tsx", "javascript"],
        manifests: &["tsconfig.json", "jsconfig.json", "package.json"],
        // Its syntax server would answer from one file alone while the project loads.
        settings: |_| json!({ "disableAutomaticTypingAcquisition": true, "tsserver": { "useSyntaxServer": "never" } }),
        ..PLAIN
    },
    Row {
        program: RUST_ANALYZER,
        languages: &["rust"],
        manifests: &["Cargo.toml"],
        environment: &[("RUSTUP_AUTO_INSTALL", "0"), ("CARGO_NET_OFFLINE", "true")],
        settings: |is_trusted| {
            json!({
                "cargo": { "buildScripts": { "enable": is_trusted } },
                "procMacro": { "enable": is_trusted },
                "checkOnSave": false,
                "cachePriming": { "enable": false },
            })
        },
        ..PLAIN
    },
    Row {
        program: "gopls",
        languages: &["go"],
        manifests: &["go.mod", "go.work"],
        // The last keeps it from starting a telemetry process in a session of its own.
        environment: &[
            ("CGO_ENABLED", "0"),
            ("GOTOOLCHAIN", "local"),
            ("GOPROXY", "off"),
            ("GOPACKAGESDRIVER", "off"),
            ("GO_TELEMETRY_CHILD", "2"),
        ],
        ..PLAIN
    },
    Row {
        program: "clangd",
        arguments: &["--background-index=false", "--clang-tidy=false", "--enable-config=false"],
        languages: &["c", "cpp"],
        manifests: &["compile_commands.json", "compile_flags.txt"],
        ..PLAIN
    },
];

/// What LSP calls a language.
pub fn language_id(language: &str) -> &str {
    match language {
        "tsx" => "typescriptreact",
        "javascript" => "javascriptreact",
        same => same,
    }
}
