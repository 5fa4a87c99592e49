//! Running a vi script on a file, and the state that lasts between scripts.

use std::fs;
use std::path::PathBuf;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use stet_core::encoding::is_stand_in;
use stet_core::script::{Action, Directive, FileRef, Script, Section, SectionKind, Version};
use stet_core::{Edit, Lines, Source};
use stet_vi::{Request, Run, State};

use crate::Workspace;
use crate::edit::{Fault, Options, Outcome, Stdin, decode_script};
use crate::error::{Error, Result};
use crate::live::View;
use crate::store::{Subfolder, caller_key};

#[derive(Debug, Default, clap::Args, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ViRequest {
    pub path: String,
    /// The blob id of a read; line numbers above 1 need it
    pub blob: Option<String>,
    #[arg(skip)]
    pub script: String,
    /// The script, in place of standard input
    #[arg(short = 'c', value_name = "SCRIPT", allow_hyphen_values = true)]
    #[serde(skip)]
    pub script_lines: Vec<String>,
    /// The text for `:r -`.
    #[arg(skip)]
    pub input: Option<String>,
    /// Gives that text only if it is asked for, since a terminal would wait for it.
    #[arg(skip)]
    #[serde(skip)]
    pub stdin: Option<fn() -> Result<Vec<u8>>>,
    /// Print the diff and change nothing
    #[arg(long)]
    #[serde(default)]
    pub dry_run: bool,
    /// Skip the syntax guard
    #[arg(long)]
    #[serde(default)]
    pub force: bool,
}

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
    pub(crate) fn vi(&self, request: &ViRequest) -> Result<Outcome> {
        let (script, options) = (request.script.as_bytes(), Options { dry_run: request.dry_run, force: request.force });
        let input =
            || request.stdin.map_or_else(|| Ok(request.input.clone().unwrap_or_default().into()), |read| read());
        let stdin: Stdin = (request.stdin.is_some() || request.input.is_some()).then_some(&input);
        let version = Version::parse(request.blob.as_deref()).map_err(Error::refused)?;
        let file = FileRef { path: request.path.clone(), version };
        let directive = Directive { line: 0, action: Action::Vi(decode_script(script)?.replace("\r\n", "\n")) };
        let section =
            Section { line: 0, file, kind: SectionKind::Edit, directives: vec![directive], incomplete: false };
        self.run(&Script::of(section), options, script.len(), stdin)
    }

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
        let edited = run.base.edited(&run.edit);
        if edited.text() != after.text() {
            state.follow(&edited, after.source());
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
