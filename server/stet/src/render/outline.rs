//! `outline`: the skeletons of files. Over budget it drops depth first, and only then stops.

use serde_json::{Value, json};
use stet_core::{Lines, Symbol, words};
use stet_workspace::View;
use stet_workspace::outline::{Outline, Outlines, Overview};
use stet_workspace::places::Run;

use super::notes;
use super::page::Page;

const LAST_LINES_BYTES: usize = 700;
/// About 900 tokens.
const OVERVIEW_BYTES: usize = 2_900;

struct Skeleton<'a> {
    view: &'a View,
    rows: Vec<Row<'a>>,
}

struct Row<'a> {
    symbol: &'a Symbol,
    lines: Lines,
    /// Below the shallowest row of its file.
    depth: usize,
    text: String,
}

pub fn outline(page: &mut Page, outlines: &Outlines) {
    outlines.errors.iter().for_each(|error| page.problem(error));
    outlines.overviews.iter().for_each(|each| overview(page, each));
    let skeletons: Vec<_> = outlines.files.iter().map(Skeleton::of).collect();
    if let Some(rest) = show(page, &skeletons).or_else(|| (!outlines.unread.is_empty()).then(Vec::new)) {
        page.more("outline", rest.into_iter().chain(outlines.unread.iter().cloned()));
    } else if page.text_len() == 0 {
        page.note("no symbols there");
    }
}

fn overview(page: &mut Page, Overview { folder, file_count, folders, files }: &Overview) {
    let sizes: String = folders.iter().map(|(name, count)| format!(", {name} {count}")).collect();
    page.end_file();
    page.note(&format!("({folder}: {}{sizes})", words::count(*file_count, "file")));
    page.note("(its main files, with their most used symbols; outline a file or a smaller folder for all)");
    let mut room = OVERVIEW_BYTES.min(page.room());
    for skeleton in files.iter().map(Skeleton::flat) {
        let Some(left) = room.checked_sub(skeleton.cost(page, 0)) else { continue };
        skeleton.show(page, 0);
        room = left;
    }
}

/// The bytes that the outline of some lines would take in their place, if they have one.
pub fn cost(page: &Page, view: &View, lines: Lines) -> Option<usize> {
    let outline = Outline::of(view.clone(), &[lines]);
    let skeleton = Skeleton::of(&outline);
    (!skeleton.rows.is_empty()).then(|| skeleton.cost(page, usize::MAX) + why_outlined(view, lines).len() * 2)
}

/// For a file or a class that is too long to read at once. It goes under the open header, within `bytes`.
pub fn instead_of_lines(page: &mut Page, view: &View, lines: Lines, bytes: usize) {
    let (name, why) = (&view.location.name, why_outlined(view, lines));
    let outline = Outline::of(view.clone(), &[lines]);
    let skeleton = Skeleton::of(&outline);
    let kept_back = page.reserve;
    page.reserve += page.room().saturating_sub(bytes) + page.cost(why.len(), || why.as_str().into()) + name.len() + 40;
    let fitted = skeleton.show_rows(page, deepest_fitting(page, std::slice::from_ref(&skeleton)));
    page.reserve = kept_back;
    if let Fitted::UpTo(first) = fitted {
        page.note(&format!("(more: outline {name}:{})", spelled(view, Lines { first, ..lines })));
    }
    page.note(&why);
}

fn why_outlined(view: &View, lines: Lines) -> String {
    let (name, count, range) = (&view.location.name, words::count(lines.count(), "line"), spelled(view, lines));
    format!("({count}, too long to show: this is the outline; read {name}:SYMBOL, or page with {name}:{range})")
}

fn spelled(view: &View, lines: Lines) -> String {
    Run { lines, from: 0 }.spelled(view.text().line_count())
}

/// Gives the arguments for what did not fit.
fn show(page: &mut Page, skeletons: &[Skeleton]) -> Option<Vec<String>> {
    let mut depth = usize::MAX;
    if skeletons.iter().map(|skeleton| skeleton.cost(page, depth)).sum::<usize>() > page.room() {
        page.reserve_for(LAST_LINES_BYTES.min(page.budget() / 3));
        depth = deepest_fitting(page, skeletons);
    }
    let names = |from: usize| skeletons[from..].iter().map(|skeleton| skeleton.view.location.name.clone());
    let mut rest = None;
    for (index, skeleton) in skeletons.iter().enumerate() {
        rest = match skeleton.show(page, depth) {
            Fitted::All => continue,
            Fitted::Nothing => Some(names(index).collect()),
            Fitted::UpTo(line) => {
                Some([format!("{}:{line}-", skeleton.view.location.name)].into_iter().chain(names(index + 1)).collect())
            }
        };
        break;
    }
    if skeletons.iter().flat_map(|skeleton| &skeleton.rows).any(|row| row.depth > depth) {
        page.closing_note("(deeper symbols left out; outline PATH:SYMBOL shows them)");
    }
    rest
}

fn deepest_fitting(page: &Page, skeletons: &[Skeleton]) -> usize {
    let deepest = skeletons.iter().flat_map(|skeleton| &skeleton.rows).map(|row| row.depth).max().unwrap_or(0);
    let fits =
        |depth: &usize| skeletons.iter().map(|skeleton| skeleton.cost(page, *depth)).sum::<usize>() <= page.room();
    (1..=deepest).take_while(fits).last().unwrap_or(0)
}

enum Fitted {
    Nothing,
    /// The rows that start before this line.
    UpTo(usize),
    All,
}

impl<'a> Skeleton<'a> {
    fn of(outline: &'a Outline) -> Self {
        let (view, top) = (&outline.view, outline.top_depth());
        let row = |symbol: &'a Symbol| {
            let (lines, depth) = (view.text().lines_of(&symbol.span), symbol.depth - top);
            let signature = view.document.encoding().display(&symbol.signature);
            Row {
                symbol,
                lines,
                depth,
                text: format!("{}{}-{} {signature}", "  ".repeat(depth), lines.first, lines.last),
            }
        };
        Self { view, rows: outline.symbols().map(row).collect() }
    }

    /// For symbols of which none is inside another, though some may be in a namespace.
    fn flat(outline: &'a Outline) -> Self {
        let Self { view, rows } = Self::of(outline);
        let unindented = |row: Row<'a>| Row { depth: 0, text: row.text.trim_start().to_owned(), ..row };
        Self { view, rows: rows.into_iter().map(unindented).collect() }
    }

    fn json(&self, row: &Row) -> Value {
        let symbol = row.symbol;
        let (first, last, name) = (row.lines.first, row.lines.last, symbol.path.join("."));
        json!({ "name": name, "kind": symbol.kind, "first": first, "last": last, "depth": symbol.depth, "signature": symbol.signature })
    }

    fn cost(&self, page: &Page, depth: usize) -> usize {
        let rows =
            self.rows.iter().filter(|row| row.depth <= depth).map(|row| page.cost(row.text.len(), || self.json(row)));
        let notes = self.notes().into_iter().map(|note| page.cost(note.len(), || note.into()));
        page.header_cost(self.view) + rows.chain(notes).sum::<usize>()
    }

    fn notes(&self) -> Vec<String> {
        let mut notes = notes::with_cells(self.view);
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

    fn show(&self, page: &mut Page, depth: usize) -> Fitted {
        let first_row = self.rows.first().map_or(0, |row| page.cost(row.text.len(), || self.json(row)));
        if !page.header(self.view, first_row) {
            return Fitted::Nothing;
        }
        self.notes().iter().for_each(|note| _ = page.note(note));
        self.show_rows(page, depth)
    }

    fn show_rows(&self, page: &mut Page, depth: usize) -> Fitted {
        for row in self.rows.iter().filter(|row| row.depth <= depth) {
            if !page.entry("symbols", &row.text, || self.json(row)) {
                return Fitted::UpTo(row.lines.first);
            }
            page.saw(Lines::one(row.lines.first));
            page.saw(Lines::one(row.lines.last));
        }
        Fitted::All
    }
}
