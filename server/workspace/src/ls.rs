//! `ls`: a tree with line counts. Folders are opened, shallow and small ones first, while there is room.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};
use std::ops::Range;

use serde::Deserialize;

use crate::Workspace;
use crate::call::Output;
use crate::error::Result;
use crate::paths::Location;

/// Folders are opened within this, or a quarter of a large budget: most of a large tree is of no use to any one task.
const OPENED_BYTES: usize = 6_000;

#[derive(Debug, Default, clap::Args, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct LsRequest {
    /// [default: .]
    #[arg(value_name = "DIR")]
    #[serde(alias = "dir")]
    pub path: Option<String>,
    /// Include hidden files
    #[arg(long, short = 'a')]
    pub hidden: bool,
}

#[derive(Default)]
pub struct Listing {
    /// As far as the budget could reach.
    pub rows: Vec<Row>,
    /// How many rows there are in all.
    pub total: usize,
}

pub struct Row {
    /// From the root; a folder's ends in a slash.
    pub path: String,
    /// Where the part of it that is not its folder's starts.
    pub own: usize,
    pub depth: usize,
    pub size: Size,
}

pub enum Size {
    /// `lines` is `None` for a file that is not text.
    File {
        lines: Option<usize>,
    },
    Folder {
        files: usize,
        is_open: bool,
    },
}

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

impl Workspace {
    pub(crate) fn ls(&self, request: &LsRequest) -> Result<Listing> {
        let (start, files) = self.files(request.path.as_deref().unwrap_or("."), request.hidden)?;
        let Some(first) = files.first() else { return Ok(Listing::default()) };
        let path = if start.path.is_dir() { format!("{}/", start.name) } else { first.name.clone() };
        let whole = Entry { path: &path, own: 0, depth: 0, files: 0..files.len() };
        let top = if path == "./" { children(&files, &Entry { path: "", ..whole }, 0) } else { vec![whole] };
        let opened = open_folders(self.call.output, &files, &top);
        let mut entries = Vec::new();
        let mut pending: Vec<Entry> = top.into_iter().rev().collect();
        while let Some(entry) = pending.pop() {
            if opened.contains(entry.path) {
                pending.extend(children(&files, &entry, entry.depth + 1).into_iter().rev());
            }
            entries.push(entry);
        }
        let total = entries.len();
        // No row is shorter than this, so files past it are never read.
        entries.truncate(self.call.output.room() / 4);
        let listed = entries.iter().filter(|entry| !entry.is_folder()).map(|entry| files[entry.files.start].clone());
        let mut counts = self.line_counts(&listed.collect::<Vec<_>>())?.into_iter();
        let row = |entry: Entry| {
            let size = match entry.is_folder() {
                true => Size::Folder { files: entry.files.len(), is_open: opened.contains(entry.path) },
                false => Size::File { lines: counts.next().flatten() },
            };
            Row { path: entry.path.to_owned(), own: entry.own, depth: entry.depth, size }
        };
        Ok(Listing { rows: entries.into_iter().map(row).collect(), total })
    }
}

fn open_folders<'a>(output: Output, files: &'a [Location], top: &[Entry<'a>]) -> HashSet<&'a str> {
    let cost = |entries: &[Entry]| -> usize { entries.iter().map(|entry| entry.size(output.json)).sum() };
    let is_abridged = output.budget > 0 && !output.json;
    let room = if is_abridged { output.budget.min(OPENED_BYTES.max(output.budget / 4)) } else { output.room() };
    let mut room = room.saturating_sub(if output.json { 220 } else { 100 } + cost(top));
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

    /// About the bytes that its row takes in a reply.
    fn size(&self, json: bool) -> usize {
        let name = if json { self.path.len() } else { self.depth + self.path.len() - self.own };
        name + match (json, self.is_folder()) {
            (false, false) => 6,
            (false, true) => 13,
            (true, false) => 25,
            (true, true) => 38,
        }
    }
}
