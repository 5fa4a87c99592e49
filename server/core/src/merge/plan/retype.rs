//! The second plan: where the other side changed only a statement's layout, or made just our change to it, a hunk that
//! found no place there needs none. The statement is taken whole, as we wrote it or as they did.

use std::ops::Range;

use crate::merge::hunks::Hunk;
use crate::merge::outcome::{Faults, Reason, Splice, Step};
use crate::merge::sides::Sides;
use crate::merge::version::{ROOT, Version};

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

/// The hunks that have a place, but are better made as whole statements. The other side laid those out for the old
/// tokens, in a way that no formatter takes back.
pub fn ill_fitting(sides: &Sides, splices: &[Splice]) -> Faults {
    let Sides { base, ours, live, base_to_live, .. } = sides;
    let length =
        |version: &Version, tokens: &Range<usize>| version.gap(tokens.end).start - version.gap(tokens.start).start;
    let is_ill = |Splice { hunk: Hunk { old, new }, place, .. }: &&Splice| {
        // Our comment is about its line, which they have joined to another.
        let remark = new.clone().find(|&at| ours.tokens[at].is_comment && ours.tokens[at].mate().is_some());
        let line = remark.filter(|&at| !ours.starts_line(at)).map(|at| ours.lines_round(at, at).start);
        let now = line.and_then(|at| if at == new.start { Some(place.start) } else { sides.live_token(at) });
        // Braces round a macro call stay, even once it is short enough to do without.
        let first = live.code(live.statement(live.owner(place.start))).start;
        let is_braced = |version: &Version, at: usize| version.text[version.gap(at)].contains('{');
        now.is_some_and(|at| !live.starts_line(at))
            || live.spelling(first + 1) == "!"
                && is_braced(live, first)
                && base_to_live.old_token(first).is_some_and(|at| !is_braced(base, at))
                && length(ours, new) < length(base, old)
    };
    let hunks = splices.iter().filter(is_ill).map(|splice| &splice.hunk);
    hunks.filter(|hunk| retyped(sides, hunk).is_some()).map(|hunk| (hunk.clone(), Reason::Misread)).collect()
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
        let is_known = !base_to_live.is_doubtful(base.code(old).start);
        let is_head_same = has_body && is_known && base.hash(base.head(old)) == live.hash(live.head(now));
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
