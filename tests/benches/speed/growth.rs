//! How the time grows with a file.

use stet_tests::Project;
use stet_tests::corpus::{Sample, SmallEdit, samples};
use stet_tests::report::{head, row};

use crate::files::{self, Fresh, fifty_edits, script};
use crate::front_end::FrontEnd;
use crate::timing::{Milliseconds, race, shown};

pub fn growth() {
    println!(
        "\n### Growth\n\nAs whole processes. The target is under 15 times the time, and for the stale edit under 500 ms."
    );
    head(2, &["Work", "File", "10,000 lines, ms", "100,000 lines, ms", "Times"]);
    for sample in samples() {
        let project = Project::with(&[]);
        let front_end = FrontEnd::command_line(&project);
        let grows = |work: &str, run: &dyn Fn(usize) -> Milliseconds| {
            let [small, large] = race(3, [&|| run(5), &|| run(50)]);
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
