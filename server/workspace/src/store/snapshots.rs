//! Snapshots: one file for each path and short blob id.
//!
//! A file holds a line `BLOB LENGTH file|buffer`, the bytes, and then a line for each run of lines that was shown.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use stet_core::document::Reading;
use stet_core::{Document, Lines};

use super::{Store, Subfolder, draft_of, private};
use crate::error::{Context, Error, Result};

pub const SHORT_DIGITS: usize = 7;
const LONGEST_HEADER: u64 = 100;

pub(crate) struct Snapshot {
    blob: String,
    pub bytes: Vec<u8>,
    /// An editor's text is UTF-8 whatever the file's encoding is.
    pub from_buffer: bool,
    pub seen: Vec<Lines>,
}

impl Snapshot {
    /// `None` if it is damaged.
    fn reading(&self) -> Option<Reading> {
        Reading::of_blob(&self.blob, &self.bytes)
    }
}

impl Store {
    fn snapshot_file(&self, path: &Path, short: &str) -> PathBuf {
        self.file(Subfolder::Snapshots, path, &format!("-{short}"))
    }

    /// The snapshot whose id starts with `blob`, unless it is missing or damaged.
    pub(crate) fn snapshot(&self, path: &Path, blob: &str) -> Option<(Snapshot, Reading)> {
        (SHORT_DIGITS..=blob.len()).rev().find_map(|digits| {
            let snapshot = load(&self.snapshot_file(path, &blob[..digits])).ok()?;
            let reading = snapshot.reading().filter(|_| snapshot.blob.starts_with(blob))?;
            Some((snapshot, reading))
        })
    }

    /// Gives the short id. The first text to need an id keeps it; one that collides gets more digits.
    pub(crate) fn keep(&self, path: &Path, document: &Document, from_buffer: bool) -> Result<String> {
        let (blob, bytes) = (document.blob(), document.bytes());
        let header = format!("{blob} {} {}\n", bytes.len(), if from_buffer { "buffer" } else { "file" });
        let mut digits = SHORT_DIGITS;
        while digits <= blob.len() {
            let file = self.snapshot_file(path, &blob[..digits]);
            let draft = || draft_of(&file, &[header.as_bytes(), bytes]).cannot("write", &file);
            match load(&file) {
                Ok(stored) if stored.blob == blob && stored.bytes == bytes => return Ok(blob[..digits].to_owned()),
                Ok(stored) if stored.reading().is_some() && stored.blob.starts_with(&blob[..digits]) => {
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

    pub(crate) fn mark_seen(&self, path: &Path, short: &str, lines: Vec<Lines>) -> io::Result<()> {
        if lines.is_empty() {
            return Ok(());
        }
        let mut reader = BufReader::new(private().read(true).append(true).open(self.snapshot_file(path, short))?);
        let (_, length, _) = read_header(&mut reader)?;
        reader.seek(io::SeekFrom::Current(length as i64))?;
        let seen = read_seen(&mut reader)?;
        let new = Lines::union(lines).into_iter().filter(|run| !run.is_within(&seen));
        // The semicolon shows that an entry was written whole.
        let entries: String = new.map(|run| format!("\n{}-{};", run.first, run.last)).collect();
        reader.get_mut().write_all(entries.as_bytes())
    }
}

fn load(path: &Path) -> io::Result<Snapshot> {
    // Windows sets a file's times only through a handle that may write.
    let mut reader = BufReader::new(File::options().read(true).write(cfg!(windows)).open(path)?);
    let (blob, length, from_buffer) = read_header(&mut reader)?;
    let mut bytes = vec![0; length];
    reader.read_exact(&mut bytes)?;
    let seen = read_seen(&mut reader)?;
    // Snapshots expire by when they were last used.
    let _ = reader.get_ref().set_times(fs::FileTimes::new().set_modified(SystemTime::now()));
    Ok(Snapshot { blob, bytes, from_buffer, seen })
}

fn read_header(reader: &mut BufReader<File>) -> io::Result<(String, usize, bool)> {
    let mut header = String::new();
    reader.take(LONGEST_HEADER).read_line(&mut header)?;
    let size = reader.get_ref().metadata()?.len();
    let [blob, length, origin] = header.split_whitespace().collect::<Vec<_>>()[..] else {
        return Err(io::ErrorKind::InvalidData.into());
    };
    let length =
        length.parse::<usize>().ok().filter(|&length| length as u64 <= size).ok_or(io::ErrorKind::InvalidData)?;
    Ok((blob.to_owned(), length, origin == "buffer"))
}

fn read_seen(reader: &mut impl Read) -> io::Result<Vec<Lines>> {
    let mut entries = Vec::new();
    reader.read_to_end(&mut entries)?;
    let run = |entry: &str| {
        let (first, last) = entry.strip_suffix(';')?.split_once('-')?;
        Some(Lines { first: first.parse().ok()?, last: last.parse().ok()? })
            .filter(|run| 0 < run.first && run.first <= run.last)
    };
    Ok(Lines::union(String::from_utf8_lossy(&entries).lines().filter_map(run)))
}
