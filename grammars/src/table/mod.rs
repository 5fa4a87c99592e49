//! The table of languages.

use crate::{Backend, Guard, Language, Sections, Spacing};

/// Files under `queries/`, joined. Of two patterns that match a node, the earlier wins.
macro_rules! queries {
    ($($file:literal),+) => { concat!($(include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/../queries/", $file))),+) };
}

/// A pattern for `inert`: C's comments and its two kinds of quotes, after whatever else the language has.
macro_rules! like_c {
    ($($own:literal),*) => {
        Some(concat!($($own, "|",)* r#"//.*|/\*(?s:.*?)\*/|"(?:[^"\\\n]|\\(?s:.))*"|'(?:[^'\\\n]|\\.)*'"#))
    };
}

/// The same, where comments nest, and a name may be in backticks.
macro_rules! like_kotlin {
    ($($own:expr),*) => {
        Some(concat!(
            $($own, "|",)*
            r"//.*|/\*(?:[^*/]|\*+[^*/]|/+[^*/]|/\*(?s:.*?)\*/)*\*+/|/\*(?s:.*?)\*/|`[^`\n]+`|",
            r"'(?:[^'\\\n][\x80-\xBF]*|\\.[^'\n]*)'"
        ))
    };
}

/// A string of one line between two of `$quote`, in which `${…}` is code that may have strings of its own.
macro_rules! interpolated {
    ($quote:literal) => {
        concat!(
            $quote,
            r#"(?:\\.|\$\{(?:[^{}"']|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|\{[^{}]*\})*\}|[^\\\n"#,
            $quote,
            "])*",
            $quote
        )
    };
}

mod compiled;
mod data;
mod scripts;
mod web;

const EXITS: &[&str] = &["return", "throw", "break", "continue", "goto"];

/// What a row has unless it says otherwise.
const PLAIN: Language = Language {
    name: "",
    extensions: &[],
    file_names: &[],
    interpreters: &[],
    grammar: || tree_sitter_json::LANGUAGE.into(),
    symbols: "",
    tokens: "",
    scopes: "",
    backend: Backend::TreeSitter,
    guard: Guard::Grammar,
    broken: "",
    embedded: "",
    masks: "",
    closers: &[],
    terminators: "",
    markup: None,
    void_tags: &[],
    optional_end_tags: &[],
    preprocessed: false,
    templated: false,
    ignores_case: false,
    has_stores: false,
    braceless_bodies: false,
    excerpts: false,
    inert: None,
    dialects: &[],
    brackets: None,
    keywords: None,
    local_symbols: None,
    outer_assignments: None,
    divisible: false,
    max_levels: None,
    max_lines: None,
    spacing: Spacing::Free,
    sections: Sections::None,
    quotes_alike: false,
    imports: &[],
    import_groups: false,
    clauses: &["else", "elif", "elsif", "elseif", "except", "catch", "finally", "rescue", "ensure"],
    exits: &[],
    optional: &[],
};

pub static LANGUAGES: &[Language] = &[
    compiled::RUST,
    compiled::GO,
    compiled::C,
    compiled::CPP,
    compiled::JAVA,
    compiled::CSHARP,
    compiled::KOTLIN,
    compiled::SWIFT,
    compiled::SCALA,
    compiled::DART,
    compiled::ZIG,
    compiled::SOLIDITY,
    scripts::PYTHON,
    scripts::PHP,
    scripts::RUBY,
    scripts::LUA,
    scripts::BASH,
    scripts::ELIXIR,
    scripts::R,
    scripts::POWERSHELL,
    web::JAVASCRIPT,
    web::TYPESCRIPT,
    web::TSX,
    web::HTML,
    web::VUE,
    web::SVELTE,
    web::CSS,
    web::SCSS,
    web::LESS,
    data::MARKDOWN,
    data::JSON,
    data::JSONC,
    data::TOML,
    data::YAML,
    data::XML,
    data::INI,
    data::SQL,
    data::PROTO,
    data::GRAPHQL,
    data::HCL,
    data::NIX,
    data::DOCKERFILE,
    data::MAKE,
    data::CMAKE,
];
