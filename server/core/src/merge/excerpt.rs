//! Leaves out the symbols that are far from both sides' changes, so that a merge's time follows those and not the file.
//!
//! A symbol is left out if it and the symbols right above and below it are the same in every version, and no change adds
//! or removes its name. So each change keeps its neighbours, its blocks, and whatever it could define twice.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::history::{History, KeptLines};
use super::report::Merged;
use crate::edit::{Edit, Replacement};
use crate::syntax::{Shifts, Source, Symbol};
use crate::text::Text;
use crate::words::words;

/// The texts of a merge, each without the same lines.
pub struct Excerpt {
    pub base: Shortened,
    pub edit: Edit,
    pub live: Shortened,
    /// What the logged edits kept, and the text that they gave.
    logged: Option<(KeptLines, Source)>,
}

pub struct Shortened {
    pub source: Source,
    /// The offsets at which lines are left out.
    seams: Vec<usize>,
    shifts: Shifts,
    /// From the whole text to this one.
    lines: KeptLines,
}

impl Excerpt {
    /// None unless it is under half of the snapshot.
    pub fn of(base: &Source, edit: &Edit, live: &Source, history: Option<&History>) -> Option<Self> {
        let (text, until) = (base.text(), history.map_or(base, |history| history.until).text());
        let later = KeptLines::through(&Edit::between(until.as_str(), live.text().as_str()), until);
        let to_live = history.map(|history| history.kept.then(&later)).unwrap_or(later);
        let (to_ours, ours) = (KeptLines::through(edit, text), Text::new(edit.apply(text.as_str())));
        let mut others = vec![(&to_ours, &ours), (&to_live, live.text())];
        others.extend(history.map(|history| (&history.kept, until)));
        let cuts = far_symbols(base, edit, &others);
        if cuts.iter().map(|lines| text.bytes_of(lines).len()).sum::<usize>() < text.len() / 2 {
            return None;
        }
        let carried = |source: &Source, kept: &KeptLines| {
            Some(Shortened::of(source, &cuts.iter().map(|lines| kept.run(lines)).collect::<Option<Vec<_>>>()?))
        };
        let base = Shortened::of(base, &cuts);
        let logged = match history {
            Some(History { kept, until }) => {
                let until = carried(until, kept)?;
                Some((base.lines.reversed().then(kept).then(&until.lines), until.source))
            }
            None => None,
        };
        let moved = edit.replacements().iter().map(|Replacement { range, text }| {
            let start = base.shifts.shortened(range.start);
            Replacement::new(start..start + range.len(), text)
        });
        Some(Self { edit: Edit::from_sorted(moved.collect()), base, live: carried(live, &to_live)?, logged })
    }

    pub fn history(&self) -> Option<History<'_>> {
        self.logged.as_ref().map(|(kept, until)| History { kept: kept.clone(), until })
    }

    /// The same merge on the whole live text, unless it writes where lines are left out.
    pub fn restored(&self, merged: Merged) -> Option<Merged> {
        let Shortened { seams, shifts, .. } = &self.live;
        let restored = merged.edit.replacements().iter().map(|Replacement { range, text }| {
            let is_clear = seams.get(seams.partition_point(|&at| at < range.start)).is_none_or(|&at| at > range.end);
            is_clear.then(|| Replacement::new(shifts.original_range(range), text))
        });
        Some(Merged { edit: Edit::from_sorted(restored.collect::<Option<_>>()?), ..merged })
    }
}

impl Shortened {
    fn of(source: &Source, cuts: &[Range<usize>]) -> Self {
        let cuts =
            Edit::from_sorted(cuts.iter().map(|cut| Replacement::new(source.text().bytes_of(cut), "")).collect());
        let (mut seams, mut shifts, mut lost) = (Vec::new(), Shifts::default(), 0);
        for Replacement { range, .. } in cuts.replacements() {
            seams.push(range.start - lost);
            shifts.resume(range.start - lost, range.end);
            lost += range.len();
        }
        Self { source: source.edited(&cuts), seams, shifts, lines: KeptLines::through(&cuts, source.text()) }
    }
}

/// The runs of the snapshot's lines to leave out. `others` are all other versions, with the lines that they keep.
fn far_symbols(base: &Source, edit: &Edit, others: &[(&KeptLines, &Text)]) -> Vec<Range<usize>> {
    let (text, replacements, symbols) = (base.text(), edit.replacements(), base.symbols());
    let changes: Vec<_> = others.iter().map(|&(kept, other)| (kept.inverse(text, other), other)).collect();
    let mut changed_words = FxHashSet::default();
    for (back, other) in &changes {
        for Replacement { range, text } in back.replacements() {
            let [new, old] = [&other[range.clone()], text].map(|lines| FxHashSet::from_iter(words(lines)));
            changed_words.extend(new.symmetric_difference(&old).copied());
        }
    }
    let is_untouched = |lines: Range<usize>| {
        // Lines that the edit only retypes stay too.
        let bytes = text.bytes_of(&lines);
        let next = replacements.get(replacements.partition_point(|each| each.range.end < bytes.start));
        next.is_none_or(|each| each.range.start > bytes.end)
            && others.iter().all(|(kept, other)| {
                let is_same = |now: Range<usize>| other[other.bytes_of(&now)] == text[bytes.clone()];
                kept.run(&lines).filter(|now| now.end <= other.line_count() + 1).is_some_and(is_same)
            })
    };
    let adjoin = |one: &Symbol, next: &Symbol| {
        let gap = text.as_str().get(one.span.end..next.span.start);
        one.depth == next.depth && gap.is_some_and(|gap| gap.contains('\n') && gap.trim_ascii().is_empty())
    };
    // The index of the first symbol after each one's members.
    let after =
        |at: usize| at + symbols[at..].iter().skip(1).take_while(|each| each.depth > symbols[at].depth).count() + 1;
    let mut cuts: Vec<Range<usize>> = Vec::new();
    for above in 0..symbols.len() {
        let own = after(above);
        let Some(below) = symbols.get(own).and_then(|_| symbols.get(after(own))) else { continue };
        let [above, own] = [&symbols[above], &symbols[own]];
        let [top, first, end] = [above, own, below].map(|symbol| text.line_of(symbol.span.start));
        if adjoin(above, own)
            && adjoin(own, below)
            && !words(&text[own.name.clone()]).all(|word| changed_words.contains(word))
            && is_untouched(top..text.line_of(below.span.end) + 1)
        {
            cuts.push(first..end);
        }
    }
    cuts.sort_unstable_by_key(|cut| cut.start);
    cuts.dedup_by(|next, kept| {
        let joins = next.start <= kept.end;
        kept.end = if joins { kept.end.max(next.end) } else { kept.end };
        joins
    });
    cuts
}
