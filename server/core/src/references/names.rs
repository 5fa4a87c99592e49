//! Names in plain text.

use std::ops::Range;

use crate::syntax::{Source, TokenKind};
use crate::words::is_word;

/// Where `name` is in `text` as a whole word.
pub fn words(text: &str, name: &str) -> Vec<Range<usize>> {
    crate::words::whole(text, name).map(|at| at..at + name.len()).collect()
}

/// Whether a quick scan finds `word` in a comment, or in a string and not between its braces.
pub fn is_in_text(source: &Source, word: &Range<usize>) -> bool {
    let Some(kind) = source.likely_quoted(word.start) else { return false };
    let before = source.text().before_on_line(word.start);
    let brace = before.rfind(['{', '}']).filter(|&at| before[at..].starts_with('{'));
    kind != TokenKind::String || brace.is_none_or(|at| source.likely_quoted(word.start - before.len() + at).is_none())
}

/// In code, all that is not ASCII is part of a name.
#[inline]
pub fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii()
}

/// Where each word of `text` is.
pub fn words_of(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut end = 0;
    std::iter::from_fn(move || {
        let start = end + text[end..].bytes().position(is_word_byte)?;
        end = text[start..].bytes().position(|byte| !is_word_byte(byte)).map_or(text.len(), |length| start + length);
        Some(start..end)
    })
}

/// Whether `word` can be an identifier in some language.
pub fn is_name(word: &str) -> bool {
    let word = word.strip_prefix("r#").unwrap_or(word).trim_end_matches(['?', '!']);
    !word.is_empty()
        && !word.starts_with(|first: char| first.is_ascii_digit())
        && word.chars().all(|each| is_word(each) || each == '$')
}

/// Whether `word` is one of `words`, which have spaces between them.
pub fn lists(words: &str, word: &str) -> bool {
    words.contains(word) && words.split(' ').any(|each| each == word)
}
