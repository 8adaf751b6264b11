//! `mope manual`: the manual page, made from the same text as the help.

use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::Result;
use clap::{Command, CommandFactory};
use clap_mangen::Man;

const EXIT_STATUS: &str = ".SH \"EXIT STATUS\"
0 on success, 1 when \\fBmope check\\fR refuses the password, and 2 on an error.
";

/// Print the manual page, for man(1)
#[derive(clap::Args)]
pub struct Args {}

pub fn run(_: Args) -> Result<ExitCode> {
    let mut mope = crate::Cli::command().disable_help_subcommand(true);
    mope.build();
    let mut page = Vec::new();
    let man = Man::new(mope.clone());
    man.render_title(&mut page)?;
    man.render_name_section(&mut page)?;
    man.render_synopsis_section(&mut page)?;
    man.render_options_section(&mut page)?;
    page.extend(b".SH COMMANDS\n");
    mope.get_subcommands().try_for_each(|command| describe(command, &mut page))?;
    page.extend(EXIT_STATUS.as_bytes());
    io::stdout().write_all(&page)?;
    Ok(ExitCode::SUCCESS)
}

/// Adds a command as a subsection. clap_mangen would give each a page of its own.
fn describe(command: &Command, page: &mut Vec<u8>) -> Result<()> {
    if command.has_subcommands() {
        return command.get_subcommands().try_for_each(|command| describe(command, page));
    }
    let (man, mut sections) = (Man::new(command.clone()), Vec::new());
    man.render_synopsis_section(&mut sections)?;
    man.render_description_section(&mut sections)?;
    man.render_options_section(&mut sections)?;
    writeln!(page, ".SS \"{}\"", command.get_bin_name().unwrap_or(command.get_name()))?;
    let mut sections = String::from_utf8(sections)?;
    // The synopsis lists even the hidden argument that catches a password given by mistake.
    for hidden in command.get_positionals().filter(|argument| argument.is_hide_set()) {
        let name = hidden.get_id().as_str().to_uppercase();
        sections = sections.replace(&format!(r"[\fI{name}\fR]"), "");
    }
    for line in sections.lines() {
        writeln!(page, "{}", if line.starts_with(".SH") { ".PP" } else { line })?;
    }
    Ok(())
}
