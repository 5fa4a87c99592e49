//! What a text means in its language: tokens, symbols, identifiers, strings, and whether it parses.

mod backends;
mod bodies;
mod embedded;
mod excerpt;
mod extent;
mod guard;
mod literals;
pub mod lookup;
mod parsed;
mod parts;
mod ranges;
mod surroundings;
mod symbols;
#[cfg(test)]
mod tests;

use std::ops::Range;
use std::sync::OnceLock;

use serde::Serialize;
use stet_grammars::{Backend, Guard, Language, Spacing};
use tree_sitter::Tree;

use crate::edit::Edit;
use crate::text::{Lines, Text};
use backends::Wanted;
use backends::tree_sitter::rules::Rules;
use backends::tree_sitter::{Concrete, parse};
pub(crate) use backends::tree_sitter::{parse::walk, query::Match, query::Query};
pub use extent::Unreliable;
pub use guard::Verdict;
use literals::Literal;
use parsed::{Errors, Parsed};
pub use parsed::{Token, TokenKind};
pub use parts::{Divide, Part, Role as PartRole};
pub(crate) use ranges::{Shifts, first_meeting};
pub use stet_grammars::is_unknown_source;
pub use surroundings::Surrounding;

/// The tree of a longer text costs more memory and time than a guess is worth.
const MAX_PREPARED_BYTES: usize = 512 << 10;

/// A text and its language. Nothing is parsed until it is asked for, and then once.
#[derive(Debug)]
pub struct Source {
    text: Text,
    language: Option<&'static Language>,
    /// The tree of the source that this one was edited from, moved to fit this text.
    inherited: Option<Tree>,
    /// If it has this, its parts are parsed and the whole is not.
    divide: Option<Divide>,
    parts: OnceLock<Vec<Part>>,
    /// What the language's own parser made of it, if it has one.
    exact: OnceLock<Result<Option<Box<dyn Parsed>>, Unparsed>>,
    concrete: OnceLock<Result<Concrete, Unparsed>>,
    errors: OnceLock<Result<Errors, Unparsed>>,
    tokens: OnceLock<Vec<Token>>,
    symbols: OnceLock<Result<Vec<Symbol>, Unparsed>>,
    verbatim: OnceLock<Vec<Range<usize>>>,
    literals: OnceLock<Vec<Literal>>,
}

/// Why a text in a known language is treated as plain lines.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum Unparsed {
    #[error("too large to parse (over {} MB)", backends::MAX_BYTES >> 20)]
    TooLarge,
    #[error("too long to parse (over {0} lines)")]
    TooLong(usize),
    #[error("nested too deeply to parse")]
    TooDeep,
    #[error("too slow to parse")]
    TooSlow,
    #[error("too broken to parse")]
    TooBroken,
    #[error("in a cell, which may hold more than a file of its language")]
    InCell,
}

/// A definition. All ranges are bytes of the clean text and have no white space at either end.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Symbol {
    /// The names from the outermost container down to this one.
    pub path: Vec<String>,
    pub kind: SymbolKind,
    /// How deep it is nested in the outline; 0 at the top level.
    pub depth: usize,
    /// One short line for the outline.
    pub signature: String,
    /// A block that only adds to a type defined elsewhere, such as Rust's `impl`. The definition wins the name.
    pub extends: bool,
    pub name: Range<usize>,
    /// All of it: doc comments, attributes, `export`, the item, a separator, and a comment that ends its last line.
    pub span: Range<usize>,
    /// The comments above it, in runs.
    pub docs: Vec<Range<usize>>,
    /// Its attributes, annotations or decorators, in runs.
    pub attributes: Vec<Range<usize>>,
    /// From the first token after docs and attributes to the `{`, `:` or `=` that opens the body, included.
    pub head: Range<usize>,
    /// What is between the head and the closing token. Empty, just after the head, for `{}`.
    pub body: Option<Range<usize>>,
    /// The `,` after it in a list of members.
    pub separator: Option<Range<usize>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum SymbolKind {
    Module,
    Class,
    Struct,
    Enum,
    Interface,
    Type,
    Function,
    Method,
    Constant,
    Variable,
    Field,
    Key,
    Heading,
}

/// Where and why a text stopped parsing.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SyntaxError {
    pub offset: usize,
    pub message: String,
}

impl Source {
    pub fn new(text: Text, language: Option<&'static Language>) -> Self {
        Self {
            text,
            language,
            inherited: None,
            divide: None,
            parts: OnceLock::new(),
            errors: OnceLock::new(),
            exact: OnceLock::new(),
            concrete: OnceLock::new(),
            tokens: OnceLock::new(),
            symbols: OnceLock::new(),
            verbatim: OnceLock::new(),
            literals: OnceLock::new(),
        }
    }

    /// A text that is several programs. It has their symbols, identifiers and errors, but no tree and no tokens.
    pub fn divided(text: Text, language: Option<&'static Language>, divide: Divide) -> Self {
        Self { divide: Some(divide), ..Self::new(text, language) }
    }

    /// The source after `edit`, which may reuse what is already parsed.
    pub fn edited(&self, edit: &Edit) -> Self {
        let content = edit.apply(self.text.as_str());
        let reusable = self.concrete_at_hand().map(|parsed| &parsed.tree);
        let reusable = reusable.filter(|tree| parse::is_clean(tree) && content.ends_with('\n'));
        let inherited = reusable.and_then(|tree| parse::moved(tree, &self.text, edit));
        Self { inherited, divide: self.divide, ..Self::new(Text::new(content), self.language) }
    }

    pub fn text(&self) -> &Text {
        &self.text
    }

    pub fn language(&self) -> Option<&'static Language> {
        self.language
    }

    /// tree-sitter's tree, whatever parser the language has. `None` if the text has no language, or is past a limit.
    pub fn tree(&self) -> Option<&Tree> {
        Some(&self.concrete()?.ok()?.tree)
    }

    /// Why there are no symbols or identifiers although the language is known. This parses the text.
    pub fn unparsed(&self) -> Option<Unparsed> {
        let failed_tree = self.concrete.get().and_then(|parsed| parsed.as_ref().err().copied());
        failed_tree.or_else(|| self.found_symbols()?.as_ref().err().copied())
    }

    /// Does ahead of time the parsing that an edit of this source may need.
    pub fn prepare(&self) {
        guard::prepare(self);
        if self.text.len() <= MAX_PREPARED_BYTES {
            if self.language.is_some_and(|language| language.guard == Guard::Grammar && !language.excerpts) {
                self.sound_tree();
            }
            self.symbols();
        }
    }

    /// Sorted, disjoint and covering all but white space, errors or not. None if there is no language, or past a limit.
    pub fn tokens(&self) -> &[Token] {
        self.tokens.get_or_init(|| {
            let tokens = self.ask(|parsed| parsed.tokens(&self.text)).and_then(Result::ok);
            tokens.map(|own| parsed::covering(self.text.as_str(), parts::tokens(self, own))).unwrap_or_default()
        })
    }

    /// Every symbol, in the text's order, each container before its members.
    pub fn symbols(&self) -> &[Symbol] {
        self.found_symbols().and_then(|found| found.as_deref().ok()).unwrap_or_default()
    }

    /// For each of the sorted `offsets`, the innermost symbol of several lines round it. This parses only what it needs.
    pub fn surroundings(&self, offsets: &[usize]) -> Vec<Option<Surrounding>> {
        surroundings::of(self, offsets)
    }

    /// Each identifier spelled `name`, in order.
    /// `None` if the language has no identifiers, or the text holds `name` but is [`Self::unparsed`].
    pub fn identifiers(&self, name: &str) -> Option<Vec<Range<usize>>> {
        let language = self.language.filter(|language| language.is_code())?;
        if parsed::words(self.text.as_str(), name, language.ignores_case).is_empty() {
            return Some(Vec::new());
        }
        let own = self.ask(|parsed| parsed.identifiers(&self.text, name)).transpose().ok()?;
        parts::identifiers(self, name, own.unwrap_or_default())
    }

    /// The multi-line strings, in order. A line that starts strictly inside one keeps its indentation.
    /// Docstrings are left out.
    pub fn verbatim(&self) -> &[Range<usize>] {
        self.verbatim.get_or_init(|| {
            let has_strings = |language: &Language| {
                !matches!(language.backend, Backend::TreeSitter | Backend::Json { .. })
                    || language.tokens.contains("@string")
            };
            let find = || self.ask(|parsed| parsed.verbatim(&self.text))?.ok();
            parts::verbatim(self, self.language.is_some_and(has_strings).then(find).flatten().unwrap_or_default())
        })
    }

    /// What the syntax guard makes of `edit`. `after` is the edited source.
    pub fn check(&self, edit: &Edit, after: &Source) -> Verdict {
        guard::check(self, edit, after).or(|| parts::check(self, after))
    }

    /// The first error that `edit` is sure to have brought in.
    pub fn broken_by(&self, edit: &Edit, after: &Source) -> Option<SyntaxError> {
        self.check(edit, after).broken()
    }

    /// Why one of its symbols may not end where its span does, and the lines that it may cover.
    pub fn unreliable(&self, symbol: &Symbol) -> Option<(Unreliable, Lines)> {
        extent::unreliable(self, symbol)
    }

    /// The query for scopes and what they bind, if the language has one.
    pub(crate) fn scopes_query(&self) -> Option<&'static Query> {
        self.language.filter(|language| !language.scopes.is_empty()).map(|language| Rules::of(language).scopes())
    }

    /// Where each assignment starts that may give a value to a name outside its function.
    pub(crate) fn outer_assignments(&self) -> impl Iterator<Item = usize> {
        let pattern = self.language.and_then(|language| Rules::of(language).outer_assignments());
        pattern
            .into_iter()
            .flat_map(|pattern| pattern.find_iter(self.text.as_str().as_bytes()))
            .map(|each| each.start())
    }

    /// A tree that lacks the bodies of functions in which nothing is `needed`, and the guesses at those that it can't confirm.
    /// `None` if it has an error, or the whole tree is at hand.
    pub(crate) fn tree_without_bodies(&self, needed: &[Range<usize>]) -> Option<(Tree, Vec<Range<usize>>)> {
        let language = self.whole_language().filter(|_| self.concrete.get().is_none())?;
        backends::check_size(language, self.text.as_str()).ok()?;
        let layout = bodies::Layout { text: &self.text, literals: self.literals(), needed };
        let is_indented = language.spacing == Spacing::Indented;
        let holes =
            Some(if is_indented { layout.indented() } else { layout.braced(false) }).filter(|it| !it.is_empty())?;
        let tree = parse::without(language, &self.text, self.text.as_str(), &holes).ok().filter(parse::is_clean)?;
        Some((tree, if is_indented { Vec::new() } else { holes }))
    }

    /// Whether a quick scan finds `offset` in a comment, or in a string of triple quotes.
    pub(crate) fn is_in_prose(&self, offset: usize) -> bool {
        literals::at(self.literals(), offset).is_some_and(|literal| {
            literal.kind == literals::Kind::Comment || self.text[literal.range.clone()].starts_with("\"\"\"")
        })
    }

    /// Asks the language's own parser, and tree-sitter where there is none or it has given up.
    fn ask<T>(&self, question: impl Fn(&dyn Parsed) -> Option<T>) -> Option<Result<T, Unparsed>> {
        let exact = self.exact().map(|parsed| parsed.and_then(&question)).transpose();
        exact.or_else(|| self.concrete()?.map(|parsed| question(parsed)).transpose())
    }

    /// The language in which the whole text is parsed.
    fn whole_language(&self) -> Option<&'static Language> {
        self.language.filter(|_| self.divide.is_none())
    }

    fn exact(&self) -> Result<Option<&dyn Parsed>, Unparsed> {
        let parse =
            || self.whole_language().map_or(Ok(None), |language| backends::exact(language, &self.text, Wanted::All));
        self.exact.get_or_init(parse).as_ref().map(Option::as_deref).map_err(|&why| why)
    }

    fn concrete(&self) -> Option<Result<&Concrete, Unparsed>> {
        let language = self.whole_language()?;
        let parse = || Concrete::parse(language, self.text.as_str(), self.inherited.as_ref());
        Some(self.concrete.get_or_init(parse).as_ref().map_err(|&why| why))
    }

    fn concrete_at_hand(&self) -> Option<&Concrete> {
        self.concrete.get()?.as_ref().ok()
    }

    fn is_exact(&self) -> bool {
        matches!(self.exact(), Ok(Some(_)))
    }

    pub(crate) fn is_divided(&self) -> bool {
        self.divide.is_some()
    }

    pub(crate) fn parts(&self) -> &[Part] {
        self.parts.get_or_init(|| {
            self.divide.map_or_else(|| embedded::parts(self), |divide| divide(&self.text, self.language))
        })
    }

    fn errors(&self) -> Result<&Errors, Unparsed> {
        let find = || self.ask(|parsed| Some(parsed.errors(&self.text))).unwrap_or_else(|| Ok(Errors::default()));
        self.errors.get_or_init(find).as_ref().map_err(|&why| why)
    }

    fn is_sound(&self) -> bool {
        self.errors().is_ok_and(|errors| errors.first().is_none())
    }

    /// A language's own parser reports one error, and may have misread all that follows it.
    fn has_error_within(&self, range: Range<usize>) -> bool {
        let meets = |error: &tree_sitter::Node| error.start_byte() <= range.end && range.start <= error.end_byte();
        match self.is_exact() {
            true if self.errors().is_ok_and(|errors| errors.unparsable.is_some()) => true,
            true if self.language.is_some_and(|own| own.backend != Backend::Toml) => false,
            _ => self.sound_tree().is_none() && self.tree().is_some_and(|tree| parse::errors(tree).iter().any(meets)),
        }
    }

    fn clean_tree(&self) -> Option<&Tree> {
        self.tree().filter(|tree| parse::is_clean(tree))
    }

    /// A tree with no error and the text that it is of, which is this one but for what the language masks.
    pub(crate) fn sound_tree(&self) -> Option<(&str, &Tree)> {
        self.concrete()?.ok()?.sound(&self.text)
    }

    /// The same, if it needs no more parsing.
    fn sound_tree_at_hand(&self) -> Option<(&str, &Tree)> {
        self.concrete_at_hand()?.sound_at_hand(&self.text)
    }

    /// Its own symbols, where less than a parse of the whole text gives them.
    fn symbols_from_less(&self, language: &'static Language) -> Option<Vec<Symbol>> {
        match language.backend {
            Backend::Rust if self.exact.get().is_some() && self.is_sound() => None,
            Backend::Rust => backends::rust::bodies::symbols(&self.text),
            _ => backends::declarations::symbols(language, self).or_else(|| {
                backends::tree_sitter::symbols_without_tree(language, &self.text, self.concrete.get().is_some())
            }),
        }
    }

    fn found_symbols(&self) -> Option<&Result<Vec<Symbol>, Unparsed>> {
        if self.divide.is_some() {
            return Some(self.symbols.get_or_init(|| Ok(parts::symbols(self, Vec::new()))));
        }
        let language = self.language?;
        Some(self.symbols.get_or_init(|| {
            backends::check_size(language, self.text.as_str())?;
            let own = self
                .symbols_from_less(language)
                .map_or_else(|| self.ask(|parsed| parsed.symbols(&self.text)).unwrap_or(Ok(Vec::new())), Ok)?;
            Ok(parts::symbols(self, own))
        }))
    }
}

impl SyntaxError {
    fn new(offset: usize, message: impl Into<String>) -> Self {
        Self { offset, message: message.into() }
    }
}
