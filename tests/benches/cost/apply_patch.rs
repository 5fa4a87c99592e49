//! Codex's `apply_patch`, which finds each chunk at its first match after the chunk before.

use std::ops::Range;

use memchr::memmem;
use stet_tests::Run;
use stet_tests::corpus::{Change, tools};

use crate::diff::Diff;
use crate::words::{cheapest, tokens};
use crate::{Bill, Case};

/// The tool's description and grammar, as its program holds them.
pub fn definition() -> String {
    let program = std::fs::read(tools().join("bin/apply_patch")).unwrap();
    let between = |first: &str, last: &str| {
        let rest = &program[memmem::find(&program, first.as_bytes()).unwrap()..];
        String::from_utf8_lossy(&rest[..memmem::find(rest, last.as_bytes()).unwrap() + last.len()]).into_owned()
    };
    between("The `apply_patch` tool can", "JSON.") + &between("start: begin_patch hunk+", "common.LF")
}

/// Each chunk gets `context` lines on each side, and more only where it would land elsewhere.
pub fn bill(case: &Case, context: usize) -> Bill {
    let sections: String = case.files.iter().map(|file| section(file, context)).collect();
    let patch = format!("*** Begin Patch\n{sections}*** End Patch");
    let project = case.project();
    let run = Run::of(project.program("apply_patch"), &patch);
    assert!(case.is_done(&project), "apply_patch went wrong on {}:\n{patch}\n{}", case.name, run.stderr);
    let read = case.files.iter().map(|file| file.before.as_str()).collect();
    Bill { output: patch, read, receipt: run.stdout, calls: 1, ..Bill::default() }
}

fn section(file: &Change, context: usize) -> String {
    let chunks = chunks(&Diff::new(&file.before, &file.after), context);
    let update = format!("*** Update File: {}\n{}", file.path, chunks.strip_prefix("@@\n").unwrap_or(&chunks));
    let rewrite = format!("*** Add File: {}\n{}", file.path, marked('+', file.after.lines()));
    // Only an added file can fill an empty one.
    if file.before.is_empty() { rewrite } else { cheapest([update, rewrite]).unwrap() }
}

fn chunks(diff: &Diff, context: usize) -> String {
    let lines: Vec<&str> = diff.before.as_str().lines().collect();
    let kept = |range: Range<usize>| marked(' ', lines[range].iter().copied());
    let is_first_from = |cursor: usize, range: Range<usize>| {
        let part = &lines[range.clone()];
        !part.is_empty() && lines[cursor..].windows(part.len()).position(|w| w == part) == Some(range.start - cursor)
    };
    let mut patch = String::new();
    let mut cursor = 0;
    for (index, hunk) in diff.hunks.iter().enumerate() {
        let (start, end) = (hunk.before.start - 1, hunk.before.end - 1);
        let limit = diff.hunks.get(index + 1).map_or(lines.len(), |next| next.before.start - 1);
        let (latest, earliest) = (start.saturating_sub(context).max(cursor), (end + context).min(limit));
        let mut options: Vec<(String, usize)> = Vec::new();
        for last in earliest..=limit.min(earliest + 6) {
            if let Some(first) = (cursor..=latest).rev().find(|&first| is_first_from(cursor, first..last)) {
                options.push((format!("@@\n{}", kept(first..start)), last));
            }
        }
        if index > 0 {
            options.push((kept(cursor..start), earliest));
        }
        for (anchor, line) in lines[..latest].iter().enumerate().skip(cursor).rev().take(60) {
            let leads_there = is_first_from(cursor, anchor..anchor + 1) && is_first_from(anchor + 1, latest..earliest);
            if leads_there && !line.trim().is_empty() {
                options.push((format!("@@ {line}\n{}", kept(latest..start)), earliest));
            }
        }
        let cost = |(lead, last): &(String, usize)| tokens(&format!("{lead}{}", kept(end..*last)));
        let (lead, last) = options.into_iter().min_by_key(cost).unwrap_or(("@@\n".to_owned(), end));
        let (old, new) = (marked('-', diff.old_text(hunk).lines()), marked('+', diff.new_text(hunk).lines()));
        patch.extend([lead, old, new, kept(end..last)]);
        cursor = last;
    }
    patch
}

pub fn marked<'a>(mark: char, lines: impl Iterator<Item = &'a str>) -> String {
    lines.map(|line| format!("{mark}{line}\n")).collect()
}
