//! An outline and an edit in every language, as whole processes, beside ast-grep and `apply_patch`.

use std::io::BufRead;

use stet_tests::Project;
use stet_tests::corpus::languages::by_language;
use stet_tests::report::{grouped, head, row};

use crate::timing::{process, race, shown};

const ROUNDS: usize = 11;

/// A line with no twin and a blank line below, as near the middle as there is one, and its number.
fn place_for_a_blank(text: &str) -> Option<(usize, &str)> {
    let lines: Vec<&str> = text.lines().collect();
    let is_alone = |line: &str| lines.iter().filter(|other| other.trim() == line.trim()).count() == 1;
    let fits = |&index: &usize| lines.get(index + 1).is_none_or(|next| next.is_empty()) && is_alone(lines[index]);
    (lines.len() / 2..lines.len()).find(fits).map(|index| (index + 1, lines[index]))
}

pub fn languages() {
    println!("\n### The longest file of each language");
    println!("\nIn ms: an outline / `ast-grep outline`, and an edit that adds a blank line / `apply_patch`.");
    head(1, &["Language", "Lines", "Outline", "Edit"].repeat(2));
    let mut halves = Vec::new();
    for (title, sample) in by_language() {
        let editable = sample.files.iter().filter(|(_, text)| !text.contains('\r'));
        let editable = editable.filter_map(|(path, text)| Some((path, text, place_for_a_blank(text)?)));
        let Some((path, text, (number, line))) = editable.max_by_key(|(_, text, _)| text.lines().count()) else {
            continue;
        };
        let project = Project::with(&[(path, text)]);
        let ast_grep = || {
            let mut command = project.program("ast-grep");
            command.args(["outline", path]);
            command
        };
        // It lists nothing in a language that it does not know.
        let is_known =
            ast_grep().output().is_ok_and(|output| output.status.success() && output.stdout.lines().count() > 2);
        let edit = || {
            project.write(path, text);
            process(project.command(&["edit"]), &format!("{}\n@@ after {number} <<END\n\nEND\n", project.header(path)))
                .1
        };
        let patch = || {
            project.write(path, text);
            let patch = format!("*** Begin Patch\n*** Update File: {path}\n@@\n {line}\n+\n*** End Patch\n");
            process(project.program("apply_patch"), &patch).1
        };
        let outline = || process(project.command(&["outline", "--max-output=0", path]), "").1;
        let their_outline =
            if is_known { shown(race(ROUNDS, [&|| process(ast_grep(), "").1])[0]) } else { "-".to_owned() };
        let [outline, edit, patch] = race(ROUNDS, [&outline, &edit, &patch]).map(shown);
        let lines = grouped(text.lines().count());
        halves.push([title, lines, format!("{outline} / {their_outline}"), format!("{edit} / {patch}")]);
    }
    let (left, right) = halves.split_at(halves.len().div_ceil(2));
    for (index, half) in left.iter().enumerate() {
        row(half.iter().chain(&right.get(index).cloned().unwrap_or_default()));
    }
}
