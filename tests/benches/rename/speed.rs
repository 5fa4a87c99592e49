//! `refs` with no server beside `grep` for the same name, on 10,000 files.

use std::time::Instant;

use stet_tests::corpus::{Registry, STANDARD, fetch, sources};
use stet_tests::report::{grouped, head, median, row};
use stet_tests::{Project, Run};

const FILES: usize = 10_000;
const RUNS: usize = 7;
const DRAWN: usize = 15;
const SYMBOLS: [&str; 4] =
    ["Context.ensure_object", "click/core.py:Context.invoke", "click/utils.py:echo", "click/core.py:Context.close"];

pub fn speed() {
    // click is there once, among every release of the other packages, and then among more copies of those.
    let project = Project::with(&[]);
    let others = STANDARD.iter().filter(|package| package.name != "click");
    let click = fetch(Registry::PyPi, "click", "8.1.8");
    let mut count = crate::copy(&click, &project, "");
    let releases = others.flat_map(|package| package.versions.iter().map(move |version| (package, version)));
    for (number, (package, version)) in releases.cycle().enumerate() {
        if count >= FILES {
            break;
        }
        count += crate::copy(&fetch(package.registry, package.name, version), &project, &format!("others/{number}/"));
    }
    head(
        1,
        &[
            &format!("Symbol, in {} files", grouped(count)),
            "Files with its name",
            "`grep -w` (ms)",
            "`refs` (ms)",
            "Ratio",
        ],
    );
    let print = |title: String, [files, grep, refs]: [f64; 3]| {
        row([title, grouped(files as usize), format!("{grep:.0}"), format!("{refs:.0}"), format!("{:.1}", refs / grep)])
    };
    SYMBOLS.iter().for_each(|symbol| print(format!("`{symbol}`"), measure(&project, symbol)));
    let members = crate::members(&sources(&click, "py"));
    let mut drawn: Vec<_> = members.iter().take(DRAWN).map(|member| measure(&project, &member.symbol)).collect();
    drawn.sort_by(|one, other| (one[2] / one[1]).total_cmp(&(other[2] / other[1])));
    print(format!("The median of {DRAWN} members with namesakes, drawn by seed"), drawn[DRAWN / 2]);
    print("The worst of those".to_owned(), drawn[DRAWN - 1]);
}

/// The files that have the symbol's name, and the milliseconds of `grep` and of `refs`.
fn measure(project: &Project, symbol: &str) -> [f64; 3] {
    let name = symbol.trim_end_matches("()").rsplit(['.', ':']).next().unwrap();
    let time = |args: &[&str]| {
        let (mut command, start) = (project.command(args), Instant::now());
        command.env("STET_SERVERS", "off");
        Run::of(command, "").ok();
        start.elapsed().as_secs_f64() * 1e3
    };
    let times: Vec<(f64, f64)> = (0..RUNS).map(|_| (time(&["grep", "-w", name]), time(&["refs", symbol]))).collect();
    let files = project.run(&["grep", "-lw", name, "--max-output", "0"]).ok().stdout.lines().count();
    [files as f64, median(times.iter().map(|it| it.0)), median(times.iter().map(|it| it.1))]
}
