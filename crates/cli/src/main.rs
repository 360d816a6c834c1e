//! The `basketry` command: flags in, results on standard output, and a summary on standard error.

mod allocator;
mod completions;
mod convert;
mod destination;
mod failure;
mod flags;
mod generate;
mod inspect;
mod messages;
mod recommend;
mod run;
mod source;

use std::process::ExitCode;

use clap::Parser;

fn main() -> ExitCode {
    match run::run(flags::Cli::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => failure.report(),
    }
}
