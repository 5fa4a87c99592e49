//! A rename goes by name, so it must not join two things, and must say what it left behind.

use stet_core::draft::Compiled;
use stet_core::place::Problem;
use stet_core::{Edit, lookup, words};

use super::{Fault, Override};
use crate::live::View;

pub struct Rename {
    pub line: usize,
    pub old: String,
    pub new: String,
}

/// `merged` is the whole edit, on the live text, so what others have defined since counts too.
pub fn clashes(renames: &[Rename], merged: &Compiled, live: &View) -> Vec<Fault> {
    let clash = |(index, Rename { line, old, new }): (usize, &Rename)| {
        let problem = match renames[..index].iter().find(|other| other.new == *new && other.old != *old) {
            Some(other) => {
                format!("script line {} also renames to `{new}`, which would join the two", other.line).into()
            }
            None => {
                let mut rivals = lookup::rivals(live.source(), old, new).into_iter();
                let rival =
                    rivals.find(|name| !changes(&merged.edit, name.start)).filter(|_| merged.origins.contains(line))?;
                Problem::showing(
                    format!("{} already defines `{new}`", live.location.name),
                    [live.text().lines_of(&rival)],
                )
            }
        };
        Some(Fault { overridable: Some(Override::Force), ..Fault::in_view(*line, live, problem) })
    };
    renames.iter().enumerate().filter_map(clash).collect()
}

/// Notes on the uses that others added after the snapshot, which stay as they wrote them.
pub fn leftovers(renames: &[Rename], edit: &Edit, live: &View) -> Vec<String> {
    let note = |Rename { old, .. }: &Rename| {
        let left = live.source().identifiers(old)?.into_iter().filter(|name| !changes(edit, name.start)).count();
        (left > 0).then(|| format!("`{old}` has {} from after your read, not renamed", words::count(left, "use")))
    };
    renames.iter().filter_map(note).collect()
}

/// Whether the byte at `offset` is replaced.
fn changes(edit: &Edit, offset: usize) -> bool {
    let later = &edit.replacements()[edit.replacements().partition_point(|each| each.range.end <= offset)..];
    later.first().is_some_and(|each| each.range.start <= offset)
}
