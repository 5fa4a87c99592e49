//! A real formatter runs at another width between the read and the edit.
//!
//! A result is right if it and the true later file come out of the formatter the same.

use std::process::Command;

use stet_core::Text;
use stet_tests::Run;
use stet_tests::corpus::Change;

use crate::trial::{Case, Tally, edit};

/// So wide that nothing is wrapped, which leaves the formatter no choice that depends on the layout it was given.
const JUDGING_WIDTH: usize = 320;

/// `None` if the formatter cannot read the text.
pub fn format(change: &Change, text: &str, width: usize) -> Option<String> {
    let (program, args) = if change.has_extension("rs") {
        ("rustfmt", format!("--edition 2021 --config max_width={width}"))
    } else {
        ("ruff", format!("format --isolated --line-length {width} --config format.skip-magic-trailing-comma=true -"))
    };
    let mut command = Command::new(program);
    command.args(args.split(' ')).current_dir(std::env::temp_dir());
    Some(Run::of(command, text)).filter(|run| run.status == 0).map(|run| run.stdout)
}

pub fn run(changes: &[Change]) {
    Tally::table("A formatter ran in between");
    for (formatter, extension) in [("rustfmt", "rs"), ("ruff", "py")] {
        let mut tallies = [60, 130].map(|width| (width, Tally::new(format!("{formatter}, width {width}"))));
        let mut again = Tally::new(format!("{formatter}, both widths, and the script sent again"));
        for change in changes.iter().filter(|change| change.has_extension(extension)) {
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
        again.print();
    }
}
