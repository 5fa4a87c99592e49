//! The merge of a notebook's text, with the edges of its cells made visible.
//!
//! Markers are all alike, and nothing shows where a cell ends, so a line that is added to one cell could land in
//! another. For the merge, each cell gets a first and a last line that name it:
//!
//! ```text
//! # %%          start7  # %%  x = 1  end7
//! x = 1   ->    a line that is added to the cell goes before `end7`, and a new cell after it
//! ```

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;

use super::markers::{self, Block};
use super::versions::Saved;
use crate::edit::{Edit, Replacement};
use crate::merge::{self, Conflict, Merged};
use crate::syntax::Source;
use crate::text::{Lines, Text};

/// The hash of a cell's first text, and which of the cells with that text it is.
type Name = (u64, usize);

/// Starts every edge line, and is in neither text nor the edit.
struct Prefix(String);

/// A text with edge lines.
struct Edged {
    source: Source,
    /// Each edge line, with the offset that it stands at in the text without them.
    edges: Vec<(Range<usize>, usize)>,
}

pub fn merge(base: Saved, edit: &Edit, live: Saved) -> Result<Merged, Vec<Conflict>> {
    let (old, now) = (base.blocks(), live.blocks());
    let prefix =
        Prefix(format!("edge{:x}", hash((base.text.as_str(), live.text.as_str(), edit.apply(base.text.as_str())))));
    let mut counts = HashMap::new();
    let names = names_of(&old, &mut counts);
    let mut live_names = names_of(&now, &mut counts);
    for (name, from) in live_names.iter_mut().zip(live.cells_in(base)) {
        *name = from.map_or(*name, |from| names[from]);
    }
    let (edged_base, edged_live) =
        (prefix.edged(base.text.as_str(), &old, &names), prefix.edged(live.text.as_str(), &now, &live_names));

    let conflicting = |conflict: Conflict| {
        let lines = conflict.live.and_then(|lines| edged_live.plain_lines(lines, live.text));
        Conflict { live: lines, ..conflict }
    };
    let ours = edged_base.carried(edit, base.text, &old, &prefix);
    let merged = merge::merge(&edged_base.source, &ours, &edged_live.source);
    let merged = merged.map_err(|conflicts| conflicts.into_iter().map(conflicting).collect::<Vec<_>>())?;

    let plain = merged.edit.replacements().iter().map(|each| edged_live.plain(each, &prefix)).zip(&merged.origins);
    let (replacements, origins) = plain.filter(|(each, _)| !each.range.is_empty() || !each.text.is_empty()).unzip();
    Ok(Merged { edit: Edit::from_sorted(replacements), origins, ..merged })
}

fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// A new cell has the same name on both sides, so an edit that is sent twice is seen to be there already.
fn names_of(blocks: &[Block], counts: &mut HashMap<u64, usize>) -> Vec<Name> {
    let name = |block: &Block| {
        let content = hash((block.kind, block.body));
        (content, *counts.entry(content).and_modify(|count| *count += 1).or_default())
    };
    blocks.iter().map(name).collect()
}

impl Prefix {
    fn edged(&self, text: &str, blocks: &[Block], names: &[Name]) -> Edged {
        let (mut edged, mut edges) = (String::new(), Vec::new());
        for (block, (content, nth)) in blocks.iter().zip(names) {
            let cell = &text[block.marker.start..block.end()];
            for (side, at, after) in [("start", block.marker.start, cell), ("end", block.end(), "")] {
                let line = format!("{}{side}{content:x}n{nth}\n", self.0);
                edges.push((edged.len()..edged.len() + line.len(), at));
                edged.extend([&line, after]);
            }
        }
        Edged { source: Source::new(Text::new(edged), None), edges }
    }

    fn without_edges(&self, text: &str) -> String {
        let mut pieces = text.split(&self.0);
        pieces
            .next()
            .into_iter()
            .chain(pieces.map(|piece| piece.split_once('\n').map_or("", |(_, rest)| rest)))
            .collect()
    }
}

impl Edged {
    /// `edit`, of the same text without edges, replacement for replacement.
    fn carried(&self, edit: &Edit, text: &Text, blocks: &[Block], prefix: &Prefix) -> Edit {
        let result = edit.apply(text.as_str());
        let (mut replacements, mut done) = (Vec::new(), 0);
        for (each, inverse) in edit.replacements().iter().zip(edit.inverse(text.as_str()).replacements()) {
            // Between two cells, unless what is there afterwards is more of the first.
            let rest = &result[inverse.range.start..];
            let starts_cell = rest.lines().next().is_none_or(markers::is_marker);
            let start = self.offset(each.range.start, starts_cell).max(done);
            let last = blocks.partition_point(|block| block.end() < each.range.end);
            let ends_cell = blocks.get(last).is_none_or(|block| each.range.start <= block.marker.start);
            done = if each.range.is_empty() { start } else { self.offset(each.range.end, ends_cell).max(start) };

            let is_between = |offset: usize| {
                offset == self.source.text().len()
                    || self
                        .edges
                        .binary_search_by_key(&offset, |(line, _)| line.start)
                        .is_ok_and(|index| index % 2 == 0)
            };
            let is_cells = starts_cell && is_between(start) && is_between(done) && each.text.ends_with('\n');
            let new = if is_cells {
                let cells = markers::blocks(&each.text);
                prefix
                    .edged(&each.text, &cells, &names_of(&cells, &mut HashMap::new()))
                    .source
                    .text()
                    .as_str()
                    .to_owned()
            } else {
                each.text.clone()
            };
            replacements.push(Replacement::new(start..done, new));
        }
        Edit::from_sorted(replacements)
    }

    /// Where an offset of the plain text is. At the end of a cell that is before its edge, or else `past_end`.
    fn offset(&self, plain: usize, past_end: bool) -> usize {
        let mut passed = self.edges.partition_point(|&(_, at)| at < plain);
        passed += usize::from(past_end && passed % 2 == 1 && self.edges[passed].1 == plain);
        passed.checked_sub(1).map_or(plain, |last| self.edges[last].0.end + plain - self.edges[last].1)
    }

    /// The last edge line that starts before `offset`.
    fn edge_before(&self, offset: usize) -> Option<&(Range<usize>, usize)> {
        self.edges[..self.edges.partition_point(|(line, _)| line.start < offset)].last()
    }

    fn plain_offset(&self, offset: usize) -> usize {
        self.edge_before(offset).map_or(offset, |(line, at)| at + offset.saturating_sub(line.end))
    }

    fn plain_lines(&self, lines: Lines, plain: &Text) -> Option<Lines> {
        let span = self.source.text().span(self.source.text().around(lines, 0)?);
        let end = self.plain_offset(span.end);
        plain.around(plain.lines_of(&(self.plain_offset(span.start).min(end.saturating_sub(1))..end)), 0)
    }

    fn plain(&self, replacement: &Replacement, prefix: &Prefix) -> Replacement {
        let (text, Range { start, end }) = (self.source.text(), replacement.range.clone());
        // The merge may have left alone the part of an edge line that it shares with another.
        let cut = |offset: usize| self.edge_before(offset).map(|(line, _)| line).filter(|line| offset < line.end);
        let head = cut(start).map_or("", |line| &text[line.start..start]);
        let tail = cut(end).map_or("", |line| &text[end..line.end]);
        let new = prefix.without_edges(&[head, &replacement.text, tail].concat());
        Replacement::new(self.plain_offset(start)..self.plain_offset(end), new)
    }
}
