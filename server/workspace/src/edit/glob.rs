//! A section whose path is a glob: `s` and `rename` in every file that matches.

use std::ops::Range;

use globset::GlobBuilder;
use stet_core::draft;
use stet_core::place::Problem;
use stet_core::script::{Action, Directive, FileRef, Section, Version};

use super::Fault;
use super::gather::{Gatherer, fault};
use crate::error::{Error, Result};
use crate::live::View;

type Identifiers = Result<Vec<Range<usize>>, Problem>;
/// The index of each directive that has work in a file, with the identifiers for a rename.
type Hits = Vec<(usize, Identifiers)>;

const SPECIAL: [char; 4] = ['*', '?', '[', '{'];

impl Gatherer<'_> {
    /// A file that has such a name wins, as `[id].tsx` may.
    pub fn is_glob(&self, file: &FileRef) -> bool {
        let exists = || self.workspace.locate(&file.path).is_ok_and(|location| location.path.exists());
        !matches!(file.version, Version::Blob(_)) && file.path.contains(SPECIAL) && !exists()
    }

    pub fn glob(&mut self, section: &Section) -> Result<(), Box<Fault>> {
        let mut wanted = Vec::new();
        for directive in &section.directives {
            match &directive.action {
                Action::Substitute { places, change } if places.is_empty() => {
                    wanted.push((directive, change.old.as_str()))
                }
                Action::Rename { old, .. } => wanted.push((directive, old.as_str())),
                _ => self.faults.push(Fault::new(directive.line, "a glob takes only `rename`, and `s` with no place")),
            }
        }
        let hits_in = |view: &View| {
            wanted
                .iter()
                .enumerate()
                .filter_map(|(index, (directive, old))| Some((index, hit(view, directive, old)?)))
                .collect()
        };
        let mut is_missed = vec![true; wanted.len()];
        for (view, hits) in self.matching(&section.file.path, &hits_in)? {
            let base = self.base(view.clone(), None);
            for (index, identifiers) in hits {
                let (Directive { line, action }, draft) = (wanted[index].0, &mut self.bases[base].draft);
                let found = match action {
                    Action::Substitute { change, .. } => draft.substitute(*line, &[], change),
                    Action::Rename { old, new } => {
                        let renamed =
                            identifiers.and_then(|found| draft.rename(*line, &found, new).map(|()| found.len()));
                        renamed.inspect(|_| self.renames(base, *line, old, new))
                    }
                    _ => continue,
                };
                match found {
                    Ok(found) => *self.edit_base(base, section.line).matches.get_or_insert(0) += found,
                    Err(problem) => self.faults.push(Fault::new(*line, Error::about(&view.location.name, problem))),
                }
                is_missed[index] = false;
            }
        }
        for ((directive, old), _) in wanted.iter().zip(is_missed).filter(|(_, is_missed)| *is_missed) {
            self.faults.push(Fault::new(directive.line, format!("no file that the glob matches has `{old}`")));
        }
        Ok(())
    }

    /// The files that match and have hits. All the parsing is done here, in parallel.
    fn matching(
        &self,
        pattern: &str,
        hits_in: &(impl Fn(&View) -> Hits + Sync),
    ) -> Result<Vec<(View, Hits)>, Box<Fault>> {
        let workspace = self.workspace;
        let literal = &pattern[..pattern.find(SPECIAL).unwrap_or(0)];
        let (folder, rest) =
            literal.rfind('/').map_or((".", pattern), |slash| (&pattern[..=slash], &pattern[slash + 1..]));
        let folder = workspace.locate(folder).map_err(fault)?;
        let glob = GlobBuilder::new(rest).literal_separator(true).build().map_err(fault)?.compile_matcher();
        let open = workspace.open_under(std::slice::from_ref(&folder.path)).map_err(fault)?;
        let hidden = rest.starts_with('.') || rest.contains("/.");
        let mut files = workspace.files_under(&folder, hidden);
        files.retain(|file| file.path.strip_prefix(&folder.path).is_ok_and(|inside| glob.is_match(inside)));
        if files.is_empty() {
            return Err(fault(format!("no file matches {pattern}; ignored and hidden files are left out")));
        }
        let views = workspace.each(&files, |file| match workspace.live(file, &open, None) {
            Ok(view) => Ok(Some(hits_in(&view)).filter(|hits| !hits.is_empty()).map(|hits| (view, hits))),
            Err(_) if crate::walk::is_binary(&file.path) => Ok(None),
            Err(error) => Err(error),
        });
        views.into_iter().filter_map(Result::transpose).collect::<Result<_>>().map_err(fault)
    }
}

/// `None` if the directive has nothing to change in this file.
fn hit(view: &View, directive: &Directive, old: &str) -> Option<Identifiers> {
    let (source, text) = (view.source(), view.text().as_str());
    text.contains(old).then_some(())?;
    if !matches!(directive.action, Action::Rename { .. }) {
        return Some(Ok(Vec::new()));
    }
    // Code that cannot be parsed must not be left out of a rename in silence.
    Some(draft::identifiers(source, old))
        .filter(|found| found.as_ref().map_or_else(|_| source.unparsed().is_some(), |found| !found.is_empty()))
}
