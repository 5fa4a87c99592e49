//! All or nothing: among rival writers, and through a kill or a failed call at every step. strace injects the faults.
#![cfg(target_os = "linux")]

use std::collections::BTreeMap;
use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::Stdio;
use std::time::{Duration, Instant};

use stet_tests::{Project, Run, binary};

type Tree = BTreeMap<String, String>;

/// Every file and folder, hidden ones too.
fn tree(folder: &Path) -> Tree {
    let mut all = Tree::new();
    for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let name = entry.file_name().into_string().unwrap();
        if entry.path().is_dir() {
            all.extend(tree(&entry.path()).into_iter().map(|(inner, text)| (format!("{name}/{inner}"), text)));
        }
        all.insert(name, fs::read_to_string(entry.path()).unwrap_or_default());
    }
    all
}

/// A project, and a script that edits `plain` files and makes every other kind of change once.
fn scene(plain: usize) -> (Project, String) {
    let project = Project::with(&[("gone", "g\n"), ("moving", "m\n"), ("linked", "old and long\n")]);
    fs::hard_link(project.path("linked"), project.path("twin")).unwrap();
    let mut script = String::new();
    for n in 0..plain {
        project.write(&format!("f{n}"), format!("old {n}\n"));
        script.push_str(&format!("@@@ f{n}\n@@ s/old/new/\n"));
    }
    script.push_str("@@@ linked\n@@ s/old and long/new/\n@@@ create sub/made\nx\n@@@ delete gone live\n@@@ move moving live to/moved\n@@ 1\nM\n");
    project.run(&["log"]).ok();
    (project, script)
}

fn before_and_after(plain: usize) -> (Tree, Tree) {
    let (project, script) = scene(plain);
    let before = tree(&project.root());
    project.edit(&script).ok();
    (before, tree(&project.root()))
}

/// Runs the script with `fault` injected into the `nth` use of a system call. Gives `None` if there is no such use.
fn injected(project: &Project, script: &str, call: &str, fault: &str, nth: &str) -> Option<Run> {
    let trace = project.user_home().join("trace");
    let mut strace = project.program("strace");
    strace
        .args(["-f", "-e", &format!("trace={call}"), "-e", &format!("inject={call}:{fault}:when={nth}"), "-o"])
        .arg(&trace);
    strace.arg(binary()).arg("edit").env("RAYON_NUM_THREADS", "1");
    let run = Run::of(strace, script);
    let trace = fs::read_to_string(trace).unwrap();
    (trace.contains("INJECTED") || trace.contains("killed by SIG")).then_some(run)
}

const CALLS: [&str; 9] = [
    "write",
    "fsync",
    "?rename,renameat",
    "renameat2",
    "linkat",
    "?unlink,unlinkat",
    "?mkdir,mkdirat",
    "ftruncate",
    "fchmod",
];

/// Gives each faulty run, with the files as it left them, to `check`, and then checks that the next command ends it whole.
fn at_every_step(fault: &str, onwards: &str, check: impl Fn(&Run, &Tree, &Tree, &Tree)) {
    let (before, after) = before_and_after(2);
    let mut outcomes = [0, 0];
    for call in CALLS {
        for nth in 1.. {
            let (project, script) = scene(2);
            let Some(run) = injected(&project, &script, call, fault, &format!("{nth}{onwards}")) else { break };
            let log = project.run(&["log"]).ok();
            let now = tree(&project.root());
            assert!(now == before || now == after, "torn by {fault} at {call} {nth}: {now:#?}\n{run:?}");
            assert!(now == after || log.stdout.contains("no edits"), "{call} {nth}: {log:?}");
            assert!(!tree(&project.store()).keys().any(|name| name.starts_with("journals/")), "{call} {nth}");
            check(&run, &now, &before, &after);
            outcomes[usize::from(now == after)] += 1;
        }
    }
    assert!(outcomes[0] > 5 && outcomes[1] > 0, "{outcomes:?}");
}

fn status_tells_the_truth(run: &Run, now: &Tree, before: &Tree, after: &Tree) {
    assert_eq!(now, if run.status == 0 { after } else { before }, "{run:?}");
}

#[test]
#[ignore = "needs strace"]
fn a_kill_at_any_step_is_finished_or_rolled_back() {
    at_every_step("signal=KILL", "", |run, _, _, _| assert_ne!(run.status, 0));
}

#[test]
#[ignore = "needs strace"]
fn a_failed_call_at_any_step_changes_everything_or_nothing() {
    at_every_step("error=EIO", "", status_tells_the_truth);
}

#[test]
#[ignore = "needs strace"]
fn a_disk_that_fills_and_stays_full_changes_everything_or_nothing() {
    at_every_step("error=ENOSPC", "+", status_tells_the_truth);
}

#[test]
fn forty_files_killed_at_random_moments_are_never_torn() {
    let (before, after) = before_and_after(36);
    let (project, script) = scene(36);
    let start = Instant::now();
    project.edit(&script).ok();
    let (whole, mut rng) = (start.elapsed(), fastrand::Rng::with_seed(3));
    for _ in 0..25 {
        let (project, script) = scene(36);
        let mut child = project.command(&["edit"]).stdin(Stdio::piped()).stdout(Stdio::null()).spawn().unwrap();
        child.stdin.take().unwrap().write_all(script.as_bytes()).unwrap();
        std::thread::sleep(Duration::from_secs_f64(whole.as_secs_f64() * rng.f64()));
        child.kill().and_then(|()| child.wait()).unwrap();
        project.run(&["read", "f0"]).ok();
        let now = tree(&project.root());
        assert!(now == before || now == after, "{now:#?}");
    }
}

#[test]
#[ignore = "needs strace"]
fn recovery_never_overwrites_what_a_person_has_changed_since() {
    let (before, _) = before_and_after(2);
    // The kill comes between the two plain files. Whichever the person then changes, the rest are taken back.
    for changed in ["f0", "f1"] {
        let mut expected = before.clone();
        let (project, script) = scene(2);
        injected(&project, &script, "?rename,renameat", "signal=KILL", "2").unwrap();
        assert_eq!((project.text("f0"), project.text("f1")), ("new 0\n".to_owned(), "old 1\n".to_owned()));
        project.write(changed, "the person's\n");
        project.run(&["ls"]).ok().says("took back an interrupted edit");
        expected.insert(changed.to_owned(), "the person's\n".to_owned());
        assert_eq!(tree(&project.root()), expected);
    }
}

#[test]
#[ignore = "needs strace"]
fn an_interrupted_edit_is_finished_only_in_its_own_root_and_says_so() {
    let (_, after) = before_and_after(2);
    let (project, script) = scene(2);
    injected(&project, &script, "?rename,renameat", "signal=KILL", "2").unwrap();
    let interrupted = tree(&project.root());
    project.run(&["ls", "--root", project.user_home().to_str().unwrap()]).ok();
    assert_eq!(tree(&project.root()), interrupted);
    project.run(&["ls"]).ok().says("finished edit 1");
    assert_eq!(tree(&project.root()), after);
}

#[test]
#[ignore = "needs strace"]
fn an_interrupted_edit_that_a_person_has_reverted_is_not_finished() {
    let (before, _) = before_and_after(4);
    let (project, script) = scene(4);
    injected(&project, &script, "?rename,renameat", "signal=KILL", "3").unwrap();
    for name in ["f0", "f1"] {
        project.write(name, &before[name]);
    }
    project.run(&["ls"]).ok().says("took back");
    assert_eq!(tree(&project.root()), before);
}

#[test]
#[ignore = "needs strace"]
fn an_interrupted_edit_whose_scratch_files_were_cleaned_away_is_taken_back_whole() {
    let ((before, after), mut taken_back) = (before_and_after(2), 0);
    for call in ["?rename,renameat", "renameat2"] {
        for nth in 1.. {
            let (project, script) = scene(2);
            let Some(_) = injected(&project, &script, call, "signal=KILL", &nth.to_string()) else { break };
            let scratch = tree(&project.root()).into_keys().filter(|name| name.contains(".stet-"));
            scratch.for_each(|name| fs::remove_file(project.path(&name)).unwrap());
            taken_back += usize::from(project.run(&["ls"]).ok().stdout.contains("took back"));
            let now = tree(&project.root());
            assert!(now == before || now == after, "torn at {call} {nth}: {now:#?}");
        }
    }
    assert!(taken_back > 3, "{taken_back}");
}

#[test]
#[ignore = "needs strace"]
fn an_interrupt_waits_for_the_commit_and_its_receipt() {
    let (_, after) = before_and_after(2);
    for signal in ["signal=INT", "signal=TERM"] {
        let (project, script) = scene(2);
        let run = injected(&project, &script, "?rename,renameat", signal, "2").unwrap().says("done: edit 1");
        assert_ne!(run.status, 0);
        assert_eq!(tree(&project.root()), after);
    }
}

#[test]
#[ignore = "needs strace"]
fn a_sync_that_is_not_supported_falls_back_to_a_plain_one() {
    let project = Project::with(&[("f", "a\n")]);
    injected(&project, "@@@ f\n@@ s/a/b/\n", "fsync", "error=EOPNOTSUPP", "1").unwrap().ok();
    assert_eq!(fs::read_to_string(project.user_home().join("trace")).unwrap().matches("fsync(").count(), 2);
}

#[test]
#[ignore = "needs strace"]
fn folders_are_synced_between_the_last_rename_and_the_end_of_the_journal() {
    let (project, script) = scene(2);
    let mut strace = project.program("strace");
    strace.args(["-fy", "-e", "trace=fsync,%file"]).arg(binary()).arg("edit");
    let trace = Run::of(strace, &script).ok().stderr;
    let last = |call: &str, about: &str| {
        let lines = trace.lines().enumerate().filter(|(_, line)| line.contains(call) && line.contains(about));
        lines.last().unwrap_or_else(|| panic!("no {call} of {about}:\n{trace}")).0
    };
    assert!(last("fsync", "/journals>") < last("rename", "/f0"));
    for folder in ["/project>", "/project/sub>", "/project/to>"] {
        assert!(
            (last("rename", "/project/")..last("unlink", "/journals/")).contains(&last("fsync", folder)),
            "{folder}"
        );
    }
}

#[test]
#[ignore = "needs strace"]
fn a_save_just_before_the_write_is_merged_not_lost() {
    for call in ["fsync", "?rename,renameat"] {
        let project = Project::with(&[("f", "a\nb\nc\n")]);
        let script = format!("{}\n@@ 1\nA\n", project.header("f"));
        std::thread::scope(|scope| {
            scope.spawn(|| injected(&project, &script, call, "delay_enter=1500000", "1"));
            let marker = if call == "fsync" { ".new" } else { ".old" };
            let deadline = Instant::now() + Duration::from_secs(60);
            while !tree(&project.root()).keys().any(|name| name.ends_with(marker)) {
                assert!(Instant::now() < deadline);
                std::thread::sleep(Duration::from_millis(5));
            }
            project.write("f", "a\nb\nC\n");
        });
        assert_eq!(project.text("f"), "A\nb\nC\n");
    }
}

#[test]
fn thirty_two_processes_editing_one_file_from_one_blob_all_land() {
    let lines = |word: &str| (1..=32).map(|n| format!("{word} {n}\n")).collect::<String>();
    for _ in 0..3 {
        let project = Project::with(&[("f", &lines("old"))]);
        let (project, header) = (&project, &project.header("f"));
        std::thread::scope(|scope| {
            for n in 1..=32 {
                scope.spawn(move || project.edit(&format!("{header}\n@@ {n}\nnew {n}\n")).ok());
            }
        });
        assert_eq!(tree(&project.root()), Tree::from([("f".to_owned(), lines("new"))]));
        assert_eq!(project.run(&["log", "-n", "99"]).stdout.lines().count(), 32);
    }
}

#[test]
fn writers_with_different_roots_lose_none_of_each_others_edits() {
    let lines = |word: &str| (1..=16).map(|n| format!("{word} {n};\n")).collect::<String>();
    let project = &Project::with(&[("sub/f", &lines("old"))]);
    std::thread::scope(|scope| {
        for n in 1..=16 {
            let (root, path) = if n % 2 == 0 { (".", "sub/f") } else { ("sub", "f") };
            let script = format!("@@@ {path}\n@@ s/old {n};/new {n};/\n");
            scope.spawn(move || project.pipe(&["edit", "--root", root], script).ok());
        }
    });
    assert_eq!(project.text("sub/f"), lines("new"));
}
