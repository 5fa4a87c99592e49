//! Names in plain text.

use std::ops::Range;

use crate::words::is_word;

/// Where `name` is in `text` as a whole word.
pub fn words(text: &str, name: &str) -> Vec<Range<usize>> {
    crate::words::whole(text, name).map(|at| at..at + name.len()).collect()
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
