//! An argument that is no path: the tail of one, or a symbol anywhere in the project.

use std::path::Path;

use stet_core::place::{self, Place};
use stet_core::syntax::SymbolKind;
use stet_core::{Symbol, guess, lookup, words};

use super::Reading;
use crate::Workspace;
use crate::error::{Error, ErrorKind, Result};
use crate::file_lookup::{nearest_file, with_tail};
use crate::grep::{GrepRequest, Search};
use crate::live::View;
use crate::paths::Location;
use crate::places::{self, Part, Wanted};

/// More files than this with one tail are listed, and not shown.
const MOST_FILES: usize = 4;
/// More definitions than this of one name show only their heads.
const MOST_BODIES: usize = 12;
/// With a budget, the search for a name stops soon after this many.
const MOST_DEFINITIONS: usize = 60;
const MOST_LISTED: usize = 12;

/// A file, and the indexes of some of its symbols.
type Definitions = (View, Vec<usize>);

impl Workspace {
    /// `missing` says that the argument is no path.
    pub(super) fn find(&self, argument: &str, wanted: &Wanted, missing: Error, reading: &mut Reading) -> Result<()> {
        let path = Path::new(&wanted.path);
        let is_like_path = wanted.path.contains('/') || stet_core::detect_language(path, "").is_some();
        let names = Place::list(&plain_name(argument)).ok().filter(|_| !wanted.path.contains('/')).unwrap_or_default();
        // Each look walks the project, so the likelier one goes first.
        let mut is_found = !is_like_path && self.add_definitions(&names, reading)?;
        let files = if is_found { Vec::new() } else { self.files_under(&self.top(), false) };
        is_found = is_found
            || self.add_files(with_tail(&files, wanted.path.trim_start_matches("./")), wanted, reading)?
            || (is_like_path && self.add_definitions(&names, reading)?);
        if is_found {
            return Ok(());
        }
        if let Some(file) = nearest_file(&files, path).filter(|_| is_like_path) {
            reading.errors.push(missing.with_hint(format!("the nearest is {}", file.name)));
            return self.add_files(vec![file], wanted, reading).map(drop);
        }
        match names.as_slice() {
            [_, ..] if !is_like_path => names.iter().try_for_each(|name| self.add_nearest(name, reading)),
            _ => Err(missing),
        }
    }

    fn add_files(&self, files: Vec<&Location>, wanted: &Wanted, reading: &mut Reading) -> Result<bool> {
        let places = wanted.places.as_deref();
        let mut views = Vec::new();
        let mut failure = None;
        if files.len() <= MOST_FILES || places.is_some() {
            let has_places = |_, view: &View| places::parts(view, places).1.is_empty();
            self.stream(&files, has_places, |_, loaded| {
                match loaded {
                    Ok((view, has_places)) => views.extend((has_places || files.len() == 1).then_some(view)),
                    Err(error) => failure = Some(error),
                }
                Ok(views.len() <= MOST_FILES)
            })?;
        }
        if (1..=MOST_FILES).contains(&views.len()) || files.is_empty() {
            views.iter().for_each(|view| reading.add_places(view, places));
            return Ok(!files.is_empty());
        }
        let names: Vec<_> = files.iter().take(MOST_LISTED).map(|file| words::quote(&file.name, false)).collect();
        let others = if files.len() > MOST_LISTED { " …" } else { "" };
        let lacking = places.filter(|_| views.is_empty()).map_or(String::new(), |it| format!(", and none has `{it}`"));
        let why = format!("it ends {} paths{lacking}: {}{others}", files.len(), names.join(" "));
        Err(failure.filter(|_| files.len() == 1).unwrap_or_else(|| Error::about(&wanted.path, why)))
    }

    /// Whether any of the names is defined. If so, the others get their nearest.
    fn add_definitions(&self, names: &[Place], reading: &mut Reading) -> Result<bool> {
        let mut missed = Vec::new();
        for place in names {
            let Place::Symbol { name, nth, part } = place else { continue };
            let (mut found, is_cut) = self.definitions(name, name)?;
            if let Some(nth) = nth {
                found.iter_mut().for_each(|(_, all)| *all = Vec::from_iter(all.get(nth.wrapping_sub(1)).copied()));
            }
            let count = symbols(&found).count();
            let part = if count > MOST_BODIES && self.call.output.budget > 0 { place::Part::Head } else { *part };
            let has_definition = symbols(&found).any(|(_, symbol)| !symbol.extends);
            for (view, symbol) in symbols(&found) {
                // Beside a type's definition, it is enough to say where other files add to it.
                let adds = has_definition && symbol.extends && symbol.body.is_some();
                let part = if adds { place::Part::Head } else { part };
                reading.add(view, vec![Part::of_symbol(view.source(), symbol, part, name)]);
            }
            if count == 0 {
                missed.push(place);
            } else if count > MOST_BODIES && self.call.output.budget > 0 {
                let some = if is_cut { "at least " } else { "" };
                reading.notes.push(format!("(`{name}` has {some}{count} definitions: these are their heads)"));
            }
        }
        let is_any_found = missed.len() < names.iter().filter(|place| matches!(place, Place::Symbol { .. })).count();
        if is_any_found {
            missed.into_iter().try_for_each(|place| self.add_nearest(place, reading))?;
        }
        Ok(is_any_found)
    }

    /// The symbols that `name` means, in files that could have `qualified`; and whether the search stopped early.
    fn definitions(&self, name: &str, qualified: &str) -> Result<(Vec<Definitions>, bool)> {
        let Some(word) = guess::words(name).last().map(|word| &name[word]) else { return Ok(Default::default()) };
        let search = self.search_project(&format!(r"(?-u:\b{{start-half}}){word}(?-u:\b{{end-half}})"), false)?;
        let qualifiers: Vec<&str> = guess::words(qualified).map(|word| &qualified[word]).collect();
        // A project's folder is mostly named as its package is.
        let project = self.root().file_name().unwrap_or_default().to_string_lossy().replace('-', "_");
        let module = |view: &View| format!("{project}/{}", view.location.name);
        let could_have = |view: &View| {
            let has = |word: &&str| lookup::is_qualifier(&module(view), word) || view.text().as_str().contains(word);
            let may_define = |(number, _)| {
                let line = view.text().line(number);
                line.match_indices(word).any(|(at, _)| !guess::is_use(line, at..at + word.len()))
            };
            qualifiers.iter().all(has) && search.matches(view.text()).any(may_define)
        };
        // In `Runner.java`, `Runner.run` is that class's method if it has one, and not every `run` of the file.
        let is_wanted = |view: &View, symbol: &Symbol| {
            let is_own_name = |symbol: &Symbol| lookup::is_named("", symbol, name);
            is_own_name(symbol)
                || (lookup::is_named(&module(view), symbol, name) && !view.source().symbols().iter().any(is_own_name))
        };
        self.symbols_in(&search, could_have, is_wanted)
    }

    /// Shows the definition that was most likely meant: the same name elsewhere, or else one that is spelled like it.
    fn add_nearest(&self, place: &Place, reading: &mut Reading) -> Result<()> {
        let Place::Symbol { name, part, .. } = place else { return Ok(()) };
        let last = guess::words(name).last().unwrap_or_default();
        let (outer, word) = (name[..last.start].trim_end_matches(['.', ':', '#', '\\']), &name[last]);
        let mut found = if outer.is_empty() { Vec::new() } else { self.definitions(word, word)?.0 };
        if found.is_empty() && !outer.is_empty() {
            found = self.definitions(outer, outer)?.0;
            for (view, indexes) in &mut found {
                let all = view.source().symbols();
                let is_near = |index: &usize| lookup::distance(word, &all[*index]).is_some();
                *indexes = (0..all.len()).filter(is_near).collect();
            }
        }
        if symbols(&found).next().is_none() {
            found = self.spelled_like(word)?;
        }
        let mut near: Vec<_> = symbols(&found).collect();
        near.sort_by_cached_key(|(_, symbol)| lookup::unlikeness(name, symbol));
        let spelled = |(view, symbol): &(&View, &Symbol)| {
            format!("{}:{}", view.location.name, lookup::selector(view.source(), symbol))
        };
        let mut error = Error::about(name, "no such file or symbol").with_kind(ErrorKind::NotFound);
        if let Some((view, symbol)) = near.first() {
            error =
                error.with_hint(format!("the nearest: {}", Vec::from_iter(near.iter().take(3).map(spelled)).join(" ")));
            reading.add(view, vec![Part { within: None, ..Part::of_symbol(view.source(), symbol, *part, name) }]);
        }
        reading.errors.push(error);
        Ok(())
    }

    /// One slip leaves either the start or the end of a word as it was.
    fn spelled_like(&self, word: &str) -> Result<Vec<Definitions>> {
        if !word.is_ascii() || word.is_empty() {
            return Ok(Vec::new());
        }
        let kept = if word.len() < 5 { word.len() } else { (word.len() - 1) / 2 };
        let (start, end, rest) = (&word[..kept], &word[word.len() - kept..], word.len() - kept + 3);
        let search = self.search_project(&format!(r"(?-u)\b(?:{start}\w{{0,{rest}}}|\w{{0,{rest}}}{end})\b"), true)?;
        let defines_one = |view: &View| {
            let is_alike =
                |line: &str| guess::defined(line).is_some_and(|name| lookup::typos(word, &line[name]).is_some());
            search.matches(view.text()).any(|(number, _)| is_alike(view.text().line(number)))
        };
        let is_alike =
            |_: &View, symbol: &Symbol| symbol.path.last().is_some_and(|own| lookup::typos(word, own).is_some());
        Ok(self.symbols_in(&search, defines_one, is_alike)?.0)
    }

    fn search_project(&self, pattern: &str, ignore_case: bool) -> Result<Search> {
        let paths = vec![self.root().to_string_lossy().into_owned()];
        self.search(&GrepRequest { pattern: pattern.to_owned(), paths, ignore_case, ..GrepRequest::default() })
    }

    /// Only the files that pass `could_have` are parsed. Fields, keys and headings count only if nothing else does.
    fn symbols_in(
        &self,
        search: &Search,
        could_have: impl Fn(&View) -> bool + Sync,
        is_wanted: impl Fn(&View, &Symbol) -> bool + Sync,
    ) -> Result<(Vec<Definitions>, bool)> {
        let is_minor =
            |symbol: &Symbol| matches!(symbol.kind, SymbolKind::Field | SymbolKind::Key | SymbolKind::Heading);
        let (mut major, mut minor, mut count) = (Vec::new(), Vec::new(), 0);
        let most = if self.call.output.budget == 0 { usize::MAX } else { MOST_DEFINITIONS };
        let work = |_, view: &View| -> (Vec<usize>, Vec<usize>) {
            let is_worth_parsing = view.source().language().is_some() && could_have(view);
            let all = if is_worth_parsing { view.source().symbols() } else { &[] };
            let mut wanted: Vec<usize> = (0..all.len()).filter(|&index| is_wanted(view, &all[index])).collect();
            // A type's definition wins its name from the blocks that add to it.
            if wanted.iter().any(|&index| !all[index].extends) {
                wanted.retain(|&index| !all[index].extends);
            }
            wanted.into_iter().partition(|&index| !is_minor(&all[index]))
        };
        let (code, data): (Vec<_>, Vec<_>) = search
            .ranked()
            .into_iter()
            .map(|found| &found.location)
            .partition(|file| stet_core::detect_language(&file.path, "").is_none_or(|language| language.is_code()));
        for files in [code, data] {
            self.stream(&files, work, |_, loaded| {
                let Ok((view, (majors, minors))) = loaded else { return Ok(true) };
                count += majors.len();
                minor.extend((!minors.is_empty() && minor.len() <= most).then(|| (view.clone(), minors)));
                major.extend((!majors.is_empty()).then_some((view, majors)));
                self.call.control.check().map(|()| count <= most)
            })?;
            if !major.is_empty() {
                major.sort_by_key(|(view, _)| guess::is_secondary(&view.location.name));
                return Ok((major, count > most));
            }
        }
        let is_cut = minor.len() > most;
        Ok((minor, is_cut))
    }
}

/// A name without the marks that stack traces and prose put on it.
///
/// ```text
/// logrus.(*Entry).Log    logrus.Entry.Log
/// parse()                parse
/// ```
fn plain_name(argument: &str) -> String {
    let name = argument.strip_suffix("()").filter(|name| !name.ends_with("operator")).unwrap_or(argument);
    if name.contains("(*") { name.replacen("(*", "", 1).replacen(").", ".", 1) } else { name.to_owned() }
}

fn symbols(found: &[Definitions]) -> impl Iterator<Item = (&View, &Symbol)> {
    found.iter().flat_map(|(view, indexes)| indexes.iter().map(move |&index| (view, &view.source().symbols()[index])))
}
