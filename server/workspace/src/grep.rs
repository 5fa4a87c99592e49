//! Searching the live texts, on ripgrep's crates.

use std::io;
use std::ops::Range;
use std::path::Path;

use grep_matcher::Matcher;
use grep_regex::{RegexMatcher, RegexMatcherBuilder};
use grep_searcher::{BinaryDetection, Searcher, SearcherBuilder, Sink, SinkMatch};
use ignore::overrides::OverrideBuilder;
use serde::Deserialize;
use stet_core::syntax::Surrounding;
use stet_core::{Text, limits};

use crate::Workspace;
use crate::error::{Error, ErrorKind, Result};
use crate::live::View;
use crate::paths::Location;
use crate::read::{self, Wanted};

/// A digit, a tab and a newline.
const SHORTEST_LINE: usize = 3;
/// A reply shows at least this much of a long line.
const LEAST_SHOWN: usize = 60;

#[derive(Debug, Clone, Default, clap::Args, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct GrepRequest {
    /// A regular expression, as in ripgrep
    pub pattern: String,
    #[arg(value_name = "PATH")]
    #[serde(default, alias = "path")]
    pub paths: Vec<String>,
    /// Ignore case
    #[arg(short, long)]
    #[serde(default)]
    pub ignore_case: bool,
    /// Match whole words only
    #[arg(short, long = "word-regexp")]
    #[serde(default)]
    pub word: bool,
    /// Take the pattern as literal text
    #[arg(short = 'F', long = "fixed-strings")]
    #[serde(default)]
    pub fixed: bool,
    /// Show N lines round each match
    #[arg(short = 'C', long, value_name = "N", default_value_t = 0)]
    #[serde(default)]
    pub context: usize,
    /// Show N lines after each match
    #[arg(short = 'A', long = "after-context", value_name = "N")]
    pub after: Option<usize>,
    /// Show N lines before each match
    #[arg(short = 'B', long = "before-context", value_name = "N")]
    pub before: Option<usize>,
    /// List only the files that match
    #[arg(short = 'l', long = "files-with-matches")]
    #[serde(default)]
    pub files_only: bool,
    /// Search only files that match GLOB, or with a leading ! those that do not
    #[arg(short, long = "glob", value_name = "GLOB")]
    #[serde(default, alias = "glob")]
    pub globs: Vec<String>,
    /// Include hidden files
    #[arg(long)]
    #[serde(default)]
    pub hidden: bool,
    /// What grep users type by habit, and stet does anyway.
    #[arg(short = 'n', short_aliases = ['r', 'R', 'E', 'H'], hide = true, action = clap::ArgAction::Count)]
    #[serde(skip)]
    pub habits: u8,
}

pub struct Matches {
    pub request: GrepRequest,
    /// Every file that matches, in order.
    pub files: Vec<Found>,
    /// The lines of those that the budget could reach, and the index of the first that it could not.
    pub loaded: Vec<FileHits>,
    pub first_unread: Option<usize>,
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
}

pub struct Search {
    matcher: RegexMatcher,
    /// The files that match, in order.
    pub files: Vec<Found>,
}

#[derive(Debug, Clone)]
pub struct Found {
    pub location: Location,
    pub matching_lines: usize,
    /// The places that the search was narrowed to.
    pub places: Option<String>,
}

impl Search {
    /// Each matching line of `text`, with the first match in it.
    pub fn matches<'a>(&'a self, text: &'a Text) -> impl Iterator<Item = (usize, Range<usize>)> + 'a {
        let find = |number| self.matcher.find(text.line(number).as_bytes()).ok().flatten();
        (1..=text.line_count()).filter_map(move |number| find(number).map(|found| (number, found.start()..found.end())))
    }
}

impl Workspace {
    pub(crate) fn grep(&self, request: &GrepRequest) -> Result<Matches> {
        let search = self.search(request)?;
        let (room, mut size) = (self.call.output.room(), 0);
        let (mut loaded, mut first_unread) = (Vec::new(), None);
        if !request.files_only {
            let locations: Vec<_> = search.files.iter().map(|found| &found.location).collect();
            let most = (room / SHORTEST_LINE).saturating_add(2);
            let work = |index: usize, view: &View| hits(&search, &search.files[index], view, most);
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
        Ok(Matches { request: request.clone(), files: search.files, loaded, first_unread })
    }

    /// The files that match.
    pub fn search(&self, query: &GrepRequest) -> Result<Search> {
        self.settle()?;
        let mut builder = RegexMatcherBuilder::new();
        builder
            .case_insensitive(query.ignore_case)
            .word(query.word)
            .fixed_strings(query.fixed)
            .multi_line(true)
            .crlf(true);
        let matcher = builder
            .build(&query.pattern)
            .map_err(|why| Error::new(ErrorKind::Usage, why).with_hint("for literal text, use -F"))?;
        let mut search = Search { matcher, files: Vec::new() };
        let here = [".".to_owned()];
        for argument in if query.paths.is_empty() { &here[..] } else { &query.paths } {
            let Wanted { path, places } = self.wanted(argument);
            let found = self.search_under(&self.existing(&path)?, query, &search)?;
            search.files.extend(found.into_iter().map(|(location, matching_lines)| Found {
                location,
                matching_lines,
                places: places.clone(),
            }));
        }
        let mut listed = std::collections::HashSet::new();
        search.files.retain(|found| listed.insert((found.location.path.clone(), found.places.clone())));
        Ok(search)
    }

    fn search_under(&self, start: &Location, query: &GrepRequest, search: &Search) -> Result<Vec<(Location, usize)>> {
        let open = self.open_under(std::slice::from_ref(&start.path))?;
        let count_live =
            |location: &Location| Ok::<_, Error>(search.matches(self.live(location, &open, None)?.text()).count());
        if !start.path.is_dir() {
            return Ok(Some((start.clone(), count_live(start)?)).filter(|(_, count)| *count > 0).into_iter().collect());
        }
        let mut globs = OverrideBuilder::new(self.root.base_for("."));
        let globs = query.globs.iter().try_for_each(|glob| globs.add(glob).map(drop)).and_then(|()| globs.build());
        let globs = globs.map_err(|why| Error::new(ErrorKind::Usage, why))?;
        let walker = self.walker(start, query.hidden);
        // As overrides of the walk, globs would bring back ignored files.
        let is_picked = |path: &Path| {
            !globs.matched(path, false).is_ignore()
                && !path.ancestors().skip(1).any(|folder| globs.matched(folder, true).is_ignore())
        };
        let mut found = self.visit(walker, || {
            let (mut searcher, matcher, open, is_picked) = (self.searcher(), search.matcher.clone(), &open, &is_picked);
            let is_filtered = !query.globs.is_empty();
            move |path: &Path| match (is_filtered && !is_picked(path), open.has_unsaved(path)) {
                (true, _) => None,
                (_, true) => Some(0),
                _ => count_in_file(&mut searcher, &matcher, path).filter(|&count| count > 0),
            }
        });
        let unsaved_new =
            open.unsaved_paths().filter(|path| path.starts_with(&start.path) && !path.exists() && is_picked(path));
        found.extend(unsaved_new.map(|path| (self.root.location(path.clone()), 0)));
        for (location, count) in found.iter_mut().filter(|(_, count)| *count == 0) {
            *count = count_live(location)?;
        }
        found.retain(|(_, count)| *count > 0);
        Ok(found)
    }

    fn searcher(&self) -> Searcher {
        let encoding = self.encoding.and_then(|named| grep_searcher::Encoding::new(named.name()).ok());
        let mut builder = SearcherBuilder::new();
        builder.line_terminator(grep_matcher::LineTerminator::crlf()).heap_limit(Some(limits::FILE_BYTES));
        builder.line_number(false).binary_detection(BinaryDetection::quit(0)).encoding(encoding).build()
    }
}

fn hits(search: &Search, found: &Found, view: &View, most: usize) -> Result<Vec<Hit>> {
    let (text, runs) = (view.text(), read::runs(view, found.places.as_deref())?);
    let wanted = search.matches(text).filter(|(number, _)| runs.iter().any(|run| run.lines.contains(*number)));
    let lines: Vec<_> = wanted.take(most).collect();
    let offsets: Vec<_> = lines.iter().map(|(number, matched)| text.line_start(*number) + matched.start).collect();
    let hits = lines.into_iter().zip(view.source().surroundings(&offsets));
    Ok(hits.map(|((number, matched), within)| Hit { number, matched, within }).collect())
}

fn count_in_file(searcher: &mut Searcher, matcher: &RegexMatcher, path: &Path) -> Option<usize> {
    let mut counter = Counter(0);
    searcher.search_path(matcher, path, &mut counter).ok().map(|()| counter.0)
}

/// The ready-made sinks need line numbers, which cost a pass over every file.
struct Counter(usize);

impl Sink for Counter {
    type Error = io::Error;

    fn matched(&mut self, _: &Searcher, _: &SinkMatch) -> io::Result<bool> {
        self.0 += 1;
        Ok(true)
    }
}
