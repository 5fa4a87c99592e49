//! Searching the live texts, on ripgrep's crates.

use std::io;
use std::ops::Range;
use std::path::Path;

use grep_matcher::Matcher;
use grep_regex::{RegexMatcher, RegexMatcherBuilder};
use grep_searcher::{BinaryDetection, Searcher, SearcherBuilder, Sink, SinkMatch};
use ignore::overrides::OverrideBuilder;
use stet_core::{Text, limits};

use crate::Workspace;
use crate::error::{Error, Result};
use crate::paths::Location;
use crate::read::Wanted;

#[derive(Debug, Clone, Default)]
pub struct Query {
    pub pattern: String,
    /// Files and folders, as `read` takes them. None means the current folder.
    pub paths: Vec<String>,
    pub ignore_case: bool,
    pub word: bool,
    pub fixed: bool,
    /// As ripgrep's `-g`; one that starts with `!` excludes.
    pub globs: Vec<String>,
    pub hidden: bool,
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
    pub fn grep(&self, query: &Query) -> Result<Search> {
        self.settle()?;
        let mut builder = RegexMatcherBuilder::new();
        builder
            .case_insensitive(query.ignore_case)
            .word(query.word)
            .fixed_strings(query.fixed)
            .multi_line(true)
            .crlf(true);
        let matcher =
            builder.build(&query.pattern).map_err(|why| Error::System(format!("{why}\nfor literal text, use -F")))?;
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

    fn search_under(&self, start: &Location, query: &Query, search: &Search) -> Result<Vec<(Location, usize)>> {
        let open = self.open_under(std::slice::from_ref(&start.path))?;
        let count_live =
            |location: &Location| Ok::<_, Error>(search.matches(self.live(location, &open, None)?.text()).count());
        if !start.path.is_dir() {
            return Ok(Some((start.clone(), count_live(start)?)).filter(|(_, count)| *count > 0).into_iter().collect());
        }
        let mut globs = OverrideBuilder::new(self.root.base_for("."));
        let globs = query.globs.iter().try_for_each(|glob| globs.add(glob).map(drop)).and_then(|()| globs.build());
        let globs = globs.map_err(|why| Error::System(why.to_string()))?;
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
