//! `:s`, `:&` and `:~`.

use stet_core::Lines;

use super::range::{Range, take};
use crate::engine::Engine;
use crate::fault::{Fault, Outcome, brief};
use crate::pattern::replacement::{self, Replacement};
use crate::pattern::{self, Dialect, Found, Pattern, Written};
use crate::state::Substitution;
use crate::text::{LINE_END, Pos, chars, split_lines};

/// The matches that run on from one line, replaced.
struct Rewritten {
    old: Lines,
    new: String,
    matches: usize,
}

fn take_flags(text: &mut &str, previous: &str) -> Outcome<String> {
    let mut flags = if take(text, |first| first == '&').is_some() { previous.to_owned() } else { String::new() };
    while let Some(flag) = take(text, |flag| "cegiInp#lr".contains(flag)) {
        match flags.find(flag) {
            Some(at) if flag == 'g' => _ = flags.remove(at),
            Some(_) => {}
            None => flags.push(flag),
        }
    }
    if text.starts_with(|next: char| !next.is_ascii_digit() && !" \t|\"\x1b".contains(next)) {
        let hint = "the delimiter needs a `\\` before it in the text; or use another, as in `s#a/b#c#`";
        return Err(Fault::refused(format!("`{}` is not a flag of `:s`", brief(text))).hint(hint));
    }
    if flags.contains('c') {
        return Err(Fault::refused("nobody can answer the flag `c`").hint("leave it out; a dry run shows the changes"));
    }
    Ok(flags)
}

impl Engine<'_> {
    /// `:g` gives `:&` its pattern.
    pub(super) fn remember_for_substitute(&mut self, pattern: &Written) {
        if let Some(last) = &mut self.state.substitution {
            last.pattern.clone_from(pattern);
        }
    }

    /// Gives the line that it was aimed at, if that was just one.
    pub(super) fn substitute(&mut self, range: Range, name: &str, text: &mut &str) -> Outcome<Option<usize>> {
        let last = self.state.substitution.clone();
        let previous = last.clone().unwrap_or_default();
        let delimiter = take(text, |first| name == "substitute" && !first.is_alphanumeric() && !"\\\"".contains(first));
        let (typed, written) = match delimiter {
            Some(delimiter) => {
                let (typed, rest) = pattern::split(text, delimiter);
                let (written, rest) = replacement::split(rest.unwrap_or_default(), delimiter);
                *text = rest.unwrap_or_default();
                if written != "~" && replacement::split(written, '~').1.is_some() {
                    self.note("`~` stood for the previous replacement: write `\\~` for a tilde");
                }
                (Some(typed), written.to_owned())
            }
            None => (None, last.ok_or_else(|| Fault::refused("there is no earlier `:s` to repeat"))?.written),
        };
        let replacement = replacement::with_previous(&written, &previous.replacement)?;
        let flags = take_flags(text, &previous.flags)?;
        let counted = text.trim_start().starts_with(|next: char| next.is_ascii_digit());
        let mut lines = self.counted_lines(range, text)?;
        let ignore_case = flags.rfind(['i', 'I']).map_or(self.settings.ignore_case, |at| flags[at..].starts_with('i'));
        let pattern_in = |this: &mut Self, lines| match typed.as_deref() {
            Some(typed) if !typed.is_empty() => this.reading(typed, ignore_case, Some(&replacement), lines),
            None if name != "~" && !flags.contains('r') => this.compiled(&previous.pattern, ignore_case),
            _ => this.last_search_for(ignore_case, &replacement, lines),
        };
        let mut pattern = pattern_in(self, lines);
        let is_alone = self.global.is_none() && self.input.is_direct() && !self.running.forgives_no_match;
        let is_loose = typed.is_some() && range.given == 0 && !counted && flags.contains('g') && !flags.contains('e');
        if is_alone
            && is_loose
            && !self.previous.chose(lines.first)
            && pattern.as_ref().map_or(Ok(None), |pattern| self.first_found(pattern, lines))?.is_none()
        {
            lines = self.buffer.all();
            pattern = pattern_in(self, lines);
            self.note("`:s` found nothing on the cursor's line, so it took the whole file");
        }
        let pattern = pattern?;
        if typed.is_some() {
            self.remember_search(&pattern.written);
        }
        let substitution = Substitution { pattern: pattern.written.clone(), written, replacement, flags };
        let joins = typed.as_deref() == Some("\\n")
            && substitution.written.is_empty()
            && matches!(&*substitution.flags, "" | "g");
        let (version, is_at_line_end) = (self.history.version, self.state.goal == Some(LINE_END));
        let done = if joins {
            self.join_with_next(lines);
            Ok(())
        } else {
            self.replace_matches(&pattern, &substitution, lines)
        };
        // As in Vim, a repeat after `$` leaves the cursor at the line's end.
        if typed.is_none() && is_at_line_end && self.history.version != version && self.global.is_none() {
            self.go_to_column(self.cursor.line, LINE_END);
        }
        self.state.substitution = Some(substitution);
        done.map(|()| (lines.count() == 1).then_some(lines.first))
    }

    /// `:s/\n//` is a join, and leaves the cursor as one does.
    fn join_with_next(&mut self, lines: Lines) {
        (self.cursor.line, self.state.cursor_gone) = (lines.first, false);
        let joined = Lines { last: (lines.last + 1).min(self.buffer.last()), ..lines };
        if joined.count() > 1 {
            self.join(joined, false);
        }
    }

    fn replace_matches(&mut self, pattern: &Pattern, substitution: &Substitution, lines: Lines) -> Outcome {
        let Substitution { replacement: written, flags, .. } = substitution;
        let dollars = pattern.written.dialect == Dialect::Extended;
        let replacement = Replacement::new(written, dollars)?;
        if !dollars && pattern.group_count() > 0 && written.contains("$1") {
            self.note("`$1` was put in as text: the group is `\\1`");
        }
        let (mut left, mut matches) = (lines, 0);
        while let Some((_, found)) = self.first_found(pattern, left)? {
            if found.start.line > self.buffer.last() {
                break;
            }
            let Rewritten { old, new, matches: more } =
                self.rewritten(pattern, &replacement, found, left.last, flags.contains('g'))?;
            if matches == 0 {
                self.mark_jump();
            }
            matches += more;
            left.first = old.last + 1;
            if !flags.contains('n') {
                self.visit(old.first);
                self.begin_step();
                let new = split_lines(new);
                let last = old.first + new.len() - 1;
                left = Lines { first: last + 1, last: last + left.last.saturating_sub(old.last) };
                self.state
                    .marks
                    .retain(|name, mark| !name.is_alphabetic() || mark.line == old.first || !old.contains(mark.line));
                self.replace_lines(old, new);
                self.cursor.line = last;
            }
        }
        if matches == 0 {
            return if flags.contains('e') || self.running.forgives_no_match {
                Ok(())
            } else {
                self.miss(pattern, lines)
            };
        }
        self.go_to_first_non_blank(self.cursor.line);
        self.mark_changed(Pos::new(lines.first, 0), Pos::new(left.last, 0));
        if let Some(global) = &mut self.global {
            global.substituted = true;
        }
        if flags.contains('n') {
            self.print(format!("{matches} matches of `{}`", brief(&pattern.written.text)));
        } else if flags.contains(['p', '#', 'l']) {
            self.print_line(self.cursor.line);
        }
        Ok(())
    }

    /// Under `:g`, a `:s` only fails if it matches on none of the lines.
    fn miss(&mut self, pattern: &Pattern, lines: Lines) -> Outcome {
        if self.global.as_ref().is_some_and(|global| global.substituted || global.missed.is_some()) {
            return Ok(());
        }
        let fault = self.not_found(pattern, lines);
        self.global.as_mut().map(|global| global.missed = Some(fault.clone())).ok_or(fault)
    }

    /// Replaces `first` and the matches after it, up to the end of the line that the last of them ends on.
    fn rewritten(
        &self,
        pattern: &Pattern,
        replacement: &Replacement,
        first: Found,
        last_line: usize,
        all: bool,
    ) -> Outcome<Rewritten> {
        let end_of_text = self.buffer.end_of(self.buffer.last());
        let (first_line, mut new, mut matches) = (first.start.line, String::new(), 0);
        let (mut copied, mut from, mut next) = (Pos::new(first_line, 0), Pos::new(first_line, 0), Some(first));
        while let Some(found) = next.filter(|found| found.start <= end_of_text) {
            let text = self.buffer.line(from.line);
            let mut goes_on = all;
            // An empty match straight after another match does not count.
            if matches > 0 && found.end == copied {
                goes_on &= from.col < text.len();
                from.col = chars::next(text, from.col);
            } else {
                let end = found.end.min(end_of_text);
                new += &self.buffer.between(copied, found.start);
                let whole = || self.buffer.between(found.start, end) + if found.end > end { "\n" } else { "" };
                replacement.expand(whole, &found.groups, &mut new)?;
                let joins = end.line > from.line;
                goes_on = (all || joins) && found.end == end && end.line <= last_line;
                // Once lines are joined, what was a line's start no longer is.
                goes_on &= !joins || !pattern.starts_lines() || new.is_empty() || new.ends_with('\n');
                (copied, from, matches) = (end, end, matches + 1);
            }
            goes_on &= pattern.crosses_lines || from.col < text.len();
            next = if goes_on { pattern.find(&self.buffer, from)? } else { None };
            self.check_limits()?;
        }
        new += &self.buffer.line(copied.line)[copied.col..];
        Ok(Rewritten { old: Lines { first: first_line, last: copied.line }, new, matches })
    }
}
