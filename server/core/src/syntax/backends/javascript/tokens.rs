//! Tokens and identifiers. Only the tree knows whether `type` or `default` is a keyword or a name.

use std::ops::Range;

use oxc_ast::ast::*;
use oxc_ast_visit::{Visit, walk};
use oxc_parser::Kind;
use oxc_span::{GetSpan, Span};

use crate::syntax::parsed::{Token, TokenKind};

#[derive(Debug)]
pub struct Lexed {
    code: Vec<oxc_parser::Token>,
    comments: Vec<Span>,
    /// Sorted.
    names: Vec<Span>,
}

impl Lexed {
    pub fn of(program: &Program, code: &[oxc_parser::Token]) -> Self {
        let mut names = Names(Vec::with_capacity(code.len() / 2));
        names.visit_program(program);
        names.0.sort_by_key(|name| name.start);
        names.0.dedup();
        let comments = program.hashbang.iter().map(GetSpan::span).chain(program.comments.iter().map(|each| each.span));
        Self { code: code.to_vec(), comments: comments.collect(), names: names.0 }
    }

    pub fn tokens(&self) -> Vec<Token> {
        let (mut tokens, mut templates) = (Vec::with_capacity(self.code.len()), Vec::new());
        for token in &self.code {
            let mut start = token.start();
            let kind = match token.kind() {
                Kind::TemplateHead => {
                    templates.push(start);
                    continue;
                }
                Kind::TemplateTail => {
                    start = templates.pop().unwrap_or(start);
                    TokenKind::String
                }
                Kind::Str | Kind::RegExp | Kind::NoSubstitutionTemplate => TokenKind::String,
                Kind::JSXText => TokenKind::Text,
                Kind::HashbangComment => continue,
                Kind::Ident | Kind::PrivateIdentifier => TokenKind::Identifier,
                kind if kind.is_number() => TokenKind::Number,
                kind if !kind.is_identifier_name() => TokenKind::Punctuation,
                _ if self.names.binary_search_by_key(&start, |name| name.start).is_ok() => TokenKind::Identifier,
                _ => TokenKind::Keyword,
            };
            tokens.extend(templates.is_empty().then_some(Token { start, end: token.end(), kind }));
        }
        tokens.extend(self.comments.iter().map(|comment| Token::new(range(*comment), TokenKind::Comment)));
        tokens.sort_by_key(|token| token.start);
        tokens
    }

    pub fn identifiers(&self, text: &str, name: &str) -> Vec<Range<usize>> {
        // `#x` is `x` with a mark, which it keeps.
        let is_it = |own: &Range<usize>| matches!(text[own.clone()].strip_suffix(name), Some("" | "#"));
        self.names.iter().copied().map(range).filter(is_it).map(|own| own.end - name.len()..own.end).collect()
    }
}

pub fn range(span: Span) -> Range<usize> {
    span.start as usize..span.end as usize
}

struct Names(Vec<Span>);

impl<'a> Visit<'a> for Names {
    fn visit_identifier_name(&mut self, it: &IdentifierName<'a>) {
        self.0.push(it.span);
    }

    fn visit_identifier_reference(&mut self, it: &IdentifierReference<'a>) {
        self.0.push(it.span);
    }

    fn visit_binding_identifier(&mut self, it: &BindingIdentifier<'a>) {
        self.0.push(it.span);
    }

    fn visit_label_identifier(&mut self, it: &LabelIdentifier<'a>) {
        self.0.push(it.span);
    }

    fn visit_private_identifier(&mut self, it: &PrivateIdentifier<'a>) {
        self.0.push(it.span);
    }

    fn visit_jsx_identifier(&mut self, it: &JSXIdentifier<'a>) {
        self.0.push(it.span);
    }

    /// `<label>` is HTML's word, not the program's.
    fn visit_jsx_element_name(&mut self, it: &JSXElementName<'a>) {
        if !matches!(it, JSXElementName::Identifier(_)) {
            walk::walk_jsx_element_name(self, it);
        }
    }

    /// So are the attributes of such an element, as in `<a title={title}>`.
    fn visit_jsx_opening_element(&mut self, it: &JSXOpeningElement<'a>) {
        if !matches!(it.name, JSXElementName::Identifier(_)) {
            return walk::walk_jsx_opening_element(self, it);
        }
        for attribute in &it.attributes {
            match attribute {
                JSXAttributeItem::Attribute(own) => {
                    own.value.iter().for_each(|value| self.visit_jsx_attribute_value(value))
                }
                JSXAttributeItem::SpreadAttribute(spread) => self.visit_jsx_spread_attribute(spread),
            }
        }
    }
}
