//! Where there are no scopes, only the definition is sure, and plain calls of a function that has no namesake.
//!
//! ```text
//! int area(void);       sure
//! n = area();           sure, unless another symbol is called `area`
//! n = shape->area();    doubtful
//! ```

use std::collections::HashMap;
use std::ops::Range;

use super::names::words;
use super::paths::stem;
use super::project::{FileId, Project};
use super::receiver::receiver;
use super::site::{Site, Verdict};
use super::target::Target;
use crate::syntax::Source;

pub struct Outline<'a> {
    project: &'a Project<'a>,
    target: &'a Target,
    /// The path of each symbol of the name, by its file and the end of its name.
    definitions: HashMap<(FileId, usize), &'a [String]>,
    is_unique: bool,
}

impl<'a> Outline<'a> {
    pub fn new(project: &'a Project<'a>, target: &'a Target) -> Self {
        let unindexed =
            project.candidates.iter().copied().filter(|&file| file == target.file || project.index(file).is_none());
        let code = |file: FileId| project.source(file).filter(|_| project.is_in_focus(file));
        let files: Vec<FileId> = unindexed.filter(|&file| code(file).is_some()).collect();
        project.files.for_each(&files, &|file| _ = code(file).map(|source| source.symbols().len()));
        let definitions = files.into_iter().flat_map(|file| {
            let symbols = code(file).into_iter().flat_map(|source| source.symbols());
            let named = symbols.filter(|symbol| symbol.path.last().is_some_and(|last| last == project.name));
            named.map(move |symbol| ((file, symbol.name.end), &symbol.path[..]))
        });
        let mut outline = Self { project, target, definitions: definitions.collect(), is_unique: false };
        outline.is_unique = target.path.len() == 1
            && project.index(target.file).is_none()
            && outline.definitions.iter().all(|(&(file, _), path)| outline.is_target(file, path));
        outline
    }

    /// An overload or a prototype of it.
    fn is_target(&self, file: FileId, path: &[String]) -> bool {
        let (own, other) = (self.project.path(self.target.file), self.project.path(file));
        self.definitions.get(&(self.target.file, self.target.name.end)) == Some(&path)
            && (stem(own) == stem(other) || other.ends_with(".h"))
    }

    pub fn sites(&self, file: FileId, source: &Source) -> Vec<Site> {
        let (text, name) = (source.text().as_str(), self.project.name);
        let site = |range: Range<usize>| {
            let path = self.definitions.get(&(file, range.end));
            let group = match path {
                Some([.., owner, _]) => owner.replace([' ', ','], ""),
                _ => receiver(text, &range),
            };
            let is_sure = match path {
                _ if (file, &range) == (self.target.file, &self.target.name) => true,
                Some(path) => self.is_target(file, path),
                None => self.is_unique && group == name && text[range.end..].starts_with('('),
            };
            let verdict = if is_sure { Verdict::Sure } else { Verdict::Doubtful };
            Site { is_definition: path.is_some(), group, is_bound: is_sure, ..Site::new(file, range, verdict) }
        };
        // In code that can't be parsed, any of the words may be a use.
        source.identifiers(name).unwrap_or_else(|| words(text, name)).into_iter().map(site).collect()
    }
}
