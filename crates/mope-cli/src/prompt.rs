//! Asking for passwords, which are never arguments.

use std::io::{self, IsTerminal};

use anyhow::{Context, Result, bail, ensure};
use mope_lists::{Encoding, Reader, Row};

// Catches a password given by mistake, which clap's own error would print.
#[derive(clap::Args)]
pub struct Stray {
    #[arg(hide = true)]
    stray: Vec<String>,
}

impl Stray {
    pub fn refuse(&self) -> Result<()> {
        ensure!(
            self.stray.is_empty(),
            "a password is never an argument; type it at the prompt or pipe it to standard input"
        );
        Ok(())
    }
}

/// One password for each prompt: typed without echo on a terminal, or else a line each from
/// standard input, where no input at all is one empty password.
pub fn passwords<const N: usize>(prompts: [&str; N]) -> Result<[String; N]> {
    let mut passwords = [const { String::new() }; N];
    if io::stdin().is_terminal() {
        for (password, prompt) in passwords.iter_mut().zip(prompts) {
            *password = rpassword::prompt_password(prompt).context("cannot read the terminal")?;
        }
        return Ok(passwords);
    }
    let mut reader = Reader::literal(io::stdin(), Encoding::default());
    let mut lines = 0;
    while let Some(row) = reader.next_row().context("standard input")? {
        match (row, passwords.get_mut(lines)) {
            (Row::Entry(entry), Some(password)) => *password = entry.password.to_owned(),
            (Row::Blank(_), _) => {}
            (Row::Entry(_), None) => bail!(
                "standard input has more than {N} line{}; to rate a list, use mope score",
                if N == 1 { "" } else { "s" }
            ),
            (Row::Skipped(line, _), _) => {
                bail!("line {line} of standard input is not UTF-8; convert it first")
            }
        }
        lines += 1;
    }
    ensure!(lines.max(1) >= N, "standard input needs {N} lines: the old password, then the new");
    Ok(passwords)
}

/// A KeePass database's password: typed without echo, or else the first line of standard input.
pub fn vault_password() -> io::Result<String> {
    if io::stdin().is_terminal() {
        return vault_password_typed();
    }
    let mut reader = Reader::literal(io::stdin(), Encoding::default());
    let row = reader.next_row().map_err(io::Error::other)?;
    Ok(row.and_then(Row::entry).unwrap_or_default().password.to_owned())
}

/// The same, where standard input holds the database itself.
pub fn vault_password_typed() -> io::Result<String> {
    let typed = rpassword::prompt_password("The database's password: ");
    typed.map_err(|_| io::Error::other("there is no terminal to ask for the database's password"))
}
