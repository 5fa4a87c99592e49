//! In each language, real code must land, and a lost or doubled closing line must not.
//!
//! Where the language has a [`Judge`], that settles each case that goes the other way, and checks a few of the rest.

use stet_core::syntax::TokenKind;
use stet_core::text::indentation;
use stet_core::{Edit, Source};
use stet_tests::Project;
use stet_tests::corpus::Change;
use stet_tests::corpus::languages::{Sample, by_language, source};
use stet_tests::report::{grouped, head, row};

use crate::judges::Judge;
use crate::{SLIPS_PER_FILE, refusal, replacing};

/// So many refused slips of each language go to its judge, which must reject them too.
const CHECKED_SLIPS: usize = 4;

#[derive(Default)]
struct Tally {
    changes: usize,
    files: usize,
    wrongly_refused: usize,
    doubted: usize,
    slips: usize,
    refused_slips: usize,
}

pub fn languages() {
    let columns = "Real changes|Files typed whole|Valid, and refused|Doubted|Closing lines lost or doubled|Refused";
    head(2, &["Language", "Judge"].into_iter().chain(columns.split('|')).collect::<Vec<_>>());
    let mut total = [0; 6];
    for (title, sample) in by_language() {
        let language = sample.files.first().and_then(|(path, text)| source(path, text).language());
        let judge = language.and_then(|language| Judge::of(language.name));
        let Tally { changes, files, wrongly_refused, doubted, slips, refused_slips } = measure(&sample, judge.as_ref());
        let figures = [changes, files, wrongly_refused, doubted, slips, refused_slips];
        row([title, judge.map_or("", |judge| judge.name).to_owned()].into_iter().chain(figures.map(grouped)));
        total = std::array::from_fn(|column| total[column] + figures[column]);
    }
    row(["All", ""].map(str::to_owned).into_iter().chain(total.map(grouped)));
    assert!(
        total[2] == 0 && total[5] * 100 >= total[4] * 99,
        "the guard refused valid code, or missed over 1% of slips"
    );
}

fn measure(sample: &Sample, judge: Option<&Judge>) -> Tally {
    let (mut tally, mut random) = (Tally::default(), fastrand::Rng::with_seed(1));
    if let Some(judge) = judge {
        assert!(sample.files.iter().any(|(path, text)| judge.accepts(path, text)), "{} does not run", judge.name);
    }
    let mut is_valid = |path: &str, text: &str, refusal: Option<String>| {
        let Some(refusal) = refusal else { return true };
        let is_valid = judge.is_none_or(|judge| judge.accepts(path, text));
        eprintln!("refused, {}: {path}, {refusal:.400}", if is_valid { "wrongly" } else { "as by its judge" });
        tally.wrongly_refused += usize::from(is_valid);
        is_valid
    };
    for change in &sample.changes {
        let replayed = replay(change);
        tally.doubted += usize::from(replayed.as_ref().is_ok_and(|receipt| receipt.contains("a slip, or syntax")));
        tally.changes += usize::from(is_valid(&change.path, &change.after, replayed.err()));
    }
    for (path, text) in &sample.files {
        let whole = source(path, text);
        if !is_valid(path, text, refusal(&source(path, ""), &Edit::between("", whole.text().as_str()))) {
            continue;
        }
        tally.files += 1;
        let closing = (1..=whole.text().line_count()).filter(|&number| closes(&whole, number));
        for number in random.choose_multiple(closing, SLIPS_PER_FILE) {
            for (slip, copies) in [("lost", 0), ("doubled", 2)] {
                let edit = replacing(&whole, number, &format!("{}\n", whole.text().line(number)).repeat(copies));
                let (refusal, after) = (refusal(&whole, &edit), edit.apply(whole.text().as_str()));
                if refusal.is_some() {
                    tally.refused_slips += 1;
                    if judge.is_some() && tally.refused_slips <= CHECKED_SLIPS {
                        is_valid(path, &after, refusal.filter(|_| judge.is_some_and(|it| it.accepts(path, &after))));
                    }
                } else if judge.is_some_and(|judge| judge.accepts(path, &after)) {
                    continue;
                } else {
                    eprintln!("let through: {path}:{number} {slip}: {}", whole.text().line(number).trim());
                }
                tally.slips += 1;
            }
        }
    }
    tally
}

/// Sends a change through the binary, after a read. It gives the receipt, or else the refusal.
fn replay(change: &Change) -> Result<String, String> {
    let [before, after] =
        [&change.before, &change.after].map(|text| source(&change.path, text).text().as_str().to_owned());
    let change = Change { origin: change.origin.clone(), path: change.path.clone(), before, after };
    if change.before == change.after {
        return Ok(String::new());
    }
    let project = Project::with(&[(&change.path, &change.before)]);
    let run = project.edit(&change.script(&project.header(&change.path)));
    if run.status != 0 {
        return Err(format!("{}: {}{}", change.origin, run.stdout, run.stderr));
    }
    assert!(project.text(&change.path) == change.after, "{}: {} is not as committed", change.origin, change.path);
    Ok(run.stdout)
}

/// Whether a line only closes a block, a list or an element that has to be closed.
fn closes(source: &Source, number: usize) -> bool {
    const WORDS: [&str; 8] = ["", "end", "end if", "end loop", "fi", "done", "endif", "endef"];
    let (text, language) = (source.text(), source.language().unwrap());
    let (line, start) = (text.line(number).trim(), text.line_start(number) + indentation(text.line(number)).len());
    let tag = line.strip_prefix("</").and_then(|rest| rest.strip_suffix('>')).filter(|name| !name.contains(['<', ' ']));
    let word = line.trim_end_matches([';', ',', ')', ']', '}']);
    let is_closer = (WORDS.contains(&word.to_lowercase().as_str()) && !line.trim_end_matches([';', ',']).is_empty())
        || language.closers.contains(&line)
        || (language.markup.is_some() && word.starts_with("{/"))
        || tag.is_some_and(|name| !language.optional_end_tags.contains(&name));
    let token = || source.tokens().get(source.tokens().partition_point(|token| token.range().end <= start));
    is_closer
        && token().is_some_and(|token| {
            matches!(token.kind, TokenKind::Punctuation | TokenKind::Keyword | TokenKind::Identifier)
        })
}
