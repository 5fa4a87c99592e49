//! A merge must not put one side's statement after the other side's `return`, where it would never run.

use std::ops::Range;

use super::change::{Change, slice};
use super::map::LineMap;
use super::nesting::Nesting;
use super::{Landing, shape};

/// How a statement starts that nothing comes back from.
const EXITS: &[&str] =
    &["break", "continue", "exit", "goto", "panic", "raise", "return", "sys.exit", "throw", "todo", "unreachable"];
/// How many lines of comments are passed to find a statement.
const LONGEST_COMMENT: usize = 64;

/// Whether `landing` leaves more statements behind an exit than `changes` did in the snapshot.
pub fn cuts_off(map: &LineMap, changes: &[Change], landing: &Landing) -> bool {
    let added = |nesting: &Nesting, lines: &Range<usize>, text: &str| {
        let after = dead_ends(nesting, lines, text);
        if after == 0 { 0 } else { after.saturating_sub(dead_ends(nesting, lines, slice(nesting.text, lines))) }
    };
    let by_merge = added(map.live_nesting(), &landing.lines, &landing.text);
    by_merge > 0 && by_merge > changes.iter().map(|change| added(map.base_nesting(), &change.lines, &change.text)).sum()
}

/// With `text` in the place of `lines`, how many statements in it or right after it follow an exit in their block.
fn dead_ends(nesting: &Nesting, lines: &Range<usize>, text: &str) -> usize {
    let is_code = |line: &str| !shape::is_blank(line) && !shape::leads(line);
    let above = (0..lines.start).rev().take(LONGEST_COMMENT).find(|&line| is_code(nesting.line(line)));
    let below = (lines.end..nesting.text.line_count()).take(LONGEST_COMMENT).map(|line| nesting.line(line));
    // The last statement of each block that is still open, from the outermost in.
    let mut open: Vec<&str> =
        nesting.enclosing(above.map_or(0, |line| line + 1), usize::MAX).map(|line| nesting.line(line)).collect();
    open.reverse();
    let mut count = 0;
    for line in text.lines().filter(|line| is_code(line)).chain(below.filter(|line| is_code(line)).take(1)) {
        while let Some(earlier) = open.pop_if(|earlier| shape::level(earlier) >= shape::level(line)) {
            count += usize::from(shape::level(earlier) == shape::level(line) && is_exit(earlier));
        }
        open.push(line);
    }
    count
}

fn is_exit(line: &str) -> bool {
    let line = line.trim_ascii();
    let is_keyword = |rest: &str| {
        let is_assigned = rest.trim_ascii_start().starts_with(['=', ':']);
        rest.is_empty() || rest.starts_with([' ', ';', '(', '!']) && !is_assigned
    };
    // As in Ruby's `return if done`.
    let is_conditional =
        (line.contains(" if ") || line.contains(" unless ")) && !line.contains(" else ") && !shape::opens(line);
    EXITS.iter().filter_map(|exit| line.strip_prefix(exit)).any(is_keyword) && !is_conditional
}
