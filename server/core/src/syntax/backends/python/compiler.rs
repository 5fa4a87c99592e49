//! What CPython's compiler rejects although it parses. The checks are Ruff's; this tells them what scope they are in.

use std::cell::{OnceCell, RefCell};
use std::collections::{HashMap, HashSet};

use ruff_python_ast::visitor::{Visitor, walk_expr, walk_stmt};
use ruff_python_ast::{Comprehension, ExceptHandler, Expr, Parameters, PythonVersion, Stmt, StmtFunctionDef};
use ruff_python_parser::semantic_errors::{
    LazyImportContext, SemanticSyntaxChecker, SemanticSyntaxContext, SemanticSyntaxError,
};
use ruff_text_size::{Ranged, TextRange};

use super::bindings::{bound_in, globals_in};
use crate::syntax::SyntaxError;

pub fn errors(module: &[Stmt], text: &str) -> Vec<SyntaxError> {
    let has_globals = text.contains("global");
    let context = Context { text, has_globals, scopes: Vec::new(), errors: RefCell::default() };
    let mut compiler = Compiler { checker: SemanticSyntaxChecker::new(), context };
    compiler.within(Kind::Module, module, |this| this.visit_body(module));
    compiler.context.errors.into_inner()
}

#[derive(Clone, Copy)]
enum Kind<'a> {
    Module,
    Class,
    Function(&'a StmtFunctionDef),
    Lambda(Option<&'a Parameters>),
    Comprehension,
    Generator,
}

struct Scope<'a> {
    kind: Kind<'a>,
    globals: HashMap<&'a str, TextRange>,
    /// Only a `nonlocal` asks for these.
    bound: OnceCell<HashSet<&'a str>>,
    loops: usize,
    tries: usize,
}

struct Context<'a> {
    text: &'a str,
    has_globals: bool,
    scopes: Vec<Scope<'a>>,
    errors: RefCell<Vec<SyntaxError>>,
}

struct Compiler<'a> {
    checker: SemanticSyntaxChecker,
    context: Context<'a>,
}

impl<'a> Compiler<'a> {
    fn within(&mut self, kind: Kind<'a>, body: &'a [Stmt], visit: impl FnOnce(&mut Self)) {
        let globals = if self.context.has_globals { globals_in(body) } else { HashMap::new() };
        self.context.scopes.push(Scope { kind, globals, bound: OnceCell::new(), loops: 0, tries: 0 });
        visit(self);
        self.context.scopes.pop();
    }

    /// Runs `visit` with one of the scope's counts raised.
    fn counting(&mut self, count: for<'s> fn(&'s mut Scope<'a>) -> &'s mut usize, visit: impl FnOnce(&mut Self)) {
        let last = self.context.scopes.len() - 1;
        *count(&mut self.context.scopes[last]) += 1;
        visit(self);
        *count(&mut self.context.scopes[last]) -= 1;
    }

    fn visit_loop(&mut self, head: &[&'a Expr], body: &'a [Stmt], otherwise: &'a [Stmt]) {
        head.iter().for_each(|part| self.visit_expr(part));
        self.counting(|scope| &mut scope.loops, |this| this.visit_body(body));
        self.visit_body(otherwise);
    }

    /// Only the first iterable is evaluated outside.
    fn visit_generators(&mut self, kind: Kind<'a>, generators: &'a [Comprehension], results: [Option<&'a Expr>; 2]) {
        generators.iter().take(1).for_each(|first| self.visit_expr(&first.iter));
        self.within(kind, &[], |this| {
            generators.iter().skip(1).for_each(|later| this.visit_expr(&later.iter));
            let clauses = generators.iter().flat_map(|each| std::iter::once(&each.target).chain(&each.ifs));
            clauses.chain(results.into_iter().flatten()).for_each(|part| this.visit_expr(part));
        });
    }
}

impl<'a> Visitor<'a> for Compiler<'a> {
    fn visit_stmt(&mut self, statement: &'a Stmt) {
        self.checker.visit_stmt(statement, &self.context);
        match statement {
            Stmt::FunctionDef(function) => {
                function.decorator_list.iter().for_each(|decorator| self.visit_decorator(decorator));
                self.visit_parameters(&function.parameters);
                function.returns.iter().for_each(|returns| self.visit_expr(returns));
                self.within(Kind::Function(function), &function.body, |this| this.visit_body(&function.body));
            }
            Stmt::ClassDef(class) => {
                class.decorator_list.iter().for_each(|decorator| self.visit_decorator(decorator));
                class.arguments.iter().for_each(|arguments| self.visit_arguments(arguments));
                self.within(Kind::Class, &class.body, |this| this.visit_body(&class.body));
            }
            Stmt::For(each) => self.visit_loop(&[&each.target, &each.iter], &each.body, &each.orelse),
            Stmt::While(each) => self.visit_loop(&[&each.test], &each.body, &each.orelse),
            Stmt::Try(attempt) => {
                // Ruff has this one as a lint.
                let mut earlier = attempt.handlers.iter().rev().skip(1);
                if let Some(bare) = earlier.find(|ExceptHandler::ExceptHandler(each)| each.type_.is_none()) {
                    self.context
                        .errors
                        .get_mut()
                        .push(SyntaxError::new(bare.start().into(), "a bare `except:` must be last"));
                }
                self.counting(|scope| &mut scope.tries, |this| walk_stmt(this, statement));
            }
            _ => walk_stmt(self, statement),
        }
    }

    fn visit_expr(&mut self, expression: &'a Expr) {
        self.checker.visit_expr(expression, &self.context);
        match expression {
            Expr::Lambda(lambda) => {
                lambda.parameters.iter().for_each(|parameters| self.visit_parameters(parameters));
                self.within(Kind::Lambda(lambda.parameters.as_deref()), &[], |this| this.visit_expr(&lambda.body));
            }
            Expr::Generator(each) => self.visit_generators(Kind::Generator, &each.generators, [Some(&each.elt), None]),
            Expr::ListComp(each) => {
                self.visit_generators(Kind::Comprehension, &each.generators, [Some(&each.elt), None])
            }
            Expr::SetComp(each) => {
                self.visit_generators(Kind::Comprehension, &each.generators, [Some(&each.elt), None])
            }
            Expr::DictComp(each) => {
                self.visit_generators(Kind::Comprehension, &each.generators, [each.key.as_deref(), Some(&each.value)]);
            }
            _ => walk_expr(self, expression),
        }
    }
}

impl<'a> Context<'a> {
    fn scope(&self) -> &Scope<'a> {
        &self.scopes[self.scopes.len() - 1]
    }

    /// The innermost scope of a kind that is not `passed`.
    fn nearest(&self, passed: fn(&Kind) -> bool) -> Kind<'a> {
        self.scopes.iter().map(|scope| scope.kind).rfind(|kind| !passed(kind)).unwrap_or(Kind::Module)
    }

    fn block(&self) -> Kind<'a> {
        self.nearest(|kind| matches!(kind, Kind::Comprehension | Kind::Generator))
    }
}

impl SemanticSyntaxContext for Context<'_> {
    fn report_semantic_error(&self, error: SemanticSyntaxError) {
        self.errors.borrow_mut().push(SyntaxError::new(error.range.start().into(), error.to_string()));
    }

    /// The version that allows the most.
    fn python_version(&self) -> PythonVersion {
        PythonVersion::PY313
    }

    fn future_annotations_or_stub(&self) -> bool {
        false
    }

    fn in_notebook(&self) -> bool {
        false
    }

    fn source(&self) -> &str {
        self.text
    }

    fn lazy_import_context(&self) -> Option<LazyImportContext> {
        match self.block() {
            Kind::Function(_) => Some(LazyImportContext::Function),
            Kind::Class => Some(LazyImportContext::Class),
            _ => (self.scope().tries > 0).then_some(LazyImportContext::TryExceptBlocks),
        }
    }

    fn global(&self, name: &str) -> Option<TextRange> {
        self.scope().globals.get(name).copied()
    }

    fn has_nonlocal_binding(&self, name: &str) -> bool {
        self.scopes.iter().rev().skip(1).any(|scope| match scope.kind {
            Kind::Function(function) => scope.bound.get_or_init(|| bound_in(function)).contains(name),
            Kind::Class => name == "__class__",
            _ => false,
        })
    }

    fn is_bound_parameter(&self, name: &str) -> bool {
        match self.scope().kind {
            Kind::Function(function) => function.parameters.includes(name),
            Kind::Lambda(Some(parameters)) => parameters.includes(name),
            _ => false,
        }
    }

    fn in_async_context(&self) -> bool {
        matches!(self.block(), Kind::Function(function) if function.is_async)
    }

    fn in_await_allowed_context(&self) -> bool {
        self.in_generator_context() || matches!(self.block(), Kind::Function(_) | Kind::Lambda(_))
    }

    fn in_yield_allowed_context(&self) -> bool {
        self.in_function_scope()
    }

    /// Ruff asks this only of versions before 3.11.
    fn in_sync_comprehension(&self) -> bool {
        false
    }

    fn in_class_body_comprehension(&self) -> bool {
        matches!(self.block(), Kind::Class)
    }

    fn in_module_scope(&self) -> bool {
        matches!(self.scope().kind, Kind::Module)
    }

    fn in_function_scope(&self) -> bool {
        matches!(self.scope().kind, Kind::Function(_) | Kind::Lambda(_))
    }

    fn in_generator_context(&self) -> bool {
        matches!(self.nearest(|kind| matches!(kind, Kind::Comprehension)), Kind::Generator)
    }

    fn in_loop_context(&self) -> bool {
        self.scope().loops > 0
    }
}
