//! Why a substitution found nothing, when something almost matches.

use std::ops::Range;

use super::quoted;
use crate::encoding;
use crate::place::Problem;
use crate::script::Substitution;
use crate::text::{Lines, Text};
use crate::words::is_word;

/// A place this short is shown whole.
const SHORT_PLACE: usize = 6;
const MOST_SHOWN: usize = 3;

/// `scopes` are the places that lack `old`.
pub fn explain(text: &Text, scopes: &[Range<usize>], change: &Substitution) -> Problem {
    let old = change.old.as_str();
    let (first, named, mut show) = described(text, scopes);
    let missing = format!("{} {} {named}", quoted(old), if change.is_regex { "has no match in" } else { "is not in" });
    let Some(first) = first else { return missing.into() };
    if change.is_regex {
        show.extend(lines_with_longest_word(text, first, old));
        return Problem::showing(missing, show);
    }
    if let Some(at) = text[scopes[0].clone()].find(old).filter(|_| change.whole_words) {
        show.push(Lines::one(text.line_of(scopes[0].start + at)));
        return Problem::showing(missing + " as a whole word", show);
    }
    let wanted = folded(old);
    let almost = first.numbers().find_map(|number| Some((number, difference(text.line(number), old, &wanted)?)));
    let hint = if let Some((number, difference)) = almost {
        show.push(Lines::one(number));
        format!(": line {number} has {difference}")
    } else if let Some(nearest) = nearest_match(text, first, old) {
        show.push(Lines::one(nearest));
        format!(", but it is in line {nearest}")
    } else if !old.is_ascii() && text.as_str().contains(encoding::is_stand_in) {
        "; the file is not UTF-8, so name its encoding with --encoding".to_owned()
    } else if old.contains("\\n") {
        "; `s` is literal and works within one line, unless it has the flag r".to_owned()
    } else if old.contains('\\') || old.contains(".*") || old.starts_with('^') || old.ends_with('$') {
        "; `s` is literal text, and needs no escapes; the flag r makes it a regular expression".to_owned()
    } else {
        show.extend(lines_with_longest_word(text, first, old));
        String::new()
    };
    Problem::showing(missing + &hint, show)
}

/// The same for the pattern of a `rewrite`.
pub fn explain_code(text: &Text, scopes: &[Range<usize>], pattern: &str) -> Problem {
    let (first, named, mut show) = described(text, scopes);
    show.extend(first.into_iter().flat_map(|first| lines_with_longest_word(text, first, pattern)));
    Problem::showing(
        format!("no code in {named} matches {}; $X is one node, and $$$X any number", quoted(pattern)),
        show,
    )
}

/// The first scope's lines, what to call the scopes, and those that are short enough to show.
fn described(text: &Text, scopes: &[Range<usize>]) -> (Option<Lines>, String, Vec<Lines>) {
    let places: Vec<Lines> =
        scopes.iter().filter(|scope| !scope.is_empty()).map(|scope| text.lines_of(scope)).collect();
    let spelled = places.iter().take(SHORT_PLACE).map(Lines::to_string).collect::<Vec<_>>().join(",");
    let whole_file = scopes.first() == Some(&(0..text.len()));
    let short = places.iter().copied().filter(|lines| lines.count() <= SHORT_PLACE).take(SHORT_PLACE).collect();
    (places.first().copied(), if whole_file { "the file".to_owned() } else { format!("line {spelled}") }, short)
}

fn nearest_match(text: &Text, place: Lines, old: &str) -> Option<usize> {
    let start = text.line_start(place.first);
    let above = text.as_str()[..start].rfind(old);
    let below = text.as_str()[start..].find(old).map(|at| start + at);
    above.into_iter().chain(below).map(|at| text.line_of(at)).min_by_key(|number| number.abs_diff(place.first))
}

fn lines_with_longest_word(text: &Text, place: Lines, old: &str) -> Vec<Lines> {
    let words = old.split(|each| !is_word(each));
    let Some(word) = words.filter(|word| word.len() > 3 && text.as_str().contains(word)).max_by_key(|word| word.len())
    else {
        return Vec::new();
    };
    place.numbers().filter(|&number| text.line(number).contains(word)).take(MOST_SHOWN).map(Lines::one).collect()
}

/// The first thing that keeps `line` from holding `old`, if they differ only in look-alikes, spacing or case.
///
/// ```text
/// say(“hi”)    s/say("hi")/…/    has a curly quote where a straight one was sent
/// ```
fn difference(line: &str, old: &str, wanted: &str) -> Option<String> {
    let at = folded(line).find(wanted).filter(|_| !wanted.is_empty())?;
    let mut folded_length = 0;
    let (start, _) = line.char_indices().find(|&(_, each)| {
        folded_length += fold(each).map_or(0, char::len_utf8);
        folded_length > at
    })?;
    let unspaced = old.trim_start_matches(|each| fold(each).is_none());
    let leading = old.strip_suffix(unspaced).unwrap_or("");
    let (has, sent) = (line[start..].chars().zip(unspaced.chars()).find(|(has, sent)| has != sent))
        .or_else(|| line[..start].chars().rev().zip(leading.chars().rev()).find(|(has, sent)| has != sent))
        .map_or((None, None), |(has, sent)| (Some(has), Some(sent)));
    Some(match (has, sent) {
        (Some(has), Some(sent)) if is_unusual(has) || is_unusual(sent) => {
            format!("{} where you sent {}", name(has), name(sent))
        }
        (Some(has), Some(sent)) if fold(has).is_some() && fold(has) == fold(sent) => {
            format!("`{has}` where you sent `{sent}`")
        }
        _ => "it with other spacing".to_owned(),
    })
}

fn folded(text: &str) -> String {
    text.chars().filter_map(fold).collect()
}

/// What a character is easily taken for; `None` for one that is easily missed.
fn fold(character: char) -> Option<char> {
    match character {
        '‘' | '’' | '‚' | '′' | '“' | '”' | '„' | '″' | '"' => Some('\''),
        '‐'..='―' | '−' => Some('-'),
        '\u{200B}'..='\u{200F}' | '\u{2060}' | '\u{FEFF}' | '\u{AD}' => None,
        _ if character.is_whitespace() => None,
        _ => character.to_lowercase().next(),
    }
}

fn is_unusual(character: char) -> bool {
    character == '\t' || (!character.is_ascii() && !character.is_alphabetic())
}

fn name(character: char) -> String {
    let kind = match character {
        '\t' => return "a tab".to_owned(),
        ' ' => return "a space".to_owned(),
        '\'' | '"' => return format!("a straight quote {character}"),
        _ if character.is_ascii() => return format!("`{character}`"),
        '\u{A0}' | '\u{202F}' => "a no-break space".to_owned(),
        _ if character.is_whitespace() => "an unusual space".to_owned(),
        _ => match fold(character) {
            None => "an invisible character".to_owned(),
            Some('\'') => format!("a curly quote {character}"),
            Some('-') => format!("a dash {character}"),
            Some(_) => format!("`{character}`"),
        },
    };
    format!("{kind} (U+{:04X})", u32::from(character))
}
