//! hashline: line ranges under a snapshot tag, with blocks, and cut and paste.

use std::cell::RefCell;
use std::io::{BufRead, BufReader, Write};
use std::ops::Range;
use std::path::PathBuf;
use std::process::{Child, ChildStdout, Command, Stdio};

use serde_json::{Value, json};
use stet_core::Hunk;
use stet_tests::corpus::tools;
use stet_tests::repository;

use crate::apply_patch::marked;
use crate::diff::{Diff, join_cheapest};
use crate::words::tokens;
use crate::{Bill, Case};

/// The library, running under Bun.
pub struct Hashline(RefCell<(Child, BufReader<ChildStdout>)>);

/// Old lines that some file's new lines repeat.
#[derive(Clone)]
struct Paste {
    source: usize,
    lines: Range<usize>,
    target: usize,
    /// The first of the new lines.
    at: usize,
}

fn modules() -> PathBuf {
    tools().join("peers/npm/node_modules")
}

pub fn prompt() -> String {
    std::fs::read_to_string(modules().join("@oh-my-pi/hashline/src/prompt.md")).unwrap()
}

impl Hashline {
    pub fn start() -> Self {
        let mut bun = Command::new("bun");
        bun.arg("--no-install").arg(repository().join("tests/benches/cost/hashline.mjs")).env("NODE_PATH", modules());
        let mut child = bun.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let replies = BufReader::new(child.stdout.take().unwrap());
        Self(RefCell::new((child, replies)))
    }

    pub fn bill(&self, case: &Case, lines_alone: bool) -> Bill {
        let diffs: Vec<Diff> = case.files.iter().map(|file| Diff::new(&file.before, &file.after)).collect();
        let joined = diffs
            .iter()
            .map(|diff| join_cheapest(&diff.hunks, |hunk| operations(diff, hunk, &[], &[]), |_, text| tokens(text)));
        let mut encodings = vec![joined.map(|groups| groups.concat()).collect(), encode(&diffs, &[])];
        if !lines_alone {
            encodings.push(encode(&diffs, &worthwhile_pastes(&diffs)));
        }
        encodings.sort_by_key(|sections| tokens(&sections.concat()));
        let mut bills = encodings.iter().map(|sections| self.apply(case, &diffs, sections, !lines_alone));
        // Its own checks turn down a few sound patches however they are put. It is not charged for a second try.
        let cheapest = bills.next().unwrap();
        if cheapest.failures == 0 { cheapest } else { bills.find(|bill| bill.failures == 0).unwrap_or(cheapest) }
    }

    fn apply(&self, case: &Case, diffs: &[Diff], sections: &[String], blocks: bool) -> Bill {
        let files = case.files.iter().zip(diffs).zip(sections).map(|((file, diff), operations)| {
            let numbered = |hunk: &Hunk| -> String {
                hunk.after.clone().map(|number| format!("+{number}|{}\n", diff.after.line(number))).collect()
            };
            let added = diff.hunks.iter().map(numbered).collect::<Vec<_>>().join("\n");
            json!({ "path": file.path, "text": file.before, "operations": operations, "added": added })
        });
        let (child, replies) = &mut *self.0.borrow_mut();
        let request = json!({ "files": files.collect::<Vec<_>>(), "blocks": blocks }).to_string();
        writeln!(child.stdin.as_mut().unwrap(), "{request}").unwrap();
        let reply: Value = serde_json::from_str(&replies.lines().next().unwrap().unwrap()).unwrap();
        let is_right = case.files.iter().enumerate().all(|(index, file)| reply["results"][index] == file.after);
        if !is_right {
            eprintln!("hashline on {}: {}", case.name, reply["refusal"].as_str().unwrap_or("gave another text"));
        }
        let [output, read, receipt] = ["output", "read", "receipt"].map(|key| reply[key].as_str().unwrap().to_owned());
        Bill { output, read, receipt, calls: 1, failures: usize::from(!is_right), ..Bill::default() }
    }
}

impl Drop for Hashline {
    fn drop(&mut self) {
        self.0.get_mut().0.wait().unwrap();
    }
}

/// Each run of new lines that is cheaper to paste than to type.
fn worthwhile_pastes(diffs: &[Diff]) -> Vec<Paste> {
    let cost = |pastes: &[Paste]| tokens(&encode(diffs, pastes).concat());
    let mut pastes: Vec<Paste> = Vec::new();
    for (target, hunk) in diffs.iter().enumerate().flat_map(|(i, diff)| diff.hunks.iter().map(move |hunk| (i, hunk))) {
        let mut at = hunk.after.start;
        while at < hunk.after.end {
            let longest = longest_paste(diffs, &pastes, target, at..hunk.after.end);
            match longest.filter(|paste| cost(&[&pastes[..], std::slice::from_ref(paste)].concat()) < cost(&pastes)) {
                Some(paste) => {
                    at += paste.lines.len();
                    pastes.push(paste);
                }
                None => at += 1,
            }
        }
    }
    pastes
}

/// The lines that it cuts must all be going or all be staying, and another cut may share all of them or none.
fn longest_paste(diffs: &[Diff], taken: &[Paste], target: usize, new: Range<usize>) -> Option<Paste> {
    let from = |source: usize, first: usize| {
        let diff = &diffs[source];
        let repeats = |&(old, new): &(usize, usize)| {
            diff.before.line(old) == diffs[target].after.line(new) && goes(diff, old) == goes(diff, first)
        };
        let count = (first..=diff.before.line_count()).zip(new.clone()).take_while(repeats).count();
        Paste { source, lines: first..first + count, target, at: new.start }
    };
    let clashes = |a: &Paste, b: &Paste| {
        a.source == b.source && a.lines != b.lines && a.lines.start < b.lines.end && b.lines.start < a.lines.end
    };
    // A register is filled in the patch's order, so the source's section can't come later.
    let firsts = (0..=target).flat_map(|source| (1..=diffs[source].before.line_count()).map(move |n| (source, n)));
    let pastes = firsts.map(|(source, first)| from(source, first)).filter(|paste| !paste.lines.is_empty());
    pastes
        .filter(|paste| !taken.iter().any(|other| clashes(paste, other)))
        .max_by_key(|paste| (paste.lines.len(), goes(&diffs[paste.source], paste.lines.start)))
}

fn goes(diff: &Diff, line: usize) -> bool {
    diff.hunks.iter().any(|hunk| hunk.before.contains(&line))
}

/// Each file's operations.
fn encode(diffs: &[Diff], pastes: &[Paste]) -> Vec<String> {
    let first_use = |paste: &Paste| pastes.iter().position(|p| (p.source, &p.lines) == (paste.source, &paste.lines));
    let register = |paste: &Paste| match (pastes.len(), first_use(paste).unwrap()) {
        (1, _) => String::new(),
        (_, index) => format!(" @{}", char::from(b'a' + (index % 26) as u8).to_string().repeat(index / 26 + 1)),
    };
    let section = |(index, diff): (usize, &Diff)| {
        let is_cut_here = |&(nth, paste): &(usize, &Paste)| paste.source == index && first_use(paste) == Some(nth);
        let cuts: Vec<&Paste> = pastes.iter().enumerate().filter(is_cut_here).map(|(_, paste)| paste).collect();
        let mut text = String::new();
        for cut in &cuts {
            text += &format!("CUT {}{}\n", range(&cut.lines), register(cut));
            if !goes(diff, cut.lines.start) {
                text += &format!("PUT <{}{}\n", cut.lines.start, register(cut));
            }
        }
        let cut_lines: Vec<usize> = cuts.iter().flat_map(|cut| cut.lines.clone()).collect();
        let incoming = pastes.iter().filter(|paste| paste.target == index);
        let incoming: Vec<_> = incoming.map(|p| (p.at..p.at + p.lines.len(), register(p))).collect();
        text.extend(diff.hunks.iter().map(|hunk| operations(diff, hunk, &cut_lines, &incoming)));
        text
    };
    let sections: Vec<String> = diffs.iter().enumerate().map(section).collect();
    // A plain delete would overwrite the unnamed register, so then a lone paste needs a name too.
    match pastes {
        [paste] if sections.concat().lines().filter(|line| line.starts_with("CUT ")).count() > 1 => {
            encode(diffs, &[paste.clone(), paste.clone()])
        }
        _ => sections,
    }
}

/// One hunk, less the old lines that are already cut, and with registers for the new lines that they hold.
fn operations(diff: &Diff, hunk: &Hunk, cut: &[usize], pasted: &[(Range<usize>, String)]) -> String {
    let going: Vec<usize> = hunk.before.clone().filter(|line| !cut.contains(line)).collect();
    let mut going: Vec<String> =
        going.chunk_by(|a, b| a + 1 == *b).map(|run| range(&(run[0]..run[0] + run.len()))).collect();
    let gap = if hunk.before.end == 1 { "<1".to_owned() } else { format!(">{}", hunk.before.end - 1) };
    let mut text = String::new();
    let mut at = hunk.after.start;
    while at < hunk.after.end {
        if let Some((lines, register)) = pasted.iter().find(|(lines, _)| lines.start == at) {
            let over = going.pop_if(|_| at == hunk.after.start && !register.is_empty());
            text += &format!("PUT {}{register}\n", over.as_ref().unwrap_or(&gap));
            at = lines.end;
            continue;
        }
        let end =
            pasted.iter().map(|(lines, _)| lines.start).filter(|&start| start > at).fold(hunk.after.end, usize::min);
        let over = going.pop_if(|_| at == hunk.after.start);
        let rows = marked('+', (at..end).map(|number| diff.after.line(number)));
        text += &format!("PUT {}:\n{rows}", over.as_ref().unwrap_or(&gap));
        at = end;
    }
    text.extend(going.iter().map(|lines| format!("CUT {lines}\n")));
    text
}

fn range(lines: &Range<usize>) -> String {
    format!("{}.={}", lines.start, lines.end - 1)
}
