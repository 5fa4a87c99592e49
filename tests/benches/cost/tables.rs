//! Counts the tokens of each bill, and prints the tables.

use serde_json::json;
use stet_tests::Project;
use stet_tests::corpus::LANGUAGES;
use stet_tests::mcp::McpClient;
use stet_tests::report::{grouped, head, median, row};

use crate::chart::Panel;
use crate::words::tokens;
use crate::{Bill, Case, apply_patch, floor, hashline, old_new};

#[derive(Debug, Clone, Copy)]
pub enum Format {
    Stet,
    StetJson,
    StetDirectives,
    StetLines,
    Hashline,
    HashlineLines,
    ApplyPatch,
    ApplyPatchInContext,
    OldNew,
    OldNewJson,
    OldNewLines,
}

const FORMATS: [(Format, &str); 11] = [
    (Format::Stet, "stet"),
    (Format::StetJson, "stet, as valid JSON"),
    (Format::StetDirectives, "stet, without vi"),
    (Format::StetLines, "stet, line operations alone"),
    (Format::Hashline, "hashline"),
    (Format::HashlineLines, "hashline, line operations alone"),
    (Format::ApplyPatch, "apply_patch"),
    (Format::ApplyPatchInContext, "apply_patch, three lines of context"),
    (Format::OldNew, "old/new"),
    (Format::OldNewJson, "old/new, as valid JSON"),
    (Format::OldNewLines, "old/new, whole lines"),
];
const RIVALS: [Format; 3] = [Format::Hashline, Format::ApplyPatch, Format::OldNew];

/// A bill, in tokens.
struct Cost {
    output: usize,
    read: usize,
    receipt: usize,
    calls: usize,
    edits: usize,
    failures: usize,
}

/// One case in every format.
pub struct Costs {
    language: &'static str,
    floor: usize,
    /// Its files, bare and as `cat -n` numbers them.
    bare: usize,
    cat_n: usize,
    by_format: [Cost; 11],
    /// The cheapest edit script's `@@@` lines, `@@` lines and other lines.
    script_parts: [usize; 3],
}

impl Costs {
    /// With `SHOW` set, prints what each format was sent.
    pub fn new(case: &Case, bill: impl Fn(Format) -> Bill) -> Self {
        let mut script_parts = [0; 3];
        let count = |(format, name): (Format, &str)| {
            let Bill { output, read, receipt, calls, edits, failures } = bill(format);
            if let Format::StetDirectives = format {
                let kind = |line: &str| usize::from(!line.starts_with("@@@")) + usize::from(!line.starts_with("@@"));
                let part =
                    |wanted| output.split_inclusive('\n').filter(|line| kind(line) == wanted).collect::<String>();
                script_parts = [0, 1, 2].map(|wanted| tokens(&part(wanted)));
            }
            if std::env::var_os("SHOW").is_some() {
                eprintln!("=== {}: {name}: {} tokens\n{output}\n--- receipt\n{receipt}", case.name, tokens(&output));
            }
            Cost { output: tokens(&output), read: tokens(&read), receipt: tokens(&receipt), calls, edits, failures }
        };
        let numbered = |text: &str| -> String { text.lines().zip(1..).map(|(l, n)| format!("{n:6}\t{l}\n")).collect() };
        Self {
            language: LANGUAGES.iter().find(|(_, extension)| case.files[0].has_extension(extension)).unwrap().0,
            floor: tokens(&floor::new_words(case)),
            bare: case.files.iter().map(|file| tokens(&file.before)).sum(),
            cat_n: case.files.iter().map(|file| tokens(&numbered(&file.before))).sum(),
            by_format: FORMATS.map(count),
            script_parts,
        }
    }

    fn of(&self, format: Format) -> &Cost {
        &self.by_format[format as usize]
    }
}

fn total<'a>(cases: impl IntoIterator<Item = &'a Costs>, part: impl Fn(&Costs) -> usize) -> usize {
    cases.into_iter().map(part).sum()
}

fn ratio(a: usize, b: usize) -> f64 {
    a as f64 / b as f64
}

pub fn commits(cases: &[Costs]) {
    println!("\n### Real changes\n\n{} changed files, one edit call each.", cases.len());
    whole_bill(cases);
    let of_language = |language| cases.iter().filter(|case| case.language == language).collect();
    by_group("Language", &LANGUAGES.map(|(language, _)| (language, of_language(language))));
    note_failures(cases);
    let [headers, directives, lines] = [0, 1, 2].map(|part| grouped(total(cases, |case| case.script_parts[part])));
    println!(
        "\nWithout vi, {headers} of stet's tokens are `@@@` headers, {directives} directives and {lines} typed lines."
    );

    let overhead = |part: &dyn Fn(&Costs) -> usize| {
        let percent = |ratio: f64| format!("+{:.1}%", (ratio - 1.0) * 100.0);
        let each = cases.iter().filter(|case| case.bare > 0).map(|case| ratio(part(case), case.bare));
        [percent(ratio(total(cases, part), total(cases, |case| case.bare))), percent(median(each))]
    };
    let receipts = |format| {
        let (receipt, output) = (|c: &Costs| c.of(format).receipt, |c: &Costs| c.of(format).output);
        let each = cases.iter().map(|case| ratio(receipt(case), output(case)));
        [ratio(total(cases, receipt), total(cases, output)), median(each)].map(|ratio| format!("{ratio:.2}"))
    };
    head(1, &["Overhead", "In total", "Median file"]);
    for (title, [in_total, typical]) in [
        ("A stet read over the bare file", overhead(&|case| case.of(Format::Stet).read)),
        ("A hashline read", overhead(&|case| case.of(Format::Hashline).read)),
        ("`cat -n`", overhead(&|case| case.cat_n)),
        ("A stet receipt over its script", receipts(Format::StetDirectives)),
        ("The same, with line operations alone", receipts(Format::StetLines)),
    ] {
        row([title, &in_total, &typical]);
    }
}

pub fn small_edits(cases: &[Costs]) {
    println!("\n### 50 small edits\n\nOne name changed on each of 50 lines, in a Python file and in a Rust file.");
    whole_bill(cases);
}

pub fn refactors(kinds: &[(&str, Vec<Costs>)]) {
    println!("\n### Refactors");
    let mut groups: Vec<_> = kinds.iter().map(|(kind, cases)| (*kind, cases.iter().collect::<Vec<_>>())).collect();
    groups.push(("All refactors", kinds.iter().flat_map(|(_, cases)| cases).collect()));
    by_group("Refactor", &groups);
    note_failures(kinds.iter().flat_map(|(_, cases)| cases));
}

pub fn instructions() {
    println!("\n### Standing instructions");
    let project = Project::with(&[]);
    let mut mcp = McpClient::start(&project);
    let tools = mcp.request("tools/list", json!({}))["tools"].to_string();
    head(1, &["Instructions", "Tokens"]);
    for (title, text) in [
        ("stet's MCP tools, all of them", tools + mcp.greeting["instructions"].as_str().unwrap()),
        ("`stet guide`, for an agent with only a shell", project.run(&["guide"]).ok().stdout),
        ("hashline's prompt, for edits alone", hashline::prompt()),
        ("apply_patch's description and grammar", apply_patch::definition()),
        ("A bare old/new tool definition", old_new::DEFINITION.to_owned()),
    ] {
        row([title, &grouped(tokens(&text))]);
    }
}

pub fn panel(title: &str, cases: Vec<&Costs>) -> Panel {
    let bar = |format: Format| (FORMATS[format as usize].1, total(cases.clone(), |case| case.of(format).output));
    let floor = ("new words alone", total(cases.clone(), |case| case.floor));
    (format!("{} {title}", cases.len()), [&[bar(Format::Stet)][..], &RIVALS.map(bar), &[floor]].concat())
}

fn whole_bill(cases: &[Costs]) {
    head(
        1,
        &["Format", "Output", "Times stet's", "Median output", "Median times stet's", "Receipts", "Reads", "Calls"],
    );
    let stet = |case: &Costs| case.of(Format::Stet).output;
    let output_cells = |output: &dyn Fn(&Costs) -> usize| {
        [
            grouped(total(cases, output)),
            format!("{:.2}", ratio(total(cases, output), total(cases, stet))),
            format!("{:.0}", median(cases.iter().map(|case| output(case) as f64))),
            format!("{:.2}", median(cases.iter().map(|case| ratio(output(case), stet(case))))),
        ]
    };
    for (format, name) in FORMATS {
        let sum = |part: fn(&Cost) -> usize| total(cases, |case| part(case.of(format)));
        let calls = match sum(|cost| cost.edits) {
            0 => grouped(sum(|cost| cost.calls)),
            edits => format!("{} ({} unbatched)", grouped(sum(|cost| cost.calls)), grouped(edits)),
        };
        let others = [grouped(sum(|cost| cost.receipt)), grouped(sum(|cost| cost.read)), calls];
        row([name.to_owned()].into_iter().chain(output_cells(&|case| case.of(format).output)).chain(others));
    }
    let nothing = [""; 3].map(String::from);
    row(["The new words alone".to_owned()].into_iter().chain(output_cells(&|case| case.floor)).chain(nothing));
}

/// Output tokens, with each rival's as a multiple of stet's.
fn by_group(title: &str, groups: &[(&str, Vec<&Costs>)]) {
    head(1, &[title, "Cases", "New words", "stet", "hashline", "apply_patch", "old/new"]);
    for (name, cases) in groups {
        let output = |format| total(cases.iter().copied(), |case| case.of(format).output);
        let own = [cases.len(), total(cases.iter().copied(), |case| case.floor), output(Format::Stet)].map(grouped);
        let rival =
            |format| format!("{} ({:.2}x)", grouped(output(format)), ratio(output(format), output(Format::Stet)));
        row([name.to_string()].into_iter().chain(own).chain(RIVALS.map(rival)));
    }
}

fn note_failures<'a>(cases: impl IntoIterator<Item = &'a Costs>) {
    let failures = total(cases, |case| case.of(Format::Hashline).failures);
    if failures > 0 {
        println!("\nhashline refused or altered {failures} of these. Each is counted as if it had worked.");
    }
}
