//! What the merge alone costs as files grow, parsing included.

use std::path::Path;
use std::time::Instant;

use stet_core::merge::merge;
use stet_core::{Edit, Replacement, Source, Text, detect_language};
use stet_tests::report::{head, median, row};

/// A file's name, its line `n`, what a person makes of that line, and what the agent makes of the middle one.
struct Shape {
    name: &'static str,
    path: &'static str,
    line: fn(usize) -> String,
    live: fn(usize, String) -> String,
    /// The agent edits one line in so many.
    every: usize,
}

const SHAPES: &[Shape] = &[
    Shape { name: "Distinct lines, one added", path: "a.py", line: distinct, live: one_added, every: 0 },
    Shape {
        name: "Equal lines, one added",
        path: "a.py",
        line: |_| "x = f(1)\n".to_owned(),
        live: one_added,
        every: 0,
    },
    Shape {
        name: "Seven lines repeated, one in 1,000 changed",
        path: "a.py",
        line: |n| distinct(n % 7),
        live: |n, line| if n % 1000 == 9 { format!("y{n} = 0\n") } else { line },
        every: 0,
    },
    Shape {
        name: "Odd lines changed, even lines edited",
        path: "a.txt",
        line: distinct,
        live: |n, line| if n % 2 == 1 { line.replace('f', "h") } else { line },
        every: 2,
    },
    Shape {
        name: "Every line changed, no grammar",
        path: "a.txt",
        line: distinct,
        live: |_, line| line.replace('x', "y"),
        every: 0,
    },
    Shape {
        name: "Every tenth line re-wrapped, Python",
        path: "a.py",
        line: distinct,
        live: |n, line| if n % 10 == 0 { line.replace('(', "(\n    ") } else { line },
        every: 0,
    },
];

fn distinct(n: usize) -> String {
    format!("x{n} = f({n}, 1)\n")
}

fn one_added(n: usize, line: String) -> String {
    if n == 0 { format!("import os\n{line}") } else { line }
}

pub fn run() {
    head(1, &["Stale edit, ms", "1,000 lines", "10,000", "100,000"]);
    for shape in SHAPES {
        let times = [1_000, 10_000, 100_000].map(|lines| format!("{:.1}", median((0..5).map(|_| time(shape, lines)))));
        row([shape.name.to_owned()].into_iter().chain(times));
    }
}

fn time(shape: &Shape, lines: usize) -> f64 {
    let source = |text: String| Source::new(Text::new(text), detect_language(Path::new(shape.path), ""));
    let base = source((0..lines).map(shape.line).collect());
    let live = source((0..lines).map(|n| (shape.live)(n, (shape.line)(n))).collect());
    let edited = (0..lines).filter(|&n| n == lines / 2 || shape.every > 0 && n % shape.every == 0);
    let last_digit = |n: usize| base.text().line_start(n + 2) - 3;
    let edit =
        Edit::new(edited.map(|n| Replacement::new(last_digit(n)..last_digit(n) + 1, "edited")).collect()).unwrap();
    let start = Instant::now();
    let merged = merge(&base, &edit, &live).unwrap();
    let elapsed = start.elapsed();
    assert_eq!(merged.edit.apply(live.text().as_str()).matches("edited").count(), edit.replacements().len());
    elapsed.as_secs_f64() * 1000.0
}
