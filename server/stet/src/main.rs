//! The `stet` binary: a command line, a language server and an MCP server over one engine.

mod cli;
mod demo;
mod doctor;
mod engine;
mod gain;
mod guide;
mod hook;
mod init;
mod lsp;
mod mcp;
mod render;

/// A short call spends much of its time on first touching pages, and a parse on small allocations.
#[cfg(target_os = "linux")]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    cli::main()
}
