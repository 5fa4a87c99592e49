//! The store: private, bounded and self-healing.

use std::fs;
use std::time::Duration;

use stet_core::document::blob_id;
use stet_tests::{Project, Run, corpus};

fn used() -> Project {
    let project = Project::with(&[("f", "a\nb\n")]);
    project.edit(&format!("{}\n@@ 1\nA\n", project.header("f"))).ok();
    project.edit(&format!("{}\n@@ 9\nA\n", project.header("f"))).refused();
    project
}

#[cfg(unix)]
#[test]
fn only_its_user_can_read_it() {
    use std::os::unix::fs::MetadataExt;
    let project = used();
    for path in corpus::files(&project.store()).into_iter().chain([project.store(), project.store().join("snapshots")])
    {
        assert_eq!(path.metadata().unwrap().mode() & 0o077, 0, "{path:?}");
    }
}

#[test]
fn it_heals_whatever_is_damaged() {
    let damages: [fn(Vec<u8>) -> Vec<u8>; 3] = [
        |_| Vec::new(),
        |bytes| bytes.iter().map(|byte| byte ^ 0x80).collect(),
        |bytes| bytes.iter().map(|&byte| if byte == b'A' { b'Z' } else { byte }).collect(),
    ];
    for damage in damages {
        let project = used();
        let header = project.header("f");
        project.write("f", "top\nA\nb\n");
        corpus::files(&project.store())
            .iter()
            .for_each(|path| fs::write(path, damage(fs::read(path).unwrap())).unwrap());
        let root = blob_id(project.root().canonicalize().unwrap().to_str().unwrap().as_bytes());
        fs::write(project.store().join("journals").join(&root[..16]), "A{damaged").unwrap();
        project.edit(&format!("{header}\n@@ 2\nB\n")).refused().says("read the file again");
        project.run(&["log"]).ok();
        project.write("f", "A\nb\n");
        project.edit(&format!("{}\n@@ 2\nB\n", project.header("f"))).ok();
        project.run(&["undo"]).ok();
        assert_eq!(project.text("f"), "A\nb\n");
    }
}

#[test]
fn it_stays_within_its_size_and_keeps_what_is_in_use() {
    let project = Project::with(&[("kept", "a\n")]);
    let run = |arguments: &[&str], stdin: &str| {
        let mut command = project.command(arguments);
        command.env("STET_STORE_MIB", "1");
        Run::of(command, stdin)
    };
    let kept = project.header("kept");
    let mut headers = Vec::new();
    for round in 0..40 {
        project.write("big", format!("{round}\n{}\n", "x".repeat(100_000)));
        headers.push(run(&["read", "big:1"], "").ok().header());
        run(&["diff", "kept", &kept[9..]], "").ok();
    }
    let size: u64 = corpus::files(&project.store()).iter().map(|path| path.metadata().unwrap().len()).sum();
    assert!(size < 1 << 20, "{size}");
    run(&["edit"], &format!("{}\n@@ 1\nx\n", headers[0])).refused().says("expired").says("read the file again");
    run(&["edit"], &format!("{}\n@@ 1\nx\n{kept}\n@@ 1\nx\n", headers[39])).ok();
}

/// Whether any file of the store has these words.
fn has_copy(project: &Project, words: &str) -> bool {
    corpus::files(&project.store()).iter().any(|path| String::from_utf8_lossy(&fs::read(path).unwrap()).contains(words))
}

#[test]
fn a_copy_goes_after_a_week_unused_unless_undo_needs_it() {
    let project = Project::with(&[("read", "only looked at\n"), ("again", "still in use\n"), ("edited", "before\n")]);
    let [read, again, edited] = ["read", "again", "edited"].map(|path| project.header(path));
    project.edit(&format!("{edited}\n@@ 1\nafter\n")).ok();
    let wait = |days: u64| {
        for path in corpus::files(&project.store()) {
            let then = path.metadata().unwrap().modified().unwrap() - Duration::from_hours(24 * days);
            fs::File::options().write(true).open(path).unwrap().set_modified(then).unwrap();
        }
    };
    wait(6);
    project.header("again");
    assert!(has_copy(&project, "only looked at"));
    wait(2);
    project.run(&["ls"]).ok();
    assert!(!has_copy(&project, "only looked at"));
    project.edit(&format!("{read}\n@@ 1\nx\n")).refused().says("read the file again");
    project.run(&["undo", "1"]).ok();
    project.edit(&format!("{again}\n@@ 1\nx\n")).ok();
}

#[test]
fn forget_removes_every_copy_of_a_file_a_folder_or_the_root() {
    let files =
        [("a", "first secret\n"), ("sub/b", "second secret\n"), ("c", "third secret\n"), ("../other/d", "kept\n")];
    let project = Project::with(&files);
    project.run(&["read", "a", "sub/b", "c"]).ok();
    project.run(&["read", "--root", "../other", "d"]).ok();
    project.run(&["vi", "a", "-c", "yyp"]).ok();
    project.edit("@@@ a\n@@ s/missing/first secret/\n").refused();
    for path in ["sub/b", "c"] {
        fs::remove_file(project.path(path)).unwrap();
    }
    for (index, arguments) in [&["forget", "a"][..], &["forget", "sub"], &["forget"]].into_iter().enumerate() {
        project.run(arguments).ok().says("forgot");
        let left: Vec<bool> = files.iter().map(|(_, text)| has_copy(&project, text.trim())).collect();
        assert_eq!(left, Vec::from_iter((0..4).map(|each| each > index)));
    }
    project.run(&["undo"]).refused().says("expired");
}

#[test]
fn two_texts_whose_short_ids_collide_each_keep_their_own() {
    let mut by_id = std::collections::HashMap::new();
    let mut texts = (0..).map(|n| format!("text {n}\n"));
    let (first, second) = texts
        .find_map(|text| Some((by_id.insert(blob_id(text.as_bytes())[..7].to_owned(), text.clone())?, text)))
        .unwrap();
    let project = Project::with(&[("f", &first)]);
    let short = project.run(&["read", "f"]).blob();
    project.write("f", &second);
    let longer = project.run(&["read", "f"]).blob();
    assert!(longer.len() > 7 && longer.starts_with(&short));
    project.run(&["diff", "f", &short]).ok().says(&format!("-1\t{first}"));
    project.run(&["diff", "f", &longer]).ok().says("no change");
}

#[test]
fn a_blob_belongs_to_its_path() {
    let project = Project::with(&[("a", "x\n"), ("b", "y\n")]);
    project
        .edit(&format!("@@@ b {}\n@@ 1\nz\n", project.run(&["read", "a"]).blob()))
        .refused()
        .says("unknown for this file");
}

#[test]
fn a_newer_format_is_left_alone() {
    let project = used();
    fs::write(project.store().join("format"), "99\n").unwrap();
    let before = corpus::files(&project.store());
    assert_eq!(project.run(&["read", "f"]).says("format 99").status, 2);
    assert_eq!(corpus::files(&project.store()), before);
}

#[test]
fn a_process_with_no_home_runs_with_its_arguments_and_input() {
    let project = Project::with(&[]);
    let mut command = project.command(&["edit"]);
    command.env_remove("HOME");
    Run::of(command, "@@@ create f\na\n").ok();
    assert_eq!(project.text("f"), "a\n");
}
