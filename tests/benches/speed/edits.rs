//! Fifty varied edits of a file, drawn by seed, and each tool's way to spell them.

use std::collections::HashMap;

use stet_core::syntax::TokenKind;
use stet_tests::Project;
use stet_tests::corpus::{Sample, languages};

use crate::draw;

const COUNT: usize = 50;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Substitute,
    /// The line is typed again, with the new name.
    Replace,
    /// The same, below the old line.
    Insert,
    Delete,
}

pub const VARIED: &[Kind] = &[Kind::Substitute, Kind::Substitute, Kind::Replace, Kind::Insert, Kind::Delete];

/// An edit of a line that has no twin, at an identifier that is there once: a definition, a use or an import.
pub struct LineEdit {
    kind: Kind,
    number: usize,
    line: String,
    old: String,
    new: String,
}

/// In the file's order. Edits that break the code, such as the delete of a block's only statement, are drawn again.
pub fn fifty(sample: &Sample, kinds: &[Kind]) -> Option<Vec<LineEdit>> {
    let path = format!("sample.{}", sample.extension);
    let (project, mut spare) = (Project::with(&[(&path, &sample.text)]), candidates(sample, &path, kinds));
    let (header, mut edits) = (project.header(&path), Vec::new());
    loop {
        edits.extend(spare.drain(spare.len().checked_sub(COUNT - edits.len())?..));
        edits.sort_by_key(|edit: &LineEdit| edit.number);
        let reply = project.pipe(&["edit", "--dry-run", "--json"], script(&header, &edits));
        if reply.status == 0 {
            // The guard lets an error pass if it may be new syntax. Here it is a slip, near that line.
            let Some((_, doubt)) = reply.stdout.split_once("\"check line ") else { return Some(edits) };
            let line: usize = doubt.split(' ').next().unwrap().parse().unwrap();
            edits.remove((0..COUNT).min_by_key(|&index| edits[index].number.abs_diff(line)).unwrap());
            continue;
        }
        let (faults, mut line) = (reply.json()["faults"].take(), 2);
        edits.retain(|edit| {
            let first = line;
            line += edit.directive().lines().count();
            faults.as_array().unwrap().iter().all(|fault| fault["line"] != first)
        });
        assert!(edits.len() < COUNT, "no edit is blamed in {}", reply.stdout);
    }
}

fn candidates(sample: &Sample, path: &str, kinds: &[Kind]) -> Vec<LineEdit> {
    let (source, mut rng) = (languages::source(path, &sample.text), draw::rng());
    let (text, mut twins) = (source.text(), HashMap::<&str, usize>::new());
    sample.text.lines().for_each(|line| *twins.entry(line.trim()).or_default() += 1);
    let mut names = Vec::from_iter(source.tokens().iter().filter(|token| token.kind == TokenKind::Identifier));
    rng.shuffle(&mut names);
    let mut edits = Vec::new();
    for name in names {
        let (number, old) = (text.line_of(name.range().start), &text[name.range()]);
        let (line, kind) = (text.line(number), *rng.choice(kinds).unwrap());
        let is_plain = old.len() > 3 && old.chars().all(|each| each.is_ascii_alphanumeric() || each == '_');
        let is_statement = line.starts_with([' ', '\t'])
            && line.ends_with([';', ')', ','])
            && [['(', ')'], ['{', '}'], ['[', ']']]
                .iter()
                .all(|&[a, b]| line.split(a).count() == line.split(b).count());
        let fits = is_statement || matches!(kind, Kind::Substitute | Kind::Replace);
        // Taking the line's entry keeps to one edit a line.
        if is_plain && fits && line.matches(old).count() == 1 && twins.remove(line.trim()) == Some(1) {
            edits.push(LineEdit { kind, number, line: line.into(), old: old.into(), new: format!("value_{number}") });
        }
    }
    rng.shuffle(&mut edits);
    edits
}

impl LineEdit {
    fn edited(&self) -> String {
        self.line.replace(&self.old, &self.new)
    }

    fn directive(&self) -> String {
        let Self { number, old, new, .. } = self;
        match self.kind {
            Kind::Substitute => format!("@@ {number} s/{old}/{new}/\n"),
            Kind::Replace => format!("@@ replace {number}\n{}\n", self.edited()),
            Kind::Insert => format!("@@ after {number}\n{}\n", self.edited()),
            Kind::Delete => format!("@@ delete {number}\n"),
        }
    }

    fn chunk(&self) -> String {
        match self.kind {
            Kind::Substitute | Kind::Replace => format!("@@\n-{}\n+{}\n", self.line, self.edited()),
            Kind::Insert => format!("@@\n {}\n+{}\n", self.line, self.edited()),
            Kind::Delete => format!("@@\n-{}\n", self.line),
        }
    }
}

pub fn script(header: &str, edits: &[LineEdit]) -> String {
    format!("{header}\n{}", edits.iter().map(LineEdit::directive).collect::<String>())
}

pub fn patch(path: &str, edits: &[LineEdit]) -> String {
    let chunks: String = edits.iter().map(LineEdit::chunk).collect();
    format!("*** Begin Patch\n*** Update File: {path}\n{chunks}*** End Patch\n")
}

/// For edits that are all substitutions.
pub fn vi_script(edits: &[LineEdit]) -> String {
    edits.iter().map(|LineEdit { number, old, new, .. }| format!(":{number}s/{old}/{new}/\n")).collect()
}

pub fn applied(edits: &[LineEdit], text: &str) -> String {
    let mut lines = Vec::from_iter(text.lines().map(|line| format!("{line}\n")));
    for edit in edits {
        lines[edit.number - 1] = match edit.kind {
            Kind::Substitute | Kind::Replace => format!("{}\n", edit.edited()),
            Kind::Insert => format!("{}\n{}\n", edit.line, edit.edited()),
            Kind::Delete => String::new(),
        };
    }
    lines.concat()
}
