//! What every way of landing a change has to hand.

use std::ops::Range;

use super::margins::Margins;
use crate::merge::already::Already;
use crate::merge::changes::Change;
use crate::merge::outcome::{Reason, Step};
use crate::merge::sides::Sides;

pub struct Context<'a> {
    pub sides: &'a Sides<'a>,
    pub already: Already<'a>,
    pub margins: Margins<'a>,
}

impl<'a> Context<'a> {
    pub fn new(sides: &'a Sides<'a>) -> Self {
        Self { sides, already: Already::new(sides), margins: Margins::new(sides) }
    }

    /// The step that took a token of the snapshot to a live line with another margin, or to another place.
    pub fn step_to(&self, old: usize, is_shifted: bool) -> Option<Step> {
        if self.sides.base_to_live.has_moved(old) { Some(Step::Moved) } else { is_shifted.then_some(Step::Layout) }
    }

    /// A statement that we remove must take nothing of theirs with it, and leave nothing of theirs behind.
    pub fn check_removal(&self, old: Range<usize>) -> Result<(), Reason> {
        let Sides { base, live, base_to_ours, base_to_live, .. } = self.sides;
        let mut depth_change = None;
        for node in base.nodes_in(old.clone()) {
            let first = base.nodes[node].tokens.start;
            // They took one of these statements out of the block of the others.
            if let Some(now) = base_to_live
                .new_node(node)
                .filter(|_| base.statement(node) == node && !base.is_comment(node) && !base_to_live.is_doubtful(first))
            {
                let change = live.nodes[now].depth.wrapping_sub(base.nodes[node].depth);
                if *depth_change.get_or_insert(change) != change && !self.is_deleted(&old) {
                    return Err(Reason::Moved);
                }
            }
            if base_to_live.new_node(node).is_some_and(|partner| live.code(partner).any(|at| base_to_live.is_added(at)))
            {
                return Err(Reason::Grown);
            }
            // Of equal lines in a row, the other side may have removed one already.
            let twin = base_to_live
                .new_token(first)
                .and_then(|now| base_to_ours.old_token(self.sides.ours_to_live().old_token(now)?));
            if !self.sides.is_logged
                && base_to_ours.new_node(node).is_none()
                && !base.is_comment(node)
                && self.is_deleted(&old)
                && twin.is_some_and(|twin| {
                    !old.contains(&twin)
                        && twin.abs_diff(first) <= old.len()
                        && base.hashes[base.owner(twin)] == base.hashes[node]
                })
            {
                return Err(Reason::LookAlike);
            }
            // A symbol is deleted wherever it has gone. A line that they put somewhere else is their work.
            let is_followed =
                !base_to_ours.has_moved(first) && (base.nodes[node].name.is_some() || !self.is_deleted(&old));
            if base_to_live.is_reordered(node) && !is_followed {
                return Err(Reason::Moved);
            }
        }
        Ok(())
    }

    /// Whether we put nothing in the place of tokens that we remove.
    fn is_deleted(&self, tokens: &Range<usize>) -> bool {
        let ours = &self.sides.base_to_ours;
        let next = tokens.start.checked_sub(1).and_then(|at| ours.new_token(at)).map_or(0, |at| at + 1);
        !ours.is_added(next)
    }

    /// The statement round a change, or just its head, in the snapshot, our text and the live text, if the other side
    /// changed at most its layout. Merged, it must then be the same code as ours.
    pub fn untouched_statement(&self, change: &Change) -> Option<[Range<usize>; 3]> {
        let Sides { base, ours, live, base_to_ours, base_to_live, .. } = self.sides;
        let inner = match change.old.is_empty() {
            true => ours.ancestors(ours.owner(change.new.start)).find_map(|node| base_to_ours.old_node(node))?,
            false => base.owner(change.old.start),
        };
        let mut candidates = base.ancestors(base.statement(inner)).filter(|&node| base.nodes[node].depth > 0);
        let (old, new, now) = candidates.find_map(|node| {
            let (new, now) = (base_to_ours.new_node(node)?, base_to_live.new_node(node)?);
            let holds = base.nodes[node].tokens.end >= change.old.end && ours.nodes[new].tokens.end >= change.new.end;
            (holds && ours.nodes[new].tokens.start <= change.new.start).then_some((node, new, now))
        })?;
        let heads = [base.head(old), ours.head(new), live.head(now)];
        let is_in_head =
            heads[0].start <= change.old.start && change.old.end <= heads[0].end && change.new.end <= heads[1].end;
        let has_body = [(base, old), (ours, new), (live, now)].iter().all(|(version, node)| version.has_body(*node));
        if is_in_head && has_body {
            return base.ids(heads[0].clone()).eq(live.ids(heads[2].clone())).then_some(heads);
        }
        (base.hashes[old] == live.hashes[now]).then(|| [base.code(old), ours.code(new), live.code(now)])
    }
}
