//! stet beside the programs that do the same work, and how its time grows with a file.

use std::process::Command;
use std::time::Duration;

use stet_tests::Project;
use stet_tests::corpus::{Sample, SmallEdit, samples, typescript_sample};
use stet_tests::report::{grouped, head, row};

use crate::files::{self, COMMON_NAME, FUNCTION, Fresh, RARE_NAME, fifty_edits, script};
use crate::front_end::FrontEnd;
use crate::timing::{Milliseconds, process, process_on_terminal, race, shown};

const ROUNDS: usize = 21;

/// Far less than a model takes between a read and its edit. A server may use it.
fn think() {
    std::thread::sleep(Duration::from_millis(50));
}

fn three_samples() -> Vec<Sample> {
    samples().into_iter().chain([typescript_sample()]).collect()
}

fn versus_head() {
    head(3, &["Work", "File", "Peer", "stet, ms", "Peer, ms", "Times as fast", "Target"]);
}

fn versus(work: &str, file: &str, (peer, theirs): (&str, Milliseconds), ours: Milliseconds, target: f64) {
    let verdict = if theirs / ours >= target { "met" } else { "**missed**" };
    let figures = [shown(ours), shown(theirs), format!("{:.2}", theirs / ours), format!("{target:.2}, {verdict}")];
    row([work, file, peer].map(String::from).into_iter().chain(figures));
}

fn program(project: &Project, name: &str, args: &[&str]) -> Command {
    let mut command = project.program(name);
    command.args(args);
    command
}

pub fn edits() {
    println!("\n### 50 edits on 2,000 lines");
    versus_head();
    for sample in &three_samples() {
        let edits = fifty_edits(sample, 1);
        let project = Project::with(&[]);
        let run = |apply: &dyn Fn(&Fresh) -> Milliseconds| {
            let file = Fresh::new(&project, sample, 1);
            let time = apply(&file);
            file.expect(&SmallEdit::apply_all(&edits, &file.text));
            time
        };
        let through = |front_end: &FrontEnd| {
            run(&|file| {
                let header = front_end.header(&file.path);
                think();
                front_end.edit(&script(&header, &edits)).1
            })
        };
        let patch = |file: &Fresh| {
            let chunks: String =
                edits.iter().map(|edit| format!("@@\n-{}\n+{}\n", edit.line, edit.edited_line())).collect();
            let patch = format!("*** Begin Patch\n*** Update File: {}\n{chunks}*** End Patch\n", file.path);
            think();
            process(project.program("apply_patch"), &patch).1
        };
        let [cli, mcp, lsp] = FrontEnd::all(&project);
        let [peer, cli, mcp, lsp] =
            race(ROUNDS, [&|| run(&patch), &|| through(&cli), &|| through(&mcp), &|| through(&lsp)]);
        for (work, ours, target) in [("Through MCP", mcp, 2.0), ("Through LSP", lsp, 2.0), ("As a process", cli, 1.0)] {
            versus(work, sample.language, ("apply_patch", peer), ours, target);
        }
    }
}

fn ex(project: &Project, editor: &str, path: &str, script: &str) -> Milliseconds {
    process(program(project, editor, &["-es", "-u", "NONE", "-i", "NONE", "-n", path]), &format!("{script}:wq\n")).1
}

pub fn vi() {
    println!("\n### 50 vi substitutions on 2,000 lines");
    versus_head();
    for sample in samples() {
        let project = Project::with(&[]);
        let edits = fifty_edits(&sample, 1);
        let script: String =
            edits.iter().map(|edit| format!(":{}s/{}/{}/\n", edit.number, edit.old, edit.new)).collect();
        let [cli, mcp, lsp] = FrontEnd::all(&project);
        let run = |reader: &FrontEnd, apply: &dyn Fn(&str, &str) -> Milliseconds| {
            let file = Fresh::new(&project, &sample, 1);
            let header = reader.header(&file.path);
            think();
            let time = apply(&file.path, &header);
            file.expect(&SmallEdit::apply_all(&edits, &file.text));
            time
        };
        let through = |front_end: &FrontEnd| run(front_end, &|_, header| front_end.vi(header, &script).1);
        let editor = |name: &str| run(&cli, &|path, _| ex(&project, name, path, &script));
        let [vim, nvim, cli, mcp, lsp] = race(
            ROUNDS,
            [&|| editor("vim"), &|| editor("nvim"), &|| through(&cli), &|| through(&mcp), &|| through(&lsp)],
        );
        versus("Through MCP", sample.language, ("`vim -es`", vim), mcp, 2.0);
        versus("Through LSP", sample.language, ("`vim -es`", vim), lsp, 2.0);
        versus("As a process", sample.language, ("`nvim -es`", nvim), cli, 1.0);
    }
}

pub fn outline() {
    println!("\n### An outline of 2,000 lines");
    versus_head();
    for sample in three_samples() {
        let project = Project::with(&[]);
        let run = |outline: &dyn Fn(&str) -> (String, Milliseconds)| {
            let file = Fresh::new(&project, &sample, 1);
            let (output, time) = outline(&file.path);
            assert!(output.contains(FUNCTION) && output.len() < file.text.len() / 2, "not an outline:\n{output}");
            time
        };
        let [ours, ast_grep, tilth] = race(
            ROUNDS,
            [
                &|| run(&|path| process(project.command(&["outline", "--max-output=0", path]), "")),
                &|| run(&|path| process(program(&project, "ast-grep", &["outline", path]), "")),
                &|| run(&|path| process_on_terminal(program(&project, "tilth", &[path]))),
            ],
        );
        versus("As a process", sample.language, ("`ast-grep outline`", ast_grep), ours, 3.0);
        versus("As a process", sample.language, ("tilth", tilth), ours, 2.0);
    }
}

pub fn growth() {
    println!(
        "\n### Growth\n\nAs whole processes. The target is under 15 times the time, and for the stale edit under 500 ms."
    );
    head(2, &["Work", "File", "10,000 lines, ms", "100,000 lines, ms", "Times"]);
    for sample in samples() {
        let project = Project::with(&[]);
        let front_end = FrontEnd::command_line(&project);
        let grows = |work: &str, run: &dyn Fn(usize) -> Milliseconds| {
            let [small, large] = race(5, [&|| run(5), &|| run(50)]);
            row([work, sample.language, &shown(small), &shown(large), &format!("{:.1}", large / small)]);
        };
        grows("50 edits, merged into a changed file", &|copies| stale_edit(&project, &front_end, &sample, copies));
        let vi = |copies: usize, script: &str, expected: &dyn Fn(&str) -> String| {
            let file = Fresh::new(&project, &sample, copies);
            let time = front_end.vi(&front_end.header(&file.path), script).1;
            file.expect(&expected(&file.text));
            time
        };
        let renamed = |text: &str| text.replace("self.", "this.");
        grows(r"`:%s/self\./this./g`", &|copies| vi(copies, r":%s/self\./this./g", &renamed));
        let without_blanks = |text: &str| text.split_inclusive('\n').filter(|line| *line != "\n").collect();
        grows("`:g/^$/d`", &|copies| vi(copies, ":g/^$/d", &without_blanks));
    }
}

fn stale_edit(project: &Project, front_end: &FrontEnd, sample: &Sample, copies: usize) -> Milliseconds {
    let (file, edits) = (Fresh::new(project, sample, copies), fifty_edits(sample, copies));
    let header = front_end.header(&file.path);
    // At both ends, so that no shared start or end spares the merge a real diff.
    let (first, last) = (file.disturb(sample), files::function(sample.extension, "added_since"));
    project.write(&file.path, [&first, &file.text, &last].map(String::as_str).concat());
    let time = front_end.edit(&script(&header, &edits)).1;
    file.expect(&[first, SmallEdit::apply_all(&edits, &file.text), last].concat());
    time
}

pub fn tree(project: &Project, marked: &[String]) {
    println!("\n### A tree of {} files", grouped(files::TREE_FILES));
    versus_head();
    for (what, name, budget, least) in [
        ("10 files match", RARE_NAME, "0", 10),
        ("1,000 match; stet sums them up", COMMON_NAME, "16000", 10),
        ("1,000 match; all are shown", COMMON_NAME, "0", marked.len()),
    ] {
        let run = |command: Command| {
            let (output, time) = process(command, "");
            let found = output.lines().filter(|line| line.contains(&format!("{name}(marker_value"))).count();
            assert!((least..=marked.len()).contains(&found), "{found} matches");
            time
        };
        // A new store each time, so that it holds none of the files yet.
        let ours = || {
            let mut command = project.command(&["grep", "--max-output", budget, name]);
            command.env("STET_HOME", project.store().with_extension(files::serial().to_string()));
            run(command)
        };
        let [ours, ripgrep] = race(5, [&ours, &|| run(program(project, "rg", &["-n", name, "."]))]);
        versus("grep", what, ("ripgrep", ripgrep), ours, 1.0 / 1.5);
    }

    let rename = |old: &str, new: &str| {
        let sections = ["py", "rs"].map(|extension| format!("@@@ **/*.{extension}\n@@ rename {old} {new}\n"));
        let time = process(project.command(&["edit"]), &sections.concat()).1;
        assert!(marked.iter().map(|path| project.text(path)).all(|text| text.contains(new) && !text.contains(old)));
        time
    };
    let there_and_back = || {
        let new = format!("renamed_{}_marker", files::serial());
        let time = rename(COMMON_NAME, &new);
        rename(&new, COMMON_NAME);
        time
    };
    let [time] = race(1, [&there_and_back]);
    println!("\nA `rename` that changes {} of those files takes {} ms.", grouped(marked.len()), shown(time));
}
