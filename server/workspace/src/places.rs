//! An argument's path and places, and the lines that those name. A read harms nothing, so it takes what an edit would refuse.

use stet_core::place::{self, Line, Place};
use stet_core::syntax::SymbolKind;
use stet_core::{Lines, Source, Symbol, fold, lookup, words};

use crate::Workspace;
use crate::error::{Error, Result};
use crate::live::View;

/// The lines shown on each side of one that is in no function.
const NEARBY: usize = 8;

/// One argument of `read`, `outline` or `grep`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Wanted {
    pub path: String,
    /// As they were typed, with commas between them.
    pub places: Option<String>,
}

/// Lines to show. The first may start at a byte other than its first.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Run {
    pub lines: Lines,
    pub from: usize,
}

/// What one place asks for.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Part {
    pub run: Run,
    pub extent: Extent,
    /// The symbol that it is in, where the place did not say.
    pub within: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    File,
    /// A class or the like, which may be folded as a file is.
    Container,
    /// Every line is wanted.
    Lines,
    /// One line by its number, which is wanted however long it is.
    Line,
}

impl Workspace {
    /// Splits `PATH[:PLACES]`. Either may hold a colon, so the files that exist decide.
    pub(crate) fn wanted(&self, argument: &str) -> Wanted {
        let exists = |path: &str| self.root.base_for(path).join(path).exists();
        let split = |path: &str, rest: &str| Wanted {
            path: path.to_owned(),
            places: rest.strip_prefix(':').filter(|places| !places.is_empty()).map(str::to_owned),
        };
        if exists(argument) {
            return split(argument, "");
        }
        if let Some((path, rest)) = words::quoted(argument).filter(|(_, rest)| rest.is_empty() || rest.starts_with(':'))
        {
            return split(&path, rest);
        }
        if let Some((path, places)) = tool_location(argument) {
            return Wanted { path: path.to_owned(), places: Some(places) };
        }
        let mut colons = argument.match_indices(':').map(|(at, _)| at);
        let at = colons
            .clone()
            .rev()
            .find(|&at| at > 0 && exists(&argument[..at]))
            // On Windows a colon after one letter is a drive's.
            .or(colons.find(|&at| !cfg!(windows) || at != 1))
            .unwrap_or(argument.len());
        split(&argument[..at], &argument[at..])
    }
}

/// A path and its place, as other tools write them.
///
/// ```text
/// app.ts(120,5)     app.ts:~120     tsc and MSBuild
/// app.ts#L10-L12    app.ts:10-12    a link to a forge
/// ```
fn tool_location(argument: &str) -> Option<(&str, String)> {
    let is_number = |text: &str| text.parse::<usize>().is_ok();
    if let Some((path, lines)) = argument.rsplit_once("#L") {
        let lines = lines.replace("-L", "-");
        return lines.split('-').all(is_number).then_some((path, lines));
    }
    let (path, position) = argument.trim_end_matches(':').strip_suffix(')')?.rsplit_once('(')?;
    let line = position.split(',').next().filter(|_| position.split(',').all(is_number))?;
    (path.contains('.') && !path.contains(':')).then(|| (path, format!("~{line}")))
}

impl Run {
    pub fn spelled(&self, line_count: usize) -> String {
        let Lines { first, last } = self.lines;
        let offset = if self.from > 0 { format!("@{}", self.from) } else { String::new() };
        match last {
            _ if last == line_count => format!("{first}{offset}-"),
            _ if last == first => format!("{first}{offset}"),
            _ => format!("{first}{offset}-{last}"),
        }
    }
}

impl Part {
    fn new(lines: Lines, extent: Extent) -> Self {
        Self { run: Run { lines, from: 0 }, extent, within: None }
    }

    /// `typed` is the name that found the symbol.
    pub(crate) fn of_symbol(source: &Source, symbol: &Symbol, part: place::Part, typed: &str) -> Self {
        let range = match part {
            place::Part::Whole => &symbol.span,
            place::Part::Head => &symbol.head,
            place::Part::Body => symbol.body.as_ref().unwrap_or(&symbol.head),
        };
        let extent = if fold::holds_members(symbol) { Extent::Container } else { Extent::Lines };
        let outer = &symbol.path[..symbol.path.len() - 1];
        let within = outer.last().filter(|parent| !typed.contains(*parent)).map(|_| outer.join("."));
        Self { within, ..Self::new(source.text().lines_of(range), extent) }
    }
}

/// The lines that `places` name, or all of them. One bad place fails them all.
pub(crate) fn runs(view: &View, places: Option<&str>) -> Result<Vec<Run>> {
    let (parts, problems) = parts(view, places);
    match problems.first() {
        Some(why) => Err(Error::about(&view.location.name, why)),
        None => Ok(parts.into_iter().map(|part| part.run).collect()),
    }
}

/// What `places` name, or the nearest thing, and what was wrong with any of them.
pub(crate) fn parts(view: &View, places: Option<&str>) -> (Vec<Part>, Vec<String>) {
    let (source, text) = (view.source(), view.text());
    let Some(places) = places.filter(|_| !text.is_empty()) else {
        return (text.all_lines().map(|lines| Part::new(lines, Extent::File)).into_iter().collect(), Vec::new());
    };
    let (mut parts, mut problems) = (Vec::new(), Vec::new());
    for spelled in words::split(places, |each| each == ',') {
        problems.extend(add(source, spelled, &mut parts).err());
    }
    // A heading or a title may have commas of its own.
    let mut whole = Vec::new();
    if !problems.is_empty() && add(source, places, &mut whole).is_ok() {
        return (whole, Vec::new());
    }
    (parts, problems)
}

fn add(source: &Source, spelled: &str, parts: &mut Vec<Part>) -> Result<(), String> {
    let text = source.text();
    let compiled = compiler_line(spelled);
    let (spelled, from) = split_offset(spelled).unwrap_or((spelled.trim_end_matches(':').to_owned(), 0));
    let place = match compiled.map_or_else(|| spelled.parse(), |number| Ok(Place::line(number)))? {
        Place::Symbol { name, nth, part } => return add_symbols(source, &name, nth, part, parts),
        Place::Lines { first, last: Line::Number(last) } if first != Line::Number(last) && last > text.line_count() => {
            Place::Lines { first, last: Line::Last }
        }
        place => place,
    };
    let lines = place.resolve(source).map(|target| target.lines(text)).map_err(|problem| {
        parts.extend(problem.show.into_iter().map(|lines| Part::new(lines, Extent::Lines)));
        problem.message
    })?;
    parts.push(match compiled.and_then(|number| lookup::function_round(source, number)) {
        Some(function) => Part::of_symbol(source, function, place::Part::Whole, ""),
        None if compiled.is_some() => Part::new(text.around(lines, NEARBY).unwrap_or(lines), Extent::Lines),
        None => {
            let from = text.line(lines.first).floor_char_boundary(from);
            Part {
                run: Run { lines, from },
                extent: if lines.count() == 1 { Extent::Line } else { Extent::Lines },
                within: None,
            }
        }
    });
    Ok(())
}

fn add_symbols(
    source: &Source,
    name: &str,
    nth: Option<usize>,
    part: place::Part,
    parts: &mut Vec<Part>,
) -> Result<(), String> {
    let of = |symbol: &Symbol, typed: &str| Part::of_symbol(source, symbol, part, typed);
    let found = lookup::matches(source, name);
    match lookup::find(source, name, nth) {
        Ok(symbol) => parts.push(Part { within: None, ..of(symbol, name) }),
        Err(_) if !found.is_empty() && nth.is_none() => {
            let has_other_kinds = found.iter().any(|symbol| symbol.kind != SymbolKind::Field);
            let wanted = found.iter().filter(|symbol| symbol.kind != SymbolKind::Field || !has_other_kinds);
            parts.extend(wanted.map(|symbol| of(symbol, name)));
        }
        Err(problem) => {
            parts.extend(lookup::nearest(source, name).first().map(|symbol| of(symbol, name)));
            return Err(problem.message);
        }
    }
    Ok(())
}

/// The line of `~120`, or of `120:5` or `120:in` as a compiler or a stack trace writes it.
fn compiler_line(place: &str) -> Option<usize> {
    let with_column = || place.trim_end_matches(':').split_once(':');
    place.strip_prefix('~').or_else(|| Some(with_column()?.0))?.parse().ok()
}

/// Takes the byte offset out of `12@8000` or `12@8000-14`.
fn split_offset(place: &str) -> Option<(String, usize)> {
    let (line, rest) = place.split_once('@').filter(|(line, _)| line.parse::<usize>().is_ok())?;
    let (offset, end) = rest.split_at(rest.find('-').unwrap_or(rest.len()));
    Some((format!("{line}{end}"), offset.parse().ok()?))
}
