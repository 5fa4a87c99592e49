//! The files that something other than a path means: a path's tail, a glob, or a path with a slip in it.

use std::path::Path;

use globset::GlobBuilder;
use stet_core::{guess, lookup};

use crate::Workspace;
use crate::error::{Error, Result};
use crate::paths::Location;

pub const GLOB_MARKS: [char; 4] = ['*', '?', '[', '{'];

impl Workspace {
    pub(crate) fn top(&self) -> Location {
        self.root.location(self.root().to_owned())
    }

    /// The one file that `path` is the tail of, or else whose whole path is the tail of `path`.
    pub(crate) fn by_tail(&self, path: &str) -> Option<Location> {
        let files = self.files_under(&self.top(), false);
        let mut found = with_tail(&files, path);
        if found.is_empty() {
            found.extend(files.iter().filter(|file| file.name.contains('/') && Path::new(path).ends_with(&file.name)));
        }
        match found.as_slice() {
            [only] => Some((*only).clone()),
            _ => None,
        }
    }

    /// The folder that a glob starts from, and its files. A part that is some file's own name is no pattern.
    ///
    /// ```text
    /// app/[id]/*.tsx       is the folder `[id]` if there is one, and else `i` or `d`
    /// app/**/[id]/*.tsx    the same, at any depth
    /// ```
    pub(crate) fn by_glob(&self, pattern: &str) -> Result<(Location, Vec<Location>)> {
        let is_plain = |folder: &str| {
            !folder.contains(GLOB_MARKS) || self.locate(folder).is_ok_and(|location| location.path.is_dir())
        };
        let plain =
            pattern.match_indices('/').map(|(at, _)| at + 1).take_while(|&end| is_plain(&pattern[..end])).last();
        let (folder, rest) = plain.map_or((".", pattern), |end| pattern.split_at(end));
        let folder = self.locate(folder)?;
        let mut files = self.files_under(&folder, rest.starts_with('.') || rest.contains("/."));
        let spell = |part: &str| {
            let name = part.find('[').zip(part.rfind(']')).and_then(|(open, close)| part.get(open..=close));
            let is_own = |name: &&str| files.iter().any(|file| file.name.contains(name));
            name.filter(is_own).map_or_else(|| part.to_owned(), |name| part.replace(name, &globset::escape(name)))
        };
        let rest = rest.split('/').map(spell).collect::<Vec<_>>().join("/");
        let glob = GlobBuilder::new(&rest).literal_separator(true).build().map_err(Error::refused)?.compile_matcher();
        files.retain(|file| file.path.strip_prefix(&folder.path).is_ok_and(|inside| glob.is_match(inside)));
        if files.is_empty() {
            return Err(Error::refused(format!("no file matches {pattern}; ignored and hidden files are left out")));
        }
        Ok((folder, files))
    }

    /// The folder and files of an argument that no shell has expanded. Only a star makes it a glob, since `ssl?` and
    /// `operator[]` are names.
    pub(crate) fn by_star(&self, path: &str) -> Option<(Location, Vec<Location>)> {
        (path.contains('*') && self.existing(path).is_err()).then(|| self.by_glob(path).ok())?
    }
}

/// Code comes before tests.
pub fn with_tail<'a>(files: &'a [Location], tail: &str) -> Vec<&'a Location> {
    let ends =
        |file: &&Location| file.name.strip_suffix(tail).is_some_and(|rest| rest.is_empty() || rest.ends_with('/'));
    let mut found: Vec<_> = files.iter().filter(ends).collect();
    found.sort_by_key(|file| guess::is_secondary(&file.name));
    found
}

/// The one file that has this name in another folder, or else with another extension, or else with a slip in it.
pub fn nearest_file<'a>(files: &'a [Location], path: &Path) -> Option<&'a Location> {
    let stem = path.file_stem()?.to_str()?;
    let has_slip = |other: &Path| {
        other.extension() == path.extension()
            && other.file_stem().is_some_and(|other| lookup::typos(stem, &other.to_string_lossy()).is_some())
    };
    let tests: [&dyn Fn(&Path) -> bool; 3] =
        [&|other| other.file_name() == path.file_name(), &|other| other.file_stem() == path.file_stem(), &has_slip];
    let those = |test: &&dyn Fn(&Path) -> bool| Vec::from_iter(files.iter().filter(|file| test(&file.path)));
    match tests.iter().map(those).find(|found| !found.is_empty())?.as_slice() {
        [only] => Some(only),
        _ => None,
    }
}
