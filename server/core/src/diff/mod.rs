//! Line diffs between two texts.

pub(crate) mod align;
mod paths;

use std::ops::Range;

use imara_diff::{Algorithm, Diff, InternedInput, Token};

use crate::edit::{Hunk, Replacement};

/// imara-diff gives the more readable diff, but takes quadratic time on many equal lines.
const MOST_READABLE_LINES: usize = 5_000;
/// Shared bytes kept on each side of the difference, so that a hunk has room to slide to a natural place.
const MARGIN_BYTES: usize = 2_000;
/// Shared ends are first compared in pieces of so many bytes.
const BLOCK: usize = 32;

/// The runs of lines that differ. A last line needs no newline.
pub fn line_hunks(before: &str, after: &str) -> Vec<Hunk> {
    let (head, tail) = shared_ends(before, after);
    let bytes = before.as_bytes();
    let head = memchr::memrchr(b'\n', &bytes[..head.saturating_sub(MARGIN_BYTES)]).map_or(0, |at| at + 1);
    let tail = &bytes[bytes.len() - tail.saturating_sub(MARGIN_BYTES)..];
    let tail = memchr::memchr(b'\n', tail).map_or(0, |at| tail.len() - at - 1);
    let input = InternedInput::new(&before[head..before.len() - tail], &after[head..after.len() - tail]);

    let first = 1 + memchr::memchr_iter(b'\n', &bytes[..head]).count();
    let hunk = |old: Range<usize>, new: Range<usize>| Hunk {
        before: first + old.start..first + old.end,
        after: first + new.start..first + new.end,
    };
    if input.before.len().max(input.after.len()) > MOST_READABLE_LINES {
        let ids = |tokens: &[Token]| tokens.iter().map(|token| token.0).collect::<Vec<_>>();
        let [spans, _] = align::differences(&ids(&input.before), &ids(&input.after));
        return spans.into_iter().map(|span| hunk(span.old, span.new)).collect();
    }
    let mut diff = Diff::compute(Algorithm::Histogram, &input);
    diff.postprocess_lines(&input);
    let widen = |range: Range<u32>| range.start as usize..range.end as usize;
    diff.hunks().map(|each| hunk(widen(each.before), widen(each.after))).collect()
}

pub(crate) fn line_replacements(before: &str, after: &str) -> Vec<Replacement> {
    if before == after {
        return Vec::new();
    }
    let is_one_line = |text: &str| !text.trim_end_matches('\n').contains('\n') && !text.ends_with("\n\n");
    if before.is_empty() || after.is_empty() || (is_one_line(before) && is_one_line(after)) {
        return vec![Replacement::new(0..before.len(), after)];
    }
    let (old, new) = (line_starts(before), line_starts(after));
    let bytes = |starts: &[usize], lines: Range<usize>| starts[lines.start - 1]..starts[lines.end - 1];
    line_hunks(before, after)
        .into_iter()
        .map(|hunk| Replacement::new(bytes(&old, hunk.before), &after[bytes(&new, hunk.after)]))
        .collect()
}

fn line_starts(text: &str) -> Vec<usize> {
    let ends = memchr::memchr_iter(b'\n', text.as_bytes()).map(|at| at + 1);
    std::iter::once(0).chain(ends).chain([text.len()]).collect()
}

/// How many bytes two texts share at their start and then at their end, in whole characters and whole CRLFs.
pub fn shared_ends(a: &str, b: &str) -> (usize, usize) {
    let splits = |text: &str, at: usize| {
        !text.is_char_boundary(at) || (text[..at].ends_with('\r') && text[at..].starts_with('\n'))
    };
    let (one, other) = (a.as_bytes(), b.as_bytes());
    let mut head = shared_length(one.chunks(BLOCK).zip(other.chunks(BLOCK)));
    head += shared_length(one[head..].chunks(1).zip(other[head..].chunks(1)));
    while splits(a, head) || splits(b, head) {
        head -= 1;
    }
    let mut tail = shared_length(one[head..].rchunks(BLOCK).zip(other[head..].rchunks(BLOCK)));
    tail += shared_length(one[head..one.len() - tail].rchunks(1).zip(other[head..other.len() - tail].rchunks(1)));
    while splits(a, a.len() - tail) || splits(b, b.len() - tail) {
        tail -= 1;
    }
    (head, tail)
}

fn shared_length<'a>(pairs: impl Iterator<Item = (&'a [u8], &'a [u8])>) -> usize {
    pairs.take_while(|(one, other)| one == other).map(|(same, _)| same.len()).sum()
}
