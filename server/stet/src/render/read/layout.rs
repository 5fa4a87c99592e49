//! Shares a read's budget among its parts, and says which lines each shows, folds or leaves for the next call.

use stet_core::fold::{self, Fold};
use stet_core::{Lines, Text};
use stet_workspace::View;
use stet_workspace::places::{Extent, Part, Run};
use stet_workspace::read::Excerpt;

use crate::render::page::Page;
use crate::render::{notes, outline};

/// A longer file or class is folded. Up to here its lines cost less than the call that a fold might force.
const FOLD_BYTES: usize = 12_000;
/// In lines: the longest body that is still shown, at each step of folding. The first step folds only comments.
const SHOWN_BODIES: [usize; 3] = [usize::MAX, 5, 1];
/// A smaller share would show too little to be of use, so later parts wait for the next call.
const LEAST_SHARE: usize = 2_000;
const LEAST_CLIPPED: usize = 500;
pub const CLIPPED_TO: usize = 100;

/// What one file shows.
#[derive(Default)]
pub struct Layout {
    /// By line number, as far as the last that is shown.
    pub lines: Vec<Option<Shape>>,
    pub folds: Vec<Fold>,
    /// Lines that give way to their outline, and the bytes that it may take.
    pub outlined: Vec<(Lines, usize)>,
    pub rest: Vec<Run>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    From(usize),
    Clipped,
}

impl Layout {
    pub fn shows(&self, number: usize) -> bool {
        self.lines.get(number).is_some_and(Option::is_some)
    }

    pub fn is_empty(&self) -> bool {
        self.lines.is_empty() && self.folds.is_empty() && self.outlined.is_empty()
    }
}

/// The smallest parts are served first, and those that don't fit share what is left.
pub fn of(page: &Page, excerpts: &[Excerpt]) -> Vec<Layout> {
    let mut layouts: Vec<Layout> = excerpts.iter().map(|_| Layout::default()).collect();
    let mut parts: Vec<(usize, &Part)> =
        excerpts.iter().enumerate().flat_map(|(file, each)| each.parts.iter().map(move |part| (file, part))).collect();
    parts.sort_by_key(|(file, part)| excerpts[*file].view.text().span(part.run.lines).len());
    let empty_files = excerpts.iter().filter(|each| each.parts.is_empty()).map(|each| heading_cost(page, &each.view));
    let mut room = page.room().saturating_sub(empty_files.sum());
    for (index, &(file, part)) in parts.iter().enumerate() {
        let (view, layout) = (&excerpts[file].view, &mut layouts[file]);
        let label = part.within.as_ref().map_or(0, |within| within.len() + "in \n".len());
        let fixed = label + if layout.is_empty() { heading_cost(page, view) } else { 0 };
        let share = (room / (parts.len() - index)).max(LEAST_SHARE).min(room).saturating_sub(fixed);
        let used = Fitter { page, view, part }.fit(layout, room.saturating_sub(fixed), share);
        room = room.saturating_sub(if used > 0 { used + fixed } else { 0 });
    }
    layouts
}

pub fn fold_row(Fold { lines, summary }: &Fold) -> String {
    format!("{}-{}\t… {}", lines.first, lines.last, summary.as_deref().unwrap_or_default()).trim_end().to_owned()
}

fn heading_cost(page: &Page, view: &View) -> usize {
    page.header_cost(view)
        + notes::with_cells(view).iter().map(|note| page.cost(note.len(), || note.as_str().into())).sum::<usize>()
}

struct Fitter<'a> {
    page: &'a Page<'a>,
    view: &'a View,
    part: &'a Part,
}

impl Fitter<'_> {
    /// Takes up to `room` bytes for a part that then is whole, and else up to `share`. Gives what it took.
    fn fit(&self, layout: &mut Layout, room: usize, share: usize) -> usize {
        let Part { run, extent, .. } = *self.part;
        let whole = self.cost(layout, &[], room);
        let has_members = matches!(extent, Extent::File | Extent::Container);
        let may_fold = has_members && self.page.abridges();
        let folded = (may_fold && whole.is_none_or(|cost| cost > FOLD_BYTES)).then(|| self.folded(layout, share));
        if let Some((folds, cost)) = folded.flatten().or(whole.map(|cost| (Vec::new(), cost))) {
            self.unfolded(&folds).for_each(|number| self.show(layout, number));
            layout.folds.extend(folds);
            return cost;
        }
        if let Some(cost) = has_members.then(|| outline::cost(self.page, self.view, run.lines)).flatten()
            && share >= LEAST_SHARE.min(self.page.budget() / 2)
        {
            layout.outlined.push((run.lines, cost.min(share)));
            return cost.min(share);
        }
        let mut used = 0;
        for number in run.lines.numbers() {
            let cost = self.line_cost(layout, number);
            if used + cost > share {
                let from = if number == run.lines.first { run.from } else { 0 };
                layout.rest.push(Run { lines: Lines { first: number, ..run.lines }, from });
                break;
            }
            used += cost;
            self.show(layout, number);
        }
        used
    }

    /// The least folding that is enough, and its cost.
    fn folded(&self, layout: &Layout, share: usize) -> Option<(Vec<Fold>, usize)> {
        let candidates = fold::candidates(self.view.source());
        SHOWN_BODIES.into_iter().find_map(|longest| {
            let folds = fold::within(&candidates, self.part.run.lines, longest);
            // Whoever names a class likely wants its bodies, so they stay for as long as they fit.
            let keeps_bodies = longest == usize::MAX && self.part.extent == Extent::Container;
            let limit = if keeps_bodies || longest == 1 { share } else { share.min(FOLD_BYTES) };
            self.cost(layout, &folds, limit).map(|cost| (folds, cost))
        })
    }

    /// `None` if it is over `limit`.
    fn cost(&self, layout: &Layout, folds: &[Fold], limit: usize) -> Option<usize> {
        let lines = self.unfolded(folds).map(|number| self.line_cost(layout, number));
        let mut costs = folds.iter().map(|fold| fold_row(fold).len() + 1).chain(lines);
        costs.try_fold(0, |sum, cost| Some(sum + cost).filter(|&sum| sum <= limit))
    }

    fn unfolded(&self, folds: &[Fold]) -> impl Iterator<Item = usize> + use<> {
        let folded: Vec<Lines> = folds.iter().map(|fold| fold.lines).collect();
        self.part.run.lines.numbers().filter(move |&number| !Lines::one(number).is_within(&folded))
    }

    fn line_cost(&self, layout: &Layout, number: usize) -> usize {
        let line = self.view.text().line(number);
        match self.shape(number) {
            _ if layout.shows(number) => 0,
            Shape::From(from) => self.page.line_cost(number, &line[from..]) + if from > 0 { 40 } else { 0 },
            Shape::Clipped => CLIPPED_TO + 60 + self.view.location.name.len(),
        }
    }

    /// Parts come in order of size, so a line that was asked for alone keeps its shape.
    fn show(&self, layout: &mut Layout, number: usize) {
        layout.lines.resize(layout.lines.len().max(number + 1), None);
        layout.lines[number].get_or_insert_with(|| self.shape(number));
    }

    fn shape(&self, number: usize) -> Shape {
        let Run { lines, from } = self.part.run;
        let is_asked_for = self.part.extent == Extent::Line;
        match number == lines.first && from > 0 {
            true => Shape::From(from),
            false if !is_asked_for && self.page.abridges() && is_dense(self.view.text(), number) => Shape::Clipped,
            false => Shape::From(0),
        }
    }
}

/// Base64 and minified code are long, ASCII and have few spaces. A long paragraph, in any script, is not clipped.
///
/// ```text
/// LOGO = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk…
/// ```
fn is_dense(text: &Text, number: usize) -> bool {
    let line = text.line(number).trim_ascii();
    let share = |test: fn(&u8) -> bool| line.bytes().filter(test).count() * 100 / line.len();
    line.len() > LEAST_CLIPPED && share(|byte| *byte == b' ') < 7 && share(|byte| !byte.is_ascii()) < 10
}
