//! Matches brackets with no grammar, so that macros and new syntax make no difference.

use std::cmp::Ordering;
use std::collections::HashSet;
use std::ops::Range;

use crate::syntax::SyntaxError;
use crate::syntax::backends::tree_sitter::rules::Rules;
use crate::text::{Text, indentation};

/// Which side of each `#if … #else` is read. Both sides may open the same block, so they can't be read together.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Branch {
    First,
    Last,
    /// The one that holds this offset, and elsewhere the last.
    Holding(usize),
}

/// What a word closes, if it is a closer.
fn closed_by(word: &str) -> Option<&'static [&'static str]> {
    Some(match word {
        ")" => &["("],
        "]" => &["["],
        "}" => &["{"],
        "fi" => &["if"],
        "esac" => &["case"],
        "done" => &["for", "while", "until", "select"],
        "endif" => &["ifeq", "ifneq", "ifdef", "ifndef"],
        "endef" => &["define"],
        _ => return None,
    })
}

/// The first bracket with no partner. `None` too if the language has no pattern for its comments and literals.
pub fn first_unmatched(text: &Text, rules: &Rules, branch: Branch) -> Option<SyntaxError> {
    rules.in_every_dialect(text.as_str(), |code| first_in(text, code, rules, branch))
}

/// Whether one pass over the comments and literals shows that no branch has such a bracket.
pub fn all_match(text: &Text, rules: &Rules, branches: &[Branch]) -> bool {
    rules.code(text.as_str()).is_none_or(|code| branches.iter().all(|&it| first_in(text, &code, rules, it).is_none()))
}

fn first_in(text: &Text, code: &[Range<usize>], rules: &Rules, branch: Branch) -> Option<SyntaxError> {
    let mut open: Vec<Range<usize>> = Vec::new();
    // After a lost or doubled bracket the rest pair up wrongly. The first pair that is indented differently shows where.
    let mut misindented: Option<SyntaxError> = None;
    let brackets = match brackets(text.as_str(), code, rules, branch) {
        Ok(brackets) => brackets,
        Err(error) => return Some(error),
    };
    for bracket in brackets {
        let (closer, last) = (&text[bracket.clone()], open.last().map(|opener| &text[opener.clone()]));
        // The body of Make's `define` is only text.
        if last == Some("define") && !matches!(closer, "define" | "endef") {
            continue;
        }
        if matches!(closer, "\"" | "'") {
            return Some(unclosed(text, bracket));
        }
        let Some(openers) = closed_by(closer) else {
            open.push(bracket);
            continue;
        };
        match open.pop() {
            Some(opener) if openers.contains(&&text[opener.clone()]) => {
                misindented = misindented.or_else(|| misindented_pair(text, opener, bracket));
            }
            Some(opener)
                if !matches!(closer, ")" | "]") || text.line_of(opener.start) == text.line_of(bracket.start) =>
            {
                return Some(blame(text, opener, bracket, misindented));
            }
            _ => return misindented.or_else(|| Some(unopened(text, bracket))),
        }
    }
    let opener = open.pop()?;
    misindented.or_else(|| Some(unclosed(text, opener)))
}

/// For a closer that meets another kind of opener: one deeper than the opener's line is a stray.
fn blame(text: &Text, opener: Range<usize>, closer: Range<usize>, misindented: Option<SyntaxError>) -> SyntaxError {
    let recent = misindented.filter(|misindented| misindented.offset > opener.start);
    recent.or_else(|| misindented_pair(text, opener.clone(), closer)).unwrap_or_else(|| unclosed(text, opener))
}

fn unclosed(text: &Text, opener: Range<usize>) -> SyntaxError {
    SyntaxError::new(opener.start, format!("`{}` is never closed", &text[opener]))
}

fn unopened(text: &Text, closer: Range<usize>) -> SyntaxError {
    SyntaxError::new(closer.start, format!("`{}` has nothing to close", &text[closer]))
}

/// Blames one of a pair round a block, if the closer starts a line that is not indented as the opener's is.
///
/// ```text
/// f() {
///     if (a) {     is never closed, since the next `}` is further left
///         b();
/// }
/// ```
fn misindented_pair(text: &Text, opener: Range<usize>, closer: Range<usize>) -> Option<SyntaxError> {
    if matches!(&text[closer.clone()], ")" | "]")
        || !text[0..closer.start].trim_end_matches([' ', '\t']).ends_with('\n')
    {
        return None;
    }
    let (first, last) = (text.line_of(opener.start), text.line_of(closer.start));
    let margin = |line| indentation(text.line(line)).len();
    // A head that runs over several lines ends deeper than it starts, and no shallower than the body.
    let body = (first + 1..=last).find(|&line| !text.is_blank(line))?;
    match margin(first).cmp(&margin(last)) {
        Ordering::Less => Some(unopened(text, closer)),
        Ordering::Greater if margin(body) > margin(first) => Some(unclosed(text, opener)),
        _ => None,
    }
}

/// An `#if` that has not met its `#endif`.
struct Condition<'a> {
    /// How many brackets came before it.
    start: usize,
    /// Where its `#` is.
    offset: usize,
    /// How many to keep at the `#endif`, if the branch being read is not the one wanted.
    keep: Option<usize>,
    /// The branch being read is under `#if 0`, and need not be code at all.
    disabled: bool,
    test: &'a str,
    has_else: bool,
}

/// Where the brackets are, outside comments, literals and the branches that are not read.
fn brackets(
    text: &str,
    code: &[Range<usize>],
    rules: &Rules,
    branch: Branch,
) -> Result<Vec<Range<usize>>, SyntaxError> {
    let (mut found, mut conditions) = (Vec::new(), Vec::<Condition>::new());
    let (mut inert_start, mut false_tests) = (0, HashSet::new());
    for code in code {
        let inert = text.get(inert_start..code.start).unwrap_or_default();
        let directive = inert.trim_start().strip_prefix('#').filter(|_| rules.language.preprocessed);
        let directive = directive.unwrap_or_default().trim_start();
        let offset = code.start - inert.trim_start().len();
        if directive.starts_with("if") {
            let disabled = directive.split_whitespace().nth(1) == Some("0");
            conditions.push(Condition {
                start: found.len(),
                offset,
                keep: disabled.then_some(found.len()),
                disabled,
                test: directive.trim_end(),
                has_else: false,
            });
        } else if directive.starts_with("endif") {
            let condition =
                conditions.pop().ok_or_else(|| SyntaxError::new(offset, "`#endif` has nothing to close"))?;
            // A test that was taken as false to read its `#else` is false here too.
            let skipped = branch != Branch::First && !condition.has_else && false_tests.contains(condition.test);
            found.truncate(if skipped { condition.start } else { condition.keep.unwrap_or(found.len()) });
        } else if let Some(condition) = conditions.last_mut().filter(|_| directive.starts_with("el")) {
            condition.has_else = true;
            false_tests.insert(condition.test);
            let is_later = match branch {
                Branch::Holding(at) => !(condition.offset..=offset).contains(&at),
                branch => branch == Branch::Last,
            };
            if std::mem::take(&mut condition.disabled) || is_later {
                found.truncate(condition.start);
                condition.keep = None;
            } else {
                condition.keep.get_or_insert(found.len());
            }
        }
        inert_start = code.end;
        rules.find_brackets(text, code.clone(), &mut found);
    }
    conditions.pop().map_or(Ok(found), |open| Err(SyntaxError::new(open.offset, "`#if` is never closed")))
}
