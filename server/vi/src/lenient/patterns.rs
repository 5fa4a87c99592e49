//! Chooses how to read a pattern: as Vim does, unless that fails and another reading matches.

use std::rc::Rc;

use stet_core::Lines;

use crate::engine::Engine;
use crate::fault::{Fault, Outcome, brief};
use crate::pattern::replacement::Replacement;
use crate::pattern::{Dialect, Pattern, Written};
use crate::text::chars;

fn has_bare(text: &str, needle: &str) -> bool {
    text.match_indices(needle).any(|(at, _)| !chars::is_escaped(text, at))
}

/// Whether it holds something that only Perl's syntax explains, such as `\w+`.
fn looks_like_perl(text: &str) -> bool {
    let repeats = ["\\w", "\\d", "\\s", "\\S", "\\W", "\\D", "]", "."]
        .iter()
        .any(|atom| text.match_indices(atom).any(|(at, _)| text[at + atom.len()..].starts_with(['+', '?', '{'])));
    repeats || ["\\b", "*?", "(?", "[\\w", "[\\d", "[\\s"].iter().any(|sign| has_bare(text, sign))
}

/// Whether it was surely meant as a pattern. Such a one, matching nothing, must not match its own spelling.
///
/// ```text
/// ^import\s     has an anchor and a class
/// a[0] * 2      may be plain text
/// ```
fn is_deliberate(text: &str) -> bool {
    let has_class = text.match_indices('\\').any(|(at, _)| {
        !chars::is_escaped(text, at)
            && text[at + 1..].starts_with(|next: char| next.is_ascii_alphanumeric() || next == '_')
    });
    has_class || text.starts_with(['^', '[']) || (text.ends_with('$') && !text.ends_with("\\$")) || text.contains(".*")
}

fn groups_used(replacement: Option<&str>, dollars: bool) -> Outcome<usize> {
    replacement.map_or(Ok(0), |text| Ok(Replacement::new(text, dollars)?.highest_group()))
}

/// The readings worth trying, in order, each with how many groups the replacement then needs.
fn dialects(text: &str, replacement: Option<&str>) -> Outcome<Vec<(Dialect, usize)>> {
    let (groups, with_dollars) = (groups_used(replacement, false)?, groups_used(replacement, true)?);
    if groups == 0 && !text.contains(['\\', '[', '*', '(', '+', '$', '^']) {
        return Ok(vec![(Dialect::Vim, 0)]);
    }
    let (has_level, perl) = (["\\v", "\\V"].iter().any(|level| has_bare(text, level)), looks_like_perl(text));
    let wants_groups =
        has_bare(text, "(") && (with_dollars > 0 || perl && (text.contains("\\(") || text.contains(['|', '?'])));
    let worth_trying = [
        (Dialect::Parentheses, groups == 0 && !has_level && text.contains("\\(")),
        (Dialect::Vim, true),
        (Dialect::Forgiving, text.contains('\\') && !has_level),
        (Dialect::Unescaped, text.contains('\\') && !is_deliberate(text)),
        (Dialect::Text, !is_deliberate(text)),
        (Dialect::Quantifiers, perl && !has_level && with_dollars == 0),
        (Dialect::Extended, wants_groups && !has_level),
    ];
    let with_groups = |dialect| (dialect, if dialect == Dialect::Extended { with_dollars } else { groups });
    Ok(worth_trying.into_iter().filter(|each| each.1).map(|each| with_groups(each.0)).collect())
}

fn how(dialect: Dialect) -> Option<&'static str> {
    match dialect {
        Dialect::Vim => None,
        Dialect::Parentheses => Some("with `\\(` and `\\)` as parentheses"),
        Dialect::Forgiving | Dialect::Unescaped => Some("without its stray backslashes"),
        Dialect::Quantifiers | Dialect::Extended => Some("as an extended regex"),
        Dialect::Text => Some("as plain text"),
    }
}

impl Engine<'_> {
    pub fn compiled(&mut self, written: &Written, ignore_case: bool) -> Outcome<Rc<Pattern>> {
        let key = (written.clone(), ignore_case);
        if let Some(pattern) = self.readings.compiled.get(&key) {
            return Ok(pattern.clone());
        }
        let pattern = Rc::new(Pattern::new(written.clone(), ignore_case)?);
        self.readings.compiled.insert(key, pattern.clone());
        Ok(pattern)
    }

    /// The first reading that matches in `lines`, or else the one to report as not matching.
    pub fn reading(
        &mut self,
        text: &str,
        ignore_case: bool,
        replacement: Option<&str>,
        lines: Lines,
    ) -> Outcome<Rc<Pattern>> {
        let repeats = self.global.is_some() || !self.input.is_direct();
        let key = (text.to_owned(), ignore_case, groups_used(replacement, true)?);
        if let Some(pattern) = self.readings.chosen.get(&key).filter(|_| repeats) {
            return Ok(pattern.clone());
        }
        let pattern = self.choose(text, ignore_case, replacement, if repeats { self.buffer.all() } else { lines })?;
        self.readings.chosen.insert(key, pattern.clone());
        Ok(pattern)
    }

    /// The last search for `:s//…/`, read again if the replacement turns out to use its groups.
    pub fn last_search_for(&mut self, ignore_case: bool, replacement: &str, lines: Lines) -> Outcome<Rc<Pattern>> {
        let written = self.last_search()?.pattern;
        let pattern = self.compiled(&written, ignore_case)?;
        if groups_used(Some(replacement), false)? > pattern.group_count() {
            return self.reading(&written.text, ignore_case, Some(replacement), lines);
        }
        Ok(pattern)
    }

    fn choose(
        &mut self,
        text: &str,
        ignore_case: bool,
        replacement: Option<&str>,
        lines: Lines,
    ) -> Outcome<Rc<Pattern>> {
        let (mut readings, mut as_vim) = (Vec::<Rc<Pattern>>::new(), None);
        for (dialect, groups) in dialects(text, replacement)? {
            let pattern = self.compiled(&Written { text: text.to_owned(), dialect }, ignore_case).and_then(|pattern| {
                let missing =
                    || Fault::refused(format!("the replacement uses group {groups}, which the pattern lacks"));
                if pattern.group_count() < groups { Err(missing().hint("a group is `\\(…\\)`")) } else { Ok(pattern) }
            });
            if dialect == Dialect::Vim {
                as_vim = Some(pattern.clone());
            }
            readings.extend(pattern.ok().filter(|new| !readings.iter().any(|old| old.is_like(new))));
        }
        let is_only_vim = matches!(&readings[..], [only] if only.written.dialect == Dialect::Vim);
        for pattern in readings.iter().filter(|_| !is_only_vim) {
            if self.first_found(pattern, lines)?.is_some() {
                if let Some(how) = how(pattern.written.dialect) {
                    self.note(format!("took `{}` {how}", brief(text)));
                }
                return Ok(pattern.clone());
            }
        }
        let extended = readings.pop().filter(|last| last.written.dialect == Dialect::Extended);
        match (as_vim, extended) {
            (Some(Err(_)), Some(extended)) => Ok(extended),
            (as_vim, _) => as_vim.unwrap_or_else(|| Err(Fault::refused("the pattern has no reading"))),
        }
    }
}
