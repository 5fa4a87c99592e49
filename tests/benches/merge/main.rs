//! The merge on real changes, with git's own whole-file merge beside it.
//!
//! Set `STET_KEEP` to a folder to get the three texts of each case that stet refused or got wrong.

mod conflicts;
mod dealt;
mod formatted;
mod moved;
mod real;
mod speed;
mod trial;

use std::cell::LazyCell;
use std::process::ExitCode;

use stet_tests::{corpus, report};

fn main() -> ExitCode {
    let changes = LazyCell::new(corpus::changes);
    report::run_sections(&[
        ("real", &real::run),
        ("dealt", &|| dealt::between_two(&changes)),
        ("twice", &|| dealt::sent_twice(&changes)),
        ("formatted", &formatted::run),
        ("moved", &|| moved::run(&changes)),
        ("conflicts", &|| conflicts::run(&changes)),
        ("speed", &speed::run),
    ]);
    if trial::any_wrong() { ExitCode::FAILURE } else { ExitCode::SUCCESS }
}
