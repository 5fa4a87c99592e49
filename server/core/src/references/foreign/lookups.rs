//! Names that are looked up at run time, as a visitor's are.
//!
//! ```text
//! getattr(self, f"visit_{kind}")      this["on" + event]      may be `visit_list` and `onClose`
//! ```

use std::ops::Range;

use super::exposure::{Exposure, Through};
use crate::references::names::{is_word_byte, words};
use crate::references::project::{FileId, Project};
use crate::text::Text;

/// A name may be built on one line, and looked up on another.
const NEAR_LINES: usize = 3;
const QUOTES: [char; 3] = ['"', '\'', '`'];

/// The starts and the ends of a name: `on`, `on_`, `_close` and `close` of `on_close`.
fn halves(name: &str) -> impl Iterator<Item = (&str, &str)> {
    let is_joint = |&at: &usize| {
        let [last, next] = [at - 1, at].map(|at| name.as_bytes()[at]);
        (last == b'_') != (next == b'_') || last.is_ascii_lowercase() && next.is_ascii_uppercase()
    };
    let has_letters = |half: &str| half.chars().any(char::is_alphabetic);
    (1..name.len())
        .filter(is_joint)
        .map(|at| name.split_at(at))
        .filter(move |it| has_letters(it.0) && has_letters(it.1))
}

/// A file that builds `name` has one of these words. The `s` is that of `%s`.
pub fn telling_words(name: &str) -> Vec<String> {
    halves(name).flat_map(|(start, end)| [start.to_owned(), end.to_owned(), format!("s{end}")]).collect()
}

/// The first place in `files` that may build the name. `lookups` are the words that look one up, or `[` for a subscript.
pub fn find_built(project: &Project, files: &[FileId], lookups: &str) -> Option<Exposure> {
    files.iter().filter(|&&file| project.is_in_focus(file)).find_map(|&file| {
        let text = project.source(file)?.text();
        let content = text.as_str();
        let mut pieces = halves(project.name).flat_map(|(start, end)| {
            let spans = |half: &'_ str| Vec::from_iter(content.match_indices(half).map(|(at, _)| at..at + half.len()));
            let starts = spans(start).into_iter().filter(|it| is_start(&content[..it.start], &content[it.end..]));
            starts.chain(spans(end).into_iter().filter(|it| is_end(&content[..it.start], &content[it.end..])))
        });
        let range = pieces.find(|piece| is_near_a_lookup(text, text.line_of(piece.start), lookups))?;
        Some(Exposure { file, range, through: Through::BuiltName })
    })
}

/// `"on_{a}"`, `"on_%s"` or `"on_" + a`, given what is round `on_`.
fn is_start(before: &str, after: &str) -> bool {
    let is_added_to = after.strip_prefix(QUOTES).is_some_and(|rest| rest.trim_start().starts_with('+'));
    before.ends_with(QUOTES) && (is_added_to || ["{", "${", "%s"].iter().any(|gap| after.starts_with(gap)))
}

/// `"{a}_close"`, `"%s_close"` or `a + "_close"`.
fn is_end(before: &str, after: &str) -> bool {
    let is_added = before.strip_suffix(QUOTES).is_some_and(|rest| rest.trim_end().ends_with('+'));
    after.starts_with(QUOTES) && (is_added || before.ends_with('}') || before.ends_with("%s"))
}

/// The first of `mentions` that is a whole string, if its own file or one of `type_files` looks up a name that is no literal.
///
/// ```text
/// token = {"type": "link"}    …    getattr(self, token["type"])(token)
/// ```
pub fn find_quoted(
    project: &Project,
    mentions: impl Iterator<Item = (FileId, Range<usize>)>,
    type_files: &[FileId],
    lookups: &str,
) -> Option<Exposure> {
    // Subscripts are everywhere, so only those of `this` count.
    let looks_up = |file: FileId, is_own: bool| {
        let text = project.text(file);
        lookups.split(' ').any(|lookup| {
            let (word, opener) = if lookup == "[" { ("this", '[') } else { (lookup, '(') };
            words(text, word).into_iter().filter_map(|found| text[found.end..].strip_prefix(opener)).any(|rest| {
                let first = if opener == '(' { rest.split_once(',').map_or(rest, |(_, name)| name) } else { rest };
                (!is_own || opener == '[' || rest.starts_with("self")) && !first.trim_start().starts_with(QUOTES)
            })
        })
    };
    let is_dispatched = type_files.iter().any(|&file| looks_up(file, true));
    let is_whole = |(file, word): &(FileId, Range<usize>)| {
        let (before, after) = (&project.text(*file)[..word.start], &project.text(*file)[word.end..]);
        project.is_in_focus(*file)
            && ['"', '\''].iter().any(|&quote| before.ends_with(quote) && after.starts_with(quote))
    };
    let mut strings = Vec::from_iter(mentions.filter(is_whole));
    strings.dedup_by_key(|(file, _)| *file);
    let (file, range) = strings.into_iter().find(|(file, _)| is_dispatched || looks_up(*file, false))?;
    Some(Exposure { file, range, through: Through::QuotedName })
}

fn is_near_a_lookup(text: &Text, line: usize, lookups: &str) -> bool {
    let near = line.saturating_sub(NEAR_LINES).max(1)..=(line + NEAR_LINES).min(text.line_count());
    near.map(|number| text.line(number)).any(|line| {
        lookups.split(' ').any(|lookup| match lookup {
            "[" => line
                .as_bytes()
                .windows(3)
                .any(|it| is_word_byte(it[0]) && it[1] == b'[' && !b"]0123456789".contains(&it[2])),
            word => !words(line, word).is_empty(),
        })
    })
}
