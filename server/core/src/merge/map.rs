//! The lines of the snapshot, aligned with those of the live text. Lines are counted from 0.

use std::cell::OnceCell;
use std::ops::Range;

use imara_diff::Interner;

use super::align::{Alignment, Span};
use super::change::slice;
use super::nesting::Nesting;
use super::shape;
use crate::text::Text;

/// How many lines are examined to narrow the sliders. Past that, they stay in doubt over all their play.
const LONGEST_SLIDE: usize = 2_000_000;

pub struct LineMap<'a> {
    pub base: &'a Text,
    pub live: &'a Text,
    /// For each line, a number that it shares with equal lines.
    base_ids: Vec<u32>,
    live_ids: Vec<u32>,
    pub aligned: Alignment,
    nestings: [OnceCell<Nesting<'a>>; 2],
}

fn all_lines(text: &Text) -> impl Iterator<Item = &str> {
    (1..=text.line_count()).map(|number| text.line(number))
}

impl<'a> LineMap<'a> {
    pub fn new(base: &'a Text, live: &'a Text) -> Self {
        let mut interner = Interner::new(base.line_count());
        let [base_ids, live_ids] =
            [base, live].map(|text| all_lines(text).map(|line| interner.intern(line).0).collect::<Vec<u32>>());
        let mut aligned = Alignment::between(&base_ids, &live_ids);
        // People add and delete whole blocks, so a reading that cuts across two is dropped where there is another.
        let mut allowance = LONGEST_SLIDE + base_ids.len() + live_ids.len();
        aligned.narrow(|span: &Span| {
            let (text, lines) = if span.old.is_empty() { (live, &span.new) } else { (base, &span.old) };
            allowance = allowance.saturating_sub(lines.len());
            let rest = &text.as_str()[text.line_start(lines.end + 1)..];
            allowance == 0
                || shape::is_whole(slice(text, lines), rest.split('\n').take(8).find(|line| !shape::is_blank(line)))
        });
        Self { base, live, base_ids, live_ids, aligned, nestings: Default::default() }
    }

    pub fn base_nesting(&self) -> &Nesting<'a> {
        self.nestings[0].get_or_init(|| Nesting::of(self.base))
    }

    pub fn live_nesting(&self) -> &Nesting<'a> {
        self.nestings[1].get_or_init(|| Nesting::of(self.live))
    }

    /// The snapshot's and the live text's lines of `span`.
    pub fn texts(&self, span: &Span) -> (&'a str, &'a str) {
        (slice(self.base, &span.old), slice(self.live, &span.new))
    }

    /// How often the snapshot's `line` occurs there, and in the live text.
    pub fn counts(&self, line: usize) -> [u32; 2] {
        self.aligned.counts(self.base_ids[line])
    }

    /// Where `line` is in the live text, if each text has it once.
    pub fn only_place(&self, line: usize) -> Option<usize> {
        self.aligned.only_place(self.base_ids[line])
    }

    /// Whether the live line `now` is some other line of the snapshot than `line`.
    pub fn is_another(&self, line: usize, now: usize) -> bool {
        self.live_ids[now] != self.base_ids[line] && self.aligned.counts(self.live_ids[now])[0] > 0
    }

    /// Whether the live line `now` occurs more often than it did.
    pub fn has_multiplied(&self, now: usize) -> bool {
        matches!(self.aligned.counts(self.live_ids[now]), [old, new] if new > old)
    }

    /// Whether the live line `now` occurs once, and the snapshot lacks it.
    pub fn is_new(&self, now: usize) -> bool {
        self.aligned.counts(self.live_ids[now]) == [0, 1]
    }

    /// Whether anything changed in `lines` or right beside them.
    pub fn is_touched(&self, lines: &Range<usize>) -> bool {
        !self.aligned.zones.touching(lines).is_empty()
    }

    /// Whether a line that each text has once is no longer among its old neighbours.
    pub fn is_displaced(&self, line: usize) -> bool {
        self.only_place(line).is_some() && self.aligned.item(line).is_none()
    }

    /// Whether a line has words, each text has it once, and it is still among its old neighbours.
    pub fn is_landmark(&self, line: usize) -> bool {
        self.only_place(line).is_some_and(|now| self.aligned.item(line) == Some(now))
            && self.base_nesting().has_word(line)
    }

    /// Whether every reading has `line` deleted, with nothing in its place.
    pub fn is_deleted(&self, line: usize) -> bool {
        let deletes = |span: &Span| span.old.contains(&line) && span.new.is_empty();
        self.aligned.readings.iter().all(|reading| reading.touching(&(line..line)).iter().any(deletes))
    }
}
