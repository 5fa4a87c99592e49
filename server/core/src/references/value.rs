//! What a name may refer to, and what an expression may be.

use std::collections::HashMap;

use super::index::{BindingId, Imports, ScopeId};
use super::project::FileId;

/// Something in the index of a file.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct In<Id> {
    pub file: FileId,
    pub id: Id,
}

impl<Id> In<Id> {
    pub fn with<Other>(&self, id: Other) -> In<Other> {
        In { file: self.file, id }
    }
}

pub type Definition = In<BindingId>;
pub type Type = In<ScopeId>;
pub type Extensions = HashMap<Type, Vec<Type>>;

/// One thing that an expression may be. An expression has a list of them.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Value {
    Unknown,
    /// A module, a type or a function of the project.
    Scope(In<ScopeId>),
    Instance(Type),
    /// A module made of files: by path in Python and Go, by name in Java.
    Package(Imports, String),
    /// Where this file's absolute imports start.
    PythonPath(FileId),
    /// A module, a type or a function from outside the project, by its last name.
    Outside(String),
    /// An instance of a type from outside the project.
    Foreign,
    /// The same, of a type so basic that no class of the project's passes for one: a string, a number, a map.
    Builtin,
    /// The same, with elements.
    Container(Vec<Value>),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Meaning {
    Defined(Definition),
    /// Something that has no definition in the project, or an unknown one.
    Just(Value),
}

impl Meaning {
    pub fn definitions(meanings: Vec<Self>) -> impl Iterator<Item = Definition> {
        meanings.into_iter().filter_map(|meaning| if let Self::Defined(it) = meaning { Some(it) } else { None })
    }
}

pub const UNKNOWN: Meaning = Meaning::Just(Value::Unknown);
