//! From an edit of a notebook's text to its new JSON.

use std::collections::HashSet;

use sha1::{Digest, Sha1};

use super::json::{Layout, Object};
use super::markers::{self, BadMarker, Block, Kind};
use super::read::{Cell, Notebook};
use super::spelling::Style;
use super::versions::{Origin, Saved};
use crate::edit::Edit;
use crate::text::Text;

/// How deep a cell is in a notebook's brackets.
const DEPTH: usize = 2;

const EMPTY: &str = r#"{
 "cells": [],
 "metadata": {
  "kernelspec": {
   "display_name": "Python 3",
   "language": "python",
   "name": "python3"
  },
  "language_info": {
   "name": "python"
  }
 },
 "nbformat": 4,
 "nbformat_minor": 5
}
"#;

/// The JSON of a new notebook. Blank lines that only set the cells apart are left out.
pub fn created(text: &str) -> Result<String, BadMarker> {
    markers::check(text)?;
    let mut tidied = String::new();
    for block in markers::blocks(text) {
        markers::push(&mut tidied, block.kind, block.source().trim_matches('\n'));
    }
    let Ok((notebook, text)) = Notebook::read(EMPTY) else { unreachable!("the empty notebook is one") };
    Saved { notebook: &notebook, json: EMPTY, text: &text }.edited(&Edit::between("", &tidied), None)
}

impl Saved<'_> {
    /// The JSON after `edit`. If that takes back an edit, `undone` is the notebook before and after that one, and a cell
    /// that returns comes with all that it had.
    pub fn edited(self, edit: &Edit, undone: Option<[Self; 2]>) -> Result<String, BadMarker> {
        let text = Text::new(edit.apply(self.text.as_str()));
        markers::check(text.as_str())?;
        let blocks = markers::blocks(text.as_str());
        let origins = match undone {
            Some(undone) => self.origins_in_undo(edit, &text, undone),
            None => self.origins(edit, &blocks),
        };
        let own: Vec<_> =
            origins.iter().map(|origin| if let Origin::Own(from) = origin { Some(*from) } else { None }).collect();

        let Self { notebook, json, .. } = self;
        let sources = || notebook.cells.iter().map(|cell| &cell.source);
        let layout = Layout::of(json, &notebook.top);
        let style = Style {
            layout: &layout,
            is_list: sources().next().is_none_or(|source| source.is_list(json)),
            is_crlf: sources().find_map(|source| source.is_crlf(json)).unwrap_or(false),
        };
        let ids = own.iter().filter_map(|from| notebook.cells[(*from)?].id.clone()).collect();
        let mut writer = Writer { style, has_ids: notebook.has_ids, ids };
        let cells = blocks.iter().zip(origins).map(|(block, origin)| match (origin, undone) {
            (Origin::Own(from), _) => writer.changed(json, &notebook.cells[from], block, Vec::new()),
            (Origin::Earlier(index), Some([earlier, _])) => {
                writer.returned(earlier, &earlier.notebook.cells[index], block)
            }
            _ => writer.new_cell(block),
        });
        Ok(self.with_cells(&cells.collect::<Vec<_>>(), &own, &layout))
    }

    /// The JSON with `cells` in place of its own. `own` says which of its own each one is.
    fn with_cells(self, cells: &[String], own: &[Option<usize>], layout: &Layout) -> String {
        let Self { notebook: Notebook { list, cells: old, .. }, json, .. } = self;
        let (opening, closing) = match (old.first().zip(old.last()), cells.is_empty()) {
            (Some((first, last)), false) => (
                json[list.start..first.object.range.start].to_owned(),
                json[last.object.range.end..list.end].to_owned(),
            ),
            (None, false) => (format!("[{}", layout.margin(DEPTH)), format!("{}]", layout.margin(DEPTH - 1))),
            (Some(_), true) => ("[".to_owned(), "]".to_owned()),
            (None, true) => return json.to_owned(),
        };
        let usual = layout.separator(DEPTH);
        let separator = |from: usize| Some(&json[old[from].object.range.end..old.get(from + 1)?.object.range.start]);
        let mut result = [&json[..list.start], &opening].concat();
        for (index, cell) in cells.iter().enumerate() {
            let before = index.checked_sub(1).map_or("", |last| own[last].and_then(separator).unwrap_or(&usual));
            result.extend([before, cell]);
        }
        result + &closing + &json[list.end..]
    }
}

/// A member's name and its new value, or `None` to remove it.
type Setting = (&'static str, Option<String>);

struct Writer<'a> {
    style: Style<'a>,
    has_ids: bool,
    ids: HashSet<String>,
}

impl Writer<'_> {
    fn new_cell(&mut self, block: &Block) -> String {
        let mut members = members_of(block.kind);
        members.push(("id", self.has_ids.then(|| self.new_id(block))));
        members.push(("metadata", Some("{}".to_owned())));
        members.push(("source", Some(self.style.spell(&block.source()))));
        members.sort();
        let layout = self.style.layout;
        let members: Vec<_> =
            members.into_iter().filter_map(|(name, value)| Some(layout.member(name, &value?))).collect();
        let inside = members.join(&layout.separator(DEPTH + 1));
        format!("{{{}{inside}{}}}", layout.margin(DEPTH + 1), layout.margin(DEPTH))
    }

    /// The notebook may have gained or lost its ids since the cell left it.
    fn returned(&mut self, earlier: Saved, cell: &Cell, block: &Block) -> String {
        let is_free = cell.id.as_ref().is_none_or(|id| self.ids.insert(id.clone()));
        let fits = is_free && earlier.notebook.has_ids == self.has_ids;
        let settings = if fits { Vec::new() } else { vec![("id", self.has_ids.then(|| self.new_id(block)))] };
        self.changed(earlier.json, cell, block, settings)
    }

    fn changed(&self, json: &str, cell: &Cell, block: &Block, mut settings: Vec<Setting>) -> String {
        settings.push(("source", Some(cell.source.rewritten(json, &block.source(), self.style))));
        if cell.kind != block.kind {
            settings.extend(members_of(block.kind));
        }
        with_members(json, &cell.object, settings, self.style.layout)
    }

    /// In quotes. It comes from the source, so that a preview shows what the commit will write.
    fn new_id(&mut self, block: &Block) -> String {
        let mut hash = Sha1::new().chain_update(block.body).chain_update(self.ids.len().to_string());
        loop {
            let id = format!("{:x}", hash.clone().finalize())[..8].to_owned();
            if self.ids.insert(id.clone()) {
                return format!("\"{id}\"");
            }
            hash.update(id);
        }
    }
}

/// What the format requires of a kind of cell, and what it forbids.
fn members_of(kind: Kind) -> Vec<Setting> {
    let if_code = |value: &str| (kind == Kind::Code).then(|| value.to_owned());
    let mut members = vec![
        ("cell_type", Some(format!("\"{}\"", kind.name()))),
        ("execution_count", if_code("null")),
        ("outputs", if_code("[]")),
    ];
    members.extend((kind == Kind::Code).then_some(("attachments", None)));
    members
}

/// A new member goes in alphabetical order, as Jupyter writes them.
fn with_members(json: &str, object: &Object, settings: Vec<Setting>, layout: &Layout) -> String {
    let old = &object.members;
    let usual = layout.separator(DEPTH + 1);
    let gap = |index: usize| old.get(index + 1).map_or(&*usual, |next| &json[old[index].value.end..next.key.start]);
    // Each member's name, what is before its value, the value, and what is after it.
    let mut members: Vec<(&str, String, String, &str)> = (old.iter().enumerate())
        .map(|(index, each)| {
            (
                &*each.name,
                json[each.key.start..each.value.start].to_owned(),
                json[each.value.clone()].to_owned(),
                gap(index),
            )
        })
        .collect();
    for (name, value) in settings {
        match (value, members.iter().rposition(|member| member.0 == name)) {
            (None, _) => members.retain(|member| member.0 != name),
            (Some(value), Some(index)) => members[index].2 = value,
            (Some(value), None) => {
                let index = members.iter().position(|member| member.0 > name).unwrap_or(members.len());
                members.insert(index, (name, layout.member(name, ""), value, &usual));
            }
        }
    }
    let mut result = json[object.range.start..old[0].key.start].to_owned();
    for (index, (_, key, value, gap)) in members.iter().enumerate() {
        result.extend([key.as_str(), value, if index + 1 < members.len() { *gap } else { "" }]);
    }
    result + &json[old[old.len() - 1].value.end..object.range.end]
}
