//! The lines of one file that agents have changed and the person has not dismissed, followed through later changes.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering};

use stet_core::{Edit, Hunk, Replacement, Text, diff};

use super::hunks::lines;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Origin {
    pub edit: u64,
    pub author: String,
}

#[derive(Debug)]
pub struct Mark {
    /// Stays the same while the person types, and changes when an agent changes these lines again.
    pub key: u64,
    pub lines: Range<usize>,
    /// What was there before the agent.
    pub old: String,
    /// What the agent left there.
    pub new: String,
    pub origin: Origin,
}

pub struct Marks {
    pub text: Text,
    pub marks: Vec<Mark>,
}

/// Marks and hunks that share lines.
struct Group {
    lines: Range<usize>,
    marks: Vec<Mark>,
    hunks: Vec<Hunk>,
}

impl Marks {
    pub fn new(text: Text) -> Self {
        Self { text, marks: Vec::new() }
    }

    /// Goes on to a later text: an agent's if `origin` is given, and else the person's.
    pub fn follow(&mut self, text: &Text, origin: Option<&Origin>) {
        static LAST_KEY: AtomicU64 = AtomicU64::new(0);
        if self.text == *text {
            return;
        }
        let mut growth = 0;
        for Group { lines: was, marks, hunks } in self.groups(diff::line_hunks(self.text.as_str(), text.as_str())) {
            let start = was.start.wrapping_add_signed(growth);
            growth += hunks
                .iter()
                .map(|hunk| hunk.after.len().cast_signed() - hunk.before.len().cast_signed())
                .sum::<isize>();
            let now = start..was.end.wrapping_add_signed(growth);
            let with = |side: &dyn Fn(&Mark) -> Option<&String>| {
                let from = self.text.line_start(was.start);
                let bytes =
                    |run: &Range<usize>| self.text.line_start(run.start) - from..self.text.line_start(run.end) - from;
                let parts = marks.iter().filter_map(|mark| Some(Replacement::new(bytes(&mark.lines), side(mark)?)));
                Edit::new(parts.collect()).unwrap_or_default().apply(lines(&self.text, &was))
            };
            let mark = match (origin.filter(|_| !hunks.is_empty()), marks.last()) {
                (Some(origin), _) => Mark {
                    key: LAST_KEY.fetch_add(1, Ordering::Relaxed) + 1,
                    // Going back past lines that the person has changed since would lose their work.
                    old: with(&|mark| (lines(&self.text, &mark.lines) == mark.new).then_some(&mark.old)),
                    new: lines(text, &now).to_owned(),
                    lines: now,
                    origin: origin.clone(),
                },
                (None, Some(last)) => Mark {
                    key: last.key,
                    old: with(&|mark| Some(&mark.old)),
                    new: with(&|mark| Some(&mark.new)),
                    lines: now,
                    origin: last.origin.clone(),
                },
                (None, None) => continue,
            };
            if lines(text, &mark.lines) != mark.old {
                self.marks.push(mark);
            }
        }
        self.text = text.clone();
    }

    /// Takes the marks out. Lines added beside a mark are not part of it, unless they fill the gap of a deletion.
    fn groups(&mut self, hunks: Vec<Hunk>) -> Vec<Group> {
        let marks =
            self.marks.drain(..).map(|mark| Group { lines: mark.lines.clone(), marks: vec![mark], hunks: Vec::new() });
        let hunks =
            hunks.into_iter().map(|hunk| Group { lines: hunk.before.clone(), marks: Vec::new(), hunks: vec![hunk] });
        let mut groups: Vec<Group> = marks.chain(hunks).collect();
        groups.sort_by_key(|group| (group.lines.start, group.lines.end));
        groups.dedup_by(|next, kept| {
            let joins = next.lines.start < kept.lines.end || next.lines == kept.lines;
            if joins {
                kept.lines.end = kept.lines.end.max(next.lines.end);
                kept.marks.append(&mut next.marks);
                kept.hunks.append(&mut next.hunks);
            }
            joins
        });
        groups
    }

    /// The edit that gives these marks' lines as the agent left them, and the edit of that which takes them back.
    pub fn reverting(&self, keys: &[u64]) -> (Edit, Edit) {
        let (mut written, mut restored, mut growth) = (Vec::new(), Vec::new(), 0isize);
        for mark in self.marks.iter().filter(|mark| keys.contains(&mark.key)) {
            let bytes = self.text.line_start(mark.lines.start)..self.text.line_start(mark.lines.end);
            let start = bytes.start.wrapping_add_signed(growth);
            growth += mark.new.len().cast_signed() - bytes.len().cast_signed();
            written.push(Replacement::new(bytes, &mark.new));
            restored.push(Replacement::new(start..start + mark.new.len(), &mark.old));
        }
        // Marks never overlap.
        (Edit::new(written).unwrap_or_default(), Edit::new(restored).unwrap_or_default())
    }
}

/// Each file's root and marks.
#[derive(Default)]
pub struct Gutter(pub BTreeMap<PathBuf, (PathBuf, Marks)>);

#[cfg(test)]
mod tests {
    use super::*;

    /// Each step is a text of one-letter lines; those that start with `*` are an agent's.
    fn check(steps: &[&str], expected: &[(Range<usize>, &str)]) {
        let text = |letters: &str| Text::new(letters.chars().flat_map(|letter| [letter, '\n']).collect::<String>());
        let (mut file, origin) = (Marks::new(text(steps[0])), Origin { edit: 1, author: String::new() });
        for step in &steps[1..] {
            file.follow(&text(step.trim_start_matches('*')), step.starts_with('*').then_some(&origin));
        }
        let found: Vec<_> = file.marks.iter().map(|mark| (mark.lines.clone(), mark.old.replace('\n', ""))).collect();
        assert_eq!(found, Vec::from_iter(expected.iter().map(|(lines, old)| (lines.clone(), old.to_string()))));
    }

    #[test]
    fn the_persons_lines_shift_marks_and_get_none() {
        check(&["abcd", "*aBc", "1a2B3c"], &[(4..5, "b"), (7..7, "d")]);
    }

    #[test]
    fn a_change_that_is_taken_back_loses_its_mark() {
        check(&["abcd", "*aBc", "abcd"], &[]);
        check(&["abcd", "*aBcXd", "*abcXd"], &[(4..5, "")]);
    }

    #[test]
    fn a_second_edit_goes_back_to_the_first_text_unless_the_person_came_between() {
        check(&["abc", "*aXc", "*aYZc"], &[(2..4, "b")]);
        check(&["abc", "*aXc", "a1c", "*aYc"], &[(2..3, "1")]);
    }
}
