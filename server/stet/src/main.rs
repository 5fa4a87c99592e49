//! The `stet` binary: a command line, a language server and an MCP server over one engine.

mod cli;
mod demo;
mod render;

fn main() -> std::process::ExitCode {
    cli::main()
}
