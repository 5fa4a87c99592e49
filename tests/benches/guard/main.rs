//! The syntax guard on real code: it must let real changes through, and stop slips.

mod judges;
mod languages;

use stet_core::syntax::Verdict;
use stet_core::text::indentation;
use stet_core::{Edit, Lines, Replacement, Source, Text};
use stet_tests::corpus::languages::{ask_cpython, latest, source};
use stet_tests::report::{grouped, head, row, run_sections};

/// Each gives what a line, with its newline, becomes.
type Slip = fn(&str) -> String;

const SLIPS: [(&str, Slip); 8] = [
    ("One level deeper", |line| format!("    {line}\n")),
    ("One level shallower", |line| format!("{}\n", line.strip_prefix("    ").unwrap_or(line))),
    ("Flush left", |line| format!("{}\n", line.trim_start())),
    ("One space deeper", |line| format!(" {line}\n")),
    ("Tabs for spaces", |line| format!("{}{}\n", indentation(line).replace("    ", "\t"), line.trim_start())),
    ("Line lost", |_| String::new()),
    ("Line doubled", |line| format!("{line}\n{line}\n")),
    ("Last character lost", |line| format!("{}\n", &line[..line.floor_char_boundary(line.len() - 1)])),
];

const SLIPS_PER_FILE: usize = 4;

fn main() {
    run_sections(&[("languages", &languages::languages), ("excerpts", &excerpts), ("python", &python)]);
}

fn refusal(before: &Source, edit: &Edit) -> Option<String> {
    let after = before.edited(edit);
    before
        .broken_by(edit, &after)
        .map(|error| format!("line {}: {}", after.text().line_of(error.offset), error.message))
}

fn replacing(source: &Source, number: usize, new: &str) -> Edit {
    Edit::new(vec![Replacement::new(source.text().span(Lines::one(number)), new)]).unwrap()
}

fn refuses_slip(source: &Source, number: usize, new: &str) -> bool {
    refusal(source, &replacing(source, number, new)).is_some()
}

/// Up to [`SLIPS_PER_FILE`] of the lines that are `wanted`.
fn some_lines(source: &Source, random: &mut fastrand::Rng, wanted: impl Fn(&str) -> bool) -> Vec<usize> {
    let text = source.text();
    random.choose_multiple((1..=text.line_count()).filter(|&number| wanted(text.line(number).trim())), SLIPS_PER_FILE)
}

/// The guard parses only what is near an edit. This is what that loses, against parsing the whole file.
fn excerpts() {
    head(1, &["Languages", "Slips that a whole parse finds", "Refused or doubted"]);
    let mut total = [0; 2];
    let mut random = fastrand::Rng::with_seed(1);
    let is_noticed = |before: &Source, edit: &Edit| before.check(edit, &before.edited(edit)) != Verdict::Sound;
    // A text that is typed whole has no line that an excerpt could leave out.
    let parses = |source: &Source| {
        !is_noticed(&Source::new(Text::new(""), source.language()), &Edit::between("", source.text().as_str()))
    };
    let extensions = ["rs", "ts", "js", "tsx", "go", "java", "cs", "php", "rb", "lua", "json"];
    for extension in extensions {
        let (mut found, mut noticed) = (0, 0);
        for (path, text) in latest(extension).iter().take(150) {
            let source = source(path, text);
            for (_, slip) in SLIPS[5..].iter().filter(|_| parses(&source)) {
                for number in some_lines(&source, &mut random, |line| !line.is_empty()) {
                    let edit = replacing(&source, number, &slip(source.text().line(number)));
                    if !parses(&source.edited(&edit)) {
                        found += 1;
                        if is_noticed(&source, &edit) {
                            noticed += 1;
                        } else {
                            eprintln!("let through: {path}, line {number} as {:?}", edit.replacements()[0].text);
                        }
                    }
                }
            }
        }
        assert!(noticed * 100 >= found * 99, "excerpts hide over 1% of slips in .{extension}");
        total = [total[0] + found, total[1] + noticed];
    }
    row([extensions.len(), total[0], total[1]].map(grouped));
}

fn python() {
    head(1, &["Slip in Python", "CPython rejects", "Of those, refused", "CPython accepts", "Of those, refused"]);
    let sources: Vec<Source> = latest("py").iter().map(|(path, text)| source(path, text)).collect();
    let (mut random, mut total) = (fastrand::Rng::with_seed(1), [0; 4]);
    let print = |title: &str, counts: [usize; 4]| row(std::iter::once(title.to_owned()).chain(counts.map(grouped)));
    for (title, slip) in SLIPS {
        let mut slips_of = |source: &Source| -> Vec<(usize, String)> {
            let numbers = some_lines(source, &mut random, |line| !line.is_empty());
            numbers.into_iter().map(|number| (number, slip(source.text().line(number)))).collect()
        };
        let trials: Vec<_> = sources.iter().map(|source| (source.text().as_str(), slips_of(source))).collect();
        let verdicts: Vec<Vec<bool>> = ask_cpython(include_str!("compiles.py"), &trials);
        let mut counts = [0; 4];
        for ((source, (_, slips)), verdicts) in sources.iter().zip(&trials).zip(verdicts) {
            for ((number, new), compiles) in slips.iter().zip(verdicts) {
                let refused = refuses_slip(source, *number, new);
                counts[2 * usize::from(compiles)] += 1;
                counts[2 * usize::from(compiles) + 1] += usize::from(refused);
                if refused == compiles {
                    eprintln!("CPython disagrees: {:?} as {new:?}", source.text().line(*number));
                }
            }
        }
        print(title, counts);
        total = std::array::from_fn(|column| total[column] + counts[column]);
    }
    print("All", total);
    assert!(
        total[1] * 100 >= total[0] * 98 && total[3] == 0,
        "the guard misses over 2% of slips, or refuses valid code"
    );
}
