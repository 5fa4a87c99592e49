//! Verdicts from a tree-sitter grammar. Each lags behind its language, so an error alone proves nothing.

use std::ops::Range;

use tree_sitter::{Node, Tree};

use super::renamed::has_only_new_names;
use super::repair::{self, ErrorExtent};
use super::{Check, Verdict, keys, neighbours, nesting, newly, terminator};
use crate::edit::{Hunk, Replacement};
use crate::syntax::backends::tree_sitter::masks;
use crate::syntax::backends::tree_sitter::parse::{errors, is_clean, is_multiline, moved, parse, walk};
use crate::syntax::excerpt::Excerpt;
use crate::syntax::ranges::first_meeting;
use crate::syntax::{Source, SyntaxError, Unparsed};
use crate::text::Lines;

/// How many lines are tried for a lost `;`, each at the cost of a small parse.
const MAX_SUSPECTS: usize = 4;

/// A source's tree and the text that it is of: without what the language masks, if that takes its errors away.
fn best_tree(source: &Source) -> Result<(&str, &Tree), Unparsed> {
    let parsed = source.concrete().unwrap_or(Err(Unparsed::TooBroken))?;
    Ok(parsed.sound(source.text()).unwrap_or((source.text().as_str(), &parsed.tree)))
}

impl Check<'_> {
    pub(super) fn by_grammar(&self) -> Verdict {
        if (self.rules.language.excerpts && self.passes_by_excerpt()) || self.passes_by_reuse() {
            return Verdict::Sound;
        }
        let after = best_tree(self.after);
        if after.is_ok_and(|(text, tree)| is_clean(tree) && self.forbidden(tree, text, &self.reach()).is_empty()) {
            return Verdict::Sound;
        }
        let ((old_text, old), (text, tree)) = match best_tree(self.before).and_then(|before| Ok((before, after?))) {
            Ok(trees) => trees,
            Err(why) => return Verdict::Unchecked(why).or(|| self.brackets().into()),
        };
        let (was, is) = (ErrorExtent::of(old), ErrorExtent::of(tree));
        if is == was || is_clean(tree) {
            let count = |tree, text: &str| self.forbidden(tree, text, std::slice::from_ref(&(0..text.len()))).len();
            let first = |ranges: &[Range<usize>]| self.forbidden(tree, text, ranges).into_iter().next();
            let near = first(&self.touched).or_else(|| first(&self.reach()));
            let near = near.filter(|_| is == was && count(tree, text) > count(old, old_text));
            return near.or_else(|| (!is_clean(tree)).then(|| self.brackets())?).into();
        }
        let sure = self.brackets().or_else(|| self.loose_bracket((old_text, old), (text, tree)));
        let sure = sure.or_else(|| is.exceeds(was).then(|| self.repairable(was))?);
        match sure {
            Some(error) => self.unless_templated(error),
            None if is.count > was.count => Verdict::Doubtful(self.first_error(tree)),
            None => Verdict::Sound,
        }
    }

    /// Where an edit may bring in what `broken.scm` forbids. A doubled `end` closes the block round it, far below.
    fn reach(&self) -> Vec<Range<usize>> {
        let below = self.touched.first().map_or(0, |first| first.start)..self.after.text().len();
        if self.rules.language.closers.is_empty() { self.touched.clone() } else { vec![below] }
    }

    /// For a format that does not change, and whose grammar is true to it.
    pub(super) fn by_strict_grammar(&self) -> Verdict {
        match best_tree(self.after) {
            Err(why) => Verdict::Unchecked(why),
            Ok((_, tree)) if is_clean(tree) => newly(keys::first_repeated, self.before, self.after)
                .filter(|_| self.before.clean_tree().is_some())
                .into(),
            Ok((_, tree)) if self.before.sound_tree().is_some() => Verdict::Broken(self.first_error(tree)),
            Ok((_, tree)) => Verdict::StillBroken(self.first_error(tree)),
        }
    }

    /// Counts with the trees, in a language that has no pattern for its comments and literals.
    fn loose_bracket(&self, before: (&str, &Tree), after: (&str, &Tree)) -> Option<SyntaxError> {
        if self.rules.language.inert.is_some() || nesting::unmatched_brackets(before.1, before.0).next().is_some() {
            return None;
        }
        // Inside an error a grammar may lose a token, so the bare characters must have changed the same way.
        let agrees = |&(pair, count): &((char, char), isize)| {
            (nesting::excess_in(after.0, pair) - nesting::excess_in(before.0, pair)).signum() == count.signum()
        };
        let ((opener, closer), count) = nesting::unmatched_brackets(after.1, after.0).find(agrees)?;
        let message = if count > 0 {
            format!("a `{opener}` is never closed")
        } else {
            format!("a `{closer}` has nothing to close")
        };
        Some(SyntaxError::new(self.first_change(), message))
    }

    /// An error that one closer or terminator, more or fewer, takes away. New syntax is not repaired so.
    fn repairable(&self, was: ErrorExtent) -> Option<SyntaxError> {
        let language = self.rules.language;
        repair::by_closer(self.before, self.edit, self.after, was).or_else(|| {
            let (excerpt, tree) =
                self.excerpt(&self.touched).filter(|_| was.count == 0 && !language.terminators.is_empty())?;
            terminator::missing(language, &excerpt, &tree)
        })
    }

    fn passes_by_excerpt(&self) -> bool {
        let (before, after, keywords) = (self.before.text(), self.after.text(), self.rules.language.keywords);
        let needs_parse =
            |hunk: &&Hunk| keywords.is_none_or(|keywords| !has_only_new_names(before, after, hunk, keywords));
        let affected =
            Vec::from_iter(self.hunks.iter().filter(needs_parse).map(|hunk| neighbours::affected(before, after, hunk)));
        affected.is_empty()
            || self.excerpt(&affected).is_some_and(|(Excerpt { text, touched, .. }, tree)| {
                if is_clean(&tree) {
                    self.forbidden(&tree, text.as_str(), &touched).is_empty()
                } else {
                    masks::parse_masked(self.rules, &text, &tree).is_some()
                }
            })
    }

    /// Where a server has parsed the text before, most of that tree serves again.
    fn passes_by_reuse(&self) -> bool {
        let Some((parsed, tree)) = self.before.sound_tree_at_hand() else { return false };
        let (before, edit) = (self.before.text(), self.edit);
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
            .is_ok_and(|tree| is_clean(&tree) && self.forbidden(&tree, &after, &self.reach()).is_empty())
    }

    /// Here an error in the tree proves nothing, but the lack of one overrules the count of brackets.
    pub(super) fn by_brackets(&self) -> Verdict {
        if let Some(error) = self.brackets() {
            let suspect = |(excerpt, tree): (Excerpt, Tree)| {
                // A doubled `fi` closes the `if` round it, and the grammar objects only at that one's `else` or `fi`.
                let all = 0..excerpt.text.len();
                !is_clean(&tree) || !self.forbidden(&tree, excerpt.text.as_str(), &[all]).is_empty()
            };
            return self.excerpt(&self.touched).is_none_or(suspect).then_some(error).into();
        }
        if let Some(error) = self.lost_parenthesis() {
            return Verdict::Broken(error);
        }
        let text = self.after.text();
        match self.lost_terminator() {
            Some(error) if terminator::may_call_macro(text, text.line_of(error.offset)) => Verdict::Doubtful(error),
            error => error.into(),
        }
    }

    /// Where words are the brackets, parentheses can't be counted, since a pattern of `case` has only one.
    fn lost_parenthesis(&self) -> Option<SyntaxError> {
        let excess = |source: &Source| nesting::excess_in(source.text().as_str(), ('(', ')'));
        (self.rules.language.brackets.is_some() && excess(self.before) != excess(self.after)).then_some(())?;
        let (was, is) = (ErrorExtent::of(self.before.tree()?), ErrorExtent::of(self.after.tree()?));
        is.exceeds(was).then(|| repair::by_closer(self.before, self.edit, self.after, was))?
    }

    fn lost_terminator(&self) -> Option<SyntaxError> {
        let text = Some(self.after.text()).filter(|_| !self.rules.language.terminators.is_empty())?;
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
        let excerpt = Excerpt::around(self.after, touched);
        let tree = parse(self.rules.language, excerpt.text.as_str(), None).ok()?;
        Some((excerpt, tree))
    }

    fn first_error(&self, tree: &Tree) -> SyntaxError {
        let errors = errors(tree);
        let near = errors
            .iter()
            .find(|error| first_meeting(&self.touched, &(error.start_byte()..error.end_byte() + 1)).is_some());
        let mut node = near.or(errors.first()).copied().unwrap_or(tree.root_node());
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

    /// What the language's `broken.scm` forbids within `ranges`.
    fn forbidden(&self, tree: &Tree, text: &str, ranges: &[Range<usize>]) -> Vec<SyntaxError> {
        let mut errors = Vec::new();
        if !self.rules.language.broken.contains("@broken") {
            return errors;
        }
        let goes_deeper = !self.rules.broken().is_only_for(tree.root_node());
        walk(tree, |node, _| {
            // Inside an error, the tree's shape means little.
            if node.is_error() || first_meeting(ranges, &node.byte_range()).is_none() {
                return false;
            }
            let found = self.rules.broken().at(node, text);
            errors.extend(found.and_then(|found| {
                Some(SyntaxError::new(found.get("broken")?.start_byte(), found.setting("message")?))
            }));
            goes_deeper
        });
        errors
    }
}
