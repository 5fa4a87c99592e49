//! Sends each real change through the binary, as a script after a read, and expects the later file byte for byte.

use std::process::ExitCode;

use stet_tests::Project;
use stet_tests::corpus::{self, Change, LANGUAGES};
use stet_tests::report::{grouped, head, row};

fn main() -> ExitCode {
    let (changes, tokenizer) = (corpus::changes(), tiktoken_rs::o200k_base().unwrap());
    let mut failures = 0;
    head(1, &["Language", "Changed files", "Hunks", "Byte for byte", "The same with CRLF endings", "Receipt tokens"]);
    for (language, extension) in LANGUAGES {
        let changes: Vec<&Change> = changes.iter().filter(|change| change.has_extension(extension)).collect();
        let hunks = changes.iter().map(|change| change.hunks().len()).sum();
        let [lf, crlf] =
            ["\n", "\r\n"].map(|ending| changes.iter().filter_map(|change| replay(change, ending)).collect::<Vec<_>>());
        let tokens = lf.iter().map(|receipt| tokenizer.encode_ordinary(receipt).len()).sum();
        let counts = [changes.len(), hunks, lf.len(), crlf.len(), tokens].map(grouped);
        row([language.to_owned()].into_iter().chain(counts));
        failures += 2 * changes.len() - lf.len() - crlf.len();
    }
    if failures == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

/// The receipt, if the result is right.
fn replay(change: &Change, ending: &str) -> Option<String> {
    // An empty file has no endings to follow.
    let ending = if change.before.is_empty() { "\n" } else { ending };
    let project = Project::with(&[(&change.path, &change.before.replace('\n', ending))]);
    let script = change.script(&project.header(&change.path));
    let run = project.edit(&script);
    let is_right = run.status == 0 && project.text(&change.path) == change.after.replace('\n', ending);
    if !is_right {
        let Change { origin, path, .. } = change;
        eprintln!("wrong: {origin}, {path}, with {ending:?}\n{script}\n{}{}", run.stdout, run.stderr);
    } else if std::env::var_os("SHOW").is_some() {
        eprintln!("{}", run.stdout);
    }
    is_right.then_some(run.stdout)
}
