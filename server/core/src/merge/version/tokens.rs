//! The one equality: two stretches of text are the same if their tokens have the same ids.
//!
//! Strings are exact, and a number or a version is one token. Layout is left out, and so is a comma, which comes and
//! goes with an item's place in its list: the token after it only knows that it was there.

use std::hash::{BuildHasher, Hash};
use std::mem::take;
use std::ops::Range;

use rustc_hash::FxBuildHasher;
use stet_grammars::Spacing;

use super::layout::Brackets;
use crate::syntax::{Source, TokenKind};
use crate::text::Text;
use crate::words::is_word;

/// In a longer text with no grammar a whole line is one token, which keeps memory near the text's own size.
const MOST_SPLIT_BYTES: usize = 8 << 20;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Name,
    Keyword,
    Number,
    /// A string, or one line of it.
    String,
    Open,
    Close,
    /// Other punctuation.
    Mark,
}

/// Where a token is on its line.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Position {
    Later,
    First,
    /// First after a line break that means nothing, such as one inside Python's brackets.
    Wrapped,
    /// A later line of a string, whose indentation is part of it.
    Verbatim,
}

#[derive(Debug, Clone, Copy)]
pub struct Token {
    start: u32,
    end: u32,
    line: u32,
    mate: Option<u32>,
    opener: Option<u32>,
    pub id: u64,
    pub kind: Kind,
    pub position: Position,
    /// Part of a comment or a docstring.
    pub is_comment: bool,
    /// Whether a comma parts it from the code before it.
    pub follows_comma: bool,
}

impl Token {
    pub fn bytes(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    pub fn line(&self) -> usize {
        self.line as usize
    }

    /// The other bracket of its pair. For the first token of a comment, the last.
    pub fn mate(&self) -> Option<usize> {
        self.mate.map(|at| at as usize)
    }

    /// The innermost opening bracket round it.
    pub fn opener(&self) -> Option<usize> {
        self.opener.map(|at| at as usize)
    }

    pub fn is_word(&self) -> bool {
        matches!(self.kind, Kind::Name | Kind::Keyword | Kind::Number | Kind::String)
    }

    /// A word that is no keyword.
    pub fn is_name(&self) -> bool {
        self.is_word() && self.kind != Kind::Keyword
    }

    pub fn starts_line(&self) -> bool {
        self.position != Position::Later
    }
}

pub fn hash(value: impl Hash) -> u64 {
    FxBuildHasher.hash_one(value)
}

/// What white space means in `source`. All of it counts in a text that has no tokens.
pub fn spacing(source: &Source) -> Spacing {
    source.language().filter(|_| !source.tokens().is_empty()).map_or(Spacing::Literal, |language| language.spacing)
}

pub fn of(source: &Source) -> Vec<Token> {
    let (text, parsed) = (source.text(), source.tokens());
    let mut reader = Reader::new(text, spacing(source));
    let Some(language) = source.language().filter(|_| !parsed.is_empty()) else {
        match text.len() {
            0..=MOST_SPLIT_BYTES => reader.prose(0..text.len(), false),
            _ => reader.lines(0..text.len(), false),
        }
        return reader.tokens;
    };
    let brackets = Brackets::of(text, parsed);
    let optional = brackets.optional(language);
    let mut open: Vec<usize> = Vec::new();
    for (at, token) in parsed.iter().enumerate() {
        let (range, first) = (token.range(), reader.tokens.len());
        let spelling = &text[range.clone()];
        let gap = &text[at.checked_sub(1).map_or(0, |before| parsed[before].start as usize)..range.start];
        if gap.contains('\n') || at == 0 {
            reader.wraps = brackets.openers[at].is_some() || gap.trim_ascii_end().ends_with('\\') && optional[at - 1];
        }

        if optional[at] || brackets.is_separator(at, language) {
            reader.follows_comma |= !optional[at];
            continue;
        }
        reader.opener = open.last().map(|&at| at as u32);
        match (token.kind, brackets.mates[at]) {
            (TokenKind::Punctuation, Some(mate)) if mate as usize > at => {
                open.push(first);
                reader.word(range, Kind::Open, false);
            }
            (TokenKind::Punctuation, Some(_)) if let Some(mate) = open.pop() => {
                reader.word(range, Kind::Close, false);
                (reader.tokens[first].mate, reader.tokens[mate].mate) = (Some(mate as u32), Some(first as u32));
            }

            (TokenKind::Comment | TokenKind::Docstring, _) => {
                reader.prose(range, true);
                let last = reader.tokens.len().saturating_sub(1) as u32;
                reader.tokens[first..].iter_mut().take(1).for_each(|token| token.mate = Some(last));
            }
            // A YAML block scalar moves with its key.
            (TokenKind::String, _) if spelling.contains('\n') => reader.lines(range, !spelling.starts_with(['|', '>'])),
            (TokenKind::String, _) if language.quotes_alike => {
                reader.push(range, Kind::String, false, unquoted(spelling))
            }
            (TokenKind::String, _) => reader.word(range, Kind::String, false),
            (TokenKind::Text, _) => reader.prose(range, false),
            _ if spelling.contains('\n') => reader.prose(range, false),
            (TokenKind::Identifier, _) => reader.word(range, Kind::Name, false),
            (TokenKind::Keyword, _) => reader.word(range, Kind::Keyword, false),
            (TokenKind::Number, _) => reader.word(range, Kind::Number, false),
            (TokenKind::Punctuation, _) => reader.word(range, Kind::Mark, false),
        }
    }
    reader.tokens
}

/// The same for `'it\'s'` and `"it's"`.
fn unquoted(string: &str) -> u64 {
    match string.find(['\'', '"']).filter(|&at| at <= 2 && string.len() > at + 1 && !string.starts_with('/')) {
        Some(at) if string.as_bytes().last() == string.as_bytes().get(at) => {
            let (prefix, inside) = (&string[..at], &string[at + 1..string.len() - 1]);
            if inside.contains('\\') && !prefix.contains(['r', 'R']) {
                hash((prefix, inside.replace("\\'", "'").replace("\\\"", "\"").as_str()))
            } else {
                hash((prefix, inside))
            }
        }
        _ => hash(string),
    }
}

struct Reader<'a> {
    text: &'a Text,
    spacing: Spacing,
    tokens: Vec<Token>,
    line: usize,
    opener: Option<u32>,
    /// Whether the line goes on from the one before.
    wraps: bool,
    /// For the next token of code.
    follows_comma: bool,
}

impl<'a> Reader<'a> {
    fn new(text: &'a Text, spacing: Spacing) -> Self {
        let (tokens, opener) = (Vec::new(), None);
        Self { text, spacing, tokens, line: 1, opener, wraps: false, follows_comma: false }
    }
    fn push(&mut self, range: Range<usize>, kind: Kind, is_comment: bool, spelling: u64) {
        while self.text.line_start(self.line + 1) <= range.start {
            self.line += 1;
        }
        let before = self.tokens.last().filter(|before| before.line() == self.line);
        let position = match before {
            Some(_) => Position::Later,
            None if self.wraps && self.spacing == Spacing::Indented => Position::Wrapped,
            None => Position::First,
        };
        let follows_comma = !is_comment && take(&mut self.follows_comma) && kind != Kind::Close;

        let is_spaced = |before: &&Token| match self.spacing {
            _ if is_comment => before.is_comment,
            Spacing::Literal => !follows_comma && before.kind != Kind::Open && kind != Kind::Close,
            _ => false,
        };
        let gap = before.filter(is_spaced).map_or(" ", |before| &self.text[before.end as usize..range.start]);
        let (id, mate, opener) = (hash((spelling, is_comment, gap)), None, self.opener);
        let (start, end, line) = (range.start as u32, range.end as u32, self.line as u32);
        self.tokens.push(Token { start, end, line, mate, opener, id, kind, position, is_comment, follows_comma });
    }

    fn word(&mut self, range: Range<usize>, kind: Kind, is_comment: bool) {
        self.push(range.clone(), kind, is_comment, hash(&self.text[range]));
    }

    /// A token for each line, so that two sides may change different lines of one string.
    fn lines(&mut self, range: Range<usize>, is_verbatim: bool) {
        let (mut start, mut empty_lines) = (range.start, 0);
        for line in self.text[range.clone()].split('\n') {
            let content = if is_verbatim { line } else { line.trim_ascii_start() };
            let end = start + line.len();
            if content.is_empty() {
                empty_lines += usize::from(is_verbatim);
            } else {
                self.push(end - content.len()..end, Kind::String, false, hash((content, empty_lines)));
                let last = self.tokens.len() - 1;
                if is_verbatim && start > range.start {
                    self.tokens[last].position = Position::Verbatim;
                }
                empty_lines = 0;
            }
            start = end + 1;
        }
    }

    /// Words and single marks. `>=` is one, so that it touches the version that it bounds.
    fn prose(&mut self, range: Range<usize>, is_comment: bool) {
        let mut rest = self.text[range.clone()].trim_ascii_start();
        while let Some(first) = rest.chars().next() {
            let (length, kind) = match first {
                '0'..='9' => (word_length(rest), Kind::Number),
                _ if is_word(first) => (word_length(rest), Kind::Name),
                '<' | '>' | '!' | '~' if rest[1..].starts_with('=') => (2, Kind::Mark),
                _ => (first.len_utf8(), Kind::Mark),
            };
            let start = range.end - rest.len();
            self.word(start..start + length, kind, is_comment);
            rest = rest[length..].trim_ascii_start();
        }
    }
}

/// A word with a digit goes on over the marks of a version or a date: `v2.14.0-rc1`, `2024-01-02`, `1,000`.
fn word_length(text: &str) -> usize {
    let (mut end, mut has_digit) = (0, false);
    loop {
        let part = text[end..].find(|character| !is_word(character)).unwrap_or(text.len() - end);
        has_digit |= text[end..end + part].contains(|character: char| character.is_ascii_digit());
        end += part;
        match text.as_bytes()[end..] {
            [b'.' | b'-' | b'+' | b':', next, ..] if has_digit && next.is_ascii_alphanumeric() => end += 1,
            [b',' | b'/', next, ..] if has_digit && next.is_ascii_digit() => end += 1,
            _ => return end,
        }
    }
}
