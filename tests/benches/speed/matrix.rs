//! Every feature through every front end, on a tiny file, a usual one, and one ten times that.

use stet_tests::Project;
use stet_tests::corpus::{Sample, samples};
use stet_tests::report::{head, median, row};

use crate::files::{FUNCTION, Fresh, function};
use crate::front_end::{FrontEnd, Reply, header_of};
use crate::timing::{Milliseconds, judged, race, shown};

const ROUNDS: usize = 5;
/// Two builds differ by less than a feature's runs do.
const COMPARED_ROUNDS: usize = 41;

/// One timed use of a feature, on a file of its own.
struct Trial<'a> {
    front_end: &'a FrontEnd<'a>,
    sample: &'a Sample,
    file: Fresh<'a>,
}

/// Gives no time if that front end lacks the feature.
type Feature = fn(&Trial) -> Option<Milliseconds>;

const FEATURES: [(&str, Feature); 21] = [
    ("read", |t| has(t.front_end.read(&t.file.path, None), "marker_value + 1")),
    ("read a symbol", |t| has(t.front_end.read(&t.file.path, Some(FUNCTION)), "marker_value + 1")),
    ("outline", |t| has(t.front_end.outline(&t.file.path), FUNCTION)),
    ("grep", |t| has(t.front_end.grep(FUNCTION)?, &t.file.path)),
    ("ls", |t| has(t.front_end.ls()?, &t.file.path)),
    ("edit a line", |t| t.adds_two("", t.front_end.edit(&t.line_script()))),
    ("edit a symbol", |t| {
        let new = function(t.sample.extension, FUNCTION).replace("+ 1", "+ 2");
        t.adds_two("", t.front_end.edit(&format!("{}\n@@ replace {FUNCTION}{new}", t.header())))
    }),
    ("rename", |t| {
        let (_, time) = t.front_end.edit(&format!("{}\n@@ rename marker_value amount\n", t.header()));
        t.file.expect(&t.file.text.replace("marker_value", "amount"));
        Some(time)
    }),
    ("refs", |t| has(t.front_end.refs(FUNCTION)?, &t.file.path)),
    ("rename a symbol", |t| {
        let (_, time) = t.front_end.edit(&format!("@@@ rename {FUNCTION} other_function\n"));
        t.file.expect(&t.file.text.replace(FUNCTION, "other_function"));
        Some(time)
    }),
    ("rewrite", |t| {
        t.adds_two("", t.front_end.edit(&format!("{}\n@@ rewrite marker_value + 1 => marker_value + 2\n", t.header())))
    }),
    ("stale edit", |t| {
        let script = t.line_script();
        t.adds_two(&t.file.disturb(t.sample), t.front_end.edit(&script))
    }),
    ("dry run", |t| {
        let reply = t.front_end.dry_run(&t.line_script());
        t.file.expect(&t.file.text);
        has(reply, "marker_value + 2")
    }),
    ("refusal", |t| {
        let reply = t.front_end.edit(&t.line_script().replace("+ 2", "+ ("));
        t.file.expect(&t.file.text);
        has(reply, "@@@ retry")
    }),
    ("vi", |t| t.adds_two("", t.front_end.vi(&t.header(), "/marker_value + 1\n$r2\n"))),
    ("undo", |t| {
        t.adds_two("", t.front_end.edit(&t.line_script()));
        let (_, time) = t.front_end.undo();
        t.file.expect(&t.file.text);
        Some(time)
    }),
    ("diff", |t| {
        let header = t.header();
        t.file.disturb(t.sample);
        has(t.front_end.diff(&header)?, "someone else")
    }),
    ("log", |t| {
        t.front_end.edit(&t.line_script());
        has(t.front_end.log()?, &t.file.path)
    }),
    ("resolve", |t| has(t.front_end.resolve(&t.file.path, FUNCTION)?, &t.file.path)),
    ("document symbols", |t| has(t.front_end.document_symbols(&t.file.path)?, FUNCTION)),
    ("workspace symbols", |t| has(t.front_end.workspace_symbols(FUNCTION)?, &t.file.path)),
];

#[track_caller]
fn has((text, time): Reply, words: &str) -> Option<Milliseconds> {
    assert!(text.contains(words), "no `{words}` in:\n{text}");
    Some(time)
}

impl Trial<'_> {
    fn header(&self) -> String {
        header_of(&self.front_end.read(&self.file.path, Some(FUNCTION)).0)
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

pub fn matrix() {
    println!(
        "\n### Every feature\n\nIn ms, as command line / MCP / LSP. A dash marks a feature that a front end lacks."
    );
    let (project, [sample, _]) = (Project::with(&[]), samples());
    let front_ends = FrontEnd::all(&project);
    head(1, &[sample.language, "5 lines", "2,000 lines", "20,000 lines"]);
    for (name, feature) in FEATURES {
        let cell = |copies: usize| {
            let trial =
                |front_end| feature(&Trial { front_end, sample: &sample, file: Fresh::new(&project, &sample, copies) });
            let rounds = [(); ROUNDS].map(|()| front_ends.each_ref().map(trial));
            let times = |front_end: usize| rounds.iter().map(|round| round[front_end]).collect::<Option<Vec<_>>>();
            [0, 1, 2].map(|front_end| times(front_end).map_or("-".to_owned(), |times| shown(median(times)))).join(" / ")
        };
        row([name.to_owned()].into_iter().chain([0, 1, 10].map(cell)));
    }
}

/// Whether 0.1.0 has the feature, in the front end of that index.
fn is_in_first_release(feature: &str, front_end: usize) -> bool {
    match feature {
        "refs" | "rename a symbol" | "rewrite" => false,
        "diff" => front_end == 0,
        "log" => front_end != 1,
        "grep" | "ls" => front_end != 2,
        "resolve" | "document symbols" | "workspace symbols" => front_end == 2,
        _ => true,
    }
}

/// Beside the build that `STET_EARLIER` names, if any.
pub fn earlier() {
    let Some(binary) = std::env::var_os("STET_EARLIER") else { return };
    println!("\n### Beside 0.1.0\n\nTimes as fast, as command line / MCP / LSP. **Bold** is slower.");
    let (projects, [sample, _]) = ([Project::with(&[]), Project::with(&[]).running(binary.into())], samples());
    let front_ends = projects.each_ref().map(FrontEnd::all);
    head(1, &[sample.language, "5 lines", "2,000 lines"]);
    for (name, feature) in FEATURES.into_iter().filter(|(name, _)| (0..3).any(|at| is_in_first_release(name, at))) {
        let ratio = |copies: usize, at: usize| {
            let run = |build: usize| {
                let file = Fresh::new(&projects[build], &sample, copies);
                feature(&Trial { front_end: &front_ends[build][at], sample: &sample, file }).unwrap()
            };
            let [now, then] = race(COMPARED_ROUNDS, [&|| run(0), &|| run(1)]);
            judged(then / now, 1.0)
        };
        let cell = |copies: usize| {
            [0, 1, 2]
                .map(|at| if is_in_first_release(name, at) { ratio(copies, at) } else { "-".to_owned() })
                .join(" / ")
        };
        row([name.to_owned(), cell(0), cell(1)]);
    }
}
