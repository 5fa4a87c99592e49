//! The command line's grammar.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand};
use stet_core::encoding::Named;
use stet_workspace::edit::EditRequest;
use stet_workspace::{Output, Request, Settings};

use crate::render::SHELL_BUDGET;

/// A language-aware edit server: read by line or symbol, send only what is new, and have it merged.
#[derive(Debug, Parser)]
#[command(
    name = "stet",
    version,
    after_help = "Exit status: 0 done; 1 refused, with nothing changed; 2 usage or system error."
)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
    #[command(flatten)]
    pub global: Global,
}

#[derive(Debug, Clone, Default, Args)]
#[command(next_help_heading = "Everywhere")]
pub struct Global {
    /// The folder that paths stay inside [default: the git work tree, else the current folder]
    #[arg(long, global = true, value_name = "DIR")]
    pub root: Option<PathBuf>,
    /// Reply in JSON
    #[arg(long, global = true)]
    pub json: bool,
    /// The encoding of files that have no BOM, such as latin1 or shift_jis
    #[arg(long, global = true, value_name = "NAME")]
    pub encoding: Option<Named>,
    /// The most that a reply may hold; 0 is no limit [default: 24000; 32000 over MCP; 0 over LSP]
    #[arg(long, global = true, value_name = "BYTES")]
    pub max_output: Option<usize>,
}

#[derive(Debug, Subcommand)]
#[command(defer = true)]
pub enum Command {
    #[command(flatten)]
    Request(Request),
    /// Serve an editor, over LSP on standard input and output
    Lsp {
        /// Some clients always pass this
        #[arg(long, hide = true)]
        stdio: bool,
    },
    /// Show a read, someone else's change and a merged edit, on a sample in a temporary folder
    Demo,
    /// Serve the tools to an agent over MCP, on standard input and output
    Mcp,
    /// Set an agent up to use stet
    Init(crate::init::Args),
    /// Print the instructions for an agent that has only a shell
    Guide,
    /// Check the binary, the store, agents' set-up and attached editors
    Doctor,
    /// Count this root's edits, and compare what they wrote with old/new replacements
    Gain(crate::gain::Args),
    /// Answer an agent's hook, as set up by `stet init --hooks`
    #[command(hide = true)]
    Hook(crate::hook::Args),
    /// Print a shell's completion script
    Completions { shell: clap_complete::Shell },
    /// Print the manual page
    Man,
}

impl Cli {
    /// The commonest call has no argument to parse, and to build the parser takes a twentieth of its time.
    pub fn of_process() -> Self {
        if std::env::args_os().skip(1).eq(["edit"]) { Self::bare_edit() } else { Self::parse() }
    }

    fn bare_edit() -> Self {
        Self { command: Command::Request(Request::Edit(EditRequest::default())), global: Global::default() }
    }
}

impl Global {
    pub fn settings(&self) -> Settings {
        Settings { root: self.root.clone(), encoding: self.encoding }
    }

    pub fn output(&self) -> Output {
        Output { budget: self.max_output.unwrap_or(SHELL_BUDGET), json: self.json }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bare_edit_has_the_parser_s_defaults() {
        assert_eq!(format!("{:?}", Cli::bare_edit()), format!("{:?}", Cli::parse_from(["stet", "edit"])));
    }
}
