//! The `s/old/new/` that ends a directive, or several of them.

use super::{Reach, Substitution};

/// Places are few words, and trying every word of a long line would take quadratic time.
const MOST_TRIES: usize = 8;

/// The text before the substitutions that end `line`, and those.
pub fn split(line: &str) -> Option<(&str, Vec<Substitution>)> {
    let starts = line.match_indices(" s").map(|(at, _)| at).filter(|&at| delimiter(&line[at + 1..]).is_some());
    // An earlier `s/` that did not parse is a malformed substitution, not a place.
    let mut tries = starts.take(MOST_TRIES).take_while(|&at| !line[..at].contains(" s/"));
    tries.find_map(|at| Some((&line[..at], chain(&line[at + 1..])?)))
}

fn delimiter(text: &str) -> Option<char> {
    text.strip_prefix('s')?
        .chars()
        .next()
        .filter(|each| !each.is_alphanumeric() && !each.is_whitespace() && *each != '\\')
}

/// All of `text` as substitutions, with spaces or sed's semicolons between them.
fn chain(mut text: &str) -> Option<Vec<Substitution>> {
    let mut changes = Vec::new();
    loop {
        let delimiter = delimiter(text)?;
        let (old, rest) = until_delimiter(&text[1 + delimiter.len_utf8()..], delimiter)?;
        let (new, rest) = until_delimiter(rest, delimiter)?;
        let (reach, rest) = rest.strip_prefix('g').map_or((Reach::OnceALine, rest), |rest| (Reach::All, rest));
        changes.push(Substitution { old, new, reach });
        if rest.is_empty() {
            return Some(changes);
        }
        text = rest.strip_prefix([' ', ';'])?.trim_start_matches(' ');
    }
}

fn until_delimiter(text: &str, delimiter: char) -> Option<(String, &str)> {
    let mut taken = String::new();
    let mut characters = text.chars();
    loop {
        match characters.next()? {
            '\\' if characters.as_str().starts_with(delimiter) => taken.extend(characters.next()),
            end if end == delimiter => return Some((taken, characters.as_str())),
            other => taken.push(other),
        }
    }
}
