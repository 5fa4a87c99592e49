//! What an expression is, as far as annotations, constructors and `self` tell.

use super::index::{Expr, ExprId, Kind, Kinds, Language, ScopeId, ScopeKind};
use super::names::lists;
use super::resolver::Resolver;
use super::value::{In, Meaning, Type, Value};

impl Resolver<'_> {
    pub(super) fn value(&self, expr: In<ExprId>) -> Vec<Value> {
        let of = |id: &ExprId| self.value(expr.with(*id));
        let mut values = self.step(Value::Unknown, || match &self.index(expr.file).exprs[expr.id] {
            Expr::Unknown | Expr::List(_) => vec![Value::Unknown],
            Expr::Nothing => Vec::new(),
            Expr::Builtin => vec![Value::Builtin],
            Expr::Name { .. } | Expr::Member { .. } | Expr::Keyword { .. } | Expr::Binding(_) => {
                self.values_of(self.meaning(expr))
            }
            Expr::Call(callee) => self.call(expr.with(*callee)),
            Expr::ContainerCall { of: container, gives_element, call } => match of(container) {
                values if values.is_empty() || !values.iter().all(|value| matches!(value, Value::Container(_))) => {
                    of(call)
                }
                values if *gives_element => values.into_iter().flat_map(element).collect(),
                values => values,
            },
            Expr::Argument { callee, position } => {
                of(callee).into_iter().flat_map(|callee| self.parameter(callee, *position)).collect()
            }
            Expr::Instance(annotation) => self.instance(expr.with(*annotation)),
            Expr::Element(container) => of(container).into_iter().flat_map(element).collect(),
            // Under a key, a Go literal may leave out its type only if it is an element.
            Expr::Unwrapped(inner) | Expr::KeyOrName { of: inner, .. } => {
                let unwrapped = |value| if let Value::Container(elements) = value { elements } else { vec![value] };
                of(inner).into_iter().flat_map(unwrapped).collect()
            }
            Expr::Index { of: base, .. } => {
                let indexed = |value| {
                    if matches!(value, Value::Scope(_) | Value::ForeignName { .. }) {
                        vec![value]
                    } else {
                        element(value)
                    }
                };
                of(base).into_iter().flat_map(indexed).collect()
            }
            Expr::Union(parts) => parts.iter().flat_map(of).collect(),
            Expr::Scope(scope) => vec![Value::Scope(expr.with(*scope))],
            Expr::This(scope) => self.this(expr.with(*scope)),
            Expr::OwnType(scope) => self.this(expr.with(*scope)).into_iter().map(type_of).collect(),
            Expr::Super(scope) => match self.own_type(expr.with(*scope)) {
                Some(own) => {
                    self.bases(own).into_iter().map(|base| base.own().map_or(Value::Unknown, Value::Instance)).collect()
                }
                None => vec![Value::Unknown],
            },
            Expr::Import { path, scope } => vec![self.modules.import(expr.with(*scope), self.index(expr.file), path)],
        });
        let mut distinct = Vec::new();
        values.retain(|value| {
            !distinct.contains(value) && {
                distinct.push(value.clone());
                true
            }
        });
        values
    }

    /// An annotation holds for the other assignments in its scope, unless they show a parameter to get another type.
    ///
    /// ```text
    /// cart: Cart                   a Cart,
    /// cart = load()                whatever this gives
    /// ```
    pub(super) fn values_of(&self, meanings: Vec<Meaning>) -> Vec<Value> {
        let is_annotated = |meaning: &Meaning| match meaning {
            Meaning::Defined(definition) => self.index(definition.file).is_annotated(self.binding(*definition)),
            Meaning::Just(_) => false,
        };
        let annotated: Vec<In<ScopeId>> = meanings
            .iter()
            .filter_map(|meaning| match meaning {
                Meaning::Defined(definition) if is_annotated(meaning) => Some(self.scope_of(*definition)),
                _ => None,
            })
            .collect();
        let is_parameter =
            |meaning: &Meaning| matches!(meaning, Meaning::Defined(it) if self.binding(*it).kind == Kind::Parameter);
        let has_parameter = meanings.iter().any(is_parameter);
        let of_one = |meaning: &Meaning| match meaning {
            // What a member of a foreign value holds may well be the project's.
            Meaning::Just(Value::ForeignInstance | Value::Builtin) => vec![Value::Unknown],
            Meaning::Just(value) => vec![value.clone()],
            Meaning::Defined(definition)
                if annotated.contains(&self.scope_of(*definition)) && !is_annotated(meaning) =>
            {
                let mut values = if has_parameter { self.values_of(vec![meaning.clone()]) } else { Vec::new() };
                values.retain(|value| matches!(value, Value::Instance(_) | Value::Builtin));
                values
            }
            Meaning::Defined(definition) => self.once(*definition, || {
                let binding = self.binding(*definition);
                let values = binding.values.iter().map(|&value| definition.with(value));
                match binding.kind {
                    Kind::Type | Kind::Generic => values.flat_map(|value| self.instance(value)).map(type_of).collect(),
                    _ => values.flat_map(|value| self.value(value)).collect(),
                }
            }),
        };
        meanings.iter().flat_map(of_one).collect()
    }

    fn call(&self, callee: In<ExprId>) -> Vec<Value> {
        let index = self.index(callee.file);
        let is_builtin = |name: &str| lists(index.dialect.builtins, name) && index.dialect.has("builtins-construct");
        let result = |value: Value| match value {
            Value::Scope(scope) if self.scope(scope).kind == ScopeKind::Type => vec![Value::Instance(scope)],
            Value::Scope(scope) => self.value(scope.with(self.scope(scope).returns)),
            Value::ForeignName { name, .. } if is_builtin(&name) => vec![Value::Builtin],
            Value::ForeignName { name, .. } if lists(index.dialect.containers, &name) => {
                vec![Value::Container(vec![Value::Unknown])]
            }
            _ => vec![Value::Unknown],
        };
        let values = self.value(callee);
        // Rust's `Vec::new()`, and a `Cart::default()` that is derived.
        if let Expr::Member { of, name, .. } = &index.exprs[callee.id]
            && index.dialect.language == Language::Rust
            && lists(index.dialect.constructor, name)
            && !values.iter().any(|value| matches!(value, Value::Scope(_)))
        {
            let made = self.instance(callee.with(*of));
            if name == "default" || !made.iter().any(|value| matches!(value, Value::Instance(_))) {
                // `ManuallyDrop::new(cart)` stands for its argument, with no `<Cart>` to show it.
                return made
                    .into_iter()
                    .map(|value| if value == Value::ForeignInstance { Value::Unknown } else { value })
                    .collect();
            }
        }
        values.into_iter().flat_map(result).collect()
    }

    /// A function itself, or the constructors of a class.
    pub(super) fn functions_of(&self, callee: In<ScopeId>) -> Vec<In<ScopeId>> {
        if self.scope(callee).kind != ScopeKind::Type {
            return vec![callee];
        }
        let constructors = self.members(callee, self.index(callee.file).dialect.constructor, Kinds::ALL);
        let values = self.values_of(constructors.into_iter().map(Meaning::Defined).collect());
        values
            .into_iter()
            .filter_map(|value| if let Value::Scope(scope) = value { Some(scope) } else { None })
            .collect()
    }

    fn parameter(&self, callee: Value, position: usize) -> Vec<Value> {
        let Value::Scope(callee) = callee else {
            return vec![if callee == Value::Builtin { callee } else { Value::Unknown }];
        };
        or_unknown(self.parameters_at(callee, position).flat_map(|parameter| self.value(parameter)).collect())
    }

    /// The declared type of the parameter that takes the argument at `position`, in each function that `callee` is.
    pub(super) fn parameters_at(&self, callee: In<ScopeId>, position: usize) -> impl Iterator<Item = In<ExprId>> {
        self.functions_of(callee).into_iter().filter_map(move |function| {
            let (index, scope) = (self.index(function.file), self.scope(function));
            if index.dialect.language == Language::Ecmascript {
                return scope.parameters.get(position).map(|&parameter| function.with(parameter));
            }
            let owner = scope.parent.and_then(|parent| index.scopes[parent].owner);
            let is_receiver = |&value: &ExprId| match index.exprs[value] {
                Expr::Instance(annotation) => Some(annotation) == owner,
                ref value => matches!(value, Expr::This(_) | Expr::OwnType(_)),
            };
            let own = index.bindings.iter().filter(|it| it.scope == function.id && it.kind == Kind::Parameter);
            // The last parameter takes any arguments that are left over.
            let values = own.map(|binding| binding.values[0]).filter(|value| !is_receiver(value));
            values.take(position + 1).last().map(|value| function.with(value))
        })
    }

    /// The values of a type.
    pub(super) fn instance(&self, annotation: In<ExprId>) -> Vec<Value> {
        let of = |id: &ExprId| self.instance(annotation.with(*id));
        self.step(Value::Unknown, || match &self.index(annotation.file).exprs[annotation.id] {
            Expr::Nothing => Vec::new(),
            Expr::Builtin => vec![Value::Builtin],
            Expr::Name { .. } | Expr::Member { .. } => self.named_type(annotation, &[]),
            Expr::Index { of, arguments } => self.named_type(annotation.with(*of), arguments),
            Expr::List(element) => vec![Value::Container(or_unknown(of(element)))],
            Expr::Union(parts) => parts.iter().flat_map(of).collect(),
            Expr::Scope(scope) if self.scope(annotation.with(*scope)).kind == ScopeKind::Type => {
                vec![Value::Instance(annotation.with(*scope))]
            }
            Expr::Scope(function) => vec![Value::Scope(annotation.with(*function))],
            Expr::This(scope) | Expr::OwnType(scope) => self.this(annotation.with(*scope)),
            _ => vec![Value::Unknown],
        })
    }

    /// ```text
    /// Optional[Cart]    Box<Cart>       a wrapper: a Cart
    /// list[Cart]        Vec<Cart>       a container of them
    /// Any               Lazy<Cart>      unknown
    /// ```
    fn named_type(&self, name: In<ExprId>, arguments: &[ExprId]) -> Vec<Value> {
        let index = self.index(name.file);
        let dialect = &index.dialect;
        let argument = |id: &ExprId| self.instance(name.with(*id));
        let first = || or_unknown(arguments.iter().map(argument).find(|values| !values.is_empty()).unwrap_or_default());
        let of_one = |meaning: Meaning| match meaning {
            Meaning::Defined(definition) => {
                let values = &self.binding(definition).values;
                let aliased = || values.iter().flat_map(|&value| self.instance(definition.with(value))).collect();
                match &or_unknown(self.once(definition, aliased))[..] {
                    // `type Result<T> = std::result::Result<T, Error>`
                    [Value::Container(_)]
                        if index.last_name(name.id).is_some_and(|name| lists(dialect.containers, name)) =>
                    {
                        vec![Value::Container(first())]
                    }
                    values => values.to_vec(),
                }
            }
            Meaning::Just(Value::ForeignName { name, .. }) => match name.as_str() {
                "Union" => arguments.iter().flat_map(argument).collect(),
                name if lists(dialect.wrappers, name) => first(),
                name if lists(dialect.containers, name) => vec![Value::Container(first())],
                name if lists(dialect.builtins, name) => vec![Value::Builtin],
                // A generic type from elsewhere may stand for its argument, as a smart pointer does.
                name if lists(dialect.opaque, name) || !arguments.is_empty() => vec![Value::Unknown],
                _ => vec![Value::ForeignInstance],
            },
            Meaning::Just(_) => vec![Value::Unknown],
        };
        or_unknown(self.meaning(name).into_iter().flat_map(of_one).collect())
    }

    fn own_type(&self, scope: In<ScopeId>) -> Option<Type> {
        self.index(scope.file).own_type(scope.id).map(|id| scope.with(id))
    }

    fn this(&self, scope: In<ScopeId>) -> Vec<Value> {
        self.own_type(scope).map_or(vec![Value::Unknown], |own| self.extended(own))
    }
}

fn element(container: Value) -> Vec<Value> {
    if let Value::Container(elements) = container { elements } else { vec![Value::Unknown] }
}

fn type_of(instance: Value) -> Value {
    match instance {
        Value::Instance(of) | Value::Scope(of) => Value::Scope(of),
        Value::ForeignInstance | Value::Builtin | Value::Container(_) => Value::foreign("", ""),
        _ => Value::Unknown,
    }
}

fn or_unknown(values: Vec<Value>) -> Vec<Value> {
    if values.is_empty() { vec![Value::Unknown] } else { values }
}
