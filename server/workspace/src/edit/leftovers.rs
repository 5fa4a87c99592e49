//! What an edit leaves behind that its sender is unlikely to want, although the file still parses.

use std::collections::HashSet;

use stet_core::words::{self, is_word};
use stet_core::{Hunk, Lines, Source, Text};

use super::Change;

const MOST_NAMES: usize = 3;
const MOST_USES: usize = 3;
/// Each name costs a pass over the file, and may cost a parse.
const MOST_CANDIDATES: usize = 200;
const MOST_BYTES: usize = 2 << 20;
const EXPORTS: [&str; 5] = ["export default ", "export ", "pub ", "pub(crate) ", "public "];
const DEFINING: [&str; 14] = [
    "def",
    "fn",
    "func",
    "function",
    "class",
    "struct",
    "enum",
    "trait",
    "interface",
    "type",
    "const",
    "static",
    "mod",
    "macro_rules",
];
const IMPORTING: [&str; 3] = ["import ", "from ", "use "];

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
    for (name, lines) in dangling(before.source(), after.source(), &change.hunks) {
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
/// Nothing is parsed unless the text alone suggests one.
fn dangling<'a>(before: &'a Source, after: &Source, hunks: &[Hunk]) -> Vec<(&'a str, Vec<Lines>)> {
    let (old, new) = (before.text(), after.text());
    let added = hunks.iter().flat_map(|hunk| hunk.after.clone());
    let mut known: HashSet<&str> = added.flat_map(|number| introduced(new, number)).collect();
    let removed = hunks.iter().flat_map(|hunk| hunk.before.clone());
    let gone = removed.flat_map(|number| introduced(old, number).into_iter().map(move |name| (name, number)));
    let still_used = |(name, number): (&'a str, usize)| {
        let on_lines = |starts: &mut dyn Iterator<Item = usize>| starts.map(|at| new.line_of(at)).collect::<Vec<_>>();
        let mentions = on_lines(&mut words::whole(new.as_str(), name));
        let is_assigned = |at| new.line(at).trim_start().strip_prefix(name).is_some_and(|rest| rest.starts_with(" = "));
        let defines = |&at: &usize| is_assigned(at) || introduced(new, at).contains(&name);
        (!mentions.is_empty() && !mentions.iter().any(defines)).then_some(())?;
        let is_named = |symbol: &&stet_core::Symbol| symbol.path.last().is_some_and(|own| own == name);
        let was = before.symbols().iter().filter(is_named).find(|symbol| old.line_of(symbol.name.start) == number);
        ((was.is_some() || is_import(old, number)) && !after.symbols().iter().any(|symbol| is_named(&symbol)))
            .then_some(())?;
        // A member is used through its owner, and anything else by its bare name.
        let is_use = |at: &usize| {
            let start = &new.as_str()[..*at];
            match was.filter(|symbol| symbol.depth > 0) {
                Some(_) => !start.ends_with('.') || start.ends_with("self.") || start.ends_with("this."),
                None => !start.ends_with('.') && !start.ends_with("::"),
            }
        };
        let uses = on_lines(&mut after.identifiers(name)?.into_iter().map(|range| range.start).filter(is_use));
        let mut uses: Vec<Lines> = uses.into_iter().map(Lines::one).collect();
        uses.dedup();
        (!uses.is_empty()).then_some((name, uses))
    };
    gone.filter(|(name, _)| known.insert(name)).take(MOST_CANDIDATES).filter_map(still_used).take(MOST_NAMES).collect()
}

/// Whether a line is an import, or an item of one that spans lines.
fn is_import(text: &Text, number: usize) -> bool {
    let is_item = |line: &str| line.ends_with(',') && line.chars().all(|each| is_word(each) || ",: \t".contains(each));
    let mut lines = (1..=number).rev().take(100).map(|at| text.line(at).trim());
    lines.find(|line| !is_item(line)).is_some_and(|line| IMPORTING.iter().any(|word| line.starts_with(word)))
}

/// The names that a line seems to define or import.
///
/// ```text
/// from a.b import c, d as e        c, e
/// pub fn load(path: &Path) {       load
/// int load(char *path) {           load
/// ```
fn introduced(text: &Text, number: usize) -> Vec<&str> {
    let line = text.line(number).split(" #").next().and_then(|code| code.split(" //").next()).unwrap_or("").trim();
    let mut names = line.split(|each| !is_word(each)).filter(|word| !word.is_empty());
    if is_import(text, number) {
        let list = line.split_once(" import ").map_or(line, |(_, list)| list).split(" from ").next().unwrap_or("");
        let items = list.split(',').filter(|item| !item.contains(['"', '\'', '*']));
        let names = items.filter_map(|item| item.rsplit(|each| !is_word(each)).find(|word| !word.is_empty()));
        return names.filter(|name| *name != "self" && !line.ends_with(['{', '('])).collect();
    }
    if let Some(name) =
        names.clone().take(5).skip_while(|word| !DEFINING.contains(word)).find(|word| !DEFINING.contains(word))
    {
        return vec![name];
    }
    let is_constant = text.line(number).starts_with(is_word) && line.contains(" = ");
    let head = line.split_once('(').filter(|_| line.ends_with('{')).map(|(head, _)| head);
    head.and_then(|head| head.rsplit(|each| !is_word(each)).next())
        .or(names.next().filter(|_| is_constant))
        .into_iter()
        .filter(|name| !name.is_empty())
        .collect()
}
