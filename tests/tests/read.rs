//! `read`, `outline` and `diff`, and the budget of a reply.

use stet_tests::{Project, Run};

const PYTHON: &str = "import os\n\n\nclass Parser:\n    @cached\n    def parse(self):\n        return 1\n\n    def close(self):\n        pass\n";

fn numbered(run: &Run) -> Vec<(usize, &str)> {
    run.stdout
        .lines()
        .filter_map(|line| line.split_once('\t'))
        .filter_map(|(number, text)| Some((number.parse().ok()?, text)))
        .collect()
}

/// Follows each reply's last line to the end, and gives the text that the pages held.
fn page_through(project: &Project, first: &str, budget: usize) -> String {
    let (mut argument, mut text, mut last) = (first.to_owned(), String::new(), 0);
    loop {
        let run = project.run(&["read", &argument, "--max-output", &budget.to_string()]).ok();
        assert!(run.stdout.len() <= budget, "{} bytes", run.stdout.len());
        for (number, part) in numbered(&run) {
            text.push_str(if number != last && last != 0 { "\n" } else { "" });
            text.push_str(part);
            last = number;
        }
        match run.stdout.lines().last().unwrap().strip_prefix("more: read ") {
            Some(next) => argument = next.to_owned(),
            None => return text + "\n",
        }
    }
}

#[test]
fn a_read_is_a_header_with_the_git_blob_id_and_unpadded_numbers() {
    let project = Project::with(&[("f", "hello\n")]);
    assert_eq!(project.run(&["read", "f"]).ok().stdout, "@@@ f ce01362\n1\thello\n");
    let json = project.run(&["read", "f", "--json"]).ok().json();
    assert_eq!(
        (&json["files"][0]["blob"], &json["files"][0]["lines"][0]["text"]),
        (&"ce01362".into(), &"hello".into())
    );
    assert_eq!(project.root().read_dir().unwrap().count(), 1);
}

#[test]
fn places_pick_lines_and_symbols() {
    let project = Project::with(&[("a.py", PYTHON), ("b", "x\n")]);
    let numbers = |argument: &str| {
        numbered(&project.run(&["read", argument]).ok()).iter().map(|(number, _)| *number).collect::<Vec<_>>()
    };
    assert_eq!(numbers("a.py:1,4-5,$"), [1, 4, 5, 10]);
    assert_eq!(numbers("a.py:9-500"), [9, 10]);
    assert_eq!(numbers("a.py:Parser::parse"), [5, 6, 7]);
    assert_eq!(numbers("a.py:parse:head,close:body"), [6, 10]);
    project.run(&["read", "a.py:11"]).refused().says("past the end");
    project.run(&["read", "a.py:prase"]).refused().says("Parser.parse");
    project.run(&["read", "missing", "b"]).refused().says("missing: no such file").says("1\tx");
}

#[test]
fn an_outline_nests_signatures_with_their_lines() {
    let project = Project::with(&[("src/a.py", PYTHON), ("src/b.txt", "x\n")]);
    let run = project.run(&["outline", "src"]).ok();
    assert_eq!(
        run.stdout,
        format!("{}\n4-10 class Parser\n  5-7 def parse(self)\n  9-10 def close(self)\n", run.header())
    );
    project.edit(&format!("{}\n@@ delete 5-7\n", run.header())).ok();
    project.run(&["outline", "src/b.txt"]).ok().says("no outline");
}

fn classes(count: usize) -> String {
    (0..count)
        .map(|n| format!("class C{n}:\n    def method_number_{n}(self, argument):\n        return {n}\n"))
        .collect()
}

#[test]
fn an_outline_over_budget_drops_depth_before_symbols() {
    let project = Project::with(&[("a.py", &classes(450)), ("b.py", &classes(3000))]);
    let run = project.run(&["outline", "a.py"]).ok().says("class C449").says("deeper symbols");
    assert!(!run.stdout.contains("def "));
    let run = project.run(&["outline", "b.py", "a.py"]).ok().says("more: outline b.py:");
    assert!(run.stdout.len() <= 24_000 && run.stdout.ends_with("- a.py\n"));
    project.run(&["outline", "b.py:C2999"]).ok().says("def method_number_2999");
}

#[test]
fn a_whole_file_over_budget_gives_its_outline_and_can_be_paged() {
    let file = classes(600);
    let project = Project::with(&[("a.py", &file), ("a.txt", &file)]);
    let run = project.run(&["read", "a.py"]).ok().says("class C599").says("a.py:1-");
    assert!(run.stdout.len() <= 24_000 && numbered(&run).is_empty());
    assert_eq!(page_through(&project, "a.py:1-", 16_000), file);
    assert_eq!(page_through(&project, "a.txt", 3_000), file);
    assert_eq!(numbered(&project.run(&["read", "a.py", "--max-output", "0"])).len(), 1800);
}

#[test]
fn one_overlong_line_is_paged_too() {
    let file = format!("short\n{}\nend\n", "é😀x".repeat(6_000));
    assert_eq!(page_through(&Project::with(&[("f", &file)]), "f", 16_000), file);
}

#[test]
fn no_reply_passes_its_budget() {
    let project = Project::with(&[("a.py", &classes(200)), ("long", &"\"".repeat(5_000))]);
    let header = project.header("a.py");
    let good: String = (1..200).map(|n| format!("@@ {} s/return/yield/\n", n * 3)).collect();
    let bad = good.replace("return", "absent");
    for budget in [300, 700, 2_000] {
        for json in [&[][..], &["--json"]] {
            let check = |arguments: &[&str], directives: &str| {
                let limit = budget.to_string();
                let run = project
                    .pipe(&[arguments, json, &["--max-output", &limit]].concat(), format!("{header}\n{directives}"));
                assert!(
                    run.stdout.len() <= budget,
                    "{arguments:?} {json:?} gave {} of {budget}:\n{}",
                    run.stdout.len(),
                    run.stdout
                );
            };
            check(&["edit", "--dry-run"], &good);
            check(&["edit"], &bad);
            check(&["edit"], &good);
            for arguments in [
                &["read", "a.py", "long"][..],
                &["read", "long"],
                &["outline", "."],
                &["grep", "e"],
                &["ls"],
                &["log"],
                &["diff", "a.py", &header[9..]],
                &["undo"],
            ] {
                check(arguments, "");
            }
        }
    }
}

#[test]
fn diff_shows_what_changed_under_the_new_blob() {
    let project = Project::with(&[("f", "a\nb\nc\nd\n")]);
    let blob = project.run(&["read", "f"]).blob();
    project.run(&["diff", "f", &blob]).ok().says("no change");
    project.write("f", "a\nB\nx\nc\nd\n");
    let run = project.run(&["diff", "f", &blob]).ok();
    assert_eq!(run.stdout, format!("{}\n-2\tb\n2\tB\n3\tx\n", run.header()));
    project.edit(&format!("{}\n@@ delete 4\n", run.header())).refused().says("never shown");
    project.edit(&format!("{}\n@@ delete 1,3\n", run.header())).ok();
    project.run(&["diff", "f", "1234567"]).refused().says("read the file again");
}

#[test]
fn a_header_works_from_any_folder_of_a_work_tree() {
    let project = Project::with(&[(".git/HEAD", ""), ("README", "top\n"), ("sub/README", "inner\n")]);
    let inside = |arguments: &[&str], stdin: &str| {
        let mut command = project.command(arguments);
        command.current_dir(project.path("sub"));
        Run::of(command, stdin).ok()
    };
    inside(&["read", "README"], "").says("@@@ sub/README ");
    let top = inside(&["read", "../README"], "").header();
    inside(&["edit"], &format!("{top}\n@@ 1\nTOP\n@@@ create sub/new\nx\n@@@ create here\ny\n"));
    assert_eq!(
        ["README", "sub/README", "sub/new", "sub/here"].map(|path| project.text(path)),
        ["TOP\n", "inner\n", "x\n", "y\n"]
    );
}

#[test]
fn wrong_usage_is_status_two() {
    let project = Project::with(&[]);
    for arguments in [&["read"][..], &["frobnicate"], &["read", "f", "--root", "missing"], &["grep", "("]] {
        assert_eq!(project.run(arguments).status, 2, "{arguments:?}");
    }
}

#[test]
fn completions_and_the_manual_cover_the_commands() {
    let project = Project::with(&[]);
    project.run(&["completions", "bash"]).ok().says("outline").says("--dry-run");
    project.run(&["man"]).ok().says(".TH stet").says("STET GREP");
}

#[test]
fn a_file_with_only_lone_crs_says_why_it_is_one_line() {
    let project = Project::with(&[("old.py", "a = 1\rb = 2\r"), ("new.py", "a = 1\r\n")]);
    project.run(&["outline", "old.py"]).ok().says("only lone CRs");
    assert!(!project.run(&["read", "new.py"]).ok().stdout.contains("lone"));
}
