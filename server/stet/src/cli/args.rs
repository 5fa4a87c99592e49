//! The command line's grammar.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand};
use stet_core::encoding::Named;
use stet_workspace::{Options, Settings};

use crate::render::{Output, SHELL_BUDGET};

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

#[derive(Debug, Clone, Args)]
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
    /// The most that a reply may hold; 0 is no limit [default: 16000, or 32000 over MCP]
    #[arg(long, global = true, value_name = "BYTES")]
    pub max_output: Option<usize>,
}

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Print numbered lines under a blob id
    Read {
        /// A place is 12, 12-14, 12-, $ or a symbol
        #[arg(required = true, value_name = "PATH[:PLACE,…]")]
        paths: Vec<String>,
    },
    /// Print the skeleton of files or folders
    Outline {
        #[arg(required = true, value_name = "PATH")]
        paths: Vec<String>,
    },
    /// List a folder as a tree, with line counts
    Ls {
        #[arg(default_value = ".", value_name = "DIR")]
        folder: String,
        /// Include hidden files
        #[arg(long, short = 'a')]
        hidden: bool,
    },
    /// Search, and print matches under their blob id and enclosing symbol
    Grep(Grep),
    /// Run the edit script on standard input
    Edit(Flags),
    /// Run a vi script on a file
    Vi {
        path: String,
        /// The blob id of a read; line numbers above 1 need it
        blob: Option<String>,
        /// The script, in place of standard input
        #[arg(short = 'c', value_name = "SCRIPT", allow_hyphen_values = true)]
        script: Vec<String>,
        #[command(flatten)]
        flags: Flags,
    },
    /// Show what has changed since a snapshot
    Diff { path: String, blob: String },
    /// Take one whole edit back, keeping what was done since
    Undo {
        /// As `stet log` lists it [default: the latest]
        id: Option<u64>,
        /// Print the diff and change nothing
        #[arg(long)]
        dry_run: bool,
    },
    /// List edits, newest first
    Log {
        /// How many
        #[arg(short = 'n', default_value_t = 20)]
        count: usize,
    },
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
    /// Estimate the tokens that this root's edits have saved
    Gain(crate::gain::Args),
    /// Answer an agent's hook, as set up by `stet init --hooks`
    #[command(hide = true)]
    Hook { agent: crate::init::Agent },
    /// Print a shell's completion script
    Completions { shell: clap_complete::Shell },
    /// Print the manual page
    Man,
}

#[derive(Debug, Clone, Copy, Args)]
pub struct Flags {
    /// Print the diff and change nothing
    #[arg(long)]
    pub dry_run: bool,
    /// Skip the syntax guard, and allow a rename to a name that is taken
    #[arg(long)]
    pub force: bool,
}

#[derive(Debug, Args)]
pub struct Grep {
    /// A regular expression, as in ripgrep
    pub pattern: String,
    #[arg(value_name = "PATH")]
    pub paths: Vec<String>,
    /// Ignore case
    #[arg(short, long)]
    pub ignore_case: bool,
    /// Match whole words only
    #[arg(short, long = "word-regexp")]
    pub word: bool,
    /// Take the pattern as literal text
    #[arg(short = 'F', long = "fixed-strings")]
    pub fixed: bool,
    /// Show N lines round each match
    #[arg(short = 'C', long, value_name = "N", default_value_t = 0)]
    pub context: usize,
    /// Show N lines after each match
    #[arg(short = 'A', long = "after-context", value_name = "N")]
    pub after: Option<usize>,
    /// Show N lines before each match
    #[arg(short = 'B', long = "before-context", value_name = "N")]
    pub before: Option<usize>,
    /// List only the files that match
    #[arg(short = 'l', long = "files-with-matches")]
    pub files_only: bool,
    /// Search only files that match GLOB, or with a leading ! those that do not
    #[arg(short, long = "glob", value_name = "GLOB")]
    pub globs: Vec<String>,
    /// Include hidden files
    #[arg(long)]
    pub hidden: bool,
    /// What grep users type by habit, and stet does anyway.
    #[arg(short = 'n', short_aliases = ['r', 'R', 'E', 'H'], hide = true, action = clap::ArgAction::Count)]
    pub habits: u8,
}

impl Global {
    pub fn settings(&self) -> Settings {
        Settings { root: self.root.clone(), encoding: self.encoding }
    }

    pub fn output(&self) -> Output {
        Output { budget: self.max_output.unwrap_or(SHELL_BUDGET), json: self.json }
    }
}

impl From<Flags> for Options {
    fn from(flags: Flags) -> Self {
        Self { dry_run: flags.dry_run, force: flags.force }
    }
}
