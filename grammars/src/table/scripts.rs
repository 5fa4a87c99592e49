//! Scripting languages.

use super::{EXITS, PLAIN};
use crate::{Backend, Guard, Language, Optional, Spacing};

pub const PYTHON: Language = Language {
    name: "python",
    imports: &["import", "from"],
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
    outer_assignments: Some(r#"self\.[\w\x80-\xFF]+ *(?:=[^=]|: *[\w"'(])|global |nonlocal "#),
    backend: Backend::Python,
    guard: Guard::Exact,
    inert: Some(concat!(
        r#"#.*|"""(?:[^\\]|\\(?s:.))*?"""|'''(?:[^\\]|\\(?s:.))*?'''|"#,
        r#""(?:[^"\\\n]|\\(?s:.))*"|'(?:[^'\\\n]|\\(?s:.))*'"#
    )),
    max_levels: Some(240),
    excerpts: true,
    braceless_bodies: true,
    ..PLAIN
};

pub const PHP: Language = Language {
    name: "php",
    imports: &["use"],
    exits: EXITS,
    extensions: &["php", "phtml"],
    interpreters: &["php"],
    grammar: || tree_sitter_php::LANGUAGE_PHP.into(),
    symbols: queries!("php/symbols.scm"),
    tokens: queries!("php/tokens.scm"),
    terminators: ";,",
    excerpts: true,
    braceless_bodies: true,
    ..PLAIN
};

pub const RUBY: Language = Language {
    name: "ruby",
    imports: &["require", "require_relative"],
    clauses: &["else", "elsif", "when", "rescue", "ensure"],
    exits: &["return", "raise", "break", "next"],
    spacing: Spacing::Literal,
    extensions: &["rb", "rake", "gemspec", "ru"],
    file_names: &["Gemfile", "Rakefile", "Guardfile", "Vagrantfile", "Podfile", "Brewfile", "Fastfile"],
    interpreters: &["ruby", "jruby"],
    grammar: || tree_sitter_ruby::LANGUAGE.into(),
    symbols: queries!("ruby/symbols.scm"),
    tokens: queries!("ruby/tokens.scm"),
    broken: queries!("ruby/broken.scm"),
    closers: &["end"],
    terminators: ",",
    excerpts: true,
    ..PLAIN
};

pub const LUA: Language = Language {
    name: "lua",
    exits: &["return", "break", "goto"],
    extensions: &["lua", "rockspec"],
    file_names: &[".luacheckrc"],
    interpreters: &["lua", "luajit"],
    grammar: || tree_sitter_lua::LANGUAGE.into(),
    symbols: queries!("lua/symbols.scm"),
    tokens: queries!("lua/tokens.scm"),
    broken: queries!("lua/broken.scm"),
    closers: &["end"],
    terminators: ",",
    excerpts: true,
    ..PLAIN
};

pub const BASH: Language = Language {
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
        // A pattern can't repeat a here-document's word, so it knows the customary ones and guesses the end of others.
        r#"<<-? *['"\\]?EO[A-Z]\b(?s:.*?)^\t*EO[A-Z]$|"#,
        r#"<<-? *['"\\]?[A-Za-z_!]+(?s:.*?)^\t*(?:[A-Z0-9_!][A-Z0-9_!-]*|eof|end)$|\\(?s:.)|\$\{[^}\n]*\}|\$#|\B#.*|"#,
        r#"\$'(?:[^'\\]|\\.)*'|'[^']*'|"(?:\$\([^()]*\)|[^"\\]|\\(?s:.))*""#
    )),
    brackets: Some(concat!(
        r"(?:^|[;&|()!`]|\b(?:then|do|else)[ \t])[ \t]*(?:(\{)[ \t]+)?(if|fi|for|while|until|select|done|case|esac|\})",
        r#"(?:$|[\s;&|()<>`])|(?:^|[\s;&|()])(\{)\s|(["'])"#
    )),
    excerpts: true,
    ..PLAIN
};

pub const ELIXIR: Language = Language {
    name: "elixir",
    imports: &["alias", "import", "require", "use"],
    extensions: &["ex", "exs"],
    grammar: || tree_sitter_elixir::LANGUAGE.into(),
    symbols: queries!("elixir/symbols.scm"),
    tokens: queries!("elixir/tokens.scm"),
    broken: queries!("elixir/broken.scm"),
    interpreters: &["elixir"],
    closers: &["end"],
    terminators: ",",
    spacing: Spacing::Literal,
    exits: &["raise", "throw"],
    excerpts: true,
    ..PLAIN
};

pub const R: Language = Language {
    name: "r",
    extensions: &["r"],
    grammar: || tree_sitter_r::LANGUAGE.into(),
    symbols: queries!("r/symbols.scm"),
    tokens: queries!("r/tokens.scm"),
    file_names: &[".Rprofile"],
    interpreters: &["Rscript"],
    terminators: ",",
    quotes_alike: true,
    exits: &["return", "stop", "break", "next"],
    braceless_bodies: true,
    ..PLAIN
};

pub const POWERSHELL: Language = Language {
    name: "powershell",
    extensions: &["ps1", "psm1", "psd1"],
    grammar: || tree_sitter_powershell::LANGUAGE.into(),
    symbols: queries!("powershell/symbols.scm"),
    tokens: queries!("powershell/tokens.scm"),
    interpreters: &["pwsh"],
    guard: Guard::Brackets,
    inert: Some(concat!(
        r#"<#(?s:.*?)#>|`(?s:.)|\$\{[^}\n]*\}|\B#.*|@'\n(?s:.*?)^'@|@"\n(?s:.*?)^"@|'[^']*'|"#,
        // Curly quotes are quotes too.
        r"\xE2\x80[\x98-\x9E].*?\xE2\x80[\x98-\x9E]|",
        r#""(?:\$\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)|[^"`]|`(?s:.))*""#
    )),
    ignores_case: true,
    spacing: Spacing::Literal,
    exits: &["return", "throw", "break", "continue", "exit"],
    ..PLAIN
};
