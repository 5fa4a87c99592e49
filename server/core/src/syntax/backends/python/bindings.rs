//! The names that one scope declares global, and those that it binds.

use std::collections::{HashMap, HashSet};

use ruff_python_ast::statement_visitor::{self, StatementVisitor};
use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{Alias, ExceptHandler, Expr, Identifier, Pattern, Stmt, StmtFunctionDef};
use ruff_text_size::TextRange;

/// Each name, with the first statement that declares it.
pub fn globals_in(body: &[Stmt]) -> HashMap<&str, TextRange> {
    let mut globals = Globals(HashMap::new());
    globals.visit_body(body);
    globals.0
}

pub fn bound_in(function: &StmtFunctionDef) -> HashSet<&str> {
    let mut bound = Bound(function.parameters.iter().map(|parameter| parameter.name().as_str()).collect());
    bound.visit_body(&function.body);
    bound.0
}

struct Globals<'a>(HashMap<&'a str, TextRange>);

impl<'a> StatementVisitor<'a> for Globals<'a> {
    fn visit_stmt(&mut self, statement: &'a Stmt) {
        match statement {
            Stmt::Global(global) => global.names.iter().for_each(|name| _ = self.0.entry(name).or_insert(global.range)),
            Stmt::FunctionDef(_) | Stmt::ClassDef(_) => {}
            _ => statement_visitor::walk_stmt(self, statement),
        }
    }
}

struct Bound<'a>(HashSet<&'a str>);

impl<'a> Bound<'a> {
    fn add(&mut self, name: Option<&'a Identifier>) {
        self.0.extend(name.map(Identifier::as_str));
    }
}

impl<'a> Visitor<'a> for Bound<'a> {
    fn visit_stmt(&mut self, statement: &'a Stmt) {
        match statement {
            Stmt::FunctionDef(function) => self.add(Some(&function.name)),
            Stmt::ClassDef(class) => self.add(Some(&class.name)),
            _ => visitor::walk_stmt(self, statement),
        }
    }

    fn visit_expr(&mut self, expression: &'a Expr) {
        match expression {
            Expr::Name(name) if !name.ctx.is_load() => _ = self.0.insert(&name.id),
            _ => visitor::walk_expr(self, expression),
        }
    }

    fn visit_alias(&mut self, alias: &'a Alias) {
        self.0.extend(alias.asname.as_ref().unwrap_or(&alias.name).split('.').next());
    }

    fn visit_except_handler(&mut self, handler: &'a ExceptHandler) {
        let ExceptHandler::ExceptHandler(own) = handler;
        self.add(own.name.as_ref());
        visitor::walk_except_handler(self, handler);
    }

    fn visit_pattern(&mut self, pattern: &'a Pattern) {
        match pattern {
            Pattern::MatchAs(capture) => self.add(capture.name.as_ref()),
            Pattern::MatchStar(capture) => self.add(capture.name.as_ref()),
            Pattern::MatchMapping(mapping) => self.add(mapping.rest.as_ref()),
            _ => {}
        }
        visitor::walk_pattern(self, pattern);
    }
}
