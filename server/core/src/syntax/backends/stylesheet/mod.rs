//! CSS, SCSS and Less. Each year brings new rules, selectors and values that no grammar knows, but the shape stays:
//! a statement runs to a `;`, or through a block. Only that shape is read here.

mod lexer;

use std::ops::Range;

use crate::syntax::parsed::{Errors, Parsed, Token, TokenKind};
use crate::syntax::symbols::{Collector, Found, Marks, Role};
use crate::syntax::{Symbol, SymbolKind, SyntaxError};
use crate::text::Text;

#[derive(Debug)]
pub struct Sheet {
    tokens: Vec<Token>,
    /// Each before those in its block.
    statements: Vec<Statement>,
    errors: Errors,
}

#[derive(Debug)]
struct Statement {
    /// The indices of its tokens before the `{` or `;`.
    head: Range<usize>,
    /// Its bytes.
    whole: Range<usize>,
    /// The bytes between its braces.
    block: Option<Range<usize>>,
    parent: Option<usize>,
}

impl Sheet {
    pub fn parse(text: &Text, line_comments: bool) -> Self {
        let (tokens, unlexed) = lexer::tokens(text.as_str(), line_comments);
        let mut sheet = Self { tokens, statements: Vec::new(), errors: unlexed.into() };
        sheet.read_statements(text);
        sheet
    }

    fn read_statements(&mut self, text: &Text) {
        // The statement whose block is open, and the brackets that are open in the statement being read.
        let (mut parent, mut brackets, mut head) = (None::<usize>, Vec::<Token>::new(), None::<Range<usize>>);
        let (mut faults, mut misindented) = (Vec::new(), None);
        let unclosed =
            |opener: Range<usize>| SyntaxError::new(opener.start, format!("`{}` is never closed", &text[opener]));
        for (index, &token) in self.tokens.iter().enumerate().filter(|(_, token)| token.kind != TokenKind::Comment) {
            let (mark, Range { start, end }) = (&text[token.range()], token.range());
            let stray = || SyntaxError::new(start, format!("`{mark}` has nothing to close"));
            match (mark, brackets.last().map(|opener| &text[opener.range()])) {
                ("(" | "[" | "#{" | "@{", _) | ("{", Some(_)) => brackets.push(token),
                (")", Some("(")) | ("]", Some("[")) | ("}", Some("{" | "#{" | "@{")) => _ = brackets.pop(),
                (")" | "]", _) => faults.push(stray()),
                ("{" | "}", _) | (";", None) => {
                    faults.extend(brackets.drain(..).map(|opener| unclosed(opener.range())));
                    let head = head.take().or((mark == "{").then_some(index..index));
                    if let Some(head) = head {
                        let last = if mark == "}" { self.tokens[head.end - 1].range().end } else { end };
                        let whole = self.tokens[head.start].range().start..last;
                        self.statements.push(Statement {
                            head,
                            whole,
                            block: (mark == "{").then_some(end..end),
                            parent,
                        });
                    }
                    match (mark, parent.map(|open| &mut self.statements[open])) {
                        ("}", Some(closed)) => {
                            // After a lost brace the rest pair up wrongly. The first pair that is indented differently shows where.
                            if misindented.is_none()
                                && text.margin_at(start).len() < text.margin_at(closed.whole.start).len()
                            {
                                misindented = closed.block.as_ref().map(|block| block.start);
                            }
                            closed.block.iter_mut().for_each(|block| block.end = start);
                            (closed.whole.end, parent) = (end, closed.parent);
                        }
                        ("}", None) => faults.push(stray()),
                        ("{", _) => parent = Some(self.statements.len() - 1),
                        _ => {}
                    }
                    continue;
                }
                (":", None)
                    if let Some(head) = &head
                        && let Some(end) = self.lacks_semicolon(head, text) =>
                {
                    // A custom property's value may be anything, even what looks like another declaration.
                    let is_custom = text[self.tokens[head.start].range()].starts_with("--");
                    let errors = if is_custom { &mut self.errors.suspect } else { &mut self.errors.rejected };
                    errors.push(SyntaxError::new(end, "missing `;`"));
                }
                _ => {}
            }
            head = Some(head.map_or(index, |head| head.start)..index + 1);
        }
        let open = parent.and_then(|open| misindented.or(Some(self.statements[open].block.as_ref()?.start)));
        faults.extend(brackets.first().map(Token::range).or(open.map(|start| start - 1..start)).map(unclosed));
        self.errors.unparsable = self.errors.unparsable.take().or(faults.into_iter().next());
    }

    /// For a head that a `:` follows: where the declaration before its last word ends, as after `b` in `a: b⏎c: d`.
    fn lacks_semicolon(&self, head: &Range<usize>, text: &Text) -> Option<usize> {
        let [_, colon, .., before, property] = &self.tokens[head.clone()] else { return None };
        let is_declaration = |end: u32| text.as_str()[end as usize..].starts_with(": ");
        let starts_line = text[before.range().end..property.range().start].contains('\n');
        let is_whole = before.kind != TokenKind::Comment && &text[before.range()] != ",";
        (is_declaration(colon.start) && is_declaration(property.end) && starts_line && is_whole)
            .then_some(before.range().end)
    }

    fn definition(&self, statement: &Statement, text: &Text) -> Option<Found> {
        let head = &self.tokens[statement.head.clone()];
        let (first, whole) = (head.first()?.range(), statement.whole.clone());
        let Some(block) = statement.block.clone() else {
            let colon = head.get(1).filter(|second| &text[second.range()] == ":")?;
            let is_variable = text[first.clone()].starts_with(['$', '@']) || text[first.clone()].starts_with("--");
            let kind = if is_variable { SymbolKind::Variable } else { statement.parent.map(|_| SymbolKind::Field)? };
            let marks = Marks { open: Some(colon.range().end), ..Marks::default() };
            return Some(Found::new(kind, first, whole, marks, text));
        };
        let prelude = first.start..head.last()?.range().end;
        let (kind, name) = match &text[first] {
            "@if" | "@else" | "@each" | "@for" | "@while" => return None,
            "@mixin" | "@function" | "@keyframes" => (SymbolKind::Function, head.get(1)?.range()),
            // A mixin of Less.
            _ if head.get(1).is_some_and(|next| &text[next.range()] == "(" && next.start == head[0].end)
                && text[prelude.clone()].starts_with('.') =>
            {
                (SymbolKind::Function, head[0].range())
            }
            word if word.starts_with('@') => (SymbolKind::Module, prelude),
            _ => (SymbolKind::Class, prelude),
        };
        Some(Found::new(kind, name, whole, Marks::round(block), text))
    }
}

impl Parsed for Sheet {
    fn errors(&self, _: &Text) -> Errors {
        self.errors.clone()
    }

    /// White space in a selector is an operator, so what it parts in `a .b` is one token in `a.b`.
    fn tokens(&self, text: &Text) -> Option<Vec<Token>> {
        let mut tokens = self.tokens.clone();
        let is_rule = |each: &&Statement| each.block.is_some() && !text[each.whole.clone()].starts_with('@');
        let is_compound =
            |token: &Token| token.kind != TokenKind::Comment && !matches!(&text[token.range()], "," | ">" | "+" | "~");
        for rule in self.statements.iter().filter(is_rule) {
            for index in rule.head.clone().skip(1).rev() {
                let (before, next) = (self.tokens[index - 1], self.tokens[index]);
                if before.end == next.start && is_compound(&before) && is_compound(&next) {
                    tokens[index - 1] = Token { end: tokens[index].end, kind: TokenKind::Identifier, ..before };
                    tokens[index].end = next.start;
                }
            }
        }
        Some(tokens)
    }

    fn symbols(&self, text: &Text) -> Option<Vec<Symbol>> {
        let mut collector = Collector::new(text);
        let comments = self.tokens.iter().filter(|token| token.kind == TokenKind::Comment);
        comments.for_each(|comment| collector.add_trivia(Role::Comment, comment.range()));
        // For each statement, the nearest symbol round it or itself; or nothing, if it is too deep to have one.
        let mut symbols: Vec<Option<Option<usize>>> = Vec::with_capacity(self.statements.len());
        for statement in &self.statements {
            let outer = statement.parent.map_or(Some(None), |parent| symbols[parent]);
            symbols.push(outer.and_then(|outer| match self.definition(statement, text) {
                Some(found) => collector.add(outer, found).map(Some),
                None => Some(outer),
            }));
        }
        Some(collector.finish())
    }

    /// The author's own names: what has a mark, custom properties, and mixins, functions and animations.
    fn identifiers(&self, text: &Text, name: &str) -> Option<Vec<Range<usize>>> {
        let mut found = Vec::new();
        let spelling = |index: usize| self.tokens.get(index).map_or("", |token| &text[token.range()]);
        let names_next = |word: &str| matches!(word, "@mixin" | "@function" | "@keyframes" | "@include" | "@{");
        let is_defined =
            |keyword| (0..self.tokens.len()).any(|index| spelling(index) == keyword && spelling(index + 1) == name);
        let (is_function, is_animation) = (is_defined("@function"), is_defined("@keyframes"));
        for statement in &self.statements {
            let is_animated = is_animation && spelling(statement.head.start).contains("animation");
            for index in statement.head.clone() {
                let own = self.tokens[index].range();
                let is_it = match spelling(index).strip_suffix(name) {
                    Some("") if name.starts_with(['$', '@', '.', '#', '%', '-']) => true,
                    Some("") => {
                        is_animated
                            || (is_function && spelling(index + 1) == "(")
                            || (index > 0 && names_next(spelling(index - 1)))
                    }
                    Some("@") => index > statement.head.start || spelling(index + 1) == ":",
                    Some("#") => statement.block.is_some(),
                    mark => matches!(mark, Some("$" | "." | "%" | "--")),
                };
                found.extend(is_it.then(|| own.end - name.len()..own.end));
                for code in lexer::interpolations(text.as_str(), own) {
                    let variables = text[code.clone()]
                        .match_indices(name)
                        .map(|(at, _)| code.start + at..code.start + at + name.len());
                    found.extend(variables.filter(|word| {
                        let before = &text[0..word.start];
                        (name.starts_with('$') || before.ends_with('$') || before.ends_with("@{"))
                            && !lexer::is_name(text.as_str().as_bytes()[word.end])
                    }));
                }
            }
        }
        Some(found)
    }
}
