//! The parsers. tree-sitter reads every language; a few have a parser of their own, which is exact and far quicker.

mod python;
mod rust;
pub mod tree_sitter;

use stet_grammars::{Backend, Language};

use super::Unparsed;
use super::parsed::Parsed;

pub const MAX_BYTES: usize = 16 << 20;

/// What the language's own parser makes of `text`, if it has one.
pub fn exact(language: &Language, text: &str) -> Result<Option<Box<dyn Parsed>>, Unparsed> {
    check_size(language, text)?;
    Ok(Some(match language.backend {
        Backend::TreeSitter => return Ok(None),
        Backend::Python => Box::new(python::Module::parse(text)?),
        Backend::Rust => Box::new(rust::Tree::of(text)?),
    }))
}

pub fn check_size(language: &Language, text: &str) -> Result<(), Unparsed> {
    if text.len() > MAX_BYTES {
        return Err(Unparsed::TooLarge);
    }
    language
        .max_lines
        .filter(|&limit| text.lines().nth(limit).is_some())
        .map_or(Ok(()), |limit| Err(Unparsed::TooLong(limit)))
}
