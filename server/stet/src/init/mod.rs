//! `stet init`: sets an agent up to use stet, or takes that back. All of its files change, or none.

mod agent;
mod block;
mod entry;
mod files;
mod json;
mod ledger;
mod lines;
mod piece;
mod toml;

use std::io;
use std::path::{Path, PathBuf};

pub use agent::{Agent, Scope};
pub use files::File;
use ledger::Ledger;
pub use piece::{Piece, Role};
use serde_json::json;
use stet_workspace::{Workspace, metadata};

use crate::render::{Reply, Status};

#[derive(Debug, clap::Args)]
pub struct Args {
    agent: Agent,
    /// Set it up for you in every project, not in this one
    #[arg(long)]
    global: bool,
    /// Also add a hook that sends the agent's built-in edit tool to stet
    #[arg(long)]
    hooks: bool,
    /// Show the changes without making them
    #[arg(long)]
    dry_run: bool,
    /// Take out what `stet init` added, hooks too
    #[arg(long)]
    remove: bool,
}

#[derive(Default)]
struct Plan {
    /// Each with the pieces that changed it.
    files: Vec<(File, Vec<&'static str>)>,
    notes: Vec<String>,
    faults: Vec<String>,
}

pub fn run(args: &Args, workspace: &Workspace) -> io::Result<Reply> {
    let home = dirs::home_dir().unwrap_or_default();
    let scope = if args.global { Scope::User { home: &home } } else { Scope::Project { root: workspace.root() } };
    let mut ledger = Ledger::open(workspace.store().folder())?;
    let plan = Plan::of(args, scope, &program(scope)?, &mut ledger);
    if !plan.faults.is_empty() {
        let text = format!("Nothing changed.\n{}\n", plan.faults.join("\n"));
        return Ok(Reply::new(Status::Refused, text, json!({"faults": plan.faults})));
    }
    if !args.dry_run {
        // The ledger goes first, so that a run which fails halfway can still be taken back.
        if !args.remove {
            plan.changed().for_each(|(file, _)| file.note_new_folders(&mut ledger));
            ledger.save()?;
        }
        plan.changed().try_for_each(|(file, _)| file.save(&mut ledger, args.global))?;
        ledger.save()?;
    }
    let changed = Vec::from_iter(plan.changed().map(|(file, _)| file.path.to_string_lossy()));
    let json = json!({"applied": !args.dry_run, "files": changed, "notes": plan.notes});
    Ok(Reply::new(Status::Done, plan.describe(args, scope), json))
}

/// How the agent is to start stet. A project's config is shared, so it names no folder if it can help it. The user's own
/// has the whole path, as an editor started from the desktop may lack the shell's PATH.
pub fn program(scope: Scope) -> io::Result<String> {
    let this = std::env::current_exe()?;
    let path = match (which::which("stet"), scope) {
        (Ok(_), Scope::Project { .. }) => PathBuf::from("stet"),
        // A package manager's link outlives the version it points to.
        (Ok(link), Scope::User { .. }) if is_this_binary(&link) => link,
        _ => this,
    };
    path.into_os_string().into_string().map_err(|_| io::Error::other("stet's own path is not UTF-8: move it"))
}

pub fn is_this_binary(path: &Path) -> bool {
    path.canonicalize()
        .is_ok_and(|path| std::env::current_exe().and_then(std::fs::canonicalize).is_ok_and(|it| it == path))
}

/// A path as the user would type it.
pub fn shown(path: &Path, scope: Scope) -> String {
    let short = match scope {
        Scope::Project { .. } => path.strip_prefix(std::env::current_dir().unwrap_or_default()).map(Path::to_owned),
        Scope::User { home } => path.strip_prefix(home).map(|rest| Path::new("~").join(rest)),
    };
    short.as_deref().unwrap_or(path).display().to_string()
}

impl Plan {
    fn of(args: &Args, scope: Scope, program: &str, ledger: &mut Ledger) -> Self {
        let mut plan = Self::default();
        let mut pieces = args.agent.pieces(scope, program);
        if pieces.is_empty() {
            plan.faults.push("AGENTS.md belongs to a project: leave out --global.".to_owned());
        } else if !args.remove {
            plan.check_request(args, scope, program, &pieces);
            pieces.retain(|piece| piece.role != Role::Hook || args.hooks);
        }
        for piece in &pieces {
            let path = piece.file();
            if let Err(fault) = plan.change(piece, path, args.remove, program, ledger) {
                plan.faults.push(format!("{}: {fault}. Mend that, then run this again.", shown(path, scope)));
            }
        }
        plan
    }

    fn check_request(&mut self, args: &Args, scope: Scope, program: &str, pieces: &[Piece]) {
        if args.hooks && !pieces.iter().any(|piece| piece.role == Role::Hook) {
            self.notes.push("AGENTS.md has no hooks.".to_owned());
        }
        if args.hooks && args.agent == Agent::Codex {
            self.notes.push("Codex runs a hook only once you have approved it there.".to_owned());
        }
        if args.agent.would_expand(program) {
            self.faults.push(format!("The agent would read a variable in {program}. Move stet to a plainer path."));
        } else if matches!(scope, Scope::Project { .. }) && program != "stet" {
            self.notes.push(match args.agent {
                Agent::AgentsMd => "stet is not on PATH, where the agent will look for it.".to_owned(),
                _ => format!("stet is not on PATH, so the config names {program}. Mend that before you commit it."),
            });
        }
    }

    fn change(
        &mut self,
        piece: &Piece,
        path: &Path,
        remove: bool,
        program: &str,
        ledger: &mut Ledger,
    ) -> Result<(), String> {
        let read = File::read(path)?;
        let index = self.files.iter().position(|(file, _)| file.path == read.path).unwrap_or_else(|| {
            self.files.push((read, Vec::new()));
            self.files.len() - 1
        });
        let (file, roles) = &mut self.files[index];
        let (earlier, spots) = (file.after.clone(), ledger.spots(&file.path));
        if remove { piece.remove(file, spots) } else { piece.add(file, program, spots) }?;
        if file.after != earlier {
            roles.push(piece.role.name());
            return Ok(metadata::check_writable(&file.path)?);
        }
        if let Some(found) = piece.entry_in(file)?.filter(|found| remove || !found.is_plain) {
            let why = if found.is_plain { "it was there before `stet init`" } else { "it has settings of your own" };
            self.notes.push(format!("Kept the {} entry in {}: {why}.", piece.role.name(), path.display()));
        }
        Ok(())
    }

    fn changed(&self) -> impl Iterator<Item = &(File, Vec<&'static str>)> {
        self.files.iter().filter(|(file, _)| file.is_changed())
    }

    fn describe(&self, args: &Args, scope: Scope) -> String {
        let mut lines = Vec::new();
        for (file, roles) in self.changed() {
            let verb = match (&file.before, &file.after) {
                (None, _) => "create",
                (_, None) => "delete",
                _ => "update",
            };
            let verb = if args.dry_run { format!("would {verb}") } else { format!("{verb}d") };
            lines.push(format!("{verb} {} ({})", shown(&file.path, scope), roles.join(", ")));
            lines.extend(args.dry_run.then(|| changed_lines(file)).into_iter().flatten());
        }
        let closing = match (lines.is_empty(), args.remove) {
            (true, true) => Some("Nothing to remove."),
            (true, false) => Some("Already set up."),
            (false, false) if !args.dry_run => Some(args.agent.next_step(scope)),
            (false, _) => None,
        };
        lines.into_iter().chain(self.notes.clone()).chain(closing.map(str::to_owned)).map(|line| line + "\n").collect()
    }
}

/// Without context: the lines nearby may hold other servers' keys.
fn changed_lines(file: &File) -> Vec<String> {
    let [before, after] = [&file.before, &file.after].map(|text| text.as_deref().unwrap_or_default());
    let marked = |sign, text: &str, numbers: std::ops::Range<usize>| -> Vec<_> {
        text.lines().skip(numbers.start - 1).take(numbers.len()).map(|line| format!("{sign}{line}")).collect()
    };
    let hunks = stet_core::diff::line_hunks(before, after).into_iter();
    hunks.flat_map(|hunk| [marked('-', before, hunk.before), marked('+', after, hunk.after)].concat()).collect()
}
