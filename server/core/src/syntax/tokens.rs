//! Finds identifiers and multi-line strings, steered by the language's `tokens.scm`.

use std::ops::Range;

use stet_grammars::Guard;

use super::parse::{is_multiline, walk};
use super::rules::Rules;
use super::{Source, python, rust};
use crate::words::is_word;

pub fn identifiers(source: &Source, rules: &Rules, name: &str) -> Option<Vec<Range<usize>>> {
    if !rules.language.is_code() {
        return None;
    }
    let text = source.text().as_str();
    let words = words(text, name);
    let mut found = Vec::new();
    match rules.language.guard {
        _ if words.is_empty() => return Some(found),
        Guard::Python => return python::identifiers(text, name),
        Guard::Rust => return rust::identifiers(text, name),
        _ => {}
    }
    let words_in = |range: Range<usize>| {
        let from = &words[words.partition_point(|word| word.start < range.start)..];
        from.iter().take_while(move |word| word.end <= range.end).cloned()
    };
    walk(source.tree()?, |node, _| {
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
    Some(found)
}

/// Where `name` is in `text`, and not in the middle of a word. Only these need a parse to judge.
pub fn words(text: &str, name: &str) -> Vec<Range<usize>> {
    let all = memchr::memmem::find_iter(text.as_bytes(), name).map(|at| at..at + name.len());
    let starts_word = |at: usize| !name.starts_with(is_word) || !text[..at].ends_with(is_word);
    all.filter(|word| !word.is_empty() && starts_word(word.start) && !text[word.end..].starts_with(is_word)).collect()
}

pub fn verbatim(source: &Source, rules: &Rules) -> Option<Vec<Range<usize>>> {
    match rules.language.guard {
        Guard::Python => return python::verbatim(source.text().as_str()),
        Guard::Rust => return rust::verbatim(source.text().as_str()),
        _ if !rules.language.tokens.contains("@string") => return None,
        _ => {}
    }
    let mut strings = Vec::new();
    walk(source.tree()?, |node, _| {
        if !is_multiline(node) {
            return false;
        }
        let string = rules.tokens().at(node, source.text().as_str()).and_then(|found| found.get("string"));
        strings.extend(string.map(|string| string.byte_range()));
        string.is_none()
    });
    Some(strings)
}
