//! `cargo xtask ci`: all that a change must pass, quickest first.

use anyhow::Result;

use crate::{cargo, experiments, python};

/// Each step says `--workspace`, since a bare cargo command covers only the binary.
pub(crate) fn run() -> Result<()> {
    cargo("fmt --all --check", &[])?;
    let python = python::Environment::prepare()?;
    python.lint()?;
    cargo("clippy --workspace --all-targets --locked -- -D warnings", &[])?;
    cargo("doc --workspace --lib --no-deps --locked", &[("RUSTDOCFLAGS", "-D warnings")])?;
    cargo("test --workspace --locked --no-fail-fast", &[])?;
    python.test()?;
    // The tests have just built the libraries in this profile.
    experiments::run_in("dev", "--quick")
}
