//! The languages that stet knows, and how to tell which one a file is in.

mod table;

use std::path::Path;

pub use table::LANGUAGES;

/// One row of the table. `docs/languages.md` describes the queries.
#[derive(Debug)]
pub struct Language {
    pub name: &'static str,
    pub extensions: &'static [&'static str],
    /// Well-known names, which win over extensions. One may start with its folder, and hold one `*` before its end.
    pub file_names: &'static [&'static str],
    /// What a shebang may run, without a version.
    pub interpreters: &'static [&'static str],
    pub grammar: fn() -> tree_sitter::Language,
    /// The query for definitions, comments and attributes.
    pub symbols: &'static str,
    /// The query for identifiers and strings.
    pub tokens: &'static str,
    /// The query for scopes and the names that they bind.
    pub scopes: &'static str,
    pub backend: Backend,
    pub guard: Guard,
    /// The query for what the grammar accepts and the language does not.
    pub broken: &'static str,
    /// The query for code in other languages.
    pub embedded: &'static str,
    /// Regular expressions, one a line, for what a preprocessor or a template engine takes out before it is parsed.
    pub masks: &'static str,
    /// A regular expression for comments, literals and preprocessor lines: the places where brackets don't count.
    pub inert: Option<&'static str>,
    /// The same for other dialects. A text is sound if it is so in any.
    pub dialects: &'static [&'static str],
    /// A regular expression whose groups are the words that open and close blocks, if not just `()[]{}`.
    pub brackets: Option<&'static str>,
    /// The words that close blocks. The guard tries whether one more or one fewer cures an error.
    pub closers: &'static [&'static str],
    /// The marks that end a statement or an item. The guard tries those too.
    pub terminators: &'static str,
    pub markup: Option<Markup>,
    /// The elements that have no end tag, and those that may do without.
    pub void_tags: &'static [&'static str],
    pub optional_end_tags: &'static [&'static str],
    /// Whether `#if` may cut across brackets.
    pub preprocessed: bool,
    /// Whether its files are often the input of a template engine.
    pub templated: bool,
    /// Whether names that differ only in case are the same.
    pub ignores_case: bool,
    /// Whether `$name` in its scripts is a use of `name`, as with the stores of Svelte.
    pub has_stores: bool,
    /// Whether the body of an `if` or a loop may be one statement with no block round it.
    pub braceless_bodies: bool,
    /// Whether lines show where statements end, so that those far from an edit can be left out of a parse.
    pub excerpts: bool,
    /// Every word that is more than a name to the grammar, if no other word's spelling matters to it.
    /// The guard then needs no parse of lines in which only names have changed.
    pub keywords: Option<&'static str>,
    /// A regular expression for all that may define a symbol inside a function. Outlines skip the bodies with no match.
    pub local_symbols: Option<&'static str>,
    /// The same for all in a function that may give a value to a name outside it. `refs` skips the bodies with no match.
    pub outer_assignments: Option<&'static str>,
    /// Whether each top-level statement reads the same without those before it.
    pub divisible: bool,
    /// The most levels of indentation, lists and quotes that the grammar's scanner has room for.
    pub max_levels: Option<usize>,
    /// The most lines that the grammar's scanner can count.
    pub max_lines: Option<usize>,
    pub spacing: Spacing,
    pub sections: Sections,
    /// Whether `'a'` and `"a"` are the same string.
    pub quotes_alike: bool,
    /// Words that start a statement after which its block does not go on.
    pub exits: &'static [&'static str],
    /// Words that start an import, of which one is as good as two.
    pub imports: &'static [&'static str],
    /// Whether `import (` opens a group, of which each line is an import.
    pub import_groups: bool,
    /// Keywords that go on with the statement before them.
    pub clauses: &'static [&'static str],
    pub optional: &'static [Optional],
}

impl Language {
    /// Whether it has identifiers, as prose and data do not.
    pub fn is_code(&self) -> bool {
        matches!(self.backend, Backend::Python | Backend::Rust | Backend::Stylesheet { .. })
            || self.tokens.contains("@identifier")
            || !self.embedded.is_empty()
    }
}

/// Whose rules say what is a tag.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Markup {
    Html,
    Vue,
    Svelte,
    Xml,
}

/// Tokens that formatters add and remove.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Optional {
    Semicolons,
    /// Round a whole expression.
    Parentheses,
    /// Round the one expression of an arm or a closure, or the items of a `use`.
    Braces,
}

/// How a line starts a section that runs to the next, in a language that does not nest by indentation.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Sections {
    None,
    /// `[name]`
    Bracketed,
    /// `## Name`
    Headed,
}

/// What white space between tokens means, and so what the merge may take for a formatter's work.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Spacing {
    /// Nothing.
    Free,
    /// Outside brackets, line breaks end statements and indentation makes blocks.
    Indented,
    /// All of it counts.
    Literal,
}

/// The parser that reads a language. The grammar still serves where that gives up, and for patterns and scopes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Backend {
    TreeSitter,
    /// Ruff's parser.
    Python,
    /// rust-analyzer's parser.
    Rust,
    /// oxc.
    JavaScript {
        types: bool,
        jsx: bool,
    },
    /// `jsonc-parser`. With `comments` come commas after last members.
    Json {
        comments: bool,
    },
    /// stet's own reader of CSS and its dialects.
    Stylesheet {
        line_comments: bool,
    },
    /// `toml_edit`, for errors only.
    Toml,
    /// `pulldown-cmark`.
    Markdown,
    /// stet's own reader.
    Ini,
}

/// What the syntax guard takes as proof that a text is broken, beside the `broken` query.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Guard {
    /// Nothing: every text is valid.
    Off,
    /// An error in the tree that comes with broken nesting, or that one closer or terminator cures.
    Grammar,
    /// Any error in the tree, or a repeated key.
    Keys,
    /// An unmatched bracket. For languages whose grammar often misreads valid code.
    Brackets,
    /// The same, or a `BEGIN`, `CASE`, `IF` or `LOOP` with no `END`.
    Sql,
    /// An unmatched word of `brackets`, whatever the grammar says. For words that are sure to start their lines.
    Directives,
    /// Only an unmatched tag.
    Tags,
    /// Any error that the language's own parser finds.
    Exact,
}

/// The language of a file, by its name or else by its first line.
pub fn detect(path: &Path, first_line: &str) -> Option<&'static Language> {
    let name = path.file_name().and_then(|name| name.to_str()).unwrap_or_default();
    let by_name = || LANGUAGES.iter().find(|language| language.file_names.iter().any(|own| is_named(path, name, own)));
    let by_extension = || {
        let extension = path.extension()?.to_str()?;
        LANGUAGES.iter().find(|language| language.extensions.iter().any(|own| own.eq_ignore_ascii_case(extension)))
    };
    let by_shebang = || {
        let program = interpreter(first_line)?;
        LANGUAGES.iter().find(|language| language.interpreters.contains(&program))
    };
    // `Dockerfile.dev`
    let by_stem = || {
        let stem = path.file_stem()?.to_str()?;
        LANGUAGES
            .iter()
            .find(|language| language.file_names.contains(&stem))
            .filter(|language| language.name == "dockerfile")
    };
    by_name().or_else(by_extension).or_else(by_shebang).or_else(by_stem)
}

/// The language of this name.
pub fn named(name: &str) -> Option<&'static Language> {
    LANGUAGES.iter().find(|language| language.name == name)
}

/// Whether a file is source code in a language that has no row.
pub fn is_unknown_source(path: &Path) -> bool {
    const EXTENSIONS: &str = "ada adb asm astro bat clj cljs cmd coffee cr d el elm erl f f90 fish fs fsx gd gleam glsl gradle \
        groovy hlsl hrl hs jl json5 lisp m ml mli mm nim nu odin pas pl pm pyx rkt sass scm styl sv tcl v vb vhd vim wgsl zsh";
    path.extension().is_some_and(|own| EXTENSIONS.split(' ').any(|extension| own == extension))
}

/// `name` is the last part of `path`.
fn is_named(path: &Path, name: &str, pattern: &str) -> bool {
    // Nearly all differ here, and a walk asks about every file.
    if pattern.as_bytes().last() != name.as_bytes().last() {
        return false;
    }
    let (folder, pattern) = pattern.split_once('/').unwrap_or(("", pattern));
    let fits = match pattern.split_once('*') {
        Some((start, end)) => name.strip_prefix(start).is_some_and(|rest| rest.ends_with(end)),
        None => name == pattern,
    };
    fits && path.parent().is_some_and(|parent| parent.ends_with(folder))
}

/// `python` for `#!/usr/bin/env -S python3.12 -u`.
fn interpreter(first_line: &str) -> Option<&str> {
    let words =
        first_line.strip_prefix("#!")?.split_whitespace().filter(|word| !word.starts_with('-') && !word.contains('='));
    let program = words.filter_map(|word| word.rsplit('/').next()).find(|program| *program != "env")?;
    Some(program.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(path: &str, first_line: &str, expected: Option<&str>) {
        assert_eq!(detect(Path::new(path), first_line).map(|language| language.name), expected);
    }

    #[test]
    fn knows_extensions() {
        check("src/lib.rs", "", Some("rust"));
        check("types.d.ts", "", Some("typescript"));
        check("vector.h", "", Some("cpp"));
        check("README.MD", "", Some("markdown"));
        check("notes.txt", "", None);
    }

    #[test]
    fn a_well_known_name_wins() {
        check("app/Gemfile", "", Some("ruby"));
        check("docker/Dockerfile.dev", "", Some("dockerfile"));
        check("Dockerfile.md", "", Some("markdown"));
        check("CMakeLists.txt", "", Some("cmake"));
        check("Cargo.lock", "", Some("toml"));
        check("package.json", "", Some("json"));
        check("tsconfig.build.json", "", Some("jsonc"));
        check("web/.vscode/anything.json", "", Some("jsonc"));
        check("view.blade.php", "", Some("php"));
    }

    #[test]
    fn a_shebang_comes_last() {
        check("run", "#!/bin/sh", Some("bash"));
        check("run", "#! /usr/bin/env -S PYTHONUTF8=1 python3.12 -u", Some("python"));
        check("run.cgi", "#!/usr/bin/env node", Some("javascript"));
        check("run.rb", "#!/bin/sh", Some("ruby"));
        check("run", "#!/usr/bin/perl", None);
        check("run", "python", None);
    }

    #[test]
    fn tree_sitter_accepts_every_query() {
        let faults = LANGUAGES.iter().flat_map(|language| {
            let queries = [language.symbols, language.tokens, language.scopes, language.broken, language.embedded];
            let faults =
                queries.into_iter().filter_map(|query| tree_sitter::Query::new(&(language.grammar)(), query).err());
            faults.map(|fault| format!("{}: {fault}\n", language.name))
        });
        let faults: String = faults.collect();
        assert!(faults.is_empty(), "{faults}");
    }
}
