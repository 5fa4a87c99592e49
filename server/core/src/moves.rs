//! Where an edit takes the lines that it removes, so that an editor's cursors and marks can go with them.
//!
//! This is Heckel's method: a line that is removed once and added once is the same line, and so are its equal
//! neighbours. Indentation does not count.

use std::collections::HashMap;
use std::ops::Range;

use crate::diff;
use crate::edit::{Edit, Hunk, Replacement};
use crate::text::Text;

/// One file of an edit.
pub struct Sides<'a> {
    pub before: &'a Text,
    pub after: &'a Text,
    pub hunks: &'a [Hunk],
}

/// Lines of a file's old text that are in the new text of `file`, from line `to` on. They count from 1.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Move {
    pub lines: Range<usize>,
    pub file: usize,
    pub to: usize,
}

/// A file's index, and a line of it.
type Line = (usize, usize);

/// The moves out of each file, in order.
pub fn moves(files: &[Sides]) -> Vec<Vec<Move>> {
    let mut pairs = Pairs { files, new_of: HashMap::new(), old_of: HashMap::new() };
    let anchors = anchors(files);
    anchors.iter().for_each(|&(old, new)| pairs.join(old, new));
    for &(old, new) in &anchors {
        pairs.extend(old, new, 1);
        pairs.extend(old, new, -1);
    }
    let mut paired: Vec<(Line, Line)> = pairs.new_of.iter().map(|(&old, &new)| (old, new)).collect();
    paired.sort_unstable();
    let follows = |a: &(Line, Line), b: &(Line, Line)| (step(a.0, 1), step(a.1, 1)) == (b.0, b.1);
    let mut moves = vec![Vec::new(); files.len()];
    for run in paired.chunk_by(follows).filter_map(|run| pairs.trimmed(run)) {
        let ((from, first), (file, to)) = run[0];
        let filled = run.iter().filter(|(old, _)| pairs.old(*old).is_some_and(has_word)).count();
        // One `return None` that goes here and comes in another file is chance.
        let is_chance = file != from && filled < 2;
        if !is_chance && run.iter().any(|&(old, new)| pairs.in_place(old) != Some(new)) {
            moves[from].push(Move { lines: first..first + run.len(), file, to });
        }
    }
    moves
}

/// An edit with the same result that leaves the lines of `kept` where they are, and moves the rest round them.
/// A cursor there then needs no second step, which a key could get ahead of.
pub fn around(before: &str, after: &str, kept: &Move) -> Edit {
    let starts = |text: &str, first: usize| -> Vec<usize> {
        let ends = memchr::memchr_iter(b'\n', text.as_bytes()).map(|at| at + 1);
        std::iter::once(0)
            .chain(ends)
            .chain(std::iter::repeat(text.len()))
            .skip(first - 1)
            .take(kept.lines.len() + 1)
            .collect()
    };
    let cuts = |text: &str, first| [vec![0], starts(text, first), vec![text.len()]].concat();
    let (old, new) = (cuts(before, kept.lines.start), cuts(after, kept.to));
    let pieces = old.windows(2).zip(new.windows(2)).flat_map(|(old, new)| {
        let was = &before[old[0]..old[1]];
        let edit = Edit::between(was, &after[new[0]..new[1]]).minimal(was);
        let shifted =
            |each: &Replacement| Replacement::new(each.range.start + old[0]..each.range.end + old[0], &each.text);
        edit.replacements().iter().map(shifted).collect::<Vec<_>>()
    });
    Edit::from_sorted(pieces.collect())
}

fn has_word(line: &str) -> bool {
    line.chars().any(char::is_alphanumeric)
}

fn step((file, line): Line, by: isize) -> Line {
    (file, line.wrapping_add_signed(by))
}

/// The lines that the whole edit removes once and adds once.
fn anchors(files: &[Sides]) -> Vec<(Line, Line)> {
    let mut places: HashMap<&str, [Vec<Line>; 2]> = HashMap::new();
    for (index, file) in files.iter().enumerate() {
        for hunk in file.hunks {
            for (side, text, lines) in [(0, file.before, &hunk.before), (1, file.after, &hunk.after)] {
                lines
                    .clone()
                    .for_each(|line| places.entry(text.line(line).trim()).or_default()[side].push((index, line)));
            }
        }
    }
    let once = places.iter().filter(|(text, [old, new])| old.len() == 1 && new.len() == 1 && has_word(text));
    let mut anchors: Vec<_> = once.map(|(_, [old, new])| (old[0], new[0])).collect();
    anchors.sort_unstable();
    anchors
}

/// Whether more than half of the longer line is in the ends that they share.
///
/// ```text
/// def old():    def new():    7 of 10 bytes
/// ```
fn resembles(old: &str, new: &str) -> bool {
    let (head, tail) = diff::shared_ends(old, new);
    (head + tail) * 2 > old.len().max(new.len())
}

struct Pairs<'a> {
    files: &'a [Sides<'a>],
    new_of: HashMap<Line, Line>,
    old_of: HashMap<Line, Line>,
}

impl Pairs<'_> {
    fn old(&self, (file, line): Line) -> Option<&str> {
        let text = self.files[file].before;
        (1..=text.line_count()).contains(&line).then(|| text.line(line).trim())
    }

    fn new_line(&self, (file, line): Line) -> Option<&str> {
        let text = self.files[file].after;
        (1..=text.line_count()).contains(&line).then(|| text.line(line).trim())
    }

    fn join(&mut self, old: Line, new: Line) {
        self.new_of.insert(old, new);
        self.old_of.insert(new, old);
    }

    /// The line that the edit leaves alone and that `line` is on the other side; `None` within a hunk.
    fn untouched(&self, (file, line): Line, sides: fn(&Hunk) -> (&Range<usize>, &Range<usize>)) -> Option<Line> {
        let hunks = self.files[file].hunks;
        match hunks[..hunks.partition_point(|hunk| sides(hunk).0.start <= line)].last().map(sides) {
            Some((here, there)) => (line >= here.end).then(|| (file, line - here.end + there.end)),
            None => Some((file, line)),
        }
    }

    fn kept_as(&self, old: Line) -> Option<Line> {
        self.untouched(old, |hunk| (&hunk.before, &hunk.after))
    }

    fn kept_from(&self, new: Line) -> Option<Line> {
        self.untouched(new, |hunk| (&hunk.after, &hunk.before))
    }

    /// Where an editor takes a line by itself: it follows changes that keep the number of lines.
    fn in_place(&self, old @ (file, line): Line) -> Option<Line> {
        let hunks = self.files[file].hunks;
        self.kept_as(old).or_else(|| {
            let hunk = &hunks[hunks.partition_point(|hunk| hunk.before.end <= line)];
            (hunk.before.len() == hunk.after.len()).then(|| (file, line - hunk.before.start + hunk.after.start))
        })
    }

    /// Pairs the neighbours of a pair for as long as they are equal, or were both changed and look alike.
    fn extend(&mut self, mut old: Line, mut new: Line, by: isize) {
        loop {
            (old, new) = (step(old, by), step(new, by));
            let (Some(was), Some(is)) = (self.old(old), self.new_line(new)) else { return };
            let is_changed = self.kept_as(old).is_none() && self.kept_from(new).is_none();
            let is_taken = self.new_of.contains_key(&old) || self.old_of.contains_key(&new);
            if is_taken || self.kept_as(old) == Some(new) || !(was == is || is_changed && resembles(was, is)) {
                return;
            }
            self.join(old, new);
        }
    }

    /// A run without the lines at its ends that only happen to match, because both sides of them stay as they are:
    ///
    /// ```text
    /// fn a() {        fn b() {       `x();` moves from `a` to `b`.
    ///     x();            y();       A `}` follows it in both places,
    /// }               }              and is not the same `}`.
    /// ```
    fn trimmed<'r>(&self, run: &'r [(Line, Line)]) -> Option<&'r [(Line, Line)]> {
        let belongs = |&(old, new): &(Line, Line)| match (self.kept_as(old), self.kept_from(new)) {
            (None, _) => true,
            _ if self.old(old) == Some("") => false,
            (Some(_), owner) => owner.is_none_or(|owner| self.new_of.contains_key(&owner)),
        };
        Some(&run[run.iter().position(belongs)?..=run.iter().rposition(belongs)?])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each move as `FIRST-LAST>FILE:TO`. A text's lines are joined by `|`.
    fn check(files: &[(&str, &str)], expected: &[&str]) {
        let text = |lines: &str| Text::new(lines.replace('|', "\n"));
        let texts: Vec<_> = files.iter().map(|(before, after)| (text(before), text(after))).collect();
        let hunks: Vec<_> = texts.iter().map(|(old, new)| diff::line_hunks(old.as_str(), new.as_str())).collect();
        let sides = texts.iter().zip(&hunks).map(|((before, after), hunks)| Sides { before, after, hunks });
        let found = moves(&sides.collect::<Vec<_>>()).concat();
        let shown =
            found.iter().map(|each| format!("{}-{}>{}:{}", each.lines.start, each.lines.end - 1, each.file, each.to));
        assert_eq!(shown.collect::<Vec<_>>(), expected);
        for each in found.iter().filter(|each| each.file == 0) {
            let (before, after) = (texts[0].0.as_str(), texts[0].1.as_str());
            for (before, after) in [(before, after), (before.trim_end(), after.trim_end())] {
                assert_eq!(around(before, after, each).apply(before), after);
            }
        }
    }

    #[test]
    fn a_block_is_followed_whatever_its_indentation() {
        check(&[("a|b|1|2|3", "1|2|3|a|b")], &["1-2>0:4"]);
        check(&[("a|b|1|2|3", "1|2|3|  a|  b")], &["1-2>0:4"]);
        check(&[("1|a|b|2", "1|try:|  a|  b|end|2")], &["2-3>0:3"]);
    }

    #[test]
    fn a_line_that_also_changed_goes_with_its_neighbours() {
        check(&[("def old():|body|1|2|3", "1|2|3|def new():|body")], &["1-2>0:4"]);
    }

    #[test]
    fn a_closing_line_goes_only_with_its_own_block() {
        check(&[("a {|x|}|b {|y|z|}", "a {|}|b {|y|z|x|}")], &["2-2>0:6"]);
        let (before, after) = (Text::new("a {\n}\nb {\n}\n"), Text::new("b {\n}\na {\n}\n"));
        let hunks = [Hunk { before: 1..2, after: 1..2 }, Hunk { before: 3..4, after: 3..4 }];
        let found = moves(&[Sides { before: &before, after: &after, hunks: &hunks }]).concat();
        assert_eq!(found, [Move { lines: 1..3, file: 0, to: 3 }, Move { lines: 3..5, file: 0, to: 1 }]);
    }

    #[test]
    fn another_file_takes_more_than_one_line() {
        check(&[("1|a|b", "1"), ("2", "2|a|b")], &["2-3>1:2"]);
        check(&[("1|a", "1"), ("2", "2|a")], &[]);
    }

    #[test]
    fn a_change_in_place_is_no_move() {
        check(&[("1|a|b|2", "1|  a|  b|2")], &[]);
    }

    #[test]
    fn kept_lines_are_not_touched() {
        let edit = around("a\nb\n1\n", "1\na\nb\n", &Move { lines: 1..3, file: 0, to: 2 });
        assert_eq!(edit.replacements(), [Replacement::new(0..0, "1\n"), Replacement::new(4..6, "")]);
    }
}
