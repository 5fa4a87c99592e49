//! A section whose path is a glob: `s` and `rename` in every file that matches.

use std::ops::Range;

use globset::GlobBuilder;
use stet_core::draft;
use stet_core::place::Problem;
use stet_core::script::{Action, Directive, FileRef, Section, Substitution, Version};

use super::Fault;
use super::gather::{Gatherer, fault};
use crate::error::{Error, Result};
use crate::live::View;

type Identifiers = Result<Vec<Range<usize>>, Problem>;
/// The index of each job that has work in a file, with the identifiers for a rename.
type Hits = Vec<(usize, Identifiers)>;

/// One thing to do in every file.
#[derive(Clone, Copy)]
enum Job<'a> {
    Substitute(&'a Substitution),
    Rename { old: &'a str, new: &'a str },
}

const SPECIAL: [char; 4] = ['*', '?', '[', '{'];

impl Gatherer<'_> {
    /// A file that has such a name wins, as `[id].tsx` may.
    pub fn is_glob(&self, file: &FileRef) -> bool {
        let exists = || self.workspace.locate(&file.path).is_ok_and(|location| location.path.exists());
        !matches!(file.version, Version::Blob(_)) && file.path.contains(SPECIAL) && !exists()
    }

    pub fn glob(&mut self, section: &Section) -> Result<(), Box<Fault>> {
        let mut jobs = Vec::new();
        for &Directive { line, ref action } in &section.directives {
            match action {
                Action::Substitute { places, changes } if places.is_empty() => {
                    jobs.extend(changes.iter().map(|change| (line, Job::Substitute(change))));
                }
                Action::Rename { places, old, new } if places.is_empty() => jobs.push((line, Job::Rename { old, new })),
                _ => self.faults.push(Fault::new(line, "a glob takes only `rename`, and `s` with no place")),
            }
        }
        let hits_in = |view: &View| {
            jobs.iter().enumerate().filter_map(|(index, (_, job))| Some((index, job.hit(view)?))).collect()
        };
        let mut is_missed = vec![true; jobs.len()];
        for (view, hits) in self.matching(&section.file.path, &hits_in)? {
            let base = self.base(view.clone(), None);
            for (index, identifiers) in hits {
                let ((line, job), draft) = (jobs[index], &mut self.bases[base].draft);
                let found = match job {
                    Job::Substitute(change) => draft.substitute(line, &[], change),
                    Job::Rename { old, new } => {
                        let renamed =
                            identifiers.and_then(|found| draft.rename(line, &found, new).map(|()| found.len()));
                        renamed.inspect(|_| self.renames(base, line, old, new))
                    }
                };
                match found {
                    Ok(found) => *self.edit_base(base, section.line).matches.get_or_insert(0) += found,
                    Err(problem) => self.faults.push(Fault::new(line, Error::about(&view.location.name, problem))),
                }
                is_missed[index] = false;
            }
        }
        for ((line, job), _) in jobs.iter().zip(is_missed).filter(|(_, is_missed)| *is_missed) {
            self.faults.push(Fault::new(*line, format!("no file that the glob matches has `{}`", job.old())));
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

impl Job<'_> {
    fn old(&self) -> &str {
        match self {
            Self::Substitute(change) => &change.old,
            Self::Rename { old, .. } => old,
        }
    }

    /// `None` if it has nothing to change in this file.
    fn hit(&self, view: &View) -> Option<Identifiers> {
        if let Self::Substitute(change) = self {
            let found = draft::Pattern::substitution(change).and_then(|pattern| pattern.find(view.source()));
            return found.map_or(true, |found| found.count > 0).then_some(Ok(Vec::new()));
        }
        let old = Some(self.old()).filter(|old| view.text().as_str().contains(old))?;
        // Code that cannot be parsed must not be left out of a rename in silence.
        Some(draft::identifiers(view.source(), old)).filter(|found| {
            found.as_ref().map_or_else(|_| view.source().unparsed().is_some(), |found| !found.is_empty())
        })
    }
}
