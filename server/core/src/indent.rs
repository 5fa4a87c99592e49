//! Indentation: a file's own style, and shifting lines in it.

use std::ops::Range;

use crate::edit::Replacement;
use crate::place::Problem;
use crate::syntax::Source;
use crate::text::{Lines, Text, indentation};

pub const TAB_COLUMNS: usize = 4;
/// How many lines say what a file's style is.
const SAMPLE_LINES: usize = 2_000;

/// The width of a line's indentation.
pub fn columns(line: &str) -> usize {
    indentation(line).bytes().map(|byte| if byte == b'\t' { TAB_COLUMNS } else { 1 }).sum()
}

/// One level of the file's own indentation: a tab, or its commonest step in spaces.
///
/// ```text
/// if a:
///   if b:
///     f(c,
///          d)    steps of 2, 2 and 5 give two spaces
/// ```
pub fn unit(text: &Text) -> String {
    if uses_tabs(text, text.all_lines()) == Some(true) {
        return "\t".to_owned();
    }
    let mut steps = [0_usize; 9];
    let mut previous = 0;
    for line in text.as_str().lines().filter(|line| !line.trim_ascii().is_empty()).take(SAMPLE_LINES) {
        let width = columns(line);
        if let Some(step @ 2..=8) = width.checked_sub(previous) {
            steps[step] += 1;
        }
        previous = width;
    }
    let commonest = (2..=8).rev().filter(|&step| steps[step] > 0).max_by_key(|&step| steps[step]);
    " ".repeat(commonest.unwrap_or(TAB_COLUMNS))
}

/// Whether most indented lines among `lines` start with a tab; `None` if none is indented.
fn uses_tabs(text: &Text, lines: Option<Lines>) -> Option<bool> {
    let indented = lines?
        .numbers()
        .map(|number| text.line(number))
        .filter(|line| line.starts_with('\t') || line.starts_with("  "));
    let (tabs, all) = indented
        .take(SAMPLE_LINES)
        .fold((0, 0), |(tabs, all), line| (tabs + usize::from(line.starts_with('\t')), all + 1));
    (all > 0).then_some(tabs * 2 > all)
}

/// The lines among `lines` whose indentation is layout: not blank, and not inside a string.
pub fn movable_lines<'a>(
    text: &'a Text,
    lines: Lines,
    verbatim: &'a [Range<usize>],
) -> impl Iterator<Item = usize> + 'a {
    lines.numbers().filter(move |&number| {
        let start = text.line_start(number);
        let next = verbatim.partition_point(|string| string.end <= start);
        !text.is_blank(number) && verbatim.get(next).is_none_or(|string| string.start >= start)
    })
}

/// The replacements that move `lines` right or left by `by` columns. `home` is the text that they will live in.
pub fn shift(source: &Source, lines: Lines, by: isize, home: &Text) -> Result<Vec<Replacement>, Problem> {
    let text = source.text();
    let own_style = std::ptr::eq(text, home).then(|| uses_tabs(text, Some(lines))).flatten();
    let tabs = own_style.or_else(|| uses_tabs(home, home.all_lines())).or_else(|| uses_tabs(text, Some(lines)));
    let shifted = |number: usize| {
        let old = indentation(text.line(number));
        let new = moved(old, by, tabs.unwrap_or(false) || old.starts_with('\t'))
            .map_err(|why| Problem::showing(format!("line {number} {why}"), [Lines::one(number)]))?;
        // Change only the front, so that a substitution later in the indentation still fits.
        let kept = old.bytes().rev().zip(new.bytes().rev()).take_while(|(a, b)| a == b).count();
        let start = text.line_start(number);
        Ok(Replacement::new(start..start + old.len() - kept, &new[..new.len() - kept]))
    };
    movable_lines(text, lines, source.verbatim()).map(shifted).collect()
}

fn moved(old: &str, by: isize, tabs: bool) -> Result<String, String> {
    let width =
        columns(old).checked_add_signed(by).ok_or_else(|| format!("is indented by less than {}", by.unsigned_abs()))?;
    if !tabs {
        return Ok(" ".repeat(width));
    }
    // Spaces after the tabs are alignment, and stay spaces.
    let alignment = old.len() - old.trim_end_matches(' ').len();
    let levels = width.checked_sub(alignment).filter(|rest| rest % TAB_COLUMNS == 0).unwrap_or(width) / TAB_COLUMNS;
    if alignment == 0 && width % TAB_COLUMNS != 0 {
        return Err(format!("is indented with tabs, and a tab is {TAB_COLUMNS} columns: shift by 4, 8 or 12"));
    }
    Ok("\t".repeat(levels) + &" ".repeat(width - levels * TAB_COLUMNS))
}
