//! Real files and changes from a folder of git clones, for languages that the package registries have little of.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use stet_core::detect_language;

use super::Change;

/// Files, and changes, of each language in each clone, so that no project outweighs the rest. `STET_SAMPLE` overrides it.
const MOST: usize = 100;
const MOST_COMMITS: &str = "-400";
const MOST_BYTES: usize = 64 << 10;

#[derive(Default)]
pub struct Sample {
    /// Paths and texts, as of each clone's last commit.
    pub files: Vec<(String, String)>,
    pub changes: Vec<Change>,
}

/// By language, from the clones in the folder that `STET_CLONES` names. `STET_LANGUAGES` may list those that are wanted.
pub fn samples() -> Option<BTreeMap<String, Sample>> {
    let folder = std::fs::read_dir(std::env::var_os("STET_CLONES")?).unwrap();
    let mut clones: Vec<PathBuf> = folder.map(|entry| entry.unwrap().path()).collect();
    clones.sort();
    let most = std::env::var("STET_SAMPLE").map_or(MOST, |most| most.parse().unwrap());
    let wanted = std::env::var("STET_LANGUAGES").ok();
    let language = |path: &str| {
        let name = detect_language(path.as_ref(), "")?.name;
        wanted.as_ref().is_none_or(|wanted| wanted.split(',').any(|each| each == name)).then_some(name)
    };
    let mut samples = BTreeMap::<String, Sample>::new();
    for clone in clones {
        let mut blob = blobs(&clone);
        for (name, rows) in spread(&git(&clone, &["ls-tree", "-r", "HEAD"]), language, most) {
            let files = rows.iter().filter_map(|(fields, path)| Some((path.to_string(), blob(fields[2])?)));
            samples.entry(name.to_owned()).or_default().files.extend(files);
        }
        let log = ["log", MOST_COMMITS, "--format=", "--raw", "--no-abbrev", "--no-renames", "--diff-filter=M"];
        for (name, rows) in spread(&git(&clone, &log), language, most) {
            let changes = rows.iter().filter_map(|(fields, path)| {
                Some(Change {
                    origin: format!("{} at blob {:.8}", clone.file_name()?.display(), fields[3]),
                    path: path.to_string(),
                    before: blob(fields[2])?,
                    after: blob(fields[3])?,
                })
            });
            samples.entry(name.to_owned()).or_default().changes.extend(changes);
        }
    }
    Some(samples)
}

/// A line of git's listing: its fields, and its path.
type Row<'a> = (Vec<&'a str>, &'a str);

/// Up to `most` rows for each language, evenly spaced.
fn spread(
    listing: &str,
    language: impl Fn(&str) -> Option<&'static str>,
    most: usize,
) -> BTreeMap<&'static str, Vec<Row<'_>>> {
    let mut rows = BTreeMap::<_, Vec<Row>>::new();
    // A symlink's text is a path.
    for (fields, path) in
        listing.lines().filter(|line| !line.contains("120000 ")).filter_map(|line| line.split_once('\t'))
    {
        if let Some(name) = language(path) {
            rows.entry(name).or_default().push((fields.split(' ').collect(), path));
        }
    }
    rows.values_mut().for_each(|all| *all = all.iter().step_by(all.len().div_ceil(most)).cloned().collect());
    rows
}

fn git(clone: &Path, arguments: &[&str]) -> String {
    String::from_utf8_lossy(&Command::new("git").arg("-C").arg(clone).args(arguments).output().unwrap().stdout)
        .into_owned()
}

/// Reads blobs by id, through one process. It gives `None` for one that is missing, large or not UTF-8.
fn blobs(clone: &Path) -> impl FnMut(&str) -> Option<String> + use<> {
    let mut git = Command::new("git");
    git.arg("-C").arg(clone).args(["cat-file", "--batch"]).stdin(Stdio::piped()).stdout(Stdio::piped());
    #[expect(clippy::zombie_processes, reason = "it ends when its input is dropped")]
    let mut git = git.spawn().unwrap();
    let (mut input, mut output) = (git.stdin.take().unwrap(), BufReader::new(git.stdout.take().unwrap()));
    move |id| {
        writeln!(input, "{id}").unwrap();
        let mut header = String::new();
        output.read_line(&mut header).unwrap();
        let mut bytes = vec![0; header.split_whitespace().nth(2)?.parse::<usize>().unwrap() + 1];
        output.read_exact(&mut bytes).unwrap();
        bytes.pop();
        String::from_utf8(bytes).ok().filter(|text| text.len() <= MOST_BYTES)
    }
}
