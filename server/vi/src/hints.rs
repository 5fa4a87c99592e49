//! Refusals: the action, the cursor, the near misses, and a hint that fits the mistake.

use std::collections::HashSet;

use stet_core::Lines;

use crate::Failure;
use crate::engine::Engine;
use crate::fault::{Fault, Kind, brief};
use crate::pattern::{Dialect, Pattern, Written};

const NEAR_MISSES: usize = 3;

pub fn listed(lines: &[usize]) -> String {
    let numbers: Vec<String> = lines.iter().map(usize::to_string).collect();
    format!("line{} {}", if lines.len() == 1 { "" } else { "s" }, numbers.join(", "))
}

fn trigrams(text: &str) -> impl Iterator<Item = [u8; 3]> {
    text.as_bytes().windows(3).map(|three| [three[0], three[1], three[2]].map(|byte| byte.to_ascii_lowercase()))
}

impl Engine<'_> {
    pub fn failure(&self, script_line: usize, action: &str, fault: Fault) -> Failure {
        let read = action.strip_suffix(self.input.unread()).filter(|read| read.len() < action.len());
        let stopped = read.map(|read| format!(" after `{}`", brief(read))).unwrap_or_default();
        let mut message = format!("`{}` failed{stopped}: {}", brief(action), fault.reason);
        let mut shown = fault.near;
        if !self.state.cursor_gone {
            let cursor = self.buffer.clamp(self.cursor);
            let line = self.buffer.line(cursor.line);
            message += &format!("; cursor at {}:{}", cursor.line, line[..cursor.col].chars().count() + 1);
            if self.buffer.is_changed(cursor.line) {
                message += &format!(", on what had become `{}`", brief(line));
            }
            shown.push(cursor.line);
        }
        if let Some(hint) = fault.hint.or_else(|| self.typing.hint()) {
            message += &format!("; {hint}");
        }
        let mut lines: Vec<usize> = shown.into_iter().filter_map(|line| self.buffer.origin(line)).collect();
        lines.sort_unstable();
        lines.dedup();
        Failure { script_line, message, lines, found_nothing: fault.kind == Kind::NotFound }
    }

    pub fn not_found(&self, pattern: &Pattern, lines: Lines) -> Fault {
        let (text, all) = (&pattern.written.text, self.buffer.all());
        let place = if lines == all { String::new() } else { format!(" in line {lines}") };
        let fault = Fault::new(Kind::NotFound, format!("no match for `{}`{place}", brief(text)));
        let matches_as = |dialect, ignore_case| {
            let pattern = Pattern::new(Written { text: text.clone(), dialect }, ignore_case).ok()?;
            self.matching_lines(&pattern, all, NEAR_MISSES).ok().filter(|lines| !lines.is_empty())
        };
        let guesses = [
            (pattern.written.dialect, false, "give a range, or `%` for the whole file"),
            (Dialect::Text, false, "start with `\\V` to take it as plain text"),
            (pattern.written.dialect, true, "add `\\c` to ignore case"),
            (Dialect::Extended, false, "this is not sed -E: write `\\(`, `\\|`, `\\+` and `\\?`, or start with `\\v`"),
        ];
        for (dialect, ignore_case, advice) in guesses {
            if let Some(near) = matches_as(dialect, ignore_case) {
                return Fault { hint: Some(format!("{advice}, and it matches {}", listed(&near))), near, ..fault };
            }
        }
        let near = self.lines_like(text);
        Fault { hint: (!near.is_empty()).then(|| format!("nearest: {}", listed(&near))), near, ..fault }
    }

    /// The lines that hold most of the pattern's runs of three characters.
    fn lines_like(&self, pattern: &str) -> Vec<usize> {
        let wanted: HashSet<[u8; 3]> = trigrams(&pattern.replace('\\', "")).collect();
        let starts: Vec<bool> = (0..=u8::MAX).map(|byte| wanted.iter().any(|three| three[0] == byte)).collect();
        let score = |number| {
            let held = trigrams(self.buffer.line(number))
                .filter(|three| starts[usize::from(three[0])] && wanted.contains(three));
            held.collect::<HashSet<_>>().len()
        };
        let scores: Vec<usize> = self.buffer.all().numbers().map(score).collect();
        let best = scores.iter().copied().max().filter(|&best| best > 0 && best * 3 >= wanted.len());
        (1..).zip(scores).filter(|&(_, score)| Some(score) == best).map(|(line, _)| line).take(NEAR_MISSES).collect()
    }
}
