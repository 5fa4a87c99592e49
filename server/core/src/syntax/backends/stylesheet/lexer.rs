//! The tokens of CSS, SCSS and Less.

use std::ops::Range;

use crate::syntax::SyntaxError;
use crate::syntax::parsed::{Token, TokenKind};

const MAX_INTERPOLATION: usize = 1024;

pub fn is_name(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'-' || byte == b'_' || !byte.is_ascii()
}

/// The tokens, and the first string or comment that never ends.
pub fn tokens(text: &str, line_comments: bool) -> (Vec<Token>, Option<SyntaxError>) {
    let (mut tokens, mut error, mut at) = (Vec::<Token>::new(), None, 0);
    while at < text.len() {
        let rest = &text.as_bytes()[at..];
        let follows =
            |word: &str| at >= word.len() && text.as_bytes()[at - word.len()..at].eq_ignore_ascii_case(word.as_bytes());
        let line = || memchr::memchr(b'\n', rest).unwrap_or(rest.len());
        let mut unclosed = |opener: &str, length: usize| {
            error.get_or_insert_with(|| SyntaxError::new(at, format!("`{opener}` is never closed")));
            (TokenKind::Text, length)
        };
        let (kind, length) = match rest {
            [space, ..] if space.is_ascii_whitespace() => {
                at += 1;
                continue;
            }
            _ if follows("url(")
                && let Some(length) = address(rest) =>
            {
                (TokenKind::String, length)
            }
            [b'/', b'*', inside @ ..] => match memchr::memmem::find(inside, b"*/") {
                Some(end) => (TokenKind::Comment, end + 4),
                None => unclosed("/*", rest.len()),
            },
            [b'/', b'/', ..] if line_comments => (TokenKind::Comment, line()),
            [b'"' | b'\'', ..] => {
                string(rest).map_or_else(|| unclosed(&text[at..=at], line()), |length| (TokenKind::String, length))
            }
            [b'#' | b'@', b'{', ..] => (TokenKind::Punctuation, 2),
            [b'0'..=b'9', ..] | [b'.' | b'-', b'0'..=b'9', ..] | [b'-', b'.', b'0'..=b'9', ..] => {
                let digits = 1 + rest[1..].iter().take_while(|byte| byte.is_ascii_digit() || **byte == b'.').count();
                (TokenKind::Number, digits + if rest.get(digits) == Some(&b'%') { 1 } else { name(&rest[digits..]) })
            }
            [b'$' | b'@' | b'.' | b'#' | b'%' | b'!', after @ ..] if name(after) > 0 => {
                (TokenKind::Identifier, 1 + name(after))
            }
            _ if name(rest) > 0 => (TokenKind::Identifier, name(rest)),
            _ => (TokenKind::Punctuation, 1),
        };
        tokens.push(Token::new(at..at + length, kind));
        at += length;
    }
    (tokens, error)
}

fn name(rest: &[u8]) -> usize {
    let mut at = 0;
    loop {
        match &rest[at..] {
            [b'\\', escaped, ..] if *escaped != b'\n' => at += 2,
            [byte, ..] if is_name(*byte) => at += 1,
            _ => return at,
        }
    }
}

/// What is in `url(…)`, if that is no string and no expression.
fn address(rest: &[u8]) -> Option<usize> {
    let length = rest.iter().position(|byte| b"()\"'\n".contains(byte))?;
    (rest[length] == b')' && length > 0).then_some(length)
}

/// An interpolation may hold the quote that the string is in.
fn string(rest: &[u8]) -> Option<usize> {
    let mut at = 1;
    loop {
        at += match rest.get(at..)? {
            [] | [b'\n', ..] => return None,
            [quote, ..] if *quote == rest[0] => return Some(at + 1),
            [b'\\', ..] => 2,
            [b'#', b'{', inside @ ..] => 2 + interpolation(inside).unwrap_or(0),
            _ => 1,
        };
    }
}

/// The length of the code after a `#{`, which may have strings of its own, as in `"#{f("}")}"`.
fn interpolation(inside: &[u8]) -> Option<usize> {
    let mut quote = None;
    let end = inside.iter().take(MAX_INTERPOLATION).position(|&byte| {
        if b"\"'".contains(&byte) && quote.is_none_or(|open| open == byte) {
            quote = quote.xor(Some(byte));
        }
        byte == b'\n' || (quote.is_none() && b"{}".contains(&byte))
    });
    end.filter(|&end| inside[end] == b'}')
}

/// The stretches of a string that are code.
pub fn interpolations(text: &str, string: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let own = &text[string.clone()];
    let opened = own.match_indices('{').filter(move |(at, _)| own[..*at].ends_with(['#', '@']));
    opened
        .filter_map(move |(at, _)| Some(string.start + at - 1..string.start + at + 1 + own[at + 1..].find(['{', '}'])?))
}
