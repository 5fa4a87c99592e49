//! Overwrites what a preprocessor or a template engine would take out of a text, leaving all else in its place.

use std::borrow::Cow;
use std::ops::Range;

use regex_automata::{Input, PatternID};
use tree_sitter::Tree;

use super::parse::{errors, is_clean, moved, parse};
use super::rules::Rules;
use crate::edit::Edit;
use crate::syntax::backends::MAX_BYTES;
use crate::syntax::ranges::first_meeting;
use crate::text::{Lines, Text};

/// If the errors in `tree` all come from such things: the text without them, and its tree.
pub fn parse_masked(rules: &Rules, text: &Text, tree: &Tree) -> Option<(String, Tree)> {
    if is_clean(tree) || rules.masks().is_empty() {
        return None;
    }
    let parsed = |overwritten: String| {
        let old = moved(tree, text, &Edit::between(text.as_str(), &overwritten));
        let tree = parse(rules.language, &overwritten, old.as_ref()).ok().filter(is_clean)?;
        Some((overwritten, tree))
    };
    // The patterns know nothing of strings, so one may spoil a good line; but an error may also be far from its cause.
    let errors = error_lines(text, tree);
    let near = overwritten(rules, text, |range| first_meeting(&errors, range).is_some());
    near.clone()
        .and_then(parsed)
        .or_else(|| overwritten(rules, text, |_| true).filter(|all| Some(all) != near.as_ref()).and_then(parsed))
}

/// `None` if nothing that is `wanted` is masked.
fn overwritten(rules: &Rules, text: &Text, wanted: impl Fn(&Range<usize>) -> bool) -> Option<String> {
    let masked = masked(rules, text, std::slice::from_ref(&(0..text.len())), wanted).text;
    (masked != text.as_str()).then(|| masked.into_owned())
}

pub struct Masked<'a> {
    pub text: Cow<'a, str>,
    /// The groups of that name.
    pub attributes: Vec<Range<usize>>,
}

/// `text` with the `wanted` matches of the language's `masks.txt` overwritten, in the `searched` stretches.
pub fn masked<'a>(
    rules: &Rules,
    text: &'a Text,
    searched: &[Range<usize>],
    wanted: impl Fn(&Range<usize>) -> bool,
) -> Masked<'a> {
    let (mut bytes, mut attributes) = (Cow::Borrowed(text.as_str().as_bytes()), Vec::new());
    for pattern in rules.masks().iter().filter(|_| text.len() <= MAX_BYTES) {
        let mut groups = Vec::new();
        let matches = searched.iter().flat_map(|range| pattern.captures_iter(Input::new(&*bytes).range(range.clone())));
        for found in matches.filter(|found| found.get_match().is_some_and(|all| wanted(&all.range()))) {
            let named = pattern.group_info().pattern_names(PatternID::ZERO).zip(found.iter()).skip(1);
            groups.extend(named.filter_map(|(name, group)| Some((name, group?.range()))));
        }
        attributes.extend(groups.iter().filter(|group| group.0 == Some("attribute")).map(|group| group.1.clone()));
        groups.into_iter().for_each(|(name, range)| overwrite(&mut bytes.to_mut()[range], name));
    }
    let overwritten = if let Cow::Owned(bytes) = bytes { String::from_utf8(bytes).ok() } else { None };
    Masked { text: overwritten.map_or(text.as_str().into(), Cow::Owned), attributes }
}

/// A group with no name, or `attribute`, becomes blanks; one named `quoted` a string; and any other a word.
fn overwrite(group: &mut [u8], name: Option<&str>) {
    match (name, group) {
        (None | Some("attribute"), group) => {
            group.iter_mut().filter(|byte| **byte != b'\n').for_each(|byte| *byte = b' ')
        }
        (Some("quoted"), [open, inside @ .., close]) => {
            (*open, *close) = (b'"', b'"');
            inside.fill(b'x');
        }
        (_, group) => group.fill(b'x'),
    }
}

/// The lines that have errors and their neighbours, as sorted ranges.
fn error_lines(text: &Text, tree: &Tree) -> Vec<Range<usize>> {
    let lines = errors(tree).into_iter().filter_map(|error| text.around(text.lines_of(&error.byte_range()), 1));
    Lines::union(lines).into_iter().map(|lines| text.span(lines)).collect()
}
