//! Which files `grep`, `ls` and globs take in.

use std::path::Path;

use stet_tests::{Project, Run};

fn track(top: &Path, names: &[&str]) {
    let repository = git2::Repository::init(top).unwrap();
    let mut index = repository.index().unwrap();
    names.iter().for_each(|name| index.add_path(Path::new(name)).unwrap());
    index.write().unwrap();
}

fn matching(project: &Project) -> Vec<String> {
    project.run(&["grep", "-l", "old"]).ok().stdout.lines().map(String::from).collect()
}

#[test]
fn all_that_git_tracks_is_searched_and_edited() {
    let names = [".env", ".github/ci.py", "a.py", "gone.py", "made/kept.py", "made/out.py"];
    let project = Project::with(&names.map(|name| (name, "old = 1\n")));
    project.write(".gitignore", "made/\n");
    track(&project.root(), &[".github/ci.py", "gone.py", "made/kept.py"]);
    std::fs::remove_file(project.path("gone.py")).unwrap();
    assert_eq!(matching(&project), [".github/ci.py", "a.py", "made/kept.py"]);
    project.run(&["ls"]).ok().says("ci.py");
    project.edit("@@@ **/*.py\n@@ rename old new\n").ok();
    for (name, is_renamed) in [(".github/ci.py", true), ("made/kept.py", true), ("made/out.py", false)] {
        assert_eq!(project.text(name) == "new = 1\n", is_renamed, "{name}");
    }
}

#[test]
fn an_ignore_file_above_the_repository_is_not_its_own() {
    let project = Project::with(&[("../.gitignore", "*\n"), ("new.py", "old\n")]);
    track(&project.root(), &[]);
    assert_eq!(matching(&project), ["new.py"]);
}

#[test]
fn a_repository_inside_the_root_has_its_tracked_files_searched() {
    let project = Project::with(&[("inner/.ci", "old\n"), ("inner/.env", "old\n")]);
    track(&project.path("inner"), &[".ci"]);
    assert_eq!(matching(&project), ["inner/.ci"]);
}

#[cfg(unix)]
#[test]
fn a_tracked_path_is_not_followed_through_a_symlink() {
    let project = Project::with(&[(".conf/a", "old\n"), (".kept", "old\n")]);
    track(&project.root(), &[".conf/a", ".kept"]);
    std::fs::rename(project.path(".conf"), project.path("../outside")).unwrap();
    std::os::unix::fs::symlink("../outside", project.path(".conf")).unwrap();
    assert_eq!(matching(&project), [".kept"]);
}

#[test]
#[ignore = "needs git"]
fn a_split_index_is_read_too() {
    let project = Project::with(&[(".ci", "old\n")]);
    track(&project.root(), &[".ci"]);
    let mut git = project.program("git");
    git.args(["update-index", "--split-index"]);
    Run::of(git, "").ok();
    assert_eq!(matching(&project), [".ci"]);
}

#[test]
#[ignore = "needs git"]
fn a_submodule_is_searched_even_in_a_hidden_folder() {
    let project = Project::with(&[("../library/.ci", "old\n"), ("../library/a", "old\n")]);
    let settings = "-c user.name=test -c user.email=test@example.invalid -c protocol.file.allow=always";
    for command in [
        "-C ../library init",
        "-C ../library add .",
        "-C ../library commit -m first",
        "init",
        "submodule add ../library .deps/library",
    ] {
        let mut git = project.program("git");
        git.args(settings.split(' ').chain(command.split(' ')));
        Run::of(git, "").ok();
    }
    assert_eq!(matching(&project), [".deps/library/.ci", ".deps/library/a"]);
}
