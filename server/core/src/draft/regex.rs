//! `s` with the flag `r`: a regular expression, and a replacement that names its groups.

use std::ops::Range;

use ::regex::{Captures, Regex, RegexBuilder};

use super::matches::{Budget, is_whole_words};
use crate::edit::Replacement;
use crate::place::Problem;
use crate::script::Substitution;
use crate::text::Text;
use crate::words::is_word;

/// Lines with nothing in common. An expression that matches one says nothing about the line that it is meant for.
const ANY_LINES: [&str; 3] = ["", "q", "    Zq_9 jx"];

pub struct Expression {
    regex: Regex,
    template: Vec<Part>,
    whole_words: bool,
    /// It has `\n` or `(?s)`, so it is meant to cross lines.
    names_line_ends: bool,
}

enum Part {
    Text(String),
    Group(usize),
}

impl Expression {
    pub fn new(change: &Substitution) -> Result<Self, Problem> {
        let build = |pattern: &str| RegexBuilder::new(pattern).multi_line(true).build().map_err(invalid);
        let mut regex = build(&change.old)?;
        if change.whole_words {
            // Either edge is a word's, or has no letter inside it, so that `a|ab` still finds `ab`.
            let edge = r"(?:\b{start-half}|\b{end-half})";
            regex = build(&format!("{edge}(?:{}){edge}", change.old))?;
        }
        let mut flags = change.old.split("(?").skip(1).filter_map(|rest| rest.split([')', ':', '-']).next());
        let names_line_ends = change.old.replace(r"\\", "").replace(r"[^\n", "").contains(r"\n")
            || change.old.contains('\n')
            || flags.any(|flags| flags.contains('s') && flags.chars().all(|flag| "imsxuUR".contains(flag)));
        Ok(Self { template: template(&change.new, &regex)?, regex, whole_words: change.whole_words, names_line_ends })
    }

    pub fn matches_anything(&self) -> bool {
        ANY_LINES.iter().any(|line| self.regex.is_match(&format!("{line}\n").repeat(12)))
    }

    pub fn may_match(&self, text: &Text) -> bool {
        self.regex.is_match(text.as_str())
    }

    /// Unless the expression names line ends, matches within a line come first. One across lines then counts only if it
    /// overlaps none of those, and has no white space at either end.
    ///
    /// ```text
    /// s/\s+$//r             strips each line, and joins none
    /// s/f\(\s*x/g(x/r       also finds `f(` with `x` on the next line
    /// ```
    pub fn replacements(
        &self,
        text: &Text,
        scope: &Range<usize>,
        budget: &mut Budget,
    ) -> Result<Vec<Replacement>, Problem> {
        if scope.is_empty() {
            return Ok(Vec::new());
        }
        let mut across = self.within(text, scope.clone(), budget)?;
        // The point after the last newline is on no line.
        across.pop_if(|last| last.range.start == scope.end && text.is_line_start(scope.end));
        let crosses = |change: &Replacement| text[change.range.clone()].contains('\n');
        if self.names_line_ends || !across.iter().any(crosses) {
            return Ok(across);
        }
        let mut found = Vec::new();
        for number in text.lines_of(scope).numbers() {
            let line = text.line_start(number).max(scope.start)..(text.line_start(number + 1) - 1).min(scope.end);
            found.extend(self.within(text, line, budget)?);
        }
        across.retain(|change| {
            let (range, matched) = (&change.range, &text[change.range.clone()]);
            let next = found.get(found.partition_point(|each| each.range.end <= range.start));
            crosses(change) && matched.trim() == matched && next.is_none_or(|next| next.range.start >= range.end)
        });
        found.extend(across);
        Ok(found)
    }

    fn within(&self, text: &Text, range: Range<usize>, budget: &mut Budget) -> Result<Vec<Replacement>, Problem> {
        let haystack = &text[0..range.end];
        let mut found: Vec<Replacement> = Vec::new();
        let mut from = range.start;
        while let Some(groups) = (from <= range.end).then(|| self.regex.captures_at(haystack, from)).flatten() {
            let matched = groups.get_match().range();
            let new = self.expand(&groups);
            budget.spend(new.len())?;
            let is_leftover = matched.is_empty() && found.last().is_some_and(|last| last.range.end == matched.start);
            let next = haystack[matched.end..].chars().next().map_or(1, char::len_utf8);
            from = matched.end + if matched.is_empty() { next } else { 0 };
            if !is_leftover && (!self.whole_words || is_whole_words(text, &matched)) {
                found.push(Replacement::new(matched, new));
            }
        }
        Ok(found)
    }

    fn expand(&self, groups: &Captures) -> String {
        let parts = self.template.iter().map(|part| match part {
            Part::Text(text) => text.as_str(),
            Part::Group(index) => groups.get(*index).map_or("", |group| group.as_str()),
        });
        parts.collect()
    }
}

fn invalid(error: ::regex::Error) -> Problem {
    let error = error.to_string();
    let reason = error.lines().last().unwrap_or("").trim_start_matches("error: ");
    format!("that is no regular expression in ripgrep's syntax: {reason}").into()
}

/// The library's own expansion gives nothing for a group that does not exist, as it reads `$1st` or a shell's `$HOME`.
fn template(mut new: &str, regex: &Regex) -> Result<Vec<Part>, Problem> {
    let mut parts = Vec::new();
    while let Some(at) = new.find(['$', '\\']) {
        parts.push(Part::Text(new[..at].to_owned()));
        let (mark, rest) = new[at..].split_at(1);
        let run = |is_part: fn(char) -> bool| rest.len() - rest.trim_start_matches(is_part).len();
        let (name, length) = match (mark, rest.chars().next()) {
            (_, Some('0'..='9')) => (&rest[..run(|each| each.is_ascii_digit())], run(|each| each.is_ascii_digit())),
            ("$", Some('{')) => rest.find('}').map_or(("", 0), |end| (&rest[1..end], end + 1)),
            ("$", _) => (&rest[..run(is_word)], run(is_word)),
            _ => ("", 0),
        };
        let (part, length) = match (name.parse::<usize>(), mark, rest.chars().next()) {
            (Ok(index), ..) if index < regex.captures_len() => (Part::Group(index), length),
            (Ok(_), ..) => return Err(format!("the expression has no group {name}; `$$` is a dollar sign").into()),
            (_, "\\", Some('n')) => (Part::Text("\n".to_owned()), 1),
            (_, "\\", Some('t')) => (Part::Text("\t".to_owned()), 1),
            (_, "\\", Some(plain @ ('\\' | '$'))) | (_, "$", Some(plain @ '$')) => (Part::Text(plain.into()), 1),
            _ => match regex.capture_names().position(|each| each == Some(name)) {
                Some(index) => (Part::Group(index), length),
                None if !name.is_empty() && regex.capture_names().any(|each| each.is_some()) => {
                    return Err(format!("the expression has no group `{name}`; `$$` is a dollar sign").into());
                }
                None => (Part::Text(mark.to_owned()), 0),
            },
        };
        parts.push(part);
        new = &rest[length..];
    }
    parts.push(Part::Text(new.to_owned()));
    Ok(parts)
}
