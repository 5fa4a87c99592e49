//! `refs` with no server beside `grep` for the same name, on 10,000 files.

use std::time::Instant;

use stet_tests::corpus::{Registry, STANDARD, fetch};
use stet_tests::report::{grouped, head, median, row};
use stet_tests::{Project, Run};

const FILES: usize = 10_000;
const RUNS: usize = 7;
const SYMBOLS: [&str; 4] =
    ["Context.ensure_object", "click/core.py:Context.invoke", "click/utils.py:echo", "click/core.py:Context.close"];

pub fn speed() {
    // click is there once, among every release of the other packages, and then among more copies of those.
    let project = Project::with(&[]);
    let others = STANDARD.iter().filter(|package| package.name != "click");
    let mut count = crate::copy(&fetch(Registry::PyPi, "click", "8.1.8"), &project, "");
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
    for symbol in SYMBOLS {
        let name = symbol.rsplit(['.', ':']).next().unwrap();
        let time = |args: &[&str]| {
            let (mut command, start) = (project.command(args), Instant::now());
            command.env("STET_SERVERS", "off");
            Run::of(command, "").ok();
            start.elapsed().as_secs_f64() * 1e3
        };
        let times: Vec<(f64, f64)> =
            (0..RUNS).map(|_| (time(&["grep", "-w", name]), time(&["refs", symbol]))).collect();
        let (grep, refs) = (median(times.iter().map(|it| it.0)), median(times.iter().map(|it| it.1)));
        let files = project.run(&["grep", "-lw", name, "--max-output", "0"]).ok().stdout.lines().count();
        row([
            format!("`{symbol}`"),
            grouped(files),
            format!("{grep:.0}"),
            format!("{refs:.0}"),
            format!("{:.1}", refs / grep),
        ]);
    }
}
