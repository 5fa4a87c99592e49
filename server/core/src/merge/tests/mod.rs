//! The merge by example. A snapshot carries its edit as `«old⇒new»`.

mod clauses;
mod exits;
mod finer;
mod halves;
mod homes;
mod kinds;
mod lines;
mod lists;
mod locate;
mod meanings;
mod properties;
mod rivals;
mod trees;
mod twins;

use std::ops::Range;
use std::path::Path;

use super::outcome::Reason;
use super::*;
use crate::{Lines, Replacement, Text, detect_language};

fn source(extension: &str, text: &str) -> Source {
    Source::new(Text::new(text), detect_language(Path::new(&format!("file.{extension}")), ""))
}

fn unmark(marked: &str) -> (String, Edit) {
    let mut pieces = marked.split('«');
    let mut text = pieces.next().unwrap().to_owned();
    let mut replacements = Vec::new();
    for piece in pieces {
        let (change, rest) = piece.split_once('»').unwrap();
        let (old, new) = change.split_once('⇒').unwrap();
        replacements.push(Replacement::new(text.len()..text.len() + old.len(), new));
        text.extend([old, rest]);
    }
    (text, Edit::new(replacements).unwrap())
}

fn run(extension: &str, marked: &str, live: &str) -> Result<Merged, Vec<Conflict>> {
    let (base, edit) = unmark(marked);
    merge(&source(extension, &base), &edit, &source(extension, live))
}

/// The edit lands as `expected`, by those finer steps.
#[track_caller]
fn check(extension: &str, marked: &str, live: &str, expected: &str, steps: &[Step]) {
    let merged = run(extension, marked, live).unwrap();
    assert_eq!(merged.edit.apply(live), expected);
    assert_eq!(merged.finer.iter().map(|(step, _)| *step).collect::<Vec<_>>(), steps);
}

#[track_caller]
fn lands(extension: &str, marked: &str, live: &str, expected: &str) {
    assert_eq!(run(extension, marked, live).unwrap().edit.apply(live), expected);
}

#[track_caller]
fn already_there(extension: &str, marked: &str, live: &str) {
    let merged = run(extension, marked, live).unwrap();
    assert_eq!(merged.edit.apply(live), live);
    assert_eq!(merged.already_there.len(), marked.matches('«').count());
}

#[track_caller]
fn refused(extension: &str, marked: &str, live: &str) -> Vec<Conflict> {
    run(extension, marked, live).map(|merged| merged.edit.apply(live)).unwrap_err()
}

fn both_ways(extension: &str, [base, one, other]: [&str; 3]) -> [Option<String>; 2] {
    [(one, other), (other, one)].map(|(ours, live)| {
        let merged = merge(&source(extension, base), &Edit::between(base, ours), &source(extension, live));
        merged.ok().map(|merged| merged.edit.apply(live))
    })
}

#[track_caller]
fn conflict(extension: &str, texts: [&str; 3]) {
    assert_eq!(both_ways(extension, texts), [None, None]);
}

/// `template` has `{}` where each side adds its text.
fn added(template: &str, one: &str, other: &str) -> [String; 3] {
    ["", one, other].map(|text| template.replace("{}", text))
}

#[track_caller]
fn in_order(extension: &str, template: &str, first: &str, second: &str) {
    let expected = Some(template.replace("{}", &format!("{first}{second}")));
    let texts = added(template, first, second);
    assert_eq!(both_ways(extension, texts.each_ref().map(String::as_str)), [expected.clone(), expected]);
}

#[track_caller]
fn rivals(extension: &str, template: &str, one: &str, other: &str) {
    conflict(extension, added(template, one, other).each_ref().map(String::as_str));
}
