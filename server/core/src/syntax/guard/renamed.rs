//! Hunks that only put one name for another, which a grammar cannot tell from the lines that they replace.

use std::iter::zip;

use crate::edit::Hunk;
use crate::text::Text;

/// ```text
/// total = add(a, b)    became    sum = plus(a, c)       only names
///                                return = add(a, b)     not, for the keyword
/// ```
pub fn has_only_new_names(before: &Text, after: &Text, hunk: &Hunk, keywords: &str) -> bool {
    if hunk.before.len() != hunk.after.len() {
        return false;
    }
    let is_name = |word: &[u8]| word[0].is_ascii_alphabetic() && !keywords.split(' ').any(|it| it.as_bytes() == word);
    let (old, new) = (&before[before.bytes_of(&hunk.before)], &after[after.bytes_of(&hunk.after)]);
    let mut last: [&[u8]; 2] = [b" ", b" "];
    pieces(old).count() == pieces(new).count()
        && zip(pieces(old), pieces(new)).all(|(old, new)| {
            // These would be part of a literal: `'a'`, `\n` and `1.e3`.
            let is_free = !matches!(last, [_, [b'\'' | b'\\']] | [[b'0'..=b'9', ..], [b'.']]);
            last = [last[1], old];
            old == new || (is_free && is_name(old) && is_name(new))
        })
}

/// Words, and each other byte by itself.
fn pieces(text: &str) -> impl Iterator<Item = &[u8]> {
    let is_word = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
    text.as_bytes().chunk_by(move |one, next| is_word(one) && is_word(next))
}
