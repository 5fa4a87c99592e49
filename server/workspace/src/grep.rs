//! `grep`: the matching lines that a reply has room for, with the symbols round them.

mod request;
mod search;

use std::collections::HashMap;
use std::ops::Range;

pub use request::GrepRequest;
pub use search::{Found, Search};
use stet_core::syntax::Surrounding;
use stet_core::{Lines, lookup};

use crate::Workspace;
use crate::error::{Error, Result};
use crate::live::View;

/// A digit, a tab and a newline.
const SHORTEST_LINE: usize = 3;
/// A reply shows at least this much of a long line.
const LEAST_SHOWN: usize = 60;
const MOST_SKIPPED: usize = 5;

pub struct Matches {
    pub request: Box<GrepRequest>,
    /// Every file that matches, in the reply's order.
    pub files: Vec<Found>,
    /// The lines of those that the budget could reach, and the index of the first that it could not.
    pub loaded: Vec<FileHits>,
    pub first_unread: Option<usize>,
    pub errors: Vec<Error>,
    /// How the pattern was taken, if not as it was written.
    pub note: Option<&'static str>,
    /// If nothing matches, some of the hidden and ignored paths that were not searched.
    pub skipped: Vec<String>,
}

pub struct FileHits {
    /// In `files`.
    pub index: usize,
    pub view: View,
    pub hits: Vec<Hit>,
}

/// A matching line.
pub struct Hit {
    pub number: usize,
    /// The first match, within the line.
    pub matched: Range<usize>,
    pub within: Option<Surrounding>,
    /// It and the lines round it that were asked for.
    pub lines: Lines,
}

impl Workspace {
    pub(crate) fn grep(&self, request: &GrepRequest) -> Result<Matches> {
        let (mut search, mut note) = (self.search(request), None);
        if !search.as_ref().is_ok_and(|search| !search.files.is_empty())
            && let Some((respelled, why)) = request.respelled(search.is_ok())
            && let Ok(second) = self.search(&respelled)
            && (!second.files.is_empty() || request.is_in_grep_syntax())
        {
            (search, note) = (Ok(second), Some(why));
        }
        let search = search?;
        let (files, errors) = (merged(&search, request), search.errors.clone());
        let skipped = if files.is_empty() { self.skipped_by(request) } else { Vec::new() };
        let (room, mut size) = (self.call.output.room(), 0);
        let (mut loaded, mut first_unread) = (Vec::new(), None);
        if !request.lists_files() {
            let locations: Vec<_> = files.iter().map(|found| &found.location).collect();
            let most = (room / SHORTEST_LINE).saturating_add(2);
            let work = |index: usize, view: &View| {
                // Its header needs this, and the reply is made on one thread.
                view.document.blob();
                Ok::<_, Error>(hits(view, search.lines(view, files[index].places.as_deref(), most)?, request))
            };
            self.stream(&locations, work, |index, made| {
                // A file may turn out to be binary past the part that the search looked at.
                let Ok((view, hits)) = made else { return Ok(true) };
                let hits = hits?;
                let line_size = |hit: &Hit| SHORTEST_LINE + view.text().line(hit.number).len().min(LEAST_SHOWN);
                size +=
                    hits.first().map_or(0, |_| view.location.name.len()) + hits.iter().map(line_size).sum::<usize>();
                loaded.push(FileHits { index, view, hits });
                first_unread = Some(index + 1).filter(|&next| size > room && next < locations.len());
                Ok(size <= room)
            })?;
        }
        Ok(Matches { request: Box::new(request.clone()), files, loaded, first_unread, errors, note, skipped })
    }

    fn skipped_by(&self, request: &GrepRequest) -> Vec<String> {
        let starts = request.all_paths().into_iter().filter_map(|path| self.existing(path).ok());
        let folders = starts.filter(|start| start.path.is_dir());
        folders
            .flat_map(|start| self.skipped(self.walk_for(&start, request), MOST_SKIPPED))
            .take(MOST_SKIPPED)
            .collect()
    }
}

/// The files in the reply's order, and each once, though several arguments name places in it.
fn merged(search: &Search, request: &GrepRequest) -> Vec<Found> {
    let ordered = if request.lists_files() { search.files.iter().collect() } else { search.ranked() };
    let (mut files, mut indexes) = (Vec::<Found>::new(), HashMap::new());
    for found in ordered {
        let index = *indexes.entry(&found.location.path).or_insert(files.len());
        match (files.get_mut(index), &found.places) {
            (None, _) => files.push(found.clone()),
            (Some(known), None) => *known = found.clone(),
            (Some(Found { places: Some(known), matching_lines, .. }), Some(more)) => {
                *known = format!("{known},{more}");
                *matching_lines += found.matching_lines;
            }
            (Some(_), Some(_)) => {}
        }
    }
    files
}

fn hits(view: &View, lines: Vec<(usize, Range<usize>)>, request: &GrepRequest) -> Vec<Hit> {
    let (source, text) = (view.source(), view.text());
    let (before, after) = (request.before.unwrap_or(request.context), request.after.unwrap_or(request.context));
    let shown = |number: usize| {
        let function = request.whole.then(|| lookup::function_round(source, number)).flatten();
        let Lines { first, last } = function.map_or(Lines::one(number), |symbol| text.lines_of(&symbol.span));
        Lines {
            first: first.min(number.saturating_sub(before).max(1)),
            last: last.max(number.saturating_add(after).min(text.line_count())),
        }
    };
    // These come first: once the whole text is parsed, no excerpt of it needs to be.
    let ranges: Vec<Lines> = lines.iter().map(|(number, _)| shown(*number)).collect();
    let offsets: Vec<_> = lines.iter().map(|(number, matched)| text.line_start(*number) + matched.start).collect();
    let hits = lines.into_iter().zip(source.surroundings(&offsets)).zip(ranges);
    hits.map(|(((number, matched), within), lines)| Hit { number, matched, within, lines }).collect()
}
