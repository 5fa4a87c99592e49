//! True conflicts, made in real functions. Any result at all is a wrong one.

use std::ops::Range;

use stet_core::text::indentation;
use stet_core::{Edit, Replacement, Source};
use stet_tests::corpus::Change;
use stet_tests::report::head;

use crate::formatted::format;
use crate::moved::{functions, lines_of, moved, places_for};
use crate::trial::{Case, Tally, source};

/// A name on a line inside a function. No other line of the file reads the same.
struct Spot<'a> {
    change: &'a Change,
    base: &'a Source,
    function: Range<usize>,
    function_name: Range<usize>,
    places: Vec<usize>,
    line: Range<usize>,
    name: Range<usize>,
}

/// The agent's replacement and the live text, if the spot lends itself to this conflict.
type Maker = fn(&Spot) -> Option<(Replacement, String)>;

const KINDS: &[(&str, Maker)] = &[
    ("One name changed in two ways", |spot| Some((spot.renames(), spot.with(&spot.name, "persons")))),
    ("Touching tokens changed", |spot| Some((spot.renames(), spot.with(&(spot.name.end..spot.name.end), ".persons")))),
    ("One name changed in two ways, then formatted", |spot| {
        Some((spot.renames(), spot.formatted(&spot.with(&spot.name, "persons"))?))
    }),
    ("One name changed in two ways, and moved", |spot| {
        Some((spot.renames(), spot.moved(&spot.function_with(&spot.name, "persons"), 1)?))
    }),
    ("An edit of a deleted line", |spot| Some((spot.renames(), spot.with(&spot.line, "")))),
    ("An edit of a line since commented out", |spot| {
        let start = spot.line.start + spot.margin().len();
        Some((spot.renames(), spot.with(&(start..start), if spot.is_python() { "# " } else { "// " })))
    }),
    ("An edit inside a deleted function", |spot| Some((spot.renames(), spot.with(&spot.function, "")))),
    ("An insert inside a deleted function", |spot| Some((spot.inserts("agents()"), spot.with(&spot.function, "")))),
    ("An edit inside a deleted function, then formatted", |spot| {
        Some((spot.renames(), spot.formatted(&spot.with(&spot.function, ""))?))
    }),
    ("A delete of a changed line", |spot| {
        Some((Replacement::new(spot.line.clone(), ""), spot.with(&spot.name, "persons")))
    }),
    ("A delete of a changed function", |spot| Some((spot.deletes(), spot.with(&spot.name, "persons")))),
    ("A delete of a function with a new line", |spot| Some((spot.deletes(), spot.apply(spot.inserts("persons()"))))),
    ("A delete of a changed and moved function", |spot| {
        Some((spot.deletes(), spot.moved(&spot.function_with(&spot.name, "persons"), 1)?))
    }),
    ("An edit of a function since doubled", |spot| {
        let function = &spot.base.text()[spot.function.clone()];
        Some((spot.renames(), spot.with(&spot.function, &function.repeat(2))))
    }),
    ("An edit of a function that went to two places", |spot| {
        Some((spot.renames(), spot.moved(&spot.base.text()[spot.function.clone()], 2)?))
    }),
    ("One constant defined in two ways", |spot| {
        Some((spot.inserts("LIMIT = 1"), spot.apply(spot.inserts("LIMIT = 2"))))
    }),
    ("One function defined in two ways", |spot| {
        let added = |value: &str| {
            let text = spot.function_with(&spot.name, value).replacen(
                &spot.base.text()[spot.function_name.clone()],
                "added",
                usize::MAX,
            );
            Replacement::new(spot.function.end..spot.function.end, format!("\n{text}"))
        };
        (added("agents") != added("persons")).then(|| (added("agents"), spot.apply(added("persons"))))
    }),
    ("One new call in two versions", |spot| {
        Some((spot.inserts("record(event)"), spot.apply(spot.inserts("record(event, level)"))))
    }),
    ("A string changed, and its spaces too", |spot| {
        let line = &spot.base.text()[spot.line.clone()];
        let (before, string) = line.split_once('"').filter(|_| line.matches('"').count() == 2)?;
        let space = spot.line.start + before.len() + 1 + string.split('"').next()?.find(' ')?;
        Some((Replacement::new(space..space, "agents"), spot.with(&(space..space), " ")))
    }),
];

impl Spot<'_> {
    fn is_python(&self) -> bool {
        self.change.has_extension("py")
    }

    fn margin(&self) -> &str {
        indentation(&self.base.text()[self.line.clone()])
    }

    fn renames(&self) -> Replacement {
        Replacement::new(self.name.clone(), "agents")
    }

    fn deletes(&self) -> Replacement {
        Replacement::new(self.function.clone(), "")
    }

    fn inserts(&self, statement: &str) -> Replacement {
        let end = if self.is_python() { "" } else { ";" };
        Replacement::new(self.line.start..self.line.start, format!("{}{statement}{end}\n", self.margin()))
    }

    fn apply(&self, replacement: Replacement) -> String {
        Edit::new(vec![replacement]).unwrap().apply(self.base.text().as_str())
    }

    fn with(&self, range: &Range<usize>, text: &str) -> String {
        self.apply(Replacement::new(range.clone(), text))
    }

    fn function_with(&self, range: &Range<usize>, text: &str) -> String {
        [&self.base.text()[self.function.start..range.start], text, &self.base.text()[range.end..self.function.end]]
            .concat()
    }

    fn moved(&self, function: &str, copies: usize) -> Option<String> {
        let places = [*self.places.first()?, *self.places.last()?];
        let is_clear = copies == 1 || places[0] != places[1];
        is_clear.then(|| moved(self.base, &self.function, function, &places[..copies]))
    }

    fn formatted(&self, text: &str) -> Option<String> {
        (!self.change.has_extension("ts")).then(|| format(self.change, text, 60))?
    }
}

fn spot<'a>(change: &'a Change, base: &'a Source, random: &mut fastrand::Rng) -> Option<Spot<'a>> {
    let text = base.text();
    let function = random.choice(functions(base).filter(|function| function.body.is_some()).collect::<Vec<_>>())?;
    let mut numbers: Vec<usize> = text
        .lines_of(function.body.as_ref()?)
        .numbers()
        .filter(|&number| number > text.line_of(function.head.end - 1))
        .collect();
    random.shuffle(&mut numbers);
    let (line, name) = numbers.into_iter().find_map(|number| {
        let line = text.line_start(number)..text.line_start(number + 1);
        let words = text.line(number).split(|c: char| !c.is_alphanumeric() && c != '_');
        let uses = base.identifiers(words.max_by_key(|word| word.len()).filter(|word| word.len() > 5)?)?;
        let is_unique = text.as_str().matches(text.line(number).trim()).count() == 1;
        Some((line.clone(), uses.into_iter().find(|name| is_unique && line.contains(&name.start))?))
    })?;
    let (places, function_name) = (places_for(base, function), function.name.clone());
    Some(Spot { change, base, function: lines_of(base, function), function_name, places, line, name })
}

pub fn run(changes: &[Change]) {
    let mut random = fastrand::Rng::with_seed(1);
    let mut tallies: Vec<Tally> = KINDS.iter().map(|(name, _)| Tally::of_conflicts(name)).collect();
    for change in changes {
        let base = source(change, &change.before);
        let Some(spot) = spot(change, &base, &mut random) else { continue };
        for ((_, make), tally) in KINDS.iter().zip(&mut tallies) {
            if let Some((replacement, live)) = make(&spot) {
                let edit = Edit::new(vec![replacement]).unwrap();
                tally.judge(&Case { change, base: base.text().as_str(), edit: &edit, live: &live }, |_| false);
            }
        }
    }
    head(1, &["True conflict", "Cases", "Refused by stet", "Refused by git"]);
    tallies.iter().for_each(Tally::print_refusals);
}
