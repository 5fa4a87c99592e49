//! What `grep` puts first, how much it says, and the habits that it takes.

use stet_tests::Project;

const PYTHON: &str = "def load(path):\n    \"\"\"Calls parse.\"\"\"\n    text = read(path)\n\n    # parse it\n    \
                      log('parse', f'{parse}')\n    note('parse')\n    return parse(\n        text)\n";

fn numbers(project: &Project, arguments: &[&str]) -> Vec<usize> {
    let run = project.run(&[&["grep"], arguments].concat()).ok();
    run.stdout.lines().filter_map(|line| line.split_once('\t')?.0.parse().ok()).collect()
}

#[test]
fn definitions_come_first_and_tests_after_code() {
    let uses = ["a/tests/t.py", "b.md", "c.py"].map(|name| (name, "parse(1)\n"));
    let project = Project::with(&[&uses[..], &[("z.py", "def parse(text):\n    pass\n")]].concat());
    let run = project.run(&["grep", "parse"]).ok();
    let order: Vec<_> = run.stdout.lines().filter_map(|line| line.strip_prefix("@@@ ")?.split(' ').next()).collect();
    assert_eq!(order, ["z.py", "c.py", "a/tests/t.py", "b.md"]);
}

#[test]
fn whole_functions_and_code_alone() {
    let project = Project::with(&[("a.py", &format!("{PYTHON}x = 1\n")), ("b.py", "# parse\n"), ("c.md", "parse\n")]);
    assert_eq!(numbers(&project, &["-W", "read|note"]), [1, 2, 3, 5, 6, 7, 8, 9]);
    assert_eq!(numbers(&project, &["--code", "parse"]), [6, 8]);
    assert_eq!(project.run(&["grep", "--code", "-c", "parse"]).ok().stdout, "a.py:2\n");
    assert_eq!(numbers(&project, &["-C1", "path", "a.py", "a.py:1-3"]), [1, 2, 3, 4]);
}

#[test]
fn the_habits_of_grep_and_ripgrep() {
    let project =
        Project::with(&[("a.py", &PYTHON.replace('\n', "\r\n")), ("b.rs", "// read\n"), ("out/c.py", "read\n")]);
    project.write(".gitignore", "out\n");
    assert_eq!(numbers(&project, &["-rn", "-e", "read", "-e", "note", "a.py"]), [3, 7]);
    assert_eq!(numbers(&project, &["-U", r"parse\(\n +text"]), [8, 9]);
    assert_eq!(numbers(&project, &[r"parse\(\n +text"]), [8, 9]);
    assert_eq!(numbers(&project, &[r"read(\|note("]), [3, 7]);
    assert_eq!(numbers(&project, &["-v", "[ap]", "a.py"]), [4, 9]);
    assert_eq!(numbers(&project, &["read(|note("]), [3, 7]);
    assert_eq!(numbers(&project, &["read(path)"]), [3]);
    project.run(&["grep", "absent(x|read|y)"]).ok().says("no matches");
    project.run(&["grep", "-o", "note"]).ok().says("-o is ignored").says("7\t    note('parse')");
    assert_eq!(project.run(&["grep", "absent("]).status, 2);
    assert_eq!(numbers(&project, &["-xP", "--color=never", r"\s*note.*|read", "a.py"]), [7]);
    assert_eq!(numbers(&project, &["-m1", "parse"]), [2]);
    project.run(&["grep", r"read\|note"]).ok().says("here it is a|b");
    for (flags, expected) in [
        (&["-t", "rust"][..], "b.rs:1\n"),
        (&["-trs"], "b.rs:1\n"),
        (&["-T", "rust"], "a.py:1\n"),
        (&["--include=*.py"], "a.py:1\n"),
        (&["--no-ignore", "--exclude=*.rs"], "a.py:1\nout/c.py:1\n"),
    ] {
        assert_eq!(project.run(&[&["grep", "-c", "read"], flags].concat()).ok().stdout, expected, "{flags:?}");
    }
    project.run(&["grep", "read", "missing", "b.rs"]).refused().says("missing: no such").says("1\t// read");
    assert_eq!(project.run(&["grep"]).status, 2);
}

#[test]
fn no_match_says_what_was_skipped() {
    let project = Project::with(&[(".env", "KEY=1\n"), (".ignore", "out\n"), ("src/out/a", "KEY\n"), ("src/b", "x\n")]);
    let run = project.run(&["grep", "KEY"]).ok().says("no matches").says(".env").says("src/out/");
    assert!(!run.stdout.contains("KEY="));
    assert_eq!(project.run(&["grep", "KEY", "src/b"]).ok().stdout, "no matches\n");
}

#[test]
fn labels_add_little_to_scattered_matches() {
    let method = |n| format!("    def handle_event_{n}(self):\n        emit({n})\n");
    let project =
        Project::with(&[("a.py", &format!("class Dispatcher:\n{}", (0..40).map(method).collect::<String>()))]);
    let run = project.run(&["grep", "emit"]).ok();
    let lines: usize = run.stdout.lines().filter(|line| line.contains('\t')).map(str::len).sum();
    assert!(run.stdout.len() < lines * 3 / 2, "{}", run.stdout);
    project.write("b.py", "class Bus:\n    def emit(self):\n        pass\n");
    project.run(&["grep", "emit"]).ok().says("in Bus.emit 2-3\n");
    assert_eq!(
        project.run(&["grep", "emit", "a.py", "--json"]).json()["files"][0]["symbols"].as_array().unwrap().len(),
        40
    );
}

#[test]
fn a_long_path_of_headings_is_no_label() {
    let long = "# A title that says a good deal\n## And a heading that says more\nneedle\n";
    let project = Project::with(&[("a.md", long), ("b.md", "# Short\nneedle\n")]);
    let run = project.run(&["grep", "needle"]).ok().says("in Short 1-2");
    assert!(!run.stdout.contains("title"));
}

#[test]
fn a_flood_is_summed_up_by_file() {
    let project = Project::with(&[("z.py", "def needle():\n    pass\n")]);
    (1..=60).for_each(|n| project.write(&format!("f{n}.py"), "value = needle(1, 2, 3)\n".repeat(n)));
    let run = project.run(&["grep", "needle"]).ok().says("1\tdef needle").says("1831 lines match in 61 files");
    assert!(run.says("\nf60.py:60\nf59.py:59\n").stdout.len() < 6_000);
}
