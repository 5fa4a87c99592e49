//! Git's three-way merge. Its result stands if the structure of the texts does not speak against it.

use git2::MergeFileInput;

use super::history::KeptLines;
use super::hunks::Hunk;
use super::matching;
use super::outcome::{Printed, Splice};
use super::sides::Sides;
use super::version::Version;
use crate::edit::Edit;
use crate::syntax::Source;

/// Git's merge takes more than linear time, so it is not tried on a longer text.
const MOST_LINES: usize = 20_000;

/// The merged text, unless git finds a conflict.
pub fn merge(versions: [&Version; 3]) -> Option<String> {
    if versions.iter().any(|version| version.text.line_count() > MOST_LINES) {
        return None;
    }
    let [base, ours, live] = versions.map(|version| {
        let mut input = MergeFileInput::new();
        input.content(version.text.as_str().as_bytes());
        input
    });
    let merged = git2::merge_file(&base, &ours, &live, None).ok().filter(|merged| merged.is_automergeable())?;
    String::from_utf8(merged.content().to_vec()).ok()
}

/// The hunks that the other side, which kept `lines`, did not make too. A delete is not among those that it made, since to
/// git, lines that moved were deleted.
pub fn unmade([base, ours, live]: [&Version; 3], lines: &KeptLines, hunks: &[Hunk]) -> Vec<Hunk> {
    let theirs = matching::by_lines(base, live, lines, None);
    let is_made = |Hunk { old, new }: &Hunk| match theirs.sides_of(old.clone()) {
        [Some(start), Some(end)] if !new.is_empty() && start < end && theirs.is_added(start) => {
            let [own, their] = [(ours, new.clone()), (live, start..end)]
                .map(|(version, tokens)| (version.margin(tokens.start), &version.text[version.bytes(&tokens)]));
            own == their
        }
        _ => false,
    };
    hunks.iter().filter(|hunk| !is_made(hunk)).cloned().collect()
}

/// The replacements that give git's `text`, each with the splices nearest to it.
pub fn replacements(sides: &Sides, splices: &[Splice], text: &str) -> (Vec<Printed>, Source) {
    let (live, edit) = (sides.live, Edit::between(sides.live.text.as_str(), text));
    let (mut printed, mut done) = (Vec::new(), 0);
    for (index, replacement) in edit.replacements().iter().cloned().enumerate() {
        let next = edit.replacements().get(index + 1).map_or(usize::MAX, |next| next.range.start);
        let end = splices.partition_point(|splice| live.gap(splice.place.start).end < next).max(done);
        let own = &splices[done.min(end.max(1) - 1)..end.max(1).min(splices.len())];
        printed.push(Printed { replacement, made: own.iter().map(|splice| (splice.hunk.clone(), None)).collect() });
        done = end;
    }
    (printed, live.source.edited(&edit))
}
