//! After a commit: which lines its caller now knows, and telling the editors. None of this can fail the edit.

use stet_core::{Lines, diff};

use super::{Change, Intent};
use crate::Workspace;
use crate::diff::still_seen;
use crate::editors::Edited;
use crate::history::Record;
use crate::live::{Open, View};

impl Workspace {
    pub(crate) fn follow_up(&self, change: &mut Change, intent: &Intent, saved: bool) {
        change.on_disk = change.buffer().is_none_or(|buffer| match &change.after {
            Some(after) if buffer.unsaved => self.is_saved(after),
            _ => saved || !change.is_something(),
        });
        let (Some(after), Some(blob)) = (&change.after, &change.blob) else { return };
        self.recent.remember(&after.location.path, &after.document);
        // The caller knows the lines that it rewrote in place, but not those that others did.
        let mut renumbering = change.hunks.clone();
        renumbering.retain(|hunk| hunk.before.len() != hunk.after.len());
        let seen = intent.parts.iter().filter(|part| !part.seen.is_empty()).flat_map(|part| {
            let since = change.merged.then(|| diff::line_hunks(part.base.text().as_str(), after.text().as_str()));
            still_seen(&part.seen, &part.base, after, since.as_ref().unwrap_or(&renumbering))
        });
        let mut seen: Vec<Lines> = seen.collect();
        // The script did not name the live text, but its sender may know that too.
        let unnamed =
            change.before.as_ref().filter(|_| change.merged || intent.parts.iter().all(|part| part.seen.is_empty()));
        if let Some(before) = unnamed {
            let known = self.store.seen(&before.location.path, before.document.blob(), &self.call.caller);
            seen.extend(still_seen(&known, before, after, &renumbering));
        }
        self.mark_seen(after, blob, seen);
        if let Some(run) = &intent.vi {
            change.cursor = self.keep_vi_state(run, after, blob);
        }
    }

    pub(crate) fn announce(&self, record: Record, changes: &[Change]) {
        let unsaved = changes.iter().filter(|change| !change.on_disk).filter_map(|change| change.buffer());
        let unsaved = unsaved.map(|buffer| buffer.path.clone()).collect();
        let author = match self.call.caller.id.split(':').next() {
            None | Some("") => "a shell",
            Some(name) => name,
        };
        self.editors.announce(&Edited { root: self.root().to_owned(), record, author: author.to_owned(), unsaved });
    }

    /// An editor may be set to save a buffer that has the person's changes too.
    fn is_saved(&self, after: &View) -> bool {
        let on_disk = self.live(&after.location, &Open::default(), Some(&after.document));
        on_disk.is_ok_and(|on_disk| on_disk.text() == after.text())
    }
}
