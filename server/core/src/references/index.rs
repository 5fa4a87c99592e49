//! One file's scopes, definitions and expressions, as its `scopes.scm` describes them.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use rustc_hash::{FxHashMap, FxHashSet};

use super::names::lists;

pub type ExprId = usize;
pub type ScopeId = usize;
pub type BindingId = usize;

pub const UNKNOWN: ExprId = 0;
pub const NOTHING: ExprId = 1;
/// The scope of the whole file.
pub const TOP: ScopeId = 0;

/// Made for one name, and as a rule of only a part of the file.
#[derive(Debug)]
pub struct Index {
    pub dialect: Dialect,
    /// What a `package` clause says.
    pub package: String,
    /// Go's imports with no alias, which go by the name in their own package clause.
    pub unnamed_imports: Vec<ExprId>,
    pub scopes: Vec<Scope>,
    pub bindings: Vec<Binding>,
    pub exprs: Vec<Expr>,
    /// The identifiers of that name, in order.
    pub uses: Vec<Use>,
    /// Empty unless it is of the whole file.
    pub passed: Vec<Passed>,
    pub lacking: Lacking,
}

/// What the index of a slice may lack.
#[derive(Debug, Default)]
pub struct Lacking {
    /// The names that what was left out may define.
    pub names: FxHashSet<String>,
    /// The slice is empty, so any name may be lacking.
    pub is_all: bool,
    /// Those of them that have been looked up.
    pub missed: Mutex<BTreeSet<String>>,
}

impl Lacking {
    /// Stands for all the members of a file's classes.
    pub const MEMBERS: &str = "*";

    /// Stands for a file's types that have this base.
    pub fn subtypes(base: &str) -> String {
        format!(":{base}")
    }

    pub fn look_up(&self, name: &str) {
        let name = name.trim_start_matches('#');
        if self.is_all || self.names.contains(name) {
            self.missed.lock().unwrap_or_else(PoisonError::into_inner).insert(name.to_owned());
        }
    }
}

/// A value that is an argument, a result, or the right side of an assignment.
#[derive(Debug)]
pub struct Passed {
    pub range: Range<usize>,
    pub value: ExprId,
    /// What is expected there.
    pub to: ExprId,
}

#[derive(Debug)]
pub struct Base {
    pub range: Range<usize>,
    pub expr: ExprId,
}

/// The settings of a query's `@file` pattern. `docs/rename.md` describes them.
#[derive(Debug, Clone, Copy)]
pub struct Dialect {
    pub language: Language,
    pub members: Members,
    pub constructor: &'static str,
    /// This and the rest are words with spaces between them.
    pub flags: &'static str,
    pub builtins: &'static str,
    pub builtin_members: &'static str,
    pub containers: &'static str,
    pub wrappers: &'static str,
    pub opaque: &'static str,
    pub hooks: &'static str,
    pub lookups: &'static str,
    /// What a member of an unknown value may be.
    pub reachable: Kinds,
}

/// Whose rules hold where a query can't say them, such as those that lead from an import to a file.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Language {
    Python,
    Ecmascript,
    Rust,
    Go,
    Java,
}

/// Where a type's members are known by their bare names.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Members {
    Nowhere,
    /// Further down the type's own body, but not in its methods.
    Body,
    /// In all of the type and its subtypes.
    Everywhere,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum ScopeKind {
    #[default]
    Block,
    Function,
    Type,
    Module,
}

#[derive(Debug, Default)]
pub struct Scope {
    pub kind: ScopeKind,
    pub parent: Option<ScopeId>,
    pub range: Range<usize>,
    pub name: String,
    pub names: FxHashMap<String, Vec<BindingId>>,
    /// Modules whose names are all imported.
    pub wildcards: Vec<ExprId>,
    /// Names that `global` or `nonlocal` leave to a scope further out.
    pub borrowed: Vec<String>,
    pub bases: Vec<Base>,
    /// The type that this only adds members to, as Rust's `impl` does.
    pub owner: Option<ExprId>,
    pub returns: ExprId,
    pub parameters: Vec<ExprId>,
    /// Any type with the same members fits this one.
    pub is_structural: bool,
    pub is_trait: bool,
    /// A function whose `this` is not that of the class round it.
    pub rebinds_this: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Variable,
    Parameter,
    Constant,
    Field,
    Function,
    Method,
    Type,
    Generic,
    Module,
    Macro,
    Import,
}

/// What a name may be where it stands: Rust's `x.len` is a field, and `x.len()` a method.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Kinds(u16);

#[derive(Debug, Clone)]
pub struct Binding {
    pub name: Range<usize>,
    pub scope: ScopeId,
    pub kind: Kind,
    /// All that it is given. For a type, these are types.
    pub values: Vec<ExprId>,
    /// Where its declaration ends.
    pub end: usize,
    /// It is known only after its declaration, and hides earlier ones of its scope.
    pub is_ordered: bool,
    /// Only other files see it: the `b` of `export { a as b }`.
    pub is_export: bool,
    pub is_optional: bool,
    /// Other files don't see it: a private member, or what a JavaScript module only imports.
    pub is_private: bool,
    /// Subtypes don't have it, as with what is private in Java.
    pub is_uninherited: bool,
    /// It only has a type, so in a class's body the name still means what it did: `date: date`.
    pub is_only_declared: bool,
    /// The language looks for it by its name.
    pub is_hook: bool,
    /// It is declared to override something.
    pub overrides: bool,
    /// A framework passes it to parameters of its name, as pytest does a fixture.
    pub is_injected: bool,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Expr {
    Unknown,
    /// `None`, `null`, and names that no definition has, such as labels.
    Nothing,
    /// A literal or a primitive type.
    Builtin,
    Name {
        name: String,
        scope: ScopeId,
        at: usize,
        kinds: Kinds,
    },
    Member {
        of: ExprId,
        name: String,
        kinds: Kinds,
    },
    Keyword {
        callee: ExprId,
        name: String,
        /// The call's other arguments, to one of which the callee may pass it on.
        beside: ExprId,
    },
    /// A member of `of`, or else a name: the key of a Go literal, Java's `case RED`, or the `id` of `info!(id = 1)`.
    KeyOrName {
        of: ExprId,
        name: ExprId,
    },
    Binding(BindingId),
    Call(ExprId),
    /// A call such as `of.unwrap()`: if `of` is a container, it gives that or its element.
    ContainerCall {
        of: ExprId,
        gives_element: bool,
        call: ExprId,
    },
    /// What `callee` expects at that position.
    Argument {
        callee: ExprId,
        position: usize,
    },
    /// A value of that type.
    Instance(ExprId),
    Element(ExprId),
    /// The element of a container, or else the value itself.
    Unwrapped(ExprId),
    /// The type of an array.
    List(ExprId),
    /// `of[arguments]` or `of<arguments>`.
    Index {
        of: ExprId,
        arguments: Vec<ExprId>,
    },
    Union(Vec<ExprId>),
    Scope(ScopeId),
    This(ScopeId),
    OwnType(ScopeId),
    Super(ScopeId),
    Import {
        path: String,
        scope: ScopeId,
    },
}

#[derive(Debug, Clone)]
pub struct Use {
    pub range: Range<usize>,
    pub expr: ExprId,
    pub form: Form,
    /// For `{ name }`: where the entry starts, and what the name means as a key.
    pub shorthand: Option<(usize, ExprId)>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Definition,
    Name,
    Member,
    /// In a literal or a pattern.
    Key,
    Keyword,
    /// In the path of an import.
    Path,
    /// A bare name in tokens that don't parse as code, or that is a whole argument of a macro.
    Token,
}

impl Kind {
    const NAMES: [(&str, Self); 11] = [
        ("variable", Self::Variable),
        ("parameter", Self::Parameter),
        ("constant", Self::Constant),
        ("field", Self::Field),
        ("function", Self::Function),
        ("method", Self::Method),
        ("type", Self::Type),
        ("generic", Self::Generic),
        ("module", Self::Module),
        ("macro", Self::Macro),
        ("import", Self::Import),
    ];

    pub fn named(word: &str) -> Self {
        Self::NAMES.iter().find(|(name, _)| *name == word).expect("queries name only known kinds").1
    }
}

impl Kinds {
    pub const ALL: Self = Self(u16::MAX);

    pub fn named(words: &str) -> Self {
        Self(words.split(' ').fold(0, |all, word| all | 1 << Kind::named(word) as u16))
    }

    pub fn has(self, kind: Kind) -> bool {
        self.0 & 1 << kind as u16 != 0
    }

    pub fn and(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl Dialect {
    pub fn has(&self, flag: &str) -> bool {
        lists(self.flags, flag)
    }
}

impl Index {
    /// `scope` and those round it, from the inside out.
    pub fn outwards(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> {
        std::iter::successors(Some(scope), |&scope| self.scopes[scope].parent)
    }

    pub fn enclosing(&self, scope: ScopeId, kind: ScopeKind) -> Option<ScopeId> {
        self.outwards(scope).find(|&scope| self.scopes[scope].kind == kind)
    }

    /// The class whose instance `this` is in `scope`.
    pub fn own_type(&self, scope: ScopeId) -> Option<ScopeId> {
        let mut scopes = self.outwards(scope).take_while(|&scope| !self.scopes[scope].rebinds_this);
        scopes.find(|&scope| self.scopes[scope].kind == ScopeKind::Type)
    }

    /// The bindings of `name` in one scope that may be one of `kinds`.
    pub fn named(&self, scope: ScopeId, name: &str, kinds: Kinds) -> impl Iterator<Item = BindingId> {
        self.lacking.look_up(name);
        let all = self.scopes[scope].names.get(name).into_iter().flatten().copied();
        all.filter(move |&id| match self.bindings[id].kind {
            Kind::Import => true,
            // A Java record's component is also its field and its accessor.
            Kind::Parameter if self.scopes[scope].kind == ScopeKind::Type => {
                kinds.has(Kind::Parameter) || kinds.has(Kind::Method)
            }
            kind => kinds.has(kind),
        })
    }

    /// The bindings of `scope` that a bare name at offset `at` of the scope `from` can mean.
    pub fn visible(&self, scope: ScopeId, from: ScopeId, name: &str, at: usize, kinds: Kinds) -> Vec<BindingId> {
        let is_type = self.scopes[scope].kind == ScopeKind::Type;
        let is_known = |binding: &Binding| match self.dialect.members {
            _ if binding.is_export => false,
            _ if !is_type || binding.kind == Kind::Generic => !binding.is_ordered || binding.end <= at,
            // A TypeScript enum's members know each other.
            Members::Nowhere => binding.kind == Kind::Constant && self.dialect.language == Language::Ecmascript,
            Members::Body => {
                scope == from && binding.kind != Kind::Field && !binding.is_only_declared && binding.end <= at
            }
            Members::Everywhere => true,
        };
        let mut found: Vec<BindingId> =
            self.named(scope, name, kinds).filter(|&id| is_known(&self.bindings[id])).collect();
        let ordered = found.iter().map(|&id| &self.bindings[id]).filter(|binding| binding.is_ordered && !is_type);
        if let Some(latest) = ordered.map(|binding| binding.end).max() {
            found.retain(|&id| self.bindings[id].end == latest);
        }
        found
    }

    /// The bindings in this file that a name or a definition stands for. Imports are not followed.
    pub fn bound(&self, expr: ExprId) -> Vec<BindingId> {
        match &self.exprs[expr] {
            Expr::Binding(id) => vec![*id],
            Expr::Name { name, scope, at, kinds } => {
                let mut found = self.outwards(*scope).map(|each| self.visible(each, *scope, name, *at, *kinds));
                found.find(|found| !found.is_empty()).unwrap_or_default()
            }
            Expr::KeyOrName { of, name } if self.element_type(*of).is_some() => self.bound(*name),
            _ => Vec::new(),
        }
    }

    /// The `Row` of a literal that is spelled as a `map[string]Row`, by its own type or that of one round it.
    fn element_type(&self, literal: ExprId) -> Option<ExprId> {
        let own = match self.exprs[literal] {
            Expr::Instance(annotation) => annotation,
            Expr::Unwrapped(outer) | Expr::KeyOrName { of: outer, .. } => self.element_type(outer)?,
            _ => return None,
        };
        if let Expr::List(element) = self.exprs[own] { Some(element) } else { None }
    }

    pub fn is_member(&self, binding: &Binding) -> bool {
        self.scopes[binding.scope].kind == ScopeKind::Type && binding.kind != Kind::Generic
    }

    pub fn is_local(&self, binding: &Binding) -> bool {
        self.scopes[binding.scope].kind != ScopeKind::Module && !self.is_member(binding)
    }

    /// Whether its value is a declared type, which stands whatever it is given.
    pub fn is_annotated(&self, binding: &Binding) -> bool {
        matches!(self.exprs[binding.values[0]], Expr::Instance(_)) && binding.values.len() == 1
    }

    /// The names of the scopes round `scope` and its own, outermost first.
    pub fn path(&self, scope: ScopeId) -> Vec<String> {
        let names = self.outwards(scope).map(|scope| &self.scopes[scope].name).filter(|name| !name.is_empty());
        let mut path: Vec<String> = names.cloned().collect();
        path.reverse();
        path
    }

    /// The names in a type, and in what this file binds them to: `Box<Trolley>` may have `Box`, `Trolley` and `Cart`.
    pub fn names_in(&self, annotation: ExprId) -> Vec<&str> {
        let (mut names, mut seen, mut next) = (Vec::new(), FxHashSet::default(), vec![annotation]);
        while let Some(expr) = next.pop() {
            match &self.exprs[expr] {
                _ if !seen.insert(expr) => {}
                Expr::Name { name, .. } | Expr::Member { name, .. } => {
                    names.push(name.as_str());
                    next.extend(self.bound(expr).into_iter().flat_map(|id| &self.bindings[id].values));
                }
                Expr::Index { of, arguments } => next.extend(arguments.iter().chain([of])),
                Expr::Union(parts) => next.extend(parts),
                _ => {}
            }
        }
        names
    }

    /// The last name in an expression such as `a::B<C>`.
    pub fn last_name(&self, mut expr: ExprId) -> Option<&str> {
        loop {
            expr = match &self.exprs[expr] {
                Expr::Name { name, .. } | Expr::Member { name, .. } => return Some(name),
                Expr::Index { of, .. } => *of,
                Expr::Union(parts) => *parts.first()?,
                _ => return None,
            };
        }
    }
}
