//! One `@@` or `@@@` line.

use super::{Action, FileRef, Piece, Retry, Rewrite, SectionKind, Side, SymbolRename, Version, rewrite, substitution};
use crate::limits;
use crate::place::Place;
use crate::words;

pub const HEREDOC_HINT: &str =
    "for text with lines that start with @@, end the directive with <<END and the text with END";

const MOVE: &str = "write `@@@ move PATH NEWPATH`; a path with spaces needs double quotes";
const RENAME: &str = "write `@@@ rename SYMBOL NEW [also RECEIVER,…] [only]`";

pub enum Header {
    Section(FileRef, SectionKind),
    Retry(Retry),
}

pub enum Line {
    Action(Action),
    Copy(Piece),
}

/// Takes `<<WORD` off the end of a directive.
pub fn split_heredoc(line: &str) -> (&str, Option<&str>) {
    let split =
        line.rsplit_once("<<").filter(|(directive, _)| directive.ends_with(' ') && substitution::split(line).is_none());
    let word = split.map(|(directive, word)| (directive.trim_end(), word.trim_start().trim_matches(['\'', '"'])));
    match word {
        Some((directive, word))
            if !word.is_empty() && word.chars().all(|each| each.is_alphanumeric() || "_-".contains(each)) =>
        {
            (directive, Some(word))
        }
        _ => (line, None),
    }
}

/// `rest` follows the `@@@` on script line `line`.
pub fn header(rest: &str, line: usize) -> Result<Header, String> {
    let section = |path, blob, kind| Ok(Header::Section(file(path, blob)?, kind));
    match words::of(rest)[..] {
        ["create", path] => section(path, None, SectionKind::Create(Vec::new())),
        ["delete", path, blob] => section(path, Some(blob), SectionKind::Delete),
        ["move", path, to] => section(path, None, SectionKind::moving(&words::unquote(path)?, new_path(to)?)),
        ["rename", symbol, new, ref options @ ..] => {
            section(symbol, None, SectionKind::Rename(symbol_rename(symbol, new, options)?))
        }
        ["move", path, blob, to] => {
            section(path, Some(blob), SectionKind::moving(&words::unquote(path)?, words::unquote(to)?))
        }
        ["retry", id, ref options @ ..] => retry(id, options, line).map(Header::Retry),
        ["create", ..] => Err("write `@@@ create PATH`; a path with spaces needs double quotes".to_owned()),
        ["delete", ..] => Err("write `@@@ delete PATH BLOB`, with the blob of a read".to_owned()),
        ["move", ..] => Err(MOVE.to_owned()),
        ["rename", ..] => Err(RENAME.to_owned()),
        ["retry"] => Err("write `@@@ retry ID`, as the refusal gave it".to_owned()),
        [path] => section(path, None, SectionKind::Edit),
        [path, blob] => section(path, Some(blob), SectionKind::Edit),
        _ => Err("write `@@@ PATH BLOB`; a path with spaces needs double quotes".to_owned()),
    }
}

fn file(path: &str, blob: Option<&str>) -> Result<FileRef, String> {
    Ok(FileRef { path: words::unquote(path)?, version: Version::parse(blob)? })
}

/// A bare blob id in the place of the new path means that the path was left out.
fn new_path(word: &str) -> Result<String, String> {
    if Version::parse(Some(word)).is_ok() { Err(MOVE.to_owned()) } else { words::unquote(word) }
}

fn symbol_rename(symbol: &str, new: &str, options: &[&str]) -> Result<SymbolRename, String> {
    let (only, options) = match options {
        [rest @ .., "only"] | ["only", rest @ ..] => (true, rest),
        _ => (false, options),
    };
    let also = match options {
        [] => Vec::new(),
        ["also", receivers @ ..] if !receivers.is_empty() => {
            receivers.iter().flat_map(|word| word.split(',')).filter(|each| !each.is_empty()).map(Into::into).collect()
        }
        _ => return Err(RENAME.to_owned()),
    };
    Ok(SymbolRename { symbol: words::unquote(symbol)?, new: new.to_owned(), also, only })
}

fn retry(id: &str, options: &[&str], line: usize) -> Result<Retry, String> {
    let usage = || "write `@@@ retry ID [without N,…] [force]`".to_owned();
    let force = options.contains(&"force");
    let rest: Vec<&str> = options.iter().copied().filter(|word| *word != "force").collect();
    let without = match rest[..] {
        [] => Vec::new(),
        ["without", ref numbers @ ..] if !numbers.is_empty() => {
            let numbers = numbers.iter().flat_map(|word| word.split(',')).filter(|number| !number.is_empty());
            numbers.map(|number| number.parse().map_err(|_| usage())).collect::<Result<_, _>>()?
        }
        _ => return Err(usage()),
    };
    Ok(Retry { line, id: id.to_owned(), without, force })
}

/// `rest` follows the `@@`. A rewrite may go on below, so for now its pattern is all that follows the word.
pub fn directive(rest: &str) -> Result<Line, String> {
    if let Some((places, inline)) = rewrite::split(rest) {
        let places = if places.trim().is_empty() { Vec::new() } else { place_list(&words::of(places))? };
        let rewrite = Rewrite { pattern: inline.to_owned(), template: String::new() };
        return Ok(Line::Action(Action::Rewrite { places, rewrite }));
    }
    let (rest, changes) = substitution::split(rest).unwrap_or((rest, Vec::new()));
    let words = words::of(rest);
    match &words[..] {
        _ if changes.iter().any(|change| change.old.is_empty()) => Err("`s` needs text to find".to_owned()),
        _ if changes.len() > limits::SUBSTITUTIONS => {
            Err(format!("a directive has at most {} `s`", limits::SUBSTITUTIONS))
        }
        // Alone before an `s`, the word is the name of a symbol.
        ["copy", source @ ..] if changes.is_empty() || source.first().is_some_and(|word| !word.starts_with(',')) => {
            let (source, by) = match source {
                [source @ .., by] if !source.is_empty() && by.starts_with(['+', '-']) => (source, columns(by)?),
                _ => (source, 0),
            };
            let (from, place) = origin(source).ok_or_else(|| unknown(&words))??;
            Ok(Line::Copy(Piece::Copy { from, place, by, changes }))
        }
        words if changes.is_empty() => action(words).map(Line::Action),
        [] => Ok(Line::Action(Action::Substitute { places: Vec::new(), changes })),
        places => Ok(Line::Action(Action::Substitute { places: place_list(places)?, changes })),
    }
}

fn action(words: &[&str]) -> Result<Action, String> {
    Ok(match *words {
        ["replace", place] => Action::Replace { place: one_place(place)?, text: Vec::new() },
        [word @ ("after" | "before"), ref places @ ..] if !places.is_empty() && unjoined(places).is_none() => {
            Action::Insert { side: side(word), places: place_list(places)?, text: Vec::new() }
        }
        ["delete", ref places @ ..] => Action::Delete(place_list(places)?),
        ["rename", old, new] if !old.contains(['.', ':', '#']) || old.starts_with('#') => {
            Action::Rename { places: Vec::new(), old: old.to_owned(), new: new.to_owned() }
        }
        ["rename", symbol, new, ref options @ ..] => Action::RenameSymbol(symbol_rename(symbol, new, options)?),
        ["indent", ref places @ .., by] if !places.is_empty() => {
            Action::Indent { places: place_list(places)?, by: columns(by)? }
        }
        ["move", ref source @ .., word @ ("after" | "before"), to] => {
            let (from, place) = origin(source).ok_or_else(|| unknown(words))??;
            Action::Move { from, place, side: side(word), to: one_place(to)? }
        }
        [ref places @ .., "rename", old, new] => {
            Action::Rename { places: place_list(places)?, old: old.to_owned(), new: new.to_owned() }
        }
        ["vi"] => Action::Vi(String::new()),
        [place] if place.starts_with(|first: char| first.is_ascii_digit() || first == '$') => match one_place(place)? {
            place @ Place::Lines { .. } => Action::Replace { place, text: Vec::new() },
            Place::Symbol { .. } => return Err(unknown(words)),
        },
        // A bare word may be a directive that stet lacks, such as `append`; a path can only be a symbol.
        [place] if place.contains(['.', ':']) => Action::Replace { place: one_place(place)?, text: Vec::new() },
        _ => return Err(unknown(words)),
    })
}

fn side(word: &str) -> Side {
    if word == "after" { Side::After } else { Side::Before }
}

fn origin(words: &[&str]) -> Option<Result<(Option<FileRef>, Place), String>> {
    match *words {
        [place] => Some(one_place(place).map(|place| (None, place))),
        [path, blob, place] => Some(file(path, Some(blob)).and_then(|from| Ok((Some(from), one_place(place)?)))),
        _ => None,
    }
}

fn one_place(word: &str) -> Result<Place, String> {
    match <[Place; 1]>::try_from(Place::list(word)?) {
        Ok([place]) => Ok(place),
        Err(_) => Err(format!("this takes one place, not `{word}`; a range is written 12-14")),
    }
}

/// Two words with no comma between them.
fn unjoined<'a>(words: &'a [&'a str]) -> Option<&'a [&'a str]> {
    words.windows(2).find(|pair| !pair[0].ends_with(',') && !pair[1].starts_with(','))
}

fn place_list(words: &[&str]) -> Result<Vec<Place>, String> {
    match unjoined(words) {
        Some(pair) => Err(format!(
            "put a comma between the places `{}` and `{}`, or double quotes round one name",
            pair[0], pair[1]
        )),
        None => Place::list(&words.concat()),
    }
}

fn columns(word: &str) -> Result<isize, String> {
    let by = word.parse().ok().filter(|_| word.starts_with(['+', '-']));
    checked_columns(by.ok_or_else(|| format!("`{word}` is not a shift; write columns with a sign, as in +4 or -4"))?)
}

pub fn checked_columns(by: isize) -> Result<isize, String> {
    if by.unsigned_abs() <= limits::SHIFT_COLUMNS {
        Ok(by)
    } else {
        Err(format!("a shift is at most {} columns", limits::SHIFT_COLUMNS))
    }
}

fn unknown(words: &[&str]) -> String {
    let is_substitution =
        |word: &&str| word.strip_prefix('s').is_some_and(|rest| rest.starts_with(['/', '|', '#', '!', '~']));
    let usage = match words {
        _ if words.iter().any(is_substitution) => {
            return "write `s/old/new/` on one line, with no flags but g, w and r; if the text has a /, use another delimiter, as in s|a/b|c|"
                .to_owned();
        }
        [first, ..] if first.starts_with('-') => {
            return format!("this is not a unified diff: write `@@ 12-14`, then only the new lines; {HEREDOC_HINT}");
        }
        [word @ ("replace" | "after" | "before"), ..] => {
            return format!(
                "write `@@ {word} PLACE`, with the text on the next lines; a name with spaces needs double quotes"
            );
        }
        [name] if !["rename", "indent", "move", "copy"].contains(name) => {
            return format!("unknown directive; to replace a symbol, write `@@ replace {}`", words::glimpse(name, 40));
        }
        ["rename", ..] => "`@@ [PLACE,…] rename OLD NEW`",
        ["indent", ..] => "`@@ indent PLACE +4`",
        ["move", ..] => "`@@ move [PATH BLOB] PLACE after PLACE`",
        ["copy", ..] => "`@@ copy [PATH BLOB] PLACE [+4] [s/old/new/]`",
        _ => {
            return "unknown directive; there are `12-14`, `replace PLACE`, `after`, `before`, `delete`, `PLACE s/old/new/`, \
                    `rewrite`, `rename`, `indent`, `move`, `copy` and `vi`"
                .to_owned();
        }
    };
    format!("write {usage}")
}
