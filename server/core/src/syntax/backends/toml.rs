//! TOML's errors, from `toml_edit`, which knows the current version and every way to define a key twice.

use std::ops::Range;

use crate::syntax::parsed::{Errors, Parsed, Token};
use crate::syntax::{Symbol, SyntaxError};
use crate::text::Text;

/// That parser keeps no comments or tokens in order, so the rest is left to the grammar.
#[derive(Debug)]
pub struct Document;

impl Parsed for Document {
    fn errors(&self, text: &Text) -> Errors {
        let described = |error: toml_edit::TomlError| {
            let at = error.span().unwrap_or_default();
            match text.as_str().get(at.clone()).filter(|_| error.message() == "duplicate key") {
                Some(key) => SyntaxError::new(at.start, format!("the key `{key}` is repeated")),
                None => SyntaxError::new(at.start, error.message()),
            }
        };
        toml_edit::Document::parse(text.as_str()).err().map(described).into()
    }

    fn tokens(&self, _: &Text) -> Option<Vec<Token>> {
        None
    }

    fn symbols(&self, _: &Text) -> Option<Vec<Symbol>> {
        None
    }

    fn identifiers(&self, _: &Text, _: &str) -> Option<Vec<Range<usize>>> {
        None
    }
}
