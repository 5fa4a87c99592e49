//! `stet man`.

use std::io;

use clap::{Arg, CommandFactory};

use super::args::Cli;

/// One page for the program, with a section for each command.
pub fn page() -> io::Result<Vec<u8>> {
    let mut page = Vec::new();
    let mut program = Cli::command().disable_help_subcommand(true);
    clap_mangen::Man::new(program.clone()).render(&mut page)?;
    // This gives each command its deferred arguments, and also the global ones, which the page has above.
    program.build();
    let is_own = |arg: &Arg| !arg.is_global_set() && arg.get_id() != "help";
    for command in program.get_subcommands().filter(|command| command.get_arguments().any(is_own)) {
        let own = command.clone().mut_args(|arg| if is_own(&arg) { arg } else { arg.hide(true) });
        let mut options = Vec::new();
        clap_mangen::Man::new(own).render_options_section(&mut options)?;
        let title = format!(".SH \"STET {}\"", command.get_name().to_uppercase());
        page.extend(String::from_utf8_lossy(&options).replacen(".SH OPTIONS", &title, 1).bytes());
    }
    Ok(page)
}
