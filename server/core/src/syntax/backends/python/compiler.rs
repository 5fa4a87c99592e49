//! What CPython's compiler rejects although it parses: mostly statements that a slip has moved out of their block.

use std::collections::HashSet;

use ruff_python_ast::visitor::{Visitor, walk_expr, walk_pattern, walk_stmt};
use ruff_python_ast::{Arguments, ExceptHandler, Expr, Parameters, Pattern, Stmt, visitor};
use ruff_text_size::Ranged;

use super::MAX_DEPTH;
use crate::syntax::{SyntaxError, Unparsed};

pub fn first_error(module: &[Stmt]) -> Result<Option<SyntaxError>, Unparsed> {
    let mut compiler = Compiler::default();
    let is_future = |statement: &Stmt| {
        statement
            .as_import_from_stmt()
            .is_some_and(|import| import.level == 0 && import.module.as_deref() == Some("__future__"))
    };
    let docstring =
        module.first().and_then(Stmt::as_expr_stmt).is_some_and(|first| first.value.is_string_literal_expr());
    let mut late = module.iter().skip(usize::from(docstring)).skip_while(|statement| is_future(statement));
    if let Some(import) = late.find(|statement| is_future(statement)) {
        compiler.reject(import, "`from __future__` imports must come first");
    }
    compiler.visit_body(module);
    if compiler.too_deep { Err(Unparsed::TooDeep) } else { Ok(compiler.error) }
}

#[derive(Default)]
struct Compiler {
    context: Context,
    depth: usize,
    too_deep: bool,
    error: Option<SyntaxError>,
}

#[derive(Default, Clone, Copy)]
struct Context {
    in_function: bool,
    in_class: bool,
    may_await: bool,
    in_loop: bool,
    /// How many functions are round this point.
    functions: usize,
}

impl Compiler {
    fn reject(&mut self, at: &impl Ranged, message: &str) {
        self.error.get_or_insert_with(|| SyntaxError::new(at.start().into(), message));
    }

    fn deeper(&mut self, visit: impl FnOnce(&mut Self)) {
        self.too_deep |= self.depth == MAX_DEPTH;
        if !self.too_deep {
            let outer = self.context;
            self.depth += 1;
            visit(self);
            self.depth -= 1;
            self.context = outer;
        }
    }

    fn fault(&self, statement: &Stmt) -> Option<&'static str> {
        let Context { in_function, in_class, may_await, in_loop, functions } = self.context;
        Some(match statement {
            Stmt::Return(_) if !in_function => "`return` outside a function",
            Stmt::Break(_) if !in_loop => "`break` outside a loop",
            Stmt::Continue(_) if !in_loop => "`continue` outside a loop",
            Stmt::For(each) if each.is_async && !may_await => "`async for` outside an async function",
            Stmt::With(with) if with.is_async && !may_await => "`async with` outside an async function",
            Stmt::Nonlocal(nonlocal)
                if functions <= usize::from(in_function) && nonlocal.names.iter().any(|name| name != "__class__") =>
            {
                "`nonlocal` with no enclosing function"
            }
            Stmt::ImportFrom(import)
                if (in_function || in_class) && import.names.iter().any(|name| &name.name == "*") =>
            {
                "`import *` is only allowed at the top level"
            }
            Stmt::Try(attempt)
                if attempt
                    .handlers
                    .iter()
                    .rev()
                    .skip(1)
                    .any(|ExceptHandler::ExceptHandler(each)| each.type_.is_none()) =>
            {
                "a bare `except:` must be last"
            }
            _ => return None,
        })
    }

    fn visit_loop(&mut self, body: &[Stmt], otherwise: &[Stmt]) {
        self.visit_body(otherwise);
        self.context.in_loop = true;
        self.visit_body(body);
    }

    fn reject_repeats<'a>(&mut self, names: impl Iterator<Item = &'a ruff_python_ast::Identifier>, what: &str) {
        let mut seen = HashSet::new();
        if let Some(name) = names.into_iter().find(|name| !seen.insert(name.as_str())) {
            self.reject(name, &format!("{what} `{name}` is repeated"));
        }
    }
}

impl Visitor<'_> for Compiler {
    fn visit_stmt(&mut self, statement: &Stmt) {
        if let Some(message) = self.fault(statement) {
            self.reject(statement, message);
        }
        self.deeper(|this| match statement {
            Stmt::FunctionDef(function) => {
                function.decorator_list.iter().for_each(|decorator| this.visit_decorator(decorator));
                function.type_params.iter().for_each(|parameters| this.visit_type_params(parameters));
                this.visit_parameters(&function.parameters);
                function.returns.iter().for_each(|returns| this.visit_expr(returns));
                let functions = this.context.functions + 1;
                this.context =
                    Context { in_function: true, may_await: function.is_async, functions, ..Context::default() };
                this.visit_body(&function.body);
            }
            Stmt::ClassDef(class) => {
                class.decorator_list.iter().for_each(|decorator| this.visit_decorator(decorator));
                class.type_params.iter().for_each(|parameters| this.visit_type_params(parameters));
                class.arguments.iter().for_each(|arguments| this.visit_arguments(arguments));
                this.context = Context { in_class: true, functions: this.context.functions, ..Context::default() };
                this.visit_body(&class.body);
            }
            Stmt::For(each) => {
                this.visit_expr(&each.target);
                this.visit_expr(&each.iter);
                this.visit_loop(&each.body, &each.orelse);
            }
            Stmt::While(each) => {
                this.visit_expr(&each.test);
                this.visit_loop(&each.body, &each.orelse);
            }
            _ => walk_stmt(this, statement),
        });
    }

    fn visit_expr(&mut self, expression: &Expr) {
        self.deeper(|this| {
            match expression {
                Expr::Yield(_) | Expr::YieldFrom(_) if !this.context.in_function => {
                    this.reject(expression, "`yield` outside a function");
                }
                Expr::Await(_) if !this.context.may_await => {
                    this.reject(expression, "`await` outside an async function")
                }
                Expr::Lambda(_) => this.context.in_function = true,
                Expr::Generator(_) => this.context.may_await = true,
                _ => {}
            }
            walk_expr(this, expression);
        });
    }

    fn visit_pattern(&mut self, pattern: &Pattern) {
        self.deeper(|this| walk_pattern(this, pattern));
    }

    fn visit_parameters(&mut self, parameters: &Parameters) {
        self.reject_repeats(parameters.iter().map(|parameter| parameter.name()), "the parameter");
        visitor::walk_parameters(self, parameters);
    }

    fn visit_arguments(&mut self, arguments: &Arguments) {
        if arguments.keywords.len() > 1 {
            self.reject_repeats(arguments.keywords.iter().filter_map(|keyword| keyword.arg.as_ref()), "the keyword");
        }
        visitor::walk_arguments(self, arguments);
    }
}
