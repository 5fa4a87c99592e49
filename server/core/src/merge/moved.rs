//! The Moved step: finds the one place where the block round a change can have gone.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::ops::Range;

use super::align::Span;
use super::change::{Change, slice};
use super::map::LineMap;
use super::nesting::Nesting;
use super::{layout, names, shape};

/// Fewer equal lines than this, under another heading, are a coincidence.
pub const CONVINCING: usize = 3;
/// How far a run of moved lines is followed, and how many look-alike blocks are compared.
const REACH: usize = 64;
/// How many lines of comments and attributes are passed to find the item that they are about.
const LONGEST_LEAD: usize = 1_024;

pub struct Moves<'a> {
    map: &'a LineMap<'a>,
    strays: OnceCell<Strays<'a>>,
}

/// The lines that left their place in the snapshot, and those that are new to their place in the live text.
#[derive(Default)]
struct Strays<'a> {
    by_text: HashMap<&'a str, [Vec<usize>; 2]>,
    by_name: HashMap<&'a str, [Vec<usize>; 2]>,
}

impl<'a> Strays<'a> {
    fn of(map: &LineMap<'a>) -> Self {
        let mut strays = Self::default();
        for (side, text) in [map.base, map.live].into_iter().enumerate() {
            let spans = map.aligned.readings.iter().flat_map(|reading| &reading.0);
            let mut lines: Vec<usize> = spans.flat_map(|span| [&span.old, &span.new][side].clone()).collect();
            lines.sort();
            lines.dedup();
            let lines = lines.into_iter().map(|index| (index, text.line(index + 1).trim_ascii()));
            for (index, line) in lines.filter(|(_, line)| shape::has_word(line)) {
                strays.by_text.entry(line).or_default()[side].push(index);
                for name in names::lasting(line) {
                    strays.by_name.entry(name).or_default()[side].push(index);
                }
            }
        }
        strays
    }
}

impl<'a> Moves<'a> {
    pub fn new(map: &'a LineMap<'a>) -> Self {
        Self { map, strays: OnceCell::new() }
    }

    fn strays(&self) -> &Strays<'a> {
        self.strays.get_or_init(|| Strays::of(self.map))
    }

    /// The live lines that bring `name` in, unless it was there before.
    pub fn newly_defining(&self, name: &str) -> impl Iterator<Item = usize> {
        let found = self.strays().by_name.get(name).filter(|[old, _]| old.is_empty());
        found.into_iter().flat_map(|[_, new]| new).copied().take(REACH)
    }

    /// The moved lines that hold `change`, and where they are now.
    pub fn follow(&self, change: &Change) -> Option<Span> {
        let mut strayed = heads(self.map, change).into_iter().filter(|&head| self.map.aligned.item(head).is_none());
        let found = strayed.find_map(|head| self.block_with(head, change)).or_else(|| self.run_with(change))?;
        // A line or two that turn up elsewhere may have been written anew after this very delete was made.
        let moved = slice(self.map.base, &found.old);
        let is_slight = shape::telling(moved).count() < CONVINCING && !shape::telling(moved).any(names::is_definition);
        (!is_slight || !change.text.is_empty()).then_some(found)
    }

    /// The block at `head`, if `change` lies in it. Blank lines round it go with it if the change takes them along.
    fn block_with(&self, head: usize, change: &Change) -> Option<Span> {
        let (base, live) = (self.map.base_nesting(), self.map.live_nesting());
        let old = base.block(head);
        let [above, below] = [change.lines.start.min(old.start)..old.start, old.end..change.lines.end.max(old.end)];
        let breaks_out = shape::outermost(&change.text) < shape::outermost(slice(base.text, &old));
        if breaks_out || !above.clone().chain(below.clone()).all(|line| base.is_blank(line)) {
            return None;
        }
        let new = live.block(self.head_now(head)?);
        let up = (0..new.start).rev().take(above.len()).take_while(|&line| live.is_blank(line)).count();
        let down = (new.end..live.text.line_count()).take(below.len()).take_while(|&line| live.is_blank(line)).count();
        Some(Span { old: above.start..below.end, new: new.start - up..new.end + down })
    }

    /// Where a block's first line has gone: to the only one like it under the same heading, or to the only copy.
    fn head_now(&self, head: usize) -> Option<usize> {
        let (base, live, strays) = (self.map.base_nesting(), self.map.live_nesting(), self.strays());
        let (line, text) = (base.line(head).trim_ascii(), base.block_text(head));
        let by_name = || strays.by_name.get(names::lasting(line).first()?);
        let [left, come] = strays.by_text.get(line).filter(|[_, come]| !come.is_empty()).or_else(by_name)?;
        if left.len() + come.len() > REACH {
            return None;
        }
        // The one line that came and passes the test, if just one that left passes it too.
        let one_to_one = |test: &dyn Fn(&Nesting, usize) -> bool| {
            only(left.iter().filter(|&&line| test(base, line)))?;
            only(come.iter().filter(|&&line| test(live, line))).copied()
        };
        let is_copy = |nesting: &Nesting, line: usize| shape::reads_alike(nesting.block_text(line), text);
        let at_home = one_to_one(&|nesting, line| nesting.heading(line) == base.heading(head)).filter(|&now| {
            let is_named = names::is_definition(line) && !names::lasting(line).is_empty();
            let (both, [before, after]) = shape::shared(shape::words(text), shape::words(live.block_text(now)));
            let has_better_copy = !is_copy(live, now) && come.iter().any(|&other| is_copy(live, other));
            (is_named || 2 * both >= before.max(after)) && !has_better_copy
        });
        let enough =
            if self.has_home(head) { CONVINCING - usize::from(names::is_definition(line)) } else { CONVINCING + 1 };
        at_home.or_else(|| one_to_one(&is_copy).filter(|_| shape::telling(text).count() >= enough))
    }

    /// Whether the blocks round `line` are still there.
    fn has_home(&self, line: usize) -> bool {
        let base = self.map.base_nesting();
        base.enclosing(line, base.level(line)).all(|outer| !self.map.is_deleted(outer))
    }

    /// Lines that moved together without being one block, if `change` lies in them.
    fn run_with(&self, change: &Change) -> Option<Span> {
        let (base, live, lines) = (self.map.base_nesting(), self.map.live_nesting(), &change.lines);
        let (from, to) = self.nearest_moved_line(lines)?;
        let is_same = |&(old, new): &(usize, usize)| base.line(old).trim_ascii() == live.line(new).trim_ascii();
        let reach = REACH + lines.len();
        let up = (0..from).rev().zip((0..to).rev()).take(reach).take_while(is_same).count();
        // The ends of the blocks above match by chance.
        let up = (0..=up).rfind(|up| base.has_word(from - up)).unwrap_or(0);
        let down =
            (from..base.text.line_count()).zip(to..live.text.line_count()).take(reach).take_while(is_same).count();
        let run = Span { old: from - up..from + down, new: to - up..to + down };
        // At the edge of the run, an insert may as well belong to the lines that stayed, and a new block would take in others.
        let margin = usize::from(shape::outermost(&change.text) < shape::outermost(change.old(base.text)));
        let holds = run.old.start + margin <= lines.start && lines.end + margin <= run.old.end;
        let (length, has_home) = (shape::telling(slice(base.text, &run.old)).count(), self.has_home(from));
        let is_convincing = base.heading(from) == live.heading(to) && has_home
            || length >= CONVINCING + usize::from(!has_home) && !change.text.is_empty();
        (holds && is_convincing).then_some(run)
    }

    /// A line in the paragraph of `lines` that left one place and came to one, and where it is now.
    fn nearest_moved_line(&self, lines: &Range<usize>) -> Option<(usize, usize)> {
        let base = self.map.base_nesting();
        let in_paragraph = |line: &usize| lines.contains(line) || !base.is_blank(*line);
        let upwards = (0..lines.end).rev().take(REACH).take_while(in_paragraph);
        let downwards = (lines.end..base.text.line_count()).take(REACH).take_while(in_paragraph);
        upwards.chain(downwards).find_map(|line| match self.strays().by_text.get(base.line(line).trim_ascii())? {
            [left, come] if left[..] == [line] && come.len() == 1 => Some((line, come[0])),
            _ => None,
        })
    }

    /// Whether a block round `change` has a new twin under the same heading, and its neighbours no longer tell which is which.
    pub fn was_doubled(&self, change: &Change) -> bool {
        let (map, base, live) = (self.map, self.map.base_nesting(), self.map.live_nesting());
        let mut multiplied =
            heads(map, change).into_iter().filter(|&head| matches!(map.counts(head), [old, new] if new > old));
        multiplied.any(|head| {
            let (block, text) = (base.block(head), base.block_text(head));
            let edges = [block.start, block.end].map(|point| layout::with_neighbours(map, &(point..point)));
            let is_twin = |&line: &usize| {
                Some(line) != map.aligned.item(head)
                    && live.heading(line) == base.heading(head)
                    && live.block_text(line) == text
            };
            let come = || self.strays().by_text.get(base.line(head).trim_ascii()).map_or(&[][..], |[_, come]| come);
            shape::telling(text).nth(1).is_some()
                && edges.iter().any(|edge| map.is_touched(edge))
                && come().iter().take(REACH).any(is_twin)
        })
    }
}

pub fn only<T>(mut items: impl Iterator<Item = T>) -> Option<T> {
    items.next().filter(|_| items.next().is_none())
}

/// The first lines of the blocks that hold `change`, from the outermost in.
fn heads(map: &LineMap, change: &Change) -> Vec<usize> {
    let (base, start) = (map.base_nesting(), change.lines.start);
    let next = base.below(start);
    let Some(level) = change.level(map.base).or(next.map(|line| base.level(line))) else { return Vec::new() };
    let mut heads: Vec<usize> = base.heads(start, level).collect();
    heads.reverse();
    // A change to a block's first line, or to the comments and attributes above it, lies in that block too.
    let is_in_lead = start.checked_sub(1).is_some_and(|above| shape::leads(base.line(above)));
    if !change.lines.is_empty() || shape::ends_leading(&change.text) || is_in_lead {
        let below = next.into_iter().flat_map(|first| first..map.base.line_count());
        heads.extend(below.take(LONGEST_LEAD).find(|&line| !shape::leads(base.line(line))));
    }
    heads.retain(|&head| base.has_word(head) && !shape::goes_on(base.line(head)));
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
