//! Finds identifiers, steered by the language's `tokens.scm`.

use std::ops::Range;

use tree_sitter::Tree;

use super::parse::walk;
use super::rules::Rules;
use crate::syntax::parsed::words;

pub fn identifiers(tree: &Tree, rules: &Rules, text: &str, name: &str) -> Vec<Range<usize>> {
    let (words, mut found) = (words(text, name, rules.language.ignores_case), Vec::new());
    let words_in = |range: Range<usize>| {
        let from = &words[words.partition_point(|word| word.start < range.start)..];
        from.iter().take_while(move |word| word.end <= range.end).cloned()
    };
    walk(tree, |node, _| {
        if words_in(node.byte_range()).next().is_none() {
            return false;
        }
        let Some(captures) = rules.tokens().at(node, text) else { return true };
        let each = |capture| captures.all(capture).map(|node| node.byte_range());
        let whole = |range: Range<usize>| words_in(range.clone()).filter(move |word| *word == range);
        found.extend(each("identifier").flat_map(whole));
        found.extend(each("words").flat_map(words_in));
        // `<Card>` and `<ui.Card>` are the program's, and `<label>` is HTML's.
        let is_component =
            |tag: &Range<usize>| text[tag.clone()].contains(|each: char| each.is_uppercase() || each == '.');
        found.extend(each("component").filter(is_component).flat_map(words_in));
        for range in each("marked") {
            // `@x`, `:x`, `$script:x` and `x:` are `x` with a mark, which they keep.
            found.extend(words_in(range.clone()).filter(|word| {
                !text[range.start..word.start].ends_with(['-', '.'])
                    && matches!(text[word.end..range.end].trim_end(), "" | ":" | "}")
            }));
        }
        found.extend(each("expands").flat_map(words_in).filter(|word| is_expanded(text, word)));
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

/// Whether a word in a text is `$word`, `${word}` or `$(word)`, with no `\` or second `$` to escape that.
fn is_expanded(text: &str, word: &Range<usize>) -> bool {
    let before = &text[..word.start];
    let bracketed = before.strip_suffix(['{', '(']).filter(|_| text[word.end..].starts_with(['}', ')', ':']));
    bracketed.unwrap_or(before).strip_suffix('$').is_some_and(|before| !before.ends_with(['\\', '$']))
}
