//! `refs` with no server beside stet's `grep` and ripgrep for the same name, on 10,000 files.

use std::collections::HashMap;
use std::process::Command;
use std::time::Instant;

use stet_tests::corpus::{Registry, STANDARD, fetch, sources};
use stet_tests::report::{grouped, head, median, row};
use stet_tests::{Project, Run};

const FILES: usize = 10_000;
const RUNS: usize = 7;
const DRAWN: usize = 15;
const SYMBOLS: [&str; 4] =
    ["Context.ensure_object", "click/core.py:Context.invoke", "click/utils.py:echo", "click/core.py:Context.close"];
/// Members are drawn from one copy of each of these.
const PACKAGES: [(&str, &str, &str); 3] =
    [("Python", "click", "py"), ("Rust", "indexmap", "rs"), ("TypeScript", "@tanstack/query-core", "ts")];

/// Times are in milliseconds.
#[derive(Clone, Copy)]
struct Measure {
    files: usize,
    ripgrep: f64,
    grep: f64,
    refs: f64,
}

pub fn speed() {
    // click is there once, among every release of the other packages, and then among more copies of those.
    let project = Project::with(&[]);
    let others = STANDARD.iter().filter(|package| package.name != "click");
    let click = fetch(Registry::PyPi, "click", "8.1.8");
    let mut count = crate::copy(&click, &project, "");
    let mut first_copies = HashMap::from([("click", (click, String::new()))]);
    let releases = others.flat_map(|package| package.versions.iter().map(move |version| (package, version)));
    for (number, (package, version)) in releases.cycle().enumerate() {
        if count >= FILES {
            break;
        }
        let (release, folder) = (fetch(package.registry, package.name, version), format!("others/{number}/"));
        count += crate::copy(&release, &project, &folder);
        first_copies.entry(package.name).or_insert((release, folder));
    }
    let title = format!("Symbol, in {} files", grouped(count));
    head(
        1,
        &[&title, "Files with its name", "`rg -nw` (ms)", "`grep -w` (ms)", "`refs` (ms)", "Over `rg`", "Over `grep`"],
    );
    let print = |title: String, Measure { files, ripgrep, grep, refs }| {
        let times = [ripgrep, grep, refs].map(|time| format!("{time:.0}"));
        let ratios = [ripgrep, grep].map(|time| format!("{:.1}", refs / time));
        row([title, grouped(files)].into_iter().chain(times).chain(ratios))
    };
    SYMBOLS.iter().for_each(|symbol| print(format!("`{symbol}`"), measure(&project, symbol)));
    for (language, package, extension) in PACKAGES {
        let (release, folder) = &first_copies[package];
        let mut files = sources(release, extension);
        files.retain(|(path, _)| !path.starts_with("build/"));
        let symbols = crate::members(&files).into_iter().map(|member| format!("{folder}{}", member.symbol));
        // Two of a Rust type's traits may have the name, and `refs` then only lists the choices.
        let symbols = symbols.filter(|symbol| refs(&project, symbol).output().unwrap().status.success()).take(DRAWN);
        let mut drawn: Vec<_> = symbols.map(|symbol| (measure(&project, &symbol), symbol)).collect();
        drawn.sort_by(|(one, _), (other, _)| (one.refs / one.grep).total_cmp(&(other.refs / other.grep)));
        let within = drawn.iter().filter(|(it, _)| it.refs <= 2.0 * it.grep).count();
        let title =
            format!("{language}: the median of {} drawn members, {within} of them within twice `grep`", drawn.len());
        print(title, drawn[drawn.len() / 2].0);
        let (worst, symbol) = &drawn[drawn.len() - 1];
        print(format!("The worst of those, `{}`", symbol.rsplit(':').next().unwrap()), *worst);
    }
}

fn refs(project: &Project, symbol: &str) -> Command {
    let mut command = project.command(&["refs", symbol]);
    command.env("STET_SERVERS", "off");
    command
}

fn measure(project: &Project, symbol: &str) -> Measure {
    let name = symbol.trim_end_matches("()").rsplit(['.', ':', '#']).next().unwrap();
    let time = |command: Command| {
        let start = Instant::now();
        Run::of(command, "").ok();
        start.elapsed().as_secs_f64() * 1e3
    };
    let run = |_| {
        let mut ripgrep = project.program("rg");
        ripgrep.args(["-nw", name, "."]);
        [ripgrep, project.command(&["grep", "-w", name]), refs(project, symbol)].map(time)
    };
    let times: Vec<[f64; 3]> = (0..RUNS).map(run).collect();
    let [ripgrep, grep, refs] = [0, 1, 2].map(|program| median(times.iter().map(|run| run[program])));
    let files = project.run(&["grep", "-lw", name, "--max-output", "0"]).ok().stdout.lines().count();
    Measure { files, ripgrep, grep, refs }
}
