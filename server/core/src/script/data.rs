//! The same edits as data, for programs. An edit's position in the list, from 1, stands for its script line.

use serde::Deserialize;

use super::directive::checked_columns;
use super::{
    Action, Directive, FileRef, Piece, Reach, Rewrite, Script, Section, SectionKind, Side, Substitution, SymbolRename,
    Version,
};
use crate::place::Place;

#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct DataEdit {
    pub path: String,
    pub blob: Option<String>,
    #[serde(default)]
    pub op: Op,
    pub place: Option<Spelled>,
    pub text: Option<String>,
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
    fn section(&self, line: usize) -> Result<Section, String> {
        let file = FileRef { path: self.path.clone(), version: Version::parse(self.blob.as_deref())? };
        let kind = match self.op {
            Op::Create => SectionKind::Create(vec![Piece::Typed(lines(needed(&self.text, "text")?))]),
            Op::DeleteFile => needed(&self.blob, "blob").map(|_| SectionKind::Delete)?,
            Op::MoveFile => SectionKind::Move { to: needed(&self.to, "to")?.clone() },
            _ => SectionKind::Edit,
        };
        let directives = self.action()?.map(|action| Directive { line, action }).into_iter().collect();
        Ok(Section { line, file, kind, directives, incomplete: false })
    }

    fn action(&self) -> Result<Option<Action>, String> {
        let place = || needed(&self.place, "place")?.text().parse::<Place>();
        let places = || Place::list(&needed(&self.place, "place")?.text());
        let places_or_all = || if self.place.is_some() { places() } else { Ok(Vec::new()) };
        let (old, new) = (|| needed(&self.old, "old").cloned(), || needed(&self.new, "new").cloned());
        let text = || match needed(&self.text, "text")?.as_str() {
            "" => Err("`text` is empty; a blank line is \"\\n\", and removing lines is the op `delete`".to_owned()),
            text => Ok(vec![Piece::Typed(lines(text))]),
        };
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
                Action::Move { from, place: place()?, side, to: to.text().parse()? }
            }
            Op::Vi => Action::Vi(needed(&self.text, "text")?.clone()),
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
    fn text(&self) -> String {
        match self {
            Self::Line(number) => number.to_string(),
            Self::Place(place) => place.clone(),
        }
    }
}

fn needed<'a, T>(field: &'a Option<T>, name: &str) -> Result<&'a T, String> {
    field.as_ref().ok_or_else(|| format!("it needs `{name}`"))
}

fn lines(text: &str) -> String {
    text.lines().flat_map(|line| [line, "\n"]).collect()
}
