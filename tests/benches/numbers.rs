//! Real replacements, sent after the caller's own insert with the right line numbers and with another version's.

use stet_core::{Lines, Text};
use stet_tests::corpus::{Change, STANDARD, with_lines};
use stet_tests::report::{grouped, head, row};
use stet_tests::{Project, Run};

/// The guard's weights were chosen on the other packages.
const HELD_BACK: (usize, usize) = (1, 2);
const INSERTED_LINES: [usize; 10] = [1, 1, 1, 2, 2, 3, 4, 5, 8, 15];
const KINDS: [&str; 7] = [
    "Right numbers, under either blob",
    "New numbers under the old blob",
    "Old numbers under the receipt's blob",
    "The numbers of lines just written, under the old blob",
    "Right numbers of lines never shown",
    "Old numbers of lines never shown",
    "Numbers one off, of lines never shown",
];

#[derive(Default, Clone, Copy)]
struct Tally {
    sent: usize,
    by_numbers: usize,
    by_others: usize,
}

fn main() {
    let mut rng = fastrand::Rng::with_seed(15);
    let mut tallies = [[Tally::default(); KINDS.len()]; 2];
    for change in STANDARD.iter().skip(HELD_BACK.0).step_by(HELD_BACK.1).flat_map(|releases| releases.changes()) {
        let (before, after) = (Text::new(&change.before), Text::new(&change.after));
        let shift = INSERTED_LINES[rng.usize(..INSERTED_LINES.len())];
        let comment = if change.has_extension("py") { "# note\n" } else { "// note\n" };
        let shifted = Trial::new(&change, &change.before, 0, &comment.repeat(shift)).unwrap();
        // A refusal shows lines, so each edit needs a caller that has had none.
        let unread = || Trial::unread(&change, &comment.repeat(shift));
        for (old, new) in change.hunks().iter().filter_map(|hunk| hunk.removed().zip(hunk.added())) {
            let (text, tally) = (&after[after.span(new)], &mut tallies[usize::from(old.count() + new.count() > 2)]);
            let moved = Lines { first: old.first + shift, last: old.last + shift };
            tally[0].add(shifted.send(0, old, text));
            tally[0].add(shifted.send(1, moved, text));
            shifted.send_wrong(0, moved, text).into_iter().for_each(|run| tally[1].add(run));
            shifted.send_wrong(1, old, text).into_iter().for_each(|run| tally[2].add(run));

            tally[4].add(unread().send(1, moved, text));
            unread().send_wrong(1, old, text).into_iter().for_each(|run| tally[5].add(run));
            for first in [moved.first - 1, moved.first + 1].into_iter().filter(|&first| first > shift) {
                let off = Lines { first, last: first + moved.count() - 1 };
                unread().send_wrong(1, off, text).into_iter().for_each(|run| tally[6].add(run));
            }

            let span = before.span(old);
            let without = [&before.as_str()[..span.start], &before.as_str()[span.end..]].concat();
            let written = Trial::new(&change, &without, old.first - 1, &before[span]);
            written.and_then(|trial| trial.send_wrong(0, old, text)).into_iter().for_each(|run| tally[3].add(run));
        }
    }
    head(2, &["Replacement", "Sent with", "Edits", "Refused for their numbers", "Refused otherwise", "Would land"]);
    for (size, tallies) in ["One line by one", "Larger"].into_iter().zip(tallies) {
        for (kind, Tally { sent, by_numbers, by_others }) in KINDS.into_iter().zip(tallies) {
            let share = |count: usize| format!("{count} ({:.1}%)", 100.0 * count as f64 / sent as f64);
            let shares = [by_numbers, by_others, sent - by_numbers - by_others].map(share);
            row([size.to_owned(), kind.to_owned(), grouped(sent)].into_iter().chain(shares));
        }
    }
}

/// A file before and after an insert.
struct Trial {
    project: Project,
    headers: [String; 2],
    texts: [Text; 2],
}

impl Trial {
    /// The caller has read both, so no line is refused as unseen.
    fn new(change: &Change, text: &str, after_line: usize, inserted: &str) -> Option<Self> {
        let project = Project::with(&[(&change.path, text)]);
        let old = project.header(&change.path);
        let insert = with_lines(&format!("@@ after {after_line}"), &inserted.lines().collect::<Vec<_>>());
        (project.pipe(&["edit", "--force"], format!("{old}\n{insert}")).status == 0).then_some(())?;
        let texts = [Text::new(text), Text::new(project.text(&change.path))];
        Some(Self { headers: [old, project.header(&change.path)], project, texts })
    }

    /// The caller has read one line and inserted above it. It knows the others only as a compiler would show them.
    fn unread(change: &Change, inserted: &str) -> Self {
        let project = Project::with(&[(&change.path, &change.before)]);
        let old = project.run(&["read", &format!("{}:1", change.path)]).header();
        let new = project.pipe(&["edit", "--force"], format!("{old}\n@@ after 0\n{inserted}")).ok().header();
        let texts = [Text::new(&change.before), Text::new(project.text(&change.path))];
        Self { headers: [old, new], project, texts }
    }

    fn send(&self, version: usize, lines: Lines, text: &str) -> Run {
        let directive = with_lines(&format!("@@ {lines}"), &text.lines().collect::<Vec<_>>());
        self.project.pipe(&["edit", "--dry-run"], format!("{}\n{directive}", self.headers[version]))
    }

    /// `None` where the wrong numbers are past the end, or hold the same text as the right ones.
    fn send_wrong(&self, version: usize, lines: Lines, text: &str) -> Option<Run> {
        let [old, new] =
            self.texts.each_ref().map(|all| (lines.last <= all.line_count()).then(|| &all[all.span(lines)]));
        (old? != new?).then(|| self.send(version, lines, text))
    }
}

impl Tally {
    fn add(&mut self, run: Run) {
        let by_numbers = run.stdout.contains("send numbers under the blob");
        self.sent += 1;
        self.by_numbers += usize::from(by_numbers);
        self.by_others += usize::from(run.status != 0 && !by_numbers);
    }
}
