//! `rewrite`: ast-grep finds the code, and the template is filled in here, in the file's own layout.

mod excerpt;
mod fill;
mod lists;
mod macros;
mod operands;
mod parts;
mod search;
mod statements;

use std::ops::Range;

use super::matches::{Budget, Flaw, Found, Match};
use crate::edit::{Edit, Replacement};
use crate::limits;
use crate::place::Problem;
use crate::script::Rewrite;
use crate::syntax::Source;
use crate::text::{Lines, Text};
use crate::words::{self, is_word};
use search::Site;

const MOST_LISTED: usize = 8;
/// Each round of adding brackets is a parse.
const MOST_ROUNDS: usize = 3;

/// A pattern or a template is a list of these.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Piece<'a> {
    Code(&'a str),
    /// `$X`, or with `many`, `$$$X`. A name that is empty or starts with `_` captures nothing.
    Variable {
        name: &'a str,
        many: bool,
    },
    /// One item of a `$$$X` that is spelled out.
    Item(&'a str),
}

fn pieces(code: &str) -> Vec<Piece<'_>> {
    let (mut pieces, mut done, mut from) = (Vec::new(), 0, 0);
    while let Some(at) = code[from..].find('$').map(|at| from + at) {
        let many = code[at..].starts_with("$$$");
        from = at + if many { 3 } else { 1 };
        let name = code[from..].split(|each| !is_word(each)).next().unwrap_or("");
        let is_name = name.chars().all(|each| each.is_ascii_uppercase() || each.is_ascii_digit() || each == '_')
            && !name.starts_with(|first: char| first.is_ascii_digit())
            && !PHP_GLOBALS.contains(&name);
        if is_name && (many || !name.is_empty()) {
            pieces.extend([Piece::Code(&code[done..at]), Piece::Variable { name, many }]);
            from += name.len();
            done = from;
        }
    }
    pieces.push(Piece::Code(&code[done..]));
    pieces
}

/// These are spelled like variables of a pattern.
const PHP_GLOBALS: [&str; 9] =
    ["GLOBALS", "_GET", "_POST", "_SERVER", "_SESSION", "_COOKIE", "_FILES", "_ENV", "_REQUEST"];

pub fn may_match(rewrite: &Rewrite, text: &Text) -> bool {
    let is_there = |word: &str| word.is_empty() || words::whole(text.as_str(), word).next().is_some();
    pieces(&rewrite.pattern).iter().all(|piece| match piece {
        Piece::Code(code) => code.split(|each| !is_word(each)).all(is_there),
        _ => true,
    })
}

/// Also gives the scopes that have no match.
pub fn find(
    rewrite: &Rewrite,
    source: &Source,
    scopes: &[Range<usize>],
) -> Result<(Found, Vec<Range<usize>>), Problem> {
    check(rewrite, &pieces(&rewrite.pattern), &pieces(&rewrite.template))?;
    if source.parts().is_empty() {
        let is_everywhere = matches!(scopes, [only] if only.len() == source.text().len());
        let quick = is_everywhere.then(|| excerpt::find(rewrite, source)).flatten();
        Ok(quick.map_or_else(|| in_whole(rewrite, source, scopes), Ok)?.finish(rewrite, source.text(), scopes))
    } else {
        parts::find(rewrite, source, scopes)
    }
}

/// Which code a rewrite may change.
type Filter<'a> = &'a dyn Fn(&Range<usize>) -> bool;

/// What one program has.
struct Rewritten {
    matches: Vec<Match>,
    /// Those within another too.
    sites: Vec<Range<usize>>,
    /// Where code starts like the pattern, and did not match.
    unmatched: Vec<usize>,
}

impl Rewritten {
    fn finish(self, rewrite: &Rewrite, text: &Text, scopes: &[Range<usize>]) -> (Found, Vec<Range<usize>>) {
        let missed = scopes.iter().filter(|scope| !self.sites.iter().any(|site| holds(scope, site))).cloned().collect();
        let notes = unmatched_note(rewrite, text, self.unmatched).into_iter().collect();
        (Found { matches: self.matches, count: self.sites.len(), notes }, missed)
    }
}

fn holds(scope: &Range<usize>, site: &Range<usize>) -> bool {
    scope.start <= site.start && site.end <= scope.end
}

fn in_whole(rewrite: &Rewrite, source: &Source, scopes: &[Range<usize>]) -> Result<Rewritten, Problem> {
    let is_wanted = |site: &Range<usize>| scopes.iter().any(|scope| holds(scope, site));
    let mut found = in_tree(rewrite, [source; 2], &is_wanted)?;
    if macros::may_have(source) {
        macros::add(&mut found, rewrite, source, &is_wanted);
    }
    Ok(found)
}

/// The matches are looked for in `searched`, which is `source` or has its code at the same offsets.
fn in_tree(rewrite: &Rewrite, [source, searched]: [&Source; 2], is_wanted: Filter) -> Result<Rewritten, Problem> {
    let (text, pattern, template) = (source.text(), pieces(&rewrite.pattern), pieces(&rewrite.template));
    let mut budget = Budget::new(text);
    let mut sites = search::sites(searched, &pattern, &mut budget)?;
    sites.retain(|site| is_wanted(&site.range));

    let mut fill = |bracketed: &[usize]| {
        let mut filled = fill::all(source, &sites, &template, bracketed, &mut budget)?;
        filled.iter_mut().for_each(|each| end_statement_above(source, each));
        Ok::<_, Problem>(filled)
    };
    let mut filled = fill(&[])?;
    let mut bracketed = Vec::new();
    for round in 1..=MOST_ROUNDS {
        let split = split_operands(source, &filled, round == MOST_ROUNDS);
        if split.is_empty() {
            break;
        }
        bracketed.extend(split);
        bracketed.sort_unstable();
        filled = fill(&bracketed)?;
    }
    let bodies = Vec::from_iter(filled.iter().map(|each| statements::is_body(source, &each.change.range)));
    let mut matches = Vec::from_iter(filled.into_iter().map(|each| Match {
        flaw: match each.change.text.is_empty() && statements::is_last_operand(searched, &each.change.range) {
            true => Some(Flaw::LeavesGap),
            false => each.loses_comment.then_some(Flaw::LosesComment),
        },
        change: if each.change.text.is_empty() { with_its_lines(text, each.change) } else { each.change },
    }));
    if bodies.contains(&true) {
        let (after, ranges) = applied(source, matches.iter().map(|each| &each.change));
        for ((each, is_body), range) in matches.iter_mut().zip(bodies).zip(ranges) {
            if is_body && !statements::is_one_statement(&after, &range) {
                each.flaw = Some(Flaw::NeedsBraces);
            }
        }
    }
    let unmatched = unmatched(source, &pattern, &sites, is_wanted).unwrap_or_default();
    Ok(Rewritten { matches, sites: sites.into_iter().map(|site| site.range).collect(), unmatched })
}

/// In code with no semicolons, a line that starts with a bracket gets one first, as formatters give it.
fn end_statement_above(source: &Source, fill::Filled { change, operands, .. }: &mut fill::Filled) {
    if change.text.starts_with(['(', '[', '`']) && statements::follows_open_statement(source, &change.range) {
        change.text.insert(0, ';');
        operands.iter_mut().for_each(|(_, range)| *range = range.start + 1..range.end + 1);
    }
}

fn check(rewrite: &Rewrite, pattern: &[Piece], template: &[Piece]) -> Result<(), String> {
    if rewrite.pattern.len() > limits::REWRITE_BYTES {
        return Err(format!("a pattern has at most {} bytes", limits::REWRITE_BYTES));
    }
    if pattern.iter().all(|piece| !matches!(piece, Piece::Code(code) if !code.trim().is_empty())) {
        return Err("the pattern needs some code beside its variables".to_owned());
    }
    let is_captured = |name: &str| {
        search::captures(name)
            && pattern.iter().any(|own| matches!(own, Piece::Variable { name: own, .. } if *own == name))
    };
    match template.iter().find(|piece| matches!(piece, Piece::Variable { name, .. } if !is_captured(name))) {
        Some(Piece::Variable { name, many }) => Err(format!(
            "the template has `{}{name}`, which the pattern does not capture; name it there, as in $X or $$$X",
            if *many { "$$$" } else { "$" }
        )),
        _ => Ok(()),
    }
}

/// The source after sorted `changes`, and where the text of each is in it.
fn applied<'a>(source: &Source, changes: impl Iterator<Item = &'a Replacement> + Clone) -> (Source, Vec<Range<usize>>) {
    let (mut old_end, mut new_end) = (0, 0);
    let ranges = changes.clone().map(|change| {
        let start = new_end + change.range.start - old_end;
        (old_end, new_end) = (change.range.end, start + change.text.len());
        start..new_end
    });
    (source.edited(&Edit::from_sorted(changes.cloned().collect())), ranges.collect())
}

/// The ids of the operands that need brackets. Unless `all` are wanted, one waits for those within it, which may be
/// enough: `1 + (a + b).n` needs no more.
fn split_operands(source: &Source, filled: &[fill::Filled], all: bool) -> Vec<usize> {
    if filled.iter().all(|each| each.operands.is_empty()) {
        return Vec::new();
    }
    let (after, ranges) = applied(source, filled.iter().map(|each| &each.change));
    let after = if macros::may_have(&after) { macros::as_code(&after) } else { after };
    let mut split: Vec<usize> = Vec::new();
    for (each, Range { start, .. }) in filled.iter().zip(ranges) {
        // An operand comes after those within it, and they have higher ids.
        for (id, range) in &each.operands {
            let waits = !all && split.last().is_some_and(|inner| inner > id);
            split.extend(
                (!waits && operands::is_split(&after, &(start + range.start..start + range.end))).then_some(*id),
            );
        }
    }
    split
}

/// A statement that goes takes its semicolon and its line with it.
fn with_its_lines(text: &Text, change: Replacement) -> Replacement {
    let lines = text.span(text.lines_of(&change.range));
    let is_alone = text[lines.start..change.range.start].trim().is_empty()
        && matches!(text[change.range.end..lines.end].trim(), "" | ";");
    if is_alone { Replacement::new(lines, "") } else { change }
}

/// What a pattern has before its first `(`.
fn callee<'a>(pattern: &[Piece<'a>]) -> Option<&'a str> {
    pattern.iter().find_map(|piece| match piece {
        Piece::Code(code) => code.find('(').map(|at| &code[..at]),
        _ => None,
    })
}

/// The code that starts like the pattern and did not match: a call with other arguments, or one in a macro.
fn unmatched(source: &Source, pattern: &[Piece], sites: &[Site], is_wanted: Filter) -> Option<Vec<usize>> {
    let (text, root, start) = (source.text(), source.tree()?.root_node(), callee(pattern)?);
    let name = start.split(|each| !is_word(each)).find(|word| !word.is_empty())?;
    let name_at = start.find(name)?;
    let mut matched: Vec<usize> = sites.iter().flat_map(|site| site.code.iter().copied()).collect();
    matched.sort_unstable();
    let is_left = |at: &usize| {
        let word = at + name_at..at + name_at + name.len();
        let leaf = root.descendant_for_byte_range(word.start, word.end).filter(|leaf| leaf.byte_range() == word);
        let is_defined = leaf.and_then(|leaf| leaf.parent()).is_some_and(|parent| {
            parent.child_by_field_name("name") == leaf && parent.child_by_field_name("parameters").is_some()
        });
        let is_call = ["(", "?.(", "<", "::<"].iter().any(|mark| text.as_str()[at + start.len()..].starts_with(mark));
        leaf.is_some()
            && is_call
            && !is_defined
            && matched.binary_search(&word.start).is_err()
            && is_wanted(&(*at..at + 1))
    };
    Some(text.as_str().match_indices(start).map(|(at, _)| at).filter(is_left).collect())
}

fn unmatched_note(rewrite: &Rewrite, text: &Text, offsets: Vec<usize>) -> Option<String> {
    let start = words::glimpse(callee(&pieces(&rewrite.pattern))?, 40);
    Some(format!("`{start}(` did not match at old line {}", listed(text, offsets)?))
}

/// The lines of some offsets, for a note.
fn listed(text: &Text, mut offsets: Vec<usize>) -> Option<String> {
    offsets.sort_unstable();
    let lines = Lines::union(offsets.into_iter().map(|at| Lines::one(text.line_of(at))));
    let listed: Vec<String> = lines.iter().take(MOST_LISTED).map(Lines::to_string).collect();
    (!lines.is_empty()).then(|| listed.join(",") + if lines.len() > MOST_LISTED { ",…" } else { "" })
}
