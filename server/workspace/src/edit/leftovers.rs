//! What an edit leaves behind that its sender is unlikely to want, although the file still parses.

use std::collections::HashSet;
use std::ops::Range;

use stet_core::text::indentation;
use stet_core::words::is_word;
use stet_core::{Hunk, Lines, Source, Text, guess};

use super::{Change, Effect, Role};

const MOST_NAMES: usize = 3;
const MOST_USES: usize = 3;
/// Each name costs a pass over the file.
const MOST_CANDIDATES: usize = 200;
/// A longer one is minified, and its look says nothing.
const LONGEST_LINE: usize = 1_000;
const MOST_BYTES: usize = 2 << 20;
const EXPORTS: [&str; 5] = ["export default ", "export ", "pub ", "pub(crate) ", "public "];

pub fn note(change: &mut Change) {
    let (Some(before), Some(after)) = (change.before.clone(), change.after.clone()) else { return };
    if change.hunks.is_empty() {
        return;
    }
    let markers = conflict_markers(after.text(), before.text());
    if !markers.is_empty() {
        let listed: Vec<String> = markers.iter().take(6).map(usize::to_string).collect();
        change.notes.push(format!("conflict markers are left at {}", listed.join(",")));
    }
    if after.text().len() > MOST_BYTES || !after.source().language().is_some_and(|language| language.is_code()) {
        return;
    }
    let unexported = change.hunks.iter().flat_map(|hunk| unexported(before.text(), after.text(), hunk));
    let notes: Vec<_> =
        unexported.take(MOST_NAMES).map(|(mark, line)| format!("line {line} lost its `{mark}`")).collect();
    change.notes.extend(notes);
    for (name, lines) in dangling(before.source(), after.source(), &change.hunks, &change.effects) {
        let places = if lines.len() > MOST_USES { format!(" on {} lines", lines.len()) } else { String::new() };
        change.notes.push(format!("`{name}` is gone but still used{places}"));
        change.mentions.extend(lines.into_iter().take(MOST_USES));
    }
}

/// A row of equals signs is also a heading's underline, so it counts only where the file had the other marks.
fn conflict_markers(after: &Text, before: &Text) -> Vec<usize> {
    let find = |text: &Text, marks: &[&str]| {
        let starts = marks.iter().flat_map(|mark| memchr::memmem::find_iter(text.as_str().as_bytes(), mark));
        starts.filter(|&at| text.is_line_start(at)).map(|at| text.line_of(at)).collect::<Vec<_>>()
    };
    let outer = ["<<<<<<< ", ">>>>>>> "];
    let mut lines = find(after, &outer);
    if !lines.is_empty() || !find(before, &outer).is_empty() {
        lines.extend(find(after, &["=======\n", "||||||| "]));
    }
    lines.sort_unstable();
    lines
}

/// ```text
/// export function load(path) {     became
/// function load(path, mode) {
/// ```
fn unexported<'a>(
    before: &'a Text,
    after: &'a Text,
    hunk: &'a Hunk,
) -> impl Iterator<Item = (&'static str, usize)> + 'a {
    let head = |code: &'a str| code.split(['(', '<', '=', ':', '{']).next().unwrap_or("").trim_end();
    let exported = hunk.before.clone().filter_map(move |number| {
        let line = before.line(number).trim_start();
        EXPORTS.iter().find_map(|mark| Some((*mark, line, head(line.strip_prefix(mark)?))))
    });
    exported.filter(|(_, _, old)| !old.is_empty()).take(MOST_CANDIDATES).filter_map(move |(mark, line, old)| {
        let new = || hunk.after.clone().map(|number| (number, after.line(number).trim_start()));
        let (number, _) = new().find(|(_, new)| head(new) == old)?;
        (!new().any(|(_, new)| head(new) == head(line))).then_some((mark.trim_end(), number))
    })
}

/// The names that the removed lines defined or imported, that nothing does now, and the lines that still use them.
/// It goes by the look of lines, since to parse both texts would take longer than all the rest of an edit.
fn dangling<'a>(before: &'a Source, after: &Source, hunks: &[Hunk], effects: &[Effect]) -> Vec<(&'a str, Vec<Lines>)> {
    let (old, new) = (before.text(), after.text());
    let mut known: HashSet<&str> = HashSet::new();
    let removed = hunks.iter().flat_map(|hunk| hunk.before.clone());
    let gone = removed.flat_map(|number| introduced(old, number).into_iter().map(move |name| (name, number)));
    let is_added = |number| {
        hunks.get(hunks.partition_point(|it| it.after.end <= number)).is_some_and(|it| it.after.contains(&number))
    };
    // A rename keeps the old name on purpose where it writes it, as in `{ user: who }`.
    let is_kept = |mention: &Range<usize>| {
        let effect = effects.get(effects.partition_point(|it| it.range.end < mention.end));
        effect.is_some_and(|it| it.role == Role::Matched && it.range.start <= mention.start)
    };
    let still_used = |(name, number): (&'a str, usize)| {
        memchr::memmem::find(new.as_str().as_bytes(), name.as_bytes())?;
        let (mentions, margin) = (after.likely_identifiers(name), indentation(old.line(number)));
        let is_member = (!margin.is_empty() || old.line(number).starts_with("func (")) && !is_import(old, number);
        let was_style = || before.is_in_style(old.line_start(number) + old.line(number).len() / 2);
        let is_same_sort = |mention: &Range<usize>| !after.is_in_style(mention.start) || was_style();
        let mut uses = Vec::new();
        for mention in mentions.into_iter().filter(|mention| !is_kept(mention) && is_same_sort(mention)) {
            let (at, start) = (new.line_of(mention.start), new.before_on_line(mention.start));
            let line = new.line(at);
            // Another member, or a head that was just wrapped, stands level with the old one.
            let may_be_head = indentation(line) == margin
                && (is_member || is_added(at))
                && !start.contains(['(', '=', '.', '@', ':'])
                && !guess::is_use(line, start.len()..start.len() + name.len());
            let is_bound = start.trim().is_empty()
                && [" = ", ": "].iter().any(|it| line[start.len() + name.len()..].starts_with(it));
            if may_be_head || is_bound || line.len() > LONGEST_LINE || introduced(new, at).contains(&name) {
                return None;
            }
            // A member is used through its owner or in a call, and anything else by its bare name.
            let is_owned = ["self.", "this.", "Self::", "this->"].iter().any(|owner| start.ends_with(owner));
            let is_bare = !is_owned && ![".", "::", "->"].iter().any(|mark| start.ends_with(mark));
            let is_call = new.as_str()[mention.end..].starts_with('(');
            // In Rust a field may have the name of a method.
            let is_field = start.ends_with("self.") && !is_call && old.line(number).contains("fn ");
            let is_use = if is_member { (is_owned && !is_field) || (is_bare && is_call) } else { is_bare };
            uses.extend(is_use.then_some(Lines::one(at)));
        }
        uses.dedup();
        let was_code = || before.likely_identifiers(name).iter().any(|word| old.line_of(word.start) == number);
        (!uses.is_empty() && was_code()).then_some((name, uses))
    };
    gone.filter(|(name, _)| known.insert(name)).take(MOST_CANDIDATES).filter_map(still_used).take(MOST_NAMES).collect()
}

/// Whether a line is an import, or an item of one that spans lines.
fn is_import(text: &Text, number: usize) -> bool {
    let is_item = |line: &str| line.ends_with(',') && line.chars().all(|each| is_word(each) || ",: \t".contains(each));
    let mut lines = (1..=number).rev().take(100).map(|at| text.line(at).trim());
    lines.find(|line| !is_item(line)).is_some_and(|line| guess::is_import(line.trim_start_matches("pub(crate) ")))
}

/// The names that a line seems to define or import.
///
/// ```text
/// from a.b import c, d as e        c, e
/// pub fn load(path: &Path) {       load
/// ```
fn introduced(text: &Text, number: usize) -> Vec<&str> {
    let line = text.line(number).split(" #").next().and_then(|code| code.split(" //").next()).unwrap_or("");
    if line.len() > LONGEST_LINE {
        return Vec::new();
    }
    if !is_import(text, number) {
        return guess::defined(line).map(|name| &line[name]).into_iter().collect();
    }
    let list = line.split_once(" import ").map_or(line, |(_, list)| list).split(" from ").next().unwrap_or("");
    let items = list.split(',').filter(|item| !item.contains(['"', '\'', '*', '<']));
    let names = items.filter_map(|item| item.rsplit(|each| !is_word(each)).find(|word| !word.is_empty()));
    names.filter(|name| *name != "self" && !line.trim_end().ends_with(['{', '('])).collect()
}
