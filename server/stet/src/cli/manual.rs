//! `stet man`.

use std::io;

use clap::CommandFactory;

use super::args::Cli;

/// One page for the program, with a section for each command.
pub fn page() -> io::Result<Vec<u8>> {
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
