//! Picks what a skeleton leaves out: the heads and bodies of functions, attributes, imports and runs of comments.

use std::ops::Range;

use stet_grammars::Skeleton;

use super::scan::Kind::{Comment, Mark, Word};
use super::scan::Token;
use crate::text::Text;

pub struct Cut {
    pub range: Range<usize>,
    /// What the parser reads there. It is no longer than the range.
    pub stand_in: &'static str,
    /// Whether a line break goes before it, since the search for symbols passes over statements of one line.
    pub breaks_line: bool,
}

/// In the text's order, and disjoint.
pub fn find(text: &Text, tokens: &[Token], words: &Skeleton) -> Vec<Cut> {
    let mut cutter = Cutter { text, tokens, words, cuts: Vec::new() };
    let mut at = 0;
    while let Some(token) = tokens.get(at) {
        let next = |ahead: usize| tokens.get(at + ahead).map(|token| token.kind);
        at = match (token.kind, next(1), next(2)) {
            (Comment, ..) => cutter.comments(at),
            (Word, Some(Word), Some(Mark(b'(' | b'<'))) if cutter.is(token, words.function) => cutter.function(at + 2),
            (Word, Some(Word), _) if cutter.is(token, words.import) => cutter.import(at + 1),
            (Word, Some(Mark(b'[')), _) if cutter.is(token, words.attribute) => cutter.attribute(at + 1),
            _ => at + 1,
        };
    }
    cutter.cuts
}

/// A method that takes the index of a token gives the index to go on from.
struct Cutter<'a> {
    text: &'a Text,
    tokens: &'a [Token],
    words: &'a Skeleton,
    cuts: Vec<Cut>,
}

impl Cutter<'_> {
    /// From just after the name.
    fn function(&mut self, start: usize) -> usize {
        let (mut at, mut angles, mut bounds) = (start, 0, None);
        while let Some(token) = self.tokens.get(at) {
            match token.kind {
                Mark(b'{' | b';') if angles == 0 => {
                    self.head(start, bounds, at);
                    return self.body(at);
                }
                Mark(b')' | b']' | b'}' | b'{' | b';') => break,
                Mark(b'<') => angles += 1,
                Mark(b'>') if self.tokens[at - 1].kind != Mark(b'-') => angles -= 1,
                Word if self.is(token, self.words.bounds) => bounds = Some(at),
                _ => {}
            }
            at = token.last + 1;
        }
        at
    }

    /// A signature is read from the text, but it leaves out the bounds and the comments that the tree shows.
    fn head(&mut self, start: usize, bounds: Option<usize>, end: usize) {
        if self.is_plain(start..end) {
            self.cut_tokens(start..bounds.unwrap_or(end), "()");
            self.cut_tokens(bounds.map_or(end, |bounds| bounds + 1)..end, " x:x");
        }
    }

    fn body(&mut self, open: usize) -> usize {
        let close = self.tokens[open].last;
        let inside = self.tokens.get(open + 1..close).unwrap_or_default();
        if inside.iter().any(|token| token.kind == Word && self.words.definers.iter().any(|word| self.is(token, word)))
        {
            return open + 1;
        }
        // A comment that ends the head's line is no part of the body, so the tree has to show it.
        match inside.iter().position(|token| token.kind != Comment) {
            Some(0) => self.cut(self.tokens[open].range.end..self.tokens[close].range.start, " "),
            Some(first) => self.cut(inside[first].range.start..self.tokens[close].range.start, " "),
            None => {}
        }
        close + 1
    }

    fn import(&mut self, start: usize) -> usize {
        let mut at = start;
        while let Some(token) = self.tokens.get(at) {
            match token.kind {
                Word | Mark(b':' | b'*' | b'{') => at = token.last + 1,
                Mark(b';') => {
                    self.cut_tokens(start..at, "x");
                    break;
                }
                _ => break,
            }
        }
        at
    }

    fn attribute(&mut self, open: usize) -> usize {
        let close = self.tokens[open].last;
        if close > open + 2 {
            self.cut_tokens(open + 1..close, "x");
        }
        close + 1
    }

    /// Makes one comment of whole lines that follow each other and start alike, indentation included.
    fn comments(&mut self, first: usize) -> usize {
        let (text, comment) = (self.text, &self.tokens[first].range);
        let margin = &text[text.line_start(text.line_of(comment.start))..comment.start];
        let mut marks = self.words.line_comments.iter();
        let is_alike = |token: &Token, mark: &str| {
            text[token.range.clone()].strip_prefix(mark).is_some_and(|rest| rest.is_empty() || rest.starts_with(' '))
        };
        let Some(mark) = marks.find(|mark| is_alike(&self.tokens[first], mark)) else { return first + 1 };
        let goes_on = |pair: &&[Token]| {
            text[pair[0].range.end..pair[1].range.start].strip_prefix('\n') == Some(margin) && is_alike(&pair[1], mark)
        };
        let last = first + self.tokens[first..].windows(2).take_while(goes_on).count();
        let range = comment.start + mark.len()..self.tokens[last].range.end;
        if !range.is_empty() {
            self.cuts.push(Cut { range, stand_in: " ", breaks_line: false });
        }
        last + 1
    }

    /// Whether these tokens have no comment, and no block that could hold a definition.
    fn is_plain(&self, tokens: Range<usize>) -> bool {
        !self.tokens[tokens].iter().any(|token| matches!(token.kind, Comment | Mark(b'{')))
    }

    fn is(&self, token: &Token, word: &str) -> bool {
        self.text.as_str().as_bytes()[token.range.clone()] == *word.as_bytes()
    }

    fn cut_tokens(&mut self, tokens: Range<usize>, stand_in: &'static str) {
        if !tokens.is_empty() {
            self.cut(self.tokens[tokens.start].range.start..self.tokens[tokens.end - 1].range.end, stand_in);
        }
    }

    fn cut(&mut self, range: Range<usize>, stand_in: &'static str) {
        if range.len() > stand_in.len() {
            let breaks_line = self.text[range.clone()].contains('\n');
            self.cuts.push(Cut { range, stand_in, breaks_line });
        }
    }
}
