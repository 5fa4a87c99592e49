//! The second plan, for statements that read differently in the live layout, as `(a,)` does beside `(a)`.

use std::ops::Range;

use crate::merge::hunks::Hunk;
use crate::merge::outcome::{Faults, Reason, Splice, Step};
use crate::merge::sides::Sides;
use crate::merge::version::ROOT;

/// `splices` with whole statements of ours in place of those that were misread. `None` if there is another fault.
pub fn with_retyped(sides: &Sides, mut splices: Vec<Splice>, faults: &Faults) -> Option<Vec<Splice>> {
    let statements = faults.iter().map(|(hunk, reason)| retyped(sides, hunk).filter(|_| *reason == Reason::Misread));
    let mut statements: Vec<Splice> = statements.collect::<Option<_>>()?;
    statements.sort_by_key(|statement| (statement.hunk.new.start, !statement.hunk.new.end));
    statements.dedup_by(|inner, outer| holds(&outer.hunk, &inner.hunk));
    splices.retain(|Splice { hunk, .. }| {
        let next = statements.partition_point(|statement| statement.hunk.new.end < hunk.new.end);
        !statements[next..].iter().take(2).any(|statement| holds(&statement.hunk, hunk))
    });
    splices.extend(statements);
    splices.sort_by_key(|splice| (splice.place.start, splice.place.end));
    splices.windows(2).all(|pair| pair[0].place.end <= pair[1].place.start).then_some(splices)
}

fn holds(outer: &Hunk, inner: &Hunk) -> bool {
    let holds = |outer: &Range<usize>, inner: &Range<usize>| outer.start <= inner.start && inner.end <= outer.end;
    holds(&outer.old, &inner.old) && holds(&outer.new, &inner.new)
}

/// Our version of the smallest statement round a hunk, or of its head, if the other side changed at most its layout.
fn retyped(sides: &Sides, hunk: &Hunk) -> Option<Splice> {
    let Sides { base, ours, live, base_to_ours, base_to_live, .. } = sides;
    let beside = [hunk.new.start, hunk.new.start.wrapping_sub(1)].map(|at| ours.statement(ours.owner(at)));
    let candidates = beside.into_iter().flat_map(|node| ours.ancestors(node)).filter(|&node| node != ROOT);
    let splices = candidates.filter_map(|new| {
        let old = base_to_ours.old_node(new)?;
        let now = base_to_live.new_node(old)?;
        let has_body = base.has_body(old) && ours.has_body(new) && live.has_body(now);
        let is_head_same = has_body && base.hash(base.head(old)) == live.hash(live.head(now));
        let head = is_head_same.then(|| (base.head(old), ours.head(new), live.head(now)));
        let whole = (base.hashes[old] == live.hashes[now]).then(|| (base.code(old), ours.code(new), live.code(now)));
        let splice =
            |(old, new, place)| Splice { hunk: Hunk { old, new }, place, beside: now, step: Some(Step::Layout) };
        head.into_iter().chain(whole).map(splice).find(|splice| holds(&splice.hunk, hunk))
    });
    splices.min_by_key(|splice| splice.place.len())
}
