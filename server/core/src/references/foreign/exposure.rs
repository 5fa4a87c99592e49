//! A doubt that has no identifier.

use std::ops::Range;

use crate::references::project::FileId;

/// A place from which foreign code may come to use a member.
#[derive(Debug, Clone)]
pub struct Exposure {
    pub file: FileId,
    pub range: Range<usize>,
    pub through: Through,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Through {
    /// A base of that name, whose members are not known.
    Base(String),
    /// The same, of a base that the project computes.
    ComputedBase(String),
    /// A value of its type goes to that module, which is empty for what needs no import.
    Value(String),
    /// A value of its type stands for one of that type of the project's, which has a member of the name.
    Namesake(String),
    /// That annotation makes methods that are named after it.
    Generated(&'static str),
    /// Its type has these methods, which are those of a standard interface.
    Interface(&'static str),
    /// A name that starts or ends as its own does is built, and looked up.
    BuiltName,
    /// Its name is a string, and strings are looked up.
    QuotedName,
}
