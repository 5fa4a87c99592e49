//! Which values make a definition, and where their bodies are.

use std::ops::Range;

use oxc_ast::ast::*;
use oxc_span::{GetSpan, Span};

use super::tokens::range;
use crate::syntax::SymbolKind as Kind;
use crate::syntax::symbols::Marks;

/// Calls that give back the function which they get, much as it is.
const WRAPPERS: &[&str] = &["memo", "forwardRef", "useCallback", "observer", "debounce", "throttle", "cache"];
const TESTS: &[&str] = &["describe", "it", "test", "suite", "context", "specify", "bench", "Deno"];

/// A definition, but for its name and extent.
pub struct Shape {
    pub kind: Kind,
    pub marks: Marks,
    /// Left out of outlines if it is local and of one line.
    pub is_minor: bool,
}

impl Shape {
    pub fn new(kind: Kind, body: Option<Range<usize>>) -> Self {
        Self { kind, marks: body.map(Marks::round).unwrap_or_default(), is_minor: false }
    }

    pub fn minor(self) -> Self {
        Self { is_minor: true, ..self }
    }
}

pub fn inside(brackets: Span) -> Range<usize> {
    range(brackets.shrink(1))
}

pub fn function_body(value: &Expression) -> Option<Range<usize>> {
    match value {
        Expression::FunctionExpression(function) => function.body.as_ref().map(|body| inside(body.span)),
        Expression::ArrowFunctionExpression(arrow) => Some(match arrow.body.as_expression() {
            None | Some(Expression::ParenthesizedExpression(_) | Expression::ArrayExpression(_)) => {
                inside(arrow.body.span())
            }
            Some(body) => range(body.span()),
        }),
        _ => None,
    }
}

pub fn collection_body(value: &Expression) -> Option<Range<usize>> {
    matches!(value, Expression::ObjectExpression(_) | Expression::ArrayExpression(_)).then(|| inside(value.span()))
}

/// A function or a class as a value.
pub fn callable(value: &Expression) -> Option<Shape> {
    match value {
        Expression::ClassExpression(class) => Some(Shape::new(Kind::Class, Some(inside(class.body.span)))),
        _ => function_body(value).map(|body| Shape::new(Kind::Function, Some(body))),
    }
}

/// The function in `memo(() => …)` or `React.useCallback(() => …, [])`.
pub fn wrapped(value: &Expression) -> Option<Shape> {
    let Expression::CallExpression(call) = value else { return None };
    call.callee_name().filter(|name| WRAPPERS.contains(name))?;
    Some(Shape::new(Kind::Function, Some(function_body(call.arguments.first()?.as_expression()?)?)))
}

/// The title and the body of `it("…")`, `it.only("…")` or `it.each(…)("…")`.
pub fn test(call: &CallExpression) -> Option<(Span, Range<usize>)> {
    let callee = match &call.callee {
        Expression::CallExpression(each) => each.callee.as_member_expression()?.object(),
        callee => callee.as_member_expression().map_or(callee, MemberExpression::object),
    };
    callee.get_identifier_reference().filter(|name| TESTS.contains(&name.name.as_str()))?;
    let title = call
        .arguments
        .first()
        .filter(|title| matches!(title, Argument::StringLiteral(_) | Argument::TemplateLiteral(_)))?;
    Some((title.span(), call.arguments.iter().find_map(|argument| function_body(argument.as_expression()?))?))
}
