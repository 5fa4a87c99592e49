//! What a name may refer to, and what an expression may be.

use std::collections::HashMap;

use super::index::{BindingId, Language, ScopeId};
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
/// For each type, the blocks that add members to it.
pub type Extensions = HashMap<Type, Vec<Type>>;

/// Whose a base class is: the project's, or from outside it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum BaseIs {
    Own(Type),
    Foreign,
    /// It may be either, as the result of a call is.
    Unknown,
}

impl BaseIs {
    pub fn own(self) -> Option<Type> {
        if let Self::Own(of) = self { Some(of) } else { None }
    }
}

/// One thing that an expression may be. An expression has a list of them.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Value {
    Unknown,
    /// A module, a type or a function of the project.
    Scope(In<ScopeId>),
    Instance(Type),
    /// A module made of files: by path in Python and Go, by name in Java.
    Package(Language, String),
    /// Where this file's absolute imports start.
    PythonPath(FileId),
    /// A module, a type or a function from outside the project, by its last name. The module is empty if it needs no import.
    ForeignName {
        module: String,
        name: String,
    },
    /// An instance of a type from outside the project.
    ForeignInstance,
    /// The same, of a type so basic that no class of the project's passes for one: a string, a number, a map.
    Builtin,
    /// The same, with elements.
    Container(Vec<Value>),
}

impl Value {
    pub fn foreign(module: &str, name: &str) -> Self {
        Self::ForeignName { module: module.to_owned(), name: name.to_owned() }
    }

    pub fn instance_of(self) -> Option<Type> {
        if let Self::Instance(of) = self { Some(of) } else { None }
    }
}

/// One thing that a name may refer to.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Meaning {
    Defined(Definition),
    /// Something that has no definition in the project, or an unknown one.
    Just(Value),
}

impl Meaning {
    pub const UNKNOWN: Self = Self::Just(Value::Unknown);

    pub fn definitions(meanings: Vec<Self>) -> impl Iterator<Item = Definition> {
        meanings.into_iter().filter_map(|meaning| if let Self::Defined(it) = meaning { Some(it) } else { None })
    }
}
