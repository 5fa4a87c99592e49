//! Matches brackets with no grammar, so that macros and new syntax make no difference.

use crate::syntax::SyntaxError;
use crate::syntax::rules::Rules;
use crate::text::{Text, indentation};

/// Which side of each `#if … #else` is read. Both sides may open the same block, so they can't be read together.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Branch {
    First,
    Last,
}

/// The first bracket with no partner. `None` too if the language has no pattern for its comments and literals.
pub fn first_unmatched(text: &Text, rules: &Rules, branch: Branch) -> Option<SyntaxError> {
    let bytes = text.as_str().as_bytes();
    let mut open: Vec<usize> = Vec::new();
    // After a lost or doubled bracket the rest pair up wrongly. The first pair that is out of line shows where.
    let mut askew: Option<SyntaxError> = None;
    for at in brackets(text.as_str(), rules, branch)? {
        let expected = match bytes[at] {
            b')' => b'(',
            b']' => b'[',
            b'}' => b'{',
            _ => {
                open.push(at);
                continue;
            }
        };
        match open.pop() {
            Some(opener) if bytes[opener] == expected => askew = askew.or_else(|| out_of_line(text, opener, at)),
            Some(opener) if text.line_of(opener) == text.line_of(at) || bytes[at] == b'}' && bytes[opener] != b'{' => {
                return Some(unclosed(text, opener));
            }
            _ => return askew.or_else(|| Some(unopened(text, at))),
        }
    }
    let opener = open.pop()?;
    askew.or_else(|| Some(unclosed(text, opener)))
}

fn unclosed(text: &Text, at: usize) -> SyntaxError {
    SyntaxError::new(at, format!("`{}` is never closed", &text[at..at + 1]))
}

fn unopened(text: &Text, at: usize) -> SyntaxError {
    SyntaxError::new(at, format!("`{}` has nothing to close", &text[at..at + 1]))
}

/// Blames one of a pair whose lines are indented differently, where both start their statements' lines.
fn out_of_line(text: &Text, opener: usize, closer: usize) -> Option<SyntaxError> {
    let (first, last) = (text.line_of(opener), text.line_of(closer));
    if first == last || text[closer..closer + 1] != *"}" {
        return None;
    }
    let margin = |line| indentation(text.line(line)).len();
    if text.line_start(last) + margin(last) != closer {
        return None;
    }
    // A head that runs over several lines ends deeper than it starts, and no shallower than the body.
    let body = (first + 1..=last).find(|&line| !text.is_blank(line))?;
    match margin(first).cmp(&margin(last)) {
        std::cmp::Ordering::Less => Some(unopened(text, closer)),
        std::cmp::Ordering::Greater if margin(body) > margin(first) => Some(unclosed(text, opener)),
        _ => None,
    }
}

/// An `#if` that has not met its `#endif`.
struct Condition {
    /// How many brackets came before it.
    start: usize,
    /// How many to keep at the `#endif`, if the branch being read is not the one wanted.
    keep: Option<usize>,
    /// The branch being read is under `#if 0`, and need not be code at all.
    disabled: bool,
}

/// Where the brackets are, outside comments, literals and the branches that are not read.
fn brackets(text: &str, rules: &Rules, branch: Branch) -> Option<Vec<usize>> {
    let (mut found, mut conditions) = (Vec::new(), Vec::<Condition>::new());
    let mut inert_start = 0;
    for code in rules.code(text)? {
        let inert = text.get(inert_start..code.start).unwrap_or_default();
        let directive = inert.trim_start().strip_prefix('#').unwrap_or_default().trim_start();
        if directive.starts_with("if") {
            let disabled = directive.split_whitespace().nth(1) == Some("0");
            conditions.push(Condition { start: found.len(), keep: disabled.then_some(found.len()), disabled });
        } else if directive.starts_with("endif") {
            found.truncate(conditions.pop().and_then(|condition| condition.keep).unwrap_or(found.len()));
        } else if let Some(condition) = conditions.last_mut().filter(|_| directive.starts_with("el")) {
            if std::mem::take(&mut condition.disabled) || branch == Branch::Last {
                found.truncate(condition.start);
                condition.keep = None;
            } else {
                condition.keep.get_or_insert(found.len());
            }
        }
        inert_start = code.end;
        found.extend(code.filter(|&at| b"()[]{}".contains(&text.as_bytes()[at])));
    }
    Some(found)
}
