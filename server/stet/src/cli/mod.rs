//! The command line: decodes a request, and prints its reply.

mod args;
mod manual;
mod progress;

use std::io::{self, Read, Write};
use std::process::ExitCode;

use args::{Cli, Command, Global};
use clap::CommandFactory;
use serde_json::Value;
use stet_core::limits;
use stet_workspace::edit::{EditRequest, decode_script};
use stet_workspace::{Call, Caller, Control, Error, Output, Request, Result, Workspace};

use crate::render::{self, Reply, Status};
use crate::{demo, doctor, engine, gain, guide, hook, init, mcp};

pub fn main() -> ExitCode {
    let Cli { command, global } = Cli::of_process();
    let output = global.output();
    let status = run(command, &global).unwrap_or_else(|error| print(&render::error(&error, output), output));
    ExitCode::from(status as u8)
}

fn run(command: Command, global: &Global) -> Result<Status> {
    let output = global.output();
    match command {
        Command::Request(mut request) => {
            if let Err(error) = add_input(&mut request) {
                return Ok(print(&render::failed_change(&error, output), output));
            }
            let workspace = Workspace::open(global.settings())?;
            let caller = Caller::of_shell();
            let limit = caller.host().and_then(|host| host.reply_bytes).filter(|_| global.max_output.is_none());
            let output = Output { budget: output.budget.min(limit.unwrap_or(usize::MAX)), ..output };
            let call = Call { caller, output, control: Control::reporting(progress::show) };
            let answer = engine::answer(&workspace, &call, request);
            progress::clear();
            let status = print(&answer.reply, output);
            progress::release_signals();
            // The process is about to end, and freeing syntax trees takes a good part of its time.
            std::mem::forget((workspace, answer));
            Ok(status)
        }
        Command::Lsp { .. } => crate::lsp::run(global.settings(), global.max_output.unwrap_or(0))
            .map(|()| Status::Done)
            .map_err(Error::system),
        Command::Demo => show(demo::run()?),
        Command::Mcp => mcp::run(global.settings(), global.max_output).map(|()| Status::Done).map_err(Error::system),
        Command::Init(args) => {
            Ok(print(&init::run(&args, &Workspace::open(global.settings())?).map_err(Error::system)?, output))
        }
        Command::Guide => show(guide::for_shell()),
        Command::Doctor => Ok(print(&doctor::run(global.settings()), output)),
        Command::Gain(args) => Ok(print(&gain::run(&args, &Workspace::open(global.settings())?), output)),
        Command::Hook(args) => show(format!("{}\n", hook::run(&args))),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "stet", &mut script);
            show(script)
        }
        Command::Man => show(manual::page().map_err(Error::system)?),
    }
}

/// Completes a request with what is on standard input.
fn add_input(request: &mut Request) -> Result<()> {
    match request {
        Request::Edit(edit) => {
            let given = edit_in(&decode_script(&stdin()?)?)?;
            *edit = EditRequest { dry_run: edit.dry_run || given.dry_run, force: edit.force || given.force, ..given };
        }
        Request::Vi(vi) if vi.script_lines.is_empty() => vi.script = decode_script(&stdin()?)?.into_owned(),
        Request::Vi(vi) => {
            vi.script = vi.script_lines.join("\n");
            vi.stdin = Some(stdin);
        }
        _ => {}
    }
    Ok(())
}

/// A script starts with `@`, so what starts with a bracket is JSON: edits as data, or a whole request.
fn edit_in(input: &str) -> Result<EditRequest> {
    if !input.trim_start().starts_with(['[', '{']) {
        return Ok(EditRequest { script: Some(input.to_owned()), ..EditRequest::default() });
    }
    let invalid = |why: &str| Error::refused(format!("that is neither a script nor edits as JSON: {why}"));
    let arguments = match serde_json::from_str(input).map_err(|why| invalid(&why.to_string()))? {
        Value::Object(arguments) => arguments,
        edits => [("edits".to_owned(), edits)].into_iter().collect(),
    };
    match Request::decode("edit", arguments).map_err(|why| invalid(&why))? {
        Request::Edit(edit) => Ok(edit),
        _ => Err(invalid("it is another request")),
    }
}

/// Stops just past the limit, so that endless input is refused.
fn stdin() -> Result<Vec<u8>> {
    let mut input = Vec::new();
    io::stdin().take(limits::FILE_BYTES as u64 + 1).read_to_end(&mut input).map_err(Error::system)?;
    Ok(input)
}

/// Prints what is not a reply of the engine.
fn show(text: impl AsRef<[u8]>) -> Result<Status> {
    match io::stdout().write_all(text.as_ref()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(Error::system(error)),
        _ => Ok(Status::Done),
    }
}

/// The status is the operation's, even if nobody reads the reply.
fn print(reply: &Reply, output: Output) -> Status {
    let _ = match (output.json, reply.status) {
        (true, _) => io::stdout().write_all(&[reply.json(), b"\n".into()].concat()),
        (false, Status::Failed) => write!(io::stderr(), "stet: {}", reply.text()),
        (false, _) => io::stdout().write_all(reply.text().as_bytes()),
    };
    reply.status
}
