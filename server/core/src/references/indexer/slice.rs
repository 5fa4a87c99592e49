//! Cuts a file down to the statements that bear on one name, since parsing is most of what `refs` costs. In Python:
//!
//! ```text
//! import os
//! from io import StringIO            from io import StringIO
//! class Log:                         class Log:
//!     def __init__(self):                def __init__(self):
//!         self.size = 0       ->
//!         self.out = StringIO()              self.out = StringIO()
//!     def end(self):                     def end(self):
//!         self.size = 0
//!         self.out.close()                   self.out.close()
//! ```
//!
//! What else is needed is a guess. A slice tells which names it lacks, and is cut again if one is looked up.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::braced_slice;
use super::statements::{Statement, Statements};
use crate::references::index::Lacking;
use crate::references::names::words_of;
use crate::syntax::{Source, first_meeting};

#[derive(Default)]
pub struct Slice {
    pub text: String,
    /// Where each piece starts in this text and in the file's.
    pub starts: Vec<(usize, usize)>,
    pub lacking: Lacking,
}

impl Slice {
    /// Keeps the statements that meet `uses`, and those that may define one of `asked`.
    pub fn of(source: &Source, uses: &[Range<usize>], asked: &[String]) -> Option<Self> {
        match source.language()?.name {
            "python" | "rust" | "javascript" | "typescript" | "tsx" if uses.is_empty() && asked.is_empty() => {
                Some(Self { lacking: Lacking { is_all: true, ..Lacking::default() }, ..Self::default() })
            }
            "python" => Self::of_python(source, uses, asked),
            "rust" => braced_slice::of(source, uses, asked, true),
            "javascript" | "typescript" | "tsx" => braced_slice::of(source, uses, asked, false),
            _ => None,
        }
    }

    fn of_python(source: &Source, uses: &[Range<usize>], asked: &[String]) -> Option<Self> {
        let (text, Statements(all)) = (source.text().as_str(), Statements::of(source)?);
        let mut cutter = Cutter {
            source,
            all: &all,
            uses,
            is_kept: vec![false; all.len()],
            is_open: vec![false; all.len()],
            wanted: asked.iter().map(String::as_str).chain(["self", "cls"]).collect(),
            waiting: FxHashMap::default(),
            items: Vec::new(),
            next: Vec::new(),
        };
        for name in uses.iter().filter(|name| !source.is_in_prose(name.start)) {
            cutter.want_words(source.text().before_on_line(name.end).rsplit(['=', ':']).next().unwrap_or_default());
        }
        for (at, statement) in all.iter().enumerate() {
            let is_docstring = text[statement.code.start..].starts_with("\"\"\"");
            cutter.next.extend((!is_docstring && first_meeting(uses, &statement.code).is_some()).then_some(at));
            cutter.consider(at);
        }
        while !cutter.next.is_empty() {
            while let Some(at) = cutter.next.pop() {
                cutter.keep(at);
            }
            cutter.keep_items();
        }
        Some(cutter.slice())
    }
}

/// Statements go by their positions in `all`.
struct Cutter<'a> {
    source: &'a Source,
    all: &'a [Statement],
    uses: &'a [Range<usize>],
    is_kept: Vec<bool>,
    /// It is a function of whose body something is kept, so that its locals count.
    is_open: Vec<bool>,
    wanted: FxHashSet<&'a str>,
    /// For each name that is not wanted yet, the statements that may define it.
    waiting: FxHashMap<&'a str, Vec<usize>>,
    /// The parameters and imported names of kept statements that are not wanted yet, with their names.
    items: Vec<(Range<usize>, &'a str)>,
    /// The statements that are to be kept.
    next: Vec<usize>,
}

impl<'a> Cutter<'a> {
    fn want(&mut self, name: &'a str) {
        if self.wanted.insert(name) {
            self.next.extend(self.waiting.remove(name).unwrap_or_default());
        }
    }

    /// Notes what a statement defines, as far as that can be seen from what is kept.
    fn consider(&mut self, at: usize) {
        let (statement, text) = (&self.all[at], self.source.text().as_str());
        let is_hidden = statement.function.is_some_and(|function| !self.is_open[function]);
        let code = &text[statement.code.clone()];
        match statement.keyword {
            "global" | "nonlocal" => self.next.push(at),
            "from" if code.contains('*') => self.next.push(at),
            // Its two bases may both have the name.
            "class" if !is_hidden && !self.uses.is_empty() && code.contains(',') => self.next.push(at),
            // It may inherit the name from its one base.
            "class" if !is_hidden && !self.uses.is_empty() => {
                let base = code.split(['(', '[', ')']).nth(1).and_then(|base| base.rsplit('.').next());
                base.inspect(|base| self.keep_for(base.trim(), at));
            }
            _ => {}
        }
        if is_hidden && statement.equals.is_none() && statement.colon.is_none() {
            return;
        }
        for name in statement.defined(text).filter(|name| !is_hidden || text[..name.start].ends_with('.')) {
            self.keep_for(&text[name], at);
        }
    }

    fn keep_for(&mut self, name: &'a str, at: usize) {
        match self.wanted.contains(name) {
            true => self.next.push(at),
            false => self.waiting.entry(name).or_default().push(at),
        }
    }

    fn keep(&mut self, at: usize) {
        if std::mem::replace(&mut self.is_kept[at], true) {
            return;
        }
        let (all, text) = (self.all, self.source.text().as_str());
        let statement = &all[at];
        self.next.extend(statement.parent.into_iter().chain(statement.leader));
        self.next.extend((statement.keyword == "@" && at + 1 < all.len()).then_some(at + 1));
        if let Some(function) = statement.function.filter(|&function| !self.is_open[function]) {
            self.is_open[function] = true;
            let own = (function + 1..all[function].end).filter(|&each| all[each].function == Some(function));
            own.for_each(|each| self.consider(each));
        }
        let code = &text[statement.code.clone()];
        // A protocol's members are read as a whole.
        if statement.keyword == "class" && code.contains("Protocol") {
            self.next.extend(at..statement.end);
        }
        for item in statement.items(self.source) {
            let is_code = |word: &Range<usize>| self.source.likely_quoted(item.start + word.start).is_none();
            let mut words = words_of(&text[item.clone()]).filter(is_code);
            let name = if statement.keyword == "def" { words.next() } else { words.last() };
            self.items.extend(name.map(|name| (item.clone(), &text[item][name])));
        }
        // What a type is likely to come from.
        let before_call = |code: &'a str| code.split('(').next().unwrap_or(code);
        match (statement.keyword, statement.equals) {
            ("class" | "for" | "with", _) => self.want_words(code),
            ("def", _) if words_of(before_call(code)).any(|word| self.wanted.contains(&code[word])) => {
                self.want_words(code.rsplit_once("->").map_or("", |(_, result)| result));
            }
            ("", Some(equals)) => {
                self.want_words(before_call(&text[equals..statement.code.end]));
                self.want_words(&text[statement.colon.unwrap_or(equals).min(equals)..equals]);
            }
            ("", None) => self.want_words(statement.colon.map_or("", |colon| &text[colon..statement.code.end])),
            _ => {}
        }
    }

    fn keep_items(&mut self) {
        let is_needed = |(range, name): &mut (Range<usize>, &str)| {
            self.wanted.contains(*name) || first_meeting(self.uses, range).is_some()
        };
        for (range, _) in Vec::from_iter(self.items.extract_if(.., is_needed)) {
            self.want_words(self.source.text().as_str()[range].split_once(':').map_or("", |(_, rest)| rest));
        }
    }

    fn want_words(&mut self, code: &'a str) {
        words_of(code).for_each(|word| self.want(&code[word]));
    }

    fn slice(mut self) -> Slice {
        let lacking = self.waiting.iter().filter(|(_, waiting)| waiting.iter().any(|&at| !self.is_kept[at]));
        let lacking = lacking.map(|(name, _)| name).chain(self.items.iter().map(|(_, name)| name));
        let lacking = Lacking { names: lacking.map(|&name| name.to_owned()).collect(), ..Lacking::default() };
        let (mut slice, text) =
            (Slice { text: String::new(), starts: Vec::new(), lacking }, self.source.text().as_str());
        let mut push = |piece: Range<usize>| {
            slice.starts.push((slice.text.len(), piece.start));
            slice.text.push_str(&text[piece]);
        };
        self.items.sort_unstable_by_key(|(range, _)| range.start);
        let mut holes = self.items.into_iter().map(|(range, _)| range).peekable();
        for (statement, _) in self.all.iter().zip(self.is_kept).filter(|(_, is_kept)| *is_kept) {
            let mut start = statement.code.start - statement.margin;
            while let Some(hole) = holes.next_if(|hole| hole.start < statement.code.end) {
                push(start..hole.start);
                start = hole.end;
            }
            push(start..text.len().min(statement.code.end + 1));
        }
        slice
    }
}
