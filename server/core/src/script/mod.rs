//! The edit script as a value. [`parse`] reads it from text, and [`data`] from JSON.

pub mod data;
mod directive;
mod parse;
mod rewrite;
mod span;
mod substitution;

use std::ops::Range;

pub use parse::{is_directive, parse, without};
pub use span::Span;

use crate::place::Place;
use crate::words;

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Script {
    pub retry: Option<Retry>,
    /// Only what was well formed, so that its faults can be found in the same pass.
    pub sections: Vec<Section>,
    pub malformed: Vec<Malformed>,
    /// The script lines, in order, whose text has an end word, and so may hold what looks like a directive.
    pub fenced: Vec<usize>,
    /// A program made it, so its text has none of a typist's slips.
    pub is_data: bool,
    /// The script lines of each section and directive, for leaving one out.
    extents: Vec<Range<usize>>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Malformed {
    pub line: usize,
    pub message: String,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Retry {
    pub line: usize,
    pub id: String,
    pub without: Vec<usize>,
    pub force: bool,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Section {
    pub line: usize,
    pub file: FileRef,
    pub kind: SectionKind,
    pub directives: Vec<Directive>,
    /// A directive was left out for being malformed, so the rest may not make sense alone.
    pub incomplete: bool,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum SectionKind {
    Edit,
    Create(Vec<Piece>),
    Delete,
    Move {
        to: String,
    },
    /// The section's path is the symbol, as it was typed.
    Rename(SymbolRename),
}

/// A rename of one definition and its uses, in the whole project.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct SymbolRename {
    /// `Context.invoke`, or `PATH:Context.invoke`.
    pub symbol: String,
    pub new: String,
    /// The receivers whose doubtful uses are renamed too. The other doubtful ones then stay.
    pub also: Vec<String>,
    /// All the doubtful uses stay.
    pub only: bool,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct FileRef {
    pub path: String,
    pub version: Version,
}

/// Which text of a file its places mean.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Version {
    Blob(String),
    /// The live text, with everything allowed.
    Live,
    /// The live text, with only what cannot hit unseen text.
    Unnamed,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Directive {
    pub line: usize,
    pub action: Action,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Action {
    Replace {
        place: Place,
        text: Vec<Piece>,
    },
    Insert {
        side: Side,
        places: Vec<Place>,
        text: Vec<Piece>,
    },
    Delete(Vec<Place>),
    Substitute {
        places: Vec<Place>,
        changes: Vec<Substitution>,
    },
    Rewrite {
        places: Vec<Place>,
        rewrite: Rewrite,
    },
    /// With no place, it goes by spelling through the whole file.
    Rename {
        places: Vec<Place>,
        old: String,
        new: String,
    },
    /// The symbol is one of the section's file.
    RenameSymbol(SymbolRename),
    Indent {
        places: Vec<Place>,
        by: isize,
    },
    Move {
        from: Option<FileRef>,
        place: Place,
        side: Side,
        to: Place,
    },
    Vi(String),
    /// Exact text for a range that may start and end within lines.
    Splice {
        span: Span,
        text: String,
    },
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Substitution {
    pub old: String,
    pub new: String,
    pub reach: Reach,
    pub whole_words: bool,
    pub is_regex: bool,
}

/// Code with ast-grep's `$X` and `$$$X`, and the code that takes its place.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Rewrite {
    pub pattern: String,
    pub template: String,
}

/// How many matches of a substitution are meant.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    Once,
    OnceALine,
    All,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Side {
    Before,
    After,
}

/// A run of new lines.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Piece {
    Typed(String),
    Copy { from: Option<FileRef>, place: Place, by: isize, changes: Vec<Substitution> },
}

impl SectionKind {
    /// As for `mv`, a destination that ends in a slash is the folder to move into.
    fn moving(path: &str, to: String) -> Self {
        let is_folder = to.ends_with(std::path::is_separator);
        let name = path.rsplit(std::path::is_separator).next().filter(|_| is_folder);
        Self::Move { to: to + name.unwrap_or("") }
    }
}

impl Script {
    pub fn of(section: Section) -> Self {
        Self { sections: vec![section], ..Self::default() }
    }
}

impl Version {
    pub fn parse(word: Option<&str>) -> Result<Self, String> {
        match word {
            None => Ok(Self::Unnamed),
            Some("live") => Ok(Self::Live),
            Some(id) if (7..=40).contains(&id.len()) && id.bytes().all(|byte| byte.is_ascii_hexdigit()) => {
                Ok(Self::Blob(id.to_ascii_lowercase()))
            }
            Some(other) => Err(format!(
                "`{}` is not a blob id; copy the `@@@ PATH BLOB` line of a read (a path with spaces needs double quotes)",
                words::glimpse(other, 40)
            )),
        }
    }
}

/// A path as a script must spell it.
pub fn spell_path(path: &str) -> std::borrow::Cow<'_, str> {
    words::quote(path, matches!(path, "create" | "delete" | "move" | "rename" | "retry"))
}

/// The line that starts both a reply about a snapshot and a script for it.
pub fn header(path: &str, blob: &str) -> String {
    format!("@@@ {} {blob}", spell_path(path))
}
