//! Prose, data, schemas and build files.

use super::PLAIN;
use crate::{Backend, Guard, Language, Markup, Sections, Spacing};

pub const MARKDOWN: Language = Language {
    name: "markdown",
    sections: Sections::Headed,
    spacing: Spacing::Literal,
    extensions: &["md", "markdown", "mdx", "mdc"],
    grammar: || tree_sitter_md::LANGUAGE.into(),
    backend: Backend::Markdown,
    guard: Guard::Off,
    max_levels: Some(240),
    ..PLAIN
};

pub const JSON: Language = Language {
    extensions: &["json", "webmanifest", "geojson"],
    file_names: &["composer.lock", "flake.lock", "Pipfile.lock"],
    symbols: queries!("json/symbols.scm"),
    tokens: queries!("json/tokens.scm"),
    inert: like_c!(),
    name: "json",
    backend: Backend::Json { comments: false },
    guard: Guard::Exact,
    excerpts: true,
    ..PLAIN
};

pub const JSONC: Language = Language {
    name: "jsonc",
    extensions: &["jsonc", "code-workspace", "code-snippets"],
    file_names: &[
        "tsconfig*.json",
        "jsconfig*.json",
        "appsettings*.json",
        ".vscode/*.json",
        ".zed/*.json",
        "User/*.json",
        "devcontainer.json",
        ".devcontainer.json",
        ".eslintrc.json",
        ".babelrc",
        ".swcrc",
        "deno.json",
        "turbo.json",
        "language-configuration.json",
        "bun.lock",
    ],
    backend: Backend::Json { comments: true },
    ..JSON
};

pub const TOML: Language = Language {
    name: "toml",
    sections: Sections::Bracketed,
    spacing: Spacing::Literal,
    extensions: &["toml"],
    file_names: &["Cargo.lock", "Pipfile", "poetry.lock", "uv.lock"],
    grammar: || tree_sitter_toml_ng::LANGUAGE.into(),
    symbols: queries!("toml/symbols.scm"),
    tokens: queries!("toml/tokens.scm"),
    backend: Backend::Toml,
    guard: Guard::Exact,
    ..PLAIN
};

pub const YAML: Language = Language {
    name: "yaml",
    spacing: Spacing::Literal,
    extensions: &["yaml", "yml"],
    file_names: &[".clang-format", ".clang-tidy", "CITATION.cff"],
    grammar: || tree_sitter_yaml::LANGUAGE.into(),
    symbols: queries!("yaml/symbols.scm"),
    tokens: queries!("yaml/tokens.scm"),
    guard: Guard::Keys,
    broken: queries!("yaml/broken.scm"),
    max_lines: Some(32_767),
    max_levels: Some(240),
    masks: queries!("yaml/masks.txt"),
    ..PLAIN
};

pub const XML: Language = Language {
    name: "xml",
    extensions: &[
        "xml",
        "svg",
        "xsd",
        "xsl",
        "xslt",
        "plist",
        "csproj",
        "fsproj",
        "vbproj",
        "props",
        "targets",
        "xaml",
        "resx",
        "nuspec",
        "storyboard",
        "wsdl",
    ],
    grammar: || tree_sitter_xml::LANGUAGE_XML.into(),
    symbols: queries!("xml/symbols.scm"),
    tokens: queries!("xml/tokens.scm"),
    markup: Some(Markup::Xml),
    templated: true,
    quotes_alike: true,
    ..PLAIN
};

pub const INI: Language = Language {
    name: "ini",
    extensions: &["ini"],
    grammar: || tree_sitter_ini::LANGUAGE.into(),
    backend: Backend::Ini,
    file_names: &["setup.cfg", ".editorconfig", ".flake8", ".pylintrc", ".coveragerc"],
    guard: Guard::Off,
    sections: Sections::Bracketed,
    spacing: Spacing::Literal,
    ..PLAIN
};

pub const SQL: Language = Language {
    name: "sql",
    extensions: &["sql"],
    grammar: || arborium_sql::language().into(),
    symbols: queries!("sql/symbols.scm"),
    tokens: queries!("sql/tokens.scm"),
    guard: Guard::Sql,
    inert: Some(r#"--.*|/\*(?s:.*?)\*/|^#.*|\b[eE]'(?:[^'\\]|\\(?s:.))*'|'[^']*'|"[^"]*"|`[^`]*`"#),
    dialects: &[
        // PostgreSQL and psql: nested comments, text in dollar quotes, commands, and the rows of a `COPY`.
        concat!(
            r"--.*|/\*(?:[^*/]|\*+[^*/]|/+[^*/]|/\*(?s:.*?)\*/)*\*+/|\$\w*\$[^\n$]*\$\w*\$|(?i:from stdin)(?s:.*?)^\\\.$|",
            r#"^\\.*|\{#(?s:.*?)#\}|\b[eE]'(?:[^'\\]|\\(?s:.))*'|'[^']*'|"[^"]*""#
        ),
        // MySQL, BigQuery and Snowflake: backslashes, `#`, `//` and triple quotes.
        concat!(
            r#"--.*|#.*|//.*|/\*(?s:.*?)\*/|"""(?s:.*?)"""|'{3}(?s:.*?)'{3}|"#,
            r#"'(?:[^'\\]|\\(?s:.))*'|"(?:[^"\\]|\\(?s:.))*"|`[^`]*`"#
        ),
        // SQL Server and Oracle: names in brackets, `q'[…]'` and SQL*Plus's remarks.
        concat!(
            r"--.*|/\*(?s:.*?)\*/|^(?i:rem|prompt)\b.*|\[[^\]\n]*\]|",
            r#"\b[qQ]'(?s:\[.*?\]|\(.*?\)|\{.*?\}|<.*?>|!.*?!)'|'[^']*'|"[^"]*""#
        ),
    ],
    templated: true,
    ignores_case: true,
    ..PLAIN
};

pub const PROTO: Language = Language {
    name: "proto",
    imports: &["import"],
    extensions: &["proto"],
    grammar: || tree_sitter_proto::LANGUAGE.into(),
    symbols: queries!("proto/symbols.scm"),
    tokens: queries!("proto/tokens.scm"),
    inert: like_c!(),
    terminators: ";",
    excerpts: true,
    quotes_alike: true,
    ..PLAIN
};

pub const GRAPHQL: Language = Language {
    name: "graphql",
    extensions: &["graphql", "gql", "graphqls"],
    grammar: || tree_sitter_graphql::LANGUAGE.into(),
    symbols: queries!("graphql/symbols.scm"),
    tokens: queries!("graphql/tokens.scm"),
    inert: Some(r#""""(?s:\\"""|.)*?"""|"(?:[^"\\\n]|\\.)*"|#.*"#),
    ..PLAIN
};

pub const HCL: Language = Language {
    name: "hcl",
    extensions: &["tf", "tfvars", "hcl"],
    grammar: || tree_sitter_hcl::LANGUAGE.into(),
    symbols: queries!("hcl/symbols.scm"),
    tokens: queries!("hcl/tokens.scm"),
    divisible: true,
    terminators: ",",
    ..PLAIN
};

pub const NIX: Language = Language {
    name: "nix",
    extensions: &["nix"],
    grammar: || tree_sitter_nix::LANGUAGE.into(),
    symbols: queries!("nix/symbols.scm"),
    tokens: queries!("nix/tokens.scm"),
    terminators: ";",
    ..PLAIN
};

pub const DOCKERFILE: Language = Language {
    name: "dockerfile",
    extensions: &["dockerfile"],
    grammar: || tree_sitter_containerfile::LANGUAGE.into(),
    symbols: queries!("dockerfile/symbols.scm"),
    tokens: queries!("dockerfile/tokens.scm"),
    file_names: &["Dockerfile", "Containerfile"],
    templated: true,
    spacing: Spacing::Literal,
    ..PLAIN
};

pub const MAKE: Language = Language {
    name: "make",
    extensions: &["mk", "mak"],
    grammar: || tree_sitter_make::LANGUAGE.into(),
    symbols: queries!("make/symbols.scm"),
    tokens: queries!("make/tokens.scm"),
    file_names: &["Makefile", "makefile", "GNUmakefile"],
    interpreters: &["make"],
    guard: Guard::Directives,
    inert: Some(r"\\\n(?:.*\\\n)*.*|\\.|#.*"),
    // A line that starts with a tab is a command in a recipe, and may be a directive elsewhere.
    dialects: &[r"\\\n(?:.*\\\n)*.*|\\.|#.*|^\t.*"],
    brackets: Some(concat!(
        r"^[ \t]*(?:(ifeq|ifneq|ifdef|ifndef|endif|endef)(?:$|[ \t(])|",
        r"(?:(?:override|export) +)*(define)[ \t]+[^\s:=+?!])"
    )),
    spacing: Spacing::Literal,
    ..PLAIN
};

pub const CMAKE: Language = Language {
    name: "cmake",
    extensions: &["cmake"],
    grammar: || tree_sitter_cmake::LANGUAGE.into(),
    symbols: queries!("cmake/symbols.scm"),
    tokens: queries!("cmake/tokens.scm"),
    broken: queries!("cmake/broken.scm"),
    file_names: &["CMakeLists.txt"],
    closers: &["endif()", "endforeach()", "endfunction()", "endmacro()", "endwhile()", "endblock()"],
    exits: &["return", "break", "continue"],
    ..PLAIN
};
