//! Git's three-way merge. Its result stands if the structure of the texts does not speak against it.

use git2::MergeFileInput;
use rustc_hash::FxHashMap;

use super::history::KeptLines;
use super::hunks::Hunk;
use super::matching;
use super::outcome::{Faults, Printed, Reason, Splice};
use super::sides::Sides;
use super::version::{ROOT, Version};
use crate::edit::Edit;
use crate::syntax::Source;
use crate::words::is_word;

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

/// What to write, where git's clean `text` is not the `result` of the merge by structure. If the two are the same code,
/// git's has both sides' layout.
pub fn reconciled(
    sides: &Sides,
    hunks: &[Hunk],
    splices: &[Splice],
    (printed, result): (Vec<Printed>, &Source),
    text: &str,
) -> Result<Vec<Printed>, Faults> {
    if let Some(fault) = disputed(sides, hunks, [text, result.text().as_str()]) {
        return Err(vec![fault]);
    }
    let (by_git, source) = replacements(sides, splices, text);
    let [one, other] = [result, &source].map(|source| Version::of(source).hashes[ROOT]);
    Ok(if one == other { by_git } else { printed })
}

/// A hunk with a word that git's text has more or less often than the merge by structure. Structure knows better where a
/// line goes, but not whether it stays, unless it is a declaration: that stands once, and is deleted wherever it went.
fn disputed(Sides { base, ours, .. }: &Sides, hunks: &[Hunk], texts: [&str; 2]) -> Option<(Hunk, Reason)> {
    let mut surplus: FxHashMap<&str, isize> = FxHashMap::default();
    for (text, sign) in texts.into_iter().zip([1, -1]) {
        words(text).for_each(|word| *surplus.entry(word).or_default() += sign);
    }
    let runs = |hunk: &Hunk| [(*base, hunk.old.clone()), (*ours, hunk.new.clone())];
    for (version, tokens) in hunks.iter().flat_map(runs) {
        for node in version.nodes_in(tokens).into_iter().filter(|&node| version.is_declaration(node)) {
            for word in words(&version.text[version.bytes(&version.code(node))]) {
                surplus.entry(word).and_modify(|count| *count -= isize::from(*count > 0));
            }
        }
    }
    let is_disputed = |(version, tokens): (&Version, std::ops::Range<usize>)| {
        tokens.flat_map(|at| words(version.spelling(at))).any(|word| surplus.get(word).is_some_and(|&count| count != 0))
    };
    hunks.iter().find(|hunk| runs(hunk).into_iter().any(is_disputed)).map(|hunk| (hunk.clone(), Reason::LookAlike))
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|character| !is_word(character)).filter(|word| !word.is_empty())
}
