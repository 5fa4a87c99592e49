//! `rewrite` in the arguments of Rust's macros, which the grammar reads as bare tokens.
//!
//! They are parsed again in a copy where each `!` is overwritten, so that they are code at the same offsets:
//!
//! ```text
//! assert_eq!(f(a), vec![b])    →    assert_eq_(f(a), vec*[b])
//! ```

use std::ops::Range;

use super::{Filter, Rewritten, in_tree, may_match};
use crate::edit::{Edit, Replacement};
use crate::script::Rewrite;
use crate::syntax::{Source, first_meeting};
use crate::text::Text;
use crate::words::is_word;

pub fn may_have(source: &Source) -> bool {
    source.language().is_some_and(|language| language.name == "rust")
}

/// Where each macro's arguments start. One in a string does no harm.
fn argument_lists(code: &str) -> impl Iterator<Item = usize> {
    let bangs = code.match_indices('!').map(|(at, _)| at + 1);
    bangs.filter(|&at| code[..at - 1].ends_with(is_word) && code[at..].starts_with(['(', '[']))
}

fn masks(code: &str) -> Edit {
    let mask = |at: usize| Replacement::new(at - 1..at, if code[at..].starts_with('(') { "_" } else { "*" });
    Edit::from_sorted(argument_lists(code).map(mask).collect())
}

pub fn as_code(source: &Source) -> Source {
    source.edited(&masks(source.text().as_str()))
}

/// Adds to `found` the matches in macros whose arguments parse as code, and those of a pattern that is such a macro.
pub fn add(found: &mut Rewritten, rewrite: &Rewrite, source: &Source, is_wanted: Filter) -> Option<()> {
    let (text, root) = (source.text().as_str(), source.tree()?.root_node());
    let invocation = |at: usize| {
        let list = root.descendant_for_byte_range(at, at + 1)?.parent().filter(|list| list.start_byte() == at)?;
        let whole = list.parent().filter(|parent| parent.kind() == "macro_invocation")?.byte_range();
        may_match(rewrite, &Text::new(&text[whole.clone()])).then_some((whole, list.byte_range()))
    };
    let invocations = Vec::from_iter(argument_lists(text).filter_map(invocation));
    let masked = (!invocations.is_empty()).then(|| as_code(source))?;
    let root = masked.tree()?.root_node();
    let parses = |(_, list): &(_, Range<usize>)| {
        let node = root.descendant_for_byte_range(list.start, list.end);
        node.is_some_and(|node| node.byte_range() == *list && !node.has_error())
    };
    let (wholes, lists): (Vec<_>, Vec<_>) = invocations.into_iter().filter(parses).unzip();
    let is_macro = argument_lists(&rewrite.pattern).next().is_some();
    let is_inside = |site: &Range<usize>| {
        // A pattern for calls or products must not take a macro for one.
        let is_misread = !is_macro && text[site.clone()] != masked.text()[site.clone()];
        first_meeting(&lists, site).is_some_and(|list| list.start < site.start && site.end < list.end && !is_misread)
            || is_macro && first_meeting(&wholes, site) == Some(site)
    };
    let rewrite = Rewrite { pattern: masks(&rewrite.pattern).apply(&rewrite.pattern), ..rewrite.clone() };
    let mut inner = in_tree(&rewrite, [source, &masked], &|site| is_inside(site) && is_wanted(site)).ok()?;
    inner.matches.retain(|each| !is_matched(found, each.change.range.start));
    found.sites.extend(inner.sites.iter().filter(|site| is_matched(&inner, site.start)).cloned());
    found.unmatched.retain(|&at| !is_matched(&inner, at));
    found.matches.extend(inner.matches);
    found.matches.sort_by_key(|each| each.change.range.start);
    Some(())
}

fn is_matched(found: &Rewritten, offset: usize) -> bool {
    let next = found.matches.partition_point(|each| each.change.range.end <= offset);
    found.matches.get(next).is_some_and(|each| each.change.range.start <= offset)
}
