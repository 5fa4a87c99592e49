//! stet's own scripts, run through the binary after a read.

use std::collections::HashMap;

use stet_core::text::indentation;
use stet_core::{Hunk, Lines};
use stet_tests::Run;
use stet_tests::corpus::{Change, directive};

use crate::diff::{Diff, join_cheapest, shifted};
use crate::words::{Grain, cheapest, tokens};
use crate::{Bill, Case};

pub fn bill(case: &Case, lines_alone: bool) -> Bill {
    let diffs: Vec<Diff> = case.files.iter().map(|file| Diff::new(&file.before, &file.after)).collect();
    let script = |encode: &dyn Fn(&Diff) -> String| -> String {
        diffs.iter().enumerate().map(|(index, diff)| format!("@@@ {}\n{}", file(index), encode(diff))).collect()
    };
    let by_line = |diff: &Diff| join_cheapest(&diff.hunks, |hunk| directive(hunk, &diff.new_lines(hunk))).concat();
    let mut scripts = vec![script(&by_line)];
    if !lines_alone {
        // A shift leaves the inside of a multi-line string alone, which the encoder does not foresee.
        scripts.extend([true, false].map(|shifts| script(&|diff| Encoder::new(diff, shifts).directives())));
        scripts.extend(case.scripts.iter().cloned());
    }
    let project = case.project();
    let read = |change: &Change| project.run(&["read", "--max-output", "0", &change.path]).ok();
    let reads: Vec<Run> = case.files.iter().map(read).collect();
    for (index, read) in reads.iter().enumerate() {
        scripts.iter_mut().for_each(|script| *script = script.replace(&file(index), &read.header()["@@@ ".len()..]));
    }
    scripts.sort_by_key(|script| tokens(script));
    for output in scripts {
        let run = project.edit(&output);
        assert_eq!(run.status, 0, "stet refused {}:\n{output}\n{}", case.name, run.stdout);
        if case.is_done(&project) {
            let read = reads.into_iter().map(|read| read.stdout).collect();
            return Bill { output, read, receipt: run.stdout, calls: 1, ..Bill::default() };
        }
        // A script may run and still not do this job, as `rename` leaves comments alone. Then the next is tried.
        project.run(&["undo"]).ok();
    }
    panic!("stet went wrong on {}", case.name)
}

/// What stands in a script for a file's path and blob, until the file has been read.
pub fn file(index: usize) -> String {
    format!("\0{index}\0")
}

/// Finds a cheap script with `s`, `indent` and `copy` beside the line operations.
struct Encoder<'a> {
    diff: &'a Diff,
    shifts: bool,
    /// The old lines' numbers, by their text without its indentation.
    old_lines: HashMap<&'a str, Vec<usize>>,
}

impl<'a> Encoder<'a> {
    fn new(diff: &'a Diff, shifts: bool) -> Self {
        let mut old_lines: HashMap<&str, Vec<usize>> = HashMap::new();
        for (line, number) in diff.before.as_str().lines().zip(1..) {
            old_lines.entry(line.trim_start()).or_default().push(number);
        }
        Self { diff, shifts, old_lines }
    }

    fn directives(&self) -> String {
        let mut pieces = self.diff.pieces();
        let mut shared = String::new();
        let mut rest = self.one_by_one(&pieces);
        while let Some((directive, remaining)) = self.widest_substitution(&pieces) {
            let shorter = self.one_by_one(&remaining);
            if tokens(&directive) + tokens(&shorter) >= tokens(&rest) {
                break;
            }
            shared += &directive;
            (pieces, rest) = (remaining, shorter);
        }
        shared + &rest
    }

    fn one_by_one(&self, pieces: &[Hunk]) -> String {
        let encode = |hunk: &Hunk| {
            let plain = directive(hunk, &self.diff.new_lines(hunk));
            let options = [self.substitute(hunk), self.indent(hunk), self.with_copies(hunk, &plain), Some(plain)];
            cheapest(options.into_iter().flatten()).unwrap()
        };
        let (deletes, mut others): (Vec<_>, Vec<_>) =
            join_cheapest(pieces, encode).into_iter().partition(|text| text.starts_with("@@ delete "));
        if !deletes.is_empty() {
            others.push(deletes.concat().replace("\n@@ delete ", ","));
        }
        others.concat()
    }

    /// The one `s` that settles the most pieces, and the pieces that it leaves.
    fn widest_substitution(&self, pieces: &[Hunk]) -> Option<(String, Vec<Hunk>)> {
        let diff = self.diff;
        let option = |(old, new): (String, String)| {
            let (settled, remaining): (Vec<Hunk>, Vec<Hunk>) = pieces.iter().cloned().partition(|piece| {
                piece.before.len() == 1 && diff.old_text(piece).replace(&old, &new) == diff.new_text(piece)
            });
            let counts: Vec<usize> = settled.iter().map(|piece| diff.old_text(piece).matches(&old).count()).collect();
            let numbers: Vec<String> = settled.iter().map(|piece| piece.before.start.to_string()).collect();
            let is_everywhere = counts.iter().sum::<usize>() == diff.before.as_str().matches(&old).count();
            let places = if is_everywhere { String::new() } else { numbers.join(",") + " " };
            let flag = if *counts.iter().max()? > 1 { "g" } else { "" };
            Some((format!("@@ {places}{}{flag}\n", substitution(&old, &new)?), remaining))
        };
        let options = diff.repeats(pieces).into_iter().filter_map(option);
        options.min_by_key(|(directive, remaining)| (remaining.len(), tokens(directive)))
    }

    fn substitute(&self, hunk: &Hunk) -> Option<String> {
        if (hunk.before.len(), hunk.after.len()) != (1, 1) {
            return None;
        }
        let line = self.diff.before.line(hunk.before.start);
        let (range, new) = Grain::Words.difference(line, self.diff.after.line(hunk.after.start));
        let (old, new) = Grain::Words.unique_pair(line, range, new);
        Some(format!("@@ {} {}\n", hunk.before.start, substitution(&old, &new)?))
    }

    fn indent(&self, hunk: &Hunk) -> Option<String> {
        let (lines, columns) = self.repeated(hunk.before.clone().next()?, hunk.after.clone())?;
        let is_whole = lines.count() == hunk.before.len() && lines.count() == hunk.after.len();
        (is_whole && columns != 0).then(|| format!("@@ indent {lines} {columns:+}\n"))
    }

    fn with_copies(&self, hunk: &Hunk, plain: &str) -> Option<String> {
        let mut text = format!("{}\n", plain.lines().next().filter(|head| !head.contains("<<"))?);
        let after = &self.diff.after;
        let mut at = hunk.after.start;
        while at < hunk.after.end {
            let firsts = self.old_lines.get(after.line(at).trim_start()).into_iter().flatten();
            let runs = firsts.filter_map(|&first| self.repeated(first, at..hunk.after.end));
            let longest = runs.max_by_key(|(lines, columns)| (lines.count(), *columns == 0));
            let copy = longest.map(|(lines, columns)| match columns {
                0 => (lines.count(), format!("@@ copy {lines}\n")),
                _ => (lines.count(), format!("@@ copy {lines} {columns:+}\n")),
            });
            let typed = |count: usize| &after[after.span(Lines { first: at, last: at + count - 1 })];
            let worthwhile = copy.filter(|(count, copy)| tokens(copy) < tokens(typed(*count)));
            let (count, part) = worthwhile.unwrap_or_else(|| (1, typed(1).to_owned()));
            text += &part;
            at += count;
        }
        Some(text)
    }

    /// The old lines from `first` on that the `new` lines repeat, and by how many columns they are shifted.
    fn repeated(&self, first: usize, new: std::ops::Range<usize>) -> Option<(Lines, isize)> {
        let (before, after) = (&self.diff.before, &self.diff.after);
        let depth = |line: &str| indentation(line).len() as isize;
        let columns = depth(after.line(new.clone().next()?)) - depth(before.line(first));
        let repeats =
            |&(old, new): &(usize, usize)| shifted(before.line(old), columns).is_some_and(|l| l == after.line(new));
        let (last, _) = (first..=before.line_count()).zip(new).take_while(repeats).last()?;
        (self.shifts || columns == 0).then_some((Lines { first, last }, columns))
    }
}

fn substitution(old: &str, new: &str) -> Option<String> {
    let delimiter = "/|#!~".chars().find(|&c| !old.contains(c) && !new.contains(c))?;
    let fits = |text: &str| !text.contains('\n') && !text.ends_with('\\');
    (!old.is_empty() && fits(old) && fits(new)).then(|| format!("s{delimiter}{old}{delimiter}{new}{delimiter}"))
}
