//! Takes each change through the steps in their fixed order: lines, layout, moved code, words and lists.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::ops::Range;

use stet_grammars::Spacing;

use super::align::{Reading, Span};
use super::change::{self, Change};
use super::doubling::Doubling;
use super::moved::{self, Moves};
use super::pieces::Pieces;
use super::region::{Found, Proof, Sides};
use super::tokens::{self, Tokens};
use super::{Landing, Step, Why, git, layout, lines, lists};

/// What became of some neighbouring changes.
pub struct Outcome<'a> {
    pub changes: Range<usize>,
    pub result: Result<Landing, Why>,
    /// The live lines to show for a conflict, if they are not simply those that took the changes' place.
    pub shown: Option<Range<usize>>,
    proof: Option<Proof<'a>>,
}

type Attempt<'a> = (Range<usize>, Result<Found<'a>, Why>);

struct Settler<'a> {
    sides: &'a Sides<'a>,
    stretches: Reading,
    rewrapped: HashMap<Span, bool>,
    /// Each region's pieces, and the last attempt in it, which may serve the next change too.
    regions: HashMap<Span, (Pieces, Option<Attempt<'a>>)>,
    moves: OnceCell<Moves<'a>>,
}

/// Outcomes for all the changes, in their order. Those that land don't overlap.
pub fn settle<'a>(sides: &'a Sides<'a>) -> Vec<Outcome<'a>> {
    let stretches = layout::stretches(sides.map, sides.changes);
    let mut settler =
        Settler { sides, stretches, rewrapped: HashMap::new(), regions: HashMap::new(), moves: OnceCell::new() };
    let mut outcomes: Vec<Outcome> = Vec::new();
    let doubling = Doubling::new(sides.map, sides.changes);
    let mut next = 0;
    while next < sides.changes.len() {
        let mut outcome = settler.outcome(next);
        while let Some(earlier) = outcomes.pop_if(|earlier| earlier.changes.end > outcome.changes.start) {
            if earlier.changes.start < outcome.changes.start
                || earlier.result.as_ref().is_ok_and(|landing| landing.step == Some(Step::Moved))
            {
                outcome = Outcome {
                    changes: earlier.changes.start..outcome.changes.end,
                    result: Err(Why::Changed),
                    shown: None,
                    proof: None,
                };
            }
        }
        if outcome.result.as_ref().is_ok_and(|landing| doubling.is_likely(&outcome.changes, landing)) {
            outcome.result = Err(Why::Rival);
        }
        next = outcome.changes.end;
        outcomes.push(outcome);
    }
    git::confirm(sides, &mut outcomes);
    refuse_overlaps(&mut outcomes);
    prove(sides, &mut outcomes);
    outcomes
}

impl<'a> Settler<'a> {
    fn outcome(&mut self, index: usize) -> Outcome<'a> {
        let (map, change) = (self.sides.map, &self.sides.changes[index]);
        let alone = |result| Outcome { changes: index..index + 1, result, shown: None, proof: None };
        let landed =
            |changes, found: Found<'a>| Outcome { changes, result: Ok(found.landing), shown: None, proof: found.proof };
        if moved::was_doubled(map, change, || self.moves()) {
            return alone(Err(Why::LookAlike));
        }
        let by_line = lines::place(map, self.sides.changes, index);
        let stretch = self.stretches.touching(&change.lines).first().cloned();
        let is_rewrapped = stretch.as_ref().is_some_and(|stretch| self.is_rewrapped(stretch));
        let goes_finer = match &by_line {
            Err(Why::Changed) => true,
            Ok(_) | Err(Why::Deleted | Why::Unsure | Why::Rival | Why::Grown | Why::LookAlike) => is_rewrapped,
            Err(Why::Moved | Why::Defined(_)) => false,
        };
        let near = match stretch.clone().filter(|_| goes_finer).map(|stretch| self.attempt_in_place(stretch, index)) {
            Some((changes, Ok(found))) if found.only_layout => {
                let is_as_by_line = changes.len() == 1
                    && by_line.as_ref().is_ok_and(|landing| {
                        (&landing.lines, &landing.text) == (&found.landing.lines, &found.landing.text)
                    });
                if !is_as_by_line {
                    return landed(changes, found);
                }
                None
            }
            other => other,
        };
        let is_misaligned = |landing: &Landing| {
            let by_tokens = near.as_ref().and_then(|(_, found)| found.as_ref().ok());
            by_tokens.is_some_and(|found| {
                found.landing.lines.start > landing.lines.start || found.landing.lines.end < landing.lines.end
            })
        };
        let why = match by_line {
            Ok(landing) if is_misaligned(&landing) => return alone(Err(Why::LookAlike)),

            Ok(landing) => return alone(self.without_twins(change, landing)),
            Err(why @ (Why::Changed | Why::Deleted | Why::Unsure | Why::Moved)) => why,
            Err(why) => return alone(Err(why)),
        };
        if let Some(region) = self.moves().follow(change) {
            let has_moved = map.aligned.zones.around(&region.old).new.start != region.new.start || why != Why::Changed;
            match self.attempt(region.clone(), index) {
                (changes, Ok(mut found)) => {
                    found.landing.step = if has_moved { Some(Step::Moved) } else { found.landing.step };
                    return landed(changes, found);
                }
                (_, Err(finer)) => {
                    let why = if finer == Why::Changed && has_moved { Why::Moved } else { finer };
                    return Outcome { shown: self.piece_of(&region, change), ..alone(Err(why)) };
                }
            }
        }
        let last = match why {
            Why::Unsure => moved::settled_block(map, change).map(|block| self.attempt(block, index)),
            Why::Changed => near,
            _ => None,
        };
        match last {
            Some((changes, Ok(found))) => landed(changes, found),
            Some((_, Err(finer))) if why == Why::Changed => {
                Outcome { shown: stretch.and_then(|stretch| self.piece_of(&stretch, change)), ..alone(Err(finer)) }
            }
            _ => alone(Err(why)),
        }
    }

    /// The live lines of `change` in a region that has been tried.
    fn piece_of(&self, region: &Span, change: &Change) -> Option<Range<usize>> {
        let (pieces, _) = self.regions.get(region)?;
        pieces.covering(&layout::with_neighbours(self.sides.map, &change.lines)).map(|piece| piece.new)
    }

    fn moves(&self) -> &Moves<'a> {
        self.moves.get_or_init(|| Moves::new(self.sides.map))
    }

    fn without_twins(&self, change: &Change, mut landing: Landing) -> Result<Landing, Why> {
        if change.lines.is_empty() && landing.lines.is_empty() {
            let text = lists::without_twins(self.sides.map.live_nesting(), &landing, |name| {
                self.moves().newly_defining(name)
            })?;
            if text != landing.text {
                landing = Landing { text, step: Some(Step::Lists), ..landing };
            }
        }
        Ok(landing)
    }

    fn is_rewrapped(&mut self, stretch: &Span) -> bool {
        let is_free = self.sides.live.language().is_some_and(|language| language.spacing != Spacing::Literal);
        is_free
            && *self.rewrapped.entry(stretch.clone()).or_insert_with(|| layout::is_rewrapped(self.sides.map, stretch))
    }

    fn attempt(&mut self, region: Span, index: usize) -> Attempt<'a> {
        let sides = self.sides;
        let (pieces, last) = self.regions.entry(region.clone()).or_insert_with(|| {
            let text = change::slice(sides.map.live, &region.new).to_owned();
            let made = Found {
                landing: Landing { lines: region.new.clone(), text, step: None },
                only_layout: true,
                proof: None,
            };
            let first = sides.made_in(&region).map(|changes| (changes, Ok(made)));
            (Pieces::of(sides.base(), sides.live, region), first)
        });
        last.take_if(|(changes, _)| !changes.contains(&index));
        last.get_or_insert_with(|| sides.land(pieces, index)).clone()
    }

    /// An attempt where the lines were, and where other code may have come since.
    fn attempt_in_place(&mut self, region: Span, index: usize) -> Attempt<'a> {
        let (changes, found) = self.attempt(region, index);
        let first = &self.sides.changes[changes.start];
        let is_astray = found.as_ref().is_ok_and(|found| lines::is_in_another(self.sides.map, first, &found.landing));
        (changes, if is_astray { Err(Why::Changed) } else { found })
    }
}

/// Indexes of the outcomes that land, in the order of the live text.
pub fn in_live_order(outcomes: &[Outcome]) -> Vec<(usize, Change)> {
    let as_change = |(index, outcome): (usize, &Outcome)| {
        let Landing { lines, text, .. } = outcome.result.as_ref().ok()?.clone();
        Some((index, Change { lines, text, origin: outcome.changes.clone() }))
    };
    let mut landed: Vec<(usize, Change)> = outcomes.iter().enumerate().filter_map(as_change).collect();
    landed.sort_by_key(|(_, change)| (change.lines.start, change.lines.end));
    landed
}

fn refuse_overlaps(outcomes: &mut [Outcome]) {
    let mut end = 0;
    for (index, change) in in_live_order(outcomes) {
        if change.lines.start < end {
            outcomes[index].result = Err(Why::Changed);
        }
        end = end.max(change.lines.end);
    }
}

/// Reads spliced lines again where they now stand. Those that read wrongly are retyped, or else conflict.
fn prove(sides: &Sides, outcomes: &mut [Outcome]) {
    if outcomes.iter().all(|outcome| outcome.proof.is_none()) || tokens::spacing(sides.live) == Spacing::Literal {
        return;
    }
    let (indexes, landed): (Vec<usize>, Vec<Change>) = in_live_order(outcomes).into_iter().unzip();
    let is_complete = landed.len() == outcomes.len();
    let merged = sides.live.edited(&change::edit_of(&landed, sides.map.live));
    for (index, lines) in indexes.into_iter().zip(change::new_lines(&landed)).filter(|_| is_complete) {
        let outcome = &mut outcomes[index];
        let (Some(proof), Ok(landing)) = (outcome.proof.take(), &mut outcome.result) else { continue };
        let tokens = Tokens::of(&merged, &lines);
        let node = merged
            .tree()
            .and_then(|tree| tree.root_node().descendant_for_byte_range(tokens.bytes.start, tokens.bytes.end));
        let reads_right = tokens.all_keys().eq(&proof.keys);
        match proof.retyped {
            Some(retyped) if !reads_right || node.is_some_and(|node| node.has_error()) => landing.text = retyped,
            None if !reads_right => outcome.result = Err(Why::Changed),
            _ => {}
        }
    }
}
