//! A last check that a landing does not add again what was sent before, and has since been re-wrapped or moved.

use std::cell::{Cell, OnceCell};
use std::collections::HashSet;
use std::ops::Range;

use memchr::memmem;

use super::change::{self, Change, slice};
use super::map::LineMap;
use super::{Landing, Step, shape};
use crate::text::Text;

/// How many lines of a change are looked for beside it.
const SAMPLE: usize = 32;
/// How many words on each side of a change tell its place.
const CONTEXT: usize = 6;
/// How many bytes are searched, for all the changes together.
const ALLOWANCE: usize = 200_000_000;

pub struct Doubling<'a> {
    map: &'a LineMap<'a>,
    changes: &'a [Change],
    texts: OnceCell<Texts>,
    allowance: Cell<usize>,
}

struct Texts {
    edited: Text,
    placed: Vec<Range<usize>>,
    base_words: String,
    live_words: String,
}

/// Words with a space on both sides of each, so that a search finds only whole ones, whatever the layout.
fn spaced<'t>(words: impl IntoIterator<Item = &'t str>) -> String {
    words.into_iter().flat_map(|word| [" ", word]).chain([" "]).collect()
}

fn has(text: &str, part: &str) -> bool {
    memmem::find(text.as_bytes(), part.as_bytes()).is_some()
}

/// The words of `lines`, with a few from each side.
fn in_context(text: &Text, lines: &Range<usize>) -> String {
    let bytes = change::bytes(text, lines);
    let mut before: Vec<&str> = shape::words(&text[0..bytes.start]).rev().take(CONTEXT).collect();
    before.reverse();
    let after = shape::words(&text[bytes.end..text.len()]).take(CONTEXT);
    spaced(before.into_iter().chain(shape::words(&text[bytes])).chain(after))
}

impl<'a> Doubling<'a> {
    pub fn new(map: &'a LineMap<'a>, changes: &'a [Change]) -> Self {
        Self { map, changes, texts: OnceCell::new(), allowance: Cell::new(ALLOWANCE) }
    }

    /// Whether the words that `group` adds seem to be in the live text already, though `landing` would add them.
    pub fn is_likely(&self, group: &Range<usize>, landing: &Landing) -> bool {
        let old = self.changes[group.start].lines.start..self.changes[group.end - 1].lines.end;
        let (before, replaced) = (slice(self.map.base, &old), slice(self.map.live, &landing.lines));
        // Lines that still read as they did have not been replaced, though they may have been wrapped.
        let (kept, [lines, _]) = shape::shared(shape::telling(before), shape::telling(&landing.text));
        let is_intact = before == replaced && kept < lines;
        let reach = 3 * change::count_lines(&landing.text) + 6;
        let nearby = old.start.saturating_sub(reach)..(old.end + reach).min(self.map.base.line_count());
        let adds = shape::words(&landing.text).count() > shape::words(replaced).count();
        adds && self.map.is_touched(&nearby)
            && (!is_intact && self.is_beside(&nearby, reach, landing) || self.is_in_context(group, &old))
    }

    /// Whether most of its new lines are among those that have come in right beside it.
    fn is_beside(&self, nearby: &Range<usize>, reach: usize, landing: &Landing) -> bool {
        let (live, around) = (self.map.live, slice(self.map.base, nearby));
        let known: HashSet<&str> = shape::telling(around).collect();
        let is_new = |line: &usize| !known.contains(live.line(line + 1).trim_ascii());
        let Range { start, end } = landing.lines;
        let start = (0..start).rev().take(reach).take_while(is_new).last().unwrap_or(start);
        let end = (end..live.line_count()).take(reach).take_while(is_new).last().map_or(end, |line| line + 1);
        let words = |text: &str| spaced(shape::words(text));
        let [around, replaced, beside] = [around, slice(live, &landing.lines), slice(live, &(start..end))].map(words);
        let added = shape::telling(&landing.text).filter(|line| !known.contains(line)).take(SAMPLE).map(words);
        let added = added.filter(|line| !has(&around, line) && !has(&replaced, line));
        let (doubled, fresh): (Vec<_>, Vec<_>) = added.partition(|line| has(&beside, line));
        // Two items that are kept side by side may well share most of their lines.
        !doubled.is_empty() && (fresh.is_empty() || fresh.len() < doubled.len() && landing.step != Some(Step::Lists))
    }

    /// Whether the live text has its words between the very words that they were put between.
    fn is_in_context(&self, group: &Range<usize>, old: &Range<usize>) -> bool {
        let Some(left) = self.allowance.get().checked_sub(self.map.live.len()) else { return false };
        self.allowance.set(left);
        let Texts { edited, placed, base_words, live_words } = self.texts.get_or_init(|| Texts {
            edited: change::applied(self.changes, self.map.base),
            placed: change::new_lines(self.changes),
            base_words: spaced(shape::words(self.map.base.as_str())),
            live_words: spaced(shape::words(self.map.live.as_str())),
        });
        let made = in_context(edited, &(placed[group.start].start..placed[group.end - 1].end));
        let count = |text: &str, part: &str| memmem::find_iter(text.as_bytes(), part).count();
        let as_it_was = in_context(self.map.base, old);
        // Where look-alike places are many, the copy may be at any of them.
        let is_distinct = || count(base_words, &as_it_was) == 1;
        has(live_words, &made) && count(live_words, &made) > count(base_words, &made) && is_distinct()
    }
}
