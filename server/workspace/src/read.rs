//! `read`: the lines that `PATH:PLACES`, the tail of a path, or a symbol's name asks for.

mod find;
mod places;

pub use places::{Extent, Part, Run, runs};
use serde::Deserialize;
use stet_core::words;

use crate::Workspace;
use crate::editors::SELECTION;
use crate::error::{Error, ErrorKind, Result};
use crate::live::View;
use crate::paths::Location;

/// A file that gets any room in a reply takes about this much, or all its text.
const LEAST_SHARE: usize = 200;

#[derive(Debug, Default, clap::Args, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ReadRequest {
    /// A path, its tail, or a symbol anywhere in the project. A place is 12, 12-14, 12-, $, ~12 or a symbol
    #[arg(required = true, value_name = "PATH[:PLACE,…]|SYMBOL")]
    #[serde(alias = "path")]
    pub paths: Vec<String>,
}

#[derive(Default)]
pub struct Reading {
    /// One for each file, in the order that they were first asked for.
    pub excerpts: Vec<Excerpt>,
    /// What was not there as it was asked for. The nearest thing may be among the excerpts.
    pub errors: Vec<Error>,
    pub notes: Vec<String>,
    /// The arguments that the budget could not reach.
    pub unread: Vec<String>,
}

pub struct Excerpt {
    pub view: View,
    pub parts: Vec<Part>,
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

impl Reading {
    fn add(&mut self, view: &View, parts: Vec<Part>) {
        match self.excerpts.iter_mut().find(|known| known.view.location.path == view.location.path) {
            // A file that changed between two arguments has two texts, and the parts of one don't fit the other.
            Some(known) if known.view.text() == view.text() => known.parts.extend(parts),
            _ => self.excerpts.push(Excerpt { view: view.clone(), parts }),
        }
    }

    fn add_places(&mut self, view: &View, places: Option<&str>) {
        let (parts, problems) = places::parts(view, places);
        if !parts.is_empty() || problems.is_empty() {
            self.add(view, parts);
        }
        self.errors.extend(problems.into_iter().map(|why| Error::about(&view.location.name, why)));
    }

    /// The fewest bytes that it can take in a reply.
    fn least_size(&self) -> usize {
        let size = |Excerpt { view, parts }: &Excerpt| {
            let lines: usize = parts.iter().map(|part| view.text().span(part.run.lines).len()).sum();
            view.location.name.len() + lines.min(LEAST_SHARE)
        };
        self.excerpts.iter().map(size).sum()
    }
}

impl Workspace {
    pub(crate) fn read(&self, request: &ReadRequest) -> Result<Reading> {
        let mut reading = Reading::default();
        for argument in at_least_one(&request.paths)? {
            if !reading.unread.is_empty()
                || (self.call.output.budget > 0 && reading.least_size() > self.call.output.budget)
            {
                reading.unread.push(argument.clone());
            } else {
                self.read_argument(argument, &mut reading)?;
            }
        }
        Ok(reading)
    }

    pub(crate) fn read_argument(&self, argument: &str, reading: &mut Reading) -> Result<()> {
        let wanted = self.wanted(argument);
        let outcome = match self.view(&wanted.path) {
            Ok(view) => {
                reading.add_places(&view, wanted.places.as_deref());
                Ok(())
            }
            Err(error) if error.kind == ErrorKind::NotFound && argument == SELECTION => {
                self.selected().map(|(view, places, note)| {
                    reading.notes.push(note);
                    reading.add_places(&view, places.as_deref());
                })
            }
            Err(error) if error.kind == ErrorKind::NotFound => self.find(argument, &wanted, error, reading),
            Err(error) => Err(error),
        };
        match outcome {
            Err(error) if error.is_refusal() && error.kind != ErrorKind::Cancelled => reading.errors.push(error),
            outcome => outcome?,
        }
        Ok(())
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
