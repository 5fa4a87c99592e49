//! Directives run on one freshly read file.

use crate::{Project, Run};

pub const FIVE: &str = "a\nb\nc\nd\ne\n";

fn run(path: &str, file: &str, directives: &str) -> (Project, Run) {
    let project = Project::with(&[(path, file)]);
    let run = project.edit(&format!("{}\n{directives}", project.header(path)));
    (project, run)
}

/// The edit must apply and give `expected`.
#[track_caller]
pub fn check(path: &str, file: &str, directives: &str, expected: &str) -> Run {
    let (project, run) = run(path, file, directives);
    let run = run.ok();
    assert_eq!(project.text(path), expected);
    run
}

/// The edit must be refused for `cause` and change nothing.
#[track_caller]
pub fn refuse(path: &str, file: &str, directives: &str, cause: &str) -> Run {
    let (project, run) = run(path, file, directives);
    assert_eq!(project.text(path), file);
    run.refused().says("nothing changed").says(cause)
}
