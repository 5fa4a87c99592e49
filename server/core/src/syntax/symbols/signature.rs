//! The one line that stands for a definition in an outline.

use std::ops::Range;

use super::Found;
use super::trivia::Trivia;
use crate::syntax::SymbolKind;
use crate::syntax::ranges::between;
use crate::words::is_word;

/// In bytes. A longer signature is cut between words.
const MAX_LENGTH: usize = 64;
/// A function keeps its parameters. Past the first length they lose their types and defaults, and past the second it is cut.
const MAX_TYPED_LENGTH: usize = 80;
const MAX_FUNCTION_LENGTH: usize = 400;

pub fn of(found: &Found, head: Range<usize>, text: &str, trivia: &Trivia) -> String {
    let name = found.path.last().map_or("", String::as_str);
    let Some(name_range) = &found.name else {
        // An index says little, so the element's first line of content comes with it.
        let start = text[found.item.clone()].trim_start_matches(['{', '[', '-', ' ', '\t', '\n']);
        let start = &start[..start.floor_char_boundary(MAX_LENGTH / 2)];
        return format!("{name} {}", start.lines().next().unwrap_or_default().trim_end_matches([',', ' ']));
    };
    if found.kind == SymbolKind::Key && text[head.clone()].starts_with('"') {
        return name.to_owned();
    }
    let kept = between(head.clone(), found.marks.omitted.iter().filter(|part| part.end <= head.end).cloned());
    let words = kept.flat_map(|part| trivia.uncommented(part)).flat_map(|code| text[code].split_ascii_whitespace());
    let is_function =
        matches!(found.kind, SymbolKind::Function | SymbolKind::Method) && found.marks.signature_end.is_none();
    let mut line = one_line(words, if is_function { 8 * MAX_FUNCTION_LENGTH } else { MAX_LENGTH });
    if found.kind != SymbolKind::Heading {
        line.truncate(without_opener(&line).len());
    }
    if found.marks.signature_end.is_some() && line.contains("(\"") | line.contains("('") {
        line.push(')');
    }
    if is_function && line.len() > MAX_TYPED_LENGTH {
        line = with_bare_parameters(&line, line.find(name).unwrap_or(0));
    }
    let longest = if is_function { MAX_FUNCTION_LENGTH } else { MAX_LENGTH };
    if line.len() > longest {
        let limit = line.floor_char_boundary(longest);
        let between_words = line[..limit].rfind([' ', '(']).filter(|&at| at > MAX_LENGTH / 2);
        line.truncate(between_words.map_or(limit, |at| at + 1));
        line.push('…');
    }
    if name_range.start >= head.end || (found.kind != SymbolKind::Heading && !line.contains(name)) {
        line = format!("{line} {name}");
    }
    line
}

/// Joins words as a formatter would have on one line, stopping soon after `length` bytes.
fn one_line<'a>(words: impl Iterator<Item = &'a str>, length: usize) -> String {
    let mut line = String::with_capacity(MAX_LENGTH);
    for word in words {
        if line.len() > length + 4 {
            break;
        }
        if word.starts_with([')', ']']) || (word.starts_with('>') && line.ends_with(',')) {
            line.truncate(line.trim_end_matches(',').len());
        } else if !line.is_empty()
            && !line.ends_with(['(', '['])
            && (!line.ends_with('<') || line.ends_with(" <") || line.ends_with("<<"))
        {
            line.push(' ');
        }
        line.push_str(&word[..word.floor_char_boundary(2 * MAX_LENGTH)]);
    }
    line
}

/// Drops what follows a `:` or `=` in each parameter of the first list after the byte `name`.
///
/// ```text
/// def wrap(text: str, width: int = 78) -> str
/// def wrap(text, width) -> str
/// ```
fn with_bare_parameters(line: &str, name: usize) -> String {
    let Some(start) = line[name..].find('(').map(|at| name + at + 1) else { return line.to_owned() };
    let (mut bare, mut closers, mut is_dropping) = (line[..start].to_owned(), Vec::new(), false);
    for (at, each) in line.char_indices().skip_while(|(at, _)| *at < start) {
        let (before, after) = (&line[..at], &line[at + each.len_utf8()..]);
        match (each, closers.last().copied()) {
            ('>', _) if before.ends_with(['-', '=']) => {}
            (_, Some(closer)) if each == closer && !before.ends_with('\\') => _ = closers.pop(),
            (_, Some('"' | '\'')) => {}
            ('(', _) => closers.push(')'),
            ('[', _) => closers.push(']'),
            ('{', _) => closers.push('}'),
            ('<', _) if before.ends_with(is_word) => closers.push('>'),
            // A Rust lifetime opens no string.
            ('"' | '\'', _) if each == '"' || before.trim_end().ends_with('=') => closers.push(each),
            (')', None) => return bare + &line[at..],
            (',', None) => is_dropping = false,
            (':' | '=', None) if !before.ends_with(':') && !after.starts_with(':') => {
                bare.truncate(bare.trim_end().len());
                is_dropping = true;
            }
            _ => {}
        }
        if !is_dropping {
            bare.push(each);
        }
    }
    line.to_owned()
}

fn without_opener(line: &str) -> &str {
    let line = line.trim_end_matches(['{', '[', '(', ';', ',', ' ']);
    line.strip_suffix(":=").or(line.strip_suffix([':', '='])).unwrap_or(line).trim_end()
}
