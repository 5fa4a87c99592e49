//! The one check of a merged text, whichever way its changes landed.
//!
//! What we added reads as we wrote it and is in its own block. What they added is still in its own. And the text has
//! no defect that neither side has.

use std::ops::Range;

use rustc_hash::FxHashMap;
use stet_grammars::Spacing;

use super::changes::Change;
use super::defects::{self, Defect, Fault};
use super::land::Context;
use super::outcome::{Landing, Reason, Step};
use super::sides::Sides;
use super::version::{Kind, Position, ROOT, Token, Version};

struct Check<'a, 'b> {
    context: &'a Context<'b>,
    result: &'a Version<'a>,
    landings: &'a [Landing],
    /// The bytes of each landing in the result.
    places: Vec<Range<usize>>,
}

/// The changes that spoil `result`, which is the live text with the sorted `landings` made.
pub fn faults(context: &Context, changes: &[Change], landings: &[Landing], result: &Version) -> Vec<(usize, Reason)> {
    let (mut old_end, mut new_end) = (0, 0);
    let places = landings.iter().map(|landing| {
        let start = new_end + (landing.bytes.start - old_end);
        (old_end, new_end) = (landing.bytes.end, start + landing.text.len());
        start..new_end
    });
    let check = Check { context, result, landings, places: places.collect() };
    let has_blocks = |landing: &Landing| {
        context.sides.has_blocks(changes[landing.change].new.start, context.sides.live.token_from(landing.bytes.start))
    };
    let mut faults = Vec::new();
    for (index, landing) in landings.iter().enumerate() {
        let change = &changes[landing.change];
        let is_first = index == 0 || landings[index - 1].change != landing.change;
        if !check.reads_the_same(index) || is_first && !check.is_our_statement(landing, change) {
            faults.push((landing.change, Reason::Misread));
        } else if has_blocks(landing) && !(check.is_in_our_block(index, change) && check.leaves_their_block(index)) {
            faults.push((landing.change, Reason::Rival));
        }
    }
    let blamed = check.displaced().chain(check.new_defects()).filter(|(index, _)| has_blocks(&landings[*index]));
    faults.extend(blamed.map(|(index, reason)| (landings[index].change, reason)));
    faults
}

impl Check<'_, '_> {
    fn sides(&self) -> &Sides<'_> {
        self.context.sides
    }

    /// Where a live offset is in the result, if no landing replaces it. Text inserted there goes before it.
    fn forward(&self, offset: usize) -> Option<usize> {
        let count = self.landings.partition_point(|landing| landing.bytes.end <= offset);
        let is_replaced = self.landings.get(count).is_some_and(|next| next.bytes.start <= offset);
        (!is_replaced).then(|| {
            count.checked_sub(1).map_or(offset, |last| self.places[last].end + offset - self.landings[last].bytes.end)
        })
    }

    /// Where an offset of the result is in the live text. One within a landing gives the start of what that replaced.
    fn backward(&self, offset: usize) -> usize {
        let count = self.places.partition_point(|place| place.end <= offset);
        match (self.places.get(count), count.checked_sub(1)) {
            (Some(place), _) if place.start <= offset => self.landings[count].bytes.start,
            (_, Some(last)) => self.landings[last].bytes.end + offset - self.places[last].end,
            _ => offset,
        }
    }

    fn tokens_of(&self, index: usize) -> Range<usize> {
        self.result.token_from(self.places[index].start)..self.result.token_from(self.places[index].end)
    }

    /// No code has become part of a comment or a string, or the other way round, and no two words have run together.
    fn reads_the_same(&self, index: usize) -> bool {
        let Sides { ours, live, base_to_ours, base_to_live, .. } = self.sides();
        let landing = &self.landings[index];
        let reading = |token: &Token| (token.is_comment, token.kind == Kind::String);
        let words = |tokens: &[Token]| tokens.iter().filter(|token| token.is_word()).map(reading).collect::<Vec<_>>();
        let written: Vec<_> = landing.tokens.iter().flat_map(|run| words(&ours.tokens[run.clone()])).collect();
        let neighbours =
            [live.token_from(landing.bytes.start).checked_sub(1), Some(live.token_from(landing.bytes.end))];
        let is_meant = |&at: &usize| {
            at < live.tokens.len() && base_to_live.old_token(at).is_none_or(|old| base_to_ours.new_token(old).is_some())
        };
        let is_intact = |token: &Token| {
            let Some(start) = self.forward(token.bytes().start).filter(|_| token.is_word()) else { return true };
            let found = self.result.tokens.get(self.result.token_from(start));
            found.is_some_and(|found| {
                found.bytes() == (start..start + token.bytes().len()) && reading(found) == reading(token)
            })
        };
        written == words(&self.result.tokens[self.tokens_of(index)])
            && neighbours.into_iter().flatten().filter(is_meant).all(|at| is_intact(&live.tokens[at]))
    }

    /// Where the other side only changed a statement's layout, the merged statement is the same code as ours.
    fn is_our_statement(&self, landing: &Landing, change: &Change) -> bool {
        let Sides { ours, live, .. } = self.sides();
        let is_spliced = landing.step == Some(Step::Layout)
            && !(live.text.is_line_start(landing.bytes.start) && live.text.is_line_start(landing.bytes.end));
        let Some([_, new, now]) = is_spliced.then(|| self.context.untouched_statement(change)).flatten() else {
            return true;
        };
        let offset = live.tokens[now.start].bytes().start;
        let first = self.landings.partition_point(|landing| landing.bytes.start < offset);
        let offset = first
            .checked_sub(1)
            .map_or(offset, |last| self.places[last].end + offset.saturating_sub(self.landings[last].bytes.end));
        let start = self.result.token_from(offset);
        let reading = |token: &Token| {
            (token.id, ours.spacing == Spacing::Indented && token.position == Position::First && !token.is_comment)
        };
        self.result
            .tokens
            .get(start..start + new.len())
            .is_some_and(|merged| merged.iter().map(reading).eq(ours.tokens[new].iter().map(reading)))
    }

    /// The innermost live block round a node of the result, of those that `counts` accepts and whose head is unchanged.
    fn live_block(&self, node: usize, counts: impl Fn(usize) -> bool) -> usize {
        let live = self.sides().live;
        let as_live = |node: usize| {
            let head = self.result.head(node);
            let found = live.owner(live.token_from(self.backward(self.result.tokens.get(head.start)?.bytes().start)));
            (node != ROOT && self.result.ids(head).eq(live.ids(live.head(found))) && counts(found)).then_some(found)
        };
        self.result.ancestors(node).skip(1).find_map(as_live).unwrap_or(ROOT)
    }

    /// Whether a live block has a head that we leave as the snapshot has it.
    fn is_landmark(&self, block: usize) -> bool {
        let Sides { base, ours, base_to_ours, base_to_live, .. } = self.sides();
        let old = base_to_live.old_node(block);
        old.zip(old.and_then(|old| base_to_ours.new_node(old))).is_some_and(|(old, new)| {
            (base.nodes[old].name.is_some()
                || base.has_body(old) && ours.has_body(new) && self.sides().live.has_body(block))
                && base.ids(base.head(old)).eq(ours.ids(ours.head(new)))
        })
    }

    fn landmark(&self, mut blocks: impl Iterator<Item = usize>) -> usize {
        blocks.find(|&block| self.is_landmark(block)).unwrap_or(ROOT)
    }

    /// New lines are in the block that we wrote them in, and removed ones came from it, unless they were seen to move.
    fn is_in_our_block(&self, index: usize, change: &Change) -> bool {
        let Sides { base, ours, live, base_to_live, .. } = self.sides();
        let landing = &self.landings[index];
        let removed = live.token_from(landing.bytes.start)..live.token_from(landing.bytes.end);
        if removed.clone().any(|at| base_to_live.old_token(at).is_some_and(|old| change.old.contains(&old))) {
            return true;
        }

        if !removed.is_empty() && !change.old.is_empty() {
            let wanted = self
                .landmark(base.ancestors(base.owner(change.old.start)).filter_map(|node| base_to_live.new_node(node)));
            let is_new_symbol = |node: usize| live.nodes[node].name.is_some() && base_to_live.old_node(node).is_none();
            let mut around = live.ancestors(live.owner(removed.start));
            let is_anothers =
                removed.clone().any(|at| live.tokens[at].is_word() && base_to_live.old_token(at).is_some());
            let is_beside = |old: usize, now: usize| base_to_live.new_token(old) == Some(now);
            let has_neighbour = is_beside(change.old.start.wrapping_sub(1), removed.start.wrapping_sub(1))
                || is_beside(change.old.end, removed.end);
            return !is_anothers
                && (has_neighbour
                    || around.find(|&block| self.is_landmark(block) || is_new_symbol(block)).unwrap_or(ROOT)
                        == wanted);
        }
        let new = landing.tokens.first().and_then(|run| ours.nodes_in(run.clone()).into_iter().next());
        let written = new.zip(self.result.nodes_in(self.tokens_of(index)).first().copied());
        let Some((new, merged)) = written.or_else(|| self.shifted_line(index)) else { return true };
        self.is_in_our_clause(new, merged)
            && self.landmark(ours.ancestors(new).skip(1).filter_map(|node| self.sides().live_node(node)))
                == self.live_block(merged, |block| self.is_landmark(block))
    }

    /// If a landing changes only a margin: the statement on that line in our text, and in the result.
    fn shifted_line(&self, index: usize) -> Option<(usize, usize)> {
        let Sides { base, live, base_to_ours, base_to_live, .. } = self.sides();
        let landing = &self.landings[index];
        let first = live.token_from(landing.bytes.end);
        let (now, old) =
            (&live.nodes[live.owner(first)], base_to_live.old_node(live.owner(first)).filter(|&old| old != ROOT)?);
        let is_margin = live.text.is_line_start(landing.bytes.start)
            && landing.text.trim_start_matches([' ', '\t']).is_empty()
            && now.tokens.start == first
            && live.token_from(landing.bytes.start) == first
            && live.tokens[first].bytes().start == landing.bytes.end;
        let is_in_same_block = base_to_live.new_node(base.nodes[old].parent) == Some(now.parent);
        Some((base_to_ours.new_node(old)?, self.result.owner(self.tokens_of(index).end)))
            .filter(|_| is_margin && is_in_same_block)
    }

    /// A line of ours that is under `else` or the like is under it still, and one that is not is not.
    fn is_in_our_clause(&self, new: usize, merged: usize) -> bool {
        let ours = self.sides().ours;
        let [wanted, found] = [(ours, new), (self.result, merged)].map(|(version, node)| {
            let (parent, start) = (version.nodes[node].parent, version.nodes[node].tokens.start);
            let runs = (parent != ROOT).then(|| version.own(parent).take_while(|run| run.end <= start).skip(1).last());
            runs.flatten().filter(|run| version.tokens[run.clone()].iter().any(|token| token.kind == Kind::Keyword))
        });
        let is_same_block = self
            .sides()
            .live_node(ours.nodes[new].parent)
            .is_some_and(|block| block != ROOT && self.live_block(merged, |_| true) == block);
        match (wanted, found) {
            _ if !is_same_block => true,
            (Some(wanted), Some(found)) => {
                ours.ids(wanted.clone()).eq(self.result.ids(found))
                    || wanted.into_iter().any(|at| ours.tokens[at].is_word() && self.sides().live_token(at).is_some())
            }
            (wanted, found) => wanted.is_none() && found.is_none(),
        }
    }

    /// A line of theirs that follows a landing has not become part of a block that the landing opens.
    fn leaves_their_block(&self, index: usize) -> bool {
        let Sides { live, base_to_live, .. } = self.sides();
        let landing = &self.landings[index];
        let next = live.token_from(landing.bytes.end);
        let node = live.owner(next);
        let is_their_line = node != ROOT
            && live.nodes[node].tokens.start == next
            && base_to_live.old_node(node).is_none()
            && base_to_live.is_added(next);
        let is_next_landing = self.landings.get(index + 1).is_some_and(|later| later.bytes.start <= live.gap(next).end);
        if !is_their_line
            || is_next_landing
            || self.tokens_of(index).is_empty() && landing.text.is_empty() == landing.bytes.is_empty()
            || live.tokens[next].is_comment
        {
            return true;
        }
        let Some(offset) = self.forward(live.tokens[next].bytes().start) else { return true };
        let merged = self.result.owner(self.result.token_from(offset));
        let (parent, old_parent) = (self.result.nodes[merged].parent, live.nodes[node].parent);
        let is_shift = self.tokens_of(index).is_empty() && live.token_from(landing.bytes.start) == next;
        let head_is_replaced = old_parent != ROOT && live.bytes(&live.head(old_parent)).end > landing.bytes.start;
        let is_adopted = parent != ROOT
            && self
                .result
                .own(parent)
                .take_while(|run| run.end <= self.result.nodes[merged].tokens.start)
                .last()
                .is_some_and(|run| self.tokens_of(index).contains(&run.start))
            && !head_is_replaced;
        let wanted = self.landmark(live.ancestors(node).skip(1));
        is_shift || !is_adopted && wanted == self.live_block(merged, |block| self.is_landmark(block))
    }

    /// The statements that they changed must be in the block that we have them in.
    fn displaced(&self) -> impl Iterator<Item = (usize, Reason)> {
        let Sides { ours, live, base_to_ours, base_to_live, .. } = self.sides();
        let mut changed: Vec<usize> = (0..live.tokens.len())
            .filter(|&at| base_to_live.is_added(at) && live.tokens[at].is_word() && !live.tokens[at].is_comment)
            .collect();
        changed.dedup_by_key(|at| live.owner(*at));
        changed.into_iter().filter_map(move |at| {
            let (old, offset) = (base_to_live.old_node(live.owner(at))?, self.forward(live.tokens[at].bytes().start)?);
            let new = base_to_ours
                .new_node(old)
                .filter(|_| old != ROOT && live.statement(live.owner(at)) == live.owner(at))?;
            let parents =
                [base_to_live.new_node(self.sides().base.nodes[old].parent), Some(live.nodes[live.owner(at)].parent)];
            let wanted = ours
                .ancestors(new)
                .skip(1)
                .filter_map(|node| self.sides().live_node(node))
                .find(|&block| self.is_landmark(block));
            let found =
                self.live_block(self.result.owner(self.result.token_from(offset)), |block| self.is_landmark(block));
            let nearest = self
                .landings
                .partition_point(|landing| landing.bytes.end <= live.tokens[at].bytes().start)
                .saturating_sub(1);
            (parents[0] == parents[1] && wanted.unwrap_or(ROOT) != found).then_some((nearest, Reason::Changed))
        })
    }

    /// Each kind of defect may be there as often as the two sides together have it, and no more.
    fn new_defects(&self) -> Vec<(usize, Reason)> {
        let Sides { base, ours, live, .. } = self.sides();
        let found = defects::of(self.result);
        if found.is_empty() || self.landings.is_empty() {
            return Vec::new();
        }
        let mut counts: FxHashMap<u64, [usize; 4]> = FxHashMap::default();
        for (side, defects) in
            [&defects::of(base), &defects::of(ours), &defects::of(live), &found].into_iter().enumerate()
        {
            defects.iter().for_each(|defect| counts.entry(defect.id).or_default()[side] += 1);
        }
        let is_new = |defect: &&Defect| {
            let [base, ours, live, merged] = counts[&defect.id];
            merged > live + ours.saturating_sub(base)
        };
        let blame = |defect: &Defect| {
            let distance = |index: usize| {
                let from = |node: usize| {
                    let (bytes, place) = (self.result.bytes(&self.result.nodes[node].tokens), &self.places[index]);
                    bytes
                        .start
                        .saturating_sub(place.end - place.len().min(1))
                        .max(place.start.saturating_sub(bytes.end))
                };
                defect.nodes.map(from).into_iter().min()
            };
            let near = defect.nodes.map(|node| {
                self.places
                    .partition_point(|place| place.end <= self.result.bytes(&self.result.nodes[node].tokens).start)
            });
            let candidates = near.into_iter().flat_map(|at| [at.saturating_sub(1), at.min(self.places.len() - 1)]);
            let index = candidates.min_by_key(|&index| distance(index)).unwrap_or(0);
            let reason = match defect.kind.clone() {
                Fault::DefinedTwice(name) => Reason::Defined(self.result.text[name].to_owned()),
                Fault::Unreachable => Reason::Unreachable,
                Fault::RunsOn => Reason::Changed,
            };
            (distance(index), (index, reason))
        };
        let mut blamed: Vec<_> = found.iter().filter(is_new).map(blame).collect();
        // The others of a kind were there before.
        let nearest = blamed.iter().map(|each| each.0).min();
        blamed.retain(|each| Some(each.0) == nearest);
        blamed.into_iter().map(|each| each.1).collect()
    }
}
