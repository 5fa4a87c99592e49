//! Takes each change through the steps in their fixed order: lines, layout, moved code, words and lists.

use std::collections::HashMap;
use std::ops::Range;

use stet_grammars::Spacing;

use super::align::{Reading, Span};
use super::change::Change;
use super::doubling::Doubling;
use super::moved::{self, Moves};
use super::proof::{self, Proof};
use super::region::{Attempt, Found, Region};
use super::sides::Sides;
use super::{Landing, Step, Why, doubts, git, layout, lines, lists};

/// What became of some neighbouring changes.
pub struct Outcome<'a> {
    pub changes: Range<usize>,
    pub result: Result<Landing, Why>,
    /// The live lines to show for a conflict, if they are not simply those that took the changes' place.
    pub shown: Option<Range<usize>>,
    pub proof: Option<Proof<'a>>,
}

struct Settler<'a> {
    sides: &'a Sides<'a>,
    stretches: Reading,
    rewrapped: HashMap<Span, bool>,
    regions: HashMap<Span, Region<'a>>,
    moves: Moves<'a>,
}

/// Outcomes for all the changes, in their order. Those that land don't overlap.
pub fn settle<'a>(sides: &'a Sides<'a>) -> Vec<Outcome<'a>> {
    let (stretches, moves) = (layout::stretches(sides.map, sides.changes), Moves::new(sides.map));
    let mut settler = Settler { sides, stretches, rewrapped: HashMap::new(), regions: HashMap::new(), moves };
    let doubling = Doubling::new(sides.map, sides.changes);
    let mut outcomes: Vec<Outcome> = Vec::new();
    let mut next = 0;
    while next < sides.changes.len() {
        let mut outcome = settler.outcome(next);
        // An outcome may take in earlier changes, unless they were settled with still earlier ones, or elsewhere.
        while let Some(earlier) = outcomes.pop_if(|earlier| earlier.changes.end > outcome.changes.start) {
            let has_moved = earlier.result.is_ok_and(|landing| landing.step == Some(Step::Moved));
            if has_moved || earlier.changes.start < outcome.changes.start {
                outcome = Outcome::new(earlier.changes.start..outcome.changes.end, Err(Why::Changed));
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
    proof::check(sides, &mut outcomes);
    outcomes
}

impl<'a> Outcome<'a> {
    fn new(changes: Range<usize>, result: Result<Landing, Why>) -> Self {
        Self { changes, result, shown: None, proof: None }
    }

    fn alone(index: usize, result: Result<Landing, Why>) -> Self {
        Self::new(index..index + 1, result)
    }

    fn landed(changes: Range<usize>, found: Found<'a>) -> Self {
        Self { proof: found.proof, ..Self::new(changes, Ok(found.landing)) }
    }
}

impl<'a> Settler<'a> {
    fn outcome(&mut self, index: usize) -> Outcome<'a> {
        let (map, change) = (self.sides.map, &self.sides.changes[index]);
        if self.moves.was_doubled(change) {
            return Outcome::alone(index, Err(Why::LookAlike));
        }
        let by_line = lines::place(map, self.sides.changes, index);
        // Among re-wrapped lines, one that looks unchanged may be part of other code, so tokens have the last word.
        let stretch = self.stretches.touching(&change.lines).first().cloned().filter(|stretch| match by_line {
            Err(Why::Changed) => true,
            Err(Why::Moved | Why::Defined(_)) => false,
            _ => self.is_rewrapped(stretch),
        });
        let by_tokens = stretch.clone().map(|stretch| self.attempt_in_place(stretch, index));
        if let Some(Attempt { changes, result: Ok(found) }) = &by_tokens {
            let (ours, by_line) = (&found.landing, by_line.as_ref().ok());
            let agrees = changes.len() == 1 && by_line.is_some_and(|it| it.lines == ours.lines && it.text == ours.text);
            if found.only_layout && !agrees {
                return Outcome::landed(changes.clone(), found.clone());
            }
            if by_line.is_some_and(|it| it.lines.start < ours.lines.start || it.lines.end > ours.lines.end) {
                return Outcome::alone(index, Err(Why::LookAlike));
            }
        }
        let why = match by_line {
            Ok(landing) => return Outcome::alone(index, self.without_twins(change, landing)),
            Err(why @ (Why::Changed | Why::Deleted | Why::Unsure | Why::Moved)) => why,
            Err(why) => return Outcome::alone(index, Err(why)),
        };
        if let Some(region) = self.moves.follow(change) {
            return self.followed(region, index, &why);
        }
        let last_resort = match why {
            Why::Unsure => moved::settled_block(map, change).map(|block| self.attempt(block, index)),
            Why::Changed => by_tokens,
            _ => None,
        };
        match (last_resort, stretch) {
            (Some(Attempt { changes, result: Ok(found) }), _) => Outcome::landed(changes, found),
            (Some(Attempt { result: Err(finer), .. }), Some(stretch)) if why == Why::Changed => {
                self.conflict_in(&stretch, index, finer)
            }
            _ => Outcome::alone(index, Err(why)),
        }
    }

    /// The outcome in the region where a change's block is now. `by_line` is why the lines alone would not do.
    fn followed(&mut self, region: Span, index: usize, by_line: &Why) -> Outcome<'a> {
        let old_place = self.sides.map.aligned.zones.around(&region.old).new;
        let has_moved = old_place.start != region.new.start || *by_line != Why::Changed;
        let Attempt { changes, result } = self.attempt(region.clone(), index);
        match result {
            Ok(mut found) => {
                found.landing.step = if has_moved { Some(Step::Moved) } else { found.landing.step };
                Outcome::landed(changes, found)
            }
            Err(Why::Changed) if has_moved => self.conflict_in(&region, index, Why::Moved),
            Err(why) => self.conflict_in(&region, index, why),
        }
    }

    /// A conflict that shows the change's own live lines, in a region that has been tried.
    fn conflict_in(&self, region: &Span, index: usize, why: Why) -> Outcome<'a> {
        let lines = layout::with_neighbours(self.sides.map, &self.sides.changes[index].lines);
        let piece = self.regions.get(region).and_then(|region| region.pieces.covering(&lines));
        Outcome { shown: piece.map(|piece| piece.new), ..Outcome::alone(index, Err(why)) }
    }

    fn without_twins(&self, change: &Change, landing: Landing) -> Result<Landing, Why> {
        if !change.lines.is_empty() || !landing.lines.is_empty() {
            return Ok(landing);
        }
        let text = lists::without_twins(self.sides.map.live_nesting(), &landing, &self.moves)?;
        Ok(if text == landing.text { landing } else { Landing { text, step: Some(Step::Lists), ..landing } })
    }

    fn is_rewrapped(&mut self, stretch: &Span) -> bool {
        let has_layout = self.sides.live.language().is_some_and(|language| language.spacing != Spacing::Literal);
        has_layout
            && *self.rewrapped.entry(stretch.clone()).or_insert_with(|| layout::is_rewrapped(self.sides.map, stretch))
    }

    fn attempt(&mut self, region: Span, index: usize) -> Attempt<'a> {
        self.regions.entry(region.clone()).or_insert_with(|| Region::new(self.sides, region)).attempt(index)
    }

    /// An attempt where the lines were, and where other code may have come since.
    fn attempt_in_place(&mut self, region: Span, index: usize) -> Attempt<'a> {
        let attempt = self.attempt(region, index);
        let first = &self.sides.changes[attempt.changes.start];
        let is_astray =
            attempt.result.as_ref().is_ok_and(|found| doubts::is_in_another(self.sides.map, first, &found.landing));
        if is_astray { Attempt { result: Err(Why::Changed), ..attempt } } else { attempt }
    }
}

/// The outcomes that land, each by its index and as a change to the live text, in the order of that text.
pub fn in_live_order(outcomes: &[Outcome]) -> Vec<(usize, Change)> {
    let as_change = |(index, outcome): (usize, &Outcome)| Some((index, outcome.result.as_ref().ok()?.as_change()));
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
