//! Outlines against the languages' own parsers, what they cost, and symbols as places in every language.

mod rust;

use stet_core::place::Place;
use stet_core::syntax::SymbolKind;
use stet_core::{Edit, Source, lookup};
use stet_tests::Project;
use stet_tests::corpus::languages::{ask_cpython, by_language, latest, source};
use stet_tests::report::{grouped, head, row, run_sections};

/// Of each language, for the checks that start a process for each file.
const MOST_FILES: usize = 25;

fn main() {
    run_sections(&[("parsers", &parsers), ("places", &places), ("excerpts", &excerpts)]);
}

fn parsers() {
    head(
        2,
        &["Language", "Checked against", "Files", "Definitions", "Found, with the same last line", "Outline tokens"],
    );
    let (python, rust) = (latest("py"), latest("rs"));
    let texts: Vec<&String> = python.iter().map(|(_, text)| text).collect();
    let by_cpython = ask_cpython(include_str!("definitions.py"), &texts);
    let by_syn = rust.iter().map(|(_, text)| rust::definitions(text)).collect();
    let good = [compare(["Python", "CPython's `ast`"], &python, by_cpython), compare(["Rust", "`syn`"], &rust, by_syn)];
    assert_eq!(good, [true; 2], "a definition is missing, or outlines cost over 15% of their files");
}

fn compare(titles: [&str; 2], files: &[(String, String)], expected: Vec<Vec<(String, usize)>>) -> bool {
    let (mut total, mut found) = (0, 0);
    for ((path, text), expected) in files.iter().zip(expected) {
        let source = source(path, text);
        total += expected.len();
        for (name, last) in expected {
            let mut shown = source.symbols().iter().filter(|symbol| symbol.kind != SymbolKind::Field);
            if shown
                .any(|symbol| symbol.path.last() == Some(&name) && source.text().lines_of(&symbol.span).last == last)
            {
                found += 1;
            } else {
                eprintln!("missing: {path}, {name} ending on line {last}");
            }
        }
    }
    let share = outline_share(files);
    let figures = [grouped(files.len()), grouped(total), grouped(found), format!("{share:.1}%")];
    row(titles.map(str::to_owned).into_iter().chain(figures));
    found == total && share <= 15.0
}

/// What `stet outline` prints, headers included, as a percentage of the files' tokens.
fn outline_share(files: &[(String, String)]) -> f64 {
    let tokens = |text: &str| tiktoken_rs::o200k_base_singleton().count_ordinary(text);
    let (project, mut outlines, mut texts) = (Project::with(&[]), 0, 0);
    for (path, text) in files {
        project.write(path, text);
        outlines += tokens(&project.run(&["outline", "--max-output", "0", path]).ok().stdout);
        texts += tokens(text);
    }
    100.0 * outlines as f64 / texts as f64
}

fn places() {
    head(
        1,
        &[
            "Files",
            "How many",
            "Outline tokens",
            "Symbols",
            "With no clear end",
            "Places: whole, head, body",
            "Unchanged by their own text",
        ],
    );
    let mut all_good = true;
    for (title, sample) in by_language() {
        let all = sample.files;
        let files: Vec<_> = all.iter().step_by(all.len().div_ceil(MOST_FILES).max(1)).cloned().collect();
        let (mut symbols, mut unclear, mut places, mut unchanged) = (0, 0, 0, 0);
        for (path, text) in &files {
            let source = source(path, text);
            symbols += source.symbols().len();
            for symbol in source.symbols().iter().filter(|symbol| source.unreliable(symbol).is_some()) {
                eprintln!("no clear end: {path}:{}", source.text().lines_of(&symbol.span));
                unclear += 1;
            }
            for directives in ["", ":head", ":body"].into_iter().flat_map(|part| retyping_scripts(&source, part)) {
                places += directives.len();
                unchanged += if changes_nothing(path, text, &directives) { directives.len() } else { 0 };
            }
        }
        let share = format!("{:.1}%", outline_share(&files));
        row([
            title,
            grouped(files.len()),
            share,
            grouped(symbols),
            grouped(unclear),
            grouped(places),
            grouped(unchanged),
        ]);
        all_good &= unchanged == places && symbols > 0;
    }
    assert!(all_good, "replacing a symbol with its own text changed a file, or was refused");
}

/// grep names the symbol round a match from an excerpt of the file. This is whether the whole file says the same.
fn excerpts() {
    head(1, &["Lines asked about", "Same symbol and lines as from the whole file"]);
    let (mut random, mut asked, mut same) = (fastrand::Rng::with_seed(1), 0, 0);
    for (_, sample) in by_language() {
        for (path, text) in sample.files {
            let whole = source(&path, &text);
            if !whole.language().is_some_and(|language| language.is_code()) || whole.symbols().is_empty() {
                continue;
            }
            for number in random.choose_multiple(1..=whole.text().line_count(), 5) {
                let offset = [whole.text().line_start(number) + whole.text().line(number).len() / 2];
                let (found, expected) = (source(&path, &text).surroundings(&offset), whole.surroundings(&offset));
                asked += 1;
                if found == expected {
                    same += 1;
                } else {
                    eprintln!("{path}:{number} is in {expected:?}, not {found:?}");
                }
            }
        }
    }
    row([asked, same].map(grouped));
    assert_eq!(same, asked, "an excerpt gave another symbol than the whole file");
}

/// Directives that replace one part of each symbol with itself: a list for each depth, so that none overlap.
fn retyping_scripts(source: &Source, part: &str) -> Vec<Vec<String>> {
    let (mut scripts, mut open_ends) = (Vec::<Vec<String>>::new(), Vec::new());
    for symbol in source.symbols() {
        open_ends.retain(|&end| end > symbol.span.start);
        open_ends.push(symbol.span.end);
        scripts.resize(scripts.len().max(open_ends.len()), Vec::new());
        if (part == ":body" && symbol.body.as_ref().is_none_or(|body| body.is_empty()))
            || source.unreliable(symbol).is_some()
        {
            continue;
        }
        let place = lookup::selector(source, symbol) + part;
        let target = place.parse::<Place>().unwrap().resolve(source).unwrap();
        let own = &source.text()[target.range];
        let own = own.strip_suffix('\n').unwrap_or(own);
        scripts[open_ends.len() - 1].push(format!("@@ replace {place} <<RETYPED\n{own}\nRETYPED\n"));
    }
    scripts.retain(|script| !script.is_empty());
    scripts
}

fn changes_nothing(path: &str, text: &str, directives: &[String]) -> bool {
    let project = Project::with(&[(path, text)]);
    let run = project.edit(&format!("{}\n{}", project.header(path), directives.concat()));
    let is_same = run.status == 0 && project.text(path) == text;
    if !is_same {
        let edit = Edit::between(text, &project.text(path));
        let first = edit.replacements().first().map(|each| (&text[each.range.clone()], &each.text));
        eprintln!(
            "changed or refused: {path}\n{:.500}",
            first.map_or(run.stdout + &run.stderr, |(old, new)| format!("{old}became\n{new}"))
        );
    }
    is_same
}
