//! The right-hand side of `:s`.

use crate::fault::{Fault, Outcome};
use crate::limits;
use crate::text::chars;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Piece {
    Character(char),
    /// 0 is the whole match.
    Group(usize),
    NextCase(Case),
    RestCase(Option<Case>),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Case {
    Upper,
    Lower,
}

pub struct Replacement(Vec<Piece>);

/// Splits `text` at the first delimiter that has no backslash before it.
pub fn split(text: &str, delimiter: char) -> (&str, Option<&str>) {
    let end = text.match_indices(delimiter).find(|&(at, _)| !chars::is_escaped(text, at));
    end.map_or((text, None), |(at, found)| (&text[..at], Some(&text[at + found.len()..])))
}

/// Puts the previous replacement in the place of each `~`.
pub fn with_previous(text: &str, previous: &str) -> Outcome<String> {
    limits::check_size(text.matches('~').count().saturating_mul(previous.len() * size_of::<Piece>()))?;
    let (mut result, mut rest) = (String::new(), text);
    while let (before, Some(after)) = split(rest, '~') {
        result.extend([before, previous]);
        rest = after;
    }
    Ok(result + rest)
}

impl Replacement {
    /// With `dollars`, `$1` and `${1}` are groups too.
    pub fn new(text: &str, dollars: bool) -> Outcome<Self> {
        if text.starts_with("\\=") {
            return Err(Fault::refused("`\\=` would run an expression").hint("use groups, `\\u`, `\\U` or `g<C-a>`"));
        }
        let group = |digit: u8| Piece::Group(usize::from(digit - b'0'));
        let (mut pieces, mut rest) = (Vec::new(), text.chars());
        while let Some(first) = rest.next() {
            let (piece, more) = match (first, rest.as_str().as_bytes()) {
                ('&', [b'&', ..]) => {
                    return Err(Fault::refused("`&&` would put the match in twice")
                        .hint("write `\\&\\&` for the text, or `\\0\\0` for the match"));
                }
                ('&', _) => (Piece::Group(0), 0),
                ('\r', _) => (Piece::Character('\n'), 0),
                ('$', &[digit @ b'1'..=b'9', ..]) if dollars => (group(digit), 1),
                ('$', &[b'{', digit @ b'1'..=b'9', b'}', ..]) if dollars => (group(digit), 3),
                ('\\', _) => (rest.next().map_or(Piece::Character('\\'), escaped), 0),
                _ => (Piece::Character(first), 0),
            };
            pieces.push(piece);
            rest = rest.as_str()[more..].chars();
        }
        Ok(Self(pieces))
    }

    pub fn highest_group(&self) -> usize {
        self.0.iter().map(|piece| if let Piece::Group(number) = piece { *number } else { 0 }).max().unwrap_or(0)
    }

    pub fn expand(&self, whole: impl Fn() -> String, groups: &[String], into: &mut String) -> Outcome {
        let (mut next, mut rest) = (None, None);
        for &piece in &self.0 {
            let mut push = |character| {
                // A matched line break leaves `\u` and `\l` for the character after it.
                let is_skipped = character == '\n' && matches!(piece, Piece::Group(_));
                into.push(match next.take_if(|_| !is_skipped).or(rest) {
                    Some(Case::Upper) => chars::upper(character),
                    Some(Case::Lower) => chars::lower(character),
                    None => character,
                });
            };
            match piece {
                Piece::Character(character) => push(character),
                Piece::Group(0) => whole().chars().for_each(push),
                Piece::Group(number) => groups.get(number - 1).map_or("", String::as_str).chars().for_each(push),
                Piece::NextCase(case) => next = Some(case),
                Piece::RestCase(case) => (next, rest) = (next.filter(|_| case.is_some()), case),
            }
            limits::check_size(into.len())?;
        }
        Ok(())
    }
}

fn escaped(character: char) -> Piece {
    match character {
        '0'..='9' => Piece::Group(character as usize - '0' as usize),
        'u' => Piece::NextCase(Case::Upper),
        'l' => Piece::NextCase(Case::Lower),
        'U' => Piece::RestCase(Some(Case::Upper)),
        'L' => Piece::RestCase(Some(Case::Lower)),
        'e' | 'E' => Piece::RestCase(None),
        'n' | 'r' => Piece::Character('\n'),
        't' => Piece::Character('\t'),
        _ => Piece::Character(character),
    }
}
