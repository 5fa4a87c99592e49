//! One occurrence of a name, and whose it is.

use std::ops::Range;

use super::project::FileId;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Verdict {
    Sure,
    Doubtful,
    Other,
    /// In a string, a comment, a document or an unrelated language.
    Mention,
}

#[derive(Debug, Clone)]
pub struct Site {
    pub file: FileId,
    pub range: Range<usize>,
    pub verdict: Verdict,
    pub is_definition: bool,
    /// It names an argument.
    pub is_keyword: bool,
    /// Syntax shows that it may be the symbol at one time and not at another, of which a server would tell just one.
    pub is_mixed: bool,
    /// For a doubtful site, what `also` calls it: its receiver, or the type whose member it is.
    pub group: String,
    pub(super) part: Part,
    /// Syntax alone says that it is this symbol's, or that it may be by a path through scopes.
    pub(super) is_bound: bool,
}

/// What a shorthand entry such as `{ name }` means by the symbol. The offset is where the entry starts.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Part {
    Whole,
    Key(usize),
    Value(usize),
    /// The value is the symbol, and the verdict is on the key.
    Both(usize),
}

impl Site {
    pub(super) fn new(file: FileId, range: Range<usize>, verdict: Verdict) -> Self {
        Self {
            file,
            range,
            verdict,
            is_definition: false,
            is_keyword: false,
            is_mixed: false,
            group: String::new(),
            part: Part::Whole,
            is_bound: false,
        }
    }
}
