//! The project's automation, with a module for each command.
//!
//! ```text
//! cargo xtask ci
//! cargo xtask python
//! cargo xtask experiments times --quick
//! cargo xtask bench ~/data --only chess
//! ```

mod bench;
mod ci;
mod experiments;
mod python;

use std::env;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use anyhow::{Context, Result, ensure};
use clap::Parser;

#[derive(Parser)]
#[command(bin_name = "cargo xtask", about)]
enum Task {
    /// Check formatting, lints and docs, and run every test and the quick experiments
    Ci,
    /// Run only the checks and tests of the Python package
    Python,
    /// Time basketry beside each peer that is installed, and check that the results agree
    Bench(Box<bench::Options>),
    /// Compare the published algorithms on generated data, in tables and plots
    #[command(disable_help_flag = true)]
    Experiments(experiments::Options),
}

fn main() -> ExitCode {
    let outcome = match Task::parse() {
        Task::Ci => ci::run(),
        Task::Python => python::run(),
        Task::Experiments(options) => experiments::run(&options),
        Task::Bench(options) => bench::run(&options),
    };
    let Err(error) = outcome else { return ExitCode::SUCCESS };
    eprintln!("error: {error:#}");
    ExitCode::FAILURE
}

fn workspace_root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask lies in the workspace")
}

fn target_dir() -> PathBuf {
    workspace_root().join(env::var_os("CARGO_TARGET_DIR").unwrap_or_else(|| "target".into()))
}

/// Runs cargo in the workspace, with blank-separated `arguments`.
fn cargo(arguments: &str, variables: &[(&str, &str)]) -> Result<()> {
    execute(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()), arguments.split(' '), variables)
}

/// Runs a program in the workspace, and fails if it does.
fn execute<'a>(
    program: impl AsRef<OsStr>,
    arguments: impl IntoIterator<Item = &'a str>,
    variables: &[(&str, &str)],
) -> Result<()> {
    let name = Path::new(&program).file_stem().unwrap_or_default().display();
    let arguments = Vec::from_iter(arguments);
    let line = format!("{name} {}", arguments.join(" "));
    eprintln!("$ {line}");
    let status = Command::new(&program)
        .args(arguments)
        .envs(variables.iter().copied())
        .current_dir(workspace_root())
        .status()
        .with_context(|| format!("cannot run {name}"))?;
    ensure!(status.success(), "`{line}` failed");
    Ok(())
}
