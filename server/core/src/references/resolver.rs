//! What a name refers to: through scopes, imports and the members of types.

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;

use super::index::{
    Binding, BindingId, Expr, ExprId, Index, Kind, Kinds, Language, Members, Scope, ScopeId, ScopeKind, TOP,
};
use super::modules::Modules;
use super::names::lists;
use super::project::{FileId, Project};
use super::value::{Definition, Extensions, In, Meaning, Type, Value};

/// One question gets this many steps, this deep. Past either, the answer is unknown.
const STEPS: usize = 20_000;
const DEPTH: usize = 80;

pub struct Resolver<'a> {
    pub project: &'a Project<'a>,
    pub modules: Modules<'a>,
    steps: Cell<usize>,
    depth: Cell<usize>,
    /// The bindings and wildcard imports being followed, which a cycle must not enter again.
    active: RefCell<Vec<In<usize>>>,
    active_wildcards: RefCell<Vec<(In<ScopeId>, String)>>,
    /// For each file, its `impl` blocks and Go methods by the type that they extend.
    pub(super) extensions: RefCell<HashMap<FileId, Rc<Extensions>>>,
    pub(super) all_extensions: RefCell<HashMap<Type, Rc<Vec<Type>>>>,
    pub(super) files_with_impls: OnceCell<HashMap<&'a str, BTreeSet<FileId>>>,
}

impl<'a> Resolver<'a> {
    pub fn new(project: &'a Project<'a>) -> Self {
        Self {
            project,
            modules: Modules::new(project),
            steps: Cell::new(0),
            depth: Cell::new(0),
            active: RefCell::default(),
            active_wildcards: RefCell::default(),
            extensions: RefCell::default(),
            all_extensions: RefCell::default(),
            files_with_impls: OnceCell::new(),
        }
    }

    pub fn index(&self, file: FileId) -> &'a Index {
        self.project.index(file).expect("ids come only from indexed files")
    }

    pub fn binding(&self, definition: Definition) -> &'a Binding {
        &self.index(definition.file).bindings[definition.id]
    }

    /// Its name, with the `#` of a private one.
    pub fn name(&self, definition: Definition) -> &'a str {
        let (text, name) = (self.project.text(definition.file), &self.binding(definition).name);
        let is_private =
            text[..name.start].ends_with('#') && self.index(definition.file).dialect.language == Language::Ecmascript;
        &text[name.start - usize::from(is_private)..name.end]
    }

    pub fn scope(&self, scope: In<ScopeId>) -> &'a Scope {
        &self.index(scope.file).scopes[scope.id]
    }

    pub fn scope_of(&self, definition: Definition) -> In<ScopeId> {
        definition.with(self.binding(definition).scope)
    }

    /// Runs one step of a question, or gives `otherwise` if it has had its share.
    pub(super) fn step<T>(&self, otherwise: T, work: impl FnOnce() -> Vec<T>) -> Vec<T> {
        let depth = self.depth.get();
        self.steps.set(if depth == 0 { 0 } else { self.steps.get() + 1 });
        if depth > DEPTH || self.steps.get() > STEPS {
            return vec![otherwise];
        }
        self.depth.set(depth + 1);
        let done = stacker::maybe_grow(64 << 10, 1 << 20, work);
        self.depth.set(depth);
        done
    }

    /// Runs `work` as a question of its own, whose answer may be kept.
    pub(super) fn apart<T>(&self, work: impl FnOnce() -> T) -> T {
        let before = (self.steps.get(), self.depth.replace(0), self.active.take(), self.active_wildcards.take());
        let done = work();
        self.steps.set(before.0);
        self.depth.set(before.1);
        self.active.replace(before.2);
        self.active_wildcards.replace(before.3);
        done
    }

    /// Runs `work` unless it is already running for this binding, as in `x = x.next`.
    pub(super) fn once<T>(&self, definition: Definition, work: impl FnOnce() -> Vec<T>) -> Vec<T> {
        if self.active.borrow().contains(&definition) {
            return Vec::new();
        }
        self.active.borrow_mut().push(definition);
        let done = work();
        self.active.borrow_mut().pop();
        done
    }

    /// All that a name, a member or a keyword may refer to.
    pub fn meaning(&self, expr: In<ExprId>) -> Vec<Meaning> {
        self.meaning_as(expr, Kinds::ALL)
    }

    /// Those of its meanings that the project defines.
    pub fn definitions(&self, expr: In<ExprId>) -> Vec<Definition> {
        Meaning::definitions(self.meaning(expr)).collect()
    }

    fn meaning_as(&self, expr: In<ExprId>, wanted: Kinds) -> Vec<Meaning> {
        self.step(Meaning::UNKNOWN, || match &self.index(expr.file).exprs[expr.id] {
            Expr::Binding(id) => self.followed(expr.with(*id), wanted),
            Expr::Name { name, scope, at, kinds } => self.lexical(expr.with(*scope), name, *at, kinds.and(wanted)),
            Expr::Member { of, name, kinds } => {
                self.member_of_any(&self.value(expr.with(*of)), name, kinds.and(wanted))
            }
            Expr::Keyword { callee, name, beside } => self.keyword(expr.with(*callee), name, expr.with(*beside)),
            Expr::KeyOrName { of, name } => {
                let (literal, key) = (self.value(expr.with(*of)), self.index(expr.file).last_name(*name));
                let as_field = self.member_of_any(&literal, key.unwrap_or_default(), Kinds::named("field"));
                match (&literal[..], &as_field[..]) {
                    ([Value::Container(_) | Value::Builtin], _) => self.meaning(expr.with(*name)),
                    (_, [Meaning::Defined(_)]) => as_field,
                    _ => [as_field, self.meaning(expr.with(*name))].concat(),
                }
            }
            Expr::Union(parts) if parts.len() == 1 => self.meaning_as(expr.with(parts[0]), wanted),
            _ => self.value(expr).into_iter().map(Meaning::Just).collect(),
        })
    }

    /// The binding, or what it imports.
    fn followed(&self, definition: Definition, kinds: Kinds) -> Vec<Meaning> {
        match self.binding(definition) {
            Binding { kind: Kind::Import, values, .. } => {
                self.once(definition, || self.meaning_as(definition.with(values[0]), kinds))
            }
            _ => vec![Meaning::Defined(definition)],
        }
    }

    /// A bare name: in each scope from the inside out, its own names, then inherited ones, its package's and wildcards.
    fn lexical(&self, from: In<ScopeId>, name: &str, at: usize, kinds: Kinds) -> Vec<Meaning> {
        let index = self.index(from.file);
        let dialect = &index.dialect;
        let mut is_open = false;
        for id in index.outwards(from.id) {
            let visible = index.visible(id, from.id, name, at, kinds);
            let mut found: Vec<Meaning> =
                visible.into_iter().flat_map(|id| self.followed(from.with(id), kinds)).collect();
            let kind = index.scopes[id].kind;
            if found.is_empty() && kind == ScopeKind::Type && dialect.members == Members::Everywhere {
                found.extend(self.members(from.with(id), name, kinds).into_iter().map(Meaning::Defined));
            }
            if found.is_empty() && id == TOP && matches!(dialect.language, Language::Go | Language::Java) {
                found = self.in_own_package(from.file, name, kinds);
            }
            if found.is_empty() && id == TOP {
                found.extend(self.imported_package(from.file, name).map(Meaning::Just));
            }
            if found.is_empty() {
                found = self.through_wildcards(from.with(id), name, kinds, &mut is_open);
            }
            if !found.is_empty() {
                return found;
            }
            // A Rust module does not see the names of the one round it, but it does see its macros.
            if kind == ScopeKind::Module && dialect.language == Language::Rust && !kinds.has(Kind::Macro) {
                break;
            }
        }
        let is_listed = [dialect.builtins, dialect.containers, dialect.wrappers, dialect.opaque]
            .iter()
            .any(|list| lists(list, name));
        let value = match dialect.language {
            _ if is_listed => Value::foreign("", name),
            Language::Rust if kinds.has(Kind::Module) && name.starts_with(char::is_lowercase) => {
                self.modules.rust_crate(from.file, name)
            }
            Language::Java if !is_open && !kinds.has(Kind::Method) => {
                self.modules.child(Language::Java, "", name).unwrap_or(Value::Unknown)
            }
            _ => Value::Unknown,
        };
        vec![Meaning::Just(value)]
    }

    /// One of the project's Go packages that is not named after its folder: `v1` in `api/v1`, or `yaml` in `go-yaml`.
    fn imported_package(&self, file: FileId, name: &str) -> Option<Value> {
        let is_named = |value: &Value| {
            let Value::Package(language, folder) = value else { return false };
            let mut files = self.modules.files_of(*language, folder, &format!("package {name}")).into_iter();
            files.any(|file| self.project.index(file).is_some_and(|index| index.package == name))
        };
        self.index(file).unnamed_imports.iter().flat_map(|&id| self.value(In { file, id })).find(is_named)
    }

    /// The top-level definitions of `name` in the package of `file`, its own included.
    pub fn in_own_package(&self, file: FileId, name: &str, kinds: Kinds) -> Vec<Meaning> {
        let index = self.index(file);
        let Some(Value::Package(language, package)) = self.modules.package_of(file, index) else { return Vec::new() };
        let mut files = self.modules.files_of(language, &package, name);
        files.retain(|&other| self.project.index(other).is_some_and(|other| other.package == index.package));
        files.into_iter().flat_map(|file| self.in_module(In { file, id: TOP }, name, kinds, &mut false)).collect()
    }

    /// `is_open` is set if the name may come from a module that is not known.
    fn through_wildcards(&self, scope: In<ScopeId>, name: &str, kinds: Kinds, is_open: &mut bool) -> Vec<Meaning> {
        let (wildcards, key) = (&self.scope(scope).wildcards, (scope, name.to_owned()));
        if wildcards.is_empty() || self.active_wildcards.borrow().contains(&key) {
            return Vec::new();
        }
        self.active_wildcards.borrow_mut().push(key);
        let mut found = Vec::new();
        for &wildcard in wildcards {
            // A wildcard's own path seldom comes from another, and trying each for each would take factorial time.
            let head = self.head_of(scope.with(wildcard)).map(|head| (scope, head.to_owned()));
            let guarded = self.active_wildcards.borrow().len();
            self.active_wildcards.borrow_mut().extend(head.filter(|_| wildcards.len() > 3));
            let modules = self.value(scope.with(wildcard));
            self.active_wildcards.borrow_mut().truncate(guarded);
            for module in modules {
                *is_open |= module == Value::Unknown;
                found.extend(self.defined_in(&module, name, kinds, is_open));
            }
        }
        self.active_wildcards.borrow_mut().pop();
        found.dedup();
        found
    }

    /// The `a` of `a::b::c`.
    fn head_of(&self, mut path: In<ExprId>) -> Option<&'a str> {
        loop {
            match &self.index(path.file).exprs[path.id] {
                Expr::Member { of, .. } => path.id = *of,
                Expr::Name { name, .. } => return Some(name),
                _ => return None,
            }
        }
    }

    fn in_module(&self, module: In<ScopeId>, name: &str, kinds: Kinds, is_open: &mut bool) -> Vec<Meaning> {
        let index = self.index(module.file);
        let mut own: Vec<BindingId> =
            index.named(module.id, name, kinds).filter(|&id| !index.bindings[id].is_private).collect();
        if matches!(index.dialect.language, Language::Go | Language::Java) {
            own.retain(|&id| index.bindings[id].kind != Kind::Import);
            return own.into_iter().map(|id| Meaning::Defined(module.with(id))).collect();
        }
        if own.iter().any(|&id| index.bindings[id].is_export) {
            own.retain(|&id| index.bindings[id].is_export);
        }
        let found: Vec<Meaning> = own.into_iter().flat_map(|id| self.followed(module.with(id), kinds)).collect();
        if found.is_empty() {
            self.step(Meaning::UNKNOWN, || self.through_wildcards(module, name, kinds, is_open))
        } else {
            found
        }
    }

    /// What the project defines as `name` in a module or a type.
    fn defined_in(&self, value: &Value, name: &str, kinds: Kinds, is_open: &mut bool) -> Vec<Meaning> {
        match value {
            Value::Scope(scope) if self.scope(*scope).kind == ScopeKind::Module => {
                self.in_module(*scope, name, kinds, is_open)
            }
            Value::Scope(of) | Value::Instance(of) if self.scope(*of).kind == ScopeKind::Type => {
                self.members(*of, name, kinds).into_iter().map(Meaning::Defined).collect()
            }
            Value::Package(language, package) => {
                let mut files = self.modules.files_of(*language, package, name);
                files.retain(|&file| self.project.index(file).is_some_and(|index| !index.package.ends_with("_test")));
                files.into_iter().flat_map(|file| self.in_module(In { file, id: TOP }, name, kinds, is_open)).collect()
            }
            _ => Vec::new(),
        }
    }

    /// Of several types, those that lack the member were ruled out by the code, if another has it.
    ///
    /// ```text
    /// def area(shape: Circle | Square): shape.radius        Circle's alone
    /// ```
    pub(super) fn member_of_any(&self, values: &[Value], name: &str, kinds: Kinds) -> Vec<Meaning> {
        let (mut found, mut is_of_another_kind) = (Vec::new(), false);
        for value in values {
            let defined = self.defined_in(value, name, kinds, &mut false);
            if !defined.is_empty() {
                found.extend(defined);
                continue;
            }
            found.extend(match value {
                Value::ForeignName { module, .. } => Some(Meaning::Just(Value::foreign(module, name))),
                Value::ForeignInstance => Some(Meaning::Just(Value::ForeignInstance)),
                Value::Builtin | Value::Container(_) => Some(Meaning::Just(Value::Builtin)),
                Value::PythonPath(file) => Some(Meaning::Just(self.modules.python_top(*file, name))),
                Value::Package(Language::Java, _) if kinds == Kinds::named("method") => Some(Meaning::UNKNOWN),
                Value::Package(language, package) => {
                    Some(self.modules.child(*language, package, name).map_or(Meaning::UNKNOWN, Meaning::Just))
                }
                Value::Scope(scope) if name == "super" => {
                    Some(Meaning::Just(self.modules.import(*scope, self.index(scope.file), name)))
                }
                Value::Scope(scope) if self.scope(*scope).kind == ScopeKind::Module => {
                    is_of_another_kind = self.scope(*scope).names.contains_key(name) && kinds != Kinds::ALL;
                    (!is_of_another_kind).then_some(Meaning::UNKNOWN)
                }
                Value::Instance(of) => self.ancestry(*of).is_open.then_some(Meaning::UNKNOWN),
                _ => Some(Meaning::UNKNOWN),
            });
        }
        if found.is_empty() && !is_of_another_kind { vec![Meaning::UNKNOWN] } else { found }
    }

    /// What `callee(name=…)` sets. A foreign callee may pass it on to a function `beside` it: `to_thread(work, n=1)`.
    fn keyword(&self, callee: In<ExprId>, name: &str, beside: In<ExprId>) -> Vec<Meaning> {
        let in_callee = |callee: Value| match callee {
            Value::ForeignName { .. } => {
                let passed_on = self.value(beside).into_iter().flat_map(|each| self.set_by_keyword(each, name));
                passed_on.chain([Meaning::Just(Value::ForeignInstance)]).collect()
            }
            own => Some(self.set_by_keyword(own, name)).filter(|it| !it.is_empty()).unwrap_or(vec![Meaning::UNKNOWN]),
        };
        let found: Vec<Meaning> = self.value(callee).into_iter().flat_map(in_callee).collect();
        if found.is_empty() { vec![Meaning::UNKNOWN] } else { found }
    }

    /// A function's parameter, or the field, for a class with no constructor of its own.
    fn set_by_keyword(&self, callee: Value, name: &str) -> Vec<Meaning> {
        let Value::Scope(scope) = callee else { return Vec::new() };
        let functions = self.functions_of(scope);
        let parameters = functions.iter().flat_map(|function| {
            let named = self.index(function.file).named(function.id, name, Kinds::named("parameter"));
            named.map(|id| function.with(id))
        });
        let found: Vec<Definition> = match self.scope(scope).kind {
            ScopeKind::Type if functions.is_empty() => self.members(scope, name, Kinds::ALL),
            _ => parameters.collect(),
        };
        found.into_iter().map(Meaning::Defined).collect()
    }
}
