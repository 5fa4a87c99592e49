//! The three texts of a merge. The two that only the finer steps read are made when first asked for.

use std::cell::OnceCell;
use std::ops::Range;

use super::align::Span;
use super::change::{self, Change, slice};
use super::map::LineMap;
use super::tokens::Tokens;
use super::{shape, survivors};
use crate::edit::{Edit, Replacement};
use crate::syntax::Source;

pub struct Sides<'a> {
    pub live: &'a Source,
    pub map: &'a LineMap<'a>,
    pub changes: &'a [Change],
    base: OnceCell<Source>,
    /// For each change, whether it deletes lines that are now nowhere.
    gone: OnceCell<Vec<bool>>,
    /// The snapshot with all the changes made, and the lines that each has there.
    edited: OnceCell<(Source, Vec<Range<usize>>)>,
}

impl<'a> Sides<'a> {
    pub fn new(live: &'a Source, map: &'a LineMap<'a>, changes: &'a [Change]) -> Self {
        Self { live, map, changes, base: OnceCell::new(), gone: OnceCell::new(), edited: OnceCell::new() }
    }

    /// The snapshot, made from the live source so that only what differs is parsed again.
    pub fn base(&self) -> &Source {
        self.base.get_or_init(|| {
            let undone = |zone: &Span| {
                Replacement::new(change::bytes(self.map.live, &zone.new), slice(self.map.base, &zone.old))
            };
            self.live.tree();
            self.live.edited(&Edit::from_sorted(self.map.aligned.zones.0.iter().map(undone).collect()))
        })
    }

    /// Whether the lines that `group` deletes have not just gone elsewhere.
    pub fn deletes_are_gone(&self, group: &Range<usize>) -> bool {
        let gone = self.gone.get_or_init(|| {
            let mut gone: Vec<bool> = self.changes.iter().map(|change| change.text.is_empty()).collect();
            survivors::drop_moved_deletes(self.map, self.changes, &mut gone);
            gone
        });
        group.clone().all(|index| gone[index] || !self.changes[index].text.is_empty())
    }

    /// What `group` makes of the snapshot's `lines`.
    pub fn edited_tokens(&self, group: &Range<usize>, lines: &Range<usize>) -> Tokens<'_> {
        let edited =
            || (self.base().edited(&change::edit_of(self.changes, self.map.base)), change::new_lines(self.changes));
        let (source, placed) = self.edited.get_or_init(edited);
        let (first, last) = (group.start, group.end - 1);
        let start = placed[first].start - (self.changes[first].lines.start - lines.start);
        Tokens::of(source, &(start..placed[last].end + (lines.end - self.changes[last].lines.end)))
    }

    /// The changes in `region`, if its live lines read as they make them, however they are paired.
    pub fn made_in(&self, region: &Span) -> Option<Range<usize>> {
        let group = self.changes.partition_point(|change| change.lines.start < region.old.start)
            ..self.changes.partition_point(|change| change.lines.end <= region.old.end);
        // A change that lies partly in the region leaves it with no edge in the edited text.
        let enters = self.changes[..group.start].last().is_some_and(|change| change.lines.end > region.old.start);
        if enters || self.changes.get(group.end).is_some_and(|change| change.lines.start < region.old.end) {
            return None;
        }
        let changes = self.changes.get(group.clone()).filter(|changes| changes.len() > 1)?;
        let is_made = changes.iter().all(|change| !shape::reads_alike(&change.text, change.old(self.map.base)))
            && self.edited_tokens(&group, &region.old).all_keys().eq(Tokens::of(self.live, &region.new).all_keys());
        (is_made && self.deletes_are_gone(&group)).then_some(group)
    }
}
