//! What an expression is, as far as annotations, constructors and `self` tell.

use std::collections::HashSet;
use std::rc::Rc;

use super::index::{Expr, ExprId, Imports, Kind, Kinds, ScopeId, ScopeKind, lists};
use super::project::{FileId, folder_of};
use super::resolver::Resolver;
use super::value::{Definition, Extensions, In, Meaning, Type, Value};

/// Python's bases that bring no members.
const MARKERS: &str = "object Generic Protocol ABC";

/// A type and all that it inherits from.
#[derive(Default)]
pub struct Ancestry {
    pub types: Vec<Type>,
    /// It has a base from outside the project, or an unknown one.
    pub is_open: bool,
    pub has_unknown_base: bool,
}

impl Resolver<'_> {
    pub(super) fn value(&self, expr: In<ExprId>) -> Vec<Value> {
        let of = |id: &ExprId| self.value(expr.with(*id));
        let mut values = self.step(Value::Unknown, || match &self.index(expr.file).exprs[expr.id] {
            Expr::Unknown | Expr::List(_) | Expr::KeyOrName { .. } => vec![Value::Unknown],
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
            Expr::Unwrapped(inner) => {
                let unwrapped = |value| if let Value::Container(elements) = value { elements } else { vec![value] };
                of(inner).into_iter().flat_map(unwrapped).collect()
            }
            Expr::Index { of: base, .. } => {
                let indexed = |value| {
                    if matches!(value, Value::Scope(_) | Value::Outside(_)) { vec![value] } else { element(value) }
                };
                of(base).into_iter().flat_map(indexed).collect()
            }
            Expr::Union(parts) => parts.iter().flat_map(of).collect(),
            Expr::Scope(scope) => vec![Value::Scope(expr.with(*scope))],
            Expr::This(scope) => self.this(expr.with(*scope)),
            Expr::OwnType(scope) => self.this(expr.with(*scope)).into_iter().map(type_of).collect(),
            Expr::Super(scope) => match self.own_type(expr.with(*scope)) {
                Some(own) => {
                    self.bases(own).into_iter().map(|base| base.map_or(Value::Unknown, Value::Instance)).collect()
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

    fn values_of(&self, meanings: Vec<Meaning>) -> Vec<Value> {
        let is_annotated = |meaning: &Meaning| match meaning {
            Meaning::Defined(definition) => self.index(definition.file).is_annotated(self.binding(*definition)),
            Meaning::Just(_) => false,
        };
        // An annotation holds for the other assignments in its scope, whatever they give.
        let scope_of = |definition: &Definition| definition.with(self.binding(*definition).scope);
        let annotated: Vec<In<ScopeId>> = meanings
            .iter()
            .filter_map(|meaning| match meaning {
                Meaning::Defined(definition) if is_annotated(meaning) => Some(scope_of(definition)),
                _ => None,
            })
            .collect();
        let of_one = |meaning: &Meaning| match meaning {
            // What a member of a foreign value holds may well be the project's.
            Meaning::Just(Value::Foreign | Value::Builtin) => vec![Value::Unknown],
            Meaning::Just(value) => vec![value.clone()],
            Meaning::Defined(definition) if annotated.contains(&scope_of(definition)) && !is_annotated(meaning) => {
                Vec::new()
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
            Value::Outside(name) if is_builtin(&name) => vec![Value::Builtin],
            Value::Outside(name) if lists(index.dialect.containers, &name) => {
                vec![Value::Container(vec![Value::Unknown])]
            }
            _ => vec![Value::Unknown],
        };
        let values = self.value(callee);
        // Rust's `Vec::new()`, and a `Cart::default()` that is derived.
        if let Expr::Member { of, name, .. } = &index.exprs[callee.id]
            && index.dialect.imports == Imports::Rust
            && lists(index.dialect.constructor, name)
            && !values.iter().any(|value| matches!(value, Value::Scope(_)))
        {
            let made = self.instance(callee.with(*of));
            if name == "default" || !made.iter().any(|value| matches!(value, Value::Instance(_))) {
                // `ManuallyDrop::new(cart)` stands for its argument, with no `<Cart>` to show it.
                return made
                    .into_iter()
                    .map(|value| if value == Value::Foreign { Value::Unknown } else { value })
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
        let functions = self.functions_of(callee).into_iter();
        let parameters = functions.filter_map(|each| Some(each.with(*self.scope(each).parameters.get(position)?)));
        or_unknown(parameters.flat_map(|parameter| self.value(parameter)).collect())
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
            Meaning::Just(Value::Outside(name)) => match name.as_str() {
                "Union" => arguments.iter().flat_map(argument).collect(),
                name if lists(dialect.wrappers, name) => first(),
                name if lists(dialect.containers, name) => vec![Value::Container(first())],
                name if lists(dialect.builtins, name) => vec![Value::Builtin],
                // A generic type from elsewhere may stand for its argument, as a smart pointer does.
                name if lists(dialect.opaque, name) || !arguments.is_empty() => vec![Value::Unknown],
                _ => vec![Value::Foreign],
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

    /// The type that a block of members belongs to.
    pub fn extended(&self, block: Type) -> Vec<Value> {
        self.scope(block).owner.map_or(vec![Value::Instance(block)], |owner| self.instance(block.with(owner)))
    }

    /// Each base, or for one that is not the project's, whether it is unknown.
    pub fn bases(&self, of: Type) -> Vec<Result<Type, bool>> {
        self.bases_with_members(of).flat_map(|base| self.base(of, base)).collect()
    }

    /// The names of its bases that are not known to be the project's.
    pub fn outside_bases(&self, of: Type) -> Vec<String> {
        let outside = self.bases_with_members(of).filter(|&base| self.base(of, base).iter().any(Result::is_err));
        outside.map(|base| self.index(of.file).last_name(base).unwrap_or("…").to_owned()).collect()
    }

    fn base(&self, of: Type, base: ExprId) -> Vec<Result<Type, bool>> {
        // A generic type from elsewhere has unknown values, but as a base it is not unknown.
        let name = if let Expr::Index { of: name, .. } = self.index(of.file).exprs[base] { name } else { base };
        let is_outside = || matches!(self.meaning(of.with(name))[..], [Meaning::Just(Value::Outside(_))]);
        let values = self.instance(of.with(base)).into_iter().map(|value| match value {
            Value::Instance(base) => Ok(base),
            value => Err(value == Value::Unknown && !is_outside()),
        });
        values.collect()
    }

    fn bases_with_members(&self, of: Type) -> impl Iterator<Item = ExprId> {
        let has_members = move |&base: &ExprId| {
            let index = self.index(of.file);
            index.dialect.imports != Imports::Python || !index.last_name(base).is_some_and(|name| lists(MARKERS, name))
        };
        self.scope(of).bases.iter().copied().filter(has_members)
    }

    pub fn ancestry(&self, of: Type) -> Ancestry {
        let (mut ancestry, mut seen) = (Ancestry { types: vec![of], ..Ancestry::default() }, HashSet::from([of]));
        let mut next = 0;
        while let Some(&each) = ancestry.types.get(next) {
            next += 1;
            for base in self.bases(each) {
                match base {
                    Ok(base) => ancestry.types.extend(seen.insert(base).then_some(base)),
                    Err(is_unknown) => {
                        (ancestry.is_open, ancestry.has_unknown_base) = (true, ancestry.has_unknown_base || is_unknown)
                    }
                }
            }
        }
        ancestry
    }

    /// The members called `name` in one block.
    pub fn own_members(&self, block: Type, name: &str, kinds: Kinds) -> Vec<Definition> {
        let index = self.index(block.file);
        let members = index.named(block.id, name, kinds).filter(|&id| index.is_member(&index.bindings[id]));
        members.map(|id| block.with(id)).collect()
    }

    /// The nearest members called `name` that a type has or inherits.
    pub fn members(&self, of: Type, name: &str, kinds: Kinds) -> Vec<Definition> {
        let (mut found, mut seen, mut next) = (Vec::new(), HashSet::from([of]), vec![of]);
        while let Some(each) = next.pop() {
            let extensions = self.extensions_of(each);
            let in_blocks = |of_a_trait: bool| {
                let blocks = extensions.iter().filter(move |&&block| self.scope(block).bases.is_empty() != of_a_trait);
                blocks.flat_map(|&block| self.own_members(block, name, kinds))
            };
            let mut own = self.own_members(each, name, kinds);
            own.extend(in_blocks(false));
            if own.is_empty() {
                own.extend(in_blocks(true));
            }
            if own.is_empty() {
                let blocks = extensions.iter().chain([&each]);
                next.extend(blocks.flat_map(|&block| self.bases(block)).flatten().filter(|&base| seen.insert(base)));
            }
            found.extend(own);
        }
        found
    }

    /// The blocks that add members to a type: those beside it, and those in files that have the name.
    pub fn extensions_of(&self, of: Type) -> Rc<Vec<Type>> {
        let beside: Vec<FileId> = match self.index(of.file).dialect.imports {
            _ if let Some(known) = self.all_extensions.borrow().get(&of) => return known.clone(),
            Imports::Rust => self.project.candidates.iter().copied().chain([of.file]).collect(),
            Imports::Go => self.modules.in_folder(folder_of(self.project.path(of.file)), ".go").collect(),
            _ => return Rc::default(),
        };
        let mentions = |file: &FileId| self.project.text(*file).contains(&self.scope(of).name);
        let in_file = |file| self.extensions_in(file).get(&of).cloned().unwrap_or_default();
        let mut blocks: Vec<Type> = beside.into_iter().filter(mentions).flat_map(in_file).collect();
        blocks.sort_unstable();
        blocks.dedup();
        self.all_extensions.borrow_mut().entry(of).or_insert(Rc::new(blocks)).clone()
    }

    fn extensions_in(&self, file: FileId) -> Rc<Extensions> {
        if let Some(known) = self.extensions.borrow().get(&file) {
            return known.clone();
        }
        // Finding an owner may lead back here.
        self.extensions.borrow_mut().insert(file, Rc::default());
        let partial = self.all_extensions.take();
        let mut found = Extensions::new();
        let scopes = self.project.index(file).map_or(&[][..], |index| &index.scopes);
        for (id, _) in scopes.iter().enumerate().filter(|(_, scope)| scope.owner.is_some()) {
            for owner in self.apart(|| self.extended(In { file, id })) {
                if let Value::Instance(owner) = owner {
                    found.entry(owner).or_default().push(In { file, id });
                }
            }
        }
        self.all_extensions.replace(partial);
        let found = Rc::new(found);
        self.extensions.borrow_mut().insert(file, found.clone());
        found
    }
}

fn element(container: Value) -> Vec<Value> {
    if let Value::Container(elements) = container { elements } else { vec![Value::Unknown] }
}

fn type_of(instance: Value) -> Value {
    match instance {
        Value::Instance(of) | Value::Scope(of) => Value::Scope(of),
        Value::Foreign | Value::Builtin | Value::Container(_) => Value::Outside(String::new()),
        _ => Value::Unknown,
    }
}

fn or_unknown(values: Vec<Value>) -> Vec<Value> {
    if values.is_empty() { vec![Value::Unknown] } else { values }
}
