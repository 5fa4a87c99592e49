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

/// Adds to `found` the matches in macros whose arguments parse as code.
pub fn add(found: &mut Rewritten, rewrite: &Rewrite, source: &Source, is_wanted: Filter) -> Option<()> {
    let (text, root) = (source.text().as_str(), source.tree()?.root_node());
    let (mut masks, mut arguments) = (Vec::new(), Vec::<Range<usize>>::new());
    for (at, _) in text.match_indices('!').filter(|(at, _)| text[..*at].ends_with(is_word)) {
        let list = root.descendant_for_byte_range(at + 1, at + 2).and_then(|bracket| bracket.parent());
        let list = list.filter(|list| list.kind() == "token_tree" && list.start_byte() == at + 1);
        let Some(list) = list.filter(|_| text[at + 1..].starts_with(['(', '['])) else { continue };
        masks.push(Replacement::new(at..at + 1, if text[at + 1..].starts_with('(') { "_" } else { "*" }));
        let is_outermost = list.parent().is_some_and(|parent| parent.kind() == "macro_invocation");
        arguments.extend(
            (is_outermost && may_match(rewrite, &Text::new(&text[list.byte_range()]))).then(|| list.byte_range()),
        );
    }
    let masked = (!arguments.is_empty()).then(|| source.edited(&Edit::from_sorted(masks)))?;
    let root = masked.tree()?.root_node();
    arguments.retain(|list| {
        let node = root.descendant_for_byte_range(list.start, list.end);
        node.is_some_and(|node| node.byte_range() == *list && !node.has_error())
    });
    let is_argument = |site: &Range<usize>| {
        first_meeting(&arguments, site).is_some_and(|list| list.start < site.start && site.end < list.end)
    };
    let mut inner = in_tree(rewrite, &masked, &|site| is_argument(site) && is_wanted(site)).ok()?;
    inner.matches.retain(|each| {
        let range = each.change.range.clone();
        !is_matched(found, range.start) && text[range.clone()] == masked.text()[range]
    });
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
