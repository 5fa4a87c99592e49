//! The texts that are timed. Each run gets one that nothing has seen, under a new name.

use std::fs;
use std::sync::atomic::{AtomicUsize, Ordering};

use stet_tests::Project;
use stet_tests::corpus::{self, Sample, SmallEdit};

/// A function of this name ends each text.
pub const FUNCTION: &str = "marker_function";
pub const TREE_FILES: usize = 10_000;
pub const SMALL_TREE_FILES: usize = 50;
/// One file in ten of the tree holds this name, and one in a thousand the other.
pub const COMMON_NAME: &str = "common_marker";
pub const RARE_NAME: &str = "rare_marker";

/// A file in a project, removed when dropped.
pub struct Fresh<'a> {
    project: &'a Project,
    pub path: String,
    pub text: String,
}

pub fn serial() -> usize {
    static NEXT: AtomicUsize = AtomicUsize::new(0);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

impl<'a> Fresh<'a> {
    /// That many copies of the sample, and then one small function.
    pub fn new(project: &'a Project, sample: &Sample, copies: usize) -> Self {
        Self::with(project, sample, copies, &function(sample.extension, FUNCTION))
    }

    pub fn plain(project: &'a Project, sample: &Sample) -> Self {
        Self::with(project, sample, 1, "")
    }

    fn with(project: &'a Project, sample: &Sample, copies: usize, end: &str) -> Self {
        let serial = serial();
        let text = format!("{}{} {serial} {}\n{end}", sample.text.repeat(copies), sample.comment, fastrand::u64(..));
        let path = format!("fresh{serial}.{}", sample.extension);
        project.write(&path, &text);
        Self { project, path, text }
    }

    #[track_caller]
    pub fn expect(&self, text: &str) {
        assert!(self.project.text(&self.path) == text, "{} is not as it should be", self.path);
    }

    /// Someone else's change: a new first line, which moves all the others. Gives that line.
    pub fn disturb(&self, sample: &Sample) -> String {
        let line = format!("{} someone else was here\n", sample.comment);
        self.project.write(&self.path, format!("{line}{}", self.text));
        line
    }
}

impl Drop for Fresh<'_> {
    fn drop(&mut self) {
        fs::remove_file(self.project.path(&self.path)).unwrap();
    }
}

pub fn function(extension: &str, name: &str) -> String {
    match extension {
        "py" => format!("\ndef {name}(marker_value):\n    return marker_value + 1\n"),
        _ => format!("\nfn {name}(marker_value: u32) -> u32 {{\n    marker_value + 1\n}}\n"),
    }
}

/// 50 edits, spread over that many copies of the sample.
pub fn fifty_edits(sample: &Sample, copies: usize) -> Vec<SmallEdit> {
    let lines = sample.text.lines().count();
    let spread =
        |(index, edit): (usize, SmallEdit)| SmallEdit { number: edit.number + index * copies / 50 * lines, ..edit };
    corpus::small_edits(&sample.text, 50).into_iter().enumerate().map(spread).collect()
}

pub fn script(header: &str, edits: &[SmallEdit]) -> String {
    let directives = edits.iter().map(|edit| format!("@@ {} s|{}|{}|\n", edit.number, edit.old, edit.new));
    format!("{header}\n{}", directives.collect::<String>())
}

/// Real Rust and Python files, repeated in numbered folders, and the paths of those that hold [`COMMON_NAME`].
pub fn tree(count: usize) -> (Project, Vec<String>) {
    let mut sources = Vec::new();
    for releases in corpus::STANDARD.iter().filter(|releases| releases.extension != "ts") {
        let folder = corpus::fetch(releases.registry, releases.name, releases.versions[0]);
        let files = corpus::sources(&folder, releases.extension).into_iter();
        sources.extend(files.map(|(path, text)| (format!("{}/{path}", releases.name), text, releases.extension)));
    }
    let project = Project::with(&[]);
    let mut marked = Vec::new();
    for (index, (path, text, extension)) in sources.iter().cycle().take(count).enumerate() {
        let path = format!("copy{}/{path}", index / sources.len());
        let mut text = text.clone() + &function(extension, &format!("unique_{index}"));
        if index % 10 == 0 {
            text += &function(extension, COMMON_NAME);
            marked.push(path.clone());
        }
        if index % 1000 == 1 {
            text += &function(extension, RARE_NAME);
        }
        project.write(&path, text);
    }
    // Otherwise the first timed sync would pay for writing all of this.
    rustix::fs::sync();
    (project, marked)
}
