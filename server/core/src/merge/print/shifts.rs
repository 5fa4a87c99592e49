//! Carries our changes of indentation onto the live lines, and onto those that the other side added among them.

use rustc_hash::FxHashMap;
use stet_grammars::Spacing;

use super::margins::Margins;
use crate::edit::Replacement;
use crate::merge::hunks::Hunk;
use crate::merge::outcome::{Faults, Printed, Reason, Step};
use crate::merge::sides::Sides;
use crate::merge::version::{Position, ROOT};
use crate::text::indentation;

#[derive(Clone)]
struct Shift<'a> {
    from: &'a str,
    to: String,
    /// The point before the line that we shifted.
    hunk: Hunk,
}

/// A replacement for each margin that changes, in the live text's order.
pub fn of<'a>(sides: &Sides<'a>, margins: &Margins<'a>) -> Result<Vec<Printed>, Faults> {
    let Sides { base, ours, live, base_to_ours, base_to_live, .. } = sides;
    let tokens = (0..base.tokens.len()).filter_map(|old| Some((old, base_to_ours.new_token(old)?)));
    let nodes = (1..base.nodes.len())
        .filter_map(|old| Some((base.code(old).start, ours.code(base_to_ours.new_node(old)?).start)));
    let is_shifted = |&(old, new): &(usize, usize)| {
        base.starts_line(old)
            && ours.starts_line(new)
            && base.margin(old) != ours.margin(new)
            && !base_to_ours.has_moved(old)
    };
    let shifted: FxHashMap<usize, _> =
        nodes.chain(tokens).filter(is_shifted).map(|pair| (base.line(pair.0), pair)).collect();
    let hunk = |(old, new): (usize, usize)| Hunk { old: old..old, new: new..new };
    if let Some(&pair) = shifted.values().filter(|pair| base_to_live.is_doubtful(pair.0)).min() {
        return Err(vec![(hunk(pair), Reason::LookAlike)]);
    }
    // An edit that only indents has no hunk to find that its lines are gone.
    let only_indents =
        || (0..base.tokens.len()).map(|at| base_to_ours.new_token(at)).eq((0..ours.tokens.len()).map(Some));
    let are_gone = shifted.values().all(|pair| base_to_live.new_token(pair.0).is_none());
    if let Some(&pair) =
        shifted.values().min().filter(|_| are_gone && base.spacing == Spacing::Indented && only_indents())
    {
        return Err(vec![(hunk(pair), sides.what_became_of(pair.0..pair.0 + 1))]);
    }
    let firsts: Vec<usize> = (0..live.tokens.len()).filter(|&at| !shifted.is_empty() && live.starts_line(at)).collect();
    // For each live line: `None` if it is new, and else whether and how it is shifted.
    let mut lines: Vec<Option<Option<Shift>>> = Vec::with_capacity(firsts.len());
    for &first in &firsts {
        let origin = live.lines_round(first, first).find_map(|at| base_to_live.old_token(at));
        lines.push(origin.map(|origin| {
            let &(old, new) = shifted.get(&base.line(origin))?;
            // The later pieces of a line that they wrapped go with the first.
            lines.iter().rev().flatten().next().cloned().flatten().filter(|last| last.hunk.old.start == old).or_else(
                || {
                    let anchor = margins.anchor(live.owner(first));
                    Some(Shift {
                        from: live.margin(first),
                        to: margins.one(&anchor, ours.margin(new)),
                        hunk: hunk((old, new)),
                    })
                },
            )
        }));
    }
    let (mut found, mut above, mut next_old) = (Vec::new(), None, 0);
    for (index, &first) in firsts.iter().enumerate() {
        next_old = (next_old.max(index)..lines.len()).find(|&at| lines[at].is_some()).unwrap_or(lines.len());
        above = lines[index].as_ref().map_or(above, Option::as_ref);
        // A new line goes with its neighbours if both are shifted, or else with the block that it is in, or was.
        let shift = lines[index].as_ref().map(Option::as_ref).unwrap_or_else(|| {
            let blocks = live.ancestors(live.spanning(first)).filter(|&node| node != ROOT);
            let block =
                blocks.filter_map(|node| lines[firsts.binary_search(&live.head(node).start).ok()?].as_ref()).next();
            let below = lines.get(next_old).and_then(|line| line.as_ref()?.as_ref());
            let head = base_to_live.old_token(live.nodes[live.owner(first)].clause.end.wrapping_sub(1));
            let is_unwrapped = head.is_some_and(|head| base_to_ours.new_token(head).is_none());
            above
                .filter(|_| below.is_some())
                .or(block.and_then(Option::as_ref))
                .or(below.or(above).filter(|_| is_unwrapped))
                .filter(|_| sides.is_only_theirs(first))
        });
        let Some(shift) = shift.filter(|_| live.tokens[first].position != Position::Verbatim) else { continue };
        let step = base_to_live.is_added(first).then_some(Step::Words);
        // The lines after it that have only layout go with it.
        let layout = live.lines_before(live.lines_round(first, first).end).filter(|&line| !live.text.is_blank(line));
        for line in std::iter::once(live.line(first)).chain(layout) {
            let (start, margin) = (live.text.line_start(line), indentation(live.text.line(line)));
            let replacement = Replacement::new(start..start + margin.len(), shift.applied(margin));
            found.push(Printed { replacement, made: vec![(shift.hunk.clone(), step)] });
        }
    }
    Ok(found)
}

impl Shift<'_> {
    fn applied(&self, margin: &str) -> String {
        match (margin.strip_prefix(self.from), self.to.strip_prefix(self.from)) {
            (Some(rest), _) => format!("{}{rest}", self.to),
            (None, Some(more)) => format!("{more}{margin}"),
            (None, None) => margin.get(self.from.len().saturating_sub(self.to.len())..).unwrap_or_default().to_owned(),
        }
    }
}
