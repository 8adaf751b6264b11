//! One module a command. Each parses its arguments, calls a library and prints.

mod audit;
mod check;
mod completions;
mod distill;
mod eval;
mod experiments;
mod generate;
mod inspect;
mod manual;
mod packs;
mod score;
mod serve;
mod train;
mod tweaks;

use std::process::ExitCode;

/// Declares each command's variant and dispatch from one line.
/// A module has `Args`, whose doc comment is the help, and `run(Args)`.
macro_rules! commands {
    ($($variant:ident => $module:ident,)*) => {
        #[derive(clap::Subcommand)]
        pub enum Command {
            $($variant($module::Args),)*
        }

        impl Command {
            pub fn run(self) -> anyhow::Result<ExitCode> {
                match self {
                    $(Self::$variant(args) => $module::run(args),)*
                }
            }
        }
    };
}

commands! {
    Check => check,
    Score => score,
    Audit => audit,
    Serve => serve,
    Packs => packs,
    Train => train,
    Distill => distill,
    Generate => generate,
    Tweaks => tweaks,
    Inspect => inspect,
    Completions => completions,
    Manual => manual,
    Eval => eval,
    Experiments => experiments,
}
