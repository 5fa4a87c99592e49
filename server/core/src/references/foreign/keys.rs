//! Whether a literal's key that leads to no one member is the literal's own to name.

use crate::references::index::{Expr, ExprId, Form, Kind, Kinds, ScopeKind, UNKNOWN};
use crate::references::names::lists;
use crate::references::project::Project;
use crate::references::resolver::Resolver;
use crate::references::target::Target;
use crate::references::value::{Definition, In, Type, Value};

const FOREIGN: &str = "its literal may be for code outside the project, which looks for that key";
const DECLARED: &str =
    "it fills a member of its literal's declared type. Rename that member, with `also {}` for such keys";
/// The types that take any key, or that any key is.
const UNCONSTRAINED: &str = "any unknown object PropertyKey";

type Reasons = Vec<&'static str>;

/// Why `target`, if it is a key, can't be renamed alone.
pub fn obstacle(project: &Project, target: &Target) -> Option<&'static str> {
    let index = project.index(target.file)?;
    let own = index.uses.iter().find(|each| each.range == target.name && each.form == Form::Key)?;
    Keys(&Resolver::new(project)).of_value(In { file: target.file, id: own.expr }, &[]).first().copied()
}

/// Each method gets the `keys` that lead from its subject to the one in question, which is the last.
struct Keys<'a>(&'a Resolver<'a>);

impl Keys<'_> {
    /// Follows what a literal is `expected` to be. A callee that is unknown may be foreign.
    ///
    /// ```text
    /// Object.defineProperty(state, "size", { get() {} })
    /// ```
    fn of_value(&self, expected: In<ExprId>, keys: &[&str]) -> Reasons {
        let resolver = self.0;
        let follow = |inner: &ExprId| self.of_value(expected.with(*inner), keys);
        resolver.step(DECLARED, || match &resolver.index(expected.file).exprs[expected.id] {
            Expr::Instance(annotation) => self.of_type(expected.with(*annotation), keys),
            Expr::Unwrapped(of) | Expr::Element(of) | Expr::Index { of, .. } => follow(of),
            Expr::Union(parts) => parts.iter().flat_map(follow).collect(),
            Expr::Member { of, name, .. } if resolver.definitions(expected).is_empty() => {
                self.of_value(expected.with(*of), &[&[name.as_str()], keys].concat())
            }
            Expr::Name { .. } | Expr::Member { .. } | Expr::Binding(_) => {
                self.of_bindings(resolver.definitions(expected), keys)
            }
            Expr::Argument { callee, position } => {
                let callees = resolver.value(expected.with(*callee)).into_iter();
                callees.flat_map(|callee| self.of_parameter(callee, *position, keys)).collect()
            }
            _ => Vec::new(),
        })
    }

    fn of_parameter(&self, callee: Value, position: usize, keys: &[&str]) -> Reasons {
        let resolver = self.0;
        match callee {
            Value::Scope(callee) if resolver.functions_of(callee).is_empty() => {
                Vec::from_iter(resolver.ancestry(callee).is_open.then_some(FOREIGN))
            }
            Value::Scope(callee) => {
                resolver.parameters_at(callee, position).flat_map(|it| self.of_value(it, keys)).collect()
            }
            Value::Instance(_) => Vec::new(),
            _ => vec![FOREIGN],
        }
    }

    fn of_bindings(&self, definitions: Vec<Definition>, keys: &[&str]) -> Reasons {
        let of_one = |each: Definition| match self.0.binding(each) {
            _ if keys.is_empty() => vec![DECLARED],
            binding if self.0.index(each.file).is_annotated(binding) => {
                self.of_value(each.with(binding.values[0]), keys)
            }
            _ => Vec::new(),
        };
        definitions.into_iter().flat_map(of_one).collect()
    }

    /// A type that is not understood, such as `typeof defaults` or a conditional one, is taken to name its keys.
    fn of_type(&self, annotation: In<ExprId>, keys: &[&str]) -> Reasons {
        let (resolver, index) = (self.0, self.0.index(annotation.file));
        let follow = |inner: &ExprId| self.of_type(annotation.with(*inner), keys);
        let is_one_of = |name: ExprId, list: &str| index.last_name(name).is_some_and(|name| lists(list, name));
        resolver.step(DECLARED, || match &index.exprs[annotation.id] {
            _ if annotation.id == UNKNOWN || keys.is_empty() => Vec::new(),
            Expr::Nothing | Expr::Builtin => Vec::new(),
            Expr::Union(parts) => parts.iter().flat_map(follow).collect(),
            Expr::List(of) => follow(of),
            Expr::Index { of, arguments } => match &arguments[..] {
                [key, value] if is_one_of(*of, "Record") => match keys {
                    [_, inner @ ..] if !inner.is_empty() => self.of_type(annotation.with(*value), inner),
                    _ if is_one_of(*key, UNCONSTRAINED) => Vec::new(),
                    _ if resolver.instance(annotation.with(*key)) == [Value::Builtin] => Vec::new(),
                    _ => vec![DECLARED],
                },
                [first, ..] if is_one_of(*of, index.dialect.wrappers) || is_one_of(*of, index.dialect.containers) => {
                    follow(first)
                }
                _ => follow(of),
            },
            Expr::Scope(scope) if index.scopes[*scope].kind == ScopeKind::Type => {
                self.of_members(annotation.with(*scope), keys)
            }
            Expr::Scope(_) => Vec::new(),
            Expr::Name { name, .. } | Expr::Member { name, .. } => match resolver.definitions(annotation) {
                own if !own.is_empty() => own.into_iter().flat_map(|each| self.of_named_type(each, keys)).collect(),
                _ if lists(index.dialect.opaque, name) || lists(UNCONSTRAINED, name) => Vec::new(),
                _ => vec![FOREIGN],
            },
            _ => vec![DECLARED],
        })
    }

    fn of_named_type(&self, definition: Definition, keys: &[&str]) -> Reasons {
        let binding = self.0.binding(definition);
        let values = binding.values.iter().map(|&value| definition.with(value));
        match binding.kind {
            // An alias's parameter is given, where a function's is inferred from the literal.
            Kind::Generic if self.0.scope(definition.with(binding.scope)).kind == ScopeKind::Block => vec![DECLARED],
            Kind::Generic | Kind::Type => {
                self.0.once(definition, || values.flat_map(|value| self.of_type(value, keys)).collect())
            }
            _ => self.of_bindings(vec![definition], keys),
        }
    }

    fn of_members(&self, of: Type, keys: &[&str]) -> Reasons {
        let (members, ancestry) = (self.0.members(of, keys[0], Kinds::ALL), self.0.ancestry(of));
        match () {
            () if !members.is_empty() => self.of_bindings(members, &keys[1..]),
            () if ancestry.is_open && !ancestry.has_unknown_base => vec![FOREIGN],
            () if ancestry.is_open || keys.len() > 1 || ancestry.types.iter().any(|&each| self.is_mapped(each)) => {
                vec![DECLARED]
            }
            () => Vec::new(),
        }
    }

    /// `{ [K in keyof T]: T[K] }`
    fn is_mapped(&self, of: Type) -> bool {
        let index = self.0.index(of.file);
        let mut generics = index.bindings.iter().filter(|binding| binding.kind == Kind::Generic);
        generics.any(|binding| {
            let scope = &index.scopes[binding.scope];
            scope.kind == ScopeKind::Block && scope.parent == Some(of.id)
        })
    }
}
