//! Running a vi script on a snapshot, and the state that lasts between scripts.

use std::fs;
use std::path::PathBuf;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use stet_core::encoding::is_stand_in;
use stet_core::{Edit, Lines, Source};
use stet_vi::{Request, Run, State};

use super::{Fault, decode_script};
use crate::Workspace;
use crate::error::{Error, Result};
use crate::live::View;
use crate::store::{Subfolder, caller_key};

/// Where `:r -` gets its text, if there is such a place.
pub type Stdin<'a> = Option<&'a dyn Fn() -> Result<Vec<u8>>>;

/// What to keep of a script once its edit is committed.
pub struct ViRun {
    base: Arc<Source>,
    edit: Edit,
    state: State,
}

#[derive(Serialize, Deserialize)]
struct Stored {
    /// The snapshot that the positions are in.
    blob: String,
    state: State,
}

impl Workspace {
    pub(crate) fn run_vi(
        &self,
        view: &View,
        script: &str,
        numbers_allowed: bool,
        stdin: Stdin,
    ) -> Result<(Run, ViRun), Box<Fault>> {
        let read = |name: &str| self.text_to_read(name, stdin).map_err(|why| why.to_string());
        let request =
            Request { source: view.source(), state: self.vi_state(view), script, numbers_allowed, read: &read };
        let mut run = stet_vi::run(request).map_err(|failure| {
            let lines = failure.lines.iter().filter_map(|&number| view.text().around(Lines::one(number), 0));
            let message = format!("vi line {}: {}", failure.script_line, failure.message);
            Box::new(Fault { show: Some((view.clone(), lines.collect())), ..Fault::in_view(0, view, message.into()) })
        })?;
        let lasting =
            ViRun { base: view.source().clone(), edit: run.edit.clone(), state: std::mem::take(&mut run.state) };
        Ok((run, lasting))
    }

    /// Gives the cursor. If the state cannot be stored it is dropped, so that no later script trusts an old cursor.
    pub(crate) fn keep_vi_state(&self, run: &ViRun, after: &View, blob: &str) -> Option<(usize, usize)> {
        let mut state = run.state.clone();
        if run.edit.apply(run.base.text().as_str()) != after.text().as_str() {
            state.follow(&run.base.edited(&run.edit), after.source());
        }
        let cursor = state.cursor();
        let file = self.vi_file(after);
        let json = serde_json::to_vec(&Stored { blob: blob.to_owned(), state }).ok();
        if json.is_none_or(|json| self.store.put(&file, &json).is_err()) {
            let _ = fs::remove_file(file);
        }
        let _ = fs::remove_file(self.unowned_vi_file(after));
        cursor
    }

    fn vi_state(&self, view: &View) -> State {
        let json =
            self.store.read_latest(&self.vi_file(view)).or_else(|| self.store.read_latest(&self.unowned_vi_file(view)));
        let stored = json.and_then(|json| serde_json::from_slice(&json).ok());
        let Some(Stored { blob, mut state }) = stored else { return State::default() };
        if !view.document.blob().starts_with(&blob) {
            match self.stored(&view.location, &blob) {
                Ok((then, _)) => state.follow(then.source(), view.source()),
                Err(_) => state.lose_positions(),
            }
        }
        state
    }

    fn vi_file(&self, view: &View) -> PathBuf {
        self.store.file(Subfolder::Vi, &view.location.path, &format!("-{}", caller_key(&self.call.caller)))
    }

    /// Format 1 did not say whose a state was, so it goes to the first caller that uses it.
    fn unowned_vi_file(&self, view: &View) -> PathBuf {
        self.store.file(Subfolder::Vi, &view.location.path, "")
    }

    fn text_to_read(&self, name: &str, stdin: Stdin) -> Result<String> {
        if name == "-" {
            let no_stdin = || Error::refused("`:r -` needs the script in -c, so that standard input is free");
            return Ok(stet_core::endings::Endings::split(&decode_script(&stdin.ok_or_else(no_stdin)?()?)?)
                .0
                .as_str()
                .to_owned());
        }
        let view = self.view(name)?;
        if view.document.encoding().has_stand_ins() && view.text().as_str().contains(is_stand_in) {
            return Err(Error::about(name, "it is not UTF-8; name its encoding with --encoding"));
        }
        Ok(view.text().as_str().to_owned())
    }
}
