//! Vim's patterns. Plain text is found with `memmem`; a regex is compiled only when a line could match it.

pub mod replacement;
mod tokens;
mod translate;

use std::cell::OnceCell;

use fancy_regex::{Regex, RegexBuilder, RegexInput};
use memchr::memmem::Finder;
use serde::{Deserialize, Serialize};
use stet_core::Lines;
use unicode_width::UnicodeWidthChar;

use crate::fault::{Fault, Outcome, brief};
use crate::limits;
use crate::text::chars::{self, Class};
use crate::text::{Buffer, Pos};
use tokens::Token;
use translate::Translation;

/// A way to read a pattern.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Dialect {
    #[default]
    Vim,
    /// `\(` and `\)` that nothing uses as a group are parentheses.
    Parentheses,
    /// Escaped punctuation that Vim would reject is that character.
    Forgiving,
    /// All escaped punctuation is that character.
    Unescaped,
    /// Bare `+`, `?` and `{n}` repeat, as in Perl; parentheses are text.
    Quantifiers,
    /// Bare parentheses and `|` are special too.
    Extended,
    /// Nothing is special.
    Text,
}

/// A pattern as it was written, and how it was read.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct Written {
    pub text: String,
    pub dialect: Dialect,
}

pub struct Pattern {
    pub written: Written,
    tokens: Vec<Token>,
    ignore_case: bool,
    pub crosses_lines: bool,
    /// Text that every line with a match holds; it may be empty.
    needle: Finder<'static>,
    /// Whether the pattern is only the needle and anchors round it.
    is_plain: bool,
    has_word_edges: bool,
    /// For ordinary lines, and for those with combining marks or words of several scripts.
    regexes: [OnceCell<Outcome<(Regex, Translation)>>; 2],
}

#[derive(Debug, Clone)]
pub struct Found {
    pub start: Pos,
    pub end: Pos,
    pub groups: Vec<String>,
}

impl Dialect {
    fn forgives(self) -> bool {
        !matches!(self, Self::Vim | Self::Parentheses)
    }
}

/// Splits `text` at the delimiter that ends its pattern, if it has one.
pub fn split(text: &str, delimiter: char) -> (String, Option<&str>) {
    let (mut pattern, mut rest, mut has_collections) = (String::new(), text, true);
    while let Some(first) = rest.chars().next() {
        let after = &rest[first.len_utf8()..];
        let length = match (first, after.chars().next()) {
            _ if first == delimiter => return (pattern, Some(after)),
            ('\\', Some('?')) if delimiter == '?' => {
                rest = after;
                1
            }
            ('\\', Some(second)) => {
                has_collections = (has_collections || second == 'v') && second != 'V';
                1 + second.len_utf8()
            }
            ('[', _) if has_collections => {
                let length = tokens::collection_length(after);
                has_collections = length.is_some();
                length.map_or(1, |length| length + 2)
            }
            _ => first.len_utf8(),
        };
        pattern.push_str(&rest[..length]);
        rest = &rest[length..];
    }
    (pattern, None)
}

fn invalid(text: &str, why: impl std::fmt::Display) -> Fault {
    Fault::refused(format!("the pattern `{}` cannot be used: {why}", brief(text)))
}

fn is_word_edge(inside: Class, outside: Class) -> bool {
    inside.is_word() && inside != outside
}

impl Pattern {
    pub fn new(written: Written, mut ignore_case: bool) -> Outcome<Self> {
        let Written { text, dialect } = &written;
        if text.len() > limits::PATTERN_BYTES {
            return Err(limits::passed(format!("{} bytes for a pattern", limits::PATTERN_BYTES)));
        }
        let mut tokens = tokens::read(text, *dialect).map_err(|why| invalid(text, why))?;
        if dialect.forgives() {
            translate::lone_parentheses_as_text(&mut tokens);
        } else if *dialect == Dialect::Parentheses && !translate::unused_groups_as_text(&mut tokens) {
            return Err(invalid(text, "its groups are in use"));
        }
        let says = |ignore| tokens.contains(&Token::IgnoreCase(ignore));
        ignore_case = says(true) || (ignore_case && !says(false));
        tokens.retain(|token| !matches!(token, Token::IgnoreCase(_)));
        let crosses_lines = tokens.iter().any(|token| matches!(token, Token::Literal('\n') | Token::Class(_, true)));
        let needle = if ignore_case || crosses_lines { String::new() } else { translate::required_text(&tokens) };
        let before = tokens.iter().take_while(|token| matches!(token, Token::LineStart | Token::WordStart)).count();
        let after = tokens[before..].iter().rev().take_while(|token| matches!(token, Token::LineEnd | Token::WordEnd));
        let is_plain = before + needle.chars().count() + after.count() == tokens.len();
        if !is_plain {
            translate::translate(&tokens, ignore_case, crosses_lines, false).map_err(|why| invalid(text, why))?;
        }
        let needle = Finder::new(&needle).into_owned();
        let has_word_edges = tokens.iter().any(|token| matches!(token, Token::WordStart | Token::WordEnd));
        Ok(Self {
            written,
            tokens,
            has_word_edges,
            ignore_case,
            crosses_lines,
            needle,
            is_plain,
            regexes: Default::default(),
        })
    }

    pub fn group_count(&self) -> usize {
        self.tokens.iter().filter(|&token| *token == Token::Open(tokens::CAPTURE)).count()
    }

    pub fn starts_lines(&self) -> bool {
        self.tokens.first() == Some(&Token::LineStart)
    }

    pub fn is_like(&self, other: &Self) -> bool {
        self.tokens == other.tokens
    }

    /// The first of `lines` on which a match could start.
    pub fn candidate(&self, buffer: &Buffer<'_>, lines: Lines) -> Option<usize> {
        match self.needle.needle() {
            _ if lines.first > lines.last => None,
            [] => Some(lines.first),
            _ => buffer.first_holding(&self.needle, lines),
        }
    }

    /// The first match that starts on the line of `from`, and not before it.
    pub fn find(&self, buffer: &Buffer<'_>, from: Pos) -> Outcome<Option<Found>> {
        let line = buffer.line(from.line);
        if self.is_plain {
            let at = |col| Pos::new(from.line, col);
            let found =
                |start| Found { start: at(start), end: at(start + self.needle.needle().len()), groups: Vec::new() };
            return Ok(self.find_plain(line, from.col).map(found));
        }
        let is_complex = |each: char| each.width() == Some(0) || (self.has_word_edges && Class::of(each) > Class::Word);
        let complex_script = !line.is_ascii() && line.chars().any(is_complex);
        if !self.crosses_lines {
            let could_match = from.col > 0 || self.needle.find(line.as_bytes()).is_some();
            return if could_match { self.find_regex(line, from.col, from, complex_script) } else { Ok(None) };
        }
        // The line above is there for look-behind.
        let above = if from.line > 1 { buffer.line(from.line - 1).len() + 1 } else { 0 };
        buffer.with_rest((from.line - 1).max(1), |text| self.find_regex(text, above + from.col, from, complex_script))
    }

    fn find_plain(&self, line: &str, mut from: usize) -> Option<usize> {
        let length = self.needle.needle().len();
        if self.tokens.last() == Some(&Token::LineEnd) {
            from = from.max(line.len().saturating_sub(length));
        }
        loop {
            let start = from + self.needle.find(line.as_bytes().get(from..)?)?;
            let end = start + length;
            let holds = |token: &Token| match token {
                Token::LineStart => start == 0,
                Token::LineEnd => end == line.len(),
                Token::WordStart => is_word_edge(Class::at(line, start), Class::before(line, start)),
                Token::WordEnd => is_word_edge(Class::before(line, end), Class::at(line, end)),
                _ => true,
            };
            if [start, end].iter().all(|&edge| chars::snap(line, edge) == edge) && self.tokens.iter().all(holds) {
                return Some(start);
            }
            from = Some(start + 1).filter(|_| !self.starts_lines())?;
        }
    }

    fn compile(&self, complex_script: bool) -> Outcome<(Regex, Translation)> {
        let text = &self.written.text;
        let translation = translate::translate(&self.tokens, self.ignore_case, self.crosses_lines, complex_script);
        let translation = translation.map_err(|why| invalid(text, why))?;
        let regex = RegexBuilder::new(&translation.regex).backtrack_limit(limits::BACKTRACKS).build();
        Ok((regex.map_err(|why| invalid(text, why))?, translation))
    }

    /// `offset` is where `from` is in `text`.
    fn find_regex(&self, text: &str, offset: usize, from: Pos, complex_script: bool) -> Outcome<Option<Found>> {
        let compiled = self.regexes[usize::from(complex_script)].get_or_init(|| self.compile(complex_script));
        let (regex, translation) = compiled.as_ref().map_err(Fault::clone)?;
        let input = RegexInput::new(text).from_pos(offset).anchored(self.crosses_lines);
        let too_hard = |_| limits::passed(format!("{} steps back for one match of a pattern", limits::BACKTRACKS));
        let Some(captures) = regex.captures_input(input).map_err(too_hard)? else { return Ok(None) };
        let marked = |groups: &[usize]| groups.iter().rev().find_map(|&group| Some(captures.get(group)?.start()));
        let whole = captures.get(0).map_or(offset..offset, |whole| whole.range());
        let start = marked(&translation.starts).unwrap_or(whole.start).max(offset);
        let end = marked(&translation.ends).unwrap_or(whole.end).max(start);
        let group = |&group: &usize| captures.get(group).map_or("", |found| found.as_str()).to_owned();
        let start_pos = from.after(&text[offset..start]);
        let groups = translation.groups.iter().map(group).collect();
        Ok(Some(Found { start: start_pos, end: start_pos.after(&text[start..end]), groups }))
    }
}
