//! The order of what both sides added at one point.

use std::ops::{Range, RangeInclusive};

use stet_grammars::Spacing;

use crate::merge::sides::Sides;
use crate::merge::version::{Kind, ROOT, Version};

/// What counts only at the top of its block: a docstring, `"use strict"`, front matter and so on.
const PREAMBLES: [&str; 8] = ["\"", "'", "---", "#!", "//!", "super(", "from __future__", "declare("];

/// Ours go after the lines that they added at the same point. But they stay in the paragraph above if they touch it, and
/// above a line that starts something else: `private`, `_ =>`, `---`, or one with less margin; and above what has to come last.
pub fn among_theirs(
    sides: &Sides,
    new: &Range<usize>,
    points: RangeInclusive<usize>,
    (block, above): (usize, Option<usize>),
    sticks: bool,
) -> Option<usize> {
    let Sides { ours, live, .. } = sides;
    let is_string = ours.spelling(new.start).starts_with(['"', '\'', '-']);
    let is_first =
        is_preamble(ours, new.start) && (above.is_none() || !is_string) && !is_preamble(live, *points.start());
    if points.start() == points.end()
        || is_first && !ours.are_items(new) && !matches!(ours.spelling(new.start.wrapping_sub(1)), "(" | "[")
    {
        return Some(*points.start());
    }
    let is_between =
        |&at: &usize| live.starts_line(at) && live.nodes[live.spanning(at)].depth <= live.nodes[block].depth;
    let margin = above.map_or(0, |node| live.margin(live.code(node).start).len());
    let divides = |&at: &usize| {
        let line = live.lines_round(at, at);
        let is_code = live.spacing != Spacing::Indented && live.is_code();
        let is_bare = line.len() == 1 && !live.are_items(&line) && !live.is(at, Kind::String);
        let has_no_name = !live.tokens[at].is_name() || live.spelling(at) == "_";
        let is_catch_all =
            has_no_name && matches!(live.spelling(at + 1), "=>" | "->" | ":" | ")") && !live.is(at, Kind::Open)
                || live.spelling(at).eq_ignore_ascii_case("else");
        let is_rule = line.len() > 2 && live.tokens[line].iter().all(|token| token.kind == Kind::Mark)
            || live.spelling(at) == "---"
            || ["#el", "[["].iter().any(|start| starts(live, at, start) && !starts(ours, new.start, start));
        !live.tokens[at].is_comment
            && (is_code && (is_bare || is_catch_all)
                || is_rule
                || live.margin(at).len() < margin
                || comes_last(sides, new, at))
    };
    let (start, end) = points.into_inner();
    let divider = (start..end).filter(is_between).find(divides);
    let follows_blank = |at: &usize| !live.lines_before(*at).is_empty();
    let paragraph_end = (start..end).filter(is_between).find(follows_blank).filter(|_| sticks);

    let fits = |at: &usize| {
        let is_last = live.is(*at, Kind::Close) || live.starts_list(*at) || ours.starts_list(new.start);
        is_between(at)
            && (is_last || live.follows_comma(*at) == ours.follows_comma(new.start))
            && divider.is_none_or(|divider| *at == start || follows_blank(at) || *at == divider)
    };
    last_point(live, start..=paragraph_end.into_iter().chain(divider).min().unwrap_or(end), fits)
}

/// Whether their statement at `at` is its block's value, as `Ok(())` is, or runs the definitions above it, as
/// `if __name__ == "__main__":` does.
fn comes_last(Sides { ours, live, .. }: &Sides, new: &Range<usize>, at: usize) -> bool {
    let (node, end) = (live.owner(at), live.code(live.owner(at)).end);
    let is_value = ours.spelling(new.end - 1) == ";" && live.spelling(end - 1) == ")" && live.spelling(end) == "}";
    let is_script = live.spacing == Spacing::Indented && live.nodes[node].parent == ROOT && live.has_body(node);
    is_value || is_script && !live.is_declaration(node) && ours.nodes[ours.owner(new.start)].name.is_some()
}

/// The last of `points` that `fits`, and that does not part a comment or a label from the line that it is about.
pub fn last_point(live: &Version, points: RangeInclusive<usize>, fits: impl Fn(&usize) -> bool) -> Option<usize> {
    let start = *points.start();
    let is_comment = |at: usize| live.tokens.get(at).is_some_and(|token| token.is_comment);
    points.filter(fits).rfind(|&at| {
        let follows_remark = at > start
            && live.leads_in(live.lines_round(at - 1, at - 1).start)
            && !is_preamble(live, live.code(live.owner(at - 1)).start)
            && live.lines_before(at).is_empty();
        let follows_label = at > start && live.spelling(at - 1) == ":";
        live.is_boundary(at) && !follows_remark && !follows_label && (live.starts_line(at) || !is_comment(at))
    })
}

fn is_preamble(version: &Version, token: usize) -> bool {
    PREAMBLES.iter().any(|start| starts(version, token, start))
}

fn starts(version: &Version, token: usize, start: &str) -> bool {
    version.text.as_str()[version.gap(token).end..].starts_with(start)
}
