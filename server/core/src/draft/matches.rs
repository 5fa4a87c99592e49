//! The matches of an `s` or a `rewrite`, and the limits on finding them.

use std::ops::Range;
use std::time::Instant;

use super::quoted;
use crate::edit::Replacement;
use crate::encoding::is_stand_in;
use crate::limits;
use crate::place::Problem;
use crate::text::Text;
use crate::words::is_word;

const BY_HAND: &str = "replace those lines in the same script, and the rewrite leaves them to it";

/// What a pattern would do at one of its matches.
#[derive(Debug, Clone)]
pub struct Match {
    pub change: Replacement,
    pub(super) flaw: Option<Flaw>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Flaw {
    /// A second match on a line, which nobody asked for.
    Twice,
    /// The template has no place for a comment in the match.
    LosesComment,
    /// The match is a body with no braces, and the template is not one statement.
    NeedsBraces,
    /// The template is empty, and the code before the match needs an operand.
    LeavesGap,
}

/// The matches of an `s` or a `rewrite` in one text.
#[derive(Debug, Clone, Default)]
pub struct Found {
    /// In order. One within another is part of that one's change.
    pub matches: Vec<Match>,
    pub count: usize,
    pub(super) notes: Vec<String>,
}

impl Flaw {
    pub fn problem(self, text: &Text, matched: Range<usize>) -> Problem {
        let lines = text.lines_of(&matched);
        let message = match self {
            Self::Twice => format!(
                "{} is in line {} more than once; add text round it, or the flag g",
                quoted(&text[matched]),
                lines.first
            ),
            Self::LosesComment => {
                format!("the template has no place for the comment in the match at {lines}; {BY_HAND}")
            }
            Self::NeedsBraces => {
                format!("the match at {lines} is a body with no braces, which must stay one statement; {BY_HAND}")
            }
            Self::LeavesGap => {
                format!("the match at {lines} is an operand, and the next line would take its place; {BY_HAND}")
            }
        };
        Problem::showing(message, [lines])
    }
}

/// Bounds the time and the memory of one pattern on one text.
pub(super) struct Budget {
    deadline: Instant,
    bytes: usize,
}

impl Budget {
    pub fn new(text: &Text) -> Self {
        let time = limits::PATTERN_TIME.mul_f64(1.0 + text.len() as f64 / f64::from(4 << 20));
        Self { deadline: Instant::now() + time, bytes: limits::FILE_BYTES }
    }

    pub fn spend(&mut self, bytes: usize) -> Result<(), Problem> {
        self.bytes = self.bytes.checked_sub(bytes).ok_or_else(|| limits::too_large("the new text"))?;
        if Instant::now() < self.deadline {
            Ok(())
        } else {
            Err("the pattern is over its time limit; make it more exact, or give it a place".into())
        }
    }
}

/// Whether neither end of `range` cuts a word. A byte of an unknown encoding is most likely a letter.
pub fn is_whole_words(text: &Text, range: &Range<usize>) -> bool {
    let is_letter = |each: char| is_word(each) || is_stand_in(each);
    let cuts = |at: usize| text.as_str()[..at].ends_with(is_letter) && text.as_str()[at..].starts_with(is_letter);
    !cuts(range.start) && !cuts(range.end)
}
