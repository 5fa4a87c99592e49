//! Finds the name in a declaration. Macros are not expanded, so a word in capitals may stand for anything.

use std::ops::Range;

use super::super::tokens::{DIRECTIVE, Tokens, WORD};
use crate::syntax::symbols::has_blank_line;

/// A macro with one of these in its name is about the declaration below it.
const ANNOTATING: [&str; 6] = ["ANNOTAT", "ATTR", "AVAILAB", "DECLSPEC", "DEPRECATED", "NODISCARD"];

const ATTRIBUTES: [&str; 6] = ["__attribute__", "__declspec", "_Alignas", "alignas", "asm", "__asm__"];
/// No more words or lines of macros are read for one name.
const MOST_WORDS: usize = 50;

/// The parts of a declaration.
pub struct Head {
    /// The `struct`, `union` or `enum` that it defines on the way, and the `{` of that.
    pub tag: Option<(usize, usize)>,
    pub name: Option<usize>,
    pub is_function: bool,
    /// The first token after the name and its brackets.
    pub end: usize,
}

/// `None` if the name can't be told from a type or a macro.
pub fn of(tokens: &Tokens, rest: Range<usize>) -> Option<Head> {
    let (mut head, mut at) = (Head { tag: None, name: None, is_function: false, end: rest.end }, rest.start);
    // Whether a word was surely the type, and whether one may have been.
    let (mut has_type, mut may_have_type) = (false, false);
    for _ in 0..MOST_WORDS {
        let (word, is_call) = (tokens.spelling(at), is_call(tokens, at));
        let starts_line = at > rest.start && tokens.gap(at).contains('\n');
        if starts_line && may_start_another(tokens, rest.start..at) {
            return None;
        }
        at = match tokens.kind(at) {
            WORD if is_call && ATTRIBUTES.contains(&word) => tokens.past(at + 1),
            WORD if is_qualifier(word) => at + 1,
            WORD if is_basic_type(word) || is_tag(word) => {
                // An unknown word before it is a macro, unless a `;` is missing.
                (head.name.take().is_none() || !has_type || !starts_line).then_some(())?;
                (has_type, may_have_type) = (true, true);
                let next = at + 1 + usize::from(is_tag(word) && tokens.is_word(at + 1));
                let has_body = is_tag(word) && tokens.kind(next) == b'{';
                head.tag = has_body.then_some((at, next)).or(head.tag);
                if has_body { tokens.past(next) } else { next }
            }
            // A type such as `STACK_OF(A)`.
            WORD if is_call
                && !has_type
                && head.name.is_none_or(|at| is_macro(tokens, at))
                && matches!(tokens.kind(tokens.past(at + 1)), WORD | b'*') =>
            {
                (head.name, may_have_type) = (None, true);
                tokens.past(at + 1)
            }
            WORD => {
                if let Some(last) = head.name.replace(at) {
                    // `int a UNUSED;` and `local a_t B;` look alike, and `int a` may lack its `;`.
                    let is_doubtful = !is_call && (starts_line || is_macro(tokens, at) && !tokens.is_word(at + 1));
                    (is_macro(tokens, last) || !has_type || !is_doubtful).then_some(())?;
                    (has_type, may_have_type) = (has_type || !is_macro(tokens, last), true);
                }
                at + 1
            }
            b'*' => {
                (head.name, has_type, may_have_type) = (None, true, true);
                at + 1
            }
            b'(' if let Some(star) = pointer_in(tokens, at) => {
                let is_name = |&at: &usize| tokens.kind(at) != b'*' && !is_qualifier(tokens.spelling(at));
                head.name = Some((star..tokens.past(at)).find(is_name).filter(|&at| !tokens.is_word(at + 1))?);
                return Some(Head { end: past_suffixes(tokens, at), ..head });
            }
            b'(' if head.name != Some(at - 1) || tokens.kind(at + 1) == b'(' => return None,
            kind => {
                (head.is_function, head.end) = (kind == b'(', past_suffixes(tokens, at));
                // The `f` of `int PREFIX(f)(void)` and of `METHOD(f) {`.
                let is_made = head.is_function && (tokens.kind(at + 3) == b'(' || !may_have_type);
                if is_made && tokens.inside(at).len() == 1 && is_macro(tokens, at - 1) {
                    head.name = Some(at + 1);
                }
                return (may_have_type || tokens.kind(head.end) == b'{').then_some(head);
            }
        };
    }
    None
}

/// Whether the line after `above` may be no part of it. A line of macros may belong to a whole declaration below it, or not.
fn may_start_another(tokens: &Tokens, above: Range<usize>) -> bool {
    let is_name = is_call(tokens, above.end) && !is_macro(tokens, above.end) || tokens.kind(above.end) == b'*';
    let mut words = tokens.outer(above.clone()).filter(|&at| tokens.kind(at) != b'(');
    let is_unknown =
        |at: usize| tokens.spelling(at) != "__attribute__" && (is_macro(tokens, at) || is_call(tokens, at));
    has_blank_line(tokens.gap(above.end)) || !is_name && words.all(is_unknown)
}

/// The `*` of `(*f)`, or of `(WINAPI *f)(void)`.
fn pointer_in(tokens: &Tokens, opener: usize) -> Option<usize> {
    let has_macro = is_macro(tokens, opener + 1) && tokens.kind(tokens.past(opener)) == b'(';
    Some(opener + 1 + usize::from(has_macro)).filter(|&at| tokens.kind(at) == b'*')
}

/// Past parameters and lengths, and then the attributes on that line.
fn past_suffixes(tokens: &Tokens, mut at: usize) -> usize {
    let is_attribute = |at: usize| is_macro(tokens, at) && (tokens.kind(at + 1) != WORD || is_macro(tokens, at + 1));
    while matches!(tokens.kind(at), b'(' | b'[') || is_attribute(at) && !tokens.gap(at).ends_with('\n') {
        at = tokens.past(at);
    }
    at
}

fn is_macro(tokens: &Tokens, at: usize) -> bool {
    let word = tokens.spelling(at);
    tokens.is_word(at) && (word.starts_with("__") || !word.contains(|letter: char| letter.is_ascii_lowercase()))
}

fn is_call(tokens: &Tokens, at: usize) -> bool {
    tokens.is_word(at) && tokens.kind(at + 1) == b'('
}

fn is_qualifier(word: &str) -> bool {
    matches!(word, "static" | "extern" | "const" | "volatile" | "inline" | "typedef" | "register" | "restrict")
}

fn is_basic_type(word: &str) -> bool {
    matches!(word, "void" | "char" | "short" | "int" | "long" | "float" | "double" | "signed" | "unsigned" | "bool")
}

pub fn is_tag(word: &str) -> bool {
    matches!(word, "struct" | "union" | "enum")
}

/// The end of a macro that is no part of the declaration after it.
///
/// ```text
/// EXPORT(f);        IMPLEMENT(A)        but not        STACK_OF(A)
///                   int b;                             f(void) {
/// ```
pub fn past_lone_macro(tokens: &Tokens, at: usize) -> Option<usize> {
    let end_of = |at: usize| if tokens.kind(at + 1) == b'(' { tokens.past(at + 1) } else { at + 1 };
    let is_apart = |end: usize| {
        let gap = tokens.gap(end).trim_start_matches([' ', '\t']);
        matches!(tokens.kind(end), 0 | b'}' | DIRECTIVE) || gap.starts_with('\n') && has_blank_line(gap)
    };
    if tokens.kind(end_of(at)) == b';' && !is_basic_type(tokens.spelling(at)) {
        return Some(end_of(at));
    }
    let is_above_a_whole_one = |at: usize| {
        let next = tokens.spelling(end_of(at));
        is_call(tokens, at)
            && tokens.gap(end_of(at)).contains('\n')
            && (is_qualifier(next) || is_basic_type(next) || is_tag(next))
            && !ANNOTATING.iter().any(|part| tokens.spelling(at).to_ascii_uppercase().contains(part))
    };
    let lines = std::iter::successors(Some(at), |&at| Some(end_of(at)).filter(|&end| tokens.gap(end).contains('\n')));
    lines
        .take_while(|&at| is_macro(tokens, at) || is_call(tokens, at))
        .take(MOST_WORDS)
        .find(|&at| is_apart(end_of(at)) || is_above_a_whole_one(at))
        .map(end_of)
}
