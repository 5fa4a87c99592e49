//! Which cells of two saved versions of a notebook are the same cells.

use std::collections::{HashMap, HashSet};

use super::markers::{self, Block};
use super::pairing::pair;
use super::read::{Cell, Notebook};
use crate::edit::Edit;
use crate::text::Text;

/// A notebook with the JSON that it was read from, and its text.
#[derive(Clone, Copy)]
pub struct Saved<'a> {
    pub notebook: &'a Notebook,
    pub json: &'a str,
    pub text: &'a Text,
}

/// Where a cell of an edited text comes from.
#[derive(Clone, Copy)]
pub(super) enum Origin {
    New,
    Own(usize),
    /// The version before the edit that is being undone.
    Earlier(usize),
}

impl<'a> Saved<'a> {
    pub(super) fn blocks(self) -> Vec<Block<'a>> {
        markers::blocks(self.text.as_str())
    }

    /// For each of its cells, the index of that cell in an `earlier` version.
    pub(super) fn cells_in(self, earlier: Self) -> Vec<Option<usize>> {
        let (old, new) = (earlier.blocks(), self.blocks());
        let bodies = |blocks: &[Block<'a>]| blocks.iter().map(|block| block.body).collect::<HashSet<_>>();
        let (old_bodies, new_bodies) = (bodies(&old), bodies(&new));
        // Some tools number the ids afresh, so an id does not count against a source that is elsewhere unchanged.
        let is_plausible = |&(from, to): &(usize, usize)| {
            old[from].body == new[to].body
                || !(new_bodies.contains(old[from].body) || old_bodies.contains(new[to].body))
        };
        let identities = earlier.identities();
        let same = self.identities().into_iter().filter_map(|(identity, to)| Some((*identities.get(identity)?, to)));
        let (was, is) = (earlier.text.as_str(), self.text.as_str());
        pair(&old, &Edit::between(was, is).minimal(was), &new, same.filter(is_plausible))
    }

    /// The origin of each of the `blocks` that `edit` makes.
    pub(super) fn origins(self, edit: &Edit, blocks: &[Block]) -> Vec<Origin> {
        pair(&self.blocks(), edit, blocks, []).into_iter().map(|from| from.map_or(Origin::New, Origin::Own)).collect()
    }

    /// The same, where `edit` gives `text` and takes back the edit that turned `earlier` into `made`.
    pub(super) fn origins_in_undo(self, edit: &Edit, text: &Text, [earlier, made]: [Self; 2]) -> Vec<Origin> {
        let (here, blocks, was) = (self.blocks(), markers::blocks(text.as_str()), earlier.text.as_str());
        let back = pair(&earlier.blocks(), &Edit::between(was, text.as_str()), &blocks, []);
        // A diff cannot tell equal cells apart.
        let identities = self.identities();
        let untouched = back.iter().enumerate().filter_map(|(to, index)| {
            let from = *identities.get(earlier.identity(&earlier.notebook.cells[(*index)?]))?;
            (here[from].body == blocks[to].body).then_some((from, to))
        });
        let own = pair(&here, edit, &blocks, untouched);
        // Where the edit put a new cell in place of a deleted one, a diff sees one cell that was rewritten.
        let as_made = self.cells_in(made);
        let is_another = |from: usize, to: usize, cell: &Cell| {
            (here[from].kind, here[from].body) != (blocks[to].kind, blocks[to].body)
                && as_made[from].is_some_and(|index| made.shell(&made.notebook.cells[index]) != earlier.shell(cell))
        };
        let origin = |to: usize| {
            let returning = back[to].filter(|&index| {
                let cell = &earlier.notebook.cells[index];
                cell.kind == blocks[to].kind && own[to].is_none_or(|from| is_another(from, to, cell))
            });
            returning.map(Origin::Earlier).or(own[to].map(Origin::Own)).unwrap_or(Origin::New)
        };
        (0..blocks.len()).map(origin).collect()
    }

    /// All of a cell but its source.
    fn shell(self, cell: &Cell) -> [&'a str; 2] {
        let (whole, source) = (&cell.object.range, &cell.source.value);
        [&self.json[whole.start..source.start], &self.json[source.end..whole.end]]
    }

    fn identity(self, cell: &'a Cell) -> &'a str {
        cell.id.as_deref().unwrap_or(&self.json[cell.object.range.clone()])
    }

    /// The index of each cell by its identity, if no other has the same.
    fn identities(self) -> HashMap<&'a str, usize> {
        let mut indexes = HashMap::new();
        for (index, cell) in self.notebook.cells.iter().enumerate() {
            indexes.entry(self.identity(cell)).and_modify(|shared| *shared = None).or_insert(Some(index));
        }
        indexes.into_iter().filter_map(|(identity, index)| Some((identity, index?))).collect()
    }
}
