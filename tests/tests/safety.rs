//! What a write keeps, where it may go, and input past the limits.
#![cfg(unix)]

use std::fs::{self, File, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt, chown, symlink};

use stet_tests::{Project, Run, binary};

fn change(project: &Project, path: &str) -> Run {
    project.edit(&format!("@@@ {path}\n@@ s/a/b/\n"))
}

fn mode(project: &Project, path: &str) -> u32 {
    project.path(path).metadata().unwrap().mode() & 0o7777
}

#[test]
#[ignore = "needs root"]
fn another_users_file_stays_theirs_as_root() {
    let project = Project::with(&[("f", "a\n")]);
    chown(project.path("f"), Some(1234), Some(5678)).unwrap();
    fs::set_permissions(project.path("f"), Permissions::from_mode(0o4750)).unwrap();
    change(&project, "f").ok();
    let file = project.path("f").metadata().unwrap();
    assert_eq!((file.uid(), file.gid(), mode(&project, "f")), (1234, 5678, 0o4750));
}

#[test]
fn mode_and_extended_attributes_survive() {
    let project = Project::with(&[("f", "a\n")]);
    fs::set_permissions(project.path("f"), Permissions::from_mode(0o4750)).unwrap();
    xattr::set(project.path("f"), "user.note", b"kept").unwrap();

    project.edit(&format!("@@@ move {} g\n@@ 1\nb\n", &project.header("f")[4..])).ok();
    assert_eq!((project.text("g"), mode(&project, "g")), ("b\n".to_owned(), 0o4750));
    assert_eq!(xattr::get(project.path("g"), "user.note").unwrap().unwrap(), b"kept");
    project.edit(&format!("@@@ delete {}\n", &project.header("g")[4..])).ok();
    project.run(&["undo"]).ok();
    assert_eq!(mode(&project, "g"), 0o4750);
}

#[test]
fn symlinks_and_hard_links_survive() {
    let project = Project::with(&[("target", "a\n"), ("one", "a longer\n")]);
    symlink("target", project.path("link")).unwrap();
    fs::hard_link(project.path("one"), project.path("two")).unwrap();
    change(&project, "link").ok();
    project.edit("@@@ one\n@@ s/a longer/b/\n").ok();
    assert!(project.path("link").is_symlink());
    assert_eq!((project.text("target"), project.text("two")), ("b\n".to_owned(), "b\n".to_owned()));
    project.edit(&format!("@@@ delete {}\n", &project.header("link")[4..])).refused().says("symlink");
}

#[test]
fn a_symlinks_target_is_not_moved_or_deleted_in_its_place() {
    let project = Project::with(&[("target", "a\n"), ("sub/other", "a\n")]);
    symlink("target", project.path("link")).unwrap();
    let blob = project.header("target").replace("@@@ target ", "");
    for earlier in ["", "@@@ target\n@@ s/a/b/\n"] {
        for link in ["link", "sub/../link"] {
            project.edit(&format!("{earlier}@@@ move {link} new\n")).refused().says("symlink");
            project.edit(&format!("{earlier}@@@ delete {link} {blob}\n")).refused().says("symlink");
        }
    }
    assert_eq!(project.text("target"), "a\n");
}

#[test]
fn a_read_only_file_is_refused() {
    let project = Project::with(&[("f", "a\n")]);
    fs::set_permissions(project.path("f"), Permissions::from_mode(0o444)).unwrap();
    change(&project, "f").refused().says("read-only");
    project.edit(&format!("@@@ delete {}\n", &project.header("f")[4..])).refused().says("read-only");
    assert_eq!(project.text("f"), "a\n");
}

#[test]
fn reads_and_writes_stay_inside_the_root() {
    let project = Project::with(&[("f", "a\n"), ("../outside/secret", "a\n")]);
    let outside = project.path("../outside").canonicalize().unwrap();
    symlink(outside.join("secret"), project.path("link")).unwrap();
    symlink(&outside, project.path("folder")).unwrap();
    symlink(outside.join("new"), project.path("dangling")).unwrap();
    for path in
        ["../outside/secret", outside.join("secret").to_str().unwrap(), "link", "folder/secret", "missing/../link"]
    {
        assert!(!project.run(&["read", path]).refused().stdout.contains("\ta"));
        project.run(&["grep", "a", path]).refused();
        change(&project, path).refused();
    }
    for path in ["../outside/new", "folder/new", "dangling", "dangling/new", "missing/../../outside/new"] {
        project.edit(&format!("@@@ create {path}\nx\n")).refused();
        project.edit(&format!("@@@ move {} {path}\n", &project.header("f")[4..])).refused();
    }
    assert_eq!(project.run(&["grep", "-l", "a"]).ok().stdout, "f\n");
    assert_eq!((outside.read_dir().unwrap().count(), project.text("../outside/secret")), (1, "a\n".to_owned()));
}

#[test]
fn writes_stay_out_of_git_folders_but_submodules_are_folders_like_any() {
    let project = Project::with(&[(".git/config", "a\n"), ("sub/.git", "gitdir: a\n"), ("sub/f", "a\n")]);
    symlink(".git", project.path("link")).unwrap();
    for path in [".git/config", "link/config", "sub/.git"] {
        change(&project, path).refused().says(".git");
    }
    project.edit("@@@ create .GIT/hooks/x\nx\n").refused().says(".git");
    change(&project, "sub/f").ok();
    project.write(".git/hooks/sample", "");
    project.pipe(&["edit", "--root", ".git/hooks"], "@@@ create pre-commit\nx\n").refused().says("inside .git");
    project.write(".git/trees/one/.git", "gitdir: a\n");
    project.pipe(&["edit", "--root", ".git/trees/one"], "@@@ create x\nx\n").ok();
    let mut inside = project.command(&["read", "../.git/config"]);
    inside.current_dir(project.path("sub"));
    Run::of(inside, "").refused().says("outside the root");
}

#[test]
fn a_fifo_a_device_and_a_folder_are_refused_not_waited_on() {
    let project = Project::with(&[("folder/f", "")]);
    assert!(project.program("mkfifo").arg("pipe").status().unwrap().success());
    project.run(&["read", "pipe"]).refused().says("not a regular file");
    project.run(&["grep", "x", "pipe"]).refused();
    change(&project, "pipe").refused().says("not a regular file");
    project.run(&["read", "null", "--root", "/dev"]).refused().says("not a regular file");
    project.run(&["read", "folder"]).refused().says("folder");
    project.run(&["grep", "x"]).ok();
    project.run(&["ls", "pipe"]).ok();
}

/// Runs a shell command line, in which `$0` is stet, under caps on memory and processor time.
fn capped(project: &Project, line: &str) -> Run {
    let mut shell = project.program("sh");
    shell.args(["-c", &format!("ulimit -v 1500000; ulimit -t 20; {line}")]).arg(binary());
    Run::of(shell, "")
}

#[test]
fn input_past_the_limits_is_refused_within_small_caps() {
    let project = Project::with(&[("f", &"a\n".repeat(500_000))]);
    File::create(project.path("huge")).unwrap().set_len(50 << 30).unwrap();
    capped(&project, "\"$0\" read huge").refused().says("128 MiB");
    capped(&project, "yes | \"$0\" edit").refused().says("128 MiB");
    capped(&project, "(echo '@@@ f live'; yes '@@ delete 1' | head -n 200000) | \"$0\" edit")
        .refused()
        .says("at most 100000 directives");
    capped(&project, "(printf '@@@ f live\\n@@ after 1\\n'; yes '@@ copy 1-' | head -n 90000) | \"$0\" edit")
        .refused()
        .says("128 MiB");
    project.write("script", format!("@@@ f\n@@ s/a/{}/\n", "x".repeat(100_000)));
    capped(&project, "\"$0\" edit < script").refused().says("128 MiB");
    project.edit("@@@ f live\n@@ indent 1 +999999999\n").refused().says("at most 1000 columns");
    assert_eq!(project.bytes("f").len(), 1_000_000);
}

#[test]
fn a_file_that_returns_to_a_reused_path_has_its_own_permissions() {
    let project = Project::with(&[("key", "secret\n")]);
    fs::set_permissions(project.path("key"), PermissionsExt::from_mode(0o600)).unwrap();
    project.edit("@@@ move key key.bak\n").ok();
    project.edit("@@@ create key\npublic\n").ok();
    project.run(&["undo", "--since", "1"]).ok();
    assert_eq!(project.text("key"), "secret\n");
    assert_eq!(project.path("key").metadata().unwrap().permissions().mode() & 0o777, 0o600);
}
