//! Languages that are compiled.

use super::{EXITS, PLAIN};
use crate::{Backend, Guard, Language, Optional, Spacing};

pub const RUST: Language = Language {
    name: "rust",
    imports: &["use", "mod", "extern"],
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
    excerpts: true,
    ..PLAIN
};

pub const GO: Language = Language {
    name: "go",
    imports: &["import"],
    import_groups: true,
    exits: &["return", "break", "continue", "goto", "panic"],
    optional: &[Optional::Semicolons],
    extensions: &["go"],
    grammar: || tree_sitter_go::LANGUAGE.into(),
    symbols: queries!("go/symbols.scm"),
    local_symbols: Some(r"\btype[\s(/]|\binterface\s*\{\s*[^\s}]"),
    keywords: Some(
        "break case chan const continue default defer else fallthrough false for func go goto if import interface iota \
         make map new nil package range return select struct switch true type var",
    ),
    tokens: queries!("go/tokens.scm"),
    scopes: queries!("go/scopes.scm"),
    broken: queries!("go/broken.scm"),
    inert: like_c!("`[^`]*`"),
    terminators: ",",
    excerpts: true,
    ..PLAIN
};

pub const C: Language = Language {
    name: "c",
    imports: &["#include", "#import", "using"],
    exits: EXITS,
    extensions: &["c"],
    grammar: || tree_sitter_c::LANGUAGE.into(),
    symbols: queries!("c/symbols.scm"),
    local_symbols: Some(concat!(
        r"\b(?:struct|union|enum|class)\b(?: +[A-Z0-9_]+\([^()\n]*\))?[^;(){}]*\{|",
        r"\btypedef\b|\busing +\w+ *=|#[ \t]*define +\w+\("
    )),
    tokens: queries!("c/tokens.scm"),
    guard: Guard::Brackets,
    inert: like_c!(
        r#"^[ \t]*#(?:/\*(?s:.*?)\*/|//.*|"(?:[^"\\\n]|\\.)*"|\\(?s:.)|.)*"#,
        r#"R"\((?s:.*?)\)"|R"[^ ()"\n]+\((?s:.*?)\)[^ ()"\n]+""#,
        r"\b[0-9]\w*(?:'\w+)+"
    ),
    masks: queries!("c/masks.txt"),
    terminators: ";,",
    preprocessed: true,
    excerpts: true,
    braceless_bodies: true,
    ..PLAIN
};

pub const CPP: Language = Language {
    name: "cpp",
    // A header may be either language, and this grammar reads both.
    extensions: &[
        "cpp", "cc", "cxx", "c++", "h", "hpp", "hh", "hxx", "h++", "ipp", "tpp", "inl", "cppm", "ino", "cu", "cuh",
    ],
    grammar: || tree_sitter_cpp::LANGUAGE.into(),
    symbols: queries!("cpp/symbols.scm", "c/symbols.scm"),
    tokens: queries!("cpp/tokens.scm", "c/tokens.scm"),
    ..C
};

pub const JAVA: Language = Language {
    name: "java",
    imports: &["import"],
    exits: EXITS,
    extensions: &["java"],
    grammar: || tree_sitter_java::LANGUAGE.into(),
    symbols: queries!("java/symbols.scm"),
    local_symbols: Some(r"\b(?:class|interface|enum|record)\s+\w|\bnew\b[^;]*\)\s*\{"),
    keywords: Some(
        "abstract assert boolean break byte case catch char class continue default do double else enum exports extends \
         false final finally float for if implements import instanceof int interface long module native new non null \
         open opens package permits private protected provides public record requires return sealed short static \
         strictfp super switch synchronized this throw throws to transient transitive true try uses void volatile when \
         while with yield",
    ),
    tokens: queries!("java/tokens.scm"),
    scopes: queries!("java/scopes.scm"),
    broken: queries!("java/broken.scm"),
    inert: like_c!(r#""""(?:[^\\]|\\(?s:.))*?""""#),
    terminators: ";,",
    excerpts: true,
    braceless_bodies: true,
    ..PLAIN
};

pub const CSHARP: Language = Language {
    name: "csharp",
    imports: &["using"],
    exits: EXITS,
    extensions: &["cs", "csx"],
    grammar: || tree_sitter_c_sharp::LANGUAGE.into(),
    symbols: queries!("csharp/symbols.scm"),
    tokens: queries!("csharp/tokens.scm"),
    inert: like_c!(r"^[ \t]*#.*", r#""""+(?s:.*?)"""+"#, r#"@\$?"(?:[^"]|"")*""#),
    masks: queries!("csharp/masks.txt"),
    terminators: ";,",
    preprocessed: true,
    excerpts: true,
    braceless_bodies: true,
    ..PLAIN
};

pub const KOTLIN: Language = Language {
    name: "kotlin",
    imports: &["import"],
    extensions: &["kt", "kts"],
    grammar: || tree_sitter_kotlin_ng::LANGUAGE.into(),
    symbols: queries!("kotlin/symbols.scm"),
    local_symbols: Some(r"\b(?:fun|class|object|interface|typealias)\s"),
    tokens: queries!("kotlin/tokens.scm"),
    inert: like_kotlin!(r#"\$*"""(?s:.*?)"""+|\$\$"(?:[^"\\\n]|\\.)*""#, interpolated!('"')),
    optional: &[Optional::Semicolons],
    exits: EXITS,
    excerpts: true,
    braceless_bodies: true,
    ..PLAIN
};

pub const SWIFT: Language = Language {
    name: "swift",
    imports: &["import"],
    extensions: &["swift"],
    grammar: || tree_sitter_swift::LANGUAGE.into(),
    symbols: queries!("swift/symbols.scm"),
    local_symbols: Some(r"\b(?:func|class|struct|enum|actor|protocol|typealias)\s"),
    tokens: queries!("swift/tokens.scm"),
    inert: like_kotlin!(
        r####"##+"(?s:.*?)"##+|#"""(?s:.*?)"""#|#".*?"#|#/(?s:.*?)/#|"""(?s:\\.|.)*?""""####,
        r#""(?:\\\((?:[^()"]|"(?:[^"\\\n]|\\.)*"|\((?:[^()"]|"(?:[^"\\\n]|\\.)*")*\))*\)|\\.|[^"\\\n])*""#
    ),
    interpreters: &["swift"],
    optional: &[Optional::Semicolons],
    exits: EXITS,
    excerpts: true,
    ..PLAIN
};

pub const SCALA: Language = Language {
    name: "scala",
    imports: &["import"],
    extensions: &["scala", "sc", "sbt"],
    grammar: || tree_sitter_scala::LANGUAGE.into(),
    symbols: queries!("scala/symbols.scm"),
    local_symbols: Some(r"\b(?:def|class|object|trait|enum|type)\s|\b(?:test|it|describe|property)\("),
    tokens: queries!("scala/tokens.scm"),
    inert: like_kotlin!(r#""""(?s:.*?)"""+|\B"(?:[^"\\\n]|\\.)*""#, interpolated!('"')),
    spacing: Spacing::Indented,
    max_levels: Some(240),
    exits: &["return", "throw"],
    optional: &[Optional::Semicolons],
    braceless_bodies: true,
    ..PLAIN
};

pub const DART: Language = Language {
    name: "dart",
    imports: &["import", "export", "part"],
    extensions: &["dart"],
    grammar: || tree_sitter_dart::LANGUAGE.into(),
    symbols: queries!("dart/symbols.scm"),
    local_symbols: Some(r"\b(?:test|testWidgets|group)\("),
    tokens: queries!("dart/tokens.scm"),
    inert: like_kotlin!(
        r#"\br(?s:"{3}.*?"{3}|'{3}.*?'{3}|"[^"]*"|'[^']*')|"{3}(?s:\\.|.)*?"{3}|'{3}(?s:\\.|.)*?'{3}"#,
        interpolated!('"'),
        interpolated!('\'')
    ),
    terminators: ";,",
    quotes_alike: true,
    excerpts: true,
    exits: EXITS,
    braceless_bodies: true,
    ..PLAIN
};

pub const ZIG: Language = Language {
    name: "zig",
    extensions: &["zig"],
    grammar: || tree_sitter_zig::LANGUAGE.into(),
    symbols: queries!("zig/symbols.scm"),
    tokens: queries!("zig/tokens.scm"),
    inert: like_c!(r"\\\\.*"),
    terminators: ";,",
    excerpts: true,
    exits: &["return", "break", "continue", "unreachable"],
    braceless_bodies: true,
    ..PLAIN
};

pub const SOLIDITY: Language = Language {
    name: "solidity",
    imports: &["import"],
    extensions: &["sol"],
    grammar: || tree_sitter_solidity::LANGUAGE.into(),
    symbols: queries!("solidity/symbols.scm"),
    tokens: queries!("solidity/tokens.scm"),
    terminators: ";,",
    inert: like_c!(),
    excerpts: true,
    quotes_alike: true,
    exits: &["return", "revert", "break", "continue"],
    braceless_bodies: true,
    ..PLAIN
};
