//! Line diffs between two texts.

use imara_diff::{Algorithm, Diff, InternedInput};

use crate::edit::{Hunk, Replacement};

/// The runs of lines that differ. A last line needs no newline.
pub fn line_hunks(before: &str, after: &str) -> Vec<Hunk> {
    let input = InternedInput::new(before, after);
    let mut diff = Diff::compute(Algorithm::Histogram, &input);
    diff.postprocess_lines(&input);
    let numbered = |range: std::ops::Range<u32>| range.start as usize + 1..range.end as usize + 1;
    diff.hunks().map(|hunk| Hunk { before: numbered(hunk.before), after: numbered(hunk.after) }).collect()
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
    let bytes = |starts: &[usize], lines: std::ops::Range<usize>| starts[lines.start - 1]..starts[lines.end - 1];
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
    let mut head = a.bytes().zip(b.bytes()).take_while(|(x, y)| x == y).count();
    while splits(a, head) || splits(b, head) {
        head -= 1;
    }
    let mut tail = a[head..].bytes().rev().zip(b[head..].bytes().rev()).take_while(|(x, y)| x == y).count();
    while splits(a, a.len() - tail) || splits(b, b.len() - tail) {
        tail -= 1;
    }
    (head, tail)
}
