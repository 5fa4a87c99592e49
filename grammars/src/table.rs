//! The table of languages.

use crate::{Backend, Guard, Language, Optional, Sections, Spacing};

/// Files under `queries/`, joined. Of two patterns that match a node, the earlier wins.
macro_rules! queries {
    ($($file:literal),+) => { concat!($(include_str!(concat!("../../queries/", $file))),+) };
}

/// A pattern for `inert`: C's comments and its two kinds of quotes, after whatever else the language has.
macro_rules! like_c {
    ($($own:literal),*) => {
        Some(concat!($($own, "|",)* r#"//.*|/\*(?s:.*?)\*/|"(?:[^"\\\n]|\\(?s:.))*"|'(?:[^'\\\n]|\\.)*'"#))
    };
}

const EXITS: &[&str] = &["return", "throw", "break", "continue", "goto"];

/// What a row has unless it says otherwise.
const PLAIN: Language = Language {
    name: "json",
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
    misread: "",
    inert: None,
    brackets: None,
    divisible: false,
    max_levels: None,
    max_lines: None,
    spacing: Spacing::Free,
    sections: Sections::None,
    quotes_alike: false,
    exits: &[],
    optional: &[],
};

const C: Language = Language {
    name: "c",
    exits: EXITS,
    extensions: &["c"],
    grammar: || tree_sitter_c::LANGUAGE.into(),
    symbols: queries!("c/symbols.scm"),
    tokens: queries!("c/tokens.scm"),
    guard: Guard::Brackets,
    misread: queries!("c/misread.txt"),
    inert: like_c!(
        r#"^[ \t]*#(?:/\*(?s:.*?)\*/|//.*|"(?:[^"\\\n]|\\.)*"|\\(?s:.)|.)*"#,
        r#"R"\((?s:.*?)\)"|R"[^ ()"\n]+\((?s:.*?)\)[^ ()"\n]+""#,
        r"\b[0-9]\w*(?:'\w+)+"
    ),
    ..PLAIN
};

const JAVASCRIPT: Language = Language {
    name: "javascript",
    exits: EXITS,
    optional: &[Optional::Semicolons, Optional::Parentheses],
    divisible: true,
    quotes_alike: true,
    extensions: &["js", "jsx", "mjs", "cjs"],
    interpreters: &["node", "nodejs"],
    grammar: || tree_sitter_javascript::LANGUAGE.into(),
    symbols: queries!("javascript/symbols.scm", "ecmascript/symbols.scm"),
    tokens: queries!("javascript/tokens.scm", "ecmascript/tokens.scm"),
    scopes: queries!("javascript/scopes.scm", "ecmascript/scopes.scm"),
    broken: queries!("javascript/broken.scm"),
    misread: queries!("javascript/misread.txt", "ecmascript/misread.txt"),
    // The second is a regular expression, after a character that division can't follow.
    inert: like_c!(
        r"`(?:[^`\\]|\\(?s:.))*`",
        r"\B/(?:[^/*\\\n\[ >]|\\.|\[(?:[^\]\\\n]|\\.)*\])(?:[^/\\\n\[]|\\.|\[(?:[^\]\\\n]|\\.)*\])*/"
    ),
    ..PLAIN
};

const TYPESCRIPT: Language = Language {
    name: "typescript",
    extensions: &["ts", "mts", "cts"],
    interpreters: &["deno", "bun", "tsx", "ts-node"],
    grammar: || tree_sitter_typescript::LANGUAGE_TYPESCRIPT.into(),
    symbols: queries!("typescript/symbols.scm", "ecmascript/symbols.scm"),
    tokens: queries!("typescript/tokens.scm", "ecmascript/tokens.scm"),
    scopes: queries!("typescript/scopes.scm", "ecmascript/scopes.scm"),
    broken: "",
    misread: queries!("typescript/misread.txt", "ecmascript/misread.txt"),
    ..JAVASCRIPT
};

const JSON: Language = Language {
    extensions: &["json", "webmanifest", "geojson"],
    file_names: &["composer.lock", "flake.lock", "Pipfile.lock"],
    symbols: queries!("json/symbols.scm"),
    tokens: queries!("json/tokens.scm"),
    broken: queries!("json/broken.scm", "jsonc/broken.scm"),
    misread: queries!("json/misread.txt"),
    inert: like_c!(),
    ..PLAIN
};

pub static LANGUAGES: &[Language] = &[
    Language {
        name: "rust",
        exits: &["return", "break", "continue", "panic"],
        optional: &[Optional::Parentheses, Optional::Braces],
        extensions: &["rs"],
        grammar: || tree_sitter_rust::LANGUAGE.into(),
        scopes: queries!("rust/scopes.scm"),
        backend: Backend::Rust,
        guard: Guard::Exact,
        inert: Some(concat!(
            r####"\b[bc]?r(?:"[^"]*"|#"(?s:.*?)"#|##"(?s:.*?)"##|###+"(?s:.*?)"###+)|"####,
            r#"//.*|/\*(?s:.*?)\*/|"(?:[^"\\]|\\(?s:.))*"|'(?:[^'\\][\x80-\xBF]*|\\.[^'\n]*)'"#
        )),
        ..PLAIN
    },
    Language {
        name: "python",
        exits: &["return", "raise", "break", "continue"],
        optional: &[Optional::Parentheses],
        spacing: Spacing::Indented,
        quotes_alike: true,
        extensions: &["py", "pyi", "pyw"],
        file_names: &["SConstruct", "SConscript"],
        interpreters: &["python", "pypy", "uv"],
        grammar: || tree_sitter_python::LANGUAGE.into(),
        symbols: queries!("python/symbols.scm"),
        scopes: queries!("python/scopes.scm"),
        backend: Backend::Python,
        guard: Guard::Exact,
        max_levels: Some(240),
        ..PLAIN
    },
    JAVASCRIPT,
    TYPESCRIPT,
    Language {
        name: "tsx",
        extensions: &["tsx"],
        interpreters: &[],
        grammar: || tree_sitter_typescript::LANGUAGE_TSX.into(),
        tokens: queries!("typescript/tokens.scm", "javascript/tokens.scm", "ecmascript/tokens.scm"),
        scopes: queries!("typescript/scopes.scm", "javascript/scopes.scm", "ecmascript/scopes.scm"),
        broken: JAVASCRIPT.broken,
        misread: queries!("typescript/misread.txt", "javascript/misread.txt", "ecmascript/misread.txt"),
        ..TYPESCRIPT
    },
    Language {
        name: "go",
        exits: &["return", "break", "continue", "goto", "panic"],
        optional: &[Optional::Semicolons],
        divisible: true,
        extensions: &["go"],
        grammar: || tree_sitter_go::LANGUAGE.into(),
        symbols: queries!("go/symbols.scm"),
        tokens: queries!("go/tokens.scm"),
        scopes: queries!("go/scopes.scm"),
        broken: queries!("go/broken.scm"),
        misread: queries!("go/misread.txt"),
        inert: like_c!("`[^`]*`"),
        ..PLAIN
    },
    C,
    Language {
        name: "cpp",
        // A header may be either language, and this grammar reads both.
        extensions: &[
            "cpp", "cc", "cxx", "c++", "h", "hpp", "hh", "hxx", "h++", "ipp", "tpp", "inl", "cppm", "ino", "cu", "cuh",
        ],
        grammar: || tree_sitter_cpp::LANGUAGE.into(),
        symbols: queries!("cpp/symbols.scm", "c/symbols.scm"),
        tokens: queries!("cpp/tokens.scm", "c/tokens.scm"),
        ..C
    },
    Language {
        name: "java",
        exits: EXITS,
        extensions: &["java"],
        grammar: || tree_sitter_java::LANGUAGE.into(),
        symbols: queries!("java/symbols.scm"),
        tokens: queries!("java/tokens.scm"),
        scopes: queries!("java/scopes.scm"),
        broken: queries!("java/broken.scm"),
        misread: queries!("java/misread.txt"),
        inert: like_c!(r#""""(?:[^\\]|\\(?s:.))*?""""#),
        ..PLAIN
    },
    Language {
        name: "csharp",
        exits: EXITS,
        extensions: &["cs", "csx"],
        grammar: || tree_sitter_c_sharp::LANGUAGE.into(),
        symbols: queries!("csharp/symbols.scm"),
        tokens: queries!("csharp/tokens.scm"),
        misread: queries!("csharp/misread.txt"),
        inert: like_c!(r"^[ \t]*#.*", r#""""+(?s:.*?)"""+"#, r#"@\$?"(?:[^"]|"")*""#),
        ..PLAIN
    },
    Language {
        name: "php",
        exits: EXITS,
        extensions: &["php", "phtml"],
        interpreters: &["php"],
        grammar: || tree_sitter_php::LANGUAGE_PHP.into(),
        symbols: queries!("php/symbols.scm"),
        tokens: queries!("php/tokens.scm"),
        misread: queries!("php/misread.txt"),
        ..PLAIN
    },
    Language {
        name: "ruby",
        exits: &["return", "raise", "break", "next"],
        spacing: Spacing::Literal,
        extensions: &["rb", "rake", "gemspec", "ru"],
        file_names: &["Gemfile", "Rakefile", "Guardfile", "Vagrantfile", "Podfile", "Brewfile", "Fastfile"],
        interpreters: &["ruby", "jruby"],
        grammar: || tree_sitter_ruby::LANGUAGE.into(),
        symbols: queries!("ruby/symbols.scm"),
        tokens: queries!("ruby/tokens.scm"),
        broken: queries!("ruby/broken.scm"),
        misread: queries!("ruby/misread.txt"),
        ..PLAIN
    },
    Language {
        name: "lua",
        exits: &["return", "break", "goto"],
        extensions: &["lua", "rockspec"],
        file_names: &[".luacheckrc"],
        interpreters: &["lua", "luajit"],
        grammar: || tree_sitter_lua::LANGUAGE.into(),
        symbols: queries!("lua/symbols.scm"),
        tokens: queries!("lua/tokens.scm"),
        ..PLAIN
    },
    Language {
        name: "bash",
        exits: &["return", "exit", "break", "continue"],
        spacing: Spacing::Literal,
        extensions: &["sh", "bash"],
        file_names: &[".bashrc", ".bash_profile", ".bash_aliases", ".profile", ".envrc", "PKGBUILD"],
        interpreters: &["sh", "bash", "dash"],
        grammar: || tree_sitter_bash::LANGUAGE.into(),
        symbols: queries!("bash/symbols.scm"),
        tokens: queries!("bash/tokens.scm"),
        guard: Guard::Brackets,
        broken: queries!("bash/broken.scm"),
        inert: Some(concat!(
            r#"<<-? *['"\\]?[A-Za-z_!]+(?s:.*?)^\t*(?:[A-Z0-9_!]+|eof|end)$|\\(?s:.)|\$\{[^}\n]*\}|\$#|\B#.*|"#,
            r#"\$'(?:[^'\\]|\\.)*'|'[^']*'|"(?:\$\([^()]*\)|[^"\\]|\\(?s:.))*""#
        )),
        brackets: Some(concat!(
            r"(?:^|[;&|()!`]|\b(?:then|do|else)[ \t])[ \t]*(?:(\{)[ \t]+)?(if|fi|for|while|until|select|done|case|esac|\})",
            r#"(?:$|[\s;&|()<>`])|(?:^|[\s;&|()])(\{)\s|(["'])"#
        )),
        ..PLAIN
    },
    Language {
        name: "markdown",
        sections: Sections::Headed,
        spacing: Spacing::Literal,
        extensions: &["md", "markdown", "mdx", "mdc"],
        grammar: || tree_sitter_md::LANGUAGE.into(),
        symbols: queries!("markdown/symbols.scm"),
        tokens: queries!("markdown/tokens.scm"),
        guard: Guard::Off,
        max_levels: Some(240),
        ..PLAIN
    },
    JSON,
    Language {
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
        broken: queries!("jsonc/broken.scm"),
        misread: queries!("json/misread.txt", "jsonc/misread.txt"),
        ..JSON
    },
    Language {
        name: "toml",
        sections: Sections::Bracketed,
        spacing: Spacing::Literal,
        extensions: &["toml"],
        file_names: &["Cargo.lock", "Pipfile", "poetry.lock", "uv.lock"],
        grammar: || tree_sitter_toml_ng::LANGUAGE.into(),
        symbols: queries!("toml/symbols.scm"),
        tokens: queries!("toml/tokens.scm"),
        guard: Guard::Keys,
        broken: queries!("toml/broken.scm"),
        misread: queries!("toml/misread.txt"),
        ..PLAIN
    },
    Language {
        name: "yaml",
        spacing: Spacing::Literal,
        extensions: &["yaml", "yml"],
        file_names: &[".clang-format", ".clang-tidy", "CITATION.cff"],
        grammar: || tree_sitter_yaml::LANGUAGE.into(),
        symbols: queries!("yaml/symbols.scm"),
        tokens: queries!("yaml/tokens.scm"),
        guard: Guard::Keys,
        broken: queries!("yaml/broken.scm"),
        misread: queries!("yaml/misread.txt"),
        max_lines: Some(32_767),
        max_levels: Some(240),
        ..PLAIN
    },
];
