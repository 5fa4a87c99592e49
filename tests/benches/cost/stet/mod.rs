//! stet's own scripts, run through the binary after a read.

mod copies;
mod touch_ups;
mod vi;

use std::collections::{BTreeMap, HashMap};

use serde_json::json;
use stet_core::Hunk;
use stet_tests::Run;
use stet_tests::corpus::{Change, directive};

use crate::diff::{Diff, join_cheapest};
use crate::words::{cheapest, tokens};
use crate::{Bill, Case};
use copies::Copies;
use touch_ups::TouchUps;

/// What a script may use.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Means {
    LineOperations,
    Directives,
    DirectivesOrVi,
}

pub fn bill(case: &Case, means: Means) -> Bill {
    let diffs: Vec<Diff> = case.files.iter().map(|file| Diff::new(&file.before, &file.after)).collect();
    let script = |encode: &dyn Fn(&Diff) -> String| -> String {
        diffs.iter().enumerate().map(|(index, diff)| format!("@@@ {}\n{}", file(index), encode(diff))).collect()
    };
    let mut scripts = vec![script(&|diff| listed(diff, &diff.hunks, |hunk| directive(hunk, &diff.new_lines(hunk))))];
    if means >= Means::Directives {
        // A shift leaves the inside of a multi-line string alone, which the encoder does not foresee.
        scripts.extend([true, false].map(|shifts| script(&|diff| with_every_directive(diff, shifts))));
        scripts.extend(case.scripts.iter().cloned());
    }
    if let (Means::DirectivesOrVi, [diff]) = (means, &diffs[..]) {
        scripts.push(format!("{}\n{}", file(0), vi::script(diff)));
    }
    let project = case.project();
    let read = |change: &Change| project.run(&["read", "--max-output", "0", &change.path]).ok();
    let reads: Vec<Run> = case.files.iter().map(read).collect();
    for (index, read) in reads.iter().enumerate() {
        scripts.iter_mut().for_each(|script| *script = script.replace(&file(index), &read.header()["@@@ ".len()..]));
    }
    scripts.sort_by_key(|script| tokens(script));
    for output in scripts {
        let run = match as_vi(&output) {
            Some((path, blob, keys)) => project.pipe(&["vi", path, blob], keys),
            None => project.edit(&output),
        };
        assert_eq!(run.status, 0, "stet refused {}:\n{output}\n{}", case.name, run.stdout);
        if case.is_done(&project) {
            let read = reads.into_iter().map(|read| read.stdout).collect();
            return Bill { output, read, receipt: run.stdout, calls: 1, ..Bill::default() };
        }
        // A script may run and still not do this job, as `rename` leaves comments alone. Then the next is tried.
        project.run(&["undo"]).ok();
    }
    panic!("stet went wrong on {}", case.name)
}

/// The same call as the arguments of an MCP tool, for a model that has to escape them.
pub fn as_json(bill: Bill) -> Bill {
    let arguments = match as_vi(&bill.output) {
        Some((path, blob, keys)) => json!({ "path": path, "blob": blob, "script": keys }),
        None => json!({ "script": bill.output }),
    };
    Bill { output: arguments.to_string(), ..bill }
}

/// The path, the blob and the script of a call to `stet vi`.
fn as_vi(output: &str) -> Option<(&str, &str, &str)> {
    let (arguments, keys) = output.split_once('\n').filter(|_| !output.starts_with("@@@"))?;
    arguments.rsplit_once(' ').map(|(path, blob)| (path, blob, keys))
}

/// What stands in a script for a file's path and blob, until the file has been read.
pub fn file(index: usize) -> String {
    format!("\0{index}\0")
}

fn with_every_directive(diff: &Diff, shifts: bool) -> String {
    let (pieces, copies) = (diff.pieces(), Copies::new(diff, shifts));
    let script = |touch_ups: &TouchUps| {
        let encode = |hunk: &Hunk| {
            let plain = directive(hunk, &diff.new_lines(hunk));
            let options = [touch_ups.directives(hunk), copies.among_new_lines(hunk, &plain), Some(plain)];
            cheapest(options.into_iter().flatten()).unwrap()
        };
        touch_ups.shared.clone() + &listed(diff, &pieces, encode)
    };
    let one_by_one = TouchUps::new(diff, &pieces, shifts);
    cheapest([script(&one_by_one), script(&one_by_one.sharing())]).unwrap()
}

/// Encodes the pieces, and makes one directive with a list of places out of those that differ only in their place.
fn listed(diff: &Diff, pieces: &[Hunk], encode: impl Fn(&Hunk) -> String) -> String {
    let mut inserts: HashMap<&str, Vec<&Hunk>> = HashMap::new();
    for piece in pieces.iter().filter(|piece| piece.before.is_empty()) {
        inserts.entry(diff.new_text(piece)).or_default().push(piece);
    }
    // An insert that is repeated costs only its place.
    let is_repeated =
        |hunk: &Hunk| inserts.get(diff.new_text(hunk)).is_some_and(|all| all.len() > 1 && all.contains(&hunk));
    let cost = |hunk: &Hunk, text: &str| if is_repeated(hunk) { 2 } else { tokens(text) };
    let (mut script, mut lists) = (String::new(), BTreeMap::<(&str, String), Vec<String>>::new());
    for text in join_cheapest(pieces, encode, cost) {
        let mut rest = text.as_str();
        let verbs = ["@@ after ", "@@ delete ", "@@ indent "];
        if let Some((verb, line)) = verbs.into_iter().find_map(|verb| Some((verb, text.strip_prefix(verb)?))) {
            let (place, tail) = line.split_at(line.find([' ', '\n']).unwrap());
            // What follows an indent is other directives.
            let own = if verb == "@@ indent " { tail.find('\n').unwrap() + 1 } else { tail.len() };
            lists.entry((verb, tail[..own].to_owned())).or_default().push(place.to_owned());
            rest = &tail[own..];
        }
        script += rest;
    }
    script.extend(lists.into_iter().map(|((verb, tail), places)| format!("{verb}{}{tail}", places.join(","))));
    script
}

fn substitution(old: &str, new: &str) -> Option<String> {
    let delimiter = "/|#!~".chars().find(|&c| !old.contains(c) && !new.contains(c))?;
    let fits = |text: &str| !text.contains('\n') && !text.ends_with('\\');
    (!old.is_empty() && fits(old) && fits(new)).then(|| format!("s{delimiter}{old}{delimiter}{new}{delimiter}"))
}
