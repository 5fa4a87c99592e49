//! The parsers. tree-sitter reads every language; a few have a parser of their own, which is exact and far quicker.

pub mod declarations;
mod ini;
mod javascript;
mod json;
mod markdown;
pub mod markup;
mod python;
pub mod rust;
pub mod sql;
mod stylesheet;
mod toml;
pub mod tree_sitter;

use stet_grammars::{Backend, Language};

use super::Unparsed;
use super::parsed::Parsed;
use crate::text::Text;

pub const MAX_BYTES: usize = 16 << 20;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wanted {
    All,
    Errors,
}

/// What the language's own parser makes of `text`, if it has one and that takes the text.
pub fn exact(language: &Language, text: &Text, wanted: Wanted) -> Result<Option<Box<dyn Parsed>>, Unparsed> {
    fn boxed(parsed: impl Parsed + 'static) -> Box<dyn Parsed> {
        Box::new(parsed)
    }
    check_size(language, text.as_str())?;
    Ok(match language.backend {
        Backend::TreeSitter => None,
        Backend::Python => Some(boxed(python::Module::parse(text.as_str())?)),
        Backend::Rust => Some(boxed(rust::Tree::of(text.as_str())?)),
        Backend::JavaScript { types, jsx } => javascript::Script::parse(text, types, jsx, wanted).map(boxed),
        Backend::Json { comments } => json::Value::parse(text.as_str(), comments).map(boxed),
        Backend::Stylesheet { line_comments } => Some(boxed(stylesheet::Sheet::parse(text, line_comments))),
        Backend::Markdown => Some(boxed(markdown::Document)),
        Backend::Ini => Some(boxed(ini::Document::parse(text))),
        Backend::Toml => Some(boxed(toml::Document)),
    })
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

/// Whether it may be part of a name or a number, in C and the languages like it.
#[inline]
fn is_word_byte(byte: u8) -> bool {
    const TABLE: [bool; 256] = {
        let (mut table, mut byte) = ([true; 256], 0_u8);
        while byte.is_ascii() {
            table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'$';
            byte += 1;
        }
        table
    };
    TABLE[usize::from(byte)]
}

/// Parsers have assertions that a mangled text can reach.
fn without_panic<T>(work: impl FnOnce() -> T) -> Result<T, Unparsed> {
    std::panic::catch_unwind(std::panic::AssertUnwindSafe(work)).map_err(|_| Unparsed::TooBroken)
}
