//! A section whose path is a glob: `s` and `rename` in every file that matches.

use globset::GlobBuilder;
use stet_core::script::{Action, FileRef, Section, Version};

use super::Fault;
use super::gather::{Gatherer, fault};
use crate::error::Result;
use crate::live::View;

const SPECIAL: [char; 4] = ['*', '?', '[', '{'];

impl<'a> Gatherer<'a> {
    /// A file that has such a name wins, as `[id].tsx` may.
    pub fn is_glob(&self, file: &FileRef) -> bool {
        let exists = || self.workspace.locate(&file.path).is_ok_and(|location| location.path.exists());
        !matches!(file.version, Version::Blob(_)) && file.path.contains(SPECIAL) && !exists()
    }

    pub fn glob(&mut self, section: &'a Section) -> Result<(), Box<Fault>> {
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
        let is_wanted = |view: &View| {
            let mut present = wanted.iter().filter(|(_, needle)| view.text().as_str().contains(needle)).peekable();
            let is_wanted = present.peek().is_some();
            // Parsing here is parallel.
            if present.any(|(directive, _)| matches!(directive.action, Action::Rename { .. })) {
                view.source().tree();
            }
            is_wanted
        };
        let mut totals = vec![0; wanted.len()];
        for view in self.matching(&section.file.path, &is_wanted)? {
            let index = self.base(view.clone(), None);
            for ((directive, _), total) in
                wanted.iter().zip(&mut totals).filter(|((_, needle), _)| view.text().as_str().contains(needle))
            {
                let (line, draft) = (directive.line, &mut self.bases[index].draft);
                let found = match &directive.action {
                    Action::Substitute { change, .. } => draft.substitute(line, &[], change),
                    Action::Rename { old, new }
                        if view.source().identifiers(old).is_some_and(|found| !found.is_empty()) =>
                    {
                        self.renames.push((line, index, old, new));
                        draft.rename(line, old, new)
                    }
                    _ => continue,
                };
                match found {
                    Ok(found) => *self.edit_base(index, section.line).matches.get_or_insert(0) += found,
                    Err(problem) => self.faults.push(Fault::in_view(line, &view, problem)),
                }
                *total += 1;
            }
        }
        let missed = wanted.iter().zip(totals).filter(|(_, total)| *total == 0);
        self.faults.extend(missed.map(|((directive, needle), _)| {
            Fault::new(directive.line, format!("no file that the glob matches has `{needle}`"))
        }));
        Ok(())
    }

    fn matching(&self, pattern: &str, is_wanted: &(impl Fn(&View) -> bool + Sync)) -> Result<Vec<View>, Box<Fault>> {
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
            Ok(view) => Ok(is_wanted(&view).then_some(view)),
            Err(_) if crate::walk::is_binary(&file.path) => Ok(None),
            Err(error) => Err(error),
        });
        views.into_iter().filter_map(Result::transpose).collect::<Result<_>>().map_err(fault)
    }
}
