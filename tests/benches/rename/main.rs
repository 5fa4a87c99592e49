//! Seeded renames of members that have namesakes, judged by each package's compiler or tests; and `refs` beside `grep`.
//!
//! `STET_RENAMES` sets the renames in each package, `STET_SEED` their choice, and `STET_PACKAGES` the packages.
//! `STET_PROJECTS` names a folder of projects to add, which need no dependencies. TypeScript has to be in `src`.

mod bare;
mod judge;
mod packages;
mod speed;

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};
use stet_core::syntax::SymbolKind;
use stet_tests::Project;
use stet_tests::corpus::{languages::source, sources};
use stet_tests::lsp::{Lsp, uri};
use stet_tests::report::{head, row, run_sections};

use judge::{Judge, Verdict};
use packages::Package;

const SEED: u64 = 18;
const RENAMES: usize = 6;

/// A file and a line, with the columns on it.
type Sites = BTreeMap<(String, usize), Vec<usize>>;

struct Member {
    file: String,
    symbol: String,
    name: String,
    line: usize,
    column: usize,
}

#[derive(Default)]
struct Tally {
    renames: usize,
    sure: usize,
    doubtful: usize,
    /// True uses among the doubtful, and among the strings that the receipt lists.
    doubted: usize,
    wrong: usize,
    missed: usize,
    indirect: usize,
    /// Members that were drawn and could not be renamed, even with `only`.
    refused: usize,
    /// Renames with the doubt that code from outside the project may use the name.
    exposed: usize,
}

fn main() {
    run_sections(&[("accuracy", &accuracy), ("speed", &speed::speed)]);
}

fn accuracy() {
    let columns = "Package|Renames|Sure|Wrong|Unlisted|Doubtful|True uses among them|Other errors|Refused|Exposed|Server|Doubtful with it|True uses among them|Missed by it alone";
    head(1, &columns.split('|').collect::<Vec<_>>());
    let wanted = std::env::var("STET_PACKAGES").ok();
    let is_wanted =
        |package: &Package| wanted.as_ref().is_none_or(|names| names.split(',').any(|name| name == package.name));
    let share = |part: usize, rest: usize| format!("{part} ({:.0}%)", 100.0 * part as f64 / (part + rest) as f64);
    let mut faults = 0;
    for package in packages::all().into_iter().filter(is_wanted) {
        let ([alone, helped], bare) = measure(&package);
        let (wrong, missed) = (alone.wrong + helped.wrong, alone.missed + helped.missed);
        let counts = [alone.renames, alone.sure, wrong, missed, alone.doubtful].map(|count| count.to_string());
        let others = [alone.indirect, alone.refused, alone.exposed].map(|count| count.to_string());
        let own = [share(alone.doubted, alone.sure)].into_iter().chain(others);
        let server = package.server().first().zip(bare).map(|(server, (found, missed))| {
            [
                (*server).to_owned(),
                helped.doubtful.to_string(),
                share(helped.doubted, helped.sure),
                share(missed, found),
            ]
        });
        row([package.name].into_iter().chain(counts).chain(own).chain(server.unwrap_or_default()));
        faults += wrong + missed;
    }
    assert_eq!(faults, 0, "a sure use was wrong, or a true use was neither changed nor listed");
}

/// Without the server and with it; and how many of the true uses' lines the bare server finds and misses.
fn measure(package: &Package) -> ([Tally; 2], Option<(usize, usize)>) {
    let project = package.project();
    let (original, judge) = (sources(&project.root(), package.extension), Judge::new(package, &project));
    let mut clients = ["off", package.server().first().unwrap_or(&"off")].map(|server| {
        let mut command = project.command(&["lsp"]);
        packages::with_servers(&mut command).env("STET_SERVERS", server).env("STET_SERVER_WAIT", "40");
        Lsp::with(command, json!({ "rootUri": uri(&project.root()) }))
    });
    let count = std::env::var("STET_RENAMES").map_or(RENAMES, |count| count.parse().unwrap());
    let (mut tallies, mut truths) = ([Tally::default(), Tally::default()], Vec::new());
    for member in members(&original) {
        let (mut truth, mut last) = (BTreeSet::new(), None::<(Sites, Verdict)>);
        let new = format!("{}_renamed", member.name);
        for (client, tally) in clients.iter_mut().zip(&mut tallies) {
            let found = client.command("stet.refs", json!({ "symbol": member.symbol }));
            let script = format!("@@@ rename {} {new} only\n", member.symbol);
            let receipt = client.command("stet.edit", json!({ "script": script }));
            // Such as a method of a trait from another package.
            if receipt["applied"] != true {
                eprintln!("{} {}: refused: {}", package.name, member.symbol, receipt["faults"][0]["message"]);
                tally.refused += 1;
                break;
            }
            let mut notes = receipt["notes"].as_array().into_iter().flatten().filter_map(Value::as_str);
            let exposure = notes.find(|note| note.contains(" may use `"));
            if let Some(note) = exposure {
                eprintln!("{} {}: exposed: {note}", package.name, member.symbol);
                tally.exposed += 1;
            }
            let (sure, doubtful) = (sites(&found, true), sites(&found, false));
            let mut listed = doubtful.clone();
            for line in receipt["remains"][0]["lines"].as_array().into_iter().flatten() {
                listed
                    .entry((line["path"].as_str().unwrap().to_owned(), line["line"].as_u64().unwrap() as usize))
                    .or_default();
            }
            let is_same = |(known, verdict): &(Sites, Verdict)| {
                *known == sure && verdict.doubted.iter().all(|at| listed.contains_key(at))
            };
            let verdict = last
                .take()
                .filter(is_same)
                .map_or_else(|| judge.verdict(&member.name, &new, &sure, &listed), |it| it.1);
            for (kind, errors) in
                [("wrong", &verdict.wrong), ("unlisted", &verdict.missed), ("other", &verdict.indirect)]
            {
                errors.iter().for_each(|error| eprintln!("{} {}: {kind}: {error}", package.name, member.symbol));
            }
            tally.renames += 1;
            tally.sure += sure.len();
            tally.doubtful += doubtful.len();
            tally.doubted += verdict.doubted.len();
            tally.wrong += verdict.wrong.len();
            tally.missed += verdict.missed.len();
            // Only a doubt that was left standing excuses another error.
            match doubtful.is_empty() && exposure.is_none() {
                true => tally.missed += verdict.indirect.len(),
                false => tally.indirect += verdict.indirect.len(),
            }
            truth.extend(sure.keys().chain(&verdict.doubted).cloned());
            last = Some((sure, verdict));
            original
                .iter()
                .filter(|(path, text)| project.text(path) != *text)
                .for_each(|(path, text)| project.write(path, text));
        }
        truths.extend((!truth.is_empty()).then_some((member, truth)));
        if truths.len() == count {
            break;
        }
    }
    drop(clients);
    (tallies, package.server().first().map(|_| bare::coverage(package, &project, &truths)))
}

/// The members whose name another type of the package also has, shuffled.
fn members(files: &[(String, String)]) -> Vec<Member> {
    let mut by_name: BTreeMap<String, Vec<(String, Member)>> = BTreeMap::new();
    for (file, text) in files.iter().filter(|(file, _)| !file.contains("test") && !file.starts_with("examples")) {
        let source = source(file, text);
        for symbol in source.symbols() {
            let is_field = symbol.kind == SymbolKind::Field && !file.ends_with(".py");
            let [.., owner, name] = &symbol.path[..] else { continue };
            if (symbol.kind == SymbolKind::Method || is_field)
                && !name.starts_with("__")
                && name != "constructor"
                && (file.ends_with(".go") || !name.starts_with(char::is_uppercase))
            {
                let (line, column) =
                    (source.text().line_of(symbol.name.start), source.text().before_on_line(symbol.name.start).len());
                let symbol = format!("{file}:{owner}.{name}{}", if is_field { "" } else { "()" });
                by_name
                    .entry(name.clone())
                    .or_default()
                    .push((owner.clone(), Member { file: file.clone(), symbol, name: name.clone(), line, column }));
            }
        }
    }
    let mut random = fastrand::Rng::with_seed(std::env::var("STET_SEED").map_or(SEED, |seed| seed.parse().unwrap()));
    let shared = by_name.into_values().filter(|all| all.iter().any(|(owner, _)| *owner != all[0].0));
    let mut members: Vec<Member> = shared.map(|mut all| all.swap_remove(random.usize(..all.len())).1).collect();
    random.shuffle(&mut members);
    members
}

fn sites(reply: &Value, are_sure: bool) -> Sites {
    let mut sites = Sites::new();
    for file in reply["files"].as_array().into_iter().flatten().filter(|file| file["sure"] == are_sure) {
        for place in file["uses"].as_array().unwrap() {
            let [line, column] = ["line", "column"].map(|key| place[key].as_u64().unwrap() as usize);
            sites.entry((file["path"].as_str().unwrap().to_owned(), line)).or_default().push(column);
        }
    }
    sites
}

/// A copy of the files in a folder.
fn copy(folder: &std::path::Path, project: &Project, into: &str) -> usize {
    let files = stet_tests::corpus::files(folder);
    for file in &files {
        project.write(&format!("{into}{}", file.strip_prefix(folder).unwrap().display()), std::fs::read(file).unwrap());
    }
    files.len()
}
