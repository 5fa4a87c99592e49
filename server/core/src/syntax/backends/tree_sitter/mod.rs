//! Any language through its tree-sitter grammar, steered by the files in `queries/`.

mod bodies;
mod identifiers;
pub mod masks;
mod names;
pub mod parse;
pub mod pieces;
pub mod query;
pub mod rules;
mod symbols;
mod tokens;

use std::fmt;
use std::ops::Range;
use std::sync::OnceLock;

use stet_grammars::Language;
use tree_sitter::Tree;

use crate::syntax::parsed::{Errors, Parsed, Token};
use crate::syntax::{Symbol, SyntaxError, Unparsed};
use crate::text::Text;
use rules::Rules;

pub struct Concrete {
    rules: &'static Rules,
    pub tree: Tree,
    /// If its only errors come from what the language masks: the text without those, and its tree.
    masked: OnceLock<Option<(String, Tree)>>,
}

impl Concrete {
    /// `old` is the tree of an earlier text, as [`parse::moved`] left it.
    pub fn parse(language: &'static Language, text: &str, old: Option<&Tree>) -> Result<Self, Unparsed> {
        // What the parser makes of an error depends on what it reused, and a text should have one reading.
        let reused = old.and_then(|old| parse::parse(language, text, Some(old)).ok()).filter(parse::is_clean);
        let tree = reused.map_or_else(|| parse::parse(language, text, None), Ok)?;
        Ok(Self { rules: Rules::of(language), tree, masked: OnceLock::new() })
    }

    /// A tree with no error and the text that it is of, which is `text` but for what is masked.
    pub fn sound<'a>(&'a self, text: &'a Text) -> Option<(&'a str, &'a Tree)> {
        if parse::is_clean(&self.tree) {
            return Some((text.as_str(), &self.tree));
        }
        let masked = self.masked.get_or_init(|| masks::parse_masked(self.rules, text, &self.tree));
        masked.as_ref().map(|(overwritten, tree)| (overwritten.as_str(), tree))
    }

    /// The same, if it needs no more parsing.
    pub fn sound_at_hand<'a>(&'a self, text: &'a Text) -> Option<(&'a str, &'a Tree)> {
        (parse::is_clean(&self.tree) || self.masked.get().is_some()).then(|| self.sound(text))?
    }
}

/// The symbols of a text, where there is a better way to them than its own tree.
pub fn symbols_without_tree(language: &'static Language, text: &Text, is_parsed: bool) -> Option<Vec<Symbol>> {
    let rules = Rules::of(language);
    if language.local_symbols.is_some() {
        return bodies::symbols(rules, text);
    }
    (language.divisible && !is_parsed).then(|| pieces::symbols(text, rules))?
}

impl Parsed for Concrete {
    fn errors(&self, _: &Text) -> Errors {
        parse::errors(&self.tree)
            .first()
            .map(|error| SyntaxError::new(error.start_byte(), "this does not parse"))
            .into()
    }

    fn tokens(&self, text: &Text) -> Option<Vec<Token>> {
        Some(tokens::tokens(&self.tree, self.rules, text.as_str()))
    }

    fn symbols(&self, text: &Text) -> Option<Vec<Symbol>> {
        let (parsed, tree) = self.sound(text).unwrap_or((text.as_str(), &self.tree));
        let has_conditions = self.rules.language.preprocessed && text.as_str().contains("endif");
        let searched = has_conditions.then_some(0..text.len());
        let attributes = searched.map(|all| masks::masked(self.rules, text, &[all], |_| true).attributes);
        Some(symbols::symbols(tree, parsed, text, self.rules.symbols(), &attributes.unwrap_or_default()))
    }

    fn identifiers(&self, text: &Text, name: &str) -> Option<Vec<Range<usize>>> {
        Some(identifiers::identifiers(&self.tree, self.rules, text.as_str(), name))
    }

    fn verbatim(&self, text: &Text) -> Option<Vec<Range<usize>>> {
        Some(tokens::verbatim(&self.tree, self.rules, text.as_str()))
    }
}

impl fmt::Debug for Concrete {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.tree.fmt(formatter)
    }
}
