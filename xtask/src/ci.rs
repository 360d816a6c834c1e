//! `cargo xtask ci`: all that a change must pass, quickest first.

use anyhow::Result;

use crate::{cargo, experiments};

/// Each step says `--workspace`, since a bare cargo command covers only the binary.
pub(crate) fn run() -> Result<()> {
    cargo("fmt --all --check", &[])?;
    cargo("clippy --workspace --all-targets --locked -- -D warnings", &[])?;
    cargo("doc --workspace --lib --no-deps --locked", &[("RUSTDOCFLAGS", "-D warnings")])?;
    cargo("test --workspace --locked --no-fail-fast", &[])?;
    // The tests have just built the libraries in this profile.
    experiments::run_in("dev", "--quick")
}
