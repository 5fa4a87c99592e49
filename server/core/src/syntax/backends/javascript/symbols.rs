//! The definitions in oxc's tree. The queries in `queries/ecmascript` find the same ones in a text that has an error.

use oxc_ast::ast::*;
use oxc_ast_visit::{Visit, walk};
use oxc_span::{GetSpan, Span};
use oxc_syntax::scope::ScopeFlags;

use super::shapes::{Shape, callable, collection_body, function_body, inside, test, wrapped};
use super::tokens::range;
use crate::syntax::symbols::names::{self, Name};
use crate::syntax::symbols::{Collector, Found, Marks, Role};
use crate::syntax::{Symbol, SymbolKind as Kind};
use crate::text::Text;

pub fn symbols(program: &Program, tokens: &[oxc_parser::Token], text: &Text) -> Vec<Symbol> {
    let mut finder =
        Finder { text, tokens, collector: Collector::new(text), parent: None, local: false, wrapper: None };
    program.comments.iter().for_each(|comment| finder.collector.add_trivia(Role::Comment, range(comment.span)));
    finder.visit_program(program);
    finder.collector.finish()
}

struct Finder<'t> {
    text: &'t Text,
    tokens: &'t [oxc_parser::Token],
    collector: Collector<'t>,
    parent: Option<usize>,
    /// Whether variables here are locals.
    local: bool,
    /// The `export` or `const` that the next declaration is all of.
    wrapper: Option<Span>,
}

impl Finder<'_> {
    /// Defines a symbol if there can be one here, and looks `within` it.
    fn define(&mut self, name: Option<Name>, item: Span, shape: Shape, within: impl FnOnce(&mut Self)) {
        let mut item = range(self.wrapper.take().map_or(item, |wrapper| wrapper.merge(item)));
        // A member of an interface takes in its comma, which is a separator.
        item.end -= usize::from(self.text[item.clone()].ends_with(','));
        let is_nameless = match shape.kind {
            Kind::Field => self.local || self.parent.is_none(),
            kind => kind == Kind::Variable && self.local,
        };
        let Some(name) = name.filter(|_| !is_nameless) else { return within(self) };
        let is_minor = shape.is_minor && self.local && !self.text[item.clone()].contains('\n');
        let kind = if is_minor { Kind::Field } else { shape.kind };
        let Some(index) = self.collector.add(self.parent, Found::named(kind, name, item, shape.marks)) else { return };
        let outer = (self.parent, self.local);
        (self.parent, self.local) = (Some(index), is_minor || matches!(kind, Kind::Function | Kind::Method));
        within(self);
        (self.parent, self.local) = outer;
    }

    fn locally(&mut self, within: impl FnOnce(&mut Self)) {
        let outer = std::mem::replace(&mut self.local, true);
        within(self);
        self.local = outer;
    }

    fn title(&self, span: Span) -> Option<Name> {
        names::path(self.text.as_str(), vec![range(span)])
    }

    fn path(&self, span: Span) -> Option<Name> {
        let mut parts = Vec::new();
        names::split_text(self.text.as_str(), range(span), &mut parts);
        names::path(self.text.as_str(), parts)
    }

    fn key(&self, key: &PropertyKey, is_computed: bool) -> Option<Name> {
        let span = key.span();
        let bracketed = || Some(self.before(span.start)?.merge(self.after(span.end)?));
        self.title(if is_computed { bracketed()? } else { span })
    }

    fn before(&self, offset: u32) -> Option<Span> {
        self.tokens[..self.tokens.partition_point(|token| token.start() < offset)].last().map(|token| token.span())
    }

    fn after(&self, offset: u32) -> Option<Span> {
        self.tokens.get(self.tokens.partition_point(|token| token.start() < offset)).map(|token| token.span())
    }

    /// Something whose body is all that follows its `=` or `:`.
    fn valued(&self, kind: Kind, value: Option<Span>) -> Shape {
        let open = value.and_then(|value| self.before(value.start)).map(|opener| opener.end as usize);
        Shape { kind, marks: Marks { open, ..Marks::default() }, is_minor: false }
    }

    /// The same, but a list or an object has its body inside its brackets.
    fn data(&self, kind: Kind, value: Option<&Expression>) -> Shape {
        match value.and_then(collection_body) {
            Some(body) => Shape::new(kind, Some(body)),
            None => self.valued(kind, value.map(GetSpan::span)),
        }
    }

    fn member(&self, value: Option<&Expression>) -> Shape {
        match value.and_then(function_body) {
            Some(body) => Shape::new(Kind::Method, Some(body)),
            None => self.valued(Kind::Variable, value.map(GetSpan::span)),
        }
    }
}

impl<'a> Visit<'a> for Finder<'_> {
    fn visit_decorator(&mut self, it: &Decorator<'a>) {
        self.collector.add_trivia(Role::Attribute, range(it.span));
    }

    /// Most of a file is code of one line inside functions, which defines nothing worth a name.
    fn visit_expression(&mut self, it: &Expression<'a>) {
        if !self.local || self.text[range(it.span())].contains('\n') {
            walk::walk_expression(self, it);
        }
    }

    fn visit_export_declaration(&mut self, it: &ExportDeclaration<'a>) {
        self.wrapper = Some(it.span);
        walk::walk_export_declaration(self, it);
        self.wrapper = None;
    }

    fn visit_export_default_declaration(&mut self, it: &ExportDefaultDeclaration<'a>) {
        use ExportDefaultDeclarationKind::{CallExpression, ClassDeclaration, FunctionDeclaration, ObjectExpression};
        let shape = match &it.declaration {
            FunctionDeclaration(own) if own.id.is_none() => {
                Some(Shape::new(Kind::Function, own.body.as_ref().map(|body| inside(body.span))))
            }
            ClassDeclaration(own) if own.id.is_none() => Some(Shape::new(Kind::Class, Some(inside(own.body.span)))),
            ObjectExpression(own) => Some(Shape::new(Kind::Variable, Some(inside(own.span)))),
            CallExpression(call) if let [Argument::ObjectExpression(own)] = &call.arguments[..] => {
                Some(Shape::new(Kind::Variable, Some(inside(own.span))))
            }
            other => other.as_expression().and_then(callable),
        };
        let Some(shape) = shape else {
            self.wrapper = (!it.declaration.is_expression()).then_some(it.span);
            return walk::walk_export_default_declaration(self, it);
        };
        let from = &self.tokens[self.tokens.partition_point(|token| token.start() < it.span.start)..];
        let keyword = from.iter().find(|token| token.kind() == oxc_parser::Kind::Default);
        let name = keyword.and_then(|keyword| self.title(keyword.span()));
        self.define(name, it.span, shape, |this| walk::walk_export_default_declaration(this, it));
    }

    fn visit_function(&mut self, it: &Function<'a>, flags: ScopeFlags) {
        let name = it.id.as_ref().filter(|_| it.is_declaration()).and_then(|id| self.title(id.span));
        let shape = Shape::new(Kind::Function, it.body.as_ref().map(|body| inside(body.span)));
        self.define(name, it.span, shape, |this| this.locally(|this| walk::walk_function(this, it, flags)));
    }

    fn visit_class(&mut self, it: &Class<'a>) {
        let name = it.id.as_ref().filter(|_| it.is_declaration()).and_then(|id| self.title(id.span));
        self.define(name, it.span, Shape::new(Kind::Class, Some(inside(it.body.span))), |this| {
            walk::walk_class(this, it)
        });
    }

    fn visit_method_definition(&mut self, it: &MethodDefinition<'a>) {
        let shape = Shape::new(Kind::Method, it.value.body.as_ref().map(|body| inside(body.span)));
        self.define(self.key(&it.key, it.computed), it.span, shape, |this| walk::walk_method_definition(this, it));
    }

    fn visit_property_definition(&mut self, it: &PropertyDefinition<'a>) {
        let (name, shape) = (self.key(&it.key, it.computed), self.member(it.value.as_ref()));
        self.define(name, it.span, shape, |this| walk::walk_property_definition(this, it));
    }

    fn visit_accessor_property(&mut self, it: &AccessorProperty<'a>) {
        let (name, shape) = (self.key(&it.key, it.computed), self.member(it.value.as_ref()));
        self.define(name, it.span, shape, |this| walk::walk_accessor_property(this, it));
    }

    fn visit_variable_declaration(&mut self, it: &VariableDeclaration<'a>) {
        let whole = self.wrapper.take().unwrap_or(it.span);
        for each in &it.declarations {
            let value = each.init.as_ref();
            if matches!(value, Some(Expression::CallExpression(call)) if call.callee.is_specific_id("require")) {
                continue;
            }
            let shape = value.and_then(|value| callable(value).or_else(|| wrapped(value)));
            let shape = shape.unwrap_or_else(|| self.data(Kind::Variable, value));
            let is_named = !(self.local && shape.kind == Kind::Variable) && each.id.is_binding_identifier();
            let name = is_named.then(|| self.title(each.id.span())).flatten();
            // Each name of `let a, b` spans only its own part.
            let item = if it.declarations.len() == 1 { whole } else { each.span };
            self.define(name, item, shape, |this| value.into_iter().for_each(|value| this.visit_expression(value)));
        }
    }

    fn visit_expression_statement(&mut self, it: &ExpressionStatement<'a>) {
        let definition = match &it.expression {
            Expression::AssignmentExpression(set) if set.operator.is_assign() => {
                let is_member = matches!(set.left, AssignmentTarget::StaticMemberExpression(_));
                let shape = match (&set.right, callable(&set.right)) {
                    (_, Some(shape)) if shape.kind == Kind::Function => Some(shape.minor()),
                    (Expression::ObjectExpression(_), _) if is_member => {
                        Some(self.data(Kind::Variable, Some(&set.right)))
                    }
                    (_, class) => class.filter(|_| is_member),
                };
                let is_path = is_member || matches!(set.left, AssignmentTarget::AssignmentTargetIdentifier(_));
                shape.filter(|_| is_path).map(|shape| (self.path(set.left.span()), shape))
            }
            Expression::CallExpression(call) => test(call).map(|(title, body)| {
                let mut shape = Shape::new(Kind::Function, Some(body));
                shape.marks.signature_end = Some(title.end as usize);
                (self.title(title), shape)
            }),
            _ => None,
        };
        match definition {
            Some((name, shape)) => self.define(name, it.span, shape, |this| this.visit_expression(&it.expression)),
            None => self.visit_expression(&it.expression),
        }
    }

    fn visit_object_property(&mut self, it: &ObjectProperty<'a>) {
        let is_block = !matches!(&it.value, Expression::ArrowFunctionExpression(arrow) if arrow.body.is_expression());
        let shape = match function_body(&it.value).filter(|_| is_block) {
            _ if it.shorthand => return,
            Some(body) => {
                Shape { is_minor: !it.method && it.kind == PropertyKind::Init, ..Shape::new(Kind::Method, Some(body)) }
            }
            None if self.local => return self.visit_expression(&it.value),
            None => self.data(Kind::Field, Some(&it.value)),
        };
        self.define(self.key(&it.key, it.computed), it.span, shape, |this| this.visit_expression(&it.value));
    }

    fn visit_arrow_function_expression(&mut self, it: &ArrowFunctionExpression<'a>) {
        self.locally(|this| walk::walk_arrow_function_expression(this, it));
    }

    fn visit_array_expression(&mut self, it: &ArrayExpression<'a>) {
        self.locally(|this| walk::walk_array_expression(this, it));
    }

    fn visit_static_block(&mut self, it: &StaticBlock<'a>) {
        self.locally(|this| walk::walk_static_block(this, it));
    }

    fn visit_for_statement(&mut self, it: &ForStatement<'a>) {
        self.locally(|this| walk::walk_for_statement(this, it));
    }

    fn visit_for_statement_left(&mut self, _: &ForStatementLeft<'a>) {}

    fn visit_ts_type_annotation(&mut self, _: &TSTypeAnnotation<'a>) {}

    fn visit_ts_type_parameter_declaration(&mut self, _: &TSTypeParameterDeclaration<'a>) {}

    fn visit_ts_type_parameter_instantiation(&mut self, _: &TSTypeParameterInstantiation<'a>) {}

    fn visit_ts_namespace_declaration(&mut self, it: &TSNamespaceDeclaration<'a>) {
        let mut last = it;
        let block = loop {
            match &last.body {
                TSNamespaceDeclarationBody::TSNamespaceDeclaration(inner) => last = inner,
                TSNamespaceDeclarationBody::TSModuleBlock(block) => break block,
            }
        };
        let (name, shape) =
            (self.path(it.id.span.merge(last.id.span)), Shape::new(Kind::Module, Some(inside(block.span))));
        self.define(name, it.span, shape, |this| this.visit_ts_module_block(block));
    }

    fn visit_ts_external_module_declaration(&mut self, it: &TSExternalModuleDeclaration<'a>) {
        let shape = Shape::new(Kind::Module, it.body.as_ref().map(|body| inside(body.span)));
        self.define(self.title(it.id.span), it.span, shape, |this| walk::walk_ts_external_module_declaration(this, it));
    }

    fn visit_ts_global_declaration(&mut self, it: &TSGlobalDeclaration<'a>) {
        let shape = Shape::new(Kind::Module, Some(inside(it.body.span)));
        self.define(self.title(it.global_span), it.span, shape, |this| this.visit_ts_module_block(&it.body));
    }

    fn visit_ts_interface_declaration(&mut self, it: &TSInterfaceDeclaration<'a>) {
        let shape = Shape::new(Kind::Interface, Some(inside(it.body.span)));
        self.define(self.title(it.id.span), it.span, shape, |this| this.visit_ts_interface_body(&it.body));
    }

    fn visit_ts_enum_declaration(&mut self, it: &TSEnumDeclaration<'a>) {
        let shape = Shape::new(Kind::Enum, Some(inside(it.body.span)));
        self.define(self.title(it.id.span), it.span, shape, |this| this.visit_ts_enum_body(&it.body));
    }

    fn visit_ts_enum_member(&mut self, it: &TSEnumMember<'a>) {
        let shape = self.valued(Kind::Field, it.initializer.as_ref().map(GetSpan::span));
        self.define(self.title(it.id.span()), it.span, shape, |_| {});
    }

    fn visit_ts_type_alias_declaration(&mut self, it: &TSTypeAliasDeclaration<'a>) {
        let shape = match &it.type_annotation {
            TSType::TSTypeLiteral(_) | TSType::TSMappedType(_) => {
                Shape::new(Kind::Type, Some(inside(it.type_annotation.span())))
            }
            _ => {
                // A union's span may leave out the `|` that it starts with.
                let name = it.type_parameters.as_ref().map_or(it.id.span, |parameters| parameters.span);
                self.valued(Kind::Type, self.after(name.end).and_then(|equals| self.after(equals.end)))
            }
        };
        self.define(self.title(it.id.span), it.span, shape, |this| this.visit_ts_type(&it.type_annotation));
    }

    fn visit_ts_method_signature(&mut self, it: &TSMethodSignature<'a>) {
        self.define(self.key(&it.key, it.computed), it.span, Shape::new(Kind::Method, None), |_| {});
    }

    fn visit_ts_property_signature(&mut self, it: &TSPropertySignature<'a>) {
        self.define(self.key(&it.key, it.computed), it.span, Shape::new(Kind::Field, None), |_| {});
    }
}
