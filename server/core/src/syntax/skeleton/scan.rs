//! Splits a text into tokens with no grammar, and pairs its brackets.

use std::ops::Range;

use stet_grammars::Skeleton;

use crate::syntax::rules::Rules;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Word,
    Comment,
    Literal,
    Mark(u8),
}

pub struct Token {
    pub kind: Kind,
    pub range: Range<usize>,
    /// The index of its closer if it is an opening bracket, or else its own.
    pub last: usize,
}

/// `None` if a bracket, quote or comment is left open, or if the parser might end one elsewhere.
pub fn tokens(text: &str, rules: &Rules, words: &Skeleton) -> Option<Vec<Token>> {
    let bytes = text.as_bytes();
    let (mut tokens, mut open, mut at) = (Vec::<Token>::new(), Vec::new(), 0);
    for code in rules.code(text)? {
        if at < code.start {
            let inert = text.get(at..code.start)?;
            if (words.is_doubtful)(inert) {
                return None;
            }
            let kind = if inert.starts_with('/') { Kind::Comment } else { Kind::Literal };
            tokens.push(Token { kind, range: at..code.start, last: tokens.len() });
        }
        at = code.end - bytes[code.clone()].trim_ascii_start().len();
        while let [first, rest @ ..] = &bytes[at..code.end] {
            let (kind, length) = match first {
                b'"' => return None,
                b'/' if rest.starts_with(b"*") => return None,
                _ if in_word(first) => (Kind::Word, 1 + rest.iter().take_while(|byte| in_word(byte)).count()),
                _ => (Kind::Mark(*first), 1),
            };
            let index = tokens.len();
            match first {
                b'(' => open.push((index, b')')),
                b'[' => open.push((index, b']')),
                b'{' => open.push((index, b'}')),
                b')' | b']' | b'}' => tokens[open.pop().filter(|(_, closer)| closer == first)?.0].last = index,
                _ => {}
            }
            tokens.push(Token { kind, range: at..at + length, last: index });
            at = code.end - rest[length - 1..].trim_ascii_start().len();
        }
    }
    open.is_empty().then_some(tokens)
}

/// `r#fn` and `$fn` are one word each, and no keyword.
fn in_word(byte: &u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'#' | b'$' | 0x80..)
}
