//! Which module from outside the project a value, a type or a parameter comes from.
//!
//! ```text
//! router := chi.NewRouter()
//! router.Use(x)                  the parameter is from github.com/go-chi/chi
//! ```

use super::library::Library;
use crate::references::index::{Expr, ExprId, Language, ScopeKind};
use crate::references::names::lists;
use crate::references::resolver::Resolver;
use crate::references::value::{Definition, In, Meaning, Type, Value};

impl Resolver<'_> {
    /// Empty for what is the project's or unknown. A name that needs no import has an empty module.
    pub(super) fn origins(&self, expr: In<ExprId>) -> Vec<String> {
        let index = self.index(expr.file);
        let of = |id: &ExprId| self.origins(expr.with(*id));
        let is_one_of = |list: &str| index.last_name(expr.id).is_some_and(|name| lists(list, name));
        let is_collection = is_one_of(index.dialect.wrappers) || is_one_of(index.dialect.containers);
        self.step(String::new(), || match &index.exprs[expr.id] {
            Expr::Name { .. } | Expr::Member { .. } | Expr::Keyword { .. } | Expr::KeyOrName { .. }
                if let definitions @ [_, ..] = &self.definitions(expr)[..] =>
            {
                definitions.iter().flat_map(|&each| self.origins_of_binding(each)).collect()
            }
            // It may be imported by way of one of the project's modules.
            Expr::Name { .. } | Expr::Member { .. }
                if let [Meaning::Just(Value::ForeignName { module, .. })] = &self.meaning(expr)[..]
                    && !module.is_empty()
                    && !is_collection =>
            {
                vec![module.clone()]
            }
            Expr::Name { name, .. } => match &index.bound(expr.id)[..] {
                [] if Library::of(index.dialect.language).is_some_and(|library| is_one_of(library.readers)) => {
                    vec![name.clone()]
                }
                [] if is_collection || is_one_of(index.dialect.builtins) => Vec::new(),
                [] => vec![String::new()],
                imports => imports.iter().flat_map(|&id| self.origins_of_binding(expr.with(id))).collect(),
            },
            // The first name of a dotted import.
            Expr::Member { of, name, .. } if matches!(&index.exprs[*of], Expr::Import { path, .. } if path.is_empty()) => {
                Vec::from_iter((!self.is_own_module(expr)).then(|| name.clone()))
            }
            Expr::Member { of: receiver, .. } | Expr::KeyOrName { of: receiver, .. } | Expr::Keyword { callee: receiver, .. } => {
                [of(receiver), self.origins_of_inherited(expr.with(*receiver))].concat()
            }
            Expr::Import { path, .. } => Vec::from_iter((!self.is_own_module(expr)).then(|| path.clone())),
            Expr::Argument { callee, position } => self.origins_of_parameter(expr.with(*callee), *position),
            Expr::Index { arguments, .. } if is_collection || is_one_of("Union") => arguments.iter().flat_map(of).collect(),
            Expr::Call(inner)
            | Expr::Instance(inner)
            | Expr::Element(inner)
            | Expr::Unwrapped(inner)
            | Expr::List(inner)
            | Expr::Index { of: inner, .. } => of(inner),
            Expr::Union(parts) => parts.iter().flat_map(of).collect(),
            Expr::Scope(id) => match &index.scopes[*id] {
                function if function.kind == ScopeKind::Function => of(&function.returns),
                // Go's `interface{}` is `any`.
                interface if interface.is_structural && interface.names.is_empty() && interface.bases.is_empty() => {
                    vec![String::new()]
                }
                interface if interface.is_structural => self.origins_of_bases(expr.with(*id)),
                _ => Vec::new(),
            },
            _ => Vec::new(),
        })
    }

    fn is_own_module(&self, module: In<ExprId>) -> bool {
        let is_own =
            |value: &Value| matches!(value, Value::Scope(_) | Value::Package(Language::Python | Language::Go, _));
        self.value(module).iter().any(is_own)
    }

    fn origins_of_binding(&self, definition: Definition) -> Vec<String> {
        let values = &self.binding(definition).values;
        self.once(definition, || values.iter().flat_map(|&value| self.origins(definition.with(value))).collect())
    }

    fn origins_of_bases(&self, of: Type) -> Vec<String> {
        let bases = |each: Type| self.outside_bases(each).flat_map(move |base| self.origins(each.with(base.expr)));
        self.ancestry(of).types.into_iter().flat_map(bases).collect()
    }

    /// For a member that a type of the project lacks.
    fn origins_of_inherited(&self, receiver: In<ExprId>) -> Vec<String> {
        let of_one = |value| if let Value::Instance(of) = value { self.origins_of_bases(of) } else { Vec::new() };
        self.value(receiver).into_iter().flat_map(of_one).collect()
    }

    fn origins_of_parameter(&self, callee: In<ExprId>, position: usize) -> Vec<String> {
        let index = self.index(callee.file);
        let of_one = |value: Value| match value {
            Value::Scope(callee) if self.functions_of(callee).is_empty() => self.origins_of_bases(callee),
            Value::Scope(callee) => self.parameters_at(callee, position).flat_map(|it| self.origins(it)).collect(),
            // `<div {...props}>`
            Value::Builtin if index.exprs[callee.id] == Expr::Builtin => vec!["the DOM".to_owned()],
            // `isinstance(x, A)` and `len(x)` call no method that could be renamed.
            Value::ForeignName { module, name } if module.is_empty() && lists(index.dialect.opaque, &name) => {
                Vec::new()
            }
            // In `x.listen(self)`, nothing says whose `listen` is.
            _ => match self.origins(callee) {
                none if none.is_empty() && self.meaning(callee) == [Meaning::UNKNOWN] => vec![String::new()],
                modules => modules,
            },
        };
        self.value(callee).into_iter().flat_map(of_one).collect()
    }
}
