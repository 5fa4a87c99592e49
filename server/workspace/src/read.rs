//! Reading: what `PATH:PLACES` asks for, snapshots by blob, and where a place is now.

use std::ops::Range;

use stet_core::place::Place;
use stet_core::script::Version;
use stet_core::{Lines, merge, words};

use crate::Workspace;
use crate::error::{Error, Result};
use crate::live::View;
use crate::paths::Location;

/// One argument of `read`, `outline` or `grep`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Wanted {
    pub path: String,
    /// As they were typed, with commas between them.
    pub places: Option<String>,
}

impl Workspace {
    /// Splits `PATH[:PLACES]`. Either may hold a colon, so the files that exist decide.
    pub fn wanted(&self, argument: &str) -> Wanted {
        let exists = |path: &str| self.root.base_for(path).join(path).exists();
        let split = |path: &str, rest: &str| Wanted {
            path: path.to_owned(),
            places: rest.strip_prefix(':').filter(|places| !places.is_empty()).map(str::to_owned),
        };
        if exists(argument) {
            return split(argument, "");
        }
        if let Some((path, rest)) = words::quoted(argument).filter(|(_, rest)| rest.is_empty() || rest.starts_with(':'))
        {
            return split(&path, rest);
        }
        let mut colons = argument.match_indices(':').map(|(at, _)| at);
        let at = colons
            .clone()
            .rev()
            .find(|&at| at > 0 && exists(&argument[..at]))
            // On Windows a colon after one letter is a drive's.
            .or(colons.find(|&at| !cfg!(windows) || at != 1))
            .unwrap_or(argument.len());
        split(&argument[..at], &argument[at..])
    }

    pub fn locate(&self, path: &str) -> Result<Location> {
        self.root.locate(path)
    }

    /// A stored snapshot, and the lines of it that were shown.
    pub fn snapshot(&self, path: &str, blob: &str) -> Result<(View, Vec<Lines>)> {
        let Version::Blob(blob) = Version::parse(Some(blob)).map_err(Error::Refused)? else {
            return Ok((self.view(path)?, Vec::new()));
        };
        // A header's path starts at the root, wherever it is used.
        let from_root =
            self.root.locate_from(self.root.path(), path).and_then(|location| self.stored(&location, &blob));
        from_root.or_else(|_| self.stored(&self.root.locate(path)?, &blob))
    }

    pub(crate) fn stored(&self, location: &Location, blob: &str) -> Result<(View, Vec<Lines>)> {
        let unknown = || {
            Error::about(
                &location.name,
                format!("blob {blob} is unknown for this file, or has expired; read the file again"),
            )
        };
        let snapshot = self.store.snapshot(&location.path, blob).ok_or_else(unknown)?;
        let named = self.encoding.filter(|_| !snapshot.from_buffer);
        let document = self.document(location, snapshot.bytes, named, None)?;
        Ok((View { location: location.clone(), document, buffer: None }, snapshot.seen))
    }

    /// Stores a text that is about to be shown, and gives its short blob id.
    pub fn keep(&self, view: &View) -> Result<String> {
        self.store.keep(&view.location.path, &view.document, view.is_unsaved())
    }

    /// Records that these lines were shown under a blob. If that fails, the guard only shows them once more.
    pub fn mark_seen(&self, view: &View, blob: &str, lines: Vec<Lines>) {
        let _ = self.store.mark_seen(&view.location.path, blob, lines);
    }

    /// Where a place of a snapshot, or of the live text, is in the live text.
    pub fn resolve(&self, path: &str, blob: Option<&str>, place: &str) -> Result<(View, Range<usize>)> {
        let live = self.view(path)?;
        let base =
            blob.map(|blob| self.snapshot(path, blob)).transpose()?.map_or_else(|| live.clone(), |(view, _)| view);
        let about = |why: &dyn std::fmt::Display| Error::about(&live.location.name, why);
        let target =
            place.parse::<Place>().map_err(|why| about(&why))?.resolve(base.source()).map_err(|why| about(&why))?;
        let gone = || about(&format!("`{place}` is gone, or could now be in several places; read the file again"));
        let range = merge::locate(base.source(), target.range, live.source()).ok_or_else(gone)?;
        Ok((live, range))
    }
}
