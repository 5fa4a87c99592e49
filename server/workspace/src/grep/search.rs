//! Which live texts match, and on which lines, on ripgrep's crates.

use std::collections::{HashMap, HashSet};
use std::io;
use std::ops::Range;
use std::path::Path;

use grep_matcher::{LineMatchKind, Matcher};
use grep_regex::{RegexMatcher, RegexMatcherBuilder};
use grep_searcher::{BinaryDetection, Searcher, SearcherBuilder, Sink, SinkMatch};
use ignore::overrides::OverrideBuilder;
use ignore::types::TypesBuilder;
use stet_core::notebook::is_notebook;
use stet_core::syntax::TokenKind;
use stet_core::{Source, Text, guess, limits};

use super::GrepRequest;
use crate::Workspace;
use crate::error::{Error, ErrorKind, Result};
use crate::live::{View, read_file};
use crate::paths::Location;
use crate::places::{self, Wanted};
use crate::walk::Walk;

/// A file's first matches say whether it defines what is looked for.
const LINES_JUDGED: usize = 100;

pub struct Search {
    matcher: RegexMatcher,
    request: GrepRequest,
    /// The files that match, by argument and then by path.
    pub files: Vec<Found>,
    /// The arguments and the unsaved files that could not be searched.
    pub errors: Vec<Error>,
}

#[derive(Debug, Clone)]
pub struct Found {
    pub location: Location,
    pub matching_lines: usize,
    /// The places that the search was narrowed to.
    pub places: Option<String>,
    /// A match seems to be the name of a definition.
    defines: bool,
}

/// A line's number, and the first match within it.
type Line = (usize, Range<usize>);

impl Search {
    /// Each line of `text` that the pattern matches.
    pub fn matches<'a>(&'a self, text: &'a Text) -> impl Iterator<Item = Line> + 'a {
        let find = |number| self.matcher.find(text.line(number).as_bytes()).ok().flatten();
        (1..=text.line_count()).filter_map(move |number| find(number).map(|found| (number, found.start()..found.end())))
    }

    /// The lines that may match. One search of the whole text is far quicker than one of each line.
    fn candidates(&self, text: &Text) -> impl Iterator<Item = usize> {
        let from = |number: usize| {
            let start = (number <= text.line_count()).then(|| text.line_start(number))?;
            // A pattern with `\A` or `\z` has no terminator, and must be given each line alone.
            if self.matcher.line_terminator().is_none() {
                return Some(number);
            }
            let found = self.matcher.find_candidate_line(&text.as_str().as_bytes()[start..]).ok()??;
            let (LineMatchKind::Confirmed(at) | LineMatchKind::Candidate(at)) = found;
            Some(text.line_of(start + at)).filter(|&number| number <= text.line_count())
        };
        std::iter::successors(from(1), move |number| from(number + 1))
    }

    /// Definitions, then code, then other text, and in each of those tests last.
    pub fn ranked(&self) -> Vec<&Found> {
        let mut ranked: Vec<&Found> = self.files.iter().collect();
        ranked.sort_by_cached_key(|Found { location, defines, .. }| {
            let is_code = guess::is_program(&location.path);
            (!(*defines && is_code), !is_code, guess::is_secondary(&location.name))
        });
        ranked
    }

    /// The first `most` lines that the whole request asks for.
    pub(super) fn lines(&self, view: &View, places: Option<&str>, most: usize) -> Result<Vec<Line>> {
        let (text, runs) = (view.text(), places::runs(view, places)?);
        let mut code = Code { source: view.source(), identifiers: HashMap::new() };
        let mut lines: Vec<Line> = Vec::new();
        let mut search = |span: Range<usize>| {
            let _ = self.matcher.find_iter(text[span.clone()].as_bytes(), |found| {
                let found = span.start + found.start()..span.start + found.end();
                if found.start == text.len() || (self.request.code && !code.has(found.start)) {
                    return true;
                }
                let (covered, next) = (text.lines_of(&found), lines.last().map_or(1, |(last, _)| last + 1));
                for number in covered.first.max(next)..=covered.last {
                    let (start, length) = (text.line_start(number), text.line(number).len());
                    lines.push((number, found.start.saturating_sub(start)..(found.end - start).min(length)));
                }
                self.request.multiline
            });
        };
        if self.request.multiline {
            search(0..text.len());
        } else {
            let span = |number| text.line_start(number)..text.line_start(number) + text.line(number).len();
            self.candidates(text).map(span).for_each(&mut search);
        }
        if self.request.invert {
            let is_unmatched = |number: &usize| lines.binary_search_by_key(number, |(each, _)| *each).is_err();
            lines = (1..=text.line_count()).filter(is_unmatched).map(|number| (number, 0..0)).collect();
        }
        lines.retain(|(number, _)| runs.iter().any(|run| run.lines.contains(*number)));
        lines.truncate(most.min(self.request.max_count.unwrap_or(usize::MAX)));
        Ok(lines)
    }

    fn tally(&self, view: &View, places: Option<&str>) -> Result<Tally<'_>> {
        let mut tally = Tally::new(&self.matcher);
        let lines = self.lines(view, places, usize::MAX)?;
        lines.iter().for_each(|(number, _)| tally.add(view.text().line(*number).as_bytes()));
        Ok(tally)
    }
}

/// Says whether offsets of a source are in code.
struct Code<'a> {
    source: &'a Source,
    identifiers: HashMap<&'a str, Option<Vec<Range<usize>>>>,
}

impl Code<'_> {
    fn has(&mut self, offset: usize) -> bool {
        let (source, tokens) = (self.source, self.source.tokens());
        if source.language().is_some_and(|language| language.name.eq_ignore_ascii_case("markdown")) {
            return false;
        }
        match tokens.get(tokens.partition_point(|token| token.range().end <= offset)) {
            Some(token) if matches!(token.kind, TokenKind::Comment | TokenKind::Docstring) => return false,
            Some(token) if token.kind != TokenKind::String || offset < token.range().start => return true,
            _ => {}
        }
        // A string may have code inside it, and a notebook has no tokens.
        let text = source.text();
        let (start, line) = (text.line_start(text.line_of(offset)), text.line(text.line_of(offset)));
        let Some(word) = guess::words(line).find(|word| word.contains(&(offset - start))).map(|word| &line[word])
        else {
            return tokens.is_empty();
        };
        let identifiers = self.identifiers.entry(word).or_insert_with(|| source.identifiers(word));
        identifiers.as_ref().map_or(tokens.is_empty(), |all| {
            all.get(all.partition_point(|each| each.end <= offset)).is_some_and(|each| each.start <= offset)
        })
    }
}

impl Workspace {
    /// The files that match.
    pub fn search(&self, request: &GrepRequest) -> Result<Search> {
        let mut builder = RegexMatcherBuilder::new();
        builder.case_insensitive(request.ignore_case).case_smart(request.smart_case).word(request.word);
        builder.whole_line(request.whole_line).fixed_strings(request.fixed).multi_line(true).crlf(true);
        if request.multiline {
            builder.line_terminator(None);
        }
        let matcher = builder
            .build_many(request.all_patterns())
            .map_err(|why| usage(why).with_hint("for literal text, use -F"))?;
        let mut search = Search { matcher, request: request.clone(), files: Vec::new(), errors: Vec::new() };
        let (arguments, mut listed) = (request.all_paths(), HashSet::new());
        for argument in &arguments {
            let Wanted { path, places } = self.wanted(argument);
            let by_tail =
                |error: Error| (error.kind == ErrorKind::NotFound).then(|| self.by_tail(&path)).flatten().ok_or(error);
            let (folder, globbed) = self.by_star(&path).unzip();
            let start = folder.map_or_else(|| self.existing(&path).or_else(by_tail), Ok);
            match start.and_then(|start| self.search_under(&start, places, &search)) {
                Ok((mut found, errors)) => {
                    if let Some(files) = globbed {
                        found.retain(|each| files.binary_search_by(|file| file.name.cmp(&each.location.name)).is_ok());
                    }
                    let is_new = |each: &Found| listed.insert((each.location.path.clone(), each.places.clone()));
                    search.files.extend(found.into_iter().filter(is_new));
                    search.errors.extend(errors);
                }
                Err(error) if error.is_refusal() && arguments.len() > 1 => search.errors.push(error),
                Err(error) => return Err(error),
            }
        }
        Ok(search)
    }

    pub(super) fn walk_for(&self, start: &Location, request: &GrepRequest) -> Walk {
        Walk { ignored: request.no_ignore, ..self.walker(start, request.hidden) }
    }

    fn search_under(
        &self,
        start: &Location,
        places: Option<String>,
        search: &Search,
    ) -> Result<(Vec<Found>, Vec<Error>)> {
        let (request, open) = (&search.request, self.open_under(std::slice::from_ref(&start.path))?);
        let in_live = |location: &Location| search.tally(&self.live(location, &open, None)?, places.as_deref());
        let found = |location: Location, tally: Tally| {
            let matching_lines = tally.lines.min(request.max_count.unwrap_or(usize::MAX));
            (matching_lines > 0).then(|| Found {
                location,
                matching_lines,
                places: places.clone(),
                defines: tally.defines,
            })
        };
        if !start.path.is_dir() {
            return Ok((Vec::from_iter(found(start.clone(), in_live(start)?)), Vec::new()));
        }
        let is_picked = self.filter(request)?;
        // A file's tally is `None` where its bytes are not its text, or don't settle the matter.
        let mut files: Vec<(Location, Option<Tally>)> = self.visit(self.walk_for(start, request), || {
            let (mut searcher, matcher) = (self.searcher(request), search.matcher.clone());
            let (open, is_picked, is_narrowed) = (&open, &is_picked, request.code || places.is_some());
            move |path: &Path| {
                is_picked(path).then_some(())?;
                if open.has_unsaved(path) || is_notebook(path) || (request.code && request.invert) {
                    return Some(None);
                }
                if request.multiline {
                    // A `\n` in the pattern also means CRLF, so only a clean file's bytes can rule it out.
                    let bytes = read_file(path).ok()?;
                    let is_clean =
                        self.encoding.is_none() && bytes.first().is_some_and(u8::is_ascii) && bytes.ends_with(b"\n");
                    let is_clean = is_clean && memchr::memchr(b'\r', &bytes).is_none();
                    return (!is_clean || request.invert || matcher.is_match(&bytes).ok()?).then_some(None);
                }
                let mut tally = Tally::new(&search.matcher);
                searcher.search_path(&matcher, path, &mut tally).ok()?;
                (tally.lines > 0).then_some((!is_narrowed).then_some(tally))
            }
        });
        let unsaved_new =
            open.unsaved_paths().filter(|path| path.starts_with(&start.path) && !path.exists() && is_picked(path));
        files.extend(
            unsaved_new.filter(|path| self.root.may_read(path)).map(|path| (self.root.location(path.clone()), None)),
        );
        let unsettled: Vec<&Location> =
            files.iter().filter(|(_, tally)| tally.is_none()).map(|(file, _)| file).collect();
        let mut settled = self.each(&unsettled, |location| in_live(location)).into_iter();
        let (mut matching, mut errors) = (Vec::new(), Vec::new());
        for (location, tally) in files {
            match tally.map(Ok).or_else(|| settled.next()) {
                Some(Ok(tally)) => matching.extend(found(location, tally)),
                Some(Err(error)) if open.has_unsaved(&location.path) => errors.push(error),
                _ => {}
            }
        }
        Ok((matching, errors))
    }

    /// As overrides of the walk, globs would bring back ignored files.
    fn filter(&self, request: &GrepRequest) -> Result<impl Fn(&Path) -> bool + Sync + use<>> {
        let mut globs = OverrideBuilder::new(self.root.base_for("."));
        for glob in request.globs.iter().cloned().chain(request.exclude.iter().map(|glob| format!("!{glob}"))) {
            globs.add(&glob).map_err(usage)?;
        }
        let mut types = TypesBuilder::new();
        if !request.types.is_empty() || !request.type_not.is_empty() {
            types.add_defaults();
        }
        // Models give an extension for a type as often as its name.
        for name in request.types.iter().chain(&request.type_not) {
            let is_extension = stet_core::detect_language(Path::new(&format!("a.{name}")), "").is_some();
            if is_extension && !types.definitions().iter().any(|known| known.name() == name) {
                types.add(name, &format!("*.{name}")).map_err(usage)?;
            }
        }
        request.types.iter().for_each(|name| _ = types.select(name));
        request.type_not.iter().for_each(|name| _ = types.negate(name));
        let (globs, types) = (globs.build().map_err(usage)?, types.build().map_err(usage)?);
        Ok(move |path: &Path| {
            let is_excluded = |(index, part): (usize, &Path)| globs.matched(part, index > 0).is_ignore();
            let inside = path.ancestors().take_while(|part| *part != globs.path());
            !types.matched(path, false).is_ignore() && (globs.is_empty() || !inside.enumerate().any(is_excluded))
        })
    }

    pub(crate) fn searcher(&self, request: &GrepRequest) -> Searcher {
        let encoding = self.encoding.and_then(|named| grep_searcher::Encoding::new(named.name()).ok());
        let mut builder = SearcherBuilder::new();
        builder.line_terminator(grep_matcher::LineTerminator::crlf()).heap_limit(Some(limits::FILE_BYTES));
        builder.invert_match(request.invert);
        builder.line_number(false).binary_detection(BinaryDetection::quit(0)).encoding(encoding).build()
    }
}

fn usage(why: impl std::fmt::Display) -> Error {
    Error::new(ErrorKind::Usage, why)
}

/// What one file's matching lines come to. The ready-made sinks need line numbers, which cost a pass over every file.
struct Tally<'a> {
    matcher: &'a RegexMatcher,
    lines: usize,
    defines: bool,
}

impl<'a> Tally<'a> {
    fn new(matcher: &'a RegexMatcher) -> Self {
        Self { matcher, lines: 0, defines: false }
    }

    fn add(&mut self, line: &[u8]) {
        self.lines += 1;
        let is_candidate = !self.defines && line.len() < 300 && self.lines <= LINES_JUDGED;
        if let Some(name) = is_candidate.then(|| guess::defined(str::from_utf8(line).ok()?)).flatten() {
            let found = self.matcher.find(line).ok().flatten();
            self.defines = found.is_some_and(|found| found.start() <= name.start && name.end <= found.end());
        }
    }
}

impl Sink for Tally<'_> {
    type Error = io::Error;

    fn matched(&mut self, _: &Searcher, found: &SinkMatch) -> io::Result<bool> {
        self.add(found.bytes());
        Ok(true)
    }
}
