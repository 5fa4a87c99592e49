//! Which of a parser's tokens are layout: those that formatters add and take away.
//!
//! Whatever is not listed here counts as a real change, which is the safe side to err on.

use stet_grammars::{Language, Optional, Spacing};

use crate::syntax::{Token, TokenKind};
use crate::text::Text;

/// How many unclosed brackets a closing one may pass over, as in a file that is being typed.
const MOST_UNCLOSED: usize = 8;

/// A parser's tokens, with their brackets paired.
pub struct Brackets<'a> {
    text: &'a Text,
    tokens: &'a [Token],
    /// For a bracket, the other of its pair.
    pub mates: Vec<Option<u32>>,
    /// The innermost opening bracket round each token. A closing bracket is inside its pair.
    pub openers: Vec<Option<u32>>,
}

impl<'a> Brackets<'a> {
    pub fn of(text: &'a Text, tokens: &'a [Token]) -> Self {
        let mut this = Self { text, tokens, mates: vec![None; tokens.len()], openers: Vec::new() };
        let mut open: Vec<(usize, u8)> = Vec::new();
        for at in 0..tokens.len() {
            match this.mark(at).as_bytes() {
                [first @ (b')' | b']' | b'}'), ..] => {
                    let found = open.iter().rev().take(MOST_UNCLOSED).position(|(_, closer)| closer == first);
                    if let Some(depth) = found.map(|passed| open.len() - 1 - passed) {
                        (this.mates[at], this.mates[open[depth].0]) = (Some(open[depth].0 as u32), Some(at as u32));
                        open.truncate(depth);
                    }
                }
                [.., b'('] => open.push((at, b')')),
                [.., b'['] => open.push((at, b']')),
                [.., b'{'] => open.push((at, b'}')),
                _ => {}
            }
        }
        let mut inside = None;
        for (at, mate) in this.mates.iter().enumerate() {
            this.openers.push(inside);
            match *mate {
                Some(mate) if mate as usize > at => inside = Some(at as u32),
                Some(mate) => inside = this.openers[mate as usize],
                None => {}
            }
        }
        this
    }

    /// For each token, whether it is layout.
    pub fn optional(&self, language: &Language) -> Vec<bool> {
        let mut optional = vec![false; self.tokens.len()];
        if language.spacing == Spacing::Literal {
            return optional;
        }
        let has = |kind| language.optional.contains(&kind);
        for at in 0..self.tokens.len() {
            let is_layout = match self.mark(at) {
                "," => self.is_trailing_comma(at),
                ";" => has(Optional::Semicolons) && self.opener_mark(at) != "(",
                "(" => has(Optional::Parentheses) && self.wraps_whole_expression(at, language),
                "{" => has(Optional::Braces) && self.wraps_one_item(at),
                "|" => has(Optional::Semicolons) && matches!(self.mark_before(at), "=" | ":" | "(" | "<" | ","),
                _ => language.spacing == Spacing::Indented && &self.text[self.tokens[at].range()] == "\\",
            };
            if is_layout {
                optional[at] = true;
                if let Some(mate) = self.mates[at].map(|mate| mate as usize) {
                    optional[mate] = true;
                    optional[mate - 1] |= self.mark(mate - 1) == ";";
                }
            }
            if has(Optional::Braces) && self.mark(at) == "=>" {
                self.arm_comma(at).into_iter().for_each(|comma| optional[comma] = true);
            }
        }
        optional
    }

    /// Whether a comma that is not layout parts two items, as that of the tuple `(a,)` does not.
    pub fn is_separator(&self, at: usize, language: &Language) -> bool {
        self.mark(at) == "," && (language.spacing == Spacing::Literal || !matches!(self.mark_after(at), ")" | "]"))
    }

    /// The brackets of `(a, b)` and `x[a, b]`, but not of `f(a, b)` or `[a, b]`.
    fn may_be_tuple(&self, opener: usize) -> bool {
        let follows_value = self.before(opener).is_some_and(|before| {
            self.tokens[before].kind == TokenKind::Identifier
                || matches!(self.mark(before), ")" | "]" | ">")
                || &self.text[self.tokens[before].range()] == "import"
        });
        match self.mark(opener) {
            "(" => !follows_value && self.mark_before(opener) != "!",
            "[" => follows_value,
            _ => false,
        }
    }

    /// The spelling of punctuation, and nothing for any other token.
    fn mark(&self, at: usize) -> &'a str {
        let token = self.tokens.get(at).filter(|token| token.kind == TokenKind::Punctuation);
        token.map_or("", |token| &self.text[token.range()])
    }

    fn opener_mark(&self, at: usize) -> &'a str {
        self.openers[at].map_or("", |opener| self.mark(opener as usize))
    }

    fn before(&self, at: usize) -> Option<usize> {
        (0..at).rfind(|&at| self.tokens[at].kind != TokenKind::Comment)
    }

    fn after(&self, at: usize) -> Option<usize> {
        (at + 1..self.tokens.len()).find(|&at| self.tokens[at].kind != TokenKind::Comment)
    }

    fn mark_before(&self, at: usize) -> &'a str {
        self.before(at).map_or("", |at| self.mark(at))
    }

    fn mark_after(&self, at: usize) -> &'a str {
        self.after(at).map_or("", |at| self.mark(at))
    }

    fn ends_line(&self, at: usize) -> bool {
        let gap = |next: usize| &self.text[self.tokens[at].end as usize..self.tokens[next].start as usize];
        self.after(at).is_none_or(|next| gap(next).contains('\n'))
    }

    /// The tokens after `at`, up to the end of the brackets round them, without what is in further brackets.
    fn rest_of_list(&self, at: usize) -> impl Iterator<Item = usize> {
        let next = |at: usize| match self.mates.get(at)? {
            Some(mate) if (*mate as usize) < at => None,
            _ => Some(at),
        };
        let past = move |&at: &usize| next(self.mates[at].map_or(at, |mate| mate as usize) + 1);
        std::iter::successors(next(at + 1), past)
    }

    /// The comma of `f(a,)`, but not of `(a,)` or `x[a,]`, which are tuples.
    fn is_trailing_comma(&self, at: usize) -> bool {
        match (self.mark_after(at), self.openers[at]) {
            (")" | "]" | "}", Some(opener)) => {
                let first_comma = || self.rest_of_list(opener as usize).find(|&each| self.mark(each) == ",");
                !self.may_be_tuple(opener as usize) || first_comma() != Some(at)
            }
            (">", _) => true,
            // A `where` clause, before the body.
            ("{", _) => self.ends_line(at) && self.starts_body(at + 1),
            _ => false,
        }
    }

    /// Whether the `{` at `at` is less indented than the line before it.
    fn starts_body(&self, at: usize) -> bool {
        let margin = |at: usize| self.text.margin_at(self.tokens[at].start as usize).len();
        margin(at) < margin(at - 1)
    }

    /// The brackets of `x = (a + b)`, `return (a)` and `(a) => b`, but not of `(a + b) * c`.
    fn wraps_whole_expression(&self, at: usize, language: &Language) -> bool {
        let (Some(before), Some(mate)) = (self.before(at), self.mates[at].map(|mate| mate as usize)) else {
            return false;
        };
        let (left, right) = (self.mark(before), self.mark_after(mate));
        if right == "=>" {
            return mate == at + 2;
        }
        let assigns = left.ends_with('=') && !matches!(left, "==" | "!=" | "<=" | ">=" | "===" | "!==");
        // In a language with braces, those of `if (a)` are part of the statement.
        let word = &self.text[self.tokens[before].range()];
        let takes_expression = if language.spacing == Spacing::Indented {
            !matches!(word, "not" | "and" | "or" | "await")
        } else {
            language.exits.contains(&word)
        };
        let starts_statement_part = assigns || self.tokens[before].kind == TokenKind::Keyword && takes_expression;
        let starts = starts_statement_part || matches!(left, "=>" | "->" | ":" | "," | "(");
        let ends = matches!(right, "," | ";" | ":" | ")" | "]" | "}")
            || self.ends_line(mate) && matches!(right, "" | "@" | "#");
        let is_list = || self.rest_of_list(at).any(|each| self.mark(each) == ",");
        // `assert (a, b)` is not `assert a, b`, and `() => ({})` not `() => {}`.
        let takes_list = language.spacing == Spacing::Indented
            && starts_statement_part
            && self.openers[at].is_none()
            && word != "assert";
        starts && ends && mate > at + 1 && (left != "=>" || self.mark(at + 1) != "{") && (takes_list || !is_list())
    }

    /// The braces of `A => { f() }`, `|x| { f(x) }` and `use a::{b};`.
    fn wraps_one_item(&self, at: usize) -> bool {
        let Some(mate) = self.mates[at].map(|mate| mate as usize).filter(|&mate| mate > at + 1) else { return false };
        match self.mark_before(at) {
            "::" => mate == at + 2,
            "=>" | "|" | "||" => {
                let jumps = self.tokens[at + 1].kind == TokenKind::Keyword
                    && matches!(&self.text[self.tokens[at + 1].range()], "return" | "break" | "continue");
                self.rest_of_list(at).all(|each| self.mark(each) != ";" || jumps && each + 1 == mate)
            }
            _ => false,
        }
    }

    /// The comma that ends the match arm whose `=>` is at `at`. It goes when the arm gets braces.
    fn arm_comma(&self, at: usize) -> Option<usize> {
        let mut rest = self.rest_of_list(at).take_while(|&each| self.mark(each) != "=>");
        match self.mates.get(at + 1)? {
            Some(mate) if self.mark(at + 1) == "{" => Some(*mate as usize + 1).filter(|&next| self.mark(next) == ","),
            _ => rest.find(|&each| self.mark(each) == "," && self.ends_line(each)),
        }
    }
}
