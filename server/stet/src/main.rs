//! The `stet` binary: a command line, a language server and an MCP server over one engine.

mod cli;
mod demo;
mod doctor;
mod engine;
mod gain;
mod guide;
#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod home;
mod hook;
mod init;
mod lsp;
mod mcp;
mod render;

fn main() -> std::process::ExitCode {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    home::ensure();
    cli::main()
}
