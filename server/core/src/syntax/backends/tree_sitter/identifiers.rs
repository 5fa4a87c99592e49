//! Finds identifiers, steered by the language's `tokens.scm`.

use std::ops::Range;

use tree_sitter::Tree;

use super::parse::walk;
use super::rules::Rules;
use crate::syntax::parsed::words;

pub fn identifiers(tree: &Tree, rules: &Rules, text: &str, name: &str) -> Vec<Range<usize>> {
    let (words, mut found) = (words(text, name), Vec::new());
    let words_in = |range: Range<usize>| {
        let from = &words[words.partition_point(|word| word.start < range.start)..];
        from.iter().take_while(move |word| word.end <= range.end).cloned()
    };
    walk(tree, |node, _| {
        if words_in(node.byte_range()).next().is_none() {
            return false;
        }
        let Some(captures) = rules.tokens().at(node, text) else { return true };
        found.extend(
            captures.all("identifier").map(|node| node.byte_range()).filter(|range| text[range.clone()] == *name),
        );
        for range in captures.all("marked").map(|node| node.byte_range()) {
            // `@x`, `:x` and `#x` are `x` with a mark, which they keep.
            if text[range.clone()]
                .strip_suffix(name)
                .is_some_and(|mark| mark.bytes().all(|byte| b"@:#".contains(&byte)))
            {
                found.push(range.end - name.len()..range.end);
            }
        }
        for range in captures.all("code").map(|node| node.byte_range()) {
            let code = rules.code(&text[range.clone()]).unwrap_or_default();
            found.extend(code.iter().flat_map(|code| words_in(range.start + code.start..range.start + code.end)));
        }
        true
    });
    found.sort_unstable_by_key(|range| range.start);
    found.dedup();
    found
}
