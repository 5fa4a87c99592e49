//! Words, literals and single marks, with the brackets paired. Comments are left out.

use std::ops::Range;

use stet_grammars::Language;

use crate::syntax::backends::is_word_byte;
use crate::syntax::literals::{Kind, Literal};

/// The scans recurse once for each level.
const MAX_DEPTH: usize = 100;

/// A token's kind is one of these, or else the mark itself.
pub const WORD: u8 = b'a';
pub const LITERAL: u8 = b'0';
/// A whole line for C's preprocessor.
pub const DIRECTIVE: u8 = b'#';

pub struct Tokens<'a> {
    pub text: &'a str,
    all: Vec<Token>,
}

struct Token {
    start: u32,
    end: u32,
    /// The token after it, or after its mate if it opens a pair.
    past: u32,
    kind: u8,
}

impl<'a> Tokens<'a> {
    /// `None` unless the brackets pair, and do so in each branch of an `#if`. In Go a line's end may be an empty `;`.
    pub fn of(text: &'a str, literals: &[Literal], language: &Language) -> Option<Self> {
        let (bytes, ends_lines) = (text.as_bytes(), language.name == "go");
        let (mut this, mut literals, mut at) = (Self { text, all: Vec::with_capacity(text.len() / 4) }, literals, 0);
        let (mut open, mut conditions) = (Vec::new(), Vec::new());
        while let Some(&byte) = bytes.get(at) {
            let start = at;
            at += 1;
            let kind = match (byte, literals) {
                (b'\n', _) if ends_lines && this.may_end_statement() => {
                    let end = this.end(this.len() - 1);
                    this.push(end..end, b';');
                    continue;
                }
                (b' ' | b'\t' | b'\n' | b'\x0C', _) => {
                    at += bytes[at..].iter().take_while(|&&next| next == b' ').count();
                    continue;
                }
                (_, [literal, rest @ ..]) if literal.range.start == start => {
                    (at, literals) = (literal.range.end, rest);
                    match literal.kind {
                        Kind::String => LITERAL,
                        // In C a backslash would take the next line into it.
                        Kind::Comment if at < text.len() && !(language.preprocessed && bytes[at - 1] == b'\\') => {
                            continue;
                        }
                        _ => return None,
                    }
                }
                _ if is_word_byte(byte) => {
                    at += bytes[at..].iter().take_while(|&&next| is_word_byte(next)).count();
                    if byte.is_ascii_digit() { LITERAL } else { WORD }
                }
                (b'#', _) if language.preprocessed => {
                    at = directive_end(text, start, &mut literals);
                    match text[start + 1..at].trim_ascii_start().as_bytes() {
                        [b'i', b'f', ..] => conditions.push(open.len()),
                        [b'e', b'l', ..] if *conditions.last()? != open.len() => return None,
                        [b'e', b'n', b'd', b'i', b'f', ..] => _ = conditions.pop()?,
                        _ => {}
                    }
                    DIRECTIVE
                }
                (b'(' | b'[' | b'{', _) if open.len() < MAX_DEPTH => {
                    open.push(this.len());
                    byte
                }
                (b')' | b']' | b'}', _) => {
                    let is_mate =
                        |&at: &usize| matches!([this.kind(at), byte], [b'(', b')'] | [b'[', b']'] | [b'{', b'}']);
                    let opener = open.pop().filter(is_mate)?;
                    this.all[opener].past = this.len() as u32 + 1;
                    byte
                }
                (b'(' | b'[' | b'{' | b'#' | b'\\' | b'\'' | b'`' | b'\r', _) => return None,
                _ => byte,
            };
            this.push(start..at, kind);
        }
        (open.is_empty() && conditions.is_empty()).then_some(this)
    }

    fn push(&mut self, range: Range<usize>, kind: u8) {
        self.all.push(Token { start: range.start as u32, end: range.end as u32, past: self.len() as u32 + 1, kind });
    }

    fn may_end_statement(&self) -> bool {
        let last = self.len().wrapping_sub(1);
        match self.kind(last) {
            WORD => !matches!(self.spelling(last), "func" | "type" | "var" | "const" | "struct" | "interface"),
            kind @ (b'+' | b'-') => self.kind(last.wrapping_sub(1)) == kind,
            b'.' => self.kind(last.wrapping_sub(1)) == LITERAL,
            kind => matches!(kind, LITERAL | b')' | b']' | b'}'),
        }
    }

    pub fn len(&self) -> usize {
        self.all.len()
    }

    /// 0 past either end.
    pub fn kind(&self, at: usize) -> u8 {
        self.all.get(at).map_or(0, |token| token.kind)
    }

    pub fn is_word(&self, at: usize) -> bool {
        self.kind(at) == WORD
    }

    pub fn spelling(&self, at: usize) -> &'a str {
        self.all.get(at).map_or("", |token| &self.text[token.start as usize..token.end as usize])
    }

    pub fn end(&self, at: usize) -> usize {
        self.all[at].end as usize
    }

    pub fn bytes(&self, tokens: Range<usize>) -> Range<usize> {
        self.all[tokens.start].start as usize..self.end(tokens.end - 1)
    }

    /// The white space and comments before a token.
    pub fn gap(&self, at: usize) -> &'a str {
        &self.text[self.end(at - 1)..self.all.get(at).map_or(self.text.len(), |token| token.start as usize)]
    }

    pub fn past(&self, at: usize) -> usize {
        self.all.get(at).map_or(at + 1, |token| token.past as usize)
    }

    /// What is between the bracket at `opener` and its mate.
    pub fn inside(&self, opener: usize) -> Range<usize> {
        opener + 1..self.past(opener) - 1
    }

    /// Those of `tokens` that are in no further brackets. A pair goes by its opener.
    pub fn outer(&self, tokens: Range<usize>) -> impl Iterator<Item = usize> + Clone {
        std::iter::successors(Some(tokens.start), |&at| Some(self.past(at))).take_while(move |&at| at < tokens.end)
    }

    /// The first of those that is one of `kinds`.
    pub fn find(&self, tokens: Range<usize>, kinds: &[u8]) -> Option<usize> {
        self.outer(tokens).find(|&at| kinds.contains(&self.kind(at)))
    }

    /// The runs between those that are a `separator`, without the empty ones.
    pub fn split(&self, mut tokens: Range<usize>, separator: u8) -> impl Iterator<Item = Range<usize>> {
        let next = move || {
            let end = self.find(tokens.clone(), &[separator]).unwrap_or(tokens.end);
            (!tokens.is_empty()).then(|| std::mem::replace(&mut tokens.start, end + 1)..end)
        };
        std::iter::from_fn(next).filter(|run| !run.is_empty())
    }
}

/// A directive goes on past a backslash, and through a comment of several lines. Its literals are passed over.
fn directive_end(text: &str, mut at: usize, literals: &mut &[Literal]) -> usize {
    loop {
        let end = text[at..].find('\n').map_or(text.len(), |length| at + length);
        let (within, rest) = literals.split_at(literals.iter().take_while(|each| each.range.start < end).count());
        *literals = rest;
        at = match within.last() {
            Some(last) if last.range.end > end => last.range.end,
            _ if end < text.len() && text[..end].ends_with('\\') => end + 1,
            _ => return end,
        };
    }
}
