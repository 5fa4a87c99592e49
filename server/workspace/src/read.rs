//! `read`: the lines that `PATH:PLACES` asks for.

use serde::Deserialize;
use stet_core::place::{Line, Place};
use stet_core::{Lines, words};

use crate::Workspace;
use crate::error::{Error, Result};
use crate::live::View;
use crate::paths::Location;

#[derive(Debug, Default, clap::Args, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ReadRequest {
    /// A place is 12, 12-14, 12-, $ or a symbol
    #[arg(required = true, value_name = "PATH[:PLACE,…]")]
    #[serde(alias = "path")]
    pub paths: Vec<String>,
}

pub struct Reading {
    pub arguments: Vec<String>,
    /// One for each argument, as far as the budget could reach.
    pub excerpts: Vec<Result<Excerpt>>,
}

pub struct Excerpt {
    pub view: View,
    pub runs: Vec<Run>,
    /// No place was named.
    pub is_whole: bool,
}

/// Lines to show. The first may start at a byte other than its first.
#[derive(Debug, Clone, Copy)]
pub struct Run {
    pub lines: Lines,
    pub from: usize,
}

/// One argument of `read`, `outline` or `grep`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Wanted {
    pub path: String,
    /// As they were typed, with commas between them.
    pub places: Option<String>,
}

pub(crate) fn at_least_one(paths: &[String]) -> Result<&[String]> {
    if paths.is_empty() { Err(Error::refused("give at least one path")) } else { Ok(paths) }
}

impl Workspace {
    pub(crate) fn read(&self, request: &ReadRequest) -> Result<Reading> {
        let (room, mut size, mut excerpts) = (self.call.output.room(), 0, Vec::new());
        for argument in at_least_one(&request.paths)? {
            let excerpt = match self.excerpt(argument) {
                Err(error) if !error.is_refusal() => return Err(error),
                excerpt => excerpt,
            };
            size += excerpt.as_ref().map_or(0, |excerpt| excerpt.least_size(room));
            excerpts.push(excerpt);
            if size > room {
                break;
            }
        }
        Ok(Reading { arguments: request.paths.clone(), excerpts })
    }

    fn excerpt(&self, argument: &str) -> Result<Excerpt> {
        let Wanted { path, places } = self.wanted(argument);
        let view = self.view(&path)?;
        Ok(Excerpt { runs: runs(&view, places.as_deref())?, is_whole: places.is_none(), view })
    }

    /// Splits `PATH[:PLACES]`. Either may hold a colon, so the files that exist decide.
    pub fn wanted(&self, argument: &str) -> Wanted {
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

    pub fn locate(&self, path: &str) -> Result<Location> {
        self.root.locate(path)
    }
}

impl Excerpt {
    /// The fewest bytes that it can take in a reply. A whole file that is too long may give way to its outline.
    fn least_size(&self, room: usize) -> usize {
        let lines: usize = self.runs.iter().map(|run| self.view.text().span(run.lines).len() - run.from).sum();
        self.view.location.name.len() + if self.is_whole && lines > room / 2 { 0 } else { lines }
    }
}

/// The lines that `places` name, or all of them. A range may run past the end, since reading it harms nothing.
pub fn runs(view: &View, places: Option<&str>) -> Result<Vec<Run>> {
    let text = view.text();
    let Some(places) = places.filter(|_| !text.is_empty()) else {
        return Ok(text.all_lines().map(|lines| Run { lines, from: 0 }).into_iter().collect());
    };
    let run = |spelled: &str| -> Result<Run, String> {
        let (spelled, from) = split_offset(spelled).unwrap_or((spelled.to_owned(), 0));
        let place = match spelled.parse()? {
            Place::Lines { first, last: Line::Number(last) }
                if first != Line::Number(last) && last > text.line_count() =>
            {
                Place::Lines { first, last: Line::Last }
            }
            place => place,
        };
        let lines = place.resolve(view.source()).map_err(|problem| problem.message)?.lines(text);
        Ok(Run { lines, from: text.line(lines.first).floor_char_boundary(from) })
    };
    // A heading or a title may have commas of its own.
    let listed: Result<Vec<Run>, String> = words::split(places, |each| each == ',').into_iter().map(run).collect();
    listed
        .or_else(|why| run(places).map(|run| vec![run]).map_err(|_| why))
        .map_err(|why| Error::refused(format!("{}: {why}", view.location.name)))
}

/// Takes the byte offset out of `12@8000` or `12@8000-14`.
fn split_offset(place: &str) -> Option<(String, usize)> {
    let (line, rest) = place.split_once('@').filter(|(line, _)| line.parse::<usize>().is_ok())?;
    let (offset, end) = rest.split_at(rest.find('-').unwrap_or(rest.len()));
    Some((format!("{line}{end}"), offset.parse().ok()?))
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
