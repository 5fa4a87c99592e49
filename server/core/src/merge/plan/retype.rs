//! The second plan: where the other side changed only a statement's layout, or made just our change to it, a hunk that
//! found no place there needs none. The statement is taken whole, as we wrote it or as they did.

use std::ops::Range;

use crate::merge::hunks::Hunk;
use crate::merge::outcome::{Faults, Splice, Step};
use crate::merge::sides::Sides;
use crate::merge::version::ROOT;

/// `splices` with a whole statement in place of each hunk that is at fault, or the faults that this can't mend.
pub fn with_retyped(sides: &Sides, mut splices: Vec<Splice>, faults: Faults) -> Result<Vec<Splice>, Faults> {
    let found: Vec<_> = faults.iter().map(|(hunk, _)| retyped(sides, hunk)).collect();
    if found.iter().any(Option::is_none) {
        return Err(faults.into_iter().zip(found).filter(|each| each.1.is_none()).map(|each| each.0).collect());
    }
    let mut statements: Vec<Splice> = found.into_iter().flatten().collect();
    statements.sort_by_key(|statement| (statement.hunk.new.start, !statement.hunk.new.end));
    statements.dedup_by(|inner, outer| holds(&outer.hunk, &inner.hunk));
    splices.retain(|Splice { hunk, .. }| {
        let next = statements.partition_point(|statement| statement.hunk.new.end < hunk.new.end);
        !statements[next..].iter().take(2).any(|statement| holds(&statement.hunk, hunk))
    });
    statements.retain(|each| !sides.ours.ids(each.hunk.new.clone()).eq(sides.live.ids(each.place.clone())));
    splices.extend(statements);
    splices.sort_by_key(|splice| (splice.place.start, splice.place.end));
    if splices.windows(2).all(|pair| pair[0].place.end <= pair[1].place.start) { Ok(splices) } else { Err(faults) }
}

fn holds(outer: &Hunk, inner: &Hunk) -> bool {
    let holds = |outer: &Range<usize>, inner: &Range<usize>| outer.start <= inner.start && inner.end <= outer.end;
    holds(&outer.old, &inner.old) && holds(&outer.new, &inner.new)
}

/// The smallest statement round a hunk, or head of one, that the live text has as the snapshot does or as we do.
fn retyped(sides: &Sides, hunk: &Hunk) -> Option<Splice> {
    let Sides { base, ours, live, base_to_ours, base_to_live, .. } = sides;
    let beside = [hunk.new.start, hunk.new.start.wrapping_sub(1)].map(|at| ours.statement(ours.owner(at)));
    let splices = beside.into_iter().flat_map(|node| ours.ancestors(node)).filter_map(|new| {
        let old = base_to_ours.old_node(new)?;
        let now = base_to_live.new_node(old)?;
        let has_body = base.has_body(old) && ours.has_body(new) && live.has_body(now);
        let is_head_same = has_body && base.hash(base.head(old)) == live.hash(live.head(now));
        let head = is_head_same.then(|| (base.head(old), ours.head(new), live.head(now)));
        // A statement that we delete may live on elsewhere.
        let is_delete = hunk.new.is_empty() && base.whole_nodes(&hunk.old).is_some();
        let is_made = ours.hashes[new] == live.hashes[now] && (new == ROOT || !is_delete);
        let is_same = is_made || base.hashes[old] == live.hashes[now] && old != ROOT;
        let whole = is_same.then(|| (base.code(old), ours.code(new), live.code(now)));
        let splice =
            |(old, new, place)| Splice { hunk: Hunk { old, new }, place, beside: now, step: Some(Step::Layout) };
        head.into_iter().chain(whole).map(splice).find(|splice| holds(&splice.hunk, hunk))
    });
    splices.min_by_key(|splice| splice.place.len())
}
