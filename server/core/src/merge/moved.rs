//! The Moved step: finds the one place where the block round a change can have gone.

use std::collections::HashMap;
use std::ops::Range;

use super::align::Span;
use super::change::{Change, slice};
use super::map::LineMap;
use super::shape::{self, Nesting};
use super::{layout, names};

/// Fewer equal lines than this, under another heading, are a coincidence.
const CONVINCING: usize = 3;
/// How far a run of moved lines is followed, and how many look-alike blocks are compared.
const REACH: usize = 64;

/// The lines that left their place in the snapshot, and those that are new to their place in the live text.
pub struct Moves<'a> {
    map: &'a LineMap<'a>,
    by_text: HashMap<&'a str, [Vec<usize>; 2]>,
    by_name: HashMap<&'a str, [Vec<usize>; 2]>,
}

impl<'a> Moves<'a> {
    pub fn new(map: &'a LineMap<'a>) -> Self {
        let mut moves = Self { map, by_text: HashMap::new(), by_name: HashMap::new() };
        for (side, text) in [map.base, map.live].into_iter().enumerate() {
            let spans = map.aligned.readings.iter().flat_map(|reading| &reading.0);
            let mut lines: Vec<usize> = spans.flat_map(|span| [&span.old, &span.new][side].clone()).collect();
            lines.sort();
            lines.dedup();
            for (index, line) in lines.into_iter().map(|index| (index, text.line(index + 1).trim_ascii())) {
                if line.contains(shape::is_word) {
                    moves.by_text.entry(line).or_default()[side].push(index);
                    names::lasting(line)
                        .into_iter()
                        .for_each(|name| moves.by_name.entry(name).or_default()[side].push(index));
                }
            }
        }
        moves
    }

    /// The live lines that bring `name` in, unless it was there before.
    pub fn newly_defining(&self, name: &str) -> &[usize] {
        self.by_name.get(name).filter(|[old, _]| old.is_empty()).map_or(&[], |[_, new]| new)
    }

    /// The moved lines that hold `change`, and where they are now.
    pub fn follow(&self, change: &Change) -> Option<Span> {
        let base = self.map.base_nesting();
        let block = heads(self.map, change).into_iter().filter(|&head| self.map.aligned.item(head).is_none()).find_map(
            |head| {
                let old = base.block(head);
                // Blank lines round a block go with it if the change takes them along.
                let [above, below] =
                    [change.lines.start.min(old.start)..old.start, old.end..change.lines.end.max(old.end)];
                let breaks_out = shape::outermost(&change.text) < shape::outermost(slice(base.text, &old));
                if breaks_out
                    || !shape::is_blank(slice(base.text, &above))
                    || !shape::is_blank(slice(base.text, &below))
                {
                    return None;
                }
                let (new, live) = (self.block_now(head)?, self.map.live_nesting());
                let is_blank = |line: &usize| shape::is_blank(live.line(*line));
                let up = (0..new.start).rev().take(above.len()).take_while(is_blank).count();
                let down = (new.end..live.text.line_count()).take(below.len()).take_while(is_blank).count();
                Some(Span { old: above.start..below.end, new: new.start - up..new.end + down })
            },
        );
        let found = block.or_else(|| self.run(change))?;
        // A line or two that turn up elsewhere may have been written anew after this very delete was made.
        let moved = slice(base.text, &found.old);
        let is_slight = shape::telling(moved).count() < CONVINCING && !shape::telling(moved).any(names::is_definition);
        (!is_slight || !change.text.is_empty()).then_some(found)
    }

    fn block_now(&self, head: usize) -> Option<Range<usize>> {
        let (base, live) = (self.map.base_nesting(), self.map.live_nesting());
        let line = base.line(head).trim_ascii();
        let by_name = || self.by_name.get(names::lasting(line).first()?);
        let [old, new] = self.by_text.get(line).filter(|[_, new]| !new.is_empty()).or_else(by_name)?;
        if old.len() + new.len() > REACH {
            return None;
        }
        let text = slice(base.text, &base.block(head));
        let is_copy = |nesting: &Nesting, line: usize| {
            shape::squeezed(slice(nesting.text, &nesting.block(line))).eq(shape::squeezed(text))
        };
        let is_at_home = |nesting: &Nesting, line: usize| heading(nesting, line) == heading(base, head);
        let only = |nesting: &Nesting, lines: &[usize], test: &dyn Fn(&Nesting, usize) -> bool| {
            let mut found = lines.iter().filter(|&&line| test(nesting, line));
            found.next().copied().filter(|_| found.next().is_none())
        };
        let one_to_one = |test: &dyn Fn(&Nesting, usize) -> bool| only(base, old, test).and(only(live, new, test));
        let at_home = one_to_one(&is_at_home).filter(|&line| {
            let (both, [before, after]) =
                shape::shared(shape::words(text), shape::words(slice(live.text, &live.block(line))));
            (names::is_definition(base.line(head)) && !names::lasting(base.line(head)).is_empty()
                || 2 * both >= before.max(after))
                && new.iter().all(|&other| other == line || !is_copy(live, other) || is_copy(live, line))
        });
        let is_convincing =
            shape::telling(text).count() >= if names::is_definition(line) { CONVINCING - 1 } else { CONVINCING };
        let has_home = base.enclosing(head, shape::level(base.line(head))).all(|outer| !self.map.is_deleted(outer));
        let found = at_home.or_else(|| {
            one_to_one(&is_copy).filter(|_| is_convincing && (has_home || shape::telling(text).count() > CONVINCING))
        });
        found.map(|line| live.block(line))
    }

    /// Lines that moved together without being one block, found by a line that left one place and came to one.
    fn run(&self, change: &Change) -> Option<Span> {
        let lines = &change.lines;
        let (base, live) = (self.map.base_nesting(), self.map.live_nesting());
        let is_filled = |line: &usize| lines.contains(line) || !shape::is_blank(base.line(*line));
        let upwards = (0..lines.end).rev().take(REACH).take_while(is_filled);
        let downwards = (lines.end..base.text.line_count()).take(REACH).take_while(is_filled);
        let (from, to) =
            upwards.chain(downwards).find_map(|line| match self.by_text.get(base.line(line).trim_ascii())? {
                [old, new] if old[..] == [line] && new.len() == 1 => Some((line, new[0])),
                _ => None,
            })?;
        let is_same = |&(old, new): &(usize, usize)| base.line(old).trim_ascii() == live.line(new).trim_ascii();
        let reach = REACH + lines.len();
        let up = (0..from).rev().zip((0..to).rev()).take(reach).take_while(is_same).count();
        // The ends of the blocks above match by chance.
        let is_leftover = |up: &usize| !base.line(from - up).contains(shape::is_word);
        let up = (0..=up).rfind(|up| !is_leftover(up)).unwrap_or(0);
        let down =
            (from..base.text.line_count()).zip(to..live.text.line_count()).take(reach).take_while(is_same).count();
        let run = Span { old: from - up..from + down, new: to - up..to + down };
        // At the edge of the run, an insert may as well belong to the lines that stayed, and a new block would take in others.
        let margin = usize::from(shape::outermost(&change.text) < shape::outermost(slice(base.text, lines)));
        let holds = run.old.start + margin <= lines.start && lines.end + margin <= run.old.end;
        let telling = shape::telling(slice(base.text, &run.old)).count();
        let has_home = base.enclosing(from, shape::level(base.line(from))).all(|outer| !self.map.is_deleted(outer));
        let is_convincing = heading(base, from) == heading(live, to) && has_home
            || telling >= CONVINCING + usize::from(!has_home) && !change.text.is_empty();
        (holds && is_convincing).then_some(run)
    }
}

/// Whether a block round `change` has a new twin under the same heading, and its neighbours no longer tell which is which.
pub fn was_doubled<'m, 'a: 'm>(map: &LineMap, change: &Change, moves: impl Fn() -> &'m Moves<'a>) -> bool {
    let (base, live) = (map.base_nesting(), map.live_nesting());
    heads(map, change)
        .into_iter()
        .filter(|&head| matches!(map.aligned.counts(map.base_ids[head]), [old, new] if new > old))
        .any(|head| {
            let block = base.block(head);
            let edges = [block.start, block.end].map(|point| layout::with_neighbours(map, &(point..point)));
            let is_twin = |&line: &usize| {
                heading(live, line) == heading(base, head)
                    && slice(live.text, &live.block(line)) == slice(base.text, &block)
            };
            let twins = || moves().by_text.get(base.line(head).trim_ascii()).map_or(&[][..], |[_, new]| new);
            let is_doubled =
                || twins().iter().take(REACH).filter(|&&line| Some(line) != map.aligned.item(head)).any(is_twin);
            shape::telling(slice(base.text, &block)).nth(1).is_some()
                && edges.iter().any(|edge| map.is_touched(edge))
                && is_doubled()
        })
}

/// The line that encloses `line`, trimmed.
pub fn heading<'a>(nesting: &Nesting<'a>, line: usize) -> Option<&'a str> {
    nesting.enclosing(line, shape::level(nesting.line(line))).next().map(|outer| nesting.line(outer).trim_ascii())
}

/// The first lines of the blocks that hold `change`, from the outermost in.
fn heads(map: &LineMap, change: &Change) -> Vec<usize> {
    let base = map.base_nesting();
    let next_level = || base.below(change.lines.start).map(|line| shape::level(base.line(line)));
    let Some(level) = change.level(map.base).or_else(next_level) else { return Vec::new() };
    let mut heads: Vec<usize> = base.heads(change.lines.start, level).collect();
    heads.reverse();
    let is_in_lead = change.lines.start.checked_sub(1).is_some_and(|above| shape::leads(base.line(above)));
    if !change.lines.is_empty() || shape::ends_leading(&change.text) || is_in_lead {
        let below = base.below(change.lines.start).into_iter().flat_map(|first| first..map.base.line_count());
        heads.extend(below.take(16 * REACH).find(|&line| !shape::leads(base.line(line))));
    }
    heads.retain(|&head| base.line(head).contains(shape::is_word) && shape::level(base.line(head)).is_multiple_of(2));
    heads
}

/// The innermost block that holds `change` and is certainly where it was, with its live lines.
pub fn settled_block(map: &LineMap, change: &Change) -> Option<Span> {
    heads(map, change).into_iter().rev().find_map(|head| {
        let (new, old) = (map.aligned.item(head)?, map.base_nesting().block(head));
        (old.start <= change.lines.start && change.lines.end <= old.end)
            .then(|| Span { old, new: map.live_nesting().block(new) })
    })
}
