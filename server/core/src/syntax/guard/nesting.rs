//! Brackets that have no partner, counted in a tree.

use tree_sitter::Tree;

use crate::syntax::backends::tree_sitter::parse::walk;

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
