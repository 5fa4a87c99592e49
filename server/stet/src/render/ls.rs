//! `ls`: a tree with line counts. Folders are opened, shallow and small ones first, for as long as the budget lasts.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};
use std::ops::Range;

use serde_json::{Value, json};
use stet_core::words;
use stet_workspace::{Location, Result, Workspace};

use super::page::Page;
use super::{Output, Reply};

/// Stands for a line count while a row's cost is reckoned.
const TYPICAL_COUNT: Option<usize> = Some(1_000);

/// A file, or a folder and all the files under it.
#[derive(Debug, Clone)]
struct Entry<'a> {
    /// From the root; a folder's ends in a slash.
    path: &'a str,
    /// Where the part that its row shows starts.
    own: usize,
    depth: usize,
    files: Range<usize>,
}

pub fn ls(workspace: &Workspace, folder: &str, hidden: bool, output: Output) -> Reply {
    super::reply(workspace, output, |page| fill(page, folder, hidden))
}

fn fill(page: &mut Page, folder: &str, hidden: bool) -> Result<()> {
    let (start, files) = page.workspace.files(folder, hidden)?;
    if files.is_empty() {
        page.note("no files; ignored and hidden ones are left out");
        return Ok(());
    }
    page.reserve_for(100);
    let path = if start.path.is_dir() { format!("{}/", start.name) } else { files[0].name.clone() };
    let whole = Entry { path: &path, own: 0, depth: 0, files: 0..files.len() };
    let top = if path == "./" { children(&files, &Entry { path: "", ..whole }, 0) } else { vec![whole] };
    let opened = open_folders(page, &files, &top);
    let mut rows = Vec::new();
    let mut pending: Vec<Entry> = top.into_iter().rev().collect();
    while let Some(entry) = pending.pop() {
        let is_open = opened.contains(entry.path);
        pending.extend(is_open.then(|| children(&files, &entry, entry.depth + 1)).into_iter().flatten().rev());
        rows.push((entry, is_open));
    }
    // No row is shorter than this, so files past it are never read.
    let candidates = rows.iter().take(page.room() / 4);
    let listed: Vec<Location> = candidates
        .clone()
        .filter(|(entry, _)| !entry.is_folder())
        .map(|(entry, _)| files[entry.files.start].clone())
        .collect();
    let mut counts = page.workspace.line_counts(&listed)?.into_iter();
    let mut show = |(entry, is_open): &&(Entry, bool)| {
        let lines = if entry.is_folder() { None } else { counts.next().flatten() };
        page.entry("entries", &entry.row(*is_open, lines), || entry.json(*is_open, lines))
    };
    let left_out = rows.len() - candidates.take_while(&mut show).count();
    if left_out > 0 {
        page.close_with("leftOut", &format!("and {left_out} more; list a folder, or grep with a glob"), left_out);
    }
    Ok(())
}

fn open_folders<'a>(page: &Page, files: &'a [Location], top: &[Entry<'a>]) -> HashSet<&'a str> {
    let cost = |entries: &[Entry]| -> usize {
        entries
            .iter()
            .map(|entry| page.cost(entry.row(false, TYPICAL_COUNT).len(), || entry.json(false, TYPICAL_COUNT)))
            .sum()
    };
    let mut room = page.room().saturating_sub(cost(top));
    let (mut opened, mut waiting, mut queue) = (HashSet::new(), Vec::new(), BinaryHeap::new());
    let mut found = top.to_vec();
    loop {
        for folder in found.into_iter().filter(Entry::is_folder) {
            let inside = children(files, &folder, folder.depth + 1);
            queue.push(Reverse((folder.depth, cost(&inside), waiting.len())));
            waiting.push((folder.path, inside));
        }
        let Some(Reverse((_, price, index))) = queue.pop() else { return opened };
        // The folder that was asked for opens even if only part of it fits.
        let opens = price <= room || (top.len() == 1 && index == 0);
        found = if opens { std::mem::take(&mut waiting[index].1) } else { Vec::new() };
        if opens {
            room = room.saturating_sub(price);
            opened.insert(waiting[index].0);
        }
    }
}

/// A folder's files, and then its folders. A folder that holds only a folder shares a row with it.
fn children<'a>(files: &'a [Location], folder: &Entry, depth: usize) -> Vec<Entry<'a>> {
    let own = folder.path.len();
    let mut entries = Vec::new();
    let mut next = folder.files.start;
    while next < folder.files.end {
        let name = files[next].name.as_str();
        let (path, count) = match name[own..].find('/') {
            Some(slash) => {
                let count =
                    files[next..folder.files.end].partition_point(|file| file.name.starts_with(&name[..=own + slash]));
                let (shared, _) = stet_core::diff::shared_ends(name, &files[next + count - 1].name);
                (&name[..name[..shared].rfind('/').unwrap_or(own + slash) + 1], count)
            }
            None => (name, 1),
        };
        entries.push(Entry { path, own, depth, files: next..next + count });
        next += count;
    }
    entries.sort_by_key(Entry::is_folder);
    entries
}

impl Entry<'_> {
    fn is_folder(&self) -> bool {
        self.path.ends_with('/')
    }

    fn row(&self, is_open: bool, lines: Option<usize>) -> String {
        let size = match lines {
            _ if is_open => String::new(),
            _ if self.is_folder() => format!(" ({})", words::count(self.files.len(), "file")),
            Some(lines) => format!(" {lines}"),
            None => " (binary)".to_owned(),
        };
        format!("{}{}{size}", " ".repeat(self.depth), words::quote(&self.path[self.own..], false))
    }

    fn json(&self, is_open: bool, lines: Option<usize>) -> Value {
        if self.is_folder() {
            json!({ "path": self.path, "files": self.files.len(), "folded": !is_open })
        } else {
            json!({ "path": self.path, "lines": lines })
        }
    }
}
