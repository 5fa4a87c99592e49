//! The syntax guard: whether an edit breaks a text. It refuses only what it is sure of.
//!
//! Most edits are good, so the cheapest parse that can clear one comes first. Only a suspect edit pays for the whole
//! text before it, and that parse serves every edit that is tried on the same text.

mod blocks;
mod brackets;
mod grammar;
mod indented;
mod keys;
mod neighbours;
mod nesting;
mod renamed;
mod repair;
mod terminator;
#[cfg(test)]
mod tests;

use std::collections::HashSet;
use std::ops::Range;

use stet_grammars::{Guard, Spacing};

use super::backends::tree_sitter::rules::Rules;
use super::backends::{Wanted, check_size, exact};
use super::excerpt::Excerpt;
use super::parsed::Errors;
use super::{Source, SyntaxError, Unparsed};
use crate::edit::{Edit, Hunk};
use crate::text::Text;

/// Offsets are in the text after the edit.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Verdict {
    /// Nothing is wrong that was right before.
    Sound,
    Broken(SyntaxError),
    /// An error that may be the grammar's own, as when the syntax is newer than it is.
    Doubtful(SyntaxError),
    /// The text did not parse before and still does not, from this error on.
    StillBroken(SyntaxError),
    Unchecked(Unparsed),
}

impl Verdict {
    pub fn broken(self) -> Option<SyntaxError> {
        if let Self::Broken(error) = self { Some(error) } else { None }
    }

    /// What the author of an edit that gave `text` should be told.
    pub fn note(&self, text: &Text) -> Option<String> {
        let place = |error: &SyntaxError| {
            format!("line {} ({})", text.line_of(error.offset).min(text.line_count()), error.message)
        };
        Some(match self {
            Self::Sound => return None,
            Self::Broken(error) => format!("it does not parse at {}", place(error)),
            Self::Doubtful(error) => format!("check {}: a slip, or syntax that stet does not know", place(error)),
            Self::StillBroken(error) => {
                format!("its syntax was not checked: it did not parse before, and fails at {}", place(error))
            }
            Self::Unchecked(why) => format!("its syntax was not checked: it is {why}"),
        })
    }

    /// The same verdict on a larger text, in which `placed` finds an offset.
    pub(super) fn map(mut self, placed: impl FnOnce(usize) -> usize) -> Self {
        if let Self::Broken(error) | Self::Doubtful(error) | Self::StillBroken(error) = &mut self {
            error.offset = placed(error.offset);
        }
        self
    }

    pub(super) fn severity(&self) -> u8 {
        match self {
            Self::Sound => 0,
            Self::Unchecked(_) | Self::StillBroken(_) => 1,
            Self::Doubtful(_) => 2,
            Self::Broken(_) => 3,
        }
    }

    /// The more severe of two verdicts. The second is asked for only if it could matter.
    pub(super) fn or(self, other: impl FnOnce() -> Self) -> Self {
        if matches!(self, Self::Broken(_)) { self } else { std::cmp::max_by_key(other(), self, Self::severity) }
    }
}

impl From<Option<SyntaxError>> for Verdict {
    fn from(error: Option<SyntaxError>) -> Self {
        error.map_or(Self::Sound, Self::Broken)
    }
}

/// Compiles the patterns that the guard will need.
pub fn prepare(source: &Source) {
    let Some(language) = source.language() else { return };
    match language.guard {
        Guard::Off | Guard::Exact | Guard::Keys | Guard::Tags => {}
        Guard::Grammar => _ = (Rules::of(language).broken(), Rules::of(language).masks()),
        Guard::Brackets | Guard::Sql | Guard::Directives => _ = Rules::of(language).code(""),
    }
}

pub fn check(before: &Source, edit: &Edit, after: &Source) -> Verdict {
    // A file that moves to another language never parsed as that language.
    let language = after.whole_language().filter(|new| before.language().is_some_and(|old| old.name == new.name));
    let Some(language) = language.filter(|language| language.guard != Guard::Off && !edit.is_empty()) else {
        return Verdict::Sound;
    };
    if let Err(why) = check_size(language, after.text().as_str()) {
        return Verdict::Unchecked(why);
    }
    let hunks = edit.hunks(before.text(), after.text());
    let touched = hunks.iter().map(|hunk| neighbours::both(after.text(), hunk)).collect();
    let check = Check { rules: Rules::of(language), before, edit, after, hunks, touched };
    match language.guard {
        Guard::Off => Verdict::Sound,
        Guard::Exact => check.by_exact_parser(),
        Guard::Keys => check.by_strict_grammar(),
        // A grammar does not see that a bracket is lost from one branch of an `#if`.
        Guard::Grammar => check
            .by_tags()
            .or(|| check.by_grammar())
            .or(|| check.has_directive("endif").then(|| check.brackets()).flatten().into()),
        Guard::Brackets => check.by_brackets(),
        Guard::Sql => check.by_brackets().or(|| check.by_sql_blocks()),
        Guard::Directives => check.brackets().into(),
        Guard::Tags => check.by_tags(),
    }
}

/// Whether the lines that differ steer a template engine, which may open in one branch what it closes in another.
pub fn steers_template(before: &Text, edit: &Edit, after: &Text, marks: &[&str]) -> bool {
    edit.hunks(before, after).into_iter().any(|hunk| {
        let mut lines =
            hunk.before.map(|number| before.line(number)).chain(hunk.after.map(|number| after.line(number)));
        lines.any(|line| marks.iter().any(|mark| line.contains(mark)))
    })
}

/// The `fault` of `after`, if `before` had none.
fn newly(fault: impl Fn(&Source) -> Option<SyntaxError>, before: &Source, after: &Source) -> Option<SyntaxError> {
    fault(after).filter(|_| fault(before).is_none())
}

struct Check<'a> {
    rules: &'static Rules,
    before: &'a Source,
    edit: &'a Edit,
    after: &'a Source,
    hunks: Vec<Hunk>,
    /// The changed lines and one more on each side, as sorted ranges of the text after the edit.
    touched: Vec<Range<usize>>,
}

impl Check<'_> {
    fn by_exact_parser(&self) -> Verdict {
        let language = self.rules.language;
        let is_sound = |text: Text| {
            let parsed = exact(language, &text, Wanted::Errors).ok().flatten();
            parsed.is_some_and(|parsed| parsed.errors(&text) == Errors::default())
        };
        if language.excerpts && is_sound(self.exact_excerpt().text) {
            return Verdict::Sound;
        }
        let after = match self.after.errors() {
            Ok(errors) if errors.first().is_none() => {
                let is_near = |error: &&SyntaxError| self.touched.iter().any(|lines| lines.contains(&error.offset));
                return errors.suspect.iter().find(is_near).cloned().map_or(Verdict::Sound, Verdict::Doubtful);
            }
            Ok(_) if !self.after.is_exact() => return self.by_grammar(),
            Ok(errors) => errors,
            Err(why) => return Verdict::Unchecked(why).or(|| self.brackets().into()),
        };
        let before = self.before.errors().ok().filter(|before| before.unparsable.is_none());
        match (before, &after.unparsable) {
            // Brackets show best where the slip is. Where they make the blocks, they also guard a text that did not parse.
            (_, Some(_))
                if (before.is_some() || language.spacing == Spacing::Free)
                    && let Some(error) = self.brackets() =>
            {
                Verdict::Broken(error)
            }
            (None, Some(error)) => Verdict::StillBroken(error.clone()),
            (Some(_), Some(error)) => Verdict::Broken(error.clone()),
            (None, None) => after.first().cloned().map_or(Verdict::Sound, Verdict::StillBroken),
            (Some(before), None) => {
                let known: HashSet<&str> = before.rejected.iter().map(|old| old.message.as_str()).collect();
                after.rejected.iter().find(|new| !known.contains(new.message.as_str())).cloned().into()
            }
        }
    }

    /// The part of `touched` that must parse for the edit to pass.
    fn affected(&self) -> Vec<Range<usize>> {
        self.hunks.iter().map(|hunk| neighbours::affected(self.before.text(), self.after.text(), hunk)).collect()
    }

    fn exact_excerpt(&self) -> Excerpt {
        if self.rules.language.spacing != Spacing::Indented {
            return Excerpt::around(self.after, &self.affected());
        }
        Excerpt::around(self.after, &indented::in_reach(self.before.text(), self.after, &self.hunks, &self.affected()))
    }

    fn has_directive(&self, start: &str) -> bool {
        let text = self.after.text();
        let is_one = |at: usize| {
            text.as_str()[at + 1..].trim_start().starts_with(start) && text.before_on_line(at).trim().is_empty()
        };
        self.rules.language.preprocessed && memchr::memchr_iter(b'#', text.as_str().as_bytes()).any(is_one)
    }

    fn brackets(&self) -> Option<SyntaxError> {
        let all = [brackets::Branch::First, brackets::Branch::Last, brackets::Branch::Holding(self.first_change())];
        let branches = &all[..if self.has_directive("el") { 3 } else { 1 }];
        if branches.len() > 1 && brackets::all_match(self.after.text(), self.rules, branches) {
            return None;
        }
        branches.iter().find_map(|&branch| {
            newly(|source| brackets::first_unmatched(source.text(), self.rules, branch), self.before, self.after)
        })
    }

    /// Where the first changed line starts.
    fn first_change(&self) -> usize {
        let first = self
            .edit
            .replacements()
            .first()
            .map_or(0, |change| change.trimmed(self.before.text().as_str()).range.start);
        first.min(self.after.text().len())
    }
}
