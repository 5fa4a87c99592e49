//! Brackets and tags that have no partner, counted in a tree.

use std::collections::BTreeMap;

use tree_sitter::Tree;

use crate::syntax::backends::tree_sitter::parse::walk;
use crate::syntax::backends::tree_sitter::rules::Rules;

const PAIRS: [(char, char); 3] = [('{', '}'), ('(', ')'), ('[', ']')];

/// What parsed has its brackets in pairs, so only the tokens that lie loose in errors count, and those made up.
pub fn unmatched_brackets(tree: &Tree, text: &str) -> impl Iterator<Item = ((char, char), isize)> + use<> {
    let mut excess = [0; PAIRS.len()];
    walk(tree, |node, ancestors| {
        let is_loose = !node.has_error() && ancestors.last().is_some_and(|parent| parent.is_error());
        let (sign, marks) = match text.get(node.byte_range()).unwrap_or_default() {
            _ if node.is_missing() => (-1, node.kind()),
            own if (is_loose && !node.is_named()) || (node.is_error() && node.child_count() == 0) => (1, own),
            own if is_loose && own.len() <= 2 && !node.is_extra() && !node.kind().contains("content") => (1, own),
            _ => (0, ""),
        };
        for (count, (opener, closer)) in excess.iter_mut().zip(PAIRS) {
            *count += sign * excess_in(marks, (opener, closer));
        }
        node.has_error()
    });
    PAIRS.into_iter().zip(excess).filter(|(_, count)| *count != 0)
}

/// How many more openers than closers a text has, in its strings and comments too.
pub fn excess_in(text: &str, (opener, closer): (char, char)) -> isize {
    text.matches(opener).count() as isize - text.matches(closer).count() as isize
}

/// For each name, how many more start tags than end tags it has, unless that is none.
pub fn unmatched_tags<'a>(tree: &Tree, text: &'a str, rules: &Rules) -> BTreeMap<&'a str, isize> {
    let mut excess = BTreeMap::new();
    let name_at =
        |start: usize| text.get(start..)?.split(|each: char| each.is_whitespace() || "<>/".contains(each)).next();
    walk(tree, |node, _| {
        // The scanner takes an end tag that it does not expect for an error, but its `</` is still a token.
        let tag = match rules.broken().at(node, text).and_then(|found| found.get("opens")) {
            // To HTML the `/` of `<a b=c/>` is part of the value, but not to its author.
            Some(_) if text.get(node.byte_range()).is_some_and(|tag| tag.ends_with("/>")) => None,
            Some(name) => name_at(name.start_byte()).zip(Some(1)),
            None if node.kind() == "</" && !node.is_missing() => name_at(node.end_byte()).zip(Some(-1)),
            None => return true,
        };
        tag.into_iter().for_each(|(name, change)| *excess.entry(name).or_insert(0) += change);
        false
    });
    let may_be_open = |name: &str| rules.language.void_tags.iter().any(|void| void.eq_ignore_ascii_case(name));
    excess.retain(|name, count| *count != 0 && !name.is_empty() && !may_be_open(name));
    excess
}
