//! The same edits as data, for programs. An edit's position in the list, from 1, stands for its script line.

use serde::Deserialize;

use super::directive::checked_columns;
use super::{
    Action, Directive, FileRef, Piece, Reach, Rewrite, Script, Section, SectionKind, Side, Span, Substitution,
    SymbolRename, Version,
};
use crate::place::Place;

#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct DataEdit {
    /// Only `renameSymbol` can do without one.
    #[serde(default)]
    pub path: String,
    pub blob: Option<String>,
    #[serde(default)]
    pub op: Op,
    pub place: Option<Spelled>,
    /// In the place of `place`: exact for a replace or a delete, and otherwise the lines that it touches.
    pub range: Option<Span>,
    #[serde(alias = "newText", alias = "lines")]
    pub text: Option<Content>,
    pub old: Option<String>,
    pub new: Option<String>,
    /// With `old`: every match, not the only one.
    #[serde(default)]
    pub all: bool,
    /// With `old`: the flags `w` and `r` of `s`.
    #[serde(default)]
    pub word: bool,
    #[serde(default)]
    pub regex: bool,
    /// For `renameSymbol`: which doubtful uses to take.
    #[serde(default)]
    pub also: Vec<String>,
    #[serde(default)]
    pub only: bool,
    /// For `indent`: columns.
    pub by: Option<isize>,
    /// For `move`: where to, and from which other file.
    pub before: Option<Spelled>,
    pub after: Option<Spelled>,
    pub from: Option<Origin>,
    /// For `moveFile`.
    pub to: Option<String>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Op {
    #[default]
    Replace,
    Before,
    After,
    Delete,
    Rename,
    RenameSymbol,
    Rewrite,
    Indent,
    Move,
    Vi,
    Create,
    DeleteFile,
    MoveFile,
}

/// A place as a script spells it, or a line number.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
#[serde(untagged)]
pub enum Spelled {
    Line(usize),
    Place(String),
    Range(Span),
}

/// New text: a string, or a list of lines without their endings.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
#[serde(untagged, expecting = "text: a string or a list of lines")]
pub enum Content {
    Whole(String),
    Lines(Vec<String>),
}

#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Origin {
    pub path: String,
    pub blob: String,
}

pub fn script(edits: &[DataEdit]) -> Script {
    let mut script = Script { is_data: true, ..Script::default() };
    for (edit, line) in edits.iter().zip(1..) {
        match edit.section(line) {
            Ok(section) => script.sections.push(section),
            Err(message) => script.fault(line, message),
        }
    }
    let incomplete = !script.malformed.is_empty();
    script.sections.iter_mut().for_each(|section| section.incomplete = incomplete);
    script
}

impl DataEdit {
    /// All the text that it carries.
    pub fn texts(&self) -> impl Iterator<Item = &String> {
        let content = self.text.iter().flat_map(|content| match content {
            Content::Whole(text) => std::slice::from_ref(text),
            Content::Lines(lines) => lines,
        });
        content.chain(&self.old).chain(&self.new)
    }

    fn section(&self, line: usize) -> Result<Section, String> {
        let file = FileRef { path: self.path.clone(), version: Version::parse(self.blob.as_deref())? };
        let kind = match self.op {
            Op::Create => SectionKind::Create(vec![Piece::Typed(needed(&self.text, "text")?.lines())]),
            Op::DeleteFile => needed(&self.blob, "blob").map(|_| SectionKind::Delete)?,
            Op::MoveFile => SectionKind::moving(&self.path, needed(&self.to, "to")?.clone()),
            _ => SectionKind::Edit,
        };
        let (kind, directives) = match self.action()? {
            Some(Action::RenameSymbol(rename)) if self.path.is_empty() => (SectionKind::Rename(rename), Vec::new()),
            action => (kind, action.map(|action| Directive { line, action }).into_iter().collect()),
        };
        Ok(Section { line, file, kind, directives, incomplete: false })
    }

    fn action(&self) -> Result<Option<Action>, String> {
        let spelled = match (&self.place, self.range) {
            (Some(_), Some(_)) => return Err("it takes one of `place` and `range`".to_owned()),
            (place, range) => range.map(Spelled::Range).or_else(|| place.clone()),
        };
        let place = || needed(&spelled, "place")?.place();
        let places = || needed(&spelled, "place")?.places();
        let places_or_all = || if spelled.is_some() { places() } else { Ok(Vec::new()) };
        let (old, new) = (|| needed(&self.old, "old").cloned(), || needed(&self.new, "new").cloned());
        let text = || match needed(&self.text, "text")?.lines().as_str() {
            "" => Err("`text` is empty; a blank line is \"\\n\", and removing lines is the op `delete`".to_owned()),
            text => Ok(vec![Piece::Typed(text.to_owned())]),
        };
        if let (Some(Spelled::Range(span)), Op::Replace | Op::Delete, None) = (&spelled, self.op, &self.old) {
            let text = if self.op == Op::Delete { String::new() } else { needed(&self.text, "text")?.exactly() };
            return Ok(Some(Action::Splice { span: *span, text }));
        }
        Ok(Some(match self.op {
            Op::Replace | Op::Delete if self.old.is_some() => {
                Action::Substitute { places: places_or_all()?, changes: vec![self.substitution()?] }
            }
            Op::Before | Op::After | Op::Indent | Op::Move if self.old.is_some() => {
                return Err("`old` goes with the ops replace, delete, rewrite and rename".to_owned());
            }
            Op::Replace => Action::Replace { place: place()?, text: text()? },
            Op::Before => Action::Insert { side: Side::Before, places: places()?, text: text()? },
            Op::After => Action::Insert { side: Side::After, places: places()?, text: text()? },
            Op::Delete => Action::Delete(places()?),
            Op::Rename => Action::Rename { places: places_or_all()?, old: old()?, new: new()? },
            Op::Rewrite => {
                Action::Rewrite { places: places_or_all()?, rewrite: Rewrite { pattern: old()?, template: new()? } }
            }
            Op::RenameSymbol => {
                let (also, only) = (self.also.clone(), self.only);
                Action::RenameSymbol(SymbolRename { symbol: old()?, new: new()?, also, only })
            }
            Op::Indent => Action::Indent { places: places()?, by: checked_columns(*needed(&self.by, "by")?)? },
            Op::Move => {
                let (side, to) = match (&self.before, &self.after) {
                    (Some(to), None) => (Side::Before, to),
                    (None, Some(to)) => (Side::After, to),
                    _ => return Err("it needs one of `before` and `after`".to_owned()),
                };
                let from = self.from.as_ref().map(Origin::file).transpose()?;
                Action::Move { from, place: place()?, side, to: to.place()? }
            }
            Op::Vi => Action::Vi(needed(&self.text, "text")?.exactly()),
            Op::Create | Op::DeleteFile | Op::MoveFile => return Ok(None),
        }))
    }

    fn substitution(&self) -> Result<Substitution, String> {
        let old = needed(&self.old, "old")?.replace("\r\n", "\n");
        if old.is_empty() {
            return Err("`old` is empty".to_owned());
        }
        let new = if self.op == Op::Delete { String::new() } else { needed(&self.new, "new")?.replace("\r\n", "\n") };
        let reach = if self.all { Reach::All } else { Reach::Once };
        Ok(Substitution { old, new, reach, whole_words: self.word, is_regex: self.regex })
    }
}

impl Origin {
    fn file(&self) -> Result<FileRef, String> {
        Ok(FileRef { path: self.path.clone(), version: Version::parse(Some(&self.blob))? })
    }
}

impl Spelled {
    fn place(&self) -> Result<Place, String> {
        match self {
            Self::Line(number) => Ok(Place::line(*number)),
            Self::Place(place) => place.parse(),
            Self::Range(span) => Ok(span.lines()),
        }
    }

    fn places(&self) -> Result<Vec<Place>, String> {
        if let Self::Place(places) = self { Place::list(places) } else { Ok(vec![self.place()?]) }
    }
}

impl Content {
    /// As whole lines, each with its newline.
    fn lines(&self) -> String {
        match self {
            Self::Whole(text) => text.lines().flat_map(|line| [line, "\n"]).collect(),
            Self::Lines(lines) if lines.is_empty() => String::new(),
            Self::Lines(_) => self.exactly() + "\n",
        }
    }

    /// With newlines only between its lines.
    fn exactly(&self) -> String {
        match self {
            Self::Whole(text) => text.replace("\r\n", "\n"),
            Self::Lines(lines) => lines.join("\n").replace("\r\n", "\n"),
        }
    }
}

fn needed<'a, T>(field: &'a Option<T>, name: &str) -> Result<&'a T, String> {
    field.as_ref().ok_or_else(|| format!("it needs `{name}`"))
}
