//! Git's three-way merge. Its result stands if the structure of the texts does not speak against it.

use git2::MergeFileInput;
use rustc_hash::FxHashMap;

use super::hunks::Hunk;
use super::outcome::{Faults, Printed, Reason, Splice};
use super::sides::Sides;
use super::version::{ROOT, Version};
use crate::edit::Edit;
use crate::syntax::Source;
use crate::words::words;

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

/// What is left of `hunks` without the lines that both sides change in the same way. To git, lines that moved were
/// deleted, so a delete counts only if both sides moved its lines.
pub fn unmade(Sides { base, ours, live, base_to_live, .. }: &Sides, hunks: &[Hunk]) -> Vec<Hunk> {
    let [own, theirs] = [ours, live].map(|version| {
        let edit = Edit::between(base.text.as_str(), version.text.as_str());
        let inverse = edit.inverse(base.text.as_str());
        let places = inverse.replacements().iter().map(|back| version.tokens_in(&back.range));
        edit.replacements().iter().cloned().zip(places).collect::<Vec<_>>()
    });
    let (mut shared, mut places) = (Vec::new(), Vec::new());
    for (each, new) in own {
        let at = theirs.partition_point(|(other, _)| other.range.start < each.range.start);
        if let Some((_, place)) = theirs.get(at).filter(|(other, _)| *other == each) {
            shared.push(Hunk { old: base.tokens_in(&each.range), new });
            places.push(place);
        }
    }
    let is_shared =
        |at: usize| places.get(places.partition_point(|place| place.end <= at)).is_some_and(|place| place.start <= at);
    shared.retain(|Hunk { old, new }| {
        let mut now = old.clone().filter_map(|at| base_to_live.new_token(at)).peekable();
        !new.is_empty() || now.peek().is_some() && now.all(is_shared)
    });
    let (mut left, mut shared) = (Vec::new(), shared.into_iter().peekable());
    for Hunk { old, new } in hunks {
        let (mut from, mut parts) = ((old.start, new.start), Vec::new());
        while let Some(made) = shared.next_if(|made| made.old.end <= old.end && made.new.end <= new.end) {
            if made.old.start >= from.0 && made.new.start >= from.1 {
                parts.push(Hunk { old: from.0..made.old.start, new: from.1..made.new.start });
                from = (made.old.end, made.new.end);
            }
        }
        let is_whole = parts.is_empty();
        parts.push(Hunk { old: from.0..old.end, new: from.1..new.end });
        left.extend(parts.into_iter().filter(|part| is_whole || !part.old.is_empty() || !part.new.is_empty()));
    }
    left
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
            let text = &version.text[version.bytes(&version.code(node))];
            if words(text).all(|word| surplus.get(word).is_some_and(|&count| count > 0)) {
                words(text).for_each(|word| *surplus.entry(word).or_default() -= 1);
            }
        }
    }
    let is_disputed = |(version, tokens): (&Version, std::ops::Range<usize>)| {
        tokens.flat_map(|at| words(version.spelling(at))).any(|word| surplus.get(word).is_some_and(|&count| count != 0))
    };
    hunks.iter().find(|hunk| runs(hunk).into_iter().any(is_disputed)).map(|hunk| (hunk.clone(), Reason::LookAlike))
}
