//! From a notebook's JSON to its text, and to where each cell is.

use std::ops::Range;
use std::path::Path;

use serde::de::IgnoredAny;
use stet_grammars::{LANGUAGES, Language};

use super::json::{self, Object};
use super::markers::{self, Kind};
use super::spelling::Spelled;
use crate::text::Text;

/// All ranges are bytes of the JSON that it was read from.
#[derive(Debug)]
pub struct Notebook {
    pub(super) top: Object,
    /// The array of cells.
    pub(super) list: Range<usize>,
    pub(super) cells: Vec<Cell>,
    /// Ids are required from format 4.5 on, and forbidden before.
    pub(super) has_ids: bool,
    pub(crate) language: Option<&'static Language>,
}

#[derive(Debug)]
pub(super) struct Cell {
    pub object: Object,
    pub kind: Kind,
    pub id: Option<String>,
    pub source: Spelled,
    has_outputs: bool,
}

/// Why a file is read as plain lines although it is named as a notebook.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum NotANotebook {
    #[error("it is not valid JSON: {0}")]
    Json(String),
    #[error("it is not in notebook format 4")]
    Format,
    #[error("cell {0} has no source, or is of an unknown type")]
    Cell(usize),
}

impl Notebook {
    pub(crate) fn read(json: &str) -> Result<(Self, Text), NotANotebook> {
        serde_json::from_str::<IgnoredAny>(json).map_err(|why| NotANotebook::Json(why.to_string()))?;
        let top = Object::at(json, json.len() - json.trim_start().len()..json.trim_end().len());
        let top = top.filter(|top| top.value(json, "nbformat") == Some(4)).ok_or(NotANotebook::Format)?;
        let list = top.get("cells").ok_or(NotANotebook::Format)?;
        let cells = json::elements(json, &list).ok_or(NotANotebook::Format)?.into_iter().zip(1..);
        let cells: Vec<Cell> = cells
            .map(|(range, number)| Cell::at(json, range).ok_or(NotANotebook::Cell(number)))
            .collect::<Result<_, _>>()?;
        let mut text = String::new();
        cells.iter().for_each(|cell| markers::push(&mut text, cell.kind, &cell.source.text(json)));
        let has_ids = top.value::<u64>(json, "nbformat_minor").is_some_and(|minor| minor >= 5);
        Ok((Self { language: language(json, &top), top, list, cells, has_ids }, Text::new(text)))
    }

    /// How many cells have outputs or attachments, which the text does not show.
    pub fn cells_with_outputs(&self) -> usize {
        self.cells.iter().filter(|cell| cell.has_outputs).count()
    }

    /// Where the source of the cells that hold `range` of `text` is in the JSON.
    pub fn saved_range(&self, text: &Text, range: &Range<usize>) -> Option<Range<usize>> {
        let blocks = markers::blocks(text.as_str());
        let source = |offset: usize| {
            let index = blocks.partition_point(|block| block.marker.start <= offset).checked_sub(1)?;
            Some(&self.cells.get(index)?.source.value)
        };
        Some(source(range.start)?.start..source(range.end.saturating_sub(1).max(range.start))?.end)
    }
}

impl Cell {
    fn at(json: &str, range: Range<usize>) -> Option<Self> {
        let object = Object::at(json, range)?;
        let is_filled = |value: Range<usize>| !json[value].trim_matches(['[', ']', '{', '}']).trim().is_empty();
        Some(Self {
            kind: object.value(json, "cell_type")?,
            id: object.value(json, "id"),
            source: Spelled::at(json, object.get("source")?)?,
            has_outputs: ["outputs", "attachments"].into_iter().filter_map(|name| object.get(name)).any(is_filled),
            object,
        })
    }
}

/// The kernel's language. A notebook that names none is Python's, as every tool takes it to be.
fn language(json: &str, top: &Object) -> Option<&'static Language> {
    let metadata = top.object(json, "metadata");
    let field = |section, name| metadata.as_ref()?.object(json, section)?.value::<String>(json, name);
    let name = field("kernelspec", "language").or_else(|| field("language_info", "name"));
    let name = name.or_else(|| field("kernelspec", "name").filter(|kernel| kernel == "ir").map(|_| "r".to_owned()));
    let name = name.unwrap_or_else(|| "python".to_owned());
    let name = name.trim_end_matches(|each: char| each.is_ascii_digit() || each == '.');
    LANGUAGES.iter().find(|language| language.name.eq_ignore_ascii_case(name)).or_else(|| {
        let extension = field("language_info", "file_extension")?;
        stet_grammars::detect(Path::new(&format!("cell{extension}")), "")
    })
}
