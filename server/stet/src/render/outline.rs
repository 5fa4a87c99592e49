//! `outline`: the skeletons of files. Over budget it drops depth first, and only then stops.

use serde_json::{Value, json};
use stet_core::syntax::SymbolKind;
use stet_core::{Lines, Symbol, words};
use stet_workspace::{Error, Location, Result, View, Workspace};

use super::page::Page;
use super::{Output, Reply, read};

const LAST_LINES_BYTES: usize = 700;

struct Wanted {
    location: Location,
    places: Option<String>,
    /// Named by the caller, not found in a folder.
    is_named: bool,
}

struct Skeleton {
    view: View,
    rows: Vec<Row>,
}

struct Row {
    symbol: usize,
    lines: Lines,
    /// Below the shallowest row of its file.
    depth: usize,
    text: String,
}

pub fn outline(workspace: &Workspace, arguments: &[String], output: Output) -> Reply {
    super::reply(workspace, output, |page| {
        let wanted = expand(page, arguments)?;
        let (mut skeletons, mut top_level_cost, mut loaded) = (Vec::new(), 0, 0);
        let locations: Vec<_> = wanted.iter().map(|each| &each.location).collect();
        let work = |index: usize, view: &View| Skeleton::of(view.clone(), wanted[index].places.as_deref());
        workspace.stream(&locations, work, |index, made| {
            loaded = index + 1;
            match made.and_then(|(_, skeleton)| skeleton) {
                Ok(skeleton) if wanted[index].is_named || !skeleton.rows.is_empty() => {
                    top_level_cost += skeleton.cost(page, 0);
                    skeletons.push(skeleton);
                }
                Err(Error::Refused(why)) if wanted[index].is_named => page.problem(&why),
                _ => {}
            }
            // So a large folder costs no more than its first page.
            Ok(top_level_cost <= page.room())
        })?;
        let unloaded = wanted[loaded..].iter().map(|each| each.location.name.clone());
        if let Some(rest) = show(page, &skeletons)?.or_else(|| (loaded < wanted.len()).then(Vec::new)) {
            page.more("outline", rest.into_iter().chain(unloaded));
        } else if page.text_len() == 0 {
            page.note("no symbols there");
        }
        Ok(())
    })
}

pub fn has_rows(view: &View) -> bool {
    view.source().symbols().iter().any(is_listed)
}

/// For a whole file that is too long to read at once. Gives `false` if not even its header fits.
pub fn instead_of_lines(page: &mut Page, view: &View) -> Result<bool> {
    let name = &view.location.name;
    let skeleton = Skeleton::of(view.clone(), None)?;
    let lines = words::count(view.text().line_count(), "line");
    let why = format!("({lines}, too long to show: this is the outline; read {name}:SYMBOL, or page with {name}:1-)");
    let kept_back = page.reserve;
    page.reserve += page.cost(why.len(), || why.as_str().into()) + name.len() + 40;
    let shown = skeleton.show(page, deepest_fitting(page, std::slice::from_ref(&skeleton)));
    page.reserve = kept_back;
    match shown? {
        Shown::Nothing => return Ok(false),
        Shown::UpTo(line) => _ = page.note(&format!("(more: outline {name}:{line}-)")),
        Shown::All => {}
    }
    Ok(page.note(&why))
}

fn expand(page: &mut Page, arguments: &[String]) -> Result<Vec<Wanted>> {
    let workspace = page.workspace;
    let mut wanted = Vec::new();
    for argument in arguments {
        let stet_workspace::Wanted { path, places } = workspace.wanted(argument);
        match workspace.locate(&path) {
            Ok(location) if location.path.is_dir() => {
                let (_, files) = workspace.files(&path, false)?;
                let known = files.into_iter().filter(|file| {
                    stet_core::detect_language(&file.path, "").is_some() || file.path.extension().is_none()
                });
                wanted.extend(known.map(|location| Wanted { location, places: None, is_named: false }));
            }
            Ok(location) => wanted.push(Wanted { location, places, is_named: true }),
            Err(error) => page.problem(&error.to_string()),
        }
    }
    Ok(wanted)
}

/// Gives the arguments for what did not fit.
fn show(page: &mut Page, skeletons: &[Skeleton]) -> Result<Option<Vec<String>>> {
    let mut depth = usize::MAX;
    if skeletons.iter().map(|skeleton| skeleton.cost(page, depth)).sum::<usize>() > page.room() {
        page.reserve_for(LAST_LINES_BYTES.min(page.budget() / 3));
        depth = deepest_fitting(page, skeletons);
    }
    let names = |from: usize| skeletons[from..].iter().map(|skeleton| skeleton.view.location.name.clone());
    let mut rest = None;
    for (index, skeleton) in skeletons.iter().enumerate() {
        rest = match skeleton.show(page, depth)? {
            Shown::All => continue,
            Shown::Nothing => Some(names(index).collect()),
            Shown::UpTo(line) => {
                Some([format!("{}:{line}-", skeleton.view.location.name)].into_iter().chain(names(index + 1)).collect())
            }
        };
        break;
    }
    if skeletons.iter().flat_map(|skeleton| &skeleton.rows).any(|row| row.depth > depth) {
        page.closing_note("(deeper symbols left out; outline PATH:SYMBOL shows them)");
    }
    Ok(rest)
}

fn deepest_fitting(page: &Page, skeletons: &[Skeleton]) -> usize {
    let deepest = skeletons.iter().flat_map(|skeleton| &skeleton.rows).map(|row| row.depth).max().unwrap_or(0);
    let fits =
        |depth: &usize| skeletons.iter().map(|skeleton| skeleton.cost(page, *depth)).sum::<usize>() <= page.room();
    (1..=deepest).take_while(fits).last().unwrap_or(0)
}

/// Fields can be addressed, but would double an outline.
fn is_listed(symbol: &Symbol) -> bool {
    symbol.kind != SymbolKind::Field
}

enum Shown {
    Nothing,
    /// The rows that start before this line.
    UpTo(usize),
    All,
}

impl Skeleton {
    fn of(view: View, places: Option<&str>) -> Result<Self> {
        let runs = read::runs(&view, places)?;
        let listed = view.source().symbols().iter().enumerate().filter(|(_, symbol)| is_listed(symbol));
        let placed = listed.map(|(index, symbol)| (index, symbol, view.text().lines_of(&symbol.span)));
        let picked: Vec<_> =
            placed.filter(|(.., lines)| runs.iter().any(|run| run.lines.contains(lines.first))).collect();
        let top = picked.iter().map(|(_, symbol, _)| symbol.depth).min().unwrap_or(0);
        let row = |(index, symbol, lines): (usize, &Symbol, Lines)| {
            let (depth, signature) = (symbol.depth - top, view.document.encoding().display(&symbol.signature));
            Row {
                symbol: index,
                lines,
                depth,
                text: format!("{}{}-{} {signature}", "  ".repeat(depth), lines.first, lines.last),
            }
        };
        let rows = picked.into_iter().map(row).collect();
        Ok(Self { view, rows })
    }

    fn json(&self, row: &Row) -> Value {
        let symbol = &self.view.source().symbols()[row.symbol];
        let (first, last, name) = (row.lines.first, row.lines.last, symbol.path.join("."));
        json!({ "name": name, "kind": symbol.kind, "first": first, "last": last, "depth": symbol.depth, "signature": symbol.signature })
    }

    fn cost(&self, page: &Page, depth: usize) -> usize {
        let rows =
            self.rows.iter().filter(|row| row.depth <= depth).map(|row| page.cost(row.text.len(), || self.json(row)));
        let notes = self.notes().into_iter().map(|note| page.cost(note.len(), || note.into()));
        page.header_cost(&self.view) + rows.chain(notes).sum::<usize>()
    }

    fn notes(&self) -> Vec<String> {
        let mut notes: Vec<String> = read::notes(&self.view).into_iter().map(str::to_owned).collect();
        if self.rows.is_empty() && !self.view.text().is_empty() {
            let why = match (self.view.source().language(), self.view.source().unparsed()) {
                (None, _) => "no outline for this kind of file".to_owned(),
                (_, Some(unparsed)) => unparsed.to_string(),
                (_, None) => "no symbols".to_owned(),
            };
            notes.push(format!("({why}; {})", words::count(self.view.text().line_count(), "line")));
        }
        notes
    }

    fn show(&self, page: &mut Page, depth: usize) -> Result<Shown> {
        let first_row = self.rows.first().map_or(0, |row| page.cost(row.text.len(), || self.json(row)));
        if !page.header(&self.view, first_row)? {
            return Ok(Shown::Nothing);
        }
        self.notes().iter().for_each(|note| _ = page.note(note));
        for row in self.rows.iter().filter(|row| row.depth <= depth) {
            if !page.entry("symbols", &row.text, || self.json(row)) {
                return Ok(Shown::UpTo(row.lines.first));
            }
            page.saw(Lines::one(row.lines.first));
            page.saw(Lines::one(row.lines.last));
        }
        Ok(Shown::All)
    }
}
