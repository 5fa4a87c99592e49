//! Snapshots: one file for each path and short blob id.
//!
//! A file holds a line `BLOB LENGTH file|buffer`, the bytes, the path as JSON, and then a line for each run of lines
//! that was shown: `FIRST-LAST;` if to a person, and `FIRST-LAST AGENT;` if to an agent.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use stet_core::document::Reading;
use stet_core::{Document, Lines};

use super::{Store, Subfolder, append, caller_key, draft_of, private};
use crate::caller::Caller;
use crate::error::{Context, Error, Result};
use crate::live::goes_on_with;

pub const SHORT_DIGITS: usize = 7;
const LONGEST_HEADER: u64 = 100;
/// How many of the versions of a file that a caller was shown are remembered, at the least.
const KNOWN_VERSIONS: usize = 64;

pub(crate) struct Snapshot {
    pub blob: String,
    pub bytes: Vec<u8>,
    /// An editor's text is UTF-8 whatever the file's encoding is.
    pub from_buffer: bool,
    /// The lines that follow the bytes.
    trailer: String,
}

impl Snapshot {
    /// `None` if it is damaged.
    fn reading(&self) -> Option<Reading> {
        Reading::of_blob(&self.blob, &self.bytes)
    }

    pub fn seen_by(&self, caller: &Caller) -> Vec<Lines> {
        seen_in(&self.trailer, caller)
    }
}

impl Store {
    fn snapshot_file(&self, path: &Path, short: &str) -> PathBuf {
        self.file(Subfolder::Snapshots, path, &format!("-{short}"))
    }

    /// The snapshot whose id starts with `blob`, unless it is missing or damaged.
    pub(crate) fn snapshot(&self, path: &Path, blob: &str) -> Option<(Snapshot, Reading)> {
        (SHORT_DIGITS..=blob.len()).rev().find_map(|digits| {
            let file = self.snapshot_file(path, &blob[..digits]);
            let mut copies = self.everywhere(&file).filter_map(|file| load(&file).ok());
            let (mut snapshot, reading) = copies.find_map(|copy| {
                let reading = copy.reading().filter(|_| copy.blob.starts_with(blob))?;
                Some((copy, reading))
            })?;
            // Its lines may have been shown on both sides of a sandbox.
            for copy in copies.filter(|copy| copy.blob == snapshot.blob) {
                snapshot.trailer.extend(["\n", &copy.trailer]);
            }
            Some((snapshot, reading))
        })
    }

    /// Gives the short id. The first text to need an id keeps it; one that collides gets more digits.
    pub(crate) fn keep(&self, path: &Path, document: &Document, from_buffer: bool) -> Result<String> {
        self.check_writable()?;
        let (blob, bytes) = (document.blob(), document.bytes());
        let header = format!("{blob} {} {}\n", bytes.len(), if from_buffer { "buffer" } else { "file" });
        let owner = serde_json::to_string(path).map(|path| format!("\n{path}")).unwrap_or_default();
        let mut digits = SHORT_DIGITS;
        while digits <= blob.len() {
            let file = self.snapshot_file(path, &blob[..digits]);
            let draft = || draft_of(&file, &[header.as_bytes(), bytes, owner.as_bytes()]).cannot("write", &file);
            let is_rival = |stored: &Snapshot| {
                stored.blob != blob && stored.blob.starts_with(&blob[..digits]) && stored.reading().is_some()
            };
            match holds(&file, blob, bytes) {
                Ok(true) => return Ok(blob[..digits].to_owned()),
                own if self
                    .everywhere(&file)
                    .skip(usize::from(own.is_err()))
                    .any(|copy| load(&copy).is_ok_and(|copy| is_rival(&copy))) =>
                {
                    digits += 1;
                    continue;
                }
                Err(error) if error.kind() == io::ErrorKind::NotFound => match draft()?.persist_noclobber(&file) {
                    Err(raced) if raced.error.kind() == io::ErrorKind::AlreadyExists && file.is_file() => continue,
                    written => written.map(drop).cannot("write", &file)?,
                },
                _damaged => draft()?.persist(&file).map(drop).cannot("write", &file)?,
            }
            self.count_written(bytes.len());
            return Ok(blob[..digits].to_owned());
        }
        Err(Error::system(format!("two different texts have the blob id {blob}")))
    }

    /// The lines that `caller` was shown of the text with this full id, without loading it.
    pub(crate) fn seen(&self, path: &Path, blob: &str, caller: &Caller) -> Vec<Lines> {
        let under = |digits: usize| {
            let file = self.snapshot_file(path, &blob[..digits]);
            Vec::from_iter(self.everywhere(&file).filter_map(|file| without_bytes(&File::open(file).ok()?).ok()))
        };
        // An id is longer only where the shorter one is another text's.
        let copies = (SHORT_DIGITS..=blob.len()).map(under).take_while(|copies| !copies.is_empty()).flatten();
        Lines::union(copies.filter(|(id, _)| id == blob).flat_map(|(_, trailer)| seen_in(&trailer, caller)))
    }

    pub(crate) fn mark_seen(&self, path: &Path, short: &str, caller: &Caller, lines: Vec<Lines>) -> io::Result<()> {
        if lines.is_empty() {
            return Ok(());
        }
        let mut file = private().read(true).append(true).open(self.snapshot_file(path, short))?;
        let seen = seen_in(&without_bytes(&file)?.1, caller);
        let agent = if caller.is_agent { format!(" {}", caller_key(caller)) } else { String::new() };
        let new = Lines::union(lines).into_iter().filter(|run| !run.is_within(&seen));
        // The semicolon shows that an entry was written whole.
        let entries: String = new.map(|run| format!("\n{}-{}{agent};", run.first, run.last)).collect();
        file.write_all(entries.as_bytes())
    }

    fn known_file(&self, path: &Path, caller: &Caller) -> PathBuf {
        self.file(Subfolder::Known, path, &format!("-{}", caller_key(caller)))
    }

    /// The short ids under which `caller` was shown a file, newest first.
    pub(crate) fn known(&self, path: &Path, caller: &Caller) -> Vec<String> {
        let file = self.known_file(path, caller);
        let lists: Vec<_> = self.everywhere(&file).filter_map(|file| fs::read_to_string(file).ok()).collect();
        let ids = lists.iter().flat_map(|list| list.lines().rev()).filter_map(|line| line.strip_suffix(';'));
        let mut listed = HashSet::new();
        ids.filter(|id| id.bytes().all(|byte| byte.is_ascii_hexdigit()) && listed.insert(*id))
            .map(str::to_owned)
            .collect()
    }

    pub(crate) fn mark_known(&self, path: &Path, short: &str, caller: &Caller) -> io::Result<()> {
        let (file, entry) = (self.known_file(path, caller), |id: &str| format!("\n{id};"));
        if append(&file, entry(short).as_bytes())?.metadata()?.len() > 64 * KNOWN_VERSIONS as u64 {
            let newest = self.known(path, caller);
            fs::write(file, newest.iter().take(KNOWN_VERSIONS).rev().map(|id| entry(id)).collect::<String>())?;
        }
        Ok(())
    }
}

/// The file that a snapshot is a copy of, if it says.
pub(crate) fn owner_of(snapshot: &Path) -> Option<PathBuf> {
    serde_json::from_str(without_bytes(&File::open(snapshot).ok()?).ok()?.1.lines().nth(1)?).ok()
}

/// A snapshot's full id, and the lines that follow its bytes.
fn without_bytes(file: &File) -> io::Result<(String, String)> {
    let mut reader = BufReader::new(file);
    let (blob, length, _) = read_header(&mut reader)?;
    reader.seek_relative(length.into())?;
    let mut trailer = Vec::new();
    // `read_to_end` would first ask for the file's size and position.
    while reader.read_until(b'\n', &mut trailer)? > 0 {}
    Ok((blob, String::from_utf8_lossy(&trailer).into_owned()))
}

fn load(path: &Path) -> io::Result<Snapshot> {
    let mut file = open_for_use(path)?;
    let mut bytes = vec![0; file.metadata()?.len() as usize];
    file.read_exact(&mut bytes)?;
    let mut rest = &bytes[..];
    let (blob, length, from_buffer) = read_header(&mut rest)?;
    let trailer = String::from_utf8_lossy(rest.get(length as usize..).ok_or(io::ErrorKind::InvalidData)?).into_owned();
    bytes.drain(..bytes.len() - rest.len());
    bytes.truncate(length as usize);
    Ok(Snapshot { blob, bytes, from_buffer, trailer })
}

fn holds(path: &Path, blob: &str, bytes: &[u8]) -> io::Result<bool> {
    let mut reader = BufReader::new(open_for_use(path)?);
    let (stored, length, _) = read_header(&mut reader)?;
    Ok(stored == blob && length as usize == bytes.len() && goes_on_with(&mut reader, bytes)?)
}

/// Snapshots expire by when they were last used.
fn open_for_use(path: &Path) -> io::Result<File> {
    // Windows sets a file's times only through a handle that may write.
    let file = File::options().read(true).write(cfg!(windows)).open(path)?;
    let _ = file.set_times(fs::FileTimes::new().set_modified(SystemTime::now()));
    Ok(file)
}

fn read_header(reader: &mut impl BufRead) -> io::Result<(String, u32, bool)> {
    let mut header = String::new();
    reader.take(LONGEST_HEADER).read_line(&mut header)?;
    let [blob, length, origin] = header.split_whitespace().collect::<Vec<_>>()[..] else {
        return Err(io::ErrorKind::InvalidData.into());
    };
    Ok((blob.to_owned(), length.parse().map_err(|_| io::ErrorKind::InvalidData)?, origin == "buffer"))
}

/// What a person was shown counts for every caller, since people paste lines to their agents.
fn seen_in(trailer: &str, caller: &Caller) -> Vec<Lines> {
    let own = format!(" {}", caller_key(caller));
    let run = |entry: &str| {
        let entry = entry.strip_suffix(';')?;
        let (first, last) = entry.strip_suffix(&own).unwrap_or(entry).split_once('-')?;
        Some(Lines { first: first.parse().ok()?, last: last.parse().ok()? })
            .filter(|run| 0 < run.first && run.first <= run.last)
    };
    Lines::union(trailer.lines().filter_map(run))
}
