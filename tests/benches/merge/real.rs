//! Real merge commits, from the git clones in the folder `STET_CLONES`.
//!
//! For each file that both parents changed, one parent is the live text and the other is sent as an edit of their base.
//! Then they swap. The commit is the right result.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use git2::{Commit, Delta, Oid, Repository};
use stet_core::{Edit, Text};
use stet_tests::Run;
use stet_tests::corpus::Change;
use stet_tests::report::{grouped, head, row};
use tempfile::TempDir;

use crate::trial::Case;

const MOST_BYTES: usize = 1 << 20;

/// A program, and its arguments to leave the result in the file `live`.
const RIVALS: [(&str, &[&str]); 2] = [
    ("mergiraf", &["merge", "--git", "base", "live", "ours", "-s", "base", "-x", "live", "-y", "ours", "-p"]),
    ("weave-driver", &["base", "live", "ours", "7"]),
];

/// One file of one merge commit: `change` leads from the base to the commit.
struct Merge {
    change: Change,
    parents: [String; 2],
}

/// How many results were as committed, differed only in white space or the order of lines, differed more, or were refused.
type Counts = [usize; 4];
const VERDICTS: [&str; 4] = ["as committed", "same lines", "other", "refused"];

pub fn run() {
    let Some(folder) = std::env::var_os("STET_CLONES") else {
        return eprintln!("Set STET_CLONES to a folder of git clones to merge their history.");
    };
    let mut clones: Vec<PathBuf> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    clones.sort();
    let is_installed = |(program, _): &(&str, &[&str])| Command::new(program).arg("--version").output().is_ok();
    let rivals: Vec<_> = RIVALS.into_iter().filter(is_installed).collect();
    // For git's clean merges and for its conflicts: git, stet, and each rival.
    let mut counts = [(); 2].map(|()| vec![Counts::default(); 2 + rivals.len()]);
    for merge in clones.iter().flat_map(|clone| merges(clone)) {
        for [live, ours] in [[0, 1], [1, 0]].map(|sides| sides.map(|side| merge.parents[side].as_str())) {
            let (change, base) = (&merge.change, merge.change.before.as_str());
            let case = Case { change, base, edit: &Edit::between(base, ours), live };
            let (by_git, by_stet) = (case.by_git(), case.by_stet());
            let mut results = vec![by_git.clone(), by_stet.clone().ok()];
            results.extend(rivals.iter().map(|rival| by_rival(&case, rival)));
            let verdicts: Vec<usize> = results.iter().map(|result| verdict(result.as_deref(), &change.after)).collect();
            let counts = &mut counts[usize::from(by_git.is_none())];
            counts.iter_mut().zip(&verdicts).for_each(|(counts, &verdict)| counts[verdict] += 1);
            if let Some(keep) =
                std::env::var_os("STET_KEEP").filter(|_| verdicts[1] > 0 && (by_git.is_none() || results[1] != by_git))
            {
                let kind = format!(
                    "{}-{}",
                    if by_git.is_some() { "clean" } else { "conflict" },
                    VERDICTS[verdicts[1]].replace(' ', "-")
                );
                let folder = Path::new(&keep).join(format!("{kind}-{}", counts[1][verdicts[1]]));
                fs::create_dir_all(&folder).unwrap();
                case.write(&folder);
                fs::write(folder.join("result"), by_stet.unwrap_or_else(|refusal| refusal)).unwrap();
                fs::write(folder.join("commit"), &change.after).unwrap();
            }
        }
    }
    let tools = ["git", "stet"].into_iter().chain(rivals.iter().map(|rival| rival.0.trim_end_matches("-driver")));
    for (title, counts) in
        ["Real merges that git makes cleanly", "Real merges on which git conflicts"].into_iter().zip(counts)
    {
        head(1, &[&[title][..], &VERDICTS].concat());
        for (tool, counts) in tools.clone().zip(counts) {
            row([tool.to_owned()].into_iter().chain(counts.map(grouped)));
        }
    }
}

fn verdict(result: Option<&str>, committed: &str) -> usize {
    let lines = |text: &str| {
        let mut lines: Vec<String> = text.lines().map(|line| line.split_whitespace().collect()).collect();
        lines.retain(|line| !line.is_empty());
        lines.sort_unstable();
        lines
    };
    match result {
        None => 3,
        Some(result) if result == committed => 0,
        Some(result) => 1 + usize::from(lines(result) != lines(committed)),
    }
}

fn by_rival(case: &Case, (program, args): &(&str, &[&str])) -> Option<String> {
    let scratch = TempDir::new().unwrap();
    case.write(scratch.path());
    let mut command = Command::new(program);
    command.args(*args).arg(&case.change.path).current_dir(scratch.path()).env("HOME", scratch.path());
    (Run::of(command, "").status == 0).then(|| clean(&fs::read_to_string(scratch.path().join("live")).unwrap()))
}

fn clean(text: &str) -> String {
    Text::new(text.replace("\r\n", "\n")).as_str().to_owned()
}

/// Each distinct case in the history of a clone's head.
fn merges(clone: &Path) -> Vec<Merge> {
    let repository = Repository::open(clone).unwrap();
    let mut walk = repository.revwalk().unwrap();
    walk.push_head().unwrap();
    let (mut found, mut seen) = (Vec::new(), HashSet::new());
    for commit in
        walk.map(|id| repository.find_commit(id.unwrap()).unwrap()).filter(|commit| commit.parent_count() == 2)
    {
        let parents: Vec<Commit> = commit.parents().collect();
        let Ok([base]) = repository
            .merge_bases(parents[0].id(), parents[1].id())
            .map(|bases| bases.to_vec())
            .unwrap_or_default()
            .try_into() as Result<[Oid; 1], _>
        else {
            continue;
        };
        let trees = [&repository.find_commit(base).unwrap(), &parents[0], &parents[1], &commit]
            .map(|each| each.tree().unwrap());
        let changed = repository.diff_tree_to_tree(Some(&trees[0]), Some(&trees[2]), None).unwrap();
        for path in changed
            .deltas()
            .filter(|delta| delta.status() == Delta::Modified)
            .filter_map(|delta| delta.new_file().path())
        {
            let ids = trees.each_ref().map(|tree| Some(tree.get_path(path).ok()?.id()));
            let text = |id: Option<Oid>| {
                let blob =
                    repository.find_blob(id?).ok().filter(|blob| blob.size() <= MOST_BYTES && !blob.is_binary())?;
                Some(clean(str::from_utf8(blob.content()).ok()?))
            };
            if ids[1] == ids[0] || ids[1] == ids[2] || !seen.insert(ids) {
                continue;
            }
            if let [Some(before), Some(one), Some(other), Some(after)] = ids.map(text) {
                let origin = format!("{} {:.10}", clone.file_name().unwrap().display(), commit.id());
                found.push(Merge {
                    change: Change { origin, path: path.display().to_string(), before, after },
                    parents: [one, other],
                });
            }
        }
    }
    found
}
