//! The languages of the browser.

use super::{EXITS, PLAIN};
use crate::{Backend, Guard, Language, Markup, Optional};

pub const JAVASCRIPT: Language = Language {
    name: "javascript",
    imports: &["import", "export"],
    exits: EXITS,
    optional: &[Optional::Semicolons, Optional::Parentheses],
    quotes_alike: true,
    extensions: &["js", "jsx", "mjs", "cjs"],
    interpreters: &["node", "nodejs"],
    grammar: || tree_sitter_javascript::LANGUAGE.into(),
    symbols: queries!("javascript/symbols.scm", "ecmascript/symbols.scm"),
    tokens: queries!("javascript/tokens.scm", "ecmascript/tokens.scm"),
    scopes: queries!("javascript/scopes.scm", "jsx/scopes.scm", "ecmascript/scopes.scm"),
    outer_assignments: Some(r"this\.#?[\w$]+\s*=[^=]|(?:^|[;{)>])[ \t]*[\w$]+ *=[^=>]"),
    // The second is a regular expression, after a character that division can't follow.
    inert: like_c!(
        r"`(?:[^`\\]|\\(?s:.))*`",
        r"\B/(?:[^/*\\\n\[ >]|\\.|\[(?:[^\]\\\n]|\\.)*\])(?:[^/\\\n\[]|\\.|\[(?:[^\]\\\n]|\\.)*\])*/"
    ),
    backend: Backend::JavaScript { types: false, jsx: true },
    guard: Guard::Exact,
    excerpts: true,
    braceless_bodies: true,
    ..PLAIN
};

pub const TYPESCRIPT: Language = Language {
    name: "typescript",
    extensions: &["ts", "mts", "cts"],
    interpreters: &["deno", "bun", "tsx", "ts-node"],
    grammar: || tree_sitter_typescript::LANGUAGE_TYPESCRIPT.into(),
    symbols: queries!("typescript/symbols.scm", "ecmascript/symbols.scm"),
    tokens: queries!("typescript/tokens.scm", "ecmascript/tokens.scm"),
    scopes: queries!("typescript/scopes.scm", "ecmascript/scopes.scm"),
    outer_assignments: None,
    backend: Backend::JavaScript { types: true, jsx: false },
    ..JAVASCRIPT
};

pub const TSX: Language = Language {
    name: "tsx",
    extensions: &["tsx"],
    interpreters: &[],
    grammar: || tree_sitter_typescript::LANGUAGE_TSX.into(),
    tokens: queries!("typescript/tokens.scm", "javascript/tokens.scm", "ecmascript/tokens.scm"),
    scopes: queries!("typescript/scopes.scm", "jsx/scopes.scm", "ecmascript/scopes.scm"),
    backend: Backend::JavaScript { types: true, jsx: true },
    ..TYPESCRIPT
};

pub const HTML: Language = Language {
    name: "html",
    imports: &["import", "export"],
    extensions: &["html", "htm"],
    grammar: || tree_sitter_html::LANGUAGE.into(),
    symbols: queries!("html/symbols.scm"),
    tokens: queries!("html/tokens.scm"),
    embedded: queries!("html/embedded.scm"),
    guard: Guard::Tags,
    markup: Some(Markup::Html),
    void_tags: &[
        "area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "param", "source", "track", "wbr",
    ],
    optional_end_tags: &[
        "body", "caption", "colgroup", "dd", "dt", "head", "html", "li", "optgroup", "option", "p", "rp", "rt",
        "tbody", "td", "tfoot", "th", "thead", "tr",
    ],
    templated: true,
    quotes_alike: true,
    ..PLAIN
};

pub const VUE: Language = Language {
    name: "vue",
    extensions: &["vue"],
    grammar: || tree_sitter_vue_next::LANGUAGE.into(),
    symbols: queries!("vue/symbols.scm", "html/symbols.scm"),
    tokens: queries!("vue/tokens.scm", "html/tokens.scm"),
    embedded: queries!("vue/embedded.scm", "html/embedded.scm"),
    markup: Some(Markup::Vue),
    optional_end_tags: &[],
    templated: false,
    optional: &[Optional::Semicolons, Optional::Parentheses],
    exits: EXITS,
    ..HTML
};

pub const SVELTE: Language = Language {
    name: "svelte",
    extensions: &["svelte"],
    grammar: || tree_sitter_svelte_ng::LANGUAGE.into(),
    symbols: queries!("svelte/symbols.scm", "html/symbols.scm"),
    tokens: queries!("svelte/tokens.scm", "html/tokens.scm"),
    embedded: queries!("svelte/embedded.scm", "html/embedded.scm"),
    markup: Some(Markup::Svelte),
    optional_end_tags: HTML.optional_end_tags,
    has_stores: true,
    ..VUE
};

pub const CSS: Language = Language {
    name: "css",
    imports: &["@import", "@use"],
    extensions: &["css", "pcss"],
    grammar: || tree_sitter_css::LANGUAGE.into(),
    backend: Backend::Stylesheet { line_comments: false },
    guard: Guard::Exact,
    quotes_alike: true,
    optional: &[Optional::Semicolons],
    ..PLAIN
};

pub const SCSS: Language = Language {
    name: "scss",
    extensions: &["scss"],
    grammar: tree_sitter_scss::language,
    backend: Backend::Stylesheet { line_comments: true },
    ..CSS
};

pub const LESS: Language = Language { name: "less", extensions: &["less"], ..SCSS };
