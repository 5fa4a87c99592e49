//! The marked block in a rules file or a plugin.
//!
//! Several agents read `AGENTS.md`, so the first marker names the agents that want the block, and the last one to
//! leave takes it out.

use std::collections::BTreeSet;
use std::ops::Range;

use super::lines;

pub struct Block {
    /// What opens and closes a comment in this kind of file.
    pub comment: (&'static str, &'static str),
    pub body: String,
    pub owner: &'static str,
    /// Its owner reads no further into the file, so a block that would end later goes at the top.
    pub within: usize,
}

struct Found<'a> {
    range: Range<usize>,
    owners: BTreeSet<&'a str>,
}

impl Block {
    pub fn is_in(&self, text: &str) -> Result<bool, String> {
        Ok(self.find(text)?.is_some_and(|found| found.owners.contains(self.owner)))
    }

    pub fn add(&self, text: &str) -> Result<String, String> {
        let found = self.find(text)?;
        let owners = found.iter().flat_map(|found| found.owners.iter().copied());
        let block = self.marked(owners.chain([self.owner]).collect());
        let added =
            found.map_or_else(|| lines::append(text, &block), |found| lines::replace(text, found.range, &block));
        Ok(match self.find(&added)? {
            Some(Found { range, .. }) if range.end > self.within => lines::prepend(&lines::cut(&added, range), &block),
            _ => added,
        })
    }

    pub fn remove(&self, text: &str) -> Result<String, String> {
        let Some(Found { range, mut owners }) = self.find(text)? else { return Ok(text.to_owned()) };
        Ok(match owners.remove(self.owner) {
            false => text.to_owned(),
            true if owners.is_empty() => lines::cut(text, range),
            true => lines::replace(text, range, &self.marked(owners)),
        })
    }

    fn marked(&self, owners: BTreeSet<&str>) -> String {
        let (open, close) = self.comment;
        let owners = Vec::from_iter(owners).join(" ");
        format!("{open} stet:begin {owners} {close}\n{}\n{open} stet:end {close}", self.body.trim_end())
    }

    fn find<'a>(&self, text: &'a str) -> Result<Option<Found<'a>>, String> {
        let (open, close) = self.comment;
        let mut markers = Vec::new();
        let mut start = 0;
        for line in text.split_inclusive('\n') {
            let inside = line.trim_end().strip_prefix(open).and_then(|rest| rest.strip_suffix(close));
            let mut words = inside.unwrap_or_default().split_whitespace();
            if let Some(marker @ ("stet:begin" | "stet:end")) = words.next() {
                markers.push((marker, start..start + line.trim_end().len(), words));
            }
            start += line.len();
        }
        match markers.as_slice() {
            [] => Ok(None),
            [("stet:begin", first, owners), ("stet:end", last, _)] => {
                Ok(Some(Found { range: first.start..last.end, owners: owners.clone().collect() }))
            }
            _ => Err("its stet:begin and stet:end markers are not one pair".to_owned()),
        }
    }
}
