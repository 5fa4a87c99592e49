//! A search and a rename in a large tree.

use std::process::Command;

use stet_tests::Project;
use stet_tests::report::{grouped, head, row};

use crate::files::{self, COMMON_NAME, RARE_NAME};
use crate::timing::{judged, process, program, race, shown};

pub fn tree(project: &Project, marked: &[String]) {
    println!("\n### A tree of {} files", grouped(files::TREE_FILES));
    head(1, &["grep", "stet, ms", "ripgrep, ms", "Times as fast; the target is 0.67"]);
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
        row([what, &shown(ours), &shown(ripgrep), &judged(ripgrep / ours, 1.0 / 1.5)]);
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
