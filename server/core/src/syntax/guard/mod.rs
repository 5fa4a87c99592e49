//! The syntax guard: whether an edit breaks a text that parsed.
//!
//! Most edits are good, so the cheapest parse that can clear one comes first. Only a suspect edit pays for the whole
//! text, and only a broken result for the text before.

mod brackets;
mod excerpt;

use std::collections::HashSet;
use std::ops::Range;

use stet_grammars::Guard;
use tree_sitter::{Node, Tree};

use super::parse::{MAX_BYTES, is_multiline, parse, walk};
use super::rules::Rules;
use super::{Source, SyntaxError, python};
use crate::edit::Edit;
use crate::text::Text;

pub fn prepare(source: &Source) {
    if let Some(language) = source.language().filter(|language| language.guard == Guard::Keys) {
        Rules::of(language).symbols();
        source.tree();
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
        Guard::Python => {
            let error = python::first_error(after.text().as_str()).ok()??;
            (python::first_error(before.text().as_str()) == Ok(None)).then_some(error)
        }
        Guard::Keys => check().grammar().or_else(|| newly(repeated_key, before, after)),
        Guard::Grammar | Guard::Brackets => check().by_excerpt(),
    }
}

fn newly(fault: impl Fn(&Source) -> Option<SyntaxError>, before: &Source, after: &Source) -> Option<SyntaxError> {
    fault(after).filter(|_| fault(before).is_none())
}

/// The lines that `edit` changed and one more on each side, as sorted ranges of the text after it.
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

/// How many blank lines may stand between a change and its neighbour.
const MAX_BLANK_RUN: usize = 8;

/// The first of the sorted `ranges` that meets `range`.
fn first_meeting<'a>(ranges: &'a [Range<usize>], range: &Range<usize>) -> Option<&'a Range<usize>> {
    ranges.get(ranges.partition_point(|each| each.end <= range.start)).filter(|each| each.start < range.end)
}

struct Check<'a> {
    rules: &'static Rules,
    before: &'a Source,
    after: &'a Source,
    touched: Vec<Range<usize>>,
}

impl Check<'_> {
    fn by_excerpt(&self) -> Option<SyntaxError> {
        let (text, touched) = excerpt::around(self.after.text(), &self.touched);
        let tree = parse(self.rules.language, &text, None).ok()?;
        let misparsed = tree.root_node().has_error();
        let error = match self.rules.language.guard {
            _ if !misparsed => None,
            Guard::Brackets => self.brackets(),
            _ => self.grammar(),
        };
        error.or_else(|| self.forbidden(&tree, &text, &touched).and_then(|_| self.newly_forbidden()))
    }

    fn grammar(&self) -> Option<SyntaxError> {
        let tree = self.misparsed(self.after)?;
        // Brackets show best where the slip is, and they still guard a text that the grammar misread before.
        self.brackets().or_else(|| {
            let parsed_before = self.before.tree().is_some() && self.misparsed(self.before).is_none();
            parsed_before.then(|| self.first_error(&tree))
        })
    }

    /// The tree of a text that has errors even without what its grammar is known to misread.
    fn misparsed(&self, source: &Source) -> Option<Tree> {
        let has_error = |tree: &Tree| tree.root_node().has_error();
        let tree = source.tree().cloned().filter(has_error)?;
        let Some(respelled) = self.rules.respelled(source.text().as_str()) else { return Some(tree) };
        parse(self.rules.language, &respelled, None).ok().filter(has_error)
    }

    fn brackets(&self) -> Option<SyntaxError> {
        [brackets::Branch::First, brackets::Branch::Last].into_iter().find_map(|branch| {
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

    fn newly_forbidden(&self) -> Option<SyntaxError> {
        let error = self.forbidden(self.after.tree()?, self.after.text().as_str(), &self.touched)?;
        let before = self.before.text().as_str();
        self.forbidden(self.before.tree()?, before, std::slice::from_ref(&(0..before.len()))).is_none().then_some(error)
    }

    /// The first thing within `ranges` that the language's `broken.scm` forbids.
    fn forbidden(&self, tree: &Tree, text: &str, ranges: &[Range<usize>]) -> Option<SyntaxError> {
        let mut error = None;
        walk(tree, |node, _| {
            let wanted = error.is_none() && !self.rules.language.broken.is_empty();
            if !wanted || first_meeting(ranges, &node.byte_range()).is_none() {
                return false;
            }
            let found = self.rules.broken().at(node, text);
            error = found
                .and_then(|found| Some(SyntaxError::new(found.get("broken")?.start_byte(), found.setting("message")?)));
            true
        });
        error
    }
}

/// The first key that its table or mapping already has.
fn repeated_key(source: &Source) -> Option<SyntaxError> {
    let (rules, text) = (Rules::of(source.language()?), source.text().as_str());
    let (mut seen, mut error) = (HashSet::new(), None);
    walk(source.tree()?, |node, ancestors| {
        let key = rules.broken().at(node, text).and_then(|found| found.get("unique"));
        if let (Some(key), Some(parent), None) = (key, ancestors.last(), &error) {
            let name = &text[key.byte_range()];
            if !seen.insert((parent.id(), name)) {
                error = Some(SyntaxError::new(key.start_byte(), format!("the key `{name}` is repeated")));
            }
        }
        error.is_none()
    });
    error
}
