//! The syntax guard: whether an edit breaks a text that parsed.
//!
//! Most edits are good, so the cheapest parse that can clear one comes first. Only a suspect edit pays for the whole
//! text before it, and that parse serves every edit that is tried on the same text.

mod brackets;
mod terminator;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;
use std::ops::Range;

use stet_grammars::{Guard, Spacing};
use tree_sitter::{Node, Tree};

use super::backends::MAX_BYTES;
use super::backends::tree_sitter::misread;
use super::backends::tree_sitter::parse::{is_clean, is_multiline, moved, parse, walk};
use super::backends::tree_sitter::rules::Rules;
use super::excerpt::Excerpt;
use super::ranges::first_meeting;
use super::{Source, SyntaxError};
use crate::edit::{Edit, Replacement};
use crate::text::{Lines, Text};

/// How many blank lines may stand between a change and its neighbour.
const MAX_BLANK_RUN: usize = 8;

/// How many lines are tried for a lost `;`, each at the cost of a small parse.
const MAX_SUSPECTS: usize = 4;

/// Compiles the patterns that the guard will need.
pub fn prepare(source: &Source) {
    let Some(language) = source.language() else { return };
    match language.guard {
        Guard::Off | Guard::Exact | Guard::Keys => {}
        Guard::Grammar => _ = (Rules::of(language).broken(), Rules::of(language).misread()),
        Guard::Brackets => _ = Rules::of(language).code(""),
    }
}

pub fn broken_by(before: &Source, edit: &Edit, after: &Source) -> Option<SyntaxError> {
    // A file that moves to another language never parsed as that language.
    let language = after.language().filter(|new| before.language().is_some_and(|old| old.name == new.name))?;
    if edit.is_empty() || after.text().len() > MAX_BYTES {
        return None;
    }
    let check =
        || Check { rules: Rules::of(language), before, after, touched: touched(edit, before.text(), after.text()) };
    match language.guard {
        Guard::Off => None,
        Guard::Exact => check().by_exact_parser(),
        Guard::Keys => check()
            .grammar(after.tree(), || None)
            .or_else(|| newly(repeated_key, before, after).filter(|_| before.clean_tree().is_some())),
        Guard::Grammar => {
            let check = check();
            // A grammar does not see that a bracket is lost from one branch of an `#if`.
            check.by_grammar(edit).or_else(|| has_branches(after.text()).then(|| check.brackets())?)
        }
        Guard::Brackets => check().by_brackets(),
    }
}

fn has_branches(text: &Text) -> bool {
    text.as_str().match_indices("endif").any(|(at, _)| text.before_on_line(at).trim() == "#")
}

fn newly(fault: impl Fn(&Source) -> Option<SyntaxError>, before: &Source, after: &Source) -> Option<SyntaxError> {
    fault(after).filter(|_| fault(before).is_none())
}

/// The lines that `edit` may have broken and one more on each side, as sorted ranges of the text after it.
fn touched(edit: &Edit, before: &Text, after: &Text) -> Vec<Range<usize>> {
    let start = |line: usize| after.line_start(line.clamp(1, after.line_count() + 1));
    let lines = edit.hunks(before, after).into_iter().map(|hunk| hunk.after);
    let code_line = |line: &usize| !after.is_blank(*line);
    let lines = lines.map(|lines| {
        let above = (1..lines.start.min(after.line_count() + 1)).rev().take(MAX_BLANK_RUN).find(code_line);
        let below = (lines.end..=after.line_count()).take(MAX_BLANK_RUN).find(code_line);
        start(above.unwrap_or(lines.start))..start(below.map_or(lines.end, |line| line + 1))
    });
    lines.collect()
}

struct Check<'a> {
    rules: &'static Rules,
    before: &'a Source,
    after: &'a Source,
    touched: Vec<Range<usize>>,
}

impl Check<'_> {
    fn by_grammar(&self, edit: &Edit) -> Option<SyntaxError> {
        if self.passes_by_reuse(edit) {
            return None;
        }
        let Some((excerpt, tree)) = self.excerpt(&self.touched) else { return self.brackets() };
        if !self.is_sound(&excerpt.text, &tree) {
            let reused = self.before.tree().and_then(|_| self.before.edited(edit).parsed_by_reuse());
            let whole = reused.as_ref().or_else(|| self.after.tree());
            let error = self.grammar(whole, || terminator::missing(self.rules.language, &excerpt, &tree));
            return error.or_else(|| self.newly_forbidden(whole?));
        }
        self.forbidden(&tree, excerpt.text.as_str(), &excerpt.touched)
            .and_then(|_| self.newly_forbidden(self.after.tree()?))
    }

    /// Where a server has parsed the text before, most of that tree serves again, and is cheaper than an excerpt.
    fn passes_by_reuse(&self, edit: &Edit) -> bool {
        let Some((parsed, tree)) = self.before.sound_tree_at_hand() else { return false };
        let before = self.before.text();
        let is_as_parsed = |change: &Replacement| {
            let near = change.range.start.saturating_sub(1)..before.len().min(change.range.end + 1);
            parsed.as_bytes()[near.clone()] == before.as_str().as_bytes()[near]
        };
        let Some(old) = edit.replacements().iter().all(is_as_parsed).then(|| moved(tree, before, edit)).flatten()
        else {
            return false;
        };
        let after = edit.apply(parsed);
        parse(self.rules.language, &after, Some(&old))
            .is_ok_and(|tree| is_clean(&tree) && self.forbidden(&tree, &after, &self.touched).is_none())
    }

    fn by_exact_parser(&self) -> Option<SyntaxError> {
        let language = self.rules.language;
        let excerpt = || Source::new(Excerpt::around(self.after.text(), &self.touched).text, Some(language));
        if language.spacing == Spacing::Free && excerpt().first_error() == Ok(None) {
            return None;
        }
        let Ok(error) = self.after.first_error() else { return self.brackets() };
        error.and_then(|error| self.brackets().or_else(|| (self.before.first_error() == Ok(None)).then_some(error)))
    }

    /// Here an error in the tree proves nothing, but the lack of one overrules the count of brackets.
    fn by_brackets(&self) -> Option<SyntaxError> {
        if let Some(error) = self.brackets() {
            let suspect = |(excerpt, tree): (Excerpt, Tree)| {
                !is_clean(&tree) || self.forbidden(&tree, excerpt.text.as_str(), &excerpt.touched).is_some()
            };
            return self.excerpt(&self.touched).is_none_or(suspect).then_some(error);
        }
        let text = self.after.text();
        let lines =
            self.touched.iter().filter(|range| !range.is_empty()).flat_map(|range| text.lines_of(range).numbers());
        let is_new = |&number: &usize| !self.before.text().as_str().lines().any(|old| old == text.line(number));
        let mut suspects =
            lines.filter(|&number| terminator::may_be_lacking(text, number)).take(MAX_SUSPECTS).filter(is_new);
        suspects.find_map(|number| {
            let (excerpt, tree) = self.excerpt(&[text.span(text.around(Lines::one(number), 1)?)])?;
            terminator::missing(self.rules.language, &excerpt, &tree)
                .filter(|error| text.line_of(error.offset) == number)
        })
    }

    fn excerpt(&self, touched: &[Range<usize>]) -> Option<(Excerpt, Tree)> {
        let excerpt = Excerpt::around(self.after.text(), touched);
        let tree = parse(self.rules.language, excerpt.text.as_str(), None).ok()?;
        Some((excerpt, tree))
    }

    /// `tree` is that of the text after. `diagnose` may give a better account of the error than it does.
    fn grammar(&self, tree: Option<&Tree>, diagnose: impl FnOnce() -> Option<SyntaxError>) -> Option<SyntaxError> {
        let Some(tree) = tree else { return self.brackets() };
        if self.is_sound(self.after.text(), tree) {
            return None;
        }
        // Brackets show best where the slip is, and they still guard a text that the grammar misread before.
        self.brackets()
            .or_else(|| self.before.sound_tree().map(|_| diagnose().unwrap_or_else(|| self.first_error(tree))))
    }

    /// Whether a text has no error but what its grammar is known to misread.
    fn is_sound(&self, text: &Text, tree: &Tree) -> bool {
        is_clean(tree) || misread::mended(self.rules, text, tree).is_some()
    }

    fn brackets(&self) -> Option<SyntaxError> {
        [brackets::Branch::First, brackets::Branch::Last]
            .into_iter()
            .take(1 + usize::from(has_branches(self.after.text())))
            .find_map(|branch| {
                newly(|source| brackets::first_unmatched(source.text(), self.rules, branch), self.before, self.after)
            })
    }

    fn first_error(&self, tree: &Tree) -> SyntaxError {
        let mut node = tree.root_node();
        while let Some(child) = node.children(&mut node.walk()).find(Node::has_error) {
            node = child;
        }
        if node.is_missing() {
            let what = if node.is_named() { node.kind().replace('_', " ") } else { format!("`{}`", node.kind()) };
            return SyntaxError::new(node.start_byte(), format!("missing {}", what.trim()));
        }
        // A large error node starts where the construct does, which may be far from the slip.
        let near = first_meeting(&self.touched, &node.byte_range()).filter(|_| is_multiline(node));
        let text = self.after.text();
        let changed = near.map_or(0, |near| text.line_start((text.line_of(near.start) + 1).min(text.line_count())));
        if near.is_some_and(|near| near.start > node.start_byte()) {
            return SyntaxError::new(changed, "this no longer parses");
        }
        let shown = text.as_str().get(node.byte_range()).unwrap_or_default().trim_start();
        match shown[..shown.floor_char_boundary(30)].lines().next() {
            Some(shown) => SyntaxError::new(node.start_byte(), format!("cannot parse `{}`", shown.trim_end())),
            None => SyntaxError::new(node.start_byte(), "something is missing here"),
        }
    }

    fn newly_forbidden(&self, after: &Tree) -> Option<SyntaxError> {
        let error = self.forbidden(after, self.after.text().as_str(), &self.touched)?;
        let before = self.before.text().as_str();
        let tree = self.before.clean_tree()?;
        self.forbidden(tree, before, std::slice::from_ref(&(0..before.len()))).is_none().then_some(error)
    }

    /// The first thing within `ranges` that the language's `broken.scm` forbids.
    fn forbidden(&self, tree: &Tree, text: &str, ranges: &[Range<usize>]) -> Option<SyntaxError> {
        // Once a tree has an error, its shape means little.
        if self.rules.language.broken.is_empty() || !is_clean(tree) {
            return None;
        }
        let (mut error, goes_deeper) = (None, !self.rules.broken().is_only_for(tree.root_node()));
        walk(tree, |node, _| {
            if error.is_some() || first_meeting(ranges, &node.byte_range()).is_none() {
                return false;
            }
            let found = self.rules.broken().at(node, text);
            error = found
                .and_then(|found| Some(SyntaxError::new(found.get("broken")?.start_byte(), found.setting("message")?)));
            goes_deeper
        });
        error
    }
}

/// The first key that its table or mapping already has.
fn repeated_key(source: &Source) -> Option<SyntaxError> {
    let (rules, text) = (Rules::of(source.language()?), source.text().as_str());
    let (mut seen, mut error) = (BTreeSet::new(), None);
    walk(source.clean_tree()?, |node, ancestors| {
        let (Some(found), Some(parent)) = (rules.broken().at(node, text), ancestors.last()) else {
            return error.is_none();
        };
        if let Some(name) = found.get("renews").map(|key| &text[key.byte_range()]) {
            // Each `[[a]]` may have its own `[a.b]`.
            seen.extract_if((parent.id(), format!("{name}."))..(parent.id(), format!("{name}/")), |_| true).count();
        }
        if let Some(key) = found.get("unique").filter(|_| error.is_none()) {
            let name = &text[key.byte_range()];
            if !seen.insert((parent.id(), name.to_owned())) {
                error = Some(SyntaxError::new(key.start_byte(), format!("the key `{name}` is repeated")));
            }
        }
        error.is_none()
    });
    error
}
