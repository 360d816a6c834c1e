//! `cargo xtask experiments`: builds and runs the package of that name. It is a package of its own
//! so that it is optimised, and so that no other task waits for the libraries to compile.

use anyhow::Result;
use clap::Args;

#[derive(Args)]
pub(crate) struct Options {
    /// Passed on: [NAME]... [--quick], or --help
    #[arg(allow_hyphen_values = true)]
    arguments: Vec<String>,
}

pub(crate) fn run(options: &Options) -> Result<()> {
    run_in("profiling", &options.arguments.join(" "))
}

pub(crate) fn run_in(profile: &str, arguments: &str) -> Result<()> {
    let command = format!("run --profile {profile} --package basketry-experiments -- {arguments}");
    crate::cargo(command.trim_end(), &[])
}
