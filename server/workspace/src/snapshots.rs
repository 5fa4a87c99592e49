//! Snapshots by blob, and which of their lines were shown.

use stet_core::Lines;
use stet_core::script::Version;

use crate::Workspace;
use crate::call::Call;
use crate::error::{Error, ErrorKind, Result};
use crate::live::View;
use crate::parallel::each_mut;
use crate::paths::Location;

/// A text whose header a reply has, and the lines of it that the reply shows.
#[derive(Debug, Clone)]
pub struct Shown {
    pub view: View,
    /// The short id in that header.
    pub blob: String,
    /// Whether the store has given it that id already.
    pub is_stored: bool,
    pub lines: Vec<Lines>,
}

impl Workspace {
    /// Stores what a reply shows, before it is sent. Gives `false` if another text had one of its ids: then `shown` has
    /// the longer id, and the reply must be made again.
    pub fn record_shown(&self, call: &Call, shown: &mut [Shown]) -> Result<bool> {
        if self.store.check_writable().is_err() {
            if !shown.is_empty() {
                call.control.notify("nothing can be written here, so these blobs are not kept for an edit".to_owned());
            }
            return Ok(true);
        }
        let this = self.during(call);
        let held = each_mut(shown, |_, each| {
            let blob = if each.is_stored { each.blob.clone() } else { this.keep(&each.view)? };
            each.is_stored = true;
            Ok(std::mem::replace(&mut each.blob, blob) == each.blob)
        });
        let ids_hold = !held.into_iter().collect::<Result<Vec<_>>>()?.contains(&false);
        each_mut(if ids_hold { shown } else { &mut [] }, |_, each| {
            this.mark_seen(&each.view, &each.blob, each.lines.clone());
            let _ = this.store.mark_known(&each.view.location.path, &each.blob, &call.caller);
        });
        this.store.expire();
        Ok(ids_hold)
    }

    /// A stored snapshot, and the lines of it that the caller was shown.
    pub(crate) fn snapshot(&self, path: &str, blob: &str) -> Result<(View, Vec<Lines>)> {
        let Version::Blob(blob) = Version::parse(Some(blob)).map_err(Error::refused)? else {
            return Ok((self.view(path)?, Vec::new()));
        };
        // A header's path starts at the root, wherever it is used.
        let from_root =
            self.root.locate_from(self.root.path(), path).and_then(|location| self.stored(&location, &blob));
        from_root.or_else(|_| self.stored(&self.root.locate(path)?, &blob))
    }

    pub(crate) fn stored(&self, location: &Location, blob: &str) -> Result<(View, Vec<Lines>)> {
        let unknown = || {
            Error::about(&location.name, format!("blob {blob} is unknown for this file, or has expired"))
                .with_kind(ErrorKind::Expired)
                .with_hint("read the file again")
        };
        let (snapshot, reading) = self.store.snapshot(&location.path, blob).ok_or_else(unknown)?;
        let seen = snapshot.seen_by(&self.call.caller);
        let named = self.encoding.filter(|_| !snapshot.from_buffer);
        let document = self.document(location, reading, snapshot.bytes, named, None)?;
        document.set_blob(reading, snapshot.blob);
        Ok((View { location: location.clone(), document, buffer: None }, seen))
    }

    /// The short ids under which this caller was shown a file, newest first. Some may have expired.
    pub fn known_versions(&self, location: &Location) -> Vec<String> {
        self.store.known(&location.path, &self.call.caller)
    }

    /// Stores a text that is about to be shown, and gives its short blob id.
    pub(crate) fn keep(&self, view: &View) -> Result<String> {
        self.store.keep(&view.location.path, &view.document, view.is_unsaved())
    }

    /// Records that these lines were shown under a blob. If that fails, the guard only shows them once more.
    pub(crate) fn mark_seen(&self, view: &View, blob: &str, lines: Vec<Lines>) {
        let _ = self.store.mark_seen(&view.location.path, blob, &self.call.caller, lines);
    }
}
