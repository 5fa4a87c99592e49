//! `outline`: the symbols of files, and of the files in folders.

mod overview;

pub use overview::Overview;
use serde::Deserialize;
use stet_core::notebook::is_notebook;
use stet_core::syntax::SymbolKind;
use stet_core::{Lines, Symbol};

use crate::Workspace;
use crate::error::{Error, Result};
use crate::live::View;
use crate::paths::Location;
use crate::read::{Excerpt, Reading};

/// A folder whose outline is longer gets an overview, unless it has only a few files.
const LARGE_BYTES: usize = 6_000;
const LEAST_FILES_SUMMED: usize = 6;

#[derive(Debug, Default, clap::Args, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct OutlineRequest {
    /// Folders, or anything that `read` takes
    #[arg(required = true, value_name = "PATH")]
    #[serde(alias = "path")]
    pub paths: Vec<String>,
}

#[derive(Default)]
pub struct Outlines {
    pub files: Vec<Outline>,
    pub overviews: Vec<Overview>,
    /// What was wrong with some of the arguments.
    pub errors: Vec<Error>,
    /// The names of the files that the budget could not reach.
    pub unread: Vec<String>,
}

pub struct Outline {
    pub view: View,
    /// Indexes of the view's symbols.
    picked: Vec<usize>,
}

impl Outlines {
    /// A file that is named twice is shown once.
    fn add(&mut self, outline: Outline) {
        let is_same = |known: &&mut Outline| {
            known.view.location.path == outline.view.location.path && known.view.text() == outline.view.text()
        };
        let Some(known) = self.files.iter_mut().find(is_same) else { return self.files.push(outline) };
        known.picked.extend(outline.picked);
        known.picked.sort_unstable();
        known.picked.dedup();
    }

    /// The fewest bytes that the files' top levels can take in a reply.
    fn least_size(&self) -> usize {
        self.files.iter().map(|outline| outline.size(outline.top_depth())).sum()
    }
}

impl Outline {
    /// The symbols that start within `runs`.
    pub fn of(view: View, runs: &[Lines]) -> Self {
        // Fields can be addressed, but would double an outline.
        let listed = view.source().symbols().iter().enumerate().filter(|(_, symbol)| symbol.kind != SymbolKind::Field);
        let is_within = |symbol: &Symbol| runs.iter().any(|run| run.contains(view.text().line_of(symbol.span.start)));
        let picked = listed.filter(|(_, symbol)| is_within(symbol)).map(|(index, _)| index).collect();
        Self { view, picked }
    }

    fn whole(view: View) -> Self {
        let lines = view.text().all_lines();
        Self::of(view, lines.as_slice())
    }

    pub fn symbols(&self) -> impl Iterator<Item = &Symbol> {
        self.picked.iter().map(|&index| &self.view.source().symbols()[index])
    }

    pub fn top_depth(&self) -> usize {
        self.symbols().map(|symbol| symbol.depth).min().unwrap_or(0)
    }

    /// The fewest bytes that it takes in a reply, down to `depth`.
    fn size(&self, depth: usize) -> usize {
        let rows = self.symbols().filter(|symbol| symbol.depth <= depth);
        self.view.location.name.len() + rows.map(|symbol| "1-1 \n".len() + symbol.signature.len()).sum::<usize>()
    }
}

impl Workspace {
    pub(crate) fn outline(&self, request: &OutlineRequest) -> Result<Outlines> {
        let mut outlines = Outlines::default();
        for argument in &self.expanded(&request.paths)? {
            let path = self.wanted(argument).path;
            if self.locate(&path).is_ok_and(|location| location.path.is_dir()) {
                self.outline_folder(&path, &mut outlines)?;
            } else if outlines.least_size() > self.call.output.room() {
                outlines.unread.push(argument.clone());
            } else {
                let mut reading = Reading::default();
                self.read_argument(argument, &mut reading)?;
                outlines.errors.extend(reading.errors);
                for Excerpt { view, parts } in reading.excerpts {
                    outlines.add(Outline::of(view, &Vec::from_iter(parts.iter().map(|part| part.run.lines))));
                }
            }
        }
        Ok(outlines)
    }

    fn outline_folder(&self, path: &str, outlines: &mut Outlines) -> Result<()> {
        let (folder, files) = self.files(path, false)?;
        let has_language = |file: &&Location| {
            let path = &file.path;
            stet_core::detect_language(path, "").is_some() || is_notebook(path) || path.extension().is_none()
        };
        let known: Vec<&Location> = files.iter().filter(has_language).collect();
        let (output, mut loaded) = (self.call.output, 0);
        let (mut found, mut least, mut full, mut overview) = (Vec::new(), outlines.least_size(), 0, None);
        let mut may_sum_up = output.budget > 0 && !output.json && known.len() >= LEAST_FILES_SUMMED;
        let work = |_, view: &View| Outline::whole(view.clone());
        self.stream(&known, work, |index, made| {
            loaded = index + 1;
            if let Some((_, outline)) = made.ok().filter(|(_, outline)| !outline.picked.is_empty()) {
                (least, full) = (least + outline.size(outline.top_depth()), full + outline.size(usize::MAX));
                found.push(outline);
            }
            if may_sum_up && full > LARGE_BYTES.min(output.room()) {
                (overview, may_sum_up) = (self.overview(&folder, &files)?, false);
            }
            // So a large folder costs no more than its first page.
            Ok(overview.is_none() && least <= output.room())
        })?;
        if overview.is_none() {
            found.into_iter().for_each(|outline| outlines.add(outline));
            outlines.unread.extend(known[loaded..].iter().map(|file| file.name.clone()));
        }
        outlines.overviews.extend(overview);
        Ok(())
    }
}
