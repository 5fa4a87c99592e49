//! The one line that stands for a definition in an outline.

use std::ops::Range;

use super::Found;
use super::trivia::Trivia;
use crate::syntax::SymbolKind;
use crate::syntax::ranges::between;

/// In bytes. A longer signature is cut between words.
const MAX_LENGTH: usize = 64;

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
    let mut line = one_line(words);
    if found.kind != SymbolKind::Heading {
        line.truncate(without_opener(&line).len());
    }
    if found.marks.signature_end.is_some() && line.contains("(\"") | line.contains("('") {
        line.push(')');
    }
    if line.len() > MAX_LENGTH {
        let limit = line.floor_char_boundary(MAX_LENGTH);
        let between_words = line[..limit].rfind([' ', '(']).filter(|&at| at > MAX_LENGTH / 2);
        line.truncate(between_words.map_or(limit, |at| at + 1));
        line.push('…');
    }
    if name_range.start >= head.end || (found.kind != SymbolKind::Heading && !line.contains(name)) {
        line = format!("{line} {name}");
    }
    line
}

/// Joins words as a formatter would have on one line, stopping soon after [`MAX_LENGTH`].
fn one_line<'a>(words: impl Iterator<Item = &'a str>) -> String {
    let mut line = String::new();
    for word in words {
        if line.len() > MAX_LENGTH + 4 {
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

fn without_opener(line: &str) -> &str {
    let line = line.trim_end_matches(['{', '[', '(', ';', ',', ' ']);
    line.strip_suffix(":=").or(line.strip_suffix([':', '='])).unwrap_or(line).trim_end()
}
