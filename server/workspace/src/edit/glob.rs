//! A section whose path is a glob: `s`, `rewrite`, `rename` or `vi` in every file that matches.

use std::cell::LazyCell;
use std::ops::Range;
use std::time::Instant;

use stet_core::draft::{self, Found, Pattern};
use stet_core::place::Problem;
use stet_core::script::{Action, Directive, FileRef, Section, Version};
use stet_core::{Edit, limits, words};
use stet_vi::{Request, State};

use super::gatherer::{Gatherer, Step, fault};
use super::{Fault, checks};
use crate::error::{Error, Result};
use crate::file_lookup::GLOB_MARKS;
use crate::live::View;

/// One thing to do in every file.
enum Job<'a> {
    Pattern(Pattern<'a>),
    Rename { old: &'a str, new: &'a str },
    Vi(&'a str),
}

/// What a job finds to do in one file.
enum Hit {
    Matches(Found),
    Identifiers(Vec<Range<usize>>),
    /// With the lines of the vi script that found nothing.
    Edit(Edit, Vec<usize>),
    /// The file has the text, but no grammar for it.
    NoGrammar,
}

/// The index of each job that has work in a file, with that work.
type Hits = Vec<(usize, Result<Hit, Problem>)>;

const MOST_LISTED: usize = 8;

impl Gatherer<'_> {
    /// A file that has such a name wins, as `[id].tsx` may.
    pub fn is_glob(&self, file: &FileRef) -> bool {
        let exists = || self.workspace.locate(&file.path).is_ok_and(|location| location.path.exists());
        !matches!(file.version, Version::Blob(_)) && file.path.contains(GLOB_MARKS) && !exists()
    }

    pub fn glob(&mut self, section: &Section) -> Step {
        let jobs = self.jobs(section);
        let hits_in = |view: &View| {
            jobs.iter().enumerate().filter_map(|(index, (_, job))| Some((index, job.hit(view)?))).collect()
        };
        let mut by_job: Vec<Vec<(View, Result<Hit, Problem>)>> = jobs.iter().map(|_| Vec::new()).collect();
        for (view, hits) in self.matching(&section.file.path, &hits_in)? {
            // The files are then in the receipt in the order of their paths.
            if hits.iter().any(|(_, hit)| !matches!(hit, Ok(Hit::NoGrammar))) {
                let base = self.base(view.clone(), None);
                self.edit_base(base, section.line);
            }
            hits.into_iter().for_each(|(index, hit)| by_job[index].push((view.clone(), hit)));
        }
        for ((line, job), hits) in jobs.iter().zip(by_job) {
            if let Err(fault) = self.run_job(*line, job, hits) {
                self.faults.push(Fault { line: *line, ..*fault });
            }
        }
        Ok(())
    }

    fn jobs<'s>(&mut self, section: &'s Section) -> Vec<(usize, Job<'s>)> {
        let mut jobs = Vec::new();
        for &Directive { line, ref action } in &section.directives {
            match action {
                Action::Substitute { places, changes } if places.is_empty() => {
                    for pattern in changes.iter().map(Pattern::substitution) {
                        match pattern {
                            Ok(pattern) => jobs.push((line, Job::Pattern(pattern))),
                            Err(problem) => self.faults.push(Fault::new(line, problem)),
                        }
                    }
                }
                Action::Rewrite { places, rewrite } if places.is_empty() => {
                    jobs.push((line, Job::Pattern(Pattern::Rewrite(rewrite))));
                }
                Action::Rename { places, old, new } if places.is_empty() => jobs.push((line, Job::Rename { old, new })),
                Action::Vi(script) => jobs.push((line, Job::Vi(script))),
                _ => self
                    .faults
                    .push(Fault::new(line, "a glob takes only `s`, `rewrite`, `rename` and `vi`, with no place")),
            }
        }
        jobs
    }

    fn run_job(&mut self, line: usize, job: &Job, mut hits: Vec<(View, Result<Hit, Problem>)>) -> Step {
        let passed_over: Vec<_> = hits.extract_if(.., |(_, hit)| matches!(hit, Ok(Hit::NoGrammar))).collect();
        let names: Vec<&str> = passed_over.iter().take(MOST_LISTED).map(|(view, _)| &*view.location.name).collect();
        let others = if passed_over.len() > MOST_LISTED { ", …" } else { "" };
        let note = (!names.is_empty()).then(|| {
            let (count, names) = (words::count(passed_over.len(), "file"), names.join(", "));
            format!("`{}` is left in {count} with no grammar for code, where `s` works: {names}{others}", job.shown())
        });
        if hits.is_empty() {
            return Err(fault(note.unwrap_or_else(|| format!("no file that the glob matches has `{}`", job.shown()))));
        }
        self.notes.extend(note);
        self.check_job(job, &hits)?;
        for (view, hit) in hits {
            let base = self.base(view.clone(), None);
            let draft = &mut self.bases[base].draft;
            let count = hit.and_then(|hit| match (hit, job) {
                (Hit::Matches(found), _) => draft.apply(line, found),
                (Hit::Identifiers(found), Job::Rename { new, .. }) => {
                    draft.rename(line, &found, new).map(|()| found.len())
                }
                (Hit::Edit(edit, _), _) => draft.adopt(line, &edit, Vec::new()).map(|()| edit.replacements().len()),
                (Hit::Identifiers(_) | Hit::NoGrammar, _) => Ok(0),
            });
            let checked = count
                .map_err(|problem| Box::new(Fault::in_view(0, &view, problem)))
                .and_then(|count| self.check_bytes(&view, self.bases[base].draft.changes_of(line)).map(|()| count));
            match checked {
                Ok(count) => self.count_matches(base, line, count),
                Err(fault) => {
                    let message = Error::about(&view.location.name, &fault.message).to_string();
                    self.faults.push(Fault { line, message, ..*fault });
                }
            }
            if let Job::Rename { old, new } = job {
                self.renames(base, line, old, new);
            }
        }
        Ok(())
    }

    /// The guards that judge all of a job's files together.
    fn check_job(&self, job: &Job, hits: &[(View, Result<Hit, Problem>)]) -> Step {
        let idle_lines =
            |hit: &Result<Hit, Problem>| if let Ok(Hit::Edit(_, idle)) = hit { idle.clone() } else { Vec::new() };
        let is_idle = |number: &usize| hits.iter().all(|(_, hit)| idle_lines(hit).contains(number));
        if let Some(number) = hits.first().and_then(|(_, hit)| idle_lines(hit).into_iter().find(is_idle)) {
            return Err(fault(format!("vi line {number} has no match in any file")));
        }
        if self.force || self.script.is_data || !matches!(job, Job::Pattern(Pattern::Substitution(_))) {
            return Ok(());
        }
        let mut repeats = hits.iter().map(|(view, hit)| match hit {
            Ok(Hit::Matches(found)) => checks::check_repeat(view, found.matches.iter().map(|each| &each.change)),
            _ => Ok(()),
        });
        repeats.next().filter(|_| repeats.all(|each| each.is_err())).unwrap_or(Ok(()))
    }

    /// The files that match and have hits. All the parsing is done here, in parallel.
    fn matching(&self, pattern: &str, hits_in: &(impl Fn(&View) -> Hits + Sync)) -> Step<Vec<(View, Hits)>> {
        let workspace = self.workspace;
        let (folder, files) = workspace.by_glob(pattern).map_err(fault)?;
        let open = workspace.open_under(std::slice::from_ref(&folder.path)).map_err(fault)?;
        let deadline = Instant::now() + limits::GLOB_TIME;
        let views = workspace.each(&files, |file| {
            workspace.call.control.check()?;
            if Instant::now() > deadline {
                return Err(Error::refused("the glob is over its time limit; give it fewer files"));
            }
            match workspace.live(file, &open, None) {
                Ok(view) => Ok(Some(hits_in(&view)).filter(|hits| !hits.is_empty()).map(|hits| (view, hits))),
                Err(_) if crate::walk::is_binary(&file.path) => Ok(None),
                Err(error) => Err(error),
            }
        });
        views.into_iter().filter_map(Result::transpose).collect::<Result<_>>().map_err(fault)
    }
}

impl Job<'_> {
    fn shown(&self) -> std::borrow::Cow<'_, str> {
        let text = match self {
            Self::Pattern(pattern) => pattern.as_str(),
            Self::Rename { old, .. } => old,
            Self::Vi(script) => script.lines().next().unwrap_or(""),
        };
        words::glimpse(text, 60)
    }

    /// `None` if it has nothing to change in this file.
    fn hit(&self, view: &View) -> Option<Result<Hit, Problem>> {
        // On a copy, so that the trees of a thousand files are not all kept until the end.
        let (source, text) = (LazyCell::new(|| view.source().edited(&Edit::default())), view.text());
        match self {
            Self::Pattern(pattern) => match pattern.may_match(text).then(|| pattern.find(&source))? {
                Ok(found) => (found.count > 0).then_some(Ok(Hit::Matches(found))),
                Err(_) if matches!(pattern, Pattern::Rewrite(_)) && !has_code(view) => Some(Ok(Hit::NoGrammar)),
                Err(problem) => Some(Err(problem)),
            },
            Self::Rename { old, .. } => {
                match words::whole(text.as_str(), old).next().map(|_| draft::identifiers(&source, old))? {
                    Ok(found) => (!found.is_empty()).then_some(Ok(Hit::Identifiers(found))),
                    Err(_) if source.unparsed().is_none() => Some(Ok(Hit::NoGrammar)),
                    Err(problem) => Some(Err(problem)),
                }
            }
            Self::Vi(script) => vi(view, script).transpose(),
        }
    }
}

/// Whether the file's own grammar is that of its code, as a page's or a notebook's is not.
fn has_code(view: &View) -> bool {
    let language = view.source().language();
    language.is_some_and(|it| it.is_code() && it.embedded.is_empty()) && view.document.notebook().is_none()
}

/// Runs a vi script from the top of a file. A `:%s` or `:g` with no match is passed over, and so is the file if a search
/// fails before anything has changed.
fn vi(view: &View, script: &str) -> Result<Option<Hit>, Problem> {
    let read = |_: &str| Err("`:r` does not work over a glob".to_owned());
    let run = |lines: &[&str]| {
        let (source, script) = (view.source(), &lines.join("\n"));
        stet_vi::run(Request { source, state: State::default(), script, numbers_allowed: false, read: &read })
    };
    let (mut lines, mut idle): (Vec<&str>, _) = (script.lines().collect(), Vec::new());
    loop {
        let failure = match run(&lines) {
            Ok(run) => return Ok((!run.edit.is_empty()).then_some(Hit::Edit(run.edit, idle))),
            Err(failure) => failure,
        };
        let index = failure.script_line - 1;
        if failure.found_nothing && [":%s", ":g", ":v"].iter().any(|start| lines[index].trim_start().starts_with(start))
        {
            lines[index] = "";
            idle.push(failure.script_line);
        } else if failure.found_nothing && run(&lines[..index]).is_ok_and(|run| run.edit.is_empty()) {
            return Ok(None);
        } else {
            return Err(format!("vi line {}: {}", failure.script_line, failure.message).into());
        }
    }
}
