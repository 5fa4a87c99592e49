//! What an edit costs in o200k tokens, in stet and in its rivals. Every encoding is applied, and its result checked.

mod apply_patch;
mod chart;
mod diff;
mod floor;
mod hashline;
mod old_new;
mod refactors;
mod stet;
mod tables;
mod words;

use std::cell::LazyCell;

use stet_tests::Project;
use stet_tests::corpus::{self, Change, SmallEdit};
use stet_tests::report::run_sections;

use hashline::Hashline;
use old_new::Quoting;
use stet::Means;
use tables::{Costs, Format};
use words::Grain;

/// One job for an agent: these files become those.
pub struct Case {
    name: String,
    files: Vec<Change>,
    /// Scripts that say a refactor as it was meant. They are tried beside those worked out from the diff.
    scripts: Vec<String>,
}

/// What passes between the model and a tool for one case.
#[derive(Default)]
pub struct Bill {
    output: String,
    read: String,
    receipt: String,
    calls: usize,
    /// How many calls it would take with one edit a call, for the format that some agents use that way.
    edits: usize,
    /// Calls that did not give the expected text.
    failures: usize,
}

fn main() {
    let hashline = Hashline::start();
    let measure = |case: &Case| {
        Costs::new(case, |format| match format {
            Format::Stet => stet::bill(case, Means::DirectivesOrVi),
            Format::StetJson => stet::as_json(stet::bill(case, Means::DirectivesOrVi)),
            Format::StetDirectives => stet::bill(case, Means::Directives),
            Format::StetLines => stet::bill(case, Means::LineOperations),
            Format::Hashline => hashline.bill(case, false),
            Format::HashlineLines => hashline.bill(case, true),
            Format::ApplyPatch => apply_patch::bill(case, 0),
            Format::ApplyPatchInContext => apply_patch::bill(case, 3),
            Format::OldNew => old_new::bill(case, Grain::Words, Quoting::Raw),
            Format::OldNewJson => old_new::bill(case, Grain::Words, Quoting::Json),
            Format::OldNewLines => old_new::bill(case, Grain::Lines, Quoting::Raw),
        })
    };
    let measure_all = |cases: Vec<Case>| -> Vec<Costs> { cases.iter().map(measure).collect() };
    let commits = LazyCell::new(|| measure_all(corpus::changes().into_iter().map(Case::of).collect()));
    let small = LazyCell::new(|| measure_all(fifty_small_edits()));
    let refactors: LazyCell<Vec<_>, _> =
        LazyCell::new(|| refactors::all().into_iter().map(|(kind, cases)| (kind, measure_all(cases))).collect());
    let chart = || {
        chart::draw(&[
            tables::panel("real changes", commits.iter().collect()),
            tables::panel("files of 50 small edits", small.iter().collect()),
            tables::panel("refactors", refactors.iter().flat_map(|(_, cases)| cases).collect()),
        ]);
    };
    run_sections(&[
        ("chart", &chart),
        ("commits", &|| tables::commits(&commits)),
        ("small", &|| tables::small_edits(&small)),
        ("refactors", &|| tables::refactors(&refactors)),
        ("instructions", &tables::instructions),
    ]);
}

fn fifty_small_edits() -> Vec<Case> {
    let change = |sample: corpus::Sample| Change {
        origin: "50 small edits".to_owned(),
        path: format!("src/sample.{}", sample.extension),
        after: SmallEdit::apply_all(&corpus::small_edits(&sample.text, 50), &sample.text),
        before: sample.text,
    };
    corpus::samples().map(change).map(Case::of).into()
}

impl Case {
    fn of(change: Change) -> Self {
        Self { name: format!("{}, {}", change.origin, change.path), files: vec![change], scripts: Vec::new() }
    }

    fn project(&self) -> Project {
        Project::with(&self.files.iter().map(|file| (file.path.as_str(), file.before.as_str())).collect::<Vec<_>>())
    }

    fn is_done(&self, project: &Project) -> bool {
        self.files.iter().all(|file| project.text(&file.path) == file.after)
    }
}

impl std::iter::Sum for Bill {
    fn sum<I: Iterator<Item = Self>>(bills: I) -> Self {
        bills.fold(Self::default(), |a, b| Self {
            output: a.output + &b.output,
            read: a.read + &b.read,
            receipt: a.receipt + &b.receipt,
            calls: a.calls + b.calls,
            edits: a.edits + b.edits,
            failures: a.failures + b.failures,
        })
    }
}
