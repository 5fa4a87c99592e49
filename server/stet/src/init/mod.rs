//! `stet init`: sets an agent up to use stet, or takes that back. All of its files change, or none.

mod agent;
mod block;
mod entry;
mod files;
mod json;
mod ledger;
mod lines;
mod piece;
mod program;
mod shell;
mod table;
mod toml;
mod write;

use std::io;
use std::path::Path;

pub use files::File;
use ledger::Ledger;
pub use piece::{Piece, Role};
pub use program::{Program, is_this_binary};
use serde_json::json;
use stet_workspace::{Caller, Workspace, metadata};
use table::Approval;
pub use table::{AGENTS, Agent, Scope};

use crate::render::{Reply, Status};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The default is every agent that is in use here
    agent: Option<Agent>,
    /// Set it up for you in every project, not in this one
    #[arg(long)]
    global: bool,
    /// Also add the hooks, which send the agent's built-in edit tool to stet
    #[arg(long)]
    hooks: bool,
    /// Also let the agent run stet's tools without asking, as it must where nobody can answer
    #[arg(long)]
    allow: bool,
    /// Show the changes without making them
    #[arg(long)]
    dry_run: bool,
    /// Take out what `stet init` added, hooks and approval too
    #[arg(long)]
    remove: bool,
}

#[derive(Default)]
struct Plan {
    /// Each with the pieces that changed it.
    files: Vec<(File, Vec<&'static str>)>,
    notes: Vec<String>,
    faults: Vec<String>,
    next_steps: Vec<String>,
}

pub fn run(args: &Args, workspace: &Workspace) -> io::Result<Reply> {
    let home = dirs::home_dir().unwrap_or_default();
    let scope = if args.global { Scope::User { home: &home } } else { Scope::Project { root: workspace.root() } };
    let mut ledger = Ledger::open(workspace.store().folder())?;
    let (mut plan, program) = (Plan::default(), Program::find(scope)?);
    plan.notes.extend(program.note().filter(|_| !args.remove));
    let is_wanted = |agent: &&Agent| match args.agent {
        Some(named) => named.name == agent.name,
        None => args.remove || agent.is_in_use(workspace.root()),
    };
    let names = |agents: &[&Agent]| Vec::from_iter(agents.iter().map(|agent| agent.name)).join(", ");
    let agents = Vec::from_iter(AGENTS.iter().filter(is_wanted));
    if agents.is_empty() {
        plan.faults.push(format!("No agent seems to be in use here. Name one: {}.", names(&AGENTS.each_ref())));
    } else if args.agent.is_none() && !args.remove {
        plan.notes.push(format!("In use here: {}.", names(&agents)));
    }
    if (args.allow || args.hooks || args.remove) && !args.dry_run && Caller::of_shell().is_agent {
        plan.faults.push("An agent can't change its own rights or hooks: ask the user to run this.".to_owned());
    }
    for agent in agents {
        plan.add(agent, args, scope, &program.command, &mut ledger);
        plan.note_approval(agent, args, scope, workspace.root());
    }
    if !plan.faults.is_empty() {
        let text = format!("Nothing changed.\n{}\n", plan.faults.join("\n"));
        return Ok(Reply::new(Status::Refused, text, json!({"faults": plan.faults})));
    }
    if !args.dry_run {
        // The ledger goes first, so that a run which fails halfway can still be taken back.
        if !args.remove {
            program.install()?;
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

/// A path as the user would type it.
pub fn shown(path: &Path, scope: Scope) -> String {
    let short = match scope {
        Scope::Project { .. } => path.strip_prefix(std::env::current_dir().unwrap_or_default()).map(Path::to_owned),
        Scope::User { home } => path.strip_prefix(home).map(|rest| Path::new("~").join(rest)),
    };
    short.as_deref().unwrap_or(path).display().to_string()
}

impl Plan {
    fn add(&mut self, agent: &Agent, args: &Args, scope: Scope, program: &str, ledger: &mut Ledger) {
        let mut pieces = agent.pieces(scope, program, args.allow);
        if pieces.is_empty() && args.agent.is_some() {
            self.faults.push("AGENTS.md belongs to a project: leave out --global.".to_owned());
        } else if !args.remove {
            self.check_request(agent, args, scope, program);
            pieces.retain(|piece| {
                (piece.role != Role::Hook || args.hooks) && (piece.role != Role::Approval || args.allow)
            });
        } else if args.agent.is_some() {
            pieces.retain(|piece| !agent.shares(piece, scope));
        }
        for piece in &pieces {
            let path = piece.file();
            if let Err(fault) = self.change(piece, path, args.remove, program, ledger) {
                self.faults.push(format!("{}: {fault}. Mend that, then run this again.", shown(path, scope)));
            }
        }
        add_once(&mut self.next_steps, agent.files(scope).next_step.to_owned());
    }

    fn check_request(&mut self, agent: &Agent, args: &Args, scope: Scope, program: &str) {
        if args.hooks && agent.files(scope).hooks.is_empty() {
            self.notes.push(format!("stet has no hooks for {}.", agent.name));
        }
        if args.hooks && agent.name == "codex" {
            self.notes.push("Codex runs a hook only once you have approved it there.".to_owned());
        }
        if agent.expands.iter().any(|start| program.contains(start)) {
            self.faults.push(format!("The agent would read a variable in {program}. Move stet to a plainer path."));
        } else if matches!(scope, Scope::Project { .. }) && program != "stet" {
            let note = match agent.project.server {
                [] => "stet is not on PATH, where the agent will look for it.".to_owned(),
                _ => format!("stet is not on PATH, so the config names {program}. Mend that before you commit it."),
            };
            add_once(&mut self.notes, note);
        }
    }

    fn note_approval(&mut self, agent: &Agent, args: &Args, scope: Scope, root: &Path) {
        let is_by_hand = matches!(agent.approval, Approval::ByHand(_));
        let is_open = !args.remove && !agent.files(scope).server.is_empty() && (is_by_hand || !args.allow);
        if let (true, Some(how), Some(host)) = (is_open, agent.missing_approval(root), agent.host()) {
            let flag = if is_by_hand { "" } else { ", or run this with --allow" };
            self.notes.push(format!("For {} to use stet's tools without asking, {how}{flag}.", host.title));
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
            add_once(roles, piece.role.name());
            return Ok(metadata::check_writable(&file.path)?);
        }
        if let Some(found) = piece.entry_in(file)?.filter(|found| remove || !found.is_plain()) {
            let why = if found.is_plain() { "it was there before `stet init`" } else { "it has settings of your own" };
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
            (true, true) => vec!["Nothing to remove.".to_owned()],
            (true, false) => vec!["Already set up.".to_owned()],
            (false, false) if !args.dry_run => self.next_steps.clone(),
            (false, _) => Vec::new(),
        };
        lines.into_iter().chain(self.notes.clone()).chain(closing).map(|line| line + "\n").collect()
    }
}

fn add_once<T: PartialEq>(list: &mut Vec<T>, item: T) {
    if !list.contains(&item) {
        list.push(item);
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
