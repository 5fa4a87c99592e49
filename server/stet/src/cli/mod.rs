//! The command line: parses, calls one operation, and prints its reply.

mod args;
mod progress;

use std::io::{self, Read, Write};
use std::process::ExitCode;

pub use args::Global;
use args::{Cli, Command, Grep};
use clap::{CommandFactory, Parser};
use stet_core::limits;
use stet_core::script::data::DataEdit;
use stet_workspace::{Error, Options, Outcome, Query, Result, Workspace};

use crate::render::{self, GrepStyle, Output, Reply, Status};
use crate::{demo, doctor, gain, guide, hook, init, mcp};

pub fn main() -> ExitCode {
    let Cli { command, global } = Cli::parse();
    let output = global.output();
    let status = run(command, &global).unwrap_or_else(|error| print(&render::error(&error, output), output));
    ExitCode::from(status as u8)
}

fn run(command: Command, global: &Global) -> Result<Status> {
    let output = global.output();
    let reply = |operation: &dyn Fn(&Workspace) -> Reply| {
        let workspace = progress::shown(Workspace::open(global.settings())?);
        let reply = operation(&workspace);
        progress::clear();
        let status = print(&reply, output);
        // The process is about to end, and freeing syntax trees takes a good part of its time.
        std::mem::forget(workspace);
        Ok(status)
    };
    let change = |operation: &dyn Fn(&Workspace) -> Result<Outcome>| {
        reply(&|workspace| render::outcome(workspace, &operation(workspace), output))
    };
    match command {
        Command::Read { paths } => reply(&|workspace| render::read(workspace, &paths, output)),
        Command::Outline { paths } => reply(&|workspace| render::outline(workspace, &paths, output)),
        Command::Ls { folder, hidden } => reply(&|workspace| render::ls(workspace, &folder, hidden, output)),
        Command::Grep(args) => reply(&|workspace| grep(workspace, &args, output)),
        Command::Edit(flags) => change(&|workspace| edit(workspace, &stdin()?, flags.into())),
        Command::Vi { path, blob, script, flags } => change(&|workspace| match script.is_empty() {
            true => workspace.vi(&path, blob.as_deref(), &stdin()?, flags.into(), None),
            false => workspace.vi(&path, blob.as_deref(), script.join("\n").as_bytes(), flags.into(), Some(&stdin)),
        }),
        Command::Diff { path, blob } => reply(&|workspace| render::diff(workspace, &path, &blob, output)),
        Command::Undo { id, dry_run } => change(&|workspace| workspace.undo(id, dry_run)),
        Command::Log { count } => reply(&|workspace| render::log(workspace, count, output)),
        Command::Lsp { .. } => {
            crate::lsp::run(global.settings(), global.max_output.unwrap_or(0)).map(|()| Status::Done).map_err(system)
        }
        Command::Demo => show(demo::run()?),
        Command::Mcp => mcp::run(global.settings(), global.max_output).map(|()| Status::Done).map_err(system),
        Command::Init(args) => {
            Ok(print(&init::run(&args, &Workspace::open(global.settings())?).map_err(system)?, output))
        }
        Command::Guide => show(guide::for_shell()),
        Command::Doctor => Ok(print(&doctor::run(global.settings()), output)),
        Command::Gain(args) => Ok(print(&gain::run(&args, &Workspace::open(global.settings())?)?, output)),
        Command::Hook { agent } => show(format!("{}\n", hook::run(agent))),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "stet", &mut script);
            show(script)
        }
        Command::Man => show(manual().map_err(system)?),
    }
}

fn grep(workspace: &Workspace, args: &Grep, output: Output) -> Reply {
    let Grep { ignore_case, word, fixed, hidden, context, files_only, .. } = *args;
    let (pattern, paths, globs) = (args.pattern.clone(), args.paths.clone(), args.globs.clone());
    let style = GrepStyle { before: args.before.unwrap_or(context), after: args.after.unwrap_or(context), files_only };
    render::grep(workspace, &Query { pattern, paths, ignore_case, word, fixed, globs, hidden }, style, output)
}

/// A script starts with `@`, so what starts with a bracket is edits as data.
fn edit(workspace: &Workspace, input: &[u8], options: Options) -> Result<Outcome> {
    #[derive(serde::Deserialize)]
    #[serde(deny_unknown_fields, rename_all = "camelCase")]
    struct Request {
        script: Option<String>,
        edits: Option<Vec<DataEdit>>,
        #[serde(default)]
        dry_run: bool,
        #[serde(default)]
        force: bool,
    }
    let json = input.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(input).trim_ascii_start();
    let invalid = |why: serde_json::Error| Error::Refused(format!("that is neither a script nor edits as JSON: {why}"));
    match json.first().filter(|_| input.len() <= limits::FILE_BYTES) {
        Some(b'[') => workspace.edit_data(&serde_json::from_slice::<Vec<DataEdit>>(json).map_err(invalid)?, options),
        Some(b'{') => {
            let request: Request = serde_json::from_slice(json).map_err(invalid)?;
            let options =
                Options { dry_run: options.dry_run || request.dry_run, force: options.force || request.force };
            match (request.script, request.edits) {
                (Some(script), None) => workspace.edit(script.as_bytes(), options),
                (None, Some(edits)) => workspace.edit_data(&edits, options),
                _ => Err(Error::Refused("send one of `script` and `edits`".to_owned())),
            }
        }
        _ => workspace.edit(input, options),
    }
}

/// One page for the program, with a section for each command.
fn manual() -> io::Result<Vec<u8>> {
    let mut page = Vec::new();
    let mut program = Cli::command().disable_help_subcommand(true);
    clap_mangen::Man::new(program.clone()).render(&mut page)?;
    for command in program.get_subcommands_mut().filter(|command| command.get_arguments().next().is_some()) {
        let mut options = Vec::new();
        clap_mangen::Man::new(command.clone()).render_options_section(&mut options)?;
        let title = format!(".SH \"STET {}\"", command.get_name().to_uppercase());
        page.extend(String::from_utf8_lossy(&options).replacen(".SH OPTIONS", &title, 1).bytes());
    }
    Ok(page)
}

/// Stops just past the limit, so that endless input is refused.
fn stdin() -> Result<Vec<u8>> {
    let mut input = Vec::new();
    io::stdin().take(limits::FILE_BYTES as u64 + 1).read_to_end(&mut input).map_err(system)?;
    Ok(input)
}

fn system(error: io::Error) -> Error {
    Error::System(error.to_string())
}

/// Prints what is not a reply of the engine.
pub fn show(text: impl AsRef<[u8]>) -> Result<Status> {
    match io::stdout().write_all(text.as_ref()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(system(error)),
        _ => Ok(Status::Done),
    }
}

/// The status is the operation's, even if nobody reads the reply.
fn print(reply: &Reply, output: Output) -> Status {
    let _ = match (output.json, reply.status) {
        (true, _) => io::stdout().write_all(format!("{}\n", reply.json()).as_bytes()),
        (false, Status::Failed) => write!(io::stderr(), "stet: {}", reply.text()),
        (false, _) => io::stdout().write_all(reply.text().as_bytes()),
    };
    reply.status
}
