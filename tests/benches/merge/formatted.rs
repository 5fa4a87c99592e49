//! A real formatter runs between the read and the edit, at another width or on text that was not in its style.
//!
//! A result is right if it and the true later file come out of the formatter the same.

use std::process::Command;

use stet_core::Text;
use stet_tests::Run;
use stet_tests::corpus::{Change, languages};

use crate::trial::{Case, Tally, edit};

/// So wide that nothing is wrapped, which leaves the formatter no choice that depends on the layout it was given.
const JUDGING_WIDTH: usize = 320;
const ALL: usize = usize::MAX;

/// A formatter, the files that it gets, its widths, and how many changes at most, since some are slow to start.
const FORMATTERS: &[(&str, &str, &[usize], usize)] = &[
    ("rustfmt", "rs", &[60, 130], ALL),
    ("ruff", "py", &[60, 130], ALL),
    ("prettier", "ts", &[60], 50),
    ("gofmt", "go", &[0], 100),
    ("clang-format", "java", &[60], 100),
    ("clang-format", "cpp", &[60], 100),
];

/// `None` if the formatter cannot read the text.
pub fn format(change: &Change, text: &str, width: usize) -> Option<String> {
    let line = match change.path.rsplit('.').next()? {
        "rs" => format!("rustfmt --edition 2021 --config max_width={width}"),
        "py" => {
            format!("ruff format --isolated --line-length {width} --config format.skip-magic-trailing-comma=true -")
        }
        "ts" => format!("prettier --no-config --parser typescript --object-wrap collapse --print-width {width}"),
        "go" => "gofmt".to_owned(),
        extension => format!(
            "clang-format --assume-filename=a.{extension} --style={{ColumnLimit:\t{width},IndentWidth:\t3,\
             ReflowComments:\tIndentOnly,BreakStringLiterals:\tfalse,SortIncludes:\tNever}}"
        ),
    };
    let mut words = line.split(' ');
    let mut command = Command::new(words.next()?);
    command.args(words).current_dir(std::env::temp_dir());
    Some(Run::of(command, text)).filter(|run| run.status == 0).map(|run| run.stdout)
}

/// gofmt has one style, so the agent gets a file that is indented with spaces and not aligned.
fn unformatted(change: Change) -> Change {
    let line = |line: &str| {
        let code = line.trim_start_matches('\t');
        let words: Vec<&str> =
            code.split(' ').filter(|word| !word.is_empty() || code.contains(['"', '`', '/'])).collect();
        format!("{}{}\n", "  ".repeat(line.len() - code.len()), words.join(" "))
    };
    let [before, after] = [&change.before, &change.after].map(|text| text.lines().map(line).collect());
    Change { before, after, ..change }
}

pub fn run() {
    Tally::table("A formatter ran in between");
    let mut again = Tally::new("All of these, and the script sent again");
    for &(formatter, extension, widths, most) in FORMATTERS {
        let changes = languages::changes(extension);
        let stride = changes.len().div_ceil(most);
        let changes = changes
            .into_iter()
            .step_by(stride)
            .map(|change| if extension == "go" { unformatted(change) } else { change });
        let name = |width: usize| {
            format!("{formatter}, .{extension}{}", if width > 0 { format!(", width {width}") } else { String::new() })
        };
        let mut tallies: Vec<_> = widths.iter().map(|&width| (width, Tally::new(name(width)))).collect();
        for change in &changes.collect::<Vec<_>>() {
            let (base, edit) = (Text::new(change.before.as_str()), edit(change, &change.hunks()));
            for (width, tally) in &mut tallies {
                let live = format(change, base.as_str(), *width).filter(|live| live != base.as_str());
                let (Some(live), Some(expected)) = (live, format(change, &change.after, *width)) else { continue };
                let widened = |text: &str| format(change, text, JUDGING_WIDTH);
                let is_same = |result: String| {
                    result == expected || widened(&result).is_some_and(|wide| Some(wide) == widened(&expected))
                };
                let is_right = |result: &str| result == expected || format(change, result, *width).is_some_and(is_same);
                let case = Case { change, base: base.as_str(), edit: &edit, live: &live };
                tally.judge(&case, is_right);
                again.judge(&Case { live: &expected, ..case }, is_right);
            }
        }
        tallies.iter().for_each(|(_, tally)| tally.print());
    }
    again.print();
}
