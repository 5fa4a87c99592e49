//! `@selection`: where the person is in an editor.

use stet_core::words;

use crate::Workspace;
use crate::editors::Selection;
use crate::error::{Error, ErrorKind, Result};
use crate::live::View;

const LINES_ROUND_A_CURSOR: usize = 10;

impl Workspace {
    /// The person's place as a file and its lines, and a note that says what they have there.
    pub(super) fn selected(&self) -> Result<(View, Option<String>, String)> {
        let selections = self.editors.selections(self.root()).map_err(Error::editor)?;
        let own = selections.into_iter().filter(|each| each.path.starts_with(self.root()));
        let Selection { path, lines, text, .. } = own.max_by_key(|each| each.time).ok_or_else(|| {
            Error::new(ErrorKind::NotFound, "the user is not in a file of this project, in an editor that has stet")
        })?;
        let view = self.view(&path.to_string_lossy())?;
        let (places, note) = if view.document.notebook().is_some() {
            (None, "the user is in this notebook's JSON".to_owned())
        } else if text.is_empty() && lines.count() == 1 {
            (view.text().around(lines, LINES_ROUND_A_CURSOR), format!("the user's cursor is on line {lines}"))
        } else if lines.count() == 1 {
            (Some(lines), format!("the user has selected `{}`", words::glimpse(text.trim(), 80)))
        } else {
            (Some(lines), "the user has selected these lines".to_owned())
        };
        Ok((view, places.map(|lines| lines.to_string()), note))
    }
}
