//! The definitions in Ruff's tree. `queries/python/symbols.scm` finds the same ones in a text that has an error.

use std::ops::Range;

use ruff_python_ast::statement_visitor::{StatementVisitor, walk_stmt};
use ruff_python_ast::token::{TokenKind, Tokens};
use ruff_python_ast::{Decorator, Expr, Stmt};
use ruff_text_size::{Ranged, TextSize};

use crate::syntax::symbols::{Collector, Found, Marks, Role};
use crate::syntax::{Symbol, SymbolKind};
use crate::text::Text;

pub fn symbols(module: &[Stmt], tokens: &Tokens, text: &Text) -> Vec<Symbol> {
    let mut finder = Finder { text, tokens, collector: Collector::new(text), parent: None, in_function: false };
    for comment in tokens.iter().filter(|token| token.kind() == TokenKind::Comment) {
        finder.collector.add_trivia(Role::Comment, comment.range().into());
    }
    finder.visit_body(module);
    finder.collector.finish()
}

struct Finder<'a> {
    text: &'a Text,
    tokens: &'a Tokens,
    collector: Collector<'a>,
    parent: Option<usize>,
    in_function: bool,
}

impl Finder<'_> {
    /// `body` is the token that opens the body, and where the body starts.
    fn define(
        &mut self,
        kind: SymbolKind,
        statement: &Stmt,
        name: &impl Ranged,
        body: Option<(TokenKind, TextSize)>,
    ) -> Option<usize> {
        let opener = |(kind, start)| self.tokens.before(start).iter().rfind(|token| token.kind() == kind);
        let marks = Marks { open: body.and_then(opener).map(|token| token.end().into()), ..Marks::default() };
        let (name, item): (Range<usize>, Range<usize>) = (name.range().into(), statement.range().into());
        self.collector.add(self.parent, Found::new(kind, name, item, marks, self.text))
    }

    fn block(
        &mut self,
        kind: SymbolKind,
        statement: &Stmt,
        name: &impl Ranged,
        decorators: &[Decorator],
        body: &[Stmt],
    ) {
        decorators.iter().for_each(|decorator| self.collector.add_trivia(Role::Attribute, decorator.range().into()));
        let start = body.first().map(|first| (TokenKind::Colon, first.start()));
        let Some(index) = self.define(kind, statement, name, start) else { return };
        let outer = (self.parent, self.in_function);
        (self.parent, self.in_function) = (Some(index), kind == SymbolKind::Function);
        self.visit_body(body);
        (self.parent, self.in_function) = outer;
    }

    fn variable(&mut self, statement: &Stmt, target: &Expr, value: Option<&Expr>) {
        if target.is_name_expr() && !self.in_function {
            self.define(SymbolKind::Variable, statement, target, value.map(|value| (TokenKind::Equal, value.start())));
        }
    }
}

impl StatementVisitor<'_> for Finder<'_> {
    fn visit_stmt(&mut self, statement: &Stmt) {
        match statement {
            Stmt::FunctionDef(each) => {
                self.block(SymbolKind::Function, statement, &each.name, &each.decorator_list, &each.body);
            }
            Stmt::ClassDef(each) => {
                self.block(SymbolKind::Class, statement, &each.name, &each.decorator_list, &each.body)
            }
            Stmt::TypeAlias(each) => {
                self.define(SymbolKind::Type, statement, &*each.name, Some((TokenKind::Equal, each.value.start())));
            }
            Stmt::Assign(each) if let [target] = &each.targets[..] => {
                self.variable(statement, target, Some(&each.value))
            }
            Stmt::AnnAssign(each) => self.variable(statement, &each.target, each.value.as_deref()),
            _ => walk_stmt(self, statement),
        }
    }
}
