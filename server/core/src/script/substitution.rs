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
        let (change, rest) = one(text, true).or_else(|| one(text, false))?;
        changes.push(change);
        if rest.is_empty() {
            return Some(changes);
        }
        text = rest.strip_prefix([' ', ';'])?.trim_start_matches(' ');
    }
}

/// The flag `r` comes last but decides what a backslash means, so each reading is tried.
fn one(text: &str, is_regex: bool) -> Option<(Substitution, &str)> {
    let delimiter = delimiter(text)?;
    let (old, rest) = until_delimiter(&text[1 + delimiter.len_utf8()..], delimiter, is_regex)?;
    let (new, rest) = until_delimiter(rest, delimiter, is_regex)?;
    let (flags, rest) = rest.split_at(rest.len() - rest.trim_start_matches(['g', 'w', 'r']).len());
    let repeats_a_flag = flags.chars().any(|flag| flags.matches(flag).count() > 1);
    if flags.contains('r') != is_regex || repeats_a_flag {
        return None;
    }
    let plain = |text: &str| match text.contains('\\') {
        true => text.replace(&format!("\\{delimiter}"), delimiter.encode_utf8(&mut [0; 4])),
        false => text.to_owned(),
    };
    let change = Substitution {
        // To a regular expression, an escaped delimiter such as `\|` is that character already.
        old: if is_regex && delimiter.is_ascii() { old.to_owned() } else { plain(old) },
        new: plain(new),
        reach: if flags.contains('g') { Reach::All } else { Reach::OnceALine },
        whole_words: flags.contains('w'),
        is_regex,
    };
    Some((change, rest))
}

/// The text up to the first delimiter that no backslash escapes, and what follows it.
fn until_delimiter(text: &str, delimiter: char, is_regex: bool) -> Option<(&str, &str)> {
    let mut characters = text.char_indices().peekable();
    loop {
        match characters.next()? {
            (_, '\\') => _ = characters.next_if(|&(_, next)| is_regex || next == delimiter),
            (at, end) if end == delimiter => return Some((&text[..at], &text[at + end.len_utf8()..])),
            _ => {}
        }
    }
}
