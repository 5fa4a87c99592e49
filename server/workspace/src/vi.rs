//! `vi`: an edit script of one vi directive.

use serde::Deserialize;
use stet_core::script::{Action, Directive, FileRef, Script, Section, SectionKind, Version};

use crate::Workspace;
use crate::edit::{Options, Outcome, Stdin, decode_script};
use crate::error::{Error, Result};

#[derive(Debug, Default, clap::Args, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ViRequest {
    pub path: String,
    /// The blob id of a read; line numbers above 1 need it
    pub blob: Option<String>,
    #[arg(skip)]
    pub script: String,
    /// A line of the script, in place of standard input; repeat it for more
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
    /// Override the syntax guard, and any other whose refusal offers it
    #[arg(long)]
    #[serde(default)]
    pub force: bool,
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
}
