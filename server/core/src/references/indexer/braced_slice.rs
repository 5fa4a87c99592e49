//! Cuts a Rust or an ECMAScript file down to a [`Slice`].
//!
//! ```text
//! use std::fs::File;                 use std::fs::File;
//! use std::mem;
//! impl Log {                         impl Log {
//!     fn new() -> Self { … }
//!     fn end(out: File) {       ->       fn end(out: File) {
//!         let size = 0;
//!         out.flush();                       out.flush();
//!     }                                  }
//! }                                  }
//! ```

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::braces::{Statement, Statements, is_name_byte};
use super::slice::Slice;
use crate::references::index::Lacking;
use crate::references::names::lists;
use crate::syntax::{Source, first_meeting};

/// Each of these is followed by the one name that it defines.
const DEFINERS: &str = "fn struct union trait mod macro_rules function class interface type namespace module enum";
/// The names within so many bytes before a use are likely to be looked up.
const NEAR: usize = 60;
const KEYWORDS: &str = "use pub crate self super as import export from type const let mut";

/// Keeps the statements that meet `uses`, and those that may define one of `asked`.
pub fn of(source: &Source, uses: &[Range<usize>], asked: &[String], is_rust: bool) -> Option<Slice> {
    let Statements { all, comments, assigned } = Statements::of(source, is_rust)?;
    let mut cutter = Cutter {
        text: source.text().as_str(),
        all: &all,
        is_rust,
        has_name: !uses.is_empty(),
        is_kept: vec![false; all.len()],
        is_open: vec![false; all.len()],
        wanted: asked.iter().map(String::as_str).collect(),
        waiting: FxHashMap::default(),
        subtypes: Vec::new(),
        next: Vec::new(),
    };
    let in_code = Vec::from_iter(uses.iter().filter(|name| first_meeting(&comments, name).is_none()).cloned());
    for (at, statement) in all.iter().enumerate() {
        if first_meeting(&in_code, &statement.code).is_some() {
            cutter.next.push(at);
        } else if statement.keyword == "var" && !is_rust {
            cutter.wait_for_words(statement.code.clone(), at);
        }
    }
    for name in &in_code {
        let before = source.text().before_on_line(name.end);
        cutter.want_words(&before[before.ceil_char_boundary(before.len().saturating_sub(NEAR))..]);
    }
    assigned.into_iter().for_each(|(name, at)| cutter.wait_for(name, at));
    cutter.consider_all(0..all.len());
    while let Some(at) = cutter.next.pop() {
        cutter.keep(at);
    }
    Some(cutter.slice(comments))
}

fn names(code: &str) -> impl Iterator<Item = &str> {
    code.split(|each: char| each.is_ascii() && !is_name_byte(each as u8)).filter(|name| !name.is_empty())
}

/// Statements go by their positions in `all`.
struct Cutter<'a> {
    text: &'a str,
    all: &'a [Statement<'a>],
    is_rust: bool,
    has_name: bool,
    is_kept: Vec<bool>,
    /// What the statements in its blocks define counts.
    is_open: Vec<bool>,
    wanted: FxHashSet<&'a str>,
    /// For each name that is not wanted yet, the statements that may define it.
    waiting: FxHashMap<&'a str, Vec<usize>>,
    /// Types with a base, after what asks for them.
    subtypes: Vec<(String, usize)>,
    /// The statements that are to be kept.
    next: Vec<usize>,
}

impl<'a> Cutter<'a> {
    fn want_words(&mut self, code: &'a str) {
        for name in names(code).filter(|word| !lists(KEYWORDS, word)) {
            if self.wanted.insert(name) {
                self.next.extend(self.waiting.remove(name).unwrap_or_default());
            }
        }
    }

    fn wait_for(&mut self, name: &'a str, at: usize) {
        match self.wanted.contains(name) {
            true => self.next.push(at),
            false => self.waiting.entry(name).or_default().push(at),
        }
    }

    fn wait_for_subtypes(&mut self, base: &str, at: usize) {
        let key = Lacking::subtypes(base);
        match self.wanted.contains(key.as_str()) {
            true => self.next.push(at),
            false => self.subtypes.push((key, at)),
        }
    }

    fn wait_for_words(&mut self, code: Range<usize>, at: usize) {
        names(&self.text[code]).for_each(|name| self.wait_for(name, at));
    }

    /// The outermost of these statements.
    fn consider_all(&mut self, mut statements: Range<usize>) {
        while !statements.is_empty() {
            self.consider(statements.start);
            statements.start = self.all[statements.start].end;
        }
    }

    /// What comes before its first block.
    fn head(&self, at: usize) -> Range<usize> {
        let Statement { code, after_keyword, end, .. } = &self.all[at];
        let end = if *end > at + 1 { self.all[at + 1].code.start } else { code.end };
        (*after_keyword).min(end)..end
    }

    /// Notes what a statement may define.
    fn consider(&mut self, at: usize) {
        let (statement, text) = (&self.all[at], self.text);
        let Statement { code, keyword, .. } = statement;
        let (whole, head) = (&text[code.clone()], self.head(at));
        let before =
            |marks: &[char]| head.start..text[head.clone()].find(marks).map_or(head.end, |end| head.start + end);
        let is_member = !self.is_rust && statement.parent.is_some_and(|parent| self.all[parent].has_members);
        let is_export = !self.is_rust && whole.starts_with("export");
        if is_export && whole.starts_with("export default") {
            self.wait_for("default", at);
        }
        match *keyword {
            _ if statement.is_unclear || statement.after_keyword > code.end => self.next.push(at),
            _ if is_member => {
                let name_end = if *keyword == "constructor" { head.end } else { before(&['(', '=', ':', '<']).end };
                self.wait_for_words(code.start..name_end, at);
                self.wait_for(Lacking::MEMBERS, at);
            }
            "use" | "import" if self.has_name => self.next.push(at),
            "impl" if self.is_rust => match self.own_type_of_impl(&text[head.clone()]) {
                Some(name) => self.wait_for(name, at),
                None if self.has_name => self.next.push(at),
                None => self.wait_for_words(head, at),
            },
            "class" | "interface" if !self.is_rust => {
                let (name, heritage) = (before(&['<', '{']), heritage(&text[head]));
                // Its two bases may both have the name, and it may inherit the name from one.
                if self.has_name && (heritage.contains(',') || heritage.contains("implements")) {
                    self.next.push(at);
                }
                names(&text[name]).take(1).for_each(|name| self.wait_for(name, at));
                for base in names(if self.has_name { &heritage } else { "" }) {
                    self.wait_for_subtypes(base, at);
                }
            }
            "const" | "let" | "static" | "using" if !statement.has_comma || self.is_rust => {
                self.wait_for_words(head.start..statement.equals.unwrap_or(code.end).max(head.start), at);
            }
            _ if lists(DEFINERS, keyword) && !text[head.clone()].trim_start().starts_with(['{', '*', '.', '=']) => {
                self.wait_for_words(before(&['(', '<', '{', '=', ':']), at);
            }
            "use" | "" if (self.is_rust || is_export) && whole.contains('*') => self.next.push(at),
            "use" | "import" | "const" | "let" | "using" | "crate" | "global" | "function" | "type" => {
                self.wait_for_words(code.clone(), at);
            }
            _ if is_export || whole.starts_with("declare") => self.wait_for_words(code.clone(), at),
            // A macro's input may be any items.
            _ if self.is_rust
                && (keyword.is_empty()
                    || text[before(&['{', '(', '['])].trim_end().ends_with('!')
                        && text[before(&['(', '['])].contains('{')) =>
            {
                self.next.extend((whole.contains("::*") || (self.has_name && whole.contains("impl"))).then_some(at));
                self.wait_for_words(code.clone(), at);
            }
            _ => {}
        }
    }

    /// The `Cart` of `<T> Clone for Cart<T> {`, if this file defines it. Nothing can lead to it but by that name.
    fn own_type_of_impl(&self, head: &'a str) -> Option<&'a str> {
        let outer = outside_brackets(head);
        let owner = outer.split("where").next()?.rsplit("for ").next()?.trim();
        let defines = |each: &&Statement| {
            matches!(each.keyword, "struct" | "enum") && names(&self.text[each.after_keyword..]).next() == Some(owner)
        };
        names(&self.text[self.all.iter().find(defines)?.after_keyword..]).next()
    }

    fn keep(&mut self, at: usize) {
        if std::mem::replace(&mut self.is_kept[at], true) {
            return;
        }
        let statement = &self.all[at];
        self.next.extend(statement.parent);
        for block in statement.parent.into_iter().chain(statement.has_members.then_some(at)) {
            if !std::mem::replace(&mut self.is_open[block], true) {
                self.consider_all(block + 1..self.all[block].end);
            }
        }
        // What a type is likely to come from.
        let head = &self.text[self.head(at)];
        match statement.keyword {
            "use" | "import" | "" => {}
            "const" | "let" | "for" | "if" | "while" | "match" if statement.parent.is_some() => self.want_words(head),
            "const" | "let" | "var" => self.want_words(head.split(['(', '\n']).next().unwrap_or(head)),
            "class" | "interface" if !self.is_rust => {
                let heritage = heritage(head);
                let bases = names(head)
                    .take_while(|_| !heritage.is_empty())
                    .filter(|name| heritage.split([' ', ',', '.']).any(|base| base == *name));
                bases.for_each(|base| self.want_words(base));
            }
            // Type arguments are seldom followed, and would bring in most of a file of declarations.
            _ if !self.is_rust => {
                let outer = outside_brackets(head);
                let is_outer =
                    |word: &&str| word.starts_with(char::is_uppercase) && names(&outer).any(|it| it == *word);
                names(head.split('{').next().unwrap_or(head)).filter(is_outer).for_each(|name| self.want_words(name));
            }
            _ => {
                let words = names(head.split('{').next().unwrap_or(head));
                words.filter(|word| word.starts_with(char::is_uppercase)).for_each(|name| self.want_words(name));
            }
        }
    }

    fn slice(self, mut holes: Vec<Range<usize>>) -> Slice {
        let lacking = self.waiting.iter().filter(|(_, waiting)| waiting.iter().any(|&at| !self.is_kept[at]));
        let subtypes = self.subtypes.into_iter().filter(|(_, at)| !self.is_kept[*at]).map(|(key, _)| key);
        let lacking = Lacking {
            names: lacking.map(|(&name, _)| name.to_owned()).chain(subtypes).collect(),
            ..Lacking::default()
        };
        let is_hole = |&at: &usize| !self.is_kept[at] && self.all[at].parent.is_none_or(|parent| self.is_kept[parent]);
        holes.extend((0..self.all.len()).filter(is_hole).map(|at| self.all[at].code.clone()));
        holes.sort_unstable_by_key(|hole| hole.start);
        let (mut slice, mut start) = (Slice { lacking, ..Slice::default() }, 0);
        for hole in holes.into_iter().chain(std::iter::once(self.text.len()..self.text.len())) {
            let piece = self.text.get(start..hole.start).filter(|piece| !piece.trim_ascii().is_empty());
            slice.starts.extend(piece.map(|_| (slice.text.len(), start)));
            slice.text.push_str(piece.unwrap_or_default());
            start = start.max(hole.end);
        }
        slice
    }
}

/// The `A, B` of `C<T> extends A<T>, B {`.
fn heritage(head: &str) -> String {
    let outer = outside_brackets(head);
    outer.split_once("extends").or(outer.split_once("implements")).map_or("", |(_, bases)| bases).to_owned()
}

/// Without what is between `<` and `>`, and up to the first `{`.
fn outside_brackets(head: &str) -> String {
    let (mut outer, mut depth, mut last) = (String::new(), 0_usize, ' ');
    for each in head.chars() {
        match each {
            '<' => depth += 1,
            '>' if !matches!(last, '-' | '=') => depth = depth.saturating_sub(1),
            '{' if depth == 0 => break,
            _ => outer.extend((depth == 0).then_some(each)),
        }
        last = each;
    }
    outer
}
