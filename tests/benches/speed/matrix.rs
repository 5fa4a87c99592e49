//! Every feature through every door, on a tiny file, a usual one, one ten times that, and in a large tree.

use stet_tests::Project;
use stet_tests::corpus::{Sample, samples};
use stet_tests::report::{head, median, row};

use crate::door::{Door, Reply, header_of};
use crate::files::{FUNCTION, Fresh, function};
use crate::timing::{Milliseconds, shown};

/// One timed use of a feature, on a file of its own.
struct Trial<'a> {
    door: &'a Door<'a>,
    sample: &'a Sample,
    file: Fresh<'a>,
}

/// Gives no time if that door lacks the feature.
type Feature = fn(&Trial) -> Option<Milliseconds>;

const FEATURES: [(&str, Feature); 18] = [
    ("read", |t| has(t.door.read(&t.file.path, None), "marker_value + 1")),
    ("read a symbol", |t| has(t.door.read(&t.file.path, Some(FUNCTION)), "marker_value + 1")),
    ("outline", |t| has(t.door.outline(&t.file.path), FUNCTION)),
    ("grep", |t| has(t.door.grep(FUNCTION)?, &t.file.path)),
    ("ls", |t| has(t.door.ls()?, &t.file.path)),
    ("edit a line", |t| t.adds_two("", t.door.edit(&t.line_script()))),
    ("edit a symbol", |t| {
        let new = function(t.sample.extension, FUNCTION).replace("+ 1", "+ 2");
        t.adds_two("", t.door.edit(&format!("{}\n@@ replace {FUNCTION}{new}", t.header())))
    }),
    ("rename", |t| {
        let (_, time) = t.door.edit(&format!("{}\n@@ rename marker_value amount\n", t.header()));
        t.file.expect(&t.file.text.replace("marker_value", "amount"));
        Some(time)
    }),
    ("stale edit", |t| {
        let script = t.line_script();
        t.adds_two(&t.file.disturb(t.sample), t.door.edit(&script))
    }),
    ("dry run", |t| {
        let reply = t.door.dry_run(&t.line_script());
        t.file.expect(&t.file.text);
        has(reply, "marker_value + 2")
    }),
    ("refusal", |t| {
        let reply = t.door.edit(&t.line_script().replace("+ 2", "+ ("));
        t.file.expect(&t.file.text);
        has(reply, "@@@ retry")
    }),
    ("vi", |t| t.adds_two("", t.door.vi(&t.header(), "/marker_value + 1\n$r2\n"))),
    ("undo", |t| {
        t.adds_two("", t.door.edit(&t.line_script()));
        let (_, time) = t.door.undo();
        t.file.expect(&t.file.text);
        Some(time)
    }),
    ("diff", |t| {
        let header = t.header();
        t.file.disturb(t.sample);
        has(t.door.diff(&header)?, "someone else")
    }),
    ("log", |t| {
        t.door.edit(&t.line_script());
        has(t.door.log()?, &t.file.path)
    }),
    ("resolve", |t| has(t.door.resolve(&t.file.path, FUNCTION)?, "range")),
    ("document symbols", |t| has(t.door.document_symbols(&t.file.path)?, FUNCTION)),
    ("workspace symbols", |t| has(t.door.workspace_symbols(FUNCTION)?, &t.file.path)),
];

#[track_caller]
fn has((text, time): Reply, words: &str) -> Option<Milliseconds> {
    assert!(text.contains(words), "no `{words}` in:\n{text}");
    Some(time)
}

impl Trial<'_> {
    fn header(&self) -> String {
        header_of(&self.door.read(&self.file.path, Some(FUNCTION)).0)
    }

    fn line_script(&self) -> String {
        let number = self.file.text.lines().position(|line| line.contains("marker_value + 1")).unwrap() + 1;
        format!("{}\n@@ {number} s/+ 1/+ 2/\n", self.header())
    }

    fn adds_two(&self, above: &str, (_, time): Reply) -> Option<Milliseconds> {
        self.file.expect(&format!("{above}{}", self.file.text.replace("marker_value + 1", "marker_value + 2")));
        Some(time)
    }
}

pub fn matrix(tree: &Project) {
    println!("\n### Every feature\n\nIn ms, as command line / MCP / LSP. A dash marks a feature that a door lacks.");
    let lone = Project::with(&[]);
    let (lone_doors, tree_doors) = (Door::all(&lone), Door::all(tree));
    let sizes = [(&lone, &lone_doors, 0), (&lone, &lone_doors, 1), (&lone, &lone_doors, 10), (tree, &tree_doors, 1)];
    for sample in &samples() {
        head(1, &[sample.language, "5 lines", "2,000 lines", "20,000 lines", "2,000 lines in the tree"]);
        for (name, feature) in FEATURES {
            let cell = |(project, doors, copies): (&Project, &[Door; 3], usize)| {
                let trial = |door| feature(&Trial { door, sample, file: Fresh::new(project, sample, copies) });
                let rounds = [(); 3].map(|()| doors.each_ref().map(trial));
                let times = |door: usize| rounds.iter().map(|round| round[door]).collect::<Option<Vec<_>>>();
                [0, 1, 2].map(|door| times(door).map_or("-".to_owned(), |times| shown(median(times)))).join(" / ")
            };
            row([name.to_owned()].into_iter().chain(sizes.map(cell)));
        }
    }
}
