//! One case through both merges, and the table of how they did.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::sync::atomic::{AtomicBool, Ordering};

use stet_core::merge::merge;
use stet_core::{Edit, Hunk, Replacement, Source, Text, detect_language};
use stet_tests::Run;
use stet_tests::corpus::Change;
use stet_tests::report::{grouped, head, row};
use tempfile::TempDir;

static ANY_WRONG: AtomicBool = AtomicBool::new(false);

pub fn any_wrong() -> bool {
    ANY_WRONG.load(Ordering::Relaxed)
}

pub fn source(change: &Change, text: &str) -> Source {
    Source::new(Text::new(text), detect_language(Path::new(&change.path), ""))
}

/// The edit that makes some of a change's hunks.
pub fn edit(change: &Change, hunks: &[Hunk]) -> Edit {
    let (before, after) = (Text::new(change.before.as_str()), Text::new(change.after.as_str()));
    let bytes = |text: &Text, lines: &std::ops::Range<usize>| text.line_start(lines.start)..text.line_start(lines.end);
    let replacement = |hunk: &Hunk| Replacement::new(bytes(&before, &hunk.before), &after[bytes(&after, &hunk.after)]);
    Edit::new(hunks.iter().map(replacement).collect()).unwrap()
}

pub struct Case<'a> {
    pub change: &'a Change,
    pub base: &'a str,
    pub edit: &'a Edit,
    pub live: &'a str,
}

impl Case<'_> {
    pub fn by_stet(&self) -> Result<String, String> {
        let live = source(self.change, self.live);
        let base = source(self.change, self.base);
        let merged = merge(&base, self.edit, &live).map_err(|conflicts| format!("{conflicts:?}"))?;
        let result = live.edited(&merged.edit);
        // An edit that breaks its own snapshot is refused with no merge at all, unless it is forced.
        match live
            .broken_by(&merged.edit, &result)
            .filter(|_| base.broken_by(self.edit, &base.edited(self.edit)).is_none())
        {
            Some(error) => Err(format!("{error:?} in:\n{}", result.text().as_str())),
            None => Ok(result.text().as_str().to_owned()),
        }
    }

    pub fn by_git(&self) -> Option<String> {
        let scratch = TempDir::new().unwrap();
        self.write(scratch.path());
        let mut git = Command::new("git");
        git.args(["merge-file", "--stdout", "live", "base", "ours"]).current_dir(scratch.path());
        Some(Run::of(git, "")).filter(|run| run.status == 0).map(|run| run.stdout)
    }

    pub fn write(&self, folder: &Path) {
        for (name, text) in [("base", self.base), ("live", self.live), ("ours", &self.edit.apply(self.base))] {
            fs::write(folder.join(name), text).unwrap();
        }
        fs::write(folder.join("origin"), format!("{} {}\n", self.change.origin, self.change.path)).unwrap();
    }
}

/// For stet and then git: how many cases came out right, were refused, and came out wrong.
pub struct Tally {
    name: String,
    must_refuse: bool,
    counts: [[usize; 3]; 2],
}

impl Tally {
    pub fn table(title: &str) {
        let titles = ["Cases", "stet: right", "refused", "wrong", "git: right", "refused", "wrong"];
        head(1, &[&[title][..], &titles].concat());
    }

    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), must_refuse: false, counts: Default::default() }
    }

    /// For cases that have no right result.
    pub fn of_conflicts(name: &str) -> Self {
        Self { must_refuse: true, ..Self::new(name) }
    }

    pub fn judge(&mut self, case: &Case, is_right: impl Fn(&str) -> bool) {
        let by_stet = case.by_stet();
        let verdicts = [by_stet.clone().ok(), case.by_git()]
            .map(|result| result.map_or(1, |text| if is_right(&text) { 0 } else { 2 }));
        self.counts.iter_mut().zip(verdicts).for_each(|(counts, verdict)| counts[verdict] += 1);
        if verdicts[0] == 2 {
            ANY_WRONG.store(true, Ordering::Relaxed);
            eprintln!("wrong: {}: {}, {}", self.name, case.change.origin, case.change.path);
        }
        if let Some(keep) = std::env::var_os("STET_KEEP").filter(|_| verdicts[0] > usize::from(self.must_refuse)) {
            let name: String = self.name.chars().filter(char::is_ascii_alphanumeric).collect();
            let folder = Path::new(&keep).join(format!(
                "{}-{name}-{}",
                ["", "refused", "wrong"][verdicts[0]],
                self.counts[0][verdicts[0]]
            ));
            fs::create_dir_all(&folder).unwrap();
            case.write(&folder);
            fs::write(folder.join("result"), by_stet.unwrap_or_else(|refusal| refusal)).unwrap();
        }
    }

    pub fn print(&self) {
        let cases: usize = self.counts[0].iter().sum();
        assert!(cases > 0, "no cases of {}", self.name);
        let cells = |&[right, refused, wrong]: &[usize; 3]| {
            [
                format!("{} ({:.1}%)", grouped(right), 100.0 * right as f64 / cases as f64),
                grouped(refused),
                grouped(wrong),
            ]
        };
        row([self.name.clone(), grouped(cases)].into_iter().chain(self.counts.iter().flat_map(cells)));
    }

    pub fn print_refusals(&self) {
        let [[_, refused, merged], [_, refused_by_git, _]] = self.counts;
        assert!(refused + merged > 0, "no cases of {}", self.name);
        row([self.name.clone(), grouped(refused + merged), grouped(refused), grouped(refused_by_git)]);
    }
}
