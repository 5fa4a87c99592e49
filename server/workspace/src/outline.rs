//! `outline`: the symbols of files, and of the files in folders.

use serde::Deserialize;
use stet_core::Symbol;
use stet_core::syntax::SymbolKind;

use crate::Workspace;
use crate::error::{Error, Result};
use crate::live::View;
use crate::paths::Location;
use crate::read::{self, Wanted};

#[derive(Debug, Default, clap::Args, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct OutlineRequest {
    #[arg(required = true, value_name = "PATH")]
    #[serde(alias = "path")]
    pub paths: Vec<String>,
}

#[derive(Default)]
pub struct Outlines {
    pub files: Vec<Outline>,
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

struct Target {
    location: Location,
    places: Option<String>,
    /// Named by the caller, not found in a folder.
    is_named: bool,
}

impl Outline {
    pub fn of(view: View, places: Option<&str>) -> Result<Self> {
        let runs = read::runs(&view, places)?;
        // Fields can be addressed, but would double an outline.
        let listed = view.source().symbols().iter().enumerate().filter(|(_, symbol)| symbol.kind != SymbolKind::Field);
        let is_within =
            |symbol: &Symbol| runs.iter().any(|run| run.lines.contains(view.text().lines_of(&symbol.span).first));
        let picked = listed.filter(|(_, symbol)| is_within(symbol)).map(|(index, _)| index).collect();
        Ok(Self { view, picked })
    }

    pub fn symbols(&self) -> impl Iterator<Item = &Symbol> {
        self.picked.iter().map(|&index| &self.view.source().symbols()[index])
    }

    pub fn top_depth(&self) -> usize {
        self.symbols().map(|symbol| symbol.depth).min().unwrap_or(0)
    }

    /// The fewest bytes that its top level can take in a reply.
    fn least_size(&self) -> usize {
        let top = self.top_depth();
        let rows =
            self.symbols().filter(|symbol| symbol.depth == top).map(|symbol| "1-1 \n".len() + symbol.signature.len());
        self.view.location.name.len() + rows.sum::<usize>()
    }
}

impl Workspace {
    pub(crate) fn outline(&self, request: &OutlineRequest) -> Result<Outlines> {
        let mut outlines = Outlines::default();
        let targets = self.targets(read::at_least_one(&request.paths)?, &mut outlines.errors)?;
        let (mut size, mut loaded) = (0, 0);
        let locations: Vec<_> = targets.iter().map(|each| &each.location).collect();
        let work = |index: usize, view: &View| Outline::of(view.clone(), targets[index].places.as_deref());
        self.stream(&locations, work, |index, made| {
            loaded = index + 1;
            match made.and_then(|(_, outline)| outline) {
                Ok(outline) if targets[index].is_named || !outline.picked.is_empty() => {
                    size += outline.least_size();
                    outlines.files.push(outline);
                }
                Err(error) if targets[index].is_named => outlines.errors.push(error),
                _ => {}
            }
            // So a large folder costs no more than its first page.
            Ok(size <= self.call.output.room())
        })?;
        outlines.unread = targets[loaded..].iter().map(|each| each.location.name.clone()).collect();
        Ok(outlines)
    }

    fn targets(&self, arguments: &[String], errors: &mut Vec<Error>) -> Result<Vec<Target>> {
        let mut targets = Vec::new();
        for argument in arguments {
            let Wanted { path, places } = self.wanted(argument);
            match self.locate(&path) {
                Ok(location) if location.path.is_dir() => {
                    let (_, files) = self.files(&path, false)?;
                    let known = files.into_iter().filter(|file| {
                        stet_core::detect_language(&file.path, "").is_some() || file.path.extension().is_none()
                    });
                    targets.extend(known.map(|location| Target { location, places: None, is_named: false }));
                }
                Ok(location) => targets.push(Target { location, places, is_named: true }),
                Err(error) => errors.push(error),
            }
        }
        Ok(targets)
    }
}
