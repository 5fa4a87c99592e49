//! Finding one's way round a project, and editing many files by glob.

use stet_tests::Project;

fn project() -> Project {
    Project::with(&[
        (".gitignore", "build/\n"),
        (".env", "fetch=secret\n"),
        ("build/out.py", "fetch()\n"),
        ("notes.txt", "Fetch it.\nprefetch\n"),
        ("logo.png", "\0fetch"),
        (
            "src/net/client.py",
            "import os\n\n\nclass Client:\n    def get(self):\n        a = 1\n        return fetch(a)\n\n\nfetch(2)\n",
        ),
        ("src/net/util.py", "def fetch(x):\r\n    return 'fetch'\r\n"),
        ("src/net/other.py", "X = 1\n"),
    ])
}

#[test]
fn ls_is_a_tree_with_line_counts_that_honours_ignore_files() {
    let expected = "logo.png (binary)\nnotes.txt 2\nsrc/net/\n client.py 10\n other.py 1\n util.py 2\n";
    assert_eq!(project().run(&["ls"]).ok().stdout, expected);
    assert_eq!(project().run(&["ls", "src"]).ok().stdout, "src/\n net/\n  client.py 10\n  other.py 1\n  util.py 2\n");
    project().run(&["ls", "--hidden"]).ok().says(".env 1");
    project().run(&["ls", "missing"]).refused();
}

#[test]
fn ls_folds_large_folders_to_fit() {
    let project = project();
    (0..300).for_each(|n| project.write(&format!("data/file_{n}.csv"), "x\n"));
    project.run(&["ls", "--max-output", "1000"]).ok().says("data/ (300 files)").says(" client.py 10");
    project.run(&["ls", "data", "--max-output", "1000"]).ok().says(" file_0.csv 1").says(" more; ");
}

#[test]
fn grep_shows_matches_under_their_symbol_and_an_edit_can_follow() {
    let project = project();
    let run = project.run(&["grep", "fetch\\(", "src/net/client.py"]).ok();
    let matches = "in Client.get 5-7\n7\t        return fetch(a)\nat the top level\n10\tfetch(2)\n";
    assert_eq!(run.stdout, format!("{}\n{matches}", run.header()));
    project.edit(&format!("{}\n@@ 6\n        a = 2\n", run.header())).refused().says("never shown");
    project.edit(&format!("{}\n@@ 7 s/(a)/(a, 1)/\n", run.header())).ok();
}

#[test]
fn grep_takes_the_familiar_flags() {
    let project = project();
    let files = |arguments: &[&str]| project.run(&[&["grep", "-l"], arguments].concat()).ok().stdout.replace('\n', " ");
    assert_eq!(files(&["fetch"]), "notes.txt src/net/client.py src/net/util.py ");
    assert_eq!(files(&["-w", "fetch", "notes.txt"]), "no matches ");
    assert_eq!(files(&["-rniw", "fetch", "notes.txt"]), "notes.txt ");
    assert_eq!(files(&["-F", "fetch(x"]), "src/net/util.py ");
    assert_eq!(files(&["'fetch'$"]), "src/net/util.py ");
    assert_eq!(files(&["fetch", "-g", "*.py", "-g", "!util*"]), "src/net/client.py ");
    assert_eq!(files(&["fetch", "-g", "!src"]), "notes.txt ");
    assert_eq!(files(&["secret", "--hidden"]), ".env ");
    project.run(&["grep", "-C1", "a = 1"]).ok().says("5\t    def get(self):\n6\t        a = 1\n7\t");
}

#[test]
fn grep_snapshots_only_the_files_that_it_shows() {
    let project = Project::with(&[]);
    (0..200).for_each(|n| project.write(&format!("f{n:03}"), format!("needle {n}\n")));
    project.run(&["grep", "-l", "needle"]).ok();
    assert!(!project.store().join("snapshots").exists());
    let run = project
        .run(&["grep", "needle", "--max-output", "1000"])
        .ok()
        .says("200 lines match in 200 files")
        .says("more: ");
    assert_eq!(project.store().join("snapshots").read_dir().unwrap().count(), run.stdout.matches("@@@ ").count());
}

#[test]
fn a_glob_renames_in_every_matching_file_and_undoes_as_one() {
    let project = project();
    let run = project
        .edit("@@@ **/*.py\n@@ rename fetch load\n")
        .ok()
        .says("2 matches")
        .says("1 match\n")
        .says("10\tload(2)");
    assert!(!run.stdout.contains("other.py"));
    assert_eq!(project.text("src/net/util.py"), "def load(x):\r\n    return 'fetch'\r\n");
    assert_eq!(project.text("build/out.py"), "fetch()\n");
    project.run(&["undo"]).ok();
    assert!(
        project.text("src/net/client.py").contains("fetch(2)") && project.text("src/net/util.py").contains("def fetch")
    );
}

#[test]
fn a_glob_skips_binary_files_and_stays_in_one_folder_without_two_stars() {
    let project = project();
    project.edit("@@@ *\n@@ s/fetch/load/\n").ok();
    assert_eq!(
        ["notes.txt", "logo.png", ".env"].map(|path| project.text(path)),
        ["Fetch it.\npreload\n", "\0fetch", "fetch=secret\n"]
    );
    assert!(project.text("src/net/client.py").contains("fetch"));
}

#[test]
fn a_glob_is_all_or_nothing() {
    let project = project();
    let unchanged = || assert!(project.text("src/net/client.py").contains("fetch(2)"));
    project
        .edit("@@@ src/**/*.py\n@@ rename fetch load\n@@ s/absent/x/\n")
        .refused()
        .says("no file that the glob matches has `absent`");
    project.edit("@@@ src/**/*.rs\n@@ rename fetch load\n").refused().says("no file matches");
    project.edit("@@@ src/**/*.py\n@@ delete 1\n").refused().says("a glob takes only");
    project.edit("@@@ src/**/*.py\n@@ s/fetch(/fetch[/\n").refused().says("no longer parse");
    project.edit("@@@ ../**/*.py\n@@ s/fetch/x/\n").refused().says("outside the root");
    project.edit("@@@ src/**/*.py\n@@ rename fetch get\n").refused().says("already defines `get`");
    unchanged();
    project.pipe(&["edit", "--force"], "@@@ src/**/*.py\n@@ rename fetch get\n").ok();
}
