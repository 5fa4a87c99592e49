//! The `console` examples of the README and the manual, each run on a fresh copy of the demo's sample.
#![cfg(unix)]

use std::fs;

use stet_tests::{Project, Run, binary, repository};

fn pages() -> Vec<(String, String)> {
    let manual = fs::read_dir(repository().join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages = manual
        .chain([repository().join("README.md")])
        .filter(|path| path.extension().is_some_and(|extension| extension == "md"));
    pages.map(|path| (path.display().to_string(), fs::read_to_string(path).unwrap())).collect()
}

/// Each command, with its here-document, and the output that follows it.
fn commands(example: &str) -> Vec<(String, String)> {
    let mut commands: Vec<(String, String)> = Vec::new();
    let mut in_here_document = false;
    for line in example.split_inclusive('\n') {
        match (line.strip_prefix("$ "), commands.last_mut()) {
            (_, Some((command, _))) if in_here_document => {
                command.push_str(line);
                in_here_document = line != "EOF\n";
            }
            (Some(command), _) => {
                in_here_document = command.ends_with("<<'EOF'\n");
                commands.push((command.to_owned(), String::new()));
            }
            (None, last) => last.unwrap().1.push_str(line),
        }
    }
    commands
}

#[test]
fn every_console_example_prints_what_it_shows() {
    let sample = fs::read_to_string(repository().join("server/stet/src/demo/sample.py")).unwrap();
    let path = format!("{}:{}", binary().parent().unwrap().display(), std::env::var("PATH").unwrap());
    let mut ran = 0;
    for (page, text) in pages() {
        for example in text.split("```console\n").skip(1).map(|rest| rest.split("```").next().unwrap()) {
            let project = Project::with(&[("cart.py", &sample)]);
            for (command, expected) in commands(example) {
                let mut shell = project.program("sh");
                shell.args(["-c", &command]).env("PATH", &path);
                let run = Run::of(shell, "");
                assert_eq!(run.stdout + &run.stderr, expected, "{page}: {command}");
                ran += 1;
            }
        }
    }
    assert!(ran >= 10, "{ran}");
}

#[test]
fn every_link_between_pages_leads_somewhere() {
    for (page, text) in pages() {
        let targets = text.split("](").skip(1).filter_map(|rest| rest.split([')', '#']).next());
        for target in targets.filter(|target| !target.is_empty() && !target.contains("://")) {
            assert!(std::path::Path::new(&page).with_file_name(target).exists(), "{page}: {target}");
        }
    }
}
