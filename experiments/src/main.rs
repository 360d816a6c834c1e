//! The experiments behind `docs/experiments.md`, run by `cargo xtask experiments`.
//!
//! An experiment is a module whose `run` returns [`Table`]s. To add one, list it in
//! [`EXPERIMENTS`] and give each of its tables a pair of markers in that page.

mod data;
mod dic_blocks;
mod findings;
mod fuzzy;
mod measure;
mod output;
mod pairs;
mod plot;
mod rule_generation;
mod scalability;
mod table;
mod times;

use std::time::Instant;

use anyhow::{Context, Result};
use clap::Parser;

use crate::table::Table;

type Experiment = fn(Scale) -> Result<Vec<Table>>;

const EXPERIMENTS: [(&str, Experiment); 7] = [
    ("times", times::run),
    ("scalability", scalability::run),
    ("findings", findings::run),
    ("dic-blocks", dic_blocks::run),
    ("rule-generation", rule_generation::run),
    ("pairs", pairs::run),
    ("fuzzy", fuzzy::run),
];

#[derive(Parser)]
#[command(bin_name = "cargo xtask experiments", about)]
struct Options {
    /// The experiments to run [default: all]
    #[arg(value_name = "NAME", value_parser = EXPERIMENTS.map(|(name, _)| name))]
    names: Vec<String>,
    /// Use little data, and write under target/ instead of docs/
    #[arg(long)]
    quick: bool,
}

/// How much work an experiment does.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Scale {
    Full,
    /// Enough to check that everything runs and agrees. The times mean little.
    Quick,
}

impl Scale {
    /// The number of transactions to use, where a full run has `full`.
    fn transactions(self, full: u64) -> u64 {
        match self {
            Self::Full => full,
            Self::Quick => full / 10,
        }
    }

    /// The settings to try: a quick run takes the first two, so the cheapest come first.
    fn steps<T>(self, all: &[T]) -> &[T] {
        match self {
            Self::Full => all,
            Self::Quick => &all[..2],
        }
    }
}

fn main() -> Result<()> {
    let Options { names, quick } = Options::parse();
    let scale = if quick { Scale::Quick } else { Scale::Full };
    for (name, run) in EXPERIMENTS {
        if names.is_empty() || names.iter().any(|wanted| wanted == name) {
            eprintln!("Running {name}");
            let started = Instant::now();
            let tables = run(scale).with_context(|| format!("the experiment {name} failed"))?;
            let folder = output::write(&tables, scale)?;
            eprintln!("Finished {name} in {:.1?}: see {}", started.elapsed(), folder.display());
        }
    }
    Ok(())
}
