//! The one way in: a [`Request`] is executed, and gives a [`Response`] of plain data.
//!
//! Each operation's struct is at once its command line, its MCP arguments and its LSP argument.

use clap::Subcommand;
use serde::Deserialize;
use serde_json::{Map, Value};

use crate::call::Call;
use crate::decode::Lenient;
use crate::error::Result;
use crate::{Workspace, diff, edit, forget, grep, log, ls, outline, read, refs, resolve, undo, vi};

#[derive(Debug, Subcommand, Deserialize)]
#[serde(rename_all = "lowercase")]
#[command(defer = true)]
pub enum Request {
    /// Print numbered lines under a blob id
    Read(read::ReadRequest),
    /// Print the skeleton of files or folders
    Outline(outline::OutlineRequest),
    /// List a folder as a tree, with line counts
    Ls(ls::LsRequest),
    /// Search, and print matches under their blob id and enclosing symbol
    Grep(grep::GrepRequest),
    /// List the uses of a symbol: the sure ones, and the doubtful ones by receiver
    Refs(refs::RefsRequest),
    /// Run the edit script on standard input
    Edit(edit::EditRequest),
    /// Run a vi script on a file
    Vi(vi::ViRequest),
    /// Show what has changed since a snapshot
    Diff(diff::DiffRequest),
    /// Say where a place of a snapshot is now
    Resolve(resolve::ResolveRequest),
    /// Take one whole edit back, keeping what was done since
    Undo(undo::UndoRequest),
    /// List edits, newest first
    Log(log::LogRequest),
    /// Remove the store's copies of files
    Forget(forget::ForgetRequest),
}

pub enum Response {
    Read(read::Reading),
    Outline(outline::Outlines),
    Ls(ls::Listing),
    Grep(grep::Matches),
    Refs(refs::References),
    /// Of `edit`, `vi` and `undo`.
    Change(edit::Outcome),
    Diff(diff::Since),
    Resolve(resolve::Resolved),
    Log(log::Log),
    Forget(forget::Forgotten),
}

impl Workspace {
    pub fn execute(&self, call: &Call, request: Request) -> Result<Response> {
        let this = self.during(call);
        call.control.check()?;
        this.end_interrupted_commit()?;
        this.settle()?;
        Ok(match request {
            Request::Read(request) => Response::Read(this.read(&request)?),
            Request::Outline(request) => Response::Outline(this.outline(&request)?),
            Request::Ls(request) => Response::Ls(this.ls(&request)?),
            Request::Grep(request) => Response::Grep(this.grep(&request)?),
            Request::Refs(request) => Response::Refs(this.refs(&request)?),
            Request::Edit(request) => Response::Change(this.edit(&request)?),
            Request::Vi(request) => Response::Change(this.vi(&request)?),
            Request::Diff(request) => Response::Diff(this.diff(&request)?),
            Request::Resolve(request) => Response::Resolve(this.resolve(&request)?),
            Request::Undo(request) => Response::Change(this.undo(&request)?),
            Request::Forget(request) => Response::Forget(this.forget(&request)?),
            Request::Log(request) => Response::Log(this.latest_edits(&request)),
        })
    }
}

impl Request {
    pub fn names() -> Vec<String> {
        let commands = Self::augment_subcommands(clap::Command::new(""));
        commands.get_subcommands().map(|command| command.get_name().to_owned()).collect()
    }

    /// From JSON as clients and models really send it. An unknown argument is refused: a misspelt `dry_run` must not write.
    pub fn decode(name: &str, arguments: Map<String, Value>) -> Result<Self, String> {
        let call = serde::de::value::MapDeserializer::new(std::iter::once((name, Lenient(arguments.into()))));
        match Self::deserialize(serde::de::value::MapAccessDeserializer::new(call)).map_err(|why| why.to_string())? {
            Self::Edit(edit) if edit.script.is_some() == edit.edits.is_some() => Err(edit::ONE_FORM.to_owned()),
            request => Ok(request),
        }
    }

    /// Whether it may change the user's files.
    pub fn is_a_change(&self) -> bool {
        matches!(self, Self::Edit(_) | Self::Vi(_) | Self::Undo(_))
    }
}
