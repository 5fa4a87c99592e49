//! `read`: the lines that `PATH:PLACES`, the tail of a path, or a symbol's name asks for.

mod find;
mod selection;

use serde::Deserialize;
use stet_core::words;

use crate::Workspace;
use crate::editors::SELECTION;
use crate::error::{Error, ErrorKind, Result};
use crate::live::View;
use crate::places::{self, Part, Wanted};

/// A file that gets any room in a reply takes about this much, or all its text.
const LEAST_SHARE: usize = 200;
/// Of a folder's names.
const MOST_LISTED: usize = 30;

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
        for argument in &self.expanded(&request.paths)? {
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

    /// The arguments, with each glob in them as a shell would pass it.
    pub(crate) fn expanded(&self, arguments: &[String]) -> Result<Vec<String>> {
        if arguments.is_empty() {
            return Err(Error::refused("give at least one path"));
        }
        let expand = |argument: &String| {
            let Wanted { path, places } = self.wanted(argument);
            let places = places.map_or(String::new(), |places| format!(":{places}"));
            match self.by_star(&path) {
                Some((_, files)) => files.into_iter().map(|file| file.name + &places).collect(),
                None => vec![argument.clone()],
            }
        };
        Ok(arguments.iter().flat_map(expand).collect())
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
            Err(error) => Err(self.with_folder_hint(&wanted.path, error)),
        };
        match outcome {
            Err(error) if error.is_refusal() && error.kind != ErrorKind::Cancelled => reading.errors.push(error),
            outcome => outcome?,
        }
        Ok(())
    }

    /// Whoever reads a folder wants to know what is in it.
    fn with_folder_hint(&self, path: &str, error: Error) -> Error {
        let Some(folder) = self.existing(path).ok().filter(|folder| folder.path.is_dir()) else { return error };
        let files = self.files_under(&folder, false);
        let inside = files.iter().filter_map(|file| file.path.strip_prefix(&folder.path).ok()?.iter().next()?.to_str());
        let mut names: Vec<_> = inside.map(|name| words::quote(name, false)).collect();
        names.dedup();
        let others = if names.len() > MOST_LISTED { " …; use ls" } else { "" };
        names.truncate(MOST_LISTED);
        if names.is_empty() { error } else { error.with_hint(format!("it holds {}{others}", names.join(" "))) }
    }
}
