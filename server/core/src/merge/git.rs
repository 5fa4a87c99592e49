//! Git's three-way merge, for a region that both sides touched: lines that one retyped and the other changed.
//!
//! The script's range says nothing of where the real changes lie among retyped lines, so git works that out too,
//! and its answer must be the same. It has none for changes on adjacent lines.

use std::ops::Range;

use git2::MergeFileInput;

use super::change::{self, Change, slice};
use super::settle::Outcome;
use super::sides::Sides;
use super::{Landing, Why};
use crate::text::Text;

pub fn confirm(sides: &Sides, outcomes: &mut [Outcome]) {
    let origin = |outcome: &Outcome| &sides.changes[outcome.changes.start].origin;
    for parts in outcomes.chunk_by_mut(|a, b| origin(a) == origin(b)).filter(|parts| parts.len() > 1) {
        let changes = &sides.changes[parts[0].changes.start..parts[parts.len() - 1].changes.end];
        let lines = changes[0].lines.start..changes[changes.len() - 1].lines.end;
        let by_line =
            |part: &Outcome| part.result.as_ref().ok().filter(|landing| landing.step.is_none()).map(Landing::as_change);
        let landed: Option<Vec<Change>> = parts.iter().map(by_line).collect();
        let Some(landed) = landed.filter(|_| sides.map.aligned.carry(&lines).is_none()) else { continue };
        let region = sides.map.aligned.zones.around(&lines);
        let (Some(ours), Some(merged)) =
            (applied(sides.map.base, &region.old, changes), applied(sides.map.live, &region.new, &landed))
        else {
            continue;
        };
        let by_git = merge_file(slice(sides.map.base, &region.old), &ours, slice(sides.map.live, &region.new));
        if by_git.is_some_and(|by_git| by_git != merged.as_bytes()) {
            parts.iter_mut().for_each(|part| part.result = Err(Why::LookAlike));
        }
    }
}

/// `lines` with `changes` made, if they lie within them and in order.
fn applied(text: &Text, lines: &Range<usize>, changes: &[Change]) -> Option<String> {
    let bytes = change::bytes(text, lines);
    let (mut result, mut done) = (String::new(), bytes.start);
    for replacement in changes.iter().map(|change| change.on(text)) {
        result.extend([text.as_str().get(done..replacement.range.start)?, &replacement.text]);
        done = replacement.range.end;
    }
    Some(result + text.as_str().get(done..bytes.end)?)
}

fn merge_file(base: &str, ours: &str, theirs: &str) -> Option<Vec<u8>> {
    let [base, ours, theirs] = [base, ours, theirs].map(|text| {
        let mut input = MergeFileInput::new();
        input.content(text.as_bytes());
        input
    });
    let result = git2::merge_file(&base, &ours, &theirs, None).ok()?;
    result.is_automergeable().then(|| result.content().to_vec())
}
