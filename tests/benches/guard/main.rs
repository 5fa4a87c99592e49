//! The syntax guard on real code: it must let real changes through, and stop slips.

use stet_core::text::indentation;
use stet_core::{Edit, Lines, Replacement, Source};
use stet_tests::corpus::languages::{ask_cpython, changes, extensions, latest, source};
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
    run_sections(&[("languages", &languages), ("excerpts", &excerpts), ("python", &python)]);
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

fn languages() {
    head(
        1,
        &[
            "Files",
            "Real changes",
            "Refused",
            "Files typed whole",
            "Refused",
            "Closing lines lost or doubled",
            "Refused",
        ],
    );
    let (mut random, mut wrongly_refused) = (fastrand::Rng::with_seed(1), 0);
    let is_refused = |path: &str, before: &str, after: &str| {
        let (before, after) = (source(path, before), source(path, after));
        let refusal = refusal(&before, &Edit::between(before.text().as_str(), after.text().as_str()));
        refusal.inspect(|refusal| eprintln!("refused: {path}, {refusal}")).is_some()
    };
    for extension in extensions() {
        let (changes, files) = (changes(extension), latest(extension));
        let refused = changes.iter().filter(|change| is_refused(&change.path, &change.before, &change.after)).count();
        let refused_whole = files.iter().filter(|(path, text)| is_refused(path, "", text)).count();
        let (mut slips, mut stopped) = (0, 0);
        // These three have no closing lines; a brace there is in a string or in prose.
        for (path, text) in files.iter().filter(|_| !["py", "md", "yml"].contains(&extension)) {
            let source = source(path, text);
            let closes =
                |line: &str| matches!(line.trim_end_matches([';', ',', ')']), "}" | "]" | "end" | "fi" | "done");
            for number in some_lines(&source, &mut random, closes) {
                for new in [String::new(), format!("{}\n", source.text().line(number)).repeat(2)] {
                    slips += 1;
                    if refuses_slip(&source, number, &new) {
                        stopped += 1;
                    } else {
                        eprintln!(
                            "let through: {path}, line {number} {}",
                            if new.is_empty() { "lost" } else { "doubled" }
                        );
                    }
                }
            }
        }
        let figures = [changes.len(), refused, files.len(), refused_whole, slips, stopped].map(grouped);
        row(std::iter::once(format!("`.{extension}`")).chain(figures));
        wrongly_refused += refused + refused_whole;
    }
    assert_eq!(wrongly_refused, 0, "the guard refused real code");
}

/// The guard parses only what is near an edit. This is what that loses, against parsing the whole file.
fn excerpts() {
    head(1, &["Files", "Slips that a whole parse finds", "Refused"]);
    let mut random = fastrand::Rng::with_seed(1);
    let parses = |source: &Source| source.tree().is_some_and(|tree| !tree.root_node().has_error());
    for extension in ["rs", "ts", "js", "tsx", "go", "java", "cs", "php", "rb", "lua", "json"] {
        let (mut found, mut refused) = (0, 0);
        for (path, text) in latest(extension).iter().take(150) {
            let source = source(path, text);
            for (_, slip) in SLIPS[5..].iter().filter(|_| parses(&source)) {
                for number in some_lines(&source, &mut random, |line| !line.is_empty()) {
                    let edit = replacing(&source, number, &slip(source.text().line(number)));
                    if !parses(&source.edited(&edit)) {
                        found += 1;
                        if refusal(&source, &edit).is_some() {
                            refused += 1;
                        } else {
                            eprintln!("let through: {path}, line {number} as {:?}", edit.replacements()[0].text);
                        }
                    }
                }
            }
        }
        row([format!("`.{extension}`"), grouped(found), grouped(refused)]);
        assert!(refused * 100 >= found * 99, "excerpts hide over 1% of slips");
    }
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
